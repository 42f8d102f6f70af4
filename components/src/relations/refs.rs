//! The field types that point at entities.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::iter::Copied;
use std::slice;

use serde::{Deserialize, Serialize};

use crate::Entity;

/// A field of a component that points at one entity, and empties when that entity is destroyed.
///
/// The target can find its holders through [`World::backrefs`](crate::World::backrefs). To keep that
/// true, a component with refs is changed by [`modify`](crate::World::modify), by `insert` or in its
/// own hooks; borrowing it mutably does not compile:
///
/// ```compile_fail,E0080
/// use playhouse_components::prelude::*;
///
/// #[derive(Component)]
/// struct Chasing(Ref);
///
/// let mut world = World::new();
/// let dog = world.spawn(Chasing(Ref::EMPTY)).unwrap().id();
/// world.get_mut::<Chasing>(dog).unwrap().0.set(dog);
/// ```
#[derive(Clone, Copy, Debug, Default, Eq, Serialize, Deserialize)]
pub struct Ref {
    target: Option<Entity>,
    dead: bool,
}

impl Ref {
    /// A ref to nothing.
    pub const EMPTY: Self = Self { target: None, dead: false };

    /// A ref to an entity.
    #[inline]
    pub const fn to(target: Entity) -> Self {
        Self { target: Some(target), dead: false }
    }

    /// The target, unless there is none or it has been destroyed.
    #[inline]
    pub fn get(&self) -> Option<Entity> {
        self.target.filter(|_| !self.dead)
    }

    /// Whether [`get`](Self::get) gives `None`.
    pub fn is_empty(&self) -> bool {
        self.get().is_none()
    }

    /// Points at another entity, or at nothing.
    #[inline]
    pub fn set(&mut self, target: impl Into<Option<Entity>>) {
        *self = target.into().into();
    }

    /// The target whose destruction emptied this ref, until it is set again. See
    /// [`World::recently_deleted`](crate::World::recently_deleted).
    pub fn previous(&self) -> Option<Entity> {
        self.target.filter(|_| self.dead)
    }
}

impl PartialEq for Ref {
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

impl From<Entity> for Ref {
    #[inline]
    fn from(target: Entity) -> Self {
        Self::to(target)
    }
}

impl From<Option<Entity>> for Ref {
    #[inline]
    fn from(target: Option<Entity>) -> Self {
        Self { target, dead: false }
    }
}

/// A field that points at any number of entities, each once, in the order they were added. A target
/// drops out when it is destroyed. With backrefs, that links many to many.
///
/// Each change takes time in proportion to the number of targets. For thousands, give each of them a
/// [`Ref`] the other way.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Refs(Vec<Entity>);

impl Refs {
    /// No targets.
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    /// Adds a target, and returns whether it is new.
    pub fn insert(&mut self, target: Entity) -> bool {
        let is_new = !self.contains(target);
        self.0.extend(is_new.then_some(target));
        is_new
    }

    /// Removes a target, and returns whether it was one.
    pub fn remove(&mut self, target: Entity) -> bool {
        self.0.extract_if(.., |own| *own == target).count() > 0
    }

    /// Removes all targets.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Whether the entity is a target.
    pub fn contains(&self, target: Entity) -> bool {
        self.0.contains(&target)
    }

    /// The targets.
    pub fn iter(&self) -> Copied<slice::Iter<'_, Entity>> {
        self.0.iter().copied()
    }

    /// The number of targets.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are no targets.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Extend<Entity> for Refs {
    fn extend<I: IntoIterator<Item = Entity>>(&mut self, targets: I) {
        let mut seen: BTreeSet<_> = self.iter().collect();
        self.0.extend(targets.into_iter().filter(|&target| seen.insert(target)));
    }
}

impl FromIterator<Entity> for Refs {
    fn from_iter<I: IntoIterator<Item = Entity>>(targets: I) -> Self {
        let mut refs = Self::new();
        refs.extend(targets);
        refs
    }
}

impl<'a> IntoIterator for &'a Refs {
    type Item = Entity;
    type IntoIter = Copied<slice::Iter<'a, Entity>>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

/// A field type with refs inside, which the world can therefore index and empty.
///
/// It covers [`Ref`], [`Refs`], and options, boxes, arrays, vectors, queues and map values of such
/// types. Derive it for a struct or enum of your own that a component holds: a ref that the world
/// cannot reach, such as one in a resource or in a type parameter that lacks this bound, is a plain
/// handle that never empties.
pub trait RefField {
    /// Shows every ref.
    fn each_ref(&self, visit: &mut dyn FnMut(&Ref));

    /// Empties every ref whose target is dead.
    fn expire_refs(&mut self, is_dead: &dyn Fn(Entity) -> bool);
}

impl RefField for Ref {
    #[inline]
    fn each_ref(&self, visit: &mut dyn FnMut(&Ref)) {
        visit(self);
    }

    fn expire_refs(&mut self, is_dead: &dyn Fn(Entity) -> bool) {
        self.dead |= self.target.is_some_and(is_dead);
    }
}

impl RefField for Refs {
    fn each_ref(&self, visit: &mut dyn FnMut(&Ref)) {
        self.iter().for_each(|target| visit(&Ref::to(target)));
    }

    fn expire_refs(&mut self, is_dead: &dyn Fn(Entity) -> bool) {
        self.0.retain(|&target| !is_dead(target));
    }
}

impl<T: RefField> RefField for Box<T> {
    fn each_ref(&self, visit: &mut dyn FnMut(&Ref)) {
        T::each_ref(self, visit);
    }

    fn expire_refs(&mut self, is_dead: &dyn Fn(Entity) -> bool) {
        T::expire_refs(self, is_dead);
    }
}

macro_rules! collections_of_refs {
    ($([$($generics:tt)*] $type:ty: $iter:ident $iter_mut:ident;)*) => {$(
        impl<T: RefField, $($generics)*> RefField for $type {
            fn each_ref(&self, visit: &mut dyn FnMut(&Ref)) {
                self.$iter().for_each(|item| item.each_ref(visit));
            }

            fn expire_refs(&mut self, is_dead: &dyn Fn(Entity) -> bool) {
                self.$iter_mut().for_each(|item| item.expire_refs(is_dead));
            }
        }
    )*};
}

collections_of_refs! {
    [] Option<T>: iter iter_mut;
    [] Vec<T>: iter iter_mut;
    [] VecDeque<T>: iter iter_mut;
    [const N: usize] [T; N]: iter iter_mut;
    [K] BTreeMap<K, T>: values values_mut;
}
