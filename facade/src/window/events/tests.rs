//! What a window lets go of after a load.

use playhouse_components::Result;

use super::*;
use crate::ui::{MenuExt, MenuPage, Menus};
use crate::{Engine, Key};

/// Saves on the title page with something held, and loads that in a window where nothing is.
fn load_with_nothing_held(hold: fn(&mut Engine) -> Result) -> Result<Engine> {
    let game = Engine::builder().plugin(Menus::standard()).level("room", |_| Ok(()));
    let mut engine = game.headless()?;
    engine.advance(1)?;
    hold(&mut engine)?;
    engine.advance(1)?;
    engine.load_from_bytes(&engine.save_to_bytes()?)?;
    Translator::default().release_stuck(engine.kernel_mut());
    engine.advance(1)?;
    Ok(engine)
}

#[test]
fn a_loaded_game_forgets_the_shift_that_was_held_in_its_menu() -> Result {
    let mut engine = load_with_nothing_held(|engine| {
        engine.press(Key::ShiftLeft);
        Ok(())
    })?;
    for key in [Key::Tab, Key::Up, Key::Enter] {
        engine.tap(key);
        engine.advance(2)?;
    }
    assert_eq!(engine.world().menu(), None, "Tab and Up end on New game again");
    Ok(())
}

#[test]
fn a_loaded_game_forgets_the_finger_that_was_on_its_menu() -> Result {
    let mut engine = load_with_nothing_held(|engine| {
        engine.touch(1, vec2(5.0, 5.0));
        Ok(())
    })?;
    let settings = engine.interface().find("Settings")?.rect.center();
    engine.touch(2, settings);
    engine.advance(1)?;
    engine.lift(2);
    engine.advance(2)?;
    assert_eq!(engine.world().menu(), Some(&MenuPage::Settings));
    Ok(())
}
