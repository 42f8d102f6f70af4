//! Models: loading and building them, posing their instances, and trees of drawables.

mod blend;
mod builder;
mod clip;
mod contents;
mod curve;
mod data;
mod definition;
mod depth;
mod details;
mod edit;
mod events;
mod gltf;
mod handle;
mod instance;
mod layers;
mod materials;
mod measure;
mod mixer;
mod node;
mod parts;
mod piece;
mod playback;
mod pose;
mod reach;
mod rig;
mod root_motion;
mod skinning;
mod solver;
mod targets;

pub use builder::ModelBuilder;
pub use clip::{AnimationClip, Interpolation};
pub use contents::ModelNode;
pub use events::ClipEvent;
pub use handle::{ClipInfo, Model};
pub use instance::ModelInstance;
pub use materials::MaterialOverride;
pub use measure::NodeLayout;
pub use node::{Node, NodeContent};
pub use playback::Playback;
pub use rig::AnimationStep;
pub use root_motion::RootMotion;
pub use targets::{AimTarget, IkTarget};

pub(crate) use pose::Pose;
