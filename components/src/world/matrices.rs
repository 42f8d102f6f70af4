//! The world matrices of all entities, kept up to date in bulk.

use std::fmt;

use playhouse_math::{Mat4, Transform};

use super::transforms::{Placer, last_column, multiply};
use super::{Bond, Identity, State, Tree};
use crate::storage::{Bits, Stamps, Word, ones};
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
    /// The entities that have moved or got another parent, and those that `changed` was made from,
    /// with how many had then been spawned and were alive.
    moved: Vec<Word>,
    listed_for: Vec<Word>,
    population: Option<(u64, usize)>,
    /// Scratch bits: the entities to recompute, those known to have none of them above, and those
    /// whose axes have changed. Clearing each takes no longer than setting it did.
    stale: Bits,
    clear_above: Bits,
    turned: Vec<u64>,
}

#[inline]
fn has(bits: &[u64], index: u32) -> bool {
    bits[index as usize / 64] >> (index % 64) & 1 != 0
}

#[inline(never)]
fn attachment_matrix(matrices: &[Mat4], placer: Placer<'_>, index: u32) -> Mat4 {
    match placer.step(index) {
        (local, None) => local.matrix(),
        (local, Some(above)) => multiply(&matrices[above as usize], &local),
    }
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

    /// Catches up with the world. After a restore, or for another world, everything has changed;
    /// after a rewind, only what that put back.
    pub fn update(&mut self, world: &World) {
        let state = &world.state;
        if self.world.replace(state.identity) != Some(state.identity) {
            self.seen = 0;
            self.generations.clear();
            self.population = None;
        }
        let history = state.stores.of::<Transform>().and_then(|store| store.history.as_ref());
        let moved = history.map_or(&state.reparented, |history| &history.changed);
        let (stamps, since) = ([moved, &state.reparented, &state.undone], self.seen);
        if !stamps.iter().any(|stamps| stamps.any_newer(since)) {
            self.changed.clear();
            self.population = None;
            return;
        }
        self.seen = world.advance_clock(1);
        let len = state.slots.generations().len();
        self.matrices.resize(len, IDENTITY);
        self.generations.resize(len, 0);

        let mut any_reparented = false;
        self.stale.clear();
        self.stale.make_room(len / 64);
        self.moved.clear();
        for word in Stamps::words_newer_in(&stamps, since) {
            let (alive, undone) =
                (state.slots.alive().word(word), state.undone.newer(word, !0, since));
            // A matrix that was kept for an undone entity is not that of the next with its handle.
            for at in ones(undone).map(|bit| word * 64 + bit).take_while(|&at| at < len) {
                self.generations[at] = 0;
            }
            let reparented = state.reparented.newer(word, alive, since) | undone & alive;
            any_reparented |= reparented | undone != 0;
            let bits = reparented | moved.newer(word, alive, since);
            if bits != 0 {
                self.stale.insert_word(Word { word, bits });
                self.moved.push(Word { word, bits });
            }
        }

        // In a steady frame the same things move in the same tree, so the last list stands.
        let population = (state.slots.next_order, state.slots.len());
        let is_same_population = self.population.replace(population) == Some(population);
        if any_reparented || !is_same_population || self.moved != self.listed_for {
            self.listed_for.clone_from(&self.moved);
            self.list_changed(state);
        }
        self.turned.resize(len.div_ceil(64), 0);
        self.recompute(state);
        if self.changed.len() < self.turned.len() {
            self.changed.iter().for_each(|it| self.turned[it.index() as usize / 64] = 0);
        } else {
            self.turned.fill(0);
        }
    }

    /// Lists what is stale and all under it, parents first.
    fn list_changed(&mut self, state: &State) {
        let (tree, slots) = (&state.tree, &state.slots);
        self.changed.clear();
        self.clear_above.clear();
        for at in 0..self.moved.len() {
            for top in self.moved[at].indices() {
                if self.is_covered(tree, top) {
                    continue;
                }
                // A root that never had a place has no entry, and an attachment looks two up.
                for above in tree.lineage(top).skip(1).take(2).map(|at| slots.entity(at)) {
                    let at = above.index() as usize;
                    if self.generations[at] != above.generation() {
                        (self.generations[at], self.matrices[at]) = (above.generation(), IDENTITY);
                    }
                }
                let mut next = Some(top);
                while let Some(index) = next {
                    next = tree.after(index, top);
                    if let Some(entity) = slots.living(index) {
                        self.changed.push(entity);
                    }
                }
            }
        }
    }

    /// Works through the list. Under something that moved without turning, only positions change.
    #[inline(never)]
    fn recompute(&mut self, state: &State) {
        let (placer, tree) = (Placer::new(state), &state.tree);
        let (matrices, generations) = (&mut self.matrices[..], &mut self.generations[..]);
        let (stale, turned) = (self.stale.words(), &mut self.turned[..]);
        for entity in &self.changed {
            let (index, at) = (entity.index(), entity.index() as usize);
            let mut replace = |matrices: &mut [Mat4], matrix: Mat4| {
                let is_new = std::mem::replace(&mut generations[at], entity.generation())
                    != entity.generation();
                let has_turned = is_new || !same_axes(&matrix, &matrices[at]);
                matrices[at] = matrix;
                has_turned
            };
            let has_turned = match tree.parent(index) {
                None => replace(matrices, placer.own(index).matrix()),
                Some(_) if tree.bond(index) == Bond::Attachment => {
                    let matrix = attachment_matrix(matrices, placer, index);
                    replace(matrices, matrix)
                }
                Some(parent) if has(turned, parent) || has(stale, index) => {
                    matrices[at] = multiply(&matrices[parent as usize], placer.own(index));
                    generations[at] = entity.generation();
                    true
                }
                Some(parent) => {
                    matrices[at].data.0[3] =
                        last_column(&matrices[parent as usize], placer.own(index));
                    false
                }
            };
            if has_turned {
                turned[at / 64] |= 1 << (at % 64);
            }
        }
    }

    /// Whether a stale ancestor's pass will reach this entity. What the walk learns is marked on the
    /// way, so that no path is walked twice.
    #[inline]
    fn is_covered(&mut self, tree: &Tree, index: u32) -> bool {
        let Some(parent) = tree.parent(index) else { return false };
        let known = tree
            .lineage(parent)
            .find(|&at| self.stale.contains(at) || self.clear_above.contains(at));
        let covered = known.is_some_and(|at| self.stale.contains(at));
        let marks = if covered { &mut self.stale } else { &mut self.clear_above };
        for at in tree.lineage(parent).take_while(|&at| Some(at) != known) {
            marks.insert(at);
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
        let index = entity.index() as usize;
        let is_cached = self.generations.get(index) == Some(&entity.generation());
        if is_cached { &self.matrices[index] } else { &IDENTITY }
    }
}

impl fmt::Debug for WorldMatrices {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WorldMatrices")
            .field("changed", &self.changed.len())
            .finish_non_exhaustive()
    }
}
