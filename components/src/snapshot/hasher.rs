//! A serde serialiser that keeps only a hash. It finds accidents, not forgeries.

use serde::Serialize;
use serde::de::value::Error;
use serde::ser::{self, Serializer};

type Done = Result<(), Error>;

/// Closes a sequence, map or struct, so that items cannot pass for their neighbours.
const END: u64 = 0x6a09_e667_f3bc_c908;

/// Each step is a bijection, so a change to any one word changes the result.
#[inline]
fn step(hash: u64, word: u64) -> u64 {
    let product = (hash ^ word).wrapping_add(END).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ product >> 32
}

#[inline]
fn step_bytes(hash: u64, bytes: &[u8]) -> u64 {
    let (words, rest) = bytes.as_chunks();
    let hash = words.iter().fold(hash, |hash, word| step(hash, u64::from_le_bytes(*word)));
    let hash = step(hash, rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)));
    step(hash, bytes.len() as u64)
}

#[inline]
pub(crate) fn checksum(bytes: &[u8]) -> u64 {
    step_bytes(0, bytes)
}

/// Keeps the exact hash and, if `has_both`, the tolerant one. They tell a struct's fields apart in
/// opposite ways: the first by the names of those skipped, the second by the names of those written.
#[derive(Default)]
pub(crate) struct StateHasher {
    pub exact: u64,
    pub tolerant: u64,
    /// A field, not a type parameter, so that each saved type is compiled for one hasher.
    pub has_both: bool,
}

impl StateHasher {
    #[inline]
    fn mix(&mut self, word: u64) -> Done {
        self.exact = step(self.exact, word);
        if self.has_both {
            self.tolerant = step(self.tolerant, word);
        }
        Ok(())
    }

    fn bytes(&mut self, bytes: &[u8]) -> Done {
        self.exact = step_bytes(self.exact, bytes);
        if self.has_both {
            self.tolerant = step_bytes(self.tolerant, bytes);
        }
        Ok(())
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
        Ok(Fields { hasher: self, name, has_gap: false })
    }

    fn serialize_struct_variant(
        self,
        name: &'static str,
        variant: u32,
        _: &str,
        _: usize,
    ) -> Result<Fields<'a>, Error> {
        self.mix(variant.into()).map(|()| Fields { hasher: self, name, has_gap: false })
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
    /// One whose name starts with `~` leaves none in the exact hash even when it is written.
    name: &'static str,
    /// Whether one of those has been skipped so far.
    has_gap: bool,
}

impl Fields<'_> {
    #[inline]
    fn was_added_later(&self, field: &str) -> bool {
        self.name.as_bytes().split(|&byte| byte == b'+').skip(1).any(|it| it == field.as_bytes())
    }

    /// Takes in a field's name. If its value is to leave no trace, gives the exact hash to go back to.
    #[inline]
    fn begin(&mut self, field: &str) -> Option<u64> {
        if self.hasher.has_both {
            // The name's checksum waits for no earlier step, so it costs little.
            self.hasher.tolerant = step(self.hasher.tolerant, checksum(field.as_bytes()));
        }
        if field.starts_with('~') && self.was_added_later(field) {
            return Some(self.hasher.exact);
        }
        // Without its name, this field could pass for the one that left no trace.
        if self.has_gap && self.was_added_later(field) {
            self.hasher.exact = step_bytes(self.hasher.exact, field.as_bytes());
        }
        None
    }
}

macro_rules! fields {
    ($($compound:ident)*) => {$(
        impl ser::$compound for Fields<'_> {
            type Ok = ();
            type Error = Error;

            #[inline]
            fn serialize_field<T: Serialize + ?Sized>(&mut self, field: &str, value: &T) -> Done {
                let restored = self.begin(field);
                value.serialize(&mut *self.hasher)?;
                self.hasher.exact = restored.unwrap_or(self.hasher.exact);
                Ok(())
            }

            fn skip_field(&mut self, field: &'static str) -> Done {
                if self.was_added_later(field) {
                    self.has_gap = true;
                } else {
                    self.hasher.exact = step_bytes(self.hasher.exact, field.as_bytes());
                }
                Ok(())
            }

            #[inline]
            fn end(self) -> Done {
                self.hasher.mix(END)
            }
        }
    )*};
}

fields!(SerializeStruct SerializeStructVariant);
