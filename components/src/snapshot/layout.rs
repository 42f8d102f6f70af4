//! Asking a type, through serde, how it is laid out.
//!
//! A type may refuse any made-up value, so none is built. Each question starts to read the type,
//! follows one path into it, notes what is asked for there, and stops.

use std::any::type_name;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::fmt;

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Visitor};

use crate::Error;

/// Ends the walk into a type that holds itself under no name, as a transparent one can.
const DEEPEST: usize = 32;

/// A place in [`Layouts`].
pub type LayoutId = usize;

/// What a type reads, one level deep.
#[derive(Clone, Debug, PartialEq)]
pub enum Layout {
    /// It decides by what it is given, as an untagged enum does.
    Any,
    /// Nothing.
    Unit,
    /// A `bool`.
    Bool,
    /// An integer from the first number to the second.
    Integer(i128, i128),
    /// A float of at most this size.
    Float(f64),
    /// A string.
    Text,
    /// That or nothing.
    Option(LayoutId),
    /// A struct that is only that.
    Newtype(LayoutId),
    /// Any number of those.
    List(LayoutId),
    /// Those, in order.
    Tuple(Vec<LayoutId>),
    /// Keys and values.
    Map(LayoutId, LayoutId),
    /// Named fields.
    Struct(Vec<(&'static str, LayoutId)>),
    /// One of these variants.
    Enum(Vec<(&'static str, LayoutId)>),
}

impl Layout {
    fn parts_mut(&mut self) -> Vec<&mut LayoutId> {
        match self {
            Self::Option(part) | Self::Newtype(part) | Self::List(part) => vec![part],
            Self::Tuple(parts) => parts.iter_mut().collect(),
            Self::Map(key, value) => vec![key, value],
            Self::Struct(parts) | Self::Enum(parts) => {
                parts.iter_mut().map(|it| &mut it.1).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// A type whose layout can be asked for.
#[derive(Clone, Copy, Debug)]
pub struct Traceable(fn(Tracer<'_>));

impl Traceable {
    /// The type `T`.
    pub fn of<T: DeserializeOwned>() -> Self {
        Self(|tracer| drop(T::deserialize(Tracer { held_as: type_name::<T>(), ..tracer })))
    }

    fn ask(self, path: &[usize]) -> (&'static str, Layout) {
        let found = Cell::new(None);
        // A type that panics is one that gives no answer.
        _ = Error::catch(|| {
            self.0(Tracer { path: Some(path), held_as: "", found: &found });
            Ok(())
        });
        found.take().unwrap_or(("", Layout::Any))
    }
}

/// The layouts of some types and of all that they hold, each with its [`type_name`] if it has one.
#[derive(Clone, Debug, Default)]
pub struct Layouts {
    list: Vec<(&'static str, Layout)>,
    named: BTreeMap<&'static str, LayoutId>,
}

impl Layouts {
    /// Adds a type.
    pub fn trace(&mut self, traced: Traceable) -> LayoutId {
        self.trace_at(traced, &mut Vec::new())
    }

    /// A layout.
    pub fn get(&self, id: LayoutId) -> &Layout {
        &self.list[id].1
    }

    /// The name of a layout's type. It is empty for a variant.
    pub fn name(&self, id: LayoutId) -> &'static str {
        self.list[id].0
    }

    fn trace_at(&mut self, traced: Traceable, path: &mut Vec<usize>) -> LayoutId {
        let (name, mut layout) =
            if path.len() < DEEPEST { traced.ask(path) } else { ("", Layout::Any) };
        let id = self.list.len();
        let is_declared =
            matches!(layout, Layout::Struct(_) | Layout::Enum(_) | Layout::Newtype(_));
        if is_declared && !name.is_empty() {
            let known = *self.named.entry(name).or_insert(id);
            if known != id {
                return known;
            }
        }
        self.list.push((name, Layout::Any));
        for (nth, part) in layout.parts_mut().into_iter().enumerate() {
            path.push(nth);
            *part = self.trace_at(traced, path);
            path.pop();
        }
        self.list[id].1 = layout;
        id
    }
}

#[derive(Debug)]
struct Stop;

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

#[derive(Clone, Copy)]
struct Tracer<'a> {
    /// The parts to go into. With none it makes a value up, to get past it to a later one.
    path: Option<&'a [usize]>,
    /// The type that the holder asked for. A quaternion is read as an array, so only this names it.
    held_as: &'static str,
    found: &'a Cell<Option<(&'static str, Layout)>>,
}

impl<'a> Tracer<'a> {
    /// Notes the layout and stops if the path ends here. Otherwise gives the way to its parts.
    #[inline(never)]
    fn enter(self, name: &'static str, layout: Layout) -> Result<Parts<'a>, Stop> {
        let (wanted, path) = match self.path {
            Some([]) => {
                self.found.set(Some((name, layout)));
                return Err(Stop);
            }
            Some([wanted, rest @ ..]) => (Some(*wanted), Some(rest)),
            None => (None, None),
        };
        let (names, count) = match layout {
            Layout::Struct(parts) | Layout::Enum(parts) => {
                (parts.iter().map(|it| it.0).collect(), parts.len())
            }
            Layout::Tuple(parts) => (Vec::new(), parts.len()),
            Layout::List(_) | Layout::Map(..) if wanted.is_none() => (Vec::new(), 0),
            _ => (Vec::new(), 2),
        };
        // A name leads straight to its part.
        let next = wanted.filter(|_| !names.is_empty()).unwrap_or(0);
        Ok(Parts { inside: Self { path, ..self }, wanted, names, next, count })
    }

    fn named(names: &'static [&'static str]) -> Vec<(&'static str, LayoutId)> {
        names.iter().map(|&name| (name, 0)).collect()
    }
}

/// The parts of a value, of which one at most is wanted.
struct Parts<'a> {
    inside: Tracer<'a>,
    wanted: Option<usize>,
    names: Vec<&'static str>,
    next: usize,
    count: usize,
}

impl<'a> Parts<'a> {
    fn part(&mut self, held_as: &'static str) -> Tracer<'a> {
        let path = self.inside.path.filter(|_| self.wanted == Some(self.next));
        self.next += 1;
        Tracer { path, held_as, ..self.inside }
    }
}

macro_rules! plain_values {
    ($($method:ident: $layout:expr, $visit:ident($($value:expr)?);)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
            self.enter(type_name::<V::Value>(), $layout)?;
            visitor.$visit($($value)?)
        }
    )*};
}

macro_rules! integers {
    ($($method:ident: $type:ty),*) => {
        plain_values! {$(
            $method: Layout::Integer(<$type>::MIN.into(), <$type>::MAX.into()), visit_u64(1);
        )*}
    };
}

impl<'de> Deserializer<'de> for Tracer<'_> {
    type Error = Stop;

    integers!(deserialize_i8: i8, deserialize_i16: i16, deserialize_i32: i32, deserialize_i64: i64);
    integers!(deserialize_u8: u8, deserialize_u16: u16, deserialize_u32: u32);

    plain_values! {
        // This number is also an entity.
        deserialize_u64: Layout::Integer(0, u64::MAX.into()), visit_u64(1 << 32);
        deserialize_bool: Layout::Bool, visit_bool(false);
        deserialize_f32: Layout::Float(f32::MAX.into()), visit_f64(1.0);
        deserialize_f64: Layout::Float(f64::MAX), visit_f64(1.0);
        deserialize_char: Layout::Text, visit_str("a");
        deserialize_str: Layout::Text, visit_str("a");
        deserialize_string: Layout::Text, visit_str("a");
        deserialize_unit: Layout::Unit, visit_unit();
        deserialize_any: Layout::Any, visit_unit();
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
        let mut parts = self.enter(name, Layout::Option(0))?;
        match parts.wanted {
            Some(_) => visitor.visit_some(parts.part(argument_of(name))),
            None => visitor.visit_none(),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        visitor
            .visit_newtype_struct(self.enter(type_name::<V::Value>(), Layout::Newtype(0))?.part(""))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        visitor.visit_seq(self.enter(type_name::<V::Value>(), Layout::List(0))?)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Stop> {
        visitor.visit_seq(self.enter(self.held_as, Layout::Tuple(vec![0; len]))?)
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
        visitor.visit_map(self.enter(type_name::<V::Value>(), Layout::Map(0, 0))?)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Stop> {
        visitor.visit_map(self.enter(type_name::<V::Value>(), Layout::Struct(Self::named(fields)))?)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Stop> {
        visitor
            .visit_enum(self.enter(type_name::<V::Value>(), Layout::Enum(Self::named(variants)))?)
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

impl<'de> de::SeqAccess<'de> for Parts<'_> {
    type Error = Stop;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Stop> {
        if self.next >= self.count {
            return Ok(None);
        }
        seed.deserialize(self.part(type_name::<S::Value>())).map(Some)
    }
}

impl<'de> de::MapAccess<'de> for Parts<'_> {
    type Error = Stop;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Stop> {
        match self.names.get(self.next) {
            Some(name) => seed.deserialize(StrDeserializer::new(name)).map(Some),
            None => de::SeqAccess::next_element_seed(self, seed),
        }
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Stop> {
        seed.deserialize(self.part(type_name::<S::Value>()))
    }
}

impl<'de, 'a> de::EnumAccess<'de> for Parts<'a> {
    type Error = Stop;
    type Variant = Tracer<'a>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        mut self,
        seed: S,
    ) -> Result<(S::Value, Tracer<'a>), Stop> {
        let name = self.names.get(self.next).ok_or(Stop)?;
        Ok((seed.deserialize(StrDeserializer::new(name))?, self.part("")))
    }
}

/// Only a variant with no data is made up, since any other might hold its own enum without end.
impl<'de> de::VariantAccess<'de> for Tracer<'_> {
    type Error = Stop;

    fn unit_variant(self) -> Result<(), Stop> {
        self.enter("", Layout::Unit).map(drop)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Stop> {
        self.path.ok_or(Stop)?;
        seed.deserialize(Self { held_as: type_name::<S::Value>(), ..self })
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Stop> {
        self.path.ok_or(Stop)?;
        self.deserialize_tuple(len, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Stop> {
        self.path.ok_or(Stop)?;
        visitor.visit_map(self.enter("", Layout::Struct(Self::named(fields)))?)
    }
}
