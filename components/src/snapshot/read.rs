//! Building a world's state from bytes that cannot be trusted, beside the state it has.

use std::any::{Any, TypeId};
use std::collections::BTreeSet;

use super::codec::Source;
use super::{Absence, Codec, damaged, marks};
use crate::schema::{Persistence, ShapeId};
use crate::storage::ComponentId;
use crate::world::{Bond, Deleted, Flags, State, check_tag};
use crate::{Context, Entity, Error, Result, World, WorldErrorKind};

pub(super) type ResourceValue = (TypeId, Option<Box<dyn Any + Send + Sync>>);

/// The game's values in a snapshot. They outlive a failed read, to be dropped one by one.
#[derive(Default)]
pub(super) struct Values {
    pub state: State,
    pub resources: Vec<ResourceValue>,
}

/// What systems had yet to see, as levels counted from a reading of the clock.
pub(crate) struct Pending {
    pub base: u64,
    pub runs: Vec<(String, u32)>,
    pub stores: Vec<PendingStore>,
}

pub(crate) struct PendingStore {
    pub id: ComponentId,
    /// Each member with when it was added and when it last changed.
    pub members: Vec<(Entity, u64, u64)>,
    pub removed: Vec<(Entity, u64)>,
}

impl Pending {
    fn stamp(&self, level: u32) -> u64 {
        self.base + u64::from(level).min(self.runs.len() as u64)
    }
}

struct SavedType<'a> {
    name: &'a str,
    /// `None` if this world does not save the type, which matters only if there are values of it.
    known: Option<(ComponentId, Codec)>,
    members: Vec<u32>,
}

impl SavedType<'_> {
    fn known(&self) -> Result<(ComponentId, Codec)> {
        self.known.ok_or_else(|| unknown("component", self.name, "call `register` for its type"))
    }
}

fn ensure(holds: bool, fault: &str) -> Result {
    if holds { Ok(()) } else { Err(damaged(fault)) }
}

fn unknown(what: &str, name: &str, fix: &str) -> Error {
    WorldErrorKind::InvalidSnapshot.error(format_args!(
        "the snapshot holds the {what} \"{name}\", which is not registered as saved; {fix} first"
    ))
}

impl World {
    /// Fills in the values, and returns the keys of the closures with the unseen changes.
    pub(super) fn read_snapshot(
        &mut self,
        body: &[u8],
        Values { state, resources }: &mut Values,
    ) -> Result<(Vec<String>, Pending)> {
        let source = &mut Source::new(body);
        state.stores.catch_up_with(&self.state.stores);
        (state.game_paused, state.slots.next_order) = source.take()?;
        ensure(state.slots.next_order < 1 << 62, "too many entities have been spawned")?;

        let runs: Vec<(String, u32)> = source.list(Source::take)?;
        ensure(
            runs.iter().all(|&(_, level)| (level as usize) < runs.len()),
            "a system ran out of turn",
        )?;
        let base = self.advance_clock(runs.len() as u64 + 1);
        let mut pending = Pending { base, runs, stores: Vec::new() };

        let mut types = source.list(|source| self.saved_type(source.take()?))?;
        ensure(types.is_sorted_by(|a, b| a.name < b.name), "a type repeats")?;
        self.read_entities(source, state, &mut types)?;
        for saved in &types {
            self.read_store(source, state, saved, &mut pending)?;
        }
        self.read_resources(source, resources)?;
        Ok((source.take()?, pending))
    }

