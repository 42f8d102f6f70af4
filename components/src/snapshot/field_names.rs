//! Asking a type which fields it reads.

use serde::de::value::Error;
use serde::de::{DeserializeOwned, Deserializer, Error as _, Visitor};

pub(super) type FieldNames = Option<&'static [&'static str]>;

/// The names that `T` accepts, aliases included, if it is read as a plain struct.
pub(super) fn field_names<T: DeserializeOwned>() -> FieldNames {
    let mut names = None;
    drop(T::deserialize(Asking(&mut names)));
    names
}

/// Notes the fields that it is asked for, and gives no value.
struct Asking<'a>(&'a mut FieldNames);

impl<'de> Deserializer<'de> for Asking<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(Error::custom("only the names are wanted"))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        *self.0 = Some(fields);
        self.deserialize_any(visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option
        unit unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}
