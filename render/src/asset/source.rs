//! Where asset paths are looked up.

use super::normalize_path;
use crate::looks::Panorama;
use crate::{Image, Model, RenderError, Shader};

/// Turns asset paths into assets: a folder ([`AssetRoot`](crate::AssetRoot)), an archive, or a cache
/// in front of either.
///
/// Only [`bytes`](Self::bytes) is required. A cache overrides the others to hand out the handles
/// that it already has.
pub trait AssetSource: Send + Sync {
    /// The content of the file at `path`.
    ///
    /// # Errors
    /// If there is none. [`RenderError::unreadable`] makes a fitting error.
    fn bytes(&self, path: &str) -> Result<Vec<u8>, RenderError>;

    /// The image at `path`, with its asset path set.
    ///
    /// # Errors
    /// If the path is refused, or the file is missing or not a sound PNG or JPEG.
    fn image(&self, path: &str) -> Result<Image, RenderError> {
        let path = normalize_path(path)?;
        Image::decode(&self.bytes(&path)?, Some(&path))?.with_asset_path(&path)
    }

    /// The glTF model at `path`, with its asset path set. Its buffers are read with
    /// [`bytes`](Self::bytes), and its image files with [`image`](Self::image), on several threads
    /// at once. So the models of a cache share each image with one another and with the game.
    ///
    /// # Errors
    /// If a path is refused, or as [`Model::load`].
    fn model(&self, path: &str) -> Result<Model, RenderError> {
        Model::from_source(self, path)
    }

    /// The WGSL shader at `path`, with its asset path set.
    ///
    /// # Errors
    /// If the path is refused, or as [`Shader::load`].
    fn shader(&self, path: &str) -> Result<Shader, RenderError> {
        Shader::from_source(self, path)
    }

    /// The Radiance file or image at `path` as a panorama, with its asset path set.
    ///
    /// # Errors
    /// If the path is refused, or as [`Panorama::load`].
    fn panorama(&self, path: &str) -> Result<Panorama, RenderError> {
        Panorama::from_source(self, path)
    }
}

impl RenderError {
    /// The error for a file that an [`AssetSource`] cannot read.
    pub fn unreadable(path: impl Into<std::path::PathBuf>, cause: std::io::Error) -> Self {
        Self::Read { path: path.into(), cause }
    }
}
