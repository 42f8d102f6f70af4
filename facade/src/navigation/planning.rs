//! Turning an order into a route, and noticing when a route no longer holds.

use std::cell::Cell;

use playhouse_components::Entity;
use playhouse_interactables::Interaction;
use playhouse_kernel::PluginExt;
use playhouse_math::{UP, Vec3};
use playhouse_navigation::{Link, Passage, Path, Step, Waypoint};

use super::place::{Door, Place};
use super::traveller::Traveller;
use super::trip::Trip;
use super::{NavFailure, NavLink};

/// How many separate places around an interaction are searched for.
const MOST_PLACES: usize = 4;
/// How many doors in a row may turn out to have nowhere to be opened from.
const MOST_BAD_DOORS: usize = 8;

/// What an order leads to now.
pub(super) enum Goal {
    Point(Vec3),
    /// The feet of what it follows, and how near to them it must get.
    Near(Vec3, f32),
    Use(Box<Interaction>),
}

impl Goal {
    pub fn position(&self) -> Vec3 {
        match self {
            Self::Point(point) | Self::Near(point, _) => *point,
            Self::Use(interaction) => interaction.position,
        }
    }
}

/// A path as far as it goes, and why that is not far enough.
type Way = (Option<Path<Place>>, Option<NavFailure>);

impl Traveller<'_> {
    /// Gives the trip a route to its goal, or to the first door that must be opened.
    /// On a failure the route leads as near as there is a way.
    pub fn plan(&self, trip: &mut Trip, goal: &Goal) -> Option<NavFailure> {
        trip.think_again();
        trip.planned_for = Some(goal.position());
        let let_down = !trip.shunned.is_empty() || !trip.obstacles.is_empty();
        for _ in 0..MOST_BAD_DOORS {
            let (path, failure) = self.way_to(goal, &trip.shunned);
            let failure = failure.map(|it| if let_down { NavFailure::Stuck } else { it });
            let Some(path) = path else { return failure };
            match self.up_to_first_door(path, &trip.shunned) {
                Ok((route, door)) => {
                    (trip.route, trip.door) = (route, door);
                    return failure;
                }
                Err(door) => trip.shunned.push(Place::Doorway(door)),
            }
        }
        Some(NavFailure::NoPath)
    }

    pub fn way_to(&self, goal: &Goal, shunned: &[Place]) -> Way {
        let query = self.query(shunned);
        let places = match goal {
            Goal::Point(point) | Goal::Near(point, _) => vec![*point],
            Goal::Use(interaction) => self.places_to_use(&query, interaction),
        };
        let (mut tried, mut first) = (Vec::new(), None);
        for place in places {
            if tried.len() < MOST_PLACES && !tried.iter().any(|&it| query.is_clear(it, place)) {
                let way = self.way_to_point(place, goal, shunned);
                if way.1.is_none() {
                    return way;
                }
                tried.push(place);
                first.get_or_insert(way);
            }
        }
        first.unwrap_or((None, Some(NavFailure::NoPath)))
    }

    fn way_to_point(&self, point: Vec3, goal: &Goal, shunned: &[Place]) -> Way {
        let met_a_lock = Cell::new(false);
        let passage = |place, locked| match (place, self.passage(place)) {
            _ if shunned.contains(&place) => Passage::Shut,
            (Place::Doorway(_), Passage::Shut) => {
                met_a_lock.set(true);
                locked
            }
            (_, passage) => passage,
        };
        let query = self.mesh.query(|place| passage(place, Passage::Shut));
        let Ok(path) = query.path(self.feet, point) else {
            return (None, Some(NavFailure::OffMesh));
        };
        if path.complete {
            return (Some(path), None);
        }
        let with_keys = self.mesh.query(|place| passage(place, Passage::Priced(0.0)));
        if met_a_lock.get() && with_keys.path(self.feet, point).is_ok_and(|it| it.complete) {
            return (Some(path), Some(NavFailure::Locked));
        }

        let end = path.waypoints.last().map_or(self.feet, |it| it.position);
        let gap = (end - point).norm();
        // A point inside or under a piece of furniture is nearest to its top, but means its side.
        let is_furniture = || query.nearest(point, 2.0).is_some_and(|top| top.y > point.y + 0.1);
        let will_do = match goal {
            Goal::Near(_, distance) if gap <= *distance => self.sees(end, point + UP * 0.1, None),
            Goal::Use(_) => false,
            _ => gap <= 2.0 && is_furniture(),
        };
        if !will_do {
            self.warn_of_loose_links();
        }
        (Some(path), (!will_do).then_some(NavFailure::NoPath))
    }

    fn warn_of_loose_links(&self) {
        let query = self.mesh.query(|_| Passage::Open);
        for (entity, link) in self.world.query_ref::<(Entity, &NavLink)>() {
            for end in [link.from, link.to] {
                if query.nearest(end, Link::REACH).is_none() {
                    let (name, end) = (self.world.describe(entity), end.as_slice());
                    self.world.warn_once(format_args!(
                        "the NavLink of {name} leads nowhere, as there is nowhere to stand within \
                         1 m of {end:?}; move that end onto a floor"
                    ));
                }
            }
        }
    }

    /// The waypoints as far as the place to open the first closed door from, and that door.
    /// The error is a door that there is nowhere to open from.
    fn up_to_first_door(
        &self,
        path: Path<Place>,
        shunned: &[Place],
    ) -> Result<(Vec<Waypoint<Place>>, Option<Door>), Door> {
        let first = path.waypoints.windows(2).find_map(|leg| match leg[1].step {
            Step::Gate(Place::Doorway(door)) => Some((door, [leg[0].position, leg[1].position])),
            _ => None,
        });
        let mut path = path;
        if let Some((door, leg)) = first {
            let without_opening = self.mesh.query(|place| match (place, self.passage(place)) {
                (Place::Doorway(_), Passage::Priced(_)) => Passage::Shut,
                _ if shunned.contains(&place) => Passage::Shut,
                (_, passage) => passage,
            });
            let place = self.place_to_open(&without_opening, door, leg).ok_or(door)?;
            let there = without_opening.path(self.feet, place).ok();
            path = there.filter(|it| it.complete).ok_or(door)?;
        }
        // The first waypoint is where it stands.
        Ok((path.waypoints.split_off(1), first.map(|it| it.0)))
    }

    /// Whether the route can still be followed, and its door still needs and lets it open it.
    pub fn route_holds(&self, trip: &Trip) -> bool {
        let query = self.query(&trip.shunned);
        let is_usable = |place| matches!(self.passage(place), Passage::Priced(_));
        let leg_holds = |leg: &[Waypoint<Place>]| match leg[0].step {
            Step::Link(link) => is_usable(link),
            _ => query.is_clear(leg[0].position, leg[1].position),
        };
        trip.door.is_none_or(|door| is_usable(Place::Doorway(door)))
            && trip.route.first().is_none_or(|next| query.is_clear(self.feet, next.position))
            && trip.route.windows(2).all(leg_holds)
    }
}
