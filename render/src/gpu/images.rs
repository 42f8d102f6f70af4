//! Textures on the device: pictures with their mip levels, and the targets of cameras.

use wgpu::{TextureFormat, TextureUsages};

use super::blit::{Blit, Blitter};
use super::descriptors::describe_texture;
use super::device::Gpu;
use super::layouts::COLOR;
use crate::backend::ImageData;
use crate::warnings::warn;
use crate::{Image, PixelRect};

#[derive(Debug)]
pub(super) struct GpuImage {
    pub texture: wgpu::Texture,
    /// Reads as linear light.
    pub view: wgpu::TextureView,
    premultiplied: Premultiplied,
}

/// A copy of a texture with each colour multiplied by its alpha, so that filtering weighs it so.
#[derive(Debug)]
enum Premultiplied {
    /// No draw has hidden the texture's clear texels yet.
    NotAsked,
    /// Weighing would change nothing.
    Needless,
    Made(wgpu::TextureView),
}

impl GpuImage {
    fn of(texture: wgpu::Texture, view: &wgpu::TextureViewDescriptor<'_>) -> Self {
        Self { view: texture.create_view(view), texture, premultiplied: Premultiplied::NotAsked }
    }

    /// One white texel, which stands in for a missing map.
    pub fn white(gpu: &Gpu) -> Self {
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        let texture = gpu.texture("white", [1, 1], COLOR, 1, usage);
        gpu.write_pixels(&texture, &[255; 4], PixelRect::new(0, 0, 1, 1));
        Self::of(texture, &Default::default())
    }

    /// `old` is what the slot held, which is used again if it is of the right kind.
    pub fn new(
        gpu: &Gpu,
        blitter: &mut Blitter,
        encoder: &mut wgpu::CommandEncoder,
        data: &ImageData,
        old: Option<Self>,
    ) -> Result<Self, String> {
        match data {
            ImageData::Pixels { image, srgb } => {
                let format = if *srgb { TextureFormat::Rgba8UnormSrgb } else { COLOR };
                let picture = Self::picture(gpu, image, format, old)?;
                fill_levels(gpu, blitter, encoder, &picture.texture);
                Ok(Self { premultiplied: Premultiplied::NotAsked, ..picture })
            }
            ImageData::Target { width, height } => Ok(Self::target(gpu, [*width, *height])),
        }
    }

