//! Save slots.

use std::io;
use std::path::Path;
use std::sync::Mutex;
use std::sync::mpsc::channel;
use std::time::{Duration, SystemTime};

use playhouse::files::{Disk, MemoryFiles, Store};
use playhouse::{prelude::*, settings::*};

use crate::probe::*;

fn names(engine: &Engine) -> Vec<&str> {
    engine.save_slots().iter().map(SaveSlot::name).collect()
}

#[test]
fn a_hook_saves_lists_loads_and_deletes() -> Result {
    let mut engine = game().headless()?;
    tap(&mut engine, Key::S)?;
    let saved = engine.state_hash()?;
    engine.advance(1)?;
    assert_eq!(seen(&engine).events, [SlotEvent::Saved("quick".into())]);
    let [slot] = engine.world().save_slots() else { panic!("{:?}", engine.save_slots()) };
    assert_eq!((slot.level(), slot.seconds_played()), ("hall", Clock::HEADLESS_FRAME));

    tap(&mut engine, Key::L)?;
    assert_eq!(engine.state_hash()?, saved);
    tap(&mut engine, Key::D)?;
    tap(&mut engine, Key::L)?;
    engine.advance(1)?;
    let [SlotEvent::Loaded(_), SlotEvent::Deleted(_), SlotEvent::LoadFailed { cause, .. }] =
        &seen(&engine).events[..]
    else {
        panic!("{:?}", seen(&engine));
    };
    assert!(cause.contains("\"quick\": there is none"), "{cause}");
    assert!(
        engine.world().save_slots().is_empty() && engine.world().slot_picture("quick").is_none()
    );
    assert_says(engine.delete_slot("quick"), "there is none");
    Ok(())
}

#[test]
fn any_name_round_trips_and_stays_in_the_folder() -> Result {
    let long = "長".repeat(20_000);
    let typed = [
        "../x",
        "../../x",
        "/x",
        "C:\\x",
        "a/b",
        "a\\b",
        "CON",
        "nul.txt",
        "x.",
        "x..",
        "x ",
        "X",
        "x",
        "",
        ".",
        "..",
        "é",
        "e\u{301}",
        "Ночь",
        "حفظ",
        "🙂",
        "a\0b",
        "line\nbreak",
        "x:stream",
        "*?<>|\"",
        &long,
    ];
    let root = tempfile::tempdir()?;
    let folder = root.path().join("player");
    let open = || game().player_store(Disk::at(&folder)).headless();
    let mut engine = open()?;
    for name in typed {
        engine.advance(1)?;
        engine.save_slot(name)?;
    }
    assert_says(engine.save_slot(&"x".repeat(70_000)), "70000 of 65536 bytes");
    drop(engine);

    assert_eq!((root.path().read_dir()?.count(), folder.read_dir()?.count()), (1, 1));
    let files = Disk::at(&folder).list(Path::new("slots"))?;
    assert_eq!(files.len(), typed.len());
    for file in files.iter().filter_map(|file| file.file_stem()?.to_str()) {
        let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
        assert!(file.len() < 64 && file.chars().all(is_plain), "{file}");
    }
    let mut engine = open()?;
    assert!(names(&engine).into_iter().rev().eq(typed), "the latest is first");
    for (frame, name) in (1..).zip(typed) {
        engine.load_slot(name)?;
        assert_eq!(engine.world().time().frame(), frame);
    }
    Ok(())
}

#[test]
fn frames_go_on_while_the_disk_is_busy_and_closing_waits_for_it() -> Result {
    let (files, (allow, allowed)) = (MemoryFiles::new(), channel::<()>());
    let allowed = Mutex::new(allowed);
    let slow = Watched(files.clone(), move |_: &Path| {
        // Dropping the sender lets every write through. A write on the frame's thread fails here.
        let waited = allowed.lock().unwrap().recv_timeout(Duration::from_secs(30));
        assert_eq!(waited, Err(std::sync::mpsc::RecvTimeoutError::Disconnected));
        Ok(())
    });
    let mut engine = game().player_store(slow).backend(BackendChoice::Cpu).build()?;
    for key in [Key::S, Key::D, Key::M, Key::S, Key::M] {
        tap(&mut engine, key)?;
    }
    assert!(seen(&engine).events.is_empty() && engine.save_slots().is_empty());
    drop(allow);
    engine.close()?;

    let mut later = start(&files)?;
    later.load_slot("quick")?;
    assert_eq!((later.world().time().frame(), later.settings().volume("music")), (4, 0.5));
    Ok(())
}

