//! Seeded mutations of files, strings and numbers. None may panic, hang or exhaust memory.

use playhouse_math::{Rng, pos};
use playhouse_render::{Color, Font, Gradient, Image, Path2d, ScreenPass, Sprite, Stroke, Text};

use super::images::files;
use super::{Result, fixture, square};

/// How many times the usual number of cases to try: `PLAYHOUSE_MUTATIONS`, or 1.
fn effort() -> usize {
    std::env::var("PLAYHOUSE_MUTATIONS").map_or(1, |times| times.parse().unwrap())
}

fn mutate(rng: &mut Rng, whole: &[u8]) -> Vec<u8> {
    let mut bytes = whole.to_vec();
    for _ in 0..rng.range(1..4) {
        let at = rng.range(0..bytes.len() - 4);
        match rng.range(0..12) {
            0 => _ = bytes.remove(at),
            1 => bytes[at..at + 4].copy_from_slice(&rng.next_u32().to_le_bytes()),
            2..5 => bytes[at..at + 2].fill(*rng.pick(&[0, 0x7f, 0x80, 0xff]).unwrap()),
            5..8 => bytes[at] ^= 1u8 << rng.range(0..8),
            _ => bytes[at] = rng.next_u32() as u8,
        }
    }
    bytes
}

/// Makes each chunk's checksum right again, so that the damage gets past it.
fn mend_checksums(png: &mut [u8]) -> Option<()> {
    let mut rest = png.get_mut(8..)?;
    loop {
        let length = u32::from_be_bytes(*rest.first_chunk()?) as usize;
        let (chunk, after) = rest.split_at_mut_checked(length + 12)?;
        let bit = |crc: u32, _| crc >> 1 ^ (0xedb8_8320 * (crc & 1));
        let crc =
            chunk[4..length + 8].iter().fold(!0, |crc, &b| (0..8).fold(crc ^ u32::from(b), bit));
        chunk[length + 8..].copy_from_slice(&(!crc).to_be_bytes());
        rest = after;
    }
}

#[test]
fn a_mutated_image_loads_whole_or_gives_one_line() {
    let (mut rng, mut loaded, mut refused) = (Rng::new(11), 0, 0);
    for (name, whole) in [files("png"), files("jpg")].concat() {
        for _ in 0..150 * effort() {
            let mut bytes = mutate(&mut rng, &whole);
            if name.ends_with("png") {
                mend_checksums(&mut bytes);
            }
            match Image::from_bytes(&bytes) {
                Ok(image) => {
                    loaded += 1;
                    assert_eq!(image.pixels().rgba().len() as u32, image.width() * image.height());
                }
                Err(error) => {
                    refused += 1;
                    assert!(!error.to_string().contains('\n'), "{name}: {error}");
                }
            }
        }
    }
    assert!(loaded > 200 && refused > 200, "{loaded} {refused}");
}

#[test]
fn a_mutated_font_draws_or_gives_one_line_and_spoils_no_other() {
    let (mut rng, mut loaded, mut refused) = (Rng::new(12), 0, 0);
    let mut pass = ScreenPass::new();
    let plain =
        |pass: &mut ScreenPass| square(pass, |f| f.text(&Text::new("Ab"), &pos(50.0, 50.0, 0.0)));
    let expected = plain(&mut pass);
    for (name, whole) in [files("ttf"), files("otf")].concat() {
        for _ in 0..200 * effort() {
            pass.set_fonts(Default::default());
            if let Err(error) = pass.fonts().add_as("Test", mutate(&mut rng, &whole)) {
                refused += 1;
                assert!(!error.to_string().contains('\n'), "{name}: {error}");
                continue;
            }
            loaded += 1;
            let font = Font::sans(rng.range(8.0..70.0)).family("Test").weight(rng.range(100..900));
            let text = Text::new("ABB 漢😀x").font(font).wrap(90.0).outline(1.0, Color::RED);
            let size = pass.fonts().measure(&text);
            assert!(size.width.is_finite() && size.height.is_finite(), "{name}: {size:?}");
            square(&mut pass, |frame| frame.text(&text, &pos(50.0, 50.0, 0.0)));
            assert_eq!(plain(&mut pass), expected, "{name}");
        }
    }
    assert!(loaded > 200 && refused > 50, "{loaded} {refused}");
}

