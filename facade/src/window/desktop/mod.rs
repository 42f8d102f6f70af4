//! Playing in a desktop's window.

mod mouse;
mod open;
mod screen;

use std::cell::RefCell;
use std::time::{Duration, Instant};

use playhouse_components::{Error, Result};
use playhouse_kernel::Kernel;
use playhouse_math::{Vec2, vec2};
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, Ime, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::platform::run_on_demand::EventLoopExtRunOnDemand;
use winit::window::WindowId;

use super::events::Translator;
use super::no_display;
use super::pace::Pace;
use crate::draw::{Drawing, FrameTime};
use crate::settings::{self, Settings};
use crate::{Clock, InputEvent};
use mouse::MotionFilter;
use open::OpenWindow;

thread_local! {
    /// A process gets one event loop in its life, so it is kept for the next `run`.
    static EVENT_LOOP: RefCell<Option<EventLoop<()>>> = const { RefCell::new(None) };
}

pub(crate) fn run(kernel: &mut Kernel, title: &str) -> Result {
    // winit panics off the main thread, and when a library of the window system is missing.
    let create = || Error::catch(|| Ok(EventLoop::new()?)).map_err(no_display);
    let mut event_loop = EVENT_LOOP.take().map_or_else(create, Ok)?;
    let mut app = App {
        kernel,
        title,
        open: None,
        translator: Translator::default(),
        motion: MotionFilter::default(),
        pace: Pace::new(Clock::now(), Pace::USUAL_RATE),
        simulated: Duration::ZERO,
        outcome: Ok(()),
    };
    Drawing::of_mut(app.kernel).in_window = true;
    let ended = event_loop.run_app_on_demand(&mut app);
    Drawing::of_mut(app.kernel).in_window = false;
    EVENT_LOOP.set(Some(event_loop));
    // The game may leave the process without dropping the engine.
    if let Err(error) = settings::flush(app.kernel) {
        app.kernel.report(&error);
    }
    app.outcome.and(ended.map_err(no_display))
}

struct App<'a> {
    kernel: &'a mut Kernel,
    title: &'a str,
    open: Option<OpenWindow>,
    translator: Translator,
    motion: MotionFilter,
    pace: Pace,
    /// How long the latest frame took before it was drawn.
    simulated: Duration,
    outcome: Result,
}

impl App<'_> {
    /// Opens a window, in the place of any that there is.
    fn open_window(&mut self, event_loop: &ActiveEventLoop) {
        let position = self.open.as_ref().and_then(|open| open.window.outer_position().ok());
        if self.close_window() {
            // The old window will not tell of the keys that come up.
            self.translator.let_go(self.kernel);
            self.kernel.send(InputEvent::FocusGained);
        }
        match OpenWindow::new(event_loop, self.kernel, self.title, position) {
            Ok(open) => self.open = Some(open),
            Err(error) => {
                self.outcome = Err(error);
                event_loop.exit();
            }
        }
    }

    /// Says whether there was a window.
    fn close_window(&mut self) -> bool {
        self.open.take().map(|open| open.close(self.kernel)).is_some()
    }

    fn stop(&mut self, event_loop: &ActiveEventLoop) {
        self.close_window();
        event_loop.exit();
    }

    fn look(&mut self, motion: Vec2) {
        if motion != Vec2::zeros() {
            self.kernel.send(InputEvent::Look(motion));
        }
    }

    fn frame(&mut self, event_loop: &ActiveEventLoop, now: Instant) {
        let overdue = self.motion.overdue(now);
        self.look(overdue);
        if let Err(error) = self.kernel.poll() {
            self.kernel.report(&error);
        }
        if self.kernel.take_quit() {
            return self.stop(event_loop);
        }
        if self.open.as_ref().is_some_and(|open| open.is_outdated(self.kernel)) {
            self.open_window(event_loop);
        }
        let (kernel, Some(open)) = (&mut *self.kernel, &mut self.open) else { return };
        self.translator.release_stuck(kernel);
        open.follow(kernel);
        self.pace.watch_monitor(&open.window, now);
        let hidden = open.occluded || Drawing::of(kernel).viewport().is_empty();
        if self.pace.plan(Settings::of(kernel), hidden, kernel.next_frame_due(), now) {
            open.window.request_redraw();
        }
        self.simulated = Clock::now() - now;
    }

    fn redraw(&mut self) {
        let (start, Some(open)) = (Clock::now(), &mut self.open) else { return };
        if let Err(error) = open.redraw(self.kernel) {
            self.kernel.report(&error);
        }
        // A compositor may hold back a window that nobody sees for as long as it likes.
        if !open.occluded {
            let most = self.pace.most_pictures(Settings::of(self.kernel));
            let output = &mut Drawing::of_mut(self.kernel).output;
            let time = if output.presents() { FrameTime::AtMost } else { FrameTime::Exact };
            output.note_frame(time(Clock::now() - start + self.simulated), most);
        }
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.open.is_none() {
            self.open_window(event_loop);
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
            WindowEvent::Occluded(occluded) => open.occluded = occluded,
            WindowEvent::Ime(Ime::Enabled) => open.place_candidates(),
            WindowEvent::RedrawRequested => self.redraw(),
            _ => {}
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta: (x, y) } = event
            && let Some(open) = self.open.as_ref().filter(|open| open.captured)
        {
            let motion = self.motion.report(vec2(x as f32, y as f32), open.monitor, Clock::now());
            self.look(motion);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let now = Clock::now();
        if self.open.is_some() && now >= self.pace.next_frame {
            self.frame(event_loop, now);
        }
        // Wine gathers input only in a wait, and winit skips one that is overdue. A picture that is
        // to be drawn ends this one at once.
        let soonest = if cfg!(windows) { Clock::now() + Duration::from_millis(1) } else { now };
        event_loop.set_control_flow(ControlFlow::WaitUntil(self.pace.next_frame.max(soonest)));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // With Cmd-Q or the Dock's Quit, macOS ends the process after this, and `run` never returns.
        if self.close_window()
            && cfg!(target_os = "macos")
            && let Err(error) = settings::close(self.kernel)
        {
            self.kernel.report(&error);
        }
    }
}
