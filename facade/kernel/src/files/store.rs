//! The trait of places that the player's files are kept in.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// A place for the player's own files, such as saved games. It may be used from several threads.
pub trait Store: Send + Sync + 'static {
    /// Opens a file for reading.
    ///
    /// # Errors
    /// [`NotFound`](io::ErrorKind::NotFound) if there is none, or if it cannot be read.
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>>;

    /// Makes or replaces a file in one step, so that a failure or a crash leaves the old one whole.
    ///
    /// # Errors
    /// If it cannot be written.
    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()>;

    /// Deletes a file.
    ///
    /// # Errors
    /// [`NotFound`](io::ErrorKind::NotFound) if there is none, or if it cannot be deleted.
    fn remove(&self, path: &Path) -> io::Result<()>;

    /// The paths of the files directly in `folder`, sorted. A missing folder has none.
    ///
    /// # Errors
    /// If the folder cannot be read.
    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>>;
}
