//! One frame of the chase cameras.

use std::f32::consts::TAU;

use playhouse_collision::{ColliderRef, ColliderShape, CollisionFilter};
use playhouse_components::{Context, Entity, Result, World};
use playhouse_kernel::{Failures, PlayerId, PluginExt};
use playhouse_math::{BACK, Euler, ORIGIN, Quat, Ray, Transform, UP, Vec3, axis_angle, float};
use playhouse_render::Camera;

use super::{ChaseCamera, Trail};
use crate::controls::actions;
use crate::controls::third_person::ThirdPerson;
use crate::objects::{lineage, put, running, travel};
use crate::{CollisionExt, GameExt, ViewTarget};

/// The seconds in which it backs 63% of the way out after a wall, or to a new zoom.
const RECOVERY: f32 = 0.25;
/// How far short of a wall each cast stops, in metres, so that the next starts clear of it.
const GAP: f32 = 0.01;

impl ChaseCamera {
    /// What it follows now.
    pub(in crate::controls) fn followed(&self, world: &World) -> Option<Entity> {
        if let Some(target) = self.target {
            return world.is_alive(target).then_some(target);
        }
        let heroes = world.query_ref::<(Entity, &ThirdPerson)>().into_iter();
        let own = heroes.filter(|(_, hero)| self.player.is_none() || hero.player == self.player);
        own.map(|(object, _)| object).min_by_key(|&object| world.order(object))
    }

    fn steer(&mut self, world: &mut World, player: Option<PlayerId>) {
        if self.sensitivity != 0.0 {
            actions::follow_cursor_keys(world, player);
        }
        let (input, dt) = (world.input().player_or_all(player), world.time().unscaled_dt());
        let turn = actions::turn(input, self.sensitivity, self.invert_y, self.turn_speed * dt);
        (self.yaw, self.pitch) = ((self.yaw - turn.x) % TAU, self.pitch + turn.y);
        let zoom = input.wheel().y * 0.003 - input.value("camera_zoom") * 1.5 * dt;
        if zoom != 0.0 {
            let zoomed = self.distance * float::exp(zoom.min(10.0));
            self.distance = zoomed.clamp(self.min_distance, self.max_distance);
        }
    }

    /// Eases for `dt` seconds after a target that is now at `place`, and returns the camera's pose.
    fn chase(&mut self, world: &World, target: Entity, place: Vec3, dt: f32) -> Transform {
        let start = Trail { target: place, behind: ORIGIN, reach: self.distance };
        let Trail { target: before, mut behind, reach } = self.trail.unwrap_or(start);
        for (axis, lag) in [self.lag, 2.0 * self.lag, self.lag].into_iter().enumerate() {
            behind[axis] = trail(behind[axis], place[axis] - before[axis], lag, dt);
        }
        let reach = self.distance + (reach - self.distance) * float::exp(-dt / RECOVERY);

        let rotation: Quat = Euler::new(self.pitch, self.yaw, 0.0).into();
        let aim = place + behind + axis_angle(UP, self.yaw) * self.offset;
        // The point that it looks at can itself have trailed into a wall, or be above a low ceiling.
        let aim = self.as_far_as(world, target, place, aim);
        let eye = self.as_far_as(world, target, aim, aim + rotation * BACK * reach);
        self.trail = Some(Trail { target: place, behind, reach: eye.metric_distance(&aim) });
        Transform::at(eye).with_rotation(rotation)
    }

    /// The last point on the way from one point to another that is clear of walls.
    fn as_far_as(&self, world: &World, target: Entity, from: Vec3, to: Vec3) -> Vec3 {
        if self.clearance == 0.0 {
            return to;
        }
        let is_wall = |it: ColliderRef<Entity>| {
            !travel::walks(world, it.owner)
                && !lineage(world, it.collider).any(|above| above == target)
        };
        let walls = CollisionFilter::new().on_channel(Self::CHANNEL).solid_only().matching(is_wall);
        let (ray, length) = (Ray::new(from, to - from), from.metric_distance(&to));
        let ball = ColliderShape::sphere(self.clearance);
        let free = match world.cast_shape(&ball, from, ray.direction, length, &walls) {
            Some(hit) if hit.distance > 0.0 => Some(hit.distance - GAP),
            // A small target can be nearer to a wall than the ball is wide.
            Some(_) => world
                .raycast(ray, length + self.clearance, &walls)
                .map(|hit| hit.distance - self.clearance),
            None => None,
        };
        free.map_or(to, |free| ray.at(free.max(0.0)))
    }
}

