//! Keeping the mix from clipping.

use kira::Frame;
use kira::effect::Effect;
use kira::info::Info;

const CEILING: f32 = 0.97;
/// The frames by which the mix is delayed, so that the volume is already down when a peak comes.
const LOOK_AHEAD: usize = 64;
/// The volume stays down for this long after a peak, so that it does not follow a low tone's waves.
const HOLD_SECONDS: f32 = 0.025;
/// After that it rises by this share of itself in a second.
const RECOVERY: f32 = 5.0;

/// Turns the mix down smoothly ahead of each peak, just far enough. kira's compressor cannot look
/// ahead, and so lets the start of a peak through.
pub(super) struct Limiter {
    delayed: [Frame; LOOK_AHEAD],
    /// The most gain that each delayed frame allows.
    allowed: [f32; LOOK_AHEAD],
    /// The least of `allowed` as it was at each frame. No frame allows less than their mean.
    least: [f32; LOOK_AHEAD],
    at: usize,
    /// The gain that the latest frame allows, and the seconds until that may rise.
    gain: f32,
    held_for: f32,
    /// Frames until the gain is 1 throughout again.
    busy_for: usize,
}

impl Limiter {
    pub fn new() -> Self {
        let (delayed, ones) = ([Frame::ZERO; LOOK_AHEAD], [1.0; LOOK_AHEAD]);
        Self { delayed, allowed: ones, least: ones, at: 0, gain: 1.0, held_for: 0.0, busy_for: 0 }
    }
}

impl Effect for Limiter {
    fn process(&mut self, frames: &mut [Frame], dt: f64, _: &Info) {
        let dt = dt as f32;
        for frame in frames {
            let peak = frame.left.abs().max(frame.right.abs());
            let needed = CEILING / peak.max(CEILING);
            let is_near_the_ceiling = needed < 1.0 && needed < self.gain * 1.02;
            self.held_for =
                if is_near_the_ceiling { HOLD_SECONDS } else { (self.held_for - dt).max(0.0) };
            let rise = if self.held_for > 0.0 { 1.0 } else { 1.0 + RECOVERY * dt };
            self.gain = needed.min(self.gain * rise);
            if self.gain < 1.0 {
                self.busy_for = 2 * LOOK_AHEAD;
            }
            let mut gain = 1.0;
            if self.busy_for > 0 {
                self.busy_for -= 1;
                self.allowed[self.at] = self.gain;
                self.least[self.at] = self.allowed.iter().copied().fold(1.0, f32::min);
                gain = self.least.iter().sum::<f32>() / LOOK_AHEAD as f32;
            }
            self.delayed[self.at] = *frame;
            self.at = (self.at + 1) % LOOK_AHEAD;
            *frame = self.delayed[self.at] * gain;
        }
    }
}
