//! The contacts in order, in short runs that checkpoints share.

use std::sync::Arc;

use super::{ColliderId, CollisionWorld, Pair};
use crate::{Contact, Manifold};

/// The most contacts in a run.
const RUN: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct Touch<Id> {
    pub contact: Contact<Id>,
    pub slots: [u32; 2],
}

impl<Id: ColliderId> Touch<Id> {
    #[inline]
    pub fn key(&self) -> Pair<Id> {
        self.contact.key()
    }

    /// Whether the two are the same, down to the sign of a zero.
    pub fn is(&self, other: &Self) -> bool {
        let bits = |Manifold { normal, point, depth, .. }: Manifold| {
            (normal.map(f32::to_bits), point.map(f32::to_bits), depth.to_bits())
        };
        (self.slots, &self.contact) == (other.slots, &other.contact)
            && bits(self.contact.manifold) == bits(other.contact.manifold)
    }
}

#[derive(Clone)]
pub(super) struct ContactList<Id> {
    runs: Arc<Vec<Run<Id>>>,
    len: usize,
}

#[derive(Clone)]
struct Run<Id> {
    /// No key in the run is greater, and all those in the next are.
    bound: Pair<Id>,
    /// Never empty.
    touches: Arc<Vec<Touch<Id>>>,
}

/// Where a contact is, or would go.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    run: usize,
    at: usize,
}

impl<Id> Default for ContactList<Id> {
    fn default() -> Self {
        Self { runs: Arc::default(), len: 0 }
    }
}

impl<Id: ColliderId> ContactList<Id> {
    pub fn from_sorted(touches: &[Touch<Id>]) -> Self {
        let run = |run: &[Touch<Id>]| Run {
            bound: run[run.len() - 1].key(),
            touches: Arc::new(run.to_vec()),
        };
        Self { runs: Arc::new(touches.chunks(RUN).map(run).collect()), len: touches.len() }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Touch<Id>> {
        self.runs.iter().flat_map(|run| run.touches.iter())
    }

    pub fn get(&self, key: Pair<Id>) -> Option<&Touch<Id>> {
        self.seek(key, &mut Place::default())
    }

    /// Moves `place` on to `key`, which must not come before it, and gives the contact there.
    #[inline]
    pub fn seek(&self, key: Pair<Id>, place: &mut Place) -> Option<&Touch<Id>> {
        let last = self.runs.len().checked_sub(1)?;
        if place.run < last && self.runs[place.run].bound < key {
            let later = &self.runs[place.run + 1..last];
            let skipped = match later.first() {
                Some(next) if next.bound < key => later.partition_point(|run| run.bound < key),
                _ => 0,
            };
            *place = Place { run: place.run + 1 + skipped, at: 0 };
        }
        let touches = &self.runs[place.run].touches;
        // A scan reads memory in order, and in a busy frame ends at once.
        place.at += touches[place.at..].iter().take_while(|it| it.key() < key).count();
        touches.get(place.at).filter(|it| it.key() == key)
    }

    #[inline]
    pub fn replace(&mut self, place: Place, touch: Touch<Id>) {
        Arc::make_mut(&mut Arc::make_mut(&mut self.runs)[place.run].touches)[place.at] = touch;
    }

    pub fn insert(&mut self, place: &mut Place, touch: Touch<Id>) {
        self.len += 1;
        let runs = Arc::make_mut(&mut self.runs);
        let Some(run) = runs.get_mut(place.run) else {
            return runs.push(Run { bound: touch.key(), touches: Arc::new(vec![touch]) });
        };
        let touches = Arc::make_mut(&mut run.touches);
        if touches.len() < RUN {
            run.bound = run.bound.max(touch.key());
            return touches.insert(place.at, touch);
        }
        let mut upper = touches.split_off(RUN / 2);
        let next = place.run + 1;
        if place.at > RUN / 2 {
            *place = Place { run: next, at: place.at - RUN / 2 };
            upper.insert(place.at, touch);
        } else {
            touches.insert(place.at, touch);
        }
        let bound = std::mem::replace(&mut run.bound, touches[touches.len() - 1].key());
        runs.insert(next, Run { bound: bound.max(touch.key()), touches: Arc::new(upper) });
    }

    pub fn remove(&mut self, place: &mut Place) {
        self.len -= 1;
        let runs = Arc::make_mut(&mut self.runs);
        Arc::make_mut(&mut runs[place.run].touches).remove(place.at);
        if runs[place.run].touches.is_empty() {
            runs.remove(place.run);
            *place = Place { run: place.run.saturating_sub(1), at: 0 };
        }
    }

    /// The contacts of each list, in order, less the runs that the two share.
    pub fn unshared<'a>(&'a self, other: &'a Self) -> [Vec<&'a Touch<Id>>; 2] {
        let (mut own, mut others) = (&self.runs[..], &other.runs[..]);
        let mut found = [Vec::new(), Vec::new()];
        while let ([a, own_rest @ ..], [b, others_rest @ ..]) = (own, others) {
            if Arc::ptr_eq(&a.touches, &b.touches) {
                (own, others) = (own_rest, others_rest);
            } else if a.bound <= b.bound {
                found[0].extend(a.touches.iter());
                own = own_rest;
            } else {
                found[1].extend(b.touches.iter());
                others = others_rest;
            }
        }
        for (found, rest) in found.iter_mut().zip([own, others]) {
            found.extend(rest.iter().flat_map(|run| run.touches.iter()));
        }
        found
    }
}

/// The contacts of a world. It borrows the whole world, to cross threads whenever that can.
pub(super) struct AllContacts<'a, Id> {
    world: &'a CollisionWorld<Id>,
    next_run: usize,
    run: std::slice::Iter<'a, Touch<Id>>,
    left: usize,
}

impl<'a, Id> AllContacts<'a, Id> {
    pub fn new(world: &'a CollisionWorld<Id>) -> Self {
        Self { world, next_run: 0, run: [].iter(), left: world.contacts.current.len }
    }
}

impl<'a, Id> Iterator for AllContacts<'a, Id> {
    type Item = &'a Contact<Id>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.run.len() == 0 {
            self.run = self.world.contacts.current.runs.get(self.next_run)?.touches.iter();
            self.next_run += 1;
        }
        self.left -= 1;
        self.run.next().map(|touch| &touch.contact)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl<Id> ExactSizeIterator for AllContacts<'_, Id> {}
