//! The page's canvas, and getting a drawn frame onto it.

use std::sync::Arc;
#[cfg(feature = "gpu")]
use std::task::{Context, Poll, Waker};

use playhouse_components::Result;
use playhouse_kernel::Kernel;
use playhouse_render::Viewport;
#[cfg(feature = "gpu")]
use playhouse_render::{GpuBackend, RenderError};
use winit::event_loop::ActiveEventLoop;
use winit::platform::web::{WindowAttributesExtWebSys, WindowExtWebSys};
use winit::window::Window;

use crate::browser::screen;
use crate::draw::{self, Drawing};
use crate::window::no_display;

/// The cpu draws no more pixels than this on a page's one thread, and the browser stretches them.
const MOST_COPIED_PIXELS: f32 = 1280.0 * 720.0;

#[cfg_attr(not(feature = "gpu"), expect(dead_code, reason = "only a gpu shows its own frames"))]
enum Screen {
    #[cfg(feature = "gpu")]
    Opening(std::pin::Pin<Box<dyn Future<Output = Result<GpuBackend, RenderError>>>>),
    /// The back end shows its own frames.
    Direct,
    /// The pixels are copied to the canvas.
    Copied,
}

pub(super) struct Canvas {
    pub window: Arc<Window>,
    screen: Screen,
    has_drawn: bool,
}

impl Canvas {
    pub fn new(event_loop: &ActiveEventLoop, kernel: &mut Kernel, title: &str) -> Result<Self> {
        // The page decides which keys the browser keeps.
        let attributes = Window::default_attributes().with_title(title).with_prevent_default(false);
        let window = Arc::new(event_loop.create_window(attributes).map_err(no_display)?);
        let element = window.canvas().ok_or_else(|| no_display("there is no canvas"))?;
        screen::attach(&element, title);
        window.request_redraw();
        let mut canvas = Self { window, screen: Screen::Copied, has_drawn: false };
        #[cfg(feature = "gpu")]
        if Drawing::of_mut(kernel).output.make_way_for_gpu() {
            let opening = GpuBackend::for_window_async(canvas.window.clone());
            canvas.screen = Screen::Opening(Box::pin(opening));
        }
        canvas.fit(kernel);
        Ok(canvas)
    }

    /// Whether there is a back end yet. It is asked for each of the browser's frames.
    pub fn is_ready(&mut self, kernel: &mut Kernel) -> Result<bool> {
        #[cfg(feature = "gpu")]
        if let Screen::Opening(opening) = &mut self.screen {
            let Poll::Ready(opened) =
                opening.as_mut().poll(&mut Context::from_waker(Waker::noop()))
            else {
                return Ok(false);
            };
            let output = &mut Drawing::of_mut(kernel).output;
            output.adopt(opened)?;
            self.screen = if output.presents() { Screen::Direct } else { Screen::Copied };
            self.fit(kernel);
        }
        if matches!(self.screen, Screen::Copied) {
            Drawing::of_mut(kernel).output.renderer()?;
        }
        Ok(true)
    }

    /// Whether the back end that showed its own frames has been given up. Its canvas serves no other.
    pub fn is_abandoned(&self, kernel: &Kernel) -> bool {
        matches!(self.screen, Screen::Direct) && !Drawing::of(kernel).output.presents()
    }

    /// Has pictures drawn for the size that the canvas has on the page.
    pub fn fit(&self, kernel: &mut Kernel) {
        let size = self.window.inner_size().cast::<f32>();
        let share = match self.screen {
            Screen::Copied => (MOST_COPIED_PIXELS / (size.width * size.height)).sqrt().min(1.0),
            _ => 1.0,
        };
        let [width, height] = [size.width, size.height].map(|side| (side * share).round() as u32);
        draw::resize(kernel, width, height, self.window.scale_factor() as f32 * share);
    }

    /// A picture's viewport as it lies on the page, in the pixels that events count.
    pub fn on_page(&self, drawn: Viewport) -> Viewport {
        let size = self.window.inner_size();
        Viewport::new(drawn.logical_size(), size.width, size.height)
            .with_pixel_ratio(self.window.scale_factor() as f32)
    }

    /// Draws the game and shows it.
    pub fn redraw(&mut self, kernel: &mut Kernel) -> Result {
        let drawn = draw::draw(kernel);
        let renderer = Drawing::of_mut(kernel).output.renderer()?;
        let viewport = renderer.viewport();
        if matches!(self.screen, Screen::Copied) && !renderer.pixels()?.is_empty() {
            screen::show_pixels(renderer.pixels()?, viewport.width(), viewport.height());
        }
        if !std::mem::replace(&mut self.has_drawn, true) {
            screen::reveal(renderer.backend_name());
        }
        drawn
    }
}
