//! What the game hears of its assets.

/// Emitted on the world at the start of a frame. Each names an asset by its path.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AssetEvent {
    /// A background load is done.
    Loaded(String),
    /// A file was edited. Images, models and handles show it already; load other assets again.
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
