//! The collider overlay, and drawing bodies between their steps.

use playhouse_collision::CollisionResponse;
use playhouse_components::{Entity, Result, World};
use playhouse_math::{Mat4, Transform};
use playhouse_render::{Color, Scene};

use super::current;
use crate::draw::{Painter, Picture};
use crate::objects::travel;

pub(super) fn draw_overlay(world: &World, scene: &mut Scene) {
    let Some(collision) = current(world) else { return };
    let [block, overlap, ignore] = [0xff4040, 0x40ff40, 0x808080].map(Color::hex);
    collision.outlines(|from, to, response| {
        let color = match response {
            CollisionResponse::Block => block,
            CollisionResponse::Overlap => overlap,
            CollisionResponse::Ignore => ignore,
        };
        scene.add_line(from, to, color);
    });
    #[cfg(feature = "dynamics")]
    collision.joint_outlines(|from, to, joint| {
        let share = |load: f32, most: Option<f32>| most.map_or(0.0, |most| load / most);
        let strain =
            share(joint.force(), joint.break_force).max(share(joint.torque(), joint.break_torque));
        scene.add_line(from, to, Color::hex(if strain > 0.75 { 0xffa020 } else { 0x40c0ff }));
    });
}

/// Each moving body, or just `only`, with the matrix that takes it from where it is to where it is
/// drawn.
#[cfg(feature = "dynamics")]
fn lags(world: &World, only: Option<Entity>) -> Vec<(Entity, Mat4)> {
    use playhouse_collision::Body;

    let any = only.map_or(world.count::<Body>() > 0, |entity| world.has::<Body>(entity));
    let Some(collision) = any.then(|| current(world)).flatten() else { return Vec::new() };
    let fraction = crate::GameExt::time(world).fixed_fraction();
    let lag = |entity| {
        let rigid = |place: Transform| Transform::at(place.position).with_rotation(place.rotation);
        let (now, drawn) =
            (collision.transform(entity)?, collision.interpolated(entity, fraction)?);
        (now != drawn).then(|| (entity, rigid(drawn).matrix() * rigid(now).inverse().matrix()))
    };
    match only {
        Some(entity) => lag(entity).into_iter().collect(),
        None => collision.restless_bodies().filter_map(|(entity, _)| lag(entity)).collect(),
    }
}

#[cfg(not(feature = "dynamics"))]
fn lags(_: &World, _: Option<Entity>) -> Vec<(Entity, Mat4)> {
    Vec::new()
}

/// The nearest moving body at or above `entity`, and its lag.
fn lag_of(world: &World, entity: Entity) -> Option<(Entity, Mat4)> {
    let mut lineage = travel::lineage(world, entity);
    lineage.find_map(|it| lags(world, Some(it)).pop())
}

pub(super) fn drawn_transform(world: &World, entity: Entity) -> Result<Transform> {
    match lag_of(world, entity) {
        Some((_, lag)) => Ok(Transform::from_matrix(&(lag * world.world_matrix(entity)?))),
        None => world.world_transform(entity),
    }
}

/// The matrices that differ from the world's, for the renderer.
#[derive(Default)]
pub(super) struct Smoothing {
    /// In order of entity, with `None` for one that lagged in the last picture and has stopped.
    lags: Vec<(Entity, Option<Mat4>)>,
}

impl Smoothing {
    /// Each entity to place anew, with what to multiply its world matrix by, if anything.
    fn update(&mut self, world: &World) -> &[(Entity, Option<Mat4>)] {
        self.lags.retain_mut(|(entity, lag)| lag.take().is_some() && world.is_alive(*entity));
        let bodies = lags(world, None);
        for &(body, lag) in &bodies {
            let follows = |&part: &Entity| {
                let mut lineage = travel::lineage(world, part);
                lineage.find(|it| bodies.binary_search_by_key(it, |other| other.0).is_ok())
                    == Some(body)
            };
            let parts = std::iter::once(body).chain(world.descendants(body).filter(follows));
            self.lags.extend(parts.map(|part| (part, Some(lag))));
        }
        self.lags.sort_unstable_by_key(|(entity, lag)| (*entity, lag.is_none()));
        self.lags.dedup_by_key(|(entity, _)| *entity);
        &self.lags
    }
}

impl Painter for Smoothing {
    fn scene(&mut self, picture: &Picture<'_>, scene: &mut Scene) -> Result {
        let lags = self.update(picture.world());
        lags.iter().try_for_each(|&(object, lag)| picture.displace(scene, object, lag))
    }
}
