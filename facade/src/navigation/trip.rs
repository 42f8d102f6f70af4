//! All that an agent remembers of its order. It is saved, and refers to nothing that is baked.

use playhouse_components::Entity;
use playhouse_math::Vec3;
use playhouse_navigation::Waypoint;
use serde::{Deserialize, Serialize};

use super::NavStatus;
use super::crossing::Crossing;
use super::doors::Door;
use super::survey::Place;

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
    /// It has set its character walking, and so must stop it.
    pub driving: bool,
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
        if self.order.as_ref() == Some(&order) {
            return;
        }
        // An agent that is given a new point in every frame must still notice that it is stuck, or
        // that its lift has stopped.
        let Self { progress, giving_way, lift_was_at, .. } = *self;
        self.finish(NavStatus::Moving);
        (self.progress, self.giving_way, self.lift_was_at) = (progress, giving_way, lift_was_at);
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
