//! Animations.

use super::accessor::{Buffers, Shape};
use super::json::{self, item};
use crate::model::curve::{Curve, CurveKind, unit_rotation};
use crate::model::definition::{Clip, NodeDefinition, Property, Track};

/// `places` says which of `nodes` each node of the file became.
pub(super) fn clip(
    index: usize,
    animation: &json::Animation,
    places: &[Option<usize>],
    nodes: &[NodeDefinition],
    buffers: &Buffers,
) -> Result<Clip, String> {
    let name = animation.name.clone().filter(|name| !name.is_empty());
    let name = name.unwrap_or_else(|| format!("animation_{index}"));
    let mut clip = Clip { name, duration: 0.0, tracks: Vec::new() };
    for (number, channel) in animation.channels.iter().enumerate() {
        // A channel without a node belongs to an optional extension.
        let Some(target) = channel.target.node else { continue };
        let fault = |cause| format!("animation {index}, channel {number}: {cause}");
        let property = match channel.target.path.as_str() {
            "translation" => Property::Position,
            "rotation" => Property::Rotation,
            "scale" => Property::Scale,
            "weights" => Property::Weights,
            other => {
                let cause = format!("{other:?} is not translation, rotation, scale or weights");
                return Err(fault(cause));
            }
        };
        let place = *item(places, target, "node").map_err(fault)?;
        let sampler = item(&animation.samplers, channel.sampler, "sampler").map_err(fault)?;
        let curve = curve(sampler, property, buffers).map_err(fault)?;
        clip.duration = curve.times.iter().copied().fold(clip.duration, f32::max);
        let moves =
            |&node: &usize| property != Property::Weights || !nodes[node].weights.is_empty();
        clip.tracks.extend(place.filter(moves).map(|node| Track { node, property, curve }));
    }
    Ok(clip)
}

fn curve(
    sampler: &json::AnimationSampler,
    property: Property,
    buffers: &Buffers,
) -> Result<Curve, String> {
    let kind = match sampler.interpolation.as_deref() {
        None | Some("LINEAR") => CurveKind::Linear,
        Some("STEP") => CurveKind::Step,
        Some("CUBICSPLINE") => CurveKind::Cubic,
        Some(other) => return Err(format!("{other:?} is not LINEAR, STEP or CUBICSPLINE")),
    };
    let times = read::<1>(sampler.input, Shape::SCALAR, buffers)?.into_flattened();
    let values = match property {
        Property::Position | Property::Scale => {
            read::<3>(sampler.output, Shape::VEC3, buffers)?.into_flattened()
        }
        Property::Weights => read::<1>(sampler.output, Shape::SCALAR, buffers)?.into_flattened(),
        Property::Rotation => {
            let mut keys = read::<4>(sampler.output, Shape::VEC4, buffers)?;
            if kind != CurveKind::Cubic {
                keys.iter_mut().for_each(|key| *key = unit_rotation((*key).into()).coords.into());
            }
            keys.into_flattened()
        }
    };
    Ok(Curve { kind, times, values })
}

fn read<const N: usize>(
    index: json::Whole,
    shape: Shape,
    buffers: &Buffers,
) -> Result<Vec<[f32; N]>, String> {
    let accessor = buffers.accessor(index, &[shape])?;
    accessor.floats(0..accessor.count, buffers)
}
