//! Where the platform takes sound.

#[cfg(target_os = "linux")]
mod alsa;
#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;
#[cfg(not(any(target_os = "linux", target_family = "wasm")))]
mod portable;

#[cfg(target_family = "wasm")]
pub(super) use browser::Device;
#[cfg(not(target_family = "wasm"))]
pub(super) use desktop::Device;

/// Why there is no more sound.
#[cfg_attr(target_family = "wasm", expect(dead_code, reason = "a browser always has a device"))]
pub(super) enum Failure {
    NotOpened(String),
    Lost(String),
}
