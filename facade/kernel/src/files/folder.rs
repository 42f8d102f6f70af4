//! Assets in a folder.

use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};

use super::source::{FileSource, normalize_path, read_limited};

/// A folder of assets. No path or symbolic link leads out of it, and files may be up to 2 GiB.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Folder(PathBuf);

impl Folder {
    /// The files under `folder`, which need not exist yet.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self(folder.into())
    }
}

impl FileSource for Folder {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let folder = Path::new(".").join(&self.0).canonicalize()?;
        let file = folder.join(normalize_path(path)?).canonicalize()?;
        if !file.starts_with(folder) {
            return Err(io::Error::other("it is a link out of the asset folder; copy the file in"));
        }
        // A pipe or a device may never end.
        let about = file.metadata()?;
        if !about.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        read_limited(File::open(file)?, about.len())
    }

    fn version(&self, path: &str) -> Option<u64> {
        let about = self.0.join(normalize_path(path).ok()?).metadata().ok()?;
        let mut hasher = DefaultHasher::new();
        (about.modified().ok()?, about.len()).hash(&mut hasher);
        Some(hasher.finish())
    }
}
