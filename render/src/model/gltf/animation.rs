//! Animations.

use gltf::json::animation::{self as json, Interpolation};
use serde_json::Value;

use super::accessor::Shape;
use super::buffers::Buffers;
use super::document::{item, known};
use super::tidy::NO_NODE;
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
    let written = &buffers.document.written["animations"][index];
    for (number, channel) in animation.channels.iter().enumerate() {
        // A channel without a node belongs to an extension.
        let target = channel.target.node.value();
        if target == NO_NODE {
            continue;
        }
        let fault = |cause| format!("animation {index}, channel {number}: {cause}");
        let path = &written["channels"][number]["target"]["path"];
        let path = known(&channel.target.path, path, "translation, rotation, scale or weights");
        let property = match path.map_err(fault)? {
            json::Property::Translation => Property::Position,
            json::Property::Rotation => Property::Rotation,
            json::Property::Scale => Property::Scale,
            json::Property::MorphTargetWeights => Property::Weights,
        };
        let place = *item(places, target, "node").map_err(fault)?;
        let used = channel.sampler.value();
        let sampler = item(&animation.samplers, used, "sampler").map_err(fault)?;
        let curve = curve(sampler, &written["samplers"][used], property, buffers).map_err(fault)?;
        clip.duration = curve.times.iter().copied().fold(clip.duration, f32::max);
        let moves =
            |&node: &usize| property != Property::Weights || !nodes[node].weights.is_empty();
        clip.tracks.extend(place.filter(moves).map(|node| Track { node, property, curve }));
    }
    Ok(clip)
}

fn curve(
    sampler: &json::Sampler,
    written: &Value,
    property: Property,
    buffers: &Buffers,
) -> Result<Curve, String> {
    let kinds = "LINEAR, STEP or CUBICSPLINE";
    let kind = match known(&sampler.interpolation, &written["interpolation"], kinds)? {
        Interpolation::Linear => CurveKind::Linear,
        Interpolation::Step => CurveKind::Step,
        Interpolation::CubicSpline => CurveKind::Cubic,
    };
    let (input, output) = (sampler.input.value(), sampler.output.value());
    let times = read::<1>(input, Shape::SCALAR, buffers)?.into_flattened();
    let values = match property {
        Property::Position | Property::Scale => {
            read::<3>(output, Shape::VEC3, buffers)?.into_flattened()
        }
        Property::Weights => read::<1>(output, Shape::SCALAR, buffers)?.into_flattened(),
        Property::Rotation => {
            let mut keys = read::<4>(output, Shape::VEC4, buffers)?;
            if kind != CurveKind::Cubic {
                keys.iter_mut().for_each(|key| *key = unit_rotation((*key).into()).coords.into());
            }
            keys.into_flattened()
        }
    };
    Ok(Curve { kind, times, values })
}

fn read<const N: usize>(
    index: usize,
    shape: Shape,
    buffers: &Buffers,
) -> Result<Vec<[f32; N]>, String> {
    let accessor = buffers.accessor(index, &[shape])?;
    accessor.floats(0..accessor.count, buffers)
}
