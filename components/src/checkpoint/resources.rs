//! The saved resources of a checkpoint.

use std::any::{Any, TypeId};
use std::borrow::Cow;

use super::value::{Form, from_bytes, to_bytes};
use super::{SerdeScope, Value};
use crate::disposal::dispose;
use crate::schema::Named;
use crate::snapshot::{Absence, ResourceCodec};
use crate::storage::Boxed;
use crate::world::missing_resource;
use crate::{Context, Error, Result, World, WorldErrorKind};

type MakeCopy = Box<dyn Fn(&dyn Any) -> Boxed + Send + Sync>;
type GoBack = Box<dyn Fn(&mut dyn Any, &dyn Any) -> Option<()> + Send + Sync>;

/// A resource's own way into a checkpoint and back.
pub(crate) struct Copier {
    copy: MakeCopy,
    /// Fails if the copy is of another kind.
    go_back: GoBack,
    default: fn() -> Boxed,
}

pub(super) struct ResourceCopy {
    pub rust_type: Named,
    pub value: Option<Value>,
}

/// What a rewind does to one resource. Once done, it is what would undo that.
pub(super) enum ResourceChange<'a> {
    Replace(Option<Boxed>),
    GoBack(&'a dyn Any),
    GoBackToOwn(Boxed),
}

impl World {
    /// Has checkpoints keep the saved resource `R` as what `copy` makes of it, and not through
    /// serde. `go_back` makes any `R` equal to the one that was copied, and must not panic.
    ///
    /// It suits one that is large and shares most of itself with its copies.
    ///
    /// ```
    /// use playhouse_components::prelude::*;
    /// use std::sync::Arc;
    ///
    /// #[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
    /// struct Terrain(Arc<Vec<f32>>);
    ///
    /// let mut world = World::new();
    /// world.save_resource::<Terrain>("Terrain")?;
    /// world.checkpoint_resource_with(Terrain::clone, Terrain::clone_from);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn checkpoint_resource_with<R, C>(&mut self, copy: fn(&R) -> C, go_back: fn(&mut R, &C))
    where
        R: Default + Send + Sync + 'static,
        C: Send + Sync + 'static,
    {
        let copier = Copier {
            copy: Box::new(move |resource| {
                Box::new(copy(resource.downcast_ref().expect("it is filed under its own type")))
            }),
            go_back: Box::new(move |resource, copy| {
                resource.downcast_mut().zip(copy.downcast_ref()).map(|(it, copy)| go_back(it, copy))
            }),
            default: || Box::new(R::default()),
        };
        self.resources.copiers.insert(TypeId::of::<R>(), copier);
    }

    pub(super) fn copy_resources(&self, scope: SerdeScope<'_>) -> Result<Vec<ResourceCopy>> {
        let copy = |&ResourceCodec { rust_type, write, .. }: &ResourceCodec| {
            if self.resources.lifted.contains(&rust_type) {
                return Err(missing_resource(&self.resources, rust_type));
            }
            let form = |value| match self.resources.copiers.get(&rust_type.type_id) {
                Some(copier) => Error::catch(|| Ok(Form::Copy((copier.copy)(value)))),
                None => to_bytes(value, write, scope).map(Form::Bytes),
            };
            let form = self.resources.any(rust_type.type_id).map(form).transpose()?;
            Ok(ResourceCopy { rust_type, value: form.map(|form| Value { rust_type, form }) })
        };
        let saved = self.resources.saved.iter();
        saved
            .map(|(name, codec)| {
                copy(codec).with_context(|| format!("cannot copy the resource \"{name}\""))
            })
            .collect()
    }

    /// The name and codec here of a resource that a checkpoint holds.
    pub(super) fn resource_codec(&self, rust_type: Named) -> Result<(&str, &ResourceCodec)> {
        let found = self.resources.saved.iter().find(|(_, codec)| codec.rust_type == rust_type);
        found.map(|(name, codec)| (name.as_str(), codec)).ok_or_else(|| unknown(rust_type))
    }

