//! Numbers that are wrong, and levels that are degenerate or huge.

use playhouse_math::{Rng, Vec3, pos, vec3};
use playhouse_navigation::*;

use crate::{FLOOR, block, ground, level};

#[test]
fn a_bad_number_is_named_and_changes_nothing() {
    let error = NavMesh::<u32>::new(NavSettings::new(0.0, 1.8)).unwrap_err();
    assert_eq!(error.to_string(), "the walker's radius is 0; it must be from 0.05 to 100");
    assert!(NavMesh::<u32>::new(NavSettings::default().detail(0)).is_err());

    let (mut mesh, nan) = (level(&[FLOOR]), Vec3::repeat(f32::NAN));
    let error = mesh.insert_solid(0, Solid::surface([[nan; 3]])).unwrap_err();
    assert!(error.to_string().starts_with("a corner of solid 0 is NaN"), "{error}");
    assert!(mesh.insert_gate(0, Gate::cuboid(nan, pos(0.0, 0.0, 0.0))).is_err());
    assert!(mesh.insert_link(0, Link::new(nan, nan)).is_err());
    let (here, away) = (ground(0.0, 0.0), ground(50.0, 0.0));
    assert!(mesh.path(here, ground(3.0, 3.0)).unwrap().complete);

    assert!(matches!(mesh.path(here, nan), Err(NavError::OutOfRange { .. })));
    assert_eq!(mesh.path(away, here), Err(NavError::StartOffMesh(away)));
    assert_eq!(mesh.path(here, away), Err(NavError::GoalOffMesh(away)));
    let query = mesh.query(|_| Passage::Open);
    assert_eq!((query.nearest(nan, 1.0), query.nearest(here, f32::NAN)), (None, None));
    assert_eq!(query.nearest(here, f32::INFINITY), Some(here));
    assert!(!query.is_clear(here, nan) && !query.is_clear(here, ground(1e30, 0.0)));
}

#[test]
fn a_soup_of_slivers_and_giants_gives_finite_paths() {
    let mut answered = 0;
    for seed in 0..30 {
        let mut rng = Rng::new(seed);
        let settings = NavSettings::new(rng.range(0.1..1.0), rng.range(0.05..3.0));
        let settings = settings.step_height(rng.range(0.0..2.0)).detail(rng.range(1..4_u32) as u8);
        let mut mesh = NavMesh::new(settings).unwrap();
        mesh.insert_solid(0, block([-4.0, -1.0, -4.0, 4.0, 0.0, 4.0])).unwrap();
        // Whole cells put corners exactly on the lines that triangles are cut along.
        let cell = settings.radius / f32::from(settings.detail);
        let corner = |rng: &mut Rng| {
            let at = Vec3::from_fn(|_, _| rng.range(-8..8_i32) as f32 * cell);
            if rng.chance(0.05) { at * 1e6 } else { at }
        };
        for id in 1..8 {
            let triangles: Vec<_> =
                (0..rng.range(0..4_u32)).map(|_| [(); 3].map(|()| corner(&mut rng))).collect();
            let solid =
                if id % 2 == 0 { Solid::convex(triangles) } else { Solid::surface(triangles) };
            mesh.insert_solid(id, solid).unwrap();
        }
        mesh.insert_gate(9, Gate::default()).unwrap();
        if let Ok(path) = mesh.path(ground(-3.0, -3.0), ground(3.0, 3.0)) {
            assert!(path.length().is_finite() && path.waypoints.len() >= 2);
            answered += 1;
        }
    }
    assert!(answered > 15, "{answered}");
}

#[test]
fn a_tower_keeps_its_lowest_sixty_storeys() {
    let storey = |y: f32| [1.0, y - 0.2, 1.0, 3.0, y, 3.0];
    let mesh = level(&(0..300).map(|it| storey(it as f32 * 3.0)).collect::<Vec<_>>());
    let stands = |y| mesh.query(|_| Passage::Open).nearest(vec3(2.0, y, 2.0), 0.1).is_some();
    assert!(stands(0.0) && stands(177.0) && !stands(180.0));
}

#[test]
fn a_large_terrain_bakes_only_where_it_is_walked() {
    let at = |x: i32, z: i32| vec3(x as f32, ((x * 7 + z * 13) % 5) as f32 * 0.05, z as f32);
    let squares = (0..200).flat_map(|x| (0..200).map(move |z| (x, z)));
    let triangles = squares.flat_map(|(x, z)| {
        [[at(x, z), at(x + 1, z), at(x, z + 1)], [at(x + 1, z), at(x + 1, z + 1), at(x, z + 1)]]
    });
    let mut mesh = level(&[]);
    mesh.insert_solid(0, Solid::surface(triangles)).unwrap();
    let path = mesh.path(at(100, 100), at(120, 110)).unwrap();
    assert!(path.complete && path.waypoints.len() == 2 && mesh.tiles_baked() < 40, "{path:?}");
}
