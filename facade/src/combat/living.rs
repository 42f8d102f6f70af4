//! Where the objects with a `Health` are, so that a blast visits only those near it.

use std::collections::{BTreeMap, BTreeSet};

use playhouse_components::{Change, Entity, Watcher, World, WorldMatrices};
use playhouse_math::Vec3;
use playhouse_stats::Health;

/// The side of a cell, in metres.
const CELL: f32 = 4.0;

type Cell = [i32; 3];

fn cell_of(point: Vec3) -> Cell {
    point.map(|it| (it / CELL).floor() as i32).into()
}

/// A grid that catches up when it is asked. It is not saved, and a game with no blasts has none.
#[derive(Default)]
struct Living {
    healths: Watcher<Health>,
    matrices: WorldMatrices,
    homes: BTreeMap<Entity, Cell>,
    cells: BTreeMap<Cell, BTreeSet<Entity>>,
}

impl Living {
    fn catch_up(&mut self, world: &World) {
        let mut changed = Vec::new();
        self.healths.poll(world, |change| {
            if let Change::Added(object, _) | Change::Removed(object) = change {
                changed.push(object);
            }
        });
        self.matrices.update(world);
        changed.extend(self.matrices.changed().iter().filter(|&&it| world.has::<Health>(it)));
        for object in changed {
            let new = (world.is_alive(object) && world.has::<Health>(object))
                .then(|| cell_of(self.matrices.get(object).column(3).xyz()));
            let old = match new {
                Some(cell) => self.homes.insert(object, cell),
                None => self.homes.remove(&object),
            };
            if old == new {
                continue;
            }
            if let Some(old) = old
                && self.cells.get_mut(&old).is_some_and(|it| it.remove(&object) && it.is_empty())
            {
                self.cells.remove(&old);
            }
            if let Some(new) = new {
                self.cells.entry(new).or_default().insert(object);
            }
        }
    }

    fn around(&self, center: Vec3, radius: f32) -> Vec<Entity> {
        // The margin covers the rounding of the caller's own test.
        let reach = Vec3::repeat(radius + 1e-5 * (1.0 + radius + center.amax()));
        let (low, high) = (cell_of(center - reach), cell_of(center + reach));
        let side = |axis: usize| f64::from(high[axis]) - f64::from(low[axis]) + 1.0;
        if side(0) * side(1) > self.cells.len() as f64 || side(2) < 1.0 {
            return self.homes.keys().copied().collect();
        }
        let rows = (low[0]..=high[0]).flat_map(|x| (low[1]..=high[1]).map(move |y| (x, y)));
        rows.flat_map(|(x, y)| self.cells.range([x, y, low[2]]..=[x, y, high[2]]))
            .flat_map(|(_, objects)| objects.iter().copied())
            .collect()
    }
}

/// Every object with a `Health` within `radius` of `center`, and some further off, in any order.
pub(super) fn living_around(world: &mut World, center: Vec3, radius: f32) -> Vec<Entity> {
    let mut living = std::mem::take(world.resource_or_default::<Living>());
    living.catch_up(world);
    let found = living.around(center, radius);
    *world.resource_or_default() = living;
    found
}
