//! The contacts of each owner and collider.

use std::collections::{BTreeMap, BTreeSet};

use super::{ColliderId, Pair};

/// The touching pairs that name each id.
pub(super) struct Partners<Id>(BTreeMap<Id, BTreeSet<Pair<Id>>>);

fn ids<Id: Copy>([a, b]: Pair<Id>) -> [Id; 4] {
    [a.owner, a.collider, b.owner, b.collider]
}

impl<Id: ColliderId> Partners<Id> {
    pub fn new(pairs: impl Iterator<Item = Pair<Id>>) -> Self {
        let mut partners = Self(BTreeMap::new());
        partners.change(std::iter::empty(), pairs);
        partners
    }

    pub fn change(
        &mut self,
        ended: impl Iterator<Item = Pair<Id>>,
        begun: impl Iterator<Item = Pair<Id>>,
    ) {
        for pair in ended {
            for id in ids(pair) {
                if self.0.get_mut(&id).is_some_and(|pairs| pairs.remove(&pair) && pairs.is_empty())
                {
                    self.0.remove(&id);
                }
            }
        }
        for pair in begun {
            for id in ids(pair) {
                self.0.entry(id).or_default().insert(pair);
            }
        }
    }

    /// In order.
    pub fn of(&self, id: Id) -> impl Iterator<Item = Pair<Id>> {
        self.0.get(&id).into_iter().flatten().copied()
    }
}
