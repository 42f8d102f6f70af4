//! From a string to glyphs in their places.

use cosmic_text::skrifa::MetadataProvider;
use cosmic_text::{
    Align, Attrs, AttrsList, Family, FontSystem, Hinting, LayoutLine, ShapeLine, Shaping, Weight,
    Wrap,
};
use playhouse_math::__sort::CompactSort;
use playhouse_math::{Rect, Vec2, vec2};
use unicode_segmentation::UnicodeSegmentation;

use super::{Styled, wrap};
use crate::screen::raster::Fingerprint;
use crate::{Font, TextAlign, TextBaseline};

const LONGEST_TEXT: usize = 100_000;
const TAB_SPACES: u16 = 4;
/// Lets text wrap to its own measured width, whatever the rounding.
const WRAP_SLACK: f32 = 1e-3;

/// The size of some text, in logical units.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TextMetrics {
    /// The width of the longest line.
    pub width: f32,
    /// From the top of the first line's em square to the bottom of the last's.
    pub height: f32,
    /// From the top of a line's em square to its baseline.
    pub ascent: f32,
    /// From one baseline to the next.
    pub line_height: f32,
    /// The number of lines, after wrapping.
    pub lines: usize,
    /// Where that width and height lie, relative to the text's position.
    pub bounds: Rect,
}

/// All that decides where a text's glyphs go.
pub(in crate::screen) struct Lettering<'a> {
    pub text: &'a str,
    pub font: &'a Font,
    pub align: TextAlign,
    pub baseline: TextBaseline,
    pub wrap: Option<f32>,
    pub letter_spacing: f32,
}

impl Lettering<'_> {
    pub fn has_size(&self) -> bool {
        self.font.size.is_normal() && self.font.size > 0.0
    }

    fn text(&self) -> &str {
        &self.text[..self.text.floor_char_boundary(LONGEST_TEXT)]
    }

    fn wrap_in_ems(&self) -> Option<f32> {
        self.wrap.map(|width| width / self.font.size).filter(|ems| ems.is_finite() && *ems > 0.0)
    }

    fn spacing_in_ems(&self) -> f32 {
        Some(self.letter_spacing / self.font.size).filter(|ems| ems.abs() < 1e3).unwrap_or(0.0)
    }

    fn line_height(&self) -> Option<f32> {
        self.font.line_height.filter(|multiple| (0.0..1e3).contains(multiple))
    }

    /// Equal for texts with one layout. The size is no part of it, since a layout is in ems.
    pub fn fingerprint(&self) -> Fingerprint {
        let Font { family, weight, italic, .. } = self.font;
        let optional = [self.wrap_in_ems(), self.line_height()].map(|value| value.unwrap_or(-1.0));
        Fingerprint::of(b't')
            .bytes(self.text().as_bytes())
            .bytes(family.as_bytes())
            .word(u64::from(*weight) << 16 | u64::from(*italic) << 8 | self.align as u64)
            .floats(&[optional[0], optional[1], self.spacing_in_ems()])
    }
}

pub(in crate::screen) struct Glyph {
    /// An index into the layout's faces.
    pub face: usize,
    pub id: u16,
    /// From the aligned point of the first baseline, with y downward.
    pub at: Vec2,
}

/// Shaped text, measured in ems.
pub(in crate::screen) struct Layout {
    pub faces: Vec<Styled>,
    pub glyphs: Vec<Glyph>,
    /// Whether any glyph is from a face with colours of its own.
    pub colorful: bool,
    width: f32,
    lines: usize,
    ascent: f32,
    line_height: f32,
}

impl Layout {
    pub(super) fn new(
        shaper: &mut FontSystem,
        faces: Vec<Styled>,
        lettering: &Lettering<'_>,
    ) -> Self {
        let first = &faces[0].face;
        let (ascent, line_height) =
            (first.ascent, lettering.line_height().unwrap_or(first.line_height));
        let width = lettering.wrap_in_ems().map(|ems| ems + WRAP_SLACK);
        let (mut glyphs, mut widest, mut lines) = (Vec::new(), 0f32, 0);
        for paragraph in paragraphs(lettering.text()) {
            let spans = choose_faces(paragraph, &faces, lettering.spacing_in_ems());
            let mut shaped =
                ShapeLine::new(shaper, paragraph, &spans, Shaping::Advanced, TAB_SPACES);
            order_within_words(&mut shaped);
            for line in lay_out(paragraph, shaped, width) {
                let left = line.glyphs.iter().map(|glyph| glyph.x).fold(f32::INFINITY, f32::min);
                let start =
                    vec2(-left - line.w * share(lettering.align), lines as f32 * line_height);
                glyphs.extend(line.glyphs.iter().map(|glyph| Glyph {
                    face: glyph.metadata,
                    id: glyph.glyph_id,
                    at: start + vec2(glyph.x + glyph.x_offset, glyph.y - glyph.y_offset),
                }));
                widest = widest.max(line.w);
                lines += 1;
            }
        }
        let colorful = glyphs.iter().any(|glyph| faces[glyph.face].face.colorful);
        Self { faces, glyphs, colorful, width: widest, lines, ascent, line_height }
    }

