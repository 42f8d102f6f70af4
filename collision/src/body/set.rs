//! The bodies of a world.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use parry3d::math::Vector;
use playhouse_math::Transform;
use serde::{Deserialize, Serialize};

use super::joint::JointRecord;
use super::rest::Resting;
use super::solver::{Solver, Unsure};
use super::{Body, BodyKind};
use crate::geometry::{from_parry, in_range, to_parry};
use crate::world::IdMap;
use crate::{ColliderId, CollisionError, CollisionWorld, limits};

pub(crate) struct Bodies<Id> {
    pub(super) records: Arc<IdMap<Id, Record>>,
    /// The keys of `records`.
    pub(super) order: Arc<BTreeSet<Id>>,
    pub(super) joints: Arc<BTreeMap<Id, JointRecord<Id>>>,
    /// There only while there is a dynamic body.
    pub(super) solver: Option<Arc<Solver>>,
    /// The last id that a collider or joint was given for the solver.
    pub(super) last_solver_id: u64,
    /// The bodies that steps visit, each with how many in a row have left it as it was.
    pub(super) restless: BTreeMap<Id, u8>,
    pub(super) restless_joints: BTreeMap<Id, u8>,
    pub(super) resting: Arc<Resting<Id>>,
    pub(super) unsure: Unsure,
    /// The bits of the gravity and the length of the last step.
    pub(super) conditions: [u32; 4],
    /// Whether a joint could break in the last step.
    pub(super) can_break: bool,
    /// How many steps in a row have had nothing to visit.
    pub(super) quiet_steps: u8,
    /// Steps at rest that the solver has yet to take.
    pub(super) owed_steps: u32,
    /// The solver ids of the pairs that pass through each other, unless those may have changed.
    pub(super) passing_parts: Option<Arc<BTreeSet<[u64; 2]>>>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Record {
    pub body: Body,
    pub transform: Transform,
    /// Where it was before the last step.
    pub previous: Transform,
    /// The caller has moved it since the last step, so the solver must be told where it is.
    #[serde(rename = "put")]
    pub moved_by_caller: bool,
}

impl<Id> Default for Bodies<Id> {
    fn default() -> Self {
        Self {
            records: Arc::default(),
            order: Arc::default(),
            joints: Arc::default(),
            solver: None,
            last_solver_id: 0,
            restless: BTreeMap::new(),
            restless_joints: BTreeMap::new(),
            resting: Arc::default(),
            unsure: Unsure::default(),
            conditions: [0; 4],
            can_break: false,
            quiet_steps: 0,
            owed_steps: 0,
            passing_parts: None,
        }
    }
}

/// Bodies at rest are shared. Others would be copied by their next step anyway.
impl<Id: Clone> Clone for Bodies<Id> {
    fn clone(&self) -> Self {
        let (mut records, mut solver) = (self.records.clone(), self.solver.clone());
        if !self.is_at_rest() {
            Arc::make_mut(&mut records);
            solver.as_mut().map(Arc::make_mut);
        }
        Self {
            records,
            order: self.order.clone(),
            joints: self.joints.clone(),
            solver,
            restless: self.restless.clone(),
            restless_joints: self.restless_joints.clone(),
            resting: self.resting.clone(),
            unsure: self.unsure.clone(),
            passing_parts: self.passing_parts.clone(),
            ..*self
        }
    }
}

impl<Id: ColliderId> Bodies<Id> {
    pub fn passing_changed(&mut self) {
        self.passing_parts = None;
    }

    pub(super) fn take_owed_steps(&mut self) {
        let steps = std::mem::take(&mut self.owed_steps);
        if let Some(solver) = self.solver.as_mut().filter(|_| steps > 0) {
            Arc::make_mut(solver).idle(steps);
        }
    }

    pub fn transform(&self, id: Id) -> Option<Transform> {
        self.records.get(&id).map(|record| record.transform)
    }

