//! Knowing a widget again in the next frame.

use serde::{Deserialize, Serialize};

/// A hash of a widget's label and of those around it. Saved state holds these, so the hash (64-bit
/// FNV-1a) never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Id(u64);

impl Id {
    pub const SCREEN: Self = Self(0xcbf2_9ce4_8422_2325);

    pub fn with(self, bytes: &[u8]) -> Self {
        // The last byte is never in UTF-8, so two names cannot pass for one longer name.
        let mix = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        Self(bytes.iter().chain(&[0xff]).fold(self.0, mix))
    }
}
