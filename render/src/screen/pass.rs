//! The screen pass, and one frame of it.

use std::fmt;

use playhouse_math::Transform;

use super::fonts::Layout;
use super::raster::{Affine, Cache, GlyphPainter, Mark, Region, Stamp};
use super::storeys::Storeys;
use crate::warnings::Warned;
use crate::{
    Canvas, Fonts, Image, PixelRect, RenderMode, Sampling, ScreenLayer, Shape, Sprite, Text,
    Viewport, check_transform,
};

/// The work that the last frame of a [`ScreenPass`] took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScreenStats {
    /// How many fills, strokes, images and runs of text were visible.
    pub drawn: usize,
    /// How many texts had to be shaped.
    pub shaped: usize,
    /// How many figures, images and texts had to be rasterised.
    pub rasterized: usize,
    /// How many pixels of the layer were repainted.
    pub repainted: usize,
    /// About how much memory the caches hold, in bytes.
    pub cached_bytes: usize,
}

/// Draws sprites, shapes, text and canvas calls into a [`ScreenLayer`].
///
/// Each frame lists everything that is to be seen. What an earlier frame has shaped or rasterised is
/// reused, and only the parts of the layer that differ are repainted.
///
/// ```
/// use playhouse_math::pos;
/// use playhouse_render::{Color, RenderMode, ScreenPass, Text, Viewport};
///
/// let mut pass = ScreenPass::new();
/// let title = Text::new("Paused").size(32.0);
/// for _ in 0..2 {
///     let mut frame = pass.begin(&Viewport::unscaled(320, 180), RenderMode::Shaded);
///     frame.canvas(-1).fill(Color::BLACK.with_alpha(0.6));
///     frame.text(&title, &pos(160.0, 90.0, 0.0));
///     assert!(!frame.finish().is_empty());
/// }
/// assert_eq!(pass.stats().repainted, 0);
/// ```
pub struct ScreenPass {
    recorder: Recorder,
    storeys: Storeys,
    leaves_images: bool,
    stats: ScreenStats,
}

/// What a canvas draws into.
pub(super) struct Recorder {
    pub viewport: Viewport,
    pub mode: RenderMode,
    pub sampling: Sampling,
    pub fonts: Fonts,
    pub font_edition: u64,
    pub marks: Vec<Mark>,
    pub layouts: Cache<Layout>,
    pub stamps: Cache<Stamp>,
    pub texels: Cache<Stamp>,
    pub glyphs: GlyphPainter,
    pub warned: Warned,
}

impl ScreenPass {
    /// A pass with the embedded fonts and smooth sampling. It holds no pixels until it draws.
    pub fn new() -> Self {
        let recorder = Recorder {
            viewport: Viewport::unscaled(0, 0),
            mode: RenderMode::Shaded,
            sampling: Sampling::Smooth,
            fonts: Fonts::new(),
            font_edition: 0,
            marks: Vec::new(),
            layouts: Cache::new(|layout| {
                size_of_val(&layout.glyphs[..]) + size_of_val(&layout.faces[..])
            }),
            stamps: Cache::new(Stamp::bytes),
            texels: Cache::new(Stamp::bytes),
            glyphs: GlyphPainter::new(),
            warned: Warned::default(),
        };
        Self {
            recorder,
            storeys: Storeys::default(),
            leaves_images: false,
            stats: ScreenStats::default(),
        }
    }

    /// The fonts, to which the game can add its own.
    pub fn fonts(&self) -> &Fonts {
        &self.recorder.fonts
    }

    /// Uses a set of fonts that is shared with other code.
    pub fn set_fonts(&mut self, fonts: Fonts) {
        self.recorder.fonts = fonts;
    }

    /// Sets how images are scaled where a sprite or a canvas does not say.
    pub fn set_sampling(&mut self, sampling: Sampling) {
        self.recorder.sampling = sampling;
    }

    /// Keeps large images out of the layer's pixels, for a renderer that
    /// [draws them itself](crate::Renderer::draws_screen_images). One that moves then costs no
    /// repainting and no upload. Default: no.
    ///
    /// [`ScreenLayer::pixels`] then holds only what lies over the last of them, but
    /// [`composite_onto`](ScreenLayer::composite_onto) and [`to_image`](ScreenLayer::to_image) still
    /// give everything.
    pub fn leave_images_to_backend(&mut self, leave: bool) {
        self.leaves_images = leave;
    }

    /// Starts a frame. A target over the limits of an [`Image`] counts as empty.
    pub fn begin(&mut self, viewport: &Viewport, mode: RenderMode) -> ScreenFrame<'_> {
        let (width, height) = (viewport.width(), viewport.height());
        let fits = width.max(height) <= Image::MAX_SIDE
            && u64::from(width) * u64::from(height) <= Image::MAX_PIXELS;
        let recorder = &mut self.recorder;
        recorder.viewport = if fits { *viewport } else { Viewport::unscaled(0, 0) };
        recorder.mode = mode;
        recorder.font_edition = recorder.fonts.edition();
        recorder.marks.clear();
        recorder.layouts.next_frame();
        for cache in [&mut recorder.stamps, &mut recorder.texels, &mut recorder.glyphs.cache] {
            cache.next_frame();
        }
        ScreenFrame { pass: self }
    }

    /// What the last finished frame drew.
    pub fn layer(&self) -> &ScreenLayer {
        &self.storeys.layer
    }

    /// The work that the last finished frame took.
    pub fn stats(&self) -> ScreenStats {
        self.stats
    }
}

