//! Fields as an inspector sees them.

use std::any::{Any, type_name};
use std::fmt;

use playhouse_math::nalgebra::{SVector, Scalar};
use playhouse_math::{Quat, Vec4};

use super::short_name;
use crate::{BoundedString, Entity, Error, Ref, Refs, Result, WorldErrorKind};

/// The value of a field, whatever its Rust type.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum FieldValue {
    /// A `bool`.
    Bool(bool),
    /// An integer of any width.
    Integer(i128),
    /// An `f32` or an `f64`.
    Float(f64),
    /// A string. It also picks a variant when written to an enum.
    Text(String),
    /// A variant of an enum without fields.
    Choice {
        /// The variant's name.
        chosen: &'static str,
        /// The names of all variants.
        choices: &'static [&'static str],
    },
    /// The target of a [`Ref`].
    Entity(Option<Entity>),
    /// An array, a vector, a quaternion (x, y, z, w) or the targets of [`Refs`].
    List(Vec<FieldValue>),
    /// A value of any other type, as `Debug` prints it. It cannot be written.
    Opaque(String),
}

impl fmt::Display for FieldValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => write!(f, "{value}"),
            Self::Integer(value) => write!(f, "{value}"),
            Self::Float(value) => write!(f, "{value:.2}"),
            Self::Text(text) => write!(f, "{text:?}"),
            Self::Choice { chosen, .. } => f.write_str(chosen),
            Self::Entity(Some(entity)) => write!(f, "{entity}"),
            Self::Entity(None) => f.write_str("none"),
            Self::List(items) => {
                write!(f, "({})", items.iter().map(Self::to_string).collect::<Vec<_>>().join(", "))
            }
            Self::Opaque(text) => f.write_str(text),
        }
    }
}

impl<T: Field> From<T> for FieldValue {
    fn from(value: T) -> Self {
        value.to_value()
    }
}

impl From<&str> for FieldValue {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

/// One field of one component, from [`World::fields`](crate::World::fields).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FieldInfo {
    /// Its name, or its position in a tuple struct.
    pub name: &'static str,
    /// Its type as the source spells it. Empty for a field registered at run time.
    pub type_name: &'static str,
    /// Its value now.
    pub value: FieldValue,
    /// Whether it can be set: its type implements [`Field`], and it is as public as its struct.
    pub writable: bool,
}

type Getter = Box<dyn Fn(&dyn Any) -> FieldValue + Send + Sync>;
type Setter = Box<dyn Fn(&mut dyn Any, &FieldValue) -> Result + Send + Sync>;

pub(crate) struct FieldAccess {
    pub name: &'static str,
    pub type_name: &'static str,
    pub get: Getter,
    pub set: Option<Setter>,
}

/// A type that an inspector can show and edit. Derive it for an enum without fields.
pub trait Field: Sized {
    /// The value to show.
    fn to_value(&self) -> FieldValue;

    /// Converts an edited value, or says why it does not fit.
    fn from_value(value: &FieldValue) -> Result<Self>;

    /// Takes an edited value, or stays as it is and says why.
    fn assign(&mut self, value: &FieldValue) -> Result {
        *self = Self::from_value(value)?;
        Ok(())
    }
}

pub(super) fn misfit<T>(value: &FieldValue) -> Error {
    let name = short_name(type_name::<T>());
    WorldErrorKind::InvalidField.error(format_args!("{value} does not fit the type {name}"))
}

macro_rules! simple_fields {
    ($($type:ty: |$this:ident| $to:expr, $($pattern:pat => $from:expr),+;)*) => {$(
        impl Field for $type {
            fn to_value(&self) -> FieldValue {
                let $this = self;
                $to
            }

            fn from_value(value: &FieldValue) -> Result<Self> {
                let converted: Option<Self> = match value {
                    $($pattern => $from,)+
                    _ => None,
                };
                converted.ok_or_else(|| misfit::<Self>(value))
            }
        }
    )*};
}

macro_rules! integer_fields {
    ($($type:ty)*) => {
        simple_fields! {$(
            $type: |n| FieldValue::Integer(*n as i128), FieldValue::Integer(n) => (*n).try_into().ok();
        )*}
    };
}

integer_fields!(i8 u8 i16 u16 i32 u32 i64 u64 isize usize);

simple_fields! {
    bool: |flag| FieldValue::Bool(*flag), FieldValue::Bool(flag) => Some(*flag);
    f32: |x| FieldValue::Float(f64::from(*x)),
        FieldValue::Float(x) => Some(*x as f32).filter(|x| x.is_finite()),
        FieldValue::Integer(n) => Some(*n as f32);
    f64: |x| FieldValue::Float(*x),
        FieldValue::Float(x) => Some(*x).filter(|x| x.is_finite()),
        FieldValue::Integer(n) => Some(*n as f64);
    String: |text| FieldValue::Text(text.clone()), FieldValue::Text(text) => Some(text.clone());
    Entity: |entity| FieldValue::Entity(Some(*entity)), FieldValue::Entity(entity) => *entity;
    Ref: |link| FieldValue::Entity(link.get()), FieldValue::Entity(target) => Some((*target).into());
    Refs: |links| FieldValue::List(links.iter().map(FieldValue::from).collect()),
        FieldValue::List(items) => items.iter().map(|item| Entity::from_value(item).ok()).collect();
}

impl Field for Quat {
    fn to_value(&self) -> FieldValue {
        self.coords.to_value()
    }

    fn from_value(value: &FieldValue) -> Result<Self> {
        let coords = Some(Vec4::from_value(value)?).filter(|coords| coords.norm().is_finite());
        coords.and_then(|c| Self::try_new(c.into(), 1e-6)).ok_or_else(|| misfit::<Self>(value))
    }
}

impl<const N: usize> Field for BoundedString<N> {
    fn to_value(&self) -> FieldValue {
        self.as_str().into()
    }

    fn from_value(value: &FieldValue) -> Result<Self> {
        Self::new(&String::from_value(value)?)
    }
}

impl<T: Field, const N: usize> Field for [T; N] {
    fn to_value(&self) -> FieldValue {
        FieldValue::List(self.iter().map(T::to_value).collect())
    }

    fn from_value(value: &FieldValue) -> Result<Self> {
        let FieldValue::List(items) = value else { return Err(misfit::<Self>(value)) };
        let items = items.iter().map(T::from_value).collect::<Result<Vec<T>>>()?;
        items.try_into().map_err(|_| misfit::<Self>(value))
    }
}

impl<T: Field + Scalar, const N: usize> Field for SVector<T, N> {
    fn to_value(&self) -> FieldValue {
        self.data.0[0].to_value()
    }

    fn from_value(value: &FieldValue) -> Result<Self> {
        <[T; N]>::from_value(value).map(Self::from)
    }
}
