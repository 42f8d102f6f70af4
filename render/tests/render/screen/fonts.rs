use playhouse_math::pos;
use playhouse_render::{Color, Font, Fonts, Image, PixelRect, ScreenPass, Text};

use super::{Result, area, at, fixture, here, ink, message, square};

fn draw(pass: &mut ScreenPass, text: &str, css: &str) -> Image {
    let text = Text::new(text).font(Font::parse(css).unwrap()).top_left();
    square(pass, |frame| frame.text(&text, &pos(0.0, 0.0, 0.0)))
}

#[test]
fn the_shorthand_parses_and_prints() -> Result {
    for (css, printed) in [
        ("16px sans-serif", "16px sans-serif"),
        ("  BOLD Italic 12PT  Georgia, serif ", "italic bold 16px Georgia, serif"),
        ("normal small-caps 300 condensed 1.5em/2 \"A B\"", "300 24px/2 \"A B\""),
        ("oblique 10deg 20px / 30px monospace", "italic 20px/1.5 monospace"),
        ("x-large/normal serif", "24px serif"),
        ("50%/125% 2P Font", "8px/1.25 2P Font"),
    ] {
        let font = Font::parse(css)?;
        assert_eq!(font.to_string(), printed);
        assert_eq!(Font::parse(printed)?, font);
    }
    for odd in [Font::sans(f32::NAN).family(""), Font::sans(-1.0).weight(0).family("/x")] {
        assert_eq!(Font::parse(&odd.to_string())?.size, 0.0);
    }
    Ok(())
}

#[test]
fn a_bad_shorthand_says_what_is_wrong() {
    for (css, cause) in [
        ("", "no size"),
        ("bold", "no size"),
        ("16px", "no family"),
        ("16 serif", "a size with its unit"),
        ("-3px serif", "a size with its unit"),
        ("infpx serif", "a size with its unit"),
        ("16px/x serif", "line height"),
    ] {
        assert!(message(Font::parse(css)).contains(cause), "{css}");
    }
}

#[test]
fn only_the_embedded_and_added_families_exist() -> Result {
    let fonts = Fonts::new();
    assert_eq!(fonts.load(here("fixtures/blocks.ttf"))?, "Blocks");
    assert_eq!(fonts.families(), ["Blocks", "DejaVu Sans", "DejaVu Serif", "DejaVu Sans Mono"]);
    let mut pass = ScreenPass::new();
    let default = draw(&mut pass, "AB", "20px sans-serif");
    pass.set_fonts(fonts);
    assert_eq!(draw(&mut pass, "AB", "20px Arial"), default);
    assert_eq!(draw(&mut pass, "AB", "20px Arial, serif"), draw(&mut pass, "AB", "20px serif"));
    Ok(())
}

#[test]
fn truetype_and_cff_fonts_draw_and_kern() -> Result {
    let mut pass = ScreenPass::new();
    pass.fonts().add(fixture("blocks.ttf"))?;
    pass.fonts().add_as("Title, big", fixture("compact.otf"))?;
    for family in ["blocks", "Nothing, 'Title, big', serif"] {
        let drawn = draw(&mut pass, "A", &format!("50px {family}"));
        assert_eq!((ink(&drawn), area(&drawn)), (PixelRect::new(5, 0, 40, 40), 1600.0), "{family}");
    }
    assert_eq!(pass.fonts().measure(&Text::new("BB").family("Blocks").size(50.0)).width, 90.0);
    Ok(())
}

#[test]
fn a_missing_character_comes_from_the_next_family_then_from_any() -> Result {
    let mut pass = ScreenPass::new();
    let tofu = draw(&mut pass, "漢", "50px serif");
    assert!(area(&tofu) > 0.0 && area(&tofu) < 1000.0);
    pass.fonts().add(fixture("blocks.ttf"))?;
    assert_eq!(area(&draw(&mut pass, "漢", "50px serif")), 2500.0);
    let size = |text: &str, family| pass.fonts().measure(&Text::new(text).family(family)).width;
    assert_eq!(size("Ai", "Blocks, monospace"), 16.0 + size("i", "monospace"));
    assert_eq!(size("Ai", "Blocks"), 16.0 + size("i", "sans-serif"));
    assert_eq!(size("שלום", "serif"), size("שלום", "sans-serif"));
    Ok(())
}

#[test]
fn adding_a_font_again_replaces_it_in_the_next_frame() -> Result {
    let mut pass = ScreenPass::new();
    let before = draw(&mut pass, "B", "900 50px sans-serif");
    pass.fonts().add_as("sans-serif", fixture("variable.ttf"))?;
    assert_ne!(draw(&mut pass, "B", "900 50px sans-serif"), before);
    pass.fonts().add_as("Game", fixture("blocks.ttf"))?;
    assert_eq!(ink(&draw(&mut pass, "BB", "50px Game")).width, 80);
    pass.fonts().add_as("Game", fixture("compact.otf"))?;
    assert_eq!(ink(&draw(&mut pass, "BB", "50px Game")).width, 90);
    Ok(())
}

#[test]
fn weight_moves_a_variable_axis_or_else_is_imitated_like_a_slant() -> Result {
    let mut pass = ScreenPass::new();
    pass.fonts().add(fixture("variable.ttf"))?;
    pass.fonts().add(fixture("blocks.ttf"))?;
    let mut height = |weight| ink(&draw(&mut pass, "B", &format!("{weight} 50px Variable"))).height;
    assert_eq!([100, 400, 650, 900].map(&mut height), [20, 20, 30, 40]);
    assert!(area(&draw(&mut pass, "B", "bold 50px Blocks")) > 840.0);
    assert_eq!(ink(&draw(&mut pass, "A", "italic 50px Blocks")).width, 50);
    Ok(())
}

#[test]
fn colour_glyphs_keep_their_colours_and_are_preferred_for_emoji() -> Result {
    let mut pass = ScreenPass::new();
    pass.fonts().add(fixture("layers.ttf"))?;
    let layered = draw(&mut pass, "😀", "50px sans-serif");
    assert_eq!((at(&layered, 25, 10), at(&layered, 25, 30)), (Color::RED, Color::BLUE));
    assert_eq!(at(&draw(&mut pass, "😀A", "50px Layers"), 75, 10), Color::WHITE);
    pass.fonts().add(fixture("pictures.ttf"))?;
    let picture = draw(&mut pass, "😀", "40px Pictures");
    assert_eq!((at(&picture, 8, 5), at(&picture, 8, 25)), (Color::RED, Color::BLUE));
    Ok(())
}

#[test]
fn a_bad_font_file_is_refused_by_name_and_changes_nothing() {
    let (fonts, whole) = (Fonts::new(), fixture("blocks.ttf"));
    let mut mismapped = whole.clone();
    let smile = [0, 1, 0xf6, 0, 0, 1, 0xf6, 0];
    mismapped[whole.windows(8).position(|group| group == smile).unwrap() + 9] = 1;
    for (bytes, cause) in [
        (&mismapped[..], "cmap table"),
        (b"", "not a font"),
        (b"<html>hello there</html>", "not a font"),
        (b"wOF2....", "WOFF"),
        (&whole[..whole.len() - 10], "cut short"),
    ] {
        let error = message(fonts.add_as("Title", bytes));
        assert!(error.contains("Title") && error.contains(cause), "{error}");
    }
    assert!(message(fonts.load(here("fixtures/rgb.png"))).contains("rgb.png"));
    assert_eq!(fonts.families().len(), 3);
}
