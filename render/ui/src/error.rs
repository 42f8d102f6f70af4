//! What can go wrong.

use std::fmt;

/// Why a call on an [`Interface`](crate::Interface) was refused. It has changed nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum UiError {
    /// No widget has the label.
    #[non_exhaustive]
    NotFound {
        /// The label that was asked for.
        label: String,
        /// The labels that there are.
        present: Vec<String>,
    },
    /// A player could not use the widget.
    #[non_exhaustive]
    Unusable {
        /// Its label.
        label: String,
        /// What is in the way.
        cause: String,
    },
    /// A number or a name is out of range.
    #[non_exhaustive]
    Invalid {
        /// What it was given for.
        what: String,
        /// What is wrong with it, and what to use.
        problem: String,
    },
}

impl UiError {
    pub(crate) fn invalid(what: impl fmt::Display, problem: impl fmt::Display) -> Self {
        Self::Invalid { what: what.to_string(), problem: problem.to_string() }
    }

    pub(crate) fn in_range(
        what: impl fmt::Display,
        value: f32,
        low: f32,
        high: f32,
    ) -> Result<(), Self> {
        if (low..=high).contains(&value) {
            return Ok(());
        }
        Err(Self::invalid(what, format_args!("is {value}; use {low} to {high}")))
    }
}

impl fmt::Display for UiError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotFound { label, present } if present.is_empty() => {
                write!(f, "no widget is labelled {label:?}: the last frame showed none")
            }
            Self::NotFound { label, present } => {
                write!(f, "no widget is labelled {label:?}; there are {present:?}")
            }
            Self::Unusable { label, cause } => write!(f, "cannot use {label:?}: {cause}"),
            Self::Invalid { what, problem } => write!(f, "{what} {problem}"),
        }
    }
}

impl std::error::Error for UiError {}
