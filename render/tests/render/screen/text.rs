use playhouse_math::{Rect, pos, vec2};
use playhouse_render::{
    Color, Font, Fonts, Image, PixelRect, RenderMode, ScreenPass, Text, TextAlign, TextBaseline,
    Viewport,
};

use super::{Result, area, at, fixture, frame_of, ink, paint, square};

fn width(text: &str) -> f32 {
    Fonts::new().measure(&Text::new(text).size(100.0)).width
}

fn picture(text: Text) -> Image {
    paint(200, 40, |canvas| canvas.text(&text.size(20.0).top_left(), [4.0, 4.0]))
}

/// A font in which this character is exactly its em square.
fn blocks(text: &str) -> Text {
    Text::new(text.replace('#', "漢")).family("Blocks").size(20.0)
}

fn with_blocks() -> Result<ScreenPass> {
    let pass = ScreenPass::new();
    pass.fonts().add(fixture("blocks.ttf"))?;
    Ok(pass)
}

#[test]
fn alignment_and_baseline_place_the_em_square_as_measured() -> Result {
    let mut pass = with_blocks()?;
    for (align, x) in [(TextAlign::Left, 50), (TextAlign::Center, 30), (TextAlign::Right, 10)] {
        for (baseline, y) in [
            (TextBaseline::Top, 50),
            (TextBaseline::Middle, 40),
            (TextBaseline::Alphabetic, 34),
            (TextBaseline::Bottom, 30),
        ] {
            let text = blocks("##").align(align).baseline(baseline);
            let drawn = square(&mut pass, |frame| frame.text(&text, &pos(50.0, 50.0, 0.0)));
            assert_eq!(ink(&drawn), PixelRect::new(x, y, 40, 20), "{align:?} {baseline:?}");
            let expected = Rect::new(x as f32 - 50.0, y as f32 - 50.0, 40.0, 20.0);
            assert_eq!(pass.fonts().measure(&text).bounds, expected);
        }
    }
    Ok(())
}

#[test]
fn each_line_is_aligned_by_itself() -> Result {
    let mut text = blocks("#\r\n###").align(TextAlign::Right);
    text.font.line_height = Some(1.5);
    let drawn = square(&mut with_blocks()?, |frame| frame.text(&text, &pos(80.0, 50.0, 0.0)));
    assert_eq!((ink(&drawn), area(&drawn)), (PixelRect::new(20, 25, 60, 50), 1600.0));
    assert_eq!((at(&drawn, 59, 30).a, at(&drawn, 60, 30).a), (0.0, 1.0));
    Ok(())
}

#[test]
fn text_wraps_between_words_and_breaks_a_word_only_if_it_must() {
    let fonts = Fonts::new();
    let measure = |text: &str, wrap: f32| fonts.measure(&Text::new(text).size(100.0).wrap(wrap));
    let wrapped = measure("three two one", width("three two"));
    assert_eq!(wrapped.lines, 2);
    assert!((wrapped.width - width("three two")).abs() < 0.01);
    assert_eq!(measure("mmmm", width("mm")).lines, 2);
    assert_eq!([0.0, -1.0, f32::NAN].map(|wrap| measure("a b", wrap).lines), [1; 3]);
    assert_eq!((measure("a\n\nb\n", 1e9).lines, measure("", 1e9).lines), (4, 1));
}

#[test]
fn text_is_kerned_joined_and_composed() {
    assert!(width("AV") < width("A") + width("V") - 1.0);
    assert!(width("سسس") < width("س") * 3.0 - 10.0);
    assert_eq!(picture(Text::new("e\u{301}")), picture(Text::new("é")));
    let spaced = Fonts::new().measure(&Text::new("ooo").size(100.0).letter_spacing(5.0));
    assert!((spaced.width - width("ooo") - 15.0).abs() < 0.01);
}

#[test]
fn right_to_left_runs_are_reversed() {
    let forced = |visual: &str| picture(Text::new(format!("\u{202d}{visual}\u{202c}")));
    assert_eq!(picture(Text::new("אבג")), forced("גבא"));
    assert_ne!(picture(Text::new("אבג")), forced("אבג"));
    assert_eq!(picture(Text::new("ab אבג 12")), forced("ab 12 גבא"));
    assert_eq!(picture(Text::new("12 אבג")), forced("גבא 12"));
    assert_eq!(picture(Text::new("12 אבג").wrap(150.0)), forced("גבא 12"));
}

