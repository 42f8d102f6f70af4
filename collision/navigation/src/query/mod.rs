//! Questions to a mesh, for one walker's gates and links.

mod portal;
mod search;
mod straighten;
mod trace;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;

use playhouse_math::{Aabb, Vec3, VectorExt};

use self::portal::{AreaRef, Spot};
use crate::error::near;
use crate::grid::{FURTHEST, Point, TILE, TileAt};
use crate::{NavError, NavId, NavMesh, Path};

/// The most tiles that the nearest point is looked for in, in each direction.
const WIDEST_LOOK: f32 = 8.0;

/// How many cells a clear line may stray from the mesh, so that the legs of a path are still clear
/// once their ends are rounded.
const LEEWAY: f64 = 0.25;

/// Whether one query may pass a gate or take a link.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Passage {
    /// It is free.
    Open,
    /// It costs as much as walking this many metres more, like a door that must be opened.
    /// A path marks where it enters such a gate, and neither starts nor ends in one.
    /// A price that is not finite shuts it.
    Priced(f32),
    /// It cannot be passed.
    Shut,
}

impl Passage {
    /// Its price in metres, if it can be passed.
    fn price(self) -> Option<f64> {
        match self {
            Self::Open => Some(0.0),
            Self::Priced(price) if price.is_finite() => Some(price.max(0.0).into()),
            Self::Priced(_) | Self::Shut => None,
        }
    }
}

/// A mesh as one walker finds it, from [`NavMesh::query`]. It asks for the passage of a gate or a
/// link once, when it first meets it.
pub struct NavQuery<'a, Id> {
    mesh: &'a NavMesh<Id>,
    ask: Box<dyn Fn(Id) -> Passage + 'a>,
    passages: RefCell<BTreeMap<Id, Passage>>,
}

impl<'a, Id: NavId> NavQuery<'a, Id> {
    pub(crate) fn new(mesh: &'a NavMesh<Id>, ask: Box<dyn Fn(Id) -> Passage + 'a>) -> Self {
        Self { mesh, ask, passages: RefCell::default() }
    }

    /// The nearest place to stand within `distance` metres, outside gates that are not open.
    ///
    /// A point from a step below the ground to a little above a walker's middle counts as on it.
    /// Bad input finds nothing, and the search covers 8 tiles in each direction at most.
    pub fn nearest(&self, point: Vec3, distance: f32) -> Option<Vec3> {
        self.locate(point, distance).map(|spot| self.position(&spot))
    }

    /// A short way between the places to stand that are nearest to two points. If there is none,
    /// the path is not [complete](Path::complete).
    ///
    /// # Errors
    /// If a point is not finite or is over 100 km away, or there is nowhere to stand within 2 m of
    /// it (or 4 radii, if that is more).
    pub fn path(&self, from: Vec3, to: Vec3) -> Result<Path<Id>, NavError> {
        near("the start of a path", from, FURTHEST)?;
        near("the goal of a path", to, FURTHEST)?;
        let reach = (4.0 * self.mesh.settings().radius).max(2.0);
        let start = self.locate(from, reach).ok_or(NavError::StartOffMesh(from))?;
        let goal = self.locate(to, reach).ok_or(NavError::GoalOffMesh(to))?;
        let corridor = self.search(&start, &goal);
        Ok(Path { complete: corridor.complete, waypoints: self.straighten(start, corridor) })
    }

    /// Whether a straight walk leads from one point to the other, through open gates only.
    /// The start may be a radius off the mesh, as a walker that has been pushed is.
    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        let (grid, settings) = (&self.mesh.grid, self.mesh.settings());
        if near("", to, FURTHEST).is_err() {
            return false;
        }
        let Some(start) = self.locate(from, settings.radius) else { return false };
        let end = grid.point(to);
        let is_level = |area: &AreaRef<Id>| {
            (grid.position(end, area.level(end)).y - to.y).abs() <= settings.height / 2.0
        };
        self.trace(&start, end, is_level, &[], LEEWAY).is_some()
    }

    fn passage(&self, id: Id) -> Passage {
        let known = self.passages.borrow().get(&id).copied();
        known.unwrap_or_else(|| {
            let passage = (self.ask)(id);
            self.passages.borrow_mut().insert(id, passage);
            passage
        })
    }

    /// Whether each gate over an area is open or is one of those `paid` for.
    fn is_free(&self, area: &AreaRef<Id>, paid: &[Id]) -> bool {
        area.gates.iter().all(|gate| paid.contains(gate) || self.passage(*gate) == Passage::Open)
    }

    fn position(&self, spot: &Spot<Id>) -> Vec3 {
        self.mesh.grid.position(spot.at, spot.area.level(spot.at))
    }

    fn locate(&self, target: Vec3, distance: f32) -> Option<Spot<Id>> {
        if !target.is_finite() || target.amax() > FURTHEST || distance.is_nan() {
            return None;
        }
        let (grid, settings) = (&self.mesh.grid, self.mesh.settings());
        let distance = distance.clamp(0.0, WIDEST_LOOK * TILE as f32 * grid.cell);
        let (point, cell) = (grid.point(target), f64::from(grid.cell));
        let gap = |tile: TileAt| {
            let corner = Point::from(tile.map(|it| f64::from(it * TILE)));
            (point.sup(&corner).inf(&corner.add_scalar(TILE.into())) - point).norm() * cell
        };
        let tiles = grid.tiles(&Aabb::new(target, target), distance).iter();
        let mut tiles: Vec<_> = tiles.map(|tile| (gap(tile), tile)).collect();
        tiles.sort_by(|a, b| a.0.total_cmp(&b.0));

        let (mut best, mut least) = (None, f64::from(distance) + 1e-4);
        for (gap, at) in tiles {
            if gap >= least {
                break;
            }
            let tile = self.mesh.tile(at);
            for (index, area) in tile.areas.iter().enumerate() {
                let at = area.clamp(point);
                let level_away = (at - point).norm_squared() * cell * cell;
                // Most areas are too far away whatever their height, which is slow to read.
                if level_away > least * least * 1.000_001 {
                    continue;
                }
                let above = target.y - area.level(at) as f32 * grid.level;
                let step = settings.step_height.min(0.3 * settings.height) + grid.level;
                let off = f64::from((above - 0.6 * settings.height).max(-above - step).max(0.0));
                let away = (level_away + off * off).sqrt();
                if away < least {
                    let area = AreaRef::new(&tile, index);
                    if self.is_free(&area, &[]) {
                        (best, least) = (Some(Spot { area, at }), away);
                    }
                    if least == 0.0 {
                        return best;
                    }
                }
            }
        }
        best
    }
}

impl<Id> fmt::Debug for NavQuery<'_, Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NavQuery").field("mesh", &self.mesh).finish_non_exhaustive()
    }
}
