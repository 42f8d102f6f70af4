//! Moving a character through a world over time.

use parry3d::math::Vector;
use playhouse_math::float::atan2;
use playhouse_math::{Quat, Transform, Vec3};
use serde::{Deserialize, Serialize};

use super::Character;
use super::mover::{Ground, Mover, Obstacle};
use crate::error::Fault;
use crate::geometry::{Gap, in_range, inward, outward, pose_of};
use crate::{ColliderId, CollisionError, CollisionResponse, CollisionWorld, limits};

/// Long moves are cut into parts of about this many seconds, so that jumps keep their arcs.
const LONGEST_PART: f32 = 1.0 / 30.0;
const MOST_PARTS: f32 = 64.0;
/// The fastest that gravity makes a character fall, in m/s.
const TERMINAL_SPEED: f32 = 55.0;
/// A platform or its rider that is put further than this in one go, in metres, has left the other.
const LONGEST_RIDE: f32 = 5.0;

/// What a character stood on at the end of its last move, and where they both were.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Footing<Id> {
    ground: Id,
    ground_transform: Transform,
    position: Vec3,
}

impl<Id> Footing<Id> {
    pub fn check(&self) -> Result<(), Fault> {
        limits::transform(&self.ground_transform).and(limits::vector("position", self.position))
    }
}

/// How the ground has moved a character since its last move.
struct Ride {
    slot: u32,
    motion: Vector,
    yaw: f32,
}

impl<Id: ColliderId> CollisionWorld<Id> {
    /// Moves the collider `id` as `character` for `dt` seconds, and returns its new transform.
    /// Call it once a frame, after platforms and doors have moved and before the update.
    ///
    /// The character is stopped by whatever that collider blocks with. From the first call, `id`
    /// blocks bodies and other characters unless an answer says otherwise.
    ///
    /// # Errors
    /// `id` has no collider of its own or is a body, or a number is out of range.
    pub fn move_character(
        &mut self,
        id: Id,
        character: &mut Character,
        dt: f32,
    ) -> Result<Transform, CollisionError> {
        let slot = self.slot(id).filter(|&slot| self.who(slot).owner == id);
        let slot = slot.ok_or_else(|| CollisionError::no_collider(id))?;
        character.check().and(limits::amount("dt", dt)).map_err(|it| it.of("character", id))?;
        #[cfg(feature = "dynamics")]
        if self.body(id).is_some() {
            return Err(CollisionError::body_and_character(id));
        }
        if !self.is_character(id) {
            self.characters.insert(id, None);
            self.role_changed(id);
        }
        let from = self.entries[slot as usize].transform;
        if dt < 1e-7 {
            return Ok(from);
        }

        let mut to = from;
        let mut position = inward(from.position);
        let ride = self.ride(id, character, position);
        if let Some(ride) = &ride {
            self.with_mover(slot, character, &mut position, ride.motion.length(), |mover| {
                mover.slide(ride.motion, Some(ride.slot));
            });
            if ride.yaw != 0.0 {
                to.rotation = Quat::from_axis_angle(&Vec3::y_axis(), ride.yaw) * to.rotation;
                to.rotation.renormalize();
            }
        }

        let start = position;
        let parts = (dt / LONGEST_PART).ceil().clamp(1.0, MOST_PARTS);
        let mut ground = None;
        for _ in 0..parts as u32 {
            ground = self.move_part(slot, character, &mut position, dt / parts);
        }
        character.velocity = outward((position - start) / dt);
        if let Some(ride) = ride.filter(|_| ground.is_none()) {
            // It keeps the speed of the platform that it left, so a jump comes down on it again.
            let speed = (ride.motion / dt).clamp_length_max(TERMINAL_SPEED);
            character.momentum =
                outward(in_range(inward(character.momentum) + speed.with_y(speed.y.max(0.0))));
        }

        to.position = outward(position);
        if to != from {
            self.carry(id, &from, &to);
        }
        let footing = ground.map(|ground| {
            let entry = &self.entries[ground.slot as usize];
            Footing {
                ground: entry.who.collider,
                ground_transform: entry.transform,
                position: to.position,
            }
        });
        self.characters.insert(id, footing);
        Ok(to)
    }

    /// The collider that the character `id` stood on after its last move.
    pub fn ground(&self, id: Id) -> Option<Id> {
        let ground = self.characters.get(&id)?.as_ref()?.ground;
        self.slot(ground).map(|_| ground)
    }

    /// Whether `id` has been moved as a character.
    pub fn is_character(&self, id: Id) -> bool {
        self.characters.contains_key(&id)
    }

