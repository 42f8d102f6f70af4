//! The inspector's picture of who sees and hears what.

use std::f32::consts::TAU;

use playhouse_components::{Entity, World};
use playhouse_math::{Vec3, float, vec3};
use playhouse_render::{Color, Scene};

use super::walls::head;
use super::{Hearing, Sight};

/// How many straight lines make a curve.
const SEGMENTS: u8 = 24;

pub(in crate::gameplay) fn draw_overlay(world: &World, scene: &mut Scene) {
    let [calm, alert, memory, noise] = [0x40ff80, 0xff4040, 0xffc040, 0x40c0ff].map(Color::hex);
    for (holder, sight) in world.query_ref::<(Entity, &Sight)>() {
        let (Some(eye), Ok(pose)) = (head(world, holder), world.world_transform(holder)) else {
            continue;
        };
        let color = if sight.seen().next().is_some() { alert } else { calm };
        let rim = |share: f32| {
            let (sin, cos) = float::sin_cos(sight.fov.to_radians() * (share - 0.5));
            eye + pose.rotation * vec3(sin, 0.0, -cos) * sight.range
        };
        curve(scene, rim, color);
        for end in [rim(0.0), rim(1.0)].into_iter().chain(sight.seen().map(|it| it.position)) {
            scene.add_line(eye, end, color);
        }
        if let Some(last) = sight.last_seen() {
            ring(scene, last.position, memory);
        }
    }
    for (holder, hearing) in world.query_ref::<(Entity, &Hearing)>() {
        if let Some((ear, last)) = head(world, holder).zip(hearing.last_heard()) {
            scene.add_line(ear, last.position, noise);
            ring(scene, last.position, noise);
        }
    }
}

fn ring(scene: &mut Scene, center: Vec3, color: Color) {
    let point = |share: f32| {
        let (sin, cos) = float::sin_cos(share * TAU);
        center + vec3(sin, 0.0, cos) * 0.4
    };
    curve(scene, point, color);
}

/// Joins the points that `point` gives from 0 to 1.
fn curve(scene: &mut Scene, point: impl Fn(f32) -> Vec3, color: Color) {
    let nth = |nth: u8| point(f32::from(nth) / f32::from(SEGMENTS));
    (0..SEGMENTS).for_each(|at| scene.add_line(nth(at), nth(at + 1), color));
}
