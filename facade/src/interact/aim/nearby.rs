//! Finding the `Usable`s around a point, without visiting the rest.

use std::collections::{BTreeMap, BTreeSet};

use playhouse_components::{Change, Entity, Watcher, World, WorldMatrices};
use playhouse_math::{MatrixExt, Vec3};

use crate::interact::usable::Usable;

/// The width of a cell, in metres.
const CELL: f32 = 4.0;

type Cell = [i32; 3];

fn cell_of(point: Vec3) -> Cell {
    point.map(|along| (along / CELL).floor() as i32).into()
}

/// A cache of where the points of `Usable`s are.
#[derive(Default)]
pub(in crate::interact) struct Nearby {
    usables: Watcher<Usable>,
    matrices: WorldMatrices,
    cells: BTreeMap<Entity, Cell>,
    by_cell: BTreeSet<(Cell, Entity)>,
}

pub(super) fn point_of(world: &World, entity: Entity) -> Option<Vec3> {
    Some(world.world_matrix(entity).ok()?.apply_to_point(world.try_get::<Usable>(entity)?.point))
}

pub(super) fn refresh(world: &mut World) {
    let Some(mut it) = world
        .remove_resource::<Nearby>()
        .or_else(|| (world.count::<Usable>() > 0).then(Nearby::default))
    else {
        return;
    };
    let mut stale = Vec::new();
    it.usables.poll(world, |change| {
        let (Change::Added(entity, _) | Change::Changed(entity, _) | Change::Removed(entity)) =
            change;
        stale.push(entity);
    });
    it.matrices.update(world);
    stale.extend(it.matrices.changed().iter().filter(|&&entity| world.has::<Usable>(entity)));
    for entity in stale {
        if let Some(old) = it.cells.remove(&entity) {
            it.by_cell.remove(&(old, entity));
        }
        if let Some(cell) = point_of(world, entity).map(cell_of) {
            it.cells.insert(entity, cell);
            it.by_cell.insert((cell, entity));
        }
    }
    world.insert_resource(it);
}

/// Every `Usable` whose point is within `radius`, and some more.
pub(super) fn around(world: &World, center: Vec3, radius: f32) -> Vec<Entity> {
    let Some(it) = world.try_resource::<Nearby>() else { return Vec::new() };
    let across = 2.0 * radius / CELL + 2.0;
    if across * across * across >= it.cells.len() as f32 {
        return it.cells.keys().copied().collect();
    }
    let [low, high] = [-radius, radius].map(|offset| cell_of(center.add_scalar(offset)));
    let Some(first) = Entity::from_bits(1 << 32) else { return Vec::new() };
    let mut found = Vec::new();
    for x in low[0]..=high[0] {
        for y in low[1]..=high[1] {
            let row = it.by_cell.range(([x, y, low[2]], first)..);
            found.extend(row.take_while(|(cell, _)| *cell <= [x, y, high[2]]).map(|it| it.1));
        }
    }
    found
}
