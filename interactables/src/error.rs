//! What can go wrong, and why an interaction is refused.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::PackProblems;

/// Why something cannot be used just now.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Refusal {
    /// A part must be opened first.
    RequiresOpen,
    /// The device has no power.
    NoPower,
    /// It is locked, or the host said no.
    Locked,
    /// The burner is burning already.
    AlreadyLit,
    /// The burner must be lit by hand.
    NeedsIgnition,
    /// The device or burner is off.
    TurnOnFirst,
    /// There is nothing there.
    Empty,
    /// There is no room.
    Full,
    /// The item stays where it is.
    NotPickable,
    /// Another actor is on the seat.
    Occupied,
    /// A condition does not hold.
    Unmet,
}

impl Refusal {
    /// Its string key, for [`Interactables::text`](crate::Interactables::text).
    pub fn key(self) -> &'static str {
        self.key_and_advice().0
    }

    fn key_and_advice(self) -> (&'static str, &'static str) {
        match self {
            Self::RequiresOpen => ("requires_open", "it is behind a closed part; open that first"),
            Self::NoPower => ("no_power", "it has no power; see to its socket, breaker and grid"),
            Self::Locked => ("locked", "it is locked, or the host's `can_interact` refused it"),
            Self::AlreadyLit => ("already_lit", "it is lit already"),
            Self::NeedsIgnition => ("needs_ignition", "it is lit by hand; ignite it"),
            Self::TurnOnFirst => ("turn_on_first", "it is off; turn it on first"),
            Self::Empty => ("empty", "it is empty"),
            Self::Full => ("full", "it has no room for that; take something out"),
            Self::NotPickable => ("not_pickable", "the item is not pickable"),
            Self::Occupied => ("occupied", "another actor is on it"),
            Self::Unmet => ("unmet", "its condition does not hold"),
        }
    }
}

/// An error of this crate. A call that fails leaves the simulation as it was, except that a
/// refusal may queue a [message](crate::InteractEvent::Message) for the player.
#[derive(Debug)]
#[non_exhaustive]
pub enum InteractError {
    /// No object or member goes by the name or handle.
    #[non_exhaustive]
    NotFound {
        /// What was looked for: "object", "part", "device" and so on.
        kind: &'static str,
        /// The name as given.
        id: String,
        /// The cause and the fix.
        advice: String,
    },
    /// An object cannot have this id.
    #[non_exhaustive]
    BadId {
        /// The id.
        id: String,
        /// The cause and the fix.
        advice: &'static str,
    },
    /// A number is not finite, or is out of range.
    #[non_exhaustive]
    BadNumber {
        /// What the number is for.
        what: String,
        /// The number.
        value: f64,
        /// The least and the most that it may be.
        range: (f64, f64),
    },
    /// The request is well formed, but cannot be done in the present state.
    #[non_exhaustive]
    Refused {
        /// The member or interaction, as `object:id`.
        id: String,
        /// Why.
        reason: Refusal,
    },
    /// A pack or a spec has problems.
    #[non_exhaustive]
    Invalid {
        /// The file that it was read from, if any.
        file: Option<PathBuf>,
        /// All of them.
        problems: PackProblems,
    },
    /// A save is damaged, is too new, or does not fit the objects.
    BadSave(String),
    /// A file could not be read.
    #[non_exhaustive]
    Io {
        /// The file.
        path: PathBuf,
        /// Why not.
        source: std::io::Error,
    },
}

impl InteractError {
    /// The reason, if this is a refusal.
    pub fn refusal(&self) -> Option<Refusal> {
        match self {
            Self::Refused { reason, .. } => Some(*reason),
            _ => None,
        }
    }

    /// The problems, if this is about a pack or a spec.
    pub fn problems(&self) -> Option<&PackProblems> {
        match self {
            Self::Invalid { problems, .. } => Some(problems),
            _ => None,
        }
    }
}

impl fmt::Display for InteractError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotFound { kind, id, advice } => write!(f, "no {kind} {id:?}: {advice}"),
            Self::BadId { id, advice } => write!(f, "cannot add the object {id:?}: {advice}"),
            Self::BadNumber { what, value, range: (min, max) } => {
                write!(f, "{what} is {value:?}; use a number from {min} to {max}")
            }
            Self::Refused { id, reason } => {
                write!(f, "cannot use {id:?}: {}", reason.key_and_advice().1)
            }
            Self::Invalid { file: Some(file), problems } => {
                write!(f, "{}: {problems}", file.display())
            }
            Self::Invalid { file: None, problems } => write!(f, "{problems}"),
            Self::BadSave(cause) => write!(f, "cannot load the saved interactables: {cause}"),
            Self::Io { path, source } => write!(f, "cannot read {}: {source}", path.display()),
        }
    }
}

impl std::error::Error for InteractError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Self::Io { source, .. } => Some(source),
            _ => None,
        }
    }
}

impl From<PackProblems> for InteractError {
    fn from(problems: PackProblems) -> Self {
        Self::Invalid { file: None, problems }
    }
}

pub(crate) type Result<T = ()> = std::result::Result<T, InteractError>;

/// Refuses a number outside `min..=max`, and so NaN too.
pub(crate) fn within(value: f64, min: f64, max: f64, what: impl FnOnce() -> String) -> Result {
    if (min..=max).contains(&value) {
        return Ok(());
    }
    Err(InteractError::BadNumber { what: what(), value, range: (min, max) })
}

/// Refuses coordinates that are not finite or are beyond any world.
pub(crate) fn in_world<'a>(
    numbers: impl IntoIterator<Item = &'a f32>,
    what: impl Fn() -> String,
) -> Result {
    numbers.into_iter().try_for_each(|&number| within(number.into(), -1e7, 1e7, &what))
}
