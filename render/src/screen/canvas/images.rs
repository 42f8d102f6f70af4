//! Images on a canvas.

use playhouse_math::{Rect, VectorExt};

use super::Canvas;
use crate::screen::raster::{Affine, Fingerprint, Picture, Region, Source, Texels};
use crate::{Color, Image, Sampling};

const UNIT_SQUARE: Rect = Rect::new(0.0, 0.0, 1.0, 1.0);

/// # Images
impl Canvas<'_> {
    /// Stretches a whole image over a rectangle. A negative width or height mirrors it.
    pub fn image(&mut self, image: &Image, rect: impl Into<Rect>) {
        self.picture(image, None, rect.into(), Color::WHITE, self.state.sampling);
    }

    /// Stretches the `source` part of an image, given in its pixels, over a rectangle.
    pub fn image_part(&mut self, image: &Image, source: impl Into<Rect>, rect: impl Into<Rect>) {
        self.picture(image, Some(source.into()), rect.into(), Color::WHITE, self.state.sampling);
    }

    /// Draws a panel of any size from a framed image. Its corners, `border` pixels square, are drawn
    /// a unit to a pixel, and its edges and middle stretch.
    pub fn nine_slice(&mut self, image: &Image, border: f32, rect: impl Into<Rect>) {
        let (rect, whole) = (rect.into(), (image.width() as f32, image.height() as f32));
        if !(border.is_finite() && rect.max().is_finite()) {
            return;
        }
        let cuts = |start: f32, length: f32| {
            let border = border.max(0.0).min(length / 2.0);
            [start, start + border, start + length - border, start + length]
        };
        let piece = |(xs, ys): ([f32; 4], [f32; 4]), x: usize, y: usize| {
            Rect::new(xs[x], ys[y], xs[x + 1] - xs[x], ys[y + 1] - ys[y])
        };
        let from = (cuts(0.0, whole.0), cuts(0.0, whole.1));
        let to = (cuts(rect.x, rect.width), cuts(rect.y, rect.height));
        for (x, y) in (0..9).map(|index| (index % 3, index / 3)) {
            self.image_part(image, piece(from, x, y), piece(to, x, y));
        }
    }

    pub(super) fn picture(
        &mut self,
        image: &Image,
        source: Option<Rect>,
        rect: Rect,
        tint: Color,
        sampling: Sampling,
    ) -> Option<()> {
        let pixels = image.pixels();
        let whole = Rect::new(0.0, 0.0, pixels.width() as f32, pixels.height() as f32);
        // What lies outside the image is left out, and the rest keeps its place.
        let asked = Some(source.unwrap_or(whole)).filter(|asked| asked.max().is_finite())?;
        let source = asked.intersection(&whole)?;
        let zoom = rect.size().component_div(&asked.size());
        let corner = rect.min() + (source.min() - asked.min()).component_mul(&zoom);
        let size = source.size().component_mul(&zoom);
        let mut unit =
            self.state.to_device.pre_translate(corner.x, corner.y).pre_scale(size.x, size.y);
        let mut coverage = 1.0;
        if let Some(snapped) = self.snap(Rect::new(corner.x, corner.y, size.x, size.y)) {
            let span = |low: i32, high: i32, scale: f32| match scale < 0.0 {
                true => (high as f32, (low - high) as f32),
                false => (low as f32, (high - low) as f32),
            };
            let (x, width) = span(snapped.region.left, snapped.region.right, unit.sx);
            let (y, height) = span(snapped.region.top, snapped.region.bottom, unit.sy);
            unit = Affine::from_row(width, 0.0, 0.0, height, x, y);
            coverage = snapped.coverage;
        }
        let site = self.site(UNIT_SQUARE, unit).filter(|_| coverage > 0.0)?;
        let content = Fingerprint::of(b'i').word(image.id().number()).word(pixels.version());
        let texels = Texels::new(source, &site.affine, sampling)?;
        let key = texels.fingerprint(content);
        let read = self.recorder.texels.get(key, || Some(texels.read(&pixels)))?;
        let picture = Picture::new(&texels, (key, read), &site.affine, [site.x, site.y], sampling)?;
        let region = Region::around(UNIT_SQUARE, &site.affine)?.intersect(site.window);
        let region = region.shifted(site.x, site.y);
        self.faded(coverage, |canvas| canvas.mark_from(region, Source::Picture(picture), tint));
        Some(())
    }
}
