//! The difference between a world and a checkpoint, in a form that is swapped with the world's own.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::mem::{replace, swap};
use std::sync::Arc;

use smallvec::SmallVec;

use super::record::Outline;
use super::resources::ResourceChange;
use super::{Baseline, Content, Record, SerdeScope};
use crate::disposal::dispose;
use crate::storage::{Bits, Boxed, ComponentId};
use crate::world::{Deleted, Flags};
use crate::{Context, Entity, Result, World};

/// Each of an entity's types in order, and whether it is switched off.
type Types = SmallVec<[(ComponentId, bool); 8]>;

/// Exchanging it with the world leaves in it what the world had, so a second exchange undoes the first.
#[derive(Default)]
pub(super) struct Patch<'a> {
    /// Every index that was looked at.
    pub visited: Bits,
    /// Those whose entity is not the checkpoint's, though it may come to have the same handle.
    pub undone: Vec<u32>,
    outlines: Vec<(u32, Outline, Types)>,
    values: Vec<(u32, ComponentId, Option<Boxed>)>,
    deleted: BTreeMap<(ComponentId, Entity), Deleted>,
    resources: Vec<(TypeId, ResourceChange<'a>)>,
    reach: u32,
    next_order: u64,
    game_paused: bool,
}

impl World {
    /// Fills in the patch that leads to `target`. It changes nothing in the world.
    pub(super) fn plan_patch<'a>(
        &self,
        target: &'a Content,
        patch: &mut Patch<'a>,
        scope: SerdeScope<'_>,
    ) -> Result {
        (patch.reach, patch.next_order) = (target.reach, target.next_order);
        patch.game_paused = target.game_paused;
        self.plan_resources(&target.resources, &mut patch.resources, scope)?;
        for &(entity, frames_left, ref value) in &target.deleted {
            let (id, value) = (self.codec_of(value.rust_type)?.0, self.revive(value, scope)?);
            patch.deleted.insert((id, entity), Deleted { value, frames_left });
        }

        let (stores, baseline) = (&self.state.stores, self.state.baseline());
        let mut visited = baseline.suspects(self);
        baseline.records.each_unshared(&target.records, |index| _ = visited.insert(index));
        for id in stores.ids().filter(|&id| stores[id].len() > 0 && !self.is_saved(id)) {
            stores[id].members().for_each(|index| _ = visited.insert(index));
        }
        for index in visited.iter() {
            self.plan_entity(index, target.records.get(index), &baseline, patch, scope)?;
        }
        patch.visited = visited;
        Ok(())
    }

    fn plan_entity(
        &self,
        index: u32,
        target: Option<&Record>,
        baseline: &Baseline,
        patch: &mut Patch<'_>,
        scope: SerdeScope<'_>,
    ) -> Result {
        let (state, known) = (&self.state, baseline.records.get(index));
        let mut types = Types::new();
        for part in target.iter().flat_map(|record| &record.parts) {
            let rust_type = part.value.rust_type;
            let (id, _) = self.codec_of(rust_type)?;
            types.push((id, part.is_off));
            let known = known.and_then(|known| known.part(rust_type));
            let is_shared = known.is_some_and(|known| Arc::ptr_eq(&known.value, &part.value));
            if !is_shared || !baseline.still_holds(state, index, id) {
                let value = self.revive(&part.value, scope).with_context(|| {
                    let generation = target.map_or(1, |record| record.outline.generation);
                    format!(
                        "cannot restore {rust_type} of object {}",
                        Entity::new(index, generation)
                    )
                })?;
                patch.values.push((index, id, Some(value)));
            }
        }
        let (outline, present) = (Outline::of(state, index), self.types_of(index));
        let lost = present.iter().filter(|(id, _)| types.iter().all(|(kept, _)| kept != id));
        patch.values.extend(lost.map(|&(id, _)| (index, id, None)));

        let is_same_object = known.zip(target).is_some_and(|(known, target)| {
            known.birth == target.birth && known.outline.is_of(outline.generation)
        });
        if !is_same_object && (index as usize) < state.slots.generations().len() {
            patch.undone.push(index);
        }
        if target.is_none_or(|record| record.outline != outline) || types != present {
            let outline = target.map_or_else(Outline::unused, |record| record.outline.clone());
            patch.outlines.push((index, outline, types));
        }
        Ok(())
    }

    fn types_of(&self, index: u32) -> Types {
        let ids = self.state.slots.living(index).map_or(&[][..], |_| self.types_at(index));
        ids.iter().map(|&id| (id, self.state.is_switched_off(index, id))).collect()
    }

    pub(super) fn exchange(&mut self, patch: &mut Patch<'_>) {
        let (now, reach) = (self.now(), self.state.slots.generations().len() as u32);
        // Two entities may have the same spawn order, before and after, so all tags leave first.
        let leave = |(index, ..): &(u32, _, _)| {
            let old = (Outline::of(&self.state, *index), self.types_of(*index));
            if !old.0.tags.is_empty() {
                self.state.remove_tags(*index);
            }
            old
        };
        let olds: Vec<_> = patch.outlines.iter().map(leave).collect();
        for ((index, outline, types), old) in patch.outlines.iter_mut().zip(olds) {
            self.put_outline(*index, (outline, types), (&old.0, &old.1));
            (*outline, *types) = old;
        }
        let state = &mut self.state;
        state.slots.truncate(replace(&mut patch.reach, reach));
        swap(&mut state.slots.next_order, &mut patch.next_order);
        swap(&mut state.game_paused, &mut patch.game_paused);
        swap(&mut state.deleted, &mut patch.deleted);

        for (index, id, value) in &mut patch.values {
            *value = state.stores[*id].exchange(*index, value.take(), now);
        }
        for &(index, id, _) in &patch.values {
            if self.registry[id].refs.is_some() {
                self.state.refs.unlink_holder(index, Some(id));
                if let Some(entity) = self.state.slots.living(index) {
                    self.index_refs(entity, id);
                }
            }
        }
        for (id, change) in &mut patch.resources {
            self.exchange_resource(*id, change);
        }
    }

    /// Gives an index that has no tags a new outline, and stamps what that changes.
    fn put_outline(
        &mut self,
        index: u32,
        (new, types): (&Outline, &Types),
        (old, old_types): (&Outline, &Types),
    ) {
        let ids: SmallVec<[_; 8]> = types.iter().map(|&(id, _)| id).collect();
        let (shape, now) = (self.shapes.intern(&ids, &self.registry), self.now());
        let state = &mut self.state;
        // The flags beyond the switches say what an entity may have, so it is safe to keep them.
        let had =
            if old.is_alive() { state.slots[index].flags.without_switches() } else { Flags(0) };
        let mut flags = had | new.switches;
        flags.set(Flags::IN_TREE, had.any(Flags::IN_TREE) || !new.links.is_lone());
        old_types.iter().for_each(|&(id, _)| _ = state.disabled.remove(&(index, id)));
        for &(id, _) in types.iter().filter(|(_, is_off)| *is_off) {
            state.disabled.insert((index, id));
            flags.set(Flags::HAS_DISABLED, true);
        }
        flags.set(Flags::HAS_TAGS, false);
        state.slots.put(index, new.generation, new.order, shape, flags);
        state.tree.put(index, new.links);
        new.tags.iter().for_each(|tag| state.add_tag(index, tag));

        let is_another = new.generation != old.generation || new.order != old.order;
        if is_another || !new.links.hangs_like(&old.links) {
            state.reparented.set(index, now);
        }
        let switched_off =
            |types: &Types| Types::from_iter(types.iter().copied().filter(|it| it.1));
        if new.switches != old.switches || switched_off(types) != switched_off(old_types) {
            state.switched.set(index, now);
        }
        if is_another || new.links != old.links || types != old_types {
            state.tick_order.mark_moved(index);
        }
    }

    /// Drops the values in a patch one by one, and notes those whose `Drop` panics.
    pub(super) fn dispose_patch(&mut self, patch: Patch<'_>) {
        let deleted =
            patch.deleted.into_iter().map(|((id, it), old)| (it.index(), id, Some(old.value)));
        for (index, id, value) in patch.values.into_iter().chain(deleted) {
            let component = self.registry[id].rust_type;
            let dropped =
                dispose(value).with_context(|| format!("dropping {component} at index {index}"));
            self.calls.failures.extend(dropped.err());
        }
        for (id, change) in patch.resources {
            self.dispose_resource(id, change);
        }
    }
}
