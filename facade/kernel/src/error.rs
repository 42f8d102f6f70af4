//! What the engine itself refuses, and how a frame gathers failures.

use std::error::Error as StdError;
use std::fmt::{self, Display};
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use playhouse_components::{Error, Result};

/// A failure of the engine itself. Find one in an [`Error`] with `downcast_ref`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EngineError {
    /// A number or option is out of range.
    #[non_exhaustive]
    Setting {
        /// Which one.
        what: &'static str,
        /// What is wrong with it, and what to use.
        problem: String,
    },
    /// No level has this name.
    #[non_exhaustive]
    UnknownLevel {
        /// The name asked for.
        name: String,
        /// The names that there are.
        known: Vec<String>,
    },
    /// No window could be opened.
    #[non_exhaustive]
    NoDisplay {
        /// What the window system said.
        cause: String,
    },
    /// A saved game or a replay was refused. The game is as it was.
    #[non_exhaustive]
    Read {
        /// The file.
        what: String,
        /// Why.
        cause: String,
        /// The error behind `cause`.
        source: ErrorSource,
    },
    /// A saved game or a replay was not written. Any older file is as it was.
    #[non_exhaustive]
    Write {
        /// The file.
        what: String,
        /// Why.
        cause: String,
        /// The error behind `cause`.
        source: ErrorSource,
    },
    /// A replay no longer gives the state that was recorded.
    #[non_exhaustive]
    Diverged {
        /// The first frame that differs, as [`Time::frame`](crate::Time::frame) counts them.
        frame: u64,
    },
}

impl EngineError {
    /// A [`Setting`](Self::Setting) error, which reads "`what` `problem`".
    pub fn setting(what: &'static str, problem: impl Display) -> Self {
        Self::Setting { what, problem: problem.to_string() }
    }

    /// A [`NoDisplay`](Self::NoDisplay) error.
    pub fn no_display(cause: impl Display) -> Self {
        Self::NoDisplay { cause: cause.to_string() }
    }
}

impl Display for EngineError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Setting { what, problem } => write!(f, "{what} {problem}"),
            Self::UnknownLevel { name, known } => {
                write!(f, "there is no level {name:?}; the levels are {}", known.join(", "))
            }
            Self::NoDisplay { cause } => {
                write!(f, "cannot open a window: {cause}; run on a desktop, or use `headless`")
            }
            Self::Read { what, cause, .. } => write!(f, "cannot load {what}: {cause}"),
            Self::Write { what, cause, .. } => write!(f, "cannot write {what}: {cause}"),
            Self::Diverged { frame } => write!(
                f,
                "the replay differs from its recording at frame {frame}; the game or its assets \
                 have changed, or it reads something besides its input, time and rng"
            ),
        }
    }
}

impl StdError for EngineError {
    fn source(&self) -> Option<&(dyn StdError + 'static)> {
        match self {
            Self::Read { source, .. } | Self::Write { source, .. } => Some(&**source.0),
            _ => None,
        }
    }
}

/// The error behind an [`EngineError`], such as an I/O error; `source` and `downcast_ref` reach
/// it. It plays no part in comparisons.
#[derive(Debug)]
pub struct ErrorSource(AssertUnwindSafe<Arc<dyn StdError + Send + Sync>>);

impl ErrorSource {
    pub(crate) fn new(error: Error) -> Self {
        Self(AssertUnwindSafe(error.into_boxed().into()))
    }
}

impl Clone for ErrorSource {
    fn clone(&self) -> Self {
        Self(AssertUnwindSafe(Arc::clone(&self.0)))
    }
}

impl PartialEq for ErrorSource {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for ErrorSource {}

/// Gathers failures, so that one does not keep the rest of a frame from running.
#[derive(Debug, Default)]
pub struct Failures(Option<Error>);

impl Failures {
    /// Keeps the failure, if this is one.
    #[inline]
    pub fn note(&mut self, result: Result) {
        if let Err(error) = result {
            self.0 = Some(match self.0.take() {
                Some(first) => first.and(error),
                None => error,
            });
        }
    }

    /// Ends the gathering.
    ///
    /// # Errors
    /// The first failure, which carries the [`others`](Error::others).
    #[inline]
    pub fn finish(self) -> Result {
        self.0.map_or(Ok(()), Err)
    }
}
