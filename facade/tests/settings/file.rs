//! The settings file.

use std::io;
use std::path::Path;

use playhouse::files::{MemoryFiles, Store};
use playhouse::kernel::PadButton;
use playhouse::{prelude::*, settings::*};
use serde_json::{Value, json};

use crate::probe::*;

fn change_everything(it: &mut Settings) {
    (it.fullscreen, it.vsync, it.fit) = (true, false, WindowFit::Fill);
    (it.window_size, it.frame_cap, it.render_scale) = (Some([1280, 720]), Some(30), 0.75);
    (it.antialiasing, it.shadows) = (Antialiasing::Off, ShadowQuality::Low);
    (it.icon, it.app_id) = (Some("icon.png".into()), Some("com.example.Game".into()));
    it.language = Some("pt-BR".into());
    it.bindings = Bindings::new().action("jump", [Key::K]).pad("jump", [PadButton::North]);
    (it.dead_zones.stick, it.rumble, it.interface_scale) = (0.25, 0.5, 1.5);
    it.set_volume(Settings::MASTER, 0.8);
    it.set_volume("music", 0.1);
    it.set_option("lives", 5);
}

fn written(files: &MemoryFiles) -> Result<Value> {
    Ok(serde_json::from_slice(&read(files, FILE)?)?)
}

#[test]
fn version_1_is_read_whole_and_is_what_is_written() -> Result {
    let (files, stored) = (MemoryFiles::new(), std::fs::read(fixture("settings-1.json"))?);
    let mut first = start(&files)?;
    first.change_settings(change_everything)?;
    first.flush_files()?;
    assert_eq!(written(&files)?, serde_json::from_slice::<Value>(&stored)?);

    let mut second = start(&MemoryFiles::new().with(FILE, stored))?;
    assert_eq!(second.settings(), first.settings());
    assert_eq!(second.world().settings(), first.settings());
    assert_warns(&second, &[]);
    second.press(Key::K);
    second.advance(1)?;
    assert_eq!(seen(&second).jumps, 1);
    Ok(())
}

#[test]
fn only_what_was_changed_is_written_so_later_defaults_reach_the_player() -> Result {
    let files = MemoryFiles::new();
    let mut engine = start(&files)?;
    engine.change_settings(|it| it.vsync = true)?;
    engine.advance(3)?;
    engine.flush_files()?;
    assert_eq!(files.list(Path::new(""))?.len(), 0);
    tap(&mut engine, Key::M)?;
    drop(engine);
    assert_eq!(written(&files)?, json!({"version": 1, "volumes": {"music": 0.75}}));

    let later =
        game().default_settings(|it| it.frame_cap = Some(60)).player_store(files).headless()?;
    assert_eq!((later.settings().frame_cap, later.settings().volume("music")), (Some(60), 0.75));
    Ok(())
}

#[test]
fn what_a_newer_build_wrote_is_used_where_known_and_kept_where_not() -> Result {
    let mut newer = json!({
        "version": 7, "bloom": {"size": 3}, "fullscreen": true, "shadows": "traced",
        "options": {"lives": 9, "hat": "red"},
        "bindings": [{"name": "fly", "buttons": ["F42"]}, {"name": "jump", "buttons": ["X"]}],
    });
    let files = MemoryFiles::new().with(FILE, newer.to_string());
    let mut engine = start(&files)?;
    assert_warns(&engine, &["version 7", "\"bloom\"", "\"shadows\"", "\"hat\"", "\"fly\""]);
    assert!(engine.settings().fullscreen);
    assert_eq!(engine.settings().option::<u32>("lives")?, 9);
    assert_eq!(engine.settings().shadows, ShadowQuality::Medium);

    engine.change_settings(|it| {
        it.bindings = Bindings::new();
        it.set_option("lives", 1);
    })?;
    engine.close()?;
    newer["options"]["lives"] = json!(1);
    newer["bindings"] = json!([{"name": "fly", "buttons": ["F42"]}]);
    assert_eq!(written(&files)?, newer);
    Ok(())
}

#[test]
fn two_runs_at_once_keep_each_others_changes() -> Result {
    let files = MemoryFiles::new();
    let (mut one, mut other) = (start(&files)?, start(&files)?);
    one.change_settings(|it| it.vsync = false)?;
    one.close()?;
    other.change_settings(|it| it.fullscreen = true)?;
    other.close()?;
    assert_eq!(written(&files)?, json!({"version": 1, "vsync": false, "fullscreen": true}));
    Ok(())
}

