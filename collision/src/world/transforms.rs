//! Moving colliders, alone or with the body or character that carries them.

use parry3d::math::Pose;
use playhouse_math::Transform;

use super::{ColliderId, CollisionWorld, Cull};
use crate::error::Fault;
use crate::geometry::{Form, Solid, coarse, from_parry, pose_of, with_pose};
use crate::{CollisionError, limits};

impl<Id: ColliderId> CollisionWorld<Id> {
    /// Moves the collider `id`. If `id` is a body or character, its other colliders come along.
    ///
    /// # Errors
    /// `id` is neither a collider nor a body, or the transform is out of range.
    pub fn set_transform(
        &mut self,
        id: Id,
        transform: impl Into<Transform>,
    ) -> Result<(), CollisionError> {
        let transform = &transform.into();
        limits::transform(transform).map_err(|fault| fault.of("collider", id))?;
        let Some(slot) = self.slot(id) else {
            if !self.is_physical(id) {
                return Err(CollisionError::no_collider(id));
            }
            self.move_owner(id, transform);
            return Ok(());
        };
        let index = slot as usize;
        let entry = &self.entries[index];
        let (old, is_owner) = (&entry.transform, entry.who.owner == id);
        if old == transform {
            return Ok(());
        }
        let about = |fault: Fault| fault.of("collider", id);
        let pose = Solid::place(entry.collider.offset, transform).map_err(about)?;
        if !self.solids[index].form.survives(old.scale, transform.scale) {
            self.solids[index].form =
                Form::new(&entry.collider.shape, transform.scale).map_err(about)?;
            if coarse(old.scale) != coarse(transform.scale) {
                self.entries[index].solver_id = None;
            }
        }
        if self.culls[index].summary.physical {
            self.entries[index].mount = None;
            if is_owner {
                self.move_owner(id, transform);
            }
        }
        self.place(slot, transform, pose);
        Ok(())
    }

    /// As [`set_transform`](Self::set_transform), but nothing is swept along the way, and a
    /// character lets go of its platform.
    ///
    /// # Errors
    /// As [`set_transform`](Self::set_transform).
    pub fn teleport(
        &mut self,
        id: Id,
        transform: impl Into<Transform>,
    ) -> Result<(), CollisionError> {
        self.set_transform(id, transform)?;
        let carried = self.owned.get(&id).filter(|_| self.is_physical(id));
        for slot in carried.into_iter().flatten().copied().chain(self.slot(id)) {
            if let Some(start) = &mut self.entries[slot as usize].path_start {
                *start = from_parry(self.solids[slot as usize].pose.translation);
            }
        }
        if let Some(footing) = self.characters.get_mut(&id) {
            *footing = None;
            self.standing.disturb(id);
        }
        Ok(())
    }

    #[inline]
    fn place(&mut self, slot: u32, transform: &Transform, pose: Pose) {
        let (solid, cull) = (&mut self.solids[slot as usize], &mut self.culls[slot as usize]);
        let motion = pose.translation - solid.pose.translation;
        solid.pose = pose;
        cull.bounds = Cull::bounds_of(solid, cull.summary);
        self.entries[slot as usize].transform = *transform;
        self.broad.moved(slot, &cull.bounds, motion);
        self.dirty.add(slot);
    }

    /// The caller has put a body or character at `to`.
    pub(super) fn move_owner(&mut self, owner: Id, to: &Transform) {
        let from = self.transform(owner);
        #[cfg(feature = "dynamics")]
        self.put_body(owner, to);
        if let Some(from) = from.filter(|from| from != to) {
            self.carry(owner, &from, &Transform { scale: from.scale, ..*to });
        }
    }

    /// Takes every collider of `owner` rigidly from one place to another.
    pub(crate) fn carry(&mut self, owner: Id, from: &Transform, to: &Transform) {
        for nth in 0..self.slots_of(owner).len() {
            let slot = self.slots_of(owner)[nth];
            let entry = &mut self.entries[slot as usize];
            let old = entry.transform;
            let new = if entry.who.collider == owner {
                Transform { scale: old.scale, ..*to }
            } else {
                let mount = entry.mount.get_or_insert_with(|| {
                    Box::new(with_pose(&old, &pose_of(from).inv_mul(&pose_of(&old))))
                });
                with_pose(&old, &(pose_of(to) * pose_of(mount)))
            };
            // The offset and scale were accepted before, and have not changed.
            if let Ok(pose) = Solid::place(entry.collider.offset, &new) {
                self.place(slot, &new, pose);
            }
        }
    }
}
