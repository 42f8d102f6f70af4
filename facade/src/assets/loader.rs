//! The calls that load a game's assets.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use playhouse_components::Result;
use playhouse_kernel::{AssetRegistry, LoadProgress};
use playhouse_render::looks::Panorama;
use playhouse_render::{AssetRoot, AssetSource, Image, Model, RenderError, Shader};
use serde::de::DeserializeOwned;

use super::files::{Asset, AssetFiles, Json, Registered, decode_image};
use super::folder::{RootFolder, unreadable};

/// The game's files, read with [`world.assets()`](crate::GameExt::assets).
///
/// Paths are relative to the asset folder, use `/`, and cannot leave it. Each file is read once
/// and shared, across levels too, until it is unloaded.
#[derive(Debug)]
pub struct Assets {
    registry: AssetRegistry,
    root: AssetRoot,
    /// By path, what is wrong with edits that loaded and could not be used.
    problems: Mutex<BTreeMap<String, Vec<String>>>,
}

impl Assets {
    pub(super) fn new(registry: AssetRegistry, root: AssetRoot) -> Self {
        Self { registry, root, problems: Mutex::default() }
    }

    /// The folder. A game with an [`asset_source`](crate::EngineBuilder::asset_source) does not use it.
    pub fn root(&self) -> &AssetRoot {
        &self.root
    }

    /// Any [`Asset`], from the cache or else from its files.
    ///
    /// # Errors
    /// If the path is refused, or a file is missing or unsound.
    pub fn load<T: Asset>(&self, path: &str) -> Result<T> {
        Ok(self.registry.load::<Registered<T>>(&AssetRoot::normalize(path)?)?.0)
    }

    /// A PNG or JPEG image.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn image(&self, path: &str) -> Result<Image> {
        self.load(path)
    }

    /// A glTF model.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn model(&self, path: &str) -> Result<Model> {
        self.load(path)
    }

    /// A Radiance file or an image, as a panorama for a [`Sky`](crate::looks::Sky).
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn panorama(&self, path: &str) -> Result<Panorama> {
        self.load(path)
    }

    /// A WGSL shader, with every parameter at its default.
    ///
    /// # Errors
    /// As [`load`](Self::load), with the line and column of what does not compile.
    pub fn shader(&self, path: &str) -> Result<Shader> {
        self.load(path)
    }

    /// A JSON file, read as a `T`. It may have comments and trailing commas, and `12.0` for an integer.
    ///
    /// # Errors
    /// As [`load`](Self::load), with the line and column of what does not fit `T`.
    pub fn json<T: DeserializeOwned + Send + Sync + 'static>(&self, path: &str) -> Result<Arc<T>> {
        Ok(self.load::<Json<T>>(path)?.0)
    }

    /// A text file; see [`AssetFiles::text`].
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn text(&self, path: &str) -> Result<Arc<str>> {
        self.load(path)
    }

    /// Any file, as it is.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn bytes(&self, path: &str) -> Result<Arc<[u8]>> {
        self.load(path)
    }

    /// Starts loading on another thread, so that a later [`load`](Self::load) takes no time.
    ///
    /// One [`AssetEvent`](crate::AssetEvent) follows at the start of a later frame: of the next one, when headless.
    ///
    /// # Errors
    /// If the path is refused.
    pub fn preload<T: Asset>(&self, path: &str) -> Result {
        self.registry.preload::<Registered<T>>(&AssetRoot::normalize(path)?)
    }

    /// How far the background loads have come, as of the start of this frame.
    pub fn progress(&self) -> LoadProgress {
        self.registry.progress()
    }

    /// Whether a background load of `path` has landed.
    pub fn is_ready(&self, path: &str) -> bool {
        self.registry.is_ready(path)
    }

    /// Forgets an asset. Its memory is freed when the last holder lets go, and it is not reloaded.
    pub fn unload(&self, path: &str) {
        self.registry.unload(path);
    }

    /// What is wrong with each edited file that could not be reloaded and is not mended yet.
    pub fn errors(&self) -> Vec<String> {
        let problems = self.problems.lock().unwrap_or_else(PoisonError::into_inner);
        self.registry.errors().into_iter().chain(problems.values().flatten().cloned()).collect()
    }

    /// Sets what [`errors`](Self::errors) lists for a file that loaded and could not be used.
    pub(crate) fn set_problems(&self, path: &str, problems: Vec<String>) {
        self.problems.lock().unwrap_or_else(PoisonError::into_inner).insert(path.into(), problems);
    }

    /// The same assets, for the render crate to load from.
    pub fn source(&self) -> Arc<dyn AssetSource> {
        Arc::new(Cached(self.registry.clone()))
    }
}

/// The folder `assets`, in the working directory.
impl Default for Assets {
    fn default() -> Self {
        let root = AssetRoot::new("assets");
        Self::new(AssetRegistry::new(RootFolder(root.clone())), root)
    }
}

struct Cached(AssetRegistry);

impl AssetSource for Cached {
    fn bytes(&self, path: &str) -> Result<Vec<u8>, RenderError> {
        self.0.read(&AssetRoot::normalize(path)?).map_err(|error| unreadable(path, error))
    }

    fn image(&self, path: &str) -> Result<Image, RenderError> {
        Ok(self.0.load_with(path, decode_image)?.0)
    }

    fn panorama(&self, path: &str) -> Result<Panorama, RenderError> {
        let load = |reader: &_, path: &str| AssetFiles::new(reader).panorama(path).map(Registered);
        Ok(self.0.load_with(path, load)?.0)
    }

    fn shader(&self, path: &str) -> Result<Shader, RenderError> {
        let load = |reader: &_, path: &str| AssetFiles::new(reader).shader(path).map(Registered);
        Ok(self.0.load_with(path, load)?.0)
    }

    fn model(&self, path: &str) -> Result<Model, RenderError> {
        let load = |reader: &_, path: &str| {
            AssetSource::model(&AssetFiles::new(reader), path).map(Registered)
        };
        Ok(self.0.load_with(path, load)?.0)
    }
}
