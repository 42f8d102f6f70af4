//! Textures on the device: pictures with their mip levels, and the targets of cameras.

use wgpu::{TextureFormat, TextureUsages};

use super::blit::{Blit, Blitter};
use super::descriptors::describe_texture;
use super::device::Gpu;
use super::layouts::COLOR;
use crate::backend::ImageData;
use crate::{Image, PixelRect};

#[derive(Debug)]
pub(super) struct GpuImage {
    pub texture: wgpu::Texture,
    /// Reads as linear light.
    pub view: wgpu::TextureView,
}

impl GpuImage {
    /// One white texel, which stands in for a missing map.
    pub fn white(gpu: &Gpu) -> Self {
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        let texture = gpu.texture("white", [1, 1], COLOR, 1, usage);
        gpu.write_pixels(&texture, &[255; 4], PixelRect::new(0, 0, 1, 1));
        Self { view: texture.create_view(&Default::default()), texture }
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
                picture.fill_levels(gpu, blitter, encoder);
                Ok(picture)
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
            Self { view: texture.create_view(&Default::default()), texture }
        });
        gpu.write_pixels(&picture.texture, &pixels, PixelRect::new(0, 0, width, height));
        Ok(picture)
    }

    fn fill_levels(&self, gpu: &Gpu, blitter: &mut Blitter, encoder: &mut wgpu::CommandEncoder) {
        let level = |base_mip_level| {
            self.texture.create_view(&wgpu::TextureViewDescriptor {
                base_mip_level,
                mip_level_count: Some(1),
                ..Default::default()
            })
        };
        for next in 1..self.texture.mip_level_count() {
            blitter.blit(gpu, encoder, Blit::Halve, [&level(next - 1), &level(next)], None);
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
        let view = texture.create_view(&wgpu::TextureViewDescriptor {
            format: Some(TextureFormat::Rgba8UnormSrgb),
            ..Default::default()
        });
        Self { texture, view }
    }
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
        log::warn!(
            "{name} is {}x{}, which is more than this device allows; it is scaled down to {}x{}",
            asked[0],
            asked[1],
            size[0],
            size[1]
        );
    }
}
