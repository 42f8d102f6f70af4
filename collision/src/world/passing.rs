//! Pairs of objects that pass through each other, whatever their channels say.

use std::collections::{BTreeMap, BTreeSet};

use super::{ColliderId, CollisionWorld};

/// Pairs of owners, each with the lower id first.
#[derive(Clone, PartialEq)]
pub(crate) struct Passing<Id> {
    /// Those that the caller named.
    pub asked: BTreeSet<[Id; 2]>,
    /// Those that joints connect, with the number of those joints.
    pub joined: BTreeMap<[Id; 2], u32>,
}

impl<Id> Default for Passing<Id> {
    fn default() -> Self {
        Self { asked: BTreeSet::new(), joined: BTreeMap::new() }
    }
}

pub(crate) fn pair<Id: Ord>(a: Id, b: Id) -> [Id; 2] {
    if a < b { [a, b] } else { [b, a] }
}

impl<Id: ColliderId> Passing<Id> {
    #[inline]
    pub fn has(&self, a: Id, b: Id) -> bool {
        !(self.asked.is_empty() && self.joined.is_empty())
            && (self.asked.contains(&pair(a, b)) || self.joined.contains_key(&pair(a, b)))
    }
}

impl<Id: ColliderId> CollisionWorld<Id> {
    /// Lets the owners `a` and `b` pass through each other where they would block, or with `false`
    /// stops doing so. Their triggers still work, and queries find both.
    ///
    /// It lasts until [`remove_owner`](Self::remove_owner) is given either of them.
    pub fn set_passing(&mut self, a: Id, b: Id, passing: bool) {
        let asked = &mut self.passing.asked;
        if if passing { a != b && asked.insert(pair(a, b)) } else { asked.remove(&pair(a, b)) } {
            self.pair_changed([a, b]);
        }
    }

    /// The pairs given to [`set_passing`](Self::set_passing), in order and with the lower id first.
    pub fn passing_pairs(&self) -> impl ExactSizeIterator<Item = [Id; 2]> {
        self.passing.asked.iter().copied()
    }

    /// Two owners have started or stopped blocking each other.
    pub(crate) fn pair_changed(&mut self, owners: [Id; 2]) {
        #[cfg(feature = "dynamics")]
        self.bodies.passing_changed();
        for owner in owners {
            // The solver remembers what touches a body, so the body is built again.
            #[cfg(feature = "dynamics")]
            if self.is_dynamic(owner) {
                for &slot in self.owned.get(&owner).into_iter().flatten() {
                    self.entries[slot as usize].solver_id = None;
                }
            }
            for &slot in self.owned.get(&owner).into_iter().flatten() {
                self.dirty.add(slot);
                self.entries.note(slot);
            }
        }
    }
}
