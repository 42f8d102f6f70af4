//! Functions without branches or calls, so that the compiler does eight lanes of each at once.
//!
//! Each is within 1e-6 of the true value, or of its size where that is above 1.

use std::f32::consts::{FRAC_1_PI, FRAC_1_SQRT_2, LN_2, LOG2_E};

/// Adding this rounds a small float to a whole number, and leaves that in the lowest bits.
const ROUNDER: f32 = 12_582_912.0;

/// π in parts, of which the first two can be multiplied by a small number exactly.
const PI_PARTS: [f32; 3] = [3.140_625, 0.000_967_502_6, 1.509_958e-7];

/// Lowest power first.
#[inline(always)]
fn polynomial<const N: usize>(x: f32, coefficients: [f32; N]) -> f32 {
    let mut sum = coefficients[N - 1];
    for at in (0..N - 1).rev() {
        sum = sum * x + coefficients[at];
    }
    sum
}

/// The sine of `x` less `half_turns` times π, negated if the lowest bit of `flips` is set.
#[inline(always)]
fn reduced_sin(x: f32, half_turns: f32, flips: u32) -> f32 {
    let rest = x - half_turns * PI_PARTS[0] - half_turns * PI_PARTS[1] - half_turns * PI_PARTS[2];
    let series =
        [1.0, -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362_880.0, -1.0 / 39_916_800.0];
    let sine = rest * polynomial(rest * rest, series);
    f32::from_bits(sine.clamp(-1.0, 1.0).to_bits() ^ (flips << 31))
}

#[inline(always)]
pub(super) fn sin(x: f32) -> f32 {
    let rounded = x * FRAC_1_PI + ROUNDER;
    reduced_sin(x, rounded - ROUNDER, rounded.to_bits())
}

#[inline(always)]
pub(super) fn cos(x: f32) -> f32 {
    let rounded = (x * FRAC_1_PI - 0.5) + ROUNDER;
    reduced_sin(x, (rounded - ROUNDER) + 0.5, !rounded.to_bits())
}

/// Zero below 2^-126, as on a graphics card, and infinite from about 2^127.5.
#[inline(always)]
pub(super) fn exp2(x: f32) -> f32 {
    let x = x.clamp(-127.0, 128.0);
    let rounded = x + ROUNDER;
    let rest = (x - (rounded - ROUNDER)) * LN_2;
    let series = [1.0, 1.0, 1.0 / 2.0, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0, 1.0 / 720.0];
    polynomial(rest, series) * f32::from_bits(rounded.to_bits().wrapping_add(127) << 23)
}

#[inline(always)]
pub(super) fn log2(x: f32) -> f32 {
    // What is left of `x` lies within a factor of √2 from 1.
    let exponent = x.to_bits().wrapping_sub(FRAC_1_SQRT_2.to_bits()).cast_signed() >> 23;
    let rest = f32::from_bits(x.to_bits().wrapping_sub(exponent.cast_unsigned() << 23));
    let ratio = (rest - 1.0) / (rest + 1.0);
    let series = polynomial(ratio * ratio, [2.0, 2.0 / 3.0, 2.0 / 5.0, 2.0 / 7.0]);
    let special = if x == 0.0 { f32::NEG_INFINITY } else { f32::NAN };
    if x > 0.0 { exponent as f32 + ratio * series * LOG2_E } else { special }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_function_is_as_close_as_it_says() {
        let close = |ours: f32, true_value: f64, x: f32| {
            let error = (f64::from(ours) - true_value).abs() / true_value.abs().max(1.0);
            assert!(error < 1e-6, "{ours} for {true_value} at {x}");
        };
        for x in (-20_000..20_000).map(|step| step as f32 * 0.0503) {
            close(sin(x), libm::sin(x.into()), x);
            close(cos(x), libm::cos(x.into()), x);
            let power = x / 10.0;
            close(exp2(power), libm::exp2(power.into()), power);
            close(log2(exp2(power)), libm::log2(exp2(power).into()), power);
        }
        assert_eq!([exp2(3.0), exp2(f32::NEG_INFINITY), log2(8.0)], [8.0, 0.0, 3.0]);
    }
}
