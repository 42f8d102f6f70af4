//! Reading what a person wrote as the data that a type is saved as.

use std::fmt::Display;

use playhouse_components::__data::{Layout, LayoutId};
use playhouse_components::{Entity, Ref};
use playhouse_math::nalgebra::Quaternion;
use playhouse_math::{Euler, Quat, Vec3};
use playhouse_render::Color;

use super::catalog::Catalog;
use super::data::{Data, Name};
use super::json::{Json, Kind, Place};
use super::problems::{Problems, letters, suggestion};

type Named = [(&'static str, LayoutId)];

/// Ends a bare value's way into a type whose first field is of that type again.
const DEEPEST: usize = 256;

/// Each call reports all that is wrong with its value, and then gives `None`.
pub(super) struct Values<'a> {
    catalog: &'a Catalog,
    problems: &'a mut Problems,
    file: usize,
    depth: usize,
}

impl<'a> Values<'a> {
    pub fn new(catalog: &'a Catalog, problems: &'a mut Problems, file: usize) -> Self {
        Self { catalog, problems, file, depth: 0 }
    }

    pub fn fail<T>(&mut self, json: &Json, message: impl Display) -> Option<T> {
        self.problems.add(Place { file: self.file, at: json.at }, message);
        None
    }

    pub fn misfit<T>(&mut self, json: &Json, wanted: impl Display) -> Option<T> {
        self.fail(json, format_args!("{json} does not fit here; write {wanted}"))
    }

    pub fn read(&mut self, layout: LayoutId, json: &Json) -> Option<Data> {
        if self.depth == DEEPEST {
            return self
                .fail(json, format_args!("it is more than {DEEPEST} deep; make it flatter"));
        }
        self.depth += 1;
        let data = self.read_within_limit(layout, json);
        self.depth -= 1;
        data
    }

    fn read_within_limit(&mut self, layout: LayoutId, json: &Json) -> Option<Data> {
        let catalog = self.catalog;
        match (catalog.layouts.get(layout), &json.kind) {
            (Layout::Integer(..), _) if catalog.is::<Entity>(layout) => self.name(json),
            (Layout::Struct(_), _) if catalog.is::<Ref>(layout) => {
                let target = if let Kind::Null = json.kind { Data::Null } else { self.name(json)? };
                Some(Data::Map(vec![("target".into(), target), ("dead".into(), Data::Bool(false))]))
            }
            (Layout::Tuple(_), _) if catalog.is::<Quat>(layout) => {
                let numbers = self.rotation(json)?.coords;
                Some(Data::List(numbers.iter().map(|&it| Data::Float(it.into())).collect()))
            }
            (Layout::Text, _) if catalog.is::<Color>(layout) => match json.text().map(Color::parse)
            {
                Some(Ok(_)) => Some(as_written(json)),
                Some(Err(error)) => self.fail(json, error),
                None => self.misfit(json, "a CSS colour, such as \"gold\" or \"#dc143c\""),
            },
            (Layout::Any, _) | (Layout::Text, Kind::Text(_)) => Some(as_written(json)),
            (Layout::Text, _) => self.misfit(json, "text in quotes"),
            (Layout::Unit, _) if is_presence(json) => Some(Data::Null),
            (Layout::Unit, _) => self.misfit(json, "{}"),
            (Layout::Bool, _) => self.flag(json).map(Data::Bool),
            (Layout::Integer(least, most), _) => self.integer(json, *least, *most),
            (Layout::Float(most), _) => self.float(json, *most).map(Data::Float),
            (Layout::Option(_), Kind::Null) => Some(Data::Null),
            (Layout::Newtype(inner), Kind::Text(_)) => {
                match catalog.form(layout).and_then(|form| form.text_variant) {
                    Some(variant) => Some(Data::entry(variant, as_written(json))),
                    None => self.read(*inner, json),
                }
            }
            (Layout::Option(inner) | Layout::Newtype(inner), _) => self.read(*inner, json),
            (Layout::List(item), _) => self.list(json.items().iter().map(|it| (*item, it))),
            (Layout::Tuple(parts), Kind::List(items)) if parts.len() == items.len() => {
                self.list(parts.iter().copied().zip(items))
            }
            (Layout::Tuple(parts), _) => {
                self.misfit(json, format_args!("a list of {}", parts.len()))
            }
            (Layout::Map(key, value), _) => self.map(*key, *value, json),
            (Layout::Struct(_), _) => self.fields(layout, json),
            (Layout::Enum(variants), _) => self.variant(variants, json),
        }
    }

    fn name(&mut self, json: &Json) -> Option<Data> {
        let Some(text) = json.text() else { return self.misfit(json, "the name of an object") };
        let place = Place { file: self.file, at: json.at };
        Some(Data::Name(Box::new(Name { text: text.to_owned(), place })))
    }

    /// Blender 3.4 has no boolean properties, so 0 and 1 do too.
    pub fn flag(&mut self, json: &Json) -> Option<bool> {
        match (&json.kind, json.number()) {
            (Kind::Bool(flag), _) => Some(*flag),
            (_, Some(number @ (0.0 | 1.0))) => Some(number == 1.0),
            _ => self.misfit(json, "true or false"),
        }
    }

    fn integer(&mut self, json: &Json, least: i128, most: i128) -> Option<Data> {
        let whole = match json.kind {
            Kind::Integer(number) => Some(number),
            Kind::Float(number) if number.fract() == 0.0 => Some(number as i128),
            _ => None,
        };
        match whole.filter(|number| (least..=most).contains(number)) {
            Some(number) => Some(Data::Integer(number)),
            None => self.misfit(json, format_args!("a whole number from {least} to {most}")),
        }
    }

    /// A number, or an angle with its unit, which gives radians.
    fn float(&mut self, json: &Json, most: f64) -> Option<f64> {
        let with_unit = |text: &str, unit| text.strip_suffix(unit)?.trim().parse::<f64>().ok();
        let number = match json.text() {
            Some("infinity") => return Some(f64::INFINITY),
            Some("-infinity") => return Some(f64::NEG_INFINITY),
            Some(text) => with_unit(text, "deg").map(f64::to_radians).or(with_unit(text, "rad")),
            None => json.number(),
        };
        match number {
            Some(number) if number.abs() <= most => Some(number),
            Some(_) => self.misfit(json, "a smaller number"),
            None => self.misfit(json, "a number"),
        }
    }

    fn finite(&mut self, json: &Json) -> Option<f32> {
        let number = self.float(json, f32::MAX.into())? as f32;
        if number.is_finite() { Some(number) } else { self.misfit(json, "a finite number") }
    }

    fn angle(&mut self, json: &Json) -> Option<f32> {
        let number = self.finite(json)?;
        Some(json.number().map_or(number, |degrees| degrees.to_radians() as f32))
    }

    pub fn vector(&mut self, json: &Json) -> Option<Vec3> {
        let [x, y, z] = json.items() else { return self.misfit(json, "[x, y, z]") };
        let [x, y, z] = [x, y, z].map(|it| self.finite(it));
        Some(Vec3::new(x?, y?, z?))
    }

    pub fn scale(&mut self, json: &Json) -> Option<Vec3> {
        if json.number().is_some() {
            self.finite(json).map(Vec3::repeat)
        } else {
            self.vector(json)
        }
    }

    pub fn rotation(&mut self, json: &Json) -> Option<Quat> {
        match json.items() {
            [yaw] => Some(Euler::new(0.0, self.angle(yaw)?, 0.0).into()),
            [pitch, yaw, roll] => {
                let [pitch, yaw, roll] = [pitch, yaw, roll].map(|it| self.angle(it));
                Some(Euler::new(pitch?, yaw?, roll?).into())
            }
            [x, y, z, w] => {
                let [x, y, z, w] = [x, y, z, w].map(|it| self.finite(it));
                let given = Quaternion::new(w?, x?, y?, z?);
                // One that was written out comes back bit for bit.
                match (given.norm() - 1.0).abs() {
                    ..1e-5 => Some(Quat::new_unchecked(given)),
                    ..0.1 => Some(Quat::new_normalize(given)),
                    _ => self.misfit(json, "a quaternion of length 1, or [pitch, yaw, roll]"),
                }
            }
            _ => self.misfit(json, "a yaw, or [pitch, yaw, roll], in degrees"),
        }
    }

    fn list<'j>(&mut self, items: impl Iterator<Item = (LayoutId, &'j Json)>) -> Option<Data> {
        let read: Vec<_> = items.map(|(layout, json)| self.read(layout, json)).collect();
        read.into_iter().collect::<Option<_>>().map(Data::List)
    }

    fn map(&mut self, key: LayoutId, value: LayoutId, json: &Json) -> Option<Data> {
        let has_numbers = matches!(self.catalog.layouts.get(key), Layout::Integer(..))
            && !self.catalog.is::<Entity>(key);
        let read: Vec<_> = match &json.kind {
            Kind::Object(entries) => (entries.iter())
                .map(|(name, json)| {
                    let number = name.parse().ok().filter(|_| has_numbers).map(Kind::Integer);
                    let kind = number.unwrap_or_else(|| Kind::Text(name.clone()));
                    self.read(key, &Json { kind, at: json.at }).zip(self.read(value, json))
                })
                .collect(),
            Kind::List(pairs) => (pairs.iter())
                .map(|pair| match pair.items() {
                    [name, json] => self.read(key, name).zip(self.read(value, json)),
                    _ => self.misfit(pair, "[key, value]"),
                })
                .collect(),
            _ => return self.misfit(json, "{\"key\": value}"),
        };
        read.into_iter().collect::<Option<_>>().map(Data::Map)
    }

    fn fields(&mut self, layout: LayoutId, json: &Json) -> Option<Data> {
        let catalog = self.catalog;
        let is_flag = |id| match catalog.layouts.get(id) {
            Layout::Option(inner) => *catalog.layouts.get(*inner) == Layout::Bool,
            other => *other == Layout::Bool,
        };
        let main = catalog.main_key(layout);
        match (&json.kind, main) {
            (Kind::Object(entries), _) => self.keys(
                layout,
                json,
                &entries.iter().map(|it| (&*it.0, &it.1)).collect::<Vec<_>>(),
            ),
            (Kind::Bool(true), _) if !main.is_some_and(|it| is_flag(it.1)) => {
                Some(Data::Map(vec![]))
            }
            (_, Some((key, _))) => self.keys(layout, json, &[(key, json)]),
            _ if is_presence(json) => Some(Data::Map(Vec::new())),
            _ => self.misfit(json, "{}, since it has no fields"),
        }
    }

    fn keys(&mut self, layout: LayoutId, whole: &Json, given: &[(&str, &Json)]) -> Option<Data> {
        let catalog = self.catalog;
        let inlined = catalog.inlined(layout);
        let groups: [&Named; 3] = [
            catalog.short_keys(layout),
            catalog.fields(layout),
            inlined.map_or(&[], |it| catalog.fields(it.1)),
        ];
        let (mut read, mut is_sound): ([Vec<(Data, Data)>; 3], _) = (Default::default(), true);
        for &(key, json) in given {
            let found = groups.iter().zip(&mut read).find_map(|(group, read)| {
                group.iter().find(|it| it.0 == key).map(|it| (it.1, read))
            });
            let entry = match found {
                _ if self.problems.is_full() => None,
                Some((_, read)) if read.iter().any(|it| it.0.text() == Some(key)) => {
                    self.fail(json, format_args!("{key:?} is given twice; keep one"))
                }
                Some(_)
                    if matches!(json.kind, Kind::Null)
                        && groups[0].iter().any(|it| it.0 == key) =>
                {
                    self.misfit(json, "a value, or leave the key out")
                }
                Some((_, read)) if catalog.is_angle(layout, key) => {
                    self.angle(json).map(|it| (Data::Float(it.into()), read))
                }
                Some((part, read)) => self.read(part, json).map(|it| (it, read)),
                None => {
                    let fix = suggestion(key, catalog.all_keys(layout).map(|it| it.0));
                    self.fail(json, format_args!("there is no field {key:?}; {fix}"))
                }
            };
            is_sound &= entry.map(|(data, read)| read.push((key.into(), data))).is_some();
        }
        if !is_sound {
            return None;
        }
        let [short_keys, fields, inline] = read;
        let mut data = Data::Map(fields);
        if let Some((name, _)) = inlined.filter(|_| !inline.is_empty()) {
            catalog.merge(layout, &mut data, Data::entry(name, Data::Map(inline)));
        }
        match catalog.form(layout).and_then(|form| form.short.as_ref()) {
            Some(short) if !short_keys.is_empty() => match (short.expand)(&Data::Map(short_keys)) {
                Ok(mut expanded) => {
                    catalog.merge(layout, &mut expanded, data);
                    Some(expanded)
                }
                Err(error) => self.fail(whole, error),
            },
            _ => Some(data),
        }
    }

    fn variant(&mut self, variants: &Named, json: &Json) -> Option<Data> {
        let names = || variants.iter().map(|it| it.0);
        let (written, value) = match (json.text(), json.entries()) {
            (Some(name), _) => (name, None),
            (_, Some([(name, value)])) => (name.as_str(), Some(value)),
            _ => {
                return self.misfit(
                    json,
                    format_args!("one of {}", names().collect::<Vec<_>>().join(", ")),
                );
            }
        };
        let exact = variants.iter().find(|it| it.0 == written);
        let found = exact.or_else(|| variants.iter().find(|it| letters(it.0).eq(letters(written))));
        let Some(&(name, layout)) = found else {
            let fix = suggestion(written, names());
            return self.fail(json, format_args!("{written:?} is not a choice here; {fix}"));
        };
        match (self.catalog.layouts.get(layout), value) {
            (Layout::Unit, None) => Some(name.into()),
            (Layout::Unit, Some(value)) => self.read(layout, value).map(|_| name.into()),
            (_, Some(value)) => Some(Data::entry(name, self.read(layout, value)?)),
            (_, None) => self.misfit(json, format_args!("{{{written:?}: …}} with its values")),
        }
    }
}

/// Whether it says only that something is there. A new property in Blender is 1.
fn is_presence(json: &Json) -> bool {
    matches!(json.kind, Kind::Null | Kind::Bool(true))
        || json.number() == Some(1.0)
        || json.entries().is_some_and(<[_]>::is_empty)
}

fn as_written(json: &Json) -> Data {
    match &json.kind {
        Kind::Null => Data::Null,
        Kind::Bool(flag) => Data::Bool(*flag),
        Kind::Integer(number) => Data::Integer(*number),
        Kind::Float(number) => Data::Float(*number),
        Kind::Text(text) => text.as_str().into(),
        Kind::List(items) => Data::List(items.iter().map(as_written).collect()),
        Kind::Object(entries) => {
            Data::Map(entries.iter().map(|it| (it.0.as_str().into(), as_written(&it.1))).collect())
        }
    }
}
