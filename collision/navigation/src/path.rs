//! The answer to a search.

use playhouse_math::Vec3;
use serde::{Deserialize, Serialize};

/// A way through a level, as straight legs when seen from above.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Path<Id> {
    /// Its start, its corners and its end, on the ground. There are at least two.
    pub waypoints: Vec<Waypoint<Id>>,
    /// Whether it reaches the goal. Otherwise it ends as near to it as the search came.
    pub complete: bool,
}

/// A point on a path.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Waypoint<Id> {
    /// Where it is.
    pub position: Vec3,
    /// How the path goes on from here.
    pub step: Step<Id>,
}

/// How a path goes on from a waypoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Step<Id> {
    /// On foot.
    Walk,
    /// On foot into this gate, which has a price: open the door first.
    Gate(Id),
    /// By this link, to the next waypoint.
    Link(Id),
}

impl<Id> Path<Id> {
    /// The length of its legs, in metres.
    pub fn length(&self) -> f32 {
        self.waypoints.windows(2).map(|leg| (leg[1].position - leg[0].position).norm()).sum()
    }
}
