//! A serde format with no names or tags: numbers in little-endian order, and a count before each
//! list. It holds the solver's memory. A self-describing format would do, but instantiating one for
//! rapier's several hundred types makes this crate several times slower to compile.

mod read;
mod write;

use std::fmt::{self, Display};

use serde::{Serialize, de, ser};

/// The value uses a part of serde that the format lacks, or the bytes are not those of the type.
#[derive(Debug)]
pub(super) struct Unfit;

impl Display for Unfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the solver's memory does not fit its stored form")
    }
}

impl std::error::Error for Unfit {}

impl ser::Error for Unfit {
    fn custom<T: Display>(_: T) -> Self {
        Self
    }
}

impl de::Error for Unfit {
    fn custom<T: Display>(_: T) -> Self {
        Self
    }
}

pub(super) fn to_bytes(value: &impl Serialize) -> Result<Vec<u8>, Unfit> {
    let mut writer = write::Writer(Vec::new());
    value.serialize(&mut writer).map(|()| writer.0)
}

pub(super) fn from_bytes<T: de::DeserializeOwned>(bytes: &[u8]) -> Result<T, Unfit> {
    let mut reader = read::Reader(bytes);
    let value = T::deserialize(&mut reader)?;
    if reader.0.is_empty() { Ok(value) } else { Err(Unfit) }
}
