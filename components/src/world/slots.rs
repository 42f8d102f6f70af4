//! Handing out entity handles, and what every entity has.

use std::ops::{BitOr, Index, IndexMut};

use crate::schema::ShapeId;
use crate::storage::{Bits, Word};
use crate::{Entity, Result, World, WorldErrorKind};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Flags(pub u16);

impl Flags {
    // The entity's own switches. Snapshots hold these four bits as they are.
    pub const HIDDEN: Self = Self(1);
    pub const PAUSED: Self = Self(2);
    pub const DISABLED: Self = Self(4);
    pub const TICKS_WHILE_PAUSED: Self = Self(8);
    pub const OWN: Self = Self(15);

    pub const HAS_TAGS: Self = Self(1 << 9);
    pub const HAS_HANDLERS: Self = Self(1 << 10);
    pub const HAS_DISABLED: Self = Self(1 << 11);
    /// It has had a parent, a child or an attachment.
    pub const IN_TREE: Self = Self(1 << 12);
    /// It has been the target of a ref.
    pub const REFERENCED: Self = Self(1 << 13);
    /// It is dead, and its end hooks have yet to start.
    pub const DYING: Self = Self(1 << 14);
    /// It is dead, and its end hooks are running.
    pub const ENDING: Self = Self(1 << 15);

    /// The flags saying that these switches are on here or on an ancestor.
    #[inline]
    pub const fn effective(self) -> Self {
        Self((self.0 & Self::OWN.0) << 4)
    }

    /// The own and effective switches alone.
    pub fn switches(self) -> Self {
        Self(self.0 & (Self::OWN.0 | Self::OWN.effective().0))
    }

    pub fn without_switches(self) -> Self {
        Self(self.0 ^ self.switches().0)
    }

    #[inline]
    pub fn any(self, of: Self) -> bool {
        self.0 & of.0 != 0
    }

    #[inline]
    pub fn set(&mut self, flags: Self, on: bool) {
        self.0 = if on { self.0 | flags.0 } else { self.0 & !flags.0 };
    }

    /// These flags with the effective switches worked out under a parent.
    pub fn under(self, parent: Self) -> Self {
        let inherited = Self::OWN.effective().0;
        Self(self.0 & !inherited | self.effective().0 | parent.0 & inherited)
    }

    /// Whether the entity ticks.
    #[inline]
    pub fn is_active(self, game_paused: bool) -> bool {
        !self.any((Self::PAUSED | Self::DISABLED).effective())
            && (!game_paused || self.any(Self::TICKS_WHILE_PAUSED.effective()))
    }
}

impl BitOr for Flags {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Slot {
    /// How many entities were spawned before this one.
    pub order: u64,
    pub shape: ShapeId,
    pub flags: Flags,
}

const VACANT: Slot = Slot { order: 0, shape: ShapeId::EMPTY, flags: Flags(0) };
/// Marks a generation whose entity is not alive.
pub(crate) const DEAD: u32 = !Entity::MAX_GENERATION;

#[derive(Default)]
pub(crate) struct Slots {
    /// Each index's latest generation, with `DEAD` set unless it is alive.
    generations: Vec<u32>,
    slots: Vec<Slot>,
    alive: Bits,
    len: usize,
    free: Bits,
    /// No word of `free` below this one has a member.
    first_free_word: usize,
    pub next_order: u64,
}

impl Slots {
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn alive(&self) -> &Bits {
        &self.alive
    }

    /// The latest generation of each index, in the bits under `Entity::MAX_GENERATION`.
    #[inline]
    pub fn generations(&self) -> &[u32] {
        &self.generations
    }

    #[inline(always)]
    pub fn is_alive(&self, entity: Entity) -> bool {
        self.generations.get(entity.index() as usize) == Some(&entity.generation())
    }

    #[inline(always)]
    pub fn is_readable(&self, entity: Entity) -> bool {
        self.is_alive(entity) || self.is_dead_and(entity, Flags::ENDING)
    }

    #[cold]
    pub fn is_dead_and(&self, entity: Entity, flag: Flags) -> bool {
        self.generations.get(entity.index() as usize) == Some(&(entity.generation() | DEAD))
            && self[entity.index()].flags.any(flag)
    }

    /// The latest entity to have had an index.
    #[inline]
    pub fn entity(&self, index: u32) -> Entity {
        Entity::new(index, self.generations[index as usize])
    }

    #[inline]
    pub fn living(&self, index: u32) -> Option<Entity> {
        let generation = *self.generations.get(index as usize)?;
        (generation & DEAD == 0).then(|| Entity::new(index, generation))
    }

    /// The live entities by index.
    pub fn iter(&self) -> impl Iterator<Item = Entity> {
        self.alive.iter().map(|index| self.entity(index))
    }

    pub fn shapes_mut(&mut self) -> impl Iterator<Item = &mut ShapeId> {
        self.slots.iter_mut().map(|slot| &mut slot.shape)
    }

