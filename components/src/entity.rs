//! The handle of a game object.

use std::fmt;
use std::num::NonZeroU32;

use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The handle of one object in a [`World`](crate::World).
///
/// A handle is never reused: once its object is destroyed it is stale for good, and every call that
/// takes it gives an error or `None`. It means something only to the world that made it, and to
/// worlds restored from that world's snapshots.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entity {
    index: u32,
    generation: NonZeroU32,
}

impl Entity {
    pub(crate) const MAX_GENERATION: u32 = u32::MAX >> 1;

    #[inline]
    pub(crate) fn new(index: u32, generation: u32) -> Self {
        let generation = NonZeroU32::new(generation & Self::MAX_GENERATION);
        Self { index, generation: generation.unwrap_or(NonZeroU32::MIN) }
    }

    /// A small number that no other live entity has, fit for indexing a `Vec`. A new entity takes
    /// the lowest free one.
    #[inline]
    pub const fn index(self) -> u32 {
        self.index
    }

    /// How many entities have had this index, this one included.
    #[inline]
    pub const fn generation(self) -> u32 {
        self.generation.get()
    }

    /// The handle as one number, for libraries that are keyed by integers.
    #[inline]
    pub const fn to_bits(self) -> u64 {
        (self.generation.get() as u64) << 32 | self.index as u64
    }

    /// The reverse of [`to_bits`](Self::to_bits), or `None` for a number that no handle gives.
    #[inline]
    pub fn from_bits(bits: u64) -> Option<Self> {
        let generation = (bits >> 32) as u32;
        (1..=Self::MAX_GENERATION).contains(&generation).then(|| Self::new(bits as u32, generation))
    }
}

impl fmt::Display for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}v{}", self.index, self.generation)
    }
}

impl fmt::Debug for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Entity {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(self.to_bits())
    }
}

impl<'de> Deserialize<'de> for Entity {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        /// Reads a `u64`, but lets a scene file's reader see that an entity is wanted.
        struct Bits;

        impl Visitor<'_> for Bits {
            type Value = Entity;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("u64")
            }

            fn visit_u64<E: Error>(self, bits: u64) -> Result<Entity, E> {
                Entity::from_bits(bits)
                    .ok_or_else(|| E::custom(format_args!("{bits} is not an entity")))
            }

            fn visit_i64<E: Error>(self, bits: i64) -> Result<Entity, E> {
                self.visit_u64(bits.try_into().map_err(E::custom)?)
            }
        }

        deserializer.deserialize_u64(Bits)
    }
}
