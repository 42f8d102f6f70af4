//! Small games, and ways to measure what they sound like.

use std::f32::consts::TAU;
use std::path::{Path, PathBuf};

use playhouse::{audio::*, prelude::*};

/// The loudness of [`tone`] at volume 1.
pub const TONE: f32 = 0.3 / std::f32::consts::SQRT_2;

/// A game whose listener is at the origin, and faces -Z.
pub fn game(mut level: impl FnMut(&mut World) -> Result + 'static) -> EngineBuilder {
    Engine::builder().size(16, 9).level("main", move |world| {
        world.spawn((Camera::default(), Transform::IDENTITY, "ears"))?;
        level(world)
    })
}

pub fn empty() -> EngineBuilder {
    game(|_| Ok(()))
}

/// A steady sine wave that loops.
pub fn tone(hertz: f32) -> Synth {
    Synth::sine(hertz).looping(0.1)
}

/// A sine wave that plays once.
pub fn beep(hertz: f32, seconds: f32) -> Synth {
    Synth::sine(hertz).envelope(0.005, seconds - 0.01, 0.005)
}

/// A tenth of a second, after every glide and fade has had a third of one.
pub fn settled(engine: &mut Engine) -> Result<SoundRecording> {
    engine.listen(20)?;
    engine.listen(6)
}

/// How much of one frequency each ear has, as a multiple of what a [`tone`] has at volume 1.
pub fn ears_at(samples: &[[f32; 2]], hertz: f32) -> [f32; 2] {
    [0, 1].map(|ear| {
        let (mut real, mut imaginary) = (0.0, 0.0);
        for (nth, sample) in samples.iter().enumerate() {
            let turns = (nth as f64 * f64::from(hertz) / 48_000.0).fract() as f32;
            let window = 1.0 - float::cos(TAU * nth as f32 / samples.len() as f32);
            let (sin, cos) = float::sin_cos(TAU * turns);
            real += sample[ear] * window * cos;
            imaginary += sample[ear] * window * sin;
        }
        2.0 * float::hypot(real, imaginary) / samples.len() as f32 / 0.3
    })
}

/// The same for both ears together.
pub fn level(heard: &SoundRecording, hertz: f32) -> f32 {
    let [left, right] = ears_at(heard.samples(), hertz);
    float::hypot(left, right) / std::f32::consts::SQRT_2
}

/// The sharpest bend in the samples. A click is far sharper than a low tone, which at 200 Hz and
/// volume 1 has 0.0002.
pub fn sharpest(samples: &[[f32; 2]]) -> f32 {
    let bends = samples
        .windows(3)
        .flat_map(|it| [0, 1].map(|ear| it[0][ear] - 2.0 * it[1][ear] + it[2][ear]));
    bends.fold(0.0, |most, bend| bend.abs().max(most))
}

#[track_caller]
pub fn assert_near(value: f32, expected: f32, within: f32) {
    assert!((value - expected).abs() <= within, "{value} is not within {within} of {expected}");
}

/// Checks that `result` is an error of one line, with all of `words` in it.
#[track_caller]
pub fn assert_refused<T>(result: Result<T>, words: &[&str]) {
    let message = result.err().expect("an error").to_string();
    assert!(
        !message.contains('\n') && words.iter().all(|word| message.contains(word)),
        "{message}"
    );
}

/// Checks that the game has given one warning, with all of `words` in it.
#[track_caller]
pub fn assert_warned(engine: &Engine, words: &[&str]) {
    let warnings = engine.warnings();
    assert!(warnings.len() == 1 && words.iter().all(|it| warnings[0].contains(it)), "{warnings:?}");
}

pub fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/sound")
}
