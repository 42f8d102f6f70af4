use playhouse::{controls::*, gameplay::*, prelude::*};

use crate::probe::*;

fn player(engine: &mut Engine) -> &mut FirstPerson {
    engine.world_mut().single_mut::<FirstPerson>().expect("a player").1
}

#[test]
fn it_tells_of_steps_jumps_and_landings_alike_at_any_frame_rate() -> Result {
    for rate in RATES {
        let mut engine = standing(FirstPerson::default(), rate)?;
        run_for(&mut engine, 1.0 - 3.0 / rate)?;
        assert!(events::<Footstep>(&mut engine).is_empty());
        for (key, steps, speed) in [(Key::W, 6, 3.0), (Key::ShiftLeft, 9, 6.0)] {
            engine.press(key);
            run_for(&mut engine, 3.0)?;
            let taken = events::<Footstep>(&mut engine);
            assert_eq!(taken.len(), steps);
            assert!(taken.windows(2).all(|pair| pair[0].foot != pair[1].foot));
            assert_near(taken[0].speed, speed, 1e-2);
            assert_near(taken[0].position.y, 0.0, 0.02);
        }
        engine.press(Key::Space);
        run_for(&mut engine, 0.7)?;
        assert!(events::<Footstep>(&mut engine).is_empty());
        run_for(&mut engine, 0.3)?;
        let landings = events::<Landed>(&mut engine);
        assert_eq!((events::<Jumped>(&mut engine).len(), landings.len()), (1, 1));
        assert_near(landings[0].speed, 8.0, 0.02);
    }
    Ok(())
}

#[test]
fn one_that_uses_nothing_new_saves_nothing_new_and_ignores_the_crouch_keys() -> Result {
    let mut engine = standing(FirstPerson::default(), 60.0)?;
    engine.press(Key::W);
    engine.press(Key::C);
    engine.advance(60)?;
    assert!(!events::<Footstep>(&mut engine).is_empty());
    assert_near(eye(&engine).position.y, 1.66, 1e-3);
    let saved = String::from_utf8_lossy(&engine.save_to_bytes()?).to_lowercase();
    for word in ["crouch", "noise", "step_length", "chasecamera"] {
        assert!(!saved.contains(word), "{word}");
    }
    let fields = serde_json::to_value(*player(&mut engine))?;
    assert_eq!(fields.as_object().map(|fields| fields.len()), Some(8));
    assert_refused(player(&mut engine).set_crouching(true), &["`crouching()`"]);
    Ok(())
}

#[test]
fn it_crouches_smoothly_creeps_and_does_not_stand_up_under_a_ceiling() -> Result {
    for rate in RATES {
        let mut engine = standing(FirstPerson::default().crouching(), rate)?;
        spawn(&mut engine, block([9.0, 1.0, 2.0], [0.0, 1.6, -2.0]))?;
        engine.press(Key::W);
        run_for(&mut engine, 1.0)?;
        assert!(eye(&engine).position.z > -0.8, "standing, it does not fit");
        engine.release(Key::W);
        engine.press(Key::C);
        engine.advance(1)?;
        assert_near(eye(&engine).position.y, 1.66 - 5.0 / rate as f32, 1e-3);
        run_for(&mut engine, 0.5)?;
        engine.press(Key::W);
        engine.press(Key::ShiftLeft);
        run_for(&mut engine, 0.5)?;
        engine.release(Key::C);
        run_for(&mut engine, 0.5)?;
        assert!(player(&mut engine).is_crouching());
        assert_near(eye(&engine).position.z, -0.69 - 1.5, 0.02);
        assert_near(eye(&engine).position.y, 0.86, 1e-3);
        run_for(&mut engine, 1.0)?;
        assert!(!player(&mut engine).is_crouching());
        assert_near(eye(&engine).position.y, 1.66, 1e-3);
        assert!(events::<Landed>(&mut engine).is_empty());
    }
    Ok(())
}

#[test]
fn it_stands_up_beside_a_wall_and_when_its_controller_is_removed() -> Result {
    let mut engine = standing(FirstPerson::default().crouching(), 60.0)?;
    let hero = the(&engine, "hero");
    engine.world_mut().insert(hero, Character::new().collider())?;
    spawn(&mut engine, block([9.0, 9.0, 1.0], [0.0, 0.0, -1.0]))?;
    engine.press(Key::W);
    let tall = |engine: &Engine| engine.world().collider_bounds(hero).map_or(0.0, |it| it.size().y);
    for (down, height) in [(true, 1.0), (false, 1.8), (true, 1.0)] {
        player(&mut engine).set_crouching(down)?;
        engine.advance(20)?;
        assert_near(tall(&engine), height, 1e-3);
    }
    engine.world_mut().remove::<FirstPerson>(hero)?;
    assert_near(tall(&engine), 1.8, 1e-3);
    Ok(())
}

