//! How a derive asks what a field's type can do.
//!
//! An inherent item of [`Probe`] applies only where its bound holds; anywhere else the name falls
//! through to the item of [`Fallback`].
#![allow(missing_docs, reason = "only the code that the derives write uses these")]

use std::fmt::Debug;
use std::marker::PhantomData;

use super::field::misfit;
use crate::snapshot::Codec;
use crate::{
    Component, Entity, Field, FieldValue, Hooks, Ref, RefField, Registration, Restored, Result,
    WorldErrorKind,
};

pub struct Probe<T>(PhantomData<T>);

/// Prints a value that is not a [`Field`].
pub struct Printer<T>(PhantomData<T>);

pub trait Fallback<T> {
    const IS_FIELD: bool = false;
    const HOLDS_REFS: bool = false;
    const HAS_HOOKS: bool = false;
    const HAS_RESTORED: bool = false;

    fn get(_: &T) -> Option<FieldValue> {
        None
    }

    fn set(_: &mut T, value: &FieldValue) -> Result {
        Err(misfit::<T>(value))
    }

    fn print(_: &T) -> FieldValue {
        FieldValue::Opaque("..".to_owned())
    }

    fn by_clone(registration: Registration<'_, T>) -> Registration<'_, T> {
        registration
    }

    fn each_ref(_: &T, _: &mut dyn FnMut(&Ref)) {}

    fn expire_refs(_: &mut T, _: &dyn Fn(Entity) -> bool) {}
}

impl<T> Fallback<T> for Probe<T> {}
impl<T> Fallback<T> for Printer<T> {}

impl<T: Field> Probe<T> {
    pub const IS_FIELD: bool = true;

    pub fn get(field: &T) -> Option<FieldValue> {
        Some(field.to_value())
    }

    pub fn set(field: &mut T, value: &FieldValue) -> Result {
        field.assign(value)
    }
}

impl<T: RefField> Probe<T> {
    pub const HOLDS_REFS: bool = true;

    pub fn each_ref(field: &T, visit: &mut dyn FnMut(&Ref)) {
        field.each_ref(visit);
    }

    pub fn expire_refs(field: &mut T, is_dead: &dyn Fn(Entity) -> bool) {
        field.expire_refs(is_dead);
    }
}

impl<T: Component + Clone> Probe<T> {
    pub fn by_clone(registration: Registration<'_, T>) -> Registration<'_, T> {
        registration.checkpoint_by_clone()
    }
}

impl<T: Hooks> Probe<T> {
    pub const HAS_HOOKS: bool = true;
}

impl<T: Restored> Probe<T> {
    pub const HAS_RESTORED: bool = true;
}

impl<T: Debug> Printer<T> {
    pub fn print(field: &T) -> FieldValue {
        FieldValue::Opaque(format!("{field:?}"))
    }
}

pub fn field<'w, T: Component>(
    registration: Registration<'w, T>,
    (name, type_name): (&'static str, &'static str),
    writable: bool,
    get: fn(&T) -> FieldValue,
    set: fn(&mut T, &FieldValue) -> Result,
) -> Registration<'w, T> {
    registration.listed_field(name, type_name, get, writable.then_some(set))
}

/// The world that is meeting the type.
pub fn world<'a, T>(registration: &'a mut Registration<'_, T>) -> &'a mut crate::World {
    registration.world
}

/// A unit struct, which can be saved without serde.
pub trait Unit: Component {
    const VALUE: Self;
}

pub fn save_unit<T: Unit>(registration: Registration<'_, T>) -> Registration<'_, T> {
    registration.save_with(Codec::unit::<T>())
}

/// The position among `choices` of the variant that a value names.
pub fn choice(value: &FieldValue, choices: &[&str]) -> Result<usize> {
    let name = match value {
        FieldValue::Text(name) => Some(name.as_str()),
        FieldValue::Choice { chosen, .. } => Some(*chosen),
        _ => None,
    };
    choices.iter().position(|&choice| Some(choice) == name).ok_or_else(|| {
        WorldErrorKind::InvalidField
            .error(format_args!("{value} is not one of {}", choices.join(", ")))
    })
}

/// The bound on a generic type that is saved.
pub trait Saved: serde::Serialize + serde::de::DeserializeOwned {}

impl<T: serde::Serialize + serde::de::DeserializeOwned> Saved for T {}
