//! Finding the joints whose copies may be out of date, so that the rest cost a frame nothing.

use std::collections::{BTreeMap, BTreeSet};

use playhouse_collision::{Body, Character, Collider, CollisionWorld};
use playhouse_components::{Change, Entity, Watcher, World};

use crate::objects::lineage;

type Joint = playhouse_collision::Joint<Entity>;

pub(super) fn can_be_held(world: &World, entity: Entity) -> bool {
    world.has::<Body>(entity) || world.has::<Collider>(entity) || world.has::<Character>(entity)
}

#[derive(Default)]
pub(super) struct StaleJoints {
    /// Why each refused joint was refused, so that each mistake is reported once.
    pub refused: BTreeMap<Entity, String>,
    watcher: Watcher<Joint>,
    /// Whether the copies have been compared with the components since a load or a rewind.
    is_in_step: bool,
    stale: BTreeSet<Entity>,
    /// Those that are copied every time, as nothing would tell of what they wait for.
    waiting: BTreeSet<Entity>,
    /// The entities whose places and components went into each copy, and the reverse.
    sources: BTreeMap<Entity, Vec<Entity>>,
    users: BTreeMap<Entity, BTreeSet<Entity>>,
}

impl StaleJoints {
    /// These entities have moved, or their colliders, characters or bodies have changed.
    pub fn note_changes(&mut self, entities: &[Entity]) {
        if !self.users.is_empty() {
            self.stale.extend(entities.iter().filter_map(|it| self.users.get(it)).flatten());
        }
    }

    pub fn doubt_all(&mut self) {
        self.is_in_step = false;
    }

    /// The joints to copy, in order. Each must then be [noted](Self::note_copied).
    pub fn take_stale(
        &mut self,
        world: &World,
        collision: &CollisionWorld<Entity>,
    ) -> BTreeSet<Entity> {
        let mut stale = std::mem::take(&mut self.stale);
        self.watcher.poll(
            world,
            |(Change::Added(it, _) | Change::Changed(it, _) | Change::Removed(it))| {
                stale.insert(it);
            },
        );
        if !std::mem::replace(&mut self.is_in_step, true) {
            stale.extend(collision.joints().map(|it| it.0));
            stale.extend(world.query_ref::<Entity>().with::<Joint>());
        }
        stale.extend(&self.waiting);
        stale
    }

    /// The joint on `entity` is up to date, and `is_there` if the collision world has it.
    pub fn note_copied(&mut self, world: &World, entity: Entity, is_there: bool) {
        let joint = world.try_get::<Joint>(entity);
        let joint =
            joint.filter(|it| world.is_component_enabled::<Joint>(entity) && !it.is_broken());
        // No watcher tells of the end of an entity that has none of the components of physics.
        if joint.is_some_and(|it| !is_there || it.other.is_some_and(|it| !can_be_held(world, it))) {
            self.waiting.insert(entity);
        } else {
            self.waiting.remove(&entity);
        }

        let ends = joint.into_iter().flat_map(|it| it.other.into_iter().chain([entity]));
        let new = ends.flat_map(|end| lineage(world, end));
        let old = self.sources.get(&entity).map_or(&[][..], Vec::as_slice);
        let new: Vec<_> = new.collect();
        if old == new {
            return;
        }
        for source in self.sources.remove(&entity).into_iter().flatten() {
            if self.users.get_mut(&source).is_some_and(|it| it.remove(&entity) && it.is_empty()) {
                self.users.remove(&source);
            }
        }
        new.iter().for_each(|&source| _ = self.users.entry(source).or_default().insert(entity));
        self.sources.extend((!new.is_empty()).then_some((entity, new)));
    }

    /// They include every joint whose other end has been destroyed.
    pub fn waiting(&self) -> &BTreeSet<Entity> {
        &self.waiting
    }
}
