//! One tone or noise of a synthesised sound.

use serde::{Deserialize, Serialize};

use crate::audio::limits::within;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Wave {
    #[default]
    Sine,
    Triangle,
    Square,
    Saw,
    Noise,
    Crackle,
}

/// Seconds of rising, of staying at full volume, and of dying away.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Envelope {
    pub attack: f32,
    pub hold: f32,
    pub decay: f32,
}

impl Envelope {
    pub const BLIP: Self = Self { attack: 0.005, hold: 0.05, decay: 0.25 };

    pub fn seconds(self) -> f32 {
        self.attack + self.hold + self.decay
    }

    pub fn level(self, time: f32) -> f32 {
        if time < self.attack {
            time / self.attack
        } else if time < self.attack + self.hold {
            1.0
        } else {
            let left = ((self.seconds() - time) / self.decay).clamp(0.0, 1.0);
            if left > 0.0 { left * left * left } else { 0.0 }
        }
    }
}

/// A wobble of pitch or of volume.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Wobble {
    pub depth: f32,
    pub hertz: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Layer {
    pub wave: Wave,
    pub hertz: f32,
    /// The frequency at its end, as a multiple of that at its start.
    pub slide: f32,
    pub start: f32,
    /// With none it is a blip, or in a loop a steady sound.
    pub envelope: Option<Envelope>,
    pub volume: f32,
    pub vibrato: Wobble,
    pub tremolo: Wobble,
    pub low_pass: Option<f32>,
    pub high_pass: Option<f32>,
}

impl Default for Layer {
    fn default() -> Self {
        Self {
            wave: Wave::Sine,
            hertz: 440.0,
            slide: 1.0,
            start: 0.0,
            envelope: None,
            volume: 1.0,
            vibrato: Wobble::default(),
            tremolo: Wobble::default(),
            low_pass: None,
            high_pass: None,
        }
    }
}

impl Layer {
    /// The most seconds in a synthesised sound.
    pub const LONGEST: f32 = 60.0;

    pub fn seconds(&self) -> f32 {
        self.envelope.unwrap_or(Envelope::BLIP).seconds()
    }

    pub fn check(&self) -> Result<(), String> {
        let frequency = |what, hertz| within(what, hertz, 1.0..=20_000.0);
        let time = |what, seconds| within(what, seconds, 0.0..=Self::LONGEST);
        frequency("frequency", self.hertz)?;
        frequency("frequency that it slides to", (self.hertz * self.slide * 16.0).round() / 16.0)?;
        self.low_pass.map_or(Ok(()), |hertz| frequency("low-pass frequency", hertz))?;
        self.high_pass.map_or(Ok(()), |hertz| frequency("high-pass frequency", hertz))?;
        let Envelope { attack, hold, decay } = self.envelope.unwrap_or(Envelope::BLIP);
        time("attack", attack)?;
        time("hold", hold)?;
        time("decay", decay)?;
        time("delay", self.start)?;
        within("length", self.seconds(), 0.001..=Self::LONGEST)?;
        within("volume", self.volume, 0.0..=16.0)?;
        for Wobble { depth, hertz } in [self.vibrato, self.tremolo] {
            within("depth of a vibrato or tremolo", depth, 0.0..=1.0)?;
            within("frequency of a vibrato or tremolo", hertz, 0.0..=1000.0)?;
        }
        Ok(())
    }
}
