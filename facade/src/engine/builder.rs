//! Describing a game.

use std::fmt;
use std::path::{Path, PathBuf};

use playhouse_components::{Component, Context, Result, World};
use playhouse_kernel::files::{FileSource, Store};
use playhouse_kernel::{KernelBuilder, Plugin};
use playhouse_render::{
    Antialiasing, AssetRoot, Backend, BackendChoice, Canvas, Color, Environment, Sampling,
};

use super::game::Engine;
use super::starting::Starting;
use crate::assets::{AssetsPlugin, RootFolder, find_root};
use crate::built_in::BuiltIn;
use crate::draw::DrawPlugin;
use crate::inspector::InspectorPlugin;
use crate::looks::{Looks, LooksExt};
use crate::readings::Readings;
use crate::{Bindings, Clock, CombatSystem, Draw, EngineError, GameExt, Key, View, combat};

const LARGEST_SIDE: u32 = 16_384;

type AddPlugin = Box<dyn FnOnce(KernelBuilder) -> KernelBuilder>;

/// Describes a game. Nothing runs until [`run`](Self::run), [`headless`](Self::headless) or
/// [`build`](Self::build), which also check the options.
#[must_use]
pub struct EngineBuilder {
    title: String,
    pub(super) kernel: KernelBuilder,
    pub(super) built_in: BuiltIn,
    /// The game's own, which go after the built-in ones.
    plugins: Vec<AddPlugin>,
}

impl Engine {
    /// Starts describing a game.
    pub fn builder() -> EngineBuilder {
        EngineBuilder::default()
    }
}

impl Default for EngineBuilder {
    fn default() -> Self {
        let root = find_root(&AssetRoot::new("assets"));
        let kernel = KernelBuilder::default().asset_source(RootFolder(root.clone()));
        let built_in = BuiltIn {
            assets: AssetsPlugin { root },
            draw: DrawPlugin::new(View::SIZE),
            #[cfg(feature = "ui")]
            ui: crate::ui::UiPlugin::default(),
            history: crate::history::HistoryPlugin::default(),
            inspector: InspectorPlugin { key: Some(Key::F1), readings: Readings::default() },
            settings: crate::settings::SettingsPlugin::default(),
            input: crate::input::InputPlugin::default(),
            #[cfg(feature = "audio")]
            audio: crate::audio::AudioPlugin::default(),
        };
        Self { title: "Playhouse".to_owned(), kernel, built_in, plugins: Vec::new() }
    }
}

/// What the game is made of.
impl EngineBuilder {
    /// Adds a plugin. It is installed after the engine's own, and before the game's setups.
    pub fn plugin(mut self, plugin: impl Plugin) -> Self {
        self.plugins.push(Box::new(|kernel| kernel.plugin(plugin)));
        self
    }

    /// Adds a level, which `build` fills each time that it opens. The first is where the game starts.
    pub fn level(self, name: &str, build: impl FnMut(&mut World) -> Result + 'static) -> Self {
        Self { kernel: self.kernel.level(name, build), ..self }
    }

    /// Installs a level's closures again after a game saved in that level is loaded.
    ///
    /// A level that installs closures or systems cannot be saved without this.
    pub fn level_restored(
        self,
        name: &str,
        hook: impl FnMut(&mut World) -> Result + 'static,
    ) -> Self {
        Self { kernel: self.kernel.level_restored(name, hook), ..self }
    }

    /// Starts in this level instead of the first.
    pub fn start_level(self, name: &str) -> Self {
        Self { kernel: self.kernel.start_level(name), ..self }
    }

