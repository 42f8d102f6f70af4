//! What images, fonts and models have in common: shared handles, paths under a root, and saving.

pub(crate) mod blob;
mod handle;
mod root;
pub(crate) mod scope;
mod source;

pub use handle::{AssetId, AssetWatch};
pub use root::AssetRoot;
pub use scope::with_assets;
pub use source::AssetSource;

pub(crate) use handle::Shared;
pub(crate) use root::{normalize_path, read_file};
