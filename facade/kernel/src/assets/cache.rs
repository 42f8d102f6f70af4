//! Loaded assets, and reloading those whose files have changed.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fmt, io};

use playhouse_components::{Context, Error, Result};
use serde::de::DeserializeOwned;

use super::AssetEvent;
use crate::files::{FileSource, decode_json, decode_text, normalize_path};
use crate::warnings::Warnings;

/// A kind of asset that the [`AssetRegistry`](crate::AssetRegistry) can load, cache and reload.
///
/// The cache hands out clones. Share a large one through a [`Handle`](crate::Handle).
pub trait AssetType: Clone + Send + Sync + 'static {
    /// Reads the asset at `path`. It is reloaded when any file that it read through `files` changes.
    ///
    /// # Errors
    /// If a file is missing or unsound; say which and why.
    fn load(files: &AssetReader, path: &str) -> Result<Self>;

    /// Takes on the content of `fresh`. A type whose clones share their content does it in place.
    fn reload(&mut self, fresh: Self) {
        *self = fresh;
    }
}

/// The game's files, as an [`AssetType`] reads them. It notes each one, to watch it afterwards.
#[derive(Clone, Debug)]
pub struct AssetReader {
    cache: Arc<Cache>,
    watched: Arc<Mutex<Versions>>,
}

/// Files by path, each with its version from just before it was read.
type Versions = BTreeMap<String, Option<u64>>;

impl AssetReader {
    /// The content of a file.
    ///
    /// # Errors
    /// If the path is refused or the file cannot be read. The error names the file.
    pub fn bytes(&self, path: &str) -> Result<Vec<u8>> {
        self.read(path).with_context(|| format!("cannot read {path}"))
    }

    /// The text of a file; see [`decode_text`].
    ///
    /// # Errors
    /// As [`bytes`](Self::bytes), or if it is not text.
    pub fn text(&self, path: &str) -> Result<String> {
        decode_text(&self.bytes(path)?).with_context(|| format!("cannot load {path}"))
    }

    /// A JSON file as a `T`; see [`decode_json`].
    ///
    /// # Errors
    /// As [`bytes`](Self::bytes), or with the line and column of what does not fit `T`.
    pub fn json<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        decode_json(&self.bytes(path)?).with_context(|| format!("cannot load {path}"))
    }

    /// Like [`bytes`](Self::bytes), for a loader with an error type of its own.
    ///
    /// # Errors
    /// The source's own error.
    pub fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.cache.read(&self.watch(path)?)
    }

    /// Another asset that this one holds, such as a model's texture: the one in the cache, or else
    /// what `load` gives, which is then cached for all. `load` must not lead back to this asset.
    ///
    /// # Errors
    /// What `load` fails with.
    pub fn shared<T: AssetType, E>(
        &self,
        path: &str,
        load: impl FnOnce(&Self, &str) -> Result<T, E>,
    ) -> Result<T, E> {
        // `load` reports a refused path in its own way.
        let _ = self.watch(path);
        self.cache.load_with(path, load)
    }

    fn watch(&self, path: &str) -> io::Result<String> {
        let path = normalize_path(path)?;
        let version = self.cache.source.version(&path);
        lock(&self.watched).entry(path.clone()).or_insert(version);
        Ok(path)
    }
}

type Value = Box<dyn Any + Send + Sync>;
type Key = (String, TypeId);

struct Entry {
    value: Value,
    files: Versions,
    reload: fn(&AssetReader, &Key) -> Result,
    /// Why the latest reload failed, if it did.
    error: Option<String>,
}

/// Shared with the loading thread, and with serde while a game is saved or loaded.
///
/// It is never locked while an asset loads, since that may load others.
pub(super) struct Cache {
    pub source: Box<dyn FileSource>,
    /// The game's own, once there is a game.
    pub warnings: Mutex<Warnings>,
    entries: Mutex<BTreeMap<Key, Entry>>,
    /// Of each file as it was last read, for telling whether two machines have the same.
    pub checksums: Mutex<BTreeMap<String, u32>>,
}

