//! The settings of what is done to a whole picture.

use serde::{Deserialize, Serialize};

use super::setters;
use crate::Color;

/// A glow around whatever is brighter than a threshold, such as a material with an
/// `emissive_intensity` of 4. It keeps its size in the picture at any resolution.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Bloom {
    /// How much of the light above the threshold is spread around. Default: 0.6.
    pub intensity: f32,
    /// The exposed brightness at which things start to glow; 1 is white. Default: 1.
    pub threshold: f32,
    /// From 0 (a tight halo) to 1 (a veil over the picture). Default: 0.65.
    pub spread: f32,
}

impl Default for Bloom {
    fn default() -> Self {
        Self { intensity: 0.6, threshold: 1.0, spread: 0.65 }
    }
}

impl Bloom {
    /// How far above the threshold the glow is half as strong as the excess, so that it sets in gently.
    pub(crate) const KNEE: f32 = 0.5;
    /// Light beyond this adds nothing, or a glint of one pixel would flash over the picture.
    pub(crate) const MOST_EXCESS: f32 = 24.0;

    setters! {
        /// Sets how much light is spread around.
        intensity: f32;
        /// Sets the brightness at which things start to glow.
        threshold: f32;
        /// Sets how far the glow reaches, from 0 to 1.
        spread: f32;
    }
}

/// Darkening where opaque surfaces are near one another, worked out from what the camera sees.
/// Unlit and emitted colour stays as it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct AmbientOcclusion {
    /// How far one surface darkens another, in metres. Default: 0.7.
    pub radius: f32,
    /// How dark it gets. Default: 1.
    pub strength: f32,
    /// How much it also dims directional, point and spot lights, from 0 to 1. Default: 0.4.
    pub direct: f32,
}

impl Default for AmbientOcclusion {
    fn default() -> Self {
        Self { radius: 0.7, strength: 1.0, direct: 0.4 }
    }
}

impl AmbientOcclusion {
    setters! {
        /// Sets how far one surface darkens another, in metres.
        radius: f32;
        /// Sets how dark it gets.
        strength: f32;
        /// Sets how much it dims direct light, from 0 to 1.
        direct: f32;
    }
}

/// A change to every colour of the world, in the order of these fields. The default changes
/// nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ColorGrade {
    /// From -1 (blue) to 1 (amber), before tone mapping. Default: 0.
    pub warmth: f32,
    /// 0 is grey, and above 1 is more vivid. Default: 1.
    pub saturation: f32,
    /// Above 1 pushes colours away from middle grey. Default: 1.
    pub contrast: f32,
    /// What black becomes. Default: black.
    pub shadows: Color,
    /// What white becomes. Default: white.
    pub highlights: Color,
}

impl Default for ColorGrade {
    fn default() -> Self {
        let (shadows, highlights) = (Color::BLACK, Color::WHITE);
        Self { warmth: 0.0, saturation: 1.0, contrast: 1.0, shadows, highlights }
    }
}

impl ColorGrade {
    setters! {
        /// Sets the white balance, from -1 (blue) to 1 (amber).
        warmth: f32;
        /// Sets how vivid colours are.
        saturation: f32;
        /// Sets how far colours are pushed from middle grey.
        contrast: f32;
        /// Sets what black becomes.
        shadows: Color;
        /// Sets what white becomes.
        highlights: Color;
    }
}

/// A colour that creeps in from the corners of the picture.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Vignette {
    /// Default: black.
    pub color: Color,
    /// The colour's share in the very corners, from 0 to 1. Default: 0.18.
    pub strength: f32,
    /// Where it starts, from 0 (the middle) to 1 (the corners). Default: 0.45.
    pub radius: f32,
}

impl Default for Vignette {
    fn default() -> Self {
        Self { color: Color::BLACK, strength: 0.18, radius: 0.45 }
    }
}

impl Vignette {
    setters! {
        /// Sets the colour.
        color: Color;
        /// Sets the colour's share in the corners, from 0 to 1.
        strength: f32;
        /// Sets where it starts, from 0 (the middle) to 1 (the corners).
        radius: f32;
    }
}
