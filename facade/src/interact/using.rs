//! Using targets, and telling interactors and objects what came of it.

use std::ops::Range;

use playhouse_components::{Entity, Result, World};
use playhouse_interactables::{
    ContainerSpec, Interactables, Interaction, KeypadSpec, MemberHandle, MemberKey, Outcome,
    Refusal,
};
use playhouse_kernel::Failures;

use super::actors::actor_name;
use super::aim::{self, Target};
#[cfg(feature = "dynamics")]
use super::carry;
use super::delivery::deliver;
use super::host::{WorldHost, is_locked_for};
use super::interactor::Interactor;
use super::links::{entity_of, simulation, simulation_mut};
use super::offer::{Offer, OfferKind};
use super::usable::Used;
use super::{items, keypad, lock, player, seating};
use crate::objects::running;

/// What has been used since the simulation's events were last emitted.
#[derive(Default)]
pub(super) struct Uses {
    /// Who caused each stretch of the simulation's queue of events. A message does not say.
    causes: Vec<(Range<usize>, Entity)>,
    used: Vec<Used>,
    /// Each user who took up an offer, or who had nothing to use. These run the game's handlers,
    /// and so wait until the queue has been emptied.
    offers: Vec<(Entity, Option<Offer>)>,
}

impl Uses {
    /// Runs `work`, and credits the events that it queues to `user`.
    fn credit<T>(
        &mut self,
        world: &mut World,
        user: Entity,
        work: impl FnOnce(&mut World) -> T,
    ) -> T {
        let first = simulation(world).events().len();
        let outcome = work(world);
        self.causes.push((first..simulation(world).events().len(), user));
        outcome
    }

    fn act(
        &mut self,
        world: &mut World,
        user: Entity,
        it: &Interaction,
    ) -> Result<Option<Refusal>> {
        let (actor, object) = (actor_name(world, user)?, entity_of(world, it.handle.object()));
        if let Some(object) = object.filter(|_| it.refusal == Some(Refusal::Locked)) {
            // The game may have changed the key since the lock was added.
            lock::warn_if_mistaken(world, object);
        }
        let outcome = self.credit(world, user, |world| {
            world.with_resource(|world, sim: &mut Interactables| {
                Ok(sim.act_with(it.handle, &actor, &WorldHost::for_user(world, user)))
            })
        })?;
        match outcome {
            // A refusal is no failure: the user gets a message about it.
            Err(error) => error.refusal().map(Some).ok_or_else(|| error.into()),
            Ok(outcome) => {
                if let Outcome::Keypad(keypad) = outcome
                    && player::listeners(world).contains(&user)
                {
                    keypad::open(world, user, (keypad, it.position))?;
                }
                let interaction = Some(it.id.clone());
                self.used.extend(object.map(|object| Used { user, object, interaction }));
                Ok(None)
            }
        }
    }
}

/// Uses the target of each interactor that asks to.
pub(super) fn use_targets(world: &mut World, dt: f32, uses: &mut Uses) -> Result {
    let listeners = player::listeners(world);
    for user in running::<Interactor>(world) {
        let action = world.get::<Interactor>(user)?.action.as_str();
        let pressed = listeners.contains(&user) && player::input(world, user).pressed(action);
        let me = world.get_mut::<Interactor>(user)?;
        me.age_message(dt);
        let asks = std::mem::take(&mut me.requested) || pressed;
        if let Some(typing) = me.typing {
            uses.credit(world, user, |world| keypad::work(world, user, typing))?;
        } else if asks {
            let actor = me.actor.clone();
            match aim::find(world, user) {
                Some(Target::Point(it) | Target::Surface(it)) => _ = uses.act(world, user, &it)?,
                Some(Target::Offer(offer)) => uses.offers.push((user, Some(offer))),
                None => {
                    uses.credit(world, user, |world| simulation_mut(world).stand(&actor));
                    uses.offers.push((user, None));
                }
            }
        }
    }
    Ok(())
}

