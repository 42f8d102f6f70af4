//! Parts that stop at what is in their way.

use playhouse_math::{Quat, Vec3};

use super::colliders::{boxes, place};
use super::{Interactables, Key};
use crate::error::{Result, within};
use crate::*;

/// The most that t changes between two questions to the host, so that a slow frame cannot carry a
/// door through someone.
const LONGEST_MOVE: f32 = 0.05;

impl Interactables {
    /// Whether a part is waiting for something to get out of its way.
    pub fn is_blocked(&self, part: impl MemberKey<PartSpec>) -> Result<bool> {
        Ok(self.part(self.key(part)?).latch.blocked)
    }

    /// The solid boxes on a part, in the world, as they would be with the part at `t`.
    ///
    /// # Errors
    /// `t` is not from 0 to 1.
    pub fn part_colliders_at(
        &self,
        part: impl MemberKey<PartSpec>,
        t: f32,
    ) -> Result<Vec<ColliderBox>> {
        let key = self.key(part)?;
        within(t.into(), 0.0, 1.0, || format!("the t of {:?}", self.path::<PartSpec>(key)))?;
        Ok(boxes(&self.objects[key], Some((self.spec(key), t))).collect())
    }

    fn stops(&self, key: Key) -> bool {
        let spec = self.spec::<PartSpec>(key);
        spec.stops.unwrap_or_else(|| {
            matches!(spec.motion.kind, MotionKind::Hinge | MotionKind::Slide)
                && self.is_from_version_2(&self.objects[key])
        })
    }

    /// What a part would push with at `t`: its solid boxes, or else its `bounds`.
    fn swept_boxes(&self, key: Key, t: f32) -> Vec<ColliderBox> {
        let (object, spec) = (&self.objects[key], self.spec::<PartSpec>(key));
        let mut solids: Vec<_> = boxes(object, Some((spec, t))).collect();
        if let Some([x0, y0, z0, x1, y1, z1]) = spec.bounds.filter(|_| solids.is_empty()) {
            let (from, to) = (Vec3::new(x0, y0, z0), Vec3::new(x1, y1, z1));
            let shape = ((from + to) / 2.0, (to - from).abs() / 2.0, Quat::identity());
            solids.push(place(object, "bounds".to_owned(), shape, Some((spec, t))));
        }
        solids
    }

    /// How far towards `goal` the host lets a part go.
    pub(super) fn free_travel(&self, key: Key, goal: f32, host: &(impl Host + ?Sized)) -> f32 {
        if !self.stops(key) {
            return goal;
        }
        let (object, part) = (&self.objects[key], &self.spec::<PartSpec>(key).id);
        let mut from = self.part(key).t;
        while from != goal {
            let to = goal.clamp(from - LONGEST_MOVE, from + LONGEST_MOVE);
            let (mut before, after) = (self.swept_boxes(key, from), self.swept_boxes(key, to));
            // A collider that comes or goes on the way has only one of the two poses.
            let earlier = |new: &ColliderBox| {
                before.iter().find(|old| old.id == new.id).unwrap_or(new).clone()
            };
            if !before.iter().map(|it| &it.id).eq(after.iter().map(|it| &it.id)) {
                before = after.iter().map(earlier).collect();
            }
            let step = PartStep {
                object: &object.id,
                handle: object.handle,
                part,
                from,
                to,
                before: &before,
                after: &after,
            };
            if !after.is_empty() && host.is_in_the_way(&step) {
                break;
            }
            from = to;
        }
        from
    }
}
