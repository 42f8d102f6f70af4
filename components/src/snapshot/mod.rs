//! Saving, restoring and hashing a world.
//!
//! One walk (`write`) feeds both the bytes and the hash, and `read` mirrors it. `docs/snapshots.md`
//! gives the layout.

mod codec;
mod decode;
mod field_names;
mod hasher;
pub(crate) mod layout;
mod read;
mod restore;
mod write;

use std::any::TypeId;
use std::fmt;

use serde::de::{DeserializeOwned, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(crate) use codec::{Absence, Codec, Read, ResourceCodec, Sink, Source, Write};
pub use codec::{convert, from_bytes};
use hasher::StateHasher;
pub(crate) use hasher::checksum;
pub(crate) use read::{Pending, PendingStore};
pub(crate) use write::Runs;

use crate::schema::{Named, Persistence};
use crate::storage::ComponentId;
use crate::{Error, Result, World, WorldErrorKind};

const MAGIC: &[u8; 8] = b"PLAYWRLD";
/// The magic, the version and a checksum of the rest.
const HEADER: usize = 20;

/// The bits of an entity's first byte above its four switches.
mod marks {
    pub const ALIVE: u8 = 16;
    pub const TAGS: u8 = 32;
    pub const LINKS: u8 = 64;
    pub const DISABLED: u8 = 128;
}

/// A whole world at one moment, from [`World::snapshot`]: bytes that are versioned and checksummed.
///
/// ```
/// use playhouse_components::{Snapshot, prelude::*};
///
/// let mut world = World::new();
/// let hero = world.spawn((pos(1.0, 2.0, 3.0), "hero"))?.id();
/// let file = world.snapshot()?.into_bytes();
///
/// let mut later = World::new();
/// later.restore(&Snapshot::from_bytes(file)?)?;
/// assert_eq!(later.tagged("hero"), [hero]);
/// assert_eq!(later.state_hash()?, world.state_hash()?);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Snapshot {
    bytes: Vec<u8>,
}

/// Two hashes of one state, from [`World::state_hashes`]. Both are the same on every platform.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct StateHashes {
    /// What [`World::state_hash`] gives.
    pub exact: u64,
    /// A hash to keep across versions of a game. It leaves out skipped fields, resources that are
    /// absent or not covered, and what systems have yet to see of changes. It takes in the names of
    /// the fields that are written, so renaming one changes it.
    pub tolerant: u64,
}

fn damaged(fault: impl fmt::Display) -> Error {
    WorldErrorKind::InvalidSnapshot.error(format_args!("the snapshot is damaged: {fault}"))
}

impl Snapshot {
    /// The version of the format that this crate writes. It reads that and all earlier ones.
    pub const VERSION: u32 = 1;

    /// Takes back stored bytes. It fails if they are not a snapshot, are damaged, or are newer.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self> {
        let bytes = bytes.into();
        Self::body_of(&bytes)?;
        Ok(Self { bytes })
    }

    /// What follows the header of stored bytes, if they are sound.
    fn body_of(bytes: &[u8]) -> Result<&[u8]> {
        let rest = bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk);
        let Some((version, rest)) = rest else {
            return Err(WorldErrorKind::InvalidSnapshot.error("this is not a snapshot of a world"));
        };
        let version = u32::from_le_bytes(*version);
        if !(1..=Self::VERSION).contains(&version) {
            return Err(WorldErrorKind::InvalidSnapshot.error(format_args!(
                "the snapshot has version {version}, and this program reads up to {}; update it",
                Self::VERSION
            )));
        }
        match rest.split_first_chunk() {
            Some((sum, body)) if u64::from_le_bytes(*sum) == checksum(body) => Ok(body),
            _ => Err(damaged("its checksum does not match")),
        }
    }

    /// The bytes to store.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The bytes to store, without a copy.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("bytes", &self.bytes.len()).finish()
    }
}

impl Serialize for Snapshot {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.bytes)
    }
}

impl<'de> Deserialize<'de> for Snapshot {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Bytes;

        impl<'de> Visitor<'de> for Bytes {
            type Value = Vec<u8>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("the bytes of a snapshot")
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Vec<u8>, E> {
                Ok(bytes.to_vec())
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut bytes: A) -> Result<Vec<u8>, A::Error> {
                std::iter::from_fn(|| bytes.next_element::<u8>().transpose()).collect()
            }
        }

        Self::from_bytes(deserializer.deserialize_byte_buf(Bytes)?)
            .map_err(serde::de::Error::custom)
    }
}

