//! Arithmetic built on the lane types' few operations.

use std::ops::{Add, Mul, Sub};

use super::{F, I};
use crate::cpu::LANES;

/// The same float in every lane.
#[inline(always)]
pub(super) fn f(value: f32) -> F {
    F::new([value; LANES])
}

/// The same integer in every lane.
#[inline(always)]
pub(super) fn i(value: i32) -> I {
    I::new([value; LANES])
}

/// 0 to 7.
#[inline(always)]
pub(super) fn lane_numbers() -> I {
    I::new([0, 1, 2, 3, 4, 5, 6, 7])
}

#[inline(always)]
fn eight<T: Copy + Default>(values: &[T], at: usize) -> [T; LANES] {
    let mut lanes = [T::default(); LANES];
    lanes.copy_from_slice(&values[at..at.wrapping_add(LANES)]);
    lanes
}

impl F {
    #[inline(always)]
    pub(super) fn load(values: &[f32], at: usize) -> Self {
        Self::new(eight(values, at))
    }

    #[inline(always)]
    pub(super) fn store(self, values: &mut [f32], at: usize) {
        values[at..at.wrapping_add(LANES)].copy_from_slice(&self.to_array());
    }

    #[inline(always)]
    pub(super) fn abs(self) -> Self {
        (self.bits() & i(i32::MAX)).as_floats()
    }

    /// Held to `min..=max`; NaN becomes `min`.
    #[inline(always)]
    pub(super) fn clamp(self, min: f32, max: f32) -> Self {
        self.max(f(min)).min(f(max))
    }

    #[inline(always)]
    pub(super) fn saturate(self) -> Self {
        self.clamp(0.0, 1.0)
    }

    /// Rounded down, and what that leaves. The values must fit an integer.
    #[inline(always)]
    pub(super) fn split(self) -> (I, Self) {
        let whole = self.truncate();
        let whole = whole + self.lt(whole.to_floats());
        (whole, self - whole.to_floats())
    }

    #[inline(always)]
    pub(super) fn mix(self, other: Self, share: Self) -> Self {
        self + (other - self) * share
    }

    /// The smooth step from 0 at `low` to 1 at `high`.
    #[inline(always)]
    pub(super) fn smoothstep(self, low: f32, high: f32) -> Self {
        let t = ((self - f(low)) * f(1.0 / (high - low))).saturate();
        t * t * (f(3.0) - t - t)
    }

    /// The polynomial with these coefficients, lowest power first.
    #[inline(always)]
    pub(super) fn polynomial<const N: usize>(self, coefficients: [f32; N]) -> Self {
        let mut sum = f(coefficients[N - 1]);
        for at in (0..N - 1).rev() {
            sum = sum * self + f(coefficients[at]);
        }
        sum
    }

    /// Within 1e-4, for positive values.
    #[inline(always)]
    pub(super) fn log2(self) -> Self {
        let exponent = (self.bits().shr::<23>() - i(127)).to_floats();
        let rest = ((self.bits() & i(0x7f_ffff)) | f(1.0).bits()).as_floats() - f(1.0);
        exponent
            + rest
                * rest.polynomial([
                    1.442_616,
                    -0.717_063_9,
                    0.442_274_2,
                    -0.227_712_6,
                    0.059_945_59,
                ])
    }

    /// Within 2e-5 of the value.
    #[inline(always)]
    pub(super) fn exp2(self) -> Self {
        let (whole, rest) = self.clamp(-100.0, 100.0).split();
        let power = (whole + i(127)).shl::<23>().as_floats();
        power * rest.polynomial([1.0, 0.693_133_6, 0.240_654_3, 0.053_421_58, 0.012_776_13])
    }
}

impl I {
    #[inline(always)]
    pub(super) fn load(values: &[i32], at: usize) -> Self {
        Self::new(eight(values, at))
    }

    #[inline(always)]
    pub(super) fn store(self, values: &mut [i32], at: usize) {
        values[at..at.wrapping_add(LANES)].copy_from_slice(&self.to_array());
    }

