//! The world matrices of all entities, kept up to date in bulk.

use std::fmt;

use playhouse_math::{Mat4, Transform};

use super::transforms::{Placer, last_column, multiply};
use super::{Bond, Identity, State, Tree};
use crate::storage::ones;
use crate::{Entity, World};

static IDENTITY: Mat4 =
    Mat4::new(1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0);

/// A cache of every entity's world matrix, for a renderer or a physics engine to own.
///
/// An update recomputes only what moved since the last one, however long ago that was, and changes
/// nothing in the world.
///
/// ```
/// use playhouse_components::{WorldMatrices, prelude::*};
///
/// let mut world = World::new();
/// let car = world.spawn(pos(1.0, 0.0, 0.0))?.id();
/// let cabin = world.spawn_child(car, pos(0.0, 2.0, 0.0))?.id();
/// world.spawn(pos(9.0, 0.0, 0.0))?;
/// let mut matrices = WorldMatrices::new();
/// matrices.update(&world);
///
/// world.transform_mut(car)?.position.x = 5.0;
/// matrices.update(&world);
/// assert_eq!(matrices.changed(), [car, cabin]);
/// assert_eq!(*matrices.get(cabin), pos(5.0, 2.0, 0.0).matrix());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Default)]
pub struct WorldMatrices {
    world: Option<Identity>,
    seen: u64,
    /// By entity index, with the generation that each is for.
    matrices: Vec<Mat4>,
    generations: Vec<u32>,
    changed: Vec<Entity>,
    /// Scratch bits: the entities to recompute, and those known to have none of them above.
    stale: Vec<u64>,
    clear_above: Vec<u64>,
}

#[inline]
fn has(bits: &[u64], index: u32) -> bool {
    bits[index as usize / 64] >> (index % 64) & 1 != 0
}

/// Recomputes an entity whose parent's matrix may not be cached. Returns whether its axes changed.
#[inline(never)]
fn place_alone(
    matrices: &mut [Mat4],
    generations: &[u32],
    placer: &Placer<'_>,
    entity: Entity,
) -> bool {
    let matrix = match placer.step(entity.index()) {
        (local, None) => local.matrix(),
        (local, Some(above)) => {
            multiply(look_up(matrices, generations, placer.entity(above)), &local)
        }
    };
    let at = entity.index() as usize;
    let has_turned = generations[at] != entity.generation() || !same_axes(&matrix, &matrices[at]);
    matrices[at] = matrix;
    has_turned
}

#[inline]
fn same_axes(a: &Mat4, b: &Mat4) -> bool {
    let pairs = a.as_slice()[..12].iter().zip(b.as_slice());
    pairs.fold(0, |differ, (a, b)| differ | a.to_bits() ^ b.to_bits()) == 0
}

impl WorldMatrices {
    /// An empty cache.
    pub fn new() -> Self {
        Self::default()
    }

    /// Catches up with the world. After a restore, or for another world, everything has changed.
    pub fn update(&mut self, world: &World) {
        let state = &world.state;
        if self.world.replace(state.identity) != Some(state.identity) {
            self.seen = 0;
            self.generations.clear();
        }
        let since = std::mem::replace(&mut self.seen, world.advance_clock(1));
        let len = state.slots.generations().len();
        self.matrices.resize(len, IDENTITY);
        self.generations.resize(len, 0);
        self.changed.clear();

        let history = state.stores.of::<Transform>().and_then(|store| store.history.as_ref());
        self.stale.clear();
        self.stale.extend((0..len.div_ceil(64)).map(|word| {
            let alive = state.slots.alive().word(word);
            let moved = history.map_or(0, |history| history.changed.newer(word, alive, since));
            moved | state.reparented.newer(word, alive, since)
        }));
        self.clear_above.clear();
        self.clear_above.resize(self.stale.len(), 0);

        let placer = Placer::new(state);
        for word in 0..self.stale.len() {
            for top in ones(self.stale[word]).map(|bit| (word * 64 + bit) as u32) {
                if !self.is_covered(&state.tree, top) {
                    self.recompute(state, &placer, top);
                }
            }
        }
    }

    /// Recomputes a subtree, parents first. Its axes are kept for as long as none is seen to change.
    #[inline(never)]
    fn recompute(&mut self, state: &State, placer: &Placer<'_>, top: u32) {
        let (tree, stale) = (&state.tree, &self.stale[..]);
        let (matrices, generations) = (&mut self.matrices[..], &mut self.generations[..]);
        let (mut next, mut has_turned) = (Some(top), false);
        while let Some(index) = next {
            next = tree.after(index, top);
            let Some(entity) = state.slots.living(index) else { continue };
            self.changed.push(entity);
            let at = index as usize;
            let parent =
                tree.parent(index).filter(|_| index != top && tree.bond(index) == Bond::Child);
            if let Some(parent) = parent {
                let (above, local) = (&matrices[parent as usize], placer.own(index));
                if !has_turned && !has(stale, index) {
                    matrices[at].data.0[3] = last_column(above, local);
                    continue;
                }
                matrices[at] = multiply(above, local);
                has_turned = true;
            } else {
                has_turned |= place_alone(matrices, generations, placer, entity);
            }
            generations[at] = entity.generation();
        }
    }

    /// Whether a stale ancestor's pass will reach this entity. What the walk learns is marked on the
    /// way, so that no path is walked twice.
    #[inline]
    fn is_covered(&mut self, tree: &Tree, index: u32) -> bool {
        let Some(parent) = tree.parent(index) else { return false };
        let known =
            tree.lineage(parent).find(|&at| has(&self.stale, at) || has(&self.clear_above, at));
        let covered = known.is_some_and(|at| has(&self.stale, at));
        let marks = if covered { &mut self.stale } else { &mut self.clear_above };
        for at in tree.lineage(parent).take_while(|&at| Some(at) != known) {
            marks[at as usize / 64] |= 1 << (at % 64);
        }
        covered
    }

    /// The live entities whose matrices the last update recomputed, parents before their children.
    pub fn changed(&self) -> &[Entity] {
        &self.changed
    }

    /// A live entity's matrix as of the last update: the identity if it had no place then.
    #[inline]
    pub fn get(&self, entity: Entity) -> &Mat4 {
        look_up(&self.matrices, &self.generations, entity)
    }
}

#[inline]
fn look_up<'a>(matrices: &'a [Mat4], generations: &[u32], entity: Entity) -> &'a Mat4 {
    let index = entity.index() as usize;
    if generations.get(index) == Some(&entity.generation()) { &matrices[index] } else { &IDENTITY }
}

impl fmt::Debug for WorldMatrices {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WorldMatrices")
            .field("changed", &self.changed.len())
            .finish_non_exhaustive()
    }
}
