//! Saying how two checkpoints differ.

use std::collections::BTreeSet;
use std::fmt::{self, Debug};
use std::sync::Arc;

use super::data::{ABSENT, Data};
use super::{Content, Record, SerdeScope, Value, WorldCheckpoint, no_scope};
use crate::snapshot::Source;
use crate::world::{Bond, Flags};
use crate::{Entity, Result, World};

/// What a [`Difference`] is in.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Holder {
    /// An object itself: whether it exists, or its tags, switches or place in the tree.
    Object(Entity),
    /// A component of an object, by its saved name.
    Component(Entity, String),
    /// A resource, by its saved name.
    Resource(String),
    /// The world as a whole.
    World,
}

/// One thing in which two states differ, from [`World::differences`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// What it is in.
    pub holder: Holder,
    /// The tags of the object, if it is in one.
    pub tags: Vec<String>,
    /// The path to the field, such as `slots[2].count`. It is empty for the holder as a whole.
    pub field: String,
    /// What the first state has there, in short.
    pub left: String,
    /// What the second has.
    pub right: String,
}

impl Difference {
    /// How two values of a holder differ, field by field, as serde writes them. It is for state
    /// that is kept beside the world's.
    pub fn between<T: serde::Serialize>(holder: Holder, left: &T, right: &T) -> Result<Vec<Self>> {
        let mut report = Report { found: Vec::new(), holder, tags: Vec::new() };
        report.bytes(&rmp_serde::to_vec_named(left)?, &rmp_serde::to_vec_named(right)?)?;
        Ok(report.found)
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { holder, tags, field, left, right } = self;
        if !field.is_empty() {
            write!(f, "`{field}` of ")?;
        }
        match holder {
            Holder::Object(entity) => write!(f, "object {entity}")?,
            Holder::Component(entity, name) => write!(f, "{name} of object {entity}")?,
            Holder::Resource(name) => write!(f, "the resource {name}")?,
            Holder::World => f.write_str("the world")?,
        }
        if !tags.is_empty() {
            write!(f, " {tags:?}")?;
        }
        write!(f, ": {left} and {right}")
    }
}

/// The differences so far, and what the next ones are in.
struct Report {
    found: Vec<Difference>,
    holder: Holder,
    tags: Vec<String>,
}

impl Report {
    fn add(&mut self, field: &str, left: String, right: String) {
        let (holder, tags) = (self.holder.clone(), self.tags.clone());
        self.found.push(Difference { holder, tags, field: field.to_owned(), left, right });
    }

    fn field<T: Debug + PartialEq>(&mut self, field: &str, [left, right]: [T; 2]) {
        if left != right {
            self.add(field, format!("{left:?}"), format!("{right:?}"));
        }
    }

    fn only_on_left(&mut self, on_left: bool) {
        let [left, right] = [on_left, !on_left].map(|has| if has { "present" } else { ABSENT });
        self.add("", left.into(), right.into());
    }

    fn bytes(&mut self, left: &[u8], right: &[u8]) -> Result {
        if left != right {
            let (left, right): (Data, Data) =
                (Source::new(left).take()?, Source::new(right).take()?);
            left.compare(&right, "", &mut |field, left, right| self.add(field, left, right));
        }
        Ok(())
    }
}

impl World {
    /// The objects, components, resources and fields in which two checkpoints differ: objects in
    /// index order, then resources. They may be of any worlds whose saved types this one knows.
    ///
    /// Values are compared as they would be saved. Closures, and what systems have yet to see of
    /// changes, are not compared.
    pub fn differences(
        &self,
        left: &WorldCheckpoint,
        right: &WorldCheckpoint,
    ) -> Result<Vec<Difference>> {
        self.differences_with(left, right, &no_scope)
    }

    /// Like [`differences`](Self::differences), with each value that goes through serde inside `scope`.
    pub fn differences_with(
        &self,
        left: &WorldCheckpoint,
        right: &WorldCheckpoint,
        scope: SerdeScope<'_>,
    ) -> Result<Vec<Difference>> {
        let (sides, mut indices) = ([&*left.0, &*right.0], Vec::new());
        let mut report = Report { found: Vec::new(), holder: Holder::World, tags: Vec::new() };
        sides[0].records.each_unshared(&sides[1].records, |index| indices.push(index));
        for index in indices {
            self.compare_index(
                index,
                sides.map(|side| side.records.get(index)),
                &mut report,
                scope,
            )?;
        }
        report.tags.clear();
        self.compare_deleted(sides, &mut report, scope)?;
        self.compare_resources(sides, &mut report, scope)?;
        report.holder = Holder::World;
        report.field("paused", sides.map(|side| side.game_paused));
        report.field("objects spawned", sides.map(|side| side.next_order));
        Ok(report.found)
    }

