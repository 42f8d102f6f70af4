//! Every ref in the world, in linked lists by target and by holder.

use playhouse_math::__sort::CompactSort;

use crate::storage::{ComponentId, NONE, Store};
use crate::world::{Flags, State};
use crate::{Component, Entity, Ref, World};

/// The name of a field that holds refs, and whether it cascades.
pub(crate) type RefSite = &'static (&'static str, bool);

/// One ref. Entities are named by index, and both are alive.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub holder: u32,
    target: u32,
    pub component: ComponentId,
    pub field: RefSite,
    next_out: u32,
}

/// The edges on either side of one, among those that point at its target. These are kept apart from
/// the edges, since a change reaches them at random and they are few enough to stay in the cache.
#[derive(Clone, Copy)]
struct Neighbours {
    previous: u32,
    next: u32,
}

#[derive(Default)]
pub(crate) struct RefIndex {
    edges: Vec<Edge>,
    neighbours: Vec<Neighbours>,
    vacant: Vec<u32>,
    /// By entity index, the first edge that points at it, and the first that it holds.
    first_in: Vec<u32>,
    first_out: Vec<u32>,
}

#[inline]
fn head(heads: &mut Vec<u32>, index: u32) -> &mut u32 {
    if heads.len() <= index as usize {
        heads.resize(index as usize + 1, NONE);
    }
    &mut heads[index as usize]
}

impl RefIndex {
    pub(super) fn pointing_at(&self, target: u32) -> impl Iterator<Item = &Edge> {
        let link = |&at: &u32| (at != NONE).then_some(at as usize);
        let first = self.first_in.get(target as usize).and_then(link);
        let all = std::iter::successors(first, move |&at| link(&self.neighbours[at].next));
        all.map(|at| &self.edges[at])
    }

    #[inline(always)]
    fn join_target(&mut self, at: u32, target: u32) {
        let next = std::mem::replace(head(&mut self.first_in, target), at);
        self.neighbours[at as usize] = Neighbours { previous: NONE, next };
        if let Some(next) = self.neighbours.get_mut(next as usize) {
            next.previous = at;
        }
    }

    #[inline(always)]
    fn leave_target(&mut self, at: u32, target: u32) {
        let Neighbours { previous, next } = self.neighbours[at as usize];
        match self.neighbours.get_mut(previous as usize) {
            Some(previous) => previous.next = next,
            None => self.first_in[target as usize] = next,
        }
        if let Some(next) = self.neighbours.get_mut(next as usize) {
            next.previous = previous;
        }
    }

    /// Records one of a component's refs in the next edge that the component has after `last`, or
    /// else in a new one, and returns that edge. A ref that is as it was changes nothing.
    #[inline(always)]
    fn link_after(&mut self, last: u32, new: Edge) -> u32 {
        let mut at = self.after(new.holder, last);
        while let Some(edge) = self.edges.get_mut(at as usize) {
            if edge.component == new.component {
                edge.field = new.field;
                let old = std::mem::replace(&mut edge.target, new.target);
                if old != new.target {
                    self.leave_target(at, old);
                    self.join_target(at, new.target);
                }
                return at;
            }
            at = edge.next_out;
        }
        self.insert_after(last, new)
    }

    #[inline(never)]
    fn insert_after(&mut self, last: u32, new: Edge) -> u32 {
        let at = self.vacant.pop().unwrap_or_else(|| {
            self.edges.push(new);
            self.neighbours.push(Neighbours { previous: NONE, next: NONE });
            self.edges.len() as u32 - 1
        });
        let next_out = std::mem::replace(self.after_mut(new.holder, last), at);
        self.edges[at as usize] = Edge { next_out, ..new };
        self.join_target(at, new.target);
        at
    }

    /// The edge that follows one of a holder's, or for `NONE` its first.
    #[inline(always)]
    fn after(&self, holder: u32, last: u32) -> u32 {
        match self.edges.get(last as usize) {
            Some(last) => last.next_out,
            None => self.first_out.get(holder as usize).copied().unwrap_or(NONE),
        }
    }

    fn after_mut(&mut self, holder: u32, last: u32) -> &mut u32 {
        match self.edges.get_mut(last as usize) {
            Some(last) => &mut last.next_out,
            None => head(&mut self.first_out, holder),
        }
    }