    /// Takes the lowest free index, so the next handle follows from which entities there are.
    #[inline(always)]
    pub fn allocate(&mut self, shape: ShapeId) -> Result<Entity> {
        let index = match self.free.word(self.first_free_word) {
            0 => self.next_free()?,
            word => self.first_free_word as u32 * 64 + word.trailing_zeros(),
        };
        self.free.remove(index);
        let generation = &mut self.generations[index as usize];
        *generation = (*generation & !DEAD) + 1;
        let entity = Entity::new(index, *generation);
        self.slots[index as usize] = Slot { order: self.next_order, shape, flags: Flags(0) };
        self.alive.insert(index);
        self.len += 1;
        self.next_order += 1;
        Ok(entity)
    }

    /// The lowest free index of a later word, or else a new one.
    #[inline(never)]
    fn next_free(&mut self) -> Result<u32> {
        let index = self.free.first_from(self.first_free_word).unwrap_or(self.slots.len() as u32);
        if index >= World::MAX_ENTITIES {
            return Err(full());
        }
        if index as usize == self.slots.len() {
            self.generations.push(DEAD);
            self.slots.push(VACANT);
        }
        self.first_free_word = index as usize / 64;
        Ok(index)
    }

    /// The indices that `allocate` would give next, as far as they share a word.
    pub fn next_vacancies(&mut self) -> Option<Word> {
        let len = self.slots.len();
        let first = self.free.first_from(self.first_free_word);
        let word = first.map_or(len, |first| first as usize) / 64;
        self.first_free_word = word;
        let bits = if first.is_some() { self.free.word(word) } else { !0 << (len % 64) };
        (word * 64 < World::MAX_ENTITIES as usize).then_some(Word { word, bits })
    }

    /// Takes the first few of [`next_vacancies`](Self::next_vacancies).
    pub fn allocate_word(&mut self, taken: Word, shape: ShapeId, entities: &mut Vec<Entity>) {
        if taken.bits == 0 {
            return;
        }
        let (first, reach) = (taken.word * 64, 64 - taken.bits.leading_zeros() as usize);
        if self.slots.len() < first + reach {
            self.generations.resize(first + reach, DEAD);
            self.slots.resize(first + reach, VACANT);
        }
        self.free.remove_word(taken);
        self.alive.insert_word(taken);
        let count = u64::from(taken.bits.count_ones());
        let all = self.generations[first..].iter_mut().zip(&mut self.slots[first..first + reach]);
        let mut order = self.next_order;
        let revive = |(bit, (generation, slot)): (usize, (&mut u32, &mut Slot))| {
            *generation = (*generation & !DEAD) + 1;
            *slot = Slot { order, shape, flags: Flags(0) };
            order += 1;
            Entity::new((first + bit) as u32, *generation)
        };
        if taken.bits == !0 {
            entities.extend(all.enumerate().map(revive));
        } else {
            entities
                .extend(all.enumerate().filter(|(bit, _)| taken.bits >> bit & 1 != 0).map(revive));
        }
        self.len += count as usize;
        self.next_order += count;
    }

    /// Makes the handle stale. The index stays taken until [`release`](Self::release).
    #[inline(always)]
    pub fn kill(&mut self, index: u32) {
        self.generations[index as usize] |= DEAD;
        self.alive.remove(index);
        self.len -= 1;
    }

    #[inline(always)]
    pub fn release(&mut self, index: u32) {
        self.slots[index as usize] = VACANT;
        // An index that has used up its generations is retired.
        if self.generations[index as usize] != u32::MAX {
            self.free.insert(index);
            self.first_free_word = self.first_free_word.min(index as usize / 64);
        }
    }

    /// Gives an index the generation, dead or alive, that it has in a checkpoint.
    pub fn put(&mut self, index: u32, generation: u32, order: u64, shape: ShapeId, flags: Flags) {
        let reach = self.slots.len().max(index as usize + 1);
        self.generations.resize(reach, DEAD);
        self.slots.resize(reach, VACANT);
        if self.living(index).is_some() {
            self.kill(index);
        }
        self.free.remove(index);
        self.generations[index as usize] = generation;
        if generation & DEAD != 0 {
            return self.release(index);
        }
        self.slots[index as usize] = Slot { order, shape, flags };
        self.alive.insert(index);
        self.len += 1;
    }

    /// Forgets the indices from `reach` on, which must be free.
    pub fn truncate(&mut self, reach: u32) {
        self.free.truncate(reach);
        self.generations.truncate(reach as usize);
        self.slots.truncate(reach as usize);
    }

    /// Appends an index from a snapshot, alive if it has an order.
    pub fn push_restored(&mut self, generation: u32, order: Option<u64>) -> u32 {
        let index = self.slots.len() as u32;
        self.slots.push(Slot { order: order.unwrap_or(0), ..VACANT });
        self.generations.push(generation);
        self.alive.insert(index);
        self.len += 1;
        if order.is_none() {
            self.kill(index);
            self.release(index);
        }
        index
    }
}

#[cold]
fn full() -> crate::Error {
    let limit = World::MAX_ENTITIES;
    WorldErrorKind::Full.error(format_args!("cannot spawn: a world holds at most {limit} entities"))
}

impl Index<u32> for Slots {
    type Output = Slot;

    #[inline]
    fn index(&self, index: u32) -> &Slot {
        &self.slots[index as usize]
    }
}

impl IndexMut<u32> for Slots {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut Slot {
        &mut self.slots[index as usize]
    }
}
