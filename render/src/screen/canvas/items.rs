//! Sprites, shapes and text, and what the render modes do to them.

use playhouse_math::{Rect, Vec2};

use super::figure::Figure;
use super::{Canvas, Paint, Stroke};
use crate::screen::raster::{Ink, stretch};
use crate::{Color, RenderError, RenderMode, Shape, ShapeKind, Sprite, Text};

const WIRE: Color = Color::WHITE;

/// # Sprites and shapes
impl Canvas<'_> {
    /// Draws a [`Sprite`] at a point. Its layer is ignored.
    pub fn sprite(&mut self, sprite: &Sprite, at: impl Into<Vec2>) {
        self.at(at.into(), |canvas| canvas.sprite_in(RenderMode::Shaded, sprite));
    }

    /// Draws a [`Shape`] at a point. Its layer is ignored.
    pub fn shape(&mut self, shape: &Shape, at: impl Into<Vec2>) {
        self.at(at.into(), |canvas| canvas.shape_in(RenderMode::Shaded, shape));
    }

    /// Draws with the origin moved to `point`.
    pub(super) fn at(&mut self, point: Vec2, draw: impl FnOnce(&mut Self)) {
        if !(point.x.is_finite() && point.y.is_finite()) {
            let place = "the position of a text, sprite or shape on a canvas".into();
            self.recorder.warned.report(Err(RenderError::NotFinite { place }));
        }
        let before = self.state.to_device;
        self.translate(point);
        draw(self);
        self.state.to_device = before;
    }

    fn item(
        &mut self,
        mode: RenderMode,
        visible: bool,
        opacity: f32,
        draw: impl FnOnce(&mut Self),
    ) {
        let opaque = matches!(mode, RenderMode::Wireframe | RenderMode::Unlit);
        if visible {
            self.faded(if opaque { 1.0 } else { opacity }, draw);
        }
    }

    /// A pen one device pixel wide.
    fn wire(&self) -> f32 {
        stretch(&self.state.to_device).recip()
    }

    pub(in crate::screen) fn sprite_in(&mut self, mode: RenderMode, sprite: &Sprite) {
        self.recorder.warned.report(sprite.check());
        self.item(mode, sprite.visible, sprite.opacity, |canvas| {
            let (rect, sampling) = (sprite.placement(), sprite.sampling);
            if mode == RenderMode::Wireframe {
                if !sprite.bounds().is_empty() {
                    canvas.stroke_rect(rect, canvas.wire(), WIRE);
                }
                return;
            }
            let tint = if mode == RenderMode::Unlit { Color::WHITE } else { sprite.tint };
            let sampling = sampling.unwrap_or(canvas.state.sampling);
            canvas.picture(&sprite.image, sprite.source, rect, tint, sampling);
        });
    }

    pub(in crate::screen) fn shape_in(&mut self, mode: RenderMode, shape: &Shape) {
        self.recorder.warned.report(shape.check());
        self.item(mode, shape.visible, shape.opacity, |canvas| {
            if mode == RenderMode::Wireframe {
                if shape.fill.or(shape.stroke).is_some() {
                    canvas.outline(shape, Some(canvas.wire()), WIRE);
                }
                return;
            }
            if let Some(color) = shape.fill {
                canvas.outline(shape, None, shown(mode, color));
            }
            if let Some(color) = shape.stroke {
                canvas.outline(shape, Some(shape.stroke_width), shown(mode, color));
            }
        });
    }

    /// Strokes the shape's geometry if there is a `width`, and otherwise fills it.
    fn outline(&mut self, shape: &Shape, width: Option<f32>, color: Color) {
        let mut boxed = |rect: Rect, radius: f32| match width {
            Some(width) => self.stroke_rounded_rect(rect, radius, width, color),
            None => self.fill_rounded_rect(rect, radius, color),
        };
        let figure = match shape.kind {
            ShapeKind::Rect { .. } => return boxed(shape.bounds(), 0.0),
            ShapeKind::RoundedRect { radius, .. } => return boxed(shape.bounds(), radius),
            ShapeKind::Circle { radius } => Figure::Circle { center: Vec2::zeros(), radius },
            ShapeKind::Polygon { ref points } => Figure::Polygon(points),
        };
        self.trace(&figure, width.map(Stroke::new).as_ref(), color.into());
    }

    pub(in crate::screen) fn text_in(&mut self, mode: RenderMode, text: &Text, fill: Paint<'_>) {
        self.recorder.warned.report(text.check());
        self.item(mode, text.visible && !text.text.is_empty(), text.opacity, |canvas| {
            let lettering = text.lettering();
            if mode == RenderMode::Wireframe {
                return canvas.letters(&lettering, Ink::Edge(1.0), WIRE.into());
            }
            if let Some(color) = text.outline.filter(|_| text.outline_width > 0.0) {
                let width = 2.0 * text.outline_width * stretch(&canvas.state.to_device);
                canvas.letters(&lettering, Ink::Edge(width), shown(mode, color).into());
            }
            let fill =
                if let Paint::Color(color) = fill { shown(mode, color).into() } else { fill };
            canvas.letters(&lettering, Ink::Fill, fill);
        });
    }
}

/// A colour as `mode` shows it.
fn shown(mode: RenderMode, color: Color) -> Color {
    if mode == RenderMode::Unlit && color.a > 0.0 { color.with_alpha(1.0) } else { color }
}
