//! How a type may be written, beyond the way that it is saved.

use std::any::type_name;
use std::fmt;

use playhouse_components::__data::Traceable;
use playhouse_components::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::data::Data;

#[derive(Debug)]
pub(super) struct Form {
    /// The name of the type.
    pub of: &'static str,
    /// The fields that hold radians and are written in degrees.
    pub degrees: &'static [&'static str],
    /// The key that a bare value is for, if that is not the first.
    pub main: Option<&'static str>,
    /// A field whose own fields may be written beside the others.
    pub inline: Option<&'static str>,
    /// The defaults of a type that serde has none for.
    pub base: Option<Data>,
    pub short: Option<Short>,
    /// The variant of an enum that any other text is the value of.
    pub text_variant: Option<&'static str>,
    /// Refuses a whole value that the type itself lets through.
    pub check: Option<fn(&Data) -> Result>,
}

type Expand = Box<dyn Fn(&Data) -> Result<Data> + Send + Sync>;

/// Keys that are not fields, and how they turn into fields.
pub(super) struct Short {
    pub keys: Traceable,
    pub expand: Expand,
}

impl fmt::Debug for Short {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Short").finish_non_exhaustive()
    }
}

impl Form {
    pub fn of<T>() -> Self {
        let (main, inline, base, short, text_variant, check) = Default::default();
        Self { of: type_name::<T>(), degrees: &[], main, inline, base, short, text_variant, check }
    }

    /// For a type whose defaults are those of `base`.
    pub fn based_on<T: Serialize>(base: T) -> Result<Self> {
        Ok(Self { base: Some(Data::of(base)?), ..Self::of::<T>() })
    }

    pub fn degrees(self, degrees: &'static [&'static str]) -> Self {
        Self { degrees, ..self }
    }

    pub fn main(self, key: &'static str) -> Self {
        Self { main: Some(key), ..self }
    }

    /// Adds the fields of `K` as keys. Those that are written are given to `expand`.
    pub fn short<K: DeserializeOwned + 'static>(self, expand: fn(K) -> Result<Value>) -> Self {
        let expand: Expand = Box::new(move |keys| Data::of(expand(keys.to()?)?));
        Self { short: Some(Short { keys: Traceable::of::<K>(), expand }), ..self }
    }
}
