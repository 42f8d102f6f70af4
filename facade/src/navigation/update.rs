//! The agents' stage: all decide, then all make room for each other, and then all act.

use std::f32::consts::{PI, TAU};

use playhouse_collision::{Character, CollisionWorld};
use playhouse_components::{Context, Enabled, Entity, Result, World};
use playhouse_kernel::Failures;
use playhouse_math::{FORWARD, UP, Vec3, axis_angle, float};
use playhouse_navigation::{Walker, avoid};
use playhouse_stats::Knockback;

use super::doors::DoorState;
use super::survey::{Survey, settings_for, with_survey};
use super::traveller::{Act, Intent, Traveller, feet_of};
use super::trip::Trip;
use super::{NavAgent, NavArrived, NavFailed, NavFailure, NavStatus};
use crate::interact::UseExt;
use crate::objects::nearby::{Nearby, Spot, flat, origin};
use crate::objects::{busy, is_switched_on, put, with_cache};

/// How many seconds of a swerve must stay on the mesh.
const SWERVE_SECONDS: f32 = 0.25;
/// With no more characters than this for each busy agent, it is quicker to take them all.
const FEW: usize = 16;
/// More than the room between two walkers within which one minds the other, in metres.
const MINDED: f32 = 3.0;

struct Decision {
    entity: Entity,
    trip: Trip,
    intent: Intent,
}

pub(super) fn update(world: &mut World, dt: f32) -> Result {
    let mut failures = Failures::default();
    let agents = busy(world, |world, it, agent: &NavAgent| {
        agent.trip.driving || agent.trip.is_busy() && is_switched_on::<NavAgent>(world, it)
    });
    let mut busy = agents.clone();
    busy.retain(|&it| {
        world.is_active(it)
            && world.is_component_enabled::<NavAgent>(it)
            && world.try_get::<NavAgent>(it).is_some_and(|agent| agent.trip.is_busy())
            && world.is_component_enabled::<Character>(it)
            && !world.has::<Knockback>(it)
    });
    halt_disabled(world, agents);
    if busy.is_empty() || dt < 1e-6 {
        return Ok(());
    }

    let crowd = crowd_around(world, &busy);
    let decisions = with_survey(world, |survey, collision| {
        let mut decisions = Vec::with_capacity(busy.len());
        for entity in busy {
            let decided = with_traveller(world, survey, collision, entity, |me| {
                let mut trip = me.agent.trip.clone();
                Decision { entity, intent: me.decide(&mut trip, dt), trip }
            });
            decisions.push(decided.unwrap_or_else(|error| {
                failures.note(Err(
                    error.context(format!("the NavAgent of {}", world.describe(entity)))
                ));
                // Dropping the order keeps a bad number from failing every later frame too.
                Decision { entity, trip: Trip::default(), intent: Intent::default() }
            }));
        }
        make_room(world, survey, collision, &crowd, &mut decisions);
        Ok(decisions)
    })?;

    let mut acts = Vec::new();
    for Decision { entity, trip, mut intent } in decisions {
        acts.extend(intent.act.take().map(|act| (entity, act)));
        failures.note(drive(world, entity, trip, &intent, dt));
    }
    for (entity, act) in acts {
        if world.has::<NavAgent>(entity) {
            failures.note(perform(world, entity, act).with_context(|| world.describe(entity)));
        }
    }
    failures.finish()
}

/// Stops the characters whose agents were disabled in mid stride.
fn halt_disabled(world: &mut World, mut agents: Vec<Entity>) {
    agents.retain(|&it| {
        !world.is_component_enabled::<NavAgent>(it)
            && world.try_get::<NavAgent>(it).is_some_and(|agent| agent.trip.driving)
    });
    for entity in agents {
        crate::objects::travel::halt(world, entity);
        if let Some(agent) = world.try_get_mut::<NavAgent>(entity) {
            agent.trip.driving = false;
        }
    }
}

/// Runs `work` on an agent's view of the level.
pub(super) fn with_traveller<T>(
    world: &World,
    survey: &mut Survey,
    collision: &CollisionWorld<Entity>,
    entity: Entity,
    work: impl FnOnce(&Traveller<'_>) -> T,
) -> Result<T> {
    let (agent, character) = (world.get::<NavAgent>(entity)?, world.get::<Character>(entity)?);
    agent.validate()?;
    let mesh = survey.mesh(&settings_for(character, agent.detail))?;
    let feet = feet_of(world, entity).context("it has no position")?;
    Ok(work(&Traveller { world, collision, mesh, entity, agent, character, feet }))
}

/// The enabled characters in order, or where most are idle, those that `agents` could mind.
fn crowd_around(world: &mut World, agents: &[Entity]) -> Vec<Entity> {
    if world.count::<Character>() <= FEW * agents.len() {
        let all = world.query_ref::<Entity>().with::<Character>().filter::<Enabled<Character>>();
        let mut crowd: Vec<_> = all.into_iter().collect();
        crowd.sort_unstable();
        return crowd;
    }
    with_cache(world, |world, characters: &mut Nearby<Character, 8>| {
        characters.catch_up(world, |it, character, matrix| {
            let spot = Spot { point: flat(origin(matrix)), reach: character.radius };
            world.is_component_enabled::<Character>(it).then_some(spot)
        });
        let reach = MINDED + 2.0 * characters.furthest().min(1e3);
        let places = agents.iter().filter_map(|&it| feet_of(world, it));
        let mut crowd: Vec<_> = places.flat_map(|it| characters.around(flat(it), reach)).collect();
        crowd.sort_unstable();
        crowd.dedup();
        crowd
    })
}

/// Bends the agents' velocities around each other, other characters and loose bodies.
fn make_room(
    world: &World,
    survey: &mut Survey,
    collision: &CollisionWorld<Entity>,
    crowd: &[Entity],
    decisions: &mut [Decision],
) {
    if decisions.iter().all(|it| it.intent.may_swerve.is_none()) {
        return;
    }
    let characters: Vec<_> =
        crowd.iter().filter_map(|&it| Some((it, world.try_get::<Character>(it)?))).collect();
    let (mut walkers, mut steered) = (Vec::new(), Vec::new());
    for &(entity, character) in &characters {
        let feet = feet_of(world, entity).unwrap_or_default();
        let height = character.height + 2.0 * character.radius;
        let mut walker = Walker::new(feet, character.radius, height).velocity(character.velocity());
        if let Ok(index) = decisions.binary_search_by_key(&entity, |it| it.entity)
            && let Intent { velocity, may_swerve: Some(left), .. } = decisions[index].intent
        {
            walker = walker.wanted(velocity).distance_left(left);
            steered.push((walkers.len(), index));
        }
        walkers.push(walker);
    }
    #[cfg(feature = "dynamics")]
    {
        let bodies = loose_bodies(collision, steered.iter().map(|&(it, _)| walkers[it].position));
        walkers.extend(bodies);
    }

    let velocities = avoid(&walkers, |index, velocity| {
        let stays_on_mesh = |me: &Traveller<'_>| {
            me.query(&[]).is_clear(me.feet, me.feet + velocity * SWERVE_SECONDS)
        };
        with_traveller(world, survey, collision, characters[index].0, stays_on_mesh)
            .unwrap_or(false)
    });
    for (walker, decision) in steered {
        decisions[decision].intent.velocity = velocities[walker];
    }
}

