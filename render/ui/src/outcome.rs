//! What the closure that fills a widget may return.

use crate::Ui;

/// What the closure that fills a widget may return: nothing, or with the feature `components` the
/// engine's `Result`, so that `?` works in it.
pub trait UiOutcome: sealed::Sealed {}

impl<T: sealed::Sealed> UiOutcome for T {}

pub(crate) mod sealed {
    pub trait Sealed {
        fn report(self, ui: &mut super::Ui);
    }
}

impl sealed::Sealed for () {
    fn report(self, _: &mut Ui) {}
}

#[cfg(feature = "components")]
impl sealed::Sealed for playhouse_components::Result {
    fn report(self, ui: &mut Ui) {
        ui.failures.extend(self.err());
    }
}

#[cfg(feature = "components")]
impl Ui {
    /// Takes the errors that closures have returned in this frame.
    ///
    /// # Errors
    /// The first, with any others attached.
    pub fn take_failures(&mut self) -> playhouse_components::Result {
        self.failures.drain(..).reduce(playhouse_components::Error::and).map_or(Ok(()), Err)
    }
}
