//! Real gamepads: evdev on Linux, and gilrs elsewhere.

// Mappings are checked in every build, but only the Linux back end reads all of their parts.
#![cfg_attr(not(all(feature = "gamepad", target_os = "linux")), allow(dead_code))]

mod backend;
#[cfg(all(feature = "gamepad", target_os = "linux"))]
mod linux;
mod mapping;
#[cfg(all(feature = "gamepad", not(target_os = "linux")))]
mod portable;

use playhouse_components::{Result, World};
use playhouse_kernel::PluginExt;

pub(super) use backend::{Backend, DeviceKey, Report};
pub(super) use mapping::Mapping;

/// Where Steam and mapping tools put the player's own mappings.
const VARIABLE: &str = "SDL_GAMECONTROLLERCONFIG";

/// Starts looking for gamepads. Whatever goes wrong is a warning, and the game goes on without.
pub(super) fn open(mut mappings: Vec<Mapping>, world: &World) -> Option<Box<dyn Backend>> {
    for line in std::env::var(VARIABLE).unwrap_or_default().lines() {
        match Mapping::parse_all(line) {
            Ok(own) => mappings.extend(own),
            Err(error) => {
                world.warn_once(format_args!("a mapping in {VARIABLE} is ignored: {error}"))
            }
        }
    }
    start(mappings).unwrap_or_else(|error| {
        world.warn_once(format_args!("the game goes on without gamepads: {error}"));
        None
    })
}

#[cfg(all(feature = "gamepad", target_os = "linux"))]
fn start(mappings: Vec<Mapping>) -> Result<Option<Box<dyn Backend>>> {
    Ok(Some(Box::new(linux::Evdev::start(mappings)?)))
}

#[cfg(all(feature = "gamepad", not(target_os = "linux")))]
fn start(mappings: Vec<Mapping>) -> Result<Option<Box<dyn Backend>>> {
    Ok(Some(Box::new(portable::Portable::start(&mappings)?)))
}

#[cfg(not(feature = "gamepad"))]
fn start(_: Vec<Mapping>) -> Result<Option<Box<dyn Backend>>> {
    Ok(None)
}
