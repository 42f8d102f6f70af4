//! Sitting and lying down.

use playhouse_math::Vec3;

use super::{Interactables, Key};
use crate::error::Result;
use crate::{InteractEvent, MemberHandle, MemberKey, Refusal, SeatPose, SeatSpec};

/// Where an actor on a seat is, in the world.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct SeatView {
    /// The seat.
    pub seat: MemberHandle<SeatSpec>,
    /// Sitting or lying.
    pub pose: SeatPose,
    /// Where the eye is.
    pub eye: Vec3,
    /// The way the actor faces, as a camera's yaw: 0 looks towards -Z.
    pub yaw: f32,
    /// Where the actor will stand on getting up.
    pub exit: Vec3,
}

impl Interactables {
    /// Puts an actor on a seat, getting it up from any other.
    ///
    /// # Errors
    /// It is refused if another actor is there.
    pub fn sit(&mut self, seat: impl MemberKey<SeatSpec>, actor: &str) -> Result<SeatView> {
        self.take_seat(self.key(seat)?, actor)
    }

    /// Gets an actor up, and returns where it stands. `None` if it was not seated.
    pub fn stand(&mut self, actor: &str) -> Option<Vec3> {
        let key = *self.index.seated.get(actor)?;
        self.vacate(key);
        Some(self.seat_view(key).exit)
    }

    /// The seat that an actor is on.
    pub fn seat_of(&self, actor: &str) -> Option<SeatView> {
        self.index.seated.get(actor).map(|&key| self.seat_view(key))
    }

    /// The actor on a seat.
    pub fn occupant(&self, seat: impl MemberKey<SeatSpec>) -> Result<Option<&str>> {
        Ok(self.sitter(self.key(seat)?))
    }

    pub(super) fn sitter(&self, key: Key) -> Option<&str> {
        self.state(key).seats[key.index()].as_deref()
    }

    fn seat_view(&self, key: Key) -> SeatView {
        let (object, spec) = (&self.objects[key], self.spec::<SeatSpec>(key));
        let height = spec.eye.unwrap_or(match spec.pose {
            SeatPose::Sit => 0.62,
            SeatPose::Lie => 0.18,
        });
        SeatView {
            seat: object.member_handle(key),
            pose: spec.pose,
            eye: object.placement.to_world(spec.pos + Vec3::y() * height),
            yaw: object.placement.yaw + spec.ry + std::f32::consts::PI,
            exit: object.placement.to_world(spec.exit),
        }
    }

    pub(super) fn take_seat(&mut self, key: Key, actor: &str) -> Result<SeatView> {
        match self.sitter(key) {
            Some(sitter) if sitter == actor => {}
            Some(_) => return Err(self.refused::<SeatSpec>(key, Refusal::Occupied)),
            None => {
                self.stand(actor);
                self.edit(key).seats[key.index()] = Some(actor.to_owned());
                self.index.seated.insert(actor.to_owned(), key);
                self.report_seat(key, actor.to_owned(), true);
            }
        }
        Ok(self.seat_view(key))
    }

    pub(super) fn vacate(&mut self, key: Key) {
        if let Some(actor) = self.edit(key).seats[key.index()].take() {
            self.index.seated.remove(&actor);
            self.report_seat(key, actor, false);
        }
    }

    fn report_seat(&mut self, key: Key, actor: String, seated: bool) {
        let (object, seat) = self.ids::<SeatSpec>(key);
        self.events.push(InteractEvent::Seat { object, seat, actor, seated });
    }
}