    /// If the body `id` went down by itself in the last step: its speed, and the step's length.
    pub fn descent(&self, id: Id) -> Option<(f32, f32)> {
        let Record { body, transform, previous, .. } = self.records.get(&id)?;
        let (speed, drop) = (-body.velocity.y, previous.position.y - transform.position.y);
        (speed > 0.1 && drop > 0.0).then(|| (speed, (drop / speed).min(1.0)))
    }
}

impl<Id: ColliderId> CollisionWorld<Id> {
    /// Makes `owner` a body at `transform`, or replaces the body it has. Its colliders, present
    /// and future, are the body's shape and move with it. They block characters and other bodies
    /// unless an answer says otherwise.
    ///
    /// # Errors
    /// `owner` is a character, or a number is out of range.
    pub fn insert_body(
        &mut self,
        owner: Id,
        body: Body,
        transform: impl Into<Transform>,
    ) -> Result<(), CollisionError> {
        let transform = transform.into();
        body.check().and(limits::transform(&transform)).map_err(|it| it.of("body", owner))?;
        if self.characters.contains_key(&owner) {
            return Err(CollisionError::body_and_character(owner));
        }
        if self.body(owner).is_some() || self.slot(owner).is_some() {
            self.set_transform(owner, transform)?;
        }
        if self.body(owner).is_some() {
            return self.modify_body(owner, |old| *old = body);
        }
        let record = Record { body, transform, previous: transform, moved_by_caller: true };
        Arc::make_mut(&mut self.bodies.records).insert(owner, record);
        Arc::make_mut(&mut self.bodies.order).insert(owner);
        self.rouse_body(owner);
        self.role_changed(owner);
        Ok(())
    }

    /// The body of `owner`, as of the last step.
    pub fn body(&self, owner: Id) -> Option<&Body> {
        self.bodies.records.get(&owner).map(|record| &record.body)
    }

    /// Every body with its owner, in order of id.
    pub fn bodies(&self) -> impl ExactSizeIterator<Item = (Id, &Body)> {
        self.bodies.order.iter().map(|id| (*id, &self.bodies.records[id].body))
    }

    /// Lets `change` edit the body of `owner`, and returns what it returns.
    ///
    /// # Errors
    /// `owner` has no body, or the change put a number out of range and was undone.
    pub fn modify_body<R>(
        &mut self,
        owner: Id,
        change: impl FnOnce(&mut Body) -> R,
    ) -> Result<R, CollisionError> {
        let missing = || CollisionError::NoBody { id: format!("{owner:?}") };
        let record = self.record_mut(owner, |_| true).ok_or_else(missing)?;
        let mut body = record.body;
        let result = change(&mut body);
        body.check().map_err(|fault| fault.of("body", owner))?;
        if !std::mem::replace(&mut record.body, body).is_built_like(&body) {
            self.role_changed(owner);
        }
        Ok(result)
    }

    /// Removes the body of `owner` and returns it. Its colliders stay where they are.
    pub fn remove_body(&mut self, owner: Id) -> Option<Body> {
        self.body(owner)?;
        self.rouse_body(owner);
        self.bodies.restless.remove(&owner);
        Arc::make_mut(&mut self.bodies.order).remove(&owner);
        let record = Arc::make_mut(&mut self.bodies.records).remove(&owner)?;
        self.role_changed(owner);
        Some(record.body)
    }

    /// Where to draw the body of `owner`: `alpha` of the way, from 0 to 1, through the last step.
    pub fn interpolated(&self, owner: Id, alpha: f32) -> Option<Transform> {
        let Record { previous, transform, .. } = self.bodies.records.get(&owner)?;
        let between = previous != transform && alpha < 1.0;
        Some(if between { previous.lerp(transform, alpha.max(0.0)) } else { *transform })
    }

    pub(crate) fn is_dynamic(&self, owner: Id) -> bool {
        self.body(owner).is_some_and(|body| body.kind == BodyKind::Dynamic)
    }

    fn record_mut(&mut self, id: Id, wanted: impl FnOnce(&Record) -> bool) -> Option<&mut Record> {
        self.bodies.records.get(&id).filter(|it| wanted(it))?;
        self.rouse_body(id);
        Arc::make_mut(&mut self.bodies.records).get_mut(&id)
    }

    pub(crate) fn put_body(&mut self, id: Id, transform: &Transform) {
        if let Some(record) = self.record_mut(id, |it| it.transform != *transform) {
            // A body that is only turned, to face somewhere, is still drawn moving smoothly.
            let moved = transform.position != record.transform.position;
            let position = if moved { transform.position } else { record.previous.position };
            record.previous = Transform { position, ..*transform };
            (record.transform, record.moved_by_caller) = (*transform, true);
        }
    }

    /// Brings a dynamic body up to `speed` along `direction`, with at most `impulse`.
    pub(crate) fn push_body(&mut self, id: Id, direction: Vector, speed: f32, impulse: f32) {
        let is_dynamic = |it: &Record| it.body.kind == BodyKind::Dynamic;
        let Some(Record { body, .. }) = self.record_mut(id, is_dynamic) else { return };
        let velocity = to_parry(body.velocity);
        let gain = (speed - velocity.dot(direction)).min(impulse / body.mass);
        if speed > 0.0 && gain > 0.0 {
            body.velocity = from_parry(in_range(velocity + direction * gain));
        }
    }
}
