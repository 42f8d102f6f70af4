use playhouse::plugin::FrameInput;
use playhouse::{input::*, prelude::*};

use crate::probe::{game, note, watching};

/// A game for several, whose state depends on every stick and finger.
fn party() -> Result<Engine> {
    let party = watching("jump").touch_layout(TouchLayout::DualStickTwoButtons).setup(|world| {
        world.input_mut().allow_joining("jump", 4);
        world.on_tick(|world, _| {
            let input = world.input();
            let sticks: Vec<_> =
                input.players().map(|it| input.player(it).vector("x", "y")).collect();
            note(world, format!("{sticks:?} {:?}", input.last_device()))
        });
        Ok(())
    });
    party.headless()
}

fn begin(engine: &mut Engine) -> Result {
    engine.pad(0).plug_in(PadKind::Switch).tap(PadButton::South).tilt(Stick::Left, vec2(0.5, 0.5));
    engine.pad(1).plug_in(PadKind::Xbox).tap(PadButton::South).press(PadButton::South);
    engine.advance(3)
}

fn go_on(engine: &mut Engine) -> Result {
    let field = engine.world().view().size();
    let at = |button| TouchLayout::DualStickTwoButtons.position(button, field).ok_or("no control");
    engine.advance(1)?;
    engine.pad(1).release(PadButton::South).tilt(Stick::Left, vec2(-0.7, 0.0));
    engine.touch(1, at(PadButton::South)?);
    engine.touch(2, at(PadButton::LeftStickUp)? + vec2(0.0, 50.0));
    engine.advance(2)?;
    engine.lift(1);
    engine.lift(2);
    engine.pad(0).unplug();
    engine.advance(2)
}

#[test]
fn a_replay_holds_pads_fingers_and_joining_whatever_the_dead_zones() -> Result {
    let mut engine = party()?;
    engine.start_recording()?;
    begin(&mut engine)?;
    go_on(&mut engine)?;
    let bytes = engine.stop_recording().ok_or("no recording")?.to_bytes()?;

    let mut other = party()?;
    other.change_settings(|it| it.dead_zones.stick = 0.9)?;
    other.replay(&Replay::from_bytes(&bytes)?)?;
    assert_eq!(other.state_hash()?, engine.state_hash()?);
    assert_eq!(other.world().input().owner(PadId::ON_SCREEN), Some(PlayerId(2)));
    Ok(())
}

#[test]
fn a_save_and_a_checkpoint_hold_who_owns_and_holds_what() -> Result {
    let (mut engine, mut other) = (party()?, party()?);
    begin(&mut engine)?;
    other.load_from_bytes(&engine.save_to_bytes()?)?;
    let checkpoint = engine.kernel().checkpoint()?;
    go_on(&mut engine)?;
    go_on(&mut other)?;
    assert_eq!(other.save_to_bytes()?, engine.save_to_bytes()?);

    engine.kernel_mut().rewind(&checkpoint)?;
    assert!(engine.world().input().players().eq([PlayerId(0), PlayerId(1)]));
    go_on(&mut engine)?;
    assert_eq!(other.save_to_bytes()?, engine.save_to_bytes()?);
    Ok(())
}

#[test]
fn a_stored_game_of_players_and_pads_still_loads() -> Result {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/players-1.save");
    let mut engine = party()?;
    if std::env::var_os("PLAYHOUSE_NEW_FIXTURES").is_some() && !std::fs::exists(path)? {
        begin(&mut engine)?;
        engine.save(path)?;
    }
    engine.load(path)?;
    let [first, second] = [0, 1].map(|it| engine.world().input().player(it));
    assert!(first.value("x") > 0.4 && second.down("jump") && second.owns(PadId(1)));
    assert_eq!(first.last_device(), InputDeviceKind::Pad(PadKind::Switch));
    Ok(())
}

