//! Rasterised things.

use std::sync::Arc;

use super::{Fingerprint, Region};
use crate::screen::blend;

/// The pixels of one thing, relative to its own origin.
pub(in crate::screen) struct Stamp {
    pub region: Region,
    pub pixels: StampPixels,
}

pub(in crate::screen) enum StampPixels {
    /// Coverage, which gets its colour when composited.
    Mask(Vec<u8>),
    /// Premultiplied colour.
    Color(Vec<u32>),
}

impl Stamp {
    pub fn mask(region: Region, coverage: Vec<u8>) -> Self {
        Self { region, pixels: StampPixels::Mask(coverage) }
    }

    pub fn color(region: Region, pixels: Vec<u32>) -> Self {
        Self { region, pixels: StampPixels::Color(pixels) }
    }

    /// A picture whose pixel at (`x`, `y`) is `pixel(x, y)`.
    pub fn from_fn(region: Region, mut pixel: impl FnMut(i32, i32) -> u32) -> Self {
        let mut pixels = Vec::with_capacity(region.area());
        for y in region.top..region.bottom {
            pixels.extend((region.left..region.right).map(|x| pixel(x, y)));
        }
        Self::color(region, pixels)
    }

    pub fn bytes(&self) -> usize {
        match &self.pixels {
            StampPixels::Mask(coverage) => coverage.len(),
            StampPixels::Color(pixels) => pixels.len() * 4,
        }
    }

    /// How much of the pixel at (`x`, `y`), which must be in the region, is covered.
    pub fn coverage(&self, x: i32, y: i32) -> u8 {
        let index = self.region.row(Region::new(x, y, x + 1, y + 1), y).start;
        match &self.pixels {
            StampPixels::Mask(coverage) => coverage[index],
            StampPixels::Color(pixels) => blend::alpha(pixels[index]),
        }
    }
}

/// A stamp with its origin on a device pixel.
#[derive(Clone)]
pub(in crate::screen) struct Placed {
    pub stamp: Arc<Stamp>,
    /// What the stamp shows, apart from where.
    pub key: Fingerprint,
    pub x: i32,
    pub y: i32,
}

impl Placed {
    pub fn region(&self) -> Region {
        self.stamp.region.shifted(self.x, self.y)
    }

    pub fn fingerprint(&self) -> Fingerprint {
        self.key.pair(self.x, self.y)
    }

    pub fn coverage(&self, x: i32, y: i32) -> u8 {
        self.stamp.coverage(x - self.x, y - self.y)
    }

    /// The mask of what both cover, with the target's corner as its origin.
    pub fn overlap(&self, other: &Self) -> Stamp {
        let region = self.region().intersect(other.region());
        let both = |x, y| blend::product(self.coverage(x, y), other.coverage(x, y));
        let row = |y| (region.left..region.right).map(move |x| both(x, y));
        Stamp::mask(region, (region.top..region.bottom).flat_map(row).collect())
    }
}
