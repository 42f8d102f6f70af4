//! The kernel on AVX2, for processors that turn out to have it.
//!
//! The lane types mirror those of [`portable`](super::portable), which documents them.
//!
//! # Safety
//! Everything here is private, and the only way to run any of it is through the pointers that
//! [`kernel()`] hands out after it has detected AVX2.

#![allow(unsafe_code, reason = "only intrinsics can use AVX2 in a build that does not assume it")]

use std::arch::x86_64::*;

use bytemuck::{Zeroable, cast};

use super::{Kernel, LANES};

#[allow(clippy::duplicate_mod, reason = "compiled once for each instruction set")]
#[path = "kernel/mod.rs"]
mod kernel;

pub(super) fn kernel() -> Option<Kernel> {
    is_x86_feature_detected!("avx2").then_some(kernel::KERNEL)
}

/// Calls intrinsics that touch no memory.
macro_rules! avx2 {
    ($call:expr) => {
        // SAFETY: the processor has AVX2, as the module's documentation explains.
        unsafe { $call }
    };
}

#[inline(always)]
fn outlined<R>(work: impl FnOnce() -> R) -> R {
    #[target_feature(enable = "avx2")]
    #[inline(never)]
    fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
    avx2!(with_avx2(work))
}

#[derive(Clone, Copy, Zeroable)]
struct F(__m256);

#[derive(Clone, Copy, Zeroable)]
struct I(__m256i);

