//! Pairs of slots, listed under each of the two.

/// Ends a list, and marks a place that holds no pair.
const NONE: u32 = u32::MAX;

/// Adding or removing a pair costs the same however many others its slots have, as a floor's does.
pub(super) struct PairLists<T> {
    /// The first link of each slot. A link is twice a place in `pairs`, plus the slot's side there.
    first: Vec<u32>,
    pairs: Vec<Linked<T>>,
    free: Vec<u32>,
}

struct Linked<T> {
    slots: [u32; 2],
    next: [u32; 2],
    previous: [u32; 2],
    value: T,
}

fn split(link: u32) -> (usize, usize) {
    (link as usize / 2, link as usize % 2)
}

impl<T> Default for PairLists<T> {
    fn default() -> Self {
        Self { first: Vec::new(), pairs: Vec::new(), free: Vec::new() }
    }
}

impl<T: Copy + PartialEq> PairLists<T> {
    pub fn add(&mut self, slots: [u32; 2], value: T) {
        let reach = slots[0].max(slots[1]) as usize + 1;
        if reach > self.first.len() {
            self.first.resize(reach, NONE);
        }
        let place = self.free.pop().unwrap_or(self.pairs.len() as u32);
        let next = [0, 1].map(|side| {
            let link = 2 * place + side as u32;
            let next = std::mem::replace(&mut self.first[slots[side] as usize], link);
            self.set_previous(next, link);
            next
        });
        let pair = Linked { slots, next, previous: [NONE; 2], value };
        match self.pairs.get_mut(place as usize) {
            Some(unused) => *unused = pair,
            None => self.pairs.push(pair),
        }
    }

    /// Removes one pair, by a search as long as the shorter of its two lists.
    pub fn remove(&mut self, slots: [u32; 2], value: T) {
        let places = self.places(slots[0]).zip(self.places(slots[1])).flat_map(<[usize; 2]>::from);
        let found =
            { places }.find(|&at| (self.pairs[at].slots, self.pairs[at].value) == (slots, value));
        found.into_iter().for_each(|place| self.unlink(place));
    }

    pub fn remove_all_of(&mut self, slot: u32) {
        while let Some(&link) = self.first.get(slot as usize).filter(|&&link| link != NONE) {
            self.unlink(split(link).0);
        }
    }

    pub fn clear(&mut self) {
        self.first.clear();
        self.pairs.clear();
        self.free.clear();
    }

    #[inline]
    pub fn of(&self, slot: u32) -> impl Iterator<Item = ([u32; 2], T)> {
        self.places(slot).map(|at| (self.pairs[at].slots, self.pairs[at].value))
    }

    #[inline]
    pub fn all(&self) -> impl Iterator<Item = [u32; 2]> {
        self.pairs.iter().map(|pair| pair.slots).filter(|slots| slots[0] != NONE)
    }

    #[inline]
    fn places(&self, slot: u32) -> impl Iterator<Item = usize> {
        let follow = |link: u32| (link != NONE).then(|| split(link));
        let first = self.first.get(slot as usize).copied().and_then(follow);
        std::iter::successors(first, move |&(at, side)| follow(self.pairs[at].next[side]))
            .map(|(at, _)| at)
    }

    fn set_previous(&mut self, link: u32, previous: u32) {
        if link != NONE {
            let (at, side) = split(link);
            self.pairs[at].previous[side] = previous;
        }
    }

    fn unlink(&mut self, place: usize) {
        let Linked { slots, next, previous, .. } = self.pairs[place];
        for side in 0..2 {
            self.set_previous(next[side], previous[side]);
            match previous[side] {
                NONE => self.first[slots[side] as usize] = next[side],
                link => self.pairs[split(link).0].next[split(link).1] = next[side],
            }
        }
        self.pairs[place].slots = [NONE; 2];
        self.free.push(place as u32);
    }
}
