//! The finished picture: the screen layer goes over it, and it can be read back.

use std::sync::mpsc;

use wgpu::TextureUsages;

use super::blit::Blitter;
use super::device::Gpu;
use super::layouts::COLOR;
use super::screen::Screen;
use crate::ScreenLayer;

#[derive(Debug)]
pub(super) struct Picture {
    pub view: wgpu::TextureView,
    screen: Screen,
    /// Made when the picture is first read.
    readable: Option<wgpu::Buffer>,
}

impl Picture {
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Self {
        let usage = TextureUsages::RENDER_ATTACHMENT
            | TextureUsages::TEXTURE_BINDING
            | TextureUsages::COPY_SRC;
        let view = gpu.texture("picture", size, COLOR, 1, usage).create_view(&Default::default());
        Self { view, screen: Screen::default(), readable: None }
    }

    pub fn size(&self) -> [u32; 2] {
        [self.view.texture().width(), self.view.texture().height()]
    }

    /// Uploads what changed in the screen layer, and lays it over the picture.
    pub fn cover(
        &mut self,
        gpu: &Gpu,
        blitter: &mut Blitter,
        encoder: &mut wgpu::CommandEncoder,
        layer: &ScreenLayer,
    ) {
        self.screen.draw(gpu, blitter, encoder, layer, &self.view);
    }

    /// Waits for the picture, and puts its bytes in `pixels`.
    pub fn read(&mut self, gpu: &Gpu, pixels: &mut Vec<u8>) -> Result<(), String> {
        let [width, height] = self.size();
        let stride = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = self.readable.get_or_insert_with(|| {
            gpu.device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("read-back"),
                size: u64::from(stride) * u64::from(height),
                usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
                mapped_at_creation: false,
            })
        });
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        let texture = self.view.texture();
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo { buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        gpu.queue.submit([encoder.finish()]);
        gpu.check()?;

        let (sender, receiver) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |mapped| drop(sender.send(mapped)));
        gpu.wait(None)?;
        let refused = "the device would not hand the picture back";
        receiver.try_recv().ok().and_then(Result::ok).ok_or(refused)?;
        let rows = buffer.get_mapped_range(..).map_err(|_| refused)?;
        pixels.clear();
        for row in rows.chunks_exact(stride as usize) {
            pixels.extend_from_slice(&row[..width as usize * 4]);
        }
        drop(rows);
        buffer.unmap();
        Ok(())
    }
}
