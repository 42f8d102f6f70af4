//! Choosing a back end, and starting it when it is first needed.

use playhouse_components::Result;
use playhouse_render::{Antialiasing, Backend, BackendChoice, Renderer, RendererBuilder};

/// The builder's say on the renderer.
#[derive(Default)]
pub(crate) struct OutputOptions {
    pub choice: Option<BackendChoice>,
    pub custom: Option<Box<dyn Backend>>,
    pub antialiasing: Antialiasing,
    pub shadow_size: Option<u32>,
}

/// The renderer, and what is needed to start another.
pub(crate) struct Output {
    /// `None` for a custom back end, which is never replaced.
    choice: Option<BackendChoice>,
    antialiasing: Antialiasing,
    shadow_size: Option<u32>,
    renderer: Option<Renderer>,
}

impl Output {
    pub fn new(options: OutputOptions, headless: bool) -> Result<Self> {
        let OutputOptions { choice, custom, antialiasing, shadow_size } = options;
        let mut output = Self { choice: None, antialiasing, shadow_size, renderer: None };
        if let Some(backend) = custom {
            output.renderer = Some(output.builder().custom_backend(backend).build()?);
            return Ok(output);
        }
        output.choice = Some(match choice.unwrap_or(BackendChoice::Auto).or_from_env()? {
            BackendChoice::Auto if choice.is_none() && headless => BackendChoice::Cpu,
            choice => choice,
        });
        // A forced back end must fail now if it is going to. An automatic one cannot, and waits
        // to learn whether it has a window to suit.
        if output.choice != Some(BackendChoice::Auto) {
            output.renderer()?;
        }
        Ok(output)
    }

    fn builder(&self) -> RendererBuilder {
        let builder = Renderer::builder().antialiasing(self.antialiasing);
        match self.shadow_size {
            Some(texels) => builder.shadow_size(texels),
            None => builder,
        }
    }

    pub fn renderer(&mut self) -> Result<&mut Renderer> {
        let renderer = match self.renderer.take() {
            Some(renderer) => renderer,
            None => self.builder().backend(self.choice.unwrap_or(BackendChoice::Auto)).build()?,
        };
        Ok(self.renderer.insert(renderer))
    }

    pub fn started(&self) -> Option<&Renderer> {
        self.renderer.as_ref()
    }

    /// Moves to a gpu back end that shows its frames in `window`, and says whether it did.
    #[cfg(all(feature = "window", feature = "gpu"))]
    pub fn present_to(&mut self, window: std::sync::Arc<winit::window::Window>) -> Result<bool> {
        let Some(choice) = self.choice.filter(|&choice| choice != BackendChoice::Cpu) else {
            return Ok(false);
        };
        self.renderer = None;
        let (builder, presents) = match playhouse_render::GpuBackend::for_window(window) {
            Ok(backend) if choice == BackendChoice::Auto && backend.is_software() => {
                log::info!("drawing on the cpu, which is faster than {}", backend.adapter_name());
                (self.builder().backend(BackendChoice::Cpu), false)
            }
            Ok(backend) => (self.builder().custom_backend(backend), true),
            Err(error) if choice == BackendChoice::Gpu => return Err(error.into()),
            Err(error) => {
                log::info!("drawing on the cpu, because {error}");
                (self.builder().backend(BackendChoice::Cpu), false)
            }
        };
        self.renderer = Some(builder.build()?);
        Ok(presents)
    }

    /// Lets go of the window that [`present_to`](Self::present_to) took.
    #[cfg(all(feature = "window", feature = "gpu"))]
    pub fn stop_presenting(&mut self) {
        self.renderer = None;
    }
}
