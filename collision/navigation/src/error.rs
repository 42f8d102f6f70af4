//! What can go wrong.

use std::fmt;

use playhouse_math::Vec3;

/// A refused call. Whatever returned it has changed nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum NavError {
    /// A number is not finite, or is outside its range.
    #[non_exhaustive]
    OutOfRange {
        /// Which number it is, and what it belongs to.
        what: String,
        /// The value that was given.
        found: f32,
        /// The lowest value that is accepted.
        min: f32,
        /// The highest value that is accepted.
        max: f32,
    },
    /// There is nowhere to stand near the start of a path.
    StartOffMesh(Vec3),
    /// There is nowhere to stand near the goal of a path.
    GoalOffMesh(Vec3),
}

impl fmt::Display for NavError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (end, at) = match self {
            Self::OutOfRange { what, found, min, max } => {
                return write!(f, "{what} is {found}; it must be from {min} to {max}");
            }
            Self::StartOffMesh(at) => ("start", at),
            Self::GoalOffMesh(at) => ("goal", at),
        };
        write!(
            f,
            "there is nowhere to stand near the {end} at ({}, {}, {}); choose a point on a solid floor",
            at.x, at.y, at.z
        )
    }
}

impl std::error::Error for NavError {}

/// Refuses a number that is not from `min` to `max`.
pub(crate) fn within(
    what: impl fmt::Display,
    found: f32,
    min: f32,
    max: f32,
) -> Result<(), NavError> {
    if (min..=max).contains(&found) {
        return Ok(());
    }
    Err(NavError::OutOfRange { what: what.to_string(), found, min, max })
}

/// Refuses a point that is further than `limit` from the origin along any axis.
pub(crate) fn near(what: impl fmt::Display, point: Vec3, limit: f32) -> Result<(), NavError> {
    point.iter().try_for_each(|&it| within(&what, it, -limit, limit))
}
