//! The JSON form of specs and packs: one description of each type drives the checker and the
//! JSON Schema.

mod check;
mod declare;
mod decode;
mod include;
mod problem;
mod references;
#[cfg(feature = "schema")]
mod schema;
mod shape;
mod structure;
mod versions;

pub(crate) use check::{check_built, read_pack, read_spec};
pub(crate) use declare::{choice, record, setter};
pub(crate) use decode::{parse, read_file};
pub(crate) use include::read_with_includes;
pub use problem::{PackProblem, PackProblems};
pub(crate) use problem::{Report, misspelling_of, nearest, suggestion};
pub(crate) use references::{check_pack, check_spec, check_version, toggles};
#[cfg(feature = "schema")]
pub(crate) use schema::json_schema;
pub(crate) use shape::*;
pub(crate) use structure::is_id;
