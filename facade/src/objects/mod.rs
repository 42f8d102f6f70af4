//! Ways to go through objects and move them, which several plugins share. They use only the public
//! API of the crates below.

mod busy;
mod models;
pub(crate) mod nearby;
mod pose;
mod running;
pub(crate) mod travel;

pub(crate) use busy::{busy, is_switched_on, with_cache};
pub(crate) use models::{body_of, models_of};
pub(crate) use pose::{put, same_rotation};
pub(crate) use running::{each, each_of, running};
pub(crate) use travel::lineage;