#[test]
fn any_string_is_parsed_or_refused_and_can_be_shaped() {
    let pieces = "rgb( hsl( oklch( color( srgb from red calc( ) , / % # 1e39 -1 0.5 12 px em deg nan bold \
                  italic ' \" é א س ि \u{301} \u{200d} \u{202e} \u{2067} \u{2029} \u{1c} \0 \t \r \n 😀 \u{fe0f}";
    let pieces: Vec<_> = pieces.split(' ').chain([" "; 8]).collect();
    let (mut rng, pass) = (Rng::new(13), ScreenPass::new());
    for _ in 0..2000 * effort() {
        let text: String = (0..rng.range(0..9)).map(|_| *rng.pick(&pieces).unwrap()).collect();
        if let Ok(color) = Color::parse(&text) {
            assert!(color.to_array().iter().all(|channel| channel.is_finite()), "{text:?}");
        }
        if let Ok(font) = Font::parse(&text) {
            assert_eq!(Font::parse(&font.to_string()).ok(), Some(font), "{text:?}");
        }
        let size = pass.fonts().measure(&Text::new(&text).wrap(rng.range(0.0..60.0)));
        assert!(size.lines > 0 && size.width.is_finite(), "{text:?}");
    }
}

#[test]
fn extreme_numbers_leave_valid_pixels() -> Result {
    let odd = [0.0, -1.0, 1e-40, 1e-9, 1e-3, 4e4, -3e6, 1.6e7, -1.6e7, 1e20, f32::MAX, f32::NAN];
    let (mut rng, image) = (Rng::new(14), Image::from_bytes(&fixture("rgba-holed.png"))?);
    let mut pass = ScreenPass::new();
    for round in 0..2500 * effort() {
        let mut number =
            || if rng.chance(0.25) { *rng.pick(&odd).unwrap() } else { rng.range(0.0..90.0) };
        let [a, b, c, d, e, f, g, h] = std::array::from_fn(|_| number());
        let glow =
            Gradient::conic([a, e], f, [Color::rgba(a, b, c, d), Color::RED]).stop(g, Color::BLUE);
        let path = Path2d::new().arc([a, b], c, d, e).cubic_to([f, g], [h, a], [b, c]);
        square(&mut pass, |frame| {
            let mut canvas = frame.canvas(0);
            match round % 5 {
                0 => canvas.scale(g / 30.0, h / 30.0),
                1 => canvas.rotate(h),
                2 => canvas.clip_path(&Path2d::new().ellipse([e, f], [g, h])),
                _ => canvas.translate([h - 40.0, 0.0]),
            }
            match round % 9 {
                0 => canvas.fill_rounded_rect([a, b, c, d], e, &glow),
                1 => canvas.stroke_rect([a, b, c, d], e, &glow),
                2 => canvas.stroke_rounded_rect([a, b, c, d], e, f, Color::RED),
                3 => canvas.line([a, b], [a, d], Stroke::new(e).dashes([f, g]), Color::RED),
                4 => canvas.stroke_path(&path, Stroke::new(f).miter_limit(g), Color::RED),
                5 => canvas.fill_path(&path, Color::rgba(a, b, c, d)),
                6 => canvas.image_part(&image, [a / 3.0, b / 3.0, c, d], [e, f, g, h]),
                7 => canvas.sprite(&Sprite::new(image.clone()).size(a, b).anchor(c, d), [e, f]),
                _ => {
                    let text = Text::new("a b").font(Font::sans(a).line_height(b)).wrap(c);
                    canvas.text(&text.letter_spacing(d).outline(e, Color::RED), [f, g]);
                }
            }
        });
        let pixels = pass.layer().pixels().as_chunks::<4>().0;
        assert!(pixels.iter().all(|pixel| pixel[..3].iter().all(|&c| c <= pixel[3])), "{round}");
    }
    Ok(())
}
