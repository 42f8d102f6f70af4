//! What a widget asks of the layout.

use playhouse_math::{Vec2, vec2};

/// A width or a height. A number is [`Units`](Self::Units).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Length {
    /// What its contents need.
    #[default]
    Auto,
    /// Logical units, before the interface's scale.
    Units(f32),
    /// A part of the room that it has, from 0 to 100.
    Percent(f32),
}

impl From<f32> for Length {
    fn from(units: f32) -> Self {
        Self::Units(units)
    }
}

/// Where things go in the room that they have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Align {
    /// At the left or the top.
    #[default]
    Start,
    /// In the middle.
    Center,
    /// At the right or the bottom.
    End,
    /// Over all of it.
    Stretch,
}

/// A corner of a rectangle, the middle of an edge, or its centre.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named for its place")]
pub enum Anchor {
    TopLeft,
    Top,
    TopRight,
    Left,
    Center,
    Right,
    BottomLeft,
    Bottom,
    BottomRight,
}

impl Anchor {
    /// How far across and down it is, from 0 to 1.
    pub(crate) fn share(self) -> Vec2 {
        vec2(f32::from(self as u8 % 3), f32::from(self as u8 / 3)) / 2.0
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Flow {
    #[default]
    Column,
    Row,
    /// With this many columns of one width.
    Grid(u16),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Style {
    pub flow: Flow,
    pub width: Length,
    pub height: Length,
    pub min_width: f32,
    pub min_height: f32,
    pub max_width: Option<f32>,
    pub max_height: Option<f32>,
    pub padding: [f32; 2],
    pub gap: f32,
    pub align: Align,
    pub justify: Align,
    pub grows: bool,
    pub wraps: bool,
    pub scrolls: bool,
    /// It is or holds a scroll area, and so may be shorter than its contents.
    pub gives_way: bool,
}
