//! What an event device says that it is and has.

use std::collections::{BTreeMap, BTreeSet};

/// The least and the greatest value of each axis, by its code.
pub type Ranges = BTreeMap<u16, (i32, i32)>;

/// The first code of a joystick's buttons.
const BTN_JOYSTICK: u16 = 0x120;
/// The first code after a gamepad's buttons.
const BTN_DIGI: u16 = 0x140;
/// Each hat has two codes: across, then down.
const HATS: std::ops::Range<u16> = 0x10..0x18;

#[derive(Clone, Debug)]
pub struct Description {
    pub name: String,
    /// The bus, the vendor, the product and the version.
    pub id: [u16; 4],
    pub keys: BTreeSet<u16>,
    pub axes: Ranges,
}

impl Description {
    /// A pad's motion sensors and touch pad are devices of their own, with the pad's GUID.
    pub fn is_joystick(&self) -> bool {
        self.keys.range(BTN_JOYSTICK..BTN_DIGI).next().is_some()
    }

    /// SDL's name for the model, without the checksum that newer versions put in bytes 2 and 3.
    pub fn guid(&self) -> [u8; 16] {
        let mut guid = [0; 16];
        for (place, number) in guid.chunks_mut(4).zip(self.id) {
            place[..2].copy_from_slice(&number.to_le_bytes());
        }
        if self.id[1] == 0 {
            let name = self.name.bytes().take(11).chain(std::iter::repeat(0));
            guid[4..].iter_mut().zip(name).for_each(|(place, byte)| *place = byte);
        }
        guid
    }

    /// The CRC-16 of the name, as SDL computes it.
    pub fn crc(&self) -> u16 {
        let shift = |crc: u16, _| (crc >> 1) ^ if crc & 1 == 1 { 0xa001 } else { 0 };
        self.name.bytes().fold(0, |crc, byte| (0..8).fold(crc ^ u16::from(byte), shift))
    }

    /// The code of SDL's button `index`. It counts a joystick's buttons first, and then the keys.
    pub fn button(&self, index: usize) -> Option<u16> {
        self.keys.range(BTN_JOYSTICK..).chain(self.keys.range(..BTN_JOYSTICK)).nth(index).copied()
    }

    /// The code of SDL's axis `index`.
    pub fn axis(&self, index: usize) -> Option<u16> {
        self.axes.keys().filter(|code| !HATS.contains(code)).nth(index).copied()
    }

    /// The first code of SDL's hat `index`.
    pub fn hat(&self, index: usize) -> Option<u16> {
        HATS.step_by(2).filter(|&code| self.axes.range(code..code + 2).next().is_some()).nth(index)
    }
}
