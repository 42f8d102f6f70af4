//! Ribbons behind what moves.

use playhouse_math::{Transform, Vec3};
use serde::{Deserialize, Serialize};

use super::numbers::{FAR, LONGEST, Limits, along, linear, setters};
use super::{EffectFrame, Pattern, Track};
use crate::{AlphaMode, Color, Material, Mesh, MeshData, RenderError};

/// A ribbon along the way that something has come, which faces the camera and fades with age.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
#[cfg_attr(feature = "components", derive(playhouse_components::Component))]
#[cfg_attr(feature = "components", component(save, name = "playhouse.Trail", check = Self::check))]
pub struct Trail {
    /// In metres. Default: 0.2.
    pub width: f32,
    /// The seconds that each part of it lasts, up to 600. Default: 0.5.
    pub life: f32,
    /// Multiplies the width, at even steps from head to tail. Default: a comet's shape.
    pub width_over_life: Vec<f32>,
    /// Its colour and alpha, at even steps from head to tail. Default: white, fading out.
    pub color_over_life: Vec<Color>,
    /// Multiplies its light. Above 1 it blooms. Default: 1.
    pub brightness: f32,
    /// An image is laid with its left at the head. A built-in pattern gives its cross-section.
    /// Default: a glow.
    pub pattern: Pattern,
    /// Whether it adds light, and hides nothing. Default: false.
    pub additive: bool,
    /// Whether it grows. Turn it off for the frame of a teleport, to leave a gap. Default: true.
    pub emitting: bool,
}

impl Default for Trail {
    fn default() -> Self {
        Self::new(0.2, Color::WHITE)
    }
}

impl Trail {
    /// A trail of this width in metres, and of one colour that fades out.
    pub fn new(width: f32, color: Color) -> Self {
        Self {
            width,
            life: 0.5,
            width_over_life: vec![0.4, 1.0, 0.95, 0.85, 0.72, 0.58, 0.44, 0.3, 0.15],
            color_over_life: vec![color, color.with_alpha(color.a * 0.7), color.with_alpha(0.0)],
            brightness: 1.0,
            pattern: Pattern::Glow,
            additive: false,
            emitting: true,
        }
    }

    setters!(life: f32, brightness: f32);
    setters!(into width_over_life: Vec<f32>, color_over_life: Vec<Color>, pattern: Pattern);
    setters!(switch additive);

    /// Looks for what would keep it from being drawn.
    ///
    /// # Errors
    /// If a number is out of range, or a list is empty.
    pub fn check(&self) -> Result<(), RenderError> {
        let limits = Limits("a trail");
        limits.numbers("width", &[self.width], 0.0..=FAR)?;
        limits.numbers("life", &[self.life], 0.001..=LONGEST)?;
        limits.numbers("brightness", &[self.brightness], 0.0..=FAR)?;
        limits.factors("width_over_life", &self.width_over_life)?;
        limits.colors("color_over_life", &self.color_over_life)
    }

    /// Notes where it is at this time in seconds. An earlier time than the last is a rewind.
    pub fn record(&self, track: &mut Track, time: f64, pose: &Transform) {
        track.record(time, &Transform::at(pose.position), f32::from(self.emitting), self.life);
    }

    /// The unbroken runs of a track, as points with their shares of the life, from the oldest.
    fn runs(&self, track: &Track, time: f64) -> Vec<Vec<(Vec3, f32)>> {
        let (mut runs, mut broken) = (Vec::<Vec<_>>::new(), true);
        for stretch in track.stretches(time, self.life) {
            let [from, to] =
                stretch.times.map(|at| (stretch.pose_at(at).0, (time - at) as f32 / self.life));
            let grows = stretch.rate() > 0.0;
            if grows && (to.0 - from.0).norm() > 1e-6 {
                match runs.last_mut().filter(|_| !broken) {
                    Some(run) => run.push(to),
                    None => runs.push(vec![from, to]),
                }
                broken = false;
            }
            broken |= !grows;
        }
        runs
    }
}

impl EffectFrame<'_> {
    /// Draws a trail along its track, as it is at this time in seconds.
    pub fn trail(&mut self, trail: &Trail, track: &Track, time: f64) {
        if !self.accepts(trail.check()) {
            return;
        }
        let runs = trail.runs(track, time);
        let Some(&(origin, _)) = runs.last().and_then(|run| run.last()) else { return };
        let (colors, viewer) = (linear(&trail.color_over_life, trail.brightness), self.viewer);
        let mut data = MeshData::default();
        for run in &runs {
            let mut side = viewer.axis(1);
            for (index, &(point, share)) in run.iter().enumerate() {
                let ahead = run[(index + 1).min(run.len() - 1)].0 - run[index.saturating_sub(1)].0;
                let eye = if viewer.perspective { viewer.position - point } else { viewer.axis(2) };
                let across = eye.cross(&ahead).try_normalize(1e-12).unwrap_or(side);
                // Where it doubles back the ribbon keeps its sides, and does not twist.
                side = if index > 0 && across.dot(&side) < 0.0 { -across } else { across };
                let half = side * (trail.width * along(&trail.width_over_life, share) / 2.0);
                let u = if matches!(trail.pattern, Pattern::Image(_)) { share } else { 0.5 };
                let first = data.positions.len() as u32;
                data.positions
                    .extend([half, -half].map(|it| <[f32; 3]>::from(point - origin + it)));
                data.uvs.extend([[u, 0.0], [u, 1.0]]);
                data.colors.extend([<[f32; 4]>::from(along(&colors, share)); 2]);
                if index > 0 {
                    data.indices.extend([first - 2, first - 1, first, first, first - 1, first + 1]);
                }
            }
        }
        let mode = if trail.additive { AlphaMode::Add } else { AlphaMode::Blend };
        let material = Material::basic().map(trail.pattern.texture()).alpha_mode(mode);
        match Mesh::custom(data) {
            Ok(ribbon) => self.mesh_at(&ribbon.material(material.double_sided()), origin),
            Err(error) => _ = self.accepts(Err(error)),
        }
    }
}
