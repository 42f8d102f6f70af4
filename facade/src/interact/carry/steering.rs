//! Keeping a held body in front of its holder.

use playhouse_collision::{Body, Character, ColliderShape, CollisionFilter};
use playhouse_components::{Entity, Result, World};
use playhouse_math::{
    FORWARD, Quat, Ray, Transform, UP, Vec2, Vec3, VectorExt, axis_angle, float, vec3,
};

use super::grip::{bears, dynamic_body, heading, is_too_heavy, let_go, velocity_of};
use super::hands::{Grip, Hands, LetGoReason};
use crate::CollisionExt;
use crate::interact::eye::eye;
use crate::objects::each;

/// The seconds in which it makes up most of a small distance or angle.
const RESPONSE: f32 = 0.05;
/// In metres and in radians a second, beyond the holder's own speed.
const TOP_SPEED: (f32, f32) = (10.0, 12.0);
/// In m/s², beyond bearing the weight: for the heaviest body that the hands lift, and for any.
/// These bound how hard a held body can press on others.
const ACCELERATION: (f32, f32) = (30.0, 150.0);
/// A body is stuck once it has been this many metres from its place, or out of sight, for this
/// many seconds.
const STUCK: (f32, f32) = (0.8, 0.6);
/// A body that is this many metres from its place has been left behind by a teleport.
const LOST: f32 = 6.0;
/// The gap between a body and its holder or a wall, in metres.
const CLEARANCE: f32 = 0.06;

fn walls<'a>(holder: Entity) -> CollisionFilter<'a, Entity> {
    CollisionFilter::new().solid_only().ignore(holder)
}

/// Where the middle of a body belongs if nothing is in the way: under the line of sight, so that
/// the holder can see, and outside the holder's capsule.
fn free_place(world: &World, holder: Entity, eye: &Transform, radius: f32) -> Result<Vec3> {
    let distance = world.get::<Hands>(holder)?.distance + radius;
    let offset = eye.forward() * distance - eye.up() * (0.2 * distance + 0.6 * radius);
    let girth = world.try_get::<Character>(holder).map_or(0.0, |it| it.radius);
    let (ahead, least) = (heading(eye) * FORWARD, girth + 1.5 * radius + CLEARANCE);
    Ok(eye.position + offset + ahead * (least - offset.dot(&ahead)).max(0.0))
}

/// A clear place in front of an entity, or else beside it, for a new body of this radius.
pub(in crate::interact) fn room_for(
    world: &World,
    holder: Entity,
    radius: f32,
) -> Result<Option<Transform>> {
    let eye = eye(world, holder)?;
    let offset = match world.has::<Hands>(holder) {
        true => free_place(world, holder, &eye, radius)? - eye.position,
        false => heading(&eye) * FORWARD * (0.6 + radius),
    };
    let ball = ColliderShape::sphere(radius);
    let places = [0.0, 0.8, -0.8, 1.6, -1.6].into_iter().filter_map(|turn| {
        let ray = Ray::new(eye.position, axis_angle(UP, turn) * offset);
        let hit = world.raycast(ray, offset.norm() + radius, &walls(holder));
        let place = ray.at(hit.map_or(offset.norm(), |hit| hit.distance - radius - CLEARANCE));
        let solids = CollisionFilter::new().solid_only();
        let is_clear = hit.is_none_or(|hit| hit.distance > radius + CLEARANCE)
            && world.overlap_shape(&ball, place, &solids).is_empty();
        is_clear.then_some(place)
    });
    Ok(places.into_iter().next().map(|place| Transform::at(place).with_rotation(heading(&eye))))
}

/// Turns what is held by these radians: about the vertical, and away from the holder.
pub(in crate::interact) fn turn(world: &mut World, holder: Entity, by: Vec2) -> Result {
    if !(by.x + by.y).is_finite() {
        return Err(format!("cannot turn by {:?}; use finite angles", by.as_slice()).into());
    }
    if let Some(grip) = &mut world.get_mut::<Hands>(holder)?.grip {
        grip.rotation = axis_angle(UP, by.x) * axis_angle(Vec3::x(), -by.y) * grip.rotation;
        grip.rotation.renormalize();
    }
    Ok(())
}

