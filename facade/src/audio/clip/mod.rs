//! Sounds that are ready to be mixed.

mod decoder;
mod loading;
mod reader;

pub(super) use loading::Clip;
pub(super) use reader::Reader;
