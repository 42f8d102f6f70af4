//! The error type of hooks, systems and the world.

use std::any::Any;
use std::error::Error as StdError;
use std::fmt::{self, Display};
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::{WorldError, WorldErrorKind};

type Cause = Box<dyn StdError + Send + Sync>;

/// The result of a hook, a system or a call on the world.
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// Any error, with notes on what was being done.
///
/// `?` converts every standard error and every string to it, and converts it to
/// `Box<dyn std::error::Error>`. For a box that is also `Send + Sync`, call
/// [`into_boxed`](Self::into_boxed). `Debug` and `Display` both print one line.
///
/// ```
/// use playhouse_components::{Context, Result};
///
/// fn lives(text: &str) -> Result<u32> {
///     text.parse().context("reading the number of lives")
/// }
///
/// let error = lives("three").unwrap_err();
/// assert_eq!(error.to_string(), "reading the number of lives: invalid digit found in string");
/// assert!(error.is::<std::num::ParseIntError>());
/// ```
pub struct Error(Box<Report>);

struct Report {
    cause: Cause,
    /// Innermost first.
    notes: Vec<String>,
    others: Vec<Error>,
}

impl Error {
    /// An error that is only a message.
    pub fn msg(message: impl Display) -> Self {
        message.to_string().into()
    }

    /// Puts a note on what was being done before the message.
    #[must_use]
    pub fn context(mut self, note: impl Display) -> Self {
        self.0.notes.push(note.to_string());
        self
    }

    /// Adds a second failure of the same call to [`others`](Self::others).
    #[must_use]
    pub fn and(mut self, mut other: Self) -> Self {
        let rest = std::mem::take(&mut other.0.others);
        self.0.others.push(other);
        self.0.others.extend(rest);
        self
    }

    pub(crate) fn and_any(self, other: Result) -> Self {
        other.err().into_iter().fold(self, Self::and)
    }

    /// The failures that followed this one in the same call, such as other objects' ticks.
    pub fn others(&self) -> &[Self] {
        &self.0.others
    }

    /// The cause, or the nearest of its sources, that is an `E`.
    pub fn downcast_ref<E: StdError + 'static>(&self) -> Option<&E> {
        self.0.chain().find_map(<dyn StdError>::downcast_ref)
    }

    /// Whether the cause or one of its sources is an `E`.
    pub fn is<E: StdError + 'static>(&self) -> bool {
        self.downcast_ref::<E>().is_some()
    }

    /// What the world refused, if the cause is a [`WorldError`].
    pub fn kind(&self) -> Option<WorldErrorKind> {
        self.downcast_ref().map(WorldError::kind)
    }

    /// This error as a standard one, whose `source` is the cause. `?` turns it back, with its notes.
    ///
    /// ```
    /// use playhouse_components::{Error, World};
    ///
    /// fn plain(world: &mut World) -> Result<(), Box<dyn std::error::Error>> {
    ///     world.step(0.5)?;
    ///     Ok(())
    /// }
    ///
    /// fn for_threads(world: &mut World) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    ///     world.step(0.5).map_err(Error::into_boxed)?;
    ///     Ok(())
    /// }
    /// ```
    pub fn into_boxed(self) -> Box<dyn StdError + Send + Sync> {
        self.0
    }

    /// Runs `work`, turning a panic into an error of kind [`WorldErrorKind::Panicked`].
    #[inline]
    pub fn catch<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
        catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| Err(Self::panicked(payload)))
    }

    #[cold]
    fn panicked(payload: Box<dyn Any + Send>) -> Self {
        let owned = payload.downcast_ref::<String>().map(String::as_str);
        let message = owned.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
        let error = WorldErrorKind::Panicked.error(format_args!("panicked: {message}"));
        // The payload may be any value, so dropping it may panic too, and so on without end.
        let drop_it = |payload| catch_unwind(AssertUnwindSafe(|| drop(payload)));
        drop_it(payload).or_else(drop_it).unwrap_or_else(std::mem::forget);
        error
    }
}

impl<E: Into<Cause>> From<E> for Error {
    #[cold]
    fn from(cause: E) -> Self {
        match cause.into().downcast::<Report>() {
            Ok(report) => Self(report),
            Err(cause) => Self(Box::new(Report { cause, notes: Vec::new(), others: Vec::new() })),
        }
    }
}

// The same for `Send + Sync` would make the conversion above overlap with `From<T> for T`.
impl From<Error> for Box<dyn StdError> {
    fn from(error: Error) -> Self {
        error.into_boxed()
    }
}

impl From<Error> for Box<dyn StdError + Send> {
    fn from(error: Error) -> Self {
        error.into_boxed()
    }
}

impl Report {
    fn chain(&self) -> impl Iterator<Item = &(dyn StdError + 'static)> {
        std::iter::successors(self.source(), |&error| error.source())
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts: Vec<String> = self.notes.iter().rev().cloned().collect();
        let mut previous = String::new();
        for text in self.chain().map(ToString::to_string) {
            // Many errors repeat their source in their own message.
            if !previous.contains(&text) {
                parts.push(text.clone());
            }
            previous = text;
        }
        let text = parts.join(": ");
        f.write_str(&text.lines().map(str::trim).collect::<Vec<_>>().join(" "))?;
        match self.others.len() {
            0 => Ok(()),
            more => write!(f, " (and {more} more)"),
        }
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl StdError for Report {
    fn source(&self) -> Option<&(dyn StdError + 'static)> {
        Some(&*self.cause)
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(&self.0, f)
    }
}

/// Hears of each error that is formatted for debugging, as the one that `main` returns is. A browser
/// has no standard error, so there is no other way to learn what ended a program there.
#[cfg(target_family = "wasm")]
#[doc(hidden)]
pub static __ON_DEBUG: std::sync::OnceLock<fn(&Error)> = std::sync::OnceLock::new();

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        #[cfg(target_family = "wasm")]
        if let Some(hear) = __ON_DEBUG.get() {
            hear(self);
        }
        Display::fmt(&self.0, f)
    }
}

/// Says what was being done when a `Result` failed or an `Option` was empty.
pub trait Context<T>: Sized {
    /// Puts `note` before the error's message.
    fn context(self, note: impl Display) -> Result<T> {
        self.with_context(|| note)
    }

    /// The same, making the note only on failure.
    fn with_context<D: Display>(self, note: impl FnOnce() -> D) -> Result<T>;
}

impl<T, E: Into<Error>> Context<T> for Result<T, E> {
    fn with_context<D: Display>(self, note: impl FnOnce() -> D) -> Result<T> {
        self.map_err(|error| error.into().context(note()))
    }
}

impl<T> Context<T> for Option<T> {
    fn with_context<D: Display>(self, note: impl FnOnce() -> D) -> Result<T> {
        self.ok_or_else(|| Error::msg(note()))
    }
}
