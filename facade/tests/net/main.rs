//! Matches between engines in one process.
#![cfg(feature = "net")]

mod club;
mod desync;
mod handshake;
mod matches;
#[cfg(feature = "ui")]
mod menus;
mod packets;
