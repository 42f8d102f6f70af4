//! Keeping a mesh for each size of agent equal to the level.
//!
//! The meshes follow from the state as it is now, whatever came before, so they are not saved. After
//! a load or a rewind everything is compared with what they hold, and only differences are baked.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

use playhouse_collision::{Character, Collider, ColliderShape, CollisionFilter, CollisionWorld};
use playhouse_components::{Change, Component, Entity, Result, Watcher, World};
use playhouse_kernel::PluginExt;
use playhouse_math::{Aabb, Transform};
use playhouse_navigation::{Gate, Link, NavError, NavMesh, NavSettings, Solid};

use super::doors;
use super::links::LinkKind;
use super::place::Place;
use super::{NavAgent, NavIgnore, NavLink};
use crate::interact::{InteractExt, Interactive, OnPart, UseExt};
use crate::objects::lineage;
use crate::physics;

/// How many sizes of agent keep their meshes. Beyond that the oldest is dropped.
const MOST_MESHES: usize = 32;

#[derive(Clone)]
enum Thing {
    Solid(Solid),
    Gate(Gate),
    Link(Link),
}

#[derive(Default)]
pub(super) struct Survey {
    started: bool,
    objects: Watcher<Interactive>,
    links: Watcher<NavLink>,
    ignored: Watcher<NavIgnore>,
    agents: Watcher<NavAgent>,
    /// The entities whose colliders, and those under them, are left off the map.
    left_off: BTreeSet<Entity>,
    /// What each solid was made from.
    colliders: BTreeMap<Entity, (Collider, Transform)>,
    /// The gates of each interactive object.
    gates: BTreeMap<Entity, Vec<Place>>,
    things: BTreeMap<Place, Thing>,
    pub meshes: Vec<NavMesh<Place>>,
}

/// Forgets every mesh.
pub(super) fn reset(world: &mut World) -> Result {
    world.insert_resource(Mutex::new(Survey::default()));
    Ok(())
}

/// Runs `work` on the survey and the collision world as the level is now. It must run none of the
/// game's code.
pub(super) fn with_survey<T>(
    world: &World,
    work: impl FnOnce(&mut Survey, &CollisionWorld<Entity>) -> Result<T>,
) -> Result<T> {
    let mut survey: MutexGuard<'_, Survey> =
        world.resource::<Mutex<Survey>>()?.lock().unwrap_or_else(PoisonError::into_inner);
    let changed = physics::take_changed_colliders(world);
    let collision = physics::current(world).ok_or("this world has no physics; use an engine's")?;
    survey.catch_up(world, &collision, changed);
    work(&mut survey, &collision)
}

/// The mesh settings for a character. Sizes are rounded up, so that similar ones share a mesh.
pub(super) fn settings_for(character: &Character, detail: u8) -> NavSettings {
    let round_up = |size: f32, parts: f32| (size * parts - 1e-3).ceil().max(1.0) / parts;
    let height = character.height + 2.0 * character.radius;
    NavSettings::new(round_up(character.radius, 20.0), round_up(height, 10.0))
        .step_height(character.step_height)
        .max_slope(character.max_slope)
        .detail(detail)
}

fn poll<T: Component>(watcher: &mut Watcher<T>, world: &World) -> BTreeSet<Entity> {
    let mut changed = BTreeSet::new();
    watcher.poll(world, |(Change::Added(it, _) | Change::Changed(it, _) | Change::Removed(it))| {
        changed.insert(it);
    });
    changed
}

/// Whether an entity is left off the map, or is part of one that is.
pub(super) fn is_off_the_map(world: &World, entity: Entity) -> bool {
    lineage(world, entity).any(|it| is_left_off(world, it))
}

/// Whether an entity goes where it likes, or is marked to be left off the map.
fn is_left_off(world: &World, entity: Entity) -> bool {
    crate::objects::travel::walks(world, entity)
        || world.is_component_enabled::<NavIgnore>(entity)
        || world.try_get::<NavLink>(entity).is_some_and(|link| link.kind == LinkKind::Lift)
}

impl Survey {
    /// The mesh for these settings, which is made if there is none.
    pub fn mesh(&mut self, settings: &NavSettings) -> Result<&NavMesh<Place>, NavError> {
        if let Some(index) = self.meshes.iter().position(|mesh| mesh.settings() == settings) {
            return Ok(&self.meshes[index]);
        }
        let mut mesh = NavMesh::new(*settings)?;
        self.things.iter().try_for_each(|(&place, thing)| insert(&mut mesh, place, thing))?;
        if self.meshes.len() == MOST_MESHES {
            self.meshes.remove(0);
        }
        self.meshes.push(mesh);
        Ok(&self.meshes[self.meshes.len() - 1])
    }

