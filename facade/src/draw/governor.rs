//! Giving up quality, and taking it back, to hold a frame rate.

#![cfg_attr(not(feature = "window"), allow(dead_code, reason = "only a window times its frames"))]

use std::time::Duration;

use playhouse_math::float::powf;

/// What is left of the player's quality.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Allowance {
    pub render_scale: f32,
    pub ambient_occlusion: bool,
    pub multisampling: bool,
}

/// From the best to the cheapest. Each step takes about a quarter less time than the one before.
const STEPS: [Allowance; 9] = {
    const fn step(render_scale: f32, ambient_occlusion: bool, multisampling: bool) -> Allowance {
        Allowance { render_scale, ambient_occlusion, multisampling }
    }
    [
        step(1.0, true, true),
        step(1.0, false, true),
        step(0.85, false, true),
        step(0.72, false, true),
        step(0.6, false, true),
        step(0.5, false, true),
        step(0.5, false, false),
        step(0.42, false, false),
        step(0.35, false, false),
    ]
};

/// What a frame's time is multiplied by, at most, for a step up.
const GROWTH: f32 = 1.3;
/// Frames are judged once they add up to this many seconds, and to `FEWEST_FRAMES`.
const PERIOD: f32 = 0.3;
/// So many that one hitch, as when a level opens, is outvoted.
const FEWEST_FRAMES: usize = 5;
/// The seconds of frames with time to spare before a step up. They double when one has failed.
const PATIENCE: std::ops::Range<f32> = 1.5..60.0;

/// What is known of the time that a frame took.
#[derive(Clone, Copy, Debug)]
pub(crate) enum FrameTime {
    /// All of it was work, so it shows how much there is to spare.
    Exact(Duration),
    /// It may include a wait for the monitor, so only a trial shows whether there is any.
    AtMost(Duration),
}

#[derive(Debug, Default)]
pub(super) struct Governor {
    step: usize,
    /// In seconds, of the frames that have not been judged.
    times: Vec<f32>,
    /// For how many seconds frames have had time to spare.
    calm: f32,
    /// How many steps up in a row had to be taken back.
    failures: f32,
    /// Whether the latest change was a step up.
    on_trial: bool,
}

impl Governor {
    pub fn allowance(&self) -> Allowance {
        STEPS[self.step]
    }

    /// Takes note of a frame of a game that wants `rate` of them in a second.
    pub fn note(&mut self, time: FrameTime, rate: f32) {
        let (FrameTime::Exact(length) | FrameTime::AtMost(length)) = time;
        self.times.push(length.as_secs_f32());
        let period: f32 = self.times.iter().sum();
        if period < PERIOD || self.times.len() < FEWEST_FRAMES {
            return;
        }
        self.times.sort_by(f32::total_cmp);
        let load = self.times[(self.times.len() - 1) * 3 / 4] * rate;
        self.times.clear();

        let (is_slow, has_room) = match time {
            FrameTime::Exact(_) => (load > 0.88, load * GROWTH < 0.85),
            FrameTime::AtMost(_) => (load > 1.1, true),
        };
        self.calm = if has_room && !is_slow { self.calm + period } else { 0.0 };
        if is_slow {
            let steps = if load > GROWTH * GROWTH && !self.on_trial { 2 } else { 1 };
            self.step = (self.step + steps).min(STEPS.len() - 1);
            self.failures += f32::from(std::mem::take(&mut self.on_trial));
        } else if self.calm >= (PATIENCE.start * powf(2.0, self.failures)).min(PATIENCE.end) {
            if self.on_trial {
                self.failures = 0.0;
            }
            (self.on_trial, self.step, self.calm) =
                (self.step > 0, self.step.saturating_sub(1), 0.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plays for some seconds on a machine whose best picture takes `best` ms, and gives the share
    /// of that time which went to frames slower than `rate`. With `vsync` a frame waits for 60 Hz.
    fn play(governor: &mut Governor, seconds: f32, best: f32, rate: f32, vsync: bool) -> f32 {
        let (mut now, mut late) = (0.0, 0.0);
        while now < seconds {
            let work = best / 1e3 * powf(0.8, governor.step as f32);
            let length = if vsync { (work * 60.0).ceil() / 60.0 } else { work };
            let time = if vsync { FrameTime::AtMost } else { FrameTime::Exact };
            governor.note(time(Duration::from_secs_f32(length)), rate);
            now += length;
            late += if length * rate > 1.01 { length } else { 0.0 };
        }
        late / now
    }

    #[test]
    fn a_slow_machine_settles_on_the_best_step_that_holds_the_rate() {
        for (best, step) in [(10.0, 0), (28.0, 0), (35.0, 1), (60.0, 4), (130.0, 7), (900.0, 8)] {
            let mut governor = Governor::default();
            play(&mut governor, 15.0, best, 30.0, false);
            assert_eq!(governor.step, step, "at {best} ms");
            play(&mut governor, 60.0, best, 30.0, false);
            assert_eq!(governor.step, step, "it stays, at {best} ms");
        }
    }

    #[test]
    fn quality_comes_back_when_the_scene_gets_lighter() {
        for vsync in [false, true] {
            let mut governor = Governor::default();
            play(&mut governor, 5.0, 90.0, 30.0, vsync);
            assert!(governor.allowance().render_scale < 0.7);
            play(&mut governor, 20.0, 12.0, 30.0, vsync);
            assert_eq!(governor.allowance(), STEPS[0]);
        }
    }

    #[test]
    fn trials_behind_a_monitor_become_rare() {
        let mut governor = Governor::default();
        play(&mut governor, 120.0, 30.0, 60.0, true);
        assert!(play(&mut governor, 600.0, 30.0, 60.0, true) < 0.01);
        assert!((2..=3).contains(&governor.step));
    }

    #[test]
    fn a_hitch_costs_no_quality() {
        let mut governor = Governor::default();
        for frame in 0..1000 {
            let length = Duration::from_millis(if frame % 50 == 0 { 2000 } else { 10 });
            governor.note(FrameTime::Exact(length), 30.0);
            assert_eq!(governor.step, 0);
        }
    }
}
