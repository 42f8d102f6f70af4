//! What updates and queries report.

use playhouse_math::Vec3;
use serde::{Deserialize, Serialize};

use crate::CollisionResponse;
use crate::geometry::{Gap, from_parry};

/// A collider and the object it belongs to. The two ids are equal unless the collider was
/// [attached](crate::CollisionWorld::attach).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ColliderRef<Id> {
    /// The object.
    pub owner: Id,
    /// The collider.
    pub collider: Id,
}

/// Where and how deeply two colliders touch.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Manifold {
    /// Unit direction from the first collider towards the second.
    pub normal: Vec3,
    /// How far the first must move along `-normal` to be clear, in metres. Never negative.
    pub depth: f32,
    /// A point where they meet, on the surface of one of them.
    pub point: Vec3,
}

impl Manifold {
    pub(crate) fn from_gap(gap: Gap) -> Self {
        let depth = if gap.distance < 0.0 { -gap.distance } else { 0.0 };
        Self { normal: from_parry(gap.normal), depth, point: from_parry(gap.point) }
    }
}

/// Two colliders that touch.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Contact<Id> {
    /// The side with the lower owner, unless the contact was [turned](Self::seen_from).
    pub a: ColliderRef<Id>,
    /// The other side.
    pub b: ColliderRef<Id>,
    /// Whether the pair overlaps or blocks.
    pub response: CollisionResponse,
    /// The geometry, from `a` towards `b`. In an event that ends a contact it is the last known.
    pub manifold: Manifold,
}

impl<Id: Copy + PartialEq> Contact<Id> {
    /// The same contact with `id`, an owner or a collider, as side `a`; `None` if it has no part.
    pub fn seen_from(&self, id: Id) -> Option<Self> {
        let is = |side: ColliderRef<Id>| side.owner == id || side.collider == id;
        if is(self.a) { Some(*self) } else { is(self.b).then(|| self.flipped()) }
    }

    /// The same contact with its sides swapped and its normal reversed.
    #[must_use]
    pub fn flipped(&self) -> Self {
        let manifold = Manifold { normal: -self.manifold.normal, ..self.manifold };
        Self { a: self.b, b: self.a, response: self.response, manifold }
    }

    pub(crate) fn key(&self) -> [ColliderRef<Id>; 2] {
        [self.a, self.b]
    }
}

/// Something that an [update](crate::CollisionWorld::update) found. Exactly one end follows every
/// begin.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum CollisionEvent<Id> {
    /// An overlapping pair has started to touch.
    OverlapBegin(Contact<Id>),
    /// An overlapping pair has parted, lost a side, or changed its response.
    OverlapEnd(Contact<Id>),
    /// A blocking pair has started to touch. Its first `Hit` comes in the same update.
    HitBegin(Contact<Id>),
    /// A blocking pair touches. Reported by every update for as long as it does.
    Hit(Contact<Id>),
    /// A blocking pair has parted, lost a side, or changed its response.
    HitEnd(Contact<Id>),
}

impl<Id> CollisionEvent<Id> {
    /// The pair that the event is about.
    pub fn contact(&self) -> &Contact<Id> {
        let (Self::OverlapBegin(contact)
        | Self::OverlapEnd(contact)
        | Self::HitBegin(contact)
        | Self::Hit(contact)
        | Self::HitEnd(contact)) = self;
        contact
    }

    pub(crate) fn begin(contact: Contact<Id>) -> Self {
        match contact.response {
            CollisionResponse::Block => Self::HitBegin(contact),
            _ => Self::OverlapBegin(contact),
        }
    }

    pub(crate) fn end(contact: Contact<Id>) -> Self {
        match contact.response {
            CollisionResponse::Block => Self::HitEnd(contact),
            _ => Self::OverlapEnd(contact),
        }
    }
}

/// What a ray or a moving shape ran into.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CastHit<Id> {
    /// The object that was hit.
    pub owner: Id,
    /// The collider that was hit.
    pub collider: Id,
    /// Where, on that collider's surface. For a ray that starts inside, its origin.
    pub point: Vec3,
    /// The unit normal of that surface. For a ray that starts inside, the reverse of its direction.
    pub normal: Vec3,
    /// How far the ray or shape travelled, in metres.
    pub distance: f32,
}
