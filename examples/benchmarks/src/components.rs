//! Storage, refs, the tree and hooks, beside hecs and Bevy. Everything runs on one thread.

mod links;
mod loops;
mod storage;
mod tick;
mod worlds;

use crate::harness::Case;

pub const CASES: &[Case] = &[
    ("iterate", loops::iterate),
    ("iterate_for", loops::iterate_for),
    ("iterate_mixed", loops::iterate_mixed),
    ("iterate_churned", loops::iterate_churned),
    ("churn_frame", loops::churn_frame),
    ("mix_75", loops::mix::<75>),
    ("mix_50", loops::mix::<50>),
    ("mix_20", loops::mix::<20>),
    ("mix_5", loops::mix::<5>),
    ("mix_three", loops::mix_three),
    ("mix_filtered", loops::mix_filtered),
    ("mix_system", loops::mix_system),
    ("mix_two", loops::mix_two::<50, 20>),
    ("mix_beside_all", loops::mix_two::<20, 100>),
    ("mix_option", loops::mix_option),
    ("mix_churn", loops::mix_churn::<50, 1000>),
    ("mix_churn_few", loops::mix_churn::<20, 10>),
    ("get", storage::get),
    ("get_among_gaps", storage::get_among_gaps),
    ("add_remove", storage::add_remove),
    ("spawn_destroy", storage::spawn_destroy),
    ("relink", links::relink),
    ("tree", links::tree),
    ("tick", tick::tick),
];

/// Why a call on a world may be unwrapped here.
const VALID: &str = "the entity is alive and no rule applies";
