//! What an agent does in a frame: walk its route, open the door at its end, arrive or fail.

use playhouse_collision::Character;
use playhouse_kernel::PluginExt;
use playhouse_math::Vec3;
use playhouse_navigation::{Passage, Step};

use super::doors::DoorState;
use super::place::{Door, Place};
use super::planning::Goal;
use super::traveller::{Act, Intent, Traveller, feet_of};
use super::trip::{Order, Progress, Trip};
use super::{NavFailure, NavStatus};
use crate::interact::{InteractExt, UseExt};

/// How near to a waypoint it must come, in metres.
const NEAR: f32 = 0.05;
/// From how far it heads for the waypoint after the next, once that is in the clear.
const CUT_CORNERS_WITHIN: f32 = 1.5;
/// Seconds between looks at whether its route holds, and between tries after a follower fails.
const CHECK_EVERY: f32 = 0.3;
const RETRY_EVERY: f32 = 1.0;
/// How far a goal may move before the route is planned again, and how much further than its
/// distance a follower lets its target go before it sets off again, in metres.
const GOAL_DRIFT: f32 = 0.3;
/// Seconds that it gives a door beyond the time that it should take, or itself to land.
const PATIENCE: f32 = 3.0;

impl Traveller<'_> {
    pub fn decide(&self, trip: &mut Trip, dt: f32) -> Intent {
        if let Some(crossing) = trip.crossing {
            return self.cross(trip, crossing, dt);
        }
        let Some(order) = &trip.order else { return Intent::default() };
        let Some(goal) = self.goal(order, trip.planned_for.is_none()) else {
            trip.finish(NavStatus::Moving);
            return fail(trip, NavFailure::TargetGone);
        };
        if let Goal::Near(target, distance) = goal {
            let slack = if trip.status == NavStatus::Arrived { GOAL_DRIFT } else { 0.0 };
            if self.has_caught_up(target, distance + slack) {
                return self.arrive(trip, &goal);
            }
        }
        if let Some((place, seconds)) = trip.giving_way {
            trip.giving_way = (seconds > dt).then_some((place, seconds - dt));
            trip.think_again();
            return Intent { velocity: self.towards(place, dt), ..Intent::default() };
        }

        trip.next_check -= dt;
        let mut act = None;
        if self.needs_a_route(trip, &goal) {
            let failure = self.plan(trip, &goal);
            let is_falling = !self.character.is_grounded() && trip.waited < PATIENCE;
            match failure {
                None => trip.status = NavStatus::Moving,
                Some(NavFailure::OffMesh) if is_falling => {
                    trip.waited += dt;
                    trip.think_again();
                    return Intent::default();
                }
                Some(reason) => act = fail(trip, reason).act,
            }
        }
        if act.is_some() { Intent { act, ..Intent::default() } } else { self.walk(trip, &goal, dt) }
    }

    /// What an order leads to, unless that is gone.
    fn goal(&self, order: &Order, is_new: bool) -> Option<Goal> {
        match order {
            Order::GoTo(point) => Some(Goal::Point(*point)),
            Order::Follow { target, distance } => {
                let theirs = self.world.try_get::<Character>(*target).map_or(0.0, |it| it.radius);
                let touching = self.character.radius + theirs + 0.15;
                Some(Goal::Near(feet_of(self.world, *target)?, distance.max(touching)))
            }
            Order::Use(name) => match self.world.interaction_for(self.entity, name.as_str()) {
                Ok(interaction) => Some(Goal::Use(Box::new(interaction))),
                Err(error) => {
                    if is_new {
                        let me = self.world.describe(self.entity);
                        self.world
                            .warn_once(format_args!("{me} cannot go and use {name:?}: {error}"));
                    }
                    None
                }
            },
        }
    }

    /// Whether it is near its target, with no wall or closed door between them.
    fn has_caught_up(&self, target: Vec3, distance: f32) -> bool {
        self.is_at(target, distance) && {
            let query = self.query(&[]);
            query.nearest(target, distance).is_some_and(|it| query.is_clear(self.feet, it))
        }
    }

    fn needs_a_route(&self, trip: &mut Trip, goal: &Goal) -> bool {
        let Some(planned_for) = trip.planned_for else {
            // Agents that set off together then check in different frames.
            trip.next_check = CHECK_EVERY * (1.0 + (self.entity.index() % 16) as f32 / 16.0);
            return true;
        };
        if trip.next_check > 0.0 {
            return false;
        }
        trip.next_check = CHECK_EVERY;
        matches!(trip.status, NavStatus::Failed(_))
            || (goal.position() - planned_for).norm() > GOAL_DRIFT
            || trip.caught_up_at.is_some_and(|it| (it - self.feet).norm() > GOAL_DRIFT)
            || !self.route_holds(trip)
    }

    fn walk(&self, trip: &mut Trip, goal: &Goal, dt: f32) -> Intent {
        while let Some(&next) = trip.route.first() {
            match (next.step, trip.route.get(1)) {
                (Step::Link(Place::Link(link)), Some(far)) => {
                    let ends = [next.position, far.position];
                    match self.approach(trip, link, ends, dt) {
                        Some(intent) => return intent,
                        None => break,
                    }
                }
                (_, after) => {
                    let sees_past = |after: Vec3| {
                        self.is_at(next.position, CUT_CORNERS_WITHIN)
                            && self.query(&trip.shunned).is_clear(self.feet, after)
                    };
                    if !self.is_at(next.position, NEAR)
                        && !after.is_some_and(|it| sees_past(it.position))
                    {
                        break;
                    }
                    trip.route.remove(0);
                }
            }
        }
        let Some(next) = trip.route.first().map(|it| it.position) else {
            return match trip.door {
                Some(door) => self.open(trip, door, dt),
                None if trip.status == NavStatus::Moving => self.arrive(trip, goal),
                None => Intent { face: Some(goal.position()), ..Intent::default() },
            };
        };

        trip.waited = 0.0;
        if self.has_stalled(&mut trip.progress, next, dt) {
            return self.get_unstuck(trip, goal, next);
        }
        // After being held up it tries pushing on, and then going around again.
        let is_pushing = trip.progress.stalls % 2 == 1;
        let stops_short = if let Goal::Near(_, distance) = goal { *distance } else { 0.0 };
        let may_swerve = (!is_pushing).then(|| trip.distance_left(self.feet) - stops_short);
        Intent { velocity: self.towards(next, dt), may_swerve, ..Intent::default() }
    }

    fn open(&self, trip: &mut Trip, door: Door, dt: f32) -> Intent {
        let world = self.world;
        let needs_it = matches!(self.passage(Place::Doorway(door)), Passage::Priced(_));
        let Some(part) = door.part(world).filter(|_| needs_it) else {
            trip.waited = 0.0;
            trip.think_again();
            return Intent::default();
        };
        let waited = trip.waited;
        trip.waited += dt;
        let takes = world.interactables().member(part).map_or(0.0, |it| 1.0 / it.motion.speed);
        if trip.waited > takes + PATIENCE {
            trip.shun(Place::Doorway(door));
            return Intent::default();
        }
        let opener = world.opener(self.entity, part).ok().flatten();
        // The first try at a door that is ajar closes it, and someone else may shut it again.
        let tries = is_due(waited, dt, 0.5) && door.state(world) == Some(DoorState::Closed);
        let act = opener.as_ref().filter(|_| tries).map(|it| Act::Open(door, it.handle));
        Intent { face: opener.map(|it| it.position), act, ..Intent::default() }
    }

    /// Ends the walk, as far as the order lets it end.
    pub fn arrive(&self, trip: &mut Trip, goal: &Goal) -> Intent {
        let (face, is_news) = (Some(goal.position()), trip.status != NavStatus::Arrived);
        match goal {
            Goal::Point(_) => {
                trip.finish(NavStatus::Arrived);
                Intent { act: Some(Act::Arrive), ..Intent::default() }
            }
            Goal::Near(target, _) => {
                if is_news {
                    let order = trip.order.take();
                    trip.finish(NavStatus::Arrived);
                    (trip.order, trip.planned_for) = (order, Some(*target));
                    trip.caught_up_at = Some(self.feet);
                }
                Intent { face, act: is_news.then_some(Act::Arrive), ..Intent::default() }
            }
            Goal::Use(it) if self.can_use_from(self.feet, it, 0.0) => {
                trip.finish(NavStatus::Arrived);
                Intent { face, act: Some(Act::Use(it.handle)), ..Intent::default() }
            }
            Goal::Use(_) => self.get_unstuck(trip, goal, goal.position()),
        }
    }
}

/// Whether something that happens at once and then every `period` seconds falls in the frame that
/// starts at `seconds`.
pub(super) fn is_due(seconds: f32, dt: f32, period: f32) -> bool {
    (seconds / period).ceil() < ((seconds + dt) / period).ceil()
}

/// Gives up. A follower keeps its order and what route it has, and says so only once.
pub(super) fn fail(trip: &mut Trip, reason: NavFailure) -> Intent {
    let status = NavStatus::Failed(reason);
    let act = (trip.status != status).then_some(Act::Fail(reason));
    if matches!(trip.order, Some(Order::Follow { .. })) {
        trip.shunned.clear();
        trip.obstacles.clear();
        trip.progress = Progress::default();
        (trip.status, trip.next_check) = (status, RETRY_EVERY);
    } else {
        trip.finish(status);
    }
    Intent { act, ..Intent::default() }
}