    fn catch_up(
        &mut self,
        world: &World,
        collision: &CollisionWorld<Entity>,
        changed: Option<BTreeSet<Entity>>,
    ) {
        let started = std::mem::replace(&mut self.started, true);
        let mut changed = changed.filter(|_| started).unwrap_or_else(|| {
            let now = collision.colliders().into_iter().flat_map(|it| [it.collider, it.owner]);
            now.chain(self.colliders.keys().chain(&self.left_off).copied()).collect()
        });
        for entity in poll(&mut self.links, world) {
            self.update_link(world, entity);
            changed.insert(entity);
        }
        changed.append(&mut poll(&mut self.ignored, world));
        let mut objects = poll(&mut self.objects, world);
        for entity in changed {
            let left_off = is_left_off(world, entity);
            let flipped =
                if left_off { self.left_off.insert(entity) } else { self.left_off.remove(&entity) };
            if flipped {
                world.descendants(entity).for_each(|it| self.update_solid(world, collision, it));
                let family = world.descendants(entity).chain([entity]);
                objects.extend(family.filter(|&it| world.has::<Interactive>(it)));
            }
            self.update_solid(world, collision, entity);
        }

        // An entity hears of a change to its object only in the interactive objects' own stage.
        objects.extend(world.interactables().changed().filter_map(|it| world.interactive(it).ok()));
        objects.into_iter().for_each(|entity| self.update_gates(world, entity));
        poll(&mut self.agents, world).into_iter().for_each(|it| self.update_obstacles(world, it));
    }

    fn update_obstacles(&mut self, world: &World, agent: Entity) {
        let obstacles = world.try_get::<NavAgent>(agent).map_or(&[][..], |it| &it.trip.obstacles);
        let place = Place::Obstacles(agent);
        if !obstacles.is_empty() || self.things.contains_key(&place) {
            let add = |gate: Gate, it: &Aabb| gate.and(it.size(), Transform::at(it.center()));
            let gate = obstacles.iter().fold(Gate::default(), add);
            self.set(world, place, (!obstacles.is_empty()).then_some(Thing::Gate(gate)));
        }
    }

    fn update_solid(&mut self, world: &World, collision: &CollisionWorld<Entity>, entity: Entity) {
        // A pack's own moving boxes are gates instead.
        let is_leaf = || {
            world.part_of(entity).is_some()
                && !lineage(world, entity).any(|it| world.has::<OnPart>(it))
        };
        let counts = !is_off_the_map(world, entity)
            && collision.matches(entity, &CollisionFilter::new().solid_only())
            && !is_leaf();
        let now = collision.collider(entity).zip(collision.transform(entity)).filter(|_| counts);
        if now == self.colliders.get(&entity).map(|(collider, place)| (collider, *place)) {
            return;
        }
        self.colliders.remove(&entity);
        let solid = now.map(|(collider, place)| {
            self.colliders.insert(entity, (collider.clone(), place));
            match collider.shape {
                ColliderShape::TriangleMesh(_) => Solid::surface(collision.triangles(entity)),
                _ => Solid::convex(collision.triangles(entity)),
            }
        });
        self.set(world, Place::Solid(entity), solid.map(Thing::Solid));
    }

    fn update_link(&mut self, world: &World, entity: Entity) {
        let is_sound = |link: &&NavLink| {
            link.validate().map_err(|error| warn_of_ignoring(world, entity, &error)).is_ok()
        };
        let link = world.try_get::<NavLink>(entity).filter(is_sound);
        self.set(world, Place::Link(entity), link.map(|it| Thing::Link(it.on_mesh())));
    }

    fn update_gates(&mut self, world: &World, object: Entity) {
        let gates =
            if is_off_the_map(world, object) { Vec::new() } else { doors::gates(world, object) };
        let places: Vec<_> = gates.iter().map(|it| it.0).collect();
        for old in self.gates.remove(&object).into_iter().flatten() {
            if !places.contains(&old) {
                self.set(world, old, None);
            }
        }
        gates.into_iter().for_each(|(place, gate)| self.set(world, place, Some(Thing::Gate(gate))));
        if !places.is_empty() {
            self.gates.insert(object, places);
        }
    }

    /// Puts a thing on every mesh, or takes it off. One that a mesh would refuse is left off.
    fn set(&mut self, world: &World, place: Place, thing: Option<Thing>) {
        let accepted = |thing: &Thing| {
            let mut trial = NavMesh::new(NavSettings::new(100.0, 100.0))?;
            insert(self.meshes.first_mut().unwrap_or(&mut trial), place, thing)?;
            self.meshes.iter_mut().skip(1).try_for_each(|mesh| insert(mesh, place, thing))
        };
        match thing.as_ref().map(accepted).zip(thing) {
            Some((Ok(()), thing)) => return drop(self.things.insert(place, thing)),
            Some((Err(error), _)) => warn_of_ignoring(world, place.entity(), &error),
            None => {}
        }
        self.things.remove(&place);
        self.meshes.iter_mut().for_each(|mesh| _ = mesh.remove(place));
    }
}

fn warn_of_ignoring(world: &World, entity: Entity, why: &dyn std::fmt::Display) {
    world.warn_once(format_args!("agents ignore {}: {why}", world.describe(entity)));
}

fn insert(mesh: &mut NavMesh<Place>, place: Place, thing: &Thing) -> Result<(), NavError> {
    match thing {
        Thing::Solid(solid) => mesh.insert_solid(place, solid.clone()),
        Thing::Gate(gate) => mesh.insert_gate(place, gate.clone()),
        Thing::Link(link) => mesh.insert_link(place, *link),
    }
}

pub(crate) fn tiles_baked(world: &World) -> u64 {
    let survey = world.try_resource::<Mutex<Survey>>().and_then(|it| it.lock().ok());
    survey.map_or(0, |it| it.meshes.iter().map(NavMesh::tiles_baked).sum())
}
