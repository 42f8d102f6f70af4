//! What can be loaded, and the files that it is loaded from.

use std::sync::Arc;

use playhouse_components::{Context, Result};
use playhouse_kernel::files::{decode_json, decode_text};
use playhouse_kernel::{AssetReader, AssetType};
use playhouse_render::looks::Panorama;
use playhouse_render::{AssetRoot, AssetSource, Image, Model, RenderError, Shader};
use serde::de::DeserializeOwned;

use super::folder::unreadable;

/// Something that [`Assets`](crate::Assets) can load, cache and reload.
///
/// The cache hands out clones, so make it cheap to clone. For an asset that saved state holds by its
/// path, implement [`AssetType`] instead.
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

impl Asset for Panorama {
    fn load(files: &AssetFiles, path: &str) -> Result<Self> {
        Ok(files.panorama(path)?)
    }

    fn reload(&mut self, fresh: Self) {
        self.replace(&fresh);
    }
}

impl Asset for Shader {
    fn load(files: &AssetFiles, path: &str) -> Result<Self> {
        Ok(files.shader(path)?)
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
        let value = decode_json(&files.bytes(path)?);
        Ok(Self(Arc::new(value.with_context(|| format!("cannot load {path}"))?)))
    }
}

/// An [`Asset`] as the kernel's registry holds it. The two traits cannot be one, since the kernel
/// knows nothing of images and models.
#[derive(Clone)]
pub(super) struct Registered<T>(pub T);

impl<T: Asset> AssetType for Registered<T> {
    fn load(reader: &AssetReader, path: &str) -> Result<Self> {
        T::load(&AssetFiles::new(reader), path).map(Self)
    }

    fn reload(&mut self, fresh: Self) {
        self.0.reload(fresh.0);
    }
}

/// The asset folder, as an [`Asset`] reads it. It notes each file, to watch it afterwards.
#[derive(Debug)]
pub struct AssetFiles(AssetReader);

impl AssetFiles {
    pub(crate) fn new(reader: &AssetReader) -> Self {
        Self(reader.clone())
    }

    /// The content of a file.
    ///
    /// # Errors
    /// If the path leaves the asset folder or the file cannot be read.
    pub fn bytes(&self, path: &str) -> Result<Vec<u8>> {
        Ok(AssetSource::bytes(self, path)?)
    }

    /// A PNG or JPEG image, as a copy of its own.
    ///
    /// # Errors
    /// As [`bytes`](Self::bytes), or if the file is unsound.
    pub fn image(&self, path: &str) -> Result<Image> {
        Ok(decode_image(&self.0, path)?.0)
    }

    /// A glTF model. The image files that it names are shared with all that use them.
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
        decode_text(&self.bytes(path)?).with_context(|| format!("cannot load {path}"))
    }
}

impl AssetSource for AssetFiles {
    fn bytes(&self, path: &str) -> Result<Vec<u8>, RenderError> {
        Uncached(&self.0).bytes(path)
    }

    fn image(&self, path: &str) -> Result<Image, RenderError> {
        Ok(self.0.shared(path, decode_image)?.0)
    }
}

struct Uncached<'a>(&'a AssetReader);

impl AssetSource for Uncached<'_> {
    fn bytes(&self, path: &str) -> Result<Vec<u8>, RenderError> {
        self.0.read(&AssetRoot::normalize(path)?).map_err(|error| unreadable(path, error))
    }
}

pub(super) fn decode_image(
    reader: &AssetReader,
    path: &str,
) -> Result<Registered<Image>, RenderError> {
    Uncached(reader).image(path).map(Registered)
}
