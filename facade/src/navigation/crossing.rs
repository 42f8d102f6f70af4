//! Taking a link: a jump, or a ride in a lift.

use playhouse_components::Entity;
use playhouse_math::{Aabb, UP, Vec3};

use super::links::LinkKind;
use super::place::Place;
use super::steering::is_due;
use super::traveller::{Act, Intent, Traveller, level};
use super::trip::{Crossing, Stage, Trip};
use super::{NavLiftCalled, NavLink};

/// How near to the start of a jump, and to the landing of a lift, it must come, in metres.
const TAKE_OFF: f32 = 0.15;
const LANDING: f32 = 0.7;
/// Seconds after which it gives up on a lift, waiting or riding, and on a jump that should be over.
const LIFT_PATIENCE: f32 = 60.0;
const JUMP_PATIENCE: f32 = 2.0;
/// A lift has stopped at a landing when it is within these metres across, within a step or these
/// metres up, and this slow.
const DOCKED_ACROSS: f32 = 1.5;
const DOCKED_UP: f32 = 0.15;
const DOCKED_SPEED: f32 = 0.5;

impl Traveller<'_> {
    /// Whether it could step between a platform and a landing.
    fn is_beside(&self, platform: &Aabb, landing: Vec3) -> bool {
        (platform.max.y - landing.y).abs() <= self.size().step_height.max(DOCKED_UP)
            && (platform.closest_point(landing) - landing).xz().norm() <= DOCKED_ACROSS
    }

    fn is_docked(&self, platform: &Aabb, was_at: Vec3, landing: Vec3, dt: f32) -> bool {
        self.is_beside(platform, landing)
            && (platform.center() - was_at).norm() <= DOCKED_SPEED * dt
    }

    /// Starts on a link, or waits for its lift. `None` while it has still to walk there.
    pub fn approach(
        &self,
        trip: &mut Trip,
        link: Entity,
        [from, to]: [Vec3; 2],
        dt: f32,
    ) -> Option<Intent> {
        let begin = |trip: &mut Trip, stage| {
            trip.crossing = Some(Crossing { link, from, to, seconds: 0.0, stage });
            (trip.waited, trip.lift_was_at) = (0.0, None);
            trip.think_again();
        };
        let give_up = |trip: &mut Trip| {
            trip.shun(Place::Link(link));
            Some(Intent::default())
        };
        let Some(kind) = self.world.try_get::<NavLink>(link).map(|it| it.kind) else {
            return give_up(trip);
        };
        if kind == LinkKind::Jump {
            if !self.is_at(from, TAKE_OFF) || !self.character.is_grounded() {
                return None;
            }
            let Some((rise, takes)) = self.arc(to) else { return give_up(trip) };
            begin(trip, Stage::Jumping { takes });
            let velocity = level(to - self.feet) / takes;
            return Some(Intent { velocity, launch: Some(UP * rise), ..Intent::default() });
        }

        if !self.is_at(from, LANDING) {
            return None;
        }
        let Some(platform) = self.platform(link).filter(|_| trip.waited < LIFT_PATIENCE) else {
            return give_up(trip);
        };
        let act = self.call(link, from, false, trip.waited, dt);
        trip.waited += dt;
        let was_at = trip.lift_was_at.replace(platform.center());
        if was_at.is_some_and(|was_at| self.is_docked(&platform, was_at, from, dt)) {
            begin(trip, Stage::Aboard { was_at: platform.center() });
        }
        Some(Intent { face: Some(platform.center()), act, ..Intent::default() })
    }

    /// The upward speed of a jump to a point, and the seconds that it takes.
    fn arc(&self, to: Vec3) -> Option<(f32, f32)> {
        let gravity = -self.collision.gravity().y * self.character.gravity_scale;
        let peak = self.feet.y.max(to.y) + (0.2 * (to - self.feet).xz().norm()).max(0.4);
        let seconds_from = |height: f32| (2.0 * (peak - height) / gravity).sqrt();
        let rising = seconds_from(self.feet.y);
        (gravity > 0.1).then_some((gravity * rising, rising + seconds_from(to.y)))
    }

    /// The bounds of a lift's widest collider.
    fn platform(&self, lift: Entity) -> Option<Aabb> {
        let colliders = std::iter::once(lift).chain(self.world.descendants(lift));
        let solid =
            colliders.filter(|&it| self.collision.collider(it).is_some_and(|it| !it.trigger));
        // Of a floor and a roof as wide, it is the floor.
        let rank = |it: &Aabb| it.size().xz().product() - 0.01 * it.max.y;
        solid.filter_map(|it| self.collision.bounds(it)).max_by(|a, b| rank(a).total_cmp(&rank(b)))
    }

    fn call(
        &self,
        lift: Entity,
        landing: Vec3,
        aboard: bool,
        seconds: f32,
        dt: f32,
    ) -> Option<Act> {
        let link = self.world.try_get::<NavLink>(lift).filter(|_| is_due(seconds, dt, 1.0))?;
        let to = if (link.to - landing).norm() < (link.from - landing).norm() {
            link.to
        } else {
            link.from
        };
        Some(Act::CallLift(lift, NavLiftCalled { agent: self.entity, to, aboard }))
    }

    pub fn cross(&self, trip: &mut Trip, before: Crossing, dt: f32) -> Intent {
        let mut crossing = Crossing { seconds: before.seconds + dt, ..before };
        let next = match crossing.stage {
            Stage::Jumping { takes } => self.fly(&crossing, takes),
            _ => self.ride(&mut crossing, dt),
        };
        trip.crossing = matches!(next, Next::Go(_)).then_some(crossing);
        match next {
            Next::Go(intent) => return intent,
            Next::Over => {}
            Next::Failed => trip.shun(Place::Link(crossing.link)),
        }
        Intent::default()
    }

    fn fly(&self, &Crossing { from, to, seconds, .. }: &Crossing, takes: f32) -> Next {
        let is_down = self.character.is_grounded()
            && (self.feet.y - to.y).abs() <= self.size().step_height + 0.1
            && (seconds >= takes || self.is_at(to, 0.5));
        if is_down {
            return Next::Over;
        }
        if seconds > takes + JUMP_PATIENCE {
            return Next::Failed;
        }
        // It steers in the air, so that brushing a ledge on the way up does not leave it short.
        let fastest = (2.0 * (to - from).xz().norm() / takes).max(self.agent.speed).max(0.1);
        let velocity = (level(to - self.feet) / (takes - seconds).max(0.1)).cap_magnitude(fastest);
        Next::Go(Intent { velocity, ..Intent::default() })
    }

    fn ride(&self, crossing: &mut Crossing, dt: f32) -> Next {
        let Crossing { link, from, to, seconds, stage } = *crossing;
        let Some(platform) = self.platform(link).filter(|_| seconds < LIFT_PATIENCE) else {
            return Next::Failed;
        };
        let middle = platform.center();
        let is_on_it = (platform.closest_point(self.feet) - self.feet).xz().norm() == 0.0
            && (self.feet.y - platform.max.y).abs() < 1.0;
        let leaves = match stage {
            Stage::Aboard { .. } if !is_on_it && !self.is_beside(&platform, from) => {
                return Next::Over;
            }
            Stage::Aboard { was_at } => is_on_it && self.is_docked(&platform, was_at, to, dt),
            _ if !is_on_it && (self.is_at(to, LANDING) || !self.is_beside(&platform, to)) => {
                return Next::Over;
            }
            _ => self.is_beside(&platform, to),
        };
        crossing.stage = if leaves { Stage::Leaving } else { Stage::Aboard { was_at: middle } };
        let is_in_the_middle = (middle - self.feet).xz().norm() < 0.15;
        Next::Go(match (leaves, is_in_the_middle) {
            (true, _) => Intent { velocity: self.towards(to, dt), ..Intent::default() },
            (false, false) => {
                // The lift is sent on only once the agent is well inside it, or can get no further.
                let is_held = is_on_it && self.character.velocity().xz().norm() < 0.1;
                let act = self.call(link, to, true, seconds, dt).filter(|_| is_held);
                Intent { velocity: self.towards(middle, dt), act, ..Intent::default() }
            }
            (false, true) => Intent {
                face: Some(to),
                act: self.call(link, to, true, seconds, dt),
                ..Intent::default()
            },
        })
    }
}

/// How a crossing goes on.
enum Next {
    Go(Intent),
    /// It is on firm ground, at either end, and plans from there.
    Over,
    Failed,
}
