//! The description of one collider.

use std::borrow::Cow;
use std::fmt;

use playhouse_math::Vec3;
use serde::{Deserialize, Serialize};

use crate::response::{Answers, ResponseSummary};
use crate::{ColliderShape, CollisionResponse, MeshFit};

/// A volume that is tested against others, with the channel it is on and its answers to theirs.
///
/// With no setup it overlaps everything and rays hit it.
///
/// ```
/// use playhouse_collision::{Collider, CollisionResponse};
///
/// let coin = Collider::sphere(0.3);
/// let wall = Collider::cuboid(4.0, 3.0, 0.2).solid();
/// let fence = wall.clone().respond("bullet", CollisionResponse::Ignore);
/// assert_eq!(fence.response_to("player"), Some(CollisionResponse::Block));
/// assert_eq!(fence.response_to("bullet"), Some(CollisionResponse::Ignore));
/// assert_eq!(coin.response_to("player"), None);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "components", derive(playhouse_components::Component))]
#[cfg_attr(feature = "components", component(save, name = "playhouse.Collider"))]
pub struct Collider {
    /// The volume.
    pub shape: ColliderShape,
    /// Where the shape's centre is, in the transform's own space. Defaults to the origin.
    #[serde(default)]
    pub offset: Vec3,
    /// Never blocks, whatever the other side answers, and casts pass through it. Defaults to false.
    #[serde(default)]
    pub trigger: bool,
    /// Is tested along its whole path between updates. Defaults to false.
    #[serde(default)]
    pub swept: bool,
    #[serde(default)]
    pub(crate) answers: Answers,
}

impl Collider {
    /// A collider on the channel `default`, with no answers set.
    pub fn new(shape: ColliderShape) -> Self {
        let answers = Answers::default();
        Self { shape, offset: Vec3::zeros(), trigger: false, swept: false, answers }
    }

    /// A box of this full width, height and depth.
    pub fn cuboid(width: f32, height: f32, depth: f32) -> Self {
        Self::new(ColliderShape::cuboid(width, height, depth))
    }

    /// A sphere.
    pub fn sphere(radius: f32) -> Self {
        Self::new(ColliderShape::sphere(radius))
    }

    /// A capsule along Y, `height + 2 * radius` long in all.
    pub fn capsule(radius: f32, height: f32) -> Self {
        Self::new(ColliderShape::capsule(radius, height))
    }

    /// A cylinder along Y.
    pub fn cylinder(radius: f32, height: f32) -> Self {
        Self::new(ColliderShape::cylinder(radius, height))
    }

    /// Takes the shape of the object's mesh or model. Only an engine can fit it: see
    /// [`ColliderShape::Fitted`].
    pub fn from_mesh() -> Self {
        Self::fitted(MeshFit::Exact)
    }

    /// As [`from_mesh`](Self::from_mesh), with a choice of how closely.
    pub fn fitted(fit: MeshFit) -> Self {
        Self::new(ColliderShape::Fitted(fit))
    }

    /// Moves the shape's centre, in the transform's own space.
    #[must_use]
    pub fn offset(mut self, offset: Vec3) -> Self {
        self.offset = offset;
        self
    }

    /// Makes a wall: blocks every channel that has no answer of its own.
    #[must_use]
    pub fn solid(self) -> Self {
        self.respond_to_others(CollisionResponse::Block)
    }

    /// Makes a zone that even solid things only overlap, and that casts pass through.
    #[must_use]
    pub fn trigger(mut self) -> Self {
        self.trigger = true;
        self
    }

    /// Tests the whole path between updates, so that a fast mover cannot skip through anything.
    #[must_use]
    pub fn swept(mut self) -> Self {
        self.swept = true;
        self
    }

    /// Puts the collider on `channel`.
    #[must_use]
    pub fn on_channel(mut self, channel: impl Into<Cow<'static, str>>) -> Self {
        self.set_channel(channel);
        self
    }

    /// Answers `channel` with `response`.
    #[must_use]
    pub fn respond(
        mut self,
        channel: impl Into<Cow<'static, str>>,
        response: CollisionResponse,
    ) -> Self {
        self.set_response(channel, Some(response));
        self
    }

    /// Answers every channel that has no answer of its own with `response`.
    #[must_use]
    pub fn respond_to_others(mut self, response: CollisionResponse) -> Self {
        self.set_response_to_others(Some(response));
        self
    }

    /// The channel that other colliders answer.
    pub fn channel(&self) -> &str {
        &self.answers.channel
    }

    /// Moves the collider to `channel`.
    pub fn set_channel(&mut self, channel: impl Into<Cow<'static, str>>) {
        self.answers.channel = channel.into();
    }

    /// The answer to `channel`, if one is set.
    pub fn response_to(&self, channel: &str) -> Option<CollisionResponse> {
        self.answers.to(channel)
    }

    /// Sets the answer to `channel`, or unsets it with `None`.
    pub fn set_response(
        &mut self,
        channel: impl Into<Cow<'static, str>>,
        response: Option<CollisionResponse>,
    ) {
        match response {
            Some(response) => self.answers.named.insert(channel.into(), response),
            None => self.answers.named.remove(&channel.into()),
        };
    }

    /// Sets the answer to channels that have none of their own, or unsets it with `None`.
    pub fn set_response_to_others(&mut self, response: Option<CollisionResponse>) {
        self.answers.others = response;
    }

    /// The same collider with another shape.
    #[must_use]
    pub fn with_shape(&self, shape: ColliderShape) -> Self {
        Self { shape, answers: self.answers.clone(), ..*self }
    }

    pub(crate) fn summary(&self, physical: bool) -> ResponseSummary {
        let selective = !self.answers.named.is_empty();
        ResponseSummary { others: self.answers.others, selective, trigger: self.trigger, physical }
    }

    /// The strongest response that this side can bring about.
    pub(crate) fn strongest_response(&self, physical: bool) -> CollisionResponse {
        let unset = if physical { CollisionResponse::Block } else { CollisionResponse::Overlap };
        let limit =
            if self.trigger { CollisionResponse::Overlap } else { CollisionResponse::Block };
        let named = self.answers.named.values().copied();
        named.fold(self.answers.others.unwrap_or(unset), Ord::max).min(limit)
    }
}

impl From<ColliderShape> for Collider {
    fn from(shape: ColliderShape) -> Self {
        Self::new(shape)
    }
}

/// One short line, for an inspector.
impl fmt::Display for Collider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shape = match self.shape {
            ColliderShape::Cuboid { .. } => "box",
            ColliderShape::Sphere { .. } => "sphere",
            ColliderShape::Capsule { .. } => "capsule",
            ColliderShape::Cylinder { .. } => "cylinder",
            ColliderShape::ConvexHull(_) => "convex hull",
            ColliderShape::TriangleMesh(_) => "triangle mesh",
            ColliderShape::Fitted(_) => "fitted",
        };
        write!(f, "{shape} on {}", self.channel())?;
        let solid = self.answers.others == Some(CollisionResponse::Block);
        [(solid, "solid"), (self.trigger, "trigger"), (self.swept, "swept")]
            .into_iter()
            .filter(|&(set, _)| set)
            .try_for_each(|(_, word)| write!(f, ", {word}"))
    }
}
