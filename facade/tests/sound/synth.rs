//! The synthesiser.

use playhouse::{audio::*, prelude::*};

use crate::probe::*;

fn heard(sound: impl Into<Sound>, frames: u64) -> Result<SoundRecording> {
    let mut engine = empty().headless()?;
    engine.world_mut().play(sound)?;
    engine.listen(frames)
}

#[test]
fn every_preset_is_heard_with_room_to_spare_and_ends_in_silence() -> Result {
    for &preset in Sfx::ALL {
        let heard = heard(preset, (preset.synth().seconds() * 60.0) as u64 + 2)?;
        let mean =
            heard.samples().iter().map(|it| it[0]).sum::<f32>() / heard.samples().len() as f32;
        assert!(
            (0.1..0.96).contains(&heard.peak()) && mean.abs() < 0.01,
            "{preset:?}: {} {mean}",
            heard.peak()
        );
        assert_eq!(heard.samples().last(), Some(&[0.0; 2]), "{preset:?}");
    }
    Ok(())
}

#[test]
fn waves_have_their_harmonics_and_do_not_alias() -> Result {
    type Wave = fn(f32) -> Synth;
    let waves: [(Wave, _); 4] = [
        (Synth::sine, [0.0, 0.0]),
        (Synth::triangle, [0.0, 1.0 / 9.0]),
        (Synth::square, [0.0, 1.0 / 3.0]),
        (Synth::saw, [0.5, 1.0 / 3.0]),
    ];
    for (wave, harmonics) in waves {
        let heard = heard(wave(1100.0).envelope(0.0, 0.2, 0.0), 10)?;
        let share = |hertz| level(&heard, hertz) / level(&heard, 1100.0);
        assert_near(share(2200.0), harmonics[0], 0.01);
        assert_near(share(3300.0), harmonics[1], 0.01);
        // The 43rd harmonic would fold down to here.
        assert!(share(700.0) < 0.001);
    }
    Ok(())
}

#[test]
fn notes_chords_and_rests_come_in_their_steps() -> Result {
    let heard = heard(beep(1.0, 0.1).notes("A4 - C#5+Bb3", 0.1), 18)?;
    let step = |nth: usize, hertz| ears_at(&heard.samples()[nth * 4800..][..4800], hertz)[0];
    assert!(
        step(0, 440.0) > 0.98
            && step(1, 440.0) < 0.001
            && step(2, 554.37) > 0.98
            && step(2, 233.08) > 0.98
    );
    Ok(())
}

#[test]
fn an_envelope_shapes_it_and_a_slide_moves_it() -> Result {
    let heard = heard(Synth::sine(400.0).slide_to(1600.0).envelope(0.2, 0.2, 0.2), 37)?;
    let around = |seconds: f32| &heard.samples()[(seconds * 48_000.0) as usize - 180..][..480];
    let peak = |seconds| around(seconds).iter().fold(0.0, |peak, it| it[0].max(peak)) / 0.3;
    for (seconds, expected) in [(0.1, 0.52), (0.3, 1.0), (0.5, 0.14), (0.605, 0.0)] {
        assert_near(peak(seconds), expected, 0.02);
    }
    assert!(ears_at(around(0.3), 800.0)[0] > 0.98);
    Ok(())
}

#[test]
fn noise_follows_its_seed() -> Result {
    let noise = |seed| heard(Synth::noise(2000.0).seed(seed), 5);
    assert!(noise(1)? == noise(1)? && noise(1)? != noise(2)?);
    Ok(())
}

#[test]
fn a_loop_has_no_seam() -> Result {
    let awkward = Synth::sine(133.3)
        .vibrato(0.1, 7.7)
        .tremolo(0.5, 3.1)
        .and(Synth::noise(60.0).low_pass(100.0));
    let ringing = Synth::sine(150.0).envelope(0.02, 0.0, 0.3).delay(0.15);
    let mut engine = empty().headless()?;
    engine.world_mut().spawn(LoopingSound::new(awkward.and(ringing).looping(0.21)))?;
    let heard = engine.listen(45)?;
    assert!(
        heard.peak() > 0.3 && sharpest(heard.samples()) < 0.0006,
        "{}",
        sharpest(heard.samples())
    );
    Ok(())
}

#[test]
fn a_wrong_description_is_an_error_that_says_what_is_wrong() -> Result {
    let (mut engine, a) = (empty().headless()?, || Synth::sine(440.0));
    for (synth, words) in [
        (Synth::saw(0.0), "frequency is 0"),
        (a().slide_to(f32::NAN), "slides to is NaN"),
        (a().envelope(0.0, 0.0, 0.0), "length is 0"),
        (a().envelope(-1.0, 2.0, 0.0), "attack is -1"),
        (a().delay(59.9), "length is 60.2"),
        (a().looping(0.0), "length is 0"),
        (a().notes("C4 H2", 0.1), "\"H2\" is no note"),
        (a().notes("é C4+", 0.1), "is no note"),
        (a().notes("- -", 0.1), "notes is 0"),
        (a().notes(&"C4 ".repeat(99), 0.0).notes(&"C4 ".repeat(99), 0.0), "to 4096"),
        (a().envelope(0.0, 50.0, 0.0).notes(&"C4 ".repeat(20), 0.0), "to 600"),
    ] {
        assert_refused(engine.world_mut().play(synth), &["Synth", words]);
    }
    Ok(())
}
