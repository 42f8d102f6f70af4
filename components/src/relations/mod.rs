//! Refs between entities, and the index that finds them from their targets.

mod backrefs;
mod index;
mod refs;

pub use backrefs::{Backrefs, BackrefsIter};
pub(crate) use index::{RefIndex, RefSite};
pub use refs::{Ref, RefField, Refs};
