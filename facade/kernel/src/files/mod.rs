//! Where a game's files come from, and where the player's go.
//!
//! Assets are read from a [`FileSource`]: a [`Folder`], [`MemoryFiles`] or, with the `archive`
//! feature, a zip `Archive`. Saves go to a [`Store`]: the [`Disk`], or [`MemoryFiles`].

#[cfg(feature = "archive")]
mod archive;
mod disk;
mod folder;
mod memory;
mod source;
mod store;
mod text;

#[cfg(feature = "archive")]
pub use archive::Archive;
pub use disk::Disk;
pub use folder::Folder;
pub use memory::MemoryFiles;
pub use source::{FileSource, normalize_path};
pub use store::Store;
pub use text::{decode_json, decode_text};
