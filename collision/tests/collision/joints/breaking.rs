//! Loads that are too much.

use playhouse_math::{DOWN, ORIGIN, RIGHT, UP};

use super::*;
use crate::scenes::assert_near;

#[test]
fn every_kind_holds_a_weight_below_its_strength_and_drops_one_above() {
    let kinds = [
        Joint::fixed(),
        Joint::hinge(RIGHT),
        Joint::slider(RIGHT),
        Joint::ball(),
        Joint::spring(0.5, 400.0, 200.0).other_anchor(UP),
        Joint::rope(1.0).other_anchor(UP),
    ];
    for kind in kinds {
        let mut holds = hung(10.0, ORIGIN, kind.break_force(206.0));
        let mut breaks = hung(10.0, ORIGIN, kind.break_force(194.0));
        breaks.step(DT).unwrap();
        assert_eq!(breaks.newly_broken_joints().collect::<Vec<_>>(), [1], "{kind}");
        assert!(joint(&breaks).force() > 194.0);
        run(&mut holds, 1.0);
        run(&mut breaks, 1.0);
        assert!(!joint(&holds).is_broken() && at(&holds, 1).y > -0.01, "{kind}");
        assert!(joint(&breaks).is_broken() && at(&breaks, 1).y < -9.0, "{kind}");
        assert_eq!(breaks.newly_broken_joints().count(), 0);
    }
}

#[test]
fn a_beam_breaks_by_its_moment() {
    for (strength, breaks) in [(210.0, false), (190.0, true)] {
        let mut world = hung(10.0, RIGHT, Joint::fixed().anchor(-RIGHT).break_torque(strength));
        run(&mut world, 0.5);
        assert_eq!(joint(&world).is_broken(), breaks);
    }
}

#[test]
fn a_jerk_breaks_a_rope_whenever_in_a_step_it_comes_and_the_weight_falls_on() {
    for nth in 0..12 {
        let rope = Joint::rope(2.5 + nth as f32 * 0.02).break_force(100.0);
        let mut world = hung(1.0, ORIGIN, rope);
        run(&mut world, 0.6);
        assert!(joint(&world).is_broken());
        // The rope pulls with its whole strength for one step, and perhaps for part of the last.
        let lost = world.body(1).unwrap().velocity.y + GRAVITY * 0.6;
        assert_near(lost, 1.5 * 100.0 * DT, 0.5 * 100.0 * DT + 0.01);
    }
}

#[test]
fn a_ball_smashes_through_a_sleeping_pane_and_loses_little_speed() {
    let mut world = World::new();
    world.set_gravity(ORIGIN).unwrap();
    add(&mut world, 1, Collider::cuboid(0.1, 2.0, 2.0), 2.0, ORIGIN);
    world.insert_joint(1, 1, Joint::fixed().break_force(500.0)).unwrap();
    run(&mut world, 1.0);
    assert!(world.body(1).unwrap().is_asleep());

    add(&mut world, 2, Collider::sphere(0.5), 100.0, RIGHT * -2.0);
    world.modify_body(2, |it| it.velocity = RIGHT * 8.0).unwrap();
    run(&mut world, 1.0);
    assert!(joint(&world).is_broken());
    assert_near(world.body(2).unwrap().velocity.x, 7.0, 1.0);
    assert!(world.body(1).unwrap().velocity.norm() < 8.5);
}

#[test]
fn a_sleeping_joint_can_be_weakened_or_snapped_and_then_rejoined() {
    let cuts: [fn(&mut Joint); 2] = [Joint::break_now, |it| it.break_force = Some(10.0)];
    for cut in cuts {
        let mut world = hung(1.0, DOWN, Joint::ball());
        run(&mut world, 2.0);
        assert!(world.body(1).unwrap().is_asleep());
        world.modify_joint(1, cut).unwrap();
        run(&mut world, 0.5);
        let fallen = at(&world, 1).y;
        assert!(fallen < -3.0);

        world.modify_joint(1, |it| it.break_force = None).unwrap();
        world.modify_joint(1, Joint::rejoin).unwrap();
        run(&mut world, 0.5);
        assert_near(at(&world, 1).y, fallen, 0.002);
    }
}
