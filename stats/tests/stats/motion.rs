use crate::{FRAME_RATES, Outcome, assert_near, frames};
use playhouse_stats::{math::*, *};

#[test]
fn a_slowed_walk_covers_the_same_ground_at_any_frame_rate() -> Outcome {
    for rate in FRAME_RATES {
        let mut speed = MoveSpeed::new(5.0);
        speed.add_modifier(Modifier::multiply("mud", 0.4).for_seconds(0.75))?;
        let (intent, mut at) = (Intent::new().moving(vec3(1.0, 0.0, 1.0)), ORIGIN);
        for dt in frames(2, rate) {
            at += intent.displacement(&speed, dt)?;
            speed.update(dt)?;
        }
        assert_near(at.norm(), 2.0 * 0.75 + 5.0 * 1.25);
    }
    Ok(())
}

#[test]
fn a_half_pushed_stick_walks_at_half_speed() -> Outcome {
    let intent = Intent::new().moving(RIGHT * 0.5);
    assert_eq!(intent.displacement(&MoveSpeed::new(4.0), 1.0)?, RIGHT * 2.0);
    assert_eq!(intent.aim_direction(), None);
    Ok(())
}

#[test]
fn stepping_towards_a_point_stops_on_it() -> Outcome {
    let speed = MoveSpeed::new(2.0);
    assert_eq!(speed.step_towards(ORIGIN, UP * 8.0, 1.0)?, UP * 2.0);
    assert_eq!(speed.step_towards(ORIGIN, UP * 8.0, 9.0)?, UP * 8.0);
    assert_eq!(speed.step_towards(UP, UP, 0.0)?, UP);
    Ok(())
}

#[test]
fn knockback_and_velocity_go_as_far_at_any_frame_rate() -> Outcome {
    for rate in FRAME_RATES {
        let (mut shove, mut pushed) = (Knockback::new(RIGHT * 10.0), ORIGIN);
        let mut top = pos(0.0, 0.0, 0.0);
        for dt in frames(1, rate) {
            pushed += shove.update(dt)?;
            Velocity::new(UP * 3.0).with_angular(UP * 2.0).apply(&mut top, dt)?;
        }
        assert!(shove.is_finished());
        assert_near(pushed.x, 2.0);
        assert_near(top.position.y, 3.0);
        assert_near(top.rotation.scaled_axis().y, 2.0);
    }
    Ok(())
}

#[test]
fn a_move_speed_cannot_be_made_negative() -> Outcome {
    let mut speed = MoveSpeed::new(4.0);
    speed.add_modifier(Modifier::percent("boots", 50.0))?;
    speed.set_base(6.0)?;
    assert!(speed.set_base(-1.0).is_err());
    assert_eq!((speed.value(), speed.stat().base()), (9.0, 6.0));
    assert_eq!((speed.remove_modifiers("boots"), speed.value()), (1, 6.0));

    let mut backwards = MoveSpeed::new(4.0).with_min(-1.0);
    assert!(backwards.update(0.1).is_err() && backwards.set_base(-1.0).is_err());
    Ok(())
}