    #[inline(always)]
    pub(super) fn at_most(self, most: i32) -> Self {
        self.gt(i(most)).choose(i(most), self)
    }

    /// Held to `0..=last`.
    #[inline(always)]
    pub(super) fn within(self, last: i32) -> Self {
        self.at_most(last) & self.gt(i(0))
    }

    /// The four words that start at each index.
    #[inline(always)]
    pub(super) fn gather_four(self, words: &[u32]) -> [Self; 4] {
        self.gather_rows::<1, 0>(words)[0]
    }

    /// Whether any lane of this mask is set.
    #[inline(always)]
    pub(super) fn any(self) -> bool {
        self.signs() != 0
    }

    /// `yes` where this mask is set, and `no` elsewhere.
    #[inline(always)]
    pub(super) fn select(self, yes: F, no: F) -> F {
        self.choose(yes.bits(), no.bits()).as_floats()
    }

    /// `value` where this mask is set, and 0 elsewhere.
    #[inline(always)]
    pub(super) fn keep(self, value: F) -> F {
        (self & value.bits()).as_floats()
    }
}

/// Eight vectors, or eight colours.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(super) struct V3(pub F, pub F, pub F);

/// Applies the same expression to each component of some [`V3`]s.
macro_rules! each {
    ($($name:ident = $vector:expr),+ => $body:expr) => {{
        $(let $name: V3 = $vector;)+
        V3(
            { $(let $name = $name.0;)+ $body },
            { $(let $name = $name.1;)+ $body },
            { $(let $name = $name.2;)+ $body },
        )
    }};
}
pub(super) use each;

impl V3 {
    #[inline(always)]
    pub fn splat(vector: impl Into<[f32; 3]>) -> Self {
        let [x, y, z] = vector.into();
        Self(f(x), f(y), f(z))
    }

    #[inline(always)]
    pub fn load<const N: usize>([x, y, z]: &[[f32; N]; 3], at: usize) -> Self {
        Self(F::load(x, at), F::load(y, at), F::load(z, at))
    }

    #[inline(always)]
    pub fn store<const N: usize>(self, [x, y, z]: &mut [[f32; N]; 3], at: usize) {
        self.0.store(x, at);
        self.1.store(y, at);
        self.2.store(z, at);
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> F {
        self.0 * other.0 + self.1 * other.1 + self.2 * other.2
    }

    #[inline(always)]
    pub fn cross(self, Self(x, y, z): Self) -> Self {
        Self(self.1 * z - self.2 * y, self.2 * x - self.0 * z, self.0 * y - self.1 * x)
    }

    /// One over the length, which is finite even for zero.
    #[inline(always)]
    pub fn inverse_length(self) -> F {
        f(1.0) / self.dot(self).max(f(1e-30)).sqrt()
    }

    #[inline(always)]
    pub fn normalize(self) -> Self {
        self * self.inverse_length()
    }

    #[inline(always)]
    pub fn largest(self) -> F {
        self.0.max(self.1).max(self.2)
    }

    /// These vectors multiplied on the left by the matrix with these rows.
    #[inline(always)]
    pub fn transform(self, [x, y, z]: [[f32; 3]; 3]) -> Self {
        Self(self.dot(Self::splat(x)), self.dot(Self::splat(y)), self.dot(Self::splat(z)))
    }

    /// These points multiplied by one row of a matrix.
    #[inline(always)]
    pub fn row(self, matrix: &playhouse_math::Mat4, row: usize) -> F {
        let [x, y, z, w] = &matrix.data.0;
        self.dot(Self::splat([x[row], y[row], z[row]])) + f(w[row])
    }
}

macro_rules! vector_operator {
    ($operator:ident, $method:ident) => {
        impl $operator for V3 {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                each!(a = self, b = other => a.$method(b))
            }
        }

        impl $operator<F> for V3 {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: F) -> Self {
                each!(a = self => a.$method(other))
            }
        }
    };
}

vector_operator!(Add, add);
vector_operator!(Sub, sub);
vector_operator!(Mul, mul);
