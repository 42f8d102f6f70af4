//! When the next frame runs, and whether it is drawn.

#![cfg_attr(
    target_family = "wasm",
    expect(dead_code, reason = "a browser watches the monitor itself")
)]

use std::time::Duration;

use playhouse_kernel::Instant;
use winit::window::Window;

use crate::settings::Settings;

/// No event says that a monitor's mode has changed, so its rate is read this often.
const RATE_CHECK: Duration = Duration::from_millis(500);

#[derive(Debug)]
pub(super) struct Pace {
    pub next_frame: Instant,
    next_picture: Instant,
    next_rate_check: Instant,
    /// The monitor's frames in a second.
    rate: f64,
}

impl Pace {
    /// What a monitor's rate is taken to be while it is not known.
    pub const USUAL_RATE: f64 = 60.0;

    pub fn new(now: Instant, rate: f64) -> Self {
        Self { next_frame: now, next_picture: now, next_rate_check: now, rate }
    }

    /// The most pictures that can be shown in a second.
    pub fn most_pictures(&self, settings: &Settings) -> f64 {
        if settings.vsync { self.rate } else { f64::INFINITY }
    }

    /// Keeps up with the monitor that the window is on. On Wayland a new window is on none yet.
    pub fn watch_monitor(&mut self, window: &Window, now: Instant) {
        if now >= self.next_rate_check {
            self.next_rate_check = now + RATE_CHECK;
            let millihertz = window.current_monitor().and_then(|it| it.refresh_rate_millihertz());
            let rate = millihertz.map(|rate| f64::from(rate) / 1e3);
            self.rate = rate.filter(|&rate| rate >= 20.0).unwrap_or(Self::USUAL_RATE);
        }
    }

    /// Plans the frame after the one that began at `now`, and says whether to draw this one. `due`
    /// is when the game's own clock wants the next, if it has a say.
    pub fn plan(
        &mut self,
        settings: &Settings,
        hidden: bool,
        due: Option<Instant>,
        now: Instant,
    ) -> bool {
        let cap =
            Duration::from_secs_f64(settings.frame_cap.map_or(0.0, |cap| f64::from(cap).recip()));
        let Some(due) = due else {
            // A little fast, so that where presenting waits for the monitor, it alone sets the pace.
            let refresh = Duration::from_secs_f64(0.97 / self.rate);
            let interval = if settings.vsync || hidden { cap.max(refresh) } else { cap };
            self.next_frame = (self.next_frame + interval).max(now);
            return true;
        };
        // A paced clock must have all its frames, or the game would slow down. A cap skips pictures.
        self.next_frame = due;
        let draws = now + cap / 4 >= self.next_picture;
        if draws {
            self.next_picture = (self.next_picture + cap).max(now);
        }
        draws
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Clock;

    /// The frames and the pictures in ten seconds, if none takes more than a millisecond.
    fn count(change: impl FnOnce(&mut Settings), paced: Option<Duration>) -> [u32; 2] {
        let (mut settings, start) = (Settings::default(), Clock::now());
        change(&mut settings);
        let (mut pace, mut now, mut counts) = (Pace::new(start, Pace::USUAL_RATE), start, [0, 0]);
        while now < start + Duration::from_secs(10) {
            counts[0] += 1;
            counts[1] += u32::from(pace.plan(&settings, false, paced.map(|it| now + it), now));
            now = pace.next_frame.max(now + Duration::from_millis(1));
        }
        counts
    }

    #[test]
    fn frames_keep_to_the_slower_of_the_monitor_and_the_cap() {
        assert_eq!(count(|_| {}, None), [619, 619]);
        assert_eq!(count(|it| it.frame_cap = Some(25), None), [250, 250]);
        assert_eq!(count(|it| it.frame_cap = Some(200), None), [619, 619]);
        assert_eq!(count(|it| (it.vsync, it.frame_cap) = (false, Some(200)), None), [2000, 2000]);
        assert_eq!(count(|it| it.vsync = false, None), [10_000, 10_000]);
    }

    #[test]
    fn a_cap_leaves_a_paced_clock_all_its_frames() {
        let paced = Some(Duration::from_millis(20));
        assert_eq!(count(|it| it.frame_cap = Some(25), paced), [500, 250]);
        assert_eq!(count(|it| it.frame_cap = Some(50), paced), [500, 500]);
    }
}
