use playhouse::{input::*, prelude::*};

use crate::probe::{bindings, game};

fn jump(engine: &Engine) -> (Vec<Button>, Vec<PadButton>) {
    let bindings = engine.world().input().bindings();
    (bindings.buttons("jump").to_vec(), bindings.pad_buttons("jump").to_vec())
}

#[test]
fn rebinding_keys_keeps_pad_buttons_and_the_other_way_round() -> Result {
    let mut engine = game().headless()?;
    engine.world_mut().input_mut().rebind(Bindings::new().action("jump", [Key::J]));
    assert_eq!(jump(&engine), (vec![Key::J.into()], vec![PadButton::South]));
    engine.world_mut().input_mut().rebind(Bindings::new().action("jump", [PadButton::North]));
    assert_eq!(jump(&engine), (vec![Key::J.into()], vec![PadButton::North]));
    engine.world_mut().input_mut().rebind(Bindings::new().pad("jump", []));
    assert_eq!(jump(&engine), (vec![Key::J.into()], vec![]));
    Ok(())
}

#[test]
fn defaults_give_pad_buttons_to_a_games_keys_but_not_to_what_it_turned_off() -> Result {
    let own = Bindings::new().action("jump", [Key::J]).action("fire", None::<Key>);
    let mut engine = game().bindings(own).headless()?;
    engine.world_mut().input_mut().bind_defaults(bindings());
    assert_eq!(jump(&engine), (vec![Key::J.into()], vec![PadButton::South]));
    assert_eq!(engine.world().input().bindings().pad_buttons("fire"), []);
    assert_eq!(engine.world().input().rebindings(), &Bindings::new());
    Ok(())
}

#[test]
fn only_the_players_changes_are_taken_and_they_can_be_put_back_or_dropped() -> Result {
    let mut engine = game().headless()?;
    engine.world_mut().input_mut().rebind(Bindings::new().pad("jump", [PadButton::East]));
    let stored = serde_json::to_string(engine.world().input().rebindings())?;
    assert_eq!(stored, r#"[{"name":"jump","pad":["East"]}]"#);

    // In the next run they are read before a component brings its defaults.
    let mut engine = game().bindings(Bindings::new()).headless()?;
    engine.world_mut().input_mut().set_rebindings(&serde_json::from_str(&stored)?);
    engine.world_mut().input_mut().bind_defaults(bindings());
    assert_eq!(jump(&engine), (vec![Key::Space.into()], vec![PadButton::East]));
    engine.press(Key::D);
    engine.press(PadButton::East);
    engine.advance(1)?;
    engine.world_mut().input_mut().set_rebindings(&Bindings::new());
    assert_eq!(engine.world().input().bindings(), &bindings());
    assert!(engine.world().input().down("x") && !engine.world().input().down("jump"));
    Ok(())
}

#[test]
fn stored_bindings_come_back_the_same() -> Result {
    let wanted = Bindings::new()
        .action("jump", [Key::Space])
        .pad("jump", [PadButton::South])
        .pad_axis("zoom", [PadButton::LeftTrigger], [PadButton::RightTrigger])
        .action("map", [Key::M])
        .pad("map", [])
        .for_player(1, Bindings::new().action("jump", [Key::Enter]));
    let stored = include_str!("../fixtures/pad-bindings-1.json");
    assert_eq!(serde_json::from_str::<Bindings>(stored)?, wanted);
    assert_eq!(serde_json::to_value(&wanted)?, serde_json::from_str::<serde_json::Value>(stored)?);
    assert!(wanted.names().eq(["jump", "zoom", "map"]));

    let mixed: Bindings =
        serde_json::from_str(r#"[{"name": "jump", "buttons": ["South", "Space"]}]"#)?;
    assert_eq!(
        (mixed.buttons("jump"), mixed.pad_buttons("jump")),
        (wanted.buttons("jump"), wanted.pad_buttons("jump"))
    );
    // No key shares a pad button's name.
    for &button in PadButton::ALL {
        assert_eq!(serde_json::from_value::<Button>(serde_json::to_value(button)?)?, button.into());
    }
    Ok(())
}

#[test]
fn a_menu_binds_whatever_is_pressed_next() -> Result {
    let menu = game().setup(|world| {
        world.on_tick(|world, _| {
            let pressed = world.input().pressed_buttons().next();
            if let Some(button) = pressed {
                world.input_mut().rebind(Bindings::new().action("jump", [button]));
            }
            Ok(())
        });
        Ok(())
    });
    let mut engine = menu.headless()?;
    engine.pad(3).tilt(Stick::Right, vec2(-0.2, 0.9));
    engine.advance(1)?;
    assert_eq!(jump(&engine), (vec![Key::Space.into()], vec![PadButton::RightStickUp]));
    Ok(())
}
