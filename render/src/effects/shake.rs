//! A jolt of the camera.

use playhouse_math::{Euler, Rng, Transform, Vec3, vec2, vec3};
use serde::{Deserialize, Serialize};

use super::numbers::{FAR, LONGEST, Limits, setters};
use super::pattern::noise;
use crate::{RenderError, Scene};

/// The most metres and radians that a shake of strength 1 moves the camera by.
const REACH: (f32, f32) = (0.12, 0.04);

/// A tremor of the camera that dies away.
///
/// ```
/// use playhouse_math::{Transform, pos};
/// use playhouse_render::effects::Shake;
///
/// let (camera, blast) = (pos(0.0, 2.0, 5.0), Shake::new(1.0));
/// assert_ne!(camera * blast.offset(7, 0.1, 0.0), camera);
/// assert_eq!(blast.offset(7, 0.6, 0.0), Transform::IDENTITY);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Shake {
    /// 0.2 is a knock and 1 a blast, of up to 12 cm and two degrees. At most 10. Default: 0.5.
    pub strength: f32,
    /// How long it lasts, up to 600. Default: 0.5.
    pub seconds: f32,
    /// How often it changes course in a second, up to 1,000. Default: 24.
    pub frequency: f32,
    /// The metres from its source at which it is no longer felt. Default: none.
    pub range: Option<f32>,
}

impl Default for Shake {
    fn default() -> Self {
        Self::new(0.5)
    }
}

impl Shake {
    /// Half a second at this strength.
    pub fn new(strength: f32) -> Self {
        Self { strength, seconds: 0.5, frequency: 24.0, range: None }
    }

    setters!(seconds: f32, frequency: f32, range: f32);

    /// Looks for what would keep it from being felt.
    ///
    /// # Errors
    /// If a number is out of range.
    pub fn check(&self) -> Result<(), RenderError> {
        let limits = Limits("a shake");
        limits.numbers("strength", &[self.strength], 0.0..=10.0)?;
        limits.numbers("length in seconds", &[self.seconds], 0.0..=LONGEST)?;
        limits.numbers("frequency", &[self.frequency], 0.0..=1000.0)?;
        limits.numbers("range", self.range.as_slice(), 0.001..=FAR)
    }

    /// What to multiply the camera's pose by, `age` seconds after it began and `distance` metres
    /// from its source. It is the identity outside its time, and if it fails its check.
    pub fn offset(&self, seed: u64, age: f32, distance: f32) -> Transform {
        if !(0.0..self.seconds).contains(&age) || self.check().is_err() {
            return Transform::IDENTITY;
        }
        let left = 1.0 - age / self.seconds;
        let near = self.range.map_or(1.0, |range| (1.0 - distance.abs() / range).max(0.0));
        let (force, mut seeds) = (self.strength * left * left * near, Rng::new(seed));
        let mut wave = |reach: f32| {
            (2.0 * noise(vec2(age * self.frequency, 0.0), seeds.next_u64()) - 1.0) * force * reach
        };
        let turn = Euler::new(wave(REACH.1), wave(REACH.1), wave(REACH.1));
        Transform::at(vec3(wave(REACH.0), wave(REACH.0), 0.0)).with_rotation(turn)
    }
}

impl Scene {
    /// Moves the camera and those of the panes by a shake from `source`, until they are next set.
    /// A see-through pane, such as a gun's, holds still.
    pub fn shake(&mut self, shake: &Shake, source: Vec3, seed: u64, age: f32) {
        let panes = self.panes.iter_mut().filter(|(pane, ..)| !pane.see_through);
        for pose in panes.map(|(.., pose)| pose).chain([&mut self.camera.1]) {
            *pose = *pose * shake.offset(seed, age, (pose.position - source).norm());
        }
    }
}
