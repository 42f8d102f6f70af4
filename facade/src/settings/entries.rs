//! Settings as separate entries, so that changing or refusing one leaves the others alone.

use std::fmt;

use playhouse_components::Result;
use serde_json::{Map, Value};

use super::rules::from_json;
use super::values::{Settings, to_json};

/// Settings as JSON, with whatever else a file holds.
pub(super) type Document = Map<String, Value>;

/// The fields that hold many entries: by name in an object, or in a list of named objects.
const TABLES: [&str; 2] = ["volumes", "options"];
const BINDINGS: &str = "bindings";

/// Where an entry is.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Key {
    Field(String),
    InTable(&'static str, String),
    /// The action's name and its player.
    Binding([Value; 2]),
}

impl Key {
    fn of_binding(binding: &Value) -> Self {
        Self::Binding([binding["name"].clone(), binding["player"].clone()])
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Field(name) => write!(f, "{name:?}"),
            Self::InTable(table, name) => write!(f, "{name:?} in {table:?}"),
            Self::Binding([name, _]) => write!(f, "{name} in {BINDINGS:?}"),
        }
    }
}

/// An entry's new value, or `None` if it is gone.
pub(super) type Change = (Key, Option<Value>);

pub(super) fn document(settings: &Settings) -> Result<Document> {
    from_json(&to_json(settings)?)
}

pub(super) fn entries(document: &Document) -> Vec<(Key, &Value)> {
    let mut entries = Vec::new();
    for (field, value) in document {
        match (TABLES.into_iter().find(|table| table == field), value) {
            (Some(table), Value::Object(named)) => entries
                .extend(named.iter().map(|(name, it)| (Key::InTable(table, name.clone()), it))),
            (_, Value::Array(list)) if field == BINDINGS => {
                entries.extend(list.iter().map(|it| (Key::of_binding(it), it)));
            }
            _ => entries.push((Key::Field(field.clone()), value)),
        }
    }
    entries
}

/// What turns `before` into `after`.
pub(super) fn changes(before: &Settings, after: &Settings) -> Result<Vec<Change>> {
    let (before, after) = (document(before)?, document(after)?);
    let (before, after) = (entries(&before), entries(&after));
    let gone = before.iter().filter(|old| after.iter().all(|new| new.0 != old.0));
    let new = after.iter().filter(|new| !before.contains(new));
    let new = new.map(|(key, value)| (key.clone(), Some((*value).clone())));
    Ok(gone.map(|old| (old.0.clone(), None)).chain(new).collect())
}

pub(super) fn apply(document: &mut Document, (key, value): &Change) {
    let set = |map: &mut Document, name: &String| match value {
        Some(value) => drop(map.insert(name.clone(), value.clone())),
        None => drop(map.remove(name)),
    };
    match key {
        Key::Field(name) => set(document, name),
        Key::InTable(table, name) => {
            let place = document.entry(*table).or_insert(Value::Null);
            let mut table = if let Value::Object(old) = place.take() { old } else { Map::new() };
            set(&mut table, name);
            *place = table.into();
        }
        Key::Binding(_) => {
            let place = document.entry(BINDINGS).or_insert(Value::Null);
            let mut list = if let Value::Array(old) = place.take() { old } else { Vec::new() };
            let at = list.iter().position(|old| Key::of_binding(old) == *key);
            list.retain(|old| Key::of_binding(old) != *key);
            if let Some(value) = value {
                list.insert(at.unwrap_or(list.len()), value.clone());
            }
            *place = list.into();
        }
    }
}

/// `settings` with changes, which are yet to be checked.
pub(super) fn changed(settings: &Settings, changes: &[Change]) -> Result<Settings> {
    let mut document = document(settings)?;
    changes.iter().for_each(|change| apply(&mut document, change));
    from_json(&document.into())
}
