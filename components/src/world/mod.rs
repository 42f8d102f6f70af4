//! The world and the objects in it.

mod access;
mod actor;
mod any_component;
mod batch;
mod bundle;
mod destroy;
mod insert;
mod inspect;
mod lookup;
mod matrices;
mod pinned;
mod remove;
mod resources;
mod slots;
mod switches;
mod table;
mod tags;
mod transforms;
mod tree;
mod warnings;
mod watcher;

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub use actor::Actor;
pub(crate) use any_component::Adder;
pub use any_component::AnyComponent;
pub use bundle::Bundle;
pub(crate) use bundle::{Plan, Writer};
pub use inspect::Inspection;
pub(crate) use lookup::Cast;
pub use matrices::WorldMatrices;
pub use pinned::Pinned;
pub(crate) use resources::{Resources, missing_resource};
pub(crate) use slots::{DEAD as VACANT_GENERATION, Flags, Slots};
pub use table::Table;
pub use tags::Tags;
pub(crate) use tags::{TagIndex, TagList, check_tag};
pub(crate) use tree::{Bond, Links, Tree};
use warnings::Warnings;
pub use watcher::{Change, Watcher};

use crate::behaviour::{Calls, Handlers, TickOrder};
use crate::checkpoint::Baseline;
use crate::query::MatchLists;
use crate::relations::RefIndex;
use crate::schema::{Registry, Shapes};
use crate::storage::{ComponentId, Stamps, Stores};
use crate::system::Schedule;
use crate::world_error::stale;
use crate::{Entity, Result, Storage};

/// Every object of a game, with its components, and the resources and systems that act on them.
///
/// Worlds share nothing, so a program may have any number.
pub struct World {
    pub(crate) state: State,
    pub(crate) registry: Registry,
    pub(crate) shapes: Shapes,
    pub(crate) resources: Resources,
    pub(crate) handlers: Handlers,
    pub(crate) schedule: Schedule,
    pub(crate) calls: Calls,
    pub(crate) warnings: Warnings,
    /// Changes are stamped with this, and whoever reads them advances it. Only the order of its
    /// readings matters, so reading changes leaves the game's state alone.
    pub(crate) clock: AtomicU64,
}

/// The part of a world that restoring a snapshot replaces.
#[derive(Default)]
pub(crate) struct State {
    pub identity: Identity,
    pub slots: Slots,
    pub stores: Stores,
    pub match_lists: MatchLists,
    pub tree: Tree,
    pub tags: TagIndex,
    pub refs: RefIndex,
    pub tick_order: TickOrder,
    /// Components that are switched off, by entity index.
    pub disabled: BTreeSet<(u32, ComponentId)>,
    pub deleted: BTreeMap<(ComponentId, Entity), Deleted>,
    pub game_paused: bool,
    /// When an entity was last hidden, paused or disabled, or the reverse.
    pub switched: Stamps,
    /// When an entity last got another parent.
    pub reparented: Stamps,
    /// When a rewind last took an index from its entity, whose handle may now go to another object.
    pub undone: Stamps,
    /// How many entities are dead and still have their components.
    pub dying: usize,
    pub baseline: Mutex<Baseline>,
}

pub(crate) struct Deleted {
    pub value: Box<dyn Any + Send + Sync>,
    pub frames_left: u8,
}

/// Tells a reader that it is looking at another world, or at a restored one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Identity(u64);

impl Default for Identity {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Relaxed))
    }
}

/// Sorts actors in the order they were spawned, each followed by its attachments in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SpawnOrder(u64, u64);

impl World {
    /// The most entities that can be alive at once.
    pub const MAX_ENTITIES: u32 = 1 << 28;

    /// An empty world whose default storage is packed and elastic.
    pub fn new() -> Self {
        Self::with_storage(Storage::default())
    }

    /// An empty world that uses `storage` for the types that choose none.
    pub fn with_storage(storage: Storage) -> Self {
        let mut world = Self {
            state: State::default(),
            registry: Registry::default(),
            shapes: Shapes::default(),
            resources: Resources::default(),
            handlers: Handlers::default(),
            schedule: Schedule::default(),
            calls: Calls::default(),
            warnings: Warnings::default(),
            clock: AtomicU64::new(1),
        };
        world.registry.default_storage = storage;
        world.component_id::<playhouse_math::Transform>();
        world
    }

    /// The number of live entities, attachments included.
    pub fn len(&self) -> usize {
        self.state.slots.len()
    }

    /// Whether no entity is alive.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the entity has not been destroyed.
    #[inline]
    pub fn is_alive(&self, entity: Entity) -> bool {
        self.state.slots.is_alive(entity)
    }

    /// All live entities, attachments included, in the order they were spawned.
    pub fn entities(&self) -> Vec<Entity> {
        let mut entities: Vec<_> = self.state.slots.iter().collect();
        entities.sort_by_key(|entity| self.state.slots[entity.index()].order);
        entities
    }

    /// A key that sorts by spawn order, then attachment order. It never changes.
    pub fn order(&self, entity: Entity) -> Option<SpawnOrder> {
        let order = |entity: Entity| self.state.slots[entity.index()].order;
        let actor = self.owner(entity).unwrap_or(entity);
        self.state.slots.is_readable(entity).then(|| SpawnOrder(order(actor), order(entity)))
    }

    /// A handle for working on one entity.
    #[inline]
    pub fn actor(&mut self, entity: Entity) -> Result<Actor<'_>> {
        self.readable(entity)?;
        Ok(Actor::new(self, entity))
    }

    /// The index of a live entity.
    #[inline]
    pub(crate) fn alive(&self, entity: Entity) -> Result<u32> {
        if self.is_alive(entity) { Ok(entity.index()) } else { Err(stale(entity)) }
    }

    /// The index of an entity that is alive or running its end hooks.
    #[inline]
    pub(crate) fn readable(&self, entity: Entity) -> Result<u32> {
        if self.state.slots.is_readable(entity) { Ok(entity.index()) } else { Err(stale(entity)) }
    }

    /// The entity's component types in the order they were added.
    #[inline]
    pub(crate) fn types_at(&self, index: u32) -> &[ComponentId] {
        &self.shapes[self.state.slots[index].shape].ids
    }

    #[inline]
    pub(crate) fn now(&mut self) -> u64 {
        *self.clock.get_mut()
    }

    /// Returns the first of `steps` readings that no later change will be stamped with.
    pub(crate) fn advance_clock(&self, steps: u64) -> u64 {
        self.clock.fetch_add(steps, Relaxed)
    }
}

impl Default for World {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World").field("entities", &self.len()).finish_non_exhaustive()
    }
}
