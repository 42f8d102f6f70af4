//! Turning a description into samples.

use std::f32::consts::{PI, SQRT_2, TAU};

use playhouse_math::{Rng, float};

use super::builder::Synth;
use super::layer::{Envelope, Layer, Wave, Wobble};

/// Samples in a second of a synthesised sound.
pub(in crate::audio) const RATE: u32 = 48_000;
const HERTZ: f32 = RATE as f32;
/// The height of a sine wave at volume 1, which leaves room for several sounds at once.
const LEVEL: f32 = 0.3;
const HIGHEST_PEAK: f32 = 0.95;
/// Slides, wobbles and filters change slowly, so they are worked out once in this many samples.
const STRIDE: usize = 16;
/// The shortest attack and decay, below which they would click.
const SOFTEST_EDGE: f32 = 0.001;

/// The samples of a sound that has passed its check.
pub(in crate::audio) fn render(synth: &Synth) -> Vec<f32> {
    let length = samples_in(synth.seconds()).max(1);
    let mut out = vec![0.0; length];
    let mut seeds = Rng::new(synth.seed);
    for layer in &synth.layers {
        let noise = seeds.fork();
        if layer.envelope.is_none() && synth.period.is_some() {
            add_steady(layer, &noise, &mut out);
        } else {
            add_note(layer, noise, &mut out, synth.period.is_some());
        }
    }
    let peak = out.iter().fold(0.0, |peak: f32, sample| peak.max(sample.abs()));
    if peak > HIGHEST_PEAK {
        out.iter_mut().for_each(|sample| *sample *= HIGHEST_PEAK / peak);
    }
    out
}

fn samples_in(seconds: f32) -> usize {
    (seconds * HERTZ).round() as usize
}

fn add_note(layer: &Layer, noise: Rng, out: &mut [f32], wraps: bool) {
    let asked = layer.envelope.unwrap_or(Envelope::BLIP);
    let edge = SOFTEST_EDGE.min(asked.seconds() / 2.0);
    let (attack, decay) = (asked.attack.max(edge), asked.decay.max(edge));
    let envelope = Envelope { attack, decay, hold: (asked.seconds() - attack - decay).max(0.0) };
    let (start, count) = (samples_in(layer.start), samples_in(envelope.seconds()));
    let mut wave = Oscillator::new(layer.clone(), noise, envelope.seconds());
    for nth in 0..count {
        let at = if wraps { (start + nth) % out.len() } else { start + nth };
        let Some(sample) = out.get_mut(at) else { break };
        *sample += wave.next(nth) * envelope.level(nth as f32 / HERTZ);
    }
}

/// Adds a wave that repeats exactly, so that the end of the loop leads into its start.
fn add_steady(layer: &Layer, noise: &Rng, out: &mut [f32]) {
    let seconds = out.len() as f32 / HERTZ;
    let whole = |hertz: f32| (hertz * seconds).round().max(1.0) / seconds;
    let wobble = |it: Wobble| Wobble { hertz: whole(it.hertz), ..it };
    let (vibrato, tremolo) = (wobble(layer.vibrato), wobble(layer.tremolo));
    let layer = Layer { hertz: whole(layer.hertz), slide: 1.0, vibrato, tremolo, ..layer.clone() };
    let mut wave = Oscillator::new(layer, noise.clone(), seconds);
    // The first time round only leaves the filters as the end of the loop will.
    (0..out.len()).for_each(|nth| _ = wave.next(nth));
    wave.noise = noise.clone();
    out.iter_mut().enumerate().for_each(|(nth, sample)| *sample += wave.next(nth));
}

struct Oscillator {
    layer: Layer,
    seconds: f32,
    noise: Rng,
    /// How far through a cycle it is, and how far a sample takes it.
    phase: f64,
    step: f32,
    gain: f32,
    gain_step: f32,
    /// What is left of a crackle's latest pop.
    pop: f32,
    color: Filter,
    low_pass: Option<Filter>,
    high_pass: Option<Filter>,
}

