//! A camera that circles a point.

use playhouse_components::{Actor, Entity, Hooks, Restored, Result, World};
use playhouse_kernel::PlayerId;
use playhouse_math::float::exp;
use playhouse_math::{Aabb, Euler, ORIGIN, Quat, Transform, Vec3, float, vec2, vec3};
use serde::{Deserialize, Serialize};

use super::actions;
use crate::objects::{lineage, put};
use crate::{Component, GameExt, PointerButton};

/// Keeps its object on a sphere around a point, facing it. Spawn it with a [`Camera`](playhouse_render::Camera).
///
/// Dragging turns it, the wheel zooms, and dragging with the secondary or middle button pans.
/// While the cursor is captured the mouse alone turns it. It also reads the axes `orbit_x`,
/// `orbit_y` and `orbit_zoom`, which are on a pad's right stick and d-pad unless the game moves them.
///
/// ```
/// use playhouse::prelude::*;
///
/// let engine = Engine::builder()
///     .level("stage", |world| world.spawn((Camera::default(), Orbit::new(UP, 4.0))).map(drop))
///     .headless()?;
/// let eye = engine.world().view().transform.position;
/// assert!((eye.metric_distance(&UP) - 4.0).abs() < 1e-5);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Component, Serialize, Deserialize)]
#[component(hooks, restored, save, name = "playhouse.Orbit", check = Self::validate)]
#[serde(default, rename(serialize = "Orbit+player"))]
#[non_exhaustive]
pub struct Orbit {
    /// The point that it circles; with a `target`, the offset from that.
    pub center: Vec3,
    /// The object that it keeps up with. When that is destroyed, the camera stops. Default: none.
    #[component(skip)]
    pub target: Option<Entity>,
    /// Metres from the centre. Default: 10.
    pub distance: f32,
    /// How near the player can zoom. Default: a fiftieth of the first distance.
    pub min_distance: f32,
    /// How far the player can zoom. Default: twenty times the first distance.
    pub max_distance: f32,
    /// Radians around the centre; at 0 it is on the +Z side. Default: 0.
    pub yaw: f32,
    /// Radians above the centre, within ±1.55. Default: 0.4.
    pub elevation: f32,
    /// Radians turned for each logical unit dragged; 0 leaves all steering to the game. Default: 0.008.
    pub sensitivity: f32,
    /// The local player whom it obeys. Default: none, which is every device.
    #[component(skip)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub player: Option<PlayerId>,
}

impl Orbit {
    /// Circles `center` at `distance` metres.
    pub fn new(center: Vec3, distance: f32) -> Self {
        Self {
            center,
            target: None,
            distance,
            min_distance: distance / 50.0,
            max_distance: distance * 20.0,
            yaw: 0.0,
            elevation: 0.4,
            sensitivity: 0.008,
            player: None,
        }
    }

    /// Circles `target` wherever it goes.
    pub fn around(target: Entity, distance: f32) -> Self {
        Self { target: Some(target), ..Self::new(ORIGIN, distance) }
    }

    /// Circles a box from where a camera with this field of view, in degrees, sees all of it.
    pub fn framing(bounds: &Aabb, fov: f32) -> Self {
        let radius = Some(bounds.half_size().norm()).filter(|r| r.is_normal()).unwrap_or(1.0);
        Self::new(bounds.center(), radius / float::sin(fov.clamp(1.0, 179.0).to_radians() / 2.0))
    }

    /// Sets where on the sphere it is, in radians.
    #[must_use]
    pub fn angles(self, yaw: f32, elevation: f32) -> Self {
        Self { yaw, elevation, ..self }
    }

    /// Keeps the player from steering it.
    #[must_use]
    pub fn fixed(self) -> Self {
        Self { sensitivity: 0.0, ..self }
    }

    /// Obeys one local player alone.
    #[must_use]
    pub fn player(self, player: impl Into<PlayerId>) -> Self {
        Self { player: Some(player.into()), ..self }
    }

