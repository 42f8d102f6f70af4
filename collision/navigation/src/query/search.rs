//! Finding the areas that lead from one spot to another, by A*.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use super::NavQuery;
use super::portal::{AreaKey, AreaRef, Portal, Spot, portals};
use crate::grid::{Point, TileAt};
use crate::tile::along;
use crate::{Link, NavId};

/// A search gives up when it has left this many areas, or this many tiles that are not plain.
const MOST_AREAS: usize = 200_000;
const MOST_TILES: usize = 4096;
/// After this many areas a search checks whether its goal is shut in among as few, since it would
/// otherwise have to cover the whole level to learn that.
const SMALL_ROOM: usize = 1024;

/// A way into the next area.
#[derive(Clone)]
pub(super) enum Hop<Id> {
    Portal(Portal<Id>),
    /// A link, and where it starts.
    Link(Id, Spot<Id>),
}

pub(super) struct Corridor<Id> {
    /// Each hop, with where it lands.
    pub hops: Vec<(Hop<Id>, Spot<Id>)>,
    pub end: Spot<Id>,
    pub complete: bool,
}

struct Node<Id> {
    spot: Spot<Id>,
    /// Metres from the start, with prices.
    cost: f64,
    /// The node before it, and the way from there.
    came: Option<(usize, Hop<Id>)>,
}

/// One direction of a link, with its ends on the mesh.
struct Crossing<Id> {
    id: Id,
    from: Spot<Id>,
    to: Spot<Id>,
    /// `None` against the direction of a one-way link.
    price: Option<f64>,
}

/// The crossings that start on each tile that a search has met.
type Crossings<Id> = BTreeMap<TileAt, Vec<Crossing<Id>>>;

