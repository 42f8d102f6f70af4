use playhouse::prelude::*;

use crate::probe::*;

fn bindings() -> Bindings {
    Bindings::new()
        .action("jump", [Key::Space, Key::W])
        .action("fire", [PointerButton::Primary])
        .axis("x", [Key::A], [Key::D])
        .axis("y", [Key::Down], [Key::Up])
}

/// A game that notes the edges of `jump` that its ticks and fixed ticks see.
fn jumper() -> EngineBuilder {
    fn look(world: &mut World, reader: &str) -> Result {
        let edges =
            [("press", world.input().pressed("jump")), ("release", world.input().released("jump"))];
        edges
            .iter()
            .filter(|edge| edge.1)
            .try_for_each(|edge| note(world, format!("{reader} {}", edge.0)))
    }
    empty().bindings(bindings()).setup(|world| {
        world.on_tick(|world, _| look(world, "frame"));
        world.on_fixed_tick(|world, _| look(world, "fixed"));
        Ok(())
    })
}

#[test]
fn a_fixed_tick_sees_each_press_exactly_once_however_the_frames_fall() -> Result {
    for seed in 0..20 {
        let mut engine =
            jumper().clock(Clock::jitter(0.001, 0.01 + seed as f64 * 0.01, seed)).headless()?;
        let (mut rng, mut taps, mut frames_with_taps) = (Rng::new(seed), 0, 0);
        for _ in 0..200 {
            let count = if rng.chance(0.1) { rng.range(1..=3) } else { 0 };
            (0..count).for_each(|_| engine.tap(Key::Space));
            (taps, frames_with_taps) = (taps + count, frames_with_taps + usize::from(count > 0));
            engine.advance(1)?;
        }
        engine.advance(300)?;
        let seen = notes(&mut engine);
        let count = |what: &str| seen.iter().filter(|note| *note == what).count();
        assert_eq!((count("fixed press"), count("fixed release")), (taps, taps));
        assert_eq!(count("frame press"), frames_with_taps);
    }
    Ok(())
}

#[test]
fn key_repeat_and_a_second_bound_key_are_no_new_press() -> Result {
    let mut engine = jumper().clock(Clock::constant(0.02)).headless()?;
    for key in [Key::Space, Key::Space, Key::W] {
        engine.press(key);
        engine.advance(1)?;
    }
    engine.release(Key::Space);
    engine.advance(1)?;
    assert_eq!(notes(&mut engine), ["fixed press", "frame press"]);
    assert!(engine.world().input().down("jump") && !engine.world().input().down(Key::Space));
    Ok(())
}

#[test]
fn a_press_during_a_pause_does_not_reach_the_game_after_it() -> Result {
    let mut engine = jumper().headless()?;
    engine.world_mut().set_game_paused(true);
    engine.tap(Key::Space);
    engine.advance(1)?;
    notes(&mut engine);
    engine.world_mut().set_game_paused(false);
    engine.advance(5)?;
    assert!(notes(&mut engine).is_empty());
    Ok(())
}

#[test]
fn losing_the_focus_releases_everything() -> Result {
    let mut engine = jumper().clock(Clock::constant(0.02)).headless()?;
    engine.press(Key::Space);
    engine.press(PointerButton::Primary);
    engine.send(InputEvent::Analog("x".into(), 0.5));
    engine.advance(1)?;
    engine.send(InputEvent::FocusLost);
    engine.advance(1)?;
    assert_eq!(notes(&mut engine)[2..], ["fixed release", "frame release"]);
    let input = engine.world().input();
    assert!(!input.down(Key::Space) && !input.down("fire") && !input.down("x"));
    Ok(())
}

#[test]
fn axes_cancel_take_analog_values_and_make_no_fast_diagonals() -> Result {
    let mut engine = jumper().headless()?;
    let mut after = |event| {
        engine.send(event);
        engine.advance(1).map(|()| engine.world().input().vector("x", "y"))
    };
    assert_eq!(after(InputEvent::Press(Key::A.into()))?, vec2(-1.0, 0.0));
    assert!((after(InputEvent::Press(Key::Up.into()))?.norm() - 1.0).abs() < 1e-6);
    assert_eq!(after(InputEvent::Press(Key::D.into()))?, vec2(0.0, 1.0));
    after(InputEvent::FocusLost)?;
    assert_eq!(after(InputEvent::Analog("x".into(), 0.25))?, vec2(0.25, 0.0));
    assert_eq!(after(InputEvent::Analog("x".into(), f32::NAN))?, vec2(0.25, 0.0));
    assert!(
        !engine.world().input().pressed("dance") && engine.world().input().value("dance") == 0.0
    );
    Ok(())
}

#[test]
fn rebinding_replaces_the_buttons_resets_the_value_and_keeps_the_order() -> Result {
    let mut engine = jumper().headless()?;
    engine.press(Key::Space);
    engine.advance(1)?;
    let stored = r#"[{"name": "jump", "buttons": ["J", "Secondary"]}]"#;
    engine.world_mut().input_mut().rebind(serde_json::from_str(stored)?);
    assert!(!engine.world().input().down("jump"));
    assert!(engine.world().input().bindings().names().eq(["jump", "fire", "x", "y"]));
    engine.press(PointerButton::Secondary);
    engine.advance(1)?;
    assert!(engine.world().input().down("jump"));

    assert_eq!(serde_json::from_str::<Bindings>(&serde_json::to_string(&bindings())?)?, bindings());
    assert_refused(
        serde_json::from_str::<Bindings>(&stored.replace("\"J\"", "\"Jay\"")),
        &["a key or pointer button"],
    );
    Ok(())
}

#[test]
fn motion_adds_up_over_a_frame_and_reaches_one_fixed_step() -> Result {
    let mut engine = empty()
        .setup(|world| {
            world.on_fixed_tick(|world, _| note(world, world.input().look().x));
            world.on_tick(|world, _| {
                let input = world.input();
                note(
                    world,
                    format!(
                        "{} {} {} {}",
                        input.wheel().y,
                        input.pointer_motion().x,
                        input.text(),
                        input.events().len()
                    ),
                )
            });
            Ok(())
        })
        .clock(Clock::sequence([0.001, 0.04]))
        .headless()?;
    engine.move_pointer(vec2(100.0, 0.0));
    engine.move_pointer(vec2(-20.0, 0.0));
    engine.send(InputEvent::Text("é".into()));
    (0..2000).for_each(|_| engine.send(InputEvent::Wheel(vec2(0.0, 1.0))));
    for _ in 0..2 {
        engine.send(InputEvent::Look(vec2(3.0, 0.0)));
        engine.advance(1)?;
    }
    assert_eq!(notes(&mut engine), ["2000 -120 é 1024", "6", "0", "0 0  1"]);
    assert_eq!(engine.world().input().pointer(), vec2(-20.0, 0.0));
    Ok(())
}

#[test]
fn the_first_finger_drives_the_pointer() -> Result {
    let mut engine = jumper().headless()?;
    engine.send(InputEvent::Touch(7, vec2(10.0, 10.0)));
    engine.send(InputEvent::Touch(3, vec2(50.0, 50.0)));
    engine.advance(1)?;
    let input = engine.world().input();
    assert!(input.down("fire") && input.touches().map(|touch| touch.0).eq([7, 3]));
    assert_eq!(input.pointer(), vec2(10.0, 10.0));
    engine.send(InputEvent::TouchEnded(7));
    engine.advance(1)?;
    assert!(!engine.world().input().down("fire"));
    Ok(())
}
