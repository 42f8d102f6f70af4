//! Paths on seeded levels, against a search over a fine grid of points.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use playhouse_math::{Rng, Transform, UP, Vec3, axis_angle, pos, vec3};
use playhouse_navigation::*;

use crate::{FLOOR, ground, level};

const POINTS: i32 = 160;
const SPACING: f32 = 0.1;

/// Walls of any size and angle, on a floor 16 m across.
struct Yard(Vec<(Vec3, Transform)>);

impl Yard {
    fn new(rng: &mut Rng) -> Self {
        let wall = |_| {
            let size = vec3(rng.range(0.5..7.0), 2.0, rng.range(0.1..1.0));
            let turn = if rng.chance(0.5) { rng.range(0.0..3.2) } else { 0.0 };
            let place = pos(rng.range(-8.0..8.0), 1.0, rng.range(-8.0..8.0));
            (size, place.with_rotation(axis_angle(UP, turn)))
        };
        Self((0..24).map(wall).collect())
    }

    fn mesh(&self, order: impl Iterator<Item = usize>) -> NavMesh<u32> {
        let mut mesh = level(&[FLOOR]);
        for index in order {
            let (size, place) = self.0[index];
            mesh.insert_solid(index as u32 + 1, Solid::cuboid(size, place)).unwrap();
        }
        mesh
    }

    /// The distance to the nearest wall or edge.
    fn clearance(&self, at: Vec3) -> f32 {
        let to_wall = |(size, place): &(Vec3, Transform)| {
            (place.to_local_point(at).abs() - size / 2.0).xz().map(|it| it.max(0.0)).norm()
        };
        self.0.iter().map(to_wall).fold(8.0 - at.xz().amax(), f32::min)
    }
}

fn point(index: i32) -> Vec3 {
    ground((index % POINTS) as f32 * SPACING - 8.0, (index / POINTS) as f32 * SPACING - 8.0)
}

/// The millimetres from `start` to each point, for a walker of this radius.
fn distances(clearances: &[f32], start: i32, radius: f32) -> Vec<Option<u32>> {
    let mut found = vec![None; clearances.len()];
    let mut queue = BinaryHeap::from([(Reverse(0), start)]);
    while let Some((Reverse(distance), index)) = queue.pop() {
        let is_free = clearances.get(index as usize).is_some_and(|&it| it >= radius);
        if is_free && found[index as usize].is_none() {
            found[index as usize] = Some(distance);
            let moves = [(1, 100), (POINTS, 100), (POINTS + 1, 141), (POINTS - 1, 141)];
            for (offset, length) in moves {
                queue.extend(
                    [index - offset, index + offset].map(|it| (Reverse(distance + length), it)),
                );
            }
        }
    }
    found
}

#[test]
fn paths_agree_with_a_grid_search() {
    let (mut found, mut refused, mut ours, mut theirs) = (0, 0, 0.0, 0.0);
    for seed in 0..12 {
        let mut rng = Rng::new(seed);
        let yard = Yard::new(&mut rng);
        let (mesh, twin) = (yard.mesh(0..24), yard.mesh((0..24).rev()));
        twin.bake();
        let clearances: Vec<_> = (0..POINTS * POINTS).map(|it| yard.clearance(point(it))).collect();
        let free: Vec<_> =
            (0..POINTS * POINTS).filter(|&it| clearances[it as usize] > 0.5).collect();
        let start = *rng.pick(&free).unwrap();
        // The mesh's walker is between these two, as cells round its radius up.
        let [thin, wide] = [0.22, 0.48].map(|radius| distances(&clearances, start, radius));

        for _ in 0..40 {
            let goal = *rng.pick(&free).unwrap();
            let path = mesh.path(point(start), point(goal)).unwrap();
            let case = format!("seed {seed}, goal {goal}: {path:?}");
            assert_eq!(twin.path(point(start), point(goal)).unwrap(), path);
            for leg in path.waypoints.windows(2) {
                let (from, to) = (leg[0].position, leg[1].position);
                let samples = (0..=50).map(|it| yard.clearance(from.lerp(&to, it as f32 / 50.0)));
                assert!(samples.fold(f32::MAX, f32::min) > 0.25, "too near a wall; {case}");
                assert!(mesh.query(|_| Passage::Open).is_clear(from, to), "not clear; {case}");
            }
            if thin[goal as usize].is_none() {
                assert!(!path.complete, "through a wall; {case}");
                refused += 1;
            } else if let Some(length) = wide[goal as usize].map(|it| it as f32 / 1000.0) {
                assert!(path.complete, "not found; {case}");
                assert!(path.length() <= length * 1.15 + 0.1, "longer than {length}; {case}");
                (found, ours, theirs) = (found + 1, ours + path.length(), theirs + length);
            }
        }
    }
    assert!(found > 200 && refused > 10, "{found} found, {refused} refused");
    assert!(ours < theirs * 0.96, "{ours} m against {theirs} m");
}
