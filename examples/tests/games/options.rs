//! The settings and save slots of the `options` example, headless and in a real window.

#[path = "../../options/choices.rs"]
mod choices;
#[path = "../../options/demo.rs"]
mod demo;
#[path = "../../options/game.rs"]
mod game;
#[path = "../../options/slots.rs"]
mod slots;

use playhouse::files::Disk;
use playhouse::prelude::*;

use crate::desktop::{Desktop, SCREEN, differ, wait_for};
use crate::process::backends;

/// Just inside the screen's top right corner, where a fullscreen window has a bar or the sky.
const CORNER: (u32, u32) = (SCREEN.0 - 3, 2);

#[track_caller]
fn wait_for_size(desktop: &Desktop, (width, height): (u32, u32)) {
    wait_for(&format!("a window of {width}x{height}"), || {
        let geometry = desktop.xdotool(&format!("getwindowgeometry {}", desktop.window));
        geometry.contains(&format!("Geometry: {width}x{height}")).then_some(())
    });
}

fn property(desktop: &Desktop, name: &str) -> String {
    desktop.tool("xprop", &format!("-id {} -notype 32c {name}", desktop.window))
}

fn slot_names(desktop: &Desktop) -> Vec<String> {
    let store = Disk::at(desktop.folder.path().join("data/playhouse-options"));
    let engine = Engine::builder().player_store(store).level("none", |_| Ok(())).headless();
    engine.unwrap().save_slots().iter().map(|slot| slot.name().to_owned()).collect()
}

#[test]
fn the_window_follows_its_settings_and_has_them_again_next_time() {
    for backend in backends() {
        let Some(mut desktop) = Desktop::managed() else { return };
        desktop.start("options", backend, &[]);
        let icon = property(&desktop, "_NET_WM_ICON");
        assert!(icon.contains(" = "), "{icon}");
        desktop.xdotool("key i");
        wait_for("another icon", || (property(&desktop, "_NET_WM_ICON") != icon).then_some(()));
        desktop.xdotool("key p");
        desktop.focus("--class playhouse-other");

        desktop.xdotool("key w");
        wait_for_size(&desktop, (560, 500));
        desktop.xdotool("key f");
        wait_for_size(&desktop, SCREEN);
        let (x, y) = CORNER;
        desktop.wait_until("a bar", |it| it.pixel(x, SCREEN.1 - y) == Some(Color::SKY_BLUE));
        desktop.xdotool("key b v w");
        let is_lawn = |color: Color| color.g > color.b && color.g > 0.1;
        desktop.wait_until("no bar", |it| it.pixel(x, SCREEN.1 - y).is_some_and(is_lawn));
        desktop.xdotool("key Escape");
        desktop.finish();

        desktop.start("options", backend, &[]);
        wait_for_size(&desktop, SCREEN);
        desktop.wait_until("no bar", |it| it.pixel(x, SCREEN.1 - y).is_some_and(is_lawn));
        desktop.xdotool("key f");
        wait_for_size(&desktop, (1000, 400));
        desktop.xdotool("key Escape");
        desktop.finish();
    }
}

#[test]
fn a_shortcut_types_nothing_and_a_held_backspace_repeats() {
    let Some(mut desktop) = Desktop::play("options", "cpu", &[]) else { return };
    // The panel's heading changes when the field has the keys.
    let heading = [690, 20, 200, 18];
    let before = desktop.picture();
    desktop.xdotool("key n");
    let empty = desktop.wait_until("the field", |it| differ(it, &before, heading));
    desktop.xdotool("type wrong");
    desktop.wait_until("the text", |it| differ(it, &empty, heading));
    desktop.xdotool("keydown BackSpace");
    desktop.wait_until("an empty field", |it| !differ(it, &empty, heading));
    desktop.xdotool("keyup BackSpace key ctrl+s super+q type ../A");
    desktop.xdotool("key Return");
    wait_for("the slot", || (!slot_names(&desktop).is_empty()).then_some(()));
    desktop.xdotool("key Escape");
    desktop.finish();
    assert_eq!(slot_names(&desktop), ["../A"]);
    assert!(!desktop.folder.path().join("config").exists(), "no setting was changed");
}

#[test]
fn drawing_on_the_cpu_for_want_of_a_gpu_is_said_aloud() {
    let has_gpu = playhouse::render::GpuBackend::new().is_ok_and(|gpu| !gpu.is_software());
    let Some(mut desktop) = Desktop::play("options", "auto", &[]) else { return };
    desktop.xdotool("key Escape");
    let errors = String::from_utf8_lossy(&desktop.finish().stderr).into_owned();
    assert!(has_gpu || errors.contains("warning: drawing on the cpu, because"), "{errors}");
}

#[test]
fn the_slot_takes_the_game_back_and_leaves_the_settings() -> Result {
    let mut engine = game::game().headless()?;
    playhouse_examples::run_script(&mut engine, demo::script, None)?;
    assert_eq!(game::score(engine.world())?, "Pulos: 2");
    assert_eq!(engine.save_slots()[0].name(), "Two hops");
    let settings = engine.settings();
    assert_eq!((settings.render_scale, settings.volume("music")), (0.5, 0.75));
    engine.screenshot()?;
    assert_eq!(engine.warnings(), [""; 0]);
    Ok(())
}
