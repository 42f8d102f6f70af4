//! Rigid bodies.

mod claims;
mod flat;
mod joint;
mod obstacles;
mod rest;
mod seams;
mod set;
mod settle;
mod snapshot;
mod solve;
mod solver;
mod step;

use std::fmt;

use playhouse_math::{Vec3, vec3};
use serde::{Deserialize, Serialize};

pub(crate) use self::joint::SavedJoints;
pub use self::joint::{Joint, JointKind, Motor, MotorGoal};
pub(crate) use self::set::Bodies;
pub(crate) use self::snapshot::SavedBodies;
use crate::character::setters;
use crate::error::Fault;
use crate::limits;

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum BodyKind {
    /// Gravity, impulses and what it runs into.
    #[default]
    Dynamic,
    /// Its velocity and the game. It pushes dynamic bodies, and nothing pushes back.
    Kinematic,
    /// Only the game. It gives a wall or floor its own friction and bounce.
    Static,
}

/// A rigid body, whose shape is all the colliders of its owner.
///
/// ```
/// use playhouse_collision::Body;
/// use playhouse_collision::math::vec3;
///
/// let mut ball = Body::dynamic().mass(0.5).bounce(0.8);
/// ball.apply_impulse(vec3(0.0, 2.0, 0.0));
/// assert_eq!(ball.velocity, vec3(0.0, 4.0, 0.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "components", derive(playhouse_components::Component))]
#[cfg_attr(feature = "components", component(save, name = "playhouse.Body"))]
pub struct Body {
    /// What moves it.
    pub kind: BodyKind,
    /// In m/s. The solver allows at most 400.
    pub velocity: Vec3,
    /// The axis of its spin, with a length in rad/s.
    pub angular_velocity: Vec3,
    /// In kilograms, spread evenly through its colliders. Defaults to 1.
    pub mass: f32,
    /// 0 is ice. A contact takes the geometric mean of its sides. Defaults to 0.5, which is also
    /// the friction of a collider with no body.
    pub friction: f32,
    /// The part of its speed that a hit gives back, from 0 to 1. A contact takes the greater of its
    /// sides. Defaults to 0.
    pub bounce: f32,
    /// Multiplies the world's gravity. Defaults to 1.
    pub gravity_scale: f32,
    /// How quickly it slows by itself, per second. Defaults to 0.
    pub damping: f32,
    /// How quickly its spin slows by itself, per second. Defaults to 0.05.
    pub angular_damping: f32,
    /// The upward speed of a [jump](Self::jump), in m/s. Defaults to 8.
    pub jump_speed: f32,
    /// Whether nothing that it hits can turn it. Defaults to false.
    pub lock_rotation: bool,
    /// The force and torque that the next step applies.
    force: Vec3,
    torque: Vec3,
    /// Angular impulse about the world's origin, and the sum of the impulses that gave it. The
    /// step moves it to the centre of mass, which is not known here.
    twist: Vec3,
    twist_impulse: Vec3,
    grounded: bool,
    asleep: bool,
}

impl Default for Body {
    fn default() -> Self {
        Self {
            kind: BodyKind::Dynamic,
            velocity: Vec3::zeros(),
            angular_velocity: Vec3::zeros(),
            mass: 1.0,
            friction: 0.5,
            bounce: 0.0,
            gravity_scale: 1.0,
            damping: 0.0,
            angular_damping: 0.05,
            jump_speed: 8.0,
            lock_rotation: false,
            force: Vec3::zeros(),
            torque: Vec3::zeros(),
            twist: Vec3::zeros(),
            twist_impulse: Vec3::zeros(),
            grounded: false,
            asleep: false,
        }
    }
}

impl Body {
    /// A body that falls, bounces and can be pushed.
    pub fn dynamic() -> Self {
        Self::default()
    }

    /// A body that goes where its velocity or the game takes it.
    pub fn kinematic() -> Self {
        Self { kind: BodyKind::Kinematic, ..Self::default() }
    }

    /// A [static](BodyKind::Static) body.
    pub fn fixed() -> Self {
        Self { kind: BodyKind::Static, ..Self::default() }
    }

    setters!(mass, friction, bounce, gravity_scale, damping, angular_damping, jump_speed);