    fn picture(
        gpu: &Gpu,
        image: &Image,
        format: TextureFormat,
        old: Option<Self>,
    ) -> Result<Self, String> {
        let mut pixels = image.pixels();
        let asked = [pixels.width(), pixels.height()];
        if asked.contains(&0) {
            return Ok(Self::white(gpu));
        }
        let size @ [width, height] = allowed(gpu, asked);
        if size != asked {
            pixels = image.resized(width, height).map_err(|cause| cause.to_string())?.pixels();
        }
        let usage = TextureUsages::TEXTURE_BINDING
            | TextureUsages::COPY_DST
            | TextureUsages::RENDER_ATTACHMENT;
        let reusable = |Self { texture, .. }: &Self| {
            [texture.width(), texture.height()] == size
                && (texture.format(), texture.usage()) == (format, usage)
        };
        let picture = old.filter(reusable).unwrap_or_else(|| {
            warn_if_scaled(image.asset_path().unwrap_or("a texture"), asked, size);
            let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
                mip_level_count: width.max(height).ilog2() + 1,
                ..describe_texture("map", size, format, usage)
            });
            Self::of(texture, &Default::default())
        });
        gpu.write_pixels(&picture.texture, &pixels, PixelRect::new(0, 0, width, height));
        Ok(picture)
    }

    /// Its premultiplied copy, if it has one.
    pub fn premultiplied(&self) -> Option<&wgpu::TextureView> {
        if let Premultiplied::Made(copy) = &self.premultiplied { Some(copy) } else { None }
    }

    /// Gives it a premultiplied copy if it needs one and has none, and says whether it did.
    pub fn premultiply(
        &mut self,
        gpu: &Gpu,
        blitter: &mut Blitter,
        encoder: &mut wgpu::CommandEncoder,
        data: &ImageData,
    ) -> bool {
        if !matches!(self.premultiplied, Premultiplied::NotAsked) {
            return false;
        }
        if matches!(data, ImageData::Pixels { image, .. } if !can_fringe(image)) {
            self.premultiplied = Premultiplied::Needless;
            return false;
        }
        // Eight bits would lose the colour where alpha is low.
        let format = TextureFormat::Rgba16Float;
        let size = [self.texture.width(), self.texture.height()];
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT;
        let copy = gpu.device.create_texture(&wgpu::TextureDescriptor {
            mip_level_count: self.texture.mip_level_count(),
            ..describe_texture("premultiplied map", size, format, usage)
        });
        if matches!(data, ImageData::Pixels { .. }) {
            blitter.blit(gpu, encoder, Blit::Premultiply, [&self.view, &level(&copy, 0)], None);
            fill_levels(gpu, blitter, encoder, &copy);
        }
        self.premultiplied = Premultiplied::Made(copy.create_view(&Default::default()));
        true
    }

    /// Brings the premultiplied copy of a target up to date, after a view has drawn into it.
    pub fn copy_drawn(&self, gpu: &Gpu, blitter: &mut Blitter, encoder: &mut wgpu::CommandEncoder) {
        if let Some(copy) = self.premultiplied() {
            let drawn = level(&self.texture, 0);
            blitter.blit(gpu, encoder, Blit::PremultiplyDrawn, [&drawn, copy], None);
        }
    }

    fn target(gpu: &Gpu, asked: [u32; 2]) -> Self {
        let size = allowed(gpu, asked);
        warn_if_scaled("a camera's texture", asked, size);
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT;
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            view_formats: &[TextureFormat::Rgba8UnormSrgb],
            ..describe_texture("camera texture", size, COLOR, usage)
        });
        let view = wgpu::TextureViewDescriptor {
            format: Some(TextureFormat::Rgba8UnormSrgb),
            ..Default::default()
        };
        Self::of(texture, &view)
    }
}

pub(super) fn level(texture: &wgpu::Texture, base_mip_level: u32) -> wgpu::TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor {
        base_mip_level,
        mip_level_count: Some(1),
        ..Default::default()
    })
}

fn fill_levels(
    gpu: &Gpu,
    blitter: &mut Blitter,
    encoder: &mut wgpu::CommandEncoder,
    texture: &wgpu::Texture,
) {
    for next in 1..texture.mip_level_count() {
        let levels = [&level(texture, next - 1), &level(texture, next)];
        blitter.blit(gpu, encoder, Blit::Resize, levels, None);
    }
}

/// Whether filtering could mix in more of a colour than its alpha lets show.
fn can_fringe(image: &Image) -> bool {
    let pixels = image.pixels();
    let texels = pixels.rgba();
    texels.iter().any(|texel| texel[3] != texels[0][3])
        && texels.iter().any(|texel| texel[..3] != texels[0][..3])
}

/// The largest size of the same shape that the device allows.
fn allowed(gpu: &Gpu, size: [u32; 2]) -> [u32; 2] {
    let (longest, most) = (size[0].max(size[1]), gpu.limits.max_texture_dimension_2d);
    if longest <= most {
        return size;
    }
    size.map(|side| (u64::from(side) * u64::from(most) / u64::from(longest)).max(1) as u32)
}

fn warn_if_scaled(name: &str, asked: [u32; 2], size: [u32; 2]) {
    if size != asked {
        warn(format_args!(
            "{name} is {}x{}, which is more than this device allows; it is scaled down to {}x{}",
            asked[0], asked[1], size[0], size[1]
        ));
    }
}
