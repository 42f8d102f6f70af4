//! Characters that stand still.
//!
//! A move that changes nothing would change nothing again, however long it is. So such moves are left
//! out until the character, or a collider near it, changes. None of this is saved or rewound.

use std::collections::{BTreeMap, BTreeSet};

use parry3d::bounding_volume::Aabb;
use parry3d::math::Vector;

use super::{Character, Footing};
use crate::geometry::to_parry;
use crate::world::{IdMap, Watches};
use crate::{ColliderId, CollisionResponse, CollisionWorld};

/// This many moves in a row must change nothing, so that one in a crowd is not watched in vain.
const CALM_MOVES: u8 = 4;

pub(crate) struct Standing<Id> {
    /// The slot of each, and the character that it was last moved as.
    still: IdMap<Id, (u32, Character)>,
    watches: Watches<Id>,
    /// How many moves in a row have changed nothing, for those that are not yet still.
    calm_moves: IdMap<Id, u8>,
    /// Those that were still, and have not been moved or handed to the caller since.
    disturbed: BTreeSet<Id>,
}

impl<Id> Default for Standing<Id> {
    fn default() -> Self {
        let (still, watches, calm_moves, disturbed) = Default::default();
        Self { still, watches, calm_moves, disturbed }
    }
}

impl<Id: ColliderId> Standing<Id> {
    pub fn disturb(&mut self, id: Id) {
        if let Some((slot, _)) = self.still.remove(&id) {
            self.watches.remove(slot);
            self.disturbed.insert(id);
        }
    }

    pub fn disturb_all(&mut self) {
        let Self { still, disturbed, .. } = std::mem::take(self);
        self.disturbed = disturbed;
        self.disturbed.extend(still.into_keys());
    }

    pub fn forget(&mut self, id: Id) {
        self.disturb(id);
        self.disturbed.remove(&id);
        self.calm_moves.remove(&id);
    }
}

impl<Id: ColliderId> CollisionWorld<Id> {
    /// Whether the last few moves of the character `id` changed nothing. It then needs no more until
    /// its [`Character`] changes or it is [disturbed](Self::take_disturbed_characters).
    pub fn is_standing_still(&self, id: Id) -> bool {
        self.standing.still.contains_key(&id)
    }

    /// The characters that have stopped [standing still](Self::is_standing_still) since the last call,
    /// because something has changed around them, in order.
    pub fn take_disturbed_characters(&mut self) -> Vec<Id> {
        if !self.standing.still.is_empty() {
            self.rouse_disturbed();
        }
        std::mem::take(&mut self.standing.disturbed).into_iter().collect()
    }

    /// Whether moving `id` as `character` is known to change nothing.
    pub(super) fn stays_put(&mut self, id: Id, character: &Character) -> bool {
        if self.is_standing_still(id) {
            self.rouse_disturbed();
            if self.standing.still.get(&id).is_some_and(|it| it.1 == *character) {
                return true;
            }
            self.standing.disturb(id);
        }
        self.standing.disturbed.remove(&id);
        false
    }

    /// Counts a move, which `is_calm` if it changed nothing and one of any length would not have.
    pub(super) fn count_move(&mut self, id: Id, slot: u32, character: &Character, is_calm: bool) {
        if !is_calm {
            self.standing.calm_moves.remove(&id);
            return;
        }
        let moves = self.standing.calm_moves.entry(id).or_default();
        *moves += 1;
        if *moves < CALM_MOVES {
            return;
        }
        self.standing.calm_moves.remove(&id);
        self.rouse_disturbed();
        let center = to_parry(self.entries[slot as usize].transform.position);
        let reach = character.radius + character.snap_to_ground + 0.1;
        let half = Vector::Y * (character.height / 2.0) + reach + 1e-6 * center.abs().max_element();
        let region = Aabb::from_half_extents(center, half);
        let blocks = |&other: &u32| self.response(slot, other) == CollisionResponse::Block;
        let obstacles = self.near(&region).filter(blocks).collect();
        self.standing.watches.add(slot, id, region, obstacles);
        self.standing.still.insert(id, (slot, *character));
    }

    /// Disturbs the characters that changes to these slots concern.
    pub(crate) fn disturb_characters(&mut self, slots: &[u32]) {
        if self.standing.still.is_empty() {
            return;
        }
        // These go first, since they include any whose own slot now holds something else.
        let mut found: Vec<_> =
            slots.iter().flat_map(|&slot| self.standing.watches.minding(slot)).collect();
        found.drain(..).for_each(|id| self.standing.disturb(id));
        for &slot in slots.iter().filter(|&&slot| self.is_used(slot)) {
            found.extend(self.blocked_watchers(&self.standing.watches, slot));
        }
        found.into_iter().for_each(|id| self.standing.disturb(id));
    }

    /// Gives the characters the footings of a checkpoint.
    pub(crate) fn rewind_characters(&mut self, footings: &BTreeMap<Id, Option<Footing<Id>>>) {
        for (id, footing) in &self.characters {
            if footings.get(id) != Some(footing) {
                self.standing.disturb(*id);
            }
        }
        self.characters.clone_from(footings);
    }
}
