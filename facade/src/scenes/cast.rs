//! One copy of a scene in the world: spawning it, and bringing it from one plan to another.

use std::collections::{BTreeMap, BTreeSet};

use playhouse_components::{Context, Entity, Result, World};
use playhouse_interactables::ObjectSpec;
use playhouse_kernel::Failures;
use playhouse_math::Transform;

use super::data::Data;
use super::interactive::{LAMP, ON_PART};
use super::marks::{SceneObject, SceneRoot};
use super::object::SWITCHES;
use super::plan::{Plan, make};
use super::resources::RESOURCES;
use super::roles::Role;
use crate::controls::{FirstPerson, ThirdPerson};
use crate::{InteractExt, Interactive, without};

/// The entities that play a plan's objects.
pub(super) struct Cast<'a> {
    pub plan: &'a Plan,
    pub root: Entity,
    /// None for an object that the game has destroyed.
    pub entities: Vec<Option<Entity>>,
    pub is_level: bool,
    /// The ids of the interactive objects in their simulation.
    ids: BTreeMap<usize, String>,
}

/// Where an object of one cast comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    /// It has been created, and has no components yet.
    New,
    /// It is this object of the other cast.
    Kept(usize),
    /// It is left alone.
    Absent,
}

/// Spawns a scene, at a place or else as a level. If that fails, its objects are destroyed again.
pub(super) fn spawn(
    world: &mut World,
    plan: &Plan,
    path: String,
    at: Option<Transform>,
) -> Result<Entity> {
    let own = plan.objects[0].transform;
    let transform = at.map_or(own, |at| at.compose(&own));
    let root = world.spawn((transform, SceneRoot { path, is_level: at.is_none() }))?.id();
    let mut cast = Cast::new(plan, root, at.is_none());
    let spawned = (1..plan.objects.len())
        .try_for_each(|index| cast.create(world, index))
        .and_then(|()| cast.bring(world, None, &vec![Source::New; plan.objects.len()]));
    if spawned.is_err() {
        cast.destroy(world, |_| true)?;
    }
    spawned.map(|()| root)
}

impl<'a> Cast<'a> {
    pub fn new(plan: &'a Plan, root: Entity, is_level: bool) -> Self {
        let mut entities = vec![None; plan.objects.len()];
        entities[0] = Some(root);
        Self { plan, root, entities, is_level, ids: BTreeMap::new() }
    }

    /// A level's objects are roots, as those of a level in Rust are, unless the top of its file
    /// has something to pass down to them.
    pub fn parent(&self, index: usize) -> Option<Entity> {
        let (top, planned) = (&self.plan.objects[0], &self.plan.objects[index]);
        let is_free = self.is_level
            && planned.parent == 0
            && !planned.object.is_attachment
            && top.transform == Transform::IDENTITY
            && top.object.parts.is_empty()
            && top.object.switches == [None; 3];
        self.entities[planned.parent].filter(|_| !is_free)
    }

    fn mark(&self, index: usize) -> SceneObject {
        SceneObject { root: self.root, key: self.plan.objects[index].key.0 }
    }

    fn living(&self, world: &World, index: usize) -> Option<Entity> {
        self.entities[index].filter(|&entity| world.is_alive(entity))
    }

    /// Gives an object an entity with only its place, so that others can refer to it.
    pub fn create(&mut self, world: &mut World, index: usize) -> Result {
        let planned = &self.plan.objects[index];
        let list = (planned.transform, self.mark(index));
        let created = match self.parent(index) {
            Some(owner) if planned.object.is_attachment => world.attach(owner, list),
            Some(parent) => world.spawn_child(parent, list),
            None => world.spawn(list),
        };
        self.entities[index] = Some(created?.id());
        Ok(())
    }

    pub fn destroy(&self, world: &mut World, chosen: impl Fn(usize) -> bool) -> Result {
        let mut failures = Failures::default();
        for index in (0..self.entities.len()).rev().filter(|&index| chosen(index)) {
            failures.note(self.living(world, index).map_or(Ok(()), |entity| world.destroy(entity)));
        }
        failures.finish()
    }

