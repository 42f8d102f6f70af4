//! Contacts along the paths of swept colliders.

use parry3d::bounding_volume::Aabb;
use parry3d::math::Vector;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};

use super::contact_list::Touch;
use super::{ColliderId, CollisionWorld};
use crate::CollisionResponse;
use crate::geometry::{Gap, from_parry, stretched, to_parry};

impl<Id: ColliderId> CollisionWorld<Id> {
    /// Adds what each swept collider met since the last update, up to the first thing that blocks
    /// it, and starts the paths anew.
    pub(super) fn sweep(&mut self, found: &mut Vec<Touch<Id>>) {
        let (swept, dirty) = (&self.swept, self.dirty.slots());
        let mut movers: Vec<u32> = if swept.len() < dirty.len() {
            swept.iter().copied().collect()
        } else {
            dirty.iter().copied().filter(|slot| swept.contains(slot)).collect()
        };
        movers.retain(|&slot| self.path(slot) != Vector::ZERO);
        if movers.is_empty() {
            return;
        }
        let trail = |&slot: &u32| stretched(&self.culls[slot as usize].bounds, -self.path(slot));
        let trails: Vec<Aabb> = movers.iter().map(trail).collect();
        let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &trails);

        let mut met = Vec::new();
        let mut stopped_at = vec![f32::MAX; movers.len()];
        for (nth, (&slot, trail)) in movers.iter().zip(&trails).enumerate() {
            let resting = self.near(trail).filter(|&other| self.path(other) == Vector::ZERO);
            let moving =
                tree.intersect_aabb(trail).map(|other| other as usize).filter(|&it| it > nth);
            let others = resting.map(|other| (other, nth)).chain(moving.map(|it| (movers[it], it)));
            for (other, other_nth) in others {
                let Some((fraction, touch)) = self.meeting(slot, other) else { continue };
                if touch.contact.response == CollisionResponse::Block {
                    for side in [nth, other_nth] {
                        stopped_at[side] = stopped_at[side].min(fraction);
                    }
                }
                met.push((fraction, [nth, other_nth], touch));
            }
        }
        met.retain(|(fraction, sides, _)| sides.iter().all(|&side| *fraction <= stopped_at[side]));
        found.extend(met.into_iter().map(|(_, _, touch)| touch));

        for slot in movers {
            let here = from_parry(self.solids[slot as usize].pose.translation);
            self.entries[slot as usize].path_start = Some(here);
        }
    }

    /// How far a swept collider has moved since the last update; zero for any other.
    fn path(&self, slot: u32) -> Vector {
        let start = self.entries[slot as usize].path_start;
        start.map_or(Vector::ZERO, |start| {
            self.solids[slot as usize].pose.translation - to_parry(start)
        })
    }

    /// When, as a part of their paths, two colliders came to touch.
    fn meeting(&self, a: u32, b: u32) -> Option<(f32, Touch<Id>)> {
        let response = self.response(a, b);
        if response == CollisionResponse::Ignore {
            return None;
        }
        let [a, b] = if self.who(a) < self.who(b) { [a, b] } else { [b, a] };
        let [first, second] =
            [a, b].map(|slot| self.solids[slot as usize].shifted(-self.path(slot)));
        let motion = self.path(a) - self.path(b);
        let impact = first.cast(motion, &second)?;
        if impact.fraction == 0.0 && self.were_touching([self.who(a), self.who(b)]) {
            return None;
        }
        let overshoot = motion.dot(impact.gap.normal) * (1.0 - impact.fraction);
        let gap = Gap {
            distance: impact.gap.distance - overshoot,
            normal: impact.gap.normal,
            point: impact.gap.point + self.path(b) * impact.fraction,
        };
        Some((impact.fraction, self.touch([a, b], response, gap)))
    }
}
