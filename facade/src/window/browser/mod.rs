//! Playing on a page, a frame for each that the browser shows. A hidden tab gets none.

mod canvas;

use std::time::Duration;

use playhouse_components::Result;
use playhouse_kernel::{Instant, Kernel};
use playhouse_math::vec2;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::WindowId;

use super::events::Translator;
use super::no_display;
use super::pace::Pace;
use crate::browser::{self, screen};
use crate::draw::{Drawing, FrameTime};
use crate::settings::{self, Settings, SettingsExt};
use crate::{Clock, GameExt, InputEvent, Key};
use canvas::Canvas;

/// The browser's frames are a little uneven, and one that is this early still counts under a cap.
const SLACK: Duration = Duration::from_millis(2);
/// How many frames of a paced clock may run for one picture.
const MOST_FRAMES: usize = 8;

pub(crate) fn run(kernel: &mut Kernel, title: &str) -> Result {
    let event_loop = EventLoop::new().map_err(no_display)?;
    Drawing::of_mut(kernel).in_window = true;
    let (translator, pace) = (Translator::default(), Pace::new(Clock::now(), f64::INFINITY));
    let drawn_at = Clock::now();
    let mut app = App { kernel, title, canvas: None, translator, pace, drawn_at, captured: false };
    // This leaves `main` by an exception that the page expects, with all that is borrowed in place.
    event_loop.run_app(&mut app).map_err(no_display)
}

struct App<'a> {
    kernel: &'a mut Kernel,
    title: &'a str,
    canvas: Option<Canvas>,
    translator: Translator,
    pace: Pace,
    /// When the frame of the latest picture began.
    drawn_at: Instant,
    captured: bool,
}

impl App<'_> {
    /// Makes a canvas, in the place of any that there is.
    fn open_canvas(&mut self, event_loop: &ActiveEventLoop) -> Result {
        if self.canvas.take().is_some() {
            // The old one will not tell of the keys that come up.
            self.translator.let_go(self.kernel);
            self.kernel.send(InputEvent::FocusGained);
        }
        self.canvas = Some(Canvas::new(event_loop, self.kernel, self.title)?);
        Ok(())
    }

    /// Runs the frames that are due, and draws. An error here ends the game.
    fn animate(&mut self, event_loop: &ActiveEventLoop) -> Result {
        let Some(canvas) = &mut self.canvas else { return Ok(()) };
        canvas.window.request_redraw();
        if !canvas.is_ready(self.kernel)? {
            return Ok(());
        }
        if canvas.is_abandoned(self.kernel) {
            return self.open_canvas(event_loop);
        }
        let (now, mut draws) = (Clock::now(), false);
        let frames = if self.kernel.next_frame_due().is_some() { MOST_FRAMES } else { 1 };
        for _ in 0..frames {
            if now + SLACK < self.pace.next_frame {
                break;
            }
            if let Err(error) = self.kernel.poll() {
                self.kernel.report(&error);
            }
            if self.kernel.take_quit() {
                event_loop.exit();
                settings::close(self.kernel)?;
                browser::end();
                return Ok(());
            }
            self.translator.release_stuck(self.kernel);
            let due = self.kernel.next_frame_due();
            draws |= self.pace.plan(Settings::of(self.kernel), false, due, now);
        }
        if draws {
            if let Err(error) = canvas.redraw(self.kernel) {
                self.kernel.report(&error);
            }
            self.note_frame(now);
        }
        self.follow_page();
        Ok(())
    }

    /// WebGPU takes a picture at once, and the browser then holds the next frame back.
    fn note_frame(&mut self, began: Instant) {
        let since_last = began - std::mem::replace(&mut self.drawn_at, began);
        let output = &mut Drawing::of_mut(self.kernel).output;
        let time = match output.presents() {
            true => FrameTime::AtMost(since_last),
            false => FrameTime::Exact(Clock::now() - began),
        };
        output.note_frame(time, Pace::USUAL_RATE);
    }

    /// Tells the page what the game wants, and the game what the browser has done by itself.
    fn follow_page(&mut self) {
        let kernel = &mut *self.kernel;
        if screen::take_escape() {
            kernel.send(InputEvent::Press(Key::Escape.into()));
            kernel.send(InputEvent::Release(Key::Escape.into()));
        }
        if screen::has_left_fullscreen()
            && let Err(error) = kernel.world_mut().change_settings(|it| it.fullscreen = false)
        {
            kernel.report(&error);
        }
        screen::set_fullscreen(Settings::of(kernel).fullscreen);
        let wanted = kernel.world().input().is_cursor_captured() && !kernel.is_frozen();
        self.captured = screen::hold_pointer(wanted);
    }
}

fn stop_if_failed(event_loop: &ActiveEventLoop, outcome: Result) {
    if let Err(error) = outcome {
        event_loop.exit();
        browser::fail(&error.to_string());
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.canvas.is_none() {
            stop_if_failed(event_loop, self.open_canvas(event_loop));
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        let Some(canvas) = self.canvas.as_mut().filter(|it| it.window.id() == id) else { return };
        match event {
            _ if event_loop.exiting() => {}
            WindowEvent::RedrawRequested => stop_if_failed(event_loop, self.animate(event_loop)),
            WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. } => {
                canvas.fit(self.kernel)
            }
            WindowEvent::CursorMoved { .. } if self.captured => {}
            event => {
                let viewport = canvas.on_page(Drawing::of(self.kernel).viewport());
                self.translator.translate(&event, viewport, self.kernel);
            }
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta: (x, y) } = event
            && self.captured
        {
            self.kernel.send(InputEvent::Look(vec2(x as f32, y as f32)));
        }
    }
}
