//! A filled or outlined figure on the screen.

use playhouse_math::{Rect, Vec2, vec2};
use serde::{Deserialize, Serialize};

use crate::Color;

/// The geometry of a [`Shape`], in logical units around its transform.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ShapeKind {
    /// A centred rectangle.
    Rect {
        /// The size along x.
        width: f32,
        /// The size along y.
        height: f32,
    },
    /// A centred rectangle with round corners.
    RoundedRect {
        /// The size along x.
        width: f32,
        /// The size along y.
        height: f32,
        /// The radius of the corners.
        radius: f32,
    },
    /// A centred circle.
    Circle {
        /// The distance from the centre to the edge.
        radius: f32,
    },
    /// A closed polygon, which may be concave.
    Polygon {
        /// The corners, relative to the transform.
        points: Vec<Vec2>,
    },
}

/// A figure on the screen. With neither a fill nor a stroke it draws nothing.
///
/// ```
/// use playhouse_render::{Color, Shape};
///
/// let button = Shape::rounded_rect(120.0, 32.0, 6.0).fill(Color::NAVY).stroke(2.0, Color::WHITE);
/// assert!(button.bounds().contains([59.0, 0.0].into()));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
#[cfg_attr(feature = "components", derive(playhouse_components::Component))]
#[cfg_attr(feature = "components", component(save, name = "playhouse.Shape"))]
pub struct Shape {
    /// The geometry. Default: an empty rectangle.
    pub kind: ShapeKind,
    /// The colour inside. Default: none.
    pub fill: Option<Color>,
    /// The colour of the outline, which is centred on the edge. Default: none.
    pub stroke: Option<Color>,
    /// The outline's width in logical units. Default: 1.
    pub stroke_width: f32,
    /// Lower layers are drawn first. Default: 0.
    pub layer: i32,
    /// Whether it is drawn. Default: true.
    pub visible: bool,
    /// From 0 to 1. Default: 1.
    pub opacity: f32,
}

impl Default for Shape {
    fn default() -> Self {
        Self::rect(0.0, 0.0)
    }
}

impl Shape {
    /// A figure with no fill or stroke yet.
    pub fn new(kind: ShapeKind) -> Self {
        let (fill, stroke) = (None, None);
        Self { kind, fill, stroke, stroke_width: 1.0, layer: 0, visible: true, opacity: 1.0 }
    }

    /// A centred rectangle.
    pub fn rect(width: f32, height: f32) -> Self {
        Self::new(ShapeKind::Rect { width, height })
    }

    /// A centred rectangle with round corners.
    pub fn rounded_rect(width: f32, height: f32, radius: f32) -> Self {
        Self::new(ShapeKind::RoundedRect { width, height, radius })
    }

    /// A centred circle.
    pub fn circle(radius: f32) -> Self {
        Self::new(ShapeKind::Circle { radius })
    }

    /// A closed polygon through points relative to the transform.
    pub fn polygon(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Self::new(ShapeKind::Polygon { points: points.into_iter().map(Into::into).collect() })
    }

    /// Sets [`fill`](field@Self::fill).
    #[must_use]
    pub fn fill(self, color: Color) -> Self {
        Self { fill: Some(color), ..self }
    }

    /// Sets [`stroke_width`](Self::stroke_width) and [`stroke`](field@Self::stroke).
    #[must_use]
    pub fn stroke(self, width: f32, color: Color) -> Self {
        Self { stroke: Some(color), stroke_width: width, ..self }
    }

    crate::drawable::setters!();

    /// The rectangle round the geometry, without the stroke, relative to the transform.
    pub fn bounds(&self) -> Rect {
        match self.kind {
            ShapeKind::Rect { width, height } | ShapeKind::RoundedRect { width, height, .. } => {
                Rect::from_center(Vec2::zeros(), vec2(width, height) / 2.0)
            }
            ShapeKind::Circle { radius } => Rect::from_center(Vec2::zeros(), vec2(radius, radius)),
            ShapeKind::Polygon { ref points } => bounds_of(points.iter().copied()),
        }
    }
}

pub(super) fn bounds_of(points: impl Iterator<Item = Vec2>) -> Rect {
    let corners = points.map(|p| (p, p)).reduce(|a, b| (a.0.inf(&b.0), a.1.sup(&b.1)));
    corners.map_or_else(Rect::default, |(min, max)| Rect::from_corners(min, max))
}
