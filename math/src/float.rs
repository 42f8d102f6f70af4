//! Float functions that give the same bits on every platform.
//!
//! The standard library's `sin`, `powf` and their kin call the platform's C library, whose last
//! bits differ. Game code that must replay exactly calls these instead.

macro_rules! portable {
    ($($(#[$doc:meta])* $name:ident($($argument:ident),+) = $libm:ident;)+) => {$(
        $(#[$doc])*
        #[inline]
        pub fn $name($($argument: f32),+) -> f32 {
            libm::$libm($($argument),+)
        }
    )+};
}

portable! {
    /// The sine of an angle in radians.
    sin(angle) = sinf;
    /// The cosine of an angle in radians.
    cos(angle) = cosf;
    /// The tangent of an angle in radians.
    tan(angle) = tanf;
    /// The arcsine, in radians; NaN outside -1..=1.
    asin(x) = asinf;
    /// The arccosine, in radians; NaN outside -1..=1.
    acos(x) = acosf;
    /// The arctangent, in radians.
    atan(x) = atanf;
    /// The angle of the point (`x`, `y`) from +X, in radians.
    atan2(y, x) = atan2f;
    /// e to the power `x`.
    exp(x) = expf;
    /// 2 to the power `x`.
    exp2(x) = exp2f;
    /// The natural logarithm.
    ln(x) = logf;
    /// The base-2 logarithm.
    log2(x) = log2f;
    /// `base` to the power `exponent`.
    powf(base, exponent) = powf;
    /// The length of the vector (`x`, `y`).
    hypot(x, y) = hypotf;
}

/// The sine and the cosine of an angle in radians.
#[inline]
pub fn sin_cos(angle: f32) -> (f32, f32) {
    libm::sincosf(angle)
}

/// The value `t` of the way from `from` to `to`. `t` is not clamped.
#[inline]
pub fn lerp(from: f32, to: f32, t: f32) -> f32 {
    from * (1.0 - t) + to * t
}
