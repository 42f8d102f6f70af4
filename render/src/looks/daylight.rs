//! The colours of the skies that are not pictures.

use playhouse_math::{Vec3, vec3};

/// The sky at one height of the sun, in linear light.
struct Hour {
    /// The sine of the sun's elevation.
    sun: f32,
    top: [f32; 3],
    horizon: [f32; 3],
    /// Added around the sun, and along the horizon on its side.
    glow: [f32; 3],
    /// What multiplies the ground's colour.
    land: [f32; 3],
}

/// Night, twilight, sunset, the golden hour and day.
#[rustfmt::skip]
const HOURS: [Hour; 5] = [
    Hour { sun: -0.3, top: [0.009, 0.014, 0.03], horizon: [0.028, 0.038, 0.066], glow: [0.0; 3], land: [0.05, 0.065, 0.11] },
    Hour { sun: -0.1, top: [0.012, 0.022, 0.085], horizon: [0.08, 0.07, 0.15], glow: [0.3, 0.07, 0.02], land: [0.1, 0.1, 0.17] },
    Hour { sun: 0.02, top: [0.05, 0.09, 0.26], horizon: [0.44, 0.28, 0.3], glow: [1.3, 0.42, 0.04], land: [0.42, 0.3, 0.28] },
    Hour { sun: 0.2, top: [0.09, 0.2, 0.48], horizon: [0.62, 0.58, 0.57], glow: [0.8, 0.45, 0.13], land: [0.85, 0.74, 0.64] },
    Hour { sun: 0.5, top: [0.13, 0.27, 0.58], horizon: [0.6, 0.69, 0.78], glow: [0.3, 0.26, 0.18], land: [1.0; 3] },
];

/// A gradient, with a glow around its sun.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Daylight {
    top: Vec3,
    horizon: Vec3,
    ground: Vec3,
    glow: Vec3,
    to_sun: Vec3,
    /// How far the light that it sheds is turned to grey.
    pallor: f32,
}

impl Daylight {
    /// The sun is moved to a grid this fine, so that the sky is made again only now and then.
    const STEPS: f32 = 96.0;

    pub fn gradient(top: Vec3, horizon: Vec3, ground: Vec3) -> Self {
        Self { top, horizon, ground, glow: Vec3::zeros(), to_sun: Vec3::y(), pallor: 0.0 }
    }

    pub fn under(to_sun: Option<Vec3>, ground: Vec3) -> Self {
        let snap = |sun: Vec3| sun.map(|part| (part * Self::STEPS).round()).normalize();
        let sun = to_sun.map_or(Vec3::y(), snap);
        let later = HOURS.partition_point(|hour| hour.sun < sun.y).clamp(1, HOURS.len() - 1);
        let (from, to) = (&HOURS[later - 1], &HOURS[later]);
        let share = ((sun.y - from.sun) / (to.sun - from.sun)).clamp(0.0, 1.0);
        let mix = |from: [f32; 3], to: [f32; 3]| Vec3::from(from).lerp(&to.into(), share);
        Self {
            top: mix(from.top, to.top),
            horizon: mix(from.horizon, to.horizon),
            ground: mix(from.land, to.land).component_mul(&ground),
            glow: mix(from.glow, to.glow) * f32::from(to_sun.is_some()),
            to_sun: sun,
            // Shade is seldom as blue as the sky, since sunlit things shine into it too.
            pallor: 0.4,
        }
    }

    /// The colour of the sun's disc, which is far brighter than white and reddens as it sets.
    pub fn disc(to_sun: Vec3) -> Vec3 {
        let height = (to_sun.y * 3.0).clamp(0.0, 1.0);
        vec3(14.0, 4.5, 1.0).lerp(&vec3(30.0, 27.0, 22.0), height)
    }

    /// The light that it sheds from a direction of unit length.
    pub fn light(&self, direction: Vec3) -> Vec3 {
        let color = self.color(direction);
        color.lerp(&Vec3::repeat(color.mean()), self.pallor)
    }

    /// How it looks in a direction of unit length.
    pub fn color(&self, direction: Vec3) -> Vec3 {
        let cubed = |value: f32| value * value * value;
        let low = cubed(1.0 - direction.y.max(0.0));
        let haze = 0.5 * (low + low * low * low);
        let apart = 1.0 - direction.dot(&self.to_sun);
        let sunward = cubed(1.0 - 0.5 * apart);
        let glow = 0.6 / (1.0 + 40.0 * apart) + 0.6 * haze * sunward * sunward;
        let sky = self.top.lerp(&self.horizon, haze) + self.glow * glow;
        // Land comes out of the haze within some degrees of the horizon.
        let depth = (-direction.y).max(0.0) * 24.0;
        let clear = depth * depth / (1.0 + depth * depth);
        sky.lerp(&self.ground, clear)
    }
}
