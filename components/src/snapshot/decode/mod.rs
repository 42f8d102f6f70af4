//! Reads the MessagePack that rmp-serde writes.
//!
//! rmp-serde's own reader compiles every kind of value into every type that it reads, which comes to
//! a quarter of a whole game's code. This one is generic only over what a type asks for.

mod access;
#[cfg(test)]
mod tests;
mod tokens;

use serde::de::value::Error;
use serde::de::{Deserializer, Visitor};
use serde::forward_to_deserialize_any;

use access::{Entries, Variant};
pub(super) use tokens::Reader;
use tokens::Token;

type Result<T> = std::result::Result<T, Error>;

impl<'de> Reader<'de> {
    fn items<V: Visitor<'de>>(&mut self, count: u32, visitor: V) -> Result<V::Value> {
        let mut items = Entries::<false>::enter(self, count)?;
        let value = visitor.visit_seq(&mut items)?;
        items.leave().map(|()| value)
    }

    fn pairs<V: Visitor<'de>, const NAMED: bool>(
        &mut self,
        count: u32,
        visitor: V,
    ) -> Result<V::Value> {
        let mut pairs = Entries::<NAMED>::enter(self, count)?;
        let value = visitor.visit_map(&mut pairs)?;
        pairs.leave().map(|()| value)
    }
}

impl<'de> Deserializer<'de> for &mut Reader<'de> {
    type Error = Error;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.token()? {
            Token::Nil => visitor.visit_unit(),
            Token::Bool(flag) => visitor.visit_bool(flag),
            // A visitor may know only the narrow kinds, which pass to the wide ones by default.
            Token::Unsigned(n @ ..=0xff) => visitor.visit_u8(n as u8),
            Token::Unsigned(n @ ..=0xffff) => visitor.visit_u16(n as u16),
            Token::Unsigned(n @ ..=0xffff_ffff) => visitor.visit_u32(n as u32),
            Token::Unsigned(n) => visitor.visit_u64(n),
            Token::Signed(n @ -0x80..=0x7f) => visitor.visit_i8(n as i8),
            Token::Signed(n @ -0x8000..=0x7fff) => visitor.visit_i16(n as i16),
            Token::Signed(n @ -0x8000_0000..=0x7fff_ffff) => visitor.visit_i32(n as i32),
            Token::Signed(n) => visitor.visit_i64(n),
            Token::F32(x) => visitor.visit_f32(x),
            Token::F64(x) => visitor.visit_f64(x),
            Token::Text(text) => visitor.visit_borrowed_str(text),
            Token::Bytes(bytes) => visitor.visit_borrowed_bytes(bytes),
            Token::Array(count) => self.items(count, visitor),
            Token::Map(count) => self.pairs::<V, false>(count, visitor),
            extension @ Token::Extension(..) => {
                let count = self.as_array(extension, &visitor)?;
                self.queued.push(Token::Array(count));
                visitor.visit_newtype_struct(self)
            }
        }
    }

    forward_to_deserialize_any! {
        bool u8 u16 u32 u64 i8 i16 i32 i64 f32 f64 char str string bytes byte_buf unit identifier ignored_any
    }

    fn deserialize_i128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let number = self.token()?.as_128_bits(&visitor)?;
        visitor.visit_i128(number)
    }

    fn deserialize_u128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let number = self.token()?.as_128_bits(&visitor)?;
        visitor.visit_u128(number as u128)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.take_nil() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        match self.token()? {
            Token::Nil | Token::Array(0) => visitor.visit_unit(),
            other => Err(other.refusal(&visitor)),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let count = self.array(&visitor)?;
        self.items(count, visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: usize,
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.token()? {
            Token::Map(count) => self.pairs::<V, false>(count, visitor),
            other => Err(other.refusal(&visitor)),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value> {
        match self.token()? {
            Token::Map(count) => self.pairs::<V, true>(count, visitor),
            other => {
                let count = self.as_array(other, &visitor)?;
                self.items(count, visitor)
            }
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_enum(Variant::new(self)?)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}
