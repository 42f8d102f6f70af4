//! Breaking a shaped paragraph into lines.
//!
//! The shaper can wrap too, but it breaks a long word between any two glyphs, and counts the
//! spaces at the end of some lines.

use std::ops::Range;

use cosmic_text::{ShapeGlyph, ShapeLine, ShapeSpan, ShapeWord};
use unicode_segmentation::UnicodeSegmentation;

/// A glyph of a paragraph, which lists them in reading order.
struct Letter<'a> {
    glyph: &'a ShapeGlyph,
    /// The index of its run of one direction, and of its word in that.
    span: usize,
    word: usize,
    blank: bool,
    /// Whether a grapheme cluster starts with it, so that a line may too.
    starts_cluster: bool,
}

/// The spans of each line of `text`, none wider than `width` ems unless it is a single cluster, and
/// none ending in a space. There is at least one line.
pub(super) fn lines(text: &str, shaped: &ShapeLine, width: f32) -> Vec<Vec<ShapeSpan>> {
    let letters = letters(text, shaped);
    let trimmed = |line: Range<usize>| {
        let line = &letters[line];
        Some(&line[..=line.iter().rposition(|letter| !letter.blank)?])
    };
    let lines = fill(&letters, width).into_iter().filter_map(trimmed);
    let lines: Vec<_> = lines.map(|line| spans(line, shaped)).collect();
    if lines.is_empty() { vec![Vec::new()] } else { lines }
}

/// Whether the shaper lists a span's words and glyphs against their reading order.
fn is_reversed(span: &ShapeSpan, shaped: &ShapeLine) -> bool {
    span.level.is_rtl() != shaped.rtl
}

fn letters<'a>(text: &str, shaped: &'a ShapeLine) -> Vec<Letter<'a>> {
    let mut letters = Vec::new();
    for (span, content) in shaped.spans.iter().enumerate() {
        let first = letters.len();
        for (word, &ShapeWord { blank, ref glyphs }) in content.words.iter().enumerate() {
            let letter = |glyph| Letter { glyph, span, word, blank, starts_cluster: false };
            letters.extend(glyphs.iter().map(letter));
        }
        if is_reversed(content, shaped) {
            letters[first..].reverse();
        }
    }
    let clusters: Vec<usize> = text.grapheme_indices(true).map(|(start, _)| start).collect();
    let mut last = None;
    for letter in &mut letters {
        let start = letter.glyph.start;
        letter.starts_cluster =
            last.replace(start) != Some(start) && clusters.binary_search(&start).is_ok();
    }
    letters
}

fn advance(letters: &[Letter<'_>]) -> f32 {
    letters.iter().map(|letter| letter.glyph.x_advance).sum()
}

/// Puts as many words on each line as fit. Spaces hang over the end, and a word that is wider
/// than a line starts a new one and is broken between its clusters.
fn fill(letters: &[Letter<'_>], width: f32) -> Vec<Range<usize>> {
    let (mut lines, mut line, mut used) = (Vec::new(), 0..0, 0.0);
    let same_word =
        |a: &Letter<'_>, b: &Letter<'_>| !b.starts_cluster || (a.span, a.word) == (b.span, b.word);
    for word in letters.chunk_by(same_word) {
        let hangs = word.iter().all(|letter| letter.blank);
        let too_long = !hangs && advance(word) > width;
        let pieces = word.chunk_by(|_, next| !(too_long && next.starts_cluster));
        for (index, piece) in pieces.enumerate() {
            let needed = advance(piece);
            let breaks = letters[line.clone()].last().is_some_and(|last| {
                // What takes no room, such as a joiner, stays with a cluster that overflows.
                let takes_room = needed > 0.0 || last.blank;
                let starts_long_word = too_long && index == 0 && last.span == piece[0].span;
                !hangs && (starts_long_word && used > 0.0 || takes_room && used + needed > width)
            });
            if breaks {
                lines.push(line.clone());
                (line.start, used) = (line.end, 0.0);
            }
            line.end += piece.len();
            used += needed;
        }
    }
    lines.push(line);
    lines
}

/// A line's letters, arranged again as the shaper lists them.
fn spans(line: &[Letter<'_>], shaped: &ShapeLine) -> Vec<ShapeSpan> {
    let word = |letters: &[Letter<'_>]| ShapeWord {
        blank: letters[0].blank,
        glyphs: letters.iter().map(|letter| letter.glyph.clone()).collect(),
    };
    let span = |letters: &[Letter<'_>]| {
        let whole = &shaped.spans[letters[0].span];
        let mut words: Vec<_> = letters.chunk_by(|a, b| a.word == b.word).map(word).collect();
        if is_reversed(whole, shaped) {
            words.reverse();
            words.iter_mut().for_each(|word| word.glyphs.reverse());
        }
        ShapeSpan { level: whole.level, words, decoration_spans: Vec::new() }
    };
    line.chunk_by(|a, b| a.span == b.span).map(span).collect()
}
