//! Sound files. Each `tone` fixture is 0.25 s of 440 Hz on the left and 880 Hz on the right, at half
//! of full height. Each `long` one is 6 s of 500 Hz and 5 s of 1,000 Hz.

use playhouse::files::MemoryFiles;
use playhouse::{audio::*, prelude::*};

use crate::probe::*;

const FORMATS: [&str; 4] = ["ogg", "wav", "flac", "mp3"];
const HALF: f32 = 0.5 / 0.3;

fn with_fixtures() -> Result<Engine> {
    empty().asset_folder(fixtures()).headless()
}

fn with_file(name: &str, bytes: &[u8]) -> Result<Engine> {
    empty().asset_source(MemoryFiles::new().with(name, bytes)).headless()
}

/// A WAV file of a steady tone, as the engine writes one.
fn wav(hertz: f32) -> Result<Vec<u8>> {
    let mut engine =
        game(move |world| world.spawn(LoopingSound::new(tone(hertz))).map(drop)).headless()?;
    Ok(settled(&mut engine)?.to_wav())
}

#[test]
fn each_format_plays_in_stereo_at_its_own_pitch_and_length() -> Result {
    for format in FORMATS {
        let (mut engine, name) = (with_fixtures()?, format!("tone.{format}"));
        engine.world_mut().play(&name)?;
        let heard = engine.listen(15)?;
        let ([low, stray], [other_stray, high]) =
            (ears_at(heard.samples(), 440.0), ears_at(heard.samples(), 880.0));
        assert_near(low, HALF, 0.12);
        assert_near(high, HALF, 0.12);
        assert!(
            stray < 0.05 && other_stray < 0.05 && engine.sounds_played().contains(&name),
            "{name}"
        );
        engine.listen(1)?;
        assert_eq!(engine.listen(3)?.peak(), 0.0, "{name}");
    }
    Ok(())
}

#[test]
fn a_placed_stereo_file_is_mixed_to_one_channel() -> Result {
    let mut engine = with_fixtures()?;
    engine.world_mut().play("tone.wav")?.at(FORWARD);
    let heard = engine.listen(15)?;
    assert!(heard.peak() > 0.3 && heard.samples().iter().all(|[left, right]| left == right));
    Ok(())
}

#[test]
fn a_file_that_is_cut_off_at_full_height_does_not_click() -> Result {
    let mut file = wav(200.0)?;
    file[44..].chunks_mut(2).for_each(|sample| sample.copy_from_slice(&10_000_i16.to_le_bytes()));
    let mut engine = with_file("flat.wav", &file)?;
    engine.world_mut().play("flat.wav")?;
    let heard = engine.listen(9)?;
    assert!(heard.peak() > 0.3 && sharpest(heard.samples()) < 0.01);
    Ok(())
}

#[test]
fn long_music_streams_goes_round_and_is_the_same_on_every_run() -> Result {
    for format in ["ogg", "flac", "mp3"] {
        let run = || -> Result<_> {
            let mut engine = with_fixtures()?;
            engine.world_mut().spawn(LoopingSound::new(format!("long.{format}")).pitch(10.0))?;
            Ok((engine.listen(84)?, engine.warnings()))
        };
        let (heard, warnings) = run()?;
        for (tenth, hertz) in [(1, 5000.0), (4, 5000.0), (7, 10_000.0), (9, 10_000.0), (12, 5000.0)]
        {
            assert_near(ears_at(&heard.samples()[tenth * 4800..][..4800], hertz)[0], HALF, 0.15);
        }
        assert!(warnings.is_empty() && heard == run()?.0, "{format}");
    }
    Ok(())
}

#[test]
fn a_stream_that_comes_into_range_has_gone_on_meanwhile() -> Result {
    for format in ["ogg", "flac", "mp3"] {
        let mut engine = with_fixtures()?;
        let sound = LoopingSound::new(format!("long.{format}")).pitch(10.0);
        let radio = engine.world_mut().spawn((sound, pos(0.0, 0.0, -99.0)))?.id();
        engine.listen(39)?;
        engine.world_mut().transform_mut(radio)?.position.z = -1.0;
        engine.listen(6)?;
        assert_near(level(&engine.listen(6)?, 10_000.0), HALF, 0.15);
    }
    Ok(())
}

