//! Writing objects of the world as a scene.

use std::collections::{BTreeMap, BTreeSet};

use playhouse_components::__data::{Layout, LayoutId};
use playhouse_components::{Context, Entity, Ref, Result, World};
use playhouse_kernel::PluginExt;
use playhouse_math::{Euler, Quat, Transform};

use super::catalog::{Catalog, Entry};
use super::data::Data;
use super::marks::INTERACTIVE;
use super::object::{DEEPEST, SWITCHES, is_name};
use super::plan::make;
use super::printing::print;
use super::reading::VERSION;
use crate::{InteractExt, Interactive};

struct Writer<'a> {
    world: &'a World,
    catalog: &'a Catalog,
    /// Each object's name: a tag that is its alone, or one made up when another refers to it.
    names: BTreeMap<Entity, Option<String>>,
    tags: BTreeSet<&'a str>,
    /// Whether the component in hand refers to something outside the scene.
    has_lost_ref: bool,
}

pub(super) fn write(world: &World, root: Entity) -> Result<String> {
    world.order(root).with_context(|| format!("cannot write {root}: it has been destroyed"))?;
    let catalog = Catalog::current(world)?;
    let mut data = BTreeMap::new();
    gather(world, root, 0, &mut data)?;

    let mut uses = BTreeMap::<_, usize>::new();
    data.keys().flat_map(|&it| world.tags(it)).for_each(|tag| *uses.entry(tag).or_default() += 1);
    let name =
        |entity| world.tags(entity).find(|tag| uses[tag] == 1 && is_name(tag)).map(Into::into);
    let names = data.keys().map(|&entity| (entity, name(entity))).collect();
    let tags = uses.into_keys().collect();
    let mut writer = Writer { world, catalog: &catalog, names, tags, has_lost_ref: false };
    let mut components = BTreeMap::new();
    for (entity, data) in data {
        components.insert(entity, writer.components(entity, data)?);
    }
    let mut file = vec![("version".into(), Data::Integer(VERSION.into()))];
    file.extend(writer.object(root, &mut components)?);
    Ok(print(&Data::Map(file)))
}

type Entries = Vec<(Data, Data)>;

/// Reads the components of a subtree, without the colliders that an `Interactive` makes again.
fn gather(
    world: &World,
    entity: Entity,
    depth: usize,
    all: &mut BTreeMap<Entity, Vec<(String, Data)>>,
) -> Result {
    fn holds(data: &Data, entity: Entity) -> bool {
        match data {
            Data::List(items) => items.iter().any(|it| holds(it, entity)),
            Data::Map(entries) => entries.iter().any(|it| holds(&it.1, entity)),
            other => *other == Data::Integer(entity.to_bits().into()),
        }
    }
    if depth == DEEPEST {
        let object = world.describe(entity);
        return Err(format!("cannot write {object}: a scene is at most {DEEPEST} deep").into());
    }
    let data = world.component_data::<Data>(entity)?;
    let is_made = |below| data.iter().any(|it| it.0 == INTERACTIVE && holds(&it.1, below));
    for below in world.attachments(entity).chain(world.children(entity)) {
        if !is_made(below) {
            gather(world, below, depth + 1, all)?;
        }
    }
    all.insert(entity, data);
    Ok(())
}

