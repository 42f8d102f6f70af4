//! Telling of jumps, landings and steps, and making their noise.

use playhouse_collision::Character;
use playhouse_components::{Entity, Result, World};
use playhouse_kernel::Failures;
use playhouse_math::{ORIGIN, Vec3};

use super::events::{Foot, Footstep, Landed, Moves, Start, feet};
use super::first_person::FirstPerson;
use super::third_person::ThirdPerson;
use crate::gameplay::{Hearing, Noise, NoiseExt};
use crate::objects::running;
use crate::{CollisionExt, GameExt};

/// Slower than this, in m/s, is shuffling against a wall.
const SLOWEST_WALK: f32 = 0.3;
/// How far a step and a landing are heard, in metres for each m/s.
const STEP_RANGE: f32 = 2.0;
const LANDING_RANGE: f32 = 1.5;
/// No faster step or landing is any louder, in m/s.
const LOUDEST: f32 = 20.0;
/// The share of that range which is left in a crouch.
const CROUCHED_RANGE: f32 = 0.7;
/// The seconds in a beat of the clock that a `FirstPerson` steps by.
const BEAT: f64 = 0.16;

pub(super) fn note_starts(world: &mut World) {
    for object in running::<FirstPerson>(world).into_iter().chain(running::<ThirdPerson>(world)) {
        let body = world.try_get::<Character>(object);
        let body = body.filter(|_| world.is_component_enabled::<Character>(object));
        if let Some((body, feet)) = body.zip(feet(world, object).ok()) {
            // One that was just put down has no ground yet, but has not been falling.
            let rise = Some(body.momentum().y).filter(|&rise| !body.is_grounded() && rise != 0.0);
            world.resource_or_default::<Moves>().starts.push(Start { object, feet, rise });
        }
    }
}

pub(super) fn announce(world: &mut World, dt: f32) -> Result {
    let Some(Moves { jumps, starts }) = world.remove_resource() else { return Ok(()) };
    let mut failures = Failures::default();
    for start in &starts {
        if let Some(body) = world.try_get::<Character>(start.object).copied()
            && let Some(hero) = world.try_get_mut::<ThirdPerson>(start.object)
        {
            hero.observe(&body);
        }
    }
    for (object, jumped) in jumps {
        failures.note(world.emit_at(object, jumped));
    }
    for start in starts {
        failures.note(announce_footing(world, &start, dt));
    }
    failures.finish()
}

fn announce_footing(world: &mut World, start: &Start, dt: f32) -> Result {
    let object = start.object;
    let body = world.try_get::<Character>(object).copied();
    let Some(body) = body.filter(|body| world.is_alive(object) && body.is_grounded()) else {
        return Ok(());
    };
    let position = feet(world, object)?;
    if let Some(rise) = start.rise {
        // This is the speed at the moment of touching, wherever in the frame that fell.
        let gained = 2.0 * world.gravity().y * body.gravity_scale * (position.y - start.feet.y);
        let speed = (rise * rise + gained).max(0.0).sqrt();
        make_noise(world, object, "landing", position, LANDING_RANGE * speed.min(LOUDEST))?;
        return world.emit_at(object, Landed { position, speed, ground: world.ground(object) });
    }
    let speed = body.velocity().xz().norm();
    if speed < SLOWEST_WALK || body.walking() == ORIGIN {
        return Ok(());
    }
    let foot = match world.try_get_mut::<ThirdPerson>(object) {
        Some(hero) => hero.stride(speed * dt),
        None => step_by_the_clock(world, speed),
    };
    let Some(foot) = foot else { return Ok(()) };
    make_noise(world, object, "step", position, STEP_RANGE * speed.min(LOUDEST))?;
    let (ground, crouched) = (world.ground(object), is_crouched(world, object));
    world.emit_at(object, Footstep { position, speed, ground, foot, crouched })
}

/// The step of a `FirstPerson` that falls in this frame, if one does.
///
/// Counting its strides would add to the state of every game that has one. So it steps on every
/// second, third or fourth beat of the level's clock, which a save and a replay already hold.
fn step_by_the_clock(world: &World, speed: f32) -> Option<Foot> {
    let beats = match speed {
        ..2.0 => 4.0,
        2.0..4.5 => 3.0,
        _ => 2.0,
    };
    // The offset keeps beats off the ends of frames, where rounding could count one twice.
    let steps_by = |time: f64| ((time + 1e-4) / (BEAT * beats)) as u64;
    let now = world.time().elapsed();
    let steps = steps_by(now);
    let foot = if steps.is_multiple_of(2) { Foot::Left } else { Foot::Right };
    (steps != steps_by(now - f64::from(world.time().dt()))).then_some(foot)
}

fn is_crouched(world: &World, object: Entity) -> bool {
    world.try_get(object).is_some_and(FirstPerson::is_crouching)
}

fn make_noise(world: &mut World, object: Entity, name: &str, at: Vec3, range: f32) -> Result {
    let first = world.try_get::<FirstPerson>(object).map(|it| it.noise);
    let scale = first.or(world.try_get::<ThirdPerson>(object).map(|it| it.noise)).unwrap_or(0.0);
    let range = range * scale * if is_crouched(world, object) { CROUCHED_RANGE } else { 1.0 };
    if range > 0.0 && world.count::<Hearing>() > 0 {
        world.actor(object)?.make_noise(Noise::new(name, range).at(at))?;
    }
    Ok(())
}
