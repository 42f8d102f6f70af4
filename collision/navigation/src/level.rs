//! The solids, gates and links of a mesh, and which of them each tile sees.

use std::collections::{BTreeMap, BTreeSet};

use playhouse_math::Aabb;

use crate::grid::{Grid, TileAt, Tiles};
use crate::{Gate, Link, NavId, Solid};

/// A piece that covers more tiles than this is listed once, instead of under each tile.
const MOST_LISTINGS: u64 = 64;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Shape {
    Solid(Solid),
    Gate(Gate),
    Link(Link),
}

impl Shape {
    /// The tiles that each of its triangles, boxes or ends concerns.
    pub fn pieces(&self, grid: &Grid) -> Vec<Tiles> {
        match self {
            Self::Solid(solid) => solid
                .triangles
                .iter()
                .map(|&it| grid.tiles_touched(&Aabb::from_points(it)))
                .collect(),
            Self::Gate(gate) => gate.bounds().map(|it| grid.tiles_touched(&it)).collect(),
            Self::Link(link) => {
                [link.from, link.to].map(|end| grid.tiles(&Aabb::new(end, end), Link::REACH)).into()
            }
        }
    }
}

pub(crate) struct Level<Id> {
    pub shapes: BTreeMap<Id, Shape>,
    /// The small pieces of each shape, by tile.
    small: BTreeMap<TileAt, BTreeMap<Id, Vec<u32>>>,
    large: BTreeMap<Id, Vec<(u32, Tiles)>>,
    /// The shapes that are links, so that a search need not look for them in a level with none.
    pub links: BTreeSet<Id>,
}

/// The tiles that a change concerns.
#[derive(Default)]
pub(crate) struct Changed {
    pub tiles: BTreeSet<TileAt>,
    pub stretches: Vec<Tiles>,
}

impl<Id: NavId> Level<Id> {
    pub fn new() -> Self {
        let (shapes, small, large, links) = Default::default();
        Self { shapes, small, large, links }
    }

    /// Adds a shape under an id that has none.
    pub fn add(&mut self, id: Id, shape: Shape, grid: &Grid, changed: &mut Changed) {
        let is_link = matches!(shape, Shape::Link(_));
        for (piece, tiles) in (0..).zip(shape.pieces(grid)) {
            if tiles.count() > MOST_LISTINGS {
                self.large.entry(id).or_default().push((piece, tiles));
                changed.stretches.extend((!is_link).then_some(tiles));
                continue;
            }
            for tile in tiles.iter() {
                self.small.entry(tile).or_default().entry(id).or_default().push(piece);
                changed.tiles.extend((!is_link).then_some(tile));
            }
        }
        self.links.extend(is_link.then_some(id));
        self.shapes.insert(id, shape);
    }

    pub fn remove(&mut self, id: Id, grid: &Grid, changed: &mut Changed) -> bool {
        let Some(shape) = self.shapes.remove(&id) else { return false };
        let is_link = self.links.remove(&id);
        let large = self.large.remove(&id).into_iter().flatten();
        changed.stretches.extend(large.filter(|_| !is_link).map(|(_, tiles)| tiles));
        let small = shape.pieces(grid).into_iter().filter(|tiles| tiles.count() <= MOST_LISTINGS);
        for tile in small.flat_map(Tiles::iter) {
            if let Some(listed) = self.small.get_mut(&tile) {
                listed.remove(&id);
                if listed.is_empty() {
                    self.small.remove(&tile);
                }
            }
            changed.tiles.extend((!is_link).then_some(tile));
        }
        true
    }

    /// Each shape that a tile sees with the pieces that it sees, in order of id.
    pub fn at(&self, tile: TileAt) -> Vec<(Id, &Shape, Vec<u32>)> {
        let mut found = self.small.get(&tile).cloned().unwrap_or_default();
        for (&id, pieces) in &self.large {
            for &(piece, _) in pieces.iter().filter(|(_, tiles)| tiles.contains(tile)) {
                found.entry(id).or_default().push(piece);
            }
        }
        found.into_iter().map(|(id, pieces)| (id, &self.shapes[&id], pieces)).collect()
    }

    /// Each link with an end that may lie on a tile, in order of id.
    pub fn links_at(&self, tile: TileAt) -> Vec<(Id, Link)> {
        if self.links.is_empty() {
            return Vec::new();
        }
        let small = self.small.get(&tile).into_iter().flat_map(BTreeMap::keys);
        let large = self.large.iter().filter(|(_, ends)| ends.iter().any(|it| it.1.contains(tile)));
        let ids: BTreeSet<_> = small.chain(large.map(|it| it.0)).collect();
        let link = |id: &Id| match self.shapes[id] {
            Shape::Link(link) => Some((*id, link)),
            _ => None,
        };
        ids.into_iter().filter_map(link).collect()
    }

    /// The tiles that have a small piece. The others hold only large, plain things.
    pub fn detailed_tiles(&self) -> impl Iterator<Item = TileAt> {
        self.small.keys().copied()
    }
}
