//! Several cameras in one picture, and levels of detail. `docs/cameras.md` is the manual.

pub use playhouse_render::{Pane, Visibility};