impl Oscillator {
    fn new(layer: Layer, noise: Rng, seconds: f32) -> Self {
        Self {
            seconds,
            noise,
            phase: 0.0,
            step: 0.0,
            gain: 0.0,
            gain_step: 0.0,
            pop: 0.0,
            color: Filter::new(layer.hertz),
            low_pass: layer.low_pass.map(Filter::new),
            high_pass: layer.high_pass.map(Filter::new),
            layer,
        }
    }

    fn gain_at(&self, nth: usize) -> f32 {
        let Wobble { depth, hertz } = self.layer.tremolo;
        let dip = 0.5 - 0.5 * float::cos(TAU * hertz * nth as f32 / HERTZ);
        LEVEL * self.layer.volume * (1.0 - depth * dip)
    }

    fn steer(&mut self, nth: usize) {
        let (Layer { hertz, slide, vibrato, .. }, time) = (&self.layer, nth as f32 / HERTZ);
        let wobble = 1.0 + vibrato.depth * float::sin(TAU * vibrato.hertz * time);
        let hertz =
            (hertz * float::powf(*slide, time / self.seconds) * wobble).clamp(0.5, 20_000.0);
        self.step = hertz / HERTZ;
        self.gain = self.gain_at(nth);
        self.gain_step = (self.gain_at(nth + STRIDE) - self.gain) / STRIDE as f32;
        if self.layer.wave == Wave::Noise {
            self.color.tune(hertz);
        }
    }

    fn next(&mut self, nth: usize) -> f32 {
        if nth.is_multiple_of(STRIDE) {
            self.steer(nth);
        }
        let (phase, step) = (self.phase as f32, self.step);
        self.phase += f64::from(step);
        self.phase -= if self.phase >= 1.0 { 1.0 } else { 0.0 };
        let half_on = if phase < 0.5 { phase + 0.5 } else { phase - 0.5 };
        // The factors make the waves about equally loud.
        let mut sample = match self.layer.wave {
            Wave::Sine => float::sin(TAU * phase),
            Wave::Triangle => 4.0 * (phase - 0.5).abs() - 1.0,
            Wave::Square => 0.5 * (saw(half_on, step) - saw(phase, step)),
            Wave::Saw => 0.7 * saw(phase, step),
            Wave::Noise => {
                let white = self.noise.next_f32() * 2.0 - 1.0;
                0.5 * self.color.split(white).0 / step.sqrt()
            }
            Wave::Crackle => {
                let (chance, size) = (self.noise.next_f32(), self.noise.next_f32());
                self.pop = if chance < step { 2.5 * size * size } else { self.pop * 0.99 };
                self.pop = if self.pop < 1e-6 { 0.0 } else { self.pop };
                self.pop * (size * 2.0 - 1.0)
            }
        };
        if let Some(filter) = &mut self.low_pass {
            sample = filter.split(sample).0;
        }
        if let Some(filter) = &mut self.high_pass {
            sample = filter.split(sample).1;
        }
        self.gain += self.gain_step;
        sample * self.gain
    }
}

/// A saw wave whose jump is rounded over two samples, since a sharp one would alias.
fn saw(phase: f32, step: f32) -> f32 {
    let rounding = if phase < step {
        let left = 1.0 - phase / step;
        left * left
    } else if phase > 1.0 - step {
        let gone = 1.0 - (1.0 - phase) / step;
        -gone * gone
    } else {
        0.0
    };
    2.0 * phase - 1.0 + rounding
}

/// A state-variable filter, which stays stable while its frequency slides.
struct Filter {
    gain: f32,
    band: f32,
    low: f32,
}

impl Filter {
    fn new(hertz: f32) -> Self {
        let mut filter = Self { gain: 0.0, band: 0.0, low: 0.0 };
        filter.tune(hertz);
        filter
    }

    fn tune(&mut self, hertz: f32) {
        self.gain = float::tan(PI * hertz / HERTZ);
    }

    /// What is below its frequency, and what is above.
    fn split(&mut self, input: f32) -> (f32, f32) {
        let gain = self.gain;
        let band = (self.band + gain * (input - self.low)) / (1.0 + gain * (gain + SQRT_2));
        let low = self.low + gain * band;
        (self.band, self.low) = (2.0 * band - self.band, 2.0 * low - self.low);
        (low, input - SQRT_2 * band - low)
    }
}
