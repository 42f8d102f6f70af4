//! What the world can refuse.

use std::fmt::{self, Display};

use crate::{Entity, Error};

/// A call that the world refused. It arrives inside an [`Error`]: see [`Error::kind`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WorldError {
    kind: WorldErrorKind,
    entity: Option<Entity>,
    message: String,
}

impl WorldError {
    /// Why the call was refused.
    pub fn kind(&self) -> WorldErrorKind {
        self.kind
    }

    /// The entity concerned, if there is one.
    pub fn entity(&self) -> Option<Entity> {
        self.entity
    }
}

impl Display for WorldError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for WorldError {}

/// The reasons for a [`WorldError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WorldErrorKind {
    /// The handle is stale.
    NoSuchEntity,
    /// The entity has no component of that type.
    MissingComponent,
    /// The world has no resource of that type.
    MissingResource,
    /// The component, or the world, is in the middle of a hook or system.
    InUse,
    /// A component would be left without one that it requires.
    Requires,
    /// Two components cannot share an entity.
    Conflict,
    /// A store of fixed capacity is full, or a limit of the world is reached.
    Full,
    /// Two types have one name, or a type's settings cannot be changed as asked.
    Registration,
    /// The tag is empty or reserved.
    InvalidTag,
    /// The change would loop the tree or move an attachment.
    InvalidParent,
    /// The field does not exist, is read-only, or cannot hold the value.
    InvalidField,
    /// A system's parameters overlap, or the order of systems has a cycle.
    InvalidSystem,
    /// The length of a step is negative or not finite.
    InvalidTime,
    /// Hooks or events set one another off without end.
    Runaway,
    /// A hook, handler or system panicked, or the `Drop` of a value did.
    Panicked,
    /// The world holds something that a snapshot cannot.
    NotSaveable,
    /// The snapshot is damaged or newer than this program, or names an unregistered type.
    InvalidSnapshot,
}

impl WorldErrorKind {
    #[cold]
    pub(crate) fn error(self, message: impl Display) -> Error {
        WorldError { kind: self, entity: None, message: message.to_string() }.into()
    }

    #[cold]
    pub(crate) fn about(self, entity: Entity, message: impl Display) -> Error {
        WorldError { kind: self, entity: Some(entity), message: message.to_string() }.into()
    }
}

#[cold]
pub(crate) fn stale(entity: Entity) -> Error {
    let message = format_args!("object {entity} no longer exists; check `is_alive` first");
    WorldErrorKind::NoSuchEntity.about(entity, message)
}
