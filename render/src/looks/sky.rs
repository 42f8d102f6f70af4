//! What surrounds a scene.

use serde::{Deserialize, Serialize};

use super::{Panorama, setters};
use crate::Color;

/// What surrounds a scene, infinitely far away. It lights every lit material, shows in shiny ones,
/// and is the background. It casts no shadows, so give a room a [`Probe`](super::Probe).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Sky {
    /// Where its colours come from. Default: daylight.
    pub source: SkySource,
    /// Multiplies its brightness. Default: 1.
    pub intensity: f32,
    /// Turns a panorama about +Y, in radians. Default: 0.
    pub rotation: f32,
    /// Whether it takes the place of the background colour. It lights either way. Default: true.
    pub visible: bool,
}

/// Where the colours of a [`Sky`] come from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SkySource {
    /// A picture of every direction.
    Panorama(Panorama),
    /// Three colours, smoothly joined.
    #[non_exhaustive]
    Gradient {
        /// Straight up.
        top: Color,
        /// All round.
        horizon: Color,
        /// Below the horizon.
        ground: Color,
    },
    /// A clear sky whose sun is the brightest directional light: blue by day, red as that sets,
    /// and dark once it shines upwards. With no such light it is day, and no sun shows.
    #[non_exhaustive]
    Daylight {
        /// The colour of the land below the horizon, at noon.
        ground: Color,
    },
}

impl Default for Sky {
    fn default() -> Self {
        Self::daylight()
    }
}

impl Sky {
    fn of(source: SkySource) -> Self {
        Self { source, intensity: 1.0, rotation: 0.0, visible: true }
    }

    /// A sky from a picture of every direction.
    pub fn panorama(panorama: &Panorama) -> Self {
        Self::of(SkySource::Panorama(panorama.clone()))
    }

    /// A sky of three colours: straight up, all round, and below.
    pub fn gradient(top: Color, horizon: Color, ground: Color) -> Self {
        Self::of(SkySource::Gradient { top, horizon, ground })
    }

    /// A clear sky that follows the sun, over grey land.
    pub fn daylight() -> Self {
        Self::daylight_over(Color::hex(0x7d7a74))
    }

    /// A clear sky that follows the sun, over land or sea of this colour.
    pub fn daylight_over(ground: Color) -> Self {
        Self::of(SkySource::Daylight { ground })
    }

    setters! {
        /// Sets what multiplies its brightness.
        intensity: f32;
        /// Turns a panorama about +Y, in radians.
        rotation: f32;
    }

    /// Leaves the background colour in sight. The sky still lights the scene.
    #[must_use]
    pub fn hidden(self) -> Self {
        Self { visible: false, ..self }
    }
}