#[test]
fn an_edited_file_is_heard_and_a_broken_edit_keeps_the_old_sound() -> Result {
    let files = MemoryFiles::new().with("hum.wav", wav(400.0)?);
    let level_with_hum = |world: &mut World| world.spawn(LoopingSound::new("hum.wav")).map(drop);
    let mut engine = game(level_with_hum).asset_source(files.clone()).headless()?;
    assert_near(level(&settled(&mut engine)?, 400.0), 1.0, 0.01);
    for edit in [wav(900.0)?, b"RIFF".to_vec()] {
        files.insert("hum.wav", edit);
        engine.reload_assets()?;
        let heard = settled(&mut engine)?;
        assert!(level(&heard, 900.0) > 0.99 && level(&heard, 400.0) < 0.001);
    }
    Ok(())
}

#[test]
fn a_preloaded_sound_is_ready_in_the_next_frame() -> Result {
    let files = MemoryFiles::new().with("hum.wav", wav(400.0)?);
    let mut engine = empty().asset_source(files.clone()).headless()?;
    engine.world().preload_sound("hum.wav")?;
    engine.advance(1)?;
    files.insert("hum.wav", "no longer read");
    assert!(engine.world().assets().is_ready("hum.wav"));
    engine.world_mut().play("hum.wav").map(drop)
}

#[test]
fn a_damaged_file_is_an_error_that_names_it() -> Result {
    let long = ["long.ogg", "long.flac", "long.mp3"].map(String::from);
    for name in FORMATS.map(|format| format!("tone.{format}")).iter().chain(&long) {
        let whole = std::fs::read(fixtures().join(name))?;
        let mut holed = whole.clone();
        holed[whole.len() * 4 / 5..][..8].fill(0xa5);
        let mut damaged =
            vec![&[][..], b"not a sound", &whole[..30], &whole[..whole.len() * 9 / 10]];
        // The other two formats have no checksums.
        if name.ends_with("ogg") || name.ends_with("flac") {
            damaged.push(&holed);
        }
        for (nth, bytes) in damaged.into_iter().enumerate() {
            let mut engine = with_file(name, bytes)?;
            let played = engine.world_mut().play(name);
            assert!(played.is_err(), "{name} {nth}");
            assert_refused(played, &[name, "export it again"]);
        }
    }
    Ok(())
}

#[test]
fn mutated_files_are_refused_by_name_or_play_within_bounds() -> Result {
    let (mut rng, files) = (Rng::new(16), MemoryFiles::new());
    let (mut engine, mut refused) =
        (empty().asset_source(files.clone()).voice_limit(2).headless()?, 0);
    let tones = FORMATS.map(|format| (format!("tone.{format}"), 100));
    let long = ["long.ogg", "long.flac", "long.mp3"].map(|name| (name.to_owned(), 12));
    for (name, rounds) in tones.into_iter().chain(long) {
        let whole = std::fs::read(fixtures().join(&name))?;
        for round in 0..rounds {
            let (mut bytes, name) = (whole.clone(), format!("{round}-{name}"));
            for _ in 0..rng.range(1..5) {
                let reach = if rng.chance(0.5) { 120 } else { bytes.len() };
                let value = rng.next_u32() as u8;
                bytes[rng.range(0..reach)] = *rng.pick(&[0, 255, value]).unwrap();
            }
            files.insert(&name, bytes);
            if let Err(error) = engine.world_mut().play(&name).map(|it| _ = it.pitch(16.0)) {
                assert!(
                    error.to_string().contains(&name) && !error.to_string().contains("panicked"),
                    "{error}"
                );
                refused += 1;
            }
            assert!(
                engine.listen(1)?.samples().as_flattened().iter().all(|it| it.abs() < 0.975),
                "{name}"
            );
        }
    }
    assert!((100..400).contains(&refused), "{refused}");
    Ok(())
}
