//! Storeys, gates, links and changes.

use playhouse_math::{Transform, UP, Vec3, axis_angle, pos, vec3};
use playhouse_navigation::*;

use crate::{FLOOR, block, ground, level};

fn steps(path: &Path<u32>) -> Vec<Step<u32>> {
    path.waypoints.iter().map(|it| it.step).filter(|&it| it != Step::Walk).collect()
}

#[test]
fn a_path_over_open_ground_is_one_leg() {
    let mesh = level(&[[-500.0, -1.0, -500.0, 500.0, 0.0, 500.0]]);
    let (from, to) = (ground(-203.0, -77.0), ground(310.0, 151.0));
    let path = mesh.path(from, to).unwrap();
    assert!(path.complete);
    assert_eq!(path.waypoints.iter().map(|it| it.position).collect::<Vec<_>>(), [from, to]);
}

#[test]
fn stairs_lead_to_the_storey_above() {
    let mut blocks = vec![FLOOR, [-8.0, 2.8, -8.0, 8.0, 3.0, 0.0]];
    blocks.extend((0..15).map(|step| {
        let (top, z) = (3.0 - step as f32 * 0.2, step as f32 * 0.28);
        [5.0, 0.0, z, 6.2, top, z + 0.28]
    }));
    let (below, above) = (ground(-4.0, -4.0), vec3(-4.0, 3.0, -4.0));
    let mesh = level(&blocks);
    for (from, to) in [(below, above), (above, below)] {
        let path = mesh.path(from, to).unwrap();
        assert!(path.complete && (22.0..30.0).contains(&path.length()), "{path:?}");
        assert!((path.waypoints.last().unwrap().position - to).norm() < 0.03);
    }
    assert!(!mesh.query(|_| Passage::Open).is_clear(below, above));
    assert!(!level(&blocks[..2]).path(below, above).unwrap().complete);
}

#[test]
fn steps_slopes_and_ceilings_are_judged_by_the_settings() {
    let crosses = |obstacle: Solid| {
        let mut mesh = level(&[[-1.0, -1.0, -6.0, 1.0, 0.0, 6.0]]);
        mesh.insert_solid(9, obstacle).unwrap();
        mesh.path(ground(0.0, -5.0), ground(0.0, 5.0)).unwrap().complete
    };
    assert!(crosses(block([-2.0, 0.0, -1.0, 2.0, 0.3, 1.0])));
    assert!(!crosses(block([-2.0, 0.0, -1.0, 2.0, 0.35, 1.0])));
    assert!(crosses(block([-2.0, 1.85, -1.0, 2.0, 3.0, 1.0])));
    assert!(!crosses(block([-2.0, 1.75, -1.0, 2.0, 3.0, 1.0])));
    let ridge = |height: f32| {
        Solid::surface([-2.0, 2.0].into_iter().flat_map(|z| {
            let (a, b) = (vec3(-2.0, height, 0.0), vec3(2.0, height, 0.0));
            [[a, b, ground(2.0, z)], [a, ground(2.0, z), ground(-2.0, z)]]
        }))
    };
    assert!(crosses(ridge(1.8)));
    assert!(!crosses(ridge(2.3)));
}

#[test]
fn a_doorway_is_found_at_any_angle_and_a_crack_never_is() {
    for (width, passes) in [(0.9, true), (0.58, false)] {
        for turn in 0..12 {
            let frame = pos(0.013 * turn as f32, 0.0, 0.3)
                .with_rotation(axis_angle(UP, turn as f32 * 0.131));
            let mut mesh = level(&[[-3.0, -1.0, -3.0, 3.0, 0.0, 3.0]]);
            for (id, side) in [(1, -1.0), (2, 1.0)] {
                let place = frame.compose(&pos(side * (3.0 + width / 2.0), 1.5, 0.0));
                mesh.insert_solid(id, Solid::cuboid(vec3(6.0, 3.0, 0.2), place)).unwrap();
            }
            let [from, to] = [-1.5, 1.5].map(|z| frame.apply_to_point(ground(0.7, z)));
            assert_eq!(mesh.path(from, to).unwrap().complete, passes, "{width} m, turn {turn}");
        }
    }
}

#[test]
fn the_nearest_point_is_clear_of_walls_and_never_inside_a_solid() {
    let mesh = level(&[FLOOR, [-1.5, 0.0, -1.5, 1.5, 4.0, 1.5]]);
    let query = mesh.query(|_| Passage::Open);
    assert_eq!(query.nearest(vec3(4.0, 0.9, 4.0), 0.0), Some(ground(4.0, 4.0)));
    let outside = query.nearest(ground(0.5, 0.0), 3.0).unwrap();
    assert!((1.79..1.9).contains(&outside.x) && outside.y == 0.0, "{outside}");
    assert_eq!(query.nearest(ground(0.5, 0.0), 1.0), None);
    assert_eq!(query.nearest(vec3(0.5, 4.5, 0.0), 1.0), Some(vec3(0.5, 4.0, 0.0)));
}

