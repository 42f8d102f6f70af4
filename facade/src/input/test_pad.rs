//! A gamepad for tests and demos to hold.

use playhouse_kernel::{Kernel, PadButton, PadEvent, PadId, PadKind, Stick};
use playhouse_math::Vec2;

use super::hub::Hub;

/// An imaginary gamepad, from [`Engine::pad`](crate::Engine::pad).
///
/// The game gets from it what it would from a real one: dead zones apply, and it is silent while
/// the window has no focus. Unlike a real one, its smallest changes count.
///
/// Each call takes effect at the start of the next frame, and one with a number that is not finite
/// is dropped.
#[derive(Debug)]
pub struct TestPad<'a> {
    kernel: &'a mut Kernel,
    pad: PadId,
}

impl<'a> TestPad<'a> {
    pub(crate) fn new(kernel: &'a mut Kernel, pad: PadId) -> Self {
        Self { kernel, pad }
    }

    /// Plugs it in as a pad of this make. Without this, its first use plugs in a generic one.
    pub fn plug_in(&mut self, kind: PadKind) -> &mut Self {
        self.send(PadEvent::Connected(kind))
    }

    /// Unplugs it.
    pub fn unplug(&mut self) -> &mut Self {
        self.send(PadEvent::Disconnected)
    }

    /// Holds a button down, or a trigger all the way in.
    pub fn press(&mut self, button: PadButton) -> &mut Self {
        self.pull(button, 1.0)
    }

    /// Lets a button or a trigger go.
    pub fn release(&mut self, button: PadButton) -> &mut Self {
        self.pull(button, 0.0)
    }

    /// Presses and releases a button within one frame.
    pub fn tap(&mut self, button: PadButton) -> &mut Self {
        self.press(button).release(button)
    }

    /// Holds a trigger part of the way in, from 0 to 1.
    pub fn pull(&mut self, trigger: PadButton, amount: f32) -> &mut Self {
        if amount.is_finite() { self.send(PadEvent::Button(trigger, amount)) } else { self }
    }

    /// Holds a stick at a tilt up to 1 long, positive to the right and up.
    pub fn tilt(&mut self, stick: Stick, tilt: Vec2) -> &mut Self {
        if tilt.norm().is_finite() { self.send(PadEvent::Stick(stick, tilt)) } else { self }
    }

    fn send(&mut self, event: PadEvent) -> &mut Self {
        Hub::inject(self.kernel, self.pad, event);
        self
    }
}
