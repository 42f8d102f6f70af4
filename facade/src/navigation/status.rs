//! How an order stands, and why it has failed.

use std::fmt;

use playhouse_interactables::Refusal;
use serde::{Deserialize, Serialize};

/// How an agent's last order stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum NavStatus {
    /// It has had none, or was stopped.
    #[default]
    Idle,
    /// It is on its way, which includes waiting for a door or a lift.
    Moving,
    /// It is there.
    Arrived,
    /// It cannot get there.
    Failed(NavFailure),
}

/// Why an agent cannot carry out its order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum NavFailure {
    /// No way leads there.
    NoPath,
    /// Each way leads through a door that it cannot open.
    Locked,
    /// There is nowhere to stand within 2 m of the agent, or of its goal.
    OffMesh,
    /// Something that is not on its map holds it up, and it has found no way around.
    Stuck,
    /// What it was to follow or use does not exist.
    TargetGone,
    /// It got to what it was to use, and was refused.
    Refused(Refusal),
}

impl fmt::Display for NavFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoPath => f.write_str("no way leads there"),
            Self::Locked => f.write_str("a door is locked"),
            Self::OffMesh => f.write_str("there is nowhere to stand"),
            Self::Stuck => f.write_str("it is stuck"),
            Self::TargetGone => f.write_str("its target is gone"),
            Self::Refused(refusal) => write!(f, "it was refused ({refusal:?})"),
        }
    }
}
