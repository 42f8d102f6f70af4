//! JSON in which every value knows where it was written.

use std::fmt::{self, Write};

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use playhouse_components::{Context, Result};
use playhouse_kernel::files::decode_json;
use serde::de::IgnoredAny;
use serde_json::Value;

/// Where something was written: the offset in a text, or the number of a glTF node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    /// The number of the file among those that are being read.
    pub file: usize,
    pub at: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Json {
    pub kind: Kind,
    /// For the value of a key, where the key is.
    pub at: usize,
}

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Null,
    Bool(bool),
    Integer(i128),
    Float(f64),
    Text(String),
    List(Vec<Json>),
    Object(Vec<(String, Json)>),
}

impl Json {
    /// Reads the text of a file, with the syntax of every other JSON asset.
    pub fn parse(text: &str) -> Result<Self> {
        decode_json::<IgnoredAny>(text.as_bytes())?;
        let parsed = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default())?;
        let value = parsed.value.context("it is empty")?;
        Ok(Self::of_syntax(value.start(), value))
    }

    fn of_syntax(at: usize, value: ast::Value<'_>) -> Self {
        let kind = match value {
            ast::Value::NullKeyword(_) => Kind::Null,
            ast::Value::BooleanLit(flag) => Kind::Bool(flag.value),
            ast::Value::NumberLit(number) => Kind::number(number.value),
            ast::Value::StringLit(text) => Kind::Text(text.value.into_owned()),
            ast::Value::Array(list) => Kind::List(
                list.elements.into_iter().map(|it| Self::of_syntax(it.start(), it)).collect(),
            ),
            ast::Value::Object(object) => Kind::Object(
                (object.properties.into_iter())
                    .map(|it| (it.name.into_string(), Self::of_syntax(it.range.start, it.value)))
                    .collect(),
            ),
        };
        Self { kind, at }
    }

    /// A value that was all written in one place.
    pub fn of_value(at: usize, value: Value) -> Self {
        let kind = match value {
            Value::Null => Kind::Null,
            Value::Bool(flag) => Kind::Bool(flag),
            Value::Number(number) => Kind::number(&number.to_string()),
            Value::String(text) => Kind::Text(text),
            Value::Array(list) => {
                Kind::List(list.into_iter().map(|it| Self::of_value(at, it)).collect())
            }
            Value::Object(object) => Kind::Object(
                object.into_iter().map(|(key, it)| (key, Self::of_value(at, it))).collect(),
            ),
        };
        Self { kind, at }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries()?.iter().find(|it| it.0 == key).map(|it| &it.1)
    }

    pub fn entries(&self) -> Option<&[(String, Self)]> {
        if let Kind::Object(entries) = &self.kind { Some(entries) } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        if let Kind::Text(text) = &self.kind { Some(text) } else { None }
    }

    pub fn number(&self) -> Option<f64> {
        match self.kind {
            Kind::Integer(number) => Some(number as f64),
            Kind::Float(number) => Some(number),
            _ => None,
        }
    }

    /// Its items. Anything but a list stands for a list of one.
    pub fn items(&self) -> &[Self] {
        if let Kind::List(items) = &self.kind { items } else { std::slice::from_ref(self) }
    }

    /// The way to the value that was written at an offset, such as `children[2].Light.color`.
    pub fn path_to(&self, at: usize) -> String {
        let (mut path, mut here) = (String::new(), self);
        while here.at != at {
            here = match &here.kind {
                Kind::List(items) if items.first().is_some_and(|it| it.at <= at) => {
                    let nth = items.partition_point(|it| it.at <= at) - 1;
                    _ = write!(path, "[{nth}]");
                    &items[nth]
                }
                Kind::Object(entries) if entries.first().is_some_and(|it| it.1.at <= at) => {
                    let (key, value) = &entries[entries.partition_point(|it| it.1.at <= at) - 1];
                    _ = write!(path, "{}{key}", if path.is_empty() { "" } else { "." });
                    value
                }
                _ => break,
            };
        }
        path
    }

    /// Adds its content to a fingerprint.
    pub fn stamp(&self, print: Fingerprint) -> Fingerprint {
        match &self.kind {
            Kind::Null => print.number(0),
            Kind::Bool(flag) => print.number(1 + u64::from(*flag)),
            Kind::Integer(number) => print.number((*number as f64).to_bits()),
            Kind::Float(number) => print.number(number.to_bits()),
            Kind::Text(text) => print.text(text),
            Kind::List(items) => items.iter().fold(print.number(3), |print, it| it.stamp(print)),
            Kind::Object(entries) => print.entries(entries.iter()),
        }
    }
}

impl Kind {
    fn number(written: &str) -> Self {
        let float = |_| Self::Float(written.parse().unwrap_or(f64::NAN));
        written.parse().map_or_else(float, Self::Integer)
    }
}

/// As a message names it.
impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            Kind::Null => f.write_str("null"),
            Kind::Bool(flag) => write!(f, "{flag}"),
            Kind::Integer(number) => write!(f, "{number}"),
            Kind::Float(number) => write!(f, "{number:?}"),
            Kind::Text(text) => write!(f, "{:?}", text.chars().take(60).collect::<String>()),
            Kind::List(items) => write!(f, "a list of {}", items.len()),
            Kind::Object(_) => f.write_str("{…}"),
        }
    }
}

/// A hash that saved games hold, so it is the same on every platform and in every release.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fingerprint(pub u64);

impl Fingerprint {
    pub fn number(self, number: u64) -> Self {
        let mixed = (self.0.rotate_left(23) ^ number).wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (mixed ^ mixed >> 32).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        Self((mixed ^ mixed >> 29).wrapping_mul(0x94d0_49bb_1331_11eb))
    }

    pub fn text(self, text: &str) -> Self {
        text.bytes().fold(self.number(text.len() as u64), |print, byte| print.number(byte.into()))
    }

    /// The order of the keys does not count.
    pub fn entries<'a>(self, entries: impl Iterator<Item = &'a (String, Json)>) -> Self {
        let prints = entries.map(|(key, value)| value.stamp(Self::default().text(key)).0);
        self.number(prints.fold(4, u64::wrapping_add))
    }
}
