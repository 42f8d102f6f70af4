//! One entity together with its world.

use std::fmt;

use playhouse_math::{Mat4, Transform};

use crate::{
    Backrefs, Bundle, Component, Destroyed, Entity, Event, HandlerId, Inspection, Result, Tags,
    World, on_event, on_fixed_tick, on_tick,
};

/// An entity together with its world: what `spawn` returns, and the `me` of every hook.
///
/// It borrows the world, so keep [`id`](Self::id) to come back to the entity later. Once the entity
/// is destroyed its calls fail, except that end hooks can still read and write its components.
pub struct Actor<'w> {
    world: &'w mut World,
    id: Entity,
}

/// Defines methods that call the world's method of the same name on this entity.
macro_rules! forward {
    ($receiver:tt $(
        $(#[$doc:meta])+
        fn $name:ident $([$($generics:tt)*] [$($passed:tt)*])? ($($arg:ident: $type:ty),*) -> $result:ty;
    )*) => {$(
        forward!(@one $receiver [$(#[$doc])+] $name [$($($generics)*)?] [$($($passed)*)?] ($($arg: $type),*) $result);
    )*};
    (@one [$($mut:tt)?] [$($doc:tt)*] $name:ident [$($generics:tt)*] [$($passed:tt)*]
        ($($arg:ident: $type:ty),*) $result:ty
    ) => {
        $($doc)*
        #[doc = concat!("\n\nSee [`World::", stringify!($name), "`].")]
        #[inline]
        pub fn $name<$($generics)*>(&$($mut)? self, $($arg: $type),*) -> $result {
            self.world.$name::<$($passed)*>(self.id, $($arg),*)
        }
    };
}

impl<'w> Actor<'w> {
    #[inline]
    pub(crate) fn new(world: &'w mut World, id: Entity) -> Self {
        Self { world, id }
    }

    /// The entity's handle.
    #[inline]
    pub fn id(&self) -> Entity {
        self.id
    }

    /// The world, for looking at other entities.
    #[inline]
    pub fn world(&self) -> &World {
        self.world
    }

    /// The world, for spawning and for changing other entities.
    #[inline]
    pub fn world_mut(&mut self) -> &mut World {
        self.world
    }

    /// Gives the world back.
    #[inline]
    pub fn into_world(self) -> &'w mut World {
        self.world
    }

    /// Whether the entity has not been destroyed.
    #[inline]
    pub fn exists(&self) -> bool {
        self.world.is_alive(self.id)
    }

    /// Places an attachment relative to its owner, by setting its `Transform`. It does nothing to
    /// an entity without one.
    pub fn offset(self, offset: Transform) -> Self {
        if let Some(transform) = self.world.try_get_mut(self.id) {
            *transform = offset;
        }
        self
    }

    /// The entities under this one that a search matches. See [`World::find`].
    pub fn find<'a>(&self, search: impl Into<Tags<'a>>) -> Vec<Entity> {
        self.world.find(search.into().under(self.id))
    }

    /// Emits an event at this entity. See [`World::emit_at`].
    pub fn emit(&mut self, event: impl Event) -> Result {
        self.world.emit_at(self.id, event)
    }

    /// Runs a closure for each `E` emitted at this entity, until it is destroyed.
    pub fn on<E: Event>(
        &mut self,
        handler: impl FnMut(&mut Actor, &E) -> Result + Send + Sync + 'static,
    ) -> HandlerId {
        self.world.install_on(self.id, on_event(handler))
    }

    /// Runs a closure every frame, after this entity's components.
    pub fn on_tick(
        &mut self,
        handler: impl FnMut(&mut Actor, f32) -> Result + Send + Sync + 'static,
    ) -> HandlerId {
        self.world.install_on(self.id, on_tick(handler))
    }

    /// Runs a closure every fixed step, after this entity's components.
    pub fn on_fixed_tick(
        &mut self,
        handler: impl FnMut(&mut Actor, f32) -> Result + Send + Sync + 'static,
    ) -> HandlerId {
        self.world.install_on(self.id, on_fixed_tick(handler))
    }

    /// Runs a closure when this entity is destroyed, after its end hooks.
    pub fn on_destroy(
        &mut self,
        mut handler: impl FnMut(&mut Actor) -> Result + Send + Sync + 'static,
    ) -> HandlerId {
        self.on(move |me, _: &Destroyed| handler(me))
    }

    forward! { []
        /// Whether it has a `T`.
        fn has[T: Component][T]() -> bool;
        /// Whether it has a member of the exclusive group `G`.
        fn has_any[G: 'static][G]() -> bool;
        /// Its `T`, or an error that says why not.
        fn get[T: Component][T]() -> Result<&T>;
        /// Its `T`, if it can be borrowed.
        fn try_get[T: Component][T]() -> Option<&T>;
        /// The first `T` on it or its attachments.
        fn component[T: Component][T]() -> Option<&T>;
        /// Every `T` on it and its attachments.
        fn components_of[T: Component][T]() -> impl Iterator<Item = (Entity, &T)>;
        /// The first component on it or its attachments that implements a trait.
        fn component_as[D: ?Sized + 'static][D]() -> Option<&D>;
        /// Every component on it and its attachments that implements a trait.
        fn components_as[D: ?Sized + 'static][D]() -> impl Iterator<Item = (Entity, &D)>;
        /// Whether it has a tag.
        fn has_tag(tag: &str) -> bool;
        /// Whether it has a tag, or all of an array of tags.
        fn is['a][](tags: impl Into<Tags<'a>>) -> bool;
        /// Its tags.
        fn tags() -> impl Iterator<Item = &str>;
        /// Its parent.
        fn parent() -> Option<Entity>;
        /// Its owner, if it is an attachment.
        fn owner() -> Option<Entity>;
        /// Its children.
        fn children() -> impl Iterator<Item = Entity>;
        /// Its attachments.
        fn attachments() -> impl Iterator<Item = Entity>;
        /// Everything under it.
        fn descendants() -> impl Iterator<Item = Entity>;
        /// The entities that hold a ref to it.
        fn backrefs() -> Backrefs<'_>;
        /// Its place relative to its parent or owner.
        fn transform() -> Result<Transform>;
        /// Its place in the world.
        fn world_transform() -> Result<Transform>;
        /// The matrix from its space to the world's.
        fn world_matrix() -> Result<Mat4>;
        /// Whether it is itself hidden.
        fn hidden() -> bool;
        /// Whether it is itself paused.
        fn paused() -> bool;
        /// Whether it is itself enabled.
        fn enabled() -> bool;
        /// Whether nothing above it, nor itself, is hidden or disabled.
        fn is_shown() -> bool;
        /// Whether it or something above it is paused.
        fn is_paused() -> bool;
        /// Whether nothing above it, nor itself, is disabled.
        fn is_enabled() -> bool;
        /// Whether it ticks.
        fn is_active() -> bool;
        /// Whether it is enabled and has a `T` that is switched on.
        fn is_component_enabled[T: Component][T]() -> bool;
        /// A line for each of its components.
        fn inspect() -> Result<Vec<Inspection>>;
        /// Names it for a message.
        fn describe() -> String;
    }

    forward! { [mut]
        /// Its `T` to change, or an error that says why not.
        fn get_mut[T: Component][T]() -> Result<&mut T>;
        /// Its `T` to change, if it can be borrowed.
        fn try_get_mut[T: Component][T]() -> Option<&mut T>;
        /// The first `T` on it or its attachments, to change.
        fn component_mut[T: Component][T]() -> Option<&mut T>;
        /// Changes its `T`, keeping backrefs up to date.
        fn modify[T: Component, R][T, R](change: impl FnOnce(&mut T) -> R) -> Result<R>;
        /// Adds components and tags.
        fn insert(list: impl Bundle) -> Result;
        /// Removes its `T`, and returns whether it had one.
        fn remove[T: Component][T]() -> Result<bool>;
        /// Removes its member of the exclusive group `G`, and returns whether it had one.
        fn remove_any[G: 'static][G]() -> Result<bool>;
        /// Removes its `T` and returns it.
        fn take[T: Component][T]() -> Result<T>;
        /// Adds a tag.
        fn tag(tag: &str) -> Result;
        /// Removes a tag, and returns whether it had it.
        fn untag(tag: &str) -> Result<bool>;
        /// Spawns its last child.
        fn spawn_child(list: impl Bundle) -> Result<Actor<'_>>;
        /// Gives it an attachment.
        fn attach(list: impl Bundle) -> Result<Actor<'_>>;
        /// Ends it, if it is an attachment.
        fn detach() -> Result;
        /// Destroys it and all under it.
        fn destroy() -> Result;
        /// Gives it another parent, or none.
        fn set_parent(parent: impl Into<Option<Entity>>) -> Result;
        /// Gives it another parent, or none, without moving it.
        fn set_parent_in_place(parent: impl Into<Option<Entity>>) -> Result;
        /// Its `Transform` to change.
        fn transform_mut() -> Result<&mut Transform>;
        /// Hides or shows it and all under it.
        fn set_hidden(hidden: bool) -> Result;
        /// Stops or resumes its ticks and those of all under it.
        fn set_paused(paused: bool) -> Result;
        /// Switches it and all under it on or off.
        fn set_enabled(enabled: bool) -> Result;
        /// Lets it and all under it tick while the game is paused.
        fn set_ticks_while_paused(ticks: bool) -> Result;
        /// Switches its `T` on or off.
        fn set_component_enabled[T: Component][T](enabled: bool) -> Result;
    }
}

impl From<Actor<'_>> for Entity {
    fn from(actor: Actor<'_>) -> Self {
        actor.id
    }
}

impl fmt::Debug for Actor<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe())
    }
}
