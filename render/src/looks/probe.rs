//! A room's own surroundings.

use playhouse_math::{Vec3, vec3};
use serde::{Deserialize, Serialize};

use super::setters;

/// A box, centred on its transform, whose inside is lit by what can be seen from its centre instead
/// of by the sky. Fit it to the inner faces of a room's walls, with its centre in open air.
///
/// The view is captured when the probe is added, resized or moved, and again when the sky, the sun
/// or the sum of the lights inside changes by a quarter. Where probes overlap the smallest wins. A
/// scene uses up to 32.
///
/// ```
/// use playhouse_math::pos;
/// use playhouse_render::Scene;
/// use playhouse_render::looks::Probe;
///
/// let mut scene = Scene::new();
/// scene.add(&Probe::new(5.0, 2.6, 4.0), pos(0.0, 1.3, 0.0));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
#[cfg_attr(feature = "components", derive(playhouse_components::Component))]
#[cfg_attr(feature = "components", component(save, name = "playhouse.Probe"))]
pub struct Probe {
    /// The size of the box, in metres. Default: 4 by 3 by 4.
    pub size: Vec3,
    /// How far outside the box it gives way to the sky, in metres. Keep it within the walls'
    /// thickness, or the room's light shows on the ground outside. Default: 0.2.
    pub fade: f32,
    /// Multiplies its light. Default: 1.
    pub intensity: f32,
    /// Whether changes of light leave it as it was captured. Capturing takes longer than a frame, so
    /// set this where lights flash. Default: false.
    pub fixed: bool,
    /// How many times [`recapture`](Self::recapture) has been called.
    captures: u32,
}

impl Default for Probe {
    fn default() -> Self {
        Self::new(4.0, 3.0, 4.0)
    }
}

impl Probe {
    /// A probe for a room of this size, in metres.
    pub fn new(width: f32, height: f32, depth: f32) -> Self {
        Self {
            size: vec3(width, height, depth),
            fade: 0.2,
            intensity: 1.0,
            fixed: false,
            captures: 0,
        }
    }

    setters! {
        /// Sets how far outside the box it gives way to the sky, in metres.
        fade: f32;
        /// Sets what multiplies its light.
        intensity: f32;
    }

    /// Has changes of light leave it as it was captured.
    #[must_use]
    pub fn fixed(self) -> Self {
        Self { fixed: true, ..self }
    }

    /// Has the room captured again for the next picture, as after its shutters have closed.
    pub fn recapture(&mut self) {
        self.captures = self.captures.wrapping_add(1);
    }

    pub(crate) fn captures(&self) -> u32 {
        self.captures
    }
}
