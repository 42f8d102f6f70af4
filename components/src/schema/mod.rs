//! What the world knows about component types: their fields, hooks and rules.

mod bounded_string;
mod component;
mod field;
pub(crate) mod probe;
mod registration;
mod registry;
mod shapes;
mod validators;

pub use bounded_string::BoundedString;
pub use component::Component;
pub(crate) use component::assert_plain;
pub use field::{Field, FieldInfo, FieldValue};
pub use registration::Registration;
pub(crate) use registry::{Named, Persistence, Registry, Traits, TypeInfo, short_name};
pub(crate) use shapes::{ShapeId, Shapes};
pub use validators::Presence;
pub(crate) use validators::Validator;
