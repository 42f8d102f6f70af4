//! All that an agent remembers of its order. It is saved, and refers to nothing that is baked.

use playhouse_components::Entity;
use playhouse_math::{Aabb, Vec3};
use playhouse_navigation::Waypoint;
use serde::{Deserialize, Serialize};

use super::NavStatus;
use super::place::{Door, Place};

/// How many metres a goal may move at once, and still count as the same order.
const SAME_ERRAND: f32 = 1.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Order {
    GoTo(Vec3),
    Follow { target: Entity, distance: f32 },
    Use(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Trip {
    pub order: Option<Order>,
    pub status: NavStatus,
    /// The waypoints ahead.
    pub route: Vec<Waypoint<Place>>,
    /// The door to open at the end of the route.
    pub door: Option<Door>,
    /// Where the goal was when the route was planned, or `None` if one must be planned.
    pub planned_for: Option<Vec3>,
    /// Where it stood when it caught up with what it follows.
    pub caught_up_at: Option<Vec3>,
    /// Seconds until the route is next held against the level.
    pub next_check: f32,
    /// Seconds that it has stood waiting for a door, a lift or the ground.
    pub waited: f32,
    /// Where the lift that it waits for was in the last frame.
    pub lift_was_at: Option<Vec3>,
    /// A jump or a ride, which goes on whatever its order becomes.
    pub crossing: Option<Crossing>,
    pub progress: Progress,
    /// Where it is stepping aside to, and for how many more seconds.
    pub giving_way: Option<(Vec3, f32)>,
    /// The doors and links that have let it down on this order.
    pub shunned: Vec<Place>,
    /// The bounds of the bodies and bystanders that have held it up on this order.
    pub obstacles: Vec<Aabb>,
    /// It has set its character walking, and so must stop it.
    pub driving: bool,
}

/// A jump or a ride that is under way.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Crossing {
    pub link: Entity,
    pub from: Vec3,
    pub to: Vec3,
    /// Since it began.
    pub seconds: f32,
    pub stage: Stage,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Stage {
    Jumping {
        takes: f32,
    },
    /// Boarding or riding, with where the platform was in the last frame.
    Aboard {
        was_at: Vec3,
    },
    Leaving,
}

/// What tells that an agent is stuck.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Progress {
    /// The metres that it has gained on its way, and in how many seconds. Both start again each
    /// time that it has gained enough.
    pub gained: f32,
    pub seconds: f32,
    /// How often it has been held up, and where that began.
    pub stalls: u8,
    pub stalled_at: Vec3,
}

impl Trip {
    pub fn give(&mut self, order: Order) {
        match (&self.order, &order) {
            (Some(old), new) if old == new => {}
            // An agent that is given a new point in every frame must keep what it has learnt.
            (Some(Order::GoTo(old)), Order::GoTo(new)) if (new - old).norm() < SAME_ERRAND => {
                self.think_again();
            }
            _ => self.finish(NavStatus::Moving),
        }
        self.order = Some(order);
    }

    pub fn finish(&mut self, status: NavStatus) {
        *self = Self { status, crossing: self.crossing, driving: self.driving, ..Self::default() };
    }

    /// Drops the route, so that another is planned.
    pub fn think_again(&mut self) {
        self.route.clear();
        (self.door, self.planned_for, self.caught_up_at) = (None, None, None);
    }

    /// Looks for a way without this door or link.
    pub fn shun(&mut self, place: Place) {
        self.shunned.push(place);
        self.waited = 0.0;
        self.think_again();
    }

    /// The metres from `feet` to the end of the route, seen from above.
    pub fn distance_left(&self, feet: Vec3) -> f32 {
        let ahead = self.route.iter().map(|it| it.position);
        let legs = std::iter::once(feet).chain(ahead.clone()).zip(ahead);
        legs.map(|(from, to)| (to - from).xz().norm()).sum()
    }

    /// Whether there is anything to do in a frame.
    pub fn is_busy(&self) -> bool {
        self.order.is_some() || self.crossing.is_some() || self.driving
    }
}
