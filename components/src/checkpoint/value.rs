//! One component or resource, as a checkpoint holds it.

use std::any::Any;
use std::borrow::Cow;

use super::SerdeScope;
use crate::disposal::dispose;
use crate::schema::{Named, Persistence};
use crate::snapshot::{Codec, Read, Sink, Source, Write};
use crate::storage::{Boxed, ComponentId};
use crate::{Error, Result, World, WorldErrorKind};

pub(super) struct Value {
    pub rust_type: Named,
    pub form: Form,
}

pub(super) enum Form {
    /// A clone, or what a resource's copier made.
    Copy(Boxed),
    /// What serde wrote.
    Bytes(Vec<u8>),
}

impl Drop for Value {
    fn drop(&mut self) {
        // The game never had this copy, so a panic in its `Drop` is no failure of the game's.
        _ = dispose(std::mem::replace(&mut self.form, Form::Bytes(Vec::new())));
    }
}

fn within<T>(scope: SerdeScope<'_>, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let (mut work, mut outcome) = (Some(work), None);
    scope(&mut || outcome = work.take().map(Error::catch).or(outcome.take()));
    outcome.ok_or("a serde scope did not call its work; make it do so, once")?
}

pub(super) fn to_bytes(value: &dyn Any, write: Write, scope: SerdeScope<'_>) -> Result<Vec<u8>> {
    let mut sink = Sink::Bytes(Vec::with_capacity(64));
    within(scope, || write(value, &mut sink))?;
    let Sink::Bytes(bytes) = sink else { unreachable!("a sink keeps its kind") };
    Ok(bytes)
}

pub(super) fn from_bytes(bytes: &[u8], read: Read, scope: SerdeScope<'_>) -> Result<Boxed> {
    within(scope, || read(&mut Source::new(bytes)))
}

impl Value {
    pub fn has_the_bytes_of(&self, other: &Self) -> bool {
        matches!((&self.form, &other.form), (Form::Bytes(a), Form::Bytes(b)) if a == b)
    }
}

impl World {
    /// The id and codec here of a type that a checkpoint holds, which may be another world's.
    pub(super) fn codec_of(&self, rust_type: Named) -> Result<(ComponentId, &Codec)> {
        let id = self.state.stores.find(rust_type.type_id);
        match id.map(|id| (id, &self.registry[id].persistence)) {
            Some((id, Persistence::Saved(codec))) => Ok((id, codec)),
            _ => Err(WorldErrorKind::InvalidSnapshot.error(format_args!(
                "the checkpoint holds {rust_type}, which is not registered as saved; call \
                 `register` for it first"
            ))),
        }
    }

    pub(super) fn hold(
        &self,
        id: ComponentId,
        codec: &Codec,
        value: &dyn Any,
        scope: SerdeScope<'_>,
    ) -> Result<Value> {
        let info = &self.registry[id];
        let form = match info.clone {
            Some(clone) => Form::Copy(Error::catch(|| Ok(clone(value)))?),
            None => Form::Bytes(to_bytes(value, codec.write, scope)?),
        };
        Ok(Value { rust_type: info.rust_type, form })
    }

    /// A component equal to the one that was held.
    pub(super) fn revive(&self, value: &Value, scope: SerdeScope<'_>) -> Result<Boxed> {
        let (id, codec) = self.codec_of(value.rust_type)?;
        match (&value.form, self.registry[id].clone) {
            (Form::Copy(copy), Some(clone)) => Error::catch(|| Ok(clone(&**copy))),
            _ => from_bytes(&self.bytes_of(value, scope)?, codec.read, scope),
        }
    }

    /// A held component as a snapshot would have it.
    pub(super) fn bytes_of<'a>(
        &self,
        value: &'a Value,
        scope: SerdeScope<'_>,
    ) -> Result<Cow<'a, [u8]>> {
        Ok(match &value.form {
            Form::Bytes(bytes) => Cow::Borrowed(bytes),
            Form::Copy(copy) => {
                Cow::Owned(to_bytes(&**copy, self.codec_of(value.rust_type)?.1.write, scope)?)
            }
        })
    }
}
