//! Agents, controllers, cameras and the gameplay helpers.

#[cfg(feature = "navigation")]
mod agents;
mod animation;
mod chase_camera;
mod counted_timers;
mod crowds;
mod first_person;
#[cfg(all(feature = "dynamics", feature = "navigation"))]
mod formats;
mod hearing;
mod jumping;
mod offscreen;
mod players;
mod probe;
mod respawn;
mod sight;
mod state_machines;
mod walking;
