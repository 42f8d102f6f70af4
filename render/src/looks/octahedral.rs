//! Pictures of every direction, as both back ends read them.
//!
//! The sphere is unfolded as an octahedron into a square, with +Y in the middle and -Y at the
//! corners. The outermost texels lie on the square's edge, where it folds back onto itself, so
//! that plain bilinear filtering leaves no seam.

use std::fmt;
use std::sync::Arc;

use playhouse_math::{Vec3, vec3};
use rayon::prelude::*;

use super::Prefiltered;

/// Where a direction of any length lies in the square from -1 to 1.
#[inline]
pub(super) fn fold(direction: Vec3) -> [f32; 2] {
    let Vec3 { data, .. } = direction / direction.abs().sum();
    let [[x, y, z]] = data.0;
    if y >= 0.0 { [x, z] } else { [(1.0 - z.abs()).copysign(x), (1.0 - x.abs()).copysign(z)] }
}

/// The point of the octahedron at a place in the square.
#[inline]
pub(super) fn unfold([u, v]: [f32; 2]) -> Vec3 {
    let y = 1.0 - u.abs() - v.abs();
    if y >= 0.0 {
        vec3(u, y, v)
    } else {
        vec3((1.0 - v.abs()).copysign(u), y, (1.0 - u.abs()).copysign(v))
    }
}

/// Nine bits each of red, green and blue, and a shared exponent: the format `Rgb9e5Ufloat`.
#[inline]
pub(super) fn pack(light: Vec3) -> u32 {
    let light = light.map(|channel| if channel > 0.0 { channel.min(65_408.0) } else { 0.0 });
    // The exponent of the largest channel once it has been rounded to nine bits.
    let exponent = ((light.max().to_bits() + (1 << 14)) >> 23).max(111) - 111;
    let scale = f32::from_bits((151 - exponent) << 23);
    let [r, g, b] = [light.x, light.y, light.z].map(|c| ((c * scale + 0.5) as u32).min(511));
    r | g << 9 | b << 18 | exponent << 27
}

#[inline]
pub(super) fn unpack(texel: u32) -> Vec3 {
    let channel = |shift: u32| (texel >> shift & 511) as f32;
    vec3(channel(0), channel(9), channel(18)) * f32::from_bits(((texel >> 27) + 103) << 23)
}

/// A square of packed texels, in rows.
pub(crate) struct Octahedral {
    pub side: usize,
    pub texels: Vec<u32>,
}

impl Octahedral {
    /// `light` is given directions of unit length.
    pub fn from_fn(side: usize, light: &(dyn Fn(Vec3) -> Vec3 + Sync)) -> Self {
        let mut texels = vec![0; side * side];
        let place = |at: usize| (2 * at) as f32 / (side - 1) as f32 - 1.0;
        texels.par_chunks_mut(side).enumerate().for_each(|(y, row)| {
            for (x, texel) in row.iter_mut().enumerate() {
                *texel = pack(light(unfold([place(x), place(y)]).normalize()));
            }
        });
        Self { side, texels }
    }
}

impl fmt::Debug for Octahedral {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Octahedral({})", self.side)
    }
}

/// A sky as it lights things, and as it is seen behind them.
#[derive(Clone, Debug)]
pub(crate) struct SkyMaps {
    pub light: Arc<Prefiltered>,
    pub picture: Option<Arc<Octahedral>>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packing_keeps_nine_bits_of_the_brightest_channel() {
        let mut rng = playhouse_math::Rng::new(1);
        for _ in 0..2000 {
            let light = rng.direction().abs() * libm::exp2f(rng.range(-12.0..15.0));
            assert!((unpack(pack(light)) - light).amax() <= light.max() / 511.0, "{light}");
        }
        assert_eq!(unpack(pack(vec3(f32::NAN, -1.0, f32::INFINITY))), vec3(0.0, 0.0, 65_408.0));
    }
}
