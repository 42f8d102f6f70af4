//! The joints of a world.

use std::collections::BTreeSet;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use playhouse_math::Transform;
use serde::{Deserialize, Serialize};

use super::Joint;
use super::frames::Ends;
use crate::error::Fault;
use crate::world::passing::pair;
use crate::{ColliderId, CollisionError, CollisionWorld};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(in crate::body) struct JointRecord<Id> {
    pub(super) own: Id,
    pub(super) joint: Joint<Id>,
    /// What the solver knows it by.
    pub(super) solver_id: u64,
    /// The owners that it lets pass through each other.
    passing: Option<[Id; 2]>,
    pub(super) broke_in_last_step: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct SavedJoints<Id>(Vec<(Id, JointRecord<Id>)>);

impl<Id: ColliderId> CollisionWorld<Id> {
    /// Adds the joint `id` between `own` and the joint's other end, or replaces the one of that id.
    /// Joints have ids of their own, which may equal those of colliders.
    ///
    /// An end is a body, a character or a collider; one of a body's colliders holds that body. The
    /// joint acts while both ends are there and one is a dynamic body, and otherwise waits.
    ///
    /// # Errors
    /// An end is missing or is the same as the other, a number is out of range, or the joint has
    /// limits or a motor that its kind cannot have.
    pub fn insert_joint(
        &mut self,
        id: Id,
        own: Id,
        joint: Joint<Id>,
    ) -> Result<(), CollisionError> {
        joint.check().map_err(|fault| fault.of("joint", id))?;
        if joint.other == Some(own) {
            let fault = Fault::Joint("both of its ends are one object; give it another");
            return Err(fault.of("joint", id));
        }
        let old = self.bodies.joints.get(&id).copied();
        let old_ends = old.into_iter().flat_map(|old| old.joint.other.into_iter().chain([old.own]));
        let is_missing =
            |&end: &Id| self.transform(end).is_none() && !old_ends.clone().any(|it| it == end);
        if let Some(end) = joint.other.into_iter().chain([own]).find(is_missing) {
            return Err(CollisionError::no_collider(end));
        }
        let record = old.unwrap_or_else(|| {
            self.bodies.last_solver_id = self.bodies.last_solver_id.wrapping_add(1);
            let solver_id = self.bodies.last_solver_id;
            JointRecord { own, joint, solver_id, passing: None, broke_in_last_step: false }
        });
        self.store_joint(id, JointRecord { own, joint, ..record });
        if old.as_ref() != self.bodies.joints.get(&id) {
            self.rouse_joint(id);
        }
        Ok(())
    }

    /// The joint `id`, with its readings as of the last step.
    pub fn joint(&self, id: Id) -> Option<&Joint<Id>> {
        self.bodies.joints.get(&id).map(|record| &record.joint)
    }

    /// Every joint with its id and its own end, in order of id.
    pub fn joints(&self) -> impl ExactSizeIterator<Item = (Id, Id, &Joint<Id>)> {
        self.bodies.joints.iter().map(|(&id, record)| (id, record.own, &record.joint))
    }

    /// The ids of the joints that their loads broke in the last step, in order. A broken joint
    /// stays until it is removed or [rejoined](Joint::rejoin).
    pub fn newly_broken_joints(&self) -> impl Iterator<Item = Id> {
        self.restless_joints().filter(|id| self.bodies.joints[id].broke_in_last_step)
    }

    /// Lets `change` edit the joint `id`, and returns what it returns.
    ///
    /// # Errors
    /// There is no such joint, or [`insert_joint`](Self::insert_joint) would refuse the changed one.
    pub fn modify_joint<R>(
        &mut self,
        id: Id,
        change: impl FnOnce(&mut Joint<Id>) -> R,
    ) -> Result<R, CollisionError> {
        let missing = || CollisionError::NoJoint { id: format!("{id:?}") };
        let JointRecord { own, mut joint, .. } =
            *self.bodies.joints.get(&id).ok_or_else(missing)?;
        let result = change(&mut joint);
        self.insert_joint(id, own, joint).map(|()| result)
    }

    /// Removes the joint `id` and returns it. Inserted again, it holds its ends as it did before.
    pub fn remove_joint(&mut self, id: Id) -> Option<Joint<Id>> {
        self.joint(id)?;
        self.rouse_joint(id);
        self.bodies.restless_joints.remove(&id);
        let record = Arc::make_mut(&mut self.bodies.joints).remove(&id)?;
        self.count_passing(record.passing, None);
        Some(record.joint)
    }

    /// The owners that unbroken joints hold directly to `owner`, in order.
    pub fn joined_to(&self, owner: Id) -> Vec<Id> {
        let pairs = self.bodies.joints.values().filter_map(|record| self.joined_owners(record));
        let others = pairs.filter(|pair| pair.contains(&owner)).flatten().filter(|&it| it != owner);
        others.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Removes the joints that end on `owner` or on one of its colliders.
    pub(crate) fn remove_joints_of(&mut self, owner: Id) {
        let ended = self.joints().filter(|(_, own, joint)| {
            joint.other.into_iter().chain([*own]).any(|end| self.holder(end) == owner)
        });
        for id in ended.map(|(id, ..)| id).collect::<Vec<_>>() {
            self.remove_joint(id);
        }
    }

    /// The object that moves the end `id`.
    pub(super) fn holder(&self, id: Id) -> Id {
        self.owner(id).unwrap_or(id)
    }

    /// Where the ends of a joint are, if it is whole and both are there.
    pub(super) fn ends(&self, record: &JointRecord<Id>) -> Option<Ends> {
        let own = self.transform(record.own).filter(|_| !record.joint.broken)?;
        let other =
            record.joint.other.map_or(Some(Transform::default()), |it| self.transform(it))?;
        Some(Ends { own, other })
    }

    /// The ends of the joint `id` unless it is broken, and the objects that move them.
    pub(in crate::body) fn ends_and_owners(&self, id: Id) -> impl Iterator<Item = Id> {
        let JointRecord { own, joint, .. } = &self.bodies.joints[&id];
        let ends = joint.other.into_iter().chain([*own]).filter(|_| !joint.broken);
        ends.flat_map(|end| [end, self.holder(end)])
    }

    pub(in crate::body) fn is_waiting_for_an_end(&self, id: Id) -> bool {
        let record = &self.bodies.joints[&id];
        !record.joint.broken && self.ends(record).is_none()
    }

    fn joined_owners(&self, record: &JointRecord<Id>) -> Option<[Id; 2]> {
        let other = self.ends(record).and(record.joint.other)?;
        Some(pair(self.holder(record.own), self.holder(other)))
    }

    /// Brings a record up to date with its ends, and keeps it.
    pub(super) fn store_joint(&mut self, id: Id, mut record: JointRecord<Id>) {
        if let Some(ends) = self.ends(&record) {
            record.joint.join(record.own, &ends);
        }
        let passing = self.joined_owners(&record).filter(|_| !record.joint.collide);
        self.count_passing(std::mem::replace(&mut record.passing, passing), passing);
        Arc::make_mut(&mut self.bodies.joints).insert(id, record);
    }

    /// One joint has gone from letting the pair `old` pass to letting `new`.
    fn count_passing(&mut self, old: Option<[Id; 2]>, new: Option<[Id; 2]>) {
        if old == new {
            return;
        }
        if let Some(Entry::Occupied(mut count)) = old.map(|pair| self.passing.joined.entry(pair)) {
            *count.get_mut() -= 1;
            if *count.get() == 0 {
                let (pair, _) = count.remove_entry();
                self.pair_changed(pair);
            }
        }
        if let Some(pair) = new {
            let count = self.passing.joined.entry(pair).or_default();
            *count += 1;
            if *count == 1 {
                self.pair_changed(pair);
            }
        }
    }

    /// `None` for a world with no joints.
    pub(crate) fn save_joints(&self) -> Option<SavedJoints<Id>> {
        let joints: Vec<_> = self.bodies.joints.iter().map(|(&id, &it)| (id, it)).collect();
        (!joints.is_empty()).then_some(SavedJoints(joints))
    }

    pub(crate) fn restore_joints(&mut self, saved: SavedJoints<Id>) -> Result<(), CollisionError> {
        let mut solver_ids = BTreeSet::new();
        for (id, record) in saved.0 {
            record.joint.check().map_err(|fault| fault.of("joint", id))?;
            if !solver_ids.insert(record.solver_id)
                || Arc::make_mut(&mut self.bodies.joints).insert(id, record).is_some()
            {
                return Err(Fault::Joint("it is listed twice").of("joint", id));
            }
            self.bodies.restless_joints.insert(id, 0);
            if let Some(pair) = record.passing {
                *self.passing.joined.entry(pair).or_default() += 1;
            }
        }
        Ok(())
    }
}
