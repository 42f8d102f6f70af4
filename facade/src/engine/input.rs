//! The calls of the builder and the engine that reach [`crate::input`].
