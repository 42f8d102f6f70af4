use playhouse_math::Rng;
use playhouse_render::Color;

use super::{Result, message};

#[test]
fn every_css_notation_parses() -> Result {
    for (css, expected) in [
        ("crimson", [220, 20, 60, 255]),
        (" RebeccaPurple ", [102, 51, 153, 255]),
        ("slategrey", Color::SLATE_GRAY.to_rgba8()),
        ("transparent", [0; 4]),
        ("#f80", [255, 136, 0, 255]),
        ("#f808", [255, 136, 0, 136]),
        ("#12345678", [0x12, 0x34, 0x56, 0x78]),
        ("rgba(255, 0, 0, 0.5)", [255, 0, 0, 128]),
        ("rgb(300 -5 50% / 20%)", [255, 0, 128, 51]),
        ("hsl(120deg 100% 25%)", [0, 128, 0, 255]),
        ("hwb(240 0% 0%)", [0, 0, 255, 255]),
        ("oklch(1 0 0)", [255; 4]),
        ("color(srgb 100% 0 0)", [255, 0, 0, 255]),
    ] {
        assert_eq!(Color::parse(css)?.to_rgba8(), expected, "{css}");
    }
    Ok(())
}

#[test]
fn what_is_not_a_colour_is_refused_with_an_example() {
    let nested = format!("rgb(from red {}r{} g b)", "calc(".repeat(50_000), ")".repeat(50_000));
    for text in ["", "reddish", "#12", "#ééé", "rgb(1,2)", "color(srgb NaN 0 0)", "a\nb", &nested]
    {
        assert!(message(Color::parse(text)).contains("\"#dc143c\""), "{text}");
    }
}

#[test]
fn words_that_happen_to_be_hexadecimal_are_not_colours() {
    for text in ["bad", "face", "123456"] {
        assert!(Color::parse(text).is_err(), "{text}");
    }
}

#[test]
fn any_finite_colour_survives_its_text_form_bit_for_bit() -> Result {
    let mut rng = Rng::new(1);
    for _ in 0..3000 {
        let mut channel = || match rng.range(0..4) {
            0 => rng.next_f32(),
            1 => Some(f32::from_bits(rng.next_u32())).filter(|c| c.is_finite()).unwrap_or(-0.0),
            _ => rng.range(0..256) as f32 / 255.0,
        };
        let color = Color::rgba(channel(), channel(), channel(), channel());
        let from_json: Color = serde_json::from_str(&serde_json::to_string(&color)?)?;
        let from_binary: Color = rmp_serde::from_slice(&rmp_serde::to_vec(&color)?)?;
        for read in [from_json, from_binary] {
            assert_eq!(read.to_array().map(f32::to_bits), color.to_array().map(f32::to_bits));
        }
    }
    assert_eq!(Color::rgba(f32::NAN, 1.0, f32::INFINITY, 1.0).to_string(), "#00ff00");
    Ok(())
}

#[test]
fn linear_light_round_trips_every_byte() {
    for byte in 0..=255 {
        let color = Color::rgb8(byte, 0, 255);
        assert_eq!(Color::from_linear(color.to_linear()).to_rgba8(), color.to_rgba8());
    }
    assert!((Color::rgb(0.5, 0.0, 0.0).to_linear()[0] - 0.214_041).abs() < 1e-6);
    assert_eq!(Color::rgba(f32::NAN, -1.0, 1.0, 7.0).to_linear(), [0.0, 0.0, 1.0, 1.0]);
}

#[test]
fn hsl_agrees_with_css() -> Result {
    for hue in (-360..720).step_by(37) {
        let css = Color::parse(&format!("hsl({hue} 70% 41%)"))?;
        let ours = Color::hsl(hue as f32, 0.7, 0.41);
        assert!((0..3).all(|c| (css.to_array()[c] - ours.to_array()[c]).abs() < 1e-4), "{hue}");
    }
    Ok(())
}
