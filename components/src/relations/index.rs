//! Every ref in the world, in linked lists by target and by holder.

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
    previous_in: u32,
    next_in: u32,
    next_out: u32,
}

#[derive(Default)]
pub(crate) struct RefIndex {
    edges: Vec<Edge>,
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
        let edge = |at: u32| self.edges.get(at as usize);
        let first = self.first_in.get(target as usize).and_then(|&at| edge(at));
        std::iter::successors(first, move |previous| edge(previous.next_in))
    }

    #[inline]
    fn link(&mut self, mut edge: Edge) {
        let at = self.vacant.pop().unwrap_or(self.edges.len() as u32);
        edge.next_in = std::mem::replace(head(&mut self.first_in, edge.target), at);
        edge.next_out = std::mem::replace(head(&mut self.first_out, edge.holder), at);
        if let Some(next) = self.edges.get_mut(edge.next_in as usize) {
            next.previous_in = at;
        }
        match self.edges.get_mut(at as usize) {
            Some(vacancy) => *vacancy = edge,
            None => self.edges.push(edge),
        }
    }

    /// Drops the refs that an entity holds in one component, or in all.
    #[inline]
    pub fn unlink_holder(&mut self, holder: u32, component: Option<ComponentId>) {
        self.unlink(holder, |edge| component.is_none_or(|id| id == edge.component));
    }

    #[inline]
    fn unlink(&mut self, holder: u32, doomed: impl Fn(&Edge) -> bool) {
        let (mut kept, mut at) =
            (NONE, self.first_out.get(holder as usize).copied().unwrap_or(NONE));
        while let Some(&edge) = self.edges.get(at as usize) {
            if doomed(&edge) {
                match self.edges.get_mut(kept as usize) {
                    Some(kept) => kept.next_out = edge.next_out,
                    None => self.first_out[holder as usize] = edge.next_out,
                }
                match self.edges.get_mut(edge.previous_in as usize) {
                    Some(previous) => previous.next_in = edge.next_in,
                    None => self.first_in[edge.target as usize] = edge.next_in,
                }
                if let Some(next) = self.edges.get_mut(edge.next_in as usize) {
                    next.previous_in = edge.previous_in;
                }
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
        refs.unlink_holder(holder, Some(component));
        let (mut dangling, mut orphaned) = (false, false);
        each(&stores[component], &mut |field @ &(_, cascades), link| match link.get() {
            Some(target) if !slots.is_alive(target) => {
                (dangling, orphaned) = (true, orphaned | cascades)
            }
            Some(target) if is_alive => {
                let (target, [previous_in, next_in, next_out]) = (target.index(), [NONE; 3]);
                slots[target].flags.set(Flags::REFERENCED, true);
                refs.link(Edge {
                    holder,
                    target,
                    component,
                    field,
                    previous_in,
                    next_in,
                    next_out,
                });
            }
            _ => {}
        });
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
            self.state.refs.unlink(edge.holder, |held| held.target == target.index());
            let &(_, cascades) = edge.field;
            // A running hook may have pointed its ref elsewhere. That is judged when it returns.
            if cascades && !self.state.stores[edge.component].is_lent(edge.holder) {
                doomed.extend(self.state.slots.living(edge.holder));
            }
        }
        doomed.sort_by_key(|holder| self.state.slots[holder.index()].order);
        doomed
    }
}