#[test]
fn simulate_takes_a_pads_events() -> Result {
    let mut engine = party()?;
    let join = InputEvent::Pad(PadId(4), PadEvent::Button(PadButton::South, 1.0));
    let tilt = InputEvent::Pad(PadId(4), PadEvent::Stick(Stick::Left, vec2(0.1, 0.0)));
    engine.kernel_mut().simulate(&FrameInput::new(0.01).event(join).event(tilt))?;
    assert_eq!(engine.world().input().player(0).value("x"), 0.1);
    Ok(())
}

#[test]
fn noise_within_the_dead_zones_adds_nothing_to_a_replay() -> Result {
    let size = |noise: f32| {
        let (mut engine, mut rng) = (game().headless()?, Rng::new(1));
        engine.start_recording()?;
        for _ in 0..300 {
            let mut jitter = |size: f32| rng.range(-1.0..1.0_f32) * size * noise;
            let (resting, held) = (vec2(jitter(0.1), jitter(0.1)), vec2(0.5, 0.0));
            let mut pad = engine.pad(0);
            pad.tilt(Stick::Left, resting).tilt(Stick::Right, held);
            pad.pull(PadButton::LeftTrigger, jitter(0.05).abs());
            engine.advance(1)?;
        }
        Ok::<_, Error>(engine.stop_recording().ok_or("no recording")?.to_bytes()?.len())
    };
    assert!(size(1.0)? <= size(0.0)? + 20);
    Ok(())
}

#[test]
fn a_slow_tilt_plays_the_same_with_a_save_and_a_load_on_the_way() -> Result {
    let play = |reloads: bool| {
        let mut engine = party()?;
        engine.pad(0).tap(PadButton::South);
        for step in 0..20_u8 {
            engine.pad(0).tilt(Stick::Left, vec2(0.5 + f32::from(step) * 0.001, 0.0));
            engine.advance(1)?;
            if reloads && step == 5 {
                let saved = engine.save_to_bytes()?;
                engine.load_from_bytes(&saved)?;
            }
        }
        engine.state_hash()
    };
    assert_eq!(play(true)?, play(false)?);
    Ok(())
}

#[test]
fn pad_bindings_leave_a_keyboard_games_save_as_it_was() -> Result {
    let saved = |game: EngineBuilder| {
        let mut engine = game.headless()?;
        engine.press(Key::Space);
        engine.tap(PointerButton::Primary);
        engine.advance(1)?;
        engine.save_to_bytes()
    };
    let bytes = saved(game())?;
    assert_eq!(bytes, saved(game().bindings(Bindings::new().action("jump", [Key::Space])))?);
    for field in ["pad", "seats", "faint", "last_device", "pointer_kind", "preedit", "TouchLayout"]
    {
        assert!(!String::from_utf8_lossy(&bytes).contains(field), "{field}");
    }
    Ok(())
}

#[test]
fn a_replay_can_reset_its_bindings_and_leaves_the_viewers_alone() -> Result {
    let resetting = || {
        let game = watching("jump").setup(|world| {
            world.on_tick(|world, _| {
                if world.input().pressed(Key::R) {
                    world.input_mut().set_rebindings(&Bindings::new());
                }
                Ok(())
            });
            Ok(())
        });
        game.headless()
    };
    let (mut engine, mut viewer) = (resetting()?, resetting()?);
    engine.world_mut().input_mut().rebind(Bindings::new().action("jump", [Key::J]));
    engine.start_recording()?;
    for key in [Key::J, Key::R, Key::Space, Key::J] {
        engine.tap(key);
        engine.advance(1)?;
    }
    let own = Bindings::new().pad("jump", [PadButton::North]);
    viewer.world_mut().input_mut().rebind(own.clone());
    viewer.replay(&Replay::from_bytes(
        &engine.stop_recording().ok_or("no recording")?.to_bytes()?,
    )?)?;
    assert_eq!(viewer.world().input().rebindings(), &own);
    Ok(())
}
