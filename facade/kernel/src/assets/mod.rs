//! Assets of any type: cached, loaded in the background, reloaded when edited, and saved by path.

mod background;
mod cache;
mod event;
mod handle;
mod registry;

pub use background::LoadProgress;
pub(crate) use background::{Landing, LoadState};
pub use cache::{AssetReader, AssetType};
pub use event::AssetEvent;
pub use handle::Handle;
pub use registry::AssetRegistry;
