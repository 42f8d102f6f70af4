//! The engine through its public API.

mod assets;
mod cameras;
mod characters_and_bodies;
mod collisions;
mod combat;
mod drawing;
mod first_person;
mod formats;
mod frames;
mod input;
mod inspector;
mod interact;
#[cfg(feature = "dynamics")]
mod joints;
mod levels;
mod mistakes;
mod motion;
mod plugins;
mod probe;
mod replays;
mod saves;
#[cfg(feature = "shaders")]
mod shaders;
mod timers;
