use std::collections::{BTreeMap, BTreeSet};

use playhouse::{input::*, prelude::*};

use crate::probe::{NOTHING, bindings, frame, game, no_dead_zones, watching};

#[test]
fn each_player_reads_their_own_devices() -> Result {
    let mut engine = watching("jump").default_settings(no_dead_zones).headless()?;
    let input = engine.world_mut().input_mut();
    input.assign(0, Device::Keyboard);
    input.assign(0, PadId(1));
    input.assign(1, PadId(0));
    engine
        .pad(0)
        .plug_in(PadKind::PlayStation)
        .press(PadButton::South)
        .tilt(Stick::Left, vec2(0.5, 0.0));
    engine.pad(1).tilt(Stick::Left, vec2(0.0, 0.25));
    engine.pad(2).tilt(Stick::Left, vec2(-1.0, 0.0));
    engine.move_pointer(vec2(3.0, 4.0));
    assert_eq!(frame(&mut engine)?[2..], ["all down", "1 down"]);
    engine.press(Key::Space);
    assert_eq!(frame(&mut engine)?, ["0 down"]);

    let [first, second, nobody] = [0, 1, 2].map(|it| engine.world().input().player(it));
    assert_eq!(
        [first, second, nobody].map(|it| it.vector("x", "y")),
        [vec2(0.0, 0.25), vec2(0.5, 0.0), Vec2::zeros()]
    );
    assert_eq!([first, second].map(|it| it.pointer()), [vec2(3.0, 4.0), Vec2::zeros()]);
    assert_eq!([first, second].map(|it| it.button_name("jump")), [Some("Space"), Some("Cross")]);
    assert!(second.has_joined() && !nobody.has_joined() && !second.down(Key::Space));
    assert_eq!(engine.warnings(), NOTHING);
    Ok(())
}

#[test]
fn players_join_in_turn_up_to_the_limit_and_do_not_see_that_press() -> Result {
    let mut engine = watching("jump").headless()?;
    engine.world_mut().input_mut().allow_joining("jump", 3);
    engine.pad(5).tap(PadButton::North);
    assert_eq!(frame(&mut engine)?, NOTHING);
    engine.pad(5).tap(PadButton::South);
    engine.tap(Key::Space);
    engine.pad(0).tap(PadButton::South);
    engine.pad(1).tap(PadButton::South);
    let joined = [0, 1, 2].map(|it| format!("Joined(PlayerId({it}))"));
    assert_eq!(frame(&mut engine)?, [&joined[..], &["all down".into(), "all up".into()]].concat());
    let owners = [PadId(5).into(), Device::Keyboard, PadId(0).into(), PadId(1).into()];
    assert_eq!(
        owners.map(|it| engine.world().input().owner(it).map(|it| it.0)),
        [Some(0), Some(1), Some(2), None]
    );

    engine.world_mut().input_mut().remove_player(1);
    engine.world_mut().open_level("hall")?;
    engine.advance(1)?;
    engine.pad(1).press(PadButton::South);
    engine.pad(0).press(PadButton::South);
    assert_eq!(frame(&mut engine)?, [&joined[1], "all down", "2 down"]);

    engine.world_mut().input_mut().remove_player(0);
    engine.world_mut().input_mut().stop_joining();
    engine.tap(Key::Space);
    assert_eq!(frame(&mut engine)?, NOTHING);
    Ok(())
}

#[test]
fn two_players_share_a_keyboard_and_a_player_has_pad_buttons_of_their_own() -> Result {
    let own = Bindings::new().action("jump", [Key::Enter]).pad("jump", [PadButton::East]);
    let mut engine = watching("jump").bindings(bindings().for_player(1, own)).headless()?;
    engine.world_mut().input_mut().allow_joining("jump", 4);
    engine.tap(Key::Enter);
    engine.tap(Key::Space);
    assert_eq!(frame(&mut engine)?[..2], ["Joined(PlayerId(1))", "Joined(PlayerId(0))"]);
    engine.press(Key::Enter);
    engine.press(Key::D);
    assert_eq!(frame(&mut engine)?, ["all down", "1 down"]);
    let [first, second] = [0, 1].map(|it| engine.world().input().player(it));
    assert_eq!((first.value("x"), second.value("x")), (1.0, 0.0));
    assert_eq!(
        (first.button_name("jump"), second.button_name("jump")),
        (Some("Space"), Some("Enter"))
    );

    engine.release(Key::Enter);
    engine.world_mut().input_mut().assign(1, PadId(0));
    engine.press(PadButton::South);
    assert_eq!(frame(&mut engine)?[1..], ["all up", "1 up"]);
    engine.press(PadButton::East);
    assert_eq!(frame(&mut engine)?, ["all down", "1 down"]);
    assert_eq!(
        engine.world().input().bindings().of_player(1).pad_buttons("jump"),
        [PadButton::East]
    );
    Ok(())
}

