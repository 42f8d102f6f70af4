//! The real folders. Each test runs again in a process of its own, with a home that it has made.

#![cfg(all(target_os = "linux", feature = "player-folders"))]

use std::path::Path;
use std::process::Command;

use playhouse::prelude::*;

use crate::probe::*;

const INNER: &str = "PLAYHOUSE_TEST_HOME";

/// Runs the test `name` with `program`, in `home`.
fn run_again(name: &str, program: &Path, home: &Path) -> Result {
    let mut command = Command::new(program);
    command.args(["--exact", &format!("folders::{name}")]).current_dir(home);
    command.env(INNER, home).env("HOME", home);
    command.env("XDG_CONFIG_HOME", home.join("config")).env("XDG_DATA_HOME", home.join("data"));
    let output = command.output()?;
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains("1 passed"), "{report}");
    Ok(())
}

#[test]
fn the_folders_are_touched_only_when_they_should_be() -> Result {
    let Some(home) = std::env::var_os(INNER) else {
        let name = "the_folders_are_touched_only_when_they_should_be";
        return run_again(name, &std::env::current_exe()?, tempfile::tempdir()?.path());
    };
    let (home, game) = (Path::new(&home), || game().app_id("a.Game").backend(BackendChoice::Cpu));
    let play = |mut engine: Engine| {
        tap(&mut engine, Key::M)?;
        tap(&mut engine, Key::S)?;
        engine.close()
    };
    play(game().headless()?)?;
    game().build()?.advance(3)?;
    assert_eq!(home.read_dir()?.count(), 0);

    play(game().build()?)?;
    assert!(home.join("config/a.Game").join(FILE).is_file());
    assert_eq!(home.join("data/a.Game/slots").read_dir()?.count(), 1);
    let found = |engine: Engine| (engine.settings().volume("music"), engine.save_slots().len());
    assert_eq!(found(game().headless()?), (1.0, 0));
    assert_eq!(found(game().player_folders().headless()?), (0.75, 1));
    Ok(())
}

#[test]
fn assets_are_found_beside_the_program_if_the_working_directory_has_none() -> Result {
    if std::env::var_os(INNER).is_none() {
        let program = std::env::current_exe()?;
        let (shipped, home) =
            (tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?, tempfile::tempdir()?);
        std::fs::hard_link(program, shipped.path().join("game"))?;
        std::fs::create_dir(shipped.path().join("assets"))?;
        std::fs::write(shipped.path().join("assets/note.txt"), "beside")?;
        let name = "assets_are_found_beside_the_program_if_the_working_directory_has_none";
        return run_again(name, &shipped.path().join("game"), home.path());
    }
    let note = |game: EngineBuilder| game.headless()?.world().assets().text("note.txt");
    assert_eq!(&*note(game())?, "beside");
    assert_eq!(&*note(game().asset_folder("assets"))?, "beside");
    std::fs::create_dir("assets")?;
    std::fs::write("assets/note.txt", "here")?;
    assert_eq!(&*note(game())?, "here");
    Ok(())
}
