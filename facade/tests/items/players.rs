use playhouse::{input::*, interact::*, prelude::*};

use crate::hotbar::PANTRY;
use crate::room::*;

fn tap_on(engine: &mut Engine, pad: u8, button: PadButton) -> Result {
    for value in [1.0, 0.0] {
        engine.send(InputEvent::Pad(PadId(pad), PadEvent::Button(button, value)));
        engine.advance(1)?;
    }
    Ok(())
}

#[test]
fn a_pad_alone_takes_reads_holds_turns_and_throws() -> Result {
    let mut engine = start(furnished(PANTRY).0)?;
    look_at(&mut engine, vec3(1.4, 1.5, 0.0))?;
    tap(&mut engine, PadButton::West, 1)?;
    tap(&mut engine, PadButton::LeftTrigger, 1)?;
    assert!(engine.world().single::<Hotbar>()?.1.reading().is_some());
    tap(&mut engine, PadButton::North, 20)?;
    let note = held(&engine).unwrap();
    let before = engine.world().transform(note)?.rotation;
    hold(&mut engine, PadButton::DpadUp, 20)?;
    assert!(engine.world().transform(note)?.rotation.angle_to(&before) > 0.5);
    tap(&mut engine, PadButton::RightTrigger, 30)?;
    assert!(held(&engine).is_none() && place(&engine, note).x > 3.0);
    Ok(())
}

#[test]
fn a_prompt_names_the_button_of_the_device_last_used() -> Result {
    let bell =
        |world: &mut World| world.spawn((Usable::new("Ring"), pos(0.0, EYE, -1.0))).map(drop);
    let mut engine = start(room(bell))?;
    let mut after = |button: Button| {
        tap(&mut engine, button, 1)?;
        Ok::<_, Error>(engine.screenshot()?.pixels().rgba().to_vec())
    };
    let (keys, pad) = (after(Key::E.into())?, after(PadButton::West.into())?);
    assert!(keys != pad && after(Key::E.into())? == keys);
    Ok(())
}

#[test]
fn each_local_player_works_only_their_own_hands() -> Result {
    let mut engine = start(Engine::builder().size(320, 180).level("couch", |world| {
        world.spawn((Camera::default(), pos(0.0, 0.0, 6.0)))?;
        for (number, x) in [(0, -2.0), (1, 2.0)] {
            world.input_mut().assign(number, PadId(number));
            let list = (Interactor::default().player(number), Hands::default(), pos(x, 0.0, 0.0));
            world.spawn((list, "player"))?;
            let list = (Collider::sphere(0.1), Body::dynamic().gravity_scale(0.0));
            world.spawn((list, Portable::default(), pos(x, 0.0, -1.0)))?;
        }
        Ok(())
    }))?;
    let players = engine.world().tagged("player");
    let holding = |engine: &Engine| -> Vec<_> {
        players
            .iter()
            .map(|&it| engine.world().get::<Hands>(it).unwrap().held().is_some())
            .collect()
    };
    let picture = engine.screenshot()?;
    for half in [0..150, 170..320] {
        let mut pixels = half.flat_map(|x| (0..180).map(move |y| (x, y)));
        assert!(pixels.any(|(x, y)| picture.pixel(x, y) == Some(Color::hex(0xffd98a))));
    }
    tap_on(&mut engine, 1, PadButton::West)?;
    assert_eq!(holding(&engine), [false, true]);
    tap_on(&mut engine, 0, PadButton::West)?;
    tap_on(&mut engine, 1, PadButton::East)?;
    assert_eq!(holding(&engine), [true, false]);
    assert_eq!(engine.warnings(), [""; 0]);
    Ok(())
}