/// The colliders of the dynamic bodies near these points that are too high to step over, and small
/// enough to count as round.
#[cfg(feature = "dynamics")]
fn loose_bodies(
    collision: &CollisionWorld<Entity>,
    points: impl Iterator<Item = Vec3>,
) -> Vec<Walker> {
    use playhouse_collision::{BodyKind, ColliderRef, ColliderShape, CollisionFilter};

    /// How far an agent looks for them, and the largest radius of one, in metres.
    const WITHIN: f32 = 2.5;
    const WIDEST: f32 = 1.5;
    if collision.bodies().next().is_none() {
        return Vec::new();
    }
    let is_loose = |it: ColliderRef<Entity>| {
        collision.body(it.owner).is_some_and(|body| body.kind == BodyKind::Dynamic)
    };
    let (around, loose) =
        (ColliderShape::sphere(WITHIN), CollisionFilter::new().solid_only().matching(is_loose));
    let near = points.flat_map(|point| collision.overlap_shape(&around, point, &loose));
    let near: std::collections::BTreeSet<_> = near.map(|it| it.collider).collect();
    let step = Character::default().step_height;
    let walker = |collider| {
        let bounds = collision.bounds(collider)?;
        let (radius, height) = (bounds.half_size().xz().norm() * 0.9, bounds.size().y);
        let feet = bounds.center() - UP * (height / 2.0);
        (height > step && radius <= WIDEST).then(|| Walker::new(feet, radius, height))
    };
    near.into_iter().filter_map(walker).collect()
}

fn drive(world: &mut World, entity: Entity, mut trip: Trip, intent: &Intent, dt: f32) -> Result {
    let character = world.get_mut::<Character>(entity)?;
    character.walk(intent.velocity);
    if let Some(launch) = intent.launch {
        character.launch(launch);
    }
    trip.driving = intent.velocity != Vec3::zeros();
    let agent = world.get_mut::<NavAgent>(entity)?;
    agent.trip = trip;

    let most = agent.turn_speed * dt;
    let mut place = world.world_transform(entity)?;
    let way = intent.face.map_or(intent.velocity, |point| point - place.position);
    if most > 0.0 && way.xz().norm() > 1e-3 {
        let yaw = |way: Vec3| float::atan2(-way.x, -way.z);
        let turn = (yaw(way) - yaw(place.rotation * FORWARD) + PI).rem_euclid(TAU) - PI;
        if turn.abs() > 1e-4 {
            place.rotation = axis_angle(UP, turn.clamp(-most, most)) * place.rotation;
            place.rotation.renormalize();
            put(world, entity, &place)?;
        }
    }
    Ok(())
}

fn perform(world: &mut World, entity: Entity, act: Act) -> Result {
    let position = feet_of(world, entity).unwrap_or_default();
    match act {
        Act::Arrive => world.emit_at(entity, NavArrived { position }),
        Act::Fail(reason) => world.emit_at(entity, NavFailed { reason }),
        Act::CallLift(lift, call) if world.is_alive(lift) => world.emit_at(lift, call),
        Act::CallLift(..) => Ok(()),
        // Another agent may have opened it in this very frame, and a second use would close it.
        Act::Open(door, opener) if door.state(world) == Some(DoorState::Closed) => {
            world.use_interaction(entity, opener).map(drop)
        }
        Act::Open(..) => Ok(()),
        Act::Use(interaction) => {
            let failure = match world.interaction_for(entity, interaction) {
                Ok(_) => world.use_interaction(entity, interaction)?.map(NavFailure::Refused),
                Err(_) => Some(NavFailure::TargetGone),
            };
            let Some(agent) = world.try_get_mut::<NavAgent>(entity) else { return Ok(()) };
            // A handler of the use may have given it another order.
            if let Some(reason) = failure.filter(|_| agent.trip.order.is_none()) {
                agent.trip.status = NavStatus::Failed(reason);
            }
            perform(world, entity, failure.map_or(Act::Arrive, Act::Fail))
        }
    }
}
