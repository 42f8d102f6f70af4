//! The curves that a tween follows.

use std::f32::consts::{FRAC_PI_2, TAU};

use playhouse_math::float::{cos, exp, sin};
use serde::{Deserialize, Serialize};

macro_rules! easings {
    ($($in:ident $out:ident $in_out:ident $curve:ident $shape:literal;)+) => {
        /// How a change is spread over its time. `In` has the shape at the start, `Out` at the end
        /// and `InOut` at both.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Easing {
            /// At a steady rate.
            #[default]
            Linear,
            $(
                #[doc = concat!($shape, " at the start.")]
                $in,
                #[doc = concat!($shape, " at the end.")]
                $out,
                #[doc = concat!($shape, " at both ends.")]
                $in_out,
            )+
        }

        impl Easing {
            /// Every easing.
            pub const ALL: &[Self] = &[Self::Linear, $(Self::$in, Self::$out, Self::$in_out),+];

            fn between_the_ends(self, t: f32) -> f32 {
                match self {
                    Self::Linear => t,
                    $(
                        Self::$in => $curve(t),
                        Self::$out => 1.0 - $curve(1.0 - t),
                        Self::$in_out if t < 0.5 => $curve(2.0 * t) / 2.0,
                        Self::$in_out => 1.0 - $curve(2.0 - 2.0 * t) / 2.0,
                    )+
                }
            }
        }
    };
}

easings! {
    InSine OutSine InOutSine sine "A little slower";
    InQuad OutQuad InOutQuad quad "Slow";
    InCubic OutCubic InOutCubic cubic "Very slow";
    InExpo OutExpo InOutExpo expo "Almost still";
    InBack OutBack InOutBack back "Overshoots";
    InElastic OutElastic InOutElastic elastic "Swings like a spring";
    InBounce OutBounce InOutBounce bounce "Bounces";
}

impl Easing {
    /// The share of the change that is made when `t` of the time has passed. It is exactly 0 up to
    /// 0 and for NaN, and exactly 1 from 1 on.
    pub fn apply(self, t: f32) -> f32 {
        match t {
            1.0.. => 1.0,
            t if t > 0.0 => self.between_the_ends(t),
            _ => 0.0,
        }
    }
}

fn sine(t: f32) -> f32 {
    1.0 - cos(t * FRAC_PI_2)
}

fn quad(t: f32) -> f32 {
    t * t
}

fn cubic(t: f32) -> f32 {
    t * t * t
}

/// Doubles ten times on the way.
fn expo(t: f32) -> f32 {
    (exp(10.0 * std::f32::consts::LN_2 * t) - 1.0) / 1023.0
}

/// Goes a tenth of the way backwards first.
fn back(t: f32) -> f32 {
    const PULL: f32 = 1.70158;
    t * t * ((PULL + 1.0) * t - PULL)
}

fn elastic(t: f32) -> f32 {
    expo(t) * sin(FRAC_PI_2 + (t - 1.0) * TAU / 0.3)
}

/// A dropped ball in reverse: each arc is half as long as the next, and a quarter as high.
fn bounce(t: f32) -> f32 {
    let time = (1.0 - t) * 2.75;
    let (top, half): (f32, f32) = match time {
        ..1.0 => (0.0, 1.0),
        ..2.0 => (1.5, 0.5),
        ..2.5 => (2.25, 0.25),
        _ => (2.625, 0.125),
    };
    half * half - (time - top) * (time - top)
}
