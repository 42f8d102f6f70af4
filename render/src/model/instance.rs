//! One posed and animated use of a model.

use std::collections::BTreeMap;

use playhouse_math::{Mat4, Transform};
use serde::{Deserialize, Serialize};

use super::edit::NodeEdit;
use super::materials::Overrides;
use super::mixer::Mixer;
use super::piece::Piece;
use super::playback::{Playback, Player};
use super::rig::Rig;
use crate::{Model, RenderError};

/// A [`Model`] in the picture, with a pose and an animation of its own.
///
/// Instances share their model's meshes, textures and clips, so making one is cheap. An instance
/// knows nodes and clips by name: when the model is [replaced](Model::replace) it carries on with
/// those that are still there. A serialised instance continues bit for bit.
///
/// ```
/// # use playhouse_math::{pos, vec3};
/// # use playhouse_render::{AnimationClip, Interpolation, Mesh, Model, ModelInstance};
/// # let keys = [(0.0, vec3(0.0, 0.0, 0.0)), (2.0, vec3(0.0, 4.0, 0.0))];
/// # let model = Model::builder()
/// #     .node("cabin", pos(0.0, 0.0, 0.0))
/// #     .mesh("cabin", Mesh::cuboid(2.0, 2.0, 2.0))
/// #     .clip(AnimationClip::new("rise").position("cabin", Interpolation::Linear, keys))
/// #     .build()?;
/// let mut lift = ModelInstance::new(&model);
/// lift.play("rise")?.once().speed(2.0);
/// lift.advance(0.5);
/// assert_eq!(lift.node("cabin").unwrap().position.y, 2.0);
/// # Ok::<(), playhouse_render::RenderError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename(serialize = "ModelInstance+authored+lights+only+variant+materials+rig"))]
#[non_exhaustive]
#[cfg_attr(feature = "components", derive(playhouse_components::Component))]
#[cfg_attr(feature = "components", component(save, name = "playhouse.ModelInstance"))]
pub struct ModelInstance {
    /// The model that is drawn.
    pub model: Model,
    /// Whether its meshes cast shadows. Default `false`.
    pub cast_shadow: bool,
    /// Whether shadows fall on its meshes. Default `false`.
    pub receive_shadow: bool,
    /// Lower layers are drawn first, among the opaque and among the transparent. Default 0.
    pub layer: i32,
    /// Whether it is drawn. Default `true`.
    pub visible: bool,
    /// From 0 to 1, multiplied with the opacity of each material. Default 1.
    pub opacity: f32,
    pub(super) player: Player,
    pub(super) edits: BTreeMap<String, NodeEdit>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) authored: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) lights: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) only: Option<Piece>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) variant: Option<Box<str>>,
    #[serde(skip_serializing_if = "Overrides::is_empty")]
    pub(super) materials: Overrides,
    /// `None` while it would hold nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) rig: Option<Box<Rig>>,
}

impl Default for ModelInstance {
    /// An instance of an empty model.
    fn default() -> Self {
        Self::new(&Model::default())
    }
}

impl ModelInstance {
    /// An instance in the model's rest pose.
    pub fn new(model: &Model) -> Self {
        Self {
            model: model.clone(),
            cast_shadow: false,
            receive_shadow: false,
            layer: 0,
            visible: true,
            opacity: 1.0,
            player: Player::default(),
            edits: BTreeMap::new(),
            authored: false,
            lights: false,
            only: None,
            variant: None,
            materials: Overrides::default(),
            rig: None,
        }
    }

    /// This instance looping a clip from its start.
    ///
    /// # Errors
    /// If the model has no such clip.
    pub fn playing(mut self, clip: &str) -> Result<Self, RenderError> {
        self.play(clip)?;
        Ok(self)
    }

    /// Makes its meshes cast shadows.
    #[must_use]
    pub fn cast_shadow(self) -> Self {
        Self { cast_shadow: true, ..self }
    }

    /// Makes shadows fall on its meshes.
    #[must_use]
    pub fn receive_shadow(self) -> Self {
        Self { receive_shadow: true, ..self }
    }

    /// Makes its meshes both cast and receive shadows.
    #[must_use]
    pub fn shadows(self) -> Self {
        self.cast_shadow().receive_shadow()
    }

    crate::drawable::setters!();
}

/// Animation.
impl ModelInstance {
    /// Starts a clip from its beginning at once, looping at its own rate unless the returned
    /// [`Playback`] is changed.
    ///
    /// # Errors
    /// If the model has no such clip. What was playing carries on.
    pub fn play(&mut self, clip: &str) -> Result<&mut Playback, RenderError> {
        self.model.check_clip(clip)?;
        self.player.leave(0.0);
        Ok(self.player.current.insert(Playback::new(clip)))
    }

    /// Blends from the present pose into a clip over `seconds`, while both keep moving.
    ///
    /// A clip that is already the current one just carries on, so this can be called every frame
    /// with whichever clip suits the moment. Interrupting a fade does not make the pose jump.
    ///
    /// # Errors
    /// If the model has no such clip. What was playing carries on.
    pub fn cross_fade(&mut self, clip: &str, seconds: f32) -> Result<&mut Playback, RenderError> {
        self.model.check_clip(clip)?;
        Ok(self.player.cross_fade(clip, seconds))
    }

    /// Stops animating, and returns to the rest pose at once. To freeze the pose instead, set the
    /// [`speed`](Playback::speed) to 0.
    pub fn stop(&mut self) {
        self.player.leave(0.0);
    }

