//! Chooses and starts a back end.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Renderer;
use crate::cpu::CpuBackend;
use crate::{Backend, RenderError, Viewport};

/// Which of the built-in back ends draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BackendChoice {
    /// What the `PLAYHOUSE_BACKEND` environment variable names, if it is set. Otherwise gpu where
    /// there is a hardware adapter, and cpu where there is none.
    #[default]
    Auto,
    /// wgpu, on Vulkan, Metal, Direct3D 12 or WebGPU.
    Gpu,
    /// The built-in rasteriser, which needs no driver and gives the same bytes on every run.
    Cpu,
}

impl FromStr for BackendChoice {
    type Err = RenderError;

    /// Reads `auto`, `gpu` or `cpu`, in either case.
    fn from_str(name: &str) -> Result<Self, RenderError> {
        match name.trim().to_ascii_lowercase().as_str() {
            "auto" => Ok(Self::Auto),
            "gpu" => Ok(Self::Gpu),
            "cpu" => Ok(Self::Cpu),
            _ => Err(RenderError::UnknownBackend { name: name.into() }),
        }
    }
}

impl BackendChoice {
    /// The same choice, unless it is `Auto` and `PLAYHOUSE_BACKEND` names a back end.
    ///
    /// # Errors
    /// When the variable is needed and names no back end.
    pub fn or_from_env(self) -> Result<Self, RenderError> {
        match std::env::var_os("PLAYHOUSE_BACKEND") {
            Some(name) if self == Self::Auto && !name.is_empty() => name.to_string_lossy().parse(),
            _ => Ok(self),
        }
    }
}

/// How the edges of triangles are smoothed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Antialiasing {
    /// Not at all: one sample in each pixel.
    Off,
    /// Four samples of coverage in each pixel.
    #[default]
    Msaa4,
}

impl Antialiasing {
    /// Off for 0 or 1 samples, and multisampling for more.
    pub fn from_samples(samples: u32) -> Self {
        if samples > 1 { Self::Msaa4 } else { Self::Off }
    }

    /// The number of samples in each pixel.
    pub fn samples(self) -> u32 {
        match self {
            Self::Off => 1,
            Self::Msaa4 => 4,
        }
    }
}

/// The options of a [`Renderer`]; see [`Renderer::builder`].
#[derive(Debug)]
#[must_use]
pub struct RendererBuilder {
    viewport: Viewport,
    choice: BackendChoice,
    custom: Option<Box<dyn Backend>>,
    antialiasing: Antialiasing,
    shadow_size: u32,
}

impl Default for RendererBuilder {
    fn default() -> Self {
        Self {
            viewport: Viewport::unscaled(1280, 720),
            choice: BackendChoice::Auto,
            custom: None,
            antialiasing: Antialiasing::default(),
            shadow_size: 1024,
        }
    }
}

impl RendererBuilder {
    /// Sets the size of the picture in pixels, which are also its logical units. Default: 1280x720.
    pub fn size(self, width: u32, height: u32) -> Self {
        self.viewport(Viewport::unscaled(width, height))
    }

    /// Sets the size of the picture, and the letterboxed field in it that the camera fills.
    pub fn viewport(mut self, viewport: Viewport) -> Self {
        self.viewport = viewport;
        self
    }

    /// Chooses a built-in back end. Default: automatic.
    pub fn backend(mut self, choice: BackendChoice) -> Self {
        (self.choice, self.custom) = (choice, None);
        self
    }

    /// Draws with a back end that is already started.
    pub fn custom_backend(mut self, backend: impl Backend + 'static) -> Self {
        self.custom = Some(Box::new(backend));
        self
    }

    /// Sets how edges are smoothed. Default: 4x multisampling.
    pub fn antialiasing(mut self, antialiasing: Antialiasing) -> Self {
        self.antialiasing = antialiasing;
        self
    }

    /// See [`Renderer::set_shadow_size`]. Default: 1024.
    pub fn shadow_size(mut self, texels: u32) -> Self {
        self.shadow_size = texels;
        self
    }

    /// Starts the back end.
    ///
    /// # Errors
    /// When a back end that was asked for by name cannot start.
    pub fn build(self) -> Result<Renderer, RenderError> {
        let backend = match self.custom {
            Some(backend) => backend,
            None => match self.choice.or_from_env()? {
                BackendChoice::Cpu => Box::new(CpuBackend::new()),
                choice @ BackendChoice::Gpu => start_gpu(choice)?,
                choice @ BackendChoice::Auto => start_gpu(choice).unwrap_or_else(|error| {
                    log::warn!("drawing on the cpu, because {error}");
                    Box::new(CpuBackend::new())
                }),
            },
        };
        let mut renderer = Renderer::with_backend(backend, self.viewport);
        renderer.set_antialiasing(self.antialiasing);
        renderer.set_shadow_size(self.shadow_size);
        Ok(renderer)
    }
}

#[cfg(feature = "gpu")]
fn start_gpu(choice: BackendChoice) -> Result<Box<dyn Backend>, RenderError> {
    let backend = crate::gpu::GpuBackend::new()?;
    if choice == BackendChoice::Auto && backend.is_software() {
        return Err(RenderError::backend("gpu", "its only adapter is a software one"));
    }
    Ok(Box::new(backend))
}

#[cfg(not(feature = "gpu"))]
fn start_gpu(_: BackendChoice) -> Result<Box<dyn Backend>, RenderError> {
    Err(RenderError::backend("gpu", "it is not in this build; turn on the `gpu` cargo feature"))
}
