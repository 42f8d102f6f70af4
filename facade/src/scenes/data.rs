//! A value in the form that its type is saved in.

use std::fmt;

use playhouse_components::{Entity, Result};
use serde::de::{self, DeserializeOwned, MapAccess, SeqAccess};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::json::Place;

/// A struct is a map of its fields, and a variant is its name or a map of that alone.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Data {
    #[default]
    Null,
    Bool(bool),
    Integer(i128),
    Float(f64),
    Text(String),
    List(Vec<Data>),
    Map(Vec<(Data, Data)>),
    /// The name of an object, which stands for its entity.
    Name(Box<Name>),
}

#[derive(Clone, Debug)]
pub(super) struct Name {
    pub text: String,
    pub place: Place,
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Data {
    pub fn of(value: impl Serialize) -> Result<Self> {
        Ok(Self::deserialize(serde_json::to_value(value)?)?)
    }

    pub fn to<T: DeserializeOwned>(&self) -> Result<T> {
        playhouse_components::__data::convert(self)
    }

    /// Goes through its digits, so that 0.1 is not written as 0.10000000149.
    pub fn single(number: f32) -> Self {
        Self::Float(number.to_string().parse().unwrap_or(number.into()))
    }

    pub fn entry(key: &str, value: Self) -> Self {
        Self::Map(vec![(key.into(), value)])
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn entries(&self) -> &[(Self, Self)] {
        if let Self::Map(entries) = self { entries } else { &[] }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries().iter().find(|it| it.0.text() == Some(key)).map(|it| &it.1)
    }

    /// Shows each name, in order.
    pub fn each_name<'a>(&'a self, visit: &mut impl FnMut(&'a Name)) {
        match self {
            Self::Name(name) => visit(name),
            Self::List(items) => items.iter().for_each(|item| item.each_name(visit)),
            Self::Map(entries) => entries.iter().for_each(|(key, value)| {
                key.each_name(visit);
                value.each_name(visit);
            }),
            _ => {}
        }
    }

    /// Puts entities in the places of the names, in order. With none, a name becomes null.
    pub fn with_entities(&self, entities: &mut impl Iterator<Item = Option<Entity>>) -> Self {
        match self {
            Self::Name(_) => entities
                .next()
                .flatten()
                .map_or(Self::Null, |it| Self::Integer(it.to_bits().into())),
            Self::List(items) => Self::List(
                (items.iter().map(|item| (item, item.with_entities(entities))))
                    .filter(|pair| !matches!(pair, (Self::Name(_), Self::Null)))
                    .map(|pair| pair.1)
                    .collect(),
            ),
            Self::Map(entries) => Self::Map(
                (entries.iter())
                    .map(|(key, value)| {
                        (key.with_entities(entities), value.with_entities(entities))
                    })
                    .collect(),
            ),
            other => other.clone(),
        }
    }

    /// Makes the change from `old` to `new` in a value that has gone its own way since `old`.
    pub fn follow(&mut self, old: &Self, new: &Self) {
        if old == new {
            return;
        }
        // A lone key may be a variant, which cannot be mixed with another.
        let all = [self.entries(), old.entries(), new.entries()];
        let are_alike = all.iter().all(|it| it.len() > 1)
            || all.iter().all(|it| it.len() == 1 && it[0].0 == all[0][0].0);
        let Some(Self::Map(own)) = are_alike.then_some(&mut *self) else {
            return self.clone_from(new);
        };
        own.retain(|it| old.at(&it.0).is_none() || new.at(&it.0).is_some());
        for (key, value) in new.entries().iter().filter(|it| old.at(&it.0) != Some(&it.1)) {
            match (own.iter_mut().find(|it| it.0 == *key), old.at(key)) {
                (Some(own), Some(old)) => own.1.follow(old, value),
                (Some(own), None) => own.1.clone_from(value),
                (None, _) => own.push((key.clone(), value.clone())),
            }
        }
    }

    fn at(&self, key: &Self) -> Option<&Self> {
        self.entries().iter().find(|it| it.0 == *key).map(|it| &it.1)
    }
}

impl From<&str> for Data {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl Serialize for Data {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(flag) => serializer.serialize_bool(*flag),
            Self::Integer(number) => match (u64::try_from(*number), i64::try_from(*number)) {
                (Ok(number), _) => serializer.serialize_u64(number),
                (_, Ok(number)) => serializer.serialize_i64(number),
                _ => serializer.serialize_f64(*number as f64),
            },
            Self::Float(number) => serializer.serialize_f64(*number),
            Self::Text(text) => serializer.serialize_str(text),
            Self::List(items) => serializer.collect_seq(items),
            Self::Map(entries) => serializer.collect_map(entries.iter().map(|it| (&it.0, &it.1))),
            // Any entity will do to check a value before there are any.
            Self::Name(_) => serializer.serialize_u64(1 << 32),
        }
    }
}

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

struct AnyValue;

macro_rules! visits {
    ($($method:ident($($value:ident: $type:ty)?) => $data:expr;)*) => {$(
        fn $method<E: de::Error>(self $(, $value: $type)?) -> Result<Data, E> {
            Ok($data)
        }
    )*};
}

impl<'de> de::Visitor<'de> for AnyValue {
    type Value = Data;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    visits! {
        visit_unit() => Data::Null;
        visit_bool(flag: bool) => Data::Bool(flag);
        visit_i64(number: i64) => Data::Integer(number.into());
        visit_u64(number: u64) => Data::Integer(number.into());
        visit_f32(number: f32) => Data::single(number);
        visit_f64(number: f64) => Data::Float(number);
        visit_str(text: &str) => text.into();
        visit_bytes(all: &[u8]) => Data::List(all.iter().map(|&it| Data::Integer(it.into())).collect());
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Data, A::Error> {
        let items = std::iter::from_fn(|| list.next_element().transpose());
        items.collect::<Result<_, _>>().map(Data::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Data, A::Error> {
        let entries = std::iter::from_fn(|| map.next_entry().transpose());
        entries.collect::<Result<_, _>>().map(Data::Map)
    }
}
