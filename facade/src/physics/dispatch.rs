//! Telling objects of their contacts.

use std::collections::{BTreeMap, BTreeSet};

use playhouse_collision::{CastHit, CollisionEvent, Contact};
use playhouse_components::{Actor, EndReason, Entity, Event, Result, World};
use serde::{Deserialize, Serialize};

use super::{
    Collision, CollisionBegin, CollisionEnd, CollisionExt, CollisionUpdate, Physics, with_mirror,
};
use crate::error::Failures;

/// Emitted at the object that [`pick`](CollisionExt::pick) finds when the left button goes down.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Clicked {
    /// Where the ray under the pointer met it.
    pub hit: CastHit<Entity>,
}

/// What keeps begins and ends paired while handlers destroy things.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Ledger {
    /// The tags of destroyed objects, until their contacts have ended.
    departed: BTreeMap<Entity, Vec<String>>,
    /// Pairs of colliders that lost a side before their begin was told, so that have no end.
    untold: BTreeSet<[Entity; 2]>,
}

impl Ledger {
    pub fn had_tag(&self, entity: Entity, tag: &str) -> bool {
        self.departed.get(&entity).is_some_and(|tags| tags.iter().any(|it| it == tag))
    }
}

fn ledger(world: &mut World) -> &mut Ledger {
    &mut world.resource_or_default::<Physics>().ledger
}

/// The end hook of whatever has a collider.
pub(super) fn remember_tags<T>(_: &mut T, me: &mut Actor, reason: EndReason) -> Result {
    if matches!(reason, EndReason::LevelClosed | EndReason::WorldClosed) {
        return Ok(());
    }
    let (entity, world) = (me.id(), me.world_mut());
    let Ok(physics) = world.resource_mut::<Physics>() else { return Ok(()) };
    let owner = physics.mirror_mut().collision.owner(entity);
    for entity in owner.into_iter().chain(owner.map(|_| entity)) {
        if !world.is_alive(entity) && world.tags(entity).next().is_some() {
            let tags = world.tags(entity).map(str::to_owned).collect();
            ledger(world).departed.insert(entity, tags);
        }
    }
    Ok(())
}

/// Finds the contacts, and emits their events.
pub(super) fn update(world: &mut World) -> Result {
    let repeats = world.has_listeners::<CollisionEvent<Entity>>();
    let updates = world.has_listeners::<CollisionUpdate>();
    let (events, touching) = with_mirror(world, |_, mirror| {
        // Hits come last, and a still level may have many that nobody asks for.
        let events = mirror.collision.update();
        let events: Vec<_> =
            events.take_while(|it| repeats || !matches!(it, CollisionEvent::Hit(_))).collect();
        let touching: Vec<_> =
            mirror.collision.contacts().take_while(|_| updates).copied().collect();
        Ok((events, touching))
    })?;
    let mut failures = Failures::default();
    tell_all(world, events, &mut failures);
    for contact in &touching {
        if is_whole(world, contact) {
            tell(world, contact, CollisionUpdate, &mut failures);
        }
    }
    failures.finish()
}

/// Ends every contact.
pub(super) fn end_all(world: &mut World) -> Result {
    let events = with_mirror(world, |_, mirror| {
        mirror.clear();
        Ok(mirror.collision.update().collect())
    })?;
    let mut failures = Failures::default();
    tell_all(world, events, &mut failures);
    *ledger(world) = Ledger::default();
    failures.finish()
}

fn tell_all(world: &mut World, events: Vec<CollisionEvent<Entity>>, failures: &mut Failures) {
    let departed: Vec<_> = ledger(world).departed.keys().copied().collect();
    for event in events {
        let contact = event.contact();
        let pair = [contact.a.collider, contact.b.collider];
        match event {
            CollisionEvent::OverlapEnd(_) | CollisionEvent::HitEnd(_) => {
                if ledger(world).untold.remove(&pair) {
                    continue;
                }
                tell(world, contact, CollisionEnd, failures);
            }
            CollisionEvent::OverlapBegin(_) | CollisionEvent::HitBegin(_) => {
                if !is_whole(world, contact) {
                    ledger(world).untold.insert(pair);
                    continue;
                }
                tell(world, contact, CollisionBegin, failures);
            }
            _ if !is_whole(world, contact) => continue,
            _ => {}
        }
        failures.note(world.emit(event));
    }
    for entity in departed {
        ledger(world).departed.remove(&entity);
    }
}

fn is_whole(world: &World, contact: &Contact<Entity>) -> bool {
    world.is_alive(contact.a.collider) && world.is_alive(contact.b.collider)
}

fn tell<E: Event>(
    world: &mut World,
    contact: &Contact<Entity>,
    event: fn(Collision) -> E,
    failures: &mut Failures,
) {
    for side in [contact.flipped(), *contact] {
        failures.note(emit_at_both(
            world,
            side.b.collider,
            side.b.owner,
            event(Collision::of(&side)),
        ));
    }
}

fn emit_at_both(world: &mut World, collider: Entity, owner: Entity, event: impl Event) -> Result {
    let mut failures = Failures::default();
    if collider != owner {
        failures.note(world.emit_at(collider, event.clone()));
    }
    failures.note(world.emit_at(owner, event));
    failures.finish()
}

pub(super) fn click(world: &mut World) -> Result {
    match world.has_listeners::<Clicked>().then(|| world.pick()).flatten() {
        Some(hit) => emit_at_both(world, hit.collider, hit.owner, Clicked { hit }),
        None => Ok(()),
    }
}
