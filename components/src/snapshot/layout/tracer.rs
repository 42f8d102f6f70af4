//! Following one path into a type.
//!
//! Every step along the path plainly ends in `Stop`, so the compiler drops the part of each type's
//! reader that would build a value. That is most of its code.

use std::any::type_name;
use std::cell::Cell;

use serde::de::value::StrDeserializer;
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, Visitor};

use super::Layout;
use super::made_up::{MadeUp, Stop};

type Names = &'static [&'static str];

#[derive(Clone, Copy)]
pub(super) struct Tracer<'a> {
    /// The parts to go into.
    pub path: &'a [usize],
    /// The type that the holder asked for. A quaternion is read as an array, so only this names it.
    pub held_as: &'static str,
    pub found: &'a Cell<Option<(&'static str, Layout)>>,
}

impl<'a> Tracer<'a> {
    /// Notes the layout and stops if the path ends here. Otherwise gives the number of the wanted
    /// part, and the way on.
    #[inline(never)]
    fn enter(self, name: &'static str, layout: Layout) -> Result<(usize, Self), Stop> {
        let Some((&wanted, path)) = self.path.split_first() else {
            self.found.set(Some((name, layout)));
            return Err(Stop);
        };
        Ok((wanted, Self { path, held_as: "", ..self }))
    }

    /// Enters a struct or an enum, where a name leads straight to its part.
    #[inline(never)]
    fn enter_named(
        self,
        name: &'static str,
        layout: fn(Vec<(&'static str, usize)>) -> Layout,
        names: Names,
    ) -> Result<Named<'a>, Stop> {
        let (wanted, inside) =
            self.enter(name, layout(names.iter().map(|&it| (it, 0)).collect()))?;
        Ok(Named { name: names.get(wanted).copied(), inside })
    }

    #[inline(always)]
    fn follow<'de, S: DeserializeSeed<'de>, T>(self, seed: S) -> Result<T, Stop> {
        drop(seed.deserialize(Self { held_as: type_name::<S::Value>(), ..self }));
        Err(Stop)
    }
}

macro_rules! plain_values {
    ($($method:ident: $layout:expr,)*) => {$(
        fn $method<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Stop> {
            self.enter(type_name::<V::Value>(), $layout).and(Err(Stop))
        }
    )*};
}

macro_rules! integers {
    ($($method:ident: $type:ty),*) => {
        plain_values!($($method: Layout::Integer(<$type>::MIN.into(), <$type>::MAX.into()),)*);
    };
}

impl<'de> Deserializer<'de> for Tracer<'_> {
    type Error = Stop;

    integers!(deserialize_i8: i8, deserialize_i16: i16, deserialize_i32: i32, deserialize_i64: i64);
    integers!(deserialize_u8: u8, deserialize_u16: u16, deserialize_u32: u32, deserialize_u64: u64);

    plain_values! {
        deserialize_bool: Layout::Bool,
        deserialize_f32: Layout::Float(f32::MAX.into()),
        deserialize_f64: Layout::Float(f64::MAX),
        deserialize_char: Layout::Text,
        deserialize_str: Layout::Text,
        deserialize_string: Layout::Text,
        deserialize_unit: Layout::Unit,
        deserialize_any: Layout::Any,
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        let name = type_name::<V::Value>();
        let (_, inside) = self.enter(name, Layout::Option(0))?;
        visitor.visit_some(Self { held_as: argument_of(name), ..inside })
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        visitor.visit_newtype_struct(self.enter(type_name::<V::Value>(), Layout::Newtype(0))?.1)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        visitor.visit_seq(Item(Some(self.enter(type_name::<V::Value>(), Layout::List(0))?.1)))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Stop> {
        let (before, inside) = self.enter(self.held_as, Layout::Tuple(vec![0; len]))?;
        visitor.visit_seq(InOrder { before, inside })
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        self.deserialize_tuple(len, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        let (before, inside) = self.enter(type_name::<V::Value>(), Layout::Map(0, 0))?;
        visitor.visit_map(InOrder { before, inside })
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: Names,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        visitor.visit_map(self.enter_named(type_name::<V::Value>(), Layout::Struct, fields)?)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: Names,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        visitor.visit_enum(self.enter_named(type_name::<V::Value>(), Layout::Enum, variants)?)
    }

    /// Values are made from MessagePack, so this gives its answer.
    fn is_human_readable(&self) -> bool {
        false
    }

    serde::forward_to_deserialize_any!(i128 u128 bytes byte_buf identifier ignored_any);
}

/// `T`, given the name of `Option<T>`.
fn argument_of(name: &'static str) -> &'static str {
    name.split_once('<').and_then(|(_, rest)| rest.strip_suffix('>')).unwrap_or_default()
}

/// The one item of a list.
struct Item<'a>(Option<Tracer<'a>>);

impl<'de> de::SeqAccess<'de> for Item<'_> {
    type Error = Stop;

    #[inline(always)]
    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Stop> {
        self.0.take().map_or(Ok(None), |inside| inside.follow(seed))
    }
}

/// The parts of a tuple, or a key and its value. Those before the wanted one are made up.
struct InOrder<'a> {
    before: usize,
    inside: Tracer<'a>,
}

impl<'de> de::SeqAccess<'de> for InOrder<'_> {
    type Error = Stop;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Stop> {
        let Some(before) = self.before.checked_sub(1) else { return self.inside.follow(seed) };
        self.before = before;
        seed.deserialize(MadeUp).map(Some)
    }
}

impl<'de> de::MapAccess<'de> for InOrder<'_> {
    type Error = Stop;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Stop> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    #[inline(always)]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Stop> {
        self.inside.follow(seed)
    }
}

/// The wanted field or variant.
struct Named<'a> {
    name: Option<&'static str>,
    inside: Tracer<'a>,
}

impl<'de> de::MapAccess<'de> for Named<'_> {
    type Error = Stop;

    #[inline(always)]
    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Stop> {
        seed.deserialize(StrDeserializer::new(self.name.take().ok_or(Stop)?)).map(Some)
    }

    #[inline(always)]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Stop> {
        self.inside.follow(seed)
    }

    #[inline(always)]
    fn next_value<V: Deserialize<'de>>(&mut self) -> Result<V, Stop> {
        self.inside.follow(std::marker::PhantomData::<V>)
    }
}

impl<'de, 'a> de::EnumAccess<'de> for Named<'a> {
    type Error = Stop;
    type Variant = Tracer<'a>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Tracer<'a>), Stop> {
        Ok((seed.deserialize(StrDeserializer::new(self.name.ok_or(Stop)?))?, self.inside))
    }
}

impl<'de> de::VariantAccess<'de> for Tracer<'_> {
    type Error = Stop;

    fn unit_variant(self) -> Result<(), Stop> {
        self.enter("", Layout::Unit).and(Err(Stop))
    }

    #[inline(always)]
    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Stop> {
        self.follow(seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Stop> {
        self.deserialize_tuple(len, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Names, visitor: V) -> Result<V::Value, Stop> {
        visitor.visit_map(self.enter_named("", Layout::Struct, fields)?)
    }
}
