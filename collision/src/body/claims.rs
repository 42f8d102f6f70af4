//! The obstacles that the solver must know of for the sake of resting bodies.
//!
//! How far around a body those reach depends on the knock that the fastest of all could give it. The
//! solver's memory is saved and hashed, so it must gain and lose them as if every body were visited.

use std::collections::BTreeSet;
use std::ops::Bound::{Excluded, Included};

use super::obstacles::MOST_KNOCK;
use crate::world::IdMap;

/// One collider of a resting body needs one obstacle, from a certain knock on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Claim {
    /// The bits of that knock, which are in the same order as its metres.
    least_knock: u32,
    obstacle: u32,
    slot: u32,
}

impl Claim {
    /// `is_needed` must hold at the greatest knock, and at any above one at which it does.
    pub fn new(slot: u32, obstacle: u32, is_needed: impl Fn(f32) -> bool) -> Self {
        let (mut low, mut high) = (0, if is_needed(0.0) { 0 } else { MOST_KNOCK.to_bits() });
        while low < high {
            let middle = low.midpoint(high);
            if is_needed(f32::from_bits(middle)) { high = middle } else { low = middle + 1 }
        }
        Self { least_knock: high, obstacle, slot }
    }
}

#[derive(Clone, Default)]
pub(super) struct Claims {
    all: BTreeSet<Claim>,
    /// The bits of the knock at which `needed` was counted.
    knock: u32,
    needed: IdMap<u32, Needed>,
}

#[derive(Clone, Copy, Default)]
struct Needed {
    claims: u32,
    solver_id: Option<u64>,
}

/// Counts one claim less, and returns the solver id of an obstacle that has none left.
fn release(needed: &mut IdMap<u32, Needed>, obstacle: u32) -> Option<u64> {
    let it = needed.get_mut(&obstacle)?;
    it.claims -= 1;
    if it.claims == 0 { needed.remove(&obstacle)?.solver_id } else { None }
}

impl Claims {
    /// An obstacle that is needed at the present knock must be in the solver already, as `solver_id`.
    pub fn add(&mut self, claim: Claim, solver_id: Option<u64>) {
        self.all.insert(claim);
        if claim.least_knock <= self.knock {
            self.needed.entry(claim.obstacle).or_insert(Needed { claims: 0, solver_id }).claims +=
                1;
        }
    }

    /// Returns the solver id of the obstacle, if it is no longer needed.
    pub fn remove(&mut self, claim: Claim) -> Option<u64> {
        self.all.remove(&claim);
        if claim.least_knock <= self.knock {
            release(&mut self.needed, claim.obstacle)
        } else {
            None
        }
    }

    pub fn is_counted_at(&self, knock: f32) -> bool {
        self.knock == knock.to_bits()
    }

    /// Changes the knock. Returns the slots of the obstacles that are newly needed, which must then be
    /// [named](Self::name), and adds the solver ids of those that no longer are to `released`.
    pub fn set_knock(&mut self, knock: f32, released: &mut Vec<u64>) -> Vec<u32> {
        let (old, new) = (std::mem::replace(&mut self.knock, knock.to_bits()), knock.to_bits());
        let last_at = |least_knock| Claim { least_knock, obstacle: u32::MAX, slot: u32::MAX };
        let between = (Excluded(last_at(old.min(new))), Included(last_at(old.max(new))));
        let mut entering = Vec::new();
        for &Claim { obstacle, .. } in self.all.range(between) {
            if new < old {
                released.extend(release(&mut self.needed, obstacle));
                continue;
            }
            let needed = self.needed.entry(obstacle).or_default();
            needed.claims += 1;
            entering.extend((needed.claims == 1).then_some(obstacle));
        }
        entering
    }

    pub fn name(&mut self, obstacle: u32, solver_id: Option<u64>) {
        self.needed.entry(obstacle).and_modify(|it| it.solver_id = solver_id);
    }

    pub fn needs(&self, obstacle: u32, solver_id: u64) -> bool {
        self.needed.get(&obstacle).is_some_and(|it| it.solver_id == Some(solver_id))
    }
}
