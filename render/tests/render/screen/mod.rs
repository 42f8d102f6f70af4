//! Colours, images, assets and the screen pass.

mod assets;
mod caching;
mod canvas;
mod colors;
mod damage;
mod fonts;
mod golden_helper;
mod images;
mod items;
mod pictures;
mod saving;
mod text;
mod viewport;

use std::path::{Path, PathBuf};

use playhouse_render::{
    Canvas, Color, Image, PixelRect, RenderMode, ScreenFrame, ScreenPass, Viewport,
};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn here(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/render/screen").join(file)
}

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(here("fixtures").join(name)).expect(name)
}

fn paint(width: u32, height: u32, draw: impl FnOnce(&mut Canvas)) -> Image {
    Image::paint(width, height, draw).unwrap()
}

fn frame_of(
    pass: &mut ScreenPass,
    viewport: Viewport,
    mode: RenderMode,
    draw: impl FnOnce(&mut ScreenFrame),
) -> Image {
    let mut frame = pass.begin(&viewport, mode);
    draw(&mut frame);
    frame.finish().to_image()
}

/// One frame of 100 by 100 pixels.
fn square(pass: &mut ScreenPass, draw: impl FnOnce(&mut ScreenFrame)) -> Image {
    frame_of(pass, Viewport::unscaled(100, 100), RenderMode::Shaded, draw)
}

/// The rectangle round every pixel that is not transparent.
fn ink(image: &Image) -> PixelRect {
    let pixels = image.pixels();
    let inked = (0u32..).zip(pixels.rgba()).filter(|(_, pixel)| pixel[3] > 0);
    let points = inked.map(|(index, _)| (index % pixels.width(), index / pixels.width()));
    let boxes = points.map(|(x, y)| [x, y, x + 1, y + 1]);
    let all = boxes.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]);
    all.map_or_else(PixelRect::default, |[x, y, r, b]| PixelRect::new(x, y, r - x, b - y))
}

/// The sum of alpha, in whole pixels.
fn area(image: &Image) -> f32 {
    image.pixels().rgba().iter().map(|pixel| u32::from(pixel[3])).sum::<u32>() as f32 / 255.0
}

fn is_sharp(image: &Image) -> bool {
    image.pixels().rgba().iter().all(|pixel| matches!(pixel[3], 0 | 255))
}

fn at(image: &Image, x: u32, y: u32) -> Color {
    image.pixel(x, y).expect("a pixel inside the image")
}

/// The message of an error, which must be one line.
fn message<T: std::fmt::Debug, E: ToString>(result: std::result::Result<T, E>) -> String {
    let message = result.expect_err("an error").to_string();
    assert!(!message.contains('\n'), "{message}");
    message
}
