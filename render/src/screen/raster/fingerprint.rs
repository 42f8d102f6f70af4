//! Naming what is drawn by a hash of its description.

use super::{Affine, Region};

/// A 64-bit hash that stands in for equality. Each step is a bijection that mixes every bit, so two
/// descriptions that differ in one word never collide, and others do so by a chance of 2⁻⁶⁴.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(in crate::screen) struct Fingerprint(u64);

impl Fingerprint {
    /// Starts the description of one kind of thing.
    pub fn of(kind: u8) -> Self {
        Self(0x243f_6a88_85a3_08d3).word(kind.into())
    }

    #[cfg(feature = "gpu")]
    pub fn number(self) -> u64 {
        self.0
    }

    #[inline]
    pub fn word(self, word: u64) -> Self {
        let mixed = (self.0 ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mixed = (mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
        Self(mixed ^ mixed >> 32)
    }

    #[inline]
    pub fn and(self, other: Self) -> Self {
        Self(self.0.rotate_left(23)).word(other.0)
    }

    #[inline]
    pub fn pair(self, a: i32, b: i32) -> Self {
        self.word(u64::from(a as u32) << 32 | u64::from(b as u32))
    }

    #[inline]
    pub fn floats(self, values: &[f32]) -> Self {
        let bits = |value: f32| value.to_bits() as i32;
        values.chunks(2).fold(self, |hash, two| hash.pair(bits(two[0]), bits(two[two.len() - 1])))
    }

    #[inline]
    pub fn bytes(self, bytes: &[u8]) -> Self {
        let (words, rest) = bytes.as_chunks::<8>();
        let start = self.word(bytes.len() as u64);
        let hash = words.iter().fold(start, |hash, word| hash.word(u64::from_le_bytes(*word)));
        hash.word(rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)))
    }

    #[inline]
    pub fn region(self, region: Region) -> Self {
        self.pair(region.left, region.top).pair(region.right, region.bottom)
    }

    #[inline]
    pub fn affine(self, affine: &Affine) -> Self {
        self.floats(&[affine.sx, affine.kx, affine.ky, affine.sy, affine.tx, affine.ty])
    }
}