    /// Sets [`velocity`](#structfield.velocity).
    #[must_use]
    pub fn velocity(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    /// Sets [`angular_velocity`](#structfield.angular_velocity).
    #[must_use]
    pub fn angular_velocity(self, angular_velocity: Vec3) -> Self {
        Self { angular_velocity, ..self }
    }

    /// Keeps what it hits from turning it.
    #[must_use]
    pub fn lock_rotation(self) -> Self {
        Self { lock_rotation: true, ..self }
    }

    /// Changes a dynamic body's velocity at once by `impulse`, in N·s, over its mass.
    pub fn apply_impulse(&mut self, impulse: Vec3) {
        if self.kind == BodyKind::Dynamic {
            self.velocity += impulse / self.mass;
        }
    }

    /// As [`apply_impulse`](Self::apply_impulse), at a `point` in world space. The spin that it
    /// gives shows after the next step.
    pub fn apply_impulse_at(&mut self, impulse: Vec3, point: Vec3) {
        self.apply_impulse(impulse);
        self.twist += point.cross(&impulse);
        self.twist_impulse += impulse;
    }

    /// Spins a dynamic body by `impulse`, in N·m·s, at the next step.
    pub fn apply_angular_impulse(&mut self, impulse: Vec3) {
        self.twist += impulse;
    }

    /// Pushes a dynamic body with `force`, in newtons, for the whole of the next step.
    pub fn apply_force(&mut self, force: Vec3) {
        self.force += force;
    }

    /// Turns a dynamic body with `torque`, in N·m, for the whole of the next step.
    pub fn apply_torque(&mut self, torque: Vec3) {
        self.torque += torque;
    }

    /// Sets the level part of its velocity, and leaves its fall alone.
    pub fn walk(&mut self, velocity: Vec3) {
        self.velocity = vec3(velocity.x, self.velocity.y, velocity.z);
    }

    /// Takes away its speed and spin, and the forces that the next step would apply.
    pub fn stop(&mut self) {
        [self.velocity, self.angular_velocity] = [Vec3::zeros(); 2];
        self.forget_pushes();
    }

    /// Jumps if it is on the ground, and says whether it did.
    pub fn jump(&mut self) -> bool {
        if self.grounded {
            self.velocity.y = self.jump_speed;
        }
        std::mem::take(&mut self.grounded)
    }

    /// Whether a dynamic body rested on something no steeper than 45° in the last step.
    pub fn is_grounded(&self) -> bool {
        self.grounded
    }

    /// Whether it has come to rest and is no longer simulated. A touch or a change wakes it.
    pub fn is_asleep(&self) -> bool {
        self.asleep
    }

    fn check(&self) -> Result<(), Fault> {
        limits::size("mass", self.mass)?;
        limits::vector("velocity", self.velocity)?;
        limits::vector("angular velocity", self.angular_velocity)?;
        limits::amount("friction", self.friction)?;
        limits::within("bounce", self.bounce, 0.0, 1.0, "from 0 to 1")?;
        limits::gravity_scale(self.gravity_scale)?;
        limits::amount("damping", self.damping)?;
        limits::amount("angular damping", self.angular_damping)?;
        limits::amount("jump speed", self.jump_speed)?;
        limits::vector("force", self.force)?;
        limits::vector("torque", self.torque)?;
        limits::vector("impulse", self.twist_impulse)?;
        limits::vector("angular impulse", self.twist / limits::HUGE)
    }

    /// Whether the solver can go from `other` to this without building the body again.
    fn is_built_like(&self, other: &Self) -> bool {
        let build = |it: &Self| (it.kind, it.mass, it.friction, it.bounce, it.lock_rotation);
        build(self) == build(other)
    }
}

/// One short line, for an inspector.
impl fmt::Display for Body {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let speed = self.velocity.norm();
        match self.kind {
            BodyKind::Static => f.write_str("static"),
            BodyKind::Kinematic => write!(f, "kinematic, {speed:.1} m/s"),
            BodyKind::Dynamic if self.asleep => write!(f, "dynamic, {} kg, asleep", self.mass),
            BodyKind::Dynamic => write!(f, "dynamic, {} kg, {speed:.1} m/s", self.mass),
        }
    }
}
