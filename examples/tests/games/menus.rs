//! The standard menus in a real window, by the keyboard alone and by the mouse alone.

use playhouse::{prelude::*, ui::*};

use crate::desktop::{Desktop, wait_for};

#[path = "../../menus.rs"]
#[allow(dead_code, reason = "its main is not called here")]
mod example;

/// A window, and a headless twin of its game that says where the widgets are.
struct Mirror {
    desktop: Desktop,
    twin: Engine,
}

impl Mirror {
    fn open() -> Result<Option<Self>> {
        let mut twin = example::game().headless()?;
        twin.advance(1)?;
        Ok(Desktop::play("menus", "cpu", &[]).map(|desktop| Self { desktop, twin }))
    }

    /// Does something in the window, and waits until that has changed the picture and come to rest.
    fn act(&mut self, line: &str) {
        let mut last = self.desktop.picture();
        self.desktop.xdotool(line);
        last = self.desktop.wait_until(line, |picture| *picture != last);
        let mut still = 0;
        self.desktop.wait_until("the picture to settle", |picture| {
            still = if std::mem::replace(&mut last, picture.clone()) == *picture {
                still + 1
            } else {
                0
            };
            still >= 4
        });
    }

    fn click(&mut self, label: &str) -> Result {
        let place = self.twin.interface().find(label)?.rect.center();
        self.act(&format!(
            "mousemove --window {} {:.0} {:.0} click 1",
            self.desktop.window, place.x, place.y
        ));
        self.twin.click(label)?;
        self.twin.flush_files()?;
        self.twin.advance(2)
    }

    fn keys(&mut self, keys: &str) {
        keys.split(' ').for_each(|key| self.act(&format!("key {key}")));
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
    let quit = game.twin.interface().find("Quit")?.rect.center();
    game.desktop.xdotool(&format!(
        "mousemove --window {} {:.0} {:.0} click 1",
        game.desktop.window, quit.x, quit.y
    ));
    game.finish(&["\"off\"", "\"music\""]);
    Ok(())
}

#[test]
fn the_keyboard_alone_goes_through_every_page() -> Result {
    let Some(mut game) = Mirror::open()? else { return Ok(()) };
    // The settings: a volume, a key, and the language.
    game.keys("Down Down Return ctrl+Tab Down Left ctrl+Tab Home Down Down Return j");
    game.keys("ctrl+Tab Home Down Left Escape Home Return");
    // Saving, loading, and the question before quitting.
    game.keys("Escape Down Return Return Escape Down Return Return Right Return");
    game.keys("Escape End Return Right");
    game.desktop.xdotool("key Return");
    game.finish(&["\"master\"", "\"J\"", "\"de\""]);
    Ok(())
}
