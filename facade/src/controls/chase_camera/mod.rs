//! A camera that follows an object from behind, and stays out of walls.

mod placing;

use playhouse_components::{Actor, EndReason, Entity, Hooks, Restored, Result};
use playhouse_kernel::PlayerId;
use playhouse_math::{Vec3, vec3};
use playhouse_render::Camera;
use serde::{Deserialize, Serialize};

pub(super) use self::placing::{heading, update};
use super::actions;
use super::settings::{LARGEST, check, setters};
use crate::{Component, GameExt};

/// Just short of straight up, in radians.
const STEEPEST: f32 = 1.55;

/// Eases after an object, turns about it as the player says, and comes closer where a wall is in
/// the way. Spawn it on an object of its own; it adds a [`Camera`] if there is none.
///
/// Solid colliders stop it, unless they ignore the channel [`ChaseCamera::CHANNEL`]. Characters and
/// dynamic bodies do not.
///
/// | name | unless the game binds it | on a pad | does |
/// |---|---|---|---|
/// | `look_x`, `look_y` | the arrows | right stick | turns, as the captured mouse does |
/// | `camera_zoom` | | d-pad down and up | zooms, as the wheel does |
/// | `free_cursor`, `capture_cursor` | Escape; the primary button | | lets go of the mouse, and takes it again |
///
/// ```
/// use playhouse::{controls::*, prelude::*};
///
/// let engine = Engine::builder()
///     .level("field", |world| {
///         world.spawn(ThirdPerson::default())?;
///         world.spawn(ChaseCamera::default().distance(9.0).pitch(0.0)).map(drop)
///     })
///     .headless()?;
/// assert_eq!(engine.world().view().transform.position.z, 9.0);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Component, Serialize, Deserialize)]
#[component(hooks, restored, save, name = "playhouse.ChaseCamera", check = Self::validate)]
#[serde(default)]
#[non_exhaustive]
pub struct ChaseCamera {
    /// The object that it follows. Default: none, which is the first
    /// [`ThirdPerson`](super::ThirdPerson) there is, or the first of its `player`.
    #[component(skip)]
    pub target: Option<Entity>,
    /// From the target to the point that it looks at, in metres. X is to the camera's right, for a
    /// view over the shoulder. Default: 0.6 up.
    pub offset: Vec3,
    /// Metres from that point, where no wall is in the way. Default: 6.
    pub distance: f32,
    /// How near the player can zoom. Default: half the distance.
    pub min_distance: f32,
    /// How far the player can zoom. Default: twice the distance.
    pub max_distance: f32,
    /// Radians to the left of -Z that it looks. It starts behind its target.
    pub yaw: f32,
    /// Radians above the horizon that it looks. Default: -0.35.
    pub pitch: f32,
    /// The furthest down that it looks, from -1.55. Default: -1.3.
    pub min_pitch: f32,
    /// The furthest up that it looks, to 1.55. Default: 0.5.
    pub max_pitch: f32,
    /// How many seconds it trails a steadily moving target by, and twice that up and down. Default: 0.1.
    pub lag: f32,
    /// How far it keeps from walls, in metres; at 0 it goes through them. Default: 0.25.
    pub clearance: f32,
    /// Radians turned for each count of the mouse; at 0 the cursor is left alone. Default: 0.003.
    pub sensitivity: f32,
    /// Radians a second turned by `look_x` and `look_y`. Default: 2.5.
    pub turn_speed: f32,
    /// Whether moving the mouse forward looks down. Default: false.
    pub invert_y: bool,
    /// The local player whom it obeys. Default: none, which is whoever its target obeys.
    #[component(skip)]
    pub player: Option<PlayerId>,
    /// The yaw that it starts at, if that is not the target's.
    #[component(skip)]
    start_yaw: Option<f32>,
    /// Absent until it has been placed, and after a snap.
    #[component(skip)]
    trail: Option<Trail>,
}

/// Where its easing has got to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Trail {
    /// Where the target was.
    target: Vec3,
    /// From there to where the camera takes it to be.
    behind: Vec3,
    /// How far out the camera was, in metres.
    reach: f32,
}

