//! Joints: what holds a body to another, or to the world.

mod frames;
pub(super) mod links;
mod load;
mod motor;
mod outline;
pub(super) mod parts;
mod set;
mod step;

use std::f32::consts::{PI, TAU};
use std::fmt;

use playhouse_math::{UP, Vec3};
use serde::{Deserialize, Serialize};

use self::frames::Rest;
pub use self::motor::{Motor, MotorGoal};
pub(super) use self::set::JointRecord;
pub(crate) use self::set::SavedJoints;
use crate::error::Fault;
use crate::limits;

/// How a joint lets its ends move. Axes are in the own end's space, and may have any length but
/// zero.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum JointKind {
    /// Not at all.
    Fixed,
    /// They turn about one axis, as a door or a wheel does.
    Hinge {
        /// Angles are counter-clockwise, as seen from its tip.
        axis: Vec3,
    },
    /// They slide along one axis without turning, as a drawer does.
    Slider {
        /// Distances grow along it.
        axis: Vec3,
    },
    /// They turn any way about one point, as a shoulder does.
    Ball {
        /// The middle of the cone. Limits and a motor act on the twist about it.
        axis: Vec3,
        /// The most that the axis swings from where it began, in radians.
        cone: Option<f32>,
    },
    /// They are pulled and pushed towards a distance.
    Spring {
        /// The distance at which it is relaxed, in metres.
        rest_length: f32,
        /// Newtons for each metre from that.
        stiffness: f32,
        /// Newtons for each m/s at which its length changes.
        damping: f32,
    },
    /// They move freely, up to a distance.
    Rope {
        /// In metres.
        length: f32,
    },
}

impl JointKind {
    /// The axis of a hinge, slider or ball.
    pub fn axis_mut(&mut self) -> Option<&mut Vec3> {
        match self {
            Self::Hinge { axis } | Self::Slider { axis } | Self::Ball { axis, .. } => Some(axis),
            _ => None,
        }
    }

    /// Whether it is a spring or a rope, whose two anchors are apart.
    pub fn has_length(&self) -> bool {
        matches!(self, Self::Spring { .. } | Self::Rope { .. })
    }

    fn axis(mut self) -> Option<Vec3> {
        self.axis_mut().copied()
    }

    fn turns(&self) -> bool {
        matches!(self, Self::Hinge { .. } | Self::Ball { .. })
    }

    fn check(&self) -> Result<(), Fault> {
        if let Some(axis) = self.axis() {
            limits::vector("axis", axis)?;
            limits::within("the length of its axis", axis.norm(), 1e-6, 1e8, "more than zero")?;
        }
        match *self {
            Self::Ball { cone: Some(cone), .. } => {
                limits::within("cone", cone, 0.0, PI, "from 0 to π radians")
            }
            Self::Spring { rest_length, stiffness, damping } => {
                limits::amount("rest length", rest_length)?;
                limits::size("stiffness", stiffness)?;
                limits::amount("damping", damping)
            }
            Self::Rope { length } => limits::amount("length", length),
            _ => Ok(()),
        }
    }
}

