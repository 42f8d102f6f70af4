//! What a level tells agents beyond its colliders.

use playhouse_components::Result;
use playhouse_math::{ORIGIN, Vec3};
use playhouse_navigation::Link;
use serde::{Deserialize, Serialize};

use crate::Component;

/// A way for agents that is not walked: a jump, or a lift. Its ends are points of the world, each
/// within 1 m of somewhere to stand. Disable the component to shut it.
#[derive(Clone, Copy, Debug, PartialEq, Component, Serialize, Deserialize)]
#[component(save, name = "playhouse.NavLink", check = Self::validate)]
#[serde(default)]
#[non_exhaustive]
pub struct NavLink {
    /// Where it starts.
    pub from: Vec3,
    /// Where it ends.
    pub to: Vec3,
    /// Whether it also leads back.
    pub both_ways: bool,
    /// How many metres further an agent would walk to avoid it. Default: 2 for a jump, and 10 for
    /// a lift.
    pub cost: f32,
    #[component(skip)]
    pub(super) kind: LinkKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum LinkKind {
    Jump,
    Lift,
}

impl Default for NavLink {
    fn default() -> Self {
        Self::jump(ORIGIN, ORIGIN)
    }
}

impl NavLink {
    /// A jump, up, down or across, that leads one way. An agent jumps as hard as it takes.
    pub fn jump(from: Vec3, to: Vec3) -> Self {
        Self { from, to, both_ways: false, cost: 2.0, kind: LinkKind::Jump }
    }

    /// Makes its own object a lift or a ferry between two landings, in both directions. The game
    /// moves the object, and its widest collider is the platform.
    ///
    /// An agent waits at a landing until the platform is within a step of its height, within 1.5 m,
    /// and slower than 0.5 m/s. Then it boards, rides, and leaves likewise.
    pub fn lift(from: Vec3, to: Vec3) -> Self {
        Self { from, to, both_ways: true, cost: 10.0, kind: LinkKind::Lift }
    }

    /// Makes it lead back too.
    #[must_use]
    pub fn both_ways(self) -> Self {
        Self { both_ways: true, ..self }
    }

    /// Sets how many metres further an agent would walk to avoid it.
    #[must_use]
    pub fn cost(self, cost: f32) -> Self {
        Self { cost, ..self }
    }

    pub(super) fn on_mesh(&self) -> Link {
        let link = Link::new(self.from, self.to);
        if self.both_ways { link.both_ways() } else { link }
    }

    pub(super) fn validate(&self) -> Result {
        if let Some(end) =
            [self.from, self.to].iter().find(|end| !end.iter().all(|it| it.abs() <= 1e5))
        {
            return Err(
                format!("an end is at {:?}; use a point within 100 km", end.as_slice()).into()
            );
        }
        if !(self.cost >= 0.0 && self.cost.is_finite()) {
            return Err(format!("its cost is {}; use a finite number from 0 up", self.cost).into());
        }
        Ok(())
    }

    pub(super) fn summary(&self) -> String {
        let [from, to] =
            [self.from, self.to].map(|it| format!("({:.2}, {:.2}, {:.2})", it.x, it.y, it.z));
        format!("{:?} from {from} to {to}", self.kind).to_lowercase()
    }
}

/// Leaves the colliders of its object, and of those under it, off the agents' map. Put it on a solid
/// thing that never stops moving, which would otherwise be baked again in every frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Component, Serialize, Deserialize)]
#[component(save, name = "playhouse.NavIgnore")]
pub struct NavIgnore;
