//! Named levels, and changing between them.

use playhouse_components::{Context, EndReason, Error, Result, World};
use playhouse_render::Environment;
use serde::{Deserialize, Serialize};

use crate::error::Failures;
use crate::inspector::Readings;
use crate::{EngineError, GameExt, View, time};

/// Builds a level, or mends one after a load.
pub(crate) type LevelHook = Box<dyn FnMut(&mut World) -> Result>;

/// Emitted on the world as the level changes, in the order of the variants.
///
/// Handlers installed by [`EngineBuilder::setup`](crate::EngineBuilder::setup) hear all three.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LevelEvent {
    /// The old level is still whole: the time to copy out what the next one needs.
    #[non_exhaustive]
    Opening {
        /// The level that is about to close; `None` at the start of the game.
        from: Option<String>,
        /// The level that is about to open.
        to: String,
    },
    /// The named level's objects have ended.
    Closed(String),
    /// The named level has been built.
    Opened(String),
}

/// Which level is open, and which was asked for.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct LevelState {
    pub current: String,
    pub next: Option<String>,
}

/// The levels' names, where hooks can check a request at once.
#[derive(Clone, Debug, Default)]
pub(crate) struct LevelNames(Vec<String>);

impl LevelNames {
    pub fn position(&self, name: &str) -> Result<usize, EngineError> {
        self.0.iter().position(|known| known == name).ok_or_else(|| EngineError::UnknownLevel {
            name: name.to_owned(),
            known: self.0.clone(),
        })
    }
}

struct Level {
    build: LevelHook,
    restored: Option<LevelHook>,
}

/// The game's levels.
#[derive(Default)]
pub(crate) struct Levels {
    names: LevelNames,
    list: Vec<Level>,
    /// What every level starts from.
    pub environment: Environment,
}

impl Levels {
    pub fn add(&mut self, name: &str, build: LevelHook) -> Result<(), EngineError> {
        if self.names.position(name).is_ok() {
            let problem = format!("has two levels named {name:?}; rename one");
            return Err(EngineError::Setting { what: "the game", problem });
        }
        self.names.0.push(name.to_owned());
        self.list.push(Level { build, restored: None });
        Ok(())
    }

    pub fn set_restored(&mut self, name: &str, hook: LevelHook) -> Result<(), EngineError> {
        self.list[self.names.position(name)?].restored = Some(hook);
        Ok(())
    }

    pub fn names(&self) -> &LevelNames {
        &self.names
    }

    /// The level to start in: `wanted`, or else the first.
    pub fn start(&self, wanted: Option<String>) -> Result<String, EngineError> {
        let name = wanted.or_else(|| self.names.0.first().cloned()).ok_or_else(|| {
            let problem = "has no levels; add one with `.level(name, build)`".to_owned();
            EngineError::Setting { what: "the game", problem }
        })?;
        self.names.position(&name).map(|_| name)
    }

    /// Closes the level `from`, if there is one, and opens `to`.
    pub fn change(&mut self, world: &mut World, from: Option<String>, to: String) -> Result {
        let level = &mut self.list[self.names.position(&to)?];
        let mut failures = Failures::default();
        failures.note(world.emit(LevelEvent::Opening { from: from.clone(), to: to.clone() }));
        if let Some(from) = from {
            failures.note(close(world, EndReason::LevelClosed));
            *world.environment_mut() = self.environment;
            *world.view_mut() = View::new(world.view().size());
            failures.note(world.emit(LevelEvent::Closed(from)));
        }
        world.set_game_paused(false);
        world.time_mut().begin_level();
        world.resource_or_default::<LevelState>().current.clone_from(&to);

        let mut build = |world: &mut World| Error::catch(|| (level.build)(world));
        let built = if level.restored.is_some() { world.restorable(build) } else { build(world) };
        let opened = built.with_context(|| format!("level {to:?} failed to open"));
        failures.note(opened.and_then(|()| world.emit(LevelEvent::Opened(to))));
        failures.finish()
    }

    /// Runs the `restored` hook of the level that a loaded game is in.
    pub fn restored(&mut self, world: &mut World) -> Result {
        let level = &mut self.list[self.names.position(world.level())?];
        level.restored.as_mut().map_or(Ok(()), |hook| Error::catch(|| hook(world)))
    }
}

/// Ends everything that belongs to the open level.
pub(crate) fn close(world: &mut World, reason: EndReason) -> Result {
    let mut failures = Failures::default();
    failures.note(crate::physics::close(world));
    failures.note(world.clear(reason));
    time::timers::clear(world);
    crate::interact::close(world);
    world.remove_resource::<Readings>();
    failures.finish()
}
