//! The render crate's asset folder as a source of the kernel's files.

use std::io;

use playhouse_kernel::files::{FileSource, Folder};
use playhouse_render::{AssetRoot, RenderError};

/// Reads through an [`AssetRoot`], with its options and its errors.
pub(crate) struct RootFolder(pub AssetRoot);

#[cfg(target_family = "wasm")]
impl FileSource for RootFolder {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let folder = Folder::shipped_path(self.0.dir()).ok_or_else(|| {
            let folder = self.0.dir().display();
            io::Error::other(format!("a page has no folder {folder}; move it under `assets`"))
        })?;
        crate::browser::asset(&format!("{folder}/{path}"))
    }
}

#[cfg(not(target_family = "wasm"))]
impl FileSource for RootFolder {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.0.bytes(path).map_err(|error| match &error {
            RenderError::Read { cause, .. } => io::Error::new(cause.kind(), error),
            _ => io::Error::other(error),
        })
    }

    fn version(&self, path: &str) -> Option<u64> {
        Folder::new(self.0.dir()).version(path)
    }

    fn true_spelling(&self, path: &str) -> Option<String> {
        Folder::new(self.0.dir()).true_spelling(path)
    }
}

/// The same root, moved beside the program if only that place has its folder.
pub(crate) fn find_root(root: &AssetRoot) -> AssetRoot {
    let found = AssetRoot::new(Folder::find(root.dir()).path());
    if *root == AssetRoot::new(root.dir()) { found } else { found.follow_links() }
}

/// The error that a [`RootFolder`] wrapped, or one for what another source failed with.
pub(super) fn unreadable(path: &str, error: io::Error) -> RenderError {
    error.downcast().unwrap_or_else(|error| RenderError::unreadable(path, error))
}
