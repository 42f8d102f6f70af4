//! Named levels.

use playhouse_components::{Context, Error, Result, World};
use serde::{Deserialize, Serialize};

use crate::EngineError;

/// Builds a level, or mends one after a load.
pub(crate) type LevelHook = Box<dyn FnMut(&mut World) -> Result>;

/// Emitted on the world as the level changes, in the order of the variants.
///
/// Handlers installed by the builder's [`setup`](crate::KernelBuilder::setup) hear all three.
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

    /// Runs the function that fills a level.
    pub fn build(&mut self, world: &mut World, name: &str) -> Result {
        let level = &mut self.list[self.names.position(name)?];
        let mut build = |world: &mut World| Error::catch(|| (level.build)(world));
        let built = if level.restored.is_some() { world.restorable(build) } else { build(world) };
        built.with_context(|| format!("level {name:?} failed to open"))
    }

    /// Runs the `restored` hook of the level that a loaded game is in.
    pub fn restored(&mut self, world: &mut World) -> Result {
        let at = self.names.position(&world.resource_or_default::<LevelState>().current)?;
        self.list[at].restored.as_mut().map_or(Ok(()), |hook| Error::catch(|| hook(world)))
    }
}
