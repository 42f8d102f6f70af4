//! Telling objects of their contacts.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::PoisonError;

use playhouse_collision::{CastHit, CollisionEvent, Contact};
use playhouse_components::{Actor, EndReason, Entity, Event, Result, World};
use playhouse_kernel::Failures;
use serde::{Deserialize, Serialize};

use super::{
    Collision, CollisionBegin, CollisionEnd, CollisionExt, CollisionUpdate, Physics, with_copy,
};

/// Emitted at the object that [`pick`](CollisionExt::pick) finds when the left button goes down.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Clicked {
    /// Where the ray under the pointer met it.
    pub hit: CastHit<Entity>,
}

/// What keeps begins and ends paired while handlers destroy things.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct PendingEnds {
    /// The tags of destroyed objects, until their contacts have ended.
    #[serde(rename = "departed")]
    destroyed_tags: BTreeMap<Entity, Vec<String>>,
    /// Pairs of colliders that lost a side before their begin was emitted, and so get no end.
    #[serde(rename = "untold")]
    unannounced: BTreeSet<[Entity; 2]>,
}

impl PendingEnds {
    pub fn had_tag(&self, entity: Entity, tag: &str) -> bool {
        self.destroyed_tags.get(&entity).is_some_and(|tags| tags.iter().any(|it| it == tag))
    }
}

fn pending_ends(world: &mut World) -> &mut PendingEnds {
    &mut world.resource_or_default::<Physics>().pending_ends
}

/// The end hook of whatever has a collider.
pub(super) fn remember_tags<T>(_: &mut T, me: &mut Actor, reason: EndReason) -> Result {
    if matches!(reason, EndReason::LevelClosed | EndReason::WorldClosed) {
        return Ok(());
    }
    let (entity, world) = (me.id(), me.world_mut());
    let Ok(physics) = world.resource_mut::<Physics>() else { return Ok(()) };
    let owner = physics.copy_mut().collision.owner(entity);
    for entity in owner.into_iter().chain(owner.map(|_| entity)) {
        if !world.is_alive(entity) && world.tags(entity).next().is_some() {
            let tags = world.tags(entity).map(str::to_owned).collect();
            pending_ends(world).destroyed_tags.insert(entity, tags);
        }
    }
    Ok(())
}

/// Drops the tags of destroyed objects that touched nothing. An update drops them all, but a pause
/// has no updates. It waits for many, so that the cost is small and short pauses save the same bits.
pub(super) fn forget_unneeded_tags(world: &mut World) {
    const MANY: usize = 256;
    let Physics { copy, pending_ends } = world.resource_or_default::<Physics>();
    let contacts = copy.get_mut().unwrap_or_else(PoisonError::into_inner).collision.contacts();
    // A contact names up to four entities.
    if pending_ends.destroyed_tags.len() > MANY + 4 * contacts.len() {
        let sides = contacts.flat_map(|contact| [contact.a, contact.b]);
        let touching: BTreeSet<_> = sides.flat_map(|side| [side.owner, side.collider]).collect();
        pending_ends.destroyed_tags.retain(|entity, _| touching.contains(entity));
    }
}

/// Finds the contacts, and emits their events.
pub(super) fn update(world: &mut World) -> Result {
    let repeats = world.has_listeners::<CollisionEvent<Entity>>();
    let updates = world.has_listeners::<CollisionUpdate>();
    let (events, touching) = with_copy(world, |_, copy| {
        // A still level may have many hits that nobody asks for.
        let events: Vec<_> = if repeats {
            copy.collision.update().collect()
        } else {
            copy.collision.update_without_hits().collect()
        };
        let touching: Vec<_> = copy.collision.contacts().take_while(|_| updates).copied().collect();
        Ok((events, touching))
    })?;
    let mut failures = Failures::default();
    emit_all(world, events, &mut failures);
    for contact in &touching {
        if both_alive(world, contact) {
            emit_at_both_sides(world, contact, CollisionUpdate, &mut failures);
        }
    }
    failures.finish()
}

/// Ends every contact.
pub(super) fn end_all(world: &mut World) -> Result {
    let events = with_copy(world, |_, copy| {
        copy.clear();
        Ok(copy.collision.update().collect())
    })?;
    let mut failures = Failures::default();
    emit_all(world, events, &mut failures);
    *pending_ends(world) = PendingEnds::default();
    failures.finish()
}

fn emit_all(world: &mut World, events: Vec<CollisionEvent<Entity>>, failures: &mut Failures) {
    let destroyed: Vec<_> = pending_ends(world).destroyed_tags.keys().copied().collect();
    for event in events {
        let contact = event.contact();
        let pair = [contact.a.collider, contact.b.collider];
        match event {
            CollisionEvent::OverlapEnd(_) | CollisionEvent::HitEnd(_) => {
                if pending_ends(world).unannounced.remove(&pair) {
                    continue;
                }
                emit_at_both_sides(world, contact, CollisionEnd, failures);
            }
            CollisionEvent::OverlapBegin(_) | CollisionEvent::HitBegin(_) => {
                if !both_alive(world, contact) {
                    pending_ends(world).unannounced.insert(pair);
                    continue;
                }
                emit_at_both_sides(world, contact, CollisionBegin, failures);
            }
            _ if !both_alive(world, contact) => continue,
            _ => {}
        }
        failures.note(world.emit(event));
    }
    for entity in destroyed {
        pending_ends(world).destroyed_tags.remove(&entity);
    }
}

fn both_alive(world: &World, contact: &Contact<Entity>) -> bool {
    world.is_alive(contact.a.collider) && world.is_alive(contact.b.collider)
}

fn emit_at_both_sides<E: Event>(
    world: &mut World,
    contact: &Contact<Entity>,
    event: fn(Collision) -> E,
    failures: &mut Failures,
) {
    for side in [contact.flipped(), *contact] {
        failures.note(emit_at_collider_and_owner(
            world,
            side.b.collider,
            side.b.owner,
            event(Collision::of(&side)),
        ));
    }
}

fn emit_at_collider_and_owner(
    world: &mut World,
    collider: Entity,
    owner: Entity,
    event: impl Event,
) -> Result {
    let mut failures = Failures::default();
    if collider != owner {
        failures.note(world.emit_at(collider, event.clone()));
    }
    failures.note(world.emit_at(owner, event));
    failures.finish()
}

pub(super) fn click(world: &mut World) -> Result {
    match world.has_listeners::<Clicked>().then(|| world.pick()).flatten() {
        Some(hit) => emit_at_collider_and_owner(world, hit.collider, hit.owner, Clicked { hit }),
        None => Ok(()),
    }
}
