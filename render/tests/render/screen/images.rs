use playhouse_render::{Color, Image};

use super::{Result, at, fixture, here, message};

/// The fixtures of a format, by name.
pub fn files(extension: &str) -> Vec<(String, Vec<u8>)> {
    let entries = std::fs::read_dir(here("fixtures")).unwrap();
    let mut names: Vec<_> =
        entries.map(|e| e.unwrap().file_name().into_string().unwrap()).collect();
    names.retain(|name| name.ends_with(extension));
    names.sort();
    names.into_iter().map(|name| (name.clone(), fixture(&name))).collect()
}

#[test]
fn every_kind_of_png_and_jpeg_shows_the_same_card() -> Result {
    let all = [files("png"), files("jpg")].concat();
    assert_eq!(all.len(), 29);
    for (name, bytes) in all {
        let image = Image::from_bytes(&bytes).map_err(|error| format!("{name}: {error}"))?;
        assert_eq!((image.width(), image.height()), (35, 33), "{name}");
        let mut expected = match &name[..4] {
            "grey" => [76, 150, 29, 255].map(|v| [v, v, v, 255]),
            "bile" => [0, 255, 0, 255].map(|v| [v, v, v, 255]),
            _ => [Color::RED, Color::LIME, Color::BLUE, Color::WHITE].map(Color::to_rgba8),
        };
        let mut found =
            [(4, 4), (30, 4), (4, 28), (30, 28)].map(|(x, y)| at(&image, x, y).to_rgba8());
        if name.contains("holed") {
            expected[3] = [0; 4];
            found[3][..3].fill(0);
        }
        let slack = if name.ends_with("jpg") { 4 } else { 0 };
        let pairs = found.as_flattened().iter().zip(expected.as_flattened());
        assert!(pairs.into_iter().all(|(a, b)| a.abs_diff(*b) <= slack), "{name}: {found:?}");
    }
    Ok(())
}

#[test]
fn a_file_cut_short_anywhere_is_refused() {
    for (name, bytes) in [files("png"), files("jpg")].concat() {
        for length in 8..bytes.len() {
            let error = message(Image::from_bytes(&bytes[..length]));
            assert!(error.contains("cut short"), "{name} at {length}: {error}");
        }
    }
}

#[test]
fn bytes_after_the_end_of_a_file_are_ignored() -> Result {
    for name in ["rgb.png", "baseline.jpg"] {
        let padded = [fixture(name), b"\xff\xd8\xff a thumbnail".to_vec()].concat();
        assert_eq!(Image::from_bytes(&padded)?, Image::from_bytes(&fixture(name))?);
    }
    Ok(())
}

#[test]
fn stray_bytes_between_jpeg_headers_are_forgiven() -> Result {
    let mut padded = fixture("baseline.jpg");
    padded.splice(20..20, [0; 9]);
    assert_eq!(Image::from_bytes(&padded)?, Image::from_bytes(&fixture("baseline.jpg"))?);
    Ok(())
}

fn jpeg_claiming(name: &str, side: u16) -> Vec<u8> {
    let mut jpeg = fixture(name);
    let frame = jpeg.windows(2).position(|pair| matches!(pair, [0xff, 0xc0 | 0xc2])).unwrap();
    jpeg[frame + 5..frame + 9].copy_from_slice([side.to_be_bytes(); 2].as_flattened());
    jpeg
}

#[test]
fn a_size_that_the_file_cannot_back_is_refused() {
    for (side, cause) in [(16_000, "cannot hold"), (60_000, "over the limit"), (0, "size of 0x0")] {
        let mut png = fixture("rgb.png");
        png[16..24].copy_from_slice([u32::from(side).to_be_bytes(); 2].as_flattened());
        for bytes in
            [png, jpeg_claiming("baseline.jpg", side), jpeg_claiming("progressive.jpg", side)]
        {
            let error = message(Image::from_bytes(&bytes));
            assert!(error.contains(cause), "{error}");
        }
    }
}

