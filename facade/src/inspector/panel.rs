//! A plugin's own part of the inspector.

use std::fmt::Display;

use crate::readings::round;

/// The rows of one panel, which a plugin fills each time that the inspector is drawn. Add one with
/// [`add_panel`](crate::plugin::InspectorSetupExt::add_panel).
#[derive(Debug, Default)]
pub struct Panel {
    pub(super) rows: Vec<(String, String)>,
}

impl Panel {
    /// Adds a row. A number with a fraction is shown with three decimals.
    pub fn row(&mut self, name: &str, value: impl Display) -> &mut Self {
        self.rows.push((name.to_owned(), round(value.to_string())));
        self
    }
}
