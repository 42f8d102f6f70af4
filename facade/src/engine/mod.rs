//! The engine: a world, and the loop that drives it.

mod builder;
mod frame;
mod notices;
mod start;

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Instant;

use playhouse_components::{EndReason, Result, World};
use playhouse_math::Vec2;

pub use builder::EngineBuilder;
pub(crate) use notices::Notices;

use crate::draw::Painter;
use crate::inspector::Inspector;
use crate::level::{self, Levels};
use crate::logging::report;
use crate::save::replay::Tape;
use crate::{Button, Clock, InputEvent};

/// Whether the game keeps time with a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pace {
    RealTime,
    Headless,
}

/// What the game has asked the engine to do when the frame ends.
#[derive(Debug, Default)]
pub(crate) struct Requests {
    pub saves: Vec<PathBuf>,
    pub load: Option<PathBuf>,
    pub quit: bool,
}

/// A running game: its world, levels, clock, input, assets and renderer.
///
/// Make one with [`Engine::builder`]. Then [`run`](Self::run) it in a window, or step it with
/// [`advance`](Self::advance) and look at it with [`screenshot`](Self::screenshot).
pub struct Engine {
    pub(crate) world: World,
    pub(crate) levels: Levels,
    pace: Pace,
    pub(crate) clock: Clock,
    /// Input for the next frame.
    queue: Vec<InputEvent>,
    pub(crate) tape: Tape,
    pub(crate) painter: Painter,
    pub(crate) inspector: Inspector,
    pub(crate) notices: Notices,
    /// When to look for edited assets next; never, if hot reload is off.
    next_reload: Option<Instant>,
    /// Counts loads, after which the window compares the game's keys with the real ones.
    pub(crate) loads_done: u64,
    pub(crate) title: String,
    closed: bool,
}

impl Engine {
    pub(crate) const HEADLESS_FRAME: f64 = 1.0 / 60.0;

    /// Starts describing a game.
    pub fn builder() -> EngineBuilder {
        EngineBuilder::default()
    }

    /// The world, with the engine's services through [`GameExt`](crate::GameExt).
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world, to change it between frames.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// Runs `frames` frames without waiting, or fewer if the game quits or a paced clock holds some back.
    ///
    /// Draw hooks run, but no picture is made until [`screenshot`](Self::screenshot) or
    /// [`draw`](Self::draw) asks for one.
    ///
    /// # Errors
    /// The first failure or panic of a hook, handler, system or level. The frame that it happened
    /// in is finished; the remaining ones do not run.
    pub fn advance(&mut self, frames: u64) -> Result {
        for _ in 0..frames {
            self.poll().transpose()?;
            self.painter.rehearse(&self.world)?;
            if self.take_quit() {
                break;
            }
        }
        Ok(())
    }

    /// Plays the game in a window until it is closed or the game quits. The engine stays usable.
    ///
    /// A frame that fails is logged and shown, and the next one runs.
    ///
    /// # Errors
    /// [`NoDisplay`](crate::EngineError::NoDisplay) if no window can be opened, as also without
    /// the `window` feature; or if the back end cannot draw in the window.
    pub fn run(&mut self) -> Result {
        #[cfg(feature = "window")]
        return crate::window::run(self);
        #[cfg(not(feature = "window"))]
        {
            let cause = format!("{:?} was built without the `window` feature", self.title);
            Err(crate::EngineError::NoDisplay { cause }.into())
        }
    }

    /// Ends every object with [`EndReason::WorldClosed`]. Dropping the engine does so too, and
    /// logs any failure.
    ///
    /// # Errors
    /// If an end hook fails. The others still run.
    pub fn close(mut self) -> Result {
        self.closed = true;
        level::close(&mut self.world, EndReason::WorldClosed)
    }

    /// Draws the game and compares the picture with the PNG at `path`, as
    /// [`Image::assert_matches`](playhouse_render::Image::assert_matches) does.
    ///
    /// # Errors
    /// If the game cannot be drawn, or the stored picture is missing or differs.
    pub fn assert_looks_like(&mut self, path: impl AsRef<Path>) -> Result {
        Ok(self.screenshot()?.assert_matches(path)?)
    }

    /// Changes where frame lengths come from. The frame count and the time go on.
    ///
    /// # Errors
    /// If the clock's numbers are out of range.
    pub fn set_clock(&mut self, clock: Clock) -> Result {
        clock.check()?;
        self.clock = clock;
        Ok(())
    }

    /// Gives the game input, as the window does. It takes effect at the start of the next frame.
    ///
    /// An event with a number that is not finite, or beyond ±10⁹, is dropped.
    pub fn send(&mut self, event: InputEvent) {
        if event.is_sound() {
            self.inspector.notice(&event);
            self.queue.push(event);
        }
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

    pub(crate) fn take_quit(&mut self) -> bool {
        std::mem::take(&mut self.world.resource_or_default::<Requests>().quit)
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        if !self.closed
            && !std::thread::panicking()
            && let Err(error) = level::close(&mut self.world, EndReason::WorldClosed)
        {
            report!(Error, "{error}");
        }
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").field("title", &self.title).finish_non_exhaustive()
    }
}
