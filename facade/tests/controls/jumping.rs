use playhouse::{controls::*, prelude::*};

use crate::probe::*;

/// Runs until it is on the ground, and returns the highest that its feet got.
fn peak(engine: &mut Engine) -> Result<f32> {
    let mut highest = feet(engine).y;
    for _ in 0..1000 {
        engine.advance(1)?;
        highest = highest.max(feet(engine).y);
        if body(engine).is_grounded() {
            return Ok(highest);
        }
    }
    Err("it never lands".into())
}

/// Drops the hero from `height`, and runs until it is within `left` of the floor.
fn drop_to(engine: &mut Engine, height: f32, left: f32) -> Result {
    let player = the(engine, "hero");
    engine.world_mut().respawn(player, UP * (0.91 + height))?;
    while feet(engine).y > left {
        engine.advance(1)?;
    }
    Ok(())
}

#[test]
fn a_jump_is_as_high_as_it_is_held_and_the_same_at_any_frame_rate() -> Result {
    // After a sixth of a second it has risen 1.056 m, and keeps 0.3 of the 0.544 m that were left.
    for (held, height) in [(0.0, 0.48), (1.0 / 6.0, 1.219), (0.5, 1.6)] {
        for rate in RATES {
            let mut engine = standing(ThirdPerson::default(), rate)?;
            engine.press(Key::Space);
            let mut highest = 0.0_f32;
            for _ in 0..(held * rate).round() as u32 {
                engine.advance(1)?;
                highest = highest.max(feet(&engine).y);
            }
            engine.release(Key::Space);
            assert_near(highest.max(peak(&mut engine)?), height, 0.004);
            let (jumps, landings) = (events::<Jumped>(&mut engine), events::<Landed>(&mut engine));
            assert_eq!((jumps.len(), jumps[0].in_air, landings.len()), (1, false, 1));
            assert_near(landings[0].speed, (2.0 * 20.0 * height).sqrt(), 0.02);
            assert_eq!(landings[0].ground, Some(the(&engine, "floor")));
        }
    }
    Ok(())
}

#[test]
fn its_height_is_in_metres_under_any_gravity_and_at_zero_it_never_jumps() -> Result {
    for (gravity, height) in [(5.0, 3.0), (45.0, 3.0), (20.0, 0.0)] {
        let mut engine = standing(ThirdPerson::default().jump_height(height), 60.0)?;
        engine.world_mut().set_gravity(DOWN * gravity)?;
        engine.press(Key::Space);
        assert_near(peak(&mut engine)?, height, 0.004);
        assert_eq!(events::<Jumped>(&mut engine).len(), usize::from(height > 0.0));
    }
    Ok(())
}

#[test]
fn air_jumps_are_counted_and_come_back_on_landing() -> Result {
    for rate in RATES {
        let mut engine = standing(ThirdPerson::default().air_jumps(2).short_jump(1.0), rate)?;
        for _ in 0..2 {
            for left in [2, 1, 0, 0] {
                engine.tap(Key::Space);
                run_for(&mut engine, 1.0 / 6.0)?;
                assert_eq!(hero(&mut engine).air_jumps_left(), left);
            }
            assert_near(peak(&mut engine)?, 2.0 * 1.0556 + 1.6, 0.005);
            let kinds = Vec::from_iter(events::<Jumped>(&mut engine).iter().map(|it| it.in_air));
            assert_eq!((kinds, hero(&mut engine).air_jumps_left()), (vec![false, true, true], 2));
        }
    }
    Ok(())
}

#[test]
fn a_press_just_before_landing_is_kept_and_an_early_one_is_not() -> Result {
    for rate in RATES {
        for (left, jumps) in [(1.0, 1), (2.2, 0)] {
            let mut engine = standing(ThirdPerson::default(), rate)?;
            drop_to(&mut engine, 3.0, left)?;
            engine.press(Key::Space);
            run_for(&mut engine, 2.0)?;
            assert_eq!(events::<Jumped>(&mut engine).len(), jumps, "{rate} {left}");
        }
    }
    Ok(())
}

#[test]
fn just_past_an_edge_a_jump_is_not_an_air_jump() -> Result {
    for (late, in_air) in [(3, false), (9, true)] {
        let mut engine = standing(ThirdPerson::default().air_jumps(1), 60.0)?;
        let player = the(&engine, "hero");
        engine.world_mut().respawn(player, vec3(99.0, 0.91, 0.0))?;
        engine.press(Key::D);
        while hero(&mut engine).gait() != Gait::Falling {
            engine.advance(1)?;
        }
        engine.advance(late)?;
        engine.press(Key::Space);
        engine.advance(1)?;
        assert_eq!(events::<Jumped>(&mut engine)[0].in_air, in_air);
    }
    Ok(())
}

#[test]
fn letting_go_does_not_cut_a_springs_throw_which_gives_the_air_jumps_back() -> Result {
    let mut engine = standing(ThirdPerson::default().air_jumps(1), 60.0)?;
    for _ in 0..2 {
        engine.release(Key::Space);
        engine.press(Key::Space);
        engine.advance(5)?;
    }
    assert_eq!(hero(&mut engine).air_jumps_left(), 0);
    let from = feet(&engine).y;
    body(&mut engine).launch(UP * 20.0);
    engine.release(Key::Space);
    engine.advance(1)?;
    assert_eq!(hero(&mut engine).air_jumps_left(), 1);
    assert_near(peak(&mut engine)? - from, 10.0, 0.01);
    Ok(())
}

#[test]
fn a_scripts_jump_is_whole_unless_the_script_ends_it() -> Result {
    let mut engine = standing(ThirdPerson::default(), 60.0)?;
    hero(&mut engine).jump();
    assert_near(peak(&mut engine)?, 1.6, 0.004);
    hero(&mut engine).jump();
    engine.advance(10)?;
    hero(&mut engine).end_jump();
    assert_near(peak(&mut engine)?, 1.219, 0.004);
    Ok(())
}

#[test]
fn a_handler_can_read_the_controller_and_destroy_its_object() -> Result {
    let mut engine = standing(ThirdPerson::default(), 60.0)?;
    engine.world_mut().on_tag("hero", |me, _: &Jumped| {
        let gait = me.get::<ThirdPerson>()?.gait();
        note(me.world_mut(), format!("{gait:?}"))?;
        me.destroy()
    });
    engine.press(Key::Space);
    engine.advance(5)?;
    assert_eq!(events::<String>(&mut engine), ["Rising"]);
    Ok(())
}
