//! The cells and tiles that the ground is measured in.

use playhouse_math::nalgebra::Vector2;
use playhouse_math::{Aabb, Vec3, float, vec3};

use crate::NavSettings;

/// The cells along a side of a tile.
pub(crate) const TILE: i32 = 64;
/// How far from the origin anyone walks, in metres.
pub(crate) const FURTHEST: f32 = 1e5;

/// A place on the ground, as x and z in cells.
pub(crate) type Point = Vector2<f64>;
/// A tile's x and z, in tiles.
pub(crate) type TileAt = [i32; 2];

/// The settings in whole cells across and whole levels up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid {
    pub settings: NavSettings,
    /// The width of a cell, in metres.
    pub cell: f32,
    /// The height of a level, in metres.
    pub level: f32,
    /// The cells around a tile that are baked with it, so that its neighbours agree on their rims.
    pub border: i32,
    pub headroom: u16,
    pub climb: u16,
    /// The least Y of the normal of ground that is not too steep.
    pub flat_enough: f32,
}

impl Grid {
    pub fn new(settings: NavSettings) -> Self {
        let cell = settings.radius / f32::from(settings.detail);
        // rerecast counts headroom in a byte.
        let level = (cell / 3.0).min(settings.height / 8.0).max(settings.height / 200.0);
        let headroom = (settings.height / level - 0.01).ceil() as u16;
        Self {
            settings,
            cell,
            level,
            border: i32::from(settings.detail) + 3,
            headroom,
            climb: ((settings.step_height / level + 0.01) as u16).min(headroom - 1),
            flat_enough: float::cos(settings.max_slope) - 1e-4,
        }
    }

    pub fn point(&self, at: Vec3) -> Point {
        Point::new(at.x.into(), at.z.into()) / f64::from(self.cell)
    }

    pub fn position(&self, point: Point, level: i32) -> Vec3 {
        let metres = point * f64::from(self.cell);
        vec3(metres.x as f32, level as f32 * self.level, metres.y as f32)
    }

    /// The tiles that come within `margin` metres of `bounds`.
    pub fn tiles(&self, bounds: &Aabb, margin: f32) -> Tiles {
        let bounds = bounds.expanded(margin);
        let tile = |corner: Vec3| {
            let point = self.point(corner.map(|it| it.clamp(-2.0 * FURTHEST, 2.0 * FURTHEST)));
            [point.x, point.y].map(|it| (it / f64::from(TILE)).floor() as i32)
        };
        Tiles { min: tile(bounds.min), max: tile(bounds.max) }
    }

    /// The tiles whose bake sees something with these bounds.
    pub fn tiles_touched(&self, bounds: &Aabb) -> Tiles {
        self.tiles(bounds, (self.border + 1) as f32 * self.cell)
    }
}

/// A rectangle of tiles, with both ends included.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tiles {
    pub min: TileAt,
    pub max: TileAt,
}

impl Tiles {
    pub fn count(&self) -> u64 {
        [0, 1].map(|axis| u64::from(self.max[axis].abs_diff(self.min[axis])) + 1).iter().product()
    }

    pub fn contains(&self, tile: TileAt) -> bool {
        (0..2).all(|axis| (self.min[axis]..=self.max[axis]).contains(&tile[axis]))
    }

    pub fn iter(self) -> impl Iterator<Item = TileAt> {
        (self.min[0]..=self.max[0])
            .flat_map(move |x| (self.min[1]..=self.max[1]).map(move |z| [x, z]))
    }
}
