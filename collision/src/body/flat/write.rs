//! Writing the flat format.

use serde::ser::{self, Serialize, Serializer};

use super::Unfit;

pub(super) struct Writer(pub Vec<u8>);

type Written<T = ()> = Result<T, Unfit>;

impl Writer {
    fn count(&mut self, count: Option<usize>) -> Written<&mut Self> {
        self.tag(count.and_then(|count| count.try_into().ok()).ok_or(Unfit)?)
    }

    fn tag(&mut self, tag: u32) -> Written<&mut Self> {
        self.serialize_u32(tag).map(|()| self)
    }
}

macro_rules! numbers {
    ($($method:ident $number:ty),*) => {$(
        #[inline(never)]
        fn $method(self, value: $number) -> Written {
            self.0.extend_from_slice(&value.to_le_bytes());
            Ok(())
        }
    )*};
}

impl Serializer for &mut Writer {
    type Ok = ();
    type Error = Unfit;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    numbers!(serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64);
    numbers!(serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64);
    numbers!(serialize_u128 u128, serialize_f32 f32, serialize_f64 f64);

    fn is_human_readable(&self) -> bool {
        false
    }

    fn serialize_bool(self, value: bool) -> Written {
        self.serialize_u8(value.into())
    }

    fn serialize_char(self, _: char) -> Written {
        Err(Unfit)
    }

    fn serialize_str(self, _: &str) -> Written {
        Err(Unfit)
    }

    fn serialize_bytes(self, _: &[u8]) -> Written {
        Err(Unfit)
    }

    fn serialize_none(self) -> Written {
        self.serialize_u8(0)
    }

    fn serialize_some<T: ?Sized + Serialize>(self, value: &T) -> Written {
        self.serialize_u8(1)?;
        value.serialize(self)
    }

    fn serialize_unit(self) -> Written {
        Ok(())
    }

    fn serialize_unit_struct(self, _: &str) -> Written {
        Ok(())
    }

    fn serialize_unit_variant(self, _: &str, index: u32, _: &str) -> Written {
        self.serialize_u32(index)
    }

    fn serialize_newtype_struct<T: ?Sized + Serialize>(self, _: &str, value: &T) -> Written {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: ?Sized + Serialize>(
        self,
        _: &str,
        index: u32,
        _: &str,
        value: &T,
    ) -> Written {
        value.serialize(self.tag(index)?)
    }

    fn serialize_seq(self, count: Option<usize>) -> Written<Self> {
        self.count(count)
    }

    fn serialize_tuple(self, _: usize) -> Written<Self> {
        Ok(self)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Written<Self> {
        Ok(self)
    }

    fn serialize_tuple_variant(self, _: &str, index: u32, _: &str, _: usize) -> Written<Self> {
        self.tag(index)
    }

    fn serialize_map(self, count: Option<usize>) -> Written<Self> {
        self.count(count)
    }

    fn serialize_struct(self, _: &str, _: usize) -> Written<Self> {
        Ok(self)
    }

    fn serialize_struct_variant(self, _: &str, index: u32, _: &str, _: usize) -> Written<Self> {
        self.tag(index)
    }
}

/// The items of every compound simply follow each other.
macro_rules! compounds {
    ($($compound:ident { $($method:ident($($name:ty)?))* })*) => {$(
        impl ser::$compound for &mut Writer {
            type Ok = ();
            type Error = Unfit;

            $(fn $method<T: ?Sized + Serialize>(&mut self, $(_: $name,)? value: &T) -> Written {
                value.serialize(&mut **self)
            })*

            fn end(self) -> Written {
                Ok(())
            }
        }
    )*};
}

compounds! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key() serialize_value() }
    SerializeStruct { serialize_field(&'static str) }
    SerializeStructVariant { serialize_field(&'static str) }
}
