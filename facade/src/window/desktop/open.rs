//! An open window, kept as the settings and the game want it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use playhouse_components::{Context, Result};
use playhouse_kernel::Kernel;
use playhouse_math::{Rect, Vec2, vec2};
use playhouse_render::Image;
use winit::dpi::{LogicalSize, PhysicalPosition, PhysicalSize};
use winit::event_loop::ActiveEventLoop;
use winit::window::{Fullscreen, Icon, Window, WindowAttributes};

use super::mouse;
use super::screen::Screen;
use crate::GameExt;
use crate::draw::{self, Drawing};
use crate::settings::Settings;
use crate::window::no_display;

/// The settings that are the window system's to carry out.
#[derive(Clone, Debug, PartialEq)]
struct Look {
    fullscreen: bool,
    size: LogicalSize<f32>,
    icon: Option<String>,
    app_id: Option<String>,
}

impl Look {
    fn wanted(kernel: &Kernel) -> Self {
        let Settings { fullscreen, window_size, icon, app_id, .. } = Settings::of(kernel);
        let field = Drawing::of(kernel).field();
        let size = window_size.map_or([field.x, field.y], |size| size.map(|side| side as f32));
        Self {
            fullscreen: *fullscreen,
            size: size.into(),
            icon: icon.clone(),
            app_id: app_id.clone(),
        }
    }

    fn fullscreen(&self) -> Option<Fullscreen> {
        self.fullscreen.then_some(Fullscreen::Borderless(None))
    }
}

pub(super) struct OpenWindow {
    pub window: Arc<Window>,
    screen: Screen,
    look: Look,
    /// Whether a new size waits for the window to leave fullscreen.
    size_waits: bool,
    vsync: Arc<AtomicBool>,
    /// Where the input method has been told that the text field is, in pixels.
    text_field: Option<Rect>,
    /// The size of the monitor in pixels, as of the latest capture.
    pub monitor: Vec2,
    pub focused: bool,
    pub occluded: bool,
    pub captured: bool,
}

impl OpenWindow {
    pub fn new(
        event_loop: &ActiveEventLoop,
        kernel: &mut Kernel,
        title: &str,
        position: Option<PhysicalPosition<i32>>,
    ) -> Result<Self> {
        let look = Look::wanted(kernel);
        let mut attributes = Window::default_attributes()
            .with_title(title)
            .with_inner_size(look.size)
            .with_fullscreen(look.fullscreen())
            .with_window_icon(icon(kernel, &look));
        attributes.position = position.map(Into::into);
        let attributes = with_app_id(attributes, look.app_id.as_deref());
        let window = Arc::new(event_loop.create_window(attributes).map_err(no_display)?);

        // On Wayland this holds the next redraw back until the compositor has shown this picture.
        // If no picture followed it, no redraw would ever come.
        let vsync = Arc::new(AtomicBool::new(Settings::of(kernel).vsync));
        let (notified, waits) = (window.clone(), vsync.clone());
        let before_presenting = move || {
            if waits.load(Ordering::Relaxed) {
                notified.pre_present_notify();
            }
        };
        let screen = Screen::new(&window, &mut Drawing::of_mut(kernel).output, before_presenting)?;
        let mut open = Self {
            window,
            screen,
            look,
            size_waits: false,
            vsync,
            text_field: None,
            monitor: Vec2::zeros(),
            focused: true,
            occluded: false,
            captured: false,
        };
        open.fit(kernel);
        Ok(open)
    }

    /// Has pictures drawn at the window's size.
    pub fn fit(&mut self, kernel: &mut Kernel) {
        if !self.look.fullscreen && std::mem::take(&mut self.size_waits) {
            _ = self.window.request_inner_size(self.look.size);
        }
        let size = self.window.inner_size();
        draw::resize(kernel, size.width, size.height, self.window.scale_factor() as f32);
    }

    /// Whether another window must take this one's place. An app id is fixed when a window is made,
    /// and some systems let nothing else draw in a window that a gpu has had.
    pub fn is_outdated(&self, kernel: &Kernel) -> bool {
        self.look.app_id != Settings::of(kernel).app_id
            || self.screen.is_abandoned(&Drawing::of(kernel).output)
    }

