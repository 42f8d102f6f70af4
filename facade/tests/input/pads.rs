use playhouse::{input::*, prelude::*, settings::*};

use crate::probe::{NOTHING, assert_refused, frame, game, no_dead_zones, note, watching};

fn tilted(engine: &mut Engine, tilt: Vec2) -> Result<Vec2> {
    engine.pad(0).tilt(Stick::Left, tilt);
    engine.advance(1)?;
    Ok(engine.world().input().vector("x", "y"))
}

#[test]
fn an_action_is_held_while_any_of_its_devices_holds_it() -> Result {
    let mut engine = watching("jump").headless()?;
    engine.press(PadButton::South);
    assert_eq!(frame(&mut engine)?, ["all down"]);
    engine.pad(1).press(PadButton::South);
    engine.press(Key::Space);
    engine.release(PadButton::South);
    assert_eq!(frame(&mut engine)?, NOTHING);
    engine.release(Key::Space);
    assert_eq!(frame(&mut engine)?, NOTHING);
    assert!(engine.world().input().down(PadButton::South));
    engine.pad(1).release(PadButton::South);
    assert_eq!(frame(&mut engine)?, ["all up"]);
    engine.pad(1).tap(PadButton::South);
    assert_eq!(frame(&mut engine)?, ["all down", "all up"]);
    Ok(())
}

#[test]
fn the_dead_zone_is_a_circle_that_keeps_every_direction() -> Result {
    let mut engine = game().headless()?;
    for degrees in (0..360).step_by(7) {
        let way = Vec2::from([float::cos, float::sin].map(|it| it((degrees as f32).to_radians())));
        assert_eq!(tilted(&mut engine, way * 0.149)?, Vec2::zeros());
        assert!((tilted(&mut engine, way * 0.55)? - way * 0.5).norm() < 1e-5);
        assert!((tilted(&mut engine, way * 0.96)? - way).norm() < 1e-5);
    }
    // The corner of a square gate is no faster.
    assert!((tilted(&mut engine, vec2(1.0, 1.0))?.norm() - 1.0).abs() < 1e-5);
    assert_eq!(engine.world().input().stick(Stick::Left), engine.world().input().vector("x", "y"));

    engine.world_mut().change_settings(no_dead_zones)?;
    assert_eq!(tilted(&mut engine, vec2(0.0, -0.125))?, vec2(0.0, -0.125));
    assert_refused(engine.change_settings(|it| it.dead_zones.rim = f32::NAN), &["dead zone"]);
    assert_refused(
        game().default_settings(|it| it.dead_zones.stick = 0.96).headless(),
        &["below 1"],
    );
    Ok(())
}

#[test]
fn a_key_overrules_a_stick_only_while_it_is_held() -> Result {
    let mut engine = game().default_settings(no_dead_zones).headless()?;
    engine.press(Key::A);
    assert_eq!(tilted(&mut engine, vec2(0.5, 0.0))?.x, -1.0);
    engine.release(Key::A);
    engine.advance(1)?;
    assert_eq!(engine.world().input().value("x"), 0.5);
    Ok(())
}

#[test]
fn a_trembling_trigger_presses_once() -> Result {
    let mut engine = watching("fire").default_settings(no_dead_zones).headless()?;
    let pulls: [(f32, &[&str]); 6] = [
        (0.25, &[]),
        (0.42, &["all down"]),
        (0.37, &[]),
        (0.45, &[]),
        (0.2, &["all up"]),
        (0.0, &[]),
    ];
    for (pull, edges) in pulls {
        engine.pad(0).pull(PadButton::RightTrigger, pull);
        assert_eq!(frame(&mut engine)?, edges);
        assert_eq!(engine.world().input().value("fire"), pull);
    }
    Ok(())
}

#[test]
fn a_stick_pushed_sideways_does_not_press_up() -> Result {
    let mut engine = watching("y").headless()?;
    engine.pad(0).tilt(Stick::Left, vec2(0.95, 0.25));
    assert_eq!(frame(&mut engine)?, NOTHING);
    assert!(engine.world().input().value("y") > 0.2 && !engine.world().input().down("y"));
    Ok(())
}

#[test]
fn a_fixed_tick_sees_each_press_of_a_players_pad_once() -> Result {
    let counting = game().setup(|world| {
        world.input_mut().assign(1, PadId(0));
        world.on_fixed_tick(|world, _| match world.input().player(1).pressed("jump") {
            true => note(world, "jump".into()),
            false => Ok(()),
        });
        Ok(())
    });
    let mut engine = counting.fixed_rate(20.0).headless()?;
    engine.pad(0).plug_in(PadKind::Xbox);
    assert_eq!(frame(&mut engine)?, ["PadFound(PlayerId(1))"]);
    engine.pad(0).tap(PadButton::South).tap(PadButton::South);
    engine.advance(12)?;
    assert_eq!(frame(&mut engine)?, ["jump", "jump"]);
    Ok(())
}

