//! The local pose of each node: its rest pose, then the game's changes, then the clips, then the
//! layers over those, and last the targets.

use std::ops::Range;

use playhouse_math::__sort::CompactSort;
use playhouse_math::{Mat4, Transform, float};

use super::data::ModelData;
use super::edit::NodeEdit;
use super::instance::ModelInstance;
use super::playback::{MAX_FADES, Player, Sample};
use super::root_motion::Root;

/// One playback at one time, and how far it replaces those before it. Without a leader it is
/// whatever lies under the player.
#[derive(Clone, Copy, Default)]
struct Voice<'a> {
    leader: Option<Sample<'a>>,
    partner: Option<(Sample<'a>, f32)>,
    weight: f32,
}

/// The playbacks of one player, oldest first.
#[derive(Default)]
struct Voices<'a> {
    voices: [Voice<'a>; MAX_FADES + 1],
    count: usize,
}

impl<'a> Voices<'a> {
    fn new(player: &Player, data: &'a ModelData) -> Self {
        let mut all = Self::default();
        for (voice, (playback, weight)) in all.voices.iter_mut().zip(player.layers()) {
            let (leader, partner) = playback.and_then(|it| it.samples(data)).unzip();
            *voice = Voice { leader, partner: partner.flatten(), weight };
            all.count += 1;
        }
        all
    }

    #[inline]
    fn pose(&self, node: usize, under: Transform, root: Option<&Root>) -> Transform {
        let pose = |sample: Sample| {
            let mut posed = sample.pose(node, under);
            if let Some(root) = root.filter(|root| root.node == node) {
                root.hold(sample, &mut posed);
            }
            posed
        };
        let mut mixed = under;
        for voice in &self.voices[..self.count] {
            let mut posed = voice.leader.map_or(under, pose);
            if let Some((partner, share)) = voice.partner {
                posed = mix(posed, pose(partner), share);
            }
            mixed = mix(mixed, posed, voice.weight);
        }
        mixed
    }

    /// Mixes the playbacks' morph weights into `mixed`. `under` gives those that no clip animates.
    fn weigh(&self, node: usize, under: &[f32], mixed: &mut [f32], scratch: &mut [f32]) {
        let (posed, other) = scratch.split_at_mut(under.len());
        for voice in &self.voices[..self.count] {
            posed.copy_from_slice(under);
            if let Some(leader) = voice.leader {
                leader.weigh(node, posed);
            }
            if let Some((partner, share)) = voice.partner {
                other.copy_from_slice(under);
                partner.weigh(node, other);
                mix_weights(posed, other, share);
            }
            mix_weights(mixed, posed, voice.weight);
        }
    }
}

#[inline]
fn mix(from: Transform, to: Transform, share: f32) -> Transform {
    if share == 1.0 || from == to { to } else { from.lerp(&to, share) }
}

fn mix_weights(from: &mut [f32], to: &[f32], share: f32) {
    from.iter_mut().zip(to).for_each(|(from, to)| *from = float::lerp(*from, *to, share));
}

/// An instance's names resolved against the model as it is now.
pub(super) struct Mixer<'a> {
    pub data: &'a ModelData,
    pub instance: &'a ModelInstance,
    /// The node whose space is the instance's, if it draws only a piece of the model.
    top: Option<usize>,
    voices: Voices<'a>,
    /// The nodes, playbacks and weight of each layer, outermost first.
    layers: Vec<(Range<usize>, Voices<'a>, f32)>,
    root: Option<Root<'a>>,
    /// The nodes that targets have moved.
    corrected: Vec<(usize, Transform)>,
    /// How far the whole model is lowered for its feet.
    pub sink: f32,
}