    /// Makes `id` a plain collider again, and says whether it was a character.
    pub fn remove_character(&mut self, id: Id) -> bool {
        let was = self.characters.remove(&id).is_some();
        if was {
            self.role_changed(id);
        }
        was
    }

    fn ride(&self, id: Id, character: &Character, position: Vector) -> Option<Ride> {
        let footing = self.characters.get(&id)?.as_ref()?;
        let slot = self.slot(footing.ground)?;
        let now = &self.entries[slot as usize].transform;
        if *now == footing.ground_transform
            || position.distance(inward(footing.position)) > LONGEST_RIDE
        {
            return None;
        }
        let (old, new) = (pose_of(&footing.ground_transform), pose_of(now));
        let mut motion = new.translation - old.translation;
        let mut yaw = 0.0;
        if new.rotation != old.rotation {
            let turn = new.rotation * old.rotation.inverse();
            let arm = position
                - Vector::Y * (character.height / 2.0 + character.radius)
                - old.translation;
            motion += turn * arm - arm;
            let side = turn * Vector::X;
            yaw = atan2(-side.z, side.x);
        }
        (motion.length() <= LONGEST_RIDE).then_some(Ride { slot, motion, yaw })
    }

    fn move_part(
        &mut self,
        slot: u32,
        character: &mut Character,
        position: &mut Vector,
        dt: f32,
    ) -> Option<Ground> {
        let mut momentum = inward(character.momentum);
        let level = inward(character.walking) + momentum.with_y(0.0);
        let pulled = momentum.y + self.gravity().y * character.gravity_scale * dt;
        let pulled = pulled.clamp(momentum.y.min(-TERMINAL_SPEED), limits::HUGE);
        let rise = (momentum.y + pulled) / 2.0 * dt;
        let standing = character.is_grounded() && momentum.y <= 0.0 && rise <= 0.0;
        let snap = character.snap_to_ground;

        let distance = level.length() * dt + rise.abs();
        let ((clear, ground), bumps) =
            self.with_mover(slot, character, position, distance, |mover| {
                let clear = mover.get_clear();
                mover.walk(level * dt, standing.then(|| mover.ground()).flatten());
                let ground = standing.then(|| mover.snap(snap)).flatten().or_else(|| {
                    momentum.y = if mover.fly(rise) { 0.0 } else { pulled };
                    (rise <= 0.0).then(|| mover.ground()).flatten()
                });
                (clear, ground)
            });

        character.crushed = !clear;
        character.ground_normal = ground.map(|ground| outward(ground.normal));
        if ground.is_some() {
            (momentum, character.grace_left) = (Vector::ZERO, character.jump_grace);
        } else {
            character.grace_left = (character.grace_left - dt).max(0.0);
        }
        for (nth, (other, gap)) in bumps.iter().enumerate() {
            let into = gap.normal.with_y(0.0).normalize_or_zero();
            let is_wall =
                gap.normal.y.abs() < 0.7 && ground.is_none_or(|ground| ground.slot != *other);
            if is_wall && bumps[..nth].iter().all(|(earlier, _)| earlier != other) {
                momentum -= into * momentum.dot(into).max(0.0);
                #[cfg(feature = "dynamics")]
                self.bodies.push(
                    self.who(*other).owner,
                    into,
                    level.dot(into),
                    character.push_force * dt,
                );
            }
        }
        character.momentum = outward(in_range(momentum));
        ground
    }

    /// Runs `work` on the capsule among all that could block a move of `distance`, and reports what
    /// it ran into.
    fn with_mover<R>(
        &mut self,
        slot: u32,
        character: &Character,
        position: &mut Vector,
        distance: f32,
        work: impl FnOnce(&mut Mover<'_>) -> R,
    ) -> (R, Vec<(u32, Gap)>) {
        let region = Mover::reach(character, *position, distance);
        let blocks = |&other: &u32| self.response(slot, other) == CollisionResponse::Block;
        let mut slots: Vec<u32> = self.near(&region).filter(blocks).collect();
        slots.sort_unstable_by_key(|&other| self.who(other));
        let mut obstacles = Vec::new();
        for slot in slots {
            let solid = &self.solids[slot as usize];
            solid.pieces(&region, |piece| {
                obstacles.push(Obstacle { slot, solid, piece, bounds: piece.bounds() });
            });
        }

        let mut mover = Mover::new(character, *position, &obstacles);
        let result = work(&mut mover);
        if mover.position.is_finite() {
            *position = in_range(mover.position);
        }
        let bumps = mover.bumps;
        for &(other, gap) in &bumps {
            self.report_hit(slot, other, gap);
        }
        (result, bumps)
    }
}
