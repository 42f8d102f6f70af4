//! What a type looks like in JSON, and the rules that its values keep.

use playhouse_math::Vec3;

/// The largest magnitude of any length, angle or amount without a tighter rule of its own.
pub(crate) const MAX_MAGNITUDE: f64 = 1e6;
/// The most entries in a list inside one spec.
pub(crate) const MAX_ENTRIES: usize = 4096;
/// The most objects in a pack or a simulation.
pub(crate) const MAX_OBJECTS: usize = 4_000_000;

pub(crate) const ANY: Rule = Rule::Within(-MAX_MAGNITUDE, MAX_MAGNITUDE);
pub(crate) const NOT_NEGATIVE: Rule = Rule::Within(0.0, MAX_MAGNITUDE);
pub(crate) const POSITIVE: Rule = Rule::Within(1e-6, MAX_MAGNITUDE);
pub(crate) const FRACTION: Rule = Rule::Within(0.0, 1.0);
pub(crate) const COUNT: Rule = Rule::Within(1.0, MAX_MAGNITUDE);

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Rule {
    /// Every number lies in this closed range.
    Within(f64, f64),
    /// A vector that is not zero.
    Direction,
    /// Text that is not empty and has no colon.
    Id,
    /// A list that may be as long as there can be objects.
    Unbounded,
}

impl Rule {
    pub(crate) fn range(self) -> (f64, f64) {
        match self {
            Rule::Within(min, max) => (min, max),
            _ => (-MAX_MAGNITUDE, MAX_MAGNITUDE),
        }
    }
}

#[derive(Debug)]
pub(crate) enum Shape {
    Any,
    Bool,
    Text,
    Number,
    Integer,
    Color,
    Choice(&'static [&'static str]),
    Array(&'static Shape, usize),
    List(&'static Shape),
    Map(&'static Shape),
    Nullable(&'static Shape),
    /// Text, or else the other shape.
    TextOr(&'static Shape),
    /// Behind a function, so that a record can hold more of its own kind.
    Record(fn() -> &'static Record),
    /// One of several records, chosen by name in the given field.
    Tagged(&'static str, &'static [Record]),
}

#[derive(Debug)]
pub(crate) struct Record {
    pub name: &'static str,
    #[cfg(feature = "schema")]
    pub doc: &'static str,
    pub fields: &'static [Field],
}

#[derive(Debug)]
pub(crate) struct Field {
    pub name: &'static str,
    #[cfg(feature = "schema")]
    pub doc: &'static str,
    pub shape: Shape,
    pub rule: Rule,
    pub required: bool,
}

/// A type with a JSON form.
pub(crate) trait Shaped {
    const SHAPE: Shape;
}

macro_rules! shaped {
    ($($type:ty => $shape:expr,)*) => {
        $(impl Shaped for $type { const SHAPE: Shape = $shape; })*
    };
}

shaped! {
    bool => Shape::Bool,
    String => Shape::Text,
    f32 => Shape::Number,
    f64 => Shape::Number,
    u32 => Shape::Integer,
    usize => Shape::Integer,
    Vec3 => Shape::Array(&Shape::Number, 3),
    serde_json::Value => Shape::Any,
}

impl<T: Shaped, const N: usize> Shaped for [T; N] {
    const SHAPE: Shape = Shape::Array(&T::SHAPE, N);
}

impl<T: Shaped> Shaped for Option<T> {
    const SHAPE: Shape = Shape::Nullable(&T::SHAPE);
}

impl<T: Shaped> Shaped for Box<T> {
    const SHAPE: Shape = T::SHAPE;
}

impl<T: Shaped> Shaped for Vec<T> {
    const SHAPE: Shape = Shape::List(&T::SHAPE);
}

impl<T: Shaped> Shaped for std::collections::BTreeMap<String, T> {
    const SHAPE: Shape = Shape::Map(&T::SHAPE);
}
