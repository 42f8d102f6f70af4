//! Moving a character through a world over time.

use parry3d::math::Vector;
use playhouse_math::float::atan2;
use playhouse_math::{Quat, Transform, Vec3};
use serde::{Deserialize, Serialize};

use super::Character;
use super::descent::{Descent, GroundMotion, Outcome};
use super::mover::{Ground, Mover, Obstacle};
use crate::error::Fault;
use crate::geometry::{Gap, from_parry, in_range, pose_of, to_parry};
use crate::{ColliderId, ColliderShape, CollisionError, CollisionResponse, CollisionWorld, limits};

/// Long moves are cut into parts of about this many seconds, so that jumps keep their arcs.
const LONGEST_PART: f32 = 1.0 / 30.0;
const MOST_PARTS: f32 = 64.0;
/// The fastest that gravity makes a character fall, in m/s.
const TERMINAL_SPEED: f32 = 55.0;
/// A platform or its rider that is put further than this in one go, in metres, has left the other.
const LONGEST_RIDE: f32 = 5.0;

/// What a character stood on at the end of its last move, and where they both were.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename(serialize = "Footing+~descent"))]
pub(crate) struct Footing<Id> {
    ground: Id,
    ground_transform: Transform,
    position: Vec3,
    /// Kept out of the state hash, so that a replay of a ride that went right still plays.
    #[serde(default, rename = "~descent", skip_serializing_if = "Descent::is_none")]
    descent: Descent,
}

impl<Id> Footing<Id> {
    pub fn check(&self) -> Result<(), Fault> {
        if !self.descent.is_valid() {
            return Err(Fault::Shape("its speed on its platform is out of range"));
        }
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
    /// blocks bodies and other characters unless an answer says otherwise. A capsule collider that
    /// had the character's size at the last move follows changes to its `radius` and `height`.
    ///
    /// # Errors
    /// `id` has no collider of its own or is a body, or a number is out of range.
    pub fn move_character(
        &mut self,
        id: Id,
        character: &mut Character,
        dt: f32,
    ) -> Result<Transform, CollisionError> {
        let slot = self.check_move(id, character, dt)?;
        let shape = ColliderShape::capsule(character.radius, character.height);
        let entry = &self.entries[slot as usize];
        let follows = entry.follows_character || entry.collider.shape == shape;
        if follows && entry.collider.shape != shape {
            self.insert(id, entry.collider.with_shape(shape), entry.transform)?;
        }
        if self.entries[slot as usize].follows_character != follows {
            self.entries[slot as usize].follows_character = follows;
        }
        Ok(self.drive(id, slot, character, dt))
    }

    /// As [`move_character`](Self::move_character), but the collider never changes size: for a
    /// caller that keeps colliders up to date itself.
    ///
    /// # Errors
    /// As [`move_character`](Self::move_character).
    pub fn move_character_keeping_collider(
        &mut self,
        id: Id,
        character: &mut Character,
        dt: f32,
    ) -> Result<Transform, CollisionError> {
        let slot = self.check_move(id, character, dt)?;
        Ok(self.drive(id, slot, character, dt))
    }

    /// The slot of the collider `id`, if it can be moved as `character`.
    fn check_move(&self, id: Id, character: &Character, dt: f32) -> Result<u32, CollisionError> {
        let slot = self.slot(id).filter(|&slot| self.who(slot).owner == id);
        let slot = slot.ok_or_else(|| CollisionError::no_collider(id))?;
        character.check().and(limits::amount("dt", dt)).map_err(|it| it.of("character", id))?;
        #[cfg(feature = "dynamics")]
        if self.body(id).is_some() {
            return Err(CollisionError::body_and_character(id));
        }
        Ok(slot)
    }

    fn drive(&mut self, id: Id, slot: u32, character: &mut Character, dt: f32) -> Transform {
        if !self.is_character(id) {
            self.characters.insert(id, None);
            self.role_changed(id);
        }
        let from = self.entries[slot as usize].transform;
        if dt < 1e-7 || self.stays_put(id, character) {
            return from;
        }

        let before = *character;
        let mut to = from;
        let mut position = to_parry(from.position);
        let mut ride = self.ride(id, character, position);
        let mut descent = self.follow_ground_down(id, character, &mut ride, dt);
        let fall_speed = -character.momentum.y;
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
        let (mut ground, mut is_planted) = (None, false);
        for _ in 0..parts as u32 {
            (ground, is_planted) = self.move_part(slot, character, &mut position, dt / parts);
        }
        character.velocity = from_parry((position - start) / dt);
        if ground.is_none() {
            // It keeps the speed of the platform that it left, so a jump comes down on it again.
            if let Some(ride) = ride {
                let speed = (ride.motion / dt).clamp_length_max(TERMINAL_SPEED);
                let momentum = to_parry(character.momentum) + speed.with_y(speed.y.max(0.0));
                character.momentum = from_parry(in_range(momentum));
            }
            character.gain_fall(descent.take().map_or(0.0, |it| it.speed()));
        }

        to.position = from_parry(position);
        if to != from {
            self.carry(id, &from, &to);
        }
        let footing = ground.map(|ground| {
            let entry = &self.entries[ground.slot as usize];
            Footing {
                ground: entry.who.collider,
                ground_transform: entry.transform,
                position: to.position,
                descent: descent.map_or(Descent::landed_at(fall_speed), Descent::remembered),
            }
        });
        let is_unchanged = self.characters.insert(id, footing) == Some(footing)
            && footing.is_some_and(|it| it.descent.is_none())
            && (to, *character) == (from, before);
        let is_idle =
            before.walking == Vec3::zeros() && self.gravity().y * before.gravity_scale <= 0.0;
        self.count_move(id, slot, character, is_planted && is_idle && is_unchanged);
        to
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
            self.standing.forget(id);
            self.role_changed(id);
        }
        was
    }

