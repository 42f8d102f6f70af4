//! The captured mouse: holding the cursor, and making motion of whatever the system reports.

use std::time::{Duration, Instant};

use playhouse_math::{Vec2, vec2};
use winit::dpi::PhysicalPosition;
use winit::window::{CursorGrabMode, Window};

/// Hides and holds the cursor, or lets it go. Returns whether it is held.
pub(super) fn capture(window: &Window, wanted: bool) -> bool {
    if wanted {
        // Windows and macOS lock the cursor where it stands, which may be over another program, so
        // that a click would go there. Wayland refuses this, and locks only within the window.
        let size = window.inner_size();
        _ = window.set_cursor_position(PhysicalPosition::new(size.width / 2, size.height / 2));
    }
    // Each platform has one of the two ways. A window that is not on screen yet refuses both.
    let modes: &[_] = if wanted {
        &[CursorGrabMode::Locked, CursorGrabMode::Confined]
    } else {
        &[CursorGrabMode::None]
    };
    let held = modes.iter().any(|&mode| window.set_cursor_grab(mode).is_ok()) && wanted;
    window.set_cursor_visible(!held);
    held
}

/// A report this far from zero, to the right and down, may be a place rather than a motion.
const FAR: f32 = 300.0;
/// Places follow each other to within this share of their distance from zero. A hand is less steady.
const STEADY: f32 = 0.05;
/// This many such reports in a row are taken for places.
const PROOF: usize = 3;
/// How long doubtful reports are held back for the next one.
const PATIENCE: Duration = Duration::from_millis(100);
/// No mouse moves this far in one report, and no screen is this wide in pixels.
const HUGE: f32 = 8192.0;
/// Windows and tablets give places from 0 to this, across the screen.
const RANGE: f32 = 65_535.0;

/// Turns raw mouse reports into motion. Remote desktops and virtual machines report the pointer's
/// place instead, and winit passes that on as if it were motion, which would spin the camera.
#[derive(Debug, Default)]
pub(super) struct MotionFilter {
    /// The reports that are held back as doubtful, and when the latest came.
    doubtful: Vec<Vec2>,
    doubted_at: Option<Instant>,
    /// The latest report, while they are known to be places.
    place: Option<Vec2>,
    /// Whether places run to [`RANGE`], rather than count pixels.
    is_ranged: bool,
}

impl MotionFilter {
    /// The motion that a report stands for, on a screen of this size in pixels.
    pub fn report(&mut self, report: Vec2, screen: Vec2, now: Instant) -> Vec2 {
        self.is_ranged |= cfg!(windows) || report.max() > HUGE;
        // A real mouse soon gives itself away, with a report that is negative or small.
        if let Some(last) = self.place.take().filter(|_| report.min() >= 0.0 && report.max() > 50.0)
        {
            self.place = Some(report);
            let pixel = if self.is_ranged { screen / RANGE } else { vec2(1.0, 1.0) };
            let motion = (report - last).component_mul(&pixel);
            // A leap is the pointer coming back on the other side.
            return if motion.amax() < screen.min() / 3.0 { motion } else { Vec2::zeros() };
        }
        if report.min() <= 0.0 || report.max() < FAR {
            return self.release() + report;
        }
        let is_steady = |last: &Vec2| (report - last).amax() <= STEADY * report.max();
        let motion =
            if self.doubtful.last().is_none_or(is_steady) { Vec2::zeros() } else { self.release() };
        self.doubtful.push(report);
        self.doubted_at = Some(now);
        if self.doubtful.len() == PROOF {
            self.doubtful.clear();
            self.place = Some(report);
        }
        motion
    }

    /// What was held back in doubt, once nothing has followed it for a while.
    pub fn overdue(&mut self, now: Instant) -> Vec2 {
        let is_due = self.doubted_at.take_if(|at| now - *at >= PATIENCE).is_some();
        if is_due { self.release() } else { Vec2::zeros() }
    }

    fn release(&mut self) -> Vec2 {
        self.doubtful.drain(..).filter(|report| report.max() <= HUGE).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Clock;

    /// The whole motion that the reports stand for, on a screen of 1920 by 1080.
    fn total(reports: &[[f32; 2]]) -> Vec2 {
        let (mut filter, now) = (MotionFilter::default(), Clock::now());
        let each = |&report: &[f32; 2]| filter.report(report.into(), vec2(1920.0, 1080.0), now);
        let sum: Vec2 = reports.iter().map(each).sum();
        sum + filter.overdue(now + PATIENCE)
    }

    #[test]
    fn a_real_mouse_loses_no_motion_even_in_a_flick() {
        let flick =
            [[3.0, -1.0], [350.0, 20.0], [600.0, 45.0], [420.0, 9.0], [-2.0, 0.0], [500.0, 1.0]];
        assert_eq!(total(&flick), vec2(1871.0, 74.0));
    }

    #[test]
    fn places_across_the_whole_range_become_pixels_of_motion() {
        let places: Vec<_> =
            (0..13).map(|step| [32_000.0 + 341.33 * step as f32, 30_000.0]).collect();
        assert!((total(&places) - vec2(100.0, 0.0)).amax() < 0.1, "{}", total(&places));
    }

    #[test]
    fn a_lone_place_and_a_leap_turn_nothing() {
        assert_eq!(total(&[[32_000.0, 30_000.0]]), Vec2::zeros());
        let leap = [[60_000.0, 9000.0], [60_000.0, 9000.0], [60_000.0, 9000.0], [900.0, 9000.0]];
        assert_eq!(total(&leap), Vec2::zeros());
    }

    #[test]
    fn a_real_mouse_takes_over_from_places() {
        let places = [[32_000.0, 30_000.0]; 3];
        assert_eq!(total(&[&places[..], &[[4.0, 2.0], [-1.0, 7.0]]].concat()), vec2(3.0, 9.0));
    }
}