    fn compare_index(
        &self,
        index: u32,
        sides: [Option<&Record>; 2],
        report: &mut Report,
        scope: SerdeScope<'_>,
    ) -> Result {
        let entity = |record: &Record| Entity::new(index, record.outline.generation);
        let about = |record: &Record, report: &mut Report| {
            report.holder = Holder::Object(entity(record));
            report.tags = record.outline.tags.iter().map(|tag| tag.to_string()).collect();
        };
        let living = sides.map(|side| side.filter(|record| record.outline.is_alive()));
        let (left, right) = match living {
            [Some(left), Some(right)] if entity(left) == entity(right) => (left, right),
            [None, None] => {
                (report.holder, report.tags) = (Holder::World, Vec::new());
                let used = sides.map(|side| side.map_or(0, |record| entity(record).generation()));
                report.field(&format!("objects that have had index {index}"), used);
                return Ok(());
            }
            _ => {
                for (record, on_left) in living.into_iter().zip([true, false]) {
                    if let Some(record) = record {
                        about(record, report);
                        report.only_on_left(on_left);
                    }
                }
                return Ok(());
            }
        };
        about(left, report);
        compare_outlines([left, right], report);

        let in_both = |one: &Record, other: &Record| -> Vec<String> {
            let types = one.parts.iter().map(|part| part.value.rust_type);
            types.filter(|&it| other.part(it).is_some()).map(|it| it.to_string()).collect()
        };
        report.field("order of components", [in_both(left, right), in_both(right, left)]);
        let only_right = right.parts.iter().filter(|it| left.part(it.value.rust_type).is_none());
        for rust_type in left.parts.iter().chain(only_right).map(|part| part.value.rust_type) {
            let name = self.registry[self.codec_of(rust_type)?.0].name.clone();
            report.holder = Holder::Component(entity(left), name);
            match (left.part(rust_type), right.part(rust_type)) {
                (Some(left), Some(right)) => {
                    report.field("enabled", [!left.is_off, !right.is_off]);
                    if !Arc::ptr_eq(&left.value, &right.value) {
                        self.compare_values(&left.value, &right.value, report, scope)?;
                    }
                }
                (left, _) => report.only_on_left(left.is_some()),
            }
        }
        Ok(())
    }

    fn compare_values(
        &self,
        left: &Value,
        right: &Value,
        report: &mut Report,
        scope: SerdeScope<'_>,
    ) -> Result {
        report.bytes(&self.bytes_of(left, scope)?, &self.bytes_of(right, scope)?)
    }

    fn compare_deleted(
        &self,
        sides: [&Content; 2],
        report: &mut Report,
        scope: SerdeScope<'_>,
    ) -> Result {
        let mut all = std::collections::BTreeMap::<_, [Option<(u8, &Value)>; 2]>::new();
        for (at, side) in sides.iter().enumerate() {
            for (entity, frames_left, value) in &side.deleted {
                let name = &self.registry[self.codec_of(value.rust_type)?.0].name;
                all.entry((*entity, name)).or_default()[at] = Some((*frames_left, value));
            }
        }
        for ((entity, name), pair) in all {
            report.holder = Holder::Component(entity, name.clone());
            report.field("frames left as recently deleted", pair.map(|it| it.map_or(0, |it| it.0)));
            if let [Some((_, left)), Some((_, right))] = pair {
                self.compare_values(left, right, report, scope)?;
            }
        }
        Ok(())
    }

    fn compare_resources(
        &self,
        sides: [&Content; 2],
        report: &mut Report,
        scope: SerdeScope<'_>,
    ) -> Result {
        let held = sides.map(|side| side.resources.iter().filter_map(|it| it.value.as_ref()));
        let names =
            held.clone().into_iter().flatten().map(|it| Ok(self.resource_codec(it.rust_type)?.0));
        for name in names.collect::<Result<BTreeSet<_>>>()? {
            let rust_type = self.resources.saved[name].rust_type;
            report.holder = Holder::Resource(name.to_owned());
            match held.clone().map(|mut side| side.find(|it| it.rust_type == rust_type)) {
                [Some(left), Some(right)] => {
                    report.bytes(
                        &self.resource_bytes(left, scope)?,
                        &self.resource_bytes(right, scope)?,
                    )?;
                }
                [left, _] => report.only_on_left(left.is_some()),
            }
        }
        Ok(())
    }
}

fn compare_outlines(sides: [&Record; 2], report: &mut Report) {
    let sides = sides.map(|record| &record.outline);
    report.field("spawn order", sides.map(|it| it.order));
    report.field("tags", sides.map(|it| &it.tags[..]));
    report.field("index of parent", sides.map(|it| it.links.parent()));
    report.field("is an attachment", sides.map(|it| it.links.bond() == Bond::Attachment));
    report.field("index of next sibling", sides.map(|it| it.links.next()));
    let switches = [
        ("hidden", Flags::HIDDEN),
        ("paused", Flags::PAUSED),
        ("disabled", Flags::DISABLED),
        ("ticks while paused", Flags::TICKS_WHILE_PAUSED),
    ];
    for (name, flag) in switches {
        report.field(name, sides.map(|it| it.switches.any(flag)));
    }
}
