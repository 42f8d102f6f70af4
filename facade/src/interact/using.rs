//! Using targets, and telling interactors and objects what came of it.

use std::ops::Range;

use playhouse_components::{Entity, Result, World};
use playhouse_interactables::{InteractEvent, Interactables, Interaction, Refusal};
use playhouse_kernel::Failures;

use super::host::WorldHost;
use super::interactor::Interactor;
use super::inventory::Inventory;
use super::links::{entity_of, simulation, simulation_mut};
use super::targeting::{self, Target};
use super::{lock, player, seating};
use crate::GameExt;
use crate::objects::running;

/// Who caused each stretch of the simulation's queue of events, this frame. A message does not say.
#[derive(Default)]
pub(super) struct Causes(Vec<(Range<usize>, Entity)>);

/// Uses the target of each interactor that asks to.
pub(super) fn use_targets(world: &mut World, dt: f32, causes: &mut Causes) -> Result {
    let player = player::find(world);
    for entity in running::<Interactor>(world) {
        let action = world.get::<Interactor>(entity)?.action.as_str();
        let pressed = player::reads_input(world, player, entity) && world.input().pressed(action);
        let me = world.get_mut::<Interactor>(entity)?;
        me.age_message(dt);
        if std::mem::take(&mut me.requested) || pressed {
            let (actor, first_event) = (me.actor.clone(), simulation(world).events().len());
            match targeting::find(world, entity) {
                Some(Target::Point(it) | Target::Surface(it)) => {
                    use_as(world, entity, &actor, &it)?
                }
                None => _ = simulation_mut(world).stand(&actor),
            }
            causes.0.push((first_event..simulation(world).events().len(), entity));
        }
    }
    Ok(())
}

fn use_as(world: &mut World, user: Entity, actor: &str, target: &Interaction) -> Result {
    if target.refusal == Some(Refusal::Locked)
        && let Some(object) = entity_of(world, target.handle.object())
    {
        // The game may have changed the key since the lock was added.
        lock::warn_if_mistaken(world, object);
    }
    world.with_resource(|world, sim: &mut Interactables| {
        match sim.act_with(target.handle, actor, &WorldHost::for_user(world, user)) {
            // A refusal is no failure: the user gets a message about it.
            Err(error) if error.refusal().is_none() => Err(error.into()),
            _ => Ok(()),
        }
    })
}

/// Emits each queued event at its object, or on the world if it has none.
pub(super) fn emit_events(world: &mut World, causes: &Causes) -> Result {
    let mut failures = Failures::default();
    for (index, event) in simulation_mut(world).drain_events().into_iter().enumerate() {
        let user = causes.0.iter().find(|(events, _)| events.contains(&index)).map(|it| it.1);
        deliver(world, &event, user);
        let object = event.object().and_then(|id| simulation(world).get(id));
        failures.note(match object.and_then(|object| entity_of(world, object.handle())) {
            Some(entity) => world.emit_at(entity, event),
            None => world.emit(event),
        });
    }
    failures.finish()
}

/// Gives a message or a pickup to the interactor that caused it. A message that none caused, as
/// of a power cut, goes to all.
fn deliver(world: &mut World, event: &InteractEvent, user: Option<Entity>) {
    let is_concerned = |entity| user.is_none_or(|user| user == entity);
    match event {
        InteractEvent::Message { text, .. } => {
            let all = world.query::<(Entity, &mut Interactor)>().into_iter();
            all.filter(|(entity, _)| is_concerned(*entity)).for_each(|(_, me)| me.say(text));
        }
        InteractEvent::Pickup { actor, stack, .. } => {
            let mut all = world.query::<(Entity, &Interactor, &mut Inventory)>().into_iter();
            if let Some((.., bag)) =
                all.find(|(entity, me, _)| is_concerned(*entity) && me.actor == *actor)
            {
                bag.add(stack.clone());
            }
        }
        _ => {}
    }
}

/// Holds each interactor on the seat that the simulation gives it, or gets it up.
pub(super) fn update_sitters(world: &mut World) -> Result {
    for entity in running::<Interactor>(world) {
        let me = world.get::<Interactor>(entity)?;
        let (was, seat) = (me.seated, simulation(world).seat_of(&me.actor));
        if was.is_some() || seat.is_some() {
            let now = seating::update(world, entity, was, seat.as_ref())?;
            world.get_mut::<Interactor>(entity)?.seated = now;
        }
    }
    Ok(())
}
