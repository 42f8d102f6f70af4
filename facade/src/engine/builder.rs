//! Describing a game.

use std::fmt;
use std::path::{Path, PathBuf};

use playhouse_components::{Component, Context, Result, World};
use playhouse_render::{
    Antialiasing, AssetRoot, Backend, BackendChoice, Canvas, Color, Environment, Sampling,
};

use super::{Engine, Pace};
use crate::draw::DrawOptions;
use crate::inspector::Inspector;
use crate::level::LevelHook;
use crate::{Bindings, Clock, Draw, EngineError, GameExt, Key, Time, View};

type Setup = Box<dyn FnOnce(&mut World) -> Result>;

/// Describes a game. Nothing runs until [`run`](Self::run), [`headless`](Self::headless) or
/// [`build`](Self::build), which also check the options.
#[must_use]
pub struct EngineBuilder {
    pub(super) title: String,
    pub(super) size: (u32, u32),
    pub(super) levels: Vec<(String, LevelHook)>,
    pub(super) restored: Vec<(String, LevelHook)>,
    pub(super) start_level: Option<String>,
    pub(super) setups: Vec<Setup>,
    pub(super) bindings: Bindings,
    pub(super) seed: u64,
    pub(super) clock: Option<Clock>,
    pub(super) fixed_rate: f64,
    pub(super) asset_root: AssetRoot,
    pub(super) hot_reload: Option<bool>,
    pub(super) environment: Environment,
    pub(super) draw: DrawOptions,
    pub(super) inspector: Inspector,
}

impl Default for EngineBuilder {
    fn default() -> Self {
        Self {
            title: "Playhouse".to_owned(),
            size: View::SIZE,
            levels: Vec::new(),
            restored: Vec::new(),
            start_level: None,
            setups: Vec::new(),
            bindings: Bindings::new(),
            seed: 0,
            clock: None,
            fixed_rate: Time::FIXED_RATE,
            asset_root: AssetRoot::new("assets"),
            hot_reload: None,
            environment: Environment::default(),
            draw: DrawOptions::default(),
            inspector: Inspector::default(),
        }
    }
}

/// What the game is made of.
impl EngineBuilder {
    /// Adds a level, which `build` fills each time that it opens. The first is where the game starts.
    pub fn level(mut self, name: &str, build: impl FnMut(&mut World) -> Result + 'static) -> Self {
        self.levels.push((name.to_owned(), Box::new(build)));
        self
    }

    /// Installs a level's closures again after a game saved in that level is loaded.
    ///
    /// A level that installs closures or systems cannot be saved without this.
    pub fn level_restored(
        mut self,
        name: &str,
        hook: impl FnMut(&mut World) -> Result + 'static,
    ) -> Self {
        self.restored.push((name.to_owned(), Box::new(hook)));
        self
    }

    /// Starts in this level instead of the first.
    pub fn start_level(mut self, name: &str) -> Self {
        self.start_level = Some(name.to_owned());
        self
    }

    /// Runs `setup` once, before the first level, to add resources, systems and handlers.
    ///
    /// They last for the whole game, through level changes and loads. Several run in order.
    pub fn setup(mut self, setup: impl FnOnce(&mut World) -> Result + 'static) -> Self {
        self.setups.push(Box::new(setup));
        self
    }

    /// Makes a saved component type known, so that a new process can load it before spawning one.
    pub fn register<T: Component>(self) -> Self {
        self.setup(|world| world.register::<T>().map(drop))
    }

    /// Adds a resource that lasts across levels and is saved under `name`.
    pub fn saved_resource<R>(self, name: &'static str, resource: R) -> Self
    where
        R: serde::Serialize + serde::de::DeserializeOwned + Send + Sync + 'static,
    {
        self.setup(move |world| {
            world.insert_resource(resource);
            world.save_resource::<R>(name)
        })
    }

    /// The actions and axes. Default: none.
    pub fn bindings(mut self, bindings: Bindings) -> Self {
        self.bindings = bindings;
        self
    }

    /// The seed of the game's random numbers. Default: 0. Loot has its own, in its pack.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Where frame lengths come from. Default: the wall clock, or 1/60 s when headless.
    pub fn clock(mut self, clock: Clock) -> Self {
        self.clock = Some(clock);
        self
    }

    /// Fixed steps in a second, from 1 to 1000. Default: 50.
    pub fn fixed_rate(mut self, rate: f64) -> Self {
        self.fixed_rate = rate;
        self
    }

    /// The asset folder. Default: `assets`, in the working directory.
    pub fn asset_folder(self, folder: impl Into<PathBuf>) -> Self {
        self.asset_root(AssetRoot::new(folder))
    }

    /// The asset folder, with its options.
    pub fn asset_root(mut self, root: AssetRoot) -> Self {
        self.asset_root = root;
        self
    }

    /// Whether edited assets are reloaded as the game runs. Default: yes, but not when headless.
    pub fn hot_reload(mut self, on: bool) -> Self {
        self.hot_reload = Some(on);
        self
    }
}

/// How it looks.
impl EngineBuilder {
    /// The window's title. Default: "Playhouse".
    pub fn title(mut self, title: &str) -> Self {
        title.clone_into(&mut self.title);
        self
    }

