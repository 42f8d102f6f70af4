//! How things are filled, stroked and blended.

use crate::{Color, Gradient};

/// What fills a figure or a stroke. A [`Color`] and a `&`[`Gradient`] both convert to it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Paint<'a> {
    /// One colour.
    Color(Color),
    /// A gradient, placed in the canvas's present units.
    Gradient(&'a Gradient),
}

impl From<Color> for Paint<'_> {
    fn from(color: Color) -> Self {
        Self::Color(color)
    }
}

impl<'a> From<&'a Gradient> for Paint<'a> {
    fn from(gradient: &'a Gradient) -> Self {
        Self::Gradient(gradient)
    }
}

/// How drawing combines with what the screen pass has drawn before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CanvasBlend {
    /// It covers it.
    #[default]
    Normal,
    /// Their colours and alphas add up, like light.
    Add,
    /// It removes it as far as it is opaque, so that the world shows through.
    Erase,
}

/// The end of an open stroke, or of a dash.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LineCap {
    /// Cut off at the end point.
    #[default]
    Butt,
    /// A half circle past it.
    Round,
    /// A half square past it.
    Square,
}

/// The corner of a stroke.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LineJoin {
    /// Pointed, unless the point would pass the miter limit.
    #[default]
    Miter,
    /// Rounded.
    Round,
    /// Cut off.
    Bevel,
}

/// The pen that draws an outline, centred on it. A plain width converts to one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stroke {
    /// The width, in the canvas's units. Default: 1.
    pub width: f32,
    /// The ends. Default: butt.
    pub cap: LineCap,
    /// The corners. Default: miter.
    pub join: LineJoin,
    /// The longest point of a miter join, in widths. Default: 10.
    pub miter_limit: f32,
    /// The lengths of dashes and gaps in turn. Default: none, a solid line.
    pub dashes: Vec<f32>,
    /// How far into that pattern the line starts. Default: 0.
    pub dash_offset: f32,
}

impl Stroke {
    /// A solid pen of this width.
    pub const fn new(width: f32) -> Self {
        let (cap, join) = (LineCap::Butt, LineJoin::Miter);
        Self { width, cap, join, miter_limit: 10.0, dashes: Vec::new(), dash_offset: 0.0 }
    }

    /// Sets [`cap`](field@Self::cap).
    #[must_use]
    pub fn cap(self, cap: LineCap) -> Self {
        Self { cap, ..self }
    }

    /// Sets [`join`](field@Self::join).
    #[must_use]
    pub fn join(self, join: LineJoin) -> Self {
        Self { join, ..self }
    }

    /// Rounds both the ends and the corners.
    #[must_use]
    pub fn round(self) -> Self {
        self.cap(LineCap::Round).join(LineJoin::Round)
    }

    /// Sets [`miter_limit`](field@Self::miter_limit).
    #[must_use]
    pub fn miter_limit(self, miter_limit: f32) -> Self {
        Self { miter_limit, ..self }
    }

    /// Sets [`dashes`](field@Self::dashes).
    #[must_use]
    pub fn dashes(self, dashes: impl Into<Vec<f32>>) -> Self {
        Self { dashes: dashes.into(), ..self }
    }

    /// Sets [`dash_offset`](field@Self::dash_offset).
    #[must_use]
    pub fn dash_offset(self, dash_offset: f32) -> Self {
        Self { dash_offset, ..self }
    }
}

impl Default for Stroke {
    fn default() -> Self {
        Self::new(1.0)
    }
}

impl From<f32> for Stroke {
    fn from(width: f32) -> Self {
        Self::new(width)
    }
}

impl From<&Stroke> for Stroke {
    fn from(stroke: &Stroke) -> Self {
        stroke.clone()
    }
}