impl<Id: NavId> NavQuery<'_, Id> {
    pub(super) fn search(&self, start: &Spot<Id>, goal: &Spot<Id>) -> Corridor<Id> {
        let mut nodes = vec![Node { spot: start.clone(), cost: 0.0, came: None }];
        // The least estimate for each area so far, and `None` once the area has been left.
        let mut estimates = BTreeMap::from([(start.area.key(), Some(0.0))]);
        // The bits of floats that are not negative sort as the floats do.
        let mut queue = BinaryHeap::from([(Reverse(0_u64), 0_usize)]);
        let (mut crossings, mut rough, mut left) = (Crossings::new(), BTreeSet::new(), 0);
        let (mut nearest, mut least) = ((0, start.clone()), f64::INFINITY);

        while let Some((_, index)) = queue.pop() {
            let (here, cost) = (nodes[index].spot.clone(), nodes[index].cost);
            if estimates.insert(here.area.key(), None) == Some(None) {
                continue;
            }
            if here.area.key() == goal.area.key() {
                return corridor(&nodes, index, goal.clone(), true);
            }
            let closest = Spot { area: here.area.clone(), at: here.area.clamp(goal.at) };
            let gap = self.distance(&closest, goal);
            if gap < least && self.is_free(&here.area, &[]) {
                (nearest, least) = ((index, closest), gap);
            }
            left += 1;
            rough.extend((!here.area.tile.plain).then_some(here.area.tile.at));
            if left >= MOST_AREAS
                || rough.len() > MOST_TILES
                || (left == SMALL_ROOM && self.is_shut_in(goal, start.area.key(), &mut crossings))
            {
                break;
            }

            for (hop, spot, price) in self.hops(&here, goal.at, &mut crossings) {
                let walked = match &hop {
                    Hop::Portal(_) => self.distance(&here, &spot),
                    Hop::Link(_, from) => self.distance(&here, from) + self.distance(from, &spot),
                };
                let cost = cost + walked + price;
                let estimate = cost + self.distance(&spot, goal);
                let known = estimates.entry(spot.area.key()).or_insert(Some(f64::INFINITY));
                if known.is_some_and(|known| estimate < known) {
                    *known = Some(estimate);
                    queue.push((Reverse(estimate.to_bits()), nodes.len()));
                    nodes.push(Node { spot, cost, came: Some((index, hop)) });
                }
            }
        }
        corridor(&nodes, nearest.0, nearest.1, false)
    }

    fn distance(&self, a: &Spot<Id>, b: &Spot<Id>) -> f64 {
        let grid = &self.mesh.grid;
        let levels = f64::from(a.area.level(a.at)) - f64::from(b.area.level(b.at));
        let (across, up) = ((a.at - b.at) * f64::from(grid.cell), levels * f64::from(grid.level));
        (across.norm_squared() + up * up).sqrt()
    }

    /// The portals out of an area that are not shut, each with the price of the gates it enters.
    fn ways_out(&self, area: &AreaRef<Id>) -> impl Iterator<Item = (Portal<Id>, f64)> {
        let mut found = Vec::new();
        area.openings.iter().for_each(|opening| portals(self.mesh, area, opening, &mut found));
        found.into_iter().filter_map(move |portal| {
            let entered = portal.into.gates.iter().filter(|gate| !area.gates.contains(gate));
            let price = entered.map(|&gate| self.passage(gate).price()).sum::<Option<f64>>()?;
            Some((portal, price))
        })
    }

    /// Each way out of a spot's area, with where it lands and its price.
    fn hops(
        &self,
        here: &Spot<Id>,
        goal: Point,
        crossings: &mut Crossings<Id>,
    ) -> Vec<(Hop<Id>, Spot<Id>, f64)> {
        let walks = self.ways_out(&here.area).map(|(portal, price)| {
            let at = best_crossing(&portal, here.at, goal);
            let spot = Spot { area: portal.into.clone(), at };
            (Hop::Portal(portal), spot, price)
        });
        let links = self
            .crossings(&here.area, crossings)
            .filter_map(|it| Some((Hop::Link(it.id, it.from.clone()), it.to.clone(), it.price?)));
        walks.chain(links).collect()
    }

    /// The links that are not shut and have an end in an area.
    fn crossings<'c>(
        &self,
        area: &AreaRef<Id>,
        known: &'c mut Crossings<Id>,
    ) -> impl Iterator<Item = &'c Crossing<Id>> + use<'c, Id> {
        let key = area.key();
        let on_tile = known.entry(key.0).or_insert_with(|| {
            let both = |(id, link): (Id, Link)| {
                let price = self.passage(id).price()?;
                let (from, to) =
                    (self.locate(link.from, Link::REACH)?, self.locate(link.to, Link::REACH)?);
                let back = link.both_ways.then_some(price);
                let back = Crossing { id, from: to.clone(), to: from.clone(), price: back };
                Some([Crossing { id, from, to, price: Some(price) }, back])
            };
            self.mesh.level.links_at(key.0).into_iter().filter_map(both).flatten().collect()
        });
        on_tile.iter().filter(move |it| it.from.area.key() == key)
    }

    /// Whether the areas that are joined to the goal are few, and do not include the start.
    fn is_shut_in(&self, goal: &Spot<Id>, start: AreaKey, crossings: &mut Crossings<Id>) -> bool {
        let (mut seen, mut queue) = (BTreeSet::from([goal.area.key()]), vec![goal.area.clone()]);
        while let Some(area) = queue.pop() {
            if area.key() == start || seen.len() > SMALL_ROOM {
                return false;
            }
            let walked = self.ways_out(&area).map(|(portal, _)| portal.into);
            let linked = self.crossings(&area, crossings).map(|it| it.to.area.clone());
            queue.extend(walked.chain(linked).filter(|next| seen.insert(next.key())));
        }
        true
    }
}

/// The point of a portal that makes the shortest way from `from` to `goal`.
fn best_crossing<Id>(portal: &Portal<Id>, from: Point, goal: Point) -> Point {
    let ([mut point, high], axis) = (portal.inner_ends(), along(portal.side));
    let [before, after] = [from, goal].map(|it| (it[1 - axis] - point[1 - axis]).abs());
    let share = if before > 0.0 { before / (before + after) } else { 0.0 };
    point[axis] = (from[axis] + (goal[axis] - from[axis]) * share).max(point[axis]).min(high[axis]);
    point
}

fn corridor<Id: NavId>(
    nodes: &[Node<Id>],
    last: usize,
    end: Spot<Id>,
    complete: bool,
) -> Corridor<Id> {
    let (mut hops, mut node) = (Vec::new(), &nodes[last]);
    while let Some((before, hop)) = &node.came {
        hops.push((hop.clone(), node.spot.clone()));
        node = &nodes[*before];
    }
    hops.reverse();
    Corridor { hops, end, complete }
}
