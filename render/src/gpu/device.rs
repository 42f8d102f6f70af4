//! Opens an adapter, and turns whatever goes wrong on it into an error instead of a panic.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use super::descriptors::describe_texture;
use crate::PixelRect;

/// An open device with its queue.
#[derive(Debug)]
pub(super) struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub limits: wgpu::Limits,
    faults: Arc<Mutex<Faults>>,
    /// How many render pipelines have been compiled since this was last set to 0.
    pub compiled: AtomicUsize,
}

#[derive(Debug, Default)]
struct Faults {
    /// The first complaint since the last check. Later ones are usually its consequences.
    first: Option<String>,
    lost: bool,
}

/// The way into the platform's graphics API. `WGPU_BACKEND` and `WGPU_VALIDATION` are obeyed.
pub(super) fn instance() -> Result<wgpu::Instance, String> {
    if wgpu::Instance::enabled_backend_features().is_empty() {
        return Err("this platform has none of Vulkan, Metal and Direct3D 12".to_owned());
    }
    let mut options = wgpu::InstanceDescriptor::new_without_display_handle();
    // Debug builds would otherwise look for validation layers, and complain where there are none.
    options.flags = wgpu::InstanceFlags::empty();
    Ok(wgpu::Instance::new(options.with_env()))
}

/// Whether a call may wait for the device. A page that waits never hears the answer.
pub(super) const MAY_WAIT: bool = !cfg!(target_family = "wasm");

/// Waits until a device has opened.
pub(super) fn wait_for<T>(opening: impl Future<Output = Result<T, String>>) -> Result<T, String> {
    if !MAY_WAIT {
        return Err("a browser cannot wait for a device; use `for_window_async`".to_owned());
    }
    guarded(|| pollster::block_on(opening))
}

/// Runs calls into wgpu, which panics at some of the answers that a driver can give.
pub(super) fn guarded<T>(calls: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    panic::catch_unwind(AssertUnwindSafe(calls)).unwrap_or_else(|_| {
        Err("the graphics driver made wgpu panic; update it, or use the cpu back end".to_owned())
    })
}

