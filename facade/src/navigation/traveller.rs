//! One agent's view of the level in one frame, and what it decides to do.

use playhouse_collision::{Character, CollisionWorld};
use playhouse_components::{Entity, World};
use playhouse_interactables::{InteractionSpec, MemberHandle};
use playhouse_math::{UP, Vec3, vec3};
use playhouse_navigation::{NavMesh, NavQuery, NavSettings, Passage};

use super::doors::DoorState;
use super::place::{Door, Place};
use super::{NavAgent, NavFailure, NavLiftCalled, NavLink};
use crate::interact::UseExt;

/// How many metres further an agent would walk to avoid opening a door, or waiting for one.
const CLOSED_DOOR: f32 = 3.0;
const OPENING_DOOR: f32 = 0.5;

/// What an agent knows. Deciding only reads the world, so all agents see the same one.
pub(super) struct Traveller<'a> {
    pub world: &'a World,
    pub collision: &'a CollisionWorld<Entity>,
    pub mesh: &'a NavMesh<Place>,
    pub entity: Entity,
    /// Its options. Its trip is the one that the frame began with.
    pub agent: &'a NavAgent,
    pub character: &'a Character,
    pub feet: Vec3,
}

/// What an agent does in this frame.
#[derive(Default)]
pub(super) struct Intent {
    pub velocity: Vec3,
    /// The metres that it has left to walk, if it may swerve around others on the way.
    pub may_swerve: Option<f32>,
    /// A point to look at while it stands.
    pub face: Option<Vec3>,
    pub launch: Option<Vec3>,
    pub act: Option<Act>,
}

/// What may run the game's code, and so waits until every agent has decided.
pub(super) enum Act {
    Arrive,
    Fail(NavFailure),
    Open(Door, MemberHandle<InteractionSpec>),
    /// Uses what it was sent to, and then arrives or fails.
    Use(MemberHandle<InteractionSpec>),
    CallLift(Entity, NavLiftCalled),
}

/// Where an object stands: the bottom of its character, or else its position.
pub(super) fn feet_of(world: &World, entity: Entity) -> Option<Vec3> {
    let drop = world.try_get::<Character>(entity).map_or(0.0, |it| it.height / 2.0 + it.radius);
    Some(world.world_transform(entity).ok()?.position - UP * drop)
}

/// A vector without its height.
pub(super) fn level(vector: Vec3) -> Vec3 {
    vec3(vector.x, 0.0, vector.z)
}

impl Traveller<'_> {
    pub fn size(&self) -> &NavSettings {
        self.mesh.settings()
    }

    /// How this agent finds a door or a link now.
    pub fn passage(&self, place: Place) -> Passage {
        let world = self.world;
        match place {
            Place::Solid(_) => Passage::Shut,
            Place::Obstacles(agent) if agent == self.entity => Passage::Shut,
            Place::Obstacles(_) => Passage::Open,
            Place::Link(link) => {
                let is_open = self.agent.takes_links && world.is_component_enabled::<NavLink>(link);
                let link =
                    world.try_get::<NavLink>(link).filter(|_| is_open && world.is_enabled(link));
                link.map_or(Passage::Shut, |link| Passage::Priced(link.cost))
            }
            Place::OpenLeaf(door) | Place::Doorway(door) if !world.is_enabled(door.object) => {
                Passage::Open
            }
            Place::OpenLeaf(door) if door.state(world) == Some(DoorState::Open) => Passage::Shut,
            Place::OpenLeaf(_) => Passage::Open,
            Place::Doorway(door) => match door.state(world).zip(door.part(world)) {
                None | Some((DoorState::Open, _)) => Passage::Open,
                Some((DoorState::Opening, _)) => Passage::Priced(OPENING_DOOR),
                Some((DoorState::Closed, part)) => {
                    let can = self.agent.opens_doors
                        && world.can_open(self.entity, part).unwrap_or(false);
                    if can { Passage::Priced(CLOSED_DOOR) } else { Passage::Shut }
                }
            },
        }
    }

    /// The mesh as this agent finds it, without the doors and links that it shuns.
    pub fn query<'q>(&'q self, shunned: &'q [Place]) -> NavQuery<'q, Place> {
        self.mesh
            .query(move |it| if shunned.contains(&it) { Passage::Shut } else { self.passage(it) })
    }

    /// The velocity that heads for a point at its own speed, and does not pass it in `dt` seconds.
    pub fn towards(&self, point: Vec3, dt: f32) -> Vec3 {
        let way = level(point - self.feet) / dt;
        if way.norm() > self.agent.speed { way.normalize() * self.agent.speed } else { way }
    }

    /// Whether it is within `distance` of a point, and on the same storey.
    pub fn is_at(&self, point: Vec3, distance: f32) -> bool {
        let offset = point - self.feet;
        offset.xz().norm() <= distance && offset.y.abs() < self.size().height * 0.75
    }
}
