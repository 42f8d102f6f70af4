//! The component that walks a character to where it is told.

use playhouse_collision::Character;
use playhouse_components::{Actor, EndReason, Entity, Result};
use playhouse_math::Vec3;
use serde::{Deserialize, Serialize};

use super::status::NavStatus;
use super::trip::{Order, Trip};
use crate::Component;
use crate::objects::travel;

/// Walks its `Character` to a point, after an object, or to something to use.
///
/// It goes around walls and other characters, takes stairs and [`NavLink`](super::NavLink)s, and
/// opens the doors that its `Inventory` has the keys for. [`NavArrived`](super::NavArrived) or
/// [`NavFailed`](super::NavFailed) is emitted at it when it is there, or cannot get there. While it
/// has no order it leaves the character alone.
///
/// ```
/// use playhouse::{navigation::*, prelude::*};
///
/// let mut engine = Engine::builder()
///     .level("yard", |world| {
///         world.spawn((Collider::cuboid(12.0, 1.0, 12.0).solid(), pos(0.0, -0.5, 0.0)))?;
///         world.spawn((Collider::cuboid(4.0, 2.0, 0.2).solid(), pos(0.0, 1.0, 0.0)))?;
///         let agent = NavAgent::new(3.0).going_to(vec3(0.0, 0.0, -3.0));
///         world.spawn((Character::new(), agent, pos(0.0, 0.9, 3.0)))?;
///         Ok(())
///     })
///     .headless()?;
/// engine.advance(200)?;
/// assert_eq!(engine.world().single::<NavAgent>()?.1.status(), NavStatus::Arrived);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Component, Serialize, Deserialize)]
#[component(save, name = "playhouse.NavAgent", requires(Character), check = Self::validate)]
#[serde(default)]
#[non_exhaustive]
pub struct NavAgent {
    /// Metres per second. Default: 2.
    pub speed: f32,
    /// How fast it turns to face its way, in radians per second. 0 leaves its rotation to the game.
    /// Default: 9.
    pub turn_speed: f32,
    /// Whether it opens doors. Default: true.
    pub opens_doors: bool,
    /// Whether it jumps and takes lifts. Default: true.
    pub takes_links: bool,
    /// How many cells of its map make up its radius, from 1 to 16. More find narrower gaps, and
    /// take longer to bake. Default: 4.
    pub detail: u8,
    #[component(skip)]
    pub(super) trip: Trip,
}

impl Default for NavAgent {
    fn default() -> Self {
        Self::new(2.0)
    }
}

impl NavAgent {
    /// An agent that walks at `speed` metres per second, and has no order yet.
    pub fn new(speed: f32) -> Self {
        let trip = Trip::default();
        Self { speed, turn_speed: 9.0, opens_doors: true, takes_links: true, detail: 4, trip }
    }

    /// Sets how fast it turns, in radians per second.
    #[must_use]
    pub fn turn_speed(self, turn_speed: f32) -> Self {
        Self { turn_speed, ..self }
    }

    /// Makes it treat closed doors as walls, as an animal would.
    #[must_use]
    pub fn without_doors(self) -> Self {
        Self { opens_doors: false, ..self }
    }

    /// Keeps it from jumping and from taking lifts.
    #[must_use]
    pub fn without_links(self) -> Self {
        Self { takes_links: false, ..self }
    }

    /// Sets how many cells of its map make up its radius.
    #[must_use]
    pub fn detail(self, detail: u8) -> Self {
        Self { detail, ..self }
    }

    /// Starts with the order [`go_to`](Self::go_to).
    #[must_use]
    pub fn going_to(mut self, point: Vec3) -> Self {
        self.go_to(point);
        self
    }

    /// Starts with the order [`follow`](Self::follow).
    #[must_use]
    pub fn following(mut self, target: Entity, distance: f32) -> Self {
        self.follow(target, distance);
        self
    }

    /// Goes to the place to stand that is nearest to `point`, which may be on the ground or at the
    /// height of a character's middle. Giving the present order again changes nothing.
    pub fn go_to(&mut self, point: Vec3) {
        self.trip.give(Order::GoTo(point));
    }

    /// Keeps within `distance` metres of an object until told otherwise, and arrives each time
    /// that it catches up. When no way leads there it fails, goes as near as it can, and keeps
    /// trying.
    pub fn follow(&mut self, target: Entity, distance: f32) {
        self.trip.give(Order::Follow { target, distance });
    }

    /// Goes to within reach and sight of an interaction, such as `"lamp:device.bulb"`, and uses it
    /// under the player's rules.
    pub fn go_use(&mut self, interaction: impl Into<String>) {
        self.trip.give(Order::Use(interaction.into()));
    }

    /// Drops its order. It finishes a jump or a ride in a lift first.
    pub fn stop(&mut self) {
        self.trip.finish(NavStatus::Idle);
    }

    /// How its last order stands.
    pub fn status(&self) -> NavStatus {
        self.trip.status
    }

    /// The corners ahead of it, on the ground, as far as its goal or the next door to open.
    pub fn path(&self) -> impl Iterator<Item = Vec3> + '_ {
        self.trip.route.iter().map(|waypoint| waypoint.position)
    }

    pub(super) fn validate(&self) -> Result {
        let distance = match self.trip.order {
            Some(Order::Follow { distance, .. }) => distance,
            Some(Order::GoTo(point)) if !point.iter().all(|it| it.abs() <= 1e5) => {
                let point = point.as_slice();
                return Err(format!("its goal is {point:?}; use a point within 100 km").into());
            }
            _ => 0.0,
        };
        let amounts =
            [("speed", self.speed), ("turn speed", self.turn_speed), ("distance", distance)];
        if let Some((name, value)) = amounts.iter().find(|it| !(0.0..=1e4).contains(&it.1)) {
            return Err(format!("its {name} is {value}; use a number from 0 to 10000").into());
        }
        if !(1..=16).contains(&self.detail) {
            return Err(format!("its detail is {}; use a number from 1 to 16", self.detail).into());
        }
        Ok(())
    }

    pub(super) fn end(&mut self, me: &mut Actor, reason: EndReason) -> Result {
        if self.trip.driving { travel::halt_when_removed(self, me, reason) } else { Ok(()) }
    }

    pub(super) fn summary(&self) -> String {
        match (self.status(), &self.trip.order) {
            (NavStatus::Failed(reason), _) => format!("failed: {reason}"),
            (NavStatus::Arrived, _) => "arrived".to_owned(),
            (_, None) => "idle".to_owned(),
            (_, Some(Order::GoTo(to))) => {
                format!("going to ({:.2}, {:.2}, {:.2})", to.x, to.y, to.z)
            }
            (_, Some(Order::Follow { target, .. })) => format!("following {target:?}"),
            (_, Some(Order::Use(interaction))) => format!("going to use {interaction}"),
        }
    }
}
