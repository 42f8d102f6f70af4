//! Finding the components of a type that are near a point, without visiting the rest.

use std::collections::{BTreeMap, BTreeSet};

use playhouse_components::{Change, Component, Entity, Watcher, World, WorldMatrices};
use playhouse_math::{Mat4, Vec3, vec3};

type Cell = [i32; 3];

/// Where a component is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Spot {
    pub point: Vec3,
    /// How far it reaches, in any unit. It is not negative.
    pub reach: f32,
}

impl Spot {
    pub fn at(point: Vec3) -> Self {
        Self { point, reach: 0.0 }
    }
}

/// The origin of a world matrix.
pub(crate) fn origin(matrix: &Mat4) -> Vec3 {
    matrix.column(3).xyz()
}

/// A point on the ground plan.
pub(crate) fn flat(point: Vec3) -> Vec3 {
    vec3(point.x, 0.0, point.z)
}

/// A grid of the objects with a `T`, with cells of `SIDE` metres. It is not saved, and catches up when
/// it is asked to.
pub(crate) struct Nearby<T, const SIDE: u8> {
    watcher: Watcher<T>,
    matrices: WorldMatrices,
    spots: BTreeMap<Entity, Spot>,
    /// `None` comes before every entity of a cell, and is only ever searched for.
    cells: BTreeMap<(Cell, Option<Entity>), Vec3>,
    /// The bits of each reach, which are in the same order as the reaches.
    reaches: BTreeSet<(u32, Entity)>,
}

impl<T: Component, const SIDE: u8> Default for Nearby<T, SIDE> {
    fn default() -> Self {
        let (watcher, matrices, spots, cells, reaches) = Default::default();
        Self { watcher, matrices, spots, cells, reaches }
    }
}

impl<T: Component, const SIDE: u8> Nearby<T, SIDE> {
    /// Asks `spot` about each `T` that may have changed or moved, and returns those objects in order,
    /// with any that have lost theirs. One with no spot is left out of the grid.
    pub fn catch_up(
        &mut self,
        world: &World,
        spot: impl Fn(Entity, &T, &Mat4) -> Option<Spot>,
    ) -> Vec<Entity> {
        let mut changed = Vec::new();
        self.watcher.poll(
            world,
            |(Change::Added(it, _) | Change::Changed(it, _) | Change::Removed(it))| {
                changed.push(it);
            },
        );
        self.matrices.update(world);
        changed.extend(self.matrices.changed().iter().filter(|&&it| world.has::<T>(it)));
        changed.sort();
        changed.dedup();
        for &object in &changed {
            let value = world.try_get::<T>(object).filter(|_| world.is_alive(object));
            self.set(
                object,
                value.and_then(|value| spot(object, value, self.matrices.get(object))),
            );
        }
        changed
    }

    /// The greatest reach.
    pub fn furthest(&self) -> f32 {
        self.reaches.last().map_or(0.0, |it| f32::from_bits(it.0))
    }

    /// Every object within `radius` of `center`, and any within the rounding of that, in no order.
    pub fn around(&self, center: Vec3, radius: f32) -> Vec<Entity> {
        let radius = radius + 1e-5 * (1.0 + radius + center.amax());
        let [low, high] = [-radius, radius].map(|offset| Self::cell_of(center.add_scalar(offset)));
        let (mut found, mut wanted) = (Vec::new(), Some(low));
        // Each search skips to the next cell that could matter, so a vast radius visits no empty ones.
        while let Some(from) = wanted.take() {
            for (&(cell, object), point) in self.cells.range((from, None)..) {
                if (0..3).any(|axis| !(low[axis]..=high[axis]).contains(&cell[axis])) {
                    wanted = next_within(cell, low, high);
                    break;
                }
                found.extend(object.filter(|_| point.metric_distance(&center) <= radius));
            }
        }
        found
    }

    fn cell_of(point: Vec3) -> Cell {
        point.map(|it| (it / f32::from(SIDE)).floor() as i32).into()
    }

    fn set(&mut self, object: Entity, new: Option<Spot>) {
        let old = match new {
            Some(spot) => self.spots.insert(object, spot),
            None => self.spots.remove(&object),
        };
        if old == new {
            return;
        }
        let key = |spot: Spot| (Self::cell_of(spot.point), Some(object));
        if let Some(left) = old.map(key).filter(|&it| Some(it) != new.map(key)) {
            self.cells.remove(&left);
        }
        self.cells.extend(new.map(|spot| (key(spot), spot.point)));
        let [old, new] = [old, new].map(|it| it.map(|spot| (spot.reach.abs().to_bits(), object)));
        if old != new {
            old.iter().for_each(|it| _ = self.reaches.remove(it));
            self.reaches.extend(new);
        }
    }
}

/// The first cell between two corners that comes after `cell`, which is not between them.
fn next_within([x, y, z]: Cell, low: Cell, high: Cell) -> Option<Cell> {
    let later = [
        [x, y, low[2]],
        [x, low[1], low[2]],
        [x, y.saturating_add(1), low[2]],
        [x.saturating_add(1), low[1], low[2]],
    ];
    let is_within = |cell: &Cell| (0..3).all(|axis| (low[axis]..=high[axis]).contains(&cell[axis]));
    later.into_iter().filter(|&cell| cell > [x, y, z] && is_within(&cell)).min()
}
