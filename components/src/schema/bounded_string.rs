//! Text of bounded length that needs no allocation.

use std::fmt;
use std::ops::Deref;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Error, Result, WorldErrorKind};

/// A string of at most `N` bytes of UTF-8, stored in place. The default is empty.
///
/// ```
/// use playhouse_components::BoundedString;
///
/// assert_eq!(BoundedString::<4>::new("Zoë").unwrap(), "Zoë");
/// assert!(BoundedString::<3>::new("Zoë").is_err());
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BoundedString<const N: usize> {
    bytes: [u8; N],
    len: u16,
}

impl<const N: usize> BoundedString<N> {
    /// Copies `text`, or fails if it is longer than `N` bytes.
    pub fn new(text: &str) -> Result<Self> {
        let mut string = Self::default();
        let Some(room) = string.bytes.get_mut(..text.len()) else {
            let message = format_args!("the text takes {} bytes, but at most {N} fit", text.len());
            return Err(WorldErrorKind::InvalidField.error(message));
        };
        room.copy_from_slice(text.as_bytes());
        string.len = text.len() as u16;
        Ok(string)
    }

    /// The text.
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.bytes[..usize::from(self.len)]).unwrap_or_default()
    }
}

impl<const N: usize> Default for BoundedString<N> {
    fn default() -> Self {
        const { assert!(N <= u16::MAX as usize, "a bounded string holds at most 65535 bytes") };
        Self { bytes: [0; N], len: 0 }
    }
}

impl<const N: usize> Deref for BoundedString<N> {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl<const N: usize> AsRef<str> for BoundedString<N> {
    fn as_ref(&self) -> &str {
        self
    }
}

impl<const N: usize> TryFrom<&str> for BoundedString<N> {
    type Error = Error;

    fn try_from(text: &str) -> Result<Self> {
        Self::new(text)
    }
}

impl<const N: usize> FromStr for BoundedString<N> {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::new(text)
    }
}

impl<const N: usize> PartialEq<&str> for BoundedString<N> {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl<const N: usize> fmt::Display for BoundedString<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self.as_str(), f)
    }
}

impl<const N: usize> fmt::Debug for BoundedString<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

impl<const N: usize> Serialize for BoundedString<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

impl<'de, const N: usize> Deserialize<'de> for BoundedString<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
