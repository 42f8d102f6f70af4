//! The crate's behaviour, through its public API.

mod bad_input;
#[cfg(feature = "dynamics")]
mod bodies;
mod brute_force;
mod character;
mod events;
#[cfg(feature = "dynamics")]
mod fairground;
mod hulls;
#[cfg(feature = "dynamics")]
mod joints;
mod lifts;
mod passing;
mod queries;
#[cfg(feature = "dynamics")]
mod rest;
mod saves;
mod scenes;
#[cfg(feature = "dynamics")]
mod seams;
mod shapes;
mod triangles;
