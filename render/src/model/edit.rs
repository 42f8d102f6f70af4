//! What a game has changed about one node of an instance.

use std::collections::BTreeMap;

use playhouse_math::{Quat, Transform, Vec3};
use serde::{Deserialize, Serialize};

/// The values that replace the model's own. Those not written follow the model through a reload.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename(serialize = "Changes+shown"))]
pub(super) struct Changes {
    pub position: Option<Vec3>,
    pub rotation: Option<Quat>,
    pub scale: Option<Vec3>,
    /// By the index of the morph target.
    pub weights: BTreeMap<usize, f32>,
    pub hidden: bool,
    /// Whether clips leave the written values alone.
    pub pinned: bool,
    /// Whether it is drawn although its file hides it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub shown: bool,
}

/// [`Changes`], and the transform that was last lent to the game to write on.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Changes", into = "Changes")]
pub(super) struct NodeEdit {
    pub changes: Changes,
    /// What `draft` held when it was lent: a field that differs from this was written.
    lent: Transform,
    draft: Transform,
}

impl NodeEdit {
    /// Lends a transform that reads as `posed`, and whose changed fields become changes.
    pub fn lend(&mut self, posed: Transform) -> &mut Transform {
        (self.changes.position, self.changes.rotation, self.changes.scale) = self.written();
        (self.lent, self.draft) = (posed, posed);
        &mut self.draft
    }

    /// Replaces the fields of `transform` that the game has written.
    pub fn apply(&self, transform: &mut Transform) {
        let (position, rotation, scale) = self.written();
        transform.position = position.unwrap_or(transform.position);
        transform.rotation = rotation.unwrap_or(transform.rotation);
        transform.scale = scale.unwrap_or(transform.scale);
    }

    fn written(&self) -> (Option<Vec3>, Option<Quat>, Option<Vec3>) {
        let Self { changes, lent, draft } = self;
        // Compares numbers, since a quaternion counts as equal to its negation.
        let is_new = |now: &[f32], then: &[f32]| now != then && now.iter().all(|x| x.is_finite());
        let vector = |now: Vec3, then: Vec3| is_new(now.as_slice(), then.as_slice()).then_some(now);
        let turned = is_new(draft.rotation.coords.as_slice(), lent.rotation.coords.as_slice());
        (
            vector(draft.position, lent.position).or(changes.position),
            turned.then_some(draft.rotation).or(changes.rotation),
            vector(draft.scale, lent.scale).or(changes.scale),
        )
    }
}

impl PartialEq for NodeEdit {
    fn eq(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.changes, &other.changes);
        self.written() == other.written()
            && (&ours.weights, ours.hidden, ours.pinned, ours.shown)
                == (&theirs.weights, theirs.hidden, theirs.pinned, theirs.shown)
    }
}

impl From<Changes> for NodeEdit {
    fn from(changes: Changes) -> Self {
        Self { changes, ..Self::default() }
    }
}

impl From<NodeEdit> for Changes {
    fn from(edit: NodeEdit) -> Self {
        let (position, rotation, scale) = edit.written();
        Self { position, rotation, scale, ..edit.changes }
    }
}
