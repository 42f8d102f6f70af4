//! The local pose of each node: its rest pose, then the game's changes, then the clips.

use playhouse_math::{Mat4, Transform};

use super::data::ModelData;
use super::definition::{Property, Track};
use super::edit::NodeEdit;
use super::instance::ModelInstance;
use super::playback::MAX_FADES;

/// One clip at one time. The rest pose is a layer without tracks.
#[derive(Clone, Copy, Default)]
struct Layer<'a> {
    tracks: &'a [Track],
    time: f32,
    weight: f32,
}

impl Layer<'_> {
    fn tracks_of(&self, node: usize) -> impl Iterator<Item = &Track> {
        let first = self.tracks.partition_point(|track| track.node < node);
        self.tracks[first..].iter().take_while(move |track| track.node == node)
    }
}

/// An instance's names resolved against the model as it is now.
pub(super) struct Mixer<'a> {
    data: &'a ModelData,
    instance: &'a ModelInstance,
    layers: [Layer<'a>; MAX_FADES + 1],
    count: usize,
}

impl<'a> Mixer<'a> {
    pub fn new(instance: &'a ModelInstance, data: &'a ModelData) -> Self {
        let mut mixer = Self { data, instance, layers: Default::default(), count: 0 };
        for (layer, (playback, weight)) in mixer.layers.iter_mut().zip(instance.player.layers()) {
            layer.weight = weight;
            if let Some(playback) = playback
                && let Some(clip) = data.clip(playback.clip())
            {
                (layer.tracks, layer.time) = (&clip.tracks, playback.time_in(clip) as f32);
            }
            mixer.count += 1;
        }
        mixer
    }

    fn edit(&self, node: usize) -> Option<&NodeEdit> {
        if self.instance.edits.is_empty() {
            return None;
        }
        self.instance.edits.get(self.data.node_names.key(node)?)
    }

    pub fn is_hidden(&self, node: usize) -> bool {
        self.edit(node).is_some_and(|edit| edit.changes.hidden)
    }

    /// A node's transform in the space of its parent.
    pub fn local(&self, node: usize) -> Transform {
        let edit = self.edit(node);
        let mut base = self.data.definition.nodes[node].transform;
        if let Some(edit) = edit {
            edit.apply(&mut base);
        }
        let mut mixed = base;
        for layer in &self.layers[..self.count] {
            let mut posed = base;
            for Track { property, curve, .. } in layer.tracks_of(node) {
                match property {
                    Property::Position => posed.position = curve.vector(layer.time),
                    Property::Rotation => posed.rotation = curve.rotation(layer.time),
                    Property::Scale => posed.scale = curve.vector(layer.time),
                    Property::Weights => {}
                }
            }
            let replaces = layer.weight == 1.0 || mixed == posed;
            mixed = if replaces { posed } else { mixed.lerp(&posed, layer.weight) };
        }
        if let Some(edit) = edit.filter(|edit| edit.changes.pinned) {
            edit.apply(&mut mixed);
        }
        if mixed.is_finite() { mixed } else { self.data.definition.nodes[node].transform }
    }

    /// A node's matrix in the space of the model, multiplied in the order that a whole pose is.
    pub fn matrix(&self, node: usize) -> Mat4 {
        let nodes = &self.data.definition.nodes;
        let line: Vec<_> = std::iter::successors(Some(node), |&node| nodes[node].parent).collect();
        let matrices = line.iter().rev().map(|&node| self.local(node).matrix());
        matrices.reduce(|parent, local| parent * local).unwrap_or_else(Mat4::identity)
    }

    /// Writes a node's morph weights to `mixed`, which has room for exactly those.
    pub fn weights(&self, node: usize, mixed: &mut [f32], scratch: &mut Vec<f32>) {
        let rest = &self.data.definition.nodes[node].weights;
        let edit = self.edit(node);
        let apply = |edit: Option<&NodeEdit>, weights: &mut [f32]| {
            let written =
                edit.into_iter().flat_map(|edit| edit.changes.weights.range(..rest.len()));
            for (&target, &weight) in written {
                weights[target] = weight;
            }
        };
        mixed.copy_from_slice(rest);
        for layer in &self.layers[..self.count] {
            scratch.clone_from(rest);
            apply(edit, scratch);
            for track in layer.tracks_of(node).filter(|track| track.property == Property::Weights) {
                track.curve.sample(layer.time, scratch);
            }
            for (mixed, posed) in mixed.iter_mut().zip(&*scratch) {
                *mixed = *mixed * (1.0 - layer.weight) + posed * layer.weight;
            }
        }
        apply(edit.filter(|edit| edit.changes.pinned), mixed);
        if !mixed.iter().all(|weight| weight.is_finite()) {
            mixed.copy_from_slice(rest);
        }
    }
}
