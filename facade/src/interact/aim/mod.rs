//! Finding what each interactor would use.

mod nearby;
mod offers;
mod prompt;
mod sight;

use playhouse_components::{Entity, World};
use playhouse_interactables::{
    ActionSpec, ContainerSpec, Gaze, Interaction, InteractionSpec, Refusal, TargetOptions,
};

pub(super) use self::nearby::Nearby;
pub use self::prompt::UsePrompt;
pub(super) use self::prompt::{prompt_of, refusal_of};
use super::eye::eye;
use super::host::WorldHost;
use super::interactor::Interactor;
use super::items;
use super::links::{entity_of, simulation};
use super::offer::{Offer, OfferKind};
use crate::objects::running;

/// A target, by how it was found.
pub(super) enum Target {
    /// Its point is within the cone, or it is getting up from the seat.
    Point(Interaction),
    /// The gaze hits its part or object.
    Surface(Interaction),
    Offer(Offer),
}

pub(super) fn find(world: &mut World, entity: Entity) -> Option<Target> {
    nearby::refresh(world);
    let (me, eye) = (world.try_get::<Interactor>(entity)?, eye(world, entity).ok()?);
    let gaze = Gaze { eye: eye.position, direction: eye.forward() };
    let offer = offers::best(world, entity, me, gaze);
    match (find_interaction(world, entity, me, gaze), offer) {
        (Some(Target::Point(it)), _)
            if offer.is_none_or(|(best, _)| offers::score(me, gaze, it.position) <= best) =>
        {
            Some(putting(world, entity, &it).map_or(Target::Point(it), Target::Offer))
        }
        (_, Some((_, offer))) => Some(Target::Offer(offer)),
        (found, None) => found,
    }
}

/// With an item in hand, an open shelf or an empty slot offers to take it.
fn putting(world: &World, user: Entity, it: &Interaction) -> Option<Offer> {
    items::in_hand(world, user)?;
    let (sim, object) = (simulation(world), it.handle.object());
    let is_shelf =
        |id| sim.member::<ContainerSpec>((object, id)).is_ok_and(|it| it.access.is_none());
    let container = match (&sim.member(it.handle).ok()?.action, it.refusal) {
        (ActionSpec::Take { container, .. }, Some(Refusal::Empty)) => container,
        (ActionSpec::OpenContainer { container }, None) if is_shelf(container) => container,
        _ => return None,
    };
    let kind = OfferKind::Put(sim.find((object, container)).ok()?);
    Some(Offer { object: entity_of(world, object)?, kind, position: it.position })
}

fn find_interaction(world: &World, entity: Entity, me: &Interactor, gaze: Gaze) -> Option<Target> {
    let (sim, host) = (simulation(world), WorldHost::for_user(world, entity));
    let options =
        TargetOptions::new().reach(me.reach).cone(me.cone).actor(&me.actor).include_unavailable();
    let has_prompt =
        |it: &Interaction| matches!(it.refusal, None | Some(Refusal::Locked | Refusal::Unmet));
    let is_in_sight = |it: &Interaction, seen_into: &[_]| {
        entity_of(world, it.handle.object()).is_some_and(|object| {
            sight::is_in_sight(world, entity, gaze.eye, (object, it.position), seen_into)
        })
    };

    // A point may lie inside another object's collider, as a valve does in its cabinet.
    let sees_point = |it: &Interaction| {
        (has_prompt(it) || putting(world, entity, it).is_some())
            && is_in_sight(it, &[gaze.eye, it.position])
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
    let sees_surface = |it: &Interaction| has_prompt(it) && is_in_sight(it, &[gaze.eye]);
    sim.target_surface_with(gaze, &options.filter(&sees_surface), &host).map(Target::Surface)
}

pub(super) fn update(world: &mut World) {
    for entity in running::<Interactor>(world) {
        let target = find(world, entity);
        if let Some(me) = world.try_get_mut::<Interactor>(entity) {
            (me.target, me.surface_target, me.offer) = match target {
                Some(Target::Point(target)) => (Some(target), None, None),
                Some(Target::Surface(target)) => (None, Some(target), None),
                Some(Target::Offer(offer)) => (None, None, Some(offer)),
                None => (None, None, None),
            };
        }
    }
}
