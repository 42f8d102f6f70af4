//! One sound as it is mixed.
//!
//! A kira track with a filter for each placed sound would work out a tangent and several powers for
//! every sample. A voice does so once for each block, and ramps between those.

use std::convert::Infallible;
use std::f32::consts::TAU;
use std::sync::{Arc, OnceLock};

use kira::Frame;
use kira::command::{CommandReader, CommandWriter, command_writer_and_reader};
use kira::info::Info;
use kira::sound::{Sound, SoundData};
use playhouse_math::float;

use crate::audio::clip::Reader;

/// A change of level is two thirds made after this many seconds, which hides the steps between frames.
const GLIDE_SECONDS: f32 = 0.015;
/// The shortest fade, below which it would click.
const QUICKEST_FADE: f32 = 0.015;
const INAUDIBLE: f32 = 1e-6;

/// How a voice should sound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::audio) struct Levels {
    /// For the left ear and the right.
    pub gains: [f32; 2],
    /// The frequency above which it is dulled, if it is.
    pub cutoff: Option<f32>,
    pub pitch: f32,
    /// Whether a pause holds it where it is.
    pub held: bool,
}

#[derive(Clone, Copy)]
struct Command {
    levels: Levels,
    /// The seconds to fade out over, once it is to stop.
    stop: Option<f32>,
}

/// Set when the voice has ended, with the fault that ended it, if any.
type Ending = Arc<OnceLock<Option<String>>>;

/// The game's end of a voice. Dropping it fades the voice out.
pub(in crate::audio) struct VoiceHandle {
    commands: CommandWriter<Command>,
    levels: Levels,
    ending: Ending,
    pub fade_out: f32,
}

impl VoiceHandle {
    pub fn set(&mut self, levels: Levels) {
        if std::mem::replace(&mut self.levels, levels) != levels {
            self.commands.write(Command { levels, stop: None });
        }
    }

    pub fn has_ended(&self) -> bool {
        self.ending.get().is_some()
    }

    pub fn fault(&self) -> Option<&str> {
        self.ending.get()?.as_deref()
    }
}

impl Drop for VoiceHandle {
    fn drop(&mut self) {
        self.commands.write(Command { levels: self.levels, stop: Some(self.fade_out) });
    }
}

pub(super) struct Voice {
    reader: Reader,
    /// Whether its channels are mixed into the first, to be placed.
    mono: bool,
    commands: CommandReader<Command>,
    wanted: Command,
    ending: Ending,
    /// The clip's frames, from the one before the play position on.
    window: Vec<[f32; 2]>,
    /// How far the play position is past the window's second frame.
    fraction: f32,
    pitch: f32,
    gains: [f32; 2],
    /// The share of a new sample that each stage of the filter takes in; at 1 it does nothing.
    openness: Option<f32>,
    filters: [LowPass; 2],
    fade_in: f32,
    /// How far it has faded in, and how far it is from being held, from 0 to 1.
    faded: f32,
    running: f32,
}

impl Voice {
    pub fn new(reader: Reader, mono: bool, levels: Levels, fade_in: f32) -> (Self, VoiceHandle) {
        let ((writer, commands), ending) = (command_writer_and_reader(), Ending::default());
        let handle =
            VoiceHandle { commands: writer, levels, ending: ending.clone(), fade_out: 0.0 };
        let mut window = Vec::with_capacity(512);
        window.push([0.0; 2]);
        let voice = Self {
            reader,
            mono,
            commands,
            wanted: Command { levels, stop: None },
            ending,
            window,
            fraction: 0.0,
            pitch: levels.pitch,
            gains: levels.gains,
            openness: None,
            filters: Default::default(),
            fade_in,
            faded: if fade_in > 0.0 { 0.0 } else { 1.0 },
            running: if levels.held { 0.0 } else { 1.0 },
        };
        (voice, handle)
    }

    /// The gains with the fades. The curve keeps the power about level through a cross-fade.
    fn loudness(&self) -> [f32; 2] {
        let fade = self.faded * (2.0 - self.faded) * self.running;
        self.gains.map(|gain| gain * fade)
    }

    /// Moves every level on by a block of this many seconds.
    fn glide(&mut self, seconds: f32, openness: f32) {
        let Command { levels, stop } = self.wanted;
        let share = 1.0 - float::exp(-seconds / GLIDE_SECONDS);
        let toward = |now: f32, goal: f32| {
            if (goal - now).abs() < INAUDIBLE * 10.0 { goal } else { now + (goal - now) * share }
        };
        self.gains = [0, 1].map(|ear| toward(self.gains[ear], levels.gains[ear]));
        self.pitch = toward(self.pitch, levels.pitch);
        self.openness = self.openness.map(|now| toward(now, openness));
        let fading = match stop {
            Some(fade_out) => -seconds / fade_out.max(QUICKEST_FADE),
            None => seconds / self.fade_in.max(QUICKEST_FADE),
        };
        self.faded = (self.faded + fading).clamp(0.0, 1.0);
        let starting = if levels.held { -seconds } else { seconds } / QUICKEST_FADE;
        self.running = (self.running + starting).clamp(0.0, 1.0);
    }