impl Default for ChaseCamera {
    fn default() -> Self {
        Self {
            target: None,
            offset: vec3(0.0, 0.6, 0.0),
            distance: 6.0,
            min_distance: 3.0,
            max_distance: 12.0,
            yaw: 0.0,
            pitch: -0.35,
            min_pitch: -1.3,
            max_pitch: 0.5,
            lag: 0.1,
            clearance: 0.25,
            sensitivity: 0.003,
            turn_speed: 2.5,
            invert_y: false,
            player: None,
            start_yaw: None,
            trail: None,
        }
    }
}

impl ChaseCamera {
    /// The collision channel on which it looks for walls.
    pub const CHANNEL: &'static str = "camera";

    /// Follows `target`, which may be any object.
    pub fn new(target: Entity) -> Self {
        Self { target: Some(target), ..Self::default() }
    }

    /// Sets its distance in metres, and lets the player zoom from half that to twice.
    #[must_use]
    pub fn distance(self, distance: f32) -> Self {
        Self { distance, ..self }.zoom_limits(distance / 2.0, (distance * 2.0).min(LARGEST))
    }

    /// Sets how near and how far the player can zoom, in metres. Call it after `distance`.
    #[must_use]
    pub fn zoom_limits(self, min_distance: f32, max_distance: f32) -> Self {
        Self { min_distance, max_distance, ..self }
    }

    /// Starts at this yaw, and goes back to it at a respawn, whichever way the target faces.
    #[must_use]
    pub fn yaw(self, yaw: f32) -> Self {
        Self { yaw, start_yaw: Some(yaw), ..self }
    }

    /// Sets how far down and up it can look, in radians above the horizon.
    #[must_use]
    pub fn pitch_limits(self, min_pitch: f32, max_pitch: f32) -> Self {
        Self { min_pitch, max_pitch, ..self }
    }

    setters!(offset: Vec3, pitch: f32, lag: f32, clearance: f32, sensitivity: f32, turn_speed: f32);

    /// Keeps the player from turning or zooming it, and leaves the cursor alone.
    #[must_use]
    pub fn fixed(self) -> Self {
        self.sensitivity(0.0).turn_speed(0.0)
    }

    /// Obeys one local player alone.
    #[must_use]
    pub fn player(self, player: impl Into<PlayerId>) -> Self {
        Self { player: Some(player.into()), ..self }
    }

    /// Cuts to its starting place behind the target at the end of this frame, with no easing.
    pub fn snap(&mut self) {
        self.trail = None;
    }

    fn is_fixed(&self) -> bool {
        self.sensitivity == 0.0 && self.turn_speed == 0.0
    }

    fn validate(&self) -> Result {
        check([
            ("offset", self.offset.norm(), 0.0),
            ("distance", self.distance, 0.0),
            ("min_distance", self.min_distance, 0.0),
            ("max_distance", self.max_distance, self.min_distance),
            ("yaw", self.yaw, -LARGEST),
            ("pitch", self.pitch, -LARGEST),
            ("lag", self.lag, 0.0),
            ("clearance", self.clearance, 0.0),
            ("sensitivity", self.sensitivity, 0.0),
            ("turn_speed", self.turn_speed, 0.0),
        ])?;
        let (least, most) = (self.min_pitch, self.max_pitch);
        if !(-STEEPEST <= least && least <= most && most <= STEEPEST) {
            let limits = format!("{least} to {most}");
            return Err(
                format!("its pitch limits are {limits}; use a range within ±{STEEPEST}").into()
            );
        }
        Ok(())
    }
}

impl Hooks for ChaseCamera {
    fn begin(&mut self, me: &mut Actor) -> Result {
        if me.component::<Camera>().is_none() {
            me.insert(Camera::default())?;
        }
        if self.sensitivity != 0.0 {
            me.input_mut().capture_cursor();
        }
        self.restored(me)
    }

    fn end(&mut self, me: &mut Actor, _: EndReason) -> Result {
        if self.sensitivity != 0.0 {
            actions::release_cursor(me.world_mut(), self.player);
        }
        Ok(())
    }

    fn inspect(&self) -> Option<String> {
        let reach = self.trail.map_or(self.distance, |trail| trail.reach);
        Some(format!("{reach:.1} m, yaw {:.2}, pitch {:.2}", self.yaw, self.pitch))
    }
}

impl Restored for ChaseCamera {
    fn restored(&mut self, me: &mut Actor) -> Result {
        actions::bind(me.world_mut(), [actions::looking(), actions::zooming(), actions::cursor()]);
        Ok(())
    }
}
