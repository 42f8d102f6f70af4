//! A JSON schema of the scene files that one game reads.

use playhouse_components::__data::{Layout, LayoutId};
use playhouse_components::{Entity, Ref, Result, World};
use playhouse_math::Quat;
use playhouse_render::Color;
use serde_json::{Map, Value, json};

use super::catalog::Catalog;
use super::object::SWITCHES;
use super::reading::VERSION;
use super::resources::RESOURCES;

struct Schema<'a> {
    catalog: &'a Catalog,
    definitions: Map<String, Value>,
}

pub(super) fn schema(world: &World) -> Result<String> {
    let catalog = Catalog::current(world)?;
    let mut schema = Schema { catalog: &catalog, definitions: Map::new() };
    let (object, text) = (json!({ "$ref": "#/definitions/object" }), json!({ "type": "string" }));
    let texts = json!({ "anyOf": [text, { "type": "array", "items": text }] });
    let vector = schema.of(catalog.vector);
    let objects = json!({ "type": "array", "items": object });
    let keys = [
        ("name", "What refs and overrides call it. It is also a tag.", text.clone()),
        (
            "prefab",
            "What it starts as: a prefab's name, a scene's path, or path#name.",
            text.clone(),
        ),
        ("tags", "Words to find it by.", texts.clone()),
        ("position", "In metres, from its parent.", vector.clone()),
        ("positions", "Makes a copy of it at each.", json!({ "type": "array", "items": vector })),
        ("rotation", "Its turn from its parent.", schema.of(catalog.rotation)),
        ("look_at", "A point to face, in its parent's space.", vector.clone()),
        (
            "scale",
            "One factor, or one for each axis.",
            json!({ "anyOf": [{ "type": "number" }, vector] }),
        ),
        ("children", "The objects under it.", objects.clone()),
        ("attachments", "Further components, each with an offset.", objects),
        (
            "overrides",
            "Changes to the objects of its prefab, by name. null takes one out.",
            json!({ "type": "object", "additionalProperties": or_null(&object) }),
        ),
    ];
    let mut properties: Map<_, _> = (keys.into_iter())
        .map(|(key, description, schema)| {
            (key.into(), json!({ "description": description, "allOf": [schema] }))
        })
        .collect();
    properties.extend(SWITCHES.map(|switch| (switch.key.into(), json!({ "type": "boolean" }))));
    for entry in &catalog.entries {
        properties.insert(entry.key.clone(), or_null(&schema.of(entry.layout)));
    }
    // A key with a dot is a saved name, or one field of a component.
    let closed = |properties: &Map<_, _>| {
        json!({
            "type": "object",
            "properties": properties,
            "patternProperties": { "\\.": {} },
            "additionalProperties": false,
        })
    };
    schema.definitions.insert("object".into(), closed(&properties));
    let prefabs = json!({ "type": "object", "additionalProperties": { "anyOf": [object, text] } });
    properties.extend([
        ("$schema".into(), text),
        ("version".into(), json!({ "const": VERSION })),
        ("packs".into(), texts),
        ("prefabs".into(), prefabs),
    ]);
    for (resource, layout) in RESOURCES.iter().zip(catalog.resources) {
        properties.insert(resource.key.into(), schema.of(layout));
    }
    let mut file = closed(&properties);
    file["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    file["title"] = "Playhouse scene".into();
    (file["allowComments"], file["allowTrailingCommas"]) = (true.into(), true.into());
    file["definitions"] = schema.definitions.into();
    Ok(serde_json::to_string(&file)? + "\n")
}

fn or_null(schema: &Value) -> Value {
    json!({ "anyOf": [schema, { "type": "null" }] })
}

fn number() -> Value {
    json!({ "type": ["number", "string"], "pattern": "(deg|rad|infinity)$" })
}

impl Schema<'_> {
    fn of(&mut self, layout: LayoutId) -> Value {
        let catalog = self.catalog;
        match catalog.layouts.get(layout) {
            _ if catalog.is::<Entity>(layout) || catalog.is::<Ref>(layout) => {
                json!({ "type": ["string", "null"], "description": "The name of an object." })
            }
            _ if catalog.is::<Quat>(layout) => json!({
                "description": "A yaw or [pitch, yaw, roll] in degrees, or a quaternion.",
                "anyOf": [number(), { "type": "array", "items": number(), "minItems": 3, "maxItems": 4 }],
            }),
            _ if catalog.is::<Color>(layout) => {
                json!({ "type": "string", "format": "color", "description": "A CSS colour." })
            }
            Layout::Any | Layout::Unit => json!({}),
            Layout::Bool => json!({ "type": "boolean" }),
            Layout::Integer(least, most) => {
                json!({ "type": "integer", "minimum": *least as i64, "maximum": *most as u64 })
            }
            Layout::Float(_) => number(),
            Layout::Text => json!({ "type": "string" }),
            Layout::Option(inner) => or_null(&self.of(*inner)),
            Layout::List(item) => {
                let item = self.of(*item);
                json!({ "anyOf": [{ "type": "array", "items": item }, item] })
            }
            Layout::Tuple(parts) => {
                let items: Vec<_> = parts.iter().map(|&part| self.of(part)).collect();
                json!({ "type": "array", "items": items, "minItems": parts.len(), "maxItems": parts.len() })
            }
            Layout::Map(_, value) => {
                json!({ "type": ["object", "array"], "additionalProperties": self.of(*value) })
            }
            // These can hold themselves, so each is defined once.
            Layout::Newtype(_) | Layout::Struct(_) | Layout::Enum(_) => {
                let path = catalog.layouts.name(layout).split('<').next().unwrap_or_default();
                let words = path.rsplit("::").next().unwrap_or_default();
                let name = format!(
                    "{}{layout}",
                    words.replace(|it: char| !it.is_ascii_alphanumeric(), "")
                );
                if !self.definitions.contains_key(&name) {
                    self.definitions.insert(name.clone(), Value::Null);
                    let choices = self.choices(layout);
                    self.definitions.insert(name.clone(), json!({ "anyOf": choices }));
                }
                json!({ "$ref": format!("#/definitions/{name}") })
            }
        }
    }

    /// The ways to write a struct or an enum.
    fn choices(&mut self, layout: LayoutId) -> Vec<Value> {
        let catalog = self.catalog;
        let closed = |properties: Map<String, Value>| json!({ "type": "object", "properties": properties, "additionalProperties": false });
        match catalog.layouts.get(layout) {
            Layout::Newtype(inner) => {
                let text = catalog.form(layout).and_then(|form| form.text_variant);
                [self.of(*inner)]
                    .into_iter()
                    .chain(text.map(|_| json!({ "type": "string" })))
                    .collect()
            }
            Layout::Enum(variants) => {
                let (mut words, mut others) = (Vec::new(), Map::new());
                for &(name, part) in variants {
                    for spelling in spellings(name) {
                        match catalog.layouts.get(part) {
                            Layout::Unit => words.push(spelling),
                            _ => _ = others.insert(spelling, self.of(part)),
                        }
                    }
                }
                let words = (!words.is_empty()).then(|| json!({ "enum": words }));
                words.into_iter().chain([closed(others)]).collect()
            }
            _ => {
                let mut properties = Map::new();
                for (key, part) in catalog.all_keys(layout) {
                    let mut schema = self.of(part);
                    if catalog.is_angle(layout, key) {
                        schema["description"] = "In degrees.".into();
                    }
                    properties.entry(key).or_insert(schema);
                }
                let main = catalog.main_key(layout).map(|(_, part)| {
                    json!({ "allOf": [{ "not": { "type": "object" } }, self.of(part)] })
                });
                [closed(properties), json!({ "const": true })].into_iter().chain(main).collect()
            }
        }
    }
}

/// A variant's name as it is declared, and in snake case.
fn spellings(name: &str) -> Vec<String> {
    let snake = name.char_indices().flat_map(|(at, letter)| {
        (at > 0 && letter.is_uppercase()).then_some('_').into_iter().chain(letter.to_lowercase())
    });
    let mut both = vec![snake.collect(), name.to_owned()];
    both.dedup();
    both
}
