//! What an interactor can do that is no interaction of the simulation.

use playhouse_components::Entity;
use playhouse_interactables::{ContainerSpec, MemberHandle};
use playhouse_math::Vec3;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Offer {
    pub object: Entity,
    pub kind: OfferKind,
    pub position: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum OfferKind {
    /// Using a `Usable`.
    Use,
    /// Taking a loose item into the inventory.
    Collect,
    /// Taking a body in hand.
    PickUp,
    /// Putting the item in hand into a container.
    Put(MemberHandle<ContainerSpec>),
}
