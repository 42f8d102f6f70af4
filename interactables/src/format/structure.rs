//! Checks a JSON value against a [`Shape`], and mends it enough for the checks that follow.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::problem::{nearest, suggestion};
use super::versions::needs_version_2;
use super::{MAX_ENTRIES, MAX_OBJECTS, Record, Report, Rule, Shape};
use crate::Tint;

/// Where a value came from, which decides what `null` means.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Source {
    /// A file, in which an optional field may be `null`.
    File,
    /// A Rust value, whose NaNs and infinities became `null`.
    Built,
}

pub(crate) struct Structure<'a> {
    pub report: &'a mut Report,
    pub source: Source,
}

impl Structure<'_> {
    /// Whether `value` can be deserialised as `shape`, once its bad fields have been taken out.
    pub(crate) fn check(
        &mut self,
        value: &mut Value,
        shape: &Shape,
        rule: Rule,
        path: &str,
    ) -> bool {
        let fits = self.fits(value, shape, rule, path);
        if !fits {
            self.report.mute(path);
        }
        fits
    }

    fn fail(&mut self, path: &str, message: impl FnOnce() -> String) -> bool {
        self.report.add(path, message);
        false
    }

    fn fits(&mut self, value: &mut Value, shape: &Shape, rule: Rule, path: &str) -> bool {
        match (shape, &mut *value) {
            (Shape::Any, _) | (Shape::Bool, Value::Bool(_)) | (Shape::Nullable(_), Value::Null) => {
                true
            }
            (Shape::Text | Shape::TextOr(_), Value::String(text)) => {
                rule != Rule::Id
                    || is_id(text)
                    || self
                        .fail(path, || format!("{text:?} is no id; write a name without a colon"))
            }
            (Shape::Nullable(inner) | Shape::TextOr(inner), _) => {
                self.fits(value, inner, rule, path)
            }
            (Shape::Number | Shape::Integer, Value::Number(number)) => {
                let (number, (min, max)) = (number.as_f64().unwrap_or(f64::NAN), rule.range());
                let whole = matches!(shape, Shape::Integer);
                let min = if whole { min.max(0.0) } else { min };
                if !(min..=max).contains(&number) || (whole && number.fract() != 0.0) {
                    let kind = if whole { "a whole number" } else { "a number" };
                    return self
                        .fail(path, || format!("is {value}; write {kind} from {min} to {max}"));
                }
                if whole {
                    *value = (number as u64).into();
                }
                true
            }
            (Shape::Color, color) if Tint::deserialize(&*color).is_ok() => true,
            (Shape::Choice(names), Value::String(text)) => {
                let fix = || suggestion(text, names.iter().copied());
                names.contains(&text.as_str())
                    || self.fail(path, || format!("{text:?} is not known here; {}", fix()))
            }
            (Shape::Array(inner, length), Value::Array(list)) if list.len() == *length => {
                let fit = self.entries(list, inner, rule, path);
                let zero = || list.iter().all(|n| n.as_f64().is_some_and(|n| n.abs() < 1e-6));
                if fit && rule == Rule::Direction && zero() {
                    return self
                        .fail(path, || "has no length; write a direction like [0, 1, 0]".into());
                }
                fit
            }
            (Shape::List(inner), Value::Array(list)) => {
                let most = if rule == Rule::Unbounded { MAX_OBJECTS } else { MAX_ENTRIES };
                if list.len() > most {
                    let count = list.len();
                    return self.fail(path, || format!("has {count} entries; keep to {most}"));
                }
                self.entries(list, inner, rule, path)
            }
            (Shape::Map(inner), Value::Object(map)) => {
                map.retain(|key, value| self.entry(value, inner, rule, &format!("{path}.{key}")));
                true
            }
            (Shape::Record(record), Value::Object(map)) => {
                self.record(map, record(), path);
                true
            }
            (Shape::Tagged(tag, variants), Value::Object(map)) => {
                self.tagged(map, tag, variants, path)
            }
            (Shape::Number, Value::Null) if self.source == Source::Built => {
                self.fail(path, || "is NaN or infinite; use a finite number".to_owned())
            }
            _ => self.fail(path, || format!("is {}; write {}", found(value), expected(shape))),
        }
    }

    fn entries(&mut self, list: &mut [Value], shape: &Shape, rule: Rule, path: &str) -> bool {
        let checked = list.iter_mut().enumerate();
        let unfit =
            checked.map(|(i, value)| self.entry(value, shape, rule, &format!("{path}[{i}]")));
        unfit.filter(|fits| !fits).count() == 0
    }

    /// A bad entry gives way to a blank one where it can, so that its neighbours keep their paths.
    fn entry(&mut self, value: &mut Value, shape: &Shape, rule: Rule, path: &str) -> bool {
        if !self.check(value, shape, rule, path) {
            *value = match shape {
                Shape::Record(_) => Map::new().into(),
                Shape::Nullable(_) => Value::Null,
                _ => return false,
            };
        }
        true
    }

    /// Returns whether every required field is there and good.
    fn record(&mut self, map: &mut Map<String, Value>, record: &Record, path: &str) -> bool {
        let names = || record.fields.iter().map(|field| field.name);
        let unknown = map.keys().filter(|key| !names().any(|name| name == *key));
        for key in unknown.cloned().collect::<Vec<_>>() {
            let value = map.remove(&key).unwrap_or_default();
            if matches!(key.as_str(), "$schema" | "$comment") || self.report.is_full() {
                continue;
            }
            let message = || format!("unknown field; {}", suggestion(&key, names()));
            self.report.add(&format!("{path}.{key}"), message);
            if let Some(meant) = nearest(&key, names()).filter(|meant| !map.contains_key(*meant)) {
                self.report.mute(&format!("{path}.{meant}"));
                map.insert(meant.to_owned(), value);
            }
        }
        let mut complete = true;
        for field in record.fields {
            let path = || format!("{path}.{}", field.name);
            let good = match map.get_mut(field.name) {
                None if field.required => {
                    self.report
                        .add(&path(), || format!("is missing; write {}", expected(&field.shape)));
                    self.report.mute(&path());
                    false
                }
                None => continue,
                Some(Value::Null) if !field.required && self.source == Source::File => false,
                Some(value) => self.check(value, &field.shape, field.rule, &path()),
            };
            if !good {
                map.remove(field.name);
                complete &= !field.required;
            } else if needs_version_2(record.name, field.name) {
                self.report.needs_version_2(&path());
            }
        }
        complete
    }

    fn tagged(
        &mut self,
        map: &mut Map<String, Value>,
        tag: &str,
        all: &[Record],
        path: &str,
    ) -> bool {
        let name = map.remove(tag).unwrap_or_default();
        let Some(variant) = all.iter().find(|variant| name == variant.name) else {
            let fix =
                suggestion(name.as_str().unwrap_or(""), all.iter().map(|variant| variant.name));
            let found = if name.is_null() { "missing".to_owned() } else { found(&name) };
            return self.fail(&format!("{path}.{tag}"), || format!("is {found}; {fix}"));
        };
        let complete = self.record(map, variant, path);
        map.insert(tag.to_owned(), name);
        complete
    }
}

pub(crate) fn is_id(text: &str) -> bool {
    !text.is_empty() && !text.contains(':')
}

fn found(value: &Value) -> String {
    match value {
        Value::Array(list) => format!("a list of {}", list.len()),
        Value::Object(_) => "an object".to_owned(),
        Value::String(text) => format!("the text {:?}", text.chars().take(40).collect::<String>()),
        other => other.to_string(),
    }
}

fn expected(shape: &Shape) -> String {
    match shape {
        Shape::Any => "any value".to_owned(),
        Shape::Bool => "true or false".to_owned(),
        Shape::Text => "text in quotes".to_owned(),
        Shape::Number => "a number".to_owned(),
        Shape::Integer => "a whole number".to_owned(),
        Shape::Color => "a colour like \"#c08040\"".to_owned(),
        Shape::Choice(names) => format!("one of {}", names.join(", ")),
        Shape::Array(_, length) => format!("a list of {length} numbers"),
        Shape::List(_) => "a list in [ ]".to_owned(),
        Shape::Nullable(inner) | Shape::TextOr(inner) => expected(inner),
        Shape::Map(_) | Shape::Record(_) | Shape::Tagged(..) => "an object in { }".to_owned(),
    }
}
