//! Which instances have changed, kept as bits so that those at rest cost next to nothing.

use std::ops::Range;

/// Changed instances this close together are uploaded as one run.
const LARGEST_GAP: u32 = 4;

/// The state of [`Block::SLOTS`] neighbouring instances.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Block {
    /// Those whose matrix is still to be applied.
    pub waiting: u64,
    /// The last frame in which any changed, and those that did.
    frame: u64,
    changed: u64,
}

impl Block {
    pub const SLOTS: usize = 64;

    /// The place of a slot's block, and its bit there.
    #[inline]
    pub fn of(slot: usize) -> (usize, u64) {
        (slot / Self::SLOTS, 1 << (slot % Self::SLOTS))
    }

    /// Notes that some instances change in `frame`, and returns whether any had not yet.
    #[inline]
    pub fn mark(&mut self, bits: u64, frame: u64) -> bool {
        let earlier = if self.frame == frame { self.changed } else { 0 };
        (self.frame, self.changed) = (frame, earlier | bits);
        self.changed != earlier
    }

    /// Bits that include every instance that changed after frame `seen`.
    fn changed_after(&self, seen: u64) -> u64 {
        match self.frame.saturating_sub(seen) {
            0 => 0,
            1 => self.changed,
            _ => u64::MAX,
        }
    }
}

/// Adds ascending runs that hold those of the first `len` slots that changed after frame `seen`.
pub(super) fn list_runs(blocks: &[Block], len: u32, seen: u64, runs: &mut Vec<Range<u32>>) {
    for (first, block) in (0..).step_by(Block::SLOTS).zip(blocks) {
        let mut bits = block.changed_after(seen);
        while bits != 0 {
            let start = bits.trailing_zeros();
            let end = start + (bits >> start).trailing_ones();
            bits &= u64::MAX.unbounded_shl(end);
            let run = first + start..len.min(first + end);
            match runs.last_mut() {
                Some(last) if run.start <= last.end + LARGEST_GAP => last.end = run.end,
                _ => runs.push(run),
            }
        }
    }
}
