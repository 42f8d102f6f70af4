//! Settings that apply to a whole picture.

use playhouse_math::Vec3;
use serde::{Deserialize, Serialize};

use crate::Color;

/// The settings of a whole [`Scene`](crate::Scene).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Environment {
    /// What shows where nothing is drawn. Default: transparent.
    pub background: Color,
    /// Haze that thickens with distance. Default: none.
    pub fog: Option<Fog>,
    /// How bright colours are brought into range. Default: none.
    pub tone_mapping: ToneMapping,
    /// Multiplies the brightness of every surface, before tone mapping. Default: 1.
    pub exposure: f32,
    /// Whether lights that ask to cast shadows do. Default: false.
    pub shadows: bool,
    /// A way of drawing that overrides every material. Default: shaded.
    pub mode: RenderMode,
}

impl Default for Environment {
    fn default() -> Self {
        Self {
            background: Color::TRANSPARENT,
            fog: None,
            tone_mapping: ToneMapping::None,
            exposure: 1.0,
            shadows: false,
            mode: RenderMode::Shaded,
        }
    }
}

/// A way of drawing that overrides every material, for finding faults.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RenderMode {
    /// Everything as it is declared.
    #[default]
    Shaded,
    /// The edges of every triangle, in white.
    Wireframe,
    /// Base colours and maps alone, opaque.
    Unlit,
    /// World normals as colours.
    Normals,
}

/// Haze that thickens with depth in front of the camera. It looks best in the background's colour.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fog {
    /// Clear up to `near`, and rising smoothly to solid at `far`.
    Linear {
        /// What things fade to.
        color: Color,
        /// In metres.
        near: f32,
        /// In metres.
        far: f32,
    },
    /// Lets through `exp(-(density * depth)²)`.
    Exponential {
        /// What things fade to.
        color: Color,
        /// For each metre.
        density: f32,
    },
}

impl Fog {
    /// Fog that is clear up to `near` metres and solid from `far`.
    pub fn linear(color: Color, near: f32, far: f32) -> Self {
        Self::Linear { color, near, far }
    }

    /// Fog that hides about two thirds of what is `1 / density` metres away.
    pub fn exponential(color: Color, density: f32) -> Self {
        Self::Exponential { color, density }
    }

    /// What things fade to.
    pub fn color(&self) -> Color {
        let (Self::Linear { color, .. } | Self::Exponential { color, .. }) = *self;
        color
    }

    /// The fog's share of a surface this many metres in front of the camera, from 0 to 1.
    pub fn amount(&self, depth: f32) -> f32 {
        match self.checked() {
            Some(Self::Linear { near, far, .. }) => {
                let t = ((depth - near) / (far - near)).clamp(0.0, 1.0);
                t * t * (3.0 - 2.0 * t)
            }
            Some(Self::Exponential { density, .. }) => {
                1.0 - libm::expf(-density * density * depth * depth)
            }
            None => 0.0,
        }
    }

    /// The same fog with `far` beyond `near`, or none if a number is not finite.
    pub(crate) fn checked(self) -> Option<Self> {
        match self {
            Self::Linear { color, near, far } => (far - near).is_finite().then(|| Self::Linear {
                color,
                near,
                far: far.max(near + near.abs() * 1e-5 + 1e-5),
            }),
            Self::Exponential { density, .. } => density.is_finite().then_some(self),
        }
    }
}

/// How colours brighter than white are brought into range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ToneMapping {
    /// Each channel is cut off at 1.
    #[default]
    None,
    /// `c / (1 + c)`: soft, and low in contrast.
    Reinhard,
    /// A fit of the ACES filmic curve: high in contrast.
    Aces,
    /// Khronos PBR Neutral: keeps colours true, and rolls off only the highlights.
    Neutral,
    /// AgX, as in Blender: gentle, and bright colours pale towards white without changing hue.
    Agx,
}

impl ToneMapping {
    pub(crate) const ACES_IN: [[f32; 3]; 3] =
        [[0.59719, 0.35458, 0.04823], [0.07600, 0.90834, 0.01566], [0.02840, 0.13383, 0.83777]];
    pub(crate) const ACES_OUT: [[f32; 3]; 3] = [
        [1.60475, -0.53108, -0.07367],
        [-0.10208, 1.10813, -0.00605],
        [-0.00327, -0.07276, 1.07602],
    ];

    /// Into the space in which AgX's curve works, out of it, and from Rec. 2020 back to sRGB.
    pub(crate) const AGX_IN: [[f32; 3]; 3] = [
        [0.544_812, 0.373_797, 0.081_381],
        [0.140_419, 0.754_108, 0.105_397],
        [0.088_817, 0.178_86, 0.732_315],
    ];
    pub(crate) const AGX_OUT: [[f32; 3]; 3] = [
        [1.127_101, -0.110_607, -0.016_494],
        [-0.141_33, 1.157_824, -0.016_494],
        [-0.141_33, -0.110_607, 1.251_936],
    ];
    pub(crate) const AGX_TO_SRGB: [[f32; 3]; 3] =
        [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]];
    /// The curve spans 16.5 stops, from this many below white.
    pub(crate) const AGX_DARKEST: f32 = 12.473_93;
    /// Lowest power first.
    pub(crate) const AGX_CURVE: [f32; 7] = [-0.00232, 0.1191, 0.4298, -6.868, 31.96, -40.14, 15.5];

    /// Maps a linear colour to a linear colour from 0 to 1.
    pub fn apply(self, color: [f32; 3]) -> [f32; 3] {
        let mix =
            |rows: [[f32; 3]; 3], c: [f32; 3]| rows.map(|r| Vec3::from(r).dot(&Vec3::from(c)));
        let mapped = match self {
            Self::None => color,
            Self::Reinhard => color.map(|c| c / (1.0 + c)),
            Self::Aces => {
                let fit = |v: f32| {
                    (v * (v + 0.024_578_6) - 0.000_090_537)
                        / (v * (0.983_729 * v + 0.432_951) + 0.238_081)
                };
                mix(Self::ACES_OUT, mix(Self::ACES_IN, color.map(|c| c / 0.6)).map(fit))
            }
            Self::Neutral => {
                let least = color[0].min(color[1]).min(color[2]).min(0.08);
                let color = color.map(|c| c - (least - 6.25 * least * least));
                let peak = color[0].max(color[1]).max(color[2]).max(0.76);
                let rolled = 1.0 - 0.24 * 0.24 / (peak - 0.52);
                let keep = 1.0 / (0.15 * (peak - rolled) + 1.0);
                color.map(|c| c * rolled / peak * keep + rolled * (1.0 - keep))
            }
            Self::Agx => {
                let curve = |light: f32| {
                    let stops = libm::log2f(light.max(1e-10)) + Self::AGX_DARKEST;
                    let x = (stops / 16.5).clamp(0.0, 1.0);
                    Self::AGX_CURVE.iter().rfold(0.0, |sum, term| sum * x + term)
                };
                let shown = mix(Self::AGX_OUT, mix(Self::AGX_IN, color).map(curve));
                mix(Self::AGX_TO_SRGB, shown.map(|c| libm::powf(c.max(0.0), 2.2)))
            }
        };
        mapped.map(|c| c.clamp(0.0, 1.0))
    }
}

/// A line one pixel wide that is drawn over the world, whatever stands in front of it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct OverlayLine {
    /// One end, in the world.
    pub from: Vec3,
    /// The other end.
    pub to: Vec3,
    /// Its colour and opacity.
    pub color: Color,
}
