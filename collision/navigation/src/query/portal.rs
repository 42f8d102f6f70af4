//! Areas as a graph: which leads to which, within a tile and across its rim.

use std::ops::Deref;
use std::sync::Arc;

use crate::grid::{Point, TileAt};
use crate::tile::{Area, Opening, SIDES, Tile};
use crate::{NavId, NavMesh};

/// Tells the areas of a mesh apart.
pub(super) type AreaKey = (TileAt, usize);

/// An area of a baked tile.
#[derive(Clone)]
pub(super) struct AreaRef<Id> {
    pub tile: Arc<Tile<Id>>,
    index: usize,
}

impl<Id> AreaRef<Id> {
    pub fn new(tile: &Arc<Tile<Id>>, index: usize) -> Self {
        Self { tile: tile.clone(), index }
    }

    pub fn key(&self) -> AreaKey {
        (self.tile.at, self.index)
    }
}

impl<Id> Deref for AreaRef<Id> {
    type Target = Area<Id>;

    fn deref(&self) -> &Area<Id> {
        &self.tile.areas[self.index]
    }
}

/// A point of an area.
#[derive(Clone)]
pub(super) struct Spot<Id> {
    pub area: AreaRef<Id>,
    pub at: Point,
}

/// The line that is crossed on the way into an area.
#[derive(Clone)]
pub(super) struct Portal<Id> {
    pub into: AreaRef<Id>,
    /// The side of the area that is left.
    pub side: usize,
    /// Its ends, the lower one first.
    pub ends: [Point; 2],
}

impl<Id> Portal<Id> {
    /// Its ends without their last half cell, so that a path does not graze a corner.
    pub fn inner_ends(&self) -> [Point; 2] {
        let inset = (self.ends[1] - self.ends[0]).normalize() * 0.5;
        [self.ends[0] + inset, self.ends[1] - inset]
    }
}

/// Adds to `found` the portals in one opening of an area. Only an opening on the rim has several,
/// and asking for those bakes the next tile.
pub(super) fn portals<Id: NavId>(
    mesh: &NavMesh<Id>,
    from: &AreaRef<Id>,
    &Opening { side, cells, to }: &Opening,
    found: &mut Vec<Portal<Id>>,
) {
    let ends = |cells: [i32; 2]| cells.map(|cell| from.on_side(side, cell.into()));
    if let Some(index) = to {
        return found.push(Portal {
            into: AreaRef::new(&from.tile, index),
            side,
            ends: ends(cells),
        });
    }
    let next = mesh.tile([0, 1].map(|axis| from.tile.at[axis] + SIDES[side][axis]));
    for &(index, theirs) in &next.rims[(side + 2) % 4] {
        let shared = [cells[0].max(theirs[0]), cells[1].min(theirs[1])];
        let probe = from.on_side(side, f64::from(shared[0]) + 0.5);
        // Each tile rounds heights by itself, so they may differ by one level more than a step.
        if shared[0] < shared[1]
            && from.level(probe).abs_diff(next.areas[index].level(probe))
                <= u32::from(mesh.grid.climb) + 1
        {
            found.push(Portal { into: AreaRef::new(&next, index), side, ends: ends(shared) });
        }
    }
}