#[test]
fn a_failed_write_is_an_event_and_leaves_the_old_slot() -> Result {
    let files = MemoryFiles::new();
    start(&files)?.save_slot("quick")?;
    let fails: [fn(&Path) -> io::Result<()>; 2] =
        [|_| Err(io::Error::other("no room")), |_| panic!("no room")];
    for fail in fails {
        let mut engine = game().player_store(Watched(files.clone(), fail)).headless()?;
        tap(&mut engine, Key::S)?;
        engine.advance(1)?;
        let events = &seen(&engine).events;
        assert!(
            matches!(&events[..], [SlotEvent::SaveFailed { cause, .. }] if cause.contains("no room"))
        );
        engine.load_slot("quick")?;
        assert_eq!(engine.world().time().frame(), 0);
        engine.save_slot("other")?;
        assert_says(engine.close(), "cannot save the slot \"other\"");
    }
    Ok(())
}

#[test]
fn a_damaged_slot_is_reported_and_changes_nothing() -> Result {
    let files = MemoryFiles::new();
    start(&files)?.save_slot("quick")?;
    let path = files.list(Path::new("slots"))?.remove(0);
    let whole = read(&files, &path)?;
    let flip = |at: usize| [&whole[..at], &[!whole[at]], &whole[at + 1..]].concat();
    let cut = [0, 5, 14, 40, whole.len() - 1].map(|length| whole[..length].to_vec());
    for damaged in cut.into_iter().chain([0, 8, 15, 16, whole.len() - 1].map(flip)) {
        files.insert(&path, damaged);
        let mut engine = start(&files)?;
        assert_eq!(engine.warnings().len() + engine.save_slots().len(), 1);
        engine.advance(2)?;
        assert_says(engine.load_slot("quick"), "cannot load the slot \"quick\"");
        assert_eq!(engine.world().time().frame(), 2);
    }
    files.insert(&path, &whole);
    files.insert("slots/copy.slot", &whole);
    assert_warns(&start(&files)?, &["copy.slot is left out: it has been renamed"]);
    Ok(())
}

#[test]
fn version_1_opens_with_its_date_and_picture() -> Result {
    const NAME: &str = "Día 1";
    let game = || Engine::builder().size(32, 18).background(Color::TEAL).level("hall", |_| Ok(()));
    let path = fixture("game-1.slot");
    if !path.exists() && std::env::var_os("PLAYHOUSE_NEW_FIXTURES").is_some() {
        let files = MemoryFiles::new();
        let mut engine = game().player_store(files.clone()).headless()?;
        engine.advance(30)?;
        engine.save_slot(NAME)?;
        engine.close()?;
        std::fs::write(&path, read(&files, &files.list(Path::new("slots"))?[0])?)?;
    }
    let files = MemoryFiles::new()
        .with("slots/da1-3a0bcd8ff13c64bf6e978f0603344b75.slot", std::fs::read(path)?);
    let mut engine = game().player_store(files).headless()?;
    assert_warns(&engine, &[]);
    assert_eq!(names(&engine), [NAME]);
    let picture = engine.world().slot_picture(NAME).context("a picture")?;
    assert_eq!(
        (picture.width(), picture.height(), picture.pixel(9, 9)),
        (256, 144, Some(Color::TEAL))
    );
    engine.load_slot(NAME)?;
    assert_eq!(engine.world().time().frame(), 30);
    Ok(())
}

#[test]
fn dates_follow_the_calendar() -> Result {
    let slot = |seconds: u64| -> Result<SaveSlot> {
        let at = seconds.saturating_mul(1000);
        Ok(serde_json::from_str(&format!(
            r#"{{"name":"","saved_at":{at},"level":"","seconds_played":0}}"#
        ))?)
    };
    assert_eq!(slot(0)?.date(), "1970-01-01 00:00");
    assert_eq!(slot(951_868_799)?.date(), "2000-02-29 23:59");
    assert_eq!(slot(4_107_542_400)?.date(), "2100-03-01 00:00");
    assert_eq!(slot(u64::MAX)?.date(), "9999-12-31 23:59");
    assert_eq!(slot(90)?.saved_at(), SystemTime::UNIX_EPOCH + Duration::from_secs(90));
    Ok(())
}