    /// Each interactive object keeps the id that it has, or else takes its name, numbered if need be.
    pub fn choose_ids(&mut self, world: &World) {
        let (mut chosen, mut numbers) = (BTreeSet::new(), BTreeMap::<_, u32>::new());
        for (index, planned) in self.plan.objects.iter().enumerate() {
            let Some(spec) = &planned.object.spec else { continue };
            let own = self.entities[index].and_then(|it| world.try_get::<Interactive>(it));
            let name = planned.object.name.as_deref().unwrap_or(&spec.type_name).replace(':', "_");
            let mut id = own.map_or_else(|| name.clone(), |it| it.id().to_owned());
            while own.is_none()
                && (chosen.contains(&id) || world.interactables().get(&id).is_some())
            {
                let number = numbers.entry(name.clone()).or_insert(1);
                *number += 1;
                id = format!("{name}_{number}");
            }
            chosen.insert(id.clone());
            self.ids.insert(index, id);
        }
    }

    /// Makes the world match this cast, changing only what differs from `old`.
    ///
    /// Every object has its place and tags before any begin hook runs. Interactive objects come
    /// next, for those that ride on them. An owner comes after its attachments, which it may look for.
    pub fn bring(&mut self, world: &mut World, old: Option<&Self>, sources: &[Source]) -> Result {
        let plan = self.plan;
        let mut failures = Failures::default();
        if !without::INTERACT {
            let is_new = |pack: &&String| old.is_none_or(|old| !old.plan.packs.contains(pack));
            plan.packs.iter().filter(is_new).try_for_each(|pack| world.spawn_pack(pack))?;
            self.choose_ids(world);
        }
        let all = 0..plan.objects.len();
        let is_attachment = |index: &usize| plan.objects[*index].object.is_attachment;
        let owners_last = (all.clone().filter(|it| !is_attachment(it)))
            .flat_map(|owner| plan.below(owner).filter(is_attachment).chain([owner]));
        type Step<'a> =
            fn(&Cast<'a>, &mut World, Entity, usize, Option<(&Cast<'a>, usize)>) -> Result;
        let steps = (all.clone().map(|it| (Self::place as Step<'a>, it)))
            .chain(all.map(|it| (Self::furnish as Step<'a>, it)))
            .chain(owners_last.map(|it| (Self::fill as Step<'a>, it)));
        for (step, index) in steps {
            let was = match sources[index] {
                Source::Absent => continue,
                Source::New => None,
                Source::Kept(was) => old.zip(Some(was)),
            };
            if let Some(entity) = self.living(world, index) {
                let place = plan.objects[index].object.place;
                failures.note(
                    step(self, world, entity, index, was).with_context(|| plan.describe(place)),
                );
            }
        }
        let outcome = failures.finish();
        // An edit that fails is followed by its reverse, and a first spawn is not.
        if outcome.is_ok() || old.is_some() {
            for (nth, resource) in RESOURCES.iter().enumerate() {
                let before = old.and_then(|old| old.plan.resources[nth].as_ref());
                resource.apply(world, before, plan.resources[nth].as_ref(), |data, written| {
                    plan.catalog.merge(plan.catalog.resources[nth], data, written);
                })?;
            }
        }
        outcome
    }

    /// Its parent, transform, tags and switches.
    fn place(
        &self,
        world: &mut World,
        entity: Entity,
        index: usize,
        was: Option<(&Self, usize)>,
    ) -> Result {
        let new = &self.plan.objects[index];
        let old = was.map(|(cast, index)| &cast.plan.objects[index]);
        if let Some(((cast, was), old)) = was.zip(old) {
            let stays = is_player(world, entity);
            if index != 0 && cast.parent(was) != self.parent(index) {
                let set = if stays { World::set_parent_in_place } else { World::set_parent };
                set(world, entity, self.parent(index))?;
            }
            if old.transform != new.transform && !stays {
                let now = world.transform(entity)?;
                let moved = || now.compose(&old.transform.inverse()).compose(&new.transform);
                let transform = if index == 0 { moved() } else { new.transform };
                *world.transform_mut(entity)? =
                    Some(transform).filter(Transform::is_finite).unwrap_or(now);
            }
            if index != 0 && old.key != new.key {
                world.insert(entity, self.mark(index))?;
            }
            for tag in
                old.object.all_tags().filter(|tag| new.object.all_tags().all(|it| it != *tag))
            {
                world.untag(entity, tag)?;
            }
        }
        let is_new = |tag: &&str| old.is_none_or(|old| old.object.all_tags().all(|it| it != *tag));
        new.object.all_tags().filter(is_new).try_for_each(|tag| world.tag(entity, tag))?;
        for (nth, switch) in SWITCHES.iter().enumerate() {
            let now = new.object.switches[nth];
            if now != old.and_then(|old| old.object.switches[nth]) {
                (switch.set)(world, entity, now.unwrap_or(switch.usual))?;
            }
        }
        Ok(())
    }

    /// Its spec, with the ids of the lamps that it switches.
    fn spec(&self, index: usize) -> Option<ObjectSpec> {
        let planned = &self.plan.objects[index];
        let (mut spec, mut targets) =
            (ObjectSpec::clone(planned.object.spec.as_ref()?), planned.targets.iter());
        for part in &planned.object.parts {
            let is_switch = self.plan.catalog.entries[part.entry].role == Some(Role::Switch);
            part.data.each_name(&mut |_| {
                let lamp = targets.next().and_then(|it| self.ids.get(it)).filter(|_| is_switch);
                if let Some((lamp, switch)) = lamp.zip(spec.switches.last_mut()) {
                    switch.controls.push(format!("{lamp}:{LAMP}"));
                }
            });
        }
        Some(spec)
    }

    /// Its `Interactive`.
    fn furnish(
        &self,
        world: &mut World,
        entity: Entity,
        index: usize,
        was: Option<(&Self, usize)>,
    ) -> Result {
        if without::INTERACT {
            return Ok(());
        }
        let spec = self.spec(index);
        if spec == was.and_then(|(cast, index)| cast.spec(index)) {
            return Ok(());
        }
        world.remove::<Interactive>(entity)?;
        let interactive =
            spec.zip(self.ids.get(&index)).map(|(spec, id)| Interactive::new(spec).with_id(id));
        world.insert(entity, interactive)
    }

    /// The saved name and the data of each component, with entities for its names.
    fn components(&self, index: usize) -> Vec<(&'a str, Data)> {
        let planned = &self.plan.objects[index];
        let mut targets = planned.targets.iter().map(|&target| self.entities[target]);
        let parts = planned.object.parts.iter().filter_map(|part| {
            let (entry, data) =
                (&self.plan.catalog.entries[part.entry], part.data.with_entities(&mut targets));
            entry.role.is_none().then_some((entry.name.as_str(), data))
        });
        parts.collect()
    }

    /// Its components. Of one that it has already, only the fields that were edited change.
    fn fill(
        &self,
        world: &mut World,
        entity: Entity,
        index: usize,
        was: Option<(&Self, usize)>,
    ) -> Result {
        let new = self.components(index);
        let old = was.map_or_else(Vec::new, |(cast, index)| cast.components(index));
        let has_moved = was.is_some_and(|(cast, was)| {
            cast.plan.objects[was].transform != self.plan.objects[index].transform
        });
        let mut list = Vec::new();
        for (name, data) in &new {
            // A rider remembers where it started, so one that has moved starts again.
            let before = old.iter().find(|it| it.0 == *name && !(has_moved && *name == ON_PART));
            list.push(match before {
                Some((_, before)) if before == data => continue,
                Some((_, before)) => make(
                    world,
                    name,
                    edited(world, entity, name, before, data).as_ref().unwrap_or(data),
                )
                .or_else(|_| make(world, name, data))?,
                None => make(world, name, data)?,
            });
        }
        // One that is gone may conflict with a new one, or be required until a new one replaces it.
        let gone =
            old.iter().rev().map(|it| it.0).filter(|name| new.iter().all(|it| it.0 != *name));
        let held: Vec<_> = gone.filter(|name| world.remove_named(entity, name).is_err()).collect();
        if !list.is_empty() {
            world.insert(entity, list)?;
        }
        held.into_iter().try_for_each(|name| world.remove_named(entity, name).map(drop))
    }
}

/// The component as it is now, with an edit made to it.
fn edited(world: &World, entity: Entity, name: &str, old: &Data, new: &Data) -> Option<Data> {
    let all = world.component_data::<Data>(entity).ok()?;
    let mut now = all.into_iter().find(|it| it.0 == name)?.1;
    let whole = |written| make(world, name, written).and_then(|it| it.data::<Data>()).ok();
    now.follow(&whole(old)?, &whole(new)?);
    Some(now)
}

fn is_player(world: &World, entity: Entity) -> bool {
    world.has::<FirstPerson>(entity)
        || world.has::<ThirdPerson>(entity)
        || world.has_tag(entity, "player")
}
