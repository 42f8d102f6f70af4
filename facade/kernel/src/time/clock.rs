//! Where a frame's length comes from.

use std::time::Duration;

use playhouse_math::Rng;

use super::Instant;
use crate::EngineError;

/// Decides how many seconds each frame stands for.
///
/// A window runs on [`Clock::wall`] and a headless engine on `Clock::constant(1.0 / 60.0)`, unless
/// the builder's [`clock`](crate::KernelBuilder::clock) says otherwise. The scripted clocks
/// depend on the frame number alone, so they go on correctly from a saved game.
#[derive(Clone, Debug)]
pub struct Clock(Kind);

#[derive(Clone, Debug)]
enum Kind {
    Wall { longest: f64, last: Option<Instant> },
    Paced { interval: f64, resync_after: u32, due: Option<Instant> },
    Sequence(Vec<f64>),
    Jitter { min: f64, max: f64, seed: u64 },
}

impl Clock {
    /// The most seconds that a frame may stand for: a year.
    pub const LONGEST_FRAME: f64 = 365.0 * 24.0 * 3600.0;

    /// The length of a frame in a headless game, in seconds.
    pub const HEADLESS_FRAME: f64 = 1.0 / 60.0;

    /// Real time, with frames cut to 0.1 s so that a stall is no leap. The first frame is 0.
    pub fn wall() -> Self {
        Self::wall_capped(0.1)
    }

    /// Real time, with frames cut to `longest` seconds.
    pub fn wall_capped(longest: f64) -> Self {
        Self(Kind::Wall { longest, last: None })
    }

    /// Frames of exactly `1 / rate` seconds, each held back until it is due in real time.
    ///
    /// More than 4 frames behind, it gives up catching up and starts its schedule again.
    pub fn paced(rate: f64) -> Self {
        Self::paced_with_resync(rate, 4)
    }

    /// Like [`paced`](Self::paced), starting again when more than `frames` behind.
    pub fn paced_with_resync(rate: f64, frames: u32) -> Self {
        Self(Kind::Paced { interval: rate.recip(), resync_after: frames, due: None })
    }

    /// Every frame is `seconds` long, however long it really takes.
    pub fn constant(seconds: f64) -> Self {
        Self::sequence([seconds])
    }

    /// Frames take their lengths in seconds from the list, over and over.
    pub fn sequence(seconds: impl IntoIterator<Item = f64>) -> Self {
        Self(Kind::Sequence(seconds.into_iter().collect()))
    }

    /// Frames of seeded random lengths from `min` to `max` seconds, to test a game on a rough machine.
    pub fn jitter(min: f64, max: f64, seed: u64) -> Self {
        Self(Kind::Jitter { min, max, seed })
    }

    /// The real time. It is for presentation and for timing work: the simulation must not read it.
    #[allow(
        clippy::disallowed_methods,
        reason = "real time enters the game only as a recorded length"
    )]
    pub fn now() -> Instant {
        Instant::now()
    }

    pub(crate) fn check(&self) -> Result<(), EngineError> {
        let refuse = |what, problem: String| Err(EngineError::Setting { what, problem });
        let length = |what, seconds: f64| {
            if seconds > 0.0 && seconds <= Self::LONGEST_FRAME {
                return Ok(());
            }
            refuse(what, format!("has frames of {seconds} s; use more than 0 and at most a year"))
        };
        match self.0 {
            Kind::Wall { longest, .. } => length("the wall clock", longest),
            Kind::Paced { resync_after: 0, .. } => {
                refuse("the paced clock", "starts again after 0 frames; use 1 or more".into())
            }
            Kind::Paced { interval, .. } => length("the paced clock", interval),
            Kind::Sequence(ref list) if list.is_empty() => {
                refuse("the scripted clock", "has no frames; list at least one length".into())
            }
            Kind::Sequence(ref list) => {
                list.iter().try_for_each(|&s| length("the scripted clock", s))
            }
            Kind::Jitter { min, max, .. } if max < min => {
                refuse("the jitter clock", format!("has max {max} below min {min}; swap them"))
            }
            Kind::Jitter { min, max, .. } => {
                length("the jitter clock", min).and(length("the jitter clock", max))
            }
        }
    }

    /// The length of the frame after `frames_run` frames, or `None` if it is not due yet.
    pub(crate) fn poll(&mut self, frames_run: u64, now: Instant) -> Option<f64> {
        match &mut self.0 {
            Kind::Wall { longest, last } => {
                let since = now.saturating_duration_since(last.replace(now).unwrap_or(now));
                Some(since.as_secs_f64().min(*longest))
            }
            Kind::Paced { interval, resync_after, due } => {
                let due = due.get_or_insert(now);
                let late = now.checked_duration_since(*due)?;
                if late.as_secs_f64() > *interval * f64::from(*resync_after) {
                    *due = now;
                }
                *due += Duration::from_secs_f64(*interval);
                Some(*interval)
            }
            Kind::Sequence(list) => Some(list[(frames_run % list.len() as u64) as usize]),
            Kind::Jitter { min, max, seed } => {
                let mut rng = Rng::new(Rng::new(*seed).next_u64() ^ frames_run);
                Some(*min + (*max - *min) * rng.next_f64())
            }
        }
    }

    /// When the next frame is due, if the clock holds frames back.
    pub(crate) fn due(&self) -> Option<Instant> {
        match self.0 {
            Kind::Paced { due, .. } => due,
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn poll_at(mut clock: Clock, milliseconds: &[u64]) -> Vec<Option<f64>> {
        let start = Clock::now();
        milliseconds.iter().map(|&ms| clock.poll(0, start + Duration::from_millis(ms))).collect()
    }

    #[test]
    fn the_wall_clock_starts_at_zero_and_cuts_stalls() {
        assert_eq!(poll_at(Clock::wall(), &[0, 20, 5000]), [Some(0.0), Some(0.02), Some(0.1)]);
    }

    #[test]
    fn the_paced_clock_declines_early_polls_and_catches_up_only_a_little() {
        let frame = Some(0.1);
        assert_eq!(poll_at(Clock::paced(10.0), &[0, 50, 100, 199]), [frame, None, frame, None]);
        assert_eq!(poll_at(Clock::paced(10.0), &[0, 250, 250, 250]), [frame, frame, frame, None]);
        assert_eq!(poll_at(Clock::paced(10.0), &[0, 900, 900, 1000]), [frame, frame, None, frame]);
    }
}
