//! What the screen pass hands to a back end.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::blend;
use super::raster::{Picture, Region};
use crate::{Image, PixelRect};

/// Work on fewer pixels than this is done before other threads would have woken.
pub(super) const ONE_THREAD_PIXELS: usize = 1 << 16;

/// What the screen pass drew, to be laid over the world.
///
/// Its pixels are sRGB with premultiplied alpha, and are blended as they are, without conversion to
/// linear light: `out = layer + world * (1 - layer.alpha)`.
#[derive(Default)]
pub struct ScreenLayer {
    /// What lies under `top`, from the back. It is empty unless the pass
    /// [leaves images out](crate::ScreenPass::leave_images_to_backend).
    pub(crate) below: Vec<Storey>,
    pub(crate) top: Plane,
}

/// Pixels, and the images that are drawn over them.
#[derive(Default)]
pub(crate) struct Storey {
    pub plane: Plane,
    pub images: Vec<LooseImage>,
}

/// An image that is in no plane's pixels.
pub(crate) struct LooseImage {
    pub picture: Picture,
    pub region: PixelRect,
    /// Premultiplied.
    pub tint: u32,
}

/// Pixels of the size of the target.
#[derive(Default)]
pub(crate) struct Plane {
    pub whole: PixelRect,
    /// Empty until something is drawn.
    pub pixels: Vec<u32>,
    pub changed: Vec<PixelRect>,
    pub covered: Vec<PixelRect>,
    pub version: u64,
    /// The version that `changed` is measured from, unless the plane is new.
    previous: Option<u64>,
}

impl ScreenLayer {
    /// The width in device pixels, which is the viewport's.
    pub fn width(&self) -> u32 {
        self.top.whole.width
    }

    /// The height in device pixels, which is the viewport's.
    pub fn height(&self) -> u32 {
        self.top.whole.height
    }

    /// Whether nothing is drawn, so that a back end can skip the layer.
    pub fn is_empty(&self) -> bool {
        self.top.covered.is_empty() && self.below.is_empty()
    }

    /// Four bytes a pixel, in rows from the top left. An empty layer may have none.
    pub fn pixels(&self) -> &[u8] {
        bytemuck::cast_slice(&self.top.pixels)
    }

    /// A number that changes whenever the pixels do. No other layer has it, and it is 0 only before
    /// anything is drawn at this size.
    pub fn version(&self) -> u64 {
        self.top.version
    }

    /// The parts to upload to bring a copy of an earlier [`version`](Self::version) up to date. For a
    /// version that is unknown or more than one change old, that is the whole layer.
    pub fn changed_since(&self, version: u64) -> &[PixelRect] {
        self.top.changed_since(version)
    }

    /// Rectangles that do not overlap, outside which every pixel is transparent.
    pub fn covered(&self) -> &[PixelRect] {
        &self.top.covered
    }

    /// Lays the layer over premultiplied (or opaque) RGBA pixels of the same size. A target of
    /// another size is left alone.
    pub fn composite_onto(&self, target: &mut [u8]) {
        let whole = Region::from(self.top.whole);
        if target.len() != 4 * whole.area() {
            return;
        }
        let target = target.as_chunks_mut::<4>().0;
        for Storey { plane, images } in &self.below {
            plane.composite_onto(target);
            for image in images {
                image.picture.rows(image.region.into(), |y, row| {
                    let tinted = row.iter().map(|&pixel| blend::multiply(pixel, image.tint));
                    lay_over(&mut target[whole.row(image.region.into(), y)], tinted);
                });
            }
        }
        self.top.composite_onto(target);
    }

    /// The layer alone as an image, transparent where nothing is drawn.
    pub fn to_image(&self) -> Image {
        let mut rgba = vec![0; 4 * Region::from(self.top.whole).area()];
        self.composite_onto(&mut rgba);
        for pixel in rgba.as_chunks_mut::<4>().0 {
            *pixel = blend::straight(u32::from_ne_bytes(*pixel));
        }
        Image::from_rgba(self.width(), self.height(), rgba).unwrap_or_default()
    }
}

impl Plane {
    pub fn new(whole: PixelRect) -> Self {
        Self { whole, ..Self::default() }
    }

    pub fn changed_since(&self, version: u64) -> &[PixelRect] {
        if version == self.version || self.pixels.is_empty() {
            &[]
        } else if self.previous == Some(version) {
            &self.changed
        } else {
            std::slice::from_ref(&self.whole)
        }
    }

    /// Notes that the pixels in `changed` are about to differ from the last version.
    pub(super) fn advance(&mut self) {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        self.previous = (!self.pixels.is_empty()).then_some(self.version);
        self.version = NEXT.fetch_add(1, Ordering::Relaxed);
        self.pixels.resize(Region::from(self.whole).area(), 0);
    }

    fn composite_onto(&self, target: &mut [[u8; 4]]) {
        let width = self.whole.width as usize;
        for rect in &self.covered {
            let rows = rect.y as usize * width..(rect.y + rect.height) as usize * width;
            let columns = rect.x as usize..(rect.x + rect.width) as usize;
            let row = |(below, above): (&mut [[u8; 4]], &[u32])| {
                lay_over(&mut below[columns.clone()], above[columns.clone()].iter().copied());
            };
            let (below, above) = (&mut target[rows.clone()], &self.pixels[rows]);
            if Region::from(*rect).area() > ONE_THREAD_PIXELS {
                below.par_chunks_mut(width).zip(above.par_chunks(width)).for_each(row);
            } else {
                below.chunks_mut(width).zip(above.chunks(width)).for_each(row);
            }
        }
    }
}

fn lay_over(below: &mut [[u8; 4]], above: impl Iterator<Item = u32>) {
    for (below, above) in below.iter_mut().zip(above) {
        *below = blend::over(u32::from_ne_bytes(*below), above).to_ne_bytes();
    }
}

impl fmt::Debug for ScreenLayer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ScreenLayer({}x{}, version {})", self.width(), self.height(), self.version())
    }
}
