//! Whose input is whose.

use crate::play::*;

#[test]
fn a_click_or_a_touch_on_a_widget_never_reaches_the_game() -> Result {
    let mut engine = start(bare().ui(hud))?;
    engine.click("Map")?;
    let place = engine.interface().find("Map")?.rect.center();
    engine.touch(7, place);
    engine.lift(7);
    engine.advance(3)?;
    assert_eq!((score(&engine).clicks, score(&engine).shots), (2, 0));

    engine.move_pointer(vec2(500.0, 300.0));
    tap(&mut engine, PointerButton::Primary)?;
    tap(&mut engine, Key::Space)?;
    assert_eq!((score(&engine).clicks, score(&engine).shots, score(&engine).jumps), (2, 1, 1));
    Ok(())
}

#[test]
fn a_dialog_takes_keys_and_pads_and_frees_the_cursor_for_a_while() -> Result {
    let mut engine = start(bare().ui(hud))?;
    engine.world_mut().input_mut().capture_cursor();
    assert_refused(engine.click("Map"), &["\"Map\"", "captured"]);
    tap(&mut engine, Key::B)?;
    assert!(!engine.world().input().is_cursor_captured());
    assert_refused(engine.click("Map"), &["\"Shop\" covers it"]);
    tap(&mut engine, Key::Space)?;
    engine.pad(0).tap(PadButton::South).tilt(Stick::Left, vec2(0.0, -1.0));
    engine.press(Key::D);
    engine.advance(3)?;
    assert_eq!((score(&engine).clicks, score(&engine).jumps), (2, 0));
    assert_eq!(engine.world().input().vector("move_x", "move_y"), Vec2::zeros());

    // A stick that is held goes on moving the focus.
    assert_eq!(focus(&engine), "Ware 1");
    engine.advance(30)?;
    assert_eq!(focus(&engine), "Ware 3");
    engine.pad(0).tilt(Stick::Left, Vec2::zeros());
    tap(&mut engine, Key::B)?;
    assert!(!engine.shows("Shop") && engine.world().input().is_cursor_captured());
    Ok(())
}

#[test]
fn a_text_field_types_composes_copies_and_pastes_and_its_letters_are_no_hotkeys() -> Result {
    let mut engine = start(bare().ui(hud))?;
    assert_refused(engine.type_text("x"), &["no text field has the focus"]);
    tap(&mut engine, Key::B)?;
    engine.click("Name")?;
    assert!(engine.world().input().text_input().is_some());
    engine.tap(Key::B);
    engine.send(InputEvent::Preedit("に".into(), None));
    engine.type_text("[b]日")?;
    chord(&mut engine, Key::ControlLeft, Key::A)?;
    chord(&mut engine, Key::ControlLeft, Key::C)?;
    tap(&mut engine, Key::End)?;
    chord(&mut engine, Key::ControlLeft, Key::V)?;
    engine.send(InputEvent::Repeat(Key::Backspace));
    engine.advance(3)?;
    assert!(engine.shows("[b]日[b]"), "{}", engine.interface().dump());
    tap(&mut engine, Key::Escape)?;
    assert!(!engine.shows("Shop") && engine.world().input().text_input().is_none());
    Ok(())
}

#[test]
fn a_failure_inside_a_panel_is_the_frames_and_the_rest_still_shows() -> Result {
    let failing = |ui: &mut Ui, world: &mut World| {
        ui.panel("Doors", |ui| {
            if ui.button("Leave").clicked() {
                world.open_level("nowhere")?;
            }
            Ok(())
        });
        Ok(())
    };
    let mut engine = start(bare().ui(failing).ui(hud))?;
    assert_refused(engine.click("Leave"), &["\"nowhere\""]);
    assert!(engine.shows("Map"));
    assert_refused(engine.click("Stay"), &["\"Stay\"", "\"Leave\"", "\"Map\""]);
    Ok(())
}
