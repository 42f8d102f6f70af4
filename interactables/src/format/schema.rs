//! JSON Schema from [`Shape`]s.

use serde_json::{Map, Value, json};

use super::{ANY, Record, Rule, Shape};

pub(crate) fn json_schema(title: &str, root: &Shape) -> Value {
    let mut definitions = Map::new();
    let root = describe(root, ANY, &mut definitions);
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": title,
        "allOf": [root],
        "definitions": definitions,
    })
}

fn describe(shape: &Shape, rule: Rule, definitions: &mut Map<String, Value>) -> Value {
    let (min, max) = rule.range();
    let mut of = |inner| describe(inner, rule, definitions);
    match *shape {
        Shape::Any => json!({}),
        Shape::Bool => json!({ "type": "boolean" }),
        Shape::Text if rule == Rule::Id => json!({ "type": "string", "pattern": "^[^:]+$" }),
        Shape::Text => json!({ "type": "string" }),
        Shape::Number if rule == ANY => json!({ "type": "number" }),
        Shape::Number => json!({ "type": "number", "minimum": min, "maximum": max }),
        Shape::Integer => json!({ "type": "integer", "minimum": min.max(0.0), "maximum": max }),
        Shape::Color => json!({
            "type": ["string", "integer"],
            "format": "color-hex",
            "pattern": "^#([0-9a-fA-F]{3}){1,2}$",
        }),
        Shape::Choice(names) => json!({ "enum": names }),
        Shape::Array(inner, length) => {
            json!({ "type": "array", "items": of(inner), "minItems": length, "maxItems": length })
        }
        Shape::List(inner) => json!({ "type": "array", "items": of(inner) }),
        Shape::Map(inner) => json!({ "type": "object", "additionalProperties": of(inner) }),
        Shape::Nullable(inner) => json!({ "anyOf": [{ "type": "null" }, of(inner)] }),
        Shape::TextOr(inner) => json!({ "anyOf": [{ "type": "string" }, of(inner)] }),
        Shape::Record(record) => {
            let record = record();
            if !definitions.contains_key(record.name) {
                // The name is taken first, since a record may hold more of its own kind.
                definitions.insert(record.name.to_owned(), Value::Null);
                let schema = describe_record(record, None, definitions);
                definitions.insert(record.name.to_owned(), schema);
            }
            json!({ "$ref": format!("#/definitions/{}", record.name) })
        }
        Shape::Tagged(tag, variants) => {
            let all =
                variants.iter().map(|variant| describe_record(variant, Some(tag), definitions));
            json!({ "oneOf": all.collect::<Value>() })
        }
    }
}

fn describe_record(
    record: &Record,
    tag: Option<&str>,
    definitions: &mut Map<String, Value>,
) -> Value {
    let mut properties = Map::new();
    properties.extend(tag.map(|tag| (tag.to_owned(), json!({ "const": record.name }))));
    for field in record.fields {
        let mut schema = describe(&field.shape, field.rule, definitions);
        schema["description"] = field.doc.trim().into();
        properties.insert(field.name.to_owned(), schema);
    }
    let required = record.fields.iter().filter(|field| field.required).map(|field| field.name);
    json!({
        "type": "object",
        "description": record.doc.trim(),
        "properties": properties,
        "patternProperties": { "^\\$(schema|comment)$": {} },
        "required": tag.into_iter().chain(required.map(|name| name as &str)).collect::<Vec<_>>(),
        "additionalProperties": false,
    })
}