    /// Drops the refs that an entity holds in one component, or in all.
    #[inline]
    pub fn unlink_holder(&mut self, holder: u32, component: Option<ComponentId>) {
        self.unlink_after(holder, NONE, |edge| component.is_none_or(|id| id == edge.component));
    }

    #[inline]
    fn unlink_after(&mut self, holder: u32, mut kept: u32, doomed: impl Fn(&Edge) -> bool) {
        let mut at = self.after(holder, kept);
        while let Some(&edge) = self.edges.get(at as usize) {
            if doomed(&edge) {
                *self.after_mut(holder, kept) = edge.next_out;
                self.leave_target(at, edge.target);
                self.vacant.push(at);
            } else {
                kept = at;
            }
            at = edge.next_out;
        }
    }
}

impl World {
    /// Indexes the refs that a component holds now, and empties those to dead entities. Returns
    /// whether one of those cascades, so that the caller must destroy the holder.
    pub(crate) fn index_refs(&mut self, entity: Entity, component: ComponentId) -> bool {
        let Some(access) = self.registry[component].refs else { return false };
        let each = |store: &Store, visit: &mut dyn FnMut(RefSite, &Ref)| {
            store.any(entity.index()).into_iter().for_each(|value| (access.each)(value, visit));
        };
        self.index_each_ref(entity, component, each)
    }

    /// The same where the type is known, which spares the dynamic calls.
    #[inline(always)]
    pub(crate) fn index_refs_of<T: Component>(
        &mut self,
        entity: Entity,
        component: ComponentId,
    ) -> bool {
        T::HOLDS_REFS
            && self.index_each_ref(entity, component, |store, visit| {
                if let Some(value) = store.typed::<T>().and_then(|store| store.get(entity.index()))
                {
                    value.each_ref(visit);
                }
            })
    }

    #[inline]
    fn index_each_ref(
        &mut self,
        entity: Entity,
        component: ComponentId,
        each: impl FnOnce(&Store, &mut dyn FnMut(RefSite, &Ref)),
    ) -> bool {
        let State { slots, stores, refs, .. } = &mut self.state;
        let (holder, is_alive) = (entity.index(), slots.is_alive(entity));
        if !slots.is_readable(entity) || stores[component].is_lent(holder) {
            return false;
        }
        let (mut last, mut dangling, mut orphaned) = (NONE, false, false);
        each(&stores[component], &mut |field @ &(_, cascades), link| match link.get() {
            Some(target) if !slots.is_alive(target) => {
                (dangling, orphaned) = (true, orphaned | cascades)
            }
            Some(target) if is_alive => {
                let target = target.index();
                slots[target].flags.set(Flags::REFERENCED, true);
                last = refs
                    .link_after(last, Edge { holder, target, component, field, next_out: NONE });
            }
            _ => {}
        });
        refs.unlink_after(holder, last, |edge| edge.component == component);
        if dangling {
            self.expire_refs_of(holder, component);
        }
        orphaned
    }

    /// A component that is checked out is skipped: it is indexed again when its hook returns.
    fn expire_refs_of(&mut self, holder: u32, component: ComponentId) {
        let now = self.now();
        let State { slots, stores, .. } = &mut self.state;
        if let Some((access, value)) =
            self.registry[component].refs.zip(stores[component].any_mut(holder, now))
        {
            (access.expire)(value, &|target| !slots.is_alive(target));
        }
    }

    /// Empties the refs to an entity that has died. Returns the holders that die with it, in spawn order.
    pub(crate) fn expire_refs_to(&mut self, target: Entity) -> Vec<Entity> {
        let mut doomed = Vec::new();
        let edges: Vec<Edge> = self.state.refs.pointing_at(target.index()).copied().collect();
        for edge in edges {
            self.expire_refs_of(edge.holder, edge.component);
            self.state.refs.unlink_after(edge.holder, NONE, |held| held.target == target.index());
            let &(_, cascades) = edge.field;
            // A running hook may have pointed its ref elsewhere. That is judged when it returns.
            if cascades && !self.state.stores[edge.component].is_lent(edge.holder) {
                doomed.extend(self.state.slots.living(edge.holder));
            }
        }
        doomed.compact_sort_by_key(|holder| self.state.slots[holder.index()].order);
        doomed
    }
}
