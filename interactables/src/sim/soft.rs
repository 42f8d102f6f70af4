//! Soft volumes, pushes and wind.

use playhouse_math::{Mat4, Quat, Vec3, float};

use super::parts::Pace;
use super::state::SoftState;
use super::{Interactables, Key};
use crate::error::{Result, in_world, within};
use crate::geometry::turn;
use crate::{MemberKey, PartSpec, SoftKind, SoftSpec, rotate_y};

const SUBSTEP: f64 = 1.0 / 120.0;
/// Of a longer step only the end is simulated; by then any earlier swing has died away.
const LONGEST_SWING: f64 = 30.0;
/// The fastest that a push leaves a volume swinging, in radians a second.
const MAX_PUSHED_SPEED: f32 = 8.0;
/// Radians a second squared for each metre a second of wind.
const WIND_FORCE: f32 = 0.4;
/// A swing smaller and slower than this has stopped.
const STILL: f32 = 1e-4;

/// How far a soft volume has swung about its anchor, in radians.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Sway {
    /// Its foot's swing towards the object's +X.
    pub x: f32,
    /// Its foot's swing towards the object's +Z.
    pub z: f32,
}

impl Sway {
    /// The same as a rotation about the anchor, in the object's coordinates.
    pub fn rotation(&self) -> Quat {
        turn(Vec3::z(), self.x) * turn(Vec3::x(), -self.z)
    }
}

pub(super) fn wind_response(soft: &SoftSpec) -> f32 {
    soft.wind.unwrap_or(if soft.kind == SoftKind::Panel { 0.0 } else { 1.0 })
}

impl Interactables {
    /// How far a soft volume has swung.
    pub fn sway(&self, soft: impl MemberKey<SoftSpec>) -> Result<Sway> {
        let key = self.key(soft)?;
        let [x, z] = self.state(key).soft[key.index()].angle;
        Ok(Sway { x, z })
    }

    /// The matrix that takes whatever hangs with a soft volume from the object's coordinates, at
    /// rest, to where it is in the world.
    pub fn sway_matrix(&self, soft: impl MemberKey<SoftSpec>) -> Result<Mat4> {
        let soft = self.find(soft)?;
        let (key, swing) = (self.key(soft)?, self.sway(soft)?.rotation().to_homogeneous());
        let anchor = self.spec::<SoftSpec>(key).anchor;
        let about_anchor = swing.prepend_translation(&-anchor).append_translation(&anchor);
        Ok(self.objects[key].placement.matrix() * about_anchor)
    }

    /// Swings the soft volumes that a moving sphere touches, and returns how many it did. A panel
    /// with a part opens when it is pushed from the front.
    ///
    /// # Errors
    /// A number is not finite, or the radius is negative.
    pub fn push(&mut self, center: Vec3, radius: f32, velocity: Vec3) -> Result<usize> {
        in_world(center.iter().chain(&velocity), || "a coordinate of the push".to_owned())?;
        within(radius.into(), 0.0, 1e6, || "the radius of the push".to_owned())?;
        let mut near = self.index.soft.near(center, radius + self.index.soft_reach + 1e-3);
        near.sort_unstable();
        near.retain(|&key| {
            let spec = self.spec::<SoftSpec>(key);
            let middle = spec.anchor - Vec3::y() * (spec.size.y / 2.0);
            let offset = self.objects[key].placement.to_local(center) - middle;
            (offset.abs() - spec.size / 2.0).sup(&Vec3::zeros()).norm() <= radius
        });
        for &key in &near {
            let (object, spec) = (&self.objects[key], self.spec::<SoftSpec>(key));
            let local = rotate_y(velocity, -object.placement.yaw);
            let from_front = object.placement.to_local(center).z >= spec.anchor.z && local.z < 0.0;
            let opens = spec.kind == SoftKind::Panel && from_front;
            if let Some(part) = object
                .named::<PartSpec>(&spec.part)
                .filter(|&p| opens && !self.is_gated(p) && !self.is_barred(p))
            {
                self.drive_part(part, 1.0, Pace::Animated)?;
            }
            let speeds = &mut self.edit(key).soft[key.index()].velocity;
            for (speed, push) in speeds.iter_mut().zip([local.x, local.z]) {
                *speed = (*speed + 1.2 * push).clamp(-MAX_PUSHED_SPEED, MAX_PUSHED_SPEED);
            }
            self.index.swaying.insert(key);
        }
        Ok(near.len())
    }

    /// The wind, in metres a second.
    pub fn wind(&self) -> Vec3 {
        self.shared.wind
    }

    /// Sets the wind, in metres a second. Its level part rocks soft volumes in gusts.
    pub fn set_wind(&mut self, wind: Vec3) -> Result {
        in_world(&wind, || "the wind".to_owned())?;
        self.shared.wind = wind;
        if wind != Vec3::zeros() {
            self.index.swaying.extend(&self.index.windy);
        }
        Ok(())
    }

    pub(super) fn step_soft(&mut self, dt: f64) {
        for key in self.index.swaying.clone() {
            let (was, (now, blown)) = (self.state(key).soft[key.index()], self.swing(key, dt));
            let still = !blown && now.angle.iter().chain(&now.velocity).all(|x| x.abs() < STILL);
            let now = if still { SoftState::default() } else { now };
            if now != was {
                self.edit(key).soft[key.index()] = now;
            }
            if still {
                self.index.swaying.remove(&key);
            }
        }
    }

    /// A volume's state after `dt`, and whether the wind is on it.
    fn swing(&self, key: Key, dt: f64) -> (SoftState, bool) {
        let (object, spec) = (&self.objects[key], self.spec::<SoftSpec>(key));
        let wind =
            rotate_y(self.shared.wind, -object.placement.yaw) * (wind_response(spec) * WIND_FORCE);
        let blown = wind.x != 0.0 || wind.z != 0.0;
        // Gusts reach each volume at its own moment.
        let phase = f64::from(object.placement.to_world(spec.anchor).xz().sum());
        let seconds = dt.min(LONGEST_SWING);
        let substeps = (seconds / SUBSTEP).ceil().max(1.0);
        let h = (seconds / substeps) as f32;
        let mut state = object.state.soft[key.index()];
        for left in (0..substeps as u32).rev() {
            let time = self.shared.time - f64::from(left) * f64::from(h);
            let wave =
                |rate: f64| float::sin(((time * rate + phase) % std::f64::consts::TAU) as f32);
            let gust = if blown { 0.5 + 0.7 * wave(1.7) + 0.3 * wave(4.3) } else { 0.0 };
            for (axis, force) in [wind.x, wind.z].into_iter().enumerate() {
                let (angle, speed) = (&mut state.angle[axis], &mut state.velocity[axis]);
                *speed += (force * gust - spec.stiffness * *angle - spec.damping * *speed) * h;
                *angle += *speed * h;
                if angle.abs() > spec.max_angle {
                    (*angle, *speed) = (spec.max_angle.copysign(*angle), 0.0);
                }
            }
        }
        (state, blown)
    }
}