lane_operator!(F: Add, add, |a, b| avx2!(_mm256_add_ps(a, b)));
lane_operator!(F: Sub, sub, |a, b| avx2!(_mm256_sub_ps(a, b)));
lane_operator!(F: Mul, mul, |a, b| avx2!(_mm256_mul_ps(a, b)));
lane_operator!(F: Div, div, |a, b| avx2!(_mm256_div_ps(a, b)));
lane_operator!(I: Add, add, |a, b| avx2!(_mm256_add_epi32(a, b)));
lane_operator!(I: Sub, sub, |a, b| avx2!(_mm256_sub_epi32(a, b)));
lane_operator!(I: Mul, mul, |a, b| avx2!(_mm256_mullo_epi32(a, b)));
lane_operator!(I: BitAnd, bitand, |a, b| avx2!(_mm256_and_si256(a, b)));
lane_operator!(I: BitOr, bitor, |a, b| avx2!(_mm256_or_si256(a, b)));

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
        Self(avx2!(_mm256_sqrt_ps(self.0)))
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(avx2!(_mm256_min_ps(self.0, other.0)))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self(avx2!(_mm256_max_ps(self.0, other.0)))
    }

    #[inline(always)]
    fn lt(self, other: Self) -> I {
        Self(avx2!(_mm256_cmp_ps::<_CMP_LT_OQ>(self.0, other.0))).bits()
    }

    #[inline(always)]
    fn le(self, other: Self) -> I {
        Self(avx2!(_mm256_cmp_ps::<_CMP_LE_OQ>(self.0, other.0))).bits()
    }

    #[inline(always)]
    fn truncate(self) -> I {
        I(avx2!(_mm256_cvttps_epi32(self.0)))
    }

    #[inline(always)]
    fn bits(self) -> I {
        I(avx2!(_mm256_castps_si256(self.0)))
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
        F(avx2!(_mm256_cvtepi32_ps(self.0)))
    }

    #[inline(always)]
    fn as_floats(self) -> F {
        F(avx2!(_mm256_castsi256_ps(self.0)))
    }

    #[inline(always)]
    fn eq(self, other: Self) -> Self {
        Self(avx2!(_mm256_cmpeq_epi32(self.0, other.0)))
    }

    #[inline(always)]
    fn gt(self, other: Self) -> Self {
        Self(avx2!(_mm256_cmpgt_epi32(self.0, other.0)))
    }

    #[inline(always)]
    fn shl<const BITS: i32>(self) -> Self {
        Self(avx2!(_mm256_slli_epi32::<BITS>(self.0)))
    }

    #[inline(always)]
    fn shr<const BITS: i32>(self) -> Self {
        Self(avx2!(_mm256_srli_epi32::<BITS>(self.0)))
    }

    #[inline(always)]
    fn shr_signed<const BITS: i32>(self) -> Self {
        Self(avx2!(_mm256_srai_epi32::<BITS>(self.0)))
    }

    #[inline(always)]
    fn choose(self, yes: Self, no: Self) -> Self {
        F(avx2!(_mm256_blendv_ps(no.as_floats().0, yes.as_floats().0, self.as_floats().0))).bits()
    }

    #[inline(always)]
    fn signs(self) -> u32 {
        avx2!(_mm256_movemask_ps(self.as_floats().0)) as u32
    }

    /// These indices, each lowered to where `run` words can be read from `words`.
    #[inline(always)]
    fn bounded(self, words: &[u32], run: usize) -> Self {
        assert!(words.len() >= run);
        let last = (words.len() - run).min(i32::MAX as usize) as i32;
        Self(avx2!(_mm256_min_epu32(self.0, _mm256_set1_epi32(last))))
    }

    #[inline(always)]
    fn gather(self, words: &[u32]) -> Self {
        let indices = self.bounded(words, 1);
        // SAFETY: the processor has AVX2, and every index is that of a word of the slice.
        Self(unsafe { _mm256_i32gather_epi32::<4>(words.as_ptr().cast(), indices.0) })
    }

    #[inline(always)]
    fn gather_two(self, words: &[u32]) -> [Self; 2] {
        let [a, b, c, d, e, f, g, h] = self.bounded(words, 2).to_array();
        // SAFETY: two words of the slice start at every index.
        let pair =
            |at: i32| unsafe { words.as_ptr().add(at as usize).cast::<i64>().read_unaligned() };
        let low = cast([pair(a), pair(b), pair(e), pair(f)]);
        let high = cast([pair(c), pair(d), pair(g), pair(h)]);
        [
            F(avx2!(_mm256_shuffle_ps::<0b10_00_10_00>(low, high))).bits(),
            F(avx2!(_mm256_shuffle_ps::<0b11_01_11_01>(low, high))).bits(),
        ]
    }

    #[inline(always)]
    fn prefetch_rows<const ROWS: usize>(self, words: &[u32], stride: usize) {
        let [first, .., last] = self.to_array();
        for row in 0..ROWS {
            for at in [first, last] {
                let word = words.as_ptr().wrapping_add(row * stride + at as u32 as usize);
                avx2!(_mm_prefetch::<_MM_HINT_T0>(word.cast()));
            }
        }
    }

    #[inline(always)]
    fn gather_rows<const ROWS: usize, const STRIDE: usize>(
        self,
        words: &[u32],
    ) -> [[Self; 4]; ROWS] {
        let [a, b, c, d, e, f, g, h] = self.bounded(words, (ROWS - 1) * STRIDE + 4).to_array();
        let mut rows = [[self; 4]; ROWS];
        for (number, row) in rows.iter_mut().enumerate() {
            // SAFETY: the processor has AVX2, and the slice holds all the rows at every index.
            unsafe {
                let run = |at: i32| words.as_ptr().add(number * STRIDE + at as u32 as usize).cast();
                let (ae, bf) =
                    (_mm256_loadu2_m128i(run(e), run(a)), _mm256_loadu2_m128i(run(f), run(b)));
                let (cg, dh) =
                    (_mm256_loadu2_m128i(run(g), run(c)), _mm256_loadu2_m128i(run(h), run(d)));
                let (low, high) = (_mm256_unpacklo_epi32(ae, bf), _mm256_unpackhi_epi32(ae, bf));
                let (low2, high2) = (_mm256_unpacklo_epi32(cg, dh), _mm256_unpackhi_epi32(cg, dh));
                *row = [
                    Self(_mm256_unpacklo_epi64(low, low2)),
                    Self(_mm256_unpackhi_epi64(low, low2)),
                    Self(_mm256_unpacklo_epi64(high, high2)),
                    Self(_mm256_unpackhi_epi64(high, high2)),
                ];
            }
        }
        rows
    }
}
