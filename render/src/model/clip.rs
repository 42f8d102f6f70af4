//! Animation clips written in code.

use playhouse_math::{Quat, Vec3, Vec4};

use super::curve::{Curve, CurveKind};
use super::definition::Property;

/// How a value passes from one key of an [`AnimationClip`] to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Interpolation {
    /// It holds each key's value until the next.
    Step,
    /// It changes at a steady rate. Rotations go the short way round.
    #[default]
    Linear,
    /// It follows a spline through the keys. One that ends on the value it began with loops
    /// without a jolt, and any other eases in and out.
    Smooth,
}

/// A named animation for [`ModelBuilder::clip`](crate::ModelBuilder::clip).
///
/// Keys are pairs of a time in seconds and a value, in order of time. Values replace the node's
/// rest transform, in the space of its parent. The clip lasts until its latest key.
#[derive(Clone, Debug)]
pub struct AnimationClip {
    pub(super) name: String,
    pub(super) tracks: Vec<(String, Property, Curve)>,
}

impl AnimationClip {
    /// A clip that moves nothing yet.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), tracks: Vec::new() }
    }

    /// Animates a node's position.
    #[must_use]
    pub fn position(
        self,
        node: &str,
        interpolation: Interpolation,
        keys: impl IntoIterator<Item = (f32, Vec3)>,
    ) -> Self {
        let keys = keys.into_iter().map(|(time, value)| (time, <[f32; 3]>::from(value)));
        self.track(node, Property::Position, interpolation, keys)
    }

    /// Animates a node's rotation, given as quaternions or Euler angles.
    #[must_use]
    pub fn rotation(
        self,
        node: &str,
        interpolation: Interpolation,
        keys: impl IntoIterator<Item = (f32, impl Into<Quat>)>,
    ) -> Self {
        // Of the two quaternions for each rotation, a spline needs the one nearer the last.
        let mut last = Vec4::zeros();
        let keys = keys.into_iter().map(|(time, rotation)| {
            let coords = rotation.into().coords;
            last = if coords.dot(&last) < 0.0 { -coords } else { coords };
            (time, <[f32; 4]>::from(last))
        });
        self.track(node, Property::Rotation, interpolation, keys)
    }

    /// Animates a node's scale.
    #[must_use]
    pub fn scale(
        self,
        node: &str,
        interpolation: Interpolation,
        keys: impl IntoIterator<Item = (f32, Vec3)>,
    ) -> Self {
        let keys = keys.into_iter().map(|(time, value)| (time, <[f32; 3]>::from(value)));
        self.track(node, Property::Scale, interpolation, keys)
    }

    /// Animates a node's morph weights. Each key has one weight for each morph target.
    #[must_use]
    pub fn morph_weights<const TARGETS: usize>(
        self,
        node: &str,
        interpolation: Interpolation,
        keys: impl IntoIterator<Item = (f32, [f32; TARGETS])>,
    ) -> Self {
        self.track(node, Property::Weights, interpolation, keys.into_iter())
    }

    fn track<const N: usize>(
        mut self,
        node: &str,
        property: Property,
        interpolation: Interpolation,
        keys: impl Iterator<Item = (f32, [f32; N])>,
    ) -> Self {
        let (times, values): (Vec<_>, Vec<_>) = keys.unzip();
        let (kind, values) = match interpolation {
            Interpolation::Step => (CurveKind::Step, values),
            Interpolation::Linear => (CurveKind::Linear, values),
            Interpolation::Smooth => (CurveKind::Cubic, with_tangents(&times, &values)),
        };
        let curve = Curve { kind, times, values: values.into_flattened() };
        self.tracks.push((node.to_owned(), property, curve));
        self
    }
}

/// Each value between two copies of its Catmull-Rom tangent.
fn with_tangents<const N: usize>(times: &[f32], values: &[[f32; N]]) -> Vec<[f32; N]> {
    let Some(last) = times.len().checked_sub(1) else { return Vec::new() };
    let slope = |before: usize, after: usize, span: f32| {
        let rate = |i| if span > 0.0 { (values[after][i] - values[before][i]) / span } else { 0.0 };
        std::array::from_fn(rate)
    };
    let closed = last >= 2 && values[0].iter().zip(values[last]).all(|(a, b)| (a - b).abs() < 1e-5);
    let tangent = |key: usize| {
        if key > 0 && key < last {
            slope(key - 1, key + 1, times[key + 1] - times[key - 1])
        } else if closed {
            slope(last - 1, 1, times[1] - times[0] + times[last] - times[last - 1])
        } else {
            [0.0; N]
        }
    };
    (0..=last).flat_map(|key| [tangent(key), values[key], tangent(key)]).collect()
}
