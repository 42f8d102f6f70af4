//! Buffers that live from frame to frame and grow as needed.

use bytemuck::Pod;

use super::device::Gpu;

/// Large enough for any one element, so that an empty buffer can still be bound.
const SMALLEST: u64 = 4096;

/// A buffer that is replaced when it is too small, or far too large.
#[derive(Debug)]
pub(super) struct Buffer {
    label: &'static str,
    raw: wgpu::Buffer,
}

impl Buffer {
    pub fn new(gpu: &Gpu, label: &'static str, usage: wgpu::BufferUsages) -> Self {
        Self { label, raw: allocate(gpu, label, SMALLEST, usage | wgpu::BufferUsages::COPY_DST) }
    }

    pub fn raw(&self) -> &wgpu::Buffer {
        &self.raw
    }

    /// Makes room for `bytes`. Returns whether the buffer was replaced, which empties it.
    pub fn fit(&mut self, gpu: &Gpu, bytes: usize) -> Result<bool, String> {
        let (bytes, most) = (bytes as u64, gpu.max_buffer_bytes() & !255);
        if bytes > most {
            return Err(format!(
                "the scene's {} take {bytes} bytes and this device allows {most}; draw fewer",
                self.label
            ));
        }
        let wanted = bytes.next_power_of_two().clamp(SMALLEST, most);
        let replace = self.raw.size() < bytes || self.raw.size() / 16 > wanted;
        if replace {
            self.raw = allocate(gpu, self.label, wanted, self.raw.usage());
        }
        Ok(replace)
    }

    /// Writes `items` from element `first` on. The buffer must have room.
    pub fn write<T: Pod>(&self, gpu: &Gpu, first: usize, items: &[T]) {
        if !items.is_empty() {
            let offset = (first * size_of::<T>()) as u64;
            gpu.queue.write_buffer(&self.raw, offset, bytemuck::cast_slice(items));
        }
    }
}

fn allocate(gpu: &Gpu, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        size,
        usage,
        mapped_at_creation: false,
    })
}

/// A buffer that remembers what it holds, so that setting the same again uploads nothing.
#[derive(Debug)]
pub(super) struct CachedBuffer {
    buffer: Buffer,
    held: Vec<u8>,
}

impl CachedBuffer {
    pub fn new(gpu: &Gpu, label: &'static str, usage: wgpu::BufferUsages) -> Self {
        Self { buffer: Buffer::new(gpu, label, usage), held: Vec::new() }
    }

    /// One for a uniform of this many bytes, of which it may be given any first part.
    pub fn uniform(gpu: &Gpu, label: &'static str, bytes: usize) -> Self {
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let raw = allocate(gpu, label, bytes as u64, usage);
        Self { buffer: Buffer { label, raw }, held: Vec::new() }
    }

    pub fn raw(&self) -> &wgpu::Buffer {
        self.buffer.raw()
    }

    /// Makes the buffer start with `items`. Returns whether that changed it.
    pub fn set<T: Pod>(&mut self, gpu: &Gpu, items: &[T]) -> Result<bool, String> {
        let bytes: &[u8] = bytemuck::cast_slice(items);
        if bytes == self.held {
            return Ok(false);
        }
        self.buffer.fit(gpu, bytes.len())?;
        self.buffer.write(gpu, 0, bytes);
        self.held.clear();
        self.held.extend_from_slice(bytes);
        Ok(true)
    }
}

/// A buffer with fixed contents, or `None` if the device cannot hold so much.
pub(super) fn filled<T: Pod>(
    gpu: &Gpu,
    usage: wgpu::BufferUsages,
    items: &[T],
) -> Option<wgpu::Buffer> {
    let bytes: &[u8] = bytemuck::cast_slice(items);
    let size = (bytes.len() as u64).max(16);
    if size > gpu.max_buffer_bytes() {
        return None;
    }
    let buffer = allocate(gpu, "fixed", size, usage | wgpu::BufferUsages::COPY_DST);
    gpu.queue.write_buffer(&buffer, 0, bytes);
    Some(buffer)
}

/// A bind group that is made again whenever one of its buffers or textures has been replaced.
#[derive(Debug)]
pub(super) struct Binding<K>(Option<(K, wgpu::BindGroup)>);

impl<K: PartialEq> Binding<K> {
    pub const fn new() -> Self {
        Self(None)
    }

    pub fn get(&mut self, key: K, make: impl FnOnce(&K) -> wgpu::BindGroup) -> &wgpu::BindGroup {
        self.0.take_if(|(held, _)| *held != key);
        let (_, group) = self.0.get_or_insert_with(|| {
            let group = make(&key);
            (key, group)
        });
        group
    }
}