#[test]
fn punctuation_from_another_face_stays_at_the_end_of_a_right_to_left_word() {
    let serif = |text: &str| picture(Text::new(text).family("serif"));
    assert_eq!(serif("a אב, גד"), serif("\u{202d}a דג ,בא\u{202c}"));
    assert_eq!(serif("אב, גד!"), serif("\u{202d}!דג ,בא\u{202c}"));
}

#[test]
fn every_embedded_style_looks_different() -> Result {
    let mut seen = Vec::new();
    for family in ["sans-serif", "serif", "monospace"] {
        for style in ["", "bold", "italic", "bold italic"] {
            let font = Font::parse(&format!("{style} 20px {family}"))?;
            let drawn = picture(Text::new("Hamburg").font(font));
            assert!(!seen.contains(&drawn), "{style} {family}");
            seen.push(drawn);
        }
    }
    Ok(())
}

#[test]
fn an_outline_reaches_its_width_beyond_the_letters() -> Result {
    let text = blocks("#").outline(3.0, Color::RED);
    let drawn = square(&mut with_blocks()?, |frame| frame.text(&text, &pos(50.0, 50.0, 0.0)));
    assert_eq!(ink(&drawn), PixelRect::new(37, 37, 26, 26));
    assert_eq!([39, 40].map(|x| at(&drawn, x, 50)), [Color::RED, Color::WHITE]);
    Ok(())
}

#[test]
fn text_is_rasterised_at_the_size_of_the_device() {
    let draw = |logical: f32, size: f32| {
        let viewport = Viewport::new(vec2(logical, logical), 120, 120);
        frame_of(&mut ScreenPass::new(), viewport, RenderMode::Shaded, |frame| {
            frame.canvas(0).label("Sharp", [0.0, 0.0], size, Color::WHITE);
        })
    };
    assert_eq!(draw(30.0, 8.0), draw(120.0, 32.0));
}

#[test]
fn giant_and_endless_text_is_cropped() -> Result {
    let mut pass = with_blocks()?;
    let giant =
        square(&mut pass, |frame| frame.text(&blocks("##").size(1e5), &pos(50.0, 50.0, 0.0)));
    assert_eq!(area(&giant), 10_000.0);
    let endless = blocks(&"#".repeat(50_000)).top_left();
    assert_eq!(area(&square(&mut pass, |frame| frame.text(&endless, &pos(0.0, 0.0, 0.0)))), 2000.0);
    assert!((pass.fonts().measure(&endless).width - 33_333.0 * 20.0).abs() < 1.0);
    Ok(())
}

#[test]
fn a_long_word_breaks_only_between_grapheme_clusters() {
    let clusters = ["कि", "क्षि", "กำ", "각", "👨‍👩‍👧", "🇵🇹", "👍🏽", "q\u{323}\u{307}", "שָׁ"];
    for cluster in clusters {
        for (before, lines) in [("", 3), ("i ", 4), ("א ", 4)] {
            let draw = |text: Text| paint(200, 120, |canvas| canvas.text(&text, [100.0, 60.0]));
            let word = format!("{before}{}", cluster.repeat(3));
            let narrow = Text::new(word).size(20.0).wrap(1.0);
            let broken = format!("{}{cluster}\n{cluster}\n{cluster}", before.replace(' ', "\n"));
            assert_eq!(Fonts::new().measure(&narrow).lines, lines, "{narrow:?}");
            assert!(draw(narrow) == draw(Text::new(broken).size(20.0)), "{before}{cluster}");
        }
    }
    let one = width("कि");
    for (wrap, lines, widest) in [(0.6, 3, 1.0), (1.6, 3, 1.0), (2.6, 2, 2.0), (3.0, 1, 3.0)] {
        let wrapped = Fonts::new().measure(&Text::new("किकिकि").size(100.0).wrap(wrap * one));
        assert!(wrapped.lines == lines && (wrapped.width - widest * one).abs() < 0.01, "{wrap}");
    }
}

#[test]
fn spaces_at_the_end_of_a_wrapped_line_take_no_room() {
    let room = width("mm") + width(" ") * 1.5;
    for (text, lines) in [("mm mm", 2), ("mm     mm", 2), ("mm mmmm", 3), ("mm אב", 2), ("mm  ", 1)]
    {
        let wrapped = Fonts::new().measure(&Text::new(text).size(100.0).wrap(room));
        assert_eq!((wrapped.lines, wrapped.width), (lines, width("mm")), "{text:?}");
    }
    assert!(width("mm ") > width("mm"), "text that does not wrap keeps its spaces");
}
