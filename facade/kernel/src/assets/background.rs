//! Loading on another thread, with results that land on a definite frame.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock, mpsc};

use playhouse_components::Result;
use serde::{Deserialize, Serialize};

use super::AssetEvent;

type Outcome = Arc<OnceLock<Result<(), String>>>;
type Job = Box<dyn FnOnce() + Send>;

/// How far the background loads have come, counted since there last were none under way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LoadProgress {
    /// How many have loaded.
    pub loaded: u32,
    /// How many have failed.
    pub failed: u32,
    /// How many were asked for.
    pub total: u32,
}

impl LoadProgress {
    /// Whether none is under way.
    pub fn is_done(&self) -> bool {
        self.loaded.saturating_add(self.failed) >= self.total
    }

    /// The share that is over, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        if self.is_done() { 1.0 } else { (self.loaded + self.failed) as f32 / self.total as f32 }
    }
}

/// Which loads land at the start of a frame.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Landing<'a> {
    /// Those that have finished.
    Finished,
    /// All, waiting for them, so that a test does not depend on the disk's speed.
    All,
    /// Those that did when the frame was recorded, waiting for them.
    Recorded(&'a [String]),
}

/// What a game can know of its background loads, and so what is saved.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct LoadState {
    pub(crate) pending: Vec<String>,
    pub(super) ready: BTreeSet<String>,
    pub(super) progress: LoadProgress,
}

#[derive(Debug, Default)]
pub(super) struct Background {
    pub state: LoadState,
    outcomes: BTreeMap<String, Outcome>,
    worker: Option<mpsc::Sender<Job>>,
}

impl Background {
    pub fn request(&mut self, path: String, load: impl FnOnce() -> Result + Send + 'static) {
        if self.outcomes.contains_key(&path) {
            return;
        }
        if self.state.pending.is_empty() {
            self.state.progress = LoadProgress::default();
        }
        self.state.progress.total += 1;
        self.state.pending.push(path.clone());
        self.start(path, load);
    }

    /// Forgets the loads under way, which a loaded game replaces with its own.
    pub fn abandon(&mut self) {
        self.outcomes.clear();
    }

    pub fn start(&mut self, path: String, load: impl FnOnce() -> Result + Send + 'static) {
        let outcome = Outcome::default();
        self.outcomes.insert(path, outcome.clone());
        let job: Job = Box::new(move || {
            outcome.get_or_init(|| load().map_err(|error| error.to_string()));
        });
        let worker = self.worker.get_or_insert_with(|| {
            let (sender, jobs) = mpsc::channel::<Job>();
            let thread = std::thread::Builder::new().name("playhouse-assets".into());
            // A thread that cannot start drops its receiver, and the jobs then run right here.
            let _ = thread.spawn(move || jobs.into_iter().for_each(|job| job()));
            sender
        });
        if let Err(mpsc::SendError(job)) = worker.send(job) {
            job();
        }
    }

    pub fn land(&mut self, landing: Landing<'_>) -> Vec<AssetEvent> {
        let mut events = Vec::new();
        let LoadState { pending, ready, progress } = &mut self.state;
        pending.retain(|path| {
            let outcome = self.outcomes.get(path).and_then(|outcome| match landing {
                Landing::Finished => outcome.get(),
                Landing::Recorded(paths) if !paths.contains(path) => None,
                Landing::All | Landing::Recorded(_) => Some(outcome.wait()),
            });
            match outcome.cloned() {
                None => return true,
                Some(Ok(())) => {
                    progress.loaded = progress.loaded.saturating_add(1);
                    ready.insert(path.clone());
                    events.push(AssetEvent::Loaded(path.clone()));
                }
                Some(Err(cause)) => {
                    progress.failed = progress.failed.saturating_add(1);
                    events.push(AssetEvent::Failed { path: path.clone(), cause });
                }
            }
            self.outcomes.remove(path);
            false
        });
        events
    }
}
