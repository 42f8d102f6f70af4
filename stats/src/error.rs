//! What this crate refuses, and why.

use std::fmt;

/// A refused number, definition or file. The operation that returned it changed nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum StatError {
    /// A number is NaN, infinite or outside its range.
    #[non_exhaustive]
    OutOfRange {
        /// What the number stands for, such as `damage`.
        name: &'static str,
        /// The number that was given.
        value: f32,
        /// The least that is accepted.
        min: f32,
        /// The most that is accepted.
        max: f32,
    },
    /// A list or a nesting passes its limit.
    #[non_exhaustive]
    TooMany {
        /// What there is too much of.
        name: &'static str,
        /// The most that is accepted.
        limit: usize,
    },
    /// Values that are each in range do not make sense together.
    #[non_exhaustive]
    Inconsistent {
        /// The cause and the fix.
        problem: &'static str,
    },
    /// An [`Arsenal`](crate::Arsenal) has no weapon of this name.
    #[non_exhaustive]
    UnknownWeapon {
        /// The name that was asked for.
        name: String,
        /// The names that it has.
        known: Vec<String>,
    },
    /// A weapons file is malformed, or holds a refused value.
    #[non_exhaustive]
    Format {
        /// The weapon, the cause, and the line and column.
        message: String,
    },
    /// Another error, in a named weapon, modifier or property.
    #[non_exhaustive]
    Within {
        /// The kind of thing, such as `weapon`.
        kind: &'static str,
        /// Its name.
        name: String,
        /// What is wrong with it.
        cause: Box<StatError>,
    },
}

impl StatError {
    pub(crate) fn within(self, kind: &'static str, name: &str) -> Self {
        Self::Within { kind, name: name.to_owned(), cause: Box::new(self) }
    }
}

/// Writes very large and very small numbers with an exponent.
struct Short(f32);

impl fmt::Display for Short {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 == 0.0 || (1e-4..1e7).contains(&self.0.abs()) {
            write!(f, "{}", self.0)
        } else {
            write!(f, "{:e}", self.0)
        }
    }
}

impl fmt::Display for StatError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OutOfRange { name, value, min, max } => {
                let [value, min, max] = [*value, *min, *max].map(Short);
                write!(f, "{name} is {value}; use a number from {min} to {max}")
            }
            Self::TooMany { name, limit } => write!(f, "too many {name}; use at most {limit}"),
            Self::Inconsistent { problem } => f.write_str(problem),
            Self::UnknownWeapon { name, known } if known.is_empty() => {
                write!(f, "no weapon is named {name:?}; the arsenal is empty, so insert it first")
            }
            Self::UnknownWeapon { name, known } => {
                write!(f, "no weapon is named {name:?}; use one of {known:?}")
            }
            Self::Format { message } => write!(f, "weapons file: {message}"),
            Self::Within { kind, name, cause } => write!(f, "{kind} {name:?}: {cause}"),
        }
    }
}

impl std::error::Error for StatError {}