    /// The size of the field in logical units, each side from 1 to 16,384. Default: 960 by 540.
    ///
    /// It is also the window's first size in points, and a screenshot's in pixels.
    pub fn size(mut self, width: u32, height: u32) -> Self {
        self.size = (width, height);
        self
    }

    /// The environment that each level starts with.
    pub fn environment(mut self, environment: Environment) -> Self {
        self.environment = environment;
        self
    }

    /// What shows where nothing is drawn. Default: transparent, which a window shows as black.
    pub fn background(mut self, color: Color) -> Self {
        self.environment.background = color;
        self
    }

    /// Whether lights that ask to cast shadows do. Default: no.
    pub fn shadows(mut self, on: bool) -> Self {
        self.environment.shadows = on;
        self
    }

    /// How edges are smoothed. Default: 4x multisampling.
    pub fn antialiasing(mut self, antialiasing: Antialiasing) -> Self {
        self.draw.output.antialiasing = antialiasing;
        self
    }

    /// The side of each shadow map in texels, a power of two from 64 to 4096. Default: 1024.
    pub fn shadow_size(mut self, texels: u32) -> Self {
        self.draw.output.shadow_size = Some(texels);
        self
    }

    /// How sprites and canvas images are scaled, unless they say. Default: smoothly.
    pub fn sampling(mut self, sampling: Sampling) -> Self {
        self.draw.sampling = sampling;
        self
    }

    /// Adds a TrueType or OpenType font from the asset folder, for text to use by its family name.
    pub fn font(self, path: &str) -> Self {
        let path = path.to_owned();
        self.setup(move |world| {
            let file = world.assets().root().bytes(&path)?;
            world.fonts().add(file).map(drop).with_context(|| format!("cannot load {path}"))
        })
    }

    /// Which back end draws, whatever `PLAYHOUSE_BACKEND` says.
    ///
    /// Default: the one that the variable names; else the gpu where there is one, except
    /// when headless, where the cpu gives the same picture on every machine.
    pub fn backend(mut self, choice: BackendChoice) -> Self {
        self.draw.output.choice = Some(choice);
        self
    }

    /// Draws with a back end from another crate.
    pub fn custom_backend(mut self, backend: impl Backend + 'static) -> Self {
        self.draw.output.custom = Some(Box::new(backend));
        self
    }

    /// Draws over every frame, in every level, after all components: the easy way to a HUD.
    pub fn overlay(mut self, draw: impl Fn(&World, &mut Canvas<'_>) -> Result + 'static) -> Self {
        self.draw.content.overlays.push(Box::new(draw));
        self
    }

    /// Calls [`Draw::draw`] for every component of this type.
    pub fn drawn<T: Draw>(mut self) -> Self {
        self.draw.content.add_hook::<T>();
        self.register::<T>()
    }

    /// Adds a line `name: value` to the inspector. A name that is there already keeps its place.
    pub fn reading<T: fmt::Display>(
        mut self,
        name: &str,
        read: impl Fn(&World) -> Result<T> + Send + Sync + 'static,
    ) -> Self {
        self.inspector.readings.add(name, read);
        self
    }

    /// The key that shows the inspector, or `None` to keep it from players. Default: F1.
    pub fn inspector_key(mut self, key: Option<Key>) -> Self {
        self.inspector.key = key;
        self
    }
}

/// Starting it.
impl EngineBuilder {
    /// Plays the game in a window until it is closed or the game quits.
    ///
    /// # Errors
    /// As [`build`](Self::build) and [`Engine::run`].
    pub fn run(self) -> Result {
        let mut engine = self.build()?;
        engine.run()?;
        engine.close()
    }

    /// Like [`run`](Self::run), but with no display it plays one second, writes a PNG and says so.
    ///
    /// # Errors
    /// As [`run`](Self::run), or if the picture cannot be written.
    pub fn run_or_screenshot(self, png: impl AsRef<Path>) -> Result {
        let mut engine = self.build()?;
        match engine.run() {
            Err(error) if matches!(error.downcast_ref(), Some(EngineError::NoDisplay { .. })) => {
                engine.set_clock(Clock::constant(Engine::HEADLESS_FRAME))?;
                engine.advance(60)?;
                engine.screenshot()?.save_png(&png)?;
                eprintln!("There is no display, so a picture went to {}.", png.as_ref().display());
            }
            ran => ran?,
        }
        engine.close()
    }

    /// Starts the game for a test or a tool: constant frames, the cpu back end, no file watching.
    ///
    /// # Errors
    /// As [`build`](Self::build).
    pub fn headless(self) -> Result<Engine> {
        Engine::start(self, Pace::Headless)
    }

    /// Starts the game for a player, and opens its first level, but opens no window yet.
    ///
    /// # Errors
    /// If an option is out of range, a forced back end cannot start, or a setup, the first level or
    /// one of its begin hooks fails.
    pub fn build(self) -> Result<Engine> {
        Engine::start(self, Pace::RealTime)
    }
}

impl fmt::Debug for EngineBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EngineBuilder").field("title", &self.title).finish_non_exhaustive()
    }
}
