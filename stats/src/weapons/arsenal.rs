//! The weapons file.

use super::{Weapon, WeaponSpec, text::strict_json};
use crate::{StatError, check};
use serde::de::{self, Deserializer, MapAccess, Visitor};
use serde::{Deserialize, Serialize, Serializer};
use std::fmt;

const WEAPON_LIMIT: usize = 4096;
const WEAPONS: &str = "weapons in one arsenal";

/// Weapon definitions by name, in the order they were written: the contents of a weapons file.
///
/// Any self-describing serde format reads it, with the same checks as [`from_json`](Self::from_json).
///
/// ```
/// # use playhouse_stats::*;
/// let arsenal = Arsenal::from_json(r#"{
///     "version": 1,
///     "weapons": {
///         "handgun": {
///             "cooldown": 0.2,
///             "magazine": { "rounds": 6, "reload": 2 },
///             "projectile": { "speed": 30, "range": 40, "effects": [{ "damage": 15 }] }
///         }
///     }
/// }"#)?;
/// assert_eq!(arsenal.weapon("handgun")?.ammo(), Some(6));
/// # Ok::<(), StatError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Arsenal {
    version: Version,
    #[serde(serialize_with = "write_weapons", deserialize_with = "read_weapons")]
    weapons: Vec<(String, WeaponSpec)>,
}

impl Arsenal {
    /// The version of the format that this crate writes, and the newest that it reads.
    pub const VERSION: u32 = 1;

    /// No weapons.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads a weapons file from text or bytes: UTF-8 or UTF-16, with any line endings, `//` and
    /// `/* */` comments, and trailing commas. An error names the weapon, the cause and the line.
    pub fn from_json(json: impl AsRef<[u8]>) -> Result<Self, StatError> {
        /// Reads nothing but the version, so that a newer file is not blamed for its new fields.
        #[derive(Deserialize)]
        #[serde(expecting = "an object with `version` and `weapons`")]
        struct Header {
            #[serde(rename = "version")]
            _version: Option<Version>,
        }
        let text = &strict_json(json.as_ref()).map_err(|message| StatError::Format { message })?;
        serde_json::from_str::<Header>(text)
            .and_then(|_| serde_json::from_str(text))
            .map_err(explain)
    }

    /// Writes a weapons file, with every field spelt out.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("definitions are plain data with string keys")
    }

    /// Adds a definition at the end, or replaces and returns the one of the same name. An arsenal
    /// holds at most 4,096.
    pub fn insert(
        &mut self,
        name: impl Into<String>,
        spec: WeaponSpec,
    ) -> Result<Option<WeaponSpec>, StatError> {
        let name = name.into();
        spec.validate().map_err(|error| error.within("weapon", &name))?;
        if let Some((_, old)) = self.weapons.iter_mut().find(|(known, _)| *known == name) {
            return Ok(Some(std::mem::replace(old, spec)));
        }
        check::count(WEAPONS, self.len() + 1, WEAPON_LIMIT)?;
        self.weapons.push((name, spec));
        Ok(None)
    }

    /// The definition of this name.
    pub fn get(&self, name: &str) -> Option<&WeaponSpec> {
        self.iter().find_map(|(known, spec)| (known == name).then_some(spec))
    }

    /// A new, loaded weapon of this name.
    pub fn weapon(&self, name: &str) -> Result<Weapon, StatError> {
        let spec = self.get(name).ok_or_else(|| StatError::UnknownWeapon {
            name: name.to_owned(),
            known: self.iter().map(|(known, _)| known.to_owned()).collect(),
        })?;
        Ok(Weapon::new(name, spec.clone()))
    }

    /// Every name and definition, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &WeaponSpec)> {
        self.weapons.iter().map(|(name, spec)| (name.as_str(), spec))
    }

    /// The number of definitions.
    pub fn len(&self) -> usize {
        self.weapons.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.weapons.is_empty()
    }
}

/// One line, for someone who writes JSON and not Rust.
fn explain(error: serde_json::Error) -> StatError {
    let kind = if error.is_data() { "" } else { "not valid JSON: " };
    let message = format!("{kind}{error}").replace(['\n', '\r'], " ");
    let plain = |message: String, rust| message.replace(rust, "expected a number");
    StatError::Format { message: ["expected f32", "expected f64"].into_iter().fold(message, plain) }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Version;

impl Serialize for Version {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.serialize_u32(Arsenal::VERSION)
    }
}

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        match check::whole_number(input)? {
            Arsenal::VERSION => Ok(Self),
            other => Err(de::Error::custom(format_args!(
                "`version` is {other}, but this release of playhouse-stats reads version {}",
                Arsenal::VERSION
            ))),
        }
    }
}

fn write_weapons<S: Serializer>(
    weapons: &[(String, WeaponSpec)],
    output: S,
) -> Result<S::Ok, S::Error> {
    output.collect_map(weapons.iter().map(|(name, spec)| (name, spec)))
}

fn read_weapons<'de, D: Deserializer<'de>>(
    input: D,
) -> Result<Vec<(String, WeaponSpec)>, D::Error> {
    input.deserialize_map(NamedWeapons)
}

struct NamedWeapons;

impl<'de> Visitor<'de> for NamedWeapons {
    type Value = Vec<(String, WeaponSpec)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map from each weapon's name to its definition")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        use de::Error;
        let mut weapons = Self::Value::new();
        while let Some(name) = map.next_key::<String>()? {
            check::count(WEAPONS, weapons.len() + 1, WEAPON_LIMIT).map_err(A::Error::custom)?;
            if weapons.iter().any(|(known, _)| *known == name) {
                let problem = format_args!("weapon {name:?} is defined twice; rename one");
                return Err(A::Error::custom(problem));
            }
            let spec = map
                .next_value()
                .map_err(|error| A::Error::custom(format_args!("weapon {name:?}: {error}")))?;
            weapons.push((name, spec));
        }
        Ok(weapons)
    }
}
