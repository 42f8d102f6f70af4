//! Rasterising shaped text, one cached glyph at a time.

use std::sync::Arc;

use cosmic_text::skrifa::bitmap::{BitmapData, Origin};
use cosmic_text::skrifa::prelude::Size;
use cosmic_text::skrifa::{GlyphId, MetadataProvider};
use playhouse_math::{Rect, Vec2, vec2};
use swash::scale::{ScaleContext, Scaler};
use swash::zeno::{Command, PathData};
use tiny_skia::{LineJoin, Path, PathBuilder, Stroke};

use super::stamp::StampPixels;
use super::{Affine, Cache, Fingerprint, Placed, Region, Stamp, Texels};
use super::{Picture, apply, is_upright, path_mask, stretch};
use crate::screen::blend;
use crate::screen::fonts::{Layout, Styled};
use crate::{FillRule, Image, Sampling};

/// Upright text up to this many device pixels to the em has its heights fitted to the pixels.
const LARGEST_HINTED: f32 = 48.0;
/// A glyph that reaches farther than this many device pixels is cropped to the window, not cached.
const LARGEST_CACHED: f32 = 1024.0;
/// How far a glyph may reach from its origin, in ems.
const REACH: f32 = 4.0;
/// Outlines that are not hinted are taken at this size and transformed.
const OUTLINE_SIZE: f32 = 256.0;
const SLANT: f32 = 0.25;

/// Which part of a text a stamp shows.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::screen) enum Ink {
    /// The glyphs that take the text's colour.
    Fill,
    /// The glyphs that have colours of their own.
    Colors,
    /// A line along each glyph's edge, this many device pixels wide.
    Edge(f32),
}

impl Ink {
    pub fn width(self) -> f32 {
        if let Self::Edge(width) = self { width } else { 0.0 }
    }
}

pub(in crate::screen) struct GlyphPainter {
    context: ScaleContext,
    pub cache: Cache<Stamp>,
}

impl GlyphPainter {
    pub fn new() -> Self {
        Self { context: ScaleContext::new(), cache: Cache::new(Stamp::bytes) }
    }

    /// Rasterises a layout, whose ems `em` maps to the device, as far as it lies in `window`.
    pub fn text(
        &mut self,
        layout: &Layout,
        em: &Affine,
        ink: Ink,
        window: Region,
    ) -> Option<Stamp> {
        let reach = stretch(em) * REACH + ink.width() + 2.0;
        let around = Region::default().expanded(reach.min(super::FARTHEST) as i32);
        let mut placed = Vec::with_capacity(layout.glyphs.len());
        for glyph in &layout.glyphs {
            let styled = &layout.faces[glyph.face];
            // Quarter pixels keep the spacing even, and whole ones keep an upright baseline sharp.
            let at = apply(em, glyph.at);
            let y = if is_upright(em) { at.y.round() } else { at.y };
            let quarters = [at.x, y].map(|at| (at * 4.0).round().clamp(-1e8, 1e8) as i32);
            let [x, y] = quarters.map(|quarters| quarters >> 2);
            let visible = window.shifted(-x, -y).intersect(around);
            if visible.is_empty() {
                continue;
            }
            let [tx, ty] = quarters.map(|quarters| (quarters & 3) as f32 / 4.0);
            let em = Affine { tx, ty, ..*em };
            let style = i32::from(styled.weight) << 2
                | i32::from(styled.embolden) << 1
                | i32::from(styled.slant);
            let key = Fingerprint::of(b'g').word(styled.face.id()).pair(glyph.id.into(), style);
            let key = key.affine(&em).floats(&[ink.width()]);
            let mut paint =
                |window| paint_glyph(&mut self.context, styled, glyph.id, &em, ink.width(), window);
            let stamp = match reach <= LARGEST_CACHED {
                true => self.cache.get(key, || paint(around)),
                false => paint(visible).map(Arc::new),
            };
            let wanted = |stamp: &Arc<Stamp>| {
                matches!(stamp.pixels, StampPixels::Color(_)) == (ink == Ink::Colors)
            };
            placed.extend(stamp.filter(wanted).map(|stamp| Placed { stamp, key, x, y }));
            // Piled-up giant glyphs are merged as they come, rather than all held at once.
            if reach > LARGEST_CACHED && placed.len() > 1 {
                let merged = merge(&placed, window).map(Arc::new);
                placed =
                    merged.map(|stamp| Placed { stamp, key, x: 0, y: 0 }).into_iter().collect();
            }
        }
        merge(&placed, window)
    }
}

/// Joins stamps that are all masks or all pictures.
fn merge(parts: &[Placed], window: Region) -> Option<Stamp> {
    let region = parts.iter().map(Placed::region).reduce(Region::union)?.intersect(window);
    let mut whole = match parts[0].stamp.pixels {
        StampPixels::Mask(_) => Stamp::mask(region, vec![0; region.area()]),
        StampPixels::Color(_) => Stamp::color(region, vec![0; region.area()]),
    };
    for part in parts {
        let shared = part.region().intersect(region);
        for y in (shared.top..shared.bottom).filter(|_| !shared.is_empty()) {
            let (to, from) = (region.row(shared, y), part.region().row(shared, y));
            match (&mut whole.pixels, &part.stamp.pixels) {
                (StampPixels::Mask(all), StampPixels::Mask(one)) => {
                    all[to].iter_mut().zip(&one[from]).for_each(|(a, b)| *a = a.saturating_add(*b));
                }
                (StampPixels::Color(all), StampPixels::Color(one)) => {
                    all[to].iter_mut().zip(&one[from]).for_each(|(a, b)| *a = blend::over(*a, *b));
                }
                _ => {}
            }
        }
    }
    (!region.is_empty()).then_some(whole)
}