    fn saved_type<'a>(&self, name: &'a str) -> Result<SavedType<'a>> {
        let named = self.registry.names.get(name).map(|&id| (id, &self.registry[id].persistence));
        let known = match named {
            Some((id, &Persistence::Saved(codec))) => Some((self.registry.usable(id)?, codec)),
            _ => None,
        };
        Ok(SavedType { name, known, members: Vec::new() })
    }

    fn read_entities(
        &mut self,
        source: &mut Source<'_>,
        state: &mut State,
        types: &mut [SavedType<'_>],
    ) -> Result {
        let count: u32 = source.take()?;
        ensure(count <= Self::MAX_ENTITIES, "it has too many entities")?;
        let mut shapes: Vec<(ShapeId, Vec<usize>)> = Vec::new();
        let mut links = Vec::new();
        for _ in 0..count {
            let (generation, mark): (u32, u8) = (source.take()?, source.take()?);
            ensure(
                (1..=Entity::MAX_GENERATION).contains(&generation),
                "a generation is out of range",
            )?;
            let order = (mark & marks::ALIVE != 0).then(|| source.take()).transpose()?;
            ensure(order < Some(state.slots.next_order), "an entity was spawned out of turn")?;
            let index = state.slots.push_restored(generation, order);
            if order.is_none() {
                continue;
            }
            let number: usize = source.take()?;
            if number == shapes.len() {
                let listed: Vec<usize> = source.list(Source::take)?;
                let distinct: BTreeSet<_> = listed.iter().filter(|&&at| at < types.len()).collect();
                ensure(distinct.len() == listed.len(), "an entity's types are not in the list")?;
                let ids = listed.iter().map(|&at| Ok(types[at].known()?.0));
                let ids: Vec<_> = ids.collect::<Result<_>>()?;
                shapes.push((self.shapes.intern(&ids, &self.registry), listed));
            }
            let (shape, listed) =
                shapes.get(number).ok_or_else(|| damaged("a shape is missing"))?;
            listed.iter().for_each(|&at| types[at].members.push(index));
            state.slots[index].shape = *shape;
            state.slots[index].flags = Flags(u16::from(mark) & Flags::OWN.0);

            if mark & marks::TAGS != 0 {
                for tag in source.list(Source::take::<&str>)? {
                    check_tag(tag).map_err(damaged)?;
                    state.add_tag(index, tag);
                }
            }
            if mark & marks::LINKS != 0 {
                for bond in [Bond::Attachment, Bond::Child] {
                    links.extend(source.list(|source| Ok((source.take()?, index, bond)))?);
                }
            }
            if mark & marks::DISABLED != 0 {
                for at in source.list(Source::take::<usize>)? {
                    ensure(listed.contains(&at), "a missing component is disabled")?;
                    state.disabled.insert((index, types[at].known()?.0));
                    state.slots[index].flags.set(Flags::HAS_DISABLED, true);
                }
            }
        }
        link_tree(state, &links, self.now())
    }

    fn read_store(
        &mut self,
        source: &mut Source<'_>,
        state: &mut State,
        saved: &SavedType<'_>,
        pending: &mut Pending,
    ) -> Result {
        let (SavedType { name, members, .. }, now) = (saved, self.now());
        let note = |entity| format!("cannot restore {name} of object {entity}");
        for &index in members {
            let (id, codec) = saved.known()?;
            let store = &mut state.stores[id];
            if store.is_full() {
                return Err(self.store_full(id).context("cannot restore the snapshot"));
            }
            (codec.read_into)(source, store, index, now)
                .with_context(|| note(state.slots.entity(index)))?;
        }
        source.list(|source| {
            let (entity, frames_left): (Entity, u8) = source.take()?;
            ensure((1..=2).contains(&frames_left), "a deleted component is too old")?;
            let (id, codec) = saved.known()?;
            let value = (codec.read)(source).with_context(|| note(entity))?;
            state.deleted.insert((id, entity), Deleted { value, frames_left });
            Ok(())
        })?;
        if source.take()? {
            let mut stamp = || source.take().map(|level| pending.stamp(level));
            let members =
                members.iter().map(|&index| Ok((state.slots.entity(index), stamp()?, stamp()?)));
            let members = members.collect::<Result<_>>()?;
            let removed = source.list(|source| {
                source.take().map(|(entity, level)| (entity, pending.stamp(level)))
            })?;
            pending.stores.extend(saved.known.map(|(id, _)| PendingStore { id, members, removed }));
        }
        Ok(())
    }

    fn read_resources(&self, source: &mut Source<'_>, values: &mut Vec<ResourceValue>) -> Result {
        // They are applied in order, so a resource that is listed is put in after it is taken out.
        let implied = self.resources.saved.values().filter(|it| it.absence == Absence::Implied);
        values.extend(implied.map(|codec| (codec.rust_type.type_id, None)));
        source.list(|source| self.read_resource(source).map(|value| values.extend(value)))?;
        Ok(())
    }

    fn read_resource(&self, source: &mut Source<'_>) -> Result<Option<ResourceValue>> {
        let (name, present): (&str, bool) = source.take()?;
        let codec = match self.resources.saved.get(name) {
            Some(codec) => codec,
            None if present => {
                return Err(unknown("resource", name, "call `save_resource` for its type"));
            }
            None => return Ok(None),
        };
        let value = present.then(|| (codec.read)(source)).transpose();
        let value = value.with_context(|| format!("cannot restore the resource \"{name}\""))?;
        Ok(Some((codec.rust_type.type_id, value)))
    }
}

/// Applies each `(entity, parent, bond)`, and checks that together they make a forest.
fn link_tree(state: &mut State, links: &[(u32, u32, Bond)], now: u64) -> Result {
    for &(index, parent, bond) in links {
        let is_free = state.slots.living(index).is_some() && state.tree.parent(index).is_none();
        ensure(is_free, "a child is missing or has two parents")?;
        state.link(index, parent, bond);
        state.reparented.set(index, now);
    }
    let is_attachment = |index: u32| state.tree.bond(index) == Bond::Attachment;
    let nested =
        links.iter().any(|&(index, parent, _)| is_attachment(index) && is_attachment(parent));
    ensure(!nested, "an attachment has attachments")?;
    let roots = state.slots.alive().iter().filter(|&index| state.tree.parent(index).is_none());
    let reached: Vec<u32> = roots.flat_map(|root| state.tree.subtree(root)).collect();
    for &index in &reached {
        let above = state.tree.parent(index).map_or(Flags(0), |parent| state.slots[parent].flags);
        state.slots[index].flags = state.slots[index].flags.under(above);
    }
    ensure(reached.len() == state.slots.len(), "the tree has a loop")
}
