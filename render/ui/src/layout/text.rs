//! Text of several styles, broken into lines.

use playhouse_math::{Vec2, vec2};
use playhouse_render::{Canvas, Color, Font, Fonts, Text, TextAlign};
use unicode_segmentation::UnicodeSegmentation;

use crate::Align;
use crate::phrase::{Span, SpanStyle};

/// Lets text fit the width that it was measured at, whatever the rounding.
const SLACK: f32 = 0.05;

/// Text that is ready to draw.
#[derive(Clone, Default)]
pub(crate) struct TextBlock {
    pub size: Vec2,
    /// Each with its top left corner, and its colour if it has its own.
    pieces: Vec<(Text, Vec2, Option<Color>)>,
}

fn styled(words: &str, font: &Font, style: SpanStyle) -> Text {
    let text = Text::new(words).font(font.clone()).top_left();
    let text = if style.bold { text.bold() } else { text };
    if style.italic { text.italic() } else { text }
}

/// A word or a part of one, with the space after it.
struct Word<'a> {
    text: &'a str,
    style: SpanStyle,
    width: f32,
    /// The width without that space.
    inked: f32,
    may_end_line: bool,
}

impl TextBlock {
    pub fn new(fonts: &Fonts, spans: &[Span], font: &Font, width: f32, align: Align) -> Self {
        let line_height = fonts.measure(&styled("", font, SpanStyle::default())).line_height;
        let top = (line_height - font.size) / 2.0;
        let (share, text_align) = match align {
            Align::Center => (0.5, TextAlign::Center),
            Align::End => (1.0, TextAlign::Right),
            Align::Start | Align::Stretch => (0.0, TextAlign::Left),
        };
        let room = |used: f32| if width.is_finite() { (width - used) * share } else { 0.0 };
        // One style is left to the shaper, which also knows scripts that run the other way.
        if let [Span { text, style }] = spans {
            let mut text = styled(text, font, *style).align(text_align);
            if fonts.measure(&text).width > width + SLACK {
                text = text.wrap(width.max(1.0) + SLACK);
            }
            let metrics = fonts.measure(&text);
            let size = vec2(metrics.width, metrics.lines.max(1) as f32 * line_height);
            return Self { size, pieces: vec![(text, vec2(room(0.0), top), style.color)] };
        }

        let mut block = Self::default();
        for line in lines(words(fonts, spans, font, width), width + SLACK) {
            let trailing = line.last().map_or(0.0, |word| word.width - word.inked);
            let used = line.iter().map(|word| word.width).sum::<f32>() - trailing;
            let mut at = vec2(room(used), block.size.y + top);
            for run in line.chunk_by(|a, b| a.style == b.style) {
                let text: String = run.iter().map(|word| word.text).collect();
                let style = run[0].style;
                block.pieces.push((styled(text.trim_end(), font, style), at, style.color));
                at.x += run.iter().map(|word| word.width).sum::<f32>();
            }
            block.size = vec2(block.size.x.max(used), block.size.y + line_height);
        }
        block
    }

    pub fn draw(&self, canvas: &mut Canvas<'_>, corner: Vec2, color: Color) {
        for (text, at, own) in &self.pieces {
            canvas.fill_text(text, corner + at, own.unwrap_or(color));
        }
    }
}

fn words<'a>(fonts: &Fonts, spans: &'a [Span], font: &Font, width: f32) -> Vec<Word<'a>> {
    let mut words = Vec::new();
    for &Span { ref text, style } in spans {
        let measure = |text: &str| fonts.measure(&styled(text, font, style)).width;
        let word = |text: &'a str, may_end_line| {
            let inked = measure(text.trim_end());
            Word { text, style, width: measure(text.trim_end_matches('\n')), inked, may_end_line }
        };
        for text in text.split_inclusive([' ', '\n']) {
            match word(text, text.ends_with([' ', '\n'])) {
                whole if whole.inked <= width + SLACK => words.push(whole),
                _ => words.extend(text.graphemes(true).map(|cluster| word(cluster, true))),
            }
        }
    }
    words
}

fn lines(words: Vec<Word<'_>>, width: f32) -> Vec<Vec<Word<'_>>> {
    let (mut lines, mut line, mut used) = (Vec::new(), Vec::<Word<'_>>::new(), 0.0);
    for word in words {
        if used + word.inked > width
            && let Some(last) = line.iter().rposition(|word| word.may_end_line)
        {
            let carried = line.split_off(last + 1);
            used = carried.iter().map(|word| word.width).sum();
            lines.push(std::mem::replace(&mut line, carried));
        }
        used += word.width;
        let ends_line = word.text.ends_with('\n');
        line.push(word);
        if ends_line {
            lines.push(std::mem::take(&mut line));
            used = 0.0;
        }
    }
    lines.push(line);
    lines
}
