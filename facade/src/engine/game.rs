//! Running a game, and giving it input.

use std::fmt;

use playhouse_components::{Result, World};
use playhouse_kernel::Kernel;
use playhouse_math::Vec2;

use crate::{Button, Clock, InputEvent, settings};

/// A running game: its world, levels, clock, input, assets and renderer.
///
/// Make one with [`Engine::builder`]. Then [`run`](Self::run) it in a window, or step it with
/// [`advance`](Self::advance) and look at it with [`screenshot`](Self::screenshot).
pub struct Engine {
    pub(super) kernel: Kernel,
    pub(super) title: String,
}

impl Engine {
    /// The kernel under the engine, for what a plugin can do: [`simulate`](Kernel::simulate) frames,
    /// read [`cues`](Kernel::cues), or reach a [`service`](Kernel::service).
    pub fn kernel(&self) -> &Kernel {
        &self.kernel
    }

    /// The kernel, to drive it. It must stay this engine's: swapping in one that lacks the built-in
    /// plugins makes the calls that draw panic.
    pub fn kernel_mut(&mut self) -> &mut Kernel {
        &mut self.kernel
    }

    /// The world, with the engine's services through [`GameExt`](crate::GameExt).
    pub fn world(&self) -> &World {
        self.kernel.world()
    }

    /// The world, to change it between frames.
    pub fn world_mut(&mut self) -> &mut World {
        self.kernel.world_mut()
    }

    /// Runs `frames` frames without waiting, or fewer if the game quits or a paced clock holds some back.
    ///
    /// Draw hooks run, but no picture is made until [`screenshot`](Self::screenshot) or
    /// [`draw`](Self::draw) asks for one.
    ///
    /// # Errors
    /// The first failure or panic of a hook, handler, system, stage or level. The frame that it
    /// happened in is finished; the remaining ones do not run.
    pub fn advance(&mut self, frames: u64) -> Result {
        self.kernel.advance(frames)
    }

    /// Plays the game in a window until it is closed or the game quits. The engine stays usable.
    ///
    /// A frame that fails is logged and shown, and the next one runs. In a browser the game goes on
    /// from the page's own loop, so this returns only if it cannot start.
    ///
    /// # Errors
    /// [`NoDisplay`](crate::EngineError::NoDisplay) if no window can be opened, as also without
    /// the `window` feature; or if the back end cannot draw in the window.
    pub fn run(&mut self) -> Result {
        #[cfg(feature = "window")]
        return crate::window::run(&mut self.kernel, &self.title);
        #[cfg(not(feature = "window"))]
        {
            let cause = format!("{:?} was built without the `window` feature", self.title);
            Err(crate::EngineError::no_display(cause).into())
        }
    }

    /// Ends every object with [`WorldClosed`](playhouse_components::EndReason::WorldClosed).
    /// Then it waits for the settings and save slots to be written. Dropping the engine does both
    /// too, and logs any failure.
    ///
    /// # Errors
    /// If an end hook fails, in which case the others still run, or a file cannot be written.
    pub fn close(mut self) -> Result {
        settings::close(&mut self.kernel)
    }

    /// Reloads the assets whose files have changed, now, and emits an
    /// [`AssetEvent`](crate::AssetEvent) for each.
    ///
    /// With [`hot_reload`](crate::EngineBuilder::hot_reload) on, the engine does so three times a
    /// second. A broken edit keeps the old asset, and shows its error until it is mended.
    ///
    /// # Errors
    /// If a handler of the events fails.
    pub fn reload_assets(&mut self) -> Result {
        self.kernel.reload_assets()
    }

    /// Each mistake that the engine has warned of, such as an action that is not bound. A test can
    /// assert that there is none.
    pub fn warnings(&self) -> Vec<String> {
        self.kernel.warnings()
    }

    /// Changes where frame lengths come from. The frame count and the time go on.
    ///
    /// # Errors
    /// If the clock's numbers are out of range.
    pub fn set_clock(&mut self, clock: Clock) -> Result {
        self.kernel.set_clock(clock)
    }

    /// Gives the game input, as the window does. It takes effect at the start of the next frame.
    ///
    /// An event with a number that is not finite, or beyond ±10⁹, is dropped.
    pub fn send(&mut self, event: InputEvent) {
        self.kernel.send(event);
    }

    /// Sends a key or button down. It stays down until [`release`](Self::release).
    pub fn press(&mut self, button: impl Into<Button>) {
        self.send(InputEvent::Press(button.into()));
    }

    /// Sends a key or button up.
    pub fn release(&mut self, button: impl Into<Button>) {
        self.send(InputEvent::Release(button.into()));
    }

    /// Sends a key or button down and up again, within one frame.
    pub fn tap(&mut self, button: impl Into<Button>) {
        let button = button.into();
        self.press(button);
        self.release(button);
    }

    /// Sends the pointer to a place in logical units.
    pub fn move_pointer(&mut self, place: Vec2) {
        self.send(InputEvent::PointerMoved(place));
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").field("title", &self.title).finish_non_exhaustive()
    }
}

/// Dropping the engine closes its level and ends its objects.
impl Drop for Engine {
    fn drop(&mut self) {
        if !std::thread::panicking()
            && let Err(error) = settings::close(&mut self.kernel)
        {
            self.kernel.report(&error);
        }
    }
}
