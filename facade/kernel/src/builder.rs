//! Describing a game, and starting it.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use playhouse_components::{Context, Error, Result, World};

use crate::files::{Disk, FileSource, Store};
use crate::frame::Frame;
use crate::kernel::{Options, own_stages};
use crate::level::{LevelHook, Levels};
use crate::plugin::{AddedPlugin, Wait, in_order};
use crate::warnings::{Warnings, install_logger};
use crate::{
    AssetRegistry, Bindings, Clock, EngineError, Kernel, Moment, Plugin, PluginExt, Setup, Time,
    stages,
};

type SetupHook = Box<dyn FnOnce(&mut World) -> Result>;

/// Describes a game. Nothing runs until [`headless`](Self::headless), [`build`](Self::build) or
/// [`start`](Self::start), which also check the options.
#[must_use]
pub struct KernelBuilder {
    plugins: Vec<AddedPlugin>,
    frame: Vec<&'static str>,
    levels: Vec<(String, LevelHook)>,
    restored: Vec<(String, LevelHook)>,
    start_level: Option<String>,
    setups: Vec<SetupHook>,
    bindings: Bindings,
    seed: u64,
    clock: Option<Clock>,
    fixed_rate: f64,
    assets: AssetRegistry,
    store: Arc<dyn Store>,
    hot_reload: Option<bool>,
}

impl Kernel {
    /// Starts describing a game.
    pub fn builder() -> KernelBuilder {
        KernelBuilder::default()
    }
}

impl Default for KernelBuilder {
    fn default() -> Self {
        Self {
            plugins: Vec::new(),
            frame: stages::ALL.to_vec(),
            levels: Vec::new(),
            restored: Vec::new(),
            start_level: None,
            setups: Vec::new(),
            bindings: Bindings::new(),
            seed: 0,
            clock: None,
            fixed_rate: Time::FIXED_RATE,
            assets: AssetRegistry::default(),
            store: Arc::new(Disk::new()),
            hot_reload: None,
        }
    }
}

impl KernelBuilder {
    /// Adds a plugin.
    pub fn plugin(mut self, plugin: impl Plugin) -> Self {
        self.plugins.push(AddedPlugin::new(plugin));
        self
    }

    /// Lays out the frame of an engine that is made of many plugins: the names of their stages in
    /// order, among the kernel's own [`stages`].
    ///
    /// Those from the fixed ticks up to the ticks make a fixed step. A listed stage's errors are
    /// passed on in its own words; any other stage's get its name put before them.
    pub fn frame(mut self, stages: &[&'static str]) -> Self {
        self.frame = stages.to_vec();
        self
    }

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

    /// Runs `setup` once, after the plugins and before the first level, to add resources, systems
    /// and handlers. They last for the whole game. Several run in order.
    pub fn setup(mut self, setup: impl FnOnce(&mut World) -> Result + 'static) -> Self {
        self.setups.push(Box::new(setup));
        self
    }

    /// The actions and axes. Default: none.
    pub fn bindings(self, bindings: Bindings) -> Self {
        Self { bindings, ..self }
    }

    /// The seed of the game's random numbers. Default: 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Where frame lengths come from. Default: the wall clock, or 1/60 s when headless.
    pub fn clock(self, clock: Clock) -> Self {
        Self { clock: Some(clock), ..self }
    }

    /// Fixed steps in a second, from 1 to 1000. Default: 50.
    pub fn fixed_rate(self, fixed_rate: f64) -> Self {
        Self { fixed_rate, ..self }
    }

    /// Where assets are read from. Default: the folder `assets`, in the working directory or else
    /// beside the program.
    pub fn asset_source(self, source: impl FileSource) -> Self {
        Self { assets: AssetRegistry::new(source), ..self }
    }

    /// Where saved games go. Default: the disk, from the working directory.
    pub fn store(self, store: impl Store) -> Self {
        Self { store: Arc::new(store), ..self }
    }

    /// Whether edited assets are reloaded as the game runs. Default: yes, but not when headless.
    pub fn hot_reload(self, on: bool) -> Self {
        Self { hot_reload: Some(on), ..self }
    }

    /// Starts the game for a test or a tool: constant frames, and no file watching.
    ///
    /// # Errors
    /// As [`build`](Self::build).
    pub fn headless(self) -> Result<Kernel> {
        self.begin(true)?.wait()
    }

    /// Starts the game in real time, waiting for its files and its plugins, and opens its first level.
    ///
    /// # Errors
    /// If an option is out of range, a plugin lacks one that it requires, or a plugin, a setup, the
    /// first level or one of its begin hooks fails.
    pub fn build(self) -> Result<Kernel> {
        self.start()?.wait()
    }

    /// Like [`build`](Self::build) for a caller that must not wait, such as a web page: it returns at
    /// once, and [`Starting::poll`] does the rest.
    ///
    /// # Errors
    /// If an option is out of range, or a plugin lacks one that it requires.
    pub fn start(self) -> Result<Starting> {
        install_logger();
        self.begin(false)
    }

    fn begin(self, headless: bool) -> Result<Starting> {
        let Self { bindings, seed, fixed_rate, assets, store, frame, setups, .. } = self;
        if !(1.0..=1000.0).contains(&fixed_rate) {
            let problem = format_args!("is {fixed_rate}; use 1 to 1000 steps a second");
            return Err(EngineError::setting("the fixed rate", problem).into());
        }
        let usual = if headless { Clock::constant(Clock::HEADLESS_FRAME) } else { Clock::wall() };
        let clock = self.clock.unwrap_or(usual);
        clock.check()?;
        let mut levels = Levels::default();
        self.levels.into_iter().try_for_each(|(name, build)| levels.add(&name, build))?;
        self.restored.into_iter().try_for_each(|(name, hook)| levels.set_restored(&name, hook))?;
        let level = levels.start(self.start_level)?;
        let plugins = Some(in_order(self.plugins)?);

        let hot_reload = self.hot_reload.unwrap_or(!headless);
        let options = Options {
            levels,
            bindings,
            seed,
            clock,
            fixed_rate,
            assets,
            store,
            hot_reload,
            headless,
        };
        let kernel = Kernel::new(options)?;
        kernel.world.asset_registry().warn_through(kernel.world.resource::<Warnings>()?.clone());
        let (kernel, waits) = (Some(kernel), Vec::new());
        Ok(Starting { kernel, plugins, frame, waits, setups, level, progress: 0.0 })
    }
}

impl fmt::Debug for KernelBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("KernelBuilder").finish_non_exhaustive()
    }
}

