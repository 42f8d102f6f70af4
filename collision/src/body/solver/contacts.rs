//! Reading what pushed on what in a step.

use rapier3d::dynamics::RigidBodyHandle;
use rapier3d::geometry::ContactPair;

use super::Solver;
use crate::body::seams::SMOOTHED;
use crate::geometry::Gap;
use crate::world::IdMap;

/// When more than one in this many bodies is asked about, a pass over all pairs is the quicker way.
const BULK: usize = 3;

impl Solver {
    /// Adds the slots that pushed on each other to `hits`, for at least the pairs of `bodies`. Returns
    /// the slots among those that rest on something, in order.
    pub fn contacts_of(
        &self,
        bodies: &[RigidBodyHandle],
        hits: &mut Vec<(u32, u32, Gap)>,
    ) -> Vec<u32> {
        let mut grounded = Vec::new();
        let mut read = |pair| hits.extend(self.read_pair(pair, &mut grounded));
        if bodies.len() > 1 && bodies.len() * BULK > self.world.bodies.len() {
            self.world.contact_pairs().for_each(read);
        } else {
            bodies.iter().flat_map(|&body| self.pairs_of(body)).for_each(&mut read);
        }
        grounded.sort_unstable();
        grounded
    }

    /// Whether `body` and every body near it are asleep, so that a step leaves its contacts alone.
    pub fn is_undisturbed(&self, body: RigidBodyHandle) -> bool {
        let is_asleep = |body| self.world.bodies.get(body).is_some_and(|it| it.is_sleeping());
        is_asleep(body) && self.neighbours(body).all(is_asleep)
    }

    /// Those of the `resting` bodies that are no longer undisturbed, in no order and with repeats.
    pub fn disturbed<T>(&self, resting: &IdMap<RigidBodyHandle, T>) -> Vec<RigidBodyHandle> {
        if resting.len() <= self.world.islands.num_active_bodies() {
            return resting.keys().copied().filter(|&body| !self.is_undisturbed(body)).collect();
        }
        let awake = self.world.islands.active_bodies();
        let near = awake.flat_map(|body| self.neighbours(body).chain([body]));
        near.filter(|body| resting.contains_key(body)).collect()
    }

    fn pairs_of(&self, body: RigidBodyHandle) -> impl Iterator<Item = &ContactPair> {
        let colliders = self.world.bodies.get(body).into_iter().flat_map(|it| it.colliders());
        colliders.flat_map(|&collider| self.world.narrow_phase.contact_pairs_with(collider))
    }

    fn neighbours(&self, body: RigidBodyHandle) -> impl Iterator<Item = RigidBodyHandle> {
        let colliders = self.pairs_of(body).flat_map(|pair| [pair.collider1, pair.collider2]);
        colliders
            .filter_map(|it| self.world.colliders.get(it)?.parent())
            .filter(move |&it| it != body)
    }

    fn read_pair(&self, pair: &ContactPair, grounded: &mut Vec<u32>) -> Option<(u32, u32, Gap)> {
        let is_pushed = pair.has_any_active_contact() && pair.total_impulse_magnitude() > 0.0;
        if !is_pushed {
            return None;
        }
        let colliders = &self.world.colliders;
        let (a, b) = (colliders.get(pair.collider1)?, colliders.get(pair.collider2)?);
        let (first, second) =
            (self.slot_of(a.user_data as u64)?, self.slot_of(b.user_data as u64)?);
        for manifold in pair.manifolds() {
            let up = match manifold.data.user_data {
                SMOOTHED => manifold.data.normal.y,
                _ => (a.rotation() * manifold.local_n1).y,
            };
            if up.abs() > 0.7 && manifold.points.iter().any(|point| point.dist < 0.02) {
                grounded.push(if up > 0.0 { second } else { first });
            }
        }
        let (manifold, contact) = pair.find_deepest_contact()?;
        // Bodies have moved since the contact was found, so a static side gives the true point.
        let gap = if a.parent().is_none() {
            let normal = a.rotation() * manifold.local_n1;
            Gap { distance: contact.dist, normal, point: a.position() * contact.local_p1 }
        } else {
            let normal = b.rotation() * -manifold.local_n2;
            Gap { distance: contact.dist, normal, point: b.position() * contact.local_p2 }
        };
        let is_sound =
            gap.normal.is_normalized() && gap.point.is_finite() && gap.distance.is_finite();
        is_sound.then_some((first, second, gap))
    }
}
