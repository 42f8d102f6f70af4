//! Describing a synthesised sound.

use serde::{Deserialize, Serialize};

use super::layer::{Envelope, Layer, Wave, Wobble};
use super::notes;
use crate::audio::limits::within;

const MOST_LAYERS: usize = 4096;
/// The most seconds in all of a sound's layers, which bounds the time that making it takes.
const MOST_WORK: f32 = 600.0;

/// A sound made of tones and noise, with no file. It gives the same samples on every run.
///
/// Start from a wave or from [`Sfx::synth`](crate::audio::Sfx::synth). Each option applies to all
/// that the sound holds so far. A number out of range is an error where the sound is played.
///
/// ```
/// use playhouse::audio::*;
///
/// let zap = Synth::square(900.0).slide_to(200.0).envelope(0.0, 0.05, 0.2);
/// let crash = zap.and(Synth::noise(3000.0).volume(0.5).delay(0.25));
/// let tune = Synth::triangle(440.0).notes("C4 E4 G4 - C4+E4+G4", 0.25).looping(2.0);
/// assert_eq!(tune.seconds(), 2.0);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Synth {
    pub(super) layers: Vec<Layer>,
    #[serde(default)]
    pub(super) seed: u64,
    /// The seconds after which it repeats.
    #[serde(default)]
    pub(super) period: Option<f32>,
    /// What was wrong with a call, kept to be reported where the sound is played.
    #[serde(default)]
    mistake: Option<String>,
}

/// Waves. Each is a blip of 0.3 s until it is given an envelope or made a loop.
impl Synth {
    fn of(wave: Wave, hertz: f32) -> Self {
        let layers = vec![Layer { wave, hertz, ..Layer::default() }];
        Self { layers, seed: 0, period: None, mistake: None }
    }

    /// A pure tone. Frequencies run from 1 to 20,000 Hz.
    pub fn sine(hertz: f32) -> Self {
        Self::of(Wave::Sine, hertz)
    }

    /// A soft tone, like a flute's.
    pub fn triangle(hertz: f32) -> Self {
        Self::of(Wave::Triangle, hertz)
    }

    /// A hollow tone, like an old console's.
    pub fn square(hertz: f32) -> Self {
        Self::of(Wave::Square, hertz)
    }

    /// A buzzing tone.
    pub fn saw(hertz: f32) -> Self {
        Self::of(Wave::Saw, hertz)
    }

    /// Noise up to about this frequency: a rumble at 100 Hz, a hiss at 8,000.
    pub fn noise(hertz: f32) -> Self {
        Self::of(Wave::Noise, hertz)
    }

    /// Small pops at random, about this many in a second.
    pub fn crackle(per_second: f32) -> Self {
        Self::of(Wave::Crackle, per_second)
    }
}

/// Shaping it.
impl Synth {
    fn each(mut self, change: impl Fn(&mut Layer)) -> Self {
        self.layers.iter_mut().for_each(change);
        self
    }

    fn first_hertz(&self) -> f32 {
        self.layers.first().map_or(1.0, |layer| layer.hertz)
    }

    /// Glides to this frequency by its end. Further waves keep their ratio to the first.
    pub fn slide_to(self, hertz: f32) -> Self {
        let slide = hertz / self.first_hertz();
        self.each(|layer| layer.slide = slide)
    }

    /// The seconds that it rises for, stays at full volume, and dies away for.
    pub fn envelope(self, attack: f32, hold: f32, decay: f32) -> Self {
        self.each(|layer| layer.envelope = Some(Envelope { attack, hold, decay }))
    }

    /// Multiplies its volume. A sound that would clip is scaled down to fit.
    pub fn volume(self, factor: f32) -> Self {
        self.each(|layer| layer.volume *= factor)
    }

    /// Wobbles its frequency by this share, from 0 to 1, `hertz` times a second.
    pub fn vibrato(self, depth: f32, hertz: f32) -> Self {
        self.each(|layer| layer.vibrato = Wobble { depth, hertz })
    }

