//! Reading the JSON of a file into a form that the `gltf` crate accepts.
//!
//! Exporters write things that the crate refuses, such as `12.0` for an index or a scene without
//! nodes, and one bad value in an optional part would make it refuse the whole document.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt;

use gltf::json::extras::RawValue;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, Visitor};
use serde_json::{Map, Value, json};

/// Where an object's extensions are moved to, so that each can be read on its own.
pub(super) const EXTENSIONS: &str = "~extensions";
/// Where an object's custom properties are moved to, as their JSON text.
pub(super) const EXTRAS: &str = "~extras";
/// The index of a channel's node when it names none, as those of an extension do.
pub(super) const NO_NODE: usize = u32::MAX as usize;

/// Fields that nothing reads, so that what they hold cannot matter.
const UNREAD: [&str; 6] = ["min", "max", "mimeType", "skeleton", "copyright", "generator"];
/// How the names of the fields that hold real numbers end. Those are kept exactly, or refused.
const EXACT: [&str; 8] =
    ["matrix", "translation", "rotation", "scale", "weights", "Factor", "Cutoff", "strength"];

/// The JSON, and the name of every extension in it.
pub(super) fn parse(text: &str) -> serde_json::Result<(Value, BTreeSet<String>)> {
    let (mut reader, used) = (serde_json::Deserializer::from_str(text), RefCell::default());
    let mut json = Tidy { used: &used, exact: false, optional: false }.deserialize(&mut reader)?;
    reader.end()?;
    fill_gaps(&mut json);
    Ok((json, used.into_inner()))
}

/// Reads any value, with whole numbers as integers and without the fields that are null.
#[derive(Clone, Copy)]
struct Tidy<'a> {
    used: &'a RefCell<BTreeSet<String>>,
    exact: bool,
    /// Whether it is inside an extension.
    optional: bool,
}

impl<'de> DeserializeSeed<'de> for Tidy<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Tidy<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Value, E> {
        self.visit_f64(value as f64)
    }

    /// What is too large for an index stays a float, since the crate would drop its upper bits.
    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Value, E> {
        let keeps_sign = value.is_sign_negative() && (self.exact || self.optional);
        if f64::from(value as u32) == value && !keeps_sign {
            Ok((value as u32).into())
        } else if (value as f32).is_finite() {
            Ok(value.into())
        } else if self.exact && !self.optional {
            Err(E::custom(format_args!("{value:e} is too large")))
        } else {
            Ok(f64::from(f32::MAX).copysign(value).into())
        }
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element_seed(self).transpose()).collect()
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut fields: A) -> Result<Value, A::Error> {
        let mut object = Map::new();
        while let Some(key) = fields.next_key::<String>()? {
            match key.as_str() {
                "extras" => {
                    let text = fields.next_value::<Option<&RawValue>>()?;
                    object.extend(text.map(|text| (EXTRAS.into(), text.get().into())));
                }
                "extensions" => {
                    let all = fields.next_value_seed(Self { optional: true, ..self })?;
                    let names = all.as_object().into_iter().flat_map(Map::keys);
                    self.used.borrow_mut().extend(names.cloned());
                    object.insert(EXTENSIONS.into(), all);
                }
                key if UNREAD.contains(&key) => _ = fields.next_value::<IgnoredAny>()?,
                name => {
                    let exact = EXACT.iter().any(|end| name.ends_with(end));
                    let value = fields.next_value_seed(Self { exact, ..self })?;
                    if !value.is_null() && (name != "name" || value.is_string()) {
                        object.insert(key, value);
                    }
                }
            }
        }
        Ok(object.into())
    }
}

fn objects<'a>(
    parent: Option<&'a mut Value>,
) -> impl Iterator<Item = &'a mut Map<String, Value>> + 'a {
    parent.and_then(Value::as_array_mut).into_iter().flatten().filter_map(Value::as_object_mut)
}

fn fill_gaps(json: &mut Value) {
    // Lua and PHP write an empty object as an empty list.
    let lists = json.as_object_mut().into_iter().flat_map(Map::values_mut);
    for item in lists.filter_map(Value::as_array_mut).flatten() {
        if item.as_array().is_some_and(Vec::is_empty) {
            *item = json!({});
        }
    }
    for scene in objects(json.get_mut("scenes")) {
        scene.entry("nodes").or_insert(json!([]));
    }
    for view in objects(json.get_mut("bufferViews")) {
        view.remove("target");
    }
    for sampler in objects(json.get_mut("samplers")) {
        // A filter that names mip levels means only its first half when it magnifies.
        if let Some(code @ 9984..=9987) = sampler.get("magFilter").and_then(Value::as_u64) {
            sampler.insert("magFilter".into(), json!(9728 + code % 2));
        }
    }
    for animation in objects(json.get_mut("animations")) {
        animation.entry("samplers").or_insert(json!([]));
        for channel in objects(Some(animation.entry("channels").or_insert(json!([])))) {
            if let Some(target) = channel.get_mut("target").and_then(Value::as_object_mut) {
                target.entry("node").or_insert(json!(NO_NODE));
            }
        }
    }
    for mesh in objects(json.get_mut("meshes")) {
        for primitive in objects(mesh.get_mut("primitives")) {
            if let Some(all) = primitive.get_mut("attributes").and_then(Value::as_object_mut) {
                all.retain(|name, index| index.is_u64() || super::primitive::reads(name));
            }
        }
    }
    for node in objects(json.get_mut("nodes")) {
        node.retain(|key, index| key != "camera" || index.is_u64());
    }
}
