//! Baking one tile from the triangles and gates that it sees.
//!
//! rerecast turns the triangles into columns of voxels, and keeps the floors that have headroom and
//! are clear of walls and edges. Its polygons are not used: it neither cuts the holes out of a
//! region nor joins tiles. The floors become rectangles instead, which cover them exactly.

mod rectangles;
mod voxels;

use playhouse_math::{Vec2, Vec3};

use self::voxels::Voxels;
use crate::grid::{Grid, Point, TILE, TileAt};
use crate::level::{Level, Shape};
use crate::tile::Tile;
use crate::{NavId, Solid};

/// The share of a level by which a floor may be above it and still count as on it, so that
/// rounding does not decide the level of a floor at a round height.
const SLACK: f32 = 0.04;

/// The triangles of one solid that a tile sees.
struct Seen<'a> {
    solid: &'a Solid,
    /// Each with whether it can be walked on.
    triangles: Vec<([Vec3; 3], bool)>,
}

pub(crate) fn bake<Id: NavId>(level: &Level<Id>, grid: &Grid, at: TileAt) -> Tile<Id> {
    let (mut solids, mut gates) = (Vec::new(), Vec::new());
    for (id, shape, pieces) in level.at(at) {
        match shape {
            Shape::Solid(solid) => {
                let triangles = pieces.into_iter().filter_map(|piece| {
                    let triangle = solid.triangles[piece as usize];
                    Some((triangle, solid.normal(&triangle)?.y >= grid.flat_enough))
                });
                solids.push(Seen { solid, triangles: triangles.collect() });
            }
            Shape::Gate(gate) => gates.push((id, gate)),
            Shape::Link(_) => {}
        }
    }
    if let Some(height) = level_floor(&solids, grid, at).filter(|_| gates.is_empty()) {
        return Tile::floor(at, (height / grid.level - SLACK).ceil() as i32);
    }
    match Voxels::new(&solids, grid, at) {
        Some(voxels) => Tile::new(at, rectangles::cover(&voxels, &gates, grid), false),
        None => Tile::new(at, Vec::new(), true),
    }
}

/// The height of the floor, if one level floor fills the tile with nothing on it and no storey
/// under it. Most of a large level is like that, and needs no voxels.
fn level_floor(solids: &[Seen<'_>], grid: &Grid, at: TileAt) -> Option<f32> {
    let triangles = || solids.iter().flat_map(|seen| &seen.triangles);
    let top = triangles().flat_map(|(corners, _)| corners).map(|it| it.y).reduce(f32::max)?;
    let is_deep = |corner: &Vec3| corner.y < top - grid.settings.height;
    if triangles().any(|(corners, walkable)| *walkable && corners.iter().any(is_deep)) {
        return None;
    }
    let corners = [[0, 0], [0, 1], [1, 0], [1, 1]].map(|end| {
        let cell = |axis: usize| (at[axis] + end[axis]) * TILE + (end[axis] * 2 - 1) * grid.border;
        grid.position(Point::new(cell(0).into(), cell(1).into()), 0).xz()
    });
    let fills = |seen: &Seen<'_>| {
        let level = seen.triangles.iter().map(|it| &it.0);
        let mut level = level.filter(|triangle| triangle.iter().all(|it| it.y == top));
        if seen.solid.middle.is_some() {
            corners.iter().all(|&corner| level.clone().any(|triangle| covers(triangle, corner)))
        } else {
            level.any(|triangle| corners.iter().all(|&corner| covers(triangle, corner)))
        }
    };
    solids.iter().any(fills).then_some(top)
}

/// Whether a triangle, seen from above, covers a point.
fn covers(triangle: &[Vec3; 3], point: Vec2) -> bool {
    let corner = |index: usize| (triangle[index % 3].xz() - point).cast::<f64>();
    let turns = [0, 1, 2].map(|index| corner(index).perp(&corner(index + 1)));
    turns.iter().all(|&it| it >= 0.0) || turns.iter().all(|&it| it <= 0.0)
}