    /// Takes the downward part out of a `ride` that is faster than the character can fall, and
    /// starts the fall. Otherwise returns how it is going down with its ground, if it has any.
    fn follow_ground_down(
        &self,
        id: Id,
        character: &mut Character,
        ride: &mut Option<Ride>,
        dt: f32,
    ) -> Option<Descent> {
        let footing = self.characters.get(&id)?.as_ref()?;
        #[cfg(feature = "dynamics")]
        let body = self.owner(footing.ground).and_then(|owner| self.bodies.descent(owner));
        #[cfg(not(feature = "dynamics"))]
        let body = None;
        let drop = ride.as_ref().map_or(0.0, |ride| -ride.motion.y);
        let gravity = (-self.gravity().y * character.gravity_scale).max(0.0);
        let mut descent = footing.descent;
        match descent.follow(GroundMotion { drop, body }, gravity, dt) {
            Outcome::Carried => return Some(descent),
            Outcome::Outrun => ride.iter_mut().for_each(|ride| ride.motion.y = 0.0),
            Outcome::Teleported => *ride = None,
        }
        // While it counts as standing, it would snap down onto the ground that has left it.
        character.ground_normal = None;
        character.gain_fall(descent.speed());
        None
    }

    fn ride(&self, id: Id, character: &Character, position: Vector) -> Option<Ride> {
        let footing = self.characters.get(&id)?.as_ref()?;
        let slot = self.slot(footing.ground)?;
        let now = &self.entries[slot as usize].transform;
        if *now == footing.ground_transform
            || position.distance(to_parry(footing.position)) > LONGEST_RIDE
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

    /// Returns its ground, and whether it only kept to that and ran into nothing.
    fn move_part(
        &mut self,
        slot: u32,
        character: &mut Character,
        position: &mut Vector,
        dt: f32,
    ) -> (Option<Ground>, bool) {
        let mut momentum = to_parry(character.momentum);
        let level = to_parry(character.walking) + momentum.with_y(0.0);
        let pulled = momentum.y + self.gravity().y * character.gravity_scale * dt;
        let pulled = pulled.clamp(momentum.y.min(-TERMINAL_SPEED), limits::HUGE);
        let rise = (momentum.y + pulled) / 2.0 * dt;
        let standing = character.is_grounded() && momentum.y <= 0.0 && rise <= 0.0;
        let snap = character.snap_to_ground;

        let distance = level.length() * dt + rise.abs();
        let ((clear, ground, has_snapped), bumps) =
            self.with_mover(slot, character, position, distance, |mover| {
                let clear = mover.get_clear();
                mover.walk(level * dt, standing.then(|| mover.ground()).flatten());
                let snapped = standing.then(|| mover.snap(snap)).flatten();
                let ground = snapped.or_else(|| {
                    momentum.y = if mover.fly(rise) { 0.0 } else { pulled };
                    (rise <= 0.0).then(|| mover.ground()).flatten()
                });
                (clear, ground, snapped.is_some())
            });

        character.crushed = !clear;
        character.ground_normal = ground.map(|ground| from_parry(ground.normal));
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
                self.push_body(
                    self.who(*other).owner,
                    into,
                    level.dot(into),
                    character.push_force * dt,
                );
            }
        }
        character.momentum = from_parry(in_range(momentum));
        (ground, has_snapped && bumps.is_empty())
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

impl Character {
    /// Adds `speed`, in m/s, to how fast it falls.
    fn gain_fall(&mut self, speed: f32) {
        self.momentum.y = (self.momentum.y - speed).max(-limits::HUGE);
    }
}
