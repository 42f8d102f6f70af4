//! Finding what each interactor would use.

use playhouse_components::{Entity, World};
use playhouse_interactables::{
    ActionSpec, Gaze, Interaction, InteractionSpec, Refusal, TargetOptions,
};

use super::host::WorldHost;
use super::interactor::Interactor;
use super::links::simulation;
use super::sight::{self, is_in_sight};
use crate::objects::running;

/// A target, by how it was found.
pub(super) enum Target {
    /// Its point is within the cone, or it is getting up from the seat.
    Point(Interaction),
    /// The gaze hits its part or object.
    Surface(Interaction),
}

pub(super) fn find(world: &World, entity: Entity) -> Option<Target> {
    let (me, eye) = (world.try_get::<Interactor>(entity)?, sight::eye(world, entity).ok()?);
    let (sim, host) = (simulation(world), WorldHost::for_user(world, entity));
    let gaze = Gaze { eye: eye.position, direction: eye.forward() };
    let options =
        TargetOptions::new().reach(me.reach).cone(me.cone).actor(&me.actor).include_unavailable();
    let has_prompt = |it: &Interaction| matches!(it.refusal, None | Some(Refusal::Locked));

    // A point may lie inside another object's collider, as a valve does in its cabinet.
    let sees_point = |it: &Interaction| {
        has_prompt(it) && is_in_sight(world, entity, gaze.eye, it, &[gaze.eye, it.position])
    };
    if let Some(target) = sim.target_with(gaze, &options.filter(&sees_point), &host) {
        return Some(Target::Point(target));
    }
    if let Some(seat) = sim.seat_of(&me.actor).map(|sitting| sitting.seat) {
        let (object, id) = (sim.get(seat.object())?, &sim.member(seat).ok()?.id);
        let gets_up =
            |spec: &InteractionSpec| matches!(&spec.action, ActionSpec::Sit { seat } if seat == id);
        let index = object.interactions().iter().position(gets_up)?;
        return sim
            .interaction_with((object.handle(), index), &me.actor, &host)
            .ok()
            .map(Target::Point);
    }
    let sees_surface =
        |it: &Interaction| has_prompt(it) && is_in_sight(world, entity, gaze.eye, it, &[gaze.eye]);
    sim.target_surface_with(gaze, &options.filter(&sees_surface), &host).map(Target::Surface)
}

pub(super) fn update(world: &mut World) {
    for entity in running::<Interactor>(world) {
        let target = find(world, entity);
        if let Some(me) = world.try_get_mut::<Interactor>(entity) {
            (me.target, me.surface_target) = match target {
                Some(Target::Point(target)) => (Some(target), None),
                Some(Target::Surface(target)) => (None, Some(target)),
                None => (None, None),
            };
        }
    }
}
