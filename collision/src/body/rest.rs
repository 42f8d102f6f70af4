//! Steps in which no body moves.
//!
//! Once a few steps have changed nothing, the next ones are only counted, until a body or a collider
//! near one changes. The solver numbers its steps and is saved, so it takes the counted ones later.

use std::collections::BTreeMap;
use std::sync::Arc;

use playhouse_math::Vec3;

use super::BodyKind;
use crate::geometry::{Gap, grown};
use crate::world::Hits;
use crate::{ColliderId, CollisionWorld};

/// This many steps in a row must change nothing, so that the solver has no news left to work off.
const CALM_STEPS: u32 = 3;
/// The solver is never further behind than this many steps.
const MOST_OWED: u32 = 256;

/// What the solver was given and found in a step.
#[derive(Default)]
pub(super) struct Findings {
    /// The slots of the colliders that it knows.
    pub slots: Vec<u32>,
    pub hits: Vec<(u32, u32, Gap)>,
    /// An obstacle further than this from every dynamic body is not given to it.
    pub reach: f32,
}

/// A step that changed nothing, and so stands for those after it.
pub(crate) struct Rest<Id> {
    calm_steps: u32,
    dt: f32,
    gravity: Vec3,
    reach: f32,
    /// In order.
    slots: Vec<u32>,
    /// The hits between colliders that touch, which an update would find by itself.
    touching: Arc<Hits<Id>>,
    others: Vec<(u32, u32, Gap)>,
}

impl<Id: ColliderId> CollisionWorld<Id> {
    /// Whether the last few steps changed no body, and nothing has changed one since. Such steps
    /// cost the same however many bodies there are. A world with a joint is never at rest.
    pub fn is_at_rest(&self) -> bool {
        self.bodies.rest.as_ref().is_some_and(|rest| rest.calm_steps >= CALM_STEPS)
    }

    /// Ends the rest if a collider that matters to a body has changed.
    pub(crate) fn check_rest(&mut self) {
        let stirred = self.entries.take_stirred();
        let Some(rest) = &self.bodies.rest else { return self.entries.watch(false) };
        let is_dynamic =
            |slot| self.body(self.who(slot).owner).is_some_and(|it| it.kind == BodyKind::Dynamic);
        let matters = |&slot: &u32| {
            rest.slots.binary_search(&slot).is_ok()
                || is_dynamic(slot)
                || self.near(&grown(&self.culls[slot as usize].bounds, rest.reach)).any(is_dynamic)
        };
        if !self.bodies.joints.is_empty()
            || rest.gravity != self.gravity()
            || stirred.iter().any(matters)
        {
            self.bodies.rest = None;
        }
    }

    /// Whether an update would find all of `hits` without being told.
    pub(crate) fn still_touch(&mut self, hits: &Arc<Hits<Id>>) -> bool {
        self.check_rest();
        self.bodies.rest.as_ref().is_some_and(|rest| Arc::ptr_eq(&rest.touching, hits))
    }

    /// Counts a step that would change nothing. Otherwise gives the number of calm steps so far.
    pub(super) fn skip_step(&mut self, dt: f32) -> Result<(), u32> {
        self.check_rest();
        let rest = self.bodies.rest.clone().filter(|rest| rest.dt == dt).ok_or(0_u32)?;
        if rest.calm_steps < CALM_STEPS {
            return Err(rest.calm_steps);
        }
        self.report_resting(&rest.touching);
        rest.others.iter().for_each(|&(a, b, gap)| self.report_hit(a, b, gap));
        self.bodies.owed_steps += 1;
        if self.bodies.owed_steps >= MOST_OWED {
            self.bodies.take_owed_steps();
        }
        Ok(())
    }

    /// Remembers a step that changed nothing.
    pub(super) fn start_rest(&mut self, findings: Findings, dt: f32, calm_steps: u32) {
        let Findings { mut slots, hits, reach } = findings;
        slots.sort_unstable();
        let (mut touching, mut others) = (BTreeMap::new(), Vec::new());
        for (a, b, gap) in hits {
            match self.touching_hit(a, b, gap) {
                Some((pair, manifold)) => _ = touching.insert(pair, manifold),
                None => others.push((a, b, gap)),
            }
        }
        let (gravity, touching) = (self.gravity(), Arc::new(touching));
        self.bodies.rest =
            Some(Arc::new(Rest { calm_steps, dt, gravity, reach, slots, touching, others }));
        self.entries.watch(true);
    }
}
