//! Who a mesh is for.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use serde::{Deserialize, Serialize};

use crate::NavError;
use crate::error::within;

/// The size of whoever walks on a mesh, and how finely the level is measured for them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct NavSettings {
    /// How far it keeps from walls and edges, in metres. Default: 0.3.
    pub radius: f32,
    /// The headroom that it needs, in metres. Default: 1.8.
    pub height: f32,
    /// The highest ledge that it walks up or down, in metres. Default: 0.3.
    pub step_height: f32,
    /// The steepest ground that it walks on, in radians. Default: 45°.
    pub max_slope: f32,
    /// How many cells make up the radius, from 1 to 16. More find narrower gaps, and take longer
    /// to bake. Default: 4.
    pub detail: u8,
}

impl Default for NavSettings {
    fn default() -> Self {
        Self::new(0.3, 1.8)
    }
}

impl NavSettings {
    /// For a walker of this radius and whole height.
    pub fn new(radius: f32, height: f32) -> Self {
        Self { radius, height, step_height: 0.3, max_slope: FRAC_PI_4, detail: 4 }
    }

    /// Sets the highest ledge that it walks up or down.
    #[must_use]
    pub fn step_height(self, step_height: f32) -> Self {
        Self { step_height, ..self }
    }

    /// Sets the steepest ground that it walks on.
    #[must_use]
    pub fn max_slope(self, max_slope: f32) -> Self {
        Self { max_slope, ..self }
    }

    /// Sets how many cells make up the radius.
    #[must_use]
    pub fn detail(self, detail: u8) -> Self {
        Self { detail, ..self }
    }

    pub(crate) fn check(&self) -> Result<(), NavError> {
        within("the walker's radius", self.radius, 0.05, 100.0)?;
        within("the walker's height", self.height, 0.05, 1000.0)?;
        within("the walker's step height", self.step_height, 0.0, 1000.0)?;
        within("the walker's steepest slope", self.max_slope, 0.0, FRAC_PI_2)?;
        within("the mesh's detail", self.detail.into(), 1.0, 16.0)
    }
}