/// Uses an interaction outside the simulation's step, and emits what comes of it.
pub(super) fn use_now(
    world: &mut World,
    user: Entity,
    it: &Interaction,
) -> Result<Option<Refusal>> {
    let mut uses = Uses::default();
    let refusal = uses.act(world, user, it)?;
    emit_events(world, uses).map(|()| refusal)
}

/// Takes from a slot that has no interaction of its own, and emits what comes of it.
pub(super) fn take_now(
    world: &mut World,
    user: Entity,
    container: MemberHandle<ContainerSpec>,
    slot: usize,
) -> Result<Option<Refusal>> {
    let (actor, object) = (actor_name(world, user)?, entity_of(world, container.object()));
    if object.is_some_and(|object| is_locked_for(world, object, Some(user))) {
        return Ok(Some(Refusal::Locked));
    }
    let mut uses = Uses::default();
    let taken = uses.credit(world, user, |it| simulation_mut(it).take_as(container, slot, &actor));
    let refusal = taken.err().map(|error| error.refusal().ok_or(error)).transpose()?;
    emit_events(world, uses).map(|()| refusal)
}

/// Enters a whole code outside the simulation's step, and emits what comes of it.
pub(super) fn enter_code(
    world: &mut World,
    user: Entity,
    keypad: impl MemberKey<KeypadSpec>,
    code: &str,
) -> Result<bool> {
    let (keypad, actor) = (simulation(world).find(keypad)?, actor_name(world, user)?);
    let mut uses = Uses::default();
    let verdict = uses.credit(world, user, |world| {
        world.with_resource(|world, sim: &mut Interactables| {
            match sim.enter_code(keypad, code, &actor, &WorldHost::for_user(world, user)) {
                Err(error) if error.refusal().is_some() => Ok(false),
                verdict => Ok(verdict?),
            }
        })
    })?;
    emit_events(world, uses).map(|()| verdict)
}

fn take_offer(world: &mut World, user: Entity, offer: Offer) -> Result {
    let object = offer.object;
    if let Some(why) = aim::refusal_of(world, user, offer) {
        lock::warn_if_mistaken(world, object);
        world.get_mut::<Interactor>(user)?.say(why);
        return Ok(());
    }
    // Another user may have got there first in this frame.
    match offer.kind {
        OfferKind::Use => world.emit_at(object, Used { user, object, interaction: None }),
        OfferKind::Collect if items::can_collect(world, user, object) => {
            items::collect(world, user, object)
        }
        #[cfg(feature = "dynamics")]
        OfferKind::PickUp
            if carry::is_offered(world, user, object)
                && carry::holder_of(world, object).is_none() =>
        {
            carry::grab(world, user, object)
        }
        OfferKind::Put(container) => {
            let mut uses = Uses::default();
            uses.credit(world, user, |world| items::put_held(world, user, container))?;
            emit_events(world, uses)
        }
        _ => Ok(()),
    }
}

/// Emits each queued event at its object, or on the world if it has none.
pub(super) fn emit_events(world: &mut World, uses: Uses) -> Result {
    let mut failures = Failures::default();
    for (index, event) in simulation_mut(world).drain_events().into_iter().enumerate() {
        let user = uses.causes.iter().find(|(events, _)| events.contains(&index)).map(|it| it.1);
        failures.note(deliver(world, &event, user));
        let object = event.object().and_then(|id| simulation(world).get(id));
        failures.note(match object.and_then(|object| entity_of(world, object.handle())) {
            Some(entity) => world.emit_at(entity, event),
            None => world.emit(event),
        });
    }
    for used in uses.used {
        let is_there = world.is_alive(used.object);
        failures.note(if is_there { world.emit_at(used.object, used) } else { world.emit(used) });
    }
    for (user, offer) in uses.offers {
        match offer {
            Some(offer) if world.is_alive(offer.object) && world.has::<Interactor>(user) => {
                failures.note(take_offer(world, user, offer));
            }
            #[cfg(feature = "dynamics")]
            None if carry::held(world, user).is_some() => {
                failures.note(carry::let_go(world, user, carry::LetGoReason::Dropped).map(drop));
            }
            _ => {}
        }
    }
    failures.finish()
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
