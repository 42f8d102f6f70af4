//! One frame of a third-person controller.

use std::f32::consts::{PI, TAU};

use playhouse_collision::Character;
use playhouse_components::{Entity, Result, World};
use playhouse_math::{ORIGIN, UP, Vec3, axis_angle, float};

use super::ThirdPerson;
use crate::controls::jump::{Jumper, Rules};
use crate::controls::{actions, events, pace};
use crate::objects::{put, travel};
use crate::{CollisionExt, GameExt};

/// Tells the character what to do for `dt` seconds. Forward is `heading` radians to the left of -Z.
pub(in crate::controls) fn drive(
    world: &mut World,
    object: Entity,
    heading: f32,
    dt: f32,
) -> Result {
    let mut hero = *world.get::<ThirdPerson>(object)?;
    if let Err(error) = hero.validate() {
        halt(world, object);
        return Err(error);
    }
    let mut body = *world.get::<Character>(object)?;
    if !world.is_component_enabled::<Character>(object) {
        world.get_mut::<ThirdPerson>(object)?.reset();
        return Ok(());
    }
    let (wish, is_held) = match hero.steering {
        Some(velocity) => (velocity, false),
        None => {
            let input = world.input().player_or_all(hero.player);
            if input.pressed("jump") {
                hero.motion.jump.press(Jumper::Player, hero.jump_buffer);
            }
            let speed = if input.down("run") { hero.run_speed } else { hero.walk_speed };
            (actions::wish(input, speed, heading), input.down("jump"))
        }
    };

    let gravity = -world.gravity().y * body.gravity_scale;
    // With no gravity a jump has no height to aim for.
    let speed = if gravity > 0.0 || hero.jump_height == 0.0 {
        (2.0 * gravity.abs() * hero.jump_height).sqrt()
    } else {
        body.jump_speed
    };
    let rules = Rules { speed, shortest: hero.short_jump, air_jumps: hero.air_jumps };
    let jumped = hero.motion.jump.update(&mut body, &rules, is_held, dt);

    let grip = if body.is_grounded() { 1.0 } else { hero.air_control };
    let rate = grip * if wish == ORIGIN { hero.braking } else { hero.acceleration };
    pace::accelerate(&mut body, &mut hero.motion.velocity, wish, rate, dt);
    hero.motion.is_driving = true;

    *world.get_mut(object)? = body;
    *world.get_mut(object)? = hero;
    face(world, object, wish, hero.turn_speed * dt)?;
    jumped.map_or(Ok(()), |in_air| events::note_jump(world, object, in_air))
}

/// Turns the object about the upright axis towards `way`, by `most` radians at most.
fn face(world: &mut World, object: Entity, way: Vec3, most: f32) -> Result {
    if way == ORIGIN || most == 0.0 {
        return Ok(());
    }
    let pose = world.world_transform(object)?;
    let yaw_of = |way: Vec3| float::atan2(-way.x, -way.z);
    let turn = (yaw_of(way) - yaw_of(pose.forward()) + PI).rem_euclid(TAU) - PI;
    if turn.abs() < 1e-4 {
        return Ok(());
    }
    let mut rotation = axis_angle(UP, turn.clamp(-most, most)) * pose.rotation;
    rotation.renormalize();
    put(world, object, &pose.with_rotation(rotation))
}

/// Stops the walk of each player whose controller has been disabled, as for a cutscene.
pub(in crate::controls) fn halt_disabled(world: &mut World) {
    let all = world.query_ref::<(Entity, &ThirdPerson)>().into_iter();
    let off = all.filter(|&(it, hero)| {
        hero.motion.is_driving && !world.is_component_enabled::<ThirdPerson>(it)
    });
    for object in off.map(|(object, _)| object).collect::<Vec<_>>() {
        halt(world, object);
    }
}

fn halt(world: &mut World, object: Entity) {
    travel::halt(world, object);
    if let Some(hero) = world.try_get_mut::<ThirdPerson>(object) {
        hero.reset();
    }
}
