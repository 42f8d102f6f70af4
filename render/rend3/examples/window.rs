//! A Playhouse game drawn by rend3, in a winit 0.28 window that the application owns.
//!
//! Usage: `window [--png OUT | --frames N]`. Space turns the crate the other way, and Escape quits.

use std::process::ExitCode;
use std::sync::Arc;

use playhouse::prelude::*;
use playhouse_rend3::Rend3Backend;
use playhouse_rend3::raw_window_handle as old;
use raw_window_handle_05 as new;
use winit::event::{ElementState, Event, VirtualKeyCode, WindowEvent};
use winit::event_loop::EventLoop;
use winit::platform::run_return::EventLoopExtRunReturn;
use winit::window::{Window, WindowBuilder};

const USAGE: &str = "usage: window [--png OUT | --frames N]";

#[derive(Component)]
#[component(hooks)]
struct Spin(f32);

impl Hooks for Spin {
    fn tick(&mut self, me: &mut Actor, dt: f32) -> Result {
        if me.input().pressed("turn") {
            self.0 = -self.0;
        }
        me.transform_mut()?.rotate_y(self.0 * dt);
        Ok(())
    }
}

fn yard(world: &mut World) -> Result {
    world.view_mut().transform = pos(0.0, 3.0, 7.0).looking_at(vec3(0.0, 0.7, 0.0));
    let sun = Light::directional().intensity(2.5).cast_shadow();
    world.spawn((sun, pos(4.0, 6.0, 3.0).looking_at(ORIGIN)))?;
    world.spawn((Light::ambient().intensity(0.7), pos(0.0, 0.0, 0.0)))?;
    let ground = Mesh::cuboid(10.0, 0.2, 6.0).color(Color::DARK_SEA_GREEN);
    world.spawn((ground.shadows(), pos(0.0, -0.1, 0.0)))?;
    world.spawn((Mesh::cube(1.6).color(Color::PERU).shadows(), pos(0.0, 0.8, 0.0), Spin(1.0)))?;
    let ball = Mesh::sphere(0.8).color(Color::CRIMSON).roughness(0.3);
    world.spawn((ball.shadows(), pos(-2.6, 0.8, 0.0)))?;
    let glass = Mesh::capsule(0.5, 1.0).color(Color::SKY_BLUE).opacity(0.6);
    world.spawn((glass.shadows(), pos(2.6, 1.0, 0.0)))?;
    world.spawn((Text::new("Drawn by rend3").size(24.0), pos(320.0, 30.0, 0.0)))?;
    Ok(())
}

fn game(backend: Rend3Backend) -> EngineBuilder {
    Engine::builder()
        .level("yard", yard)
        .bindings(Bindings::new().action("turn", [Key::Space]))
        .size(640, 360)
        .background(Color::MIDNIGHT_BLUE)
        .shadows(true)
        .custom_backend(backend.shadow_distance(12.0))
}

fn picture(path: &str) -> Result {
    let mut engine = game(Rend3Backend::new()?).headless()?;
    engine.advance(30)?;
    Ok(engine.screenshot()?.save_png(path)?)
}

fn play(mut frames: u64) -> Result {
    if cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_none() {
        println!("There is no display, so the picture goes to rend3.png.");
        return picture("rend3.png");
    }
    let mut events = EventLoop::new();
    let window = WindowBuilder::new().with_title("Playhouse on rend3").build(&events)?;
    let size = window.inner_size();
    let backend = Rend3Backend::for_window(Arc::new(Shim(window)))?;
    let mut engine = game(backend).clock(Clock::wall()).headless()?;
    engine.resize(size.width, size.height);

    let mut outcome = Ok(());
    events.run_return(|event, _, flow| match event {
        Event::WindowEvent { event, .. } => match event {
            WindowEvent::CloseRequested => flow.set_exit(),
            WindowEvent::Resized(size) => engine.resize(size.width, size.height),
            WindowEvent::KeyboardInput { input, .. } => {
                match (input.virtual_keycode, input.state) {
                    (Some(VirtualKeyCode::Escape), _) => flow.set_exit(),
                    (Some(VirtualKeyCode::Space), ElementState::Pressed) => {
                        engine.press(Key::Space)
                    }
                    (Some(VirtualKeyCode::Space), ElementState::Released) => {
                        engine.release(Key::Space)
                    }
                    _ => {}
                }
            }
            _ => {}
        },
        Event::MainEventsCleared if frames == 0 || outcome.is_err() => flow.set_exit(),
        Event::MainEventsCleared => {
            outcome = engine.advance(1).and_then(|()| engine.draw());
            frames -= 1;
        }
        _ => {}
    });
    outcome
}

/// Gives winit 0.28's window the handle of raw-window-handle 0.4, which rend3 asks for.
struct Shim(Window);

#[allow(unsafe_code, reason = "the trait is unsafe")]
// SAFETY: Every field is copied from the handles of the window that `Shim` owns.
unsafe impl old::HasRawWindowHandle for Shim {
    fn raw_window_handle(&self) -> old::RawWindowHandle {
        let window = new::HasRawWindowHandle::raw_window_handle(&self.0);
        match (window, new::HasRawDisplayHandle::raw_display_handle(&self.0)) {
            (new::RawWindowHandle::Xlib(window), new::RawDisplayHandle::Xlib(display)) => {
                let mut handle = old::XlibHandle::empty();
                (handle.window, handle.visual_id) = (window.window, window.visual_id);
                handle.display = display.display;
                old::RawWindowHandle::Xlib(handle)
            }
            (new::RawWindowHandle::Wayland(window), new::RawDisplayHandle::Wayland(display)) => {
                let mut handle = old::WaylandHandle::empty();
                (handle.surface, handle.display) = (window.surface, display.display);
                old::RawWindowHandle::Wayland(handle)
            }
            (new::RawWindowHandle::Win32(window), _) => {
                let mut handle = old::Win32Handle::empty();
                (handle.hwnd, handle.hinstance) = (window.hwnd, window.hinstance);
                old::RawWindowHandle::Win32(handle)
            }
            (new::RawWindowHandle::AppKit(window), _) => {
                let mut handle = old::AppKitHandle::empty();
                (handle.ns_window, handle.ns_view) = (window.ns_window, window.ns_view);
                old::RawWindowHandle::AppKit(handle)
            }
            other => panic!("this example runs on desktops, not on {other:?}"),
        }
    }
}

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let outcome = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => play(u64::MAX),
        ["--png", path] => picture(path),
        ["--frames", count] => count.parse().map_err(|_| Error::msg(USAGE)).and_then(play),
        _ => Err(Error::msg(USAGE)),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