/// How far a point that trails by `lag` seconds is from its target, after that has `moved` steadily
/// for `dt` seconds. This is the exact solution, so the frame rate plays no part.
fn trail(behind: f32, moved: f32, lag: f32, dt: f32) -> f32 {
    if lag == 0.0 {
        return 0.0;
    }
    let (lags, kept) = (dt / lag, float::exp(-dt / lag));
    let missed = if lags < 1e-3 { 1.0 } else { (1.0 - kept) / lags };
    behind * kept - moved * missed
}

/// The yaw that is forward for a controller: that of its own chase camera, or else of the view.
pub(in crate::controls) fn heading(world: &World, object: Entity) -> f32 {
    let is_own = |&(it, camera): &(Entity, &ChaseCamera)| {
        camera.trail.is_some()
            && world.is_component_enabled::<ChaseCamera>(it)
            && camera.followed(world) == Some(object)
    };
    let own = world.query_ref::<(Entity, &ChaseCamera)>().into_iter().find(is_own);
    own.map(|(_, camera)| camera.yaw).filter(|yaw| yaw.is_finite()).unwrap_or_else(|| {
        // A view that looks straight down has no forward on the ground, but it has a right.
        let right = world.view().transform.right();
        float::atan2(-right.z, right.x)
    })
}

pub(in crate::controls) fn update(world: &mut World, dt: f32) -> Result {
    let mut failures = Failures::default();
    for object in running::<ThirdPerson>(world) {
        failures.note(provide_camera(world, object));
    }
    let all = world.query_ref::<Entity>().with::<ChaseCamera>().into_iter();
    let enabled = all.filter(|&it| world.is_component_enabled::<ChaseCamera>(it));
    for object in enabled.collect::<Vec<_>>() {
        let placed = place(world, object, dt);
        failures
            .note(placed.with_context(|| format!("the ChaseCamera of {}", world.describe(object))));
    }
    failures.finish()
}

/// Gives a new controller a camera, unless its level has brought one.
fn provide_camera(world: &mut World, object: Entity) -> Result {
    let is_new =
        !std::mem::replace(&mut world.get_mut::<ThirdPerson>(object)?.has_sought_camera, true);
    if is_new && world.count::<Camera>() == 0 && world.view().target == ViewTarget::FirstCamera {
        world.spawn(ChaseCamera::default())?;
    }
    Ok(())
}

fn place(world: &mut World, object: Entity, dt: f32) -> Result {
    let mut camera = *world.get::<ChaseCamera>(object)?;
    camera.validate()?;
    let Some(target) = camera.followed(world) else {
        if camera.trail.is_none() && camera.target.is_none() {
            world.warn_once(format_args!(
                "the ChaseCamera of {} has nothing to follow; spawn a ThirdPerson, or make it with \
                 `ChaseCamera::new(target)`",
                world.describe(object)
            ));
        }
        return Ok(());
    };
    if lineage(world, target).any(|it| it == object) {
        return Err("it is on what it follows; spawn it as an object of its own".into());
    }
    let pose = world.drawn_transform(target)?;
    if !pose.is_finite() {
        return Ok(());
    }
    let is_active = world.is_active(object);
    if camera.trail.is_none() {
        camera.yaw = camera.start_yaw.unwrap_or_else(|| pose.euler().yaw);
    } else if is_active && !camera.is_fixed() {
        let player = camera.player.or_else(|| world.try_get::<ThirdPerson>(target)?.player);
        camera.steer(world, player);
    }
    camera.pitch = camera.pitch.clamp(camera.min_pitch, camera.max_pitch);
    let pose = camera.chase(world, target, pose.position, if is_active { dt } else { 0.0 });
    *world.get_mut(object)? = camera;
    put(world, object, &pose)
}
