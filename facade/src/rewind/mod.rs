//! Going back in time: `use playhouse::{prelude::*, rewind::*};`.
//!
//! [`Engine::checkpoint`](crate::Engine::checkpoint) copies the state and
//! [`rewind`](crate::Engine::rewind) goes back to it. [`check_rollback`] tests that a game allows that.
//!
//! ```
//! use playhouse::prelude::*;
//!
//! let level = |world: &mut World| world.spawn((pos(0.0, 0.0, 0.0), Lifespan::new(1.0))).map(drop);
//! let mut engine = Engine::builder().level("fuse", level).headless()?;
//! let start = engine.checkpoint()?;
//! engine.advance(90)?;
//! assert!(engine.world().is_empty());
//! engine.rewind(&start)?;
//! assert_eq!(engine.world().len(), 1);
//! # Ok::<(), Error>(())
//! ```

mod check;

pub use check::{RollbackFault, check_rollback};
pub use playhouse_components::{Difference, Holder, Pinned, Unsaved};
pub use playhouse_kernel::Checkpoint;

pub use crate::history::{History, HistoryEvent, HistoryExt};