impl Writer<'_> {
    fn object(
        &self,
        entity: Entity,
        components: &mut BTreeMap<Entity, Entries>,
    ) -> Result<Entries> {
        let (world, name) = (self.world, self.names[&entity].as_deref());
        let mut entries: Entries = Vec::new();
        let mut add =
            |key: &str, value: Option<Data>| entries.extend(value.map(|it| (key.into(), it)));
        let list = |items: Vec<Data>| (!items.is_empty()).then_some(Data::List(items));
        let numbers = |all: &[f32]| Data::List(all.iter().map(|&it| Data::single(it)).collect());

        add("name", name.map(Into::into));
        add(
            "tags",
            list(world.tags(entity).filter(|&it| Some(it) != name).map(Into::into).collect()),
        );
        let (own, usual) = (world.transform(entity)?, Transform::IDENTITY);
        add("position", (own.position != usual.position).then(|| numbers(own.position.as_slice())));
        add("rotation", (own.rotation != usual.rotation).then(|| rotation(own.rotation)));
        add("scale", (own.scale != usual.scale).then(|| numbers(own.scale.as_slice())));
        for switch in &SWITCHES {
            let now = (switch.get)(world, entity);
            add(switch.key, (now != switch.usual).then_some(Data::Bool(now)));
        }
        entries.extend(components.remove(&entity).unwrap_or_default());
        let below: [Vec<_>; 2] =
            [world.attachments(entity).collect(), world.children(entity).collect()];
        for (key, below) in ["attachments", "children"].into_iter().zip(below) {
            let written = below.into_iter().filter(|it| self.names.contains_key(it));
            let objects = written.map(|it| self.object(it, components).map(Data::Map));
            entries.extend(list(objects.collect::<Result<_>>()?).map(|it| (key.into(), it)));
        }
        Ok(entries)
    }

    fn components(&mut self, entity: Entity, all: Vec<(String, Data)>) -> Result<Entries> {
        let (world, catalog, mut entries) = (self.world, self.catalog, Vec::new());
        let handle = world.try_get::<Interactive>(entity).and_then(Interactive::handle);
        if let Some(object) = handle.and_then(|handle| world.interactables().get(handle)) {
            let spec = serde_json::from_str(&serde_json::to_string(object.spec())?)?;
            entries.push(("interactive".into(), spec));
        }
        for (name, data) in all {
            let Some(entry) = catalog.find(&name).map(|it| &catalog.entries[it]) else { continue };
            let written = self.value(entry.layout, &self.without_defaults(entry, data));
            if std::mem::take(&mut self.has_lost_ref) {
                let (key, object) = (&entry.key, world.describe(entity));
                let what = if written.is_some() { "that" } else { "the component" };
                world.warn_once(format_args!(
                    "{key} of {object} refers to an object outside the scene, so {what} is left out"
                ));
            }
            let present = |data| if data == Data::Null { Data::Map(Vec::new()) } else { data };
            entries.extend(written.map(|data| (entry.key.as_str().into(), present(data))));
        }
        Ok(entries)
    }

    /// Leaves out as much as can be left out for the same component to come back.
    fn without_defaults(&self, entry: &Entry, data: Data) -> Data {
        let (catalog, layout) = (self.catalog, entry.layout);
        let whole = |written: &Data| {
            let completed = catalog.completed(layout, written);
            make(self.world, &entry.name, completed.as_ref().unwrap_or(written))
                .ok()?
                .data::<Data>()
                .ok()
        };
        // A field that is also a short key sets others, which must then all be set back.
        let sets_others = catalog.short_keys(layout).iter().any(|key| data.get(key.0).is_some());
        let Some(usual) = whole(&Data::Map(Vec::new())).filter(|_| !sets_others) else {
            return data;
        };
        let mut tries =
            [DEEPEST, 1].into_iter().map(|depth| self.prune(layout, &data, &usual, depth));
        tries.find(|short| whole(short).as_ref() == Some(&data)).unwrap_or_else(|| data.clone())
    }

    fn prune(&self, layout: LayoutId, data: &Data, usual: &Data, depth: usize) -> Data {
        let fields = self.catalog.fields(layout);
        if fields.is_empty() || depth == 0 || self.catalog.is::<Ref>(layout) {
            return data.clone();
        }
        let kept = data.entries().iter().filter_map(|(key, value)| {
            let field = fields.iter().find(|it| Some(it.0) == key.text());
            match field.and_then(|it| Some((it.1, usual.get(it.0)?))) {
                Some((_, usual)) if usual == value => None,
                Some((part, usual)) => {
                    Some((key.clone(), self.prune(part, value, usual, depth - 1)))
                }
                None => Some((key.clone(), value.clone())),
            }
        });
        Data::Map(kept.collect())
    }

    /// As a person would write it. None if it cannot be without an object outside the scene.
    fn value(&mut self, layout: LayoutId, data: &Data) -> Option<Data> {
        let catalog = self.catalog;
        Some(match (catalog.layouts.get(layout), data) {
            (_, Data::Integer(bits)) if catalog.is::<Entity>(layout) => {
                self.name_of(Entity::from_bits(u64::try_from(*bits).ok()?)?)?
            }
            _ if catalog.is::<Ref>(layout) => {
                let target = data.to::<Ref>().ok()?.get();
                target.and_then(|target| self.name_of(target)).unwrap_or_default()
            }
            _ if catalog.is::<Quat>(layout) => data.to().map_or_else(|_| data.clone(), rotation),
            (Layout::Option(_), Data::Null) => Data::Null,
            (Layout::Option(inner), _) => self.value(*inner, data).unwrap_or_default(),
            (Layout::Newtype(inner), _) => self.value(*inner, data)?,
            (Layout::List(item), Data::List(items)) => {
                Data::List(items.iter().filter_map(|it| self.value(*item, it)).collect())
            }
            (Layout::Tuple(parts), Data::List(items)) => Data::List(
                parts
                    .iter()
                    .zip(items)
                    .map(|(&part, it)| self.value(part, it))
                    .collect::<Option<_>>()?,
            ),
            (Layout::Map(key, value), Data::Map(entries)) => Data::Map(
                (entries.iter())
                    .filter_map(|it| self.value(*key, &it.0).zip(self.value(*value, &it.1)))
                    .collect(),
            ),
            (Layout::Struct(parts) | Layout::Enum(parts), Data::Map(entries)) => {
                let mut written = Vec::new();
                for (key, value) in entries {
                    // A field that is saved and never read is of no use in a scene.
                    let Some(&(name, part)) = parts.iter().find(|it| Some(it.0) == key.text())
                    else {
                        continue;
                    };
                    written.push(match value {
                        Data::Float(radians) if catalog.is_angle(layout, name) => {
                            (key.clone(), angle(*radians as f32))
                        }
                        _ => (key.clone(), self.value(part, value)?),
                    });
                }
                Data::Map(written)
            }
            (Layout::Unit, _) => Data::Null,
            _ => data.clone(),
        })
    }

    fn name_of(&mut self, entity: Entity) -> Option<Data> {
        self.has_lost_ref |= !self.names.contains_key(&entity) && self.world.is_alive(entity);
        let name = self.names.get_mut(&entity)?.get_or_insert_with(|| {
            let mut name = format!("object {}", entity.index());
            while self.tags.contains(name.as_str()) {
                name.push('+');
            }
            name
        });
        Some(name.as_str().into())
    }
}

/// To a thousandth, which is what a person would have written.
fn degrees(radians: f32) -> f64 {
    (f64::from(radians).to_degrees() * 1e3).round() / 1e3 + 0.0
}

/// In degrees where that is exact.
fn angle(radians: f32) -> Data {
    if degrees(radians).to_radians() as f32 == radians {
        Data::Float(degrees(radians))
    } else {
        Data::Text(format!("{radians}rad"))
    }
}

/// As pitch, yaw and roll where that is exact.
fn rotation(rotation: Quat) -> Data {
    let Euler { pitch, yaw, roll } = rotation.into();
    let angles = [pitch, yaw, roll].map(degrees);
    let [pitch, yaw, roll] = angles.map(|it| it.to_radians() as f32);
    Data::List(if Quat::from(Euler::new(pitch, yaw, roll)).coords == rotation.coords {
        angles.map(Data::Float).into()
    } else {
        rotation.coords.iter().map(|&it| Data::single(it)).collect()
    })
}
