use playhouse::{input::*, prelude::*};

use crate::probe::{NOTHING, frame, game, watching};

fn at(engine: &Engine, button: PadButton) -> Result<Vec2> {
    let layout = engine.world().touch_layout().ok_or("no layout")?;
    Ok(layout.position(button, engine.world().view().size()).ok_or("no such control")?)
}

/// The actions that are down after a frame.
fn held(engine: &mut Engine) -> Result<Vec<String>> {
    engine.advance(1)?;
    let input = engine.world().input();
    Ok(input.bindings().names().filter(|name| input.down(name)).map(str::to_owned).collect())
}

fn with(layout: TouchLayout) -> Result<Engine> {
    game().bindings(Bindings::new()).touch_layout(layout).headless()
}

#[test]
fn every_finger_has_its_kind_and_the_pointer_has_the_firsts() -> Result {
    let mut engine = game().headless()?;
    assert_eq!(engine.world().input().pointer_kind(), PointerKind::Mouse);
    engine.send(InputEvent::Pen(9, vec2(1.0, 2.0)));
    engine.touch(4, vec2(3.0, 4.0));
    engine.advance(1)?;
    let input = engine.world().input();
    let fingers: Vec<_> = input.fingers().map(|it| (it.id, it.position.x, it.kind)).collect();
    assert_eq!(fingers, [(9, 1.0, PointerKind::Pen), (4, 3.0, PointerKind::Touch)]);
    assert_eq!(
        (input.pointer_kind(), input.last_device()),
        (PointerKind::Pen, InputDeviceKind::Touch)
    );
    assert!(input.down(PointerButton::Primary));

    engine.lift(9);
    engine.lift(4);
    engine.touch(9, vec2(5.0, 6.0));
    engine.advance(1)?;
    assert!(engine.world().input().fingers().map(|it| it.kind).eq([PointerKind::Touch]));
    assert_eq!(engine.world().input().pointer_kind(), PointerKind::Touch);
    engine.move_pointer(Vec2::zeros());
    engine.advance(1)?;
    assert_eq!(engine.world().input().pointer_kind(), PointerKind::Mouse);
    Ok(())
}

#[test]
fn each_layout_names_its_actions_and_has_a_control_for_each() -> Result {
    let (dpad, left) = ("up down left right", "move-up move-down move-left move-right");
    let both = format!("{left} look-up look-down look-left look-right");
    for (layout, names) in [
        (TouchLayout::Dpad, dpad.to_owned()),
        (TouchLayout::DpadTwoButtons, format!("{dpad} a b")),
        (TouchLayout::SingleStick, left.to_owned()),
        (TouchLayout::DualStick, both.clone()),
        (TouchLayout::DualStickTwoButtons, format!("{both} a b")),
    ] {
        let bindings = layout.bindings();
        let all = bindings.names().collect::<Vec<_>>().join(" ");
        assert_eq!(all, format!("{names} confirm back pause mute"));
        for (width, height) in [(960, 540), (360, 800)] {
            let mut engine = game()
                .bindings(Bindings::new())
                .touch_layout(layout)
                .size(width, height)
                .headless()?;
            for name in bindings.names() {
                let way = match name.rsplit('-').next() {
                    Some("up") => -Vec2::y(),
                    Some("down") => Vec2::y(),
                    Some("left") => -Vec2::x(),
                    Some("right") => Vec2::x(),
                    _ => Vec2::zeros(),
                };
                engine.touch(1, at(&engine, bindings.pad_buttons(name)[0])? + way * 45.0);
                let same = bindings
                    .names()
                    .filter(|it| bindings.pad_buttons(it) == bindings.pad_buttons(name));
                assert_eq!(held(&mut engine)?, same.collect::<Vec<_>>(), "{layout:?}");
                engine.lift(1);
                assert_eq!(held(&mut engine)?, NOTHING);
            }
        }
    }
    Ok(())
}

