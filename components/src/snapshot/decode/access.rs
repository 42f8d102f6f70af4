//! Going through what a sequence, a map, a struct or an enum holds.

use serde::de::value::Error;
use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, Error as _, MapAccess, SeqAccess, Unexpected,
    VariantAccess, Visitor,
};
use serde::{Deserialize, forward_to_deserialize_any};

use super::Result;
use super::tokens::{MAX_NESTING, Reader, Token};

/// The name or the number of a field or a variant.
struct Name<'de>(Token<'de>);

impl<'de> Deserializer<'de> for Name<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.0 {
            Token::Text(name) => visitor.visit_borrowed_str(name),
            Token::Unsigned(number) => visitor.visit_u64(number),
            other => Err(other.refusal(&visitor)),
        }
    }

    forward_to_deserialize_any! {
        bool u8 u16 u32 u64 i8 i16 i32 i64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

/// The items of an array, or the pairs of a map. The keys are a struct's if it is `NAMED`.
pub(super) struct Entries<'a, 'de, const NAMED: bool> {
    reader: &'a mut Reader<'de>,
    left: u32,
}

impl<'a, 'de, const NAMED: bool> Entries<'a, 'de, NAMED> {
    pub fn enter(reader: &'a mut Reader<'de>, count: u32) -> Result<Self> {
        if reader.depth == MAX_NESTING {
            let fault = format_args!("it is nested more than {MAX_NESTING} deep; make it flatter");
            return Err(Error::custom(fault));
        }
        reader.depth += 1;
        Ok(Self { reader, left: count })
    }

    pub fn leave(self) -> Result<()> {
        self.reader.depth -= 1;
        match self.left {
            0 => Ok(()),
            left => {
                Err(Error::custom(format_args!("it has {left} more values than its type reads")))
            }
        }
    }

    fn has_next(&mut self) -> bool {
        self.left.checked_sub(1).map(|left| self.left = left).is_some()
    }
}

impl<'de> SeqAccess<'de> for Entries<'_, 'de, false> {
    type Error = Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        if self.has_next() { seed.deserialize(&mut *self.reader).map(Some) } else { Ok(None) }
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.left as usize)
    }
}

impl<'de, const NAMED: bool> MapAccess<'de> for Entries<'_, 'de, NAMED> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        if !self.has_next() {
            Ok(None)
        } else if NAMED {
            seed.deserialize(Name(self.reader.token()?)).map(Some)
        } else {
            seed.deserialize(&mut *self.reader).map(Some)
        }
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value> {
        seed.deserialize(&mut *self.reader)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.left as usize)
    }
}

/// An enum's value: a name alone, or a map from one name to what the variant holds.
pub(super) struct Variant<'a, 'de> {
    reader: &'a mut Reader<'de>,
    name: Token<'de>,
    holds_something: bool,
}

impl<'a, 'de> Variant<'a, 'de> {
    pub fn new(reader: &'a mut Reader<'de>) -> Result<Self> {
        let first = reader.token()?;
        let holds_something = matches!(first, Token::Map(1));
        let name = if holds_something { reader.token()? } else { first };
        Ok(Self { reader, name, holds_something })
    }

    fn content(self) -> Result<&'a mut Reader<'de>> {
        if !self.holds_something {
            return Err(Error::invalid_type(Unexpected::UnitVariant, &"a variant with fields"));
        }
        Ok(self.reader)
    }
}

impl<'de> EnumAccess<'de> for Variant<'_, 'de> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<V: DeserializeSeed<'de>>(self, seed: V) -> Result<(V::Value, Self)> {
        Ok((seed.deserialize(Name(self.name))?, self))
    }
}

impl<'de> VariantAccess<'de> for Variant<'_, 'de> {
    type Error = Error;

    fn unit_variant(self) -> Result<()> {
        if self.holds_something { <()>::deserialize(self.reader) } else { Ok(()) }
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value> {
        seed.deserialize(self.content()?)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.content()?.deserialize_seq(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        self.content()?.deserialize_struct("", fields, visitor)
    }
}
