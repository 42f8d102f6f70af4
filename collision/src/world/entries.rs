//! What is known of each collider, by slot. Every change is noted.

use std::ops::{Index, IndexMut};

use parry3d::bounding_volume::Aabb;
use playhouse_math::{Transform, Vec3};
use serde::{Deserialize, Serialize};

use super::RESTING_GAP;
use super::slot_set::SlotSet;
use crate::geometry::{Solid, grown};
use crate::response::ResponseSummary;
use crate::{Collider, ColliderRef};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Entry<Id> {
    pub who: ColliderRef<Id>,
    pub transform: Transform,
    pub collider: Collider,
    /// Where a swept collider's centre was at the last update.
    pub path_start: Option<Vec3>,
    /// Its place on the body or character that carries it, kept so that rounding cannot add up.
    pub mount: Option<Box<Transform>>,
    /// What the rigid-body solver knows it by. Clearing it makes the solver build it again.
    #[serde(rename = "twin")]
    pub solver_id: Option<u64>,
    /// It is a capsule that takes the size of its character. A save shows this by its list of shapes.
    #[serde(skip)]
    pub follows_character: bool,
}

/// The little that is needed to rule out most pairs before their shapes are looked at.
#[derive(Clone, Copy)]
pub(crate) struct Cull {
    pub bounds: Aabb,
    pub summary: ResponseSummary,
    /// The owner is a dynamic body.
    #[cfg(feature = "dynamics")]
    pub is_dynamic: bool,
}

impl Cull {
    #[inline]
    pub(super) fn bounds_of(solid: &Solid, summary: ResponseSummary) -> Aabb {
        let bounds = solid.safe_bounds();
        if summary.physical { grown(&bounds, RESTING_GAP) } else { bounds }
    }
}

/// Whatever changes a slot's solid or cull borrows its entry mutably too.
pub(crate) struct Entries<Id> {
    list: Vec<Entry<Id>>,
    changed: SlotSet,
    /// The changes once more, until what rests near them has been roused.
    pub(super) stirred: SlotSet,
}

impl<Id> Entries<Id> {
    pub fn new() -> Self {
        Self { list: Vec::new(), changed: SlotSet::default(), stirred: SlotSet::default() }
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn push(&mut self, entry: Entry<Id>) {
        self.note(self.list.len() as u32);
        self.list.push(entry);
    }

    #[inline]
    pub fn note(&mut self, slot: u32) {
        self.changed.add(slot);
        self.stirred.add(slot);
    }

    pub fn truncate(&mut self, len: usize) {
        self.list.truncate(len);
    }

    /// The slots that were added or borrowed mutably since the last call.
    pub fn take_changed(&mut self) -> Vec<u32> {
        let changed = self.changed.slots().to_vec();
        self.changed.clear();
        changed
    }
}

impl<Id> Index<usize> for Entries<Id> {
    type Output = Entry<Id>;

    #[inline]
    fn index(&self, slot: usize) -> &Entry<Id> {
        &self.list[slot]
    }
}

impl<Id> IndexMut<usize> for Entries<Id> {
    #[inline]
    fn index_mut(&mut self, slot: usize) -> &mut Entry<Id> {
        self.note(slot as u32);
        &mut self.list[slot]
    }
}
