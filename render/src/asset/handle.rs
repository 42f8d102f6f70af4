//! The handle inside every shared asset.

use std::any::Any;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, PoisonError, RwLock, Weak};

/// The identity of a shared asset, for use as a cache key.
///
/// Clones of a handle share it, and no other asset in the process ever gets it. It differs from run
/// to run, so game logic should not depend on its order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AssetId(u64);

impl AssetId {
    pub(crate) fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }

    pub(crate) fn number(self) -> u64 {
        self.0
    }
}

/// Tells a cache when nothing holds an asset any more, without keeping it alive.
#[derive(Clone, Debug)]
pub struct AssetWatch(Weak<dyn Any + Send + Sync>);

impl AssetWatch {
    #[cfg(feature = "gpu")]
    pub(crate) fn of<T: Send + Sync + 'static>(content: &Arc<T>) -> Self {
        Self(Arc::<T>::downgrade(content))
    }

    /// Whether any handle to the asset is left.
    pub fn is_alive(&self) -> bool {
        self.0.strong_count() > 0
    }
}

/// A cheap handle to content that can be swapped for every holder at once.
pub(crate) struct Shared<T>(Arc<Slot<T>>);

struct Slot<T> {
    id: AssetId,
    path: Option<Box<str>>,
    /// Changes only while `content` is locked for writing, and can be read without the lock.
    version: AtomicU64,
    content: RwLock<Arc<T>>,
}

impl<T: Send + Sync + 'static> Shared<T> {
    pub(crate) fn new(content: T) -> Self {
        Self::from_parts(Arc::new(content), None)
    }

    /// A new identity for the same content, saved as `path`.
    pub(crate) fn with_path(&self, path: &str) -> Self {
        Self::from_parts(self.get(), Some(path.into()))
    }

    fn from_parts(content: Arc<T>, path: Option<Box<str>>) -> Self {
        let (id, version) = (AssetId::fresh(), AtomicU64::new(0));
        Self(Arc::new(Slot { id, path, version, content: RwLock::new(content) }))
    }

    pub(crate) fn id(&self) -> AssetId {
        self.0.id
    }

    pub(crate) fn path(&self) -> Option<&str> {
        self.0.path.as_deref()
    }

    /// How many times the content has been replaced.
    pub(crate) fn version(&self) -> u64 {
        self.0.version.load(Ordering::Acquire)
    }

    /// The present content, which stays as it is through later replacements.
    pub(crate) fn get(&self) -> Arc<T> {
        self.snapshot().0
    }

    /// The present content and its version.
    pub(crate) fn snapshot(&self) -> (Arc<T>, u64) {
        let content = self.0.content.read().unwrap_or_else(PoisonError::into_inner);
        (Arc::clone(&content), self.version())
    }

    pub(crate) fn replace(&self, new: Arc<T>) {
        let mut content = self.0.content.write().unwrap_or_else(PoisonError::into_inner);
        *content = new;
        self.0.version.fetch_add(1, Ordering::Release);
    }

    pub(crate) fn watch(&self) -> AssetWatch {
        AssetWatch(Arc::<Slot<T>>::downgrade(&self.0))
    }

    /// The key under which a serde scope recognises this asset.
    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}
