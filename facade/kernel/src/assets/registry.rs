//! The game's one set of assets.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex};

use playhouse_components::Result;

use super::background::{Background, Landing, LoadProgress, LoadState};
use super::cache::{AssetReader, AssetType, Cache, lock};
use super::handle::with_cache;
use super::{AssetEvent, Handle};
use crate::files::{FileSource, Folder, normalize_path};
use crate::warnings::Warnings;

type Preload = fn(&Arc<Cache>, &str) -> Result;

fn preload<T: AssetType>(cache: &Arc<Cache>, path: &str) -> Result {
    cache.load::<T>(path).map(drop)
}

/// The game's assets, from [`asset_registry`](crate::PluginExt::asset_registry). Clones share them.
///
/// Paths use `/`, and cannot leave the source. Each asset is read once and shared, across levels
/// too, until it is unloaded.
#[derive(Clone, Debug)]
pub struct AssetRegistry {
    cache: Arc<Cache>,
    background: Arc<Mutex<Background>>,
    /// How to load a file by its extension, in lower case.
    types: Arc<Mutex<BTreeMap<String, Preload>>>,
}

impl AssetRegistry {
    /// A registry with nothing loaded yet.
    pub fn new(source: impl FileSource) -> Self {
        Self {
            cache: Cache::new(Box::new(source)),
            background: Arc::default(),
            types: Arc::default(),
        }
    }

    /// An asset, from the cache or else from its files.
    ///
    /// # Errors
    /// If the path is refused, or a file is missing or unsound.
    pub fn load<T: AssetType>(&self, path: &str) -> Result<T> {
        self.cache.load(path)
    }

    /// An asset that follows its file, and is saved as its path.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn handle<T: AssetType>(&self, path: &str) -> Result<Handle<T>> {
        self.load(path)
    }

    /// Like [`load`](Self::load), with `load` in place of [`AssetType::load`] if the asset is not
    /// cached, for a loader with an error type of its own.
    ///
    /// # Errors
    /// What `load` fails with.
    pub fn load_with<T: AssetType, E>(
        &self,
        path: &str,
        load: impl FnOnce(&AssetReader, &str) -> Result<T, E>,
    ) -> Result<T, E> {
        self.cache.load_with(path, load)
    }

    /// The content of a file, which is neither cached nor watched.
    ///
    /// # Errors
    /// If the path is refused or the file cannot be read.
    pub fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.cache.read(&normalize_path(path)?)
    }

    /// Starts loading on another thread, so that a later [`load`](Self::load) takes no time.
    ///
    /// One [`AssetEvent`] follows at the start of a later frame: of the next one, when headless.
    ///
    /// # Errors
    /// If the path is refused.
    pub fn preload<T: AssetType>(&self, path: &str) -> Result {
        let path = normalize_path(path)?;
        lock(&self.background).request(path.clone(), self.job(preload::<T>, path));
        Ok(())
    }

    /// How far the background loads have come, as of the start of this frame.
    pub fn progress(&self) -> LoadProgress {
        lock(&self.background).state.progress
    }

    /// Whether a background load of `path` has landed.
    pub fn is_ready(&self, path: &str) -> bool {
        normalize_path(path).is_ok_and(|path| lock(&self.background).state.ready.contains(&path))
    }

    /// Forgets an asset. Its memory is freed when the last holder lets go, and it is not reloaded.
    pub fn unload(&self, path: &str) {
        if let Ok(path) = normalize_path(path) {
            lock(&self.background).state.ready.remove(&path);
            self.cache.unload(&path);
        }
    }

    /// What is wrong with each edited file that could not be reloaded and is not mended yet.
    pub fn errors(&self) -> Vec<String> {
        self.cache.errors()
    }

    /// Runs serde `work` on this thread, with each [`Handle`] that it reads loaded from here. Saving
    /// and loading a game do so themselves.
    pub fn resolving<R>(&self, work: impl FnOnce() -> R) -> R {
        with_cache(&self.cache, work)
    }

    fn job(&self, load: Preload, path: String) -> impl FnOnce() -> Result + Send + use<> {
        let cache = self.cache.clone();
        move || load(&cache, &path)
    }

    pub(crate) fn register<T: AssetType>(&self, extension: &str) -> Result {
        let mut types = lock(&self.types);
        let extension = extension.trim_start_matches('.').to_ascii_lowercase();
        if types.contains_key(&extension) {
            return Err(format!(
                "another asset type has the extension {extension:?}; choose one of its own"
            )
            .into());
        }
        types.insert(extension, preload::<T>);
        Ok(())
    }

    pub(crate) fn warn_through(&self, warnings: Warnings) {
        *lock(&self.cache.warnings) = warnings;
    }

    pub(crate) fn source(&self) -> &dyn FileSource {
        &*self.cache.source
    }

    pub(crate) fn land(&self, landing: Landing<'_>) -> Vec<AssetEvent> {
        lock(&self.background).land(landing)
    }

    pub(crate) fn reload_changed(&self) -> Vec<AssetEvent> {
        self.cache.reload_changed()
    }

    pub(crate) fn files_read(&self) -> Vec<(String, u32)> {
        lock(&self.cache.checksums).clone().into_iter().collect()
    }

    pub(crate) fn load_state(&self) -> LoadState {
        lock(&self.background).state.clone()
    }

    /// Takes up a saved game's loads. A type cannot be saved, so the file's extension stands in for it.
    pub(crate) fn restore_load_state(&self, state: LoadState) {
        let only_read: Preload = |cache, path| Ok(cache.read(&normalize_path(path)?).map(drop)?);
        let mut background = lock(&self.background);
        background.abandon();
        for path in &state.pending {
            let extension = path.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
            let load = lock(&self.types).get(&extension).copied().unwrap_or(only_read);
            background.start(path.clone(), self.job(load, path.clone()));
        }
        background.state = state;
    }
}

/// The folder `assets`, in the working directory or else beside the program.
impl Default for AssetRegistry {
    fn default() -> Self {
        Self::new(Folder::find("assets"))
    }
}
