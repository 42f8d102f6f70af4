//! What an instance does beyond playing one clip, and one step of all of it.

use std::collections::BTreeMap;

use playhouse_math::__sort::CompactSort;
use playhouse_math::{Mat4, Transform};
use serde::{Deserialize, Serialize};

use super::data::ModelData;
use super::events::{self, ClipEvent};
use super::layers::Layer;
use super::root_motion::{Root, RootMotion};
use super::targets::{AimTarget, Footing, IkTarget};
use crate::{ModelInstance, RenderError};

/// The maps are keyed by the names of nodes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Rig {
    pub layers: BTreeMap<String, Layer>,
    pub events: Vec<ClipEvent>,
    pub root_motion: Option<RootMotion>,
    /// Whether root motion has been stopped since the last step.
    pub halting: bool,
    pub feet: BTreeMap<String, Footing>,
    pub aims: BTreeMap<String, AimTarget>,
    pub limbs: BTreeMap<String, IkTarget>,
}

/// What happened in one [`step`](ModelInstance::step) of an instance's clips.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct AnimationStep {
    /// The events that were passed, in order.
    pub events: Vec<ClipEvent>,
    /// Where the model should now be, in the space where it was, while it
    /// [takes root motion](ModelInstance::take_root_motion).
    pub root_motion: Option<Transform>,
}

impl ModelInstance {
    /// [Advances](Self::advance) by `seconds`, and reports the events and root motion of that time.
    pub fn step(&mut self, seconds: f32) -> AnimationStep {
        let mut step = AnimationStep::default();
        if !seconds.is_finite() || seconds <= 0.0 || self.player.is_idle() && self.rig.is_none() {
            return step;
        }
        let data = self.model.data();
        step.root_motion =
            Root::new(self, &data).map(|root| root.ahead(&self.player, seconds, &data));
        if let Some(rig) = &mut self.rig {
            if std::mem::take(&mut rig.halting) {
                step.root_motion = Some(Transform::IDENTITY);
            }
            let mut passed = Vec::new();
            let players = rig.layers.values().map(|layer| &layer.player);
            for playback in [&self.player].into_iter().chain(players).flat_map(|it| &it.current) {
                events::passed(&rig.events, playback, seconds, &data, &mut passed);
            }
            passed.compact_sort_by(|a, b| a.0.total_cmp(&b.0));
            step.events = passed.into_iter().map(|(_, event)| event.clone()).collect();
            rig.layers.values_mut().for_each(|layer| layer.advance(seconds, &data));
            self.tidy_rig();
        }
        self.player.advance(seconds, &data);
        step
    }

    /// Whether a [`step`](Self::step) would change or report anything.
    pub fn is_animating(&self) -> bool {
        let busy = |rig: &Rig| {
            let layered = rig.layers.values().any(|layer| !layer.player.is_idle());
            layered || rig.root_motion.is_some() || rig.halting
        };
        self.is_fading()
            || self.clip().is_some() && !self.is_finished()
            || self.rig.as_deref().is_some_and(busy)
    }

    /// The rig, to put something about a node in.
    pub(super) fn rig_for(&mut self, node: &str) -> Result<&mut Rig, RenderError> {
        self.model.find_node(&self.model.data(), node)?;
        Ok(self.rig.get_or_insert_default())
    }

    /// Drops what has no effect, so that it takes no room in a save.
    pub(super) fn tidy_rig(&mut self) {
        self.rig.take_if(|rig| {
            rig.layers.retain(|_, layer| !layer.is_unused());
            **rig == Rig::default()
        });
    }

    /// The matrix of a node at rest, or of the model's own space, in the space of this instance.
    pub(super) fn rest_matrix(&self, data: &ModelData, node: Option<usize>) -> Mat4 {
        let nodes = &data.definition.nodes;
        let in_model = |node: Option<usize>| {
            let line = std::iter::successors(node, |&node| nodes[node].parent);
            line.fold(Mat4::identity(), |below, node| nodes[node].transform.matrix() * below)
        };
        let from_model = in_model(self.top_node(data)).try_inverse();
        from_model.unwrap_or_else(Mat4::identity) * in_model(node)
    }
}

pub(super) fn check_weight(of: &str, weight: f32) -> Result<(), RenderError> {
    if (0.0..=1.0).contains(&weight) {
        return Ok(());
    }
    let cause = format!("the weight of {of} is {weight}; give it one from 0 to 1");
    Err(RenderError::Animation { cause })
}
