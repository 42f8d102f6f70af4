//! How long the latest frames took.

use std::collections::VecDeque;
use std::time::Duration;

/// Seconds of the clock that the samples cover.
const WINDOW: f64 = 10.0;
const MOST_SAMPLES: usize = 2048;

/// Milliseconds of real work in a frame, simulating and drawing, over the last 10 seconds of the
/// game's clock and at most 2,048 frames. All are 0 before the first frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FrameTimes {
    /// The mean.
    pub mean: f32,
    /// What 95% of the frames stayed within.
    pub p95: f32,
    /// What 99% of the frames stayed within.
    pub p99: f32,
    /// Frames in a second. Each counts for its length on the game's clock, or its work if longer.
    pub rate: f32,
}

#[derive(Debug, Default)]
pub(crate) struct Timings {
    /// Each frame's length in seconds and its work in milliseconds.
    samples: VecDeque<(f64, f32)>,
    covered: f64,
}

impl Timings {
    pub fn add_frame(&mut self, seconds: f64, work: Duration) {
        self.covered += seconds;
        while (self.covered > WINDOW || self.samples.len() == MOST_SAMPLES)
            && let Some((oldest, _)) = self.samples.pop_front()
        {
            self.covered -= oldest;
        }
        self.samples.push_back((seconds, work.as_secs_f32() * 1e3));
    }

    /// Adds to the work of the latest frame.
    pub fn add_work(&mut self, work: Duration) {
        if let Some(latest) = self.samples.back_mut() {
            latest.1 += work.as_secs_f32() * 1e3;
        }
    }

    pub fn milliseconds(&self) -> impl DoubleEndedIterator<Item = f32> + Clone {
        self.samples.iter().map(|sample| sample.1)
    }

    pub fn summary(&self) -> FrameTimes {
        let mut sorted: Vec<f32> = self.milliseconds().collect();
        sorted.sort_by(f32::total_cmp);
        let count = sorted.len();
        if count == 0 {
            return FrameTimes::default();
        }
        let percentile = |percent: usize| sorted[(percent * count).div_ceil(100) - 1];
        // A clock cuts a slow frame short, which must not flatter the rate.
        let spent: f64 = self.samples.iter().map(|it| it.0.max(f64::from(it.1) / 1e3)).sum();
        FrameTimes {
            mean: sorted.iter().sum::<f32>() / count as f32,
            p95: percentile(95),
            p99: percentile(99),
            rate: if spent > 1e-9 { (count as f64 / spent) as f32 } else { 0.0 },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_by_rank_over_the_last_ten_seconds() {
        let mut timings = Timings::default();
        assert_eq!(timings.summary(), FrameTimes::default());
        (0..50).for_each(|_| timings.add_frame(0.125, Duration::from_secs(900)));
        (1..=80).for_each(|seconds| timings.add_frame(0.125, Duration::from_secs(seconds)));
        assert_eq!(
            timings.summary(),
            FrameTimes { mean: 40_500.0, p95: 76_000.0, p99: 80_000.0, rate: 80.0 / 3240.0 }
        );
        (0..80).for_each(|_| timings.add_frame(0.125, Duration::from_millis(1)));
        assert_eq!(timings.summary().rate, 8.0);
    }
}
