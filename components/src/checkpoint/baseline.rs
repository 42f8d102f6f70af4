//! What a world remembers of the checkpoint that it last matched.

use std::sync::{MutexGuard, PoisonError};

use super::{Record, SharedList};
use crate::World;
use crate::storage::{Bits, ComponentId, Word};
use crate::world::State;

#[derive(Default)]
pub(crate) struct Baseline {
    pub(super) records: SharedList<Record>,
    /// A reading of the clock from when the world matched them. Zero until it has matched any.
    pub(super) since: u64,
    /// The generations then, with how many entities had been spawned and were alive. Comparing
    /// these finds spawns and deaths at no cost to either.
    generations: Vec<u32>,
    population: (u64, usize),
    /// The indices whose tags, links or switches have changed since, or whose components may have
    /// without a stamp.
    edited: Bits,
}

impl State {
    pub(super) fn baseline(&self) -> MutexGuard<'_, Baseline> {
        self.baseline.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Notes a change to an entity's tags, links or switches, for the next checkpoint or rewind.
    #[inline]
    pub(crate) fn note_edit(&mut self, index: u32) {
        let baseline = self.baseline.get_mut().unwrap_or_else(PoisonError::into_inner);
        if baseline.since != 0 {
            baseline.edited.insert(index);
        }
    }
}

impl Baseline {
    /// The indices at which the world may differ from the records.
    pub(super) fn suspects(&self, world: &World) -> Bits {
        let (state, mut suspects) = (&world.state, self.edited.clone());
        if self.population != (state.slots.next_order, state.slots.len()) {
            for (word, now) in state.slots.generations().chunks(64).enumerate() {
                if self.generations.get(word * 64..word * 64 + now.len()) != Some(now) {
                    let differs =
                        |bit: usize| self.generations.get(word * 64 + bit) != Some(&now[bit]);
                    let bits =
                        (0..now.len()).rfold(0, |bits, bit| bits << 1 | u64::from(differs(bit)));
                    suspects.insert_word(Word { word, bits });
                }
            }
        }
        let mut add = |word: Word| _ = (word.bits != 0).then(|| suspects.insert_word(word));
        state.switched.each_newer(self.since, &mut add);
        for id in state.stores.ids().filter(|&id| world.is_saved(id)) {
            if let Some(history) = &state.stores[id].history {
                history.changed.each_newer(self.since, &mut add);
            }
        }
        each_unstamped(world, |index| _ = suspects.insert(index));
        // A stamp may be left on an index that a rewind has taken away again.
        suspects.truncate(state.slots.generations().len() as u32);
        suspects
    }

    /// Whether a component is certainly the one in the records.
    pub(super) fn still_holds(&self, state: &State, index: u32, id: ComponentId) -> bool {
        let store = &state.stores[id];
        store.contains(index)
            && store.history.as_ref().is_some_and(|it| it.changed.get(index) <= self.since)
    }

    /// Notes that the world now matches `records`, having left the old ones only at `changed`.
    pub(super) fn move_to(&mut self, world: &World, records: SharedList<Record>, changed: &Bits) {
        let slots = &world.state.slots;
        self.generations.resize(slots.generations().len(), 0);
        for index in changed.iter().take_while(|&it| (it as usize) < slots.generations().len()) {
            self.generations[index as usize] = slots.generations()[index as usize];
        }
        self.population = (slots.next_order, slots.len());
        self.edited.clear();
        each_unstamped(world, |index| _ = self.edited.insert(index));
        (self.records, self.since) = (records, world.advance_clock(1));
    }
}

/// Shows who has a component of a saved type whose changes are not recorded yet.
fn each_unstamped(world: &World, mut visit: impl FnMut(u32)) {
    for id in world.state.stores.ids() {
        let store = &world.state.stores[id];
        if store.history.is_none() && store.len() > 0 && world.is_saved(id) {
            store.members().for_each(&mut visit);
        }
    }
}
