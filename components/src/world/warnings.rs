//! Mistakes in calls that cannot return an error.

use std::collections::BTreeSet;
use std::io::Write;
use std::sync::{Mutex, PoisonError};

use crate::World;

type Listener = Box<dyn Fn(&str) + Send + Sync>;

#[derive(Default)]
pub(crate) struct Warnings {
    given: Mutex<BTreeSet<String>>,
    listener: Option<Listener>,
}

impl Warnings {
    /// Gives a warning, unless this world has given one for the same mistake. The fix may have
    /// changed since, so it does not count.
    #[cold]
    pub fn give(&self, mistake: String, fix: &str) {
        let warning = format!("{mistake}; {fix}");
        if !self.given.lock().unwrap_or_else(PoisonError::into_inner).insert(mistake) {
            return;
        }
        match &self.listener {
            Some(listener) => listener(&warning),
            // Unlike `eprintln`, this does not panic when the stream is closed.
            None => _ = writeln!(std::io::stderr(), "warning: {warning}"),
        }
    }
}

impl World {
    /// Sends the world's warnings to `listener` instead of standard error. Each is given once.
    ///
    /// They are the mistakes that no call can return: a misspelt
    /// [backrefs field](crate::Backrefs::field), or a `Drop` that panics while the world is dropped.
    pub fn set_warning_listener(&mut self, listener: impl Fn(&str) + Send + Sync + 'static) {
        self.warnings.listener = Some(Box::new(listener));
    }
}
