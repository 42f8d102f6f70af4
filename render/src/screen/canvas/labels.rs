//! Text on a canvas.

use std::sync::Arc;

use playhouse_math::{Rect, Vec2};

use super::marks::nearest_edge;
use super::{Canvas, Paint};
use crate::screen::fonts::{Layout, Lettering};
use crate::screen::raster::{Fingerprint, Ink, is_upright};
use crate::{Color, Font, RenderMode, Text, TextAlign, TextBaseline, TextMetrics};

/// How far ink may reach outside the lines' em squares, in ems.
const OVERHANG: f32 = 2.0;

/// # Text
impl Canvas<'_> {
    /// Writes `text` with its top left corner at a point. `font` is a [`Font`], or just a size.
    pub fn label<'p>(
        &mut self,
        text: impl AsRef<str>,
        at: impl Into<Vec2>,
        font: impl Into<Font>,
        paint: impl Into<Paint<'p>>,
    ) {
        let lettering = Lettering {
            text: text.as_ref(),
            font: &font.into(),
            align: TextAlign::Left,
            baseline: TextBaseline::Top,
            wrap: None,
            letter_spacing: 0.0,
        };
        self.at(at.into(), |canvas| canvas.letters(&lettering, Ink::Fill, paint.into()));
    }

    /// Draws a [`Text`] at a point, with its own alignment, wrapping and outline.
    pub fn text(&mut self, text: &Text, at: impl Into<Vec2>) {
        self.fill_text(text, at, text.fill);
    }

    /// Draws a [`Text`] with `paint` in place of its own fill.
    pub fn fill_text<'p>(&mut self, text: &Text, at: impl Into<Vec2>, paint: impl Into<Paint<'p>>) {
        self.at(at.into(), |canvas| canvas.text_in(RenderMode::Shaded, text, paint.into()));
    }

    /// The size of a [`Text`], and where it lies relative to its position.
    pub fn measure_text(&mut self, text: &Text) -> TextMetrics {
        let lettering = text.lettering();
        self.layout(&lettering).map(|(_, layout)| layout.metrics(&lettering)).unwrap_or_default()
    }

    fn layout(&mut self, lettering: &Lettering<'_>) -> Option<(Fingerprint, Arc<Layout>)> {
        let recorder = &mut *self.recorder;
        recorder.warned.report(lettering.font.check());
        let key =
            lettering.has_size().then(|| lettering.fingerprint().word(recorder.font_edition))?;
        Some((key, recorder.layouts.get(key, || recorder.fonts.shape(lettering))?))
    }

    /// Draws text at the origin.
    pub(super) fn letters(&mut self, lettering: &Lettering<'_>, ink: Ink, paint: Paint<'_>) {
        let Some((content, layout)) = self.layout(lettering) else { return };
        let TextMetrics { bounds, ascent, .. } = layout.metrics(lettering);
        let size = lettering.font.size;
        let mut em =
            self.state.to_device.pre_translate(0.0, bounds.y + ascent).pre_scale(size, size);
        if is_upright(&em) && em.is_finite() {
            (em.tx, em.ty) = (nearest_edge(em.tx), nearest_edge(em.ty));
        }
        let lines =
            Rect::new(bounds.x / size, -ascent / size, bounds.width / size, bounds.height / size);
        let least_stretch = libm::hypotf(em.sx, em.ky).min(libm::hypotf(em.kx, em.sy));
        let reach = lines.expanded(OVERHANG + ink.width() / least_stretch);
        let Some(site) = self.site(reach, em) else { return };
        let draw = |canvas: &mut Self, ink: Ink, paint| {
            let key = site.key(content).floats(&[ink.width(), f32::from(ink == Ink::Colors)]);
            let recorder = &mut *canvas.recorder;
            let make = || recorder.glyphs.text(&layout, &site.affine, ink, site.window);
            if let Some(stamp) = recorder.stamps.get(key, make) {
                let placed = site.place(key, stamp);
                canvas.paint(placed.region(), Some(placed), paint);
            }
        };
        draw(self, ink, paint);
        if layout.colorful && ink == Ink::Fill {
            let alpha = if let Paint::Color(color) = paint { color.a } else { 1.0 };
            draw(self, Ink::Colors, Color::WHITE.with_alpha(alpha).into());
        }
    }
}