/// A wall along z = 0, with gate 10 at x = 0 and gate 11 at x = 6.
fn two_doors() -> NavMesh<u32> {
    let wall = |from, to| [from, 0.0, -0.1, to, 3.0, 0.1];
    let mut mesh = level(&[FLOOR, wall(-8.0, -0.5), wall(0.5, 5.5), wall(6.5, 8.0)]);
    for (id, x) in [(10, 0.0), (11, 6.0)] {
        mesh.insert_gate(id, Gate::cuboid(vec3(1.0, 2.0, 0.04), pos(x, 1.0, 0.0))).unwrap();
    }
    mesh
}

#[test]
fn each_query_opens_shuts_or_prices_a_gate_without_baking() {
    let mesh = two_doors();
    mesh.bake();
    let baked = mesh.tiles_baked();
    let path = |near, far| {
        let query = mesh.query(move |id| if id == 10 { near } else { far });
        query.path(ground(0.0, -3.0), ground(0.0, 3.0)).unwrap()
    };
    let (cheap, dear) = (Passage::Priced(2.0), Passage::Priced(20.0));
    assert_eq!(path(Passage::Open, Passage::Open).waypoints.len(), 2);
    assert_eq!(steps(&path(cheap, Passage::Open)), [Step::Gate(10)]);
    assert_eq!(steps(&path(dear, cheap)), [Step::Gate(11)]);
    let around = path(Passage::Shut, Passage::Open);
    assert!(around.complete && around.length() > 12.0 && steps(&around).is_empty());
    let stopped = path(Passage::Shut, Passage::Priced(f32::NAN));
    let end = stopped.waypoints.last().unwrap().position;
    assert!(!stopped.complete && (end - ground(0.0, -0.35)).norm() < 0.1, "{end}");
    assert_eq!(mesh.tiles_baked(), baked);
}

#[test]
fn a_walker_pressed_against_a_shut_gate_stays_on_its_side() {
    let mesh = two_doors();
    let query = mesh.query(|_| Passage::Shut);
    assert!(!query.path(ground(0.0, -0.2), ground(0.0, 3.0)).unwrap().complete);
    assert!(query.path(ground(0.0, 0.2), ground(0.0, 3.0)).unwrap().complete);
}

#[test]
fn a_link_leads_one_way_unless_it_leads_both() {
    let mut mesh = level(&[[-8.0, -1.0, -2.0, -1.0, 0.0, 2.0], [1.0, 1.0, -2.0, 8.0, 2.0, 2.0]]);
    let (low, high) = (ground(-6.0, 1.0), vec3(6.0, 2.0, 1.0));
    let link = Link::new(ground(-1.0, 0.0), vec3(1.0, 2.0, 0.0));
    mesh.insert_link(7, link).unwrap();
    let path = mesh.path(low, high).unwrap();
    assert!(path.complete && path.waypoints.len() == 4 && path.waypoints[1].step == Step::Link(7));
    assert!(!mesh.path(high, low).unwrap().complete);
    assert!(!mesh.query(|_| Passage::Shut).path(low, high).unwrap().complete);
    mesh.insert_link(7, link.both_ways()).unwrap();
    assert_eq!(steps(&mesh.path(high, low).unwrap()), [Step::Link(7)]);
    assert!(mesh.remove(7) && !mesh.path(low, high).unwrap().complete);
}

#[test]
fn a_change_bakes_only_its_own_tiles_and_leaves_no_trace() {
    let ends = (ground(-7.0, 2.4), ground(7.0, 2.4));
    let crate_at = |at: Vec3| Solid::cuboid(Vec3::repeat(1.0), Transform::at(at + UP * 0.5));
    let mut mesh = level(&[FLOOR]);
    mesh.bake();
    let (straight, baked) = (mesh.path(ends.0, ends.1).unwrap(), mesh.tiles_baked());

    mesh.insert_solid(0, block(FLOOR)).unwrap();
    mesh.insert_solid(1, crate_at(ground(2.4, 2.4))).unwrap();
    assert!(mesh.path(ends.0, ends.1).unwrap().length() > straight.length());
    assert_eq!(mesh.tiles_baked(), baked + 1);
    mesh.remove(1);
    assert_eq!(mesh.path(ends.0, ends.1).unwrap(), straight);
}

#[test]
fn a_goal_that_is_shut_in_does_not_make_a_search_cover_the_world() {
    let mesh = level(&[[-9e4, -1.0, -9e4, 9e4, 0.0, 9e4], [-2.0, 0.0, -2.0, 2.0, 1.0, 2.0]]);
    let path = mesh.path(ground(10.0, 0.0), vec3(0.0, 1.0, 0.0)).unwrap();
    assert!(!path.complete && path.waypoints.last().unwrap().position.norm() < 2.5);
    assert!(mesh.tiles_baked() < 2000, "{}", mesh.tiles_baked());
}
