//! A real window on a Wayland compositor of the test's own.

use std::collections::BTreeMap;
use std::fs::File;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use crate::desktop::{Running, example_at_home, wait_for};
use crate::process::{backends, skip};

const FRAMES: usize = 30;

/// The most pictures that any one surface has been given, by libwayland's log of requests. The
/// decorations are surfaces too, but are drawn only when they change.
fn pictures(log: &str) -> usize {
    let mut counts = BTreeMap::<&str, usize>::new();
    for (surface, _) in log.lines().filter_map(|line| line.split_once(".attach(wl_buffer")) {
        *counts.entry(surface.rsplit(' ').next().unwrap_or_default()).or_default() += 1;
    }
    counts.into_values().max().unwrap_or_default()
}

/// Plays the `options` example with this settings file until it has shown [`FRAMES`] pictures, and
/// returns its log. `None` if weston is missing.
fn play(backend: &str, settings: &str) -> Option<String> {
    let folder = tempfile::tempdir().unwrap();
    let home = folder.path();
    std::fs::set_permissions(home, std::fs::Permissions::from_mode(0o700)).unwrap();
    let compositor = Command::new("weston")
        .args(["--backend=headless-backend.so", "--use-pixman", "--no-config", "--idle-time=0"])
        .args(["--socket=playhouse", "--width=1024", "--height=640"])
        .env("XDG_RUNTIME_DIR", home)
        .env("XDG_CONFIG_HOME", home)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn();
    let Ok(compositor) = compositor else {
        skip("weston", "PLAYHOUSE_REQUIRE_DISPLAY");
        return None;
    };
    let _compositor = Running(Some(compositor));
    wait_for("the compositor", || home.join("playhouse").exists().then_some(()));

    let config = home.join("config/playhouse-options");
    std::fs::create_dir_all(&config).unwrap();
    std::fs::write(config.join("settings.playhouse.json"), settings).unwrap();
    let mut game = example_at_home("options", home, backend);
    game.env("XDG_RUNTIME_DIR", home).env("WAYLAND_DISPLAY", "playhouse");
    game.env("WAYLAND_DEBUG", "client").stderr(File::create(home.join("log")).unwrap());
    let mut game = Running(Some(game.spawn().unwrap()));
    Some(wait_for(&format!("{FRAMES} pictures from the {backend} back end"), || {
        let log = std::fs::read_to_string(home.join("log")).ok()?;
        assert!(game.0.as_mut()?.try_wait().unwrap().is_none(), "the game ended: {log}");
        (pictures(&log) >= FRAMES).then_some(log)
    }))
}

#[test]
fn frames_keep_coming_in_a_decorated_window() {
    for backend in backends() {
        let Some(log) = play(backend, r#"{"window_size": [320, 180]}"#) else { return };
        assert!(log.contains(r#"set_app_id("playhouse-options")"#));
        assert!(log.contains(".get_subsurface("), "weston leaves the decorations to the game");
        assert!(!log.contains("error: ") && !log.contains("drawing on the cpu"), "{log}");
    }
}

#[test]
fn frames_keep_coming_in_fullscreen_without_vsync() {
    for backend in backends() {
        let settings =
            r#"{"fullscreen": true, "vsync": false, "render_scale": 0.25, "shadows": "off"}"#;
        let Some(log) = play(backend, settings) else { return };
        assert!(log.contains(".set_fullscreen(") && log.contains(".configure(1024, 640,"));
    }
}