    /// Runs `setup` once, before the first level, to add resources, systems and handlers.
    ///
    /// They last for the whole game, through level changes and loads. Several run in order.
    pub fn setup(self, setup: impl FnOnce(&mut World) -> Result + 'static) -> Self {
        Self { kernel: self.kernel.setup(setup), ..self }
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
    pub fn bindings(self, bindings: Bindings) -> Self {
        Self { kernel: self.kernel.bindings(bindings), ..self }
    }

    /// The seed of the game's random numbers. Default: 0. Loot has its own, in its pack.
    pub fn seed(self, seed: u64) -> Self {
        Self { kernel: self.kernel.seed(seed), ..self }
    }

    /// Where frame lengths come from. Default: the wall clock, or 1/60 s when headless.
    pub fn clock(self, clock: Clock) -> Self {
        Self { kernel: self.kernel.clock(clock), ..self }
    }

    /// Fixed steps in a second, from 1 to 1000. Default: 50.
    pub fn fixed_rate(self, rate: f64) -> Self {
        Self { kernel: self.kernel.fixed_rate(rate), ..self }
    }

    /// The asset folder. Default: `assets`. A relative one is looked for in the working directory,
    /// and then beside the program.
    pub fn asset_folder(self, folder: impl Into<PathBuf>) -> Self {
        self.asset_root(AssetRoot::new(folder))
    }

    /// The asset folder, with its options.
    pub fn asset_root(mut self, root: AssetRoot) -> Self {
        let root = find_root(&root);
        self.built_in.assets.root = root.clone();
        self.asset_source(RootFolder(root))
    }

    /// Reads assets from somewhere other than the asset folder, such as memory or an archive.
    pub fn asset_source(self, source: impl FileSource) -> Self {
        Self { kernel: self.kernel.asset_source(source), ..self }
    }

    /// Where saved games go. Default: the disk, from the working directory.
    pub fn store(self, store: impl Store) -> Self {
        Self { kernel: self.kernel.store(store), ..self }
    }

    /// Whether edited assets are reloaded as the game runs. Default: yes, but not when headless.
    pub fn hot_reload(self, on: bool) -> Self {
        Self { kernel: self.kernel.hot_reload(on), ..self }
    }
}

/// Combat.
impl EngineBuilder {
    /// Runs every [`CombatSystem`].
    pub fn combat(self) -> Self {
        self.combat_systems(CombatSystem::ALL)
    }

    /// Runs these systems, besides any chosen already. An empty list says that the game has its own.
    pub fn combat_systems(self, systems: &[CombatSystem]) -> Self {
        let systems = systems.to_vec();
        self.setup(move |world| combat::turn_on(world, &systems))
    }

    /// Loads a weapons file from the asset folder, as the world's
    /// [`Arsenal`](playhouse_stats::Arsenal) resource.
    ///
    /// When the file is reloaded, weapons in play take on their new definitions, except those that
    /// the game has changed with [`set_spec`](playhouse_stats::Weapon::set_spec).
    pub fn weapons(self, path: &str) -> Self {
        let path = path.to_owned();
        self.setup(move |world| combat::load_weapons(world, &path))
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
        self.built_in.draw.size = (width, height);
        self
    }

    /// The environment that each level starts with.
    pub fn environment(mut self, environment: Environment) -> Self {
        self.built_in.draw.environment = environment;
        self
    }

    /// What shows where nothing is drawn. Default: transparent, which a window shows as black.
    pub fn background(mut self, color: Color) -> Self {
        self.built_in.draw.environment.background = color;
        self
    }

    /// Whether lights that ask to cast shadows do. Default: no.
    pub fn shadows(mut self, on: bool) -> Self {
        self.built_in.draw.environment.shadows = on;
        self
    }

    /// The sky and effects that every level starts with, such as [`Looks::modern`]. Default: none.
    pub fn looks(self, looks: Looks) -> Self {
        self.setup(|world| {
            *world.looks_mut() = looks;
            Ok(())
        })
    }

    /// How edges are smoothed, until the player chooses. Default: 4x multisampling.
    pub fn antialiasing(self, antialiasing: Antialiasing) -> Self {
        self.default_settings(|settings| settings.antialiasing = antialiasing)
    }

    /// The side of each shadow map in texels, a power of two from 64 to 4096. Default: 1024.
    ///
    /// The player's [`ShadowQuality`](crate::settings::ShadowQuality) may halve or double it.
    pub fn shadow_size(mut self, texels: u32) -> Self {
        self.built_in.draw.output.shadow_size = Some(texels);
        self
    }

