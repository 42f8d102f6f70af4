//! Playing in a window.

mod events;
mod screen;

use std::cell::RefCell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use playhouse_components::{Error, Result};
use playhouse_math::vec2;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::platform::run_on_demand::EventLoopExtRunOnDemand;
use winit::window::{CursorGrabMode, Window, WindowId};

use crate::time::now;
use crate::{Engine, EngineError, GameExt, InputEvent};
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
    EngineError::NoDisplay { cause: reason.map_or(&*cause, |parts| parts.1).to_owned() }.into()
}

pub(crate) fn run(engine: &mut Engine) -> Result {
    // winit panics off the main thread, and when a library of the window system is missing.
    let create = || Error::catch(|| Ok(EventLoop::new()?)).map_err(no_display);
    let mut event_loop = EVENT_LOOP.take().map_or_else(create, Ok)?;
    let mut app = App {
        synced: None,
        engine,
        open: None,
        translator: Translator::default(),
        next_frame: now(),
        outcome: Ok(()),
    };
    let ended = event_loop.run_app_on_demand(&mut app);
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
    fn new(event_loop: &ActiveEventLoop, engine: &mut Engine) -> Result<Self> {
        let size = engine.world.view().size();
        let attributes = Window::default_attributes()
            .with_title(&engine.title)
            .with_inner_size(LogicalSize::new(size.x, size.y));
        let window = Arc::new(event_loop.create_window(attributes).map_err(no_display)?);
        let screen = Screen::new(&window, &mut engine.painter)?;
        let millihertz =
            window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
        let rate = f64::from(millihertz.filter(|&rate| rate >= 20_000).unwrap_or(60_000)) / 1e3;
        // A little fast, so that where presenting does wait, it alone sets the pace.
        let interval = Duration::from_secs_f64(0.97 / rate);
        let open = Self { window, screen, interval, focused: true, captured: false };
        open.fit(engine);
        Ok(open)
    }

    fn fit(&self, engine: &mut Engine) {
        let size = self.window.inner_size();
        engine.painter.resize(size.width, size.height, self.window.scale_factor() as f32);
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
    engine: &'a mut Engine,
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
            open.screen.close(&mut self.engine.painter);
        }
        event_loop.exit();
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.open.is_none() {
            match OpenWindow::new(event_loop, self.engine) {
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
            self.translator.translate(&event, self.engine);
        }
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.stop(event_loop),
            WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. } => {
                open.fit(self.engine)
            }
            WindowEvent::Focused(focused) => open.focused = focused,
            WindowEvent::RedrawRequested => {
                let drawn = self.engine.draw();
                open.window.pre_present_notify();
                let shown = open.screen.present(&mut self.engine.painter);
                if let Err(error) = drawn.and(shown) {
                    self.engine.notices.report(&error);
                }
            }
            _ => {}
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta: (x, y) } = event
            && self.open.as_ref().is_some_and(|open| open.captured)
        {
            self.engine.send(InputEvent::Look(vec2(x as f32, y as f32)));
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(open) = &mut self.open else { return };
        let (engine, now) = (&mut *self.engine, now());
        if now >= self.next_frame {
            if let Some(Err(error)) = engine.poll() {
                engine.notices.report(&error);
            }
            let synced = (!engine.is_replaying()).then_some(engine.loads_done);
            if std::mem::replace(&mut self.synced, synced) != synced && synced.is_some() {
                self.translator.release_stuck(engine);
            }
            let wanted = engine.world.input().is_cursor_captured() && !engine.inspector.is_frozen();
            open.capture(wanted && open.focused);
            open.window.request_redraw();
            self.next_frame =
                engine.clock.due().unwrap_or((self.next_frame + open.interval).max(now));
            if engine.take_quit() {
                return self.stop(event_loop);
            }
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(self.next_frame));
    }
}
