//! The kernel on whatever SIMD the build target always has, such as SSE2 or NEON.

use bytemuck::{Zeroable, cast};
use wide::{f32x4, f32x8, i32x8, u32x8};

use super::{Kernel, LANES};

#[allow(clippy::duplicate_mod, reason = "compiled once for each instruction set")]
#[path = "kernel/mod.rs"]
mod kernel;

pub(super) const KERNEL: Kernel = kernel::KERNEL;

/// Runs `work` as a function of its own, which its callers share.
#[inline(never)]
fn outlined<R>(work: impl FnOnce() -> R) -> R {
    work()
}

/// Eight floats.
#[derive(Clone, Copy, Zeroable)]
struct F(f32x8);

/// Eight integers. A mask is one in which each is 0 or -1.
#[derive(Clone, Copy, Zeroable)]
struct I(i32x8);

lane_operator!(F: Add, add, |a, b| a + b);
lane_operator!(F: Sub, sub, |a, b| a - b);
lane_operator!(F: Mul, mul, |a, b| a * b);
lane_operator!(F: Div, div, |a, b| a / b);
lane_operator!(I: Add, add, |a, b| a + b);
lane_operator!(I: Sub, sub, |a, b| a - b);
lane_operator!(I: Mul, mul, |a, b| a * b);
lane_operator!(I: BitAnd, bitand, |a, b| a & b);
lane_operator!(I: BitOr, bitor, |a, b| a | b);

impl F {
    #[inline(always)]
    fn new(values: [f32; LANES]) -> Self {
        Self(cast(values))
    }

    #[inline(always)]
    fn to_array(self) -> [f32; LANES] {
        cast(self.0)
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    /// Written lane by lane, a choice between two floats becomes one instruction of SSE or WebAssembly.
    #[inline(always)]
    fn each(self, other: Self, pick: impl Fn(f32, f32) -> f32) -> Self {
        let (mut lanes, others) = (self.to_array(), other.to_array());
        for lane in 0..LANES {
            lanes[lane] = pick(lanes[lane], others[lane]);
        }
        Self::new(lanes)
    }

    /// The lesser, or `other` if either is NaN.
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        self.each(other, |a, b| if a < b { a } else { b })
    }

    /// The greater, or `other` if either is NaN.
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        self.each(other, |a, b| if b < a { a } else { b })
    }

    #[inline(always)]
    fn lt(self, other: Self) -> I {
        I(cast(self.0.simd_lt(other.0)))
    }

    #[inline(always)]
    fn le(self, other: Self) -> I {
        I(cast(self.0.simd_le(other.0)))
    }

    /// Rounds towards zero. The values must fit.
    #[inline(always)]
    fn truncate(self) -> I {
        I(self.0.fast_trunc_int())
    }

    #[inline(always)]
    fn bits(self) -> I {
        I(cast(self.0))
    }
}

impl I {
    #[inline(always)]
    fn new(values: [i32; LANES]) -> Self {
        Self(cast(values))
    }

    #[inline(always)]
    fn to_array(self) -> [i32; LANES] {
        cast(self.0)
    }

    #[inline(always)]
    fn to_floats(self) -> F {
        F(self.0.round_float())
    }

    #[inline(always)]
    fn as_floats(self) -> F {
        F(cast(self.0))
    }

    #[inline(always)]
    fn eq(self, other: Self) -> Self {
        Self(self.0.simd_eq(other.0))
    }

    #[inline(always)]
    fn gt(self, other: Self) -> Self {
        Self(self.0.simd_gt(other.0))
    }

    #[inline(always)]
    fn shl<const BITS: i32>(self) -> Self {
        Self(self.0 << BITS)
    }

    /// Shifts zeros in.
    #[inline(always)]
    fn shr<const BITS: i32>(self) -> Self {
        Self(cast(cast::<_, u32x8>(self.0) >> BITS))
    }

    /// Shifts the sign in.
    #[inline(always)]
    fn shr_signed<const BITS: i32>(self) -> Self {
        Self(self.0 >> BITS)
    }

    /// `yes` where this mask is set, and `no` elsewhere.
    #[inline(always)]
    fn choose(self, yes: Self, no: Self) -> Self {
        Self(self.0.select(yes.0, no.0))
    }

    /// The sign bits, with the first lane lowest.
    #[inline(always)]
    fn signs(self) -> u32 {
        self.0.to_bitmask()
    }

    /// The `run` words that start at a lane's index. An index out of range reads the last that fit.
    #[inline(always)]
    fn run(self, lane: usize, words: &[u32], run: usize) -> &[u32] {
        assert!(words.len() >= run);
        &words[(self.to_array()[lane] as u32 as usize).min(words.len() - run)..][..run]
    }

    /// The words at these indices.
    #[inline(always)]
    fn gather(self, words: &[u32]) -> Self {
        let mut lanes = [0; LANES];
        for (lane, word) in lanes.iter_mut().enumerate() {
            *word = self.run(lane, words, 1)[0] as i32;
        }
        Self::new(lanes)
    }

    /// The two words that start at each index.
    #[inline(always)]
    fn gather_two(self, words: &[u32]) -> [Self; 2] {
        let (mut first, mut second) = ([0; LANES], [0; LANES]);
        for lane in 0..LANES {
            let run = self.run(lane, words, 2);
            (first[lane], second[lane]) = (run[0] as i32, run[1] as i32);
        }
        [Self::new(first), Self::new(second)]
    }

    /// Hints that some rows from these indices on will soon be read. Not every target has a way to.
    #[inline(always)]
    fn prefetch_rows<const ROWS: usize>(self, _words: &[u32], _stride: usize) {}

    /// The four words that start at each index, and those at each multiple of `STRIDE` after it.
    #[inline(always)]
    fn gather_rows<const ROWS: usize, const STRIDE: usize>(
        self,
        words: &[u32],
    ) -> [[Self; 4]; ROWS] {
        let mut runs = [[f32x4::ZERO; LANES]; ROWS];
        for lane in 0..LANES {
            let run = self.run(lane, words, (ROWS - 1) * STRIDE + 4);
            for (number, row) in runs.iter_mut().enumerate() {
                row[lane] = cast::<[u32; 4], _>(run[number * STRIDE..].as_chunks().0[0]);
            }
        }
        let mut rows = [[self; 4]; ROWS];
        for (row, [a, b, c, d, e, f, g, h]) in rows.iter_mut().zip(runs) {
            let (low, high) = (f32x4::transpose([a, b, c, d]), f32x4::transpose([e, f, g, h]));
            for (word, lanes) in row.iter_mut().enumerate() {
                *lanes = Self(cast([low[word], high[word]]));
            }
        }
        rows
    }
}
