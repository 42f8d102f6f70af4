//! Clips that play over one branch of a model, such as a wave over a walk.

use serde::{Deserialize, Serialize};

use super::data::ModelData;
use super::playback::{Playback, Player};
use crate::{ModelInstance, RenderError};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Layer {
    pub player: Player,
    pub weight: f32,
    /// The seconds over which a clip that has ended fades out.
    fade: f32,
}

impl Default for Layer {
    fn default() -> Self {
        Self { player: Player::default(), weight: 1.0, fade: 0.0 }
    }
}

impl Layer {
    pub fn advance(&mut self, seconds: f32, data: &ModelData) {
        self.player.advance(seconds, data);
        if self.player.current.as_ref().is_some_and(|playback| playback.is_finished(data)) {
            self.player.leave(self.fade);
        }
    }

    pub fn is_unused(&self) -> bool {
        self.player.is_idle() && self.weight == 1.0
    }
}

/// Layers. Each is known by the node at its top, and wins over those that start above it.
impl ModelInstance {
    /// Plays a clip on one node and all under it, over whatever the rest of the model does.
    ///
    /// It fades in over `seconds`, and a clip that is already playing there carries on. One that is
    /// played [once](Playback::once) fades out again by itself. What the clip does not animate
    /// shows through.
    ///
    /// # Errors
    /// If the model has no such node or clip.
    pub fn play_layer(
        &mut self,
        node: &str,
        clip: &str,
        seconds: f32,
    ) -> Result<&mut Playback, RenderError> {
        self.model.check_clip(clip)?;
        let layer = self.rig_for(node)?.layers.entry(node.into()).or_default();
        layer.fade = if seconds.is_finite() { seconds } else { 0.0 };
        Ok(layer.player.cross_fade(clip, seconds))
    }

    /// Fades out the layer at a node over `seconds`, if one is playing.
    ///
    /// # Errors
    /// If the model has no such node.
    pub fn stop_layer(&mut self, node: &str, seconds: f32) -> Result<(), RenderError> {
        let layer = self.rig_for(node)?.layers.get_mut(node);
        if let Some(layer) = layer.filter(|layer| layer.player.current.is_some()) {
            layer.player.leave(seconds);
        }
        self.tidy_rig();
        Ok(())
    }

    /// Sets how far the layer at a node replaces what is under it, from 0 to 1. Default: 1.
    ///
    /// # Errors
    /// If the model has no such node, or the weight is outside that range.
    pub fn set_layer_weight(&mut self, node: &str, weight: f32) -> Result<(), RenderError> {
        super::rig::check_weight("a layer", weight)?;
        self.rig_for(node)?.layers.entry(node.into()).or_default().weight = weight;
        self.tidy_rig();
        Ok(())
    }

    /// The clip that is playing on the layer at a node, unless it has ended or been stopped.
    pub fn layer_clip(&self, node: &str) -> Option<&str> {
        self.rig.as_ref()?.layers.get(node)?.player.current.as_ref().map(Playback::clip)
    }
}