#[test]
fn an_unplugged_pad_lets_go_of_all_that_it_held() -> Result {
    let mut engine = watching("jump").headless()?;
    engine.pad(2).plug_in(PadKind::Switch).press(PadButton::South).tilt(Stick::Left, Vec2::x());
    engine.pad(0).plug_in(PadKind::Xbox);
    frame(&mut engine)?;
    assert!(
        engine.world().input().pads().eq([(PadId(0), PadKind::Xbox), (PadId(2), PadKind::Switch)])
    );
    engine.pad(2).unplug();
    assert_eq!(frame(&mut engine)?, ["all up"]);
    assert_eq!(
        (engine.world().input().value("x"), engine.world().input().pads().count()),
        (0.0, 1)
    );
    Ok(())
}

#[test]
fn without_the_focus_pads_do_nothing() -> Result {
    let mut engine = watching("jump").headless()?;
    engine.pad(0).press(PadButton::South).tilt(Stick::Left, Vec2::x());
    frame(&mut engine)?;
    engine.send(InputEvent::FocusLost);
    assert_eq!(frame(&mut engine)?, ["all up"]);
    engine.pad(0).release(PadButton::South).press(PadButton::South).tilt(Stick::Left, Vec2::y());
    engine.pad(1).plug_in(PadKind::Xbox);
    assert_eq!(frame(&mut engine)?, NOTHING);
    let input = engine.world().input();
    assert_eq!((input.stick(Stick::Left), input.pads().count()), (Vec2::zeros(), 2));

    // A stick counts at once, and a button when it is next pressed.
    engine.send(InputEvent::FocusGained);
    assert_eq!(frame(&mut engine)?, NOTHING);
    assert_eq!(engine.world().input().stick(Stick::Left), Vec2::y());
    engine.pad(0).press(PadButton::South);
    assert_eq!(frame(&mut engine)?, ["all down"]);
    Ok(())
}

#[test]
fn prompts_name_the_button_of_the_device_last_used() -> Result {
    let mut engine = game().headless()?;
    let prompt = |engine: &mut Engine| {
        engine.advance(1)?;
        Ok::<_, Error>(
            ["jump", "fire"].map(|it| engine.world().input().button_name(it).unwrap_or("")),
        )
    };
    assert_eq!(prompt(&mut engine)?, ["Space", "RT"]);
    for (pad, kind, names) in [
        (0, PadKind::Xbox, ["A", "RT"]),
        (1, PadKind::PlayStation, ["Cross", "R2"]),
        (2, PadKind::Switch, ["B", "ZR"]),
    ] {
        engine.pad(pad).plug_in(kind).tap(PadButton::North);
        assert_eq!(prompt(&mut engine)?, names);
        assert_eq!(engine.world().input().last_device(), InputDeviceKind::Pad(kind));
    }
    // Neither a stick that drifts nor a pointer that passes by is use.
    engine.pad(0).tilt(Stick::Right, vec2(0.25, 0.0));
    engine.move_pointer(vec2(5.0, 5.0));
    assert_eq!(prompt(&mut engine)?[0], "B");
    engine.tap(Key::Q);
    assert_eq!(prompt(&mut engine)?[0], "Space");
    assert_eq!([Key::Digit1, Key::ShiftLeft].map(Key::name), ["1", "Left Shift"]);
    Ok(())
}

#[test]
fn numbers_that_are_out_of_range_do_no_harm() -> Result {
    let mut engine = game().headless()?;
    for bad in [f32::NAN, f32::INFINITY, f32::MAX] {
        engine.pad(0).tilt(Stick::Left, vec2(bad, 0.0));
        engine.send(InputEvent::Pad(PadId(0), PadEvent::Stick(Stick::Left, vec2(0.0, bad))));
        engine.send(InputEvent::Pad(PadId(0), PadEvent::Button(PadButton::South, bad)));
    }
    engine.send(InputEvent::Pad(PadId(0), PadEvent::Button(PadButton::RightTrigger, 7.0)));
    engine.advance(1)?;
    assert_eq!(
        ["x", "y", "jump", "fire"].map(|it| engine.world().input().value(it)),
        [0.0, 0.0, 0.0, 1.0]
    );
    Ok(())
}