    /// Blends from the present pose to the rest pose over `seconds`.
    pub fn fade_out(&mut self, seconds: f32) {
        if self.player.current.is_some() {
            self.player.leave(seconds);
        }
    }

    /// Moves clips and fades on by `seconds`. It poses nothing, so it is cheap. A step that is
    /// negative, NaN or infinite is ignored. [`step`](Self::step) also says what happened.
    pub fn advance(&mut self, seconds: f32) {
        self.step(seconds);
    }

    /// The name of the current clip: the one playing, fading in or holding its last pose.
    pub fn clip(&self) -> Option<&str> {
        self.playback().map(Playback::clip)
    }

    /// How the current clip is being played.
    pub fn playback(&self) -> Option<&Playback> {
        self.player.current.as_ref()
    }

    /// Changes how the current clip is being played, without starting it over.
    pub fn playback_mut(&mut self) -> Option<&mut Playback> {
        self.player.current.as_mut()
    }

    /// Seconds into the current clip, or 0 when there is none.
    pub fn time(&self) -> f32 {
        let data = self.model.data();
        let time = |playback: &Playback| Some(playback.time_in(data.clip(playback.clip())?));
        self.playback().and_then(time).unwrap_or(0.0) as f32
    }

    /// Moves the current clip, if there is one, to a time in seconds. See [`Playback::seek`].
    pub fn seek(&mut self, seconds: f32) {
        if let Some(playback) = self.playback_mut() {
            playback.seek(seconds);
        }
    }

    /// Whether the current clip was played [once](Playback::once) and has reached its end, or has
    /// gone from the model.
    pub fn is_finished(&self) -> bool {
        self.playback().is_some_and(|playback| playback.is_finished(&self.model.data()))
    }

    /// Whether a cross-fade is under way.
    pub fn is_fading(&self) -> bool {
        self.player.is_fading()
    }
}

/// Nodes. [`Model::node_names`] lists their names; the second node called `leg` answers to
/// `leg#2`, and so on.
impl ModelInstance {
    /// A node's transform in the space of its parent, as it is now posed.
    pub fn node(&self, node: &str) -> Option<Transform> {
        let data = self.model.data();
        Some(Mixer::new(self, &data).local(data.node_names.find(node)?))
    }

    /// A node's matrix in the space of the model, as it is now posed: where to put what a hand
    /// is holding.
    pub fn node_matrix(&self, node: &str) -> Option<Mat4> {
        let data = self.model.data();
        Some(Mixer::new(self, &data).matrix(data.node_names.find(node)?))
    }

    /// A live handle on a node's transform, which reads as [`node`](Self::node) does.
    ///
    /// The fields that are changed through it keep their values from then on, except that a clip
    /// wins over them while it animates the same field, unless the node is
    /// [pinned](Self::pin_node). NaN and infinity are ignored.
    ///
    /// # Errors
    /// If the model has no such node.
    pub fn node_mut(&mut self, node: &str) -> Result<&mut Transform, RenderError> {
        let data = self.model.data();
        let posed = Mixer::new(self, &data).local(self.model.find_node(&data, node)?);
        Ok(self.edit(node)?.lend(posed))
    }

    /// Like [`node_mut`](Self::node_mut), but from now until [`reset_node`](Self::reset_node)
    /// what is written to this node wins over clips: a head that aims while the body walks.
    ///
    /// # Errors
    /// If the model has no such node.
    pub fn pin_node(&mut self, node: &str) -> Result<&mut Transform, RenderError> {
        self.edit(node)?.changes.pinned = true;
        self.node_mut(node)
    }

    /// Shows or hides a node and all under it.
    ///
    /// # Errors
    /// If the model has no such node.
    pub fn set_node_visible(&mut self, node: &str, visible: bool) -> Result<(), RenderError> {
        let data = self.model.data();
        let details = data.details.node(self.model.find_node(&data, node)?);
        let file_hides = self.is_authored(&data) && details.is_some_and(|it| it.hidden);
        let changes = &mut self.edit(node)?.changes;
        (changes.hidden, changes.shown) = (!visible, visible && file_hides);
        Ok(())
    }

    /// Forgets a node's written transform, morph weights and visibility, and unpins it.
    pub fn reset_node(&mut self, node: &str) {
        self.edits.remove(node);
    }

    /// The weight of each of a node's morph targets, as it is now posed.
    pub fn morph_weights(&self, node: &str) -> Option<Vec<f32>> {
        let data = self.model.data();
        let node = data.node_names.find(node)?;
        let mut weights = data.definition.nodes[node].weights.clone();
        Mixer::new(self, &data).weights(node, &mut weights, &mut Vec::new());
        Some(weights)
    }

    /// Sets the weight of one of a node's [morph targets](Model::morph_target_names), usually
    /// from 0 to 1. Clips win over it as they do over [`node_mut`](Self::node_mut). NaN and
    /// infinity are ignored.
    ///
    /// # Errors
    /// If the model has no such node, or the node no such target.
    pub fn set_morph_weight(
        &mut self,
        node: &str,
        target: &str,
        weight: f32,
    ) -> Result<(), RenderError> {
        let target = self.model.find_morph_target(node, target)?;
        if weight.is_finite() {
            self.edit(node)?.changes.weights.insert(target, weight);
        }
        Ok(())
    }

    fn edit(&mut self, node: &str) -> Result<&mut NodeEdit, RenderError> {
        self.model.find_node(&self.model.data(), node)?;
        if !self.edits.contains_key(node) {
            self.edits.insert(node.to_owned(), NodeEdit::default());
        }
        Ok(self.edits.get_mut(node).expect("it was just inserted"))
    }
}
