//! Finding what the entities around an interactor offer it.

use playhouse_collision::{CastHit, ColliderShape};
use playhouse_components::{Entity, World};
use playhouse_interactables::Gaze;
use playhouse_math::{Ray, Vec3, float};

use super::nearby;
use super::sight::{is_in_sight, past};
use crate::CollisionExt;
use crate::interact::interactor::Interactor;
use crate::interact::offer::{Offer, OfferKind};
use crate::interact::usable::Usable;
use crate::interact::{carry, items};
use crate::objects::lineage;

/// A surface that the gaze hits counts as at most this share of the cone away from it. That
/// leaves a small thing in front of a large one within reach of a careful aim.
const SURFACE_ANGLE: f32 = 0.3;

fn angle_to(gaze: Gaze, point: Vec3) -> f32 {
    let offset = point - gaze.eye;
    float::atan2(offset.cross(&gaze.direction).norm(), offset.dot(&gaze.direction) + 0.0)
}

fn weigh(me: &Interactor, angle: f32, distance: f32) -> f32 {
    0.6 * angle / me.cone + 0.4 * distance / me.reach
}

/// How good a target a point is, by the simulation's measure: the lowest wins.
pub(super) fn score(me: &Interactor, gaze: Gaze, point: Vec3) -> f32 {
    weigh(me, angle_to(gaze, point), (point - gaze.eye).norm())
}

/// What an entity offers, at the point to look at.
fn offer_of(world: &World, user: Entity, object: Entity) -> Option<Offer> {
    let is_mine = lineage(world, object).any(|it| it == user);
    if is_mine || !world.is_enabled(object) || carry::holder_of(world, object).is_some() {
        return None;
    }
    let (kind, position) = if world.is_component_enabled::<Usable>(object) {
        (OfferKind::Use, nearby::point_of(world, object)?)
    } else if items::can_collect(world, user, object) {
        (OfferKind::Collect, carry::bounds(world, object)?.center())
    } else if carry::is_offered(world, user, object) {
        (OfferKind::PickUp, carry::bounds(world, object)?.center())
    } else {
        return None;
    };
    Some(Offer { object, kind, position })
}

/// The offer of what the gaze hits first. It passes through what is not solid and offers nothing.
fn gazed_at(world: &World, user: Entity, me: &Interactor, gaze: Gaze) -> Option<(f32, Offer)> {
    let ray = Ray::new(gaze.eye, gaze.direction);
    let wall = world.raycast(ray, me.reach, &past(world, user).solid_only());
    let hits = world.raycast_all(ray, me.reach, &past(world, user).hit_triggers());
    let is_seen = |hit: &CastHit<Entity>| wall.is_none_or(|wall| hit.distance <= wall.distance);
    hits.into_iter().take_while(is_seen).find_map(|hit| {
        let offer = lineage(world, hit.collider).find_map(|it| offer_of(world, user, it))?;
        let angle = angle_to(gaze, offer.position).min(me.cone * SURFACE_ANGLE);
        Some((weigh(me, angle, hit.distance), Offer { position: hit.point, ..offer }))
    })
}

/// The best offer, and its score.
pub(super) fn best(
    world: &World,
    user: Entity,
    me: &Interactor,
    gaze: Gaze,
) -> Option<(f32, Offer)> {
    let has_bodies = items::any_loose(world) || carry::any_portable(world);
    if !has_bodies && world.count::<Usable>() == 0 {
        return None;
    }
    let mut near = nearby::around(world, gaze.eye, me.reach);
    if has_bodies {
        let ball = ColliderShape::sphere(me.reach.min(1e5));
        near.extend(
            world.overlap_shape(&ball, gaze.eye, &past(world, user)).iter().map(|it| it.owner),
        );
    }
    near.sort_unstable();
    near.dedup();
    let offers = near.into_iter().filter_map(|object| offer_of(world, user, object));
    let in_cone = offers.filter(|it| {
        (it.position - gaze.eye).norm() <= me.reach && angle_to(gaze, it.position) <= me.cone
    });
    let seen = in_cone.filter(|it| {
        // A point may lie in a wall's collider, but a body there is behind the wall.
        let inside = if it.kind == OfferKind::Use { it.position } else { gaze.eye };
        is_in_sight(world, user, gaze.eye, (it.object, it.position), &[gaze.eye, inside])
    });
    let scored = seen.map(|it| (score(me, gaze, it.position), it));
    gazed_at(world, user, me, gaze).into_iter().chain(scored).min_by(|a, b| a.0.total_cmp(&b.0))
}
