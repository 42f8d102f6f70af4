//! Taking hold of a body, and letting go of it.

use playhouse_collision::{Body, BodyKind, Character, CollisionFilter};
use playhouse_components::{Context, Entity, Result, World};
use playhouse_math::{Quat, Transform, UP, Vec3, VectorExt, look_rotation};

use super::bounds;
use super::hands::{Grabbed, Grip, Hands, LetGo, LetGoReason, held, holder_of};
use super::portable::Portable;
use super::thrown::Thrown;
use crate::CollisionExt;
use crate::interact::eye::eye;
use crate::objects::lineage;
use crate::physics::JointExt;

/// The most speed that a dropped body keeps from being swung about, in metres a second.
const DROP_SPEED: f32 = 1.5;
/// A throw goes towards what the gaze hits, or else towards the point this many metres along it.
const AIM_DISTANCE: f32 = 8.0;
/// The most bodies that are followed from a holder's feet to find what bears it.
const MOST_BEARERS: usize = 64;

/// The way that an eye faces, without its pitch.
pub(super) fn heading(eye: &Transform) -> Quat {
    UP.cross(&eye.right())
        .try_normalize(1e-4)
        .map_or(eye.rotation, |ahead| look_rotation(ahead, UP))
}

pub(super) fn velocity_of(world: &World, holder: Entity) -> Vec3 {
    let of_body = || world.try_get::<Body>(holder).map(|body| body.velocity);
    world.try_get::<Character>(holder).map(Character::velocity).or_else(of_body).unwrap_or_default()
}

pub(super) fn dynamic_body(world: &World, entity: Entity) -> Option<&Body> {
    let is_running = world.is_component_enabled::<Body>(entity) && world.is_enabled(entity);
    world.try_get::<Body>(entity).filter(|body| is_running && body.kind == BodyKind::Dynamic)
}

/// Whether `body` is under the holder's feet, or under or joined to bodies that are. Characters weigh
/// nothing, so lifting that would lift the holder.
pub(super) fn bears(world: &World, body: Entity, holder: Entity) -> bool {
    let ground = world.ground(holder);
    let ground = ground.and_then(|it| lineage(world, it).find(|&it| world.has::<Body>(it)));
    let mut pile: Vec<_> =
        ground.or(world.has::<Body>(holder).then_some(holder)).into_iter().collect();
    let mut next = 0;
    while let Some(&above) = pile.get(next).filter(|_| next < MOST_BEARERS) {
        if above == body {
            return true;
        }
        next += 1;
        if dynamic_body(world, above).is_some() {
            for contact in world.collisions(above) {
                if contact.is_hit() && contact.normal.y > 0.3 && !pile.contains(&contact.other) {
                    pile.push(contact.other);
                }
            }
            let tied: Vec<_> =
                world.joined_to(above).into_iter().filter(|it| !pile.contains(it)).collect();
            pile.extend(tied);
        }
    }
    false
}

/// Whether a prompt offers `body` to the user's hands. One that is too heavy is offered too, so
/// that the prompt can say so.
pub(in crate::interact) fn is_offered(world: &World, user: Entity, body: Entity) -> bool {
    world.is_component_enabled::<Portable>(body)
        && world.is_component_enabled::<Hands>(user)
        && held(world, user).is_none()
        && dynamic_body(world, body).is_some()
        && !bears(world, body, user)
}

pub(in crate::interact) fn is_too_heavy(world: &World, user: Entity, body: Entity) -> bool {
    let both = world.try_get::<Hands>(user).zip(world.try_get::<Body>(body));
    both.is_some_and(|(hands, body)| body.mass > hands.max_mass)
}

/// Checks that an entity has hands that hold nothing.
pub(in crate::interact) fn check_free(world: &World, holder: Entity) -> Result {
    world.get::<Hands>(holder)?;
    match held(world, holder) {
        Some(body) => Err(format!("it holds {}; drop that first", world.describe(body)).into()),
        None => Ok(()),
    }
}