#[test]
fn a_player_keeps_a_pad_that_is_unplugged_and_the_game_is_told() -> Result {
    let mut engine = watching("jump").headless()?;
    engine.pad(0).plug_in(PadKind::Xbox);
    engine.advance(1)?;
    engine.world_mut().input_mut().assign(2, PadId(0));
    engine.pad(0).press(PadButton::South);
    frame(&mut engine)?;
    engine.pad(0).unplug();
    assert_eq!(frame(&mut engine)?, ["PadLost(PlayerId(2))", "all up", "2 up"]);
    assert_eq!(engine.world().input().player(2).pads().count(), 0);
    engine.world_mut().set_game_paused(true);
    engine.pad(0).plug_in(PadKind::Switch);
    assert_eq!(frame(&mut engine)?, ["PadFound(PlayerId(2))"]);
    assert_eq!(engine.world().input().player(2).button_name("jump"), Some("B"));
    Ok(())
}

#[test]
fn reading_a_player_in_a_game_that_has_none_is_warned_of() -> Result {
    let mut engine = game().headless()?;
    assert!(!engine.world().input().player(0).down("jump"));
    engine.world_mut().input_mut().allow_joining("jion", 2);
    let warnings = engine.warnings();
    assert!(
        warnings[0].contains("`assign` or `allow_joining`") && warnings[1].contains("\"jion\"")
    );
    Ok(())
}

#[test]
fn random_play_agrees_with_a_simple_model() -> Result {
    let mut engine = game().headless()?;
    let mut rng = Rng::new(16);
    // Who owns each device, which devices hold "jump", and which of those their owner has seen.
    let (mut owners, mut held, mut seen) = (BTreeMap::new(), BTreeSet::new(), BTreeSet::new());
    engine.world_mut().input_mut().assign(9, PadId(9));
    for _ in 0..3000 {
        let (pad, player) = (PadId(rng.range(0..4_u32) as u8), rng.range(0..3_u32) as u8);
        let device = if pad.0 == 3 { Device::Keyboard } else { pad.into() };
        let button = |down: bool| match (device, down) {
            (Device::Keyboard, true) => InputEvent::Press(Key::Space.into()),
            (Device::Keyboard, false) => InputEvent::Release(Key::Space.into()),
            _ => InputEvent::Pad(pad, PadEvent::Button(PadButton::South, f32::from(down))),
        };
        match rng.range(0..20_u32) {
            0..7 if held.insert(device) => {
                engine.send(button(true));
                seen.extend(owners.contains_key(&device).then_some(device));
            }
            0..12 => {
                let unplugs = player == 0 && device != Device::Keyboard;
                engine.send(if unplugs {
                    InputEvent::Pad(pad, PadEvent::Disconnected)
                } else {
                    button(false)
                });
                held.remove(&device);
                seen.remove(&device);
            }
            12..15 => {
                engine.world_mut().input_mut().assign(player, device);
                if owners.insert(device, player) != Some(player) {
                    seen.remove(&device);
                }
            }
            15 => {
                engine.world_mut().input_mut().unassign(device);
                owners.remove(&device);
            }
            16 => {
                engine.world_mut().input_mut().remove_player(player);
                owners.retain(|_, owner| *owner != player);
            }
            17 => {
                engine.send(InputEvent::FocusLost);
                held.clear();
            }
            _ => {
                let saved = engine.save_to_bytes()?;
                engine.load_from_bytes(&saved)?;
            }
        }
        seen.retain(|device| owners.contains_key(device) && held.contains(device));
        engine.advance(1)?;
        let input = engine.world().input();
        assert_eq!(input.down("jump"), !held.is_empty());
        for player in 0..3 {
            let holds = seen.iter().any(|device| owners[device] == player);
            assert_eq!(input.player(player).down("jump"), holds);
        }
    }
    Ok(())
}
