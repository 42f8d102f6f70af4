//! The content of an image at one moment.

use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use crate::{Color, Image, RenderError};

pub(super) struct Bitmap {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<u8>,
    /// The file that it came from, or the PNG made when it was first saved inline.
    pub file: OnceLock<Arc<[u8]>>,
    /// The Exif orientation that its file asks for, from 2 to 8, if that is not as it is stored.
    pub orientation: Option<u32>,
}

impl Bitmap {
    pub fn new(width: u32, height: u32, rgba: Vec<u8>) -> Self {
        Self { width, height, rgba, file: OnceLock::new(), orientation: None }
    }

    pub fn to_png(&self) -> Result<Vec<u8>, RenderError> {
        let bad = |cause| RenderError::Image { file: None, cause };
        let Self { width, height, .. } = *self;
        if self.rgba.is_empty() {
            return Err(bad(format!(
                "a PNG needs at least one pixel, and this is {width}x{height}"
            )));
        }
        let mut png = Vec::new();
        let mut encoder = png::Encoder::new(&mut png, width, height);
        encoder.set_color(png::ColorType::Rgba);
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(&self.rgba)?;
            writer.finish()
        });
        written.map_err(|cause| bad(cause.to_string()))?;
        Ok(png)
    }
}

/// The number of bytes in an image of this size, or why there can be no such image.
pub(super) fn byte_count(width: u32, height: u32) -> Result<usize, String> {
    let pixels = u64::from(width) * u64::from(height);
    if width.max(height) > Image::MAX_SIDE || pixels > Image::MAX_PIXELS {
        return Err(format!(
            "{width}x{height} is over the limit of {} pixels a side and {} in all; scale it down",
            Image::MAX_SIDE,
            Image::MAX_PIXELS
        ));
    }
    Ok(pixels as usize * 4)
}

/// The pixels that an [`Image`] had when asked, unaffected by later changes to it.
///
/// It dereferences to bytes: sRGB red, green, blue and straight alpha, in rows from the top left.
#[derive(Clone)]
pub struct Pixels {
    pub(super) bitmap: Arc<Bitmap>,
    pub(super) version: u64,
}

impl Pixels {
    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.bitmap.width
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.bitmap.height
    }

    /// The [`Image::version`] that these belong to.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// One `[r, g, b, a]` for each pixel, in rows from the top left.
    pub fn rgba(&self) -> &[[u8; 4]] {
        self.bitmap.rgba.as_chunks().0
    }

    /// The colour at column `x` of row `y`, or `None` outside the image.
    pub fn get(&self, x: u32, y: u32) -> Option<Color> {
        (x < self.width() && y < self.height())
            .then(|| self.rgba()[y as usize * self.width() as usize + x as usize].into())
    }

    /// Averages the pixels under each new one, weighted by alpha so that no hidden colour shows.
    pub(super) fn resampled(&self, width: u32, height: u32) -> Vec<u8> {
        let span = |at: u32, new: u32, old: u32| {
            let edge = |at: u32| (u64::from(at) * u64::from(old) / u64::from(new)) as usize;
            edge(at)..edge(at + 1).max(edge(at) + 1)
        };
        let mut out = Vec::with_capacity(width as usize * height as usize * 4);
        for y in 0..height {
            for x in 0..width {
                let (mut weighted, mut plain, mut count) = ([0u64; 3], [0u64; 4], 0);
                for row in span(y, height, self.height()) {
                    let row = &self.rgba()[row * self.width() as usize..];
                    for pixel in &row[span(x, width, self.width())] {
                        let pixel = pixel.map(u64::from);
                        (0..3).for_each(|c| weighted[c] += pixel[c] * pixel[3]);
                        (0..4).for_each(|c| plain[c] += pixel[c]);
                        count += 1;
                    }
                }
                let mean = |sum: u64, weight: u64| ((sum + weight / 2) / weight) as u8;
                out.extend((0..3).map(|c| match plain[3] {
                    0 => mean(plain[c], count),
                    alpha => mean(weighted[c], alpha),
                }));
                out.push(mean(plain[3], count));
            }
        }
        out
    }
}

impl Deref for Pixels {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bitmap.rgba
    }
}

impl fmt::Debug for Pixels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pixels({}x{})", self.width(), self.height())
    }
}
