//! The player's settings and save slots, and what they change.

mod assets;
mod file;
mod folders;
mod looks;
mod pictures;
mod probe;
mod simulation;
mod slots;
