//! Opening and closing levels, and ending the game.

use playhouse_components::{EndReason, Result};

use super::hooks::discard;
use super::{Kernel, Moment};
use crate::level::LevelState;
use crate::time::timers;
use crate::warnings::report;
use crate::{Failures, KernelExt, LevelEvent};

impl Kernel {
    /// Ends every object with [`EndReason::WorldClosed`]. Dropping the kernel does so too, and logs
    /// any failure. A second call does nothing.
    ///
    /// # Errors
    /// If an end hook fails. The others still run.
    pub fn close(&mut self) -> Result {
        if std::mem::take(&mut self.running) {
            self.close_level(EndReason::WorldClosed)
        } else {
            Ok(())
        }
    }

    /// Opens the level that the game has asked for, if any.
    pub(super) fn follow_level_request(&mut self) -> Result {
        let level = self.world.resource_or_default::<LevelState>();
        let Some(next) = level.next.take() else { return Ok(()) };
        let from = level.current.clone();
        self.change_level(Some(from), next)
    }

    /// Closes the level `from`, if there is one, and opens `to`.
    pub(crate) fn change_level(&mut self, from: Option<String>, to: String) -> Result {
        self.levels.names().position(&to)?;
        let mut failures = Failures::default();
        failures.note(self.world.emit(LevelEvent::Opening { from: from.clone(), to: to.clone() }));
        if let Some(from) = from {
            failures.note(self.close_level(EndReason::LevelClosed));
            failures.note(self.world.emit(LevelEvent::Closed(from)));
        }
        let Self { world, levels, hooks, .. } = self;
        world.set_game_paused(false);
        world.time_mut().begin_level();
        world.resource_or_default::<LevelState>().current.clone_from(&to);
        failures.note(hooks.call(Moment::LevelOpening, world));
        let built = levels.build(world, &to);
        failures.note(built.and_then(|()| {
            hooks.call(Moment::LevelOpened, world)?;
            world.emit(LevelEvent::Opened(to))
        }));
        failures.finish()
    }

    /// Ends everything that belongs to the open level.
    fn close_level(&mut self, reason: EndReason) -> Result {
        let Self { world, hooks, .. } = self;
        let mut failures = Failures::default();
        failures.note(hooks.call(Moment::LevelClosing, world));
        failures.note(world.clear(reason));
        timers::clear(world);
        failures.note(discard(hooks.remove_level_resources(world)));
        failures.note(hooks.call(Moment::LevelClosed, world));
        failures.finish()
    }
}

impl Drop for Kernel {
    fn drop(&mut self) {
        if !std::thread::panicking()
            && let Err(error) = self.close()
        {
            report!(Error, "{error}");
        }
    }
}
