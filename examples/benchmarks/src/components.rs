//! Storage, refs, the tree and hooks, beside hecs and Bevy. Everything runs on one thread.

mod links;
mod storage;
mod tick;

use crate::harness::Case;

pub const CASES: &[Case] = &[
    ("iterate", storage::iterate),
    ("iterate_for", storage::iterate_for),
    ("iterate_mixed", storage::iterate_mixed),
    ("iterate_churned", storage::iterate_churned),
    ("churn_frame", storage::churn_frame),
    ("get", storage::get),
    ("add_remove", storage::add_remove),
    ("spawn_destroy", storage::spawn_destroy),
    ("relink", links::relink),
    ("tree", links::tree),
    ("tick", tick::tick),
];

/// Why a call on a world may be unwrapped here.
const VALID: &str = "the entity is alive and no rule applies";
