//! What a back end and a program hand each other: numbered floats for each pixel or vertex, and
//! numbered words for each draw.

use std::ops::Range;

/// A run of a lane's floats, with the name that it has in the gpu back end's WGSL.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Field {
    pub name: &'static str,
    pub at: usize,
    pub len: usize,
}

impl Field {
    pub const fn slots(self) -> Range<usize> {
        self.at..self.at + self.len
    }

    /// How a field that [varies](VARYING) changes from one pixel to the next along an axis.
    pub const fn slope(self, axis: usize) -> Self {
        Self { at: self.at + (axis + 1) * VARYING, ..self }
    }
}

macro_rules! fields {
    ($($constant:ident $name:literal $at:literal $len:literal)*) => {
        $(pub(crate) const $constant: Field = Field { name: $name, at: $at, len: $len };)*
        pub(crate) const FIELDS: &[Field] = &[$($constant),*];
    };
}

fields! {
    POSITION "position" 0 3
    SMOOTH_NORMAL "smooth_normal" 3 3
    UV "uv" 6 2
    LOCAL "local" 8 3
    CUSTOM "custom" 11 4
    PIXEL "pixel" 45 2
    ORIGIN "origin" 47 3
    VIEW "view" 50 3
    SIDE "side" 53 1
    COLOR "color" 54 3
    ALPHA "alpha" 57 1
    NORMAL "normal" 58 3
    EMISSIVE "emissive" 61 3
    METALNESS "metalness" 64 1
    ROUGHNESS "roughness" 65 1
    OCCLUSION "occlusion" 66 1
    LIT "lit" 67 3
    KEPT "kept" 70 1
    REACH "reach" 71 1
}

/// The first this many floats come with slopes, which follow them: along X, and then along Y.
pub(crate) const VARYING: usize = 15;
/// The first this many follow from the geometry, and the rest from the material.
pub(crate) const GEOMETRIC: usize = COLOR.at;
pub(crate) const SLOTS: usize = 72;

/// Some of a lane's floats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Slots(pub u128);

impl Slots {
    /// Its slots below `end`, ascending.
    #[inline(always)]
    pub fn below(self, end: usize) -> impl Iterator<Item = usize> {
        let first = Some(self.0 & ((1 << end) - 1));
        let rest = std::iter::successors(first, |bits| Some(bits & bits.wrapping_sub(1)));
        rest.take_while(|&bits| bits != 0).map(|bits| bits.trailing_zeros() as usize)
    }

    #[inline(always)]
    pub fn has(self, field: Field) -> bool {
        self.0 >> field.at & ((1 << field.len) - 1) != 0
    }

    #[inline(always)]
    pub fn has_slopes(self, field: Field) -> bool {
        self.has(field.slope(0)) || self.has(field.slope(1))
    }

    /// Whether it has the value of a varying field, or either slope.
    #[inline(always)]
    pub fn touches(self, field: Field) -> bool {
        self.has(field) || self.has_slopes(field)
    }
}

/// Where each thing is among a draw's words.
pub(crate) mod words {
    use super::MOST_TEXTURES;

    pub const TIME: usize = 0;
    pub const EYE: usize = 1;
    /// The width and height of the camera's field in pixels, and then its corner.
    pub const FIELD: usize = 4;
    /// For each texture: two rows that transform its coordinates, and its width and height.
    pub const TEXTURES: usize = 8;
    pub const PER_TEXTURE: usize = 8;
    pub const PARAMETERS: usize = TEXTURES + MOST_TEXTURES * PER_TEXTURE;
    /// The most numbers in a shader's parameters.
    pub const MOST_NUMBERS: usize = 1024;
}

pub(crate) const MOST_TEXTURES: usize = 4;

/// The texture that is the picture under an effect. It is read as it is stored, bilinearly, with
/// coordinates that span the camera's field.
pub(crate) const SCREEN: usize = MOST_TEXTURES;
