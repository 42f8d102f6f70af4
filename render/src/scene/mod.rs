//! What is drawn, kept from frame to frame.

mod assembly;
mod changes;
mod environment;
mod instances;
mod item;
mod keys;
mod pane;
mod physical;
mod placing;
mod pool;
mod resources;
mod retained;
mod shaded;
mod viewers;
mod visibility;

pub use environment::{Environment, Fog, OverlayLine, RenderMode, ToneMapping};
pub use item::{Placement, SceneItem};
pub use pane::Pane;
pub use retained::{Scene, SceneHandle};
pub use viewers::{Mirror, TextureCamera};
pub use visibility::Visibility;

pub(crate) use assembly::Content;
pub(crate) use instances::{Copies, Extent, Instances, Template};
pub(crate) use keys::{ShapeKey, textures};
pub(crate) use physical::textures as physical_textures;
pub(crate) use resources::{Group, within};