    fn validate(&self) -> Result {
        let Self { center, distance, min_distance, max_distance, .. } = *self;
        let others = [max_distance, self.yaw, self.elevation, self.sensitivity, distance];
        if !center.iter().chain(&others).all(|number| number.is_finite()) {
            return Err("its numbers must be finite".into());
        }
        if !(distance >= 0.0 && (0.0..=max_distance).contains(&min_distance)) {
            let range = format!("{min_distance} to {max_distance}");
            return Err(format!("its distance is {distance}, in {range}; use 0 or more").into());
        }
        Ok(())
    }

    fn rotation(&self) -> Quat {
        Euler::new(-self.elevation, self.yaw, 0.0).into()
    }

    fn steer(&mut self, world: &World) {
        let (input, dt) = (world.input().player_or_all(self.player), world.time().unscaled_dt());
        let dragging =
            |button| if input.down(button) { input.pointer_motion() } else { vec2(0.0, 0.0) };
        let drag = dragging(PointerButton::Primary) + input.look() * 0.4;
        let axis =
            |name| if world.input().bindings().contains(name) { input.value(name) } else { 0.0 };
        let turn = drag * self.sensitivity + vec2(-axis("orbit_x"), axis("orbit_y")) * 2.0 * dt;
        self.yaw = (self.yaw - turn.x) % std::f32::consts::TAU;
        self.elevation = (self.elevation + turn.y).clamp(-1.55, 1.55);

        let zoom = input.wheel().y * 0.003 - axis("orbit_zoom") * 1.5 * dt;
        if zoom != 0.0 {
            self.distance =
                (self.distance * exp(zoom)).min(self.max_distance).max(self.min_distance);
        }
        let pan = dragging(PointerButton::Secondary) + dragging(PointerButton::Middle);
        self.center +=
            self.rotation() * vec3(-pan.x, pan.y, 0.0) * (self.distance / world.view().size().y);
    }

    fn pose(&self, world: &World) -> Option<Transform> {
        let anchor = self.target.map_or(Some(ORIGIN), |it| {
            Some(crate::CollisionExt::drawn_transform(world, it).ok()?.position)
        })?;
        let rotation = self.rotation();
        let eye = anchor + self.center + rotation * vec3(0.0, 0.0, self.distance);
        Some(Transform::at(eye).with_rotation(rotation)).filter(Transform::is_finite)
    }
}

impl Default for Orbit {
    fn default() -> Self {
        Self::new(ORIGIN, 10.0)
    }
}

impl Restored for Orbit {
    fn restored(&mut self, me: &mut Actor) -> Result {
        actions::bind(me.world_mut(), (self.sensitivity != 0.0).then(actions::orbiting));
        Ok(())
    }
}

impl Hooks for Orbit {
    fn begin(&mut self, me: &mut Actor) -> Result {
        self.restored(me)
    }

    fn inspect(&self) -> Option<String> {
        Some(format!(
            "{:.1} m, yaw {:.2}, elevation {:.2}",
            self.distance, self.yaw, self.elevation
        ))
    }
}

/// The orbit that carries the target of `orbit`, then the one that carries its target, and so on.
fn circled<'a>(world: &'a World, orbit: &'a Orbit) -> impl Iterator<Item = &'a Orbit> {
    let carrier =
        move |orbit: &&Orbit| lineage(world, orbit.target?).find_map(|it| world.try_get(it));
    std::iter::successors(carrier(&orbit), carrier)
}

pub(super) fn update(world: &mut World) {
    let mut orbits: Vec<_> = world
        .query_ref::<(Entity, &Orbit)>()
        .into_iter()
        .filter(|&(entity, _)| world.is_component_enabled::<Orbit>(entity))
        .map(|(entity, orbit)| (entity, orbit.clone()))
        .collect();
    // One that circles another goes after it, or it would trail by a frame.
    let count = orbits.len();
    orbits.sort_by_cached_key(|(_, orbit)| circled(world, orbit).take(count).count());
    for (entity, mut orbit) in orbits {
        if orbit.sensitivity != 0.0 && world.is_active(entity) {
            orbit.steer(world);
        }
        if let Some(pose) = orbit.pose(world) {
            // It fails only for an entity that is gone.
            _ = put(world, entity, &pose);
        }
        if let Some(stored) = world.try_get_mut::<Orbit>(entity) {
            *stored = orbit;
        }
    }
}
