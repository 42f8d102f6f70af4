//! Turns an image into a texture that looks right through rend3's one sampler, which repeats and
//! is smooth.

use glam::{UVec2, Vec2};
use playhouse_render::backend::{Frame, ImageData, MapData};
use playhouse_render::{Image, TextureFilter, Wrap};
use rend3::types::{MipmapCount, MipmapSource, Texture, TextureFormat};

use crate::bleed::bleed;

/// Pixel art is enlarged up to this many texels a side, so that it stays crisp.
const CRISP_SIZE: u32 = 512;

/// One way of baking an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TextureKey {
    pub slot: u32,
    pub layout: Layout,
    pub crisp: bool,
    pub mipmapped: bool,
    /// Whether alpha is ignored.
    pub opaque: bool,
    /// Whether its clear texels are hidden, so that their colours must not show.
    pub hides_clear: bool,
}

impl TextureKey {
    pub fn new(map: &MapData, layout: Layout, opaque: bool, is_base: bool) -> Self {
        let crisp = map.sampler.mag_filter == TextureFilter::Nearest;
        let (mipmapped, hides_clear) = (map.sampler.mip_filter.is_some(), is_base && !opaque);
        Self { slot: map.image, layout, crisp, mipmapped, opaque, hides_clear }
    }
}

/// How an image lies in its baked texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Layout {
    /// Across and down. A mirrored axis is doubled, and a clamped one gets a margin.
    pub wrap: [Wrap; 2],
    /// How many margins make up a side of the image.
    parts: u32,
}

impl Layout {
    pub const REPEATED: Self = Self { wrap: [Wrap::Repeat; 2], parts: 1 };

    /// A margin halves with each mip level, and the far edge bleeds in once it is gone. So a small
    /// image gets half its side, and a large one at least 32 texels.
    pub fn new(map: &MapData, image: &Image) -> Self {
        let longest = image.width().max(image.height());
        let parts = (longest.next_power_of_two() / 32).clamp(2, 32);
        Self { wrap: [map.sampler.wrap_u, map.sampler.wrap_v], parts }
    }

    /// The scale and offset that take coordinates in an image to those in its baked texture.
    pub fn placement(self, image: &Image) -> (Vec2, Vec2) {
        let size = UVec2::new(image.width(), image.height());
        let [x, y] = self.axes(size);
        let baked = UVec2::new(x.baked, y.baked).as_vec2();
        (size.as_vec2() / baked, UVec2::new(x.margin, y.margin).as_vec2() / baked)
    }

    fn axes(self, size: UVec2) -> [Axis; 2] {
        [0, 1].map(|axis| {
            let (side, wrap) = (size[axis], self.wrap[axis]);
            let margin = if wrap == Wrap::Clamp { side.div_ceil(self.parts) } else { 0 };
            let baked = if wrap == Wrap::Mirror { 2 * side } else { side + 2 * margin };
            Axis { side, wrap, margin, baked }
        })
    }
}

/// The picture in a slot and whether it is sRGB, unless it is empty or a camera's.
pub(crate) fn source<'a>(frame: &Frame<'a>, slot: u32) -> Option<(&'a Image, bool)> {
    match frame.images.get(slot)? {
        ImageData::Pixels { image, srgb, .. } if image.width().min(image.height()) > 0 => {
            Some((image, *srgb))
        }
        _ => None,
    }
}

/// `most` is the longest side that the device allows.
pub(crate) fn bake(image: &Image, srgb: bool, key: TextureKey, most: u32) -> Option<Texture> {
    let pixels = image.pixels();
    let [x, y] = key.layout.axes(UVec2::new(pixels.width(), pixels.height()));
    let longest = x.baked.max(y.baked);
    let zoom = if key.crisp { (CRISP_SIZE / longest).max(1) } else { 1 };
    let mut size = UVec2::new(x.baked, y.baked) * zoom;
    if longest > most {
        let asked = size;
        size = (size * most / longest).max(UVec2::ONE);
        log::warn!(
            "{} needs {}x{} texels, which is more than this device allows; \
             it is scaled down to {}x{}",
            image.asset_path().unwrap_or("a texture"),
            asked.x,
            asked.y,
            size.x,
            size.y
        );
    }
    let mut data: Vec<u8> = Vec::with_capacity(size.x as usize * size.y as usize * 4);
    let columns: Vec<_> = x.sources(size.x).collect();
    for row in y.sources(size.y) {
        let row = pixels.rgba().get(row * x.side as usize..)?;
        for &column in &columns {
            let [r, g, b, a] = row[column];
            data.extend([r, g, b, if key.opaque { 255 } else { a }]);
        }
    }
    if key.hides_clear {
        bleed(data.as_chunks_mut().0, size.x as usize);
    }
    // rend3 fails when it is asked to generate the levels of a texture that has only one.
    let (mip_count, mip_source) = if key.mipmapped && size != UVec2::ONE {
        (MipmapCount::Maximum, MipmapSource::Generated)
    } else {
        (MipmapCount::ONE, MipmapSource::Uploaded)
    };
    Some(Texture {
        label: image.asset_path().map(String::from),
        data,
        format: if srgb { TextureFormat::Rgba8UnormSrgb } else { TextureFormat::Rgba8Unorm },
        size,
        mip_count,
        mip_source,
    })
}

/// How one side of an image is laid along its baked texture, in texels.
struct Axis {
    side: u32,
    wrap: Wrap,
    margin: u32,
    baked: u32,
}

impl Axis {
    /// The image's texel under each of `count` even steps along the texture.
    fn sources(&self, count: u32) -> impl Iterator<Item = usize> {
        (0..u64::from(count)).map(move |step| {
            let at = ((2 * step + 1) * u64::from(self.baked) / (2 * u64::from(count))) as u32;
            let texel = match self.wrap {
                Wrap::Repeat => at,
                Wrap::Mirror => at.min(self.baked - 1 - at),
                Wrap::Clamp => at.saturating_sub(self.margin).min(self.side - 1),
            };
            texel as usize
        })
    }
}
