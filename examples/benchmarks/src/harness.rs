//! Interleaved timing, and what a case reports.

use std::fmt;
use std::time::Instant;

use serde_json::{Value, json};

/// What a case returns. It fails when its sides did not compute the same result.
pub type Result<T = Outcome> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A case's name and the function that measures it.
pub type Case = (&'static str, fn() -> Result);

/// The milliseconds that `work` takes.
pub fn time<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    let result = std::hint::black_box(work());
    let elapsed = start.elapsed();
    drop(result);
    elapsed.as_secs_f64() * 1e3
}

/// The median milliseconds of each side over `rounds` rounds, after one round to warm up.
///
/// A side returns its own [`time`], so it can leave its set-up out. The sides take turns, and each
/// round starts with another, so that drift and warm caches favour none.
pub fn race<const N: usize>(rounds: usize, sides: [&mut dyn FnMut() -> f64; N]) -> [f64; N] {
    let mut samples = [const { Vec::new() }; N];
    for round in 0..=rounds {
        for side in (0..N).map(|turn| (round + turn) % N) {
            let ms = sides[side]();
            if round > 0 {
                samples[side].push(ms);
            }
        }
    }
    samples.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    })
}

/// Fails the case unless two sides agree on `what`.
pub fn agree<T: PartialEq + fmt::Debug>(what: &str, ours: T, theirs: T) -> Result<()> {
    if ours == theirs {
        return Ok(());
    }
    Err(format!("the sides disagree on {what}: {ours:?} and {theirs:?}").into())
}

/// The medians of one case.
#[derive(Debug)]
pub struct Outcome {
    ours_ms: f64,
    peers: Vec<(&'static str, f64)>,
    notes: Vec<String>,
}

impl Outcome {
    /// Our median, in milliseconds.
    pub fn new(ours_ms: f64) -> Self {
        Self { ours_ms, peers: Vec::new(), notes: Vec::new() }
    }

    /// Adds a peer's median. The ratio is taken against the fastest peer.
    pub fn peer(mut self, name: &'static str, ms: f64) -> Self {
        self.peers.push((name, ms));
        self.peers.sort_by(|a, b| a.1.total_cmp(&b.1));
        self
    }

    /// States how the time grows at ten times the usual size.
    pub fn growth(self, tenfold_ms: f64) -> Self {
        let growth = tenfold_ms / self.ours_ms;
        self.note(format!("{growth:.1}x the time at 10x the size"))
    }

    /// Adds another measured fact to the printed line.
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// The case's entry in the JSON report.
    pub fn row(&self, group: &str, case: &str) -> Value {
        let peer = self.peers.first();
        json!({
            "group": group,
            "case": case,
            "ours_ms": self.ours_ms,
            "peer": peer.map(|peer| peer.0),
            "peer_ms": peer.map(|peer| peer.1),
            "ratio": peer.map(|peer| peer.1 / self.ours_ms),
        })
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:>10.4} ms", self.ours_ms)?;
        if let Some((_, fastest)) = self.peers.first() {
            write!(f, "  ratio {:.2}", fastest / self.ours_ms)?;
        }
        self.peers.iter().try_for_each(|(name, ms)| write!(f, "; {name} {ms:.4} ms"))?;
        self.notes.iter().try_for_each(|note| write!(f, "; {note}"))
    }
}
