//! Which colliders are near each other.
//!
//! Each slot has a loose box in a tree, and pairs of loose boxes are remembered between updates,
//! so only a collider that leaves its box costs a search. All of this depends on history and is
//! not saved: callers treat it as a superset in no particular order.

use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::math::Vector;
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};

use super::pair_lists::PairLists;
use super::slot_set::SlotSet;
use crate::geometry::{grown, stretched};

/// A loose box has room for this many more moves like the last.
const MOVES_AHEAD: f32 = 12.0;

#[derive(Default)]
pub(crate) struct Broad {
    tree: Bvh,
    workspace: BvhWorkspace,
    loose: Vec<Aabb>,
    pairs: PairLists<()>,
    /// Slots whose entries in `pairs` are out of date.
    stale: SlotSet,
    /// Leaves added since the tree was built.
    added: usize,
    /// Leaves changed since the tree was tidied.
    changed: usize,
}

impl Broad {
    pub fn tree(&self) -> &Bvh {
        &self.tree
    }

    /// Adds `slot`, or starts it afresh with a box that fits exactly.
    pub fn insert(&mut self, slot: u32, bounds: Aabb) {
        if slot as usize >= self.loose.len() {
            self.loose.resize(slot as usize + 1, bounds);
        }
        self.loose[slot as usize] = bounds;
        self.remove(slot);
        self.tree.insert(bounds, slot);
        self.added += 1;
    }

    pub fn remove(&mut self, slot: u32) {
        self.tree.remove(slot);
        self.stale.add(slot);
    }

    #[inline]
    pub fn moved(&mut self, slot: u32, bounds: &Aabb, motion: Vector) {
        if !self.loose[slot as usize].contains(bounds) {
            self.loosen(slot, bounds, motion);
        }
    }

    fn loosen(&mut self, slot: u32, bounds: &Aabb, motion: Vector) {
        let size = bounds.extents().max_element();
        let reach = Vector::splat(size.max(0.25));
        if motion.abs().max_element() > 4.0 * reach.x {
            // Stretching its branch this far would slow every search that passes.
            return self.insert(slot, *bounds);
        }
        let ahead = (motion * MOVES_AHEAD).clamp(-reach, reach);
        let loose = grown(&stretched(bounds, ahead), (size * 0.04).min(0.1));
        self.loose[slot as usize] = loose;
        self.tree.insert(loose, slot);
        self.stale.add(slot);
        self.changed += 1;
        // A world that is only ever queried has no update to do this.
        if self.changed > 2 * self.loose.len() {
            self.tidy();
        }
    }

    /// Every pair of slots whose loose boxes met at the last [`find_pairs`](Self::find_pairs).
    pub(super) fn pairs(&self) -> &PairLists<()> {
        &self.pairs
    }

    pub fn find_pairs(&mut self) {
        if self.stale.slots().is_empty() {
            return;
        }
        self.tidy();
        let Self { tree, workspace, loose, pairs, stale, .. } = self;
        if stale.slots().len() * 5 > tree.leaf_count() as usize {
            pairs.clear();
            tree.traverse_bvtt_single_tree::<false>(workspace, &mut |a, b| pairs.add([a, b], ()));
        } else {
            stale.slots().iter().for_each(|&slot| pairs.remove_all_of(slot));
            for &slot in stale.slots().iter().filter(|&&slot| tree.leaf_node(slot).is_some()) {
                let near = tree.intersect_aabb(&loose[slot as usize]);
                let new = near.filter(|&other| slot < other || !stale.has(other));
                new.for_each(|other| pairs.add([slot, other], ()));
            }
        }
        stale.clear();
    }

    /// Keeps the tree quick to search, at a cost in proportion to what has changed.
    pub fn tidy(&mut self) {
        let count = self.tree.leaf_count() as usize;
        if count < 8 {
            return;
        }
        if self.added * 2 > count {
            self.tree.rebuild(&mut self.workspace, BvhBuildStrategy::Binned);
            self.added = 0;
        } else if self.changed * 3 > count {
            self.tree.optimize_incremental(&mut self.workspace);
        } else {
            return;
        }
        self.tree.refit(&mut self.workspace);
        self.changed = 0;
    }
}
