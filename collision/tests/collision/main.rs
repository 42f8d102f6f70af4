//! The crate's behaviour, through its public API.

mod bad_input;
#[cfg(feature = "dynamics")]
mod bodies;
mod brute_force;
mod character;
mod events;
mod hulls;
mod queries;
mod saves;
mod scenes;
mod shapes;
