//! The lists that objects are spawned from.

use super::check_tag;
use crate::disposal::{both, dispose, dispose_named};
use crate::schema::{Named, ShapeId};
use crate::storage::{ComponentId, Word};
use crate::{Component, Entity, Error, Result, World, WorldErrorKind};

/// A list of things to put on an entity.
///
/// It is a component, a tag (`&str` or `String`), a [`Handler`](crate::Handler), or an `Option`,
/// array, `Vec` or tuple of lists. Tuples hold up to 16 items and nest. Where a list has two
/// components of one type or one exclusive group, the later is kept. To reuse a list, write a
/// function that returns `impl Bundle`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be put on an entity",
    note = "a list holds components (add `#[derive(Component)]`), tags, and tuples of those"
)]
pub trait Bundle: Sized {
    /// A vector for each component of a routine list.
    #[doc(hidden)]
    type Columns: Default;

    #[doc(hidden)]
    fn plan(&self, plan: &mut Plan<'_>) -> Result;

    #[doc(hidden)]
    fn write(self, writer: &mut Writer<'_>);

    /// Whether it is only components, the same as in any list of its type, and they pass their checks.
    #[doc(hidden)]
    #[inline(always)]
    fn is_routine(&self) -> bool {
        false
    }

    /// Moves a routine list into columns.
    #[doc(hidden)]
    fn gather(self, _: &mut Self::Columns) {}

    /// Moves gathered lists onto new entities.
    #[doc(hidden)]
    fn write_columns(_: &mut Self::Columns, _: &mut World, _: Word) {}

    /// Adds itself to a live entity if that takes no more than storing it, or else comes back.
    #[doc(hidden)]
    #[inline(always)]
    fn add_simply(self, _: Writer<'_>) -> Option<Self> {
        Some(self)
    }

    /// Drops the items of a list that was not used, one by one. It takes no `self`, so that it
    /// cannot hide a method of a game's component.
    #[doc(hidden)]
    fn drop_list(list: Self) -> Result {
        dispose_named(list)
    }
}

/// Drops a list that was refused.
#[cold]
pub(super) fn refuse(list: impl Bundle, refusal: Error) -> Error {
    refusal.and_any(Bundle::drop_list(list))
}

/// The first pass over a list, which finds the shape it leads to and changes no entity.
pub struct Plan<'w> {
    pub(super) world: &'w mut World,
    pub(super) target: Option<Entity>,
    pub(super) shape: ShapeId,
    pub(super) displaces: bool,
}

impl Plan<'_> {
    #[cold]
    fn refusal(&self, component: Named, error: Error) -> Error {
        error.context(match self.target {
            Some(entity) => {
                format!("cannot insert {component} into {}", self.world.describe(entity))
            }
            None => format!("cannot spawn {component}"),
        })
    }

    #[inline(always)]
    fn add(&mut self, id: ComponentId) -> Result {
        let world = &mut *self.world;
        let store = &world.state.stores[id];
        if store.is_full() && !self.target.is_some_and(|entity| store.contains(entity.index())) {
            return Err(world.store_full(id));
        }
        let (shape, displaces) = world.shapes.with(self.shape, id, &world.registry);
        self.shape = shape;
        self.displaces |= displaces;
        Ok(())
    }
}

impl World {
    #[cold]
    pub(crate) fn store_full(&self, id: ComponentId) -> Error {
        let (name, limit) = (&self.registry[id].name, self.state.stores[id].storage().limit);
        WorldErrorKind::Full.error(format_args!(
            "cannot add another {name}: its store is full at {limit}; remove one or raise its capacity"
        ))
    }
}

/// The second pass, which moves the list onto an entity that already has the planned shape.
pub struct Writer<'w> {
    pub(crate) world: &'w mut World,
    pub(crate) entity: Entity,
    pub(super) displaces: bool,
}

impl Writer<'_> {
    #[inline(never)]
    pub(super) fn write_carefully<T: Component>(&mut self, component: T) {
        let (id, now) = (self.world.component_id::<T>(), self.world.now());
        if (!self.displaces || self.make_way(id))
            && let Some(store) = self.world.state.stores.at_mut(id)
        {
            store.insert(self.entity.index(), component, now);
        } else {
            self.world.note_drop(self.entity, id, dispose(component));
        }
    }

    /// Whether a component survives the rest of its list. An earlier one of its type does not.
    #[cold]
    fn make_way(&mut self, id: ComponentId) -> bool {
        let store = &mut self.world.state.stores[id];
        let history = store.history.take();
        let dropped = store.discard(self.entity, 0);
        store.history = history;
        self.world.note_drop(self.entity, id, dropped);
        self.world.types_at(self.entity.index()).contains(&id)
    }
}