fn reload<T: AssetType>(files: &AssetReader, key: &Key) -> Result {
    let fresh = T::load(files, &key.0)?;
    let mut entries = lock(&files.cache.entries);
    if let Some(value) = entries.get_mut(key).and_then(|entry| entry.value.downcast_mut::<T>()) {
        value.reload(fresh);
    }
    Ok(())
}

impl Cache {
    pub fn new(source: Box<dyn FileSource>) -> Arc<Self> {
        Arc::new(Self {
            source,
            warnings: Mutex::default(),
            entries: Mutex::default(),
            checksums: Mutex::default(),
        })
    }

    /// Reads a file by its normalised path, and reports a path in the wrong letter case.
    pub fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let read = self.source.read(path);
        if let Ok(checksum) = read.as_deref().map(crc32fast::hash) {
            lock(&self.checksums).insert(path.to_owned(), checksum);
        }
        let Some(spelling) = self.source.true_spelling(path) else { return read };
        let mistake = format!(
            "the asset {path:?} is spelt {spelling:?}; write it so, since letter case matters on \
             some platforms"
        );
        match read {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Err(io::Error::new(error.kind(), mistake))
            }
            read => {
                lock(&self.warnings).give(mistake);
                read
            }
        }
    }

    fn reader(self: &Arc<Self>) -> AssetReader {
        AssetReader { cache: self.clone(), watched: Arc::default() }
    }

    pub fn load<T: AssetType>(self: &Arc<Self>, path: &str) -> Result<T> {
        self.load_with(&normalize_path(path)?, |files, path| Error::catch(|| T::load(files, path)))
    }

    pub fn load_with<T: AssetType, E>(
        self: &Arc<Self>,
        path: &str,
        load: impl FnOnce(&AssetReader, &str) -> Result<T, E>,
    ) -> Result<T, E> {
        let key = (normalize_path(path).unwrap_or_else(|_| path.to_owned()), TypeId::of::<T>());
        let cached = |entry: &Entry| entry.value.downcast_ref::<T>().cloned();
        if let Some(value) = lock(&self.entries).get(&key).and_then(cached) {
            return Ok(value);
        }
        let reader = self.reader();
        let value = load(&reader, &key.0)?;
        let files = lock(&reader.watched).clone();
        let entry =
            Entry { value: Box::new(value.clone()), files, reload: reload::<T>, error: None };
        // Should another thread have finished first, its value is the one shared.
        Ok(cached(lock(&self.entries).entry(key).or_insert(entry)).unwrap_or(value))
    }

    pub fn unload(&self, path: &str) {
        lock(&self.entries).retain(|key, _| key.0 != path);
    }

    /// Reloads what has changed. What fails keeps its old content until its next change.
    pub fn reload_changed(self: &Arc<Self>) -> Vec<AssetEvent> {
        let is_outdated =
            |files: &Versions| files.iter().any(|(path, read)| self.source.version(path) != *read);
        let outdated: Vec<_> = lock(&self.entries)
            .iter()
            .filter(|(_, entry)| is_outdated(&entry.files))
            .map(|(key, entry)| (key.clone(), entry.reload))
            .collect();
        let mut events = Vec::new();
        for (key, reload) in outdated {
            let reader = self.reader();
            let error = Error::catch(|| reload(&reader, &key)).err().map(|it| it.to_string());
            if let Some(entry) = lock(&self.entries).get_mut(&key) {
                (entry.files, entry.error) = (lock(&reader.watched).clone(), error.clone());
            }
            events.push(match error {
                Some(cause) => AssetEvent::Failed { path: key.0, cause },
                None => AssetEvent::Reloaded(key.0),
            });
        }
        events
    }

    pub fn errors(&self) -> Vec<String> {
        lock(&self.entries).values().filter_map(|entry| entry.error.clone()).collect()
    }
}

impl fmt::Debug for Cache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cache").field("assets", &lock(&self.entries).len()).finish_non_exhaustive()
    }
}

/// Nothing here is left half changed by a panic, so a poisoned lock is still good.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
