//! Mistakes that do not stop a picture from being drawn.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt::Display;

use crate::RenderError;

/// The most different warnings that are remembered or collected. Later ones are dropped.
const MOST_WARNINGS: usize = 64;

thread_local! {
    static COLLECTED: RefCell<Option<Vec<String>>> = const { RefCell::new(None) };
}

/// Runs `work`, and returns the warnings that this crate gave on this thread meanwhile instead of
/// logging them: at most 64, in order and without repeats. An inner call keeps its own.
///
/// ```
/// use playhouse_render::{Fonts, Text, collect_warnings};
///
/// let title = Text::new("Hello").family("Futura");
/// let (_, warnings) = collect_warnings(|| Fonts::new().measure(&title));
/// assert!(warnings[0].contains("Futura"));
/// ```
pub fn collect_warnings<R>(work: impl FnOnce() -> R) -> (R, Vec<String>) {
    struct Restore(Option<Vec<String>>);
    impl Drop for Restore {
        fn drop(&mut self) {
            COLLECTED.set(self.0.take());
        }
    }
    let _outer = Restore(COLLECTED.replace(Some(Vec::new())));
    let result = work();
    (result, COLLECTED.take().unwrap_or_default())
}

/// Hands a warning to whoever is collecting them, or else logs it.
pub(crate) fn warn(message: impl Display) {
    let message = message.to_string();
    let uncollected = COLLECTED.with_borrow_mut(|collected| {
        let Some(collected) = collected else { return Some(message) };
        if collected.len() < MOST_WARNINGS && !collected.contains(&message) {
            collected.push(message);
        }
        None
    });
    if let Some(message) = uncollected {
        log::warn!("{message}");
    }
}

/// The warnings that something has given, so that it gives each only once.
#[derive(Debug, Default)]
pub(crate) struct Warned(BTreeSet<String>);

impl Warned {
    /// Warns of a check that failed, unless it has failed in the same words before.
    #[inline]
    pub fn report(&mut self, checked: Result<(), RenderError>) {
        if let Err(error) = checked {
            self.warn_once(&error);
        }
    }

    #[cold]
    fn warn_once(&mut self, error: &RenderError) {
        if self.0.len() < MOST_WARNINGS && self.0.insert(error.to_string()) {
            warn(error);
        }
    }
}
