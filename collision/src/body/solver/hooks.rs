//! Answering rapier's questions during a step.

use std::collections::BTreeSet;

use rapier3d::geometry::SolverFlags;
use rapier3d::pipeline::{ContactModificationContext, PairFilterContext, PhysicsHooks};

use super::Solver;
use crate::body::seams::Seams;
use crate::geometry::Solid;
use crate::response::{Answers, ResponseSummary};
use crate::world::{IdMap, passing};
use crate::{Collider, CollisionResponse};

/// The colliders that the solver holds, by solver id. A collider gets a new id when any of this changes.
#[derive(Clone, Default)]
pub(super) struct Known {
    colliders: IdMap<u64, KnownCollider>,
    /// Counts the steps.
    round: u64,
}

#[derive(Clone)]
struct KnownCollider {
    slot: u32,
    summary: ResponseSummary,
    answers: Answers,
    /// The last round in which it was introduced.
    round: u64,
}

impl Known {
    #[inline]
    pub fn slot(&self, id: u64) -> Option<u32> {
        self.colliders.get(&id).map(|it| it.slot)
    }

    /// Drops a collider whose copy has been removed, unless this step has made another.
    pub fn forget(&mut self, id: u64) {
        if self.colliders.get(&id).is_some_and(|it| it.round != self.round) {
            self.colliders.remove(&id);
        }
    }
}

impl Solver {
    pub fn slot_of(&self, id: u64) -> Option<u32> {
        self.known.slot(id)
    }

    /// Comes before the introductions of each step.
    pub fn start_introductions(&mut self) {
        self.known.round += 1;
    }

    /// Names a collider that the next step is handed.
    pub fn introduce(&mut self, id: u64, slot: u32, summary: ResponseSummary, of: &Collider) {
        let round = self.known.round;
        match self.known.colliders.get_mut(&id).filter(|it| it.slot == slot) {
            Some(known) => known.round = round,
            None => {
                let answers = of.answers.clone();
                self.known.colliders.insert(id, KnownCollider { slot, summary, answers, round });
            }
        }
    }
}

pub(super) struct Hooks<'a> {
    pub known: &'a Known,
    /// By slot.
    pub solids: &'a [Solid],
    /// The pairs that pass through each other, with the lower solver id first.
    pub passing: Option<&'a BTreeSet<[u64; 2]>>,
    pub seams: &'a Seams,
}

impl PhysicsHooks for Hooks<'_> {
    fn filter_contact_pair(&self, pair: &PairFilterContext<'_>) -> Option<SolverFlags> {
        let (first, second) =
            (pair.colliders.get(pair.collider1)?, pair.colliders.get(pair.collider2)?);
        let ids = [first.user_data as u64, second.user_data as u64];
        let (a, b) = (self.known.colliders.get(&ids[0])?, self.known.colliders.get(&ids[1])?);
        if self.passing.is_some_and(|pairs| pairs.contains(&passing::pair(ids[0], ids[1]))) {
            return None;
        }
        let response = a.summary.with(b.summary, || (&a.answers, &b.answers));
        // A sweep names the fast body first.
        let is_hidden =
            || self.seams.hides_from_sweep(pair.bodies, first, pair.collider2) == Some(true);
        (response == CollisionResponse::Block && !is_hidden()).then(SolverFlags::default)
    }

    fn modify_solver_contacts(&self, context: &mut ContactModificationContext<'_>) {
        self.seams.smooth(context, |id| self.solids.get(self.known.slot(id)? as usize));
    }
}