    /// Dips its volume by this share, from 0 to 1, `hertz` times a second.
    pub fn tremolo(self, depth: f32, hertz: f32) -> Self {
        self.each(|layer| layer.tremolo = Wobble { depth, hertz })
    }

    /// Takes away what is above this frequency.
    pub fn low_pass(self, hertz: f32) -> Self {
        self.each(|layer| layer.low_pass = Some(hertz))
    }

    /// Takes away what is below this frequency.
    pub fn high_pass(self, hertz: f32) -> Self {
        self.each(|layer| layer.high_pass = Some(hertz))
    }

    /// Chooses other noise of the same kind. Default: 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }
}

/// Putting sounds together.
impl Synth {
    /// Starts it this many seconds later.
    pub fn delay(self, seconds: f32) -> Self {
        self.each(|layer| layer.start += seconds)
    }

    /// Plays `other` at the same time.
    pub fn and(mut self, other: Self) -> Self {
        self.layers.extend(other.layers);
        self.layers.truncate(MOST_LAYERS + 1);
        Self { mistake: self.mistake.or(other.mistake), ..self }
    }

    /// Plays `other` when this has ended.
    pub fn then(self, other: Self) -> Self {
        let end = self.seconds();
        self.and(other.delay(end))
    }

    /// Plays a tune with this sound as the instrument, a step every `step` seconds.
    ///
    /// Steps are parted by spaces. Each is a note (`C4`, `F#3`, `Bb5`), a chord (`C4+E4+G4`) or a
    /// rest (`-`). The first wave takes the note's frequency, and further ones keep their ratio to it.
    pub fn notes(mut self, tune: &str, step: f32) -> Self {
        let (base, instrument) = (self.first_hertz(), std::mem::take(&mut self.layers));
        let steps = tune.split_whitespace().enumerate().filter(|(_, chord)| *chord != "-");
        for (nth, note) in steps.flat_map(|(nth, chord)| chord.split('+').map(move |it| (nth, it)))
        {
            let Some(hertz) = notes::hertz(note) else {
                let fix = "write notes like C4, F#3 or Bb5, and a rest as -";
                self.mistake.get_or_insert(format!("{note:?} is no note; {fix}"));
                continue;
            };
            let room = (MOST_LAYERS + 1).saturating_sub(self.layers.len());
            self.layers.extend(instrument.iter().take(room).map(|layer| Layer {
                hertz: layer.hertz / base * hertz,
                start: layer.start + nth as f32 * step,
                ..layer.clone()
            }));
        }
        self
    }

    /// Makes it a loop of this many seconds, with no seam. Waves that have no envelope sound all
    /// through it, at a whole number of cycles, and what would ring past its end rings over its start.
    pub fn looping(self, seconds: f32) -> Self {
        Self { period: Some(seconds), ..self }
    }

    /// How long it lasts.
    pub fn seconds(&self) -> f32 {
        let ends = self.layers.iter().map(|layer| layer.start + layer.seconds());
        self.period.unwrap_or_else(|| ends.fold(0.0, f32::max))
    }

    pub(in crate::audio) fn check(&self) -> Result<(), String> {
        if let Some(mistake) = &self.mistake {
            return Err(mistake.clone());
        }
        within("number of waves and notes", self.layers.len() as f32, 1.0..=MOST_LAYERS as f32)?;
        self.layers.iter().try_for_each(Layer::check)?;
        within("length", self.seconds(), 0.001..=Layer::LONGEST)?;
        let work =
            |layer: &Layer| layer.envelope.map_or(self.period, |_| None).unwrap_or(layer.seconds());
        let seconds = self.layers.iter().map(work).sum();
        within("sum of the seconds of all waves and notes", seconds, 0.0..=MOST_WORK)
    }
}