#[test]
fn fingers_work_two_sticks_a_button_and_the_pointer_at_once() -> Result {
    let mut engine = with(TouchLayout::DualStickTwoButtons)?;
    let (left, right) =
        (at(&engine, PadButton::LeftStickUp)?, at(&engine, PadButton::RightStickUp)?);
    engine.touch(1, left);
    engine.touch(1, left + vec2(0.0, -400.0));
    engine.touch(2, right + vec2(72.0 * 0.55, 0.0));
    engine.touch(3, at(&engine, PadButton::West)?);
    // A second finger on a stick does nothing.
    engine.touch(4, left + vec2(-60.0, 0.0));
    assert_eq!(held(&mut engine)?, ["move-up", "look-right", "b"]);
    let input = engine.world().input();
    assert!(input.value("move-up") == 1.0 && (input.value("look-right") - 0.5).abs() < 1e-4);
    assert!(!input.down(PointerButton::Primary) && input.fingers().count() == 0);
    assert_eq!(input.button_name("b"), Some("B"));

    // A finger that began elsewhere stays the game's, and a thumb rolls from B to A.
    engine.touch(5, vec2(480.0, 200.0));
    engine.touch(5, at(&engine, PadButton::Start)?);
    engine.touch(3, at(&engine, PadButton::South)?);
    assert_eq!(held(&mut engine)?, ["move-up", "look-right", "a", "confirm"]);
    assert!(engine.world().input().down(PointerButton::Primary));
    engine.send(InputEvent::FocusLost);
    assert_eq!(held(&mut engine)?, NOTHING);
    Ok(())
}

#[test]
fn the_direction_pad_has_diagonals_and_a_middle() -> Result {
    let mut engine = with(TouchLayout::Dpad)?;
    let middle = at(&engine, PadButton::DpadUp)?;
    engine.touch(1, middle + vec2(5.0, 5.0));
    assert_eq!(held(&mut engine)?, NOTHING);
    engine.touch(1, middle + vec2(40.0, -40.0));
    assert_eq!(held(&mut engine)?, ["up", "right"]);
    engine.touch(1, middle + vec2(60.0, -20.0));
    assert_eq!(held(&mut engine)?, ["right"]);
    Ok(())
}

#[test]
fn a_layout_drives_the_games_pad_bindings_and_lets_go_when_it_is_changed() -> Result {
    let mut engine = watching("jump").headless()?;
    engine.world_mut().set_touch_layout(Some(TouchLayout::DpadTwoButtons));
    let (saved, button) = (engine.save_to_bytes()?, at(&engine, PadButton::South)?);
    engine.touch(1, button);
    assert_eq!(frame(&mut engine)?, ["all down"]);
    engine.world_mut().set_touch_layout(None);
    engine.advance(1)?;
    engine.touch(1, button);
    assert_eq!(frame(&mut engine)?, ["all up"]);
    assert!(!engine.world().input().down(PointerButton::Primary));

    let mut other = game().headless()?;
    other.load_from_bytes(&saved)?;
    other.touch(1, button);
    assert_eq!(held(&mut other)?, ["jump", "a", "confirm"]);
    Ok(())
}

#[test]
fn the_controls_show_what_is_held_and_hide_from_other_devices() -> Result {
    let mut engine =
        game().background(Color::GRAY).touch_layout(TouchLayout::DpadTwoButtons).headless()?;
    let button = at(&engine, PadButton::South)?;
    let shade = |engine: &mut Engine| {
        engine.advance(1)?;
        let pixel = engine.screenshot()?.pixel(button.x as u32 - 28, button.y as u32);
        Ok::<_, Error>(pixel.ok_or("outside")?.to_rgba8()[0])
    };
    let at_rest = shade(&mut engine)?;
    engine.tap(Key::Q);
    let background = shade(&mut engine)?;
    engine.touch(1, button);
    assert!(at_rest + 20 < background && background + 60 < shade(&mut engine)?);
    engine.lift(1);
    assert_eq!(shade(&mut engine)?, at_rest);
    engine.pad(0).tap(PadButton::North);
    assert_eq!(shade(&mut engine)?, background);
    Ok(())
}
