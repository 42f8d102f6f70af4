//! What each key of an object means.

use std::sync::Arc;

use super::data::Data;
use super::json::{Fingerprint, Json, Kind, Place};
use super::object::{DEEPEST, Facing, MOST_OBJECTS, Object, Part, SWITCHES, is_name};
use super::problems::{ambiguous, missing, nearest, suggestion};
use super::reading::{Reader, is_file_key};
use crate::{interact, without};

/// The keys of an object that are not components or roles.
pub(super) const OBJECT_KEYS: [&str; 14] = [
    "name",
    "prefab",
    "tags",
    "position",
    "positions",
    "rotation",
    "look_at",
    "scale",
    "hidden",
    "paused",
    "enabled",
    "children",
    "attachments",
    "overrides",
];

/// How many objects may be copied and searched for one scene.
const MOST_WORK: usize = 50 * MOST_OBJECTS;

impl Reader<'_> {
    /// A file's object, a prefab or a child. A prefab may also be only the name of another.
    pub fn object(&mut self, file: usize, json: &Json) -> Option<Object> {
        let place = Place { file, at: json.at };
        self.depth += 1;
        let object = self.within_limits(place, 0, 0).and_then(|()| {
            let prefab = if json.text().is_some() { Some(json) } else { json.get("prefab") };
            let base = prefab.and_then(|name| self.prefab(file, name));
            // Without its prefab the rest would give problems that are not there.
            let mut object =
                if prefab.is_some() { Object::clone(&*base?) } else { Object::default() };
            self.work += object.below.len();
            object.place = place;
            object.print = json.entries().map_or_else(|| json.stamp(Fingerprint(0)), own_print);
            if json.text().is_none() {
                self.write_over(&mut object, file, json)?;
            }
            Some(object)
        });
        self.depth -= 1;
        object
    }

    fn within_limits(&mut self, place: Place, count: usize, depth: usize) -> Option<()> {
        let problem = if self.has_stopped || self.problems.is_full() {
            return None;
        } else if count > MOST_OBJECTS || self.work > MOST_WORK {
            format!("with its prefabs it is more than {MOST_OBJECTS} objects; split it into scenes")
        } else if self.depth.max(depth) > DEEPEST {
            format!("objects and prefabs are more than {DEEPEST} deep here; make them flatter")
        } else {
            return Some(());
        };
        self.problems.add(place, problem);
        self.has_stopped = true;
        None
    }

    fn write_over(&mut self, object: &mut Object, file: usize, json: &Json) -> Option<()> {
        let entries = self.check_keys(file, json, "an object: {…}")?;
        let is_file = std::ptr::eq(json, self.files[file].json());
        // Overrides reach only what the prefab brought.
        if let Some(overrides) = json.get("overrides") {
            for (name, json) in self.check_keys(file, overrides, "{\"name\": {…}}").unwrap_or(&[])
            {
                self.override_one(object, file, name, json);
            }
        }
        for (key, value) in entries {
            if !(is_file && is_file_key(key)) {
                self.key(object, file, key, value);
            }
        }
        for [one, other] in [["rotation", "look_at"], ["position", "positions"]] {
            if let (Some(_), Some(value)) = (json.get(one), json.get(other)) {
                self.values(file).fail::<()>(value, format_args!("it has a {one:?} too; keep one"));
            }
        }
        object.recount();
        self.within_limits(Place { file, at: json.at }, object.count, object.depth)
    }

    fn key(&mut self, object: &mut Object, file: usize, key: &str, json: &Json) -> Option<()> {
        match key {
            "prefab" | "overrides" | "positions" => {}
            "name" => object.name = Some(self.name(file, json)?),
            "tags" => {
                let tags: Vec<_> =
                    json.items().iter().filter_map(|it| self.tag(file, it)).collect();
                object.tags.extend(tags);
            }
            "position" => object.pose.position = self.values(file).vector(json)?,
            "rotation" => object.pose.facing = Facing::Rotation(self.values(file).rotation(json)?),
            "look_at" => object.pose.facing = Facing::Towards(self.values(file).vector(json)?),
            "scale" => object.pose.scale = self.values(file).scale(json)?,
            "children" | "attachments" => {
                self.add_below(object, file, json, key == "attachments")?
            }
            _ => match SWITCHES.iter().position(|switch| switch.key == key) {
                Some(nth) => object.switches[nth] = Some(self.values(file).flag(json)?),
                None => self.part(object, file, key, json)?,
            },
        }
        Some(())
    }

    fn tag(&mut self, file: usize, json: &Json) -> Option<Arc<str>> {
        match json.text() {
            Some("" | "*") | None => self.values(file).misfit(json, "a word in quotes"),
            Some(tag) => Some(tag.into()),
        }
    }

    fn name(&mut self, file: usize, json: &Json) -> Option<Arc<str>> {
        let name = self.tag(file, json)?;
        if is_name(&name) { Some(name) } else { self.values(file).misfit(json, "a name without /") }
    }

    fn add_below(
        &mut self,
        object: &mut Object,
        file: usize,
        json: &Json,
        is_attachment: bool,
    ) -> Option<()> {
        let Kind::List(items) = &json.kind else {
            return self.values(file).misfit(json, "a list of objects");
        };
        let mut count = object.count;
        for json in items {
            let Some(child) = self.child(file, json) else { continue };
            let child = Object { is_attachment, ..child };
            let positions = json.get("positions");
            let copies = positions.map_or(1, |it| it.items().len());
            count = count.saturating_add(copies.saturating_mul(child.count + 1));
            self.within_limits(child.place, count, 0)?;
            let Some(positions) = positions else {
                object.below.push(Arc::new(child));
                continue;
            };
            for json in positions.items() {
                let Some(position) = self.values(file).vector(json) else { continue };
                let mut copy = Object { print: json.stamp(child.print), ..child.clone() };
                copy.pose.position = position;
                object.below.push(Arc::new(copy));
            }
        }
        Some(())
    }

    fn child(&mut self, file: usize, json: &Json) -> Option<Object> {
        match json.entries() {
            Some(_) => self.object(file, json),
            None => self.values(file).misfit(json, "an object: {…}"),
        }
    }

    /// Refuses a key in a place where it would do nothing.
    pub fn refuse_key(&mut self, file: usize, json: &Json, key: &str) {
        if let Some(value) = json.get(key) {
            let problem = format_args!("{key:?} cannot be given here; put it on a child");
            self.values(file).fail::<()>(value, problem);
        }
    }

    fn part(&mut self, object: &mut Object, file: usize, key: &str, json: &Json) -> Option<()> {
        let (catalog, place) = (self.catalog, Place { file, at: json.at });
        // `Light.color` is one field of a component.
        let mut ends = [key.len()].into_iter().chain(key.rmatch_indices('.').map(|it| it.0));
        let Some((entry, end)) = ends.find_map(|end| Some((catalog.find(&key[..end])?, end)))
        else {
            self.unknown_key(key, place);
            return None;
        };
        if end == key.len() && matches!(json.kind, Kind::Null) {
            object.parts.retain(|part| part.entry != entry);
            return Some(());
        }
        let layout = catalog.entries[entry].layout;
        let written = if end == key.len() {
            self.values(file).read(layout, json)?
        } else {
            let nested =
                key[end + 1..].rsplit('.').take(DEEPEST).fold(json.clone(), |value, field| Json {
                    kind: Kind::Object(vec![(field.to_owned(), value)]),
                    at: json.at,
                });
            self.values(file).read(layout, &nested)?
        };
        match object.parts.iter_mut().find(|part| part.entry == entry) {
            Some(part) => {
                catalog.merge(layout, Arc::<Data>::make_mut(&mut part.data), written);
                part.place = place;
            }
            None => {
                let data = Arc::new(catalog.completed(layout, &written).unwrap_or(written));
                object.parts.push(Part { entry, data, place });
            }
        }
        Some(())
    }

    fn unknown_key(&mut self, key: &str, place: Place) {
        let word = key.split('.').next().unwrap_or(key);
        let is_component = word.starts_with(char::is_uppercase);
        let fix = match nearest(word, OBJECT_KEYS.into_iter().chain(self.catalog.keys())) {
            _ if word == "Transform" => "give the object a position, a rotation and a scale".into(),
            _ if word == "Interactive" => "write \"interactive\"".into(),
            _ if is_file_key(key) => "it belongs at the top of the file".into(),
            _ if interact::is_left_out(word) => without::interact_refusal("it"),
            Some(name) => format!("did you mean {name:?}?"),
            None if is_component => {
                "mark the type #[component(save)] and `register` it with the builder".into()
            }
            None => suggestion(word, OBJECT_KEYS.into_iter()),
        };
        let what = if is_component { "component" } else { "key" };
        // Add-ons and other tools keep properties of their own in a glTF file.
        if self.files[place.file].is_gltf() && !is_component {
            self.warnings.add(place, format_args!("the property {key:?} is passed over; {fix}"));
        } else {
            self.problems.add(place, format_args!("there is no {what} {key:?}; {fix}"));
        }
    }

    fn override_one(&mut self, object: &mut Object, file: usize, name: &str, json: &Json) {
        let place = Place { file, at: json.at };
        ["prefab", "positions"].into_iter().for_each(|key| self.refuse_key(file, json, key));
        if let Some(way) = self.way_to(object, name, &[], place) {
            self.override_along(object, &way, file, json);
        }
    }

    fn override_along(&mut self, object: &mut Object, way: &[usize], file: usize, json: &Json) {
        self.work += object.below.len();
        match way {
            [] => _ = self.write_over(object, file, json),
            [nth] if matches!(json.kind, Kind::Null) => _ = object.below.remove(*nth),
            [nth, rest @ ..] => {
                self.override_along(Arc::make_mut(&mut object.below[*nth]), rest, file, json);
            }
        }
        object.recount();
    }

    /// Which child to take at each level to reach the object at a path such as `house/door`. Each
    /// name stands for the shallowest object that has it. `others` are suggested too.
    pub fn way_to(
        &mut self,
        top: &Object,
        path: &str,
        others: &[&str],
        place: Place,
    ) -> Option<Vec<usize>> {
        let mut found = (top, Vec::new());
        for name in path.split('/') {
            let (mut level, mut seen) = (vec![found], others.to_vec());
            found = loop {
                let below = level.iter().flat_map(|(object, way)| {
                    let objects = object.below.iter().enumerate();
                    objects.map(move |(nth, it)| (&**it, [&way[..], &[nth]].concat()))
                });
                level = below.collect();
                self.work += level.len();
                self.within_limits(place, 0, 0)?;
                seen.extend(level.iter().filter_map(|it| it.0.name.as_deref()));
                let mut named = level.iter().filter(|it| it.0.name.as_deref() == Some(name));
                let problem = match (named.next(), named.next()) {
                    (Some(only), None) => break only.clone(),
                    (Some(_), Some(_)) => ambiguous(name),
                    _ if level.is_empty() => missing(name, seen.iter().copied()),
                    _ => continue,
                };
                self.problems.add(place, problem);
                return None;
            };
        }
        Some(found.1)
    }
}

/// An edit further down, or to the list of copies, leaves an object what it was.
fn own_print(entries: &[(String, Json)]) -> Fingerprint {
    let is_own = |key: &str| !["children", "attachments", "overrides", "positions"].contains(&key);
    Fingerprint(0).entries(entries.iter().filter(|it| is_own(&it.0)))
}
