//! Asking a type, through serde, how it is laid out.
//!
//! A type may refuse any made-up value, so none is built. Each question starts to read the type,
//! follows one path into it, notes what is asked for there, and stops.

mod made_up;
mod tracer;

use std::any::type_name;
use std::cell::Cell;
use std::collections::BTreeMap;

use serde::de::DeserializeOwned;

use crate::Error;
use tracer::Tracer;

/// Ends the walk into a type that holds itself under no name, as a transparent one can.
const DEEPEST: usize = 32;

/// A place in [`Layouts`].
pub type LayoutId = usize;

/// What a type reads, one level deep.
#[derive(Clone, Debug, PartialEq)]
pub enum Layout {
    /// It decides by what it is given, as an untagged enum does.
    Any,
    /// Nothing.
    Unit,
    /// A `bool`.
    Bool,
    /// An integer from the first number to the second.
    Integer(i128, i128),
    /// A float of at most this size.
    Float(f64),
    /// A string.
    Text,
    /// That or nothing.
    Option(LayoutId),
    /// A struct that is only that.
    Newtype(LayoutId),
    /// Any number of those.
    List(LayoutId),
    /// Those, in order.
    Tuple(Vec<LayoutId>),
    /// Keys and values.
    Map(LayoutId, LayoutId),
    /// Named fields.
    Struct(Vec<(&'static str, LayoutId)>),
    /// One of these variants.
    Enum(Vec<(&'static str, LayoutId)>),
}

impl Layout {
    fn parts_mut(&mut self) -> Vec<&mut LayoutId> {
        match self {
            Self::Option(part) | Self::Newtype(part) | Self::List(part) => vec![part],
            Self::Tuple(parts) => parts.iter_mut().collect(),
            Self::Map(key, value) => vec![key, value],
            Self::Struct(parts) | Self::Enum(parts) => {
                parts.iter_mut().map(|it| &mut it.1).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// A type whose layout can be asked for.
#[derive(Clone, Copy, Debug)]
pub struct Traceable(fn(Tracer<'_>));

impl Traceable {
    /// The type `T`.
    pub fn of<T: DeserializeOwned>() -> Self {
        Self(|tracer| drop(T::deserialize(Tracer { held_as: type_name::<T>(), ..tracer })))
    }

    fn ask(self, path: &[usize]) -> (&'static str, Layout) {
        let found = Cell::new(None);
        // A type that panics is one that gives no answer.
        _ = Error::catch(|| {
            self.0(Tracer { path, held_as: "", found: &found });
            Ok(())
        });
        found.take().unwrap_or(("", Layout::Any))
    }
}

/// The layouts of some types and of all that they hold, each with its [`type_name`] if it has one.
#[derive(Clone, Debug, Default)]
pub struct Layouts {
    list: Vec<(&'static str, Layout)>,
    named: BTreeMap<&'static str, LayoutId>,
}

impl Layouts {
    /// Adds a type.
    pub fn trace(&mut self, traced: Traceable) -> LayoutId {
        self.trace_at(traced, &mut Vec::new())
    }

    /// A layout.
    pub fn get(&self, id: LayoutId) -> &Layout {
        &self.list[id].1
    }

    /// The name of a layout's type. It is empty for a variant.
    pub fn name(&self, id: LayoutId) -> &'static str {
        self.list[id].0
    }

    fn trace_at(&mut self, traced: Traceable, path: &mut Vec<usize>) -> LayoutId {
        let (name, mut layout) =
            if path.len() < DEEPEST { traced.ask(path) } else { ("", Layout::Any) };
        let id = self.list.len();
        let is_declared =
            matches!(layout, Layout::Struct(_) | Layout::Enum(_) | Layout::Newtype(_));
        if is_declared && !name.is_empty() {
            let known = *self.named.entry(name).or_insert(id);
            if known != id {
                return known;
            }
        }
        self.list.push((name, Layout::Any));
        for (nth, part) in layout.parts_mut().into_iter().enumerate() {
            path.push(nth);
            *part = self.trace_at(traced, path);
            path.pop();
        }
        self.list[id].1 = layout;
        id
    }
}
