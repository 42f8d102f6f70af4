//! What can be loaded, and the files that it is loaded from.

use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use playhouse_components::{Context, Result};
use playhouse_render::{AssetRoot, AssetSource, Image, Model, RenderError};
use serde::de::DeserializeOwned;

use super::lock;

/// Something that [`Assets`](crate::Assets) can load, cache and reload.
///
/// The cache hands out clones, so make it cheap to clone.
pub trait Asset: Clone + Send + Sync + 'static {
    /// Reads the asset at `path`. It is reloaded when any file that it read through `files` changes.
    ///
    /// # Errors
    /// If a file is missing or unsound; say which and why.
    fn load(files: &AssetFiles, path: &str) -> Result<Self>;

    /// Takes on the content of `fresh`. A shared handle does it in place, for all who hold it.
    fn reload(&mut self, fresh: Self) {
        *self = fresh;
    }
}

impl Asset for Image {
    fn load(files: &AssetFiles, path: &str) -> Result<Self> {
        files.image(path)
    }

    fn reload(&mut self, fresh: Self) {
        self.replace(&fresh);
    }
}

impl Asset for Model {
    fn load(files: &AssetFiles, path: &str) -> Result<Self> {
        files.model(path)
    }

    fn reload(&mut self, fresh: Self) {
        self.replace(&fresh);
    }
}

impl Asset for Arc<[u8]> {
    fn load(files: &AssetFiles, path: &str) -> Result<Self> {
        Ok(files.bytes(path)?.into())
    }
}

impl Asset for Arc<str> {
    fn load(files: &AssetFiles, path: &str) -> Result<Self> {
        Ok(files.text(path)?.into())
    }
}

/// A JSON file read as a `T`.
pub(super) struct Json<T>(pub Arc<T>);

impl<T> Clone for Json<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: DeserializeOwned + Send + Sync + 'static> Asset for Json<T> {
    fn load(files: &AssetFiles, path: &str) -> Result<Self> {
        let value = serde_json::from_str(&files.text(path)?);
        Ok(Self(Arc::new(value.with_context(|| format!("cannot load {path}"))?)))
    }
}

/// A file as it was just before it was read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Stamp {
    path: String,
    /// The time of the last change and the length; `None` for a file that was missing.
    state: Option<(SystemTime, u64)>,
}

impl Stamp {
    fn take(root: &AssetRoot, path: &str) -> Self {
        let metadata = root.resolve(path).ok().and_then(|file| file.metadata().ok());
        let state = metadata.and_then(|data| Some((data.modified().ok()?, data.len())));
        Self { path: path.to_owned(), state }
    }

    pub fn is_outdated(&self, root: &AssetRoot) -> bool {
        *self != Self::take(root, &self.path)
    }
}

/// The asset folder, as an [`Asset`] reads it. It notes each file, to watch it afterwards.
#[derive(Debug)]
pub struct AssetFiles {
    root: AssetRoot,
    read: Mutex<Vec<Stamp>>,
}

impl AssetFiles {
    pub(super) fn new(root: AssetRoot) -> Self {
        Self { root, read: Mutex::default() }
    }

    pub(super) fn stamps(&self) -> Vec<Stamp> {
        lock(&self.read).clone()
    }

    /// The content of a file.
    ///
    /// # Errors
    /// If the path leaves the asset folder or the file cannot be read.
    pub fn bytes(&self, path: &str) -> Result<Vec<u8>> {
        Ok(AssetSource::bytes(self, path)?)
    }

    /// A PNG or JPEG image.
    ///
    /// # Errors
    /// As [`bytes`](Self::bytes), or if the file is unsound.
    pub fn image(&self, path: &str) -> Result<Image> {
        Ok(AssetSource::image(self, path)?)
    }

    /// A glTF model.
    ///
    /// # Errors
    /// As [`bytes`](Self::bytes), or if a file is unsound.
    pub fn model(&self, path: &str) -> Result<Model> {
        Ok(AssetSource::model(self, path)?)
    }

    /// The text of a file in UTF-8, or in UTF-16 with a byte-order mark, without the mark.
    ///
    /// # Errors
    /// As [`bytes`](Self::bytes), or if it is in neither encoding.
    pub fn text(&self, path: &str) -> Result<String> {
        let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
            let (pairs, []) = bytes.as_chunks() else { return None };
            char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<_, _>>().ok()
        };
        match &*self.bytes(path)? {
            [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
            [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
            [0xef, 0xbb, 0xbf, rest @ ..] | rest => str::from_utf8(rest).ok().map(str::to_owned),
        }
        .with_context(|| format!("cannot load {path}: it is not Unicode text; save it as UTF-8"))
    }
}

impl AssetSource for AssetFiles {
    fn bytes(&self, path: &str) -> Result<Vec<u8>, RenderError> {
        lock(&self.read).push(Stamp::take(&self.root, path));
        self.root.bytes(path)
    }
}
