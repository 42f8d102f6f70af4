//! The mesh: a level, and the tiles that have been baked from it.

use std::collections::BTreeMap;
use std::fmt::{self, Debug};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use playhouse_math::Vec3;

use crate::bake::bake;
use crate::error::near;
use crate::grid::{FURTHEST, Grid, TileAt};
use crate::level::{Changed, Level, Shape};
use crate::tile::{Tile, along};
use crate::{Gate, Link, NavError, NavQuery, NavSettings, Passage, Path, Solid};

/// How far from the origin a solid or a gate may reach, in metres.
const LARGEST: f32 = 1e8;

/// What the caller names its solids, gates and links by: an integer, an entity or an enum.
pub trait NavId: Copy + Ord + Debug {}

impl<T: Copy + Ord + Debug> NavId for T {}

/// Where walkers of one size can stand in a level, and the ways between those places.
///
/// It is baked tile by tile as queries need it, and a change forgets only the tiles that it
/// touches. Answers depend on what the mesh holds now, and never on the order of changes or on
/// what has been baked, so it need not be saved: insert the same things again.
pub struct NavMesh<Id> {
    pub(crate) grid: Grid,
    pub(crate) level: Level<Id>,
    tiles: Mutex<BTreeMap<TileAt, Arc<Tile<Id>>>>,
    bakes: AtomicU64,
}

impl<Id: NavId> NavMesh<Id> {
    /// An empty mesh.
    ///
    /// # Errors
    /// If a setting is out of range.
    pub fn new(settings: NavSettings) -> Result<Self, NavError> {
        settings.check()?;
        let (tiles, bakes) = Default::default();
        Ok(Self { grid: Grid::new(settings), level: Level::new(), tiles, bakes })
    }

    /// Who it is for.
    pub fn settings(&self) -> &NavSettings {
        &self.grid.settings
    }

    /// Adds a solid, in place of whatever had this id. An equal one changes nothing.
    ///
    /// # Errors
    /// If a corner is not finite, or is more than 10⁸ m away.
    pub fn insert_solid(&mut self, id: Id, solid: Solid) -> Result<(), NavError> {
        let mut corners = solid.triangles.iter().flatten();
        corners.try_for_each(|&it| near(format_args!("a corner of solid {id:?}"), it, LARGEST))?;
        self.replace(id, Some(Shape::Solid(solid)));
        Ok(())
    }

    /// Adds a gate, in place of whatever had this id. An equal one changes nothing.
    ///
    /// # Errors
    /// If a number is not finite, or is above 10⁸.
    pub fn insert_gate(&mut self, id: Id, gate: Gate) -> Result<(), NavError> {
        for (half, place) in &gate.boxes {
            near(format_args!("the size of gate {id:?}"), *half, LARGEST)?;
            near(format_args!("the position of gate {id:?}"), place.position, LARGEST)?;
            near(format_args!("the rotation of gate {id:?}"), place.rotation * Vec3::x(), 2.0)?;
        }
        self.replace(id, Some(Shape::Gate(gate)));
        Ok(())
    }

    /// Adds a link, in place of whatever had this id. Links need no baking.
    ///
    /// # Errors
    /// If an end is not finite, or is more than 100 km away.
    pub fn insert_link(&mut self, id: Id, link: Link) -> Result<(), NavError> {
        near(format_args!("the start of link {id:?}"), link.from, FURTHEST)?;
        near(format_args!("the end of link {id:?}"), link.to, FURTHEST)?;
        self.replace(id, Some(Shape::Link(link)));
        Ok(())
    }

    /// Removes the solid, gate or link with this id, and says whether there was one.
    pub fn remove(&mut self, id: Id) -> bool {
        self.replace(id, None)
    }

    fn replace(&mut self, id: Id, shape: Option<Shape>) -> bool {
        if self.level.shapes.get(&id) == shape.as_ref() {
            return shape.is_some();
        }
        let mut changed = Changed::default();
        let existed = self.level.remove(id, &self.grid, &mut changed);
        if let Some(shape) = shape {
            self.level.add(id, shape, &self.grid, &mut changed);
        }
        let mut tiles = self.tiles();
        changed.tiles.iter().for_each(|at| drop(tiles.remove(at)));
        if !changed.stretches.is_empty() {
            tiles.retain(|&at, _| !changed.stretches.iter().any(|it| it.contains(at)));
        }
        existed
    }

    /// Bakes now what queries would otherwise bake as they go, such as behind a loading screen.
    /// Tiles with nothing but very large triangles are still left until they are needed.
    pub fn bake(&self) {
        self.level.detailed_tiles().for_each(|at| drop(self.tile(at)));
    }

    /// How many times a tile has been baked, which shows what changes have cost.
    pub fn tiles_baked(&self) -> u64 {
        self.bakes.load(Ordering::Relaxed)
    }

    /// Asks questions, with the passage that `passage` gives to each gate and link.
    pub fn query<'a>(&'a self, passage: impl Fn(Id) -> Passage + 'a) -> NavQuery<'a, Id> {
        NavQuery::new(self, Box::new(passage))
    }

    /// [`NavQuery::path`], with every gate and link open.
    ///
    /// # Errors
    /// As [`NavQuery::path`].
    pub fn path(&self, from: Vec3, to: Vec3) -> Result<Path<Id>, NavError> {
        self.query(|_| Passage::Open).path(from, to)
    }

    /// Gives `line` the ends of each edge of the tiles that are baked, for drawing, with the gates
    /// that cover the ground there.
    pub fn outlines(&self, mut line: impl FnMut(Vec3, Vec3, &[Id])) {
        /// The most cells in one line along uneven ground.
        const STRIDE: usize = 4;
        let tiles: Vec<_> = self.tiles().values().cloned().collect();
        for area in tiles.iter().flat_map(|tile| &tile.areas) {
            for side in 0..4 {
                let (start, end) = (area.min[along(side)], area.max[along(side)]);
                let stride = if area.levels.len() == 1 { (end - start) as usize } else { STRIDE };
                let at = |cell: i32| {
                    let point = area.on_side(side, cell.min(end).into());
                    self.grid.position(point, area.level(point))
                };
                for cell in (start..end).step_by(stride) {
                    line(at(cell), at(cell + stride as i32), &area.gates);
                }
            }
        }
    }

    pub(crate) fn tile(&self, at: TileAt) -> Arc<Tile<Id>> {
        if let Some(tile) = self.tiles().get(&at) {
            return tile.clone();
        }
        // Other threads go on meanwhile. One that bakes this tile too gets the same result.
        let tile = Arc::new(bake(&self.level, &self.grid, at));
        self.bakes.fetch_add(1, Ordering::Relaxed);
        self.tiles().entry(at).or_insert(tile).clone()
    }

    fn tiles(&self) -> MutexGuard<'_, BTreeMap<TileAt, Arc<Tile<Id>>>> {
        self.tiles.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<Id> Debug for NavMesh<Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NavMesh").field("settings", &self.grid.settings).finish_non_exhaustive()
    }
}