/// The stage before each step of the bodies.
pub(in crate::interact) fn steer(world: &mut World, dt: f32) -> Result {
    each::<Hands>(world, |world, holder| {
        let hands = world.get::<Hands>(holder)?;
        let Some(grip) = hands.grip.filter(|it| dynamic_body(world, it.body).is_some()) else {
            return Ok(());
        };
        if let Err(error) = hands.check() {
            return let_go(world, holder, LetGoReason::Dropped).and(Err(error));
        }
        let stuck = match pull(world, holder, grip, dt)? {
            Following::Well => 0.0,
            Following::Badly => grip.stuck + dt,
            Following::Lost => STUCK.1,
        };
        world.get_mut::<Hands>(holder)?.grip = Some(Grip { stuck, ..grip });
        if stuck >= STUCK.1 { let_go(world, holder, LetGoReason::Stuck).map(drop) } else { Ok(()) }
    })
}

enum Following {
    Well,
    Badly,
    Lost,
}

fn pull(world: &mut World, holder: Entity, grip: Grip, dt: f32) -> Result<Following> {
    let (eye, place) = (eye(world, holder)?, world.world_transform(grip.body)?);
    let center = place.position + place.rotation * grip.center;
    let walls = walls(holder).ignore(grip.body);
    let wall_towards = |point: Vec3, beyond: f32| {
        let ray = Ray::new(eye.position, point - eye.position);
        let hit = world.raycast(ray, (point - eye.position).norm() + beyond, &walls)?;
        Some(ray.at((hit.distance - beyond).max(0.0)))
    };
    let free = free_place(world, holder, &eye, grip.radius)?;
    let error = wall_towards(free, grip.radius).unwrap_or(free) - center;
    let following = match error.norm() {
        far if far > LOST || far.is_nan() => return Ok(Following::Lost),
        far if far > STUCK.0 + grip.radius || wall_towards(center, 0.0).is_some() => {
            Following::Badly
        }
        _ => Following::Well,
    };

    let (max_mass, gravity) = (world.get::<Hands>(holder)?.max_mass, world.gravity());
    let (carried, response) = (velocity_of(world, holder), RESPONSE.max(dt));
    let body = world.get_mut::<Body>(grip.body)?;
    let acceleration = (ACCELERATION.0 * max_mass / body.mass).min(ACCELERATION.1);
    // It goes no faster than it can stop from, so that a heavy thing does not swing past.
    let top_speed = (acceleration * error.norm()).sqrt().min(TOP_SPEED.0);
    let error = way_round(center - eye.position, error);
    let wanted = carried + (error / response).cap_magnitude(top_speed);
    body.velocity += (wanted - body.velocity).cap_magnitude(acceleration * dt)
        - gravity * (body.gravity_scale * dt);
    if !body.lock_rotation {
        let turn: Quat = heading(&eye) * grip.rotation * place.rotation.inverse();
        let spin = turn.imag() * (2.0 * turn.w.signum() / response);
        let change = spin.cap_magnitude(TOP_SPEED.1) - body.angular_velocity;
        body.angular_velocity += change.cap_magnitude(4.0 * acceleration * dt);
    }
    Ok(following)
}

/// The way for a body at `offset` from the eye to make up `error`. If that leads past its holder,
/// as after a sudden turn, it goes round at arm's length.
fn way_round(offset: Vec3, error: Vec3) -> Vec3 {
    const WIDEST: f32 = 0.7;
    let level = |it: Vec3| vec3(it.x, 0.0, it.z);
    let (from, to) = (level(offset).normalize_or_zero(), level(offset + error));
    if from == Vec3::zeros() || from.dot(&to) >= float::cos(WIDEST) * to.norm() {
        return error;
    }
    let turn = axis_angle(UP, WIDEST.copysign(from.cross(&to).y));
    turn * from * to.norm() - level(offset) + UP * error.y
}

/// The stage after characters have moved. It lets go of what can no longer be held.
pub(in crate::interact) fn check_grips(world: &mut World, _: f32) -> Result {
    if world.count::<Hands>() == 0 {
        return Ok(());
    }
    let all = world.query_ref::<(Entity, &Hands)>().into_iter();
    let holding: Vec<_> = all.filter_map(|(holder, it)| Some((holder, it.held()?))).collect();
    for (holder, body) in holding {
        if !world.has::<Hands>(holder) {
            continue;
        }
        let can_hold = world.is_component_enabled::<Hands>(holder)
            && world.is_enabled(holder)
            && dynamic_body(world, body).is_some()
            && !is_too_heavy(world, holder, body);
        if !can_hold {
            let_go(world, holder, LetGoReason::Dropped)?;
        } else if bears(world, body, holder) {
            let_go(world, holder, LetGoReason::StoodOn)?;
        }
    }
    Ok(())
}