impl World {
    /// Saves every entity with its components, tags, links and order, the saved resources, and what
    /// systems have yet to see of changes. Call it between frames.
    ///
    /// It fails if a component's type is marked neither `save` nor `transient`, if there is a
    /// closure that nothing would restore, or if a value would not load. To learn that, it reads
    /// back and drops a copy of each, `Transform`s and unit structs apart. Values are serialised on this thread, in the order that
    /// [`restore`](Self::restore) reads them.
    pub fn snapshot(&self) -> Result<Snapshot> {
        self.at_rest("take a snapshot")?;
        self.schedule.check_restorable()?;
        let closures = self.handler_keys()?;
        let mut sink = Sink::Bytes(vec![0; HEADER]);
        Error::catch(|| self.write_state(&mut sink, &|_| true))?;
        sink.put(&closures)?;
        let Sink::Bytes(mut bytes) = sink else { unreachable!("a sink keeps its kind") };
        let sum = checksum(&bytes[HEADER..]);
        bytes[..HEADER].copy_from_slice(
            &[&MAGIC[..], &Snapshot::VERSION.to_le_bytes(), &sum.to_le_bytes()].concat(),
        );
        Ok(Snapshot { bytes })
    }

    /// A hash of all that a snapshot would hold, the same on every platform and storage. Closures
    /// play no part; a component that is neither saved nor transient is an error here too.
    pub fn state_hash(&self) -> Result<u64> {
        self.at_rest("hash the world")?;
        let mut sink = Sink::Hash(StateHasher::default());
        Error::catch(|| self.write_state(&mut sink, &|_| true))?;
        let Sink::Hash(hasher) = sink else { unreachable!("a sink keeps its kind") };
        Ok(hasher.exact)
    }

    /// The [`state_hash`](Self::state_hash), and a hash that survives harmless additions to the
    /// game, from one walk. The second takes in the saved resources whose names `covers` accepts.
    ///
    /// ```
    /// use playhouse_components::prelude::*;
    ///
    /// let mut world = World::new();
    /// let before = world.state_hashes(|_| true)?;
    /// world.add_system(Stage::UPDATE, |_: Query<Entity, Changed<Transform>>| {})?;
    /// let after = world.state_hashes(|_| true)?;
    /// assert_eq!(after.exact, world.state_hash()?);
    /// assert_ne!(after.exact, before.exact);
    /// assert_eq!(after.tolerant, before.tolerant);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn state_hashes(&self, covers: impl Fn(&str) -> bool) -> Result<StateHashes> {
        self.at_rest("hash the world")?;
        let mut sink = Sink::Hash(StateHasher { has_both: true, ..StateHasher::default() });
        Error::catch(|| self.write_state(&mut sink, &covers))?;
        let Sink::Hash(hasher) = sink else { unreachable!("a sink keeps its kind") };
        Ok(StateHashes { exact: hasher.exact, tolerant: hasher.tolerant })
    }

    /// Makes snapshots and the state hash cover the resource `R`, under a name that must not change.
    /// Restoring a snapshot from before this was called leaves the resource as it is.
    ///
    /// It fails if the type has another name, or the name another type.
    pub fn save_resource<R>(&mut self, name: &str) -> Result
    where
        R: Serialize + DeserializeOwned + Send + Sync + 'static,
    {
        self.name_resource::<R>(name, Absence::Listed)
    }

    /// Like [`save_resource`](Self::save_resource), but while the world has no `R` it takes no room
    /// in a snapshot or in the state hash, and restoring a snapshot without one removes it.
    ///
    /// So a library can gain saved state without changing the hashes of games that do not use it.
    pub fn save_resource_if_present<R>(&mut self, name: &str) -> Result
    where
        R: Serialize + DeserializeOwned + Send + Sync + 'static,
    {
        self.name_resource::<R>(name, Absence::Implied)
    }

    /// The names of all saved resources, present or not, sorted.
    pub fn saved_resource_names(&self) -> impl Iterator<Item = &str> {
        self.resources.saved.keys().map(String::as_str)
    }

    fn name_resource<R>(&mut self, name: &str, absence: Absence) -> Result
    where
        R: Serialize + DeserializeOwned + Send + Sync + 'static,
    {
        let is_own = |codec: &ResourceCodec| codec.rust_type.type_id == TypeId::of::<R>();
        let mut saved = self.resources.saved.iter();
        if let Some((taken, codec)) = saved.find(|(other, codec)| (*other == name) != is_own(codec))
        {
            let (own, other) = (Named::of::<R>().full_name, codec.rust_type.full_name);
            return Err(WorldErrorKind::Registration.error(format_args!(
                "cannot save {own} as \"{name}\": {other} is saved as \"{taken}\"; give each type one name"
            )));
        }
        self.resources.saved.insert(name.to_owned(), ResourceCodec::new::<R>(absence));
        Ok(())
    }

    pub(crate) fn is_saved(&self, id: ComponentId) -> bool {
        matches!(self.registry[id].persistence, Persistence::Saved(_))
    }
}