impl<'a> Mixer<'a> {
    pub fn new(instance: &'a ModelInstance, data: &'a ModelData) -> Self {
        let mut mixer = Self {
            data,
            instance,
            top: instance.top_node(data),
            voices: Voices::new(&instance.player, data),
            layers: Vec::new(),
            root: Root::new(instance, data),
            corrected: Vec::new(),
            sink: 0.0,
        };
        if let Some(rig) = &instance.rig {
            mixer.layers.extend(rig.layers.iter().filter_map(|(name, layer)| {
                let nodes = data.branch(data.node_names.find(name)?);
                Some((nodes, Voices::new(&layer.player, data), layer.weight))
            }));
            mixer.layers.compact_sort_by_key(|(nodes, ..)| nodes.start);
            mixer.solve(rig);
        }
        mixer
    }

    fn edit(&self, node: usize) -> Option<&NodeEdit> {
        if self.instance.edits.is_empty() {
            return None;
        }
        self.instance.edits.get(self.data.node_names.key(node))
    }

    fn layers_at(&self, node: usize) -> impl Iterator<Item = (&Voices<'a>, f32)> {
        let layers = self.layers.iter().filter(move |(nodes, ..)| nodes.contains(&node));
        layers.map(|(_, voices, weight)| (voices, *weight))
    }

    pub fn is_hidden(&self, node: usize) -> bool {
        let changes = self.edit(node).map(|edit| &edit.changes);
        let file_hides = self.instance.is_authored(self.data)
            && self.top != Some(node)
            && self.data.details.node(node).is_some_and(|details| details.hidden);
        changes.map_or(file_hides, |changes| changes.hidden || file_hides && !changes.shown)
    }

    /// A node's transform in the space of its parent.
    pub fn local(&self, node: usize) -> Transform {
        if let Some((_, corrected)) = self.corrected.iter().find(|(it, _)| *it == node) {
            return *corrected;
        }
        let edit = self.edit(node);
        let mut base = self.data.definition.nodes[node].transform;
        if let Some(edit) = edit {
            edit.apply(&mut base);
        }
        let mut mixed = self.voices.pose(node, base, self.root.as_ref());
        for (voices, weight) in self.layers_at(node) {
            mixed = mix(mixed, voices.pose(node, mixed, None), weight);
        }
        if let Some(edit) = edit.filter(|edit| edit.changes.pinned) {
            edit.apply(&mut mixed);
        }
        if mixed.is_finite() { mixed } else { self.data.definition.nodes[node].transform }
    }

    /// Replaces a node's transform, unless the new one is not finite.
    pub fn correct(&mut self, node: usize, local: Transform) {
        if local.is_finite() {
            self.corrected.retain(|(it, _)| *it != node);
            self.corrected.push((node, local));
        }
    }

    /// A node's matrix in the space of the instance, multiplied in the order that a whole pose is.
    pub fn matrix(&self, node: usize) -> Mat4 {
        let (mut first, mut below) = (node, Vec::new());
        while let Some(parent) = self.data.definition.nodes[first].parent
            && self.top != Some(first)
        {
            below.push(std::mem::replace(&mut first, parent));
        }
        let (local, rest) = (self.local(first), self.data.definition.nodes[first].transform);
        let mut matrix = match self.top {
            None => local.matrix(),
            Some(top) if top != first => {
                self.instance.rest_matrix(self.data, None) * local.matrix()
            }
            Some(_) if local == rest => Mat4::identity(),
            Some(_) => {
                rest.matrix().try_inverse().map_or_else(Mat4::identity, |it| it * local.matrix())
            }
        };
        matrix.m24 -= self.sink;
        below.iter().rev().fold(matrix, |parent, &node| parent * self.local(node).matrix())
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
        scratch.resize(3 * rest.len(), 0.0);
        let (under, scratch) = scratch.split_at_mut(rest.len());
        under.copy_from_slice(rest);
        apply(edit, under);
        mixed.copy_from_slice(rest);
        self.voices.weigh(node, under, mixed, scratch);
        for (voices, weight) in self.layers_at(node) {
            under.copy_from_slice(mixed);
            voices.weigh(node, under, mixed, scratch);
            mix_weights(mixed, under, 1.0 - weight);
        }
        apply(edit.filter(|edit| edit.changes.pinned), mixed);
        if !mixed.iter().all(|weight| weight.is_finite()) {
            mixed.copy_from_slice(rest);
        }
    }
}
