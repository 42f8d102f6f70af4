//! A stable sort that is compiled once.
//!
//! Each call of the standard `sort_by` adds about 5 kB to a program. This one adds a few hundred
//! bytes and compares through a pointer, so it is for lists that are short or seldom sorted.

use std::cmp::Ordering;

/// Up to this many items are sorted with no allocation.
const ON_STACK: usize = 256;

/// The same orders as `sort_by` and `sort_by_key` give.
pub trait CompactSort<T> {
    /// Sorts by a comparison.
    fn compact_sort_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    /// Sorts by a key.
    fn compact_sort_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.compact_sort_by(|a, b| key(a).cmp(&key(b)));
    }
}

enum Step {
    Compare,
    Swap,
}

impl<T> CompactSort<T> for [T] {
    fn compact_sort_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        sort(self.len(), &mut |step, a, b| match step {
            Step::Compare => compare(&self[a], &self[b]),
            Step::Swap => {
                self.swap(a, b);
                Ordering::Equal
            }
        });
    }
}

fn sort(length: usize, list: &mut dyn FnMut(Step, usize, usize) -> Ordering) {
    if (1..length).all(|at| list(Step::Compare, at - 1, at).is_le()) {
        return;
    }
    let (mut few, mut many) = ([0; ON_STACK], Vec::new());
    let sources = few.get_mut(..length).unwrap_or_else(|| {
        many.resize(length, 0);
        &mut many
    });
    sources.iter_mut().enumerate().for_each(|(at, source)| *source = at);
    sources.sort_unstable_by(|&a, &b| list(Step::Compare, a, b).then(a.cmp(&b)));
    for first in 0..length {
        // Goes round one cycle, and marks each place as filled.
        let mut place = first;
        loop {
            let source = std::mem::replace(&mut sources[place], place);
            if source == first || source == place {
                break;
            }
            list(Step::Swap, place, source);
            place = source;
        }
    }
}
