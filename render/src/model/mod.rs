//! Models: loading and building them, posing their instances, and trees of drawables.

mod builder;
mod clip;
mod curve;
mod data;
mod definition;
mod depth;
mod edit;
mod gltf;
mod handle;
mod instance;
mod measure;
mod mixer;
mod node;
mod playback;
mod pose;
mod reach;
mod skinning;

pub use builder::ModelBuilder;
pub use clip::{AnimationClip, Interpolation};
pub use handle::{ClipInfo, Model};
pub use instance::ModelInstance;
pub use measure::NodeLayout;
pub use node::{Node, NodeContent};
pub use playback::Playback;

pub(crate) use pose::Pose;