    fn resource_from(&self, rust_type: Named, copy: &dyn Any) -> Result<Boxed> {
        let copier =
            self.resources.copiers.get(&rust_type.type_id).ok_or_else(|| unknown(rust_type))?;
        Error::catch(|| {
            let mut resource = (copier.default)();
            (copier.go_back)(&mut *resource, copy).ok_or_else(|| unknown(rust_type))?;
            Ok(resource)
        })
    }

    /// A held resource as a snapshot would have it.
    pub(super) fn resource_bytes<'a>(
        &self,
        value: &'a Value,
        scope: SerdeScope<'_>,
    ) -> Result<Cow<'a, [u8]>> {
        let copy = match &value.form {
            Form::Bytes(bytes) => return Ok(Cow::Borrowed(bytes)),
            Form::Copy(copy) => copy,
        };
        let write = self.resource_codec(value.rust_type)?.1.write;
        let resource = self.resource_from(value.rust_type, &**copy)?;
        let bytes = to_bytes(&*resource, write, scope);
        _ = dispose(resource);
        bytes.map(Cow::Owned)
    }

    /// Lists what would bring the resources back to `copies`, and changes none of them.
    pub(super) fn plan_resources<'a>(
        &self,
        copies: &'a [ResourceCopy],
        changes: &mut Vec<(TypeId, ResourceChange<'a>)>,
        scope: SerdeScope<'_>,
    ) -> Result {
        for &ResourceCodec { rust_type, absence, .. } in self.resources.saved.values() {
            if self.resources.lifted.contains(&rust_type) {
                return Err(missing_resource(&self.resources, rust_type));
            }
            if absence == Absence::Implied && copies.iter().all(|it| it.rust_type != rust_type) {
                changes.push((rust_type.type_id, ResourceChange::Replace(None)));
            }
        }
        for &ResourceCopy { rust_type, ref value } in copies {
            let id = rust_type.type_id;
            let is_in_place =
                self.resources.any(id).is_some() && self.resources.copiers.contains_key(&id);
            let change = match value.as_ref().map(|value| &value.form) {
                None => ResourceChange::Replace(None),
                Some(Form::Copy(copy)) if is_in_place => ResourceChange::GoBack(&**copy),
                Some(Form::Copy(copy)) => {
                    ResourceChange::Replace(Some(self.resource_from(rust_type, &**copy)?))
                }
                Some(Form::Bytes(bytes)) => {
                    let (name, codec) = self.resource_codec(rust_type)?;
                    let value = from_bytes(bytes, codec.read, scope);
                    let value =
                        value.with_context(|| format!("cannot restore the resource \"{name}\""));
                    ResourceChange::Replace(Some(value?))
                }
            };
            changes.push((id, change));
        }
        Ok(())
    }

    pub(super) fn exchange_resource(&mut self, id: TypeId, change: &mut ResourceChange<'_>) {
        let copy = match change {
            ResourceChange::Replace(value) => {
                *value = self.resources.exchange(id, value.take());
                return;
            }
            ResourceChange::GoBack(copy) => *copy,
            ResourceChange::GoBackToOwn(copy) => &**copy,
        };
        let mut resource = self.resources.exchange(id, None);
        let Some(copier) = self.resources.copiers.get(&id) else { return };
        let undo = Error::catch(|| {
            let resource = &mut **resource.get_or_insert_with(copier.default);
            let undo = (copier.copy)(resource);
            (copier.go_back)(resource, copy).ok_or("its copy is of another kind")?;
            Ok(undo)
        });
        self.resources.exchange(id, resource);
        match undo {
            Ok(undo) => *change = ResourceChange::GoBackToOwn(undo),
            Err(error) => self.calls.failures.push(error.context("cannot rewind a resource")),
        }
    }
}

fn unknown(rust_type: Named) -> Error {
    WorldErrorKind::InvalidSnapshot.error(format_args!(
        "the checkpoint holds the resource {rust_type}, which this world does not save in that way; \
         set it up as in the world that took it"
    ))
}
