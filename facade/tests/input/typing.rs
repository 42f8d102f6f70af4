use playhouse::prelude::*;

use crate::probe::{NOTHING, frame, game, note};

#[test]
fn a_held_key_repeats_without_being_pressed_again() -> Result {
    let typing = game().setup(|world| {
        world.on_tick(|world, _| {
            let input = world.input();
            let (key, action) = (input.repeated(Key::Space), input.repeated("jump"));
            note(world, format!("{key} {action} {}", input.pressed(Key::Space)))
        });
        Ok(())
    });
    let mut engine = typing.headless()?;
    engine.press(Key::Space);
    assert_eq!(frame(&mut engine)?, ["true true true"]);
    engine.send(InputEvent::Repeat(Key::Backspace));
    assert_eq!(frame(&mut engine)?, ["false false false"]);
    engine.send(InputEvent::Repeat(Key::Space));
    assert_eq!(frame(&mut engine)?, ["true true false"]);
    assert_eq!(frame(&mut engine)?, ["false false false"]);
    Ok(())
}

#[test]
fn composed_text_lasts_until_it_ends_and_is_saved() -> Result {
    let (mut engine, mut other) = (game().headless()?, game().headless()?);
    let field = Rect::new(10.0, 20.0, 200.0, 24.0);
    engine.world_mut().input_mut().start_text_input(field);
    engine.send(InputEvent::Preedit("にほ".into(), Some((3, 6))));
    engine.advance(2)?;
    other.load_from_bytes(&engine.save_to_bytes()?)?;
    let input = other.world().input();
    assert_eq!(
        (input.text_input(), input.preedit(), input.preedit_cursor()),
        (Some(field), "にほ", Some(3..6))
    );

    // A cursor inside a character could not be used to cut the text.
    engine.send(InputEvent::Preedit("にほん".into(), Some((1, 99))));
    engine.advance(1)?;
    assert_eq!(engine.world().input().preedit_cursor(), None);
    engine.world_mut().input_mut().stop_text_input();
    assert_eq!((engine.world().input().text_input(), engine.world().input().preedit()), (None, ""));
    assert_eq!(engine.warnings(), NOTHING);
    Ok(())
}