#[test]
fn a_file_edited_by_hand_is_read_and_each_bad_value_is_named() -> Result {
    let text = "\u{feff}{ // mine\r\n \"frame_cap\": 60.0, \"render_scale\": 9, \"fulscreen\": true,
        \"volumes\": {\"music\": 50, \"effects\": 0.5,}, \"options\": {\"lives\": 4.0}, \"bindings\": 3,}";
    let engine = start(&MemoryFiles::new().with(FILE, text))?;
    let it = engine.settings();
    assert_eq!((it.frame_cap, it.render_scale, it.option::<u32>("lives")?), (Some(60), 1.0, 4));
    assert_eq!((it.volume("music"), it.volume("effects")), (1.0, 0.5));
    assert_warns(&engine, &["use 0.25 to 2", "\"fulscreen\"", "is 50; use 0 to 1", "\"bindings\""]);
    Ok(())
}

#[test]
fn a_damaged_file_is_set_aside_and_never_overwritten() -> Result {
    let files = MemoryFiles::new();
    let deep = "[".repeat(100_000);
    let damaged: [&[u8]; 5] = [b"{\"vsync\": fal", b"", b"[1]", b"\xff\x00\x00", deep.as_bytes()];
    for (nth, bytes) in (1..).zip(damaged) {
        files.insert(FILE, bytes);
        let mut engine = start(&files)?;
        let aside = format!("settings.damaged-{nth}.json");
        assert_warns(&engine, &[&aside]);
        assert!(engine.settings().vsync);
        engine.change_settings(|it| it.vsync = false)?;
        engine.close()?;
        assert_eq!(read(&files, aside)?, bytes);
        assert!(!start(&files)?.settings().vsync);
    }
    Ok(())
}

#[test]
fn a_bad_change_is_refused_whole() -> Result {
    let mut engine = game().headless()?;
    let before = engine.settings().clone();
    type Change = fn(&mut Settings);
    let bad: [(Change, &str); 9] = [
        (|it| it.render_scale = f32::NAN, "render scale is NaN"),
        (|it| it.frame_cap = Some(0), "use 10 to 1000"),
        (|it| it.frame_target = Some(0), "the frame target is 0"),
        (|it| it.window_size = Some([0, 5]), "use 1 to 16384"),
        (|it| it.set_volume("music", f32::NAN), "\"music\""),
        (|it| it.app_id = Some("../x".into()), "app id"),
        (|it| it.set_option("lifes", 2), "it has: lives"),
        (|it| it.set_option("lives", "many"), "expected u32"),
        (|it| it.icon = Some("x".repeat(70_000)), "65536 bytes"),
    ];
    for (change, words) in bad {
        let with_more = |it: &mut Settings| {
            it.vsync = false;
            change(it);
        };
        assert_says(engine.change_settings(with_more), words);
        assert_says(engine.world_mut().change_settings(with_more), words);
        assert_says(game().default_settings(change).headless(), words);
    }
    engine.advance(1)?;
    assert_eq!((engine.settings(), engine.world().settings()), (&before, &before));
    Ok(())
}

#[test]
fn a_file_that_cannot_be_written_is_reported_and_the_change_holds() -> Result {
    let full = Watched(MemoryFiles::new(), |_: &Path| Err(io::Error::other("the disk is full")));
    let mut engine = game().player_store(full).headless()?;
    tap(&mut engine, Key::M)?;
    assert!(engine.kernel().notices().any(|it| it.contains(FILE) && it.contains("disk is full")));
    assert_eq!(engine.settings().volume("music"), 0.75);
    Ok(())
}

#[test]
fn a_change_made_as_the_game_closes_is_written() -> Result {
    #[derive(Component)]
    #[component(hooks)]
    struct Farewell;
    impl Hooks for Farewell {
        fn end(&mut self, me: &mut Actor, _: EndReason) -> Result {
            me.change_settings(|it| it.set_option("lives", 0))
        }
    }
    let files = MemoryFiles::new();
    start(&files)?.world_mut().spawn(Farewell)?;
    assert_eq!(start(&files)?.settings().option::<u32>("lives")?, 0);
    Ok(())
}
