//! The kernel on whatever SIMD the build target always has, such as SSE2 or NEON.

use bytemuck::{Zeroable, cast};
use wide::{f32x8, i32x8, u32x8};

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
#[derive(Clone, Copy)]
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

    /// The lesser, or `other` if either is NaN.
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        self.lt(other).choose(self.bits(), other.bits()).as_floats()
    }

    /// The greater, or `other` if either is NaN.
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        other.lt(self).choose(self.bits(), other.bits()).as_floats()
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

    /// The words at these indices. An index out of range reads the last word.
    #[inline(always)]
    fn gather(self, words: &[u32]) -> Self {
        let last = words.len() - 1;
        Self::new(self.to_array().map(|at| words[(at as u32 as usize).min(last)] as i32))
    }

    /// The four words that start at each index. An index out of range reads the last four.
    #[inline(always)]
    fn gather_four(self, words: &[u32]) -> [Self; 4] {
        let last = words.len() - 4;
        let runs = self.to_array().map(|at| &words[(at as u32 as usize).min(last)..][..4]);
        [0, 1, 2, 3].map(|word| Self::new(runs.map(|run| run[word] as i32)))
    }
}
