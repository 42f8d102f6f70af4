//! What the engine itself refuses, and how a frame gathers failures.

use std::fmt;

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
    },
    /// A saved game or a replay was not written. Any older file is as it was.
    #[non_exhaustive]
    Write {
        /// The file.
        what: String,
        /// Why.
        cause: String,
    },
    /// A replay no longer gives the state that was recorded.
    #[non_exhaustive]
    Diverged {
        /// The first frame that differs, as [`Time::frame`](crate::Time::frame) counts them.
        frame: u64,
    },
}

impl fmt::Display for EngineError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Setting { what, problem } => write!(f, "{what} {problem}"),
            Self::UnknownLevel { name, known } => {
                write!(f, "there is no level {name:?}; the levels are {}", known.join(", "))
            }
            Self::NoDisplay { cause } => {
                write!(f, "cannot open a window: {cause}; run on a desktop, or use `headless`")
            }
            Self::Read { what, cause } => write!(f, "cannot load {what}: {cause}"),
            Self::Write { what, cause } => write!(f, "cannot write {what}: {cause}"),
            Self::Diverged { frame } => write!(
                f,
                "the replay differs from its recording at frame {frame}; the game or its assets \
                 have changed, or it reads something besides its input, time and rng"
            ),
        }
    }
}

impl std::error::Error for EngineError {}

/// Gathers failures, so that one does not keep the rest of a frame from running.
#[derive(Debug, Default)]
pub(crate) struct Failures(Option<Error>);

impl Failures {
    pub fn note(&mut self, result: Result) {
        if let Err(error) = result {
            self.0 = Some(match self.0.take() {
                Some(first) => first.and(error),
                None => error,
            });
        }
    }

    /// The first failure, carrying the others.
    pub fn finish(self) -> Result {
        self.0.map_or(Ok(()), Err)
    }
}
