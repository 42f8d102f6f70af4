//! A bus's low-pass filter and reverb, which cost nothing while they are off.

use kira::Frame;
use kira::command::{CommandReader, CommandWriter, command_writer_and_reader};
use kira::effect::{Effect, EffectBuilder};
use kira::info::Info;

/// The seconds that an effect takes to come in or go out.
const RAMP_SECONDS: f32 = 0.05;
const INAUDIBLE: f32 = 1e-5;
/// An effect rests after this many seconds with no output, which is more than a reverb's longest echo.
const REST_AFTER_SECONDS: f32 = 0.1;

/// What becomes of the sound that is sent through an effect.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Original {
    Kept,
    Replaced,
}

/// Sends a share of the sound through one of kira's effects, and lets that rest when it can.
pub(super) struct Share {
    effect: Box<dyn Effect>,
    original: Original,
    commands: CommandReader<f32>,
    wanted: f32,
    share: f32,
    quiet_for: f32,
    sent: Vec<Frame>,
}

impl Share {
    /// The effect, its handle, and the way to change the share.
    pub fn of<B: EffectBuilder>(
        effect: B,
        original: Original,
        share: f32,
    ) -> (Box<dyn Effect>, B::Handle, CommandWriter<f32>) {
        let ((effect, handle), (writer, commands)) = (effect.build(), command_writer_and_reader());
        let (wanted, quiet_for, sent) = (share, REST_AFTER_SECONDS, Vec::new());
        (
            Box::new(Self { effect, original, commands, wanted, share, quiet_for, sent }),
            handle,
            writer,
        )
    }
}

fn is_silent(frames: &[Frame]) -> bool {
    frames.iter().all(|frame| frame.left.abs() < INAUDIBLE && frame.right.abs() < INAUDIBLE)
}

impl Effect for Share {
    fn init(&mut self, rate: u32, most_frames: usize) {
        self.sent.reserve(most_frames);
        self.effect.init(rate, most_frames);
    }

    fn on_change_sample_rate(&mut self, rate: u32) {
        self.effect.on_change_sample_rate(rate);
    }

    fn on_start_processing(&mut self) {
        self.wanted = self.commands.read().unwrap_or(self.wanted);
        self.effect.on_start_processing();
    }

    fn process(&mut self, frames: &mut [Frame], dt: f64, info: &Info) {
        let (from, seconds) = (self.share, dt as f32 * frames.len() as f32);
        let most = seconds / RAMP_SECONDS;
        self.share = self.wanted.clamp(from - most, from + most);
        if self.quiet_for >= REST_AFTER_SECONDS && (from + self.share == 0.0 || is_silent(frames)) {
            return;
        }
        let (step, mut share) = ((self.share - from) / frames.len() as f32, from);
        self.sent.clear();
        for frame in frames.iter_mut() {
            share += step;
            self.sent.push(*frame * share);
            if self.original == Original::Replaced {
                *frame *= 1.0 - share;
            }
        }
        self.effect.process(&mut self.sent, dt, info);
        self.quiet_for = if is_silent(&self.sent) { self.quiet_for + seconds } else { 0.0 };
        frames.iter_mut().zip(&self.sent).for_each(|(frame, processed)| *frame += *processed);
    }
}
