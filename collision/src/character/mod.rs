//! A capsule that walks.

mod descent;
mod drive;
mod mover;
mod standing;

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};
use std::fmt;

use playhouse_math::{Vec3, vec3};
use serde::{Deserialize, Serialize};

pub(crate) use self::drive::Footing;
pub(crate) use self::standing::Standing;
use crate::error::Fault;
use crate::{Collider, limits};

/// An upright capsule that slides along walls, climbs steps and slopes, jumps and rides platforms.
/// Its transform is the capsule's centre; rotation and scale do not change the capsule.
///
/// Tell it what to do with [`walk`](Self::walk) and [`jump`](Self::jump), and move it with
/// [`CollisionWorld::move_character`](crate::CollisionWorld::move_character).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "components", derive(playhouse_components::Component))]
#[cfg_attr(feature = "components", component(save, name = "playhouse.Character"))]
pub struct Character {
    /// The capsule's radius in metres. Defaults to 0.3.
    pub radius: f32,
    /// The length of the capsule's middle in metres. Defaults to 1.2, which is 1.8 in all.
    pub height: f32,
    /// The highest ledge that it walks up, in metres. Defaults to 0.3.
    pub step_height: f32,
    /// The steepest ground that it stands on, in radians. Defaults to 45°.
    pub max_slope: f32,
    /// How far down it follows ground that drops away, in metres. Defaults to 0.3.
    pub snap_to_ground: f32,
    /// The upward speed of a jump, in m/s. Defaults to 8.
    pub jump_speed: f32,
    /// How long after walking off an edge it can still jump, in seconds. Defaults to 0.1.
    pub jump_grace: f32,
    /// Multiplies the world's gravity. Defaults to 1.
    pub gravity_scale: f32,
    /// The most that it pushes a dynamic body with, in newtons. Defaults to 600.
    pub push_force: f32,
    walking: Vec3,
    /// What it has beside walking: its fall, and sideways speed that lasts until it lands.
    momentum: Vec3,
    velocity: Vec3,
    ground_normal: Option<Vec3>,
    /// Seconds for which a jump is still allowed after leaving the ground.
    grace_left: f32,
    crushed: bool,
}

impl Default for Character {
    fn default() -> Self {
        Self {
            radius: 0.3,
            height: 1.2,
            step_height: 0.3,
            max_slope: FRAC_PI_4,
            snap_to_ground: 0.3,
            jump_speed: 8.0,
            jump_grace: 0.1,
            gravity_scale: 1.0,
            push_force: 600.0,
            walking: Vec3::zeros(),
            momentum: Vec3::zeros(),
            velocity: Vec3::zeros(),
            ground_normal: None,
            grace_left: 0.0,
            crushed: false,
        }
    }
}

/// Chaining setters for public fields.
macro_rules! setters {
    ($($field:ident),*) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](#structfield.", stringify!($field), ").")]
        #[must_use]
        pub fn $field(mut self, $field: f32) -> Self {
            self.$field = $field;
            self
        }
    )*};
}
#[cfg(feature = "dynamics")]
pub(crate) use setters;

impl Character {
    /// A character of human size: 0.6 m wide and 1.8 m tall.
    pub fn new() -> Self {
        Self::default()
    }

    /// A character that is `height + 2 * radius` tall.
    pub fn capsule(radius: f32, height: f32) -> Self {
        Self { radius, height, ..Self::default() }
    }

    setters!(
        step_height,
        max_slope,
        snap_to_ground,
        jump_speed,
        jump_grace,
        gravity_scale,
        push_force
    );

    /// A collider of the same size as the capsule.
    pub fn collider(&self) -> Collider {
        Collider::capsule(self.radius, self.height)
    }

    /// Walks at `velocity`, in m/s in world space, until told otherwise. Its Y is not used.
    pub fn walk(&mut self, velocity: Vec3) {
        self.walking = vec3(velocity.x, 0.0, velocity.z);
    }

    /// Jumps if it is on the ground or has only just left it, and says whether it did.
    pub fn jump(&mut self) -> bool {
        let able = self.can_jump();
        if able {
            self.launch(vec3(self.momentum.x, self.jump_speed, self.momentum.z));
        }
        able
    }

    /// Whether [`jump`](Self::jump) would work now.
    pub fn can_jump(&self) -> bool {
        self.is_grounded() || self.grace_left > 0.0
    }

    /// Takes away all its speed: its walking, its fall and whatever it was thrown with.
    pub fn stop(&mut self) {
        [self.walking, self.momentum, self.velocity] = [Vec3::zeros(); 3];
    }

    /// Throws it at `velocity`, on the ground or in the air, as a jump pad or a blast would. The
    /// sideways part adds to its walking until it lands.
    pub fn launch(&mut self, velocity: Vec3) {
        self.momentum = velocity;
        if velocity.y > 0.0 {
            (self.ground_normal, self.grace_left) = (None, 0.0);
        }
    }

    /// The velocity last given to [`walk`](Self::walk).
    pub fn walking(&self) -> Vec3 {
        self.walking
    }

    /// The velocity that it has beside its walking, in m/s: its rise or fall, and what is left of a
    /// [launch](Self::launch). It is zero on the ground.
    pub fn momentum(&self) -> Vec3 {
        self.momentum
    }

    /// How fast it really went in its last move, in m/s, not counting a platform's own motion.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// Whether it stands on something.
    pub fn is_grounded(&self) -> bool {
        self.ground_normal.is_some()
    }

    /// The normal of the surface that it stands on.
    pub fn ground_normal(&self) -> Option<Vec3> {
        self.ground_normal
    }

    /// Whether something pressed into it in its last move, and left it nowhere to go.
    pub fn is_crushed(&self) -> bool {
        self.crushed
    }

    fn check(&self) -> Result<(), Fault> {
        limits::within("radius", self.radius, 0.01, 1e3, "from 0.01 to 1000")?;
        limits::amount("height", self.height)?;
        limits::amount("step height", self.step_height)?;
        limits::within("max slope", self.max_slope, 0.0, FRAC_PI_2, "from 0 to π/2 radians")?;
        limits::amount("snap to ground", self.snap_to_ground)?;
        limits::amount("jump speed", self.jump_speed)?;
        limits::amount("jump grace", self.jump_grace)?;
        limits::gravity_scale(self.gravity_scale)?;
        limits::amount("push force", self.push_force)?;
        limits::vector("walking velocity", self.walking)?;
        limits::vector("launch velocity", self.momentum)
    }
}

/// One short line, for an inspector.
impl fmt::Display for Character {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let state = if self.is_grounded() { "grounded" } else { "airborne" };
        write!(f, "{state}, vy={:.1}", self.momentum.y)
    }
}
