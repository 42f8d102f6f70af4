//! The lists that objects are spawned from.

use super::check_tag;
use crate::schema::{Named, ShapeId};
use crate::storage::ComponentId;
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
pub trait Bundle {
    #[doc(hidden)]
    fn plan(&self, plan: &mut Plan<'_>) -> Result;

    #[doc(hidden)]
    fn write(self, writer: &mut Writer<'_>);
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
    /// Whether a component survives the rest of its list. An earlier one of its type does not.
    #[cold]
    fn make_way(&mut self, id: ComponentId) -> bool {
        let store = &mut self.world.state.stores[id];
        let history = store.history.take();
        store.discard(self.entity, 0);
        store.history = history;
        self.world.types_at(self.entity.index()).contains(&id)
    }
}

impl<T: Component> Bundle for T {
    #[inline(always)]
    fn plan(&self, plan: &mut Plan<'_>) -> Result {
        self.check().map_err(|error| plan.refusal(Named::of::<T>(), error))?;
        let id = plan.world.component_id::<T>();
        plan.add(id)
    }

    #[inline(always)]
    fn write(self, writer: &mut Writer<'_>) {
        let id = writer.world.component_id::<T>();
        if writer.displaces && !writer.make_way(id) {
            return;
        }
        let now = writer.world.now();
        if let Some(store) = writer.world.state.stores.at_mut(id) {
            store.insert(writer.entity.index(), self, now);
        }
    }
}

macro_rules! tag_bundles {
    ($($type:ty),*) => {$(
        impl Bundle for $type {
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
            #[inline(always)]
            fn plan(&self, plan: &mut Plan<'_>) -> Result {
                self.iter().try_for_each(|item| item.plan(plan))
            }

            #[inline(always)]
            fn write(self, writer: &mut Writer<'_>) {
                self.into_iter().for_each(|item| item.write(writer));
            }
        }
    )*};
}

sequence_bundles!([] Option<B>, [] Vec<B>, [const N: usize] [B; N]);

macro_rules! tuple_bundle {
    ($($item:ident)*) => {
        #[allow(non_snake_case, unused_variables)]
        impl<$($item: Bundle),*> Bundle for ($($item,)*) {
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
        }
    };
}

for_tuples!(tuple_bundle: A B C D E F G H I J K L M N O P);
