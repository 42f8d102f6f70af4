//! Finding the cells of a tile that can be stood on.

use std::ops::Range;

use playhouse_math::{Aabb, UP, Vec3, vec3};
use rerecast::{Aabb3d, AreaType, CompactHeightfield, Heightfield, HeightfieldBuilder};

use super::{SLACK, Seen};
use crate::grid::{Grid, Point, TILE, TileAt};
use crate::tile::SIDES;

/// The levels that a tile spans at most. rerecast counts them in 16 bits.
const MOST_LEVELS: f32 = 60_000.0;
/// The floors above one another that are kept. rerecast counts them in 6 bits.
const MOST_STOREYS: usize = 60;

/// The floors of a tile and its border.
pub(super) struct Voxels {
    field: CompactHeightfield,
    /// The cell and the level that the field starts at.
    first_cell: [i32; 2],
    first_level: i32,
}

/// One floor of one cell. Cells are counted from the corner of the border.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Floor {
    pub cell: [i32; 2],
    pub index: usize,
}

impl Voxels {
    /// `None` if nothing there can be walked on.
    pub fn new(solids: &[Seen<'_>], grid: &Grid, at: TileAt) -> Option<Self> {
        let triangles = || solids.iter().flat_map(|seen| &seen.triangles);
        let heights = triangles().filter(|it| it.1).flat_map(|it| it.0).map(|corner| corner.y);
        let first_level = (heights.reduce(f32::min)? / grid.level).floor().max(-1e9) as i32 - 2;
        let first_cell = at.map(|it| it * TILE - grid.border);
        let origin = grid.position(Point::from(first_cell.map(f64::from)), first_level);
        let origin = origin + UP * (SLACK * grid.level);

        let side = (TILE + 2 * grid.border) as f32 * grid.cell;
        let aabb =
            Aabb3d { min: [0.0; 3].into(), max: [side, MOST_LEVELS * grid.level, side].into() };
        let builder = HeightfieldBuilder { aabb, cell_size: grid.cell, cell_height: grid.level };
        let mut field = builder.build().ok()?;
        // Floors go in first, since one that came later would make a wall over it walkable.
        for (kind, area) in [(true, AreaType::DEFAULT_WALKABLE), (false, AreaType::NOT_WALKABLE)] {
            for (triangle, _) in triangles().filter(|it| it.1 == kind) {
                let corners = triangle.map(|corner| <[f32; 3]>::from(corner - origin).into());
                field.rasterize_triangle(corners, area, grid.climb).ok()?;
            }
        }
        field.filter_low_hanging_walkable_obstacles(grid.climb);
        field.filter_ledge_spans(grid.headroom, grid.climb);
        field.filter_walkable_low_height_spans(grid.headroom);
        drop_highest_storeys(&mut field);

        let field = field.into_compact(grid.headroom, grid.climb).ok()?;
        let mut voxels = Self { field, first_cell, first_level };
        voxels.field.erode_walkable_area(grid.settings.detail.into());
        solids.iter().for_each(|seen| voxels.clear_inside(seen, grid));
        Some(voxels)
    }

    /// Drops the floors inside a convex solid, of which the voxels hold only the skin.
    fn clear_inside(&mut self, Seen { solid, .. }: &Seen<'_>, grid: &Grid) {
        if solid.middle.is_none() {
            return;
        }
        let bounds = Aabb::from_points(solid.triangles.iter().flatten().copied());
        if bounds.size().y < grid.settings.height {
            return;
        }
        let planes = solid.triangles.iter().filter_map(|it| Some((it[0], solid.normal(it)?)));
        let planes: Vec<_> = planes.collect();
        for floor in self.floors(self.cells_near(&bounds, grid)).collect::<Vec<_>>() {
            let waist = self.position(floor, grid) + UP * (grid.settings.height / 2.0);
            if bounds.contains(waist) && planes.iter().all(|(on, out)| out.dot(&(waist - on)) < 0.0)
            {
                self.field.areas[floor.index] = AreaType::NOT_WALKABLE;
            }
        }
    }

    /// How many floors there are, counting those that cannot be stood on.
    pub fn len(&self) -> usize {
        self.field.spans.len()
    }

    /// The cells along each axis that `bounds` touches.
    pub fn cells_near(&self, bounds: &Aabb, grid: &Grid) -> [Range<i32>; 2] {
        let [min, max] = [bounds.min, bounds.max].map(|corner| grid.point(corner));
        [0, 1].map(|axis| {
            let cell = |at: f64| {
                (at - f64::from(self.first_cell[axis])).clamp(0.0, self.field.width.into()) as i32
            };
            cell(min[axis])..cell(max[axis] + 1.0)
        })
    }

    /// The floors of these cells that can be stood on, row by row.
    pub fn floors(&self, [xs, zs]: [Range<i32>; 2]) -> impl Iterator<Item = Floor> {
        let cells = zs.flat_map(move |z| xs.clone().map(move |x| [x, z]));
        let floors = cells.flat_map(|cell| {
            let column = self.field.cell_at(cell[0] as u16, cell[1] as u16);
            column.index_range().map(move |index| Floor { cell, index })
        });
        floors.filter(|floor| self.field.areas[floor.index].is_walkable())
    }

    /// The floor that one step out of a side leads to.
    pub fn beside(&self, floor: Floor, side: usize) -> Option<Floor> {
        let storey = self.field.spans[floor.index].con(side as u8)?;
        let cell = [0, 1].map(|axis| floor.cell[axis] + SIDES[side][axis]);
        let column = self.field.cell_at(cell[0] as u16, cell[1] as u16);
        let index = column.index() as usize + usize::from(storey);
        self.field.areas[index].is_walkable().then_some(Floor { cell, index })
    }

    /// A floor's cell, counted from the world's origin.
    pub fn cell(&self, floor: Floor) -> [i32; 2] {
        [0, 1].map(|axis| self.first_cell[axis] + floor.cell[axis])
    }

    pub fn level(&self, floor: Floor) -> i32 {
        self.first_level.saturating_add(self.field.spans[floor.index].y.into())
    }

    /// The middle of a floor.
    pub fn position(&self, floor: Floor, grid: &Grid) -> Vec3 {
        let corner = grid.position(Point::from(self.cell(floor).map(f64::from)), self.level(floor));
        corner + vec3(0.5, 0.0, 0.5) * grid.cell
    }
}

fn drop_highest_storeys(field: &mut Heightfield) {
    for column in 0..field.spans.len() {
        let (mut next, mut storeys) = (field.spans[column], 0);
        while let Some(key) = next {
            let span = field.span_mut(key);
            storeys += usize::from(span.area.is_walkable());
            if storeys > MOST_STOREYS {
                span.area = AreaType::NOT_WALKABLE;
            }
            next = span.next;
        }
    }
}
