//! How much history is kept, and what is done with it.

use std::path::PathBuf;

use playhouse_components::Result;

use crate::Key;

/// The last seconds of play, for the builder's [`history`](crate::EngineBuilder::history).
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct History {
    pub(super) seconds: f64,
    pub(super) megabytes: usize,
    pub(super) folder: Option<PathBuf>,
    pub(super) key: Option<Key>,
}

impl Default for History {
    fn default() -> Self {
        Self { seconds: 30.0, megabytes: 256, folder: None, key: Some(Key::F12) }
    }
}

impl History {
    /// How far back it reaches, from 1 to 600 seconds. Default: 30.
    pub fn seconds(self, seconds: f64) -> Self {
        Self { seconds, ..self }
    }

    /// The most that it holds, from 1 to 16,384 megabytes, with each copy of the state counted at the
    /// size of a saved game. To keep to that it holds fewer copies, but never fewer than two. Default: 256.
    pub fn megabytes(self, megabytes: usize) -> Self {
        Self { megabytes, ..self }
    }

    /// Writes it as a replay into this folder of the [store](crate::EngineBuilder::store) when a frame
    /// fails, and when the player presses the [`report_key`](Self::report_key). Default: never.
    pub fn bug_reports(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }

    /// The key that writes a bug report, if any does. Default: F12.
    pub fn report_key(self, key: Option<Key>) -> Self {
        Self { key, ..self }
    }

    pub(super) fn check(&self) -> Result {
        let Self { seconds, megabytes, .. } = self;
        if !(1.0..=600.0).contains(seconds) {
            return Err(format!("the history's length is {seconds} s; use 1 to 600").into());
        }
        if !(1..=16_384).contains(megabytes) {
            return Err(format!("the history's memory is {megabytes} MB; use 1 to 16384").into());
        }
        Ok(())
    }
}
