//! Making a value up, to get past it to a later one in a tuple or a map.

use std::fmt;

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, Visitor};

/// Ends a question. It is no failure.
#[derive(Debug)]
pub(super) struct Stop;

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("only the layout is wanted")
    }
}

impl std::error::Error for Stop {}

impl de::Error for Stop {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self
    }
}

pub(super) struct MadeUp;

/// The parts that are still to come, with their names if they have any.
struct Parts {
    left: usize,
    names: &'static [&'static str],
}

const NO_PARTS: Parts = Parts { left: 0, names: &[] };

macro_rules! values {
    ($($($method:ident)+ => $visit:ident($($value:expr)?);)*) => {$(
        values!(@each $visit ($($value)?) $($method)+);
    )*};
    (@each $visit:ident $arguments:tt $($method:ident)+) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
            visitor.$visit $arguments
        }
    )+};
}

impl<'de> Deserializer<'de> for MadeUp {
    type Error = Stop;

    values! {
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 => visit_u64(1);
        deserialize_u8 deserialize_u16 deserialize_u32 => visit_u64(1);
        // This number is also an entity.
        deserialize_u64 => visit_u64(1 << 32);
        deserialize_bool => visit_bool(false);
        deserialize_f32 deserialize_f64 => visit_f64(1.0);
        deserialize_char deserialize_str deserialize_string => visit_str("a");
        deserialize_any => visit_unit();
        deserialize_option => visit_none();
        deserialize_seq => visit_seq(NO_PARTS);
        deserialize_map => visit_map(NO_PARTS);
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Stop> {
        visitor.visit_seq(Parts { left: len, names: &[] })
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        self.deserialize_tuple(len, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Stop> {
        visitor.visit_map(Parts { left: 0, names })
    }

    /// Only a variant with no data is made up, since any other might hold its own enum without end.
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Stop> {
        visitor.visit_enum(StrDeserializer::new(variants.first().ok_or(Stop)?))
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    serde::forward_to_deserialize_any!(i128 u128 bytes byte_buf unit unit_struct identifier ignored_any);
}

impl<'de> de::SeqAccess<'de> for Parts {
    type Error = Stop;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Stop> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        seed.deserialize(MadeUp).map(Some)
    }
}

impl<'de> de::MapAccess<'de> for Parts {
    type Error = Stop;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Stop> {
        let name = self.names.split_off_first();
        name.map(|name| seed.deserialize(StrDeserializer::new(name))).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Stop> {
        seed.deserialize(MadeUp)
    }
}