/// Holds its own end to an [`other`](#structfield.other) end, or to the world. `Id` names that end.
///
/// It joins the ends as it first finds them, and measures angles and distances from there.
///
/// ```
/// use playhouse_collision::math::{UP, vec3};
/// use playhouse_collision::{Joint, Motor};
///
/// let door = Joint::hinge(UP).to("frame").anchor(vec3(-0.5, 0.0, 0.0)).limits(0.0, 2.0);
/// let closing_door = door.motor(Motor::spring(0.0, 20.0, 10.0)).break_force(5000.0);
/// assert_eq!((closing_door.angle(), closing_door.is_broken()), (0.0, false));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "components", derive(playhouse_components::Component))]
#[cfg_attr(feature = "components", component(save, name = "playhouse.Joint"))]
pub struct Joint<Id> {
    /// How it lets its ends move.
    pub kind: JointKind,
    /// The body, character or collider at the other end. Defaults to none, which is the world.
    pub other: Option<Id>,
    /// Where it holds its own end, in that end's space. Defaults to the origin.
    pub anchor: Vec3,
    /// Where it holds the other end, in that end's space or the world's. Defaults to none, which is
    /// where `anchor` was at the start; but a spring or rope to an object then takes its origin.
    pub other_anchor: Option<Vec3>,
    /// The least and greatest [angle](Self::angle) of a hinge or ball, or
    /// [distance](Self::distance) of a slider. Defaults to none.
    pub limits: Option<(f32, f32)>,
    /// What drives a hinge, slider or ball. Defaults to none.
    pub motor: Option<Motor>,
    /// The [force](Self::force) beyond which it breaks, in newtons. Defaults to none.
    pub break_force: Option<f32>,
    /// The [torque](Self::torque) beyond which it breaks, in N·m. Defaults to none.
    pub break_torque: Option<f32>,
    /// Whether its two ends still block each other. Defaults to false.
    pub collide: bool,
    rest: Option<Rest<Id>>,
    reading: Reading,
    broken: bool,
}

/// What the last step measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Reading {
    /// A distance, or an angle from -π to π.
    position: f32,
    /// Whole turns are counted apart, so that a wheel's angle keeps its precision.
    turns: i32,
    speed: f32,
    force: f32,
    torque: f32,
}

impl<Id> Default for Joint<Id> {
    fn default() -> Self {
        Self::fixed()
    }
}

impl<Id> Joint<Id> {
    /// A joint of this kind, to the world.
    pub fn new(kind: JointKind) -> Self {
        Self {
            kind,
            other: None,
            anchor: Vec3::zeros(),
            other_anchor: None,
            limits: None,
            motor: None,
            break_force: None,
            break_torque: None,
            collide: false,
            rest: None,
            reading: Reading::default(),
            broken: false,
        }
    }

    /// Welds its ends together.
    pub fn fixed() -> Self {
        Self::new(JointKind::Fixed)
    }

    /// Turns about `axis` through its anchor.
    pub fn hinge(axis: Vec3) -> Self {
        Self::new(JointKind::Hinge { axis })
    }

    /// Slides along `axis`.
    pub fn slider(axis: Vec3) -> Self {
        Self::new(JointKind::Slider { axis })
    }

    /// Turns any way about its anchor. Limits and a motor act on the twist about Y.
    pub fn ball() -> Self {
        Self::new(JointKind::Ball { axis: UP, cone: None })
    }

    /// A ball joint whose `axis` swings no more than `angle` radians from where it began.
    pub fn cone(axis: Vec3, angle: f32) -> Self {
        Self::new(JointKind::Ball { axis, cone: Some(angle) })
    }

    /// A [spring](JointKind::Spring) between its two anchors.
    pub fn spring(rest_length: f32, stiffness: f32, damping: f32) -> Self {
        Self::new(JointKind::Spring { rest_length, stiffness, damping })
    }

    /// Keeps its two anchors within `length` metres.
    pub fn rope(length: f32) -> Self {
        Self::new(JointKind::Rope { length })
    }

    /// Sets [`other`](#structfield.other).
    #[must_use]
    pub fn to(self, other: Id) -> Self {
        Self { other: Some(other), ..self }
    }

    /// Sets [`anchor`](#structfield.anchor).
    #[must_use]
    pub fn anchor(self, anchor: Vec3) -> Self {
        Self { anchor, ..self }
    }

    /// Sets [`other_anchor`](#structfield.other_anchor).
    #[must_use]
    pub fn other_anchor(self, anchor: Vec3) -> Self {
        Self { other_anchor: Some(anchor), ..self }
    }

    /// Sets [`limits`](#structfield.limits).
    #[must_use]
    pub fn limits(self, min: f32, max: f32) -> Self {
        Self { limits: Some((min, max)), ..self }
    }

    /// Sets [`motor`](#structfield.motor).
    #[must_use]
    pub fn motor(self, motor: Motor) -> Self {
        Self { motor: Some(motor), ..self }
    }

    /// Sets [`break_force`](#structfield.break_force).
    #[must_use]
    pub fn break_force(self, newtons: f32) -> Self {
        Self { break_force: Some(newtons), ..self }
    }

