//! What everything that is drawn has in common.

/// The setters of the three fields that every drawable has.
macro_rules! setters {
    () => {
        /// Sets [`layer`](field@Self::layer).
        #[must_use]
        pub fn layer(self, layer: i32) -> Self {
            Self { layer, ..self }
        }

        /// Starts it invisible.
        #[must_use]
        pub fn hidden(self) -> Self {
            Self { visible: false, ..self }
        }

        /// Sets [`opacity`](field@Self::opacity).
        #[must_use]
        pub fn opacity(self, opacity: f32) -> Self {
            Self { opacity, ..self }
        }
    };
}
pub(crate) use setters;
