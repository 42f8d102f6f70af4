//! Named values that only the game understands.

use crate::{StatError, check};
use serde::de::{self, Deserializer, MapAccess, Visitor};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, fmt};

/// The game's own named values in a definition: a colour, a sound, the strength of a custom effect.
///
/// ```
/// # use playhouse_stats::Properties;
/// let look = Properties::new().with("color", "orange").with("glow", 2.5);
/// assert_eq!((look.text("color"), look.number("glow")), (Some("orange"), Some(2.5)));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Properties(#[serde(deserialize_with = "each_once")] BTreeMap<String, PropertyValue>);

/// One of a definition's [`Properties`], written in a file as a bare value.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum PropertyValue {
    /// `true` or `false`.
    Flag(bool),
    /// A finite number.
    Number(f32),
    /// A string.
    Text(String),
}

impl Properties {
    /// No properties.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds or replaces one.
    #[must_use]
    pub fn with(mut self, name: impl Into<String>, value: impl Into<PropertyValue>) -> Self {
        self.0.insert(name.into(), value.into());
        self
    }

    /// The value of this name.
    pub fn get(&self, name: &str) -> Option<&PropertyValue> {
        self.0.get(name)
    }

    /// The value of this name, if it is a number.
    pub fn number(&self, name: &str) -> Option<f32> {
        if let PropertyValue::Number(number) = self.get(name)? { Some(*number) } else { None }
    }

    /// The value of this name, if it is text.
    pub fn text(&self, name: &str) -> Option<&str> {
        if let PropertyValue::Text(text) = self.get(name)? { Some(text) } else { None }
    }

    /// The value of this name, if it is a flag.
    pub fn flag(&self, name: &str) -> Option<bool> {
        if let PropertyValue::Flag(flag) = self.get(name)? { Some(*flag) } else { None }
    }

    /// Every name and value, in the order of the names.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &PropertyValue)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }

    pub(crate) fn validate(&self) -> Result<(), StatError> {
        self.iter().try_for_each(|(name, value)| match value {
            PropertyValue::Number(number) => {
                check::signed("the value", *number).map_err(|error| error.within("property", name))
            }
            _ => Ok(()),
        })
    }
}

impl From<bool> for PropertyValue {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<f32> for PropertyValue {
    fn from(number: f32) -> Self {
        Self::Number(number)
    }
}

impl From<String> for PropertyValue {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for PropertyValue {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl<'de> Deserialize<'de> for PropertyValue {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(BareValue)
    }
}

struct BareValue;

impl Visitor<'_> for BareValue {
    type Value = PropertyValue;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, a string, true or false")
    }

    fn visit_bool<E: de::Error>(self, flag: bool) -> Result<PropertyValue, E> {
        Ok(flag.into())
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<PropertyValue, E> {
        self.visit_f32(number as f32)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<PropertyValue, E> {
        self.visit_f32(number as f32)
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<PropertyValue, E> {
        check::signed("a property", number as f32).map_err(E::custom)?;
        Ok(PropertyValue::Number(number as f32))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<PropertyValue, E> {
        Ok(text.into())
    }
}

/// A plain map would let a repeated name silently replace the first.
fn each_once<'de, D: Deserializer<'de>>(
    input: D,
) -> Result<BTreeMap<String, PropertyValue>, D::Error> {
    input.deserialize_map(EachOnce)
}

struct EachOnce;

impl<'de> Visitor<'de> for EachOnce {
    type Value = BTreeMap<String, PropertyValue>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map of properties")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
        let mut properties = BTreeMap::new();
        while let Some((name, value)) = entries.next_entry::<String, _>()? {
            if properties.contains_key(&name) {
                return Err(de::Error::custom(format_args!(
                    "property {name:?} is given twice; keep one"
                )));
            }
            properties.insert(name, value);
        }
        Ok(properties)
    }
}