#[test]
fn a_jpeg_whose_data_ends_before_its_picture_is_refused() {
    let whole = fixture("baseline.jpg");
    let gutted = [&whole[..whole.len() - 40], b"\xff\xd9"].concat();
    for bytes in [gutted, jpeg_claiming("baseline.jpg", 100), jpeg_claiming("progressive.jpg", 100)]
    {
        assert!(message(Image::from_bytes(&bytes)).contains("export it again"));
    }
}

#[test]
fn errors_name_the_file_and_the_cause() -> Result {
    let dir = tempfile::tempdir()?;
    let mut flipped = fixture("rgb.png");
    flipped[60] ^= 0x55;
    for (bytes, cause) in [
        (&b""[..], "empty"),
        (b"<html>", "neither a PNG nor a JPEG"),
        (b"GIF89a....", "GIF; convert it"),
        (b"version https://git-lfs", "git lfs pull"),
        (&flipped, "export it again"),
    ] {
        let path = dir.path().join("wall.png");
        std::fs::write(&path, bytes)?;
        let error = message(Image::load(&path));
        assert!(error.contains("wall.png") && error.contains(cause), "{error}");
    }
    assert!(message(Image::load(dir.path().join("gone.png"))).contains("gone.png"));
    assert!(message(Image::load(dir.path())).contains("not a regular file"));
    Ok(())
}

#[test]
fn sizes_are_checked_before_anything_is_allocated() {
    assert!(message(Image::filled(u32::MAX, u32::MAX, Color::RED)).contains("over the limit"));
    assert!(message(Image::from_fn(20_000, 20_000, |_, _| Color::RED)).contains("over the limit"));
    assert!(message(Image::paint(70_000, 1, |_| {})).contains("over the limit"));
    assert!(message(Image::default().resized(70_000, 1)).contains("over the limit"));
    assert!(message(Image::from_rgba(2, 2, vec![0; 15])).contains("needs 16 bytes"));
    assert!(message(Image::default().to_png()).contains("at least one pixel"));
}

#[test]
fn a_very_wide_or_very_plain_image_still_loads() -> Result {
    for (width, height) in [(Image::MAX_SIDE, 1), (1024, 1024)] {
        let image = Image::filled(width, height, Color::TRANSPARENT)?;
        assert_eq!(Image::from_bytes(&image.to_png()?)?, image);
    }
    Ok(())
}

#[test]
fn a_saved_png_loads_the_same_from_a_new_folder() -> Result {
    let dir = tempfile::tempdir()?;
    let image = Image::from_fn(9, 5, |x, y| Color::rgba8(x as u8 * 20, 7, 200, y as u8 * 60))?;
    image.save_png(dir.path().join("shots/today/one.png"))?;
    assert_eq!(Image::load(dir.path().join("shots/today/one.png"))?, image);
    assert_eq!((image.pixel(9, 0), image.pixel(0, 5)), (None, None));
    Ok(())
}

#[test]
fn a_change_reaches_every_holder_but_no_earlier_snapshot() -> Result {
    let image = Image::filled(1, 1, Color::RED)?;
    let (holder, before, watch) = (image.clone(), image.pixels(), image.watch());
    let blue = Image::filled(2, 1, Color::BLUE)?;
    image.replace(&blue);
    image.edit(|pixels| pixels[1] = Color::LIME.to_rgba8());
    assert_eq!((at(&holder, 0, 0), at(&holder, 1, 0)), (Color::BLUE, Color::LIME));
    assert_eq!((holder.id(), holder.version()), (image.id(), 2));
    assert_eq!((before.get(0, 0), at(&blue, 1, 0)), (Some(Color::RED), Color::BLUE));
    drop(image);
    assert!(watch.is_alive());
    drop(holder);
    assert!(!watch.is_alive());
    Ok(())
}

#[test]
fn shrinking_does_not_mix_in_the_colour_of_transparent_pixels() -> Result {
    let half = Image::from_fn(4, 2, |x, _| [Color::RED, Color::TRANSPARENT][x as usize % 2])?;
    assert_eq!(half.resized(2, 1)?, Image::filled(2, 1, Color::rgba8(255, 0, 0, 128))?);
    assert_eq!(at(&half.resized(8, 2)?, 1, 1), Color::RED);
    Ok(())
}
