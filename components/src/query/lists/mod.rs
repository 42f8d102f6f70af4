//! The remembered matches of the queries that a game keeps running.
//!
//! A query can always find its matches from the stores' bits, but where they are a random part of
//! the entities that is slow. So the world lists the rows of a query that comes back, block by
//! block, and lays stores out so that the busiest lists become runs. Neither changes any result.
//!
//! A pass only reads its list and is counted. Lists change in `review`, under a unique borrow.
//! Their soundness rests on one rule: a block is used only if no store of its query has had a
//! member or a row changed there since the block was listed.

mod key;
mod list;
mod review;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use key::Key;
pub(super) use key::Signature;
use list::MatchList;
pub(super) use list::{Columns, Coverage, Listing};

use crate::World;

/// With fewer matches than this, a list saves less than it takes to find it.
const FEWEST_MATCHES: usize = 256;
/// A query that has run this often since the last review need not wait for the end of a frame.
const PASSES_PER_REVIEW: u32 = 2;

#[derive(Default)]
pub(crate) struct MatchLists {
    lists: Vec<MatchList>,
    /// The queries that were first seen since the last review, with their passes.
    newcomers: Mutex<Vec<(Key, u32)>>,
    is_due: AtomicBool,
    reviews: u32,
}

impl World {
    /// Counts a pass of a query, and gives what is listed of its matches.
    #[inline(always)]
    pub(super) fn note_pass(&self, signature: Signature) -> Option<Listing<'_>> {
        // Few components have changed as a rule, and the stamps lead straight to them.
        let is_worth_it = self.len() >= FEWEST_MATCHES && !signature.needs_history;
        if is_worth_it { self.find_listing(signature) } else { None }
    }

    #[inline(never)]
    fn find_listing(&self, signature: Signature) -> Option<Listing<'_>> {
        let (stores, all) = (&self.state.stores, &self.state.match_lists);
        let key = Key::new(signature, stores)?;
        let list = all.lists.iter().find(|list| list.key == key);
        let passes = match list {
            Some(list) => list.note_pass(),
            None => all.note_newcomer(key),
        };
        if passes == PASSES_PER_REVIEW {
            all.is_due.store(true, Relaxed);
        }
        // The dead keep their rows until their end hooks have run, so a list may have them.
        list.filter(|_| self.state.dying == 0)?.listing(stores)
    }
}

impl MatchLists {
    #[cold]
    fn note_newcomer(&self, key: Key) -> u32 {
        let mut newcomers = self.newcomers.lock().unwrap_or_else(PoisonError::into_inner);
        let at = newcomers.iter().position(|(other, _)| *other == key).unwrap_or_else(|| {
            newcomers.push((key, 0));
            newcomers.len() - 1
        });
        newcomers[at].1 = newcomers[at].1.saturating_add(1);
        newcomers[at].1
    }
}
