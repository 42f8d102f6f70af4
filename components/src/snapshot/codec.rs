//! Writing and reading single values, as MessagePack with named fields.

use std::any::Any;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::decode::Reader;
use super::field_names::{FieldNames, field_names};
use super::layout::Traceable;
use super::{StateHasher, damaged};
use crate::disposal::dispose;
use crate::schema::Named;
use crate::schema::probe::Unit;
use crate::storage::Store;
use crate::world::Adder;
use crate::{Component, Error, Result, WorldErrorKind};

pub(crate) enum Sink {
    Bytes(Vec<u8>),
    Hash(StateHasher),
}

impl Sink {
    pub fn bytes_of(write: impl FnOnce(&mut Self) -> Result) -> Result<Vec<u8>> {
        let mut sink = Self::Bytes(Vec::new());
        write(&mut sink)?;
        let Self::Bytes(bytes) = sink else { unreachable!("a sink keeps its kind") };
        Ok(bytes)
    }

    #[inline]
    pub fn put<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
        match self {
            Self::Bytes(bytes) => {
                let mut serializer = rmp_serde::Serializer::new(bytes).with_struct_map();
                value
                    .serialize(&mut serializer)
                    .map_err(|error| WorldErrorKind::NotSaveable.error(error))
            }
            Self::Hash(hasher) => {
                value.serialize(hasher).map_err(|error| WorldErrorKind::NotSaveable.error(error))
            }
        }
    }

    /// Puts a value of the game's own. If it goes into a snapshot, it must also `read` back.
    #[inline]
    pub fn value(&mut self, value: &dyn Any, write: Write, read: Option<Read>) -> Result {
        let (Self::Bytes(bytes), Some(read)) = (&*self, read) else { return write(value, self) };
        let start = bytes.len();
        Error::catch(|| write(value, self))?;
        let Self::Bytes(bytes) = self else { unreachable!("a sink keeps its kind") };
        read_back(&bytes[start..], read).map_err(|cause| {
            WorldErrorKind::NotSaveable.error(format_args!("it would not load again: {cause}"))
        })
    }

    /// Keeps what `write` puts out of the tolerant hash.
    pub fn except_tolerant<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let before = if let Self::Hash(hasher) = self { hasher.tolerant } else { 0 };
        let result = write(self);
        if let Self::Hash(hasher) = self {
            hasher.tolerant = before;
        }
        result
    }

    /// Puts a list in the tolerant hash alone.
    pub fn tolerant_list<T: Serialize>(
        &mut self,
        items: impl Iterator<Item = T> + Clone,
    ) -> Result {
        let Self::Hash(StateHasher { exact: before, has_both: true, .. }) = *self else {
            return Ok(());
        };
        self.list(items)?;
        if let Self::Hash(hasher) = self {
            hasher.exact = before;
        }
        Ok(())
    }

    /// Puts a count, then that many items.
    pub fn list<T: Serialize>(&mut self, mut items: impl Iterator<Item = T> + Clone) -> Result {
        self.put(&(items.clone().count() as u64))?;
        items.try_for_each(|item| self.put(&item))
    }
}

fn read_back(bytes: &[u8], read: Read) -> Result {
    let mut source = Source::new(bytes);
    let copy = Error::catch(|| read(&mut source))?;
    // Loading does not drop what it reads, so a `Drop` that panics is no reason to refuse.
    _ = dispose(copy);
    if source.0.is_at_end() { Ok(()) } else { Err("it reads less than it writes".into()) }
}

pub(crate) struct Source<'a>(Reader<'a>);

impl<'a> Source<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(Reader::new(bytes))
    }

    #[inline]
    pub fn take<T: Deserialize<'a>>(&mut self) -> Result<T> {
        T::deserialize(&mut self.0).map_err(damaged)
    }

    /// Reads a count, then that many items. Memory grows with what is there, not with the count.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        for _ in 0..self.take::<u64>()? {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Reads a value of the game's own, whose type may have changed since it was saved.
    #[inline]
    fn value<T: DeserializeOwned>(&mut self) -> Result<T> {
        T::deserialize(&mut self.0).map_err(unreadable)
    }
}

/// Reads MessagePack as a snapshot's values are read, so that a type's reader is compiled once.
pub fn from_bytes<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T> {
    Ok(T::deserialize(&mut Reader::new(bytes))?)
}

/// Reads as a `T` what `data` is saved as.
pub fn convert<T: DeserializeOwned>(data: &impl Serialize) -> Result<T> {
    from_bytes(&Sink::bytes_of(|sink| sink.put(data))?)
}

#[cold]
fn unreadable(error: serde::de::value::Error) -> Error {
    WorldErrorKind::InvalidSnapshot.error(error)
}

pub(crate) type Write = fn(&dyn Any, &mut Sink) -> Result;
pub(crate) type Read = fn(&mut Source<'_>) -> Result<Box<dyn Any + Send + Sync>>;

fn write<T: Serialize + 'static>(value: &dyn Any, sink: &mut Sink) -> Result {
    value.downcast_ref::<T>().map_or(Ok(()), |value| sink.put(value))
}

fn insert<T: 'static>(store: &mut Store, index: u32, now: u64, value: T) {
    if let Some(store) = store.typed_mut() {
        store.insert(index, value, now);
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Codec {
    pub write: Write,
    pub read: Read,
    /// Whatever `write` gives is known to load, so a snapshot need not read it back.
    pub always_loads: bool,
    pub read_into: fn(&mut Source<'_>, &mut Store, u32, u64) -> Result,
    pub fields: fn() -> FieldNames,
    pub layout: Traceable,
    pub adder: Adder,
}

impl Codec {
    pub fn serde<T: Component + Serialize + DeserializeOwned>() -> Self {
        Self {
            write: write::<T>,
            read: |source| Ok(Box::new(source.value::<T>()?)),
            always_loads: false,
            read_into: |source, store, index, now| {
                source.value::<T>().map(|value| insert(store, index, now, value))
            },
            fields: field_names::<T>,
            layout: Traceable::of::<T>(),
            adder: Adder::of::<T>(),
        }
    }

    /// A unit struct is stored as a struct with no fields, so that it can gain some.
    pub fn unit<T: Unit>() -> Self {
        #[derive(Serialize, Deserialize)]
        struct NoFields {}

        Self {
            write: |_, sink| sink.put(&NoFields {}),
            read: |source| Ok(Box::new(source.value::<NoFields>().map(|_| T::VALUE)?)),
            always_loads: true,
            read_into: |source, store, index, now| {
                source.value::<NoFields>().map(|_| insert(store, index, now, T::VALUE))
            },
            fields: || Some(&[]),
            layout: Traceable::of::<NoFields>(),
            adder: Adder::of::<T>(),
        }
    }
}

/// What a snapshot says of a saved resource that the world lacks.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Absence {
    /// It lists the name, so a snapshot without the name says nothing of the resource.
    Listed,
    /// Nothing, so a snapshot without the name says that the resource is absent.
    Implied,
}

pub(crate) struct ResourceCodec {
    pub rust_type: Named,
    pub absence: Absence,
    pub write: Write,
    pub read: Read,
}

impl ResourceCodec {
    pub fn new<R: Serialize + DeserializeOwned + Send + Sync + 'static>(absence: Absence) -> Self {
        Self {
            rust_type: Named::of::<R>(),
            absence,
            write: write::<R>,
            read: |source| Ok(Box::new(source.value::<R>()?)),
        }
    }
}
