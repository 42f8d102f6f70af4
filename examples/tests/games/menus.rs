//! The standard menus in a real window, by the keyboard alone and by the mouse alone.

use playhouse::{prelude::*, ui::*};

use crate::desktop::{Desktop, SCREEN, wait_for};

#[path = "../../menus.rs"]
#[allow(dead_code, reason = "its main is not called here")]
mod example;

/// A window, and a headless twin of its game that is given the same input.
struct Mirror {
    desktop: Desktop,
    twin: Engine,
}

impl Mirror {
    fn open() -> Result<Option<Self>> {
        let twin = example::game().backend(BackendChoice::Cpu).headless()?;
        let Some(desktop) = Desktop::play("menus", "cpu", &[]) else { return Ok(None) };
        let mut mirror = Self { desktop, twin };
        mirror.point(vec2(900.0, 500.0))?;
        Ok(Some(mirror))
    }

    /// Does something in the window, and waits until that shows what the twin does.
    fn act(&mut self, line: &str) -> Result {
        /// Enough for a slot's date and its small picture to differ.
        const MOST_UNLIKE: usize = 400;
        self.desktop.xdotool(line);
        self.twin.advance(3)?;
        self.twin.flush_files()?;
        self.twin.advance(10)?;
        let expected = self.twin.screenshot()?.pixels();
        self.desktop.wait_until(line, |picture| {
            let (shown, width) = (picture.pixels(), expected.width() as usize);
            let rows = shown.rgba().chunks(SCREEN.0 as usize).zip(expected.rgba().chunks(width));
            let unlike = rows.filter(|(a, b)| a[..width] != **b).flat_map(|(a, b)| a.iter().zip(b));
            unlike.filter(|(a, b)| a != b).nth(MOST_UNLIKE).is_none()
        });
        Ok(())
    }

    fn point(&mut self, at: Vec2) -> Result {
        self.twin.move_pointer(at.map(f32::round));
        self.act(&format!(
            "mousemove --window {} {:.0} {:.0}",
            self.desktop.window,
            at.x.round(),
            at.y.round()
        ))
    }

    /// Points at the right of a widget, where a setting has its control.
    fn point_at(&mut self, label: &str) -> Result {
        let rect = self.twin.interface().find(label)?.rect;
        self.point(vec2(rect.center().x.max(rect.max().x - 140.0), rect.center().y))
    }

    fn click(&mut self, label: &str) -> Result {
        self.point_at(label)?;
        self.twin.tap(PointerButton::Primary);
        self.act("click 1")
    }

    fn keys(&mut self, keys: &str) -> Result {
        for name in keys.split(' ') {
            let held = name.starts_with("ctrl+").then_some(Key::ControlLeft);
            let key = name.replace("ctrl+", "").replace("Return", "Enter").replace('j', "J");
            held.into_iter().for_each(|key| self.twin.press(key));
            self.twin.tap(serde_json::from_value::<Key>(key.into())?);
            held.into_iter().for_each(|key| self.twin.release(key));
            self.act(&format!("key {name}"))?;
        }
        Ok(())
    }

    /// Checks that the game wrote its settings and one slot, and ended cleanly.
    fn finish(mut self, settings: &[&str]) {
        self.desktop.finish();
        let read = |folder: &str| {
            let folder = self.desktop.folder.path().join(folder).join("menus");
            wait_for("the player's files", || std::fs::read_dir(&folder).ok())
                .flatten()
                .map(|it| it.path())
        };
        let file = std::fs::read_to_string(read("config").next().unwrap()).unwrap();
        assert!(settings.iter().all(|setting| file.contains(setting)), "{file}");
        assert_eq!(read("data").count(), 1);
    }
}

#[test]
fn the_mouse_alone_goes_through_every_page() -> Result {
    let Some(mut game) = Mirror::open()? else { return Ok(()) };
    let settings = ["Settings", "Shadows", "Off", "Sound", "Music", "Controls", "General", "Back"];
    let slots = [
        "New game",
        "Menu",
        "Save game",
        "Save",
        "Save 1",
        "Overwrite",
        "Back",
        "Load game",
        "Save 1",
    ];
    let out = [
        "Load this game? > Load game",
        "Menu",
        "Back to title",
        "Go back to the title? > Back to title",
    ];
    settings.iter().chain(&slots).chain(&out).try_for_each(|label| game.click(label))?;
    assert_eq!(game.twin.world().menu(), Some(&MenuPage::Title));
    game.point_at("Quit")?;
    game.desktop.xdotool("click 1");
    game.finish(&["\"off\"", "\"music\""]);
    Ok(())
}

#[test]
fn the_keyboard_alone_goes_through_every_page() -> Result {
    let Some(mut game) = Mirror::open()? else { return Ok(()) };
    // The settings: a volume, a key, and the language.
    game.keys("Down Down Return ctrl+Tab Down Left ctrl+Tab Down Down Return j")?;
    game.keys("ctrl+Tab Home Down Left Escape Home Return")?;
    // Saving, loading, and the question before quitting.
    game.keys("Escape Down Return Return Escape Down Return Return Right Return")?;
    game.keys("Escape End Return Right")?;
    game.desktop.xdotool("key Return");
    game.finish(&["\"master\"", "\"J\"", "\"de\""]);
    Ok(())
}