    /// Sets [`break_torque`](#structfield.break_torque).
    #[must_use]
    pub fn break_torque(self, newton_metres: f32) -> Self {
        Self { break_torque: Some(newton_metres), ..self }
    }

    /// Lets its two ends block each other.
    #[must_use]
    pub fn collide(self) -> Self {
        Self { collide: true, ..self }
    }

    /// How far a hinge has turned, or a ball has twisted, in radians. Whole turns count. It is 0
    /// for other kinds.
    pub fn angle(&self) -> f32 {
        if self.kind.turns() { self.position() } else { 0.0 }
    }

    /// How far a slider has moved along its axis, or how long a spring or rope is, in metres. It is
    /// 0 for other kinds.
    pub fn distance(&self) -> f32 {
        if self.kind.turns() { 0.0 } else { self.position() }
    }

    /// How fast its angle or distance grew in the last step, per second.
    pub fn speed(&self) -> f32 {
        self.reading.speed
    }

    /// The force that it carried in the last step, in newtons. A broken joint keeps the one that it
    /// broke with.
    pub fn force(&self) -> f32 {
        self.reading.force
    }

    /// As [`force`](Self::force), for the torque about its anchor, in N·m. A motor's is included.
    pub fn torque(&self) -> f32 {
        self.reading.torque
    }

    /// Whether it has broken, and so holds nothing.
    pub fn is_broken(&self) -> bool {
        self.broken
    }

    /// Breaks it.
    pub fn break_now(&mut self) {
        self.broken = true;
    }

    /// Makes it whole if it is broken, and has it join its ends anew, where they now are.
    pub fn rejoin(&mut self) {
        (self.rest, self.reading, self.broken) = (None, Reading::default(), false);
    }

    fn position(&self) -> f32 {
        self.reading.position + self.reading.turns as f32 * TAU
    }

    fn check(&self) -> Result<(), Fault> {
        self.kind.check()?;
        limits::vector("anchor", self.anchor)?;
        limits::vector("other anchor", self.other_anchor.unwrap_or_default())?;
        if self.kind.axis().is_none() && (self.limits.is_some() || self.motor.is_some()) {
            return Err(Fault::Joint(
                "only a hinge, slider or ball can have limits or a motor; take them off",
            ));
        }
        if let Some((min, max)) = self.limits {
            let (reach, span, expected) = match self.kind.turns() {
                true => (TAU, TAU - 1e-4, "in order, within ±2π radians, and under 2π apart"),
                false => (1e6, 2e6, "in order, and within ±1e6"),
            };
            if !(-reach <= min && min <= max && max <= reach && max - min <= span) {
                return Err(Fault::range("the pair of limits", (min, max), expected));
            }
        }
        self.motor.as_ref().map_or(Ok(()), Motor::check)?;
        limits::force("break force", self.break_force.unwrap_or_default())?;
        limits::force("break torque", self.break_torque.unwrap_or_default())?;
        self.rest.as_ref().map_or(Ok(()), Rest::check)?;
        let Reading { position, speed, force, torque, .. } = self.reading;
        match [position, speed, force, torque].iter().all(|number| number.is_finite()) {
            true => Ok(()),
            false => Err(Fault::range("its reading", self.reading, "finite")),
        }
    }
}

/// One short line, for an inspector.
impl<Id> fmt::Display for Joint<Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.kind {
            JointKind::Fixed => "fixed",
            JointKind::Hinge { .. } => "hinge",
            JointKind::Slider { .. } => "slider",
            JointKind::Ball { .. } => "ball",
            JointKind::Spring { .. } => "spring",
            JointKind::Rope { .. } => "rope",
        })?;
        match self.kind {
            _ if self.broken => return f.write_str(", broken"),
            JointKind::Fixed => {}
            kind if kind.turns() => write!(f, ", {:.2} rad", self.angle())?,
            _ => write!(f, ", {:.2} m", self.distance())?,
        }
        write!(f, ", {:.0} N", self.force())
    }
}
