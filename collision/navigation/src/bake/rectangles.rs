//! Covering the floors of a tile with rectangles, and finding the openings between them.

use std::ops::Range;

use playhouse_math::Aabb;

use super::voxels::{Floor, Voxels};
use crate::grid::{Grid, TILE};
use crate::tile::{Area, Opening, along};
use crate::{Gate, NavId, NavSettings};

const PLUS_Z: usize = 1;
const PLUS_X: usize = 2;

/// The floors of a rectangle, as rows along X.
type Rows = Vec<Vec<Floor>>;

struct Cover<'a, Id> {
    voxels: &'a Voxels,
    /// The cells of the tile itself, along either axis.
    inner: Range<i32>,
    /// For each floor, the gates that cover it.
    gates: Vec<Vec<Id>>,
    /// For each floor, the rectangle that has taken it.
    owners: Vec<Option<usize>>,
}

pub(super) fn cover<Id: NavId>(
    voxels: &Voxels,
    gates: &[(Id, &Gate)],
    grid: &Grid,
) -> Vec<Area<Id>> {
    let mut cover = Cover {
        voxels,
        inner: grid.border..grid.border + TILE,
        gates: vec![Vec::new(); voxels.len()],
        owners: vec![None; voxels.len()],
    };
    // A cell is judged by its middle, and a walker may stand anywhere in it.
    let walker = NavSettings { radius: grid.settings.radius + grid.cell / 2.0, ..grid.settings };
    for &(id, gate) in gates {
        let bounds = gate.bounds().fold(Aabb::EMPTY, |all, it| all.union(&it));
        for floor in voxels.floors(voxels.cells_near(&bounds.expanded(walker.radius), grid)) {
            if gate.touches(voxels.position(floor, grid), &walker) {
                cover.gates[floor.index].push(id);
            }
        }
    }

    let mut rectangles = Vec::new();
    for floor in voxels.floors([cover.inner.clone(), cover.inner.clone()]) {
        if cover.owners[floor.index].is_none() {
            let rows = cover.grow(floor);
            rows.iter().flatten().for_each(|it| cover.owners[it.index] = Some(rectangles.len()));
            rectangles.push(rows);
        }
    }
    rectangles.iter().map(|rows| cover.area(rows)).collect()
}

impl<Id: NavId> Cover<'_, Id> {
    /// The floor beside another, if it can be in the same rectangle.
    fn next(&self, floor: Floor, side: usize) -> Option<Floor> {
        self.voxels.beside(floor, side).filter(|next| {
            next.cell.iter().all(|it| self.inner.contains(it))
                && self.owners[next.index].is_none()
                && self.gates[next.index] == self.gates[floor.index]
        })
    }

    /// The longest row from `corner`, and as many rows after it as fit.
    fn grow(&self, corner: Floor) -> Rows {
        let first = std::iter::successors(Some(corner), |&it| self.next(it, PLUS_X)).collect();
        let after = |row: &Vec<Floor>| {
            let next: Vec<_> =
                row.iter().map(|&it| self.next(it, PLUS_Z)).collect::<Option<_>>()?;
            let joined = |pair: &[Floor]| self.voxels.beside(pair[0], PLUS_X) == Some(pair[1]);
            next.windows(2).all(joined).then_some(next)
        };
        std::iter::successors(Some(first), after).collect()
    }

    fn area(&self, rows: &Rows) -> Area<Id> {
        let (voxels, width, depth) = (self.voxels, rows[0].len(), rows.len());
        let mut levels: Vec<_> = rows.iter().flatten().map(|&it| voxels.level(it)).collect();
        if levels.iter().all(|&it| it == levels[0]) {
            levels = vec![levels[0]];
        }
        let column = |x: usize| rows.iter().map(|row| row[x]).collect::<Vec<_>>();
        let sides = [&column(0), &rows[depth - 1], &column(width - 1), &rows[0]];
        let mut openings = Vec::<Opening>::new();
        for (side, floors) in sides.into_iter().enumerate() {
            for &floor in floors {
                let Some(next) = voxels.beside(floor, side) else { continue };
                let (cell, to) = (voxels.cell(floor)[along(side)], self.owners[next.index]);
                match openings.last_mut() {
                    Some(last) if (last.side, last.cells[1], last.to) == (side, cell, to) => {
                        last.cells[1] += 1;
                    }
                    _ => openings.push(Opening { side, cells: [cell, cell + 1], to }),
                }
            }
        }
        Area {
            min: voxels.cell(rows[0][0]),
            max: voxels.cell(rows[depth - 1][width - 1]).map(|it| it + 1),
            levels,
            gates: self.gates[rows[0][0].index].clone(),
            openings,
        }
    }
}
