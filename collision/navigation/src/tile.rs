//! A baked tile: the ground that can be stood on, as rectangles of cells.

use crate::grid::{Point, TILE, TileAt};

/// The way out of each side of a rectangle, as x and z, in the order that rerecast numbers them.
pub(crate) const SIDES: [[i32; 2]; 4] = [[-1, 0], [0, 1], [1, 0], [0, -1]];

/// The axis that a side runs along.
pub(crate) fn along(side: usize) -> usize {
    1 - side % 2
}

pub(crate) struct Tile<Id> {
    pub at: TileAt,
    pub areas: Vec<Area<Id>>,
    /// For each side of the tile, the areas that lead out of it, and the cells where they do.
    pub rims: [Vec<(usize, [i32; 2])>; 4],
    /// It is empty or one level floor, and so took no time to bake.
    pub plain: bool,
}

/// A rectangle of cells, each within a step of those beside it.
pub(crate) struct Area<Id> {
    pub min: [i32; 2],
    /// Just past its last cell.
    pub max: [i32; 2],
    /// The level of each cell, row by row, or one level for all.
    pub levels: Vec<i32>,
    /// The gates that cover it, in order.
    pub gates: Vec<Id>,
    pub openings: Vec<Opening>,
}

/// A stretch of an area's side that can be walked through.
#[derive(Clone, Copy)]
pub(crate) struct Opening {
    pub side: usize,
    /// Its first cell along the side, and just past its last.
    pub cells: [i32; 2],
    /// The area that it leads to, or `None` for one in the next tile.
    pub to: Option<usize>,
}

impl<Id> Tile<Id> {
    pub fn new(at: TileAt, areas: Vec<Area<Id>>, plain: bool) -> Self {
        let mut rims = [const { Vec::new() }; 4];
        for (index, area) in areas.iter().enumerate() {
            for opening in area.openings.iter().filter(|it| it.to.is_none()) {
                rims[opening.side].push((index, opening.cells));
            }
        }
        Self { at, areas, rims, plain }
    }

    /// A tile that one level floor fills.
    pub fn floor(at: TileAt, level: i32) -> Self {
        let (min, max) = (at.map(|it| it * TILE), at.map(|it| (it + 1) * TILE));
        let open = |side| Opening { side, cells: [min[along(side)], max[along(side)]], to: None };
        let openings = (0..4).map(open).collect();
        Self::new(
            at,
            vec![Area { min, max, levels: vec![level], gates: Vec::new(), openings }],
            true,
        )
    }
}

impl<Id> Area<Id> {
    /// The level of its cell that is nearest to a point.
    pub fn level(&self, point: Point) -> i32 {
        if let [level] = self.levels[..] {
            return level;
        }
        let size = [0, 1].map(|axis| self.max[axis] - self.min[axis]);
        let [x, z] = [0, 1]
            .map(|axis| (point[axis].floor() as i32 - self.min[axis]).clamp(0, size[axis] - 1));
        self.levels[(z * size[0] + x) as usize]
    }

    /// Its point that is nearest to another.
    pub fn clamp(&self, point: Point) -> Point {
        Point::from_fn(|axis, _| point[axis].clamp(self.min[axis].into(), self.max[axis].into()))
    }

    /// The point on a side, `at` cells along that side's axis.
    pub fn on_side(&self, side: usize, at: f64) -> Point {
        let across = 1 - along(side);
        let line = if SIDES[side][across] < 0 { self.min[across] } else { self.max[across] };
        Point::from_fn(|axis, _| if axis == across { line.into() } else { at })
    }
}
