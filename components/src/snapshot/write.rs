//! The walk over a world's state, in an order that depends on nothing but that state.

use std::collections::BTreeMap;

use playhouse_math::__sort::CompactSort;

use super::{Absence, Codec, Sink, marks};
use crate::schema::Persistence;
use crate::storage::{ComponentId, NONE};
use crate::world::{Bond, Flags, missing_resource};
use crate::{Context, Entity, Result, World, WorldErrorKind};

/// When the systems that watch changes last ran, in order. A stamp is saved as its *level*: how
/// many of those runs came before it. That keeps all that matters of the clock, and none of its value.
pub(crate) struct Runs(Vec<u64>);

impl Runs {
    pub fn of(world: &World) -> Self {
        let mut runs: Vec<_> = world.schedule.watchers().map(|(_, last_run)| last_run).collect();
        runs.sort_unstable();
        runs.dedup();
        Self(runs)
    }

    /// The latest stamp of level zero.
    pub fn earliest(&self) -> u64 {
        self.0.first().copied().unwrap_or(u64::MAX)
    }

    pub fn level(&self, stamp: u64) -> u32 {
        self.0.partition_point(|&run| run < stamp) as u32
    }
}

/// A saved type of which there is anything to say.
struct ListedType {
    id: ComponentId,
    codec: Codec,
    /// False if it is listed only for its log of removals, which the tolerant hash leaves out.
    has_values: bool,
}

/// Puts some types as their places in the list, which for the tolerant hash is a shorter list.
fn write_type_numbers(sink: &mut Sink, types: &[ListedType], numbers: &[u32]) -> Result {
    sink.except_tolerant(|sink| sink.list(numbers.iter()))?;
    let place = |&at: &u32| types[..at as usize].iter().filter(|it| it.has_values).count() as u32;
    sink.tolerant_list(numbers.iter().map(place))
}

impl World {
    /// `covers` picks, by name, the resources that reach the tolerant hash.
    pub(super) fn write_state(&self, sink: &mut Sink, covers: &dyn Fn(&str) -> bool) -> Result {
        sink.put(&(self.state.game_paused, self.state.slots.next_order))?;
        let runs = sink.except_tolerant(|sink| self.write_runs(sink))?;
        let types = self.types_to_save()?;
        let name = |listed: &ListedType| &self.registry[listed.id].name;
        sink.except_tolerant(|sink| sink.list(types.iter().map(name)))?;
        sink.tolerant_list(types.iter().filter(|listed| listed.has_values).map(name))?;
        self.write_entities(sink, &types)?;
        for &ListedType { id, codec, has_values } in &types {
            if has_values {
                self.write_values(sink, id, codec)?;
            } else {
                sink.except_tolerant(|sink| self.write_values(sink, id, codec))?;
            }
            sink.except_tolerant(|sink| self.write_unseen_changes(sink, id, &runs))?;
        }
        self.write_resources(sink, covers)
    }

    fn write_runs(&self, sink: &mut Sink) -> Result<Runs> {
        sink.put(&(self.schedule.watchers().count() as u64))?;
        let runs = Runs::of(self);
        for (key, last_run) in self.schedule.watchers() {
            // A function's name may change with the compiler, which must not change the hash.
            let key = if matches!(sink, Sink::Bytes(_)) { key } else { "" };
            sink.put(&(key, runs.level(last_run)))?;
        }
        Ok(runs)
    }

    fn deleted_of(
        &self,
        id: ComponentId,
    ) -> impl Iterator<Item = (Entity, &crate::world::Deleted)> + Clone {
        let from = self.state.deleted.range((id, Entity::new(0, 1))..);
        from.take_while(move |((other, _), _)| *other == id)
            .map(|(&(_, entity), old)| (entity, old))
    }

    /// Refuses a type of which there is a value, and which is neither saved nor transient.
    pub(crate) fn check_savable(&self, id: ComponentId) -> Result {
        let info = &self.registry[id];
        let is_undeclared = matches!(info.persistence, Persistence::Undeclared);
        let Some(holder) = is_undeclared.then(|| self.any_holder(id)).flatten() else {
            return Ok(());
        };
        let (name, object) = (info.rust_type, self.describe(holder));
        Err(WorldErrorKind::NotSaveable.about(
            holder,
            format_args!(
                "cannot save {name} of {object}: mark the type #[component(save)], or \
                 #[component(transient)] to leave it out"
            ),
        ))
    }

    /// An entity that has a value of a type, or has just lost one.
    fn any_holder(&self, id: ComponentId) -> Option<Entity> {
        let holder = self.state.stores[id].members().next().map(|it| self.state.slots.entity(it));
        holder.or_else(|| self.deleted_of(id).next().map(|(entity, _)| entity))
    }

    /// The types to list, in the order of their names.
    fn types_to_save(&self) -> Result<Vec<ListedType>> {
        let mut types = Vec::new();
        for id in self.state.stores.ids() {
            self.check_savable(id)?;
            let Persistence::Saved(codec) = self.registry[id].persistence else { continue };
            let (history, has_values) =
                (&self.state.stores[id].history, self.any_holder(id).is_some());
            let removals = history.as_ref().and_then(|history| history.removed.as_ref());
            if has_values || removals.is_some_and(|log| !log.is_empty()) {
                types.push(ListedType { id: self.registry.usable(id)?, codec, has_values });
            }
        }
        types.compact_sort_by_key(|listed| &self.registry[listed.id].name);
        Ok(types)
    }

