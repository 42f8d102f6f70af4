//! Seeded random numbers.

use std::f32::consts::TAU;
use std::ops::{Range, RangeInclusive};

use serde::{Deserialize, Serialize};

use crate::float::{lerp, sin_cos};
use crate::{Vec3, vec3};

/// A small, fast generator (SplitMix64) whose sequence for a seed never changes.
///
/// Its state is serde, so a saved game goes on with the same numbers. It is not for secrets.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rng {
    state: u64,
}

impl Rng {
    /// The generator for `seed`. Every seed is good, 0 too.
    pub const fn new(seed: u64) -> Self {
        Self { state: seed }
    }

    /// The generator for a name, such as a level's (64-bit FNV-1a of its UTF-8).
    pub fn from_name(name: &str) -> Self {
        let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        Self::new(name.bytes().fold(0xcbf2_9ce4_8422_2325, mix))
    }

    /// A new generator seeded from this one, for work whose draws should not disturb it.
    #[must_use]
    pub fn fork(&mut self) -> Self {
        Self::new(self.next_u64())
    }

    /// 64 random bits.
    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.state ^ (self.state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    }

    /// 32 random bits.
    #[inline]
    pub fn next_u32(&mut self) -> u32 {
        (self.next_u64() >> 32) as u32
    }

    /// A number from 0 up to, but not including, 1.
    #[inline]
    pub fn next_f32(&mut self) -> f32 {
        (self.next_u64() >> 40) as f32 / (1_u32 << 24) as f32
    }

    /// A number from 0 up to, but not including, 1.
    #[inline]
    pub fn next_f64(&mut self) -> f64 {
        (self.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// A number within `range`, of integers or `f32`. An empty range gives its start.
    ///
    /// Every call takes exactly one draw.
    #[inline]
    pub fn range<T>(&mut self, range: impl RngRange<T>) -> T {
        range.draw(self)
    }

    /// True with the given probability, from 0 (never) to 1 (always).
    pub fn chance(&mut self, probability: f32) -> bool {
        self.next_f32() < probability
    }

    /// One of `items`, or `None` if there are none.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.range(0..items.len()))
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.range(0..=last));
        }
    }

    /// A vector of length 1, with every direction as likely.
    pub fn direction(&mut self) -> Vec3 {
        let y: f32 = self.range(-1.0..=1.0);
        let (sine, cosine) = sin_cos(self.range(0.0..TAU));
        let ring = (1.0 - y * y).max(0.0).sqrt();
        vec3(ring * cosine, y, ring * sine)
    }

    /// One of `count` whole numbers from 0, where `count` is at most 2^64.
    #[inline]
    fn below(&mut self, count: i128) -> i128 {
        ((u128::from(self.next_u64()) * count.max(0) as u128) >> 64) as i128
    }
}

/// The ranges that [`Rng::range`] takes: `a..b` and `a..=b` of `f32` or any integer type.
pub trait RngRange<T>: sealed::Sealed {
    #[doc(hidden)]
    fn draw(self, rng: &mut Rng) -> T;
}

mod sealed {
    pub trait Sealed {}
    impl<T> Sealed for std::ops::Range<T> {}
    impl<T> Sealed for std::ops::RangeInclusive<T> {}
}

macro_rules! integer_ranges {
    ($($integer:ty),+) => {$(
        impl RngRange<$integer> for Range<$integer> {
            #[inline]
            fn draw(self, rng: &mut Rng) -> $integer {
                let start = self.start as i128;
                (start + rng.below(self.end as i128 - start)) as $integer
            }
        }

        impl RngRange<$integer> for RangeInclusive<$integer> {
            #[inline]
            fn draw(self, rng: &mut Rng) -> $integer {
                let start = *self.start() as i128;
                (start + rng.below(*self.end() as i128 - start + 1)) as $integer
            }
        }
    )+};
}

integer_ranges!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);

// No `f64` ranges: with them, `velocity * rng.range(1.0..2.0)` would infer `f64` and not compile.
impl RngRange<f32> for Range<f32> {
    #[inline]
    fn draw(self, rng: &mut Rng) -> f32 {
        let value = rng.range(self.start..=self.end);
        if value < self.end { value } else { self.start }
    }
}

impl RngRange<f32> for RangeInclusive<f32> {
    #[inline]
    fn draw(self, rng: &mut Rng) -> f32 {
        let value = lerp(*self.start(), *self.end(), rng.next_f32());
        if self.contains(&value) { value } else { *self.start() }
    }
}
