//! Going back, and running frames again.

use playhouse::{audio::*, input::*, plugin::*, prelude::*, rewind::*};

use crate::player::*;
use crate::yard::{EVERYTHING, game};

/// Runs a frame as the player's own, so that its cues are heard and seen.
fn run(engine: &mut Engine, input: &FrameInput) -> Result {
    input.events.iter().for_each(|event| engine.send(event.clone()));
    engine.advance(1)
}

fn wrong_guess() -> FrameInput {
    let sideways = InputEvent::Pad(PadId(0), PadEvent::Stick(Stick::Left, vec2(-1.0, 0.0)));
    FrameInput::new(1.0 / 60.0).event(sideways)
}

#[test]
fn rollbacks_end_where_the_straight_run_does_and_double_no_cue() -> Result {
    let _shared = beside_the_soak();
    let (mut straight, mut rolled, mut rng) = (start()?, start()?, Rng::new(5));
    let (mut past, mut level_changes_undone) = (Vec::new(), 0);
    for frame in 0..400 {
        roam(&mut straight, 330)?;
        straight.advance(1)?;
        let input = straight.kernel().last_input().clone();
        past.push((rolled.checkpoint()?, input.clone()));
        run(&mut rolled, &input)?;

        let is_new_level = rolled.world().time().elapsed() < 0.1;
        if rng.chance(0.08) || is_new_level {
            let (level, again) = (rolled.world().level().to_owned(), rng.range(1..9_usize));
            let again = &past[past.len().saturating_sub(again)..];
            rolled.rewind(&again[0].0)?;
            level_changes_undone += u32::from(rolled.world().level() != level);
            // A guess that nobody sees, which runs past the present.
            for _ in 0..again.len() + 3 {
                rolled.kernel_mut().simulate(&wrong_guess())?;
            }
            rolled.rewind(&again[0].0)?;
            again.iter().try_for_each(|(_, input)| rolled.kernel_mut().simulate(input))?;
            assert_same_state(&straight, &rolled)?;
        }
        assert_eq!(rolled.bursts(), straight.bursts(), "frame {frame}");
        assert_eq!(rolled.shakes(), straight.shakes(), "frame {frame}");
        if frame % 100 == 99 {
            assert_same_picture(&mut straight, &mut rolled)?;
        }
    }
    assert_same_state(&straight, &rolled)?;
    let [heard, expected] = [&rolled, &straight].map(Engine::sounds_played);
    heard.iter().zip(expected.iter()).for_each(|(one, other)| assert_eq!(one, other));
    assert_eq!(heard.len(), expected.len());
    assert_eq!(rolled.rumbles(), straight.rumbles());
    assert_eq!(Vec::from_iter(&diary(&rolled).happened), EVERYTHING);
    assert!(level_changes_undone > 0 && !rolled.rumbles().is_empty());
    Ok(())
}

#[test]
fn every_frame_can_be_rolled_back() -> Result {
    let _shared = beside_the_soak();
    check_rollback(game, 200, |engine| roam(engine, 170))
}

#[test]
fn a_cue_that_a_correction_moves_is_not_doubled() -> Result {
    let (_shared, mut engine) = (beside_the_soak(), start()?);
    engine.pad(0).plug_in(PadKind::Xbox);
    engine.advance(25)?;
    let before = engine.checkpoint()?;
    let cues = |engine: &Engine| {
        let hits = engine.sounds_played().count(Sfx::Hit);
        [engine.bursts().len(), engine.shakes().len(), engine.rumbles().len(), hits]
    };
    (0..12).try_for_each(|_| run(&mut engine, &wrong_guess()))?;
    // The level opened with a burst.
    assert_eq!(cues(&engine), [2, 1, 1, 1]);
    engine.rewind(&before)?;
    engine.advance(12)?;
    assert_eq!(cues(&engine), [2, 1, 1, 1]);
    Ok(())
}

#[test]
fn a_cue_of_a_guess_that_nobody_heard_comes_from_where_the_correction_puts_it() -> Result {
    let (_shared, mut engine) = (beside_the_soak(), start()?);
    engine.advance(25)?;
    let before = engine.checkpoint()?;
    (0..12).try_for_each(|_| engine.kernel_mut().simulate(&wrong_guess()))?;
    engine.rewind(&before)?;
    engine.advance(12)?;
    let hero = engine.world().world_transform(engine.world().tagged("hero")[0])?.position;
    let hit = engine.sounds_played().iter().find(|it| it.sound == Sfx::Hit.into()).cloned();
    assert_eq!(hit.and_then(|it| it.position), Some(hero));
    Ok(())
}

#[test]
fn effects_follow_a_rewind_into_the_level_before_and_out_of_it_again() -> Result {
    let _shared = beside_the_soak();
    let [mut straight, mut rewound, mut loaded] = [start()?, start()?, start()?];
    for engine in [&mut straight, &mut rewound] {
        engine.advance(150)?;
        engine.world_mut().open_level("orchard")?;
    }
    let before = rewound.checkpoint()?;
    loaded.load_from_bytes(&rewound.save_to_bytes()?)?;
    straight.advance(10)?;
    rewound.advance(10)?;

    // The yard's fire is in full flow, as after a load, and nothing of the orchard shows.
    rewound.rewind(&before)?;
    assert_same_picture(&mut loaded, &mut rewound)?;
    rewound.advance(10)?;
    assert_eq!(rewound.bursts(), straight.bursts());
    assert_same_picture(&mut straight, &mut rewound)
}

#[test]
fn a_burst_is_not_seen_again_when_another_level_reaches_its_time() -> Result {
    let (_shared, mut engine) = (beside_the_soak(), start()?);
    engine.advance(160)?;
    let yard = engine.checkpoint()?;
    engine.advance(60)?;
    engine.world_mut().open_level("attic")?;
    engine.advance(1)?;
    let attic = engine.checkpoint()?;
    engine.rewind(&yard)?;
    engine.kernel_mut().forget_future();
    engine.advance(58)?;
    assert!(engine.bursts().iter().any(|it| it.count == 8));
    engine.rewind(&attic)?;
    for _ in 0..240 {
        engine.advance(1)?;
        assert_eq!(engine.bursts(), []);
    }
    Ok(())
}

#[test]
fn no_event_of_a_clip_is_late_or_lost_when_a_tick_ends_a_pause() -> Result {
    let (_shared, mut engine) = (beside_the_soak(), start()?);
    let dancer = engine.world().tagged("dancer")[0];
    engine.pad(0).tap(PadButton::Select);
    engine.advance(2)?;
    engine.world_mut().get_mut::<ModelInstance>(dancer)?.play("walk")?.seek(0.09);
    let footfalls = diary(&engine).footfalls;
    engine.pad(0).tap(PadButton::Select);
    engine.advance(1)?;
    assert!(engine.world().get::<ModelInstance>(dancer)?.time() > 0.1);
    assert_eq!(diary(&engine).footfalls, footfalls + 1);
    Ok(())
}