    /// Resamples the window, filters it and ramps its gains.
    fn mix(&mut self, out: &mut [Frame], step: f32, from: ([f32; 2], f32), to: ([f32; 2], f32)) {
        /// The play position counts in these parts of a frame, since floats are slow to round down.
        const PARTS: f32 = (1_u64 << 32) as f32;
        let per_frame = 1.0 / out.len() as f32;
        let ([mut left_gain, mut right_gain], mut openness) = from;
        let ramps = [(to.0[0] - left_gain) * per_frame, (to.0[1] - right_gain) * per_frame];
        let (opening, [mut left, mut right]) = ((to.1 - openness) * per_frame, self.filters);
        let (mut position, step) = ((self.fraction * PARTS) as u64, (step * PARTS) as u64);
        let (window, mono) = (&self.window[..], self.mono);
        for frame in out {
            let (index, t) = ((position >> 32) as usize, position as u32 as f32 / PARTS);
            let [a, b, c, d] =
                [window[index], window[index + 1], window[index + 2], window[index + 3]];
            position += step;
            (openness, left_gain, right_gain) =
                (openness + opening, left_gain + ramps[0], right_gain + ramps[1]);
            let first = left.next(between(a[0], b[0], c[0], d[0], t), openness);
            let second =
                if mono { first } else { right.next(between(a[1], b[1], c[1], d[1], t), openness) };
            *frame = Frame { left: first * left_gain, right: second * right_gain };
        }
        self.filters = [left.cleared(), right.cleared()];
    }
}

/// The value `t` of the way from `b` to `c`, on Catmull-Rom's curve. It is inlined in debug builds
/// too, where calls would be most of a voice's cost.
#[inline(always)]
fn between(a: f32, b: f32, c: f32, d: f32, t: f32) -> f32 {
    let bend = 2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a);
    b + 0.5 * t * (c - a + t * bend)
}

/// The two stages of one channel's low-pass filter.
#[derive(Clone, Copy, Default)]
struct LowPass(f32, f32);

impl LowPass {
    #[inline(always)]
    fn next(&mut self, sample: f32, openness: f32) -> f32 {
        self.0 = self.0 * (1.0 - openness) + sample * openness;
        self.1 = self.1 * (1.0 - openness) + self.0 * openness;
        self.1
    }

    /// Without what has died away, since arithmetic on the tiniest floats is slow.
    fn cleared(self) -> Self {
        if self.0.abs() + self.1.abs() < 1e-12 { Self::default() } else { self }
    }
}

impl Sound for Voice {
    fn on_start_processing(&mut self) {
        self.wanted = self.commands.read().unwrap_or(self.wanted);
    }

    fn process(&mut self, out: &mut [Frame], dt: f64, _: &Info) {
        out.fill(Frame::ZERO);
        if self.finished() {
            return;
        }
        let cutoff = self.wanted.levels.cutoff;
        let openness = cutoff.map_or(1.0, |hertz| 1.0 - float::exp(-TAU * hertz * dt as f32));
        let (from, was_running) =
            ((self.loudness(), *self.openness.get_or_insert(openness)), self.running > 0.0);
        self.glide(dt as f32 * out.len() as f32, openness);
        let to = (self.loudness(), self.openness.unwrap_or(openness));

        let has_played_out = self.reader.ended;
        if was_running || self.running > 0.0 {
            let step = (f64::from(self.reader.rate()) * dt) as f32 * self.pitch;
            let end = self.fraction + step * out.len() as f32;
            let known = self.window.len();
            // One frame more than the curve needs, in case the two ways of counting round differently.
            self.reader.fill(&mut self.window, end as usize + 5);
            if self.mono {
                for frame in &mut self.window[known..] {
                    frame[0] = 0.5 * (frame[0] + frame[1]);
                }
            }
            if from.0.iter().chain(&to.0).any(|gain| *gain > INAUDIBLE) {
                self.mix(out, step, from, to);
            }
            self.window.drain(..end as usize);
            self.fraction = end.fract();
        }
        let is_silent = self.faded == 0.0 || (self.running == 0.0 && self.wanted.levels.held);
        if has_played_out || (self.wanted.stop.is_some() && is_silent) {
            _ = self.ending.set(self.reader.fault.take());
        }
    }

    fn finished(&self) -> bool {
        self.ending.get().is_some()
    }
}

impl SoundData for Voice {
    type Error = Infallible;
    type Handle = ();

    fn into_sound(self) -> Result<(Box<dyn Sound>, ()), Infallible> {
        Ok((Box::new(self), ()))
    }
}