impl<T: Component> Bundle for T {
    type Columns = Vec<T>;

    #[inline(always)]
    fn plan(&self, plan: &mut Plan<'_>) -> Result {
        self.check().map_err(|error| plan.refusal(Named::of::<T>(), error))?;
        let id = plan.world.component_id::<T>();
        plan.add(id)
    }

    #[inline(always)]
    fn write(self, writer: &mut Writer<'_>) {
        let now = writer.world.now();
        match writer.world.state.stores.in_place() {
            Some((_, store)) if !writer.displaces => store.insert(writer.entity.index(), self, now),
            _ => writer.write_carefully(self),
        }
    }

    #[inline(always)]
    fn is_routine(&self) -> bool {
        self.check().is_ok()
    }

    #[inline(always)]
    fn gather(self, column: &mut Vec<T>) {
        column.push(self);
    }

    fn write_columns(column: &mut Vec<T>, world: &mut World, entities: Word) {
        let now = world.now();
        if let Some(store) = world.state.stores.of_mut() {
            store.insert_word(entities, column, now);
        }
    }

    #[inline(always)]
    fn add_simply(self, Writer { world, entity, .. }: Writer<'_>) -> Option<Self> {
        let now = world.now();
        let slot = &mut world.state.slots[entity.index()];
        if let Some((id, store)) = world.state.stores.in_place()
            && let Some(shape) = world.shapes.simply_with(slot.shape, id)
            && !store.is_full()
            && self.is_routine()
        {
            slot.shape = shape;
            store.insert(entity.index(), self, now);
            return None;
        }
        Some(self)
    }
}

macro_rules! tag_bundles {
    ($($type:ty),*) => {$(
        impl Bundle for $type {
            type Columns = ();

            fn plan(&self, _: &mut Plan<'_>) -> Result {
                check_tag(self)
            }

            fn write(self, writer: &mut Writer<'_>) {
                writer.world.state.add_tag(writer.entity.index(), &self);
            }
        }
    )*};
}

tag_bundles!(&str, String, &String);

macro_rules! sequence_bundles {
    ($([$($generics:tt)*] $type:ty),*) => {$(
        impl<B: Bundle, $($generics)*> Bundle for $type {
            type Columns = ();

            #[inline(always)]
            fn plan(&self, plan: &mut Plan<'_>) -> Result {
                self.iter().try_for_each(|item| item.plan(plan))
            }

            #[inline(always)]
            fn write(self, writer: &mut Writer<'_>) {
                self.into_iter().for_each(|item| item.write(writer));
            }

            fn drop_list(list: Self) -> Result {
                list.into_iter().map(B::drop_list).fold(Ok(()), both)
            }
        }
    )*};
}

sequence_bundles!([] Option<B>, [] Vec<B>, [const N: usize] [B; N]);

/// Pairs within pairs, since a long tuple has no `Default`.
macro_rules! nested {
    () => { () };
    ($first:ty $(, $rest:ty)*) => { ($first, nested!($($rest),*)) };
}

macro_rules! tuple_bundle {
    ($($item:ident)*) => {
        #[allow(non_snake_case, unused_variables)]
        impl<$($item: Bundle),*> Bundle for ($($item,)*) {
            type Columns = nested!($($item::Columns),*);

            #[inline(always)]
            fn plan(&self, plan: &mut Plan<'_>) -> Result {
                let ($($item,)*) = self;
                $($item.plan(plan)?;)*
                Ok(())
            }

            #[inline(always)]
            fn write(self, writer: &mut Writer<'_>) {
                let ($($item,)*) = self;
                $($item.write(writer);)*
            }

            #[inline(always)]
            fn is_routine(&self) -> bool {
                let ($($item,)*) = self;
                true $(&& $item.is_routine())*
            }

            #[inline(always)]
            fn gather(self, columns: &mut Self::Columns) {
                let ($($item,)*) = self;
                $(
                    let (own, columns) = columns;
                    $item.gather(own);
                )*
            }

            fn write_columns(columns: &mut Self::Columns, world: &mut World, entities: Word) {
                $(
                    let (own, columns) = columns;
                    $item::write_columns(own, world, entities);
                )*
            }

            fn drop_list(($($item,)*): Self) -> Result {
                let dropped = Ok(());
                $(let dropped = both(dropped, Bundle::drop_list($item));)*
                dropped
            }
        }
    };
}

for_tuples!(tuple_bundle: A B C D E F G H I J K L M N O P);
