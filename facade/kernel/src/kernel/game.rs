//! What a running game is made of, and how the outside reaches it.

use std::fmt;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use playhouse_components::{Error, Result, World};
use playhouse_math::Rng;

use super::hooks::{Hooks, level_resource};
use super::notices::Notices;
use super::services::Services;
use super::tape::Tape;
use crate::files::Store;
use crate::frame::{Frame, Timings};
use crate::level::{LevelState, Levels};
use crate::services::Requests;
use crate::time::Instant;
use crate::time::timers::{Calls, Timers};
use crate::warnings::Warnings;
use crate::{
    AssetRegistry, Bindings, Clock, Cues, FrameInput, FrameTimes, Input, InputEvent, Time,
};

/// What a builder has chosen, with every default filled in.
pub(crate) struct Options {
    pub levels: Levels,
    pub bindings: Bindings,
    pub seed: u64,
    pub clock: Clock,
    pub fixed_rate: f64,
    pub assets: AssetRegistry,
    pub store: Arc<dyn Store>,
    pub hot_reload: bool,
    pub headless: bool,
}

/// A running game, with no window or picture: its world, levels, clock, input, assets and plugins.
///
/// Make one with [`Kernel::builder`], and step it with [`advance`](Self::advance), or with
/// [`poll`](Self::poll) from a loop of your own.
pub struct Kernel {
    pub(crate) world: World,
    pub(crate) levels: Levels,
    pub(crate) frame: Frame,
    pub(crate) hooks: Hooks<Self>,
    pub(crate) services: Services,
    pub(super) assets: AssetRegistry,
    pub(super) store: Arc<dyn Store>,
    headless: bool,
    pub(super) clock: Clock,
    /// Input for the next frame.
    pub(super) queue: Vec<InputEvent>,
    pub(super) last_input: FrameInput,
    pub(super) last_frame_failed: bool,
    pub(super) tape: Tape,
    notices: Notices,
    warnings: Warnings,
    pub(super) timings: Timings,
    pub(super) times_stages: bool,
    pub(super) frozen: bool,
    /// Frames to let through while frozen.
    pub(super) steps: u32,
    /// When to look for edited assets next; never, if hot reload is off.
    pub(super) next_reload: Option<Instant>,
    pub(super) loads: u64,
    pub(super) is_in_match: bool,
    /// Whether the game has started and not been closed.
    pub(crate) running: bool,
}

impl Kernel {
    /// A game with its resources, but no plugin, stage or open level.
    pub(crate) fn new(options: Options) -> Result<Self> {
        let (mut world, warnings) = (World::new(), Warnings::default());
        let of_world = warnings.clone();
        world.set_warning_listener(move |warning| of_world.give(warning.to_owned()));
        world.insert_resource(Time::new(options.fixed_rate));
        world.insert_resource(Timers::default());
        world.insert_resource(Rng::new(options.seed));
        world.insert_resource(LevelState::default());
        world.save_resource::<Time>("playhouse.Time")?;
        world.save_resource::<Timers>("playhouse.Timers")?;
        world.save_resource::<Rng>("playhouse.Rng")?;
        world.save_resource::<LevelState>("playhouse.Level")?;
        world.insert_resource(options.levels.names().clone());
        world.insert_resource(options.assets.clone());
        world.insert_resource(Input::new(options.bindings, warnings.clone()));
        world.insert_resource(warnings.clone());
        world.insert_resource(Requests::default());
        world.insert_resource(Cues::default());
        let mut hooks = Hooks::new();
        hooks.level_resources.push(level_resource::<Calls>);
        Ok(Self {
            world,
            levels: options.levels,
            frame: Frame::default(),
            hooks,
            services: Services::default(),
            assets: options.assets,
            store: options.store,
            headless: options.headless,
            clock: options.clock,
            queue: Vec::new(),
            last_input: FrameInput::default(),
            last_frame_failed: false,
            tape: Tape::default(),
            notices: Notices::default(),
            warnings,
            timings: Timings::default(),
            times_stages: false,
            frozen: false,
            steps: 0,
            next_reload: options.hot_reload.then(Clock::now),
            loads: 0,
            is_in_match: false,
            running: false,
        })
    }

    /// The world.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world, to change it between frames.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// Whether the game is a test or a tool.
    pub fn is_headless(&self) -> bool {
        self.headless
    }

    /// Where the player's files are kept.
    pub fn store(&self) -> &Arc<dyn Store> {
        &self.store
    }

    /// The latest cues, for a [`CueReader`](crate::CueReader).
    pub fn cues(&self) -> &Cues {
        static NONE: LazyLock<Cues> = LazyLock::new(Cues::default);
        self.world.try_resource::<Cues>().unwrap_or_else(|| &NONE)
    }

    /// A service, which a plugin added with [`add_service`](crate::Setup::add_service).
    ///
    /// # Errors
    /// If there is none of this type, or it is lent out.
    pub fn service<S: 'static>(&self) -> Result<&S> {
        self.services.get()
    }

    /// A service, to change it.
    ///
    /// # Errors
    /// As [`service`](Self::service).
    pub fn service_mut<S: 'static>(&mut self) -> Result<&mut S> {
        self.services.get_mut()
    }

    /// Lends a service out while `work` uses it and the kernel, and takes it back, even on a panic.
    ///
    /// # Errors
    /// As [`service`](Self::service), or what `work` fails with.
    pub fn with_service<S: 'static, T>(
        &mut self,
        work: impl FnOnce(&mut Self, &mut S) -> Result<T>,
    ) -> Result<T> {
        let (place, mut service) = self.services.lend::<S>()?;
        let outcome = Error::catch(|| work(self, &mut service));
        self.services.give_back(place, service);
        outcome
    }
}

/// What went wrong, and how long things take.
impl Kernel {
    /// Logs a failure that the game goes on from, and lists it among the [`notices`](Self::notices).
    /// One that is listed already is not logged again.
    pub fn report(&mut self, error: &Error) {
        self.notices.report(error);
    }

    /// The failures reported in the last four seconds, at most four, to show to the player.
    pub fn notices(&self) -> impl Iterator<Item = &str> {
        self.notices.showing()
    }

    /// Every warning that [`warn_once`](crate::PluginExt::warn_once) has given, up to 256.
    pub fn warnings(&self) -> Vec<String> {
        self.warnings.given()
    }

    /// How long the latest frames took.
    pub fn frame_times(&self) -> FrameTimes {
        self.timings.summary()
    }

    /// The milliseconds of work in each of the latest frames, the oldest first.
    pub fn frame_history(&self) -> impl DoubleEndedIterator<Item = f32> + Clone {
        self.timings.milliseconds()
    }

    /// Counts work that was done outside the frame, such as drawing, towards the latest one.
    pub fn add_work(&mut self, work: Duration) {
        self.timings.add_work(work);
    }

    /// Starts or stops timing each stage.
    pub fn time_stages(&mut self, on: bool) {
        self.times_stages = on;
        self.frame.stages.iter_mut().filter(|_| !on).for_each(|stage| stage.milliseconds = 0.0);
    }

    /// The stages in the order that they run, each with its milliseconds in a frame, smoothed over
    /// about 20 frames. They are 0 unless [`time_stages`](Self::time_stages) is on.
    pub fn stage_times(&self) -> impl Iterator<Item = (&'static str, f32)> {
        self.frame.stages.iter().map(|placed| (placed.stage.name, placed.milliseconds))
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Kernel").field("headless", &self.headless).finish_non_exhaustive()
    }
}