impl Gpu {
    /// Opens the fastest adapter, or the fastest that can show pictures on `surface`.
    pub async fn open(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self, String> {
        let request = instance.request_adapter(&wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        });
        let adapter = request.await.map_err(|_| {
            if cfg!(target_family = "wasm") {
                return "this browser has no WebGPU adapter; use the cpu back end";
            }
            "no Vulkan, Metal or Direct3D 12 adapter was found; \
             install a graphics driver, or use the cpu back end"
        })?;
        let name = adapter.get_info().name;
        let needed = wgpu::DownlevelFlags::COMPUTE_SHADERS
            | wgpu::DownlevelFlags::VERTEX_STORAGE
            | wgpu::DownlevelFlags::FRAGMENT_STORAGE
            | wgpu::DownlevelFlags::VIEW_FORMATS;
        if !adapter.get_downlevel_capabilities().flags.contains(needed) {
            return Err(format!(
                "{name} has no compute shaders or storage buffers; use the cpu back end"
            ));
        }
        let limits = adapter.limits();
        let request = adapter.request_device(&wgpu::DeviceDescriptor {
            label: Some("playhouse"),
            required_features: adapter.features()
                & wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES,
            required_limits: limits.clone(),
            ..Default::default()
        });
        let (device, queue) = request
            .await
            .map_err(|cause| format!("{name} would not open: {}", one_line(&cause.to_string())))?;

        let faults = Arc::new(Mutex::new(Faults::default()));
        let on_error = Arc::clone(&faults);
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            let mut faults = on_error.lock().unwrap_or_else(PoisonError::into_inner);
            faults.first.get_or_insert_with(|| one_line(&error.to_string()));
        }));
        let on_loss = Arc::clone(&faults);
        device.set_device_lost_callback(move |_, _| {
            on_loss.lock().unwrap_or_else(PoisonError::into_inner).lost = true;
        });
        Ok(Self { adapter, device, queue, limits, faults, compiled: AtomicUsize::new(0) })
    }

    /// Fails if the device is lost, or has complained since the last check.
    pub fn check(&self) -> Result<(), String> {
        let mut faults = self.faults.lock().unwrap_or_else(PoisonError::into_inner);
        match faults.first.take() {
            _ if faults.lost => Err("the driver took the device away; \
                                     the next frame is drawn on a new one"
                .to_owned()),
            Some(complaint) => Err(complaint),
            None => Ok(()),
        }
    }

    /// Forgets the complaints about a frame that has been given up.
    pub fn forgive(&self) {
        self.faults.lock().unwrap_or_else(PoisonError::into_inner).first = None;
    }

    /// Whether the driver has taken the device away, as it does when it is reset or updated.
    pub fn is_lost(&self) -> bool {
        self.faults.lock().unwrap_or_else(PoisonError::into_inner).lost
    }

    /// Blocks until the given submission, or else everything submitted, has been carried out.
    pub fn wait(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<(), String> {
        if !MAY_WAIT {
            return Err("a browser cannot wait for a picture; use the cpu back end".to_owned());
        }
        let wait = wgpu::PollType::Wait { submission_index, timeout: None };
        self.check()?;
        // wgpu has no error for a device that is lost during the wait, and panics instead.
        let waited = guarded(|| self.device.poll(wait).map_err(|it| one_line(&it.to_string())));
        self.check().and(waited.map(drop))
    }

    /// The most bytes that one buffer can hold and a shader can read.
    pub fn max_buffer_bytes(&self) -> u64 {
        self.limits.max_buffer_size.min(self.limits.max_storage_buffer_binding_size)
    }

    /// A two-dimensional texture with one level.
    pub fn texture(
        &self,
        label: &str,
        size: [u32; 2],
        format: wgpu::TextureFormat,
        samples: u32,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            sample_count: samples,
            ..describe_texture(label, size, format, usage)
        })
    }

    /// A bind group whose bindings count up from zero.
    pub fn bind<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        })
    }

    /// A bind group layout whose bindings count up from zero.
    pub fn layout(
        &self,
        bindings: impl IntoIterator<Item = (wgpu::ShaderStages, wgpu::BindingType)>,
    ) -> wgpu::BindGroupLayout {
        let entries: Vec<_> = (0..)
            .zip(bindings)
            .map(|(binding, (visibility, ty))| wgpu::BindGroupLayoutEntry {
                binding,
                visibility,
                ty,
                count: None,
            })
            .collect();
        self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &entries,
        })
    }

    /// A pipeline layout of these groups.
    pub fn pipeline_layout(
        &self,
        bind_group_layouts: &[Option<&wgpu::BindGroupLayout>],
    ) -> wgpu::PipelineLayout {
        self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts,
            ..Default::default()
        })
    }

    /// Fills `region` of a texture's first level from four-byte pixels that cover all of it.
    pub fn write_pixels(&self, texture: &wgpu::Texture, pixels: &[u8], region: PixelRect) {
        let PixelRect { x, y, width, height } = region;
        let stride = texture.width() * 4;
        self.queue.write_texture(
            wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x, y, z: 0 },
                ..texture.as_image_copy()
            },
            pixels,
            wgpu::TexelCopyBufferLayout {
                offset: u64::from(y) * u64::from(stride) + u64::from(x) * 4,
                bytes_per_row: Some(stride),
                rows_per_image: None,
            },
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        );
    }

    /// Compiles a render pipeline, and counts it.
    pub fn pipeline(
        &self,
        descriptor: &wgpu::RenderPipelineDescriptor<'_>,
    ) -> wgpu::RenderPipeline {
        self.compiled.fetch_add(1, Ordering::Relaxed);
        self.device.create_render_pipeline(descriptor)
    }

    /// Compiles WGSL.
    pub fn shader(&self, label: &str, source: &str) -> wgpu::ShaderModule {
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some(label),
            source: wgpu::ShaderSource::Wgsl(source.into()),
        })
    }
}

/// wgpu writes its causes as an indented tree.
pub(super) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
