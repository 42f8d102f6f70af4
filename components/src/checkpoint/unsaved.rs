//! Finding what a world has that a snapshot would not bring back.

use std::collections::BTreeSet;
use std::fmt;

use super::SerdeScope;
use super::value::{from_bytes, to_bytes};
use crate::disposal::dispose;
use crate::schema::{Persistence, short_name};
use crate::snapshot::Codec;
use crate::storage::ComponentId;
use crate::{Result, World};

/// Something that a snapshot leaves out, from [`World::unsaved`]. Each has the full name of its type.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Unsaved {
    /// A field of a saved component that serde brings back with another value.
    Field(&'static str, &'static str),
    /// A resource that is not saved, and has been borrowed mutably.
    Resource(&'static str),
    /// A transient type that the world has met.
    Component(&'static str),
}

impl Unsaved {
    /// The full name of its type.
    pub fn type_name(&self) -> &'static str {
        let (Self::Field(name, _) | Self::Resource(name) | Self::Component(name)) = self;
        name
    }
}

impl fmt::Display for Unsaved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = short_name(self.type_name());
        match self {
            Self::Field(_, field) => {
                write!(f, "the field `{field}` of {name}, which serde skips or alters")
            }
            Self::Resource(_) => write!(f, "the resource {name}, which changes and is not saved"),
            Self::Component(_) => write!(f, "the component {name}, which is transient"),
        }
    }
}

impl World {
    /// What the world has now that a snapshot would not bring back, in order: where to look when a
    /// restored game goes another way. It reads back every saved component, each inside `scope`.
    pub fn unsaved(&self, scope: SerdeScope<'_>) -> Result<Vec<Unsaved>> {
        let is_saved = |id| self.resources.saved.values().any(|it| it.rust_type.type_id == id);
        let written = self.resources.written().filter(|named| !is_saved(named.type_id));
        let mut found: BTreeSet<_> =
            written.map(|named| Unsaved::Resource(named.full_name)).collect();
        for id in self.state.stores.ids() {
            match &self.registry[id].persistence {
                Persistence::Saved(codec) => self.find_lost_fields(id, codec, &mut found, scope)?,
                Persistence::Transient => {
                    found.insert(Unsaved::Component(self.registry[id].rust_type.full_name));
                }
                Persistence::Undeclared => {}
            }
        }
        Ok(found.into_iter().collect())
    }

    fn find_lost_fields(
        &self,
        id: ComponentId,
        codec: &Codec,
        found: &mut BTreeSet<Unsaved>,
        scope: SerdeScope<'_>,
    ) -> Result {
        let (store, info) = (&self.state.stores[id], &self.registry[id]);
        for value in store.members().filter_map(|index| store.any(index)) {
            let copy = from_bytes(&to_bytes(value, codec.write, scope)?, codec.read, scope)?;
            for field in &info.fields {
                // As text, so that a NaN equals itself.
                if format!("{:?}", (field.get)(value)) != format!("{:?}", (field.get)(&*copy)) {
                    found.insert(Unsaved::Field(info.rust_type.full_name, field.name));
                }
            }
            _ = dispose(copy);
        }
        Ok(())
    }
}
