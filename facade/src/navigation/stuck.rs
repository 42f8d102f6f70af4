//! Noticing that an agent is held up, and what it tries then.

use playhouse_collision::{Character, ColliderShape, CollisionFilter};
use playhouse_components::Entity;
use playhouse_math::{UP, Vec3};

use super::planning::Goal;
use super::standing::ring;
use super::steering::fail;
use super::survey::is_off_the_map;
use super::traveller::{Intent, Traveller, feet_of, level};
use super::trip::{Progress, Trip};
use super::{NavAgent, NavFailure, NavStatus};

/// Seconds without getting nearer that make a stall.
const STALL: f32 = 1.0;
/// The stalls in one place after which it looks for another way, and after which it gives up.
const STALLS_BEFORE_A_DETOUR: u8 = 3;
const MOST_STALLS: u8 = 6;
/// How many metres from where they began its stalls are forgotten.
const FRESH_START: f32 = 3.0;
/// How many of its radii around it an agent takes note of obstacles, and how many it remembers.
const OBSTACLES_WITHIN: f32 = 8.0;
const MOST_OBSTACLES: usize = 64;
/// Seconds for which it stands aside, once it is there.
const GIVE_WAY: f32 = 1.0;

impl Traveller<'_> {
    /// Notes its last move, and says whether it has got no nearer to `next` for too long.
    pub fn has_stalled(&self, progress: &mut Progress, next: Vec3, dt: f32) -> bool {
        let speed = self.agent.speed;
        progress.seconds += dt;
        progress.gained += self.character.velocity().dot(&self.heading_for(next)) * dt;
        if progress.gained > (speed * 0.15).min(0.1) || speed == 0.0 {
            (progress.gained, progress.seconds) = (0.0, 0.0);
        }
        if (self.feet - progress.stalled_at).norm() > FRESH_START {
            progress.stalls = 0;
        }
        progress.seconds > STALL
    }

    fn heading_for(&self, point: Vec3) -> Vec3 {
        level(point - self.feet).try_normalize(1e-6).unwrap_or_default()
    }

    pub fn get_unstuck(&self, trip: &mut Trip, goal: &Goal, next: Vec3) -> Intent {
        let heading = self.heading_for(next);
        let blocker = self.character_ahead(heading);
        let status =
            blocker.and_then(|it| self.world.try_get::<NavAgent>(it)).map(NavAgent::status);
        let left = trip.distance_left(self.feet);
        let is_as_near_as_can_be = match goal {
            Goal::Use(it) => self.can_use_from(self.feet, it, 0.0),
            // Someone stands on the spot, or a crowd that was sent there stands around it.
            _ if trip.route.len() != 1 || trip.door.is_some() || blocker.is_none() => false,
            _ if status == Some(NavStatus::Arrived) => left < 12.0 * self.size().radius,
            _ => left < 4.0 * self.size().radius,
        };
        if is_as_near_as_can_be && trip.status == NavStatus::Moving {
            return self.arrive(trip, goal);
        }

        let progress = &mut trip.progress;
        if progress.stalls == 0 {
            progress.stalled_at = self.feet;
        }
        let stalls = progress.stalls.saturating_add(1);
        (progress.stalls, progress.gained, progress.seconds) = (stalls, 0.0, 0.0);
        let is_a_queue = status == Some(NavStatus::Moving);
        if stalls >= MOST_STALLS * if is_a_queue { 3 } else { 1 } {
            trip.route.clear();
            trip.door = None;
            return fail(trip, NavFailure::Stuck);
        }
        trip.think_again();
        match blocker {
            // Of two that block each other, always the same one gives way.
            Some(other) if is_a_queue && other < self.entity => {
                trip.giving_way = self.place_aside(other, heading);
            }
            _ if stalls == STALLS_BEFORE_A_DETOUR && !is_a_queue => self.note_obstacles(trip),
            _ => {}
        }
        Intent::default()
    }

    fn character_ahead(&self, heading: Vec3) -> Option<Entity> {
        let (radius, height) = (self.size().radius, self.size().height);
        let middle = self.feet + UP * (height / 2.0) + heading * (radius * 1.5);
        let filter = CollisionFilter::new().ignore(self.entity);
        let found =
            self.collision.overlap_shape(&ColliderShape::sphere(radius * 1.5), middle, &filter);
        found.into_iter().map(|it| it.owner).find(|&it| self.world.has::<Character>(it))
    }

    /// Where to stand to let another by, and for how long. That is nowhere if it walks the same way.
    fn place_aside(&self, other: Entity, heading: Vec3) -> Option<(Vec3, f32)> {
        let theirs = self.world.try_get::<NavAgent>(other)?.path().next()?;
        let other = feet_of(self.world, other)?;
        let their_heading = level(theirs - other).try_normalize(1e-6)?;
        if their_heading.dot(&heading) > 0.5 {
            return None;
        }
        let (query, radius) = (self.query(&[]), self.size().radius);
        let room = |at: Vec3| {
            let offset = level(at - other);
            let (ahead, aside) = (offset.dot(&their_heading), offset.cross(&their_heading).norm());
            aside.min(3.0 * radius) + 0.1 * ahead - if ahead < 0.0 { 10.0 * radius } else { 0.0 }
        };
        let places = [3.0, 5.0, 8.0].into_iter().flat_map(|radii| ring(self.feet, radii * radius));
        let places = places.filter(|&at| query.is_clear(self.feet, at));
        let place = places.max_by(|&a, &b| room(a).total_cmp(&room(b)))?;
        Some((place, GIVE_WAY + (place - self.feet).norm() / self.agent.speed.max(0.1)))
    }

    /// Puts the bodies and bystanders around it on its own map, so that it plans around them.
    fn note_obstacles(&self, trip: &mut Trip) {
        let world = self.world;
        let around = ColliderShape::sphere(OBSTACLES_WITHIN * self.size().radius);
        let solids = CollisionFilter::new().solid_only().ignore(self.entity);
        let is_walking = |it| world.try_get::<NavAgent>(it).is_some_and(|it| it.trip.driving);
        let mut found = self.collision.overlap_shape(&around, self.feet, &solids);
        found.retain(|it| is_off_the_map(world, it.collider) && !is_walking(it.owner));
        for bounds in found.into_iter().filter_map(|it| self.collision.bounds(it.collider)) {
            if !trip.obstacles.contains(&bounds) && trip.obstacles.len() < MOST_OBSTACLES {
                trip.obstacles.push(bounds);
                trip.progress.stalls = 0;
            }
        }
    }
}