/// A game that is waiting for its files or its plugins, from [`KernelBuilder::start`].
#[must_use]
pub struct Starting {
    /// `None` once it has started or failed.
    kernel: Option<Kernel>,
    /// `None` once they are installed.
    plugins: Option<Vec<AddedPlugin>>,
    frame: Vec<&'static str>,
    waits: Vec<Wait>,
    setups: Vec<SetupHook>,
    level: String,
    progress: f32,
}

impl Starting {
    /// Does what can be done without waiting, and returns the game once its first level is open.
    ///
    /// # Errors
    /// As [`KernelBuilder::build`], or if it has already returned the game or an error.
    pub fn poll(&mut self) -> Result<Option<Kernel>> {
        let mut kernel = self
            .kernel
            .take()
            .context("the game has started or failed already; poll it no more")?;
        if self.is_ready(&mut kernel)? {
            return self.open(kernel).map(Some);
        }
        self.kernel = Some(kernel);
        Ok(None)
    }

    /// How much of the game's files had arrived at the last poll, from 0 to 1.
    pub fn progress(&self) -> f32 {
        self.progress
    }

    fn wait(mut self) -> Result<Kernel> {
        loop {
            match self.poll()? {
                Some(kernel) => return Ok(kernel),
                None => std::thread::sleep(Duration::from_millis(1)),
            }
        }
    }

    fn is_ready(&mut self, kernel: &mut Kernel) -> Result<bool> {
        let arrived = kernel.world().asset_registry().source().progress();
        self.progress = match arrived.context("the game's files did not arrive")? {
            share if share.is_nan() => {
                return Err("the asset source's progress is NaN; give 0 to 1".into());
            }
            share => share.clamp(0.0, 1.0),
        };
        if self.progress < 1.0 {
            return Ok(false);
        }
        if let Some(plugins) = self.plugins.take() {
            let mut stages = own_stages();
            for AddedPlugin { id, install, .. } in plugins {
                let mut setup = Setup { kernel, stages: &mut stages, waits: &mut self.waits };
                Error::catch(|| install(&mut setup))
                    .with_context(|| format!("the plugin {id} failed to install"))?;
            }
            kernel.frame = Frame::new(&self.frame, stages)?;
        }
        for mut is_ready in std::mem::take(&mut self.waits) {
            if !Error::catch(|| is_ready(kernel)).context("a plugin failed to get ready")? {
                self.waits.push(is_ready);
            }
        }
        Ok(self.waits.is_empty())
    }

    fn open(&mut self, mut kernel: Kernel) -> Result<Kernel> {
        for setup in self.setups.drain(..) {
            Error::catch(|| setup(&mut kernel.world)).context("the game's setup failed")?;
        }
        kernel.hooks.call(Moment::SetupDone, &mut kernel.world)?;
        kernel.world.keep_handlers();
        kernel.change_level(None, self.level.clone())?;
        kernel.hooks.call(Moment::Started, &mut kernel.world)?;
        kernel.running = true;
        Ok(kernel)
    }
}

impl fmt::Debug for Starting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Starting").field("progress", &self.progress).finish_non_exhaustive()
    }
}