    fn write_entities(&self, sink: &mut Sink, types: &[ListedType]) -> Result {
        let state = &self.state;
        let number =
            |id: &ComponentId| types.iter().position(|listed| listed.id == *id).map(|at| at as u32);
        // Shapes are numbered as they first appear, once transient types are left out.
        let (mut shapes, mut shape_numbers) = (BTreeMap::new(), vec![NONE; self.shapes.len()]);
        sink.put(&(state.slots.generations().len() as u64))?;
        for index in 0..state.slots.generations().len() as u32 {
            sink.put(&state.slots.entity(index).generation())?;
            if state.slots.living(index).is_none() {
                sink.put(&0u8)?;
                continue;
            }
            let slot = state.slots[index];
            let disabled = || {
                let own =
                    state.disabled.range((index, ComponentId(0))..=(index, ComponentId(NONE)));
                own.filter_map(|(_, id)| number(id))
            };
            let has_tags = state.tags.of(index).len() > 0;
            let has_links = state.tree.first_under(index).is_some();
            let has_disabled = slot.flags.any(Flags::HAS_DISABLED) && disabled().next().is_some();
            let mark = |mark: u8, applies: bool| if applies { mark } else { 0 };
            let extras = mark(marks::TAGS, has_tags)
                | mark(marks::LINKS, has_links)
                | mark(marks::DISABLED, has_disabled);
            sink.put(&(marks::ALIVE | extras | (slot.flags.0 & Flags::OWN.0) as u8))?;
            sink.put(&slot.order)?;

            if shape_numbers[slot.shape.at()] == NONE {
                let saved: Vec<u32> = self.types_at(index).iter().filter_map(number).collect();
                let next = shapes.len() as u32;
                let shape = *shapes.entry(saved.clone()).or_insert(next);
                shape_numbers[slot.shape.at()] = shape;
                sink.put(&shape)?;
                if shape == next {
                    write_type_numbers(sink, types, &saved)?;
                }
            } else {
                sink.put(&shape_numbers[slot.shape.at()])?;
            }
            if has_tags {
                sink.list(state.tags.of(index))?;
            }
            if has_links {
                sink.list(state.tree.bonded(index, Bond::Attachment))?;
                sink.list(state.tree.bonded(index, Bond::Child))?;
            }
            if has_disabled {
                let mut numbers: Vec<_> = disabled().collect();
                numbers.sort_unstable();
                write_type_numbers(sink, types, &numbers)?;
            }
        }
        Ok(())
    }

    fn write_values(&self, sink: &mut Sink, id: ComponentId, codec: Codec) -> Result {
        let (store, read) = (&self.state.stores[id], (!codec.always_loads).then_some(codec.read));
        let note = |entity| {
            format!("cannot save {} of {}", self.registry[id].rust_type, self.describe(entity))
        };
        store.members().try_for_each(|index| {
            let written =
                store.any(index).map_or(Ok(()), |value| sink.value(value, codec.write, read));
            written.with_context(|| note(self.state.slots.entity(index)))
        })?;

        sink.put(&(self.deleted_of(id).count() as u64))?;
        for (entity, old) in self.deleted_of(id) {
            sink.put(&(entity, old.frames_left))?;
            sink.value(&*old.value, codec.write, read).with_context(|| note(entity))?;
        }
        Ok(())
    }

    fn write_unseen_changes(&self, sink: &mut Sink, id: ComponentId, runs: &Runs) -> Result {
        let store = &self.state.stores[id];
        let watched =
            store.history.as_ref().and_then(|history| Some((history, history.added.as_ref()?)));
        sink.put(&watched.is_some())?;
        if let Some((history, added)) = watched {
            for index in store.members() {
                sink.put(&runs.level(added.get(index)))?;
                sink.put(&runs.level(history.changed.get(index)))?;
            }
            sink.list(
                history.removed.iter().flatten().map(|&(entity, when)| (entity, runs.level(when))),
            )?;
        }
        Ok(())
    }

    fn write_resources(&self, sink: &mut Sink, covers: &dyn Fn(&str) -> bool) -> Result {
        let note = |name: &str| format!("cannot save the resource \"{name}\"");
        let saved = self.resources.saved.iter();
        if let Some((name, codec)) =
            saved.clone().find(|(_, codec)| self.resources.lifted.contains(&codec.rust_type))
        {
            return Err(missing_resource(&self.resources, codec.rust_type).context(note(name)));
        }
        let listed = saved
            .map(|(name, codec)| (name, codec, self.resources.any(codec.rust_type.type_id)))
            .filter(|(_, codec, value)| value.is_some() || codec.absence == Absence::Listed);
        sink.except_tolerant(|sink| sink.put(&(listed.clone().count() as u64)))?;
        for (name, codec, value) in listed {
            let write = |sink: &mut Sink| {
                sink.put(&(name, value.is_some()))?;
                value.map_or(Ok(()), |value| sink.value(value, codec.write, Some(codec.read)))
            };
            let is_covered = value.is_some() && covers(name);
            let written = if is_covered { write(sink) } else { sink.except_tolerant(write) };
            written.with_context(|| note(name))?;
        }
        Ok(())
    }
}
