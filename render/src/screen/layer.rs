//! The pixels that the screen pass hands to a back end.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};

use super::blend;
use crate::{Image, PixelRect};

/// What the screen pass drew, to be laid over the world.
///
/// Its pixels are sRGB with premultiplied alpha, and are blended as they are, without conversion to
/// linear light: `out = layer + world * (1 - layer.alpha)`.
#[derive(Default)]
pub struct ScreenLayer {
    whole: PixelRect,
    /// Empty until something is drawn.
    pub(super) pixels: Vec<u32>,
    pub(super) changed: Vec<PixelRect>,
    pub(super) covered: Vec<PixelRect>,
    version: u64,
    /// The version that `changed` is measured from, unless the layer has been reset since.
    previous: Option<u64>,
}

impl ScreenLayer {
    /// The width in device pixels, which is the viewport's.
    pub fn width(&self) -> u32 {
        self.whole.width
    }

    /// The height in device pixels, which is the viewport's.
    pub fn height(&self) -> u32 {
        self.whole.height
    }

    /// Whether nothing is drawn, so that a back end can skip the layer.
    pub fn is_empty(&self) -> bool {
        self.covered.is_empty()
    }

    /// Four bytes a pixel, in rows from the top left. An empty layer may have none.
    pub fn pixels(&self) -> &[u8] {
        bytemuck::cast_slice(&self.pixels)
    }

    /// A number that changes whenever the pixels do. No other layer has it, and it is 0 only before
    /// anything is drawn at this size.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// The parts to upload to bring a copy of an earlier [`version`](Self::version) up to date. For a
    /// version that is unknown or more than one change old, that is the whole layer.
    pub fn changed_since(&self, version: u64) -> &[PixelRect] {
        if version == self.version || self.pixels.is_empty() {
            &[]
        } else if self.previous == Some(version) {
            &self.changed
        } else {
            std::slice::from_ref(&self.whole)
        }
    }

    /// Rectangles that do not overlap, outside which every pixel is transparent.
    pub fn covered(&self) -> &[PixelRect] {
        &self.covered
    }

    /// Lays the layer over premultiplied (or opaque) RGBA pixels of the same size. A target of
    /// another size is left alone.
    pub fn composite_onto(&self, target: &mut [u8]) {
        if target.len() != self.pixels().len() {
            return;
        }
        let target = target.as_chunks_mut::<4>().0;
        for rect in &self.covered {
            for y in rect.y..rect.y + rect.height {
                let start = y as usize * self.width() as usize + rect.x as usize;
                let row = start..start + rect.width as usize;
                for (below, &above) in target[row.clone()].iter_mut().zip(&self.pixels[row]) {
                    *below = blend::over(u32::from_ne_bytes(*below), above).to_ne_bytes();
                }
            }
        }
    }

    /// The layer alone as an image, transparent where nothing is drawn.
    pub fn to_image(&self) -> Image {
        let mut rgba = self.pixels.iter().flat_map(|&p| blend::straight(p)).collect::<Vec<_>>();
        rgba.resize(self.width() as usize * self.height() as usize * 4, 0);
        Image::from_rgba(self.width(), self.height(), rgba).unwrap_or_default()
    }

    /// Starts again, empty and of a new size.
    pub(super) fn reset(&mut self, width: u32, height: u32) {
        *self = Self { whole: PixelRect::new(0, 0, width, height), ..Self::default() };
    }

    /// Notes that the pixels in `changed` are about to differ from the last version.
    pub(super) fn advance(&mut self) {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        self.previous = (!self.pixels.is_empty()).then_some(self.version);
        self.version = NEXT.fetch_add(1, Ordering::Relaxed);
        self.pixels.resize(self.width() as usize * self.height() as usize, 0);
    }
}

impl fmt::Debug for ScreenLayer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ScreenLayer({}x{}, version {})", self.width(), self.height(), self.version)
    }
}