impl Default for ScreenPass {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for ScreenPass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ScreenPass").field("stats", &self.stats).finish_non_exhaustive()
    }
}

/// One frame of a [`ScreenPass`]. Things are drawn by layer, and within a layer in the order given.
///
/// A `Transform` places an item by its x and y, in logical units from the field's top left, its
/// rotation about z (clockwise, since y points down) and its x and y scale.
#[derive(Debug)]
pub struct ScreenFrame<'a> {
    pass: &'a mut ScreenPass,
}

impl<'a> ScreenFrame<'a> {
    /// Draws a sprite on its layer, as the render mode says.
    pub fn sprite(&mut self, sprite: &Sprite, transform: &Transform) {
        let mode = self.pass.recorder.mode;
        self.placed(sprite.layer, transform).sprite_in(mode, sprite);
    }

    /// Draws a shape on its layer, as the render mode says.
    pub fn shape(&mut self, shape: &Shape, transform: &Transform) {
        let mode = self.pass.recorder.mode;
        self.placed(shape.layer, transform).shape_in(mode, shape);
    }

    /// Draws text on its layer, as the render mode says.
    pub fn text(&mut self, text: &Text, transform: &Transform) {
        let mode = self.pass.recorder.mode;
        self.placed(text.layer, transform).text_in(mode, text, text.fill.into());
    }

    fn placed(&mut self, layer: i32, transform: &Transform) -> Canvas<'_> {
        self.pass.recorder.warned.report(check_transform(transform));
        let mut canvas = self.canvas(layer);
        canvas.place(transform);
        canvas
    }

    /// A fresh canvas on `layer`, in logical units and clipped to the field.
    pub fn canvas(&mut self, layer: i32) -> Canvas<'_> {
        let viewport = self.pass.recorder.viewport;
        let (scale, offset) = (viewport.scale(), viewport.offset());
        let to_device = Affine::from_row(scale, 0.0, 0.0, scale, offset.x, offset.y);
        let (field, size) = (viewport.field().into(), viewport.logical_size());
        Canvas::new(&mut self.pass.recorder, layer.into(), to_device, field, size)
    }

    /// A fresh canvas above every layer, in device pixels and covering the bars too.
    pub fn device_canvas(&mut self) -> Canvas<'_> {
        let viewport = self.pass.recorder.viewport;
        let whole = Region::from(PixelRect::new(0, 0, viewport.width(), viewport.height()));
        let size = playhouse_math::vec2(whole.right as f32, whole.bottom as f32);
        Canvas::new(&mut self.pass.recorder, i64::MAX, Affine::identity(), whole, size)
    }

    /// Brings the layer up to date. A frame that is dropped instead leaves it as it was.
    pub fn finish(self) -> &'a ScreenLayer {
        let ScreenPass { recorder, storeys, leaves_images, stats } = self.pass;
        let Recorder { viewport, marks, layouts, stamps, texels, glyphs, .. } = recorder;
        if !marks.is_sorted_by_key(|mark| mark.layer) {
            marks.sort_by_key(|mark| mark.layer);
        }
        let whole = PixelRect::new(0, 0, viewport.width(), viewport.height());
        *stats = ScreenStats {
            drawn: marks.len(),
            shaped: layouts.made,
            rasterized: stamps.made + texels.made,
            repainted: storeys.update(whole, marks, *leaves_images),
            cached_bytes: layouts.bytes + stamps.bytes + texels.bytes + glyphs.cache.bytes,
        };
        &storeys.layer
    }
}

impl Image {
    /// A picture drawn with a [`Canvas`] whose units are its pixels: a sign or a screen in the world.
    ///
    /// It uses the embedded fonts. For the game's own, or to repaint often, keep a [`ScreenPass`]
    /// and use [`ScreenLayer::to_image`].
    ///
    /// ```
    /// use playhouse_render::{Color, Image};
    ///
    /// let sign = Image::paint(128, 32, |canvas| {
    ///     canvas.fill(Color::DARK_GREEN);
    ///     canvas.label("EXIT", [40.0, 6.0], 20.0, Color::WHITE);
    /// })?;
    /// assert_eq!(sign.pixel(0, 0), Some(Color::DARK_GREEN));
    /// # Ok::<(), playhouse_render::RenderError>(())
    /// ```
    ///
    /// # Errors
    /// If the size is over the limits.
    pub fn paint(
        width: u32,
        height: u32,
        draw: impl FnOnce(&mut Canvas<'_>),
    ) -> Result<Self, crate::RenderError> {
        Self::check_size(width, height)?;
        let mut pass = ScreenPass::new();
        let mut frame = pass.begin(&Viewport::unscaled(width, height), RenderMode::Shaded);
        draw(&mut frame.canvas(0));
        Ok(frame.finish().to_image())
    }
}
