//! Turning a corridor of areas into a few straight legs.

use super::NavQuery;
use super::portal::{Portal, Spot};
use super::search::{Corridor, Hop};
use crate::grid::Point;
use crate::tile::SIDES;
use crate::{NavId, Passage, Step, Waypoint};

/// How many times a stretch is moved to a better corridor, at most.
const ROUNDS: usize = 3;
/// How many cells a leg may stray from the mesh.
const ROUNDING: f64 = 1e-6;

impl<Id: NavId> NavQuery<'_, Id> {
    /// Cuts the corridor at each link and priced gate, and straightens the stretches between.
    pub(super) fn straighten(&self, start: Spot<Id>, corridor: Corridor<Id>) -> Vec<Waypoint<Id>> {
        let mut waypoints = Vec::new();
        let mut add = |spots: &[Spot<Id>], mut step| {
            for spot in spots {
                let step = std::mem::replace(&mut step, Step::Walk);
                waypoints.push(Waypoint { position: self.position(spot), step });
            }
        };
        let (mut from, mut step, mut portals) = (start.clone(), Step::Walk, Vec::new());
        let mut area = start.area;
        for (hop, landing) in corridor.hops {
            match hop {
                Hop::Portal(portal) => {
                    let is_new = |gate: &&Id| {
                        !area.gates.contains(gate) && self.passage(**gate) != Passage::Open
                    };
                    let entered: Vec<_> =
                        portal.into.gates.iter().filter(is_new).copied().collect();
                    if let Some((&last, others)) = entered.split_last() {
                        let before = Spot { area, at: landing.at };
                        add(&self.stretch(&from, &portals, &before), step);
                        for &gate in others {
                            add(std::slice::from_ref(&landing), Step::Gate(gate));
                        }
                        (from, step, portals) = (landing.clone(), Step::Gate(last), Vec::new());
                    } else {
                        portals.push(portal);
                    }
                }
                Hop::Link(id, take_off) => {
                    add(&self.stretch(&from, &portals, &take_off), step);
                    add(&[take_off], Step::Link(id));
                    (from, step, portals) = (landing.clone(), Step::Walk, Vec::new());
                }
            }
            area = landing.area;
        }
        add(&self.stretch(&from, &portals, &corridor.end), step);
        add(&[corridor.end], Step::Walk);
        waypoints
    }

    /// The start and corners of a taut line from one spot to another.
    ///
    /// The search judges an area by one point, so its corridor may bend at a corner of two areas
    /// where no wall is. Such corners are cut, and the line is pulled taut in its new corridor.
    fn stretch(&self, from: &Spot<Id>, portals: &[Portal<Id>], to: &Spot<Id>) -> Vec<Spot<Id>> {
        let paid = &from.area.gates;
        let mut line = funnel(from, portals, to);
        for _ in 0..ROUNDS {
            if !(self.skip_corners(&mut line, paid) | self.slide_corners(&mut line, paid)) {
                break;
            }
            let legs = line.windows(2).map(|leg| self.crossed(&leg[0], &leg[1], paid));
            let Some(legs) = legs.collect::<Option<Vec<_>>>().filter(|it| it.len() > 1) else {
                break;
            };
            let taut = funnel(from, &legs.concat(), to);
            if !taut.windows(2).all(|leg| self.crossed(&leg[0], &leg[1], paid).is_some()) {
                break;
            }
            line = taut;
        }
        line.pop();
        line
    }

    fn crossed(&self, from: &Spot<Id>, to: &Spot<Id>, paid: &[Id]) -> Option<Vec<Portal<Id>>> {
        let level = to.area.level(to.at);
        let step = u32::from(self.mesh.grid.climb);
        self.trace(from, to.at, |area| area.level(to.at).abs_diff(level) <= step, paid, ROUNDING)
    }

    /// Drops each corner whose neighbours see each other, and says whether there was one.
    fn skip_corners(&self, line: &mut Vec<Spot<Id>>, paid: &[Id]) -> bool {
        let mut kept = vec![line[0].clone()];
        for pair in line[1..].windows(2) {
            if self.crossed(&kept[kept.len() - 1], &pair[1], paid).is_none() {
                kept.push(pair[0].clone());
            }
        }
        kept.extend(line.last().cloned());
        std::mem::replace(line, kept).len() != line.len()
    }

    /// Slides each corner towards one neighbour while the other still sees it, and says whether
    /// any moved.
    fn slide_corners(&self, line: &mut [Spot<Id>], paid: &[Id]) -> bool {
        let mut moved = false;
        for corner in 1..line.len() - 1 {
            for (watcher, target) in [(corner - 1, corner + 1), (corner + 1, corner - 1)] {
                let origin = line[corner].clone();
                let way = line[target].at - origin.at;
                let cells = std::iter::successors(Some(4.0), |cells| Some(cells * 2.0));
                for cells in cells.take_while(|&cells| cells < way.norm()) {
                    let at = origin.at + way * (cells / way.norm());
                    let Some(mut crossed) = self.trace(&origin, at, |_| true, paid, ROUNDING)
                    else {
                        break;
                    };
                    let area = crossed.pop().map_or_else(|| origin.area.clone(), |it| it.into);
                    let spot = Spot { area, at };
                    let sees = |other: usize| self.crossed(&line[other], &spot, paid).is_some();
                    if !(sees(watcher) && sees(target)) {
                        break;
                    }
                    (line[corner], moved) = (spot, true);
                }
            }
        }
        moved
    }
}

/// The shortest line from one spot to another through each portal, with both of its ends.
fn funnel<Id: NavId>(from: &Spot<Id>, portals: &[Portal<Id>], to: &Spot<Id>) -> Vec<Spot<Id>> {
    // The left and the right end of each portal, and then the goal as both.
    let ends = |index: usize| {
        let Some(portal) = portals.get(index) else { return [to.at; 2] };
        let ([a, b], out) = (portal.inner_ends(), Point::from(SIDES[portal.side].map(f64::from)));
        if out.perp(&(a - b)) > 0.0 { [a, b] } else { [b, a] }
    };
    let mut line = vec![from.clone()];
    // The funnel's left and right edge from its apex, each with the portal that set it.
    let (mut apex, mut edges, mut index) = (from.at, [(Point::zeros(), 0); 2], 0);
    'portals: while index <= portals.len() {
        for (this, other, inwards) in [(1, 0, 1.0), (0, 1, -1.0)] {
            let edge = ends(index)[this] - apex;
            if edges[this].0.perp(&edge) * inwards < 0.0 {
                continue;
            }
            let (limit, corner) = edges[other];
            if limit.perp(&edge) * inwards > 0.0 && corner < portals.len() {
                apex = ends(corner)[other];
                line.push(Spot { area: portals[corner].into.clone(), at: apex });
                (edges, index) = ([(Point::zeros(), corner + 1); 2], corner + 1);
                continue 'portals;
            }
            edges[this] = (edge, index);
        }
        index += 1;
    }
    line.push(to.clone());
    line
}
