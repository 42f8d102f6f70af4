//! An asset that saved state can hold.

use std::cell::RefCell;
use std::fmt;
use std::sync::{Arc, Mutex};

use playhouse_components::Result;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::cache::{AssetReader, AssetType, Cache, lock};

/// A shared asset, from [`AssetRegistry::handle`](crate::AssetRegistry::handle).
///
/// It follows its file when that is edited. In a component or a saved resource it is saved as its
/// path, and loading the game loads the file.
pub struct Handle<T>(Arc<Shared<T>>);

struct Shared<T> {
    path: String,
    value: Mutex<Arc<T>>,
}

impl<T> Handle<T> {
    /// The asset as it is now.
    pub fn get(&self) -> Arc<T> {
        lock(&self.0.value).clone()
    }

    /// Its path.
    pub fn path(&self) -> &str {
        &self.0.path
    }
}

impl<T: AssetType> AssetType for Handle<T> {
    fn load(files: &AssetReader, path: &str) -> Result<Self> {
        let value = Mutex::new(Arc::new(T::load(files, path)?));
        Ok(Self(Arc::new(Shared { path: path.to_owned(), value })))
    }

    fn reload(&mut self, fresh: Self) {
        let mut value = T::clone(&self.get());
        value.reload(T::clone(&fresh.get()));
        *lock(&self.0.value) = Arc::new(value);
    }
}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

/// Handles are equal if their paths are.
impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        self.path() == other.path()
    }
}

impl<T> Eq for Handle<T> {}

impl<T> fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Handle").field(&self.path()).finish()
    }
}

thread_local! {
    /// Where the handles that this thread deserialises come from. serde can pass no context.
    static CACHE: RefCell<Option<Arc<Cache>>> = const { RefCell::new(None) };
}

/// Runs `work`, in which handles are deserialised from `cache`.
pub(super) fn with_cache<R>(cache: &Arc<Cache>, work: impl FnOnce() -> R) -> R {
    struct Restore(Option<Arc<Cache>>);
    impl Drop for Restore {
        fn drop(&mut self) {
            CACHE.set(self.0.take());
        }
    }
    let _outer = Restore(CACHE.replace(Some(cache.clone())));
    work()
}

impl<T> Serialize for Handle<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.path())
    }
}

impl<'de, T: AssetType> Deserialize<'de> for Handle<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let path = String::deserialize(deserializer)?;
        let Some(cache) = CACHE.with_borrow(Clone::clone) else {
            let fix = "read it inside `AssetRegistry::resolving`";
            return Err(D::Error::custom(format_args!("{path:?} is the path of an asset; {fix}")));
        };
        cache.load(&path).map_err(D::Error::custom)
    }
}