    /// How sprites and canvas images are scaled, unless they say. Default: smoothly.
    pub fn sampling(mut self, sampling: Sampling) -> Self {
        self.built_in.draw.sampling = sampling;
        self
    }

    /// Adds a TrueType or OpenType font from the asset folder, for text to use by its family name.
    pub fn font(self, path: &str) -> Self {
        let path = path.to_owned();
        self.setup(move |world| {
            let file = world.assets().source().bytes(&path)?;
            world.fonts().add(file).map(drop).with_context(|| format!("cannot load {path}"))
        })
    }

    /// Which back end draws, whatever `PLAYHOUSE_BACKEND` says.
    ///
    /// Default: the one that the variable names; else the gpu where there is one, except
    /// when headless, where the cpu gives the same picture on every machine.
    pub fn backend(mut self, choice: BackendChoice) -> Self {
        self.built_in.draw.output.choice = Some(choice);
        self
    }

    /// Draws with a back end from another crate.
    pub fn custom_backend(mut self, backend: impl Backend + 'static) -> Self {
        self.built_in.draw.output.custom = Some(Box::new(backend));
        self
    }

    /// Draws over every frame, in every level, after all components: the easy way to a HUD.
    pub fn overlay(mut self, draw: impl Fn(&World, &mut Canvas<'_>) -> Result + 'static) -> Self {
        self.built_in.draw.content.overlays.push(Box::new(draw));
        self
    }

    /// Calls [`Draw::draw`] for every component of this type.
    pub fn drawn<T: Draw>(mut self) -> Self {
        self.built_in.draw.content.add_hook::<T>();
        self.register::<T>()
    }

    /// Adds a line `name: value` to the inspector. A name that is there already keeps its place.
    pub fn reading<T: fmt::Display>(
        mut self,
        name: &str,
        read: impl Fn(&World) -> Result<T> + Send + Sync + 'static,
    ) -> Self {
        self.built_in.inspector.readings.add(name, read);
        self
    }

    /// The key that shows the inspector, or `None` to keep it from players. Default: F1.
    pub fn inspector_key(mut self, key: Option<Key>) -> Self {
        self.built_in.inspector.key = key;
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
                engine.set_clock(Clock::constant(Clock::HEADLESS_FRAME))?;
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
        let (kernel, title) = self.into_kernel()?;
        Ok(Engine { kernel: kernel.headless()?, title })
    }

    /// Starts the game for a player, and opens its first level, but opens no window yet.
    ///
    /// # Errors
    /// If an option is out of range, a forced back end cannot start, or a plugin, a setup, the first
    /// level or one of its begin hooks fails.
    pub fn build(self) -> Result<Engine> {
        let (kernel, title) = self.into_kernel()?;
        Ok(Engine { kernel: kernel.build()?, title })
    }

    /// Like [`build`](Self::build) for a caller that must not wait for files or devices: it returns
    /// at once, and [`Starting::poll`] does the rest.
    ///
    /// # Errors
    /// If an option is out of range, or a plugin lacks one that it requires.
    pub fn start(self) -> Result<Starting> {
        let (kernel, title) = self.into_kernel()?;
        Ok(Starting { kernel: kernel.start()?, title })
    }

    /// The kernel with every plugin added, and the title.
    fn into_kernel(self) -> Result<(KernelBuilder, String)> {
        let (width, height) = self.built_in.draw.size;
        if [width, height].iter().any(|side| !(1..=LARGEST_SIDE).contains(side)) {
            let problem = format!("is {width}x{height}; use 1 to {LARGEST_SIDE} for each side");
            return Err(EngineError::setting("the size", problem).into());
        }
        let built_in = BuiltIn {
            #[cfg(feature = "ui")]
            ui: crate::ui::UiPlugin { title: self.title.clone(), ..self.built_in.ui },
            ..self.built_in
        };
        let kernel = built_in.add_to(self.kernel);
        Ok((self.plugins.into_iter().fold(kernel, |kernel, add| add(kernel)), self.title))
    }
}

impl fmt::Debug for EngineBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EngineBuilder").field("title", &self.title).finish_non_exhaustive()
    }
}
