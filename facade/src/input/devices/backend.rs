//! What the engine needs of a platform's gamepads.

use playhouse_kernel::{PadEvent, PadKind};

use crate::input::rumble::Rumble;

/// A back end's own number for a device.
pub type DeviceKey = usize;

#[derive(Debug, PartialEq)]
pub enum Report {
    /// A pad was plugged in. Its `identity` is the same each time.
    Found { key: DeviceKey, identity: String, kind: PadKind },
    /// What a pad did, before any dead zone.
    Event(DeviceKey, PadEvent),
    /// Something that the player should be told.
    Problem(String),
}

/// Neither call may wait.
pub trait Backend {
    /// All that has happened since the last call.
    fn read(&mut self) -> Vec<Report>;

    /// Runs a pad's motors, in place of what they were doing.
    fn rumble(&mut self, key: DeviceKey, rumble: Rumble);
}

pub const MICROSOFT: u16 = 0x045e;
pub const SONY: u16 = 0x054c;
pub const NINTENDO: u16 = 0x057e;

/// A pad's make, from its USB vendor or else its name, as other makers' licensed pads need.
pub fn kind_of(vendor: u16, name: &str) -> PadKind {
    let name = name.to_lowercase();
    let says = |words: &[&str]| words.iter().any(|word| name.contains(word));
    match vendor {
        MICROSOFT => PadKind::Xbox,
        SONY => PadKind::PlayStation,
        NINTENDO => PadKind::Switch,
        _ if says(&["xbox", "x-box"]) => PadKind::Xbox,
        _ if says(&["playstation", "dualshock", "dualsense", "ps3", "ps4", "ps5"]) => {
            PadKind::PlayStation
        }
        _ if says(&["nintendo", "switch"]) => PadKind::Switch,
        _ => PadKind::Generic,
    }
}

/// A strength from 0 to 1, as drivers count it.
pub fn magnitude(strength: f32) -> u16 {
    (strength * f32::from(u16::MAX)) as u16
}