fn paint_glyph(
    context: &mut ScaleContext,
    styled: &Styled,
    id: u16,
    em: &Affine,
    edge: f32,
    window: Region,
) -> Option<Stamp> {
    let face = &styled.face;
    let hinted = is_upright(em) && (4.0..=LARGEST_HINTED).contains(&em.sy) && !face.colorful;
    let size = if hinted { em.sy } else { OUTLINE_SIZE };
    let scaler = context.builder(face.scalable()).size(size).hint(hinted);
    let mut scaler = scaler.variations([("wght", f32::from(styled.weight))]).build();
    // Outlines have y upward.
    let slant = if styled.slant { SLANT } else { 0.0 };
    let to_device =
        em.pre_concat(Affine::from_row(1.0 / size, 0.0, slant / size, -1.0 / size, 0.0, 0.0));
    if face.colorful && edge == 0.0 {
        let colored = layered_glyph(&mut scaler, styled, id, &to_device, window)
            .or_else(|| bitmap_glyph(styled, id, em, window));
        if colored.is_some() {
            return colored;
        }
    }
    let mut outline = scaler.scale_outline(id)?;
    if styled.embolden {
        outline.embolden(size / 48.0, size / 96.0);
    }
    let mut path = to_path(outline.path(), &to_device)?;
    if edge > 0.0 {
        Region::around(Rect::new(0.0, 0.0, edge, edge), &Affine::identity())?;
        let pen = Stroke { width: edge, line_join: LineJoin::Round, ..Stroke::default() };
        path = path.stroke(&pen, 1.0)?;
    }
    path_mask(&path, FillRule::NonZero, window)
}

fn to_path(outline: impl PathData, to_device: &Affine) -> Option<Path> {
    let mut path = PathBuilder::new();
    for command in outline.commands() {
        match command {
            Command::MoveTo(a) => path.move_to(a.x, a.y),
            Command::LineTo(a) => path.line_to(a.x, a.y),
            Command::QuadTo(a, b) => path.quad_to(a.x, a.y, b.x, b.y),
            Command::CurveTo(a, b, c) => path.cubic_to(a.x, a.y, b.x, b.y, c.x, c.y),
            Command::Close => path.close(),
        }
    }
    path.finish()?.transform(*to_device)
}

/// A glyph made of outlines in the colours of the font's first palette.
fn layered_glyph(
    scaler: &mut Scaler<'_>,
    styled: &Styled,
    id: u16,
    to_device: &Affine,
    window: Region,
) -> Option<Stamp> {
    let outline = scaler.scale_color_outline(id)?;
    let palette = styled.face.scalable().color_palettes().next()?;
    let paint = |index| {
        let layer = outline.get(index)?;
        let color = layer.color_index().map_or([255; 4], |entry| palette.get(entry));
        let mask = path_mask(&to_path(layer.path(), to_device)?, FillRule::NonZero, window)?;
        let color = blend::premultiply(color);
        Some(Stamp::from_fn(mask.region, |x, y| blend::scale(color, mask.coverage(x, y))))
    };
    let place = |stamp| Placed { stamp: Arc::new(stamp), key: Fingerprint::default(), x: 0, y: 0 };
    (0..outline.len()).filter_map(paint).reduce(|below, above| {
        merge(&[place(below), place(above)], window)
            .unwrap_or_else(|| Stamp::color(Region::default(), Vec::new()))
    })
}

/// A glyph that is a PNG inside the font.
fn bitmap_glyph(styled: &Styled, id: u16, em: &Affine, window: Region) -> Option<Stamp> {
    let strikes = styled.face.tables()?.bitmap_strikes();
    let glyph = strikes.glyph_for_size(Size::new(stretch(em)), GlyphId::from(id))?;
    let BitmapData::Png(png) = glyph.data else { return None };
    let pixels = Image::from_bytes(png).ok()?.pixels();
    let size: Vec2 = vec2(pixels.width() as f32, pixels.height() as f32);
    let top = match glyph.placement_origin {
        Origin::TopLeft => -glyph.inner_bearing_y,
        Origin::BottomLeft => -glyph.inner_bearing_y - size.y,
    };
    let unit = em.pre_scale(glyph.ppem_x.recip(), glyph.ppem_y.recip());
    let unit = unit.pre_translate(glyph.inner_bearing_x, top).pre_scale(size.x, size.y);
    let texels = Texels::new(Rect::new(0.0, 0.0, size.x, size.y), &unit, Sampling::Smooth)?;
    let read = (Fingerprint::default(), texels.read(&pixels).into());
    let picture = Picture::new(&texels, read, &unit, [0, 0], Sampling::Smooth)?;
    let region = Region::around(Rect::new(0.0, 0.0, 1.0, 1.0), &unit)?.intersect(window);
    let mut colors = Vec::with_capacity(region.area());
    picture.rows(region, |_, row| colors.extend_from_slice(row));
    Some(Stamp::color(region, colors))
}
