//! Following a straight line across the mesh.

use std::collections::BTreeSet;

use super::NavQuery;
use super::portal::{AreaRef, Portal, Spot, portals};
use crate::NavId;
use crate::grid::Point;
use crate::tile::{SIDES, along};

impl<Id: NavId> NavQuery<'_, Id> {
    /// The portals that a line crosses to reach `end` in an area that `is_goal` accepts, through
    /// gates that are open or `paid` for. It may stray `tolerance` cells from the mesh.
    pub(super) fn trace(
        &self,
        start: &Spot<Id>,
        end: Point,
        is_goal: impl Fn(&AreaRef<Id>) -> bool,
        paid: &[Id],
        tolerance: f64,
    ) -> Option<Vec<Portal<Id>>> {
        let arrives =
            |area: &AreaRef<Id>| (area.clamp(end) - end).amax() <= tolerance && is_goal(area);
        // A line through a corner touches several areas, so each is tried in turn.
        let (mut crossed, mut untried) = (Vec::new(), Vec::new());
        let (mut seen, mut found) = (BTreeSet::new(), Vec::new());
        let mut area = start.area.clone();
        while !arrives(&area) {
            for opening in &area.openings {
                let ends = opening.cells.map(|cell| area.on_side(opening.side, cell.into()));
                if leaves_by(start.at, end, opening.side, ends, tolerance) {
                    portals(self.mesh, &area, opening, &mut found);
                }
            }
            for portal in found.drain(..) {
                if leaves_by(start.at, end, portal.side, portal.ends, tolerance)
                    && self.is_free(&portal.into, paid)
                    && seen.insert(portal.into.key())
                {
                    untried.push((crossed.len(), portal));
                }
            }
            let (depth, portal) = untried.pop()?;
            area = portal.into.clone();
            crossed.truncate(depth);
            crossed.push(portal);
        }
        Some(crossed)
    }
}

/// Whether a line touches a stretch of an area's side, and is not heading inwards there.
fn leaves_by(from: Point, to: Point, side: usize, [low, high]: [Point; 2], tolerance: f64) -> bool {
    let (way, across) = (to - from, 1 - along(side));
    if way[across] * f64::from(SIDES[side][across]) < -tolerance {
        return false;
    }
    let (mut first, mut last) = (0.0_f64, 1.0_f64);
    for axis in 0..2 {
        let (low, high) = (low[axis] - tolerance - from[axis], high[axis] + tolerance - from[axis]);
        if way[axis] != 0.0 {
            let (a, b) = (low / way[axis], high / way[axis]);
            (first, last) = (first.max(a.min(b)), last.min(a.max(b)));
        } else if low > 0.0 || high < 0.0 {
            return false;
        }
    }
    first <= last
}
