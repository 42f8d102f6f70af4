//! Playing in a window.

mod events;
mod keys;
mod screen;

use std::cell::RefCell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use playhouse_components::{Error, Result};
use playhouse_kernel::Kernel;
use playhouse_math::vec2;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::platform::run_on_demand::EventLoopExtRunOnDemand;
use winit::window::{CursorGrabMode, Window, WindowId};

use crate::draw::{self, Drawing};
use crate::{Clock, EngineError, GameExt, InputEvent};
use events::Translator;
use screen::Screen;

thread_local! {
    /// A process gets one event loop in its life, so it is kept for the next `run`.
    static EVENT_LOOP: RefCell<Option<EventLoop<()>>> = const { RefCell::new(None) };
}

fn no_display(cause: impl ToString) -> Error {
    let cause = cause.to_string();
    // The window system's errors begin with the place in its source that raised them.
    let reason = cause.strip_prefix("os error at ").and_then(|rest| rest.split_once(": "));
    EngineError::no_display(reason.map_or(&*cause, |parts| parts.1)).into()
}

pub(crate) fn run(kernel: &mut Kernel, title: &str) -> Result {
    // winit panics off the main thread, and when a library of the window system is missing.
    let create = || Error::catch(|| Ok(EventLoop::new()?)).map_err(no_display);
    let mut event_loop = EVENT_LOOP.take().map_or_else(create, Ok)?;
    let mut app = App {
        synced: None,
        kernel,
        title,
        open: None,
        translator: Translator::default(),
        next_frame: Clock::now(),
        outcome: Ok(()),
    };
    Drawing::of_mut(app.kernel).in_window = true;
    let ended = event_loop.run_app_on_demand(&mut app);
    Drawing::of_mut(app.kernel).in_window = false;
    EVENT_LOOP.set(Some(event_loop));
    app.outcome.and(ended.map_err(no_display))
}

struct OpenWindow {
    window: Arc<Window>,
    screen: Screen,
    /// The least time between frames, where presenting does not wait for the monitor.
    interval: Duration,
    focused: bool,
    captured: bool,
}

impl OpenWindow {
    fn new(event_loop: &ActiveEventLoop, kernel: &mut Kernel, title: &str) -> Result<Self> {
        let size = kernel.world().view().size();
        let attributes = Window::default_attributes()
            .with_title(title)
            .with_inner_size(LogicalSize::new(size.x, size.y));
        let window = Arc::new(event_loop.create_window(attributes).map_err(no_display)?);
        let screen = Screen::new(&window, &mut Drawing::of_mut(kernel).output)?;
        let millihertz =
            window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
        let rate = f64::from(millihertz.filter(|&rate| rate >= 20_000).unwrap_or(60_000)) / 1e3;
        // A little fast, so that where presenting does wait, it alone sets the pace.
        let interval = Duration::from_secs_f64(0.97 / rate);
        let open = Self { window, screen, interval, focused: true, captured: false };
        open.fit(kernel);
        Ok(open)
    }

    fn fit(&self, kernel: &mut Kernel) {
        let size = self.window.inner_size();
        Drawing::of_mut(kernel).resize(size.width, size.height, self.window.scale_factor() as f32);
    }

    fn capture(&mut self, wanted: bool) {
        if wanted == self.captured {
            return;
        }
        // Each platform has one of the two ways. A window that is not on screen yet refuses both,
        // and is asked again next frame.
        let modes: &[_] = if wanted {
            &[CursorGrabMode::Locked, CursorGrabMode::Confined]
        } else {
            &[CursorGrabMode::None]
        };
        if modes.iter().any(|&mode| self.window.set_cursor_grab(mode).is_ok()) || !wanted {
            self.captured = wanted;
            self.window.set_cursor_visible(!wanted);
        }
    }
}

struct App<'a> {
    kernel: &'a mut Kernel,
    title: &'a str,
    open: Option<OpenWindow>,
    translator: Translator,
    /// The count of loads when the game's keys last agreed with the real ones.
    synced: Option<u64>,
    next_frame: Instant,
    outcome: Result,
}

impl App<'_> {
    fn stop(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(open) = self.open.take() {
            open.screen.close(&mut Drawing::of_mut(self.kernel).output);
        }
        event_loop.exit();
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.open.is_none() {
            match OpenWindow::new(event_loop, self.kernel, self.title) {
                Ok(open) => self.open = Some(open),
                Err(error) => {
                    self.outcome = Err(error);
                    event_loop.exit();
                }
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        let Some(open) = self.open.as_mut().filter(|open| open.window.id() == id) else { return };
        if !(open.captured && matches!(event, WindowEvent::CursorMoved { .. })) {
            self.translator.translate(&event, Drawing::of(self.kernel).viewport(), self.kernel);
        }
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.stop(event_loop),
            WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. } => {
                open.fit(self.kernel)
            }
            WindowEvent::Focused(focused) => open.focused = focused,
            WindowEvent::RedrawRequested => {
                let drawn = draw::draw(self.kernel);
                open.window.pre_present_notify();
                let shown = open.screen.present(&mut Drawing::of_mut(self.kernel).output);
                if let Err(error) = drawn.and(shown) {
                    self.kernel.report(&error);
                }
            }
            _ => {}
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta: (x, y) } = event
            && self.open.as_ref().is_some_and(|open| open.captured)
        {
            self.kernel.send(InputEvent::Look(vec2(x as f32, y as f32)));
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(open) = &mut self.open else { return };
        let (kernel, now) = (&mut *self.kernel, Clock::now());
        if now >= self.next_frame {
            if let Err(error) = kernel.poll() {
                kernel.report(&error);
            }
            let synced = (!kernel.is_replaying()).then_some(kernel.games_loaded());
            if std::mem::replace(&mut self.synced, synced) != synced && synced.is_some() {
                self.translator.release_stuck(kernel);
            }
            let wanted = kernel.world().input().is_cursor_captured() && !kernel.is_frozen();
            open.capture(wanted && open.focused);
            open.window.request_redraw();
            self.next_frame =
                kernel.next_frame_due().unwrap_or((self.next_frame + open.interval).max(now));
            if kernel.take_quit() {
                return self.stop(event_loop);
            }
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(self.next_frame));
    }
}
