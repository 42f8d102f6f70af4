//! What agents tell the game.

use playhouse_components::Entity;
use playhouse_math::Vec3;

use super::NavFailure;

/// Emitted at an agent that has got to its point, caught up with its target, or used what it went
/// to use. A handler may give it the next order.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NavArrived {
    /// Where its feet are.
    pub position: Vec3,
}

/// Emitted at an agent that cannot carry out its order. A handler may give it another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NavFailed {
    /// Why not.
    pub reason: NavFailure,
}

/// Emitted at a [lift](super::NavLink::lift) once a second while an agent waits for it or rides
/// it. A lift that runs by itself need not listen.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NavLiftCalled {
    /// Who calls.
    pub agent: Entity,
    /// The end of the link that the lift is wanted at.
    pub to: Vec3,
    /// Whether the agent is on the lift.
    pub aboard: bool,
}
