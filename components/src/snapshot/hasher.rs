//! A serde serialiser that keeps only a hash. It finds accidents, not forgeries.

use serde::Serialize;
use serde::de::value::Error;
use serde::ser::{self, Serializer};

type Done = Result<(), Error>;

/// Closes a sequence, map or struct, so that items cannot pass for their neighbours.
const END: u64 = 0x6a09_e667_f3bc_c908;

#[derive(Default)]
pub(crate) struct StateHasher(u64);

impl StateHasher {
    /// Each step is a bijection, so a change to any one word changes the result.
    #[inline]
    fn mix(&mut self, word: u64) -> Done {
        let product = (self.0 ^ word).wrapping_add(END).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.0 = product ^ product >> 32;
        Ok(())
    }

    fn bytes(&mut self, bytes: &[u8]) -> Done {
        let (words, rest) = bytes.as_chunks();
        words.iter().try_for_each(|word| self.mix(u64::from_le_bytes(*word)))?;
        self.mix(rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)))?;
        self.mix(bytes.len() as u64)
    }

    pub fn finish(&self) -> u64 {
        self.0
    }

    pub fn checksum(bytes: &[u8]) -> u64 {
        let mut hasher = Self::default();
        hasher.bytes(bytes).map_or(0, |()| hasher.finish())
    }
}

macro_rules! words {
    ($($method:ident($value:ident: $type:ty) => $word:expr;)*) => {$(
        #[inline]
        fn $method(self, $value: $type) -> Done {
            self.mix($word)
        }
    )*};
}

impl<'a> Serializer for &'a mut StateHasher {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Fields<'a>;
    type SerializeStructVariant = Fields<'a>;

    words! {
        serialize_bool(flag: bool) => flag.into();
        serialize_char(letter: char) => letter.into();
        serialize_i8(n: i8) => n as u64;
        serialize_i16(n: i16) => n as u64;
        serialize_i32(n: i32) => n as u64;
        serialize_i64(n: i64) => n as u64;
        serialize_u8(n: u8) => n.into();
        serialize_u16(n: u16) => n.into();
        serialize_u32(n: u32) => n.into();
        serialize_u64(n: u64) => n;
        // The bits of a NaN depend on the compiler and the processor.
        serialize_f32(x: f32) => if x.is_nan() { u64::MAX } else { x.to_bits().into() };
        serialize_f64(x: f64) => if x.is_nan() { u64::MAX } else { x.to_bits() };
        serialize_unit_struct(_name: &'static str) => 0;
    }

    fn serialize_i128(self, n: i128) -> Done {
        self.bytes(&n.to_le_bytes())
    }

    fn serialize_u128(self, n: u128) -> Done {
        self.bytes(&n.to_le_bytes())
    }

    fn serialize_str(self, text: &str) -> Done {
        self.bytes(text.as_bytes())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Done {
        self.bytes(bytes)
    }

    fn serialize_none(self) -> Done {
        self.mix(0)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        self.mix(1)?;
        value.serialize(self)
    }

    fn serialize_unit(self) -> Done {
        self.mix(0)
    }

    fn serialize_unit_variant(self, _: &str, variant: u32, _: &str) -> Done {
        self.mix(variant.into())
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Done {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        variant: u32,
        _: &str,
        value: &T,
    ) -> Done {
        self.mix(variant.into())?;
        value.serialize(self)
    }

    #[inline]
    fn serialize_seq(self, _: Option<usize>) -> Result<Self, Error> {
        Ok(self)
    }

    #[inline]
    fn serialize_tuple(self, _: usize) -> Result<Self, Error> {
        Ok(self)
    }

    #[inline]
    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Self, Error> {
        Ok(self)
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        variant: u32,
        _: &str,
        _: usize,
    ) -> Result<Self, Error> {
        self.mix(variant.into()).map(|()| self)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Self, Error> {
        Ok(self)
    }

    #[inline]
    fn serialize_struct(self, name: &'static str, _: usize) -> Result<Fields<'a>, Error> {
        Ok(Fields { hasher: self, name })
    }

    fn serialize_struct_variant(
        self,
        name: &'static str,
        variant: u32,
        _: &str,
        _: usize,
    ) -> Result<Fields<'a>, Error> {
        self.mix(variant.into()).map(|()| Fields { hasher: self, name })
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

macro_rules! compounds {
    ($($compound:ident: $($method:ident),+;)*) => {$(
        impl ser::$compound for &mut StateHasher {
            type Ok = ();
            type Error = Error;

            $(
                #[inline]
                fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
                    value.serialize(&mut **self)
                }
            )+

            #[inline]
            fn end(self) -> Done {
                self.mix(END)
            }
        }
    )*};
}

compounds! {
    SerializeSeq: serialize_element;
    SerializeTuple: serialize_element;
    SerializeTupleStruct: serialize_field;
    SerializeTupleVariant: serialize_field;
    SerializeMap: serialize_key, serialize_value;
}

/// The fields of a struct or of an enum's variant.
pub(crate) struct Fields<'a> {
    hasher: &'a mut StateHasher,
    /// The type's serde name, which no file holds. `Lamp+flicker+hum` says that `flicker` and `hum`
    /// were added after hashes of `Lamp` were first kept, and so leave no trace while skipped.
    name: &'static str,
}

macro_rules! fields {
    ($($compound:ident)*) => {$(
        impl ser::$compound for Fields<'_> {
            type Ok = ();
            type Error = Error;

            #[inline]
            fn serialize_field<T: Serialize + ?Sized>(&mut self, _: &str, value: &T) -> Done {
                value.serialize(&mut *self.hasher)
            }

            fn skip_field(&mut self, field: &'static str) -> Done {
                if self.name.split('+').skip(1).any(|added| added == field) {
                    return Ok(());
                }
                self.hasher.bytes(field.as_bytes())
            }

            #[inline]
            fn end(self) -> Done {
                self.hasher.mix(END)
            }
        }
    )*};
}

fields!(SerializeStruct SerializeStructVariant);
