//! The asset folder: cached, loaded in the background, and reloaded when edited.

mod background;
mod cache;
mod files;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use playhouse_components::Result;
use playhouse_render::{AssetRoot, Image, Model};
use serde::de::DeserializeOwned;

use background::Background;
pub use background::LoadProgress;
pub(crate) use background::{Landing, LoadState};
use cache::Cache;
use files::Json;
pub use files::{Asset, AssetFiles};

/// Emitted on the world at the start of a frame. Each names an asset by its path.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AssetEvent {
    /// A background load is done.
    Loaded(String),
    /// A file was edited. Images and models show it already; load other assets again to get it.
    Reloaded(String),
    /// A background load failed, or an edit is broken and the old content stays.
    #[non_exhaustive]
    Failed {
        /// The asset.
        path: String,
        /// What is wrong with it.
        cause: String,
    },
}

impl AssetEvent {
    /// The asset's path.
    pub fn path(&self) -> &str {
        let (Self::Loaded(path) | Self::Reloaded(path) | Self::Failed { path, .. }) = self;
        path
    }
}

/// The game's files, read with [`world.assets()`](crate::GameExt::assets).
///
/// Paths are relative to the asset folder, use `/`, and cannot leave it. Each file is read once
/// and shared, across levels too, until it is unloaded.
#[derive(Debug)]
pub struct Assets {
    cache: Arc<Cache>,
    background: Mutex<Background>,
}

impl Assets {
    pub(crate) fn new(root: AssetRoot) -> Self {
        Self { cache: Arc::new(Cache::new(root)), background: Mutex::default() }
    }

    /// The folder.
    pub fn root(&self) -> &AssetRoot {
        &self.cache.root
    }

    /// Any [`Asset`], from the cache or else from its files.
    ///
    /// # Errors
    /// If the path is refused, or a file is missing or unsound.
    pub fn load<T: Asset>(&self, path: &str) -> Result<T> {
        self.cache.load(path)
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

    /// A JSON file, read as a `T`.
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
    /// One [`AssetEvent`] follows at the start of a later frame: of the next one, when headless.
    ///
    /// # Errors
    /// If the path is refused.
    pub fn preload<T: Asset>(&self, path: &str) -> Result {
        let path = AssetRoot::normalize(path)?;
        lock(&self.background).request(path.clone(), self.job::<T>(path));
        Ok(())
    }

    /// How far the background loads have come, as of the start of this frame.
    pub fn progress(&self) -> LoadProgress {
        lock(&self.background).state.progress
    }

    /// Whether a background load of `path` has landed.
    pub fn is_ready(&self, path: &str) -> bool {
        AssetRoot::normalize(path)
            .is_ok_and(|path| lock(&self.background).state.ready.contains(&path))
    }

    /// Forgets an asset. Its memory is freed when the last holder lets go, and it is not reloaded.
    pub fn unload(&self, path: &str) {
        if let Ok(path) = AssetRoot::normalize(path) {
            lock(&self.background).state.ready.remove(&path);
            self.cache.unload(&path);
        }
    }

    /// What is wrong with each edited file that could not be reloaded and is not mended yet.
    pub fn errors(&self) -> Vec<String> {
        self.cache.errors()
    }

    fn job<T: Asset>(&self, path: String) -> impl FnOnce() -> Result + Send + use<T> {
        let cache = self.cache.clone();
        move || cache.load::<T>(&path).map(drop)
    }

    pub(crate) fn land(&self, landing: Landing<'_>) -> Vec<AssetEvent> {
        lock(&self.background).land(landing)
    }

    pub(crate) fn reload_changed(&self) -> Vec<AssetEvent> {
        self.cache.reload_changed()
    }

    /// What saved asset paths are resolved by.
    pub(crate) fn source(&self) -> Arc<dyn playhouse_render::AssetSource> {
        self.cache.clone()
    }

    pub(crate) fn load_state(&self) -> LoadState {
        lock(&self.background).state.clone()
    }

    /// Takes up a saved game's loads. A type cannot be saved, so the file's name stands in for it.
    pub(crate) fn restore_load_state(&self, state: LoadState) {
        let mut background = lock(&self.background);
        background.abandon();
        for path in state.pending.iter().cloned() {
            match path.rsplit('.').next().unwrap_or_default().to_ascii_lowercase().as_str() {
                "gltf" | "glb" => background.start(path.clone(), self.job::<Model>(path)),
                "png" | "jpg" | "jpeg" => background.start(path.clone(), self.job::<Image>(path)),
                _ => background.start(path.clone(), self.job::<Arc<[u8]>>(path)),
            }
        }
        background.state = state;
    }
}

/// The folder `assets`, in the working directory.
impl Default for Assets {
    fn default() -> Self {
        Self::new(AssetRoot::new("assets"))
    }
}

/// Nothing here is left half changed by a panic, so a poisoned lock is still good.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
