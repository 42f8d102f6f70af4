//! Keeping the mix from clipping.

use kira::Frame;
use kira::effect::Effect;
use kira::info::Info;

const CEILING: f32 = 0.97;
/// The frames by which the mix is delayed, so that the volume is already down when a peak comes.
const LOOK_AHEAD: usize = 64;
const RECOVERY_SECONDS: f64 = 0.2;

/// Turns the mix down smoothly ahead of each peak, just far enough. kira's compressor cannot look
/// ahead, and so lets the start of a peak through.
pub(super) struct Limiter {
    delayed: [Frame; LOOK_AHEAD],
    /// The most gain that each delayed frame allows.
    allowed: [f32; LOOK_AHEAD],
    /// The least of `allowed` as it was at each frame. No frame allows less than their mean.
    least: [f32; LOOK_AHEAD],
    at: usize,
    /// How far the gain is below 1, which dies away after a peak.
    cut: f32,
    /// Frames until the gain is 1 throughout again.
    busy_for: usize,
}

impl Limiter {
    pub fn new() -> Self {
        let (delayed, ones) = ([Frame::ZERO; LOOK_AHEAD], [1.0; LOOK_AHEAD]);
        Self { delayed, allowed: ones, least: ones, at: 0, cut: 0.0, busy_for: 0 }
    }
}

impl Effect for Limiter {
    fn process(&mut self, frames: &mut [Frame], dt: f64, _: &Info) {
        let kept = (1.0 - dt / RECOVERY_SECONDS) as f32;
        for frame in frames {
            let peak = frame.left.abs().max(frame.right.abs());
            self.cut = (self.cut * kept).max(1.0 - CEILING / peak.max(CEILING));
            if self.cut > 1e-4 {
                self.busy_for = 2 * LOOK_AHEAD;
            } else {
                self.cut = 0.0;
            }
            let mut gain = 1.0;
            if self.busy_for > 0 {
                self.busy_for -= 1;
                self.allowed[self.at] = 1.0 - self.cut;
                self.least[self.at] = self.allowed.iter().copied().fold(1.0, f32::min);
                gain = self.least.iter().sum::<f32>() / LOOK_AHEAD as f32;
            }
            self.delayed[self.at] = *frame;
            self.at = (self.at + 1) % LOOK_AHEAD;
            *frame = self.delayed[self.at] * gain;
        }
    }
}
