//! Files that touch no disk.

use std::collections::BTreeMap;
use std::io::{self, Cursor, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::source::respelt;
use super::{FileSource, Store};

/// Files in memory, as a [`FileSource`] or a [`Store`]: for tests, and for assets built into the
/// program. Clones share the files, so a test can keep one and edit them while the game runs.
///
/// ```
/// use playhouse_kernel::files::{FileSource, MemoryFiles};
///
/// let files = MemoryFiles::new().with("notes/first.txt", "Hello");
/// assert_eq!(files.read("notes/first.txt")?, b"Hello");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles(Arc<Mutex<Files>>);

#[derive(Debug, Default)]
struct Files {
    /// Each file's content, and the count of writes when it was written.
    by_path: BTreeMap<PathBuf, (Arc<[u8]>, u64)>,
    writes: u64,
}

fn missing() -> io::Error {
    io::Error::new(ErrorKind::NotFound, "there is no such file in memory")
}

impl MemoryFiles {
    /// No files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file.
    #[must_use]
    pub fn with(self, path: impl Into<PathBuf>, content: impl AsRef<[u8]>) -> Self {
        self.insert(path, content);
        self
    }

    /// Adds or replaces a file.
    pub fn insert(&self, path: impl Into<PathBuf>, content: impl AsRef<[u8]>) {
        let Files { by_path, writes } = &mut *self.files();
        *writes += 1;
        by_path.insert(path.into(), (content.as_ref().into(), *writes));
    }

    fn content(&self, path: &Path) -> io::Result<Arc<[u8]>> {
        self.files().by_path.get(path).map(|file| file.0.clone()).ok_or_else(missing)
    }

    fn files(&self) -> MutexGuard<'_, Files> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl FileSource for MemoryFiles {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        Ok(self.content(path.as_ref())?.to_vec())
    }

    fn version(&self, path: &str) -> Option<u64> {
        Some(self.files().by_path.get(Path::new(path))?.1)
    }

    fn true_spelling(&self, path: &str) -> Option<String> {
        let files = self.files();
        let is_missing = !files.by_path.contains_key(Path::new(path));
        is_missing.then(|| respelt(files.by_path.keys().filter_map(|it| it.to_str()), path))?
    }
}

impl Store for MemoryFiles {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(Cursor::new(self.content(path)?)))
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.insert(path, bytes);
        Ok(())
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        self.files().by_path.remove(path).map(drop).ok_or_else(missing)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let files = self.files();
        Ok(files.by_path.keys().filter(|path| path.parent() == Some(folder)).cloned().collect())
    }
}
