//! How hooks, stages and levels reach the kernel's resources.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::LazyLock;

use playhouse_components::{Result, World};
use playhouse_math::Rng;

use crate::level::{LevelNames, LevelState};
use crate::warnings::Warnings;
use crate::{AssetRegistry, Cues, InWorld, Input, Time};

/// What the game has asked the kernel to do when the frame ends.
#[derive(Debug, Default)]
pub(crate) struct Requests {
    pub saves: Vec<PathBuf>,
    pub load: Option<PathBuf>,
    pub quit: bool,
}

/// The resource, or its default in a world that no kernel made.
macro_rules! resource {
    ($world:expr, $resource:ty) => {{
        static ABSENT: LazyLock<$resource> = LazyLock::new(<$resource>::default);
        $world.try_resource::<$resource>().unwrap_or_else(|| &ABSENT)
    }};
}

/// Input, time, random numbers, levels and saves, on a [`World`](playhouse_components::World) and
/// on an [`Actor`](playhouse_components::Actor).
///
/// The `playhouse` crate's `GameExt` has all of these methods too, so import one or the other.
pub trait KernelExt: InWorld {
    /// What the player is doing.
    fn input(&self) -> &Input {
        resource!(self.game(), Input)
    }

    /// The input, to rebind actions or capture the cursor.
    fn input_mut(&mut self) -> &mut Input {
        self.game_mut().resource_or_default()
    }

    /// The frame count and the game's time.
    fn time(&self) -> &Time {
        resource!(self.game(), Time)
    }

    /// The time, to change its scale.
    fn time_mut(&mut self) -> &mut Time {
        self.game_mut().resource_or_default()
    }

    /// The game's random numbers, which follow from its seed and are saved with it.
    fn rng(&mut self) -> &mut Rng {
        self.game_mut().resource_or_default()
    }

    /// The name of the open level.
    fn level(&self) -> &str {
        &resource!(self.game(), LevelState).current
    }

    /// Opens a level, or this one afresh, at the end of the frame. A frame's last request wins.
    ///
    /// # Errors
    /// If there is no such level. Nothing is closed then.
    fn open_level(&mut self, name: &str) -> Result {
        resource!(self.game(), LevelNames).position(name)?;
        self.game_mut().resource_or_default::<LevelState>().next = Some(name.to_owned());
        Ok(())
    }

    /// Saves the whole game at the end of the frame, then emits a [`SaveEvent`](crate::SaveEvent).
    fn save_game(&mut self, path: impl Into<PathBuf>) {
        if may_use_files(self.game()) {
            self.game_mut().resource_or_default::<Requests>().saves.push(path.into());
        }
    }

    /// Loads a saved game at the end of the frame, then emits a [`SaveEvent`](crate::SaveEvent).
    fn load_game(&mut self, path: impl Into<PathBuf>) {
        if may_use_files(self.game()) {
            self.game_mut().resource_or_default::<Requests>().load = Some(path.into());
        }
    }

    /// Ends the loop that runs the game, after this frame.
    fn quit(&mut self) {
        self.game_mut().resource_or_default::<Requests>().quit = true;
    }
}

impl<T: InWorld> KernelExt for T {}

/// Assets, cues and warnings, on a [`World`](playhouse_components::World) and on an
/// [`Actor`](playhouse_components::Actor).
pub trait PluginExt: InWorld {
    /// The game's assets, of any [`AssetType`](crate::AssetType).
    fn asset_registry(&self) -> &AssetRegistry {
        resource!(self.game(), AssetRegistry)
    }

    /// Checks a level's name without opening it.
    ///
    /// # Errors
    /// If there is no such level. It lists those that there are.
    fn check_level(&self, name: &str) -> Result {
        Ok(resource!(self.game(), LevelNames).position(name).map(drop)?)
    }

    /// Tells the presentation that something happened in this frame. See [`Cues`].
    fn cue<T: PartialEq + Send + Sync + 'static>(&mut self, value: T) {
        self.game_mut().resource_or_default::<Cues>().emit(value);
    }

    /// Logs a warning, unless this game has logged the same words before. With no logger it goes
    /// to standard error.
    fn warn_once(&self, message: impl Display) {
        resource!(self.game(), Warnings).give(message.to_string());
    }
}

impl<T: InWorld> PluginExt for T {}

fn may_use_files(world: &World) -> bool {
    let is_shared = world.input().is_shared();
    if is_shared {
        world.warn_once("a frame of an online match cannot save or load, since it may be undone; do so from a `ui` function or a handler of `NetEvent`");
    }
    !is_shared
}