fn grip_on(world: &World, holder: Entity, body: Entity) -> Result<Grip> {
    check_free(world, holder)?;
    let mass = dynamic_body(world, body).context("that is no dynamic `Body`; give it one")?.mass;
    if is_too_heavy(world, holder, body) {
        return Err(format!("{mass} kg is too heavy; raise the `max_mass` of the `Hands`").into());
    }
    if let Some(other) = holder_of(world, body) {
        return Err(format!("{} holds it; let that drop it first", world.describe(other)).into());
    }
    if lineage(world, holder).any(|it| it == body) || bears(world, body, holder) {
        return Err("it would lift itself; step off first".into());
    }
    let bounds = bounds(world, body).context("that has no collider; give it one")?;
    let place = world.world_transform(body)?;
    Ok(Grip {
        body,
        center: place.rotation.inverse() * (bounds.center() - place.position),
        radius: bounds.half_size().max(),
        rotation: heading(&eye(world, holder)?).inverse() * place.rotation,
        stuck: 0.0,
    })
}

pub(in crate::interact) fn grab(world: &mut World, holder: Entity, body: Entity) -> Result {
    let grip = grip_on(world, holder, body).with_context(|| {
        format!("{} cannot pick up {}", world.describe(holder), world.describe(body))
    })?;
    world.get_mut::<Hands>(holder)?.grip = Some(grip);
    world.remove::<Thrown>(body)?;
    world.emit_at(body, Grabbed { by: holder, body })
}

/// Returns what the holder held.
pub(in crate::interact) fn let_go(
    world: &mut World,
    holder: Entity,
    reason: LetGoReason,
) -> Result<Option<Entity>> {
    let grip = world.get_mut::<Hands>(holder)?.grip.take();
    let Some(body) = grip.map(|grip| grip.body).filter(|&body| world.is_alive(body)) else {
        return Ok(None);
    };
    let carried = match reason {
        LetGoReason::Dropped => Some(velocity_of(world, holder)),
        LetGoReason::Thrown => None,
        _ => Some(Vec3::zeros()),
    };
    if let Some((carried, it)) = carried.zip(world.try_get_mut::<Body>(body)) {
        it.velocity = carried + (it.velocity - carried).cap_magnitude(DROP_SPEED);
        it.angular_velocity = it.angular_velocity.cap_magnitude(DROP_SPEED);
    }
    world.emit_at(body, LetGo { by: holder, body, reason })?;
    Ok(Some(body))
}

/// Returns what the holder held.
pub(in crate::interact) fn throw(world: &mut World, holder: Entity) -> Result<Option<Entity>> {
    let hands = world.get::<Hands>(holder)?;
    hands.check()?;
    if let Some((body, mass)) =
        hands.held().and_then(|it| Some((it, dynamic_body(world, it)?.mass)))
    {
        let speed = hands.throw_speed * (0.1 * hands.max_mass / mass).min(1.0).sqrt();
        let (eye, from) = (eye(world, holder)?, world.world_transform(body)?.position);
        let from = bounds(world, body).map_or(from, |bounds| bounds.center());
        let walls = CollisionFilter::new().solid_only().ignore(holder).ignore(body);
        let hit = world.raycast(eye.ray(), AIM_DISTANCE, &walls);
        // It is held under the line of sight, and would fly straight up at something very near.
        let nearest = (from - eye.position).norm() + 0.5;
        let aim = eye.ray().at(hit.map_or(AIM_DISTANCE, |hit| hit.distance).max(nearest));
        let velocity = (aim - from).normalize_or_zero() * speed + velocity_of(world, holder);
        world.get_mut::<Body>(body)?.velocity = velocity;
        world.insert(body, Thrown::new(holder, mass, speed))?;
    }
    let_go(world, holder, LetGoReason::Thrown)
}
