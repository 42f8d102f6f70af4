//! What can go wrong.

use std::fmt::{self, Debug, Display};

/// A refused call. Whatever returned it has changed nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CollisionError {
    /// A number is not finite, or is outside its range.
    #[non_exhaustive]
    OutOfRange {
        /// What the number belongs to, such as `collider 7`.
        object: String,
        /// Which number it is.
        field: &'static str,
        /// The value that was given.
        found: String,
        /// The values that are accepted.
        expected: &'static str,
    },
    /// A shape cannot be built from its description.
    #[non_exhaustive]
    BadShape {
        /// What the shape belongs to.
        object: String,
        /// What is wrong with it, and how to mend that.
        reason: &'static str,
    },
    /// The id has no collider.
    #[non_exhaustive]
    NoCollider {
        /// The id, as `Debug` prints it.
        id: String,
    },
    /// The id has no body.
    #[non_exhaustive]
    NoBody {
        /// The id, as `Debug` prints it.
        id: String,
    },
    /// One owner was asked to be both a body and a character.
    #[non_exhaustive]
    BodyAndCharacter {
        /// The id, as `Debug` prints it.
        id: String,
    },
    /// No joint has the id.
    #[non_exhaustive]
    NoJoint {
        /// The id, as `Debug` prints it.
        id: String,
    },
    /// The parts of a joint do not make sense together.
    #[non_exhaustive]
    BadJoint {
        /// The joint.
        object: String,
        /// What is wrong with it, and how to mend that.
        reason: &'static str,
    },
}

impl Display for CollisionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OutOfRange { object, field, found, expected } => {
                write!(f, "{object}: {field} is {found}; it must be {expected}")
            }
            Self::BadShape { object, reason } | Self::BadJoint { object, reason } => {
                write!(f, "{object}: {reason}")
            }
            Self::NoCollider { id } => write!(f, "{id} has no collider; insert one first"),
            Self::NoBody { id } => write!(f, "{id} has no body; insert one first"),
            Self::NoJoint { id } => write!(f, "there is no joint {id}; insert one first"),
            Self::BodyAndCharacter { id } => {
                write!(f, "{id} cannot be both a body and a character; remove one of them")
            }
        }
    }
}

impl std::error::Error for CollisionError {}

impl CollisionError {
    pub(crate) fn no_collider(id: impl Debug) -> Self {
        Self::NoCollider { id: format!("{id:?}") }
    }

    #[cfg(feature = "dynamics")]
    pub(crate) fn body_and_character(id: impl Debug) -> Self {
        Self::BodyAndCharacter { id: format!("{id:?}") }
    }
}

/// An error that does not know yet which object it is about.
#[derive(Debug)]
pub(crate) enum Fault {
    Range {
        field: &'static str,
        found: String,
        expected: &'static str,
    },
    Shape(&'static str),
    #[cfg(feature = "dynamics")]
    Joint(&'static str),
}

impl Fault {
    #[cold]
    pub(crate) fn range(field: &'static str, found: impl Debug, expected: &'static str) -> Self {
        Self::Range { field, found: format!("{found:?}"), expected }
    }

    #[cold]
    pub(crate) fn about(self, object: impl Display) -> CollisionError {
        let object = object.to_string();
        match self {
            Self::Range { field, found, expected } => {
                CollisionError::OutOfRange { object, field, found, expected }
            }
            Self::Shape(reason) => CollisionError::BadShape { object, reason },
            #[cfg(feature = "dynamics")]
            Self::Joint(reason) => CollisionError::BadJoint { object, reason },
        }
    }

    #[cold]
    pub(crate) fn of(self, noun: &str, id: impl Debug) -> CollisionError {
        self.about(format_args!("{noun} {id:?}"))
    }
}
