//! What the game is told of save slots.

use std::collections::BTreeMap;
use std::sync::OnceLock;
use std::time::{Duration, SystemTime};

use playhouse_render::Image;
use serde::{Deserialize, Serialize};

/// The end of the year 9999, in milliseconds since 1970. Later dates come from damaged files.
const LATEST: u64 = 253_402_300_799_999;

/// One saved game in the player's data folder, as a menu lists it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SaveSlot {
    pub(super) name: String,
    /// In milliseconds since 1970.
    pub(super) saved_at: u64,
    pub(super) level: String,
    pub(super) seconds_played: f64,
}

impl SaveSlot {
    /// The most bytes in a name. Any text will do, and letter case counts.
    pub const MAX_NAME: usize = 65_536;

    /// The name that it was saved under.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// When it was saved.
    pub fn saved_at(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::from_millis(self.saved_at.min(LATEST))
    }

    /// When it was saved, in UTC, such as `2031-05-17 20:45`.
    pub fn date(&self) -> String {
        let minutes = self.saved_at.min(LATEST) / 60_000;
        let (mut days, mut year, mut month) = (minutes / (24 * 60), 1970_u64, 1);
        loop {
            let is_leap =
                year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
            let length = match month {
                2 => 28 + u64::from(is_leap),
                4 | 6 | 9 | 11 => 30,
                _ => 31,
            };
            let Some(rest) = days.checked_sub(length) else { break };
            (days, year, month) = (rest, year + month / 12, month % 12 + 1);
        }
        format!("{year}-{month:02}-{:02} {:02}:{:02}", days + 1, minutes / 60 % 24, minutes % 60)
    }

    /// The level that was open.
    pub fn level(&self) -> &str {
        &self.level
    }

    /// How long the game had been played, as [`Time::total`](crate::Time::total) counts.
    pub fn seconds_played(&self) -> f64 {
        self.seconds_played
    }
}

/// Emitted on the world at the start of a frame, when work on a slot has ended. The list of slots
/// is up to date by then.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum SlotEvent {
    /// The slot of this name is on the disk.
    Saved(String),
    /// The game is now the one in this slot.
    Loaded(String),
    /// The slot is gone.
    Deleted(String),
    /// Nothing was written, and any older slot of that name is whole. The cause is shown too.
    #[non_exhaustive]
    SaveFailed {
        /// The slot.
        name: String,
        /// Why.
        cause: String,
    },
    /// The game is as it was. The cause is shown too.
    #[non_exhaustive]
    LoadFailed {
        /// The slot.
        name: String,
        /// Why.
        cause: String,
    },
    /// Nothing was deleted. The cause is shown too.
    #[non_exhaustive]
    DeleteFailed {
        /// The slot.
        name: String,
        /// Why.
        cause: String,
    },
}

/// The slots, the latest first. It is a fact of the kernel.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct SlotList(pub Vec<SaveSlot>);

/// Each slot's picture by name. They are presentation, and too large to record.
#[derive(Debug, Default)]
pub(super) struct SlotPictures(pub BTreeMap<String, SlotPicture>);

/// A PNG file that is decoded when it is first shown.
#[derive(Debug)]
pub(super) struct SlotPicture {
    png: Vec<u8>,
    image: OnceLock<Option<Image>>,
}

impl SlotPicture {
    pub fn new(png: Vec<u8>) -> Self {
        Self { png, image: OnceLock::new() }
    }

    pub fn image(&self) -> Option<&Image> {
        self.image.get_or_init(|| Image::from_bytes(&self.png).ok()).as_ref()
    }
}
