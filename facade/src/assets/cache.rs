//! Loaded assets, and reloading those whose files have changed.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::sync::Mutex;

use playhouse_components::{Error, Result};
use playhouse_render::{AssetRoot, AssetSource, Image, Model, RenderError};

use super::files::Stamp;
use super::{Asset, AssetEvent, AssetFiles, lock};

type Value = Box<dyn Any + Send + Sync>;

#[derive(Debug)]
struct Entry {
    value: Value,
    files: Vec<Stamp>,
    reload: fn(&AssetFiles, &str, &mut Value) -> Result,
    /// Why the latest reload failed, if it did.
    error: Option<String>,
}

/// Shared with the loading thread, and with serde while a game is loaded.
#[derive(Debug)]
pub(super) struct Cache {
    pub root: AssetRoot,
    entries: Mutex<BTreeMap<(String, TypeId), Entry>>,
}

fn reload<T: Asset>(files: &AssetFiles, path: &str, value: &mut Value) -> Result {
    let fresh = T::load(files, path)?;
    if let Some(value) = value.downcast_mut::<T>() {
        value.reload(fresh);
    }
    Ok(())
}

impl Cache {
    pub fn new(root: AssetRoot) -> Self {
        Self { root, entries: Mutex::default() }
    }

    pub fn load<T: Asset>(&self, path: &str) -> Result<T> {
        self.load_with(path, |files, path| Error::catch(|| T::load(files, path)))
    }

    fn load_with<T: Asset, E: From<RenderError>>(
        &self,
        path: &str,
        load: impl FnOnce(&AssetFiles, &str) -> Result<T, E>,
    ) -> Result<T, E> {
        let key = (AssetRoot::normalize(path)?, TypeId::of::<T>());
        let cached = |entry: &Entry| entry.value.downcast_ref::<T>().cloned();
        if let Some(value) = lock(&self.entries).get(&key).and_then(cached) {
            return Ok(value);
        }
        // Unlocked while it loads. Should another thread finish first, its value is the one shared.
        let files = AssetFiles::new(self.root.clone());
        let value = load(&files, &key.0)?;
        let entry = Entry {
            value: Box::new(value.clone()),
            files: files.stamps(),
            reload: reload::<T>,
            error: None,
        };
        Ok(cached(lock(&self.entries).entry(key).or_insert(entry)).unwrap_or(value))
    }

    pub fn unload(&self, path: &str) {
        lock(&self.entries).retain(|key, _| key.0 != path);
    }

    /// Reloads what has changed on disk. What fails keeps its old content until its next change.
    pub fn reload_changed(&self) -> Vec<AssetEvent> {
        let mut events = Vec::new();
        for ((path, _), entry) in lock(&self.entries).iter_mut() {
            if !entry.files.iter().any(|file| file.is_outdated(&self.root)) {
                continue;
            }
            let files = AssetFiles::new(self.root.clone());
            let reloaded = Error::catch(|| (entry.reload)(&files, path, &mut entry.value));
            entry.files = files.stamps();
            entry.error = reloaded.err().map(|error| error.to_string());
            events.push(match entry.error.clone() {
                Some(cause) => AssetEvent::Failed { path: path.clone(), cause },
                None => AssetEvent::Reloaded(path.clone()),
            });
        }
        events
    }

    pub fn errors(&self) -> Vec<String> {
        lock(&self.entries).values().filter_map(|entry| entry.error.clone()).collect()
    }
}

impl AssetSource for Cache {
    fn bytes(&self, path: &str) -> Result<Vec<u8>, RenderError> {
        self.root.bytes(path)
    }

    fn image(&self, path: &str) -> Result<Image, RenderError> {
        self.load_with(path, AssetSource::image)
    }

    fn model(&self, path: &str) -> Result<Model, RenderError> {
        self.load_with(path, AssetSource::model)
    }
}
