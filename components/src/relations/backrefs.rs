//! Asking who points at an entity.

use std::any::Any;
use std::collections::BTreeSet;
use std::fmt;

use smallvec::SmallVec;

use super::RefSite;
use crate::schema::Named;
use crate::storage::ComponentId;
use crate::{Component, Entity, World};

type Holders = SmallVec<[Entity; 16]>;
/// A type's fields, each with whether it holds refs.
type Fields = &'static [(&'static str, bool)];

/// The entities that hold a ref to one entity, each once, in spawn order. From [`World::backrefs`].
///
/// ```
/// use playhouse_components::prelude::*;
///
/// #[derive(Component)]
/// struct Packed {
///     holder: Ref,
/// }
///
/// let mut world = World::new();
/// let player = world.spawn("player")?.id();
/// let sword = world.spawn(Packed { holder: player.into() })?.id();
/// assert_eq!(world.backrefs(player).of::<Packed>().field("holder").to_vec(), [sword]);
/// world.destroy(sword)?;
/// assert!(world.backrefs(player).is_empty());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Backrefs<'w> {
    world: &'w World,
    target: Entity,
    component: Option<(Named, Fields)>,
    field: Option<&'w str>,
    with_deleted: bool,
}

impl World {
    /// The entities that hold a ref to `target`. A hook's changes to its own refs show here once
    /// it has returned.
    pub fn backrefs(&self, target: Entity) -> Backrefs<'_> {
        Backrefs { world: self, target, component: None, field: None, with_deleted: false }
    }
}

impl<'w> Backrefs<'w> {
    /// Only refs in components of type `T`.
    pub fn of<T: Component>(self) -> Self {
        Self { component: Some((Named::of::<T>(), T::REF_FIELDS)), ..self }
    }

    /// Only refs in fields of this name, or of this position in a tuple struct.
    ///
    /// A name that the type given to [`of`](Self::of) lacks, or without that every registered type,
    /// finds nothing and gives one [warning](World::set_warning_listener).
    pub fn field(self, name: &'w str) -> Self {
        Self { field: Some(name), ..self }
    }

    /// Also refs in [recently deleted](World::recently_deleted) components, and refs that the
    /// target's own destruction has emptied. These are searched for, not indexed.
    pub fn with_deleted(self) -> Self {
        Self { with_deleted: true, ..self }
    }

    /// The holders.
    pub fn iter(&self) -> BackrefsIter {
        let state = &self.world.state;
        let mut holders: Holders = self.live().collect();
        if self.with_deleted {
            let deleted =
                state.deleted.iter().filter(|&(&(id, _), old)| self.pointed(id, &*old.value));
            holders.extend(deleted.map(|(&(_, holder), _)| holder));
        }
        if self.with_deleted && !self.world.is_alive(self.target) {
            for id in state.stores.ids().filter(|&id| self.world.registry[id].refs.is_some()) {
                let store = &state.stores[id];
                let emptied =
                    |&at: &u32| store.any(at).is_some_and(|value| self.pointed(id, value));
                holders.extend(
                    store.members().filter(emptied).filter_map(|at| state.slots.living(at)),
                );
            }
        }
        if let Some(field) = self.field.filter(|_| holders.is_empty()) {
            self.check_field(field);
        }
        let order =
            |holder: Entity| self.world.is_alive(holder).then(|| state.slots[holder.index()].order);
        holders.sort_unstable_by_key(|&holder| (order(holder).unwrap_or(u64::MAX), holder));
        holders.dedup();
        BackrefsIter(holders.into_iter())
    }

    /// The holders, in a vector that does not borrow the world.
    pub fn to_vec(&self) -> Vec<Entity> {
        self.iter().collect()
    }

    /// The number of holders.
    pub fn len(&self) -> usize {
        self.iter().len()
    }

    /// Whether there are no holders.
    pub fn is_empty(&self) -> bool {
        self.live().next().is_none() && self.iter().len() == 0
    }

    /// The names of the fields that hold refs, in the chosen type or else in all.
    fn ref_fields(&self) -> impl Iterator<Item = &'static str> {
        let ids = self.component.is_none().then(|| self.world.state.stores.ids());
        let all = ids.into_iter().flatten().filter_map(|id| self.world.registry[id].refs);
        let lists = all.map(|refs| refs.fields).chain(self.component.map(|(_, fields)| fields));
        lists.flatten().filter_map(|&(name, holds_refs)| holds_refs.then_some(name))
    }

    fn check_field(&self, field: &str) {
        if self.ref_fields().any(|name| name == field) {
            return;
        }
        let names: BTreeSet<_> = self.ref_fields().map(|name| format!("{name:?}")).collect();
        let names = Vec::from_iter(names).join(", ");
        let (cause, fix) = match self.component {
            Some((of, _)) if names.is_empty() => {
                (format!("{of} holds no refs"), "ask for a type that does".to_owned())
            }
            Some((of, _)) => {
                (format!("{of} has no such field with refs"), format!("use one of {names}"))
            }
            // Types are registered at first use, so the right one may be yet to come.
            None if names.is_empty() => return,
            None => (
                "no registered type has such a field with refs".to_owned(),
                format!("use one of {names}, or name the type with `of`"),
            ),
        };
        let mistake = format!("backrefs through the field {field:?} find nothing: {cause}");
        self.world.warnings.give(mistake, &fix);
    }

    fn admits(&self, id: ComponentId, &(field, _): RefSite) -> bool {
        self.component.is_none_or(|(wanted, _)| wanted == self.world.registry[id].rust_type)
            && self.field.is_none_or(|wanted| wanted == field)
    }

    fn live(&self) -> impl Iterator<Item = Entity> {
        let state = &self.world.state;
        let edges =
            self.world.is_alive(self.target).then(|| state.refs.pointing_at(self.target.index()));
        let edges =
            edges.into_iter().flatten().filter(|edge| self.admits(edge.component, edge.field));
        edges.map(|edge| state.slots.entity(edge.holder))
    }

    /// Whether a value has an admitted ref that points or pointed at the target.
    fn pointed(&self, id: ComponentId, value: &dyn Any) -> bool {
        let mut found = false;
        if let Some(access) = self.world.registry[id].refs {
            (access.each)(value, &mut |field, link| {
                found |=
                    link.get().or(link.previous()) == Some(self.target) && self.admits(id, field);
            });
        }
        found
    }
}

impl IntoIterator for Backrefs<'_> {
    type Item = Entity;
    type IntoIter = BackrefsIter;

    fn into_iter(self) -> BackrefsIter {
        self.iter()
    }
}

impl fmt::Debug for Backrefs<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

/// The iterator of [`Backrefs`].
#[derive(Clone, Debug)]
pub struct BackrefsIter(smallvec::IntoIter<[Entity; 16]>);

impl Iterator for BackrefsIter {
    type Item = Entity;

    fn next(&mut self) -> Option<Entity> {
        self.0.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl ExactSizeIterator for BackrefsIter {}
