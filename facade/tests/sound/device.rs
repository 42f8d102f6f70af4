//! Real output. ALSA reads its configuration once, so each test runs itself again in a new process,
//! with one whose default device is a file, or is missing.

use std::path::Path;
use std::process::{Command, Output};
use std::time::Duration;

use playhouse::{audio::*, prelude::*};

use crate::probe::*;

const IN_CHILD: &str = "PLAYHOUSE_TEST_SOUND_CHILD";
const TO_FILE: &str =
    r#"pcm.!default { type file; slave.pcm { type null }; file "out.raw"; format "raw" }"#;

/// Runs `game` in a new process, in `folder`. In that process it returns nothing.
fn apart(folder: &Path, alsa: &str, game: impl FnOnce() -> Result) -> Result<Option<Output>> {
    if std::env::var_os(IN_CHILD).is_some() {
        return game().map(|()| None);
    }
    std::fs::write(folder.join("alsa.conf"), alsa)?;
    let test = std::thread::current().name().context("a test's thread has its name")?.to_owned();
    let output = Command::new(std::env::current_exe()?)
        .args([&test, "--exact", "--nocapture"])
        .current_dir(folder)
        .env(IN_CHILD, "1")
        .env("ALSA_CONFIG_PATH", folder.join("alsa.conf"))
        .envs(["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"].map(|name| (name, folder)))
        .output()?;
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(Some(output))
}

/// Runs frames, every tenth of which takes 100 ms, until `is_done`.
fn play(engine: &mut Engine, is_done: impl Fn(&Engine) -> bool) -> Result {
    for frame in 0..3000 {
        engine.advance(1)?;
        if is_done(engine) {
            return Ok(());
        }
        std::thread::sleep(Duration::from_millis(if frame % 10 == 5 { 100 } else { 5 }));
    }
    Err("it never happened".into())
}

fn humming() -> Result<Engine> {
    game(|world| world.spawn((LoopingSound::new(tone(200.0)), pos(-3.0, 0.0, 0.0))).map(drop))
        .build()
}

#[test]
fn a_device_gets_the_mix_with_no_gap_at_a_slow_frame_and_no_click_at_the_end() -> Result {
    let folder = tempfile::tempdir()?;
    let has_two_seconds = || std::fs::metadata("out.raw").is_ok_and(|it| it.len() > 4 * 96_000);
    let game =
        || play(&mut humming()?, |engine| has_two_seconds() || !engine.warnings().is_empty());
    let Some(output) = apart(folder.path(), TO_FILE, game)? else { return Ok(()) };
    if String::from_utf8_lossy(&output.stderr).contains("libasound.so.2") {
        assert!(std::env::var_os("PLAYHOUSE_REQUIRE_ALSA").is_none(), "there is no libasound");
        eprintln!("skipped: there is no libasound");
        return Ok(());
    }
    let bytes = std::fs::read(folder.path().join("out.raw"))?;
    let sample = |bytes: &[u8]| f32::from(i16::from_ne_bytes([bytes[0], bytes[1]])) / 32_767.0;
    let samples: Vec<_> = bytes.chunks_exact(4).map(|it| [sample(it), sample(&it[2..])]).collect();
    let start = samples.iter().position(|it| it[0] != 0.0).context("it is silent")?;
    for tenth in samples[start + 4800..samples.len() - 512].chunks_exact(4800) {
        let [left, right] = ears_at(tenth, 200.0);
        assert_near(left, 1.378, 0.01);
        assert_near(right, 0.316, 0.01);
    }
    assert!(sharpest(&samples) < 0.003 && samples.last() == Some(&[0.0; 2]));
    Ok(())
}

#[test]
fn with_no_device_the_game_runs_on_and_says_so_once() -> Result {
    let game = || {
        let mut engine = humming()?;
        play(&mut engine, |engine| !engine.warnings().is_empty())?;
        engine.world_mut().play(Sfx::Coin)?;
        engine.advance(30)
    };
    let Some(output) = apart(tempfile::tempdir()?.path(), "", game)? else { return Ok(()) };
    let said = String::from_utf8(output.stderr)?;
    assert!(said.lines().count() == 1 && said.contains("no sound device"), "{said}");
    Ok(())
}

#[test]
fn neither_a_game_with_no_sound_nor_a_headless_one_opens_a_device() -> Result {
    let folder = tempfile::tempdir()?;
    let game = || {
        let (mut silent, mut headless) = (empty().build()?, empty().headless()?);
        headless.world_mut().play(Sfx::Coin)?;
        silent.world_mut().open_level("main")?;
        headless.advance(5)?;
        play(&mut silent, |engine| engine.world().time().frame() > 6)
    };
    let Some(output) = apart(folder.path(), TO_FILE, game)? else { return Ok(()) };
    assert!(output.stderr.is_empty() && !folder.path().join("out.raw").exists());
    Ok(())
}
