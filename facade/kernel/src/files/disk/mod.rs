//! The player's files, where the platform keeps them.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;

use std::path::{Path, PathBuf};

/// The file system, as a [`Store`](super::Store).
///
/// A file is written as a draft beside its place, synced, and renamed. Drafts that a killed
/// process left behind are cleared by the next write to that folder. On Windows a file that
/// another program holds open is waited for, two and a half seconds at most.
///
/// In a browser it is the storage of the page that `cargo playhouse web` writes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Disk {
    base: PathBuf,
}

impl Disk {
    /// Relative paths start from the working directory.
    pub fn new() -> Self {
        Self::default()
    }

    /// Relative paths start from `folder`, which is made when it is first written to.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self { base: folder.into() }
    }

    fn locate(&self, path: &Path) -> PathBuf {
        Path::new(".").join(&self.base).join(path)
    }
}