    /// Carries out what the latest frame changed.
    pub fn follow(&mut self, kernel: &mut Kernel) {
        self.follow_settings(kernel);
        let input = kernel.world().input();
        let wanted = input.is_cursor_captured() && !kernel.is_frozen() && self.focused;
        // A window that refuses is asked again in the next frame.
        if wanted != self.captured {
            self.captured = mouse::capture(&self.window, wanted);
            let size =
                self.window.current_monitor().map_or(self.window.inner_size(), |it| it.size());
            self.monitor = vec2(size.width as f32, size.height as f32);
        }
        let viewport = Drawing::of(kernel).viewport();
        let in_pixels = |it: Rect| {
            Rect::from_corners(viewport.to_device(it.min()), viewport.to_device(it.max()))
        };
        self.follow_text_field(input.text_input().map(in_pixels));
    }

    fn follow_settings(&mut self, kernel: &mut Kernel) {
        self.vsync.store(Settings::of(kernel).vsync, Ordering::Relaxed);
        let old = std::mem::replace(&mut self.look, Look::wanted(kernel));
        if self.look.icon != old.icon {
            self.window.set_window_icon(icon(kernel, &self.look));
        }
        if self.look.fullscreen != old.fullscreen {
            self.window.set_fullscreen(self.look.fullscreen());
        }
        if self.look.size != old.size {
            self.size_waits = self.look.fullscreen || old.fullscreen;
            if !self.size_waits {
                self.window.set_maximized(false);
                // Where the size changes at once, no event says so.
                if self.window.request_inner_size(self.look.size).is_some() {
                    self.fit(kernel);
                }
            }
        }
    }

    fn follow_text_field(&mut self, field: Option<Rect>) {
        let old = std::mem::replace(&mut self.text_field, field);
        if field.is_some() != old.is_some() {
            self.window.set_ime_allowed(field.is_some());
        }
        if field != old {
            self.place_candidates();
        }
    }

    /// Tells the input method where the text field is.
    pub fn place_candidates(&self) {
        if let Some(Rect { x, y, width, height }) = self.text_field {
            let size = PhysicalSize::new(width, height);
            self.window.set_ime_cursor_area(PhysicalPosition::new(x, y), size);
        }
    }

    /// Draws the game and shows it.
    pub fn redraw(&mut self, kernel: &mut Kernel) -> Result {
        let drawn = draw::draw(kernel);
        drawn.and(self.screen.present(&mut Drawing::of_mut(kernel).output))
    }

    pub fn close(self, kernel: &mut Kernel) {
        Drawing::of_mut(kernel).output.stop_presenting();
    }
}

/// The icon, if there is one and it loads. A window is worth having without it.
fn icon(kernel: &mut Kernel, look: &Look) -> Option<Icon> {
    const LARGEST_SIDE: u32 = 256;
    let path = look.icon.as_ref()?;
    let load = || -> Result<Icon> {
        let mut image = kernel.world().assets().load::<Image>(path)?;
        let longer = image.width().max(image.height());
        if longer > LARGEST_SIDE {
            let shrunk = |side: u32| (side * LARGEST_SIDE / longer).max(1);
            image = image.resized(shrunk(image.width()), shrunk(image.height()))?;
        }
        let rgba = image.pixels().rgba().as_flattened().to_vec();
        Ok(Icon::from_rgba(rgba, image.width(), image.height())?)
    };
    load().context("the window has no icon").inspect_err(|error| kernel.report(error)).ok()
}

#[cfg(all(unix, not(any(target_vendor = "apple", target_os = "android"))))]
fn with_app_id(attributes: WindowAttributes, app_id: Option<&str>) -> WindowAttributes {
    use winit::platform::x11::WindowAttributesExtX11;

    let program = || Some(std::env::current_exe().ok()?.file_stem()?.to_str()?.to_owned());
    match app_id.map(str::to_owned).or_else(program) {
        // Wayland takes its app id from the same attribute.
        Some(id) => attributes.with_name(&id, &id),
        None => attributes,
    }
}

/// Elsewhere a program is known by its file or its bundle.
#[cfg(not(all(unix, not(any(target_vendor = "apple", target_os = "android")))))]
fn with_app_id(attributes: WindowAttributes, _: Option<&str>) -> WindowAttributes {
    attributes
}