#[test]
fn a_guard_hears_a_run_from_further_than_a_walk_and_a_creep_hardly_at_all() -> Result {
    let heard = |me: FirstPerson, key: Key, distance: f32| -> Result<bool> {
        let mut engine = standing(me, 60.0)?;
        let hero = the(&engine, "hero");
        let guard =
            spawn(&mut engine, (Hearing::default(), Follow::new(hero).offset(RIGHT * distance)))?;
        engine.press(Key::W);
        engine.press(key);
        engine.advance(60)?;
        let last = engine.world().get::<Hearing>(guard)?.last_heard();
        Ok(last.is_some_and(|it| it.source == Some(hero)))
    };
    let me = FirstPerson::default().crouching();
    for (key, range) in [(Key::ShiftLeft, 12.0), (Key::W, 6.0), (Key::C, 2.1), (Key::Space, 12.0)] {
        assert!(heard(me, key, range - 0.4)? && !heard(me, key, range + 0.1)?, "{key:?}");
    }
    assert!(!heard(me.noise(0.0), Key::ShiftLeft, 1.0)?);
    Ok(())
}

#[test]
fn crouching_behind_a_crate_hides_it() -> Result {
    let mut engine = standing(FirstPerson::default().crouching(), 60.0)?;
    spawn(&mut engine, block([2.0, 1.3, 0.5], [0.0, 0.65, 0.8]))?;
    let guard = spawn(&mut engine, (Sight::of("hero").lose_time(0.0), pos(0.0, 1.6, 8.0)))?;
    for down in [false, true, false] {
        player(&mut engine).set_crouching(down)?;
        engine.advance(2)?;
        assert_eq!(engine.world().get::<Sight>(guard)?.sees(the(&engine, "hero")), !down);
    }
    Ok(())
}

#[test]
fn crouching_and_being_heard_survive_a_save_a_rewind_and_a_replay() -> Result {
    let game = || {
        game(|world| {
            world.spawn(block([90.0, 1.0, 90.0], [0.0, -0.5, 0.0]))?;
            world.spawn((Hearing::default().sensitivity(9.0), pos(0.0, 1.0, 0.0)))?;
            world.spawn((FirstPerson::default().crouching(), pos(0.0, 0.91, 0.0))).map(drop)
        })
    };
    let engine = assert_survives(game, 120, mash)?;
    assert!(engine.world().single::<Hearing>()?.1.last_heard().is_some());
    Ok(())
}

fn agile() -> FirstPerson {
    FirstPerson::default().accelerating(6.0, 0.5).air_jumps(1).short_jump(0.25).jump_buffer(0.2)
}

#[test]
fn asked_to_it_speeds_up_and_slows_down_alike_at_any_frame_rate_and_less_in_the_air() -> Result {
    for rate in RATES {
        let mut engine = standing(agile(), rate)?;
        engine.press(Key::W);
        run_for(&mut engine, 1.0)?;
        assert_near(feet(&engine).z, -2.25, 0.01);
        engine.release(Key::W);
        run_for(&mut engine, 1.0)?;
        assert_near(feet(&engine).z, -3.0, 0.01);

        engine.press(Key::Space);
        engine.press(Key::D);
        run_for(&mut engine, 0.5)?;
        assert_near(feet(&engine).x, 0.375, 0.01);
        let hero = the(&engine, "hero");
        engine.release(Key::D);
        engine.world_mut().respawn(hero, UP * 0.91)?;
        run_for(&mut engine, 0.5)?;
        assert_eq!(feet(&engine).x, 0.0);
    }
    Ok(())
}

#[test]
fn asked_to_it_cuts_a_jump_short_jumps_in_the_air_and_keeps_an_early_press() -> Result {
    let mut engine = standing(agile(), 60.0)?;
    let tap = |engine: &mut Engine, frames| {
        engine.tap(Key::Space);
        engine.advance(frames)
    };
    tap(&mut engine, 12)?;
    assert_near(feet(&engine).y, 0.4, 0.01);
    tap(&mut engine, 22)?;
    tap(&mut engine, 1)?;
    let in_air: Vec<_> = events::<Jumped>(&mut engine).iter().map(|it| it.in_air).collect();
    assert_eq!(in_air, [false, true]);
    engine.advance(12)?;
    assert!(matches!(events::<Jumped>(&mut engine)[..], [Jumped { in_air: false, .. }]));

    assert_refused(spawn(&mut engine, agile().short_jump(2.0)), &["short_jump is 2"]);
    assert_survives(|| field(agile()), 90, mash).map(drop)
}
