//! The scalar operations that every shader is reduced to, each in Rust and in WGSL.
//!
//! The Rust uses only exactly rounded arithmetic, so it gives the same bits on every processor.

use super::transcendental::{cos, exp2, log2, sin};

/// What the 32 bits of a value mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Float,
    Uint,
    Int,
    /// All ones, or all zeros.
    Flag,
    /// That of the values which are chosen between.
    Any,
}

/// Does something with an operation's function from three words to one.
pub(super) trait Apply {
    fn apply(self, function: impl Fn(u32, u32, u32) -> u32);
}

macro_rules! from_bits {
    (Float, $bits:expr) => {
        f32::from_bits($bits)
    };
    (Int, $bits:expr) => {
        $bits.cast_signed()
    };
    ($other:ident, $bits:expr) => {
        $bits
    };
}

macro_rules! to_bits {
    (Float, $value:expr) => {
        f32::to_bits($value)
    };
    (Int, $value:expr) => {
        i32::cast_unsigned($value)
    };
    ($other:ident, $value:expr) => {
        $value
    };
}

macro_rules! operations {
    ($($name:ident($($operand:ident: $kind:ident),+) -> $result:ident = $rust:expr, $wgsl:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Operation { $($name),* }

        impl Operation {
            /// The kinds of its operands and result, and its WGSL in terms of `$a`, `$b` and `$c`.
            pub(super) fn definition(self) -> (&'static [Kind], Kind, &'static str) {
                match self { $(Self::$name => (&[$(Kind::$kind),+], Kind::$result, $wgsl)),* }
            }

            #[inline(always)]
            pub(super) fn dispatch(self, target: impl Apply) {
                match self {$(
                    Self::$name => target.apply(
                        #[inline(always)]
                        |first, second, third| {
                            let [$($operand,)+ ..] = [first, second, third];
                            $(let $operand = from_bits!($kind, $operand);)+
                            to_bits!($result, $rust)
                        },
                    ),
                )*}
            }
        }
    };
}

#[inline(always)]
fn flag(holds: bool) -> u32 {
    u32::from(holds).wrapping_neg()
}

/// The largest floats that fit each kind of integer.
const MOST_INT: f32 = 2_147_483_520.0;
const MOST_UINT: f32 = 4_294_967_040.0;

operations! {
    Add(a: Float, b: Float) -> Float = a + b, "$a + $b";
    Subtract(a: Float, b: Float) -> Float = a - b, "$a - $b";
    Multiply(a: Float, b: Float) -> Float = a * b, "$a * $b";
    MultiplyAdd(a: Float, b: Float, c: Float) -> Float = a * b + c, "$a * $b + $c";
    Divide(a: Float, b: Float) -> Float = a / b, "$a / $b";
    Negate(a: Float) -> Float = -a, "-$a";
    Abs(a: Float) -> Float = a.abs(), "abs($a)";
    Min(a: Float, b: Float) -> Float = if (a < b) | b.is_nan() { a } else { b }, "min($a, $b)";
    Max(a: Float, b: Float) -> Float = if (a > b) | b.is_nan() { a } else { b }, "max($a, $b)";
    Floor(a: Float) -> Float = a.floor(), "floor($a)";
    Ceil(a: Float) -> Float = a.ceil(), "ceil($a)";
    Trunc(a: Float) -> Float = a.trunc(), "trunc($a)";
    Round(a: Float) -> Float = a.round_ties_even(), "round($a)";
    Sqrt(a: Float) -> Float = a.sqrt(), "sqrt($a)";
    Sin(a: Float) -> Float = sin(a), "sin($a)";
    Cos(a: Float) -> Float = cos(a), "cos($a)";
    Exp2(a: Float) -> Float = exp2(a), "exp2($a)";
    Log2(a: Float) -> Float = log2(a), "log2($a)";
    Atan2(a: Float, b: Float) -> Float = libm::atan2f(a, b), "atan2($a, $b)";
    Less(a: Float, b: Float) -> Flag = flag(a < b), "$a < $b";
    AtMost(a: Float, b: Float) -> Flag = flag(a <= b), "$a <= $b";
    Equal(a: Float, b: Float) -> Flag = flag(a == b), "$a == $b";

    WordAdd(a: Uint, b: Uint) -> Uint = a.wrapping_add(b), "$a + $b";
    WordSubtract(a: Uint, b: Uint) -> Uint = a.wrapping_sub(b), "$a - $b";
    WordMultiply(a: Uint, b: Uint) -> Uint = a.wrapping_mul(b), "$a * $b";
    WordAnd(a: Uint, b: Uint) -> Uint = a & b, "$a & $b";
    WordOr(a: Uint, b: Uint) -> Uint = a | b, "$a | $b";
    WordXor(a: Uint, b: Uint) -> Uint = a ^ b, "$a ^ $b";
    WordEqual(a: Uint, b: Uint) -> Flag = flag(a == b), "$a == $b";
    ShiftLeft(a: Uint, b: Uint) -> Uint = a.wrapping_shl(b), "$a << ($b & 31u)";
    CountOnes(a: Uint) -> Uint = a.count_ones(), "countOneBits($a)";
    LeadingZeros(a: Uint) -> Uint = a.leading_zeros(), "countLeadingZeros($a)";
    ReverseBits(a: Uint) -> Uint = a.reverse_bits(), "reverseBits($a)";
    UintDivide(a: Uint, b: Uint) -> Uint = a.checked_div(b).unwrap_or(a), "$a / $b";
    UintShiftRight(a: Uint, b: Uint) -> Uint = a.wrapping_shr(b), "$a >> ($b & 31u)";
    UintLess(a: Uint, b: Uint) -> Flag = flag(a < b), "$a < $b";
    IntDivide(a: Int, b: Int) -> Int = a.checked_div(b).unwrap_or(a), "$a / $b";
    IntShiftRight(a: Int, b: Uint) -> Int = a.wrapping_shr(b), "$a >> ($b & 31u)";
    IntLess(a: Int, b: Int) -> Flag = flag(a < b), "$a < $b";

    FloatToInt(a: Float) -> Int = a.clamp(f32::MIN, MOST_INT) as i32, "i32($a)";
    FloatToUint(a: Float) -> Uint = a.clamp(0.0, MOST_UINT) as u32, "u32($a)";
    IntToFloat(a: Int) -> Float = a as f32, "f32($a)";
    UintToFloat(a: Uint) -> Float = a as f32, "f32($a)";
    FloatBits(a: Float) -> Uint = a.to_bits(), "bitcast<u32>($a)";
    FloatFromBits(a: Uint) -> Float = f32::from_bits(a), "bitcast<f32>($a)";

    And(a: Flag, b: Flag) -> Flag = a & b, "$a & $b";
    Or(a: Flag, b: Flag) -> Flag = a | b, "$a | $b";
    Differ(a: Flag, b: Flag) -> Flag = a ^ b, "$a != $b";
    Not(a: Flag) -> Flag = !a, "!$a";
    Select(a: Flag, b: Any, c: Any) -> Any = (a & b) | (!a & c), "select($c, $b, $a)";
    // A choice made by control flow, which a derivative takes to be the same in the next pixel.
    Merge(a: Flag, b: Any, c: Any) -> Any = (a & b) | (!a & c), "select($c, $b, $a)";
}

impl Operation {
    /// Its result for one lane.
    pub(super) fn evaluate(self, operands: [u32; 3]) -> u32 {
        struct Once<'a>([u32; 3], &'a mut u32);
        impl Apply for Once<'_> {
            fn apply(self, function: impl Fn(u32, u32, u32) -> u32) {
                *self.1 = function(self.0[0], self.0[1], self.0[2]);
            }
        }
        let mut result = 0;
        self.dispatch(Once(operands, &mut result));
        result
    }
}
