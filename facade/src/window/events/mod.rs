//! From the window system's events to the game's.

use std::collections::BTreeSet;

use playhouse_kernel::Kernel;
use playhouse_math::vec2;
use playhouse_render::Viewport;
use winit::dpi::PhysicalPosition;
use winit::event::{
    ElementState, Force, Ime, KeyEvent, MouseButton, MouseScrollDelta, TouchPhase, WindowEvent,
};
use winit::keyboard::{ModifiersState, PhysicalKey};

use super::keys::key_at;
use crate::{Button, GameExt, InputEvent, PointerButton};

/// Points that one line of the wheel scrolls.
const LINE: f32 = 16.0;
/// Lines in one notch of the wheel.
const NOTCH: f32 = 3.0;

/// Sends the player's input to the engine, and remembers what is really held.
#[derive(Debug, Default)]
pub(super) struct Translator {
    held: BTreeSet<Button>,
    modifiers: ModifiersState,
    /// The count of loads when the game's keys last agreed with the real ones.
    synced: Option<u64>,
}

impl Translator {
    pub fn translate(&mut self, event: &WindowEvent, viewport: Viewport, kernel: &mut Kernel) {
        let logical =
            |at: PhysicalPosition<f64>| viewport.to_logical(vec2(at.x as f32, at.y as f32));
        match *event {
            // A synthetic press is a key that was down before the window had the focus.
            WindowEvent::KeyboardInput { ref event, is_synthetic: false, .. } => {
                self.key(event, kernel)
            }
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::Ime(ref ime) => match ime {
                Ime::Preedit(text, cursor) => {
                    kernel.send(InputEvent::Preedit(text.clone(), *cursor))
                }
                Ime::Commit(text) => kernel.send(InputEvent::Text(text.clone())),
                Ime::Disabled => kernel.send(InputEvent::Preedit(String::new(), None)),
                Ime::Enabled => {}
            },
            WindowEvent::MouseInput { state, button, .. } => {
                let button = match button {
                    MouseButton::Left => PointerButton::Primary,
                    MouseButton::Right => PointerButton::Secondary,
                    MouseButton::Middle => PointerButton::Middle,
                    MouseButton::Back => PointerButton::Back,
                    MouseButton::Forward => PointerButton::Forward,
                    MouseButton::Other(_) => return,
                };
                self.button(button.into(), state, kernel);
            }
            WindowEvent::CursorMoved { position, .. } => {
                kernel.send(InputEvent::PointerMoved(logical(position)))
            }
            WindowEvent::MouseWheel { delta, .. } => {
                let pixels = match delta {
                    MouseScrollDelta::LineDelta(x, y) => {
                        vec2(x, y) * NOTCH * LINE * viewport.pixel_ratio()
                    }
                    MouseScrollDelta::PixelDelta(by) => vec2(by.x as f32, by.y as f32),
                };
                kernel.send(InputEvent::Wheel(-pixels / viewport.scale()));
            }
            WindowEvent::Touch(touch) => kernel.send(match touch.phase {
                // An angle is the only sign of a pen that winit gives.
                TouchPhase::Started | TouchPhase::Moved => match touch.force {
                    Some(Force::Calibrated { altitude_angle: Some(_), .. }) => {
                        InputEvent::Pen(touch.id, logical(touch.location))
                    }
                    _ => InputEvent::Touch(touch.id, logical(touch.location)),
                },
                TouchPhase::Ended | TouchPhase::Cancelled => InputEvent::TouchEnded(touch.id),
            }),
            WindowEvent::Focused(false) => self.let_go(kernel),
            WindowEvent::Focused(true) => kernel.send(InputEvent::FocusGained),
            _ => {}
        }
    }

    /// Releases everything, as the keyboard goes elsewhere.
    pub fn let_go(&mut self, kernel: &mut Kernel) {
        *self = Self { synced: self.synced, ..Self::default() };
        kernel.send(InputEvent::FocusLost);
    }

    fn key(&mut self, event: &KeyEvent, kernel: &mut Kernel) {
        if let PhysicalKey::Code(code) = event.physical_key
            && let Some(key) = key_at(code)
        {
            if event.repeat {
                kernel.send(InputEvent::Repeat(key));
            } else {
                self.button(key.into(), event.state, kernel);
            }
        }
        let typed =
            event.text.as_deref().filter(|_| event.state.is_pressed() && !self.is_shortcut());
        if let Some(text) = typed.filter(|text| !text.contains(char::is_control)) {
            kernel.send(InputEvent::Text(text.to_owned()));
        }
    }

    /// Whether a key is now a command, such as Ctrl+S, and so types nothing.
    fn is_shortcut(&self) -> bool {
        let (control, alt) = (self.modifiers.control_key(), self.modifiers.alt_key());
        self.modifiers.super_key()
            || match (control, alt) {
                // On Windows the two together are AltGr, and on macOS Alt is Option. Both type.
                // A page may be on either.
                (true, true) => !cfg!(any(windows, target_family = "wasm")),
                (false, true) => !cfg!(any(target_os = "macos", target_family = "wasm")),
                (control, false) => control,
            }
    }

    fn button(&mut self, button: Button, state: ElementState, kernel: &mut Kernel) {
        if state.is_pressed() {
            self.held.insert(button);
            kernel.send(InputEvent::Press(button));
        } else {
            self.held.remove(&button);
            kernel.send(InputEvent::Release(button));
        }
    }

    /// Releases what a loaded game or a finished replay holds down and the player does not.
    pub fn release_stuck(&mut self, kernel: &mut Kernel) {
        let synced = (!kernel.is_replaying()).then_some(kernel.games_loaded());
        if std::mem::replace(&mut self.synced, synced) == synced || synced.is_none() {
            return;
        }
        let releases = kernel.world().input().releases();
        #[cfg(feature = "ui")]
        let releases = releases.chain(crate::ui::releases(kernel.world()));
        for event in releases.collect::<Vec<_>>() {
            if !matches!(event, InputEvent::Release(button) if self.held.contains(&button)) {
                kernel.send(event);
            }
        }
    }
}

#[cfg(test)]
#[cfg(feature = "ui")]
mod tests;