    pub fn metrics(&self, lettering: &Lettering<'_>) -> TextMetrics {
        let scaled = |ems: f32| (ems * lettering.font.size).min(f32::MAX);
        let (width, ascent) = (scaled(self.width), scaled(self.ascent));
        let height = scaled(1.0 + self.lines.saturating_sub(1) as f32 * self.line_height);
        let top = match lettering.baseline {
            TextBaseline::Top => 0.0,
            TextBaseline::Middle => -height / 2.0,
            TextBaseline::Alphabetic => -ascent,
            TextBaseline::Bottom => -height,
        };
        let bounds = Rect::new(-width * share(lettering.align), top, width, height);
        let line_height = scaled(self.line_height);
        TextMetrics { width, height, ascent, line_height, lines: self.lines, bounds }
    }
}

/// The lines of a shaped paragraph, with their glyphs in the order that they are seen.
fn lay_out(paragraph: &str, mut shaped: ShapeLine, width: Option<f32>) -> Vec<LayoutLine> {
    // With no width nothing wraps. `Wrap::None` would lose a first span that runs against the
    // paragraph, such as a number at the start of Hebrew.
    let whole = |line: &ShapeLine| {
        line.layout(1.0, None, Wrap::Word, Some(Align::Left), None, Hinting::Disabled)
    };
    let Some(width) = width else { return whole(&shaped) };
    let lines = wrap::lines(paragraph, &shaped, width).into_iter().flat_map(|spans| {
        shaped.spans = spans;
        whole(&shaped)
    });
    lines.collect()
}

/// The share of a line that lies left of its position.
fn share(align: TextAlign) -> f32 {
    match align {
        TextAlign::Left => 0.0,
        TextAlign::Center => 0.5,
        TextAlign::Right => 1.0,
    }
}

/// Splits at everything that ends a line or a paragraph in Unicode.
fn paragraphs(text: &str) -> impl Iterator<Item = &str> {
    let ends = |c| matches!(c, '\n'..='\r' | '\x1c'..='\x1e' | '\u{85}' | '\u{2028}' | '\u{2029}');
    text.split("\r\n").flat_map(move |part| part.split(ends))
}

/// The shaper lists the parts of a word that uses several faces from left to right, even where the
/// word runs the other way.
fn order_within_words(line: &mut ShapeLine) {
    for span in line.spans.iter_mut().filter(|span| span.level.is_rtl()) {
        for word in &mut span.words {
            match line.rtl {
                true => word.glyphs.compact_sort_by_key(|glyph| glyph.start),
                false => word.glyphs.compact_sort_by_key(|glyph| std::cmp::Reverse(glyph.start)),
            }
        }
    }
}

/// Gives each cluster of characters the first face that has it.
fn choose_faces(text: &str, faces: &[Styled], spacing: f32) -> AttrsList {
    let maps: Vec<_> = faces.iter().map(|_| std::cell::OnceCell::new()).collect();
    let has = |index: usize, c: char| {
        let map = maps[index].get_or_init(|| faces[index].face.tables().map(|t| t.charmap()));
        map.as_ref().is_some_and(|map| map.map(c).is_some())
    };
    let invisible =
        |c: &char| c.is_control() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{fe00}'..='\u{fe0f}');
    let choose = |cluster: &str| {
        let visible = || cluster.chars().filter(|c| !invisible(c));
        let base = visible().next()?;
        let emoji = cluster.contains('\u{fe0f}') || ('\u{1f000}'..'\u{1fb00}').contains(&base);
        let find = |fits: &dyn Fn(usize) -> bool| (0..faces.len()).find(|&index| fits(index));
        emoji
            .then(|| find(&|index| faces[index].face.colorful && has(index, base)))
            .flatten()
            .or_else(|| find(&|index| visible().all(|c| has(index, c))))
            .or_else(|| find(&|index| has(index, base)))
    };
    let mut runs: Vec<(usize, std::ops::Range<usize>)> = Vec::new();
    for (start, cluster) in text.grapheme_indices(true) {
        let end = start + cluster.len();
        match (choose(cluster).unwrap_or(0), runs.last_mut()) {
            (index, Some((last, run))) if index == *last => run.end = end,
            (index, _) => runs.push((index, start..end)),
        }
    }
    let names: Vec<String> = faces.iter().map(|styled| styled.face.id().to_string()).collect();
    let attributes = |index: usize| {
        let named = Attrs::new().family(Family::Name(&names[index])).metadata(index);
        named.weight(Weight(faces[index].weight)).letter_spacing(spacing)
    };
    let mut spans = AttrsList::new(&attributes(0));
    for (index, run) in runs.into_iter().filter(|(index, _)| *index != 0) {
        spans.add_span(run, &attributes(index));
    }
    spans
}
