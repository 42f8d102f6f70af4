//! A compiled shader.

use std::fmt;

use super::fields::{self, Slots};
use super::operation::Kind;
use super::program::Program;
use crate::AssetId;

/// What one text compiles to.
#[derive(Debug)]
pub(crate) struct Code {
    /// No other compilation has it.
    pub id: AssetId,
    pub(super) source: String,
    pub(super) parameters: Vec<Parameter>,
    /// The words of a draw, with every parameter at its default.
    pub(super) words: Vec<u32>,
    pub stages: Stages,
}

/// The programs of a shader. One that would change nothing is absent.
#[derive(Debug, Default)]
pub(crate) struct Stages {
    pub vertex: Option<Program>,
    /// How far `vertex` may move a position.
    pub reach: Option<Program>,
    /// The part of the surface function that decides whether to discard.
    pub mask: Option<Program>,
    pub surface: Option<Program>,
    pub finish: Option<Program>,
    pub effect: Option<Program>,
    /// Whether the text has any of the functions that a material runs.
    pub for_materials: bool,
}

impl Stages {
    /// Whether it has a say in the colour of a material's pixels.
    pub fn paints(&self) -> bool {
        self.surface.is_some() || self.finish.is_some()
    }

    /// What the programs that colour a material's pixels read.
    pub fn pixel_reads(&self) -> Slots {
        let programs = [&self.surface, &self.finish].into_iter().flatten();
        Slots(programs.fold(0, |all, program| all | program.reads.0))
    }

    /// Whether the material must be blended, because the surface function sets alpha.
    pub fn sets_alpha(&self) -> bool {
        self.surface.as_ref().is_some_and(|surface| surface.writes.has(fields::ALPHA))
    }

    /// The programs that decide a shadow's outline.
    pub fn outline(&self) -> impl Iterator<Item = &Program> {
        [&self.vertex, &self.mask].into_iter().flatten()
    }
}

/// A `var<uniform>`, a member of one, or a texture.
#[derive(Clone, Debug)]
pub(super) struct Parameter {
    pub name: String,
    /// As WGSL writes it.
    pub type_name: String,
    pub place: Place,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Place {
    /// A run of the draw's words. Each vector or column in it has `width` numbers.
    Words {
        at: usize,
        len: usize,
        width: usize,
        kind: Kind,
    },
    Texture(usize),
}

/// Why a text does not compile.
#[derive(Debug)]
pub(super) struct Fault {
    /// The place in the text, in bytes.
    pub at: Option<usize>,
    pub cause: String,
}

impl Fault {
    pub fn new(at: Option<usize>, cause: impl fmt::Display) -> Self {
        Self { at, cause: cause.to_string() }
    }
}
