//! Finding the few things that are near a point among many.

use playhouse_math::Vec3;

/// The width of a cell in metres, which is about how far a person notices things.
const CELL: f32 = 16.0;

type Cell = (i32, i32);

/// Items by where they are on the ground plan.
pub(super) struct Grid<T> {
    /// In order of cell.
    items: Vec<(Cell, T)>,
}

fn cell_of(x: f32, z: f32) -> Cell {
    ((x / CELL).floor() as i32, (z / CELL).floor() as i32)
}

impl<T: Copy + Ord> Grid<T> {
    pub fn new(items: impl Iterator<Item = (Vec3, T)>) -> Self {
        let mut items: Vec<_> = items.map(|(at, item)| (cell_of(at.x, at.z), item)).collect();
        items.sort_unstable();
        Self { items }
    }

    /// Every item within `radius` of `center`, and some beyond it, in their own order.
    pub fn near(&self, center: Vec3, radius: f32) -> Vec<T> {
        let low = cell_of(center.x - radius, center.z - radius);
        let high = cell_of(center.x + radius, center.z + radius);
        let (mut found, mut rest) = (Vec::new(), self.items.as_slice());
        let mut wanted = low;
        // Each search skips to the next cell that could matter, so a vast radius visits no empty ones.
        loop {
            rest = &rest[rest.partition_point(|(cell, _)| *cell < wanted)..];
            match rest.first() {
                Some(&((x, z), item)) if x <= high.0 => {
                    if z < low.1 {
                        wanted = (x, low.1);
                    } else if z <= high.1 {
                        found.push(item);
                        rest = &rest[1..];
                    } else if x < high.0 {
                        wanted = (x + 1, low.1);
                    } else {
                        break;
                    }
                }
                _ => break,
            }
        }
        found.sort_unstable();
        found
    }
}
