//! The flat list of what ticks, in the order it does.
//!
//! It is brought up to date once a frame, and only under the roots where something changed. That is
//! also why whatever is added during a frame first ticks in the next.

use super::Phase;
use super::events::{FixedTick, Tick};
use super::handlers::Owner;
use crate::schema::{Named, Traits};
use crate::storage::{Bits, ComponentId, NONE};
use crate::world::Flags;
use crate::{Entity, World};

/// In place of a component, an entity's closures.
pub(super) const CLOSURES: ComponentId = ComponentId(NONE);

#[derive(Clone, Copy)]
pub(crate) struct Turn {
    pub entity: Entity,
    pub id: ComponentId,
}

#[derive(Default)]
pub(super) struct Turns {
    pub turns: Vec<Turn>,
    /// The spawn order of each turn's root.
    roots: Vec<u64>,
}

impl Turns {
    fn push(&mut self, (turn, root): (Turn, u64)) {
        self.turns.push(turn);
        self.roots.push(root);
    }

    fn drain(&mut self) -> impl Iterator<Item = (Turn, u64)> {
        self.turns.drain(..).zip(self.roots.drain(..))
    }
}

#[derive(Default)]
pub(crate) struct TickOrder {
    /// By phase.
    pub(super) lists: [Turns; 2],
    /// Turns of dead entities met since the last purge.
    pub(super) wasted: usize,
    changed: Bits,
    reparented: bool,
    invalid: bool,
    /// No entity spawned from this order on has a turn.
    horizon: u64,
    visited: Bits,
    roots: Vec<(u64, u32)>,
    fresh: Turns,
    merged: Turns,
}

impl TickOrder {
    /// Notes that what ticks on an entity has changed.
    #[inline]
    pub fn mark(&mut self, index: u32) {
        self.changed.insert(index);
    }

    pub fn mark_moved(&mut self, index: u32) {
        self.mark(index);
        self.reparented = true;
    }

    pub fn invalidate(&mut self) {
        self.invalid = true;
    }
}

impl World {
    pub(super) fn update_tick_order(&mut self) {
        let mut order = std::mem::take(&mut self.state.tick_order);
        let slots = &self.state.slots;
        if std::mem::take(&mut order.invalid) {
            order.lists = Default::default();
            for index in slots.alive().iter() {
                let slot = slots[index];
                if self.shapes[slot.shape].traits.any(Traits::TICKS)
                    || slot.flags.any(Flags::HAS_HANDLERS)
                {
                    order.mark(index);
                }
            }
        }
        let purge = order.wasted > order.lists.iter().map(|list| list.turns.len()).sum();
        if purge || !order.changed.is_empty() {
            self.find_changed_roots(&mut order);
            let all_new = order.roots.first().is_none_or(|&(first, _)| first >= order.horizon);
            let append = all_new && !purge && !order.reparented;
            for phase in [Phase::Frame, Phase::Fixed] {
                self.list_turns(&mut order, phase);
                if append {
                    order.fresh.drain().for_each(|turn| order.lists[phase as usize].push(turn));
                } else {
                    self.merge_turns(&mut order, phase);
                    order.wasted = 0;
                }
            }
            order.visited.clear();
            order.reparented = false;
        }
        order.horizon = slots.next_order;
        self.state.tick_order = order;
    }

    fn find_changed_roots(&self, order: &mut TickOrder) {
        let (slots, tree) = (&self.state.slots, &self.state.tree);
        order.roots.clear();
        for changed in order.changed.iter().filter(|&index| slots.living(index).is_some()) {
            for index in tree.lineage(changed) {
                if order.visited.contains(index) {
                    break;
                }
                order.visited.insert(index);
                if tree.parent(index).is_none() {
                    order.roots.push((slots[index].order, index));
                }
            }
        }
        order.roots.sort_unstable();
        order.changed.clear();
    }

    /// Fills `fresh` with the turns under the changed roots, and `visited` with the entities there.
    fn list_turns(&self, order: &mut TickOrder, phase: Phase) {
        let event = match phase {
            Phase::Frame => Named::of::<Tick>(),
            Phase::Fixed => Named::of::<FixedTick>(),
        };
        for &(spawned, root) in &order.roots {
            for index in self.state.tree.subtree(root) {
                order.visited.insert(index);
                let entity = self.state.slots.entity(index);
                let ticks =
                    |id: &ComponentId| self.registry[*id].hooks.ticks[phase as usize].is_some();
                let has_closures = self.state.slots[index].flags.any(Flags::HAS_HANDLERS)
                    && self.handlers.of(Owner::Entity(entity)).iter().any(|h| h.event == event);
                let ids = self.types_at(index).iter().copied().filter(ticks);
                for id in ids.chain(has_closures.then_some(CLOSURES)) {
                    order.fresh.push((Turn { entity, id }, spawned));
                }
            }
        }
    }

    fn merge_turns(&self, order: &mut TickOrder, phase: Phase) {
        let TickOrder { lists, fresh, merged, visited, .. } = order;
        let list = &mut lists[phase as usize];
        let mut fresh = fresh.drain().peekable();
        for (turn, root) in list.drain() {
            if self.is_alive(turn.entity) && !visited.contains(turn.entity.index()) {
                while let Some(earlier) = fresh.next_if(|&(_, other)| other < root) {
                    merged.push(earlier);
                }
                merged.push((turn, root));
            }
        }
        fresh.for_each(|later| merged.push(later));
        std::mem::swap(list, merged);
    }
}
