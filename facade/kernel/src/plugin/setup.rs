//! The places that a plugin can add to.

use std::any::TypeId;
use std::borrow::Cow;
use std::fmt;

use playhouse_components::{Event, Result, World};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::kernel::{AfterLoad, level_resource};
use crate::outside::{Fact, NamedEvent, NamedFact};
use crate::{AssetType, FrameStage, InputEvent, Kernel, Moment, PluginExt};

/// Says whether something that the game's start waits for is ready.
pub(crate) type Wait = Box<dyn FnMut(&mut Kernel) -> Result<bool>>;

/// What a [`Plugin`](crate::Plugin) is given to install itself with.
///
/// Callbacks of one kind run in the order added. Those that are part of the simulation get only the
/// world and cannot change their captures; those outside it get the [`Kernel`], and may keep state.
pub struct Setup<'a> {
    pub(crate) kernel: &'a mut Kernel,
    pub(crate) stages: &'a mut Vec<FrameStage>,
    pub(crate) waits: &'a mut Vec<Wait>,
}

/// The simulation.
impl Setup<'_> {
    /// The world.
    pub fn world(&self) -> &World {
        self.kernel.world()
    }

    /// The world, to register components and add resources, systems and handlers. They last for
    /// the whole game.
    pub fn world_mut(&mut self) -> &mut World {
        self.kernel.world_mut()
    }

    /// Adds a step to the frame.
    pub fn add_stage(&mut self, stage: FrameStage) {
        self.stages.push(stage);
    }

    /// Calls `hook` at each such moment.
    pub fn on(&mut self, moment: Moment, hook: impl Fn(&mut World) -> Result + 'static) {
        self.kernel.hooks.moments.push((moment, Box::new(hook)));
    }

    /// Calls `hook` before the state is saved or hashed, to bring a cache behind a lock up to date,
    /// or to refuse with an error.
    pub fn on_saving(&mut self, hook: impl Fn(&World) -> Result + 'static) {
        self.kernel.hooks.saving.push(Box::new(hook));
    }

    /// Makes the resource `R` part of the state, under a name that must never change.
    ///
    /// While the world has no `R` it takes no room in a save or a hash, so a game that never uses
    /// the plugin keeps both as they were. Loading a game that had none removes it.
    ///
    /// # Errors
    /// If the type has another name, or the name another type.
    pub fn save_resource<R>(&mut self, name: &str) -> Result
    where
        R: Serialize + DeserializeOwned + Send + Sync + 'static,
    {
        self.world_mut().save_resource_if_present::<R>(name)
    }

    /// Ties a resource that is not saved to the open level: it is removed when the level closes, and
    /// when a game is loaded or rewound. One of those that fails puts it back.
    pub fn level_resource<R: Send + Sync + 'static>(&mut self) {
        self.kernel.hooks.level_resources.push(level_resource::<R>);
    }

    /// Carries something over each load of a saved game: `take` reads it from the old state, and
    /// `put` gives it to the new. A rewind and the start of a replay carry nothing over.
    pub fn keep_across_loads<T: 'static>(
        &mut self,
        take: fn(&World) -> T,
        put: fn(&mut World, T) -> Result,
    ) {
        self.kernel.hooks.before_load.push(Box::new(move |world| -> AfterLoad {
            let kept = take(world);
            Box::new(move |world| put(world, kept))
        }));
    }

    /// Lets `filter` take events out of each frame's input before the game sees them, as a menu does.
    /// It is part of the simulation: a replay holds the events as they came, and filters them again.
    pub fn filter_input(
        &mut self,
        filter: impl Fn(&mut World, &mut Cow<'_, [InputEvent]>) + 'static,
    ) {
        self.kernel.hooks.input_filters.push(Box::new(filter));
    }

    /// Says that files with these extensions are a `T`, so that a game which was saved while it
    /// [preloaded](crate::AssetRegistry::preload) one goes on loading it as that.
    ///
    /// # Errors
    /// If another type has one of the extensions.
    pub fn add_asset_type<T: AssetType>(&mut self, extensions: &[&str]) -> Result {
        extensions.iter().try_for_each(|it| self.world().asset_registry().register::<T>(it))
    }

    /// Wraps all saving, hashing and loading, for types whose serde code needs a thread-local
    /// context. In a checkpoint it wraps each value by itself. `scope` must call the work that it is
    /// given, once.
    pub fn add_serde_scope(&mut self, scope: impl Fn(&mut dyn FnMut()) + 'static) {
        self.kernel.hooks.serde_scopes.push(Box::new(scope));
    }
}

/// Outside the simulation.
impl Setup<'_> {
    /// Whether the game is a test or a tool, which should open no device.
    pub fn is_headless(&self) -> bool {
        self.kernel.is_headless()
    }

    /// Gives the kernel a service: a value that is not saved and that the simulation cannot reach,
    /// such as a device or a renderer. It replaces any other of its type.
    pub fn add_service<S: 'static>(&mut self, service: S) {
        self.kernel.services.insert(service);
    }

    /// A service that an earlier plugin added.
    ///
    /// # Errors
    /// If there is none of this type.
    pub fn service_mut<S: 'static>(&mut self) -> Result<&mut S> {
        self.kernel.service_mut()
    }

    /// Asks `source` for events before each frame, as for a gamepad. They are recorded like any
    /// other input, and are passed over while a replay plays.
    pub fn add_input_source(
        &mut self,
        source: impl FnMut(&World, &mut Vec<InputEvent>) -> Result + 'static,
    ) {
        self.kernel.hooks.input_sources.push(Box::new(source));
    }

    /// Asks `takes` about each event as it is sent. One that it takes is not observed, recorded or
    /// given to the game. It may [`send`](Kernel::send) others in its place, which no interceptor
    /// is asked about.
    pub fn intercept_input(
        &mut self,
        takes: impl FnMut(&mut Kernel, &InputEvent) -> bool + 'static,
    ) {
        self.kernel.hooks.input_interceptors.push(Box::new(takes));
    }

    /// Adds a fact: something outside the game that the simulation may read, such as the shape of
    /// the window. The world has it as the resource `T`, starting as `now`.
    ///
    /// [`Kernel::set_fact`] changes it through recorded input, and `changed` is then called with the
    /// old value, as after a rewind that changes it. It is not saved or hashed, and a load leaves it
    /// alone. A replay begins with the recorded value, which takes no room if it was the `usual` one;
    /// that calls no `changed`, so set what follows from it at [`Moment::Restoring`] too.
    ///
    /// # Errors
    /// If the name, which must never change, or the type is taken.
    pub fn add_fact<T>(
        &mut self,
        name: &str,
        usual: T,
        now: T,
        changed: fn(&mut World, &T) -> Result,
    ) -> Result
    where
        T: Clone + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static,
    {
        self.kernel.hooks.outside.check_free(name)?;
        if self.kernel.fact::<T>().is_some() {
            return Err(format!("another fact has the type of {name:?}; give it its own").into());
        }
        self.world_mut().insert_resource(now.clone());
        let fact = Box::new(Fact { usual, latest: now, changed });
        self.kernel.hooks.outside.facts.push(NamedFact { name: name.to_owned(), fact, due: None });
        Ok(())
    }

    /// Lets [`Kernel::send_outside_event`] bring in events of type `E` as recorded input, such as the
    /// news that a file has been written.
    ///
    /// # Errors
    /// If the name, which must never change, is taken.
    pub fn add_outside_event<E>(&mut self, name: &str) -> Result
    where
        E: Event + DeserializeOwned,
    {
        self.kernel.hooks.outside.check_free(name)?;
        let emit = |world: &mut World, json: &str| world.emit(serde_json::from_str::<E>(json)?);
        let event = NamedEvent { name: name.to_owned(), kind: TypeId::of::<E>(), emit };
        self.kernel.hooks.outside.events.push(event);
        Ok(())
    }

    /// Shows `observer` each event as it is sent, even while the game is frozen or replaying. The
    /// game gets it too.
    pub fn on_input(&mut self, observer: impl FnMut(&mut Kernel, &InputEvent) + 'static) {
        self.kernel.hooks.input_observers.push(Box::new(observer));
    }

    /// Calls `act` after each frame, and as often while the game is frozen. It may save, load,
    /// [`rewind`](Kernel::rewind) and [`simulate`](Kernel::simulate).
    pub fn between_frames(&mut self, act: impl FnMut(&mut Kernel) -> Result + 'static) {
        self.kernel.hooks.between_frames.push(Box::new(act));
    }

    /// Lets an online match run the frames in the kernel's place.
    #[doc(hidden)]
    pub fn drive_frames(
        &mut self,
        driver: impl FnMut(&mut Kernel, f64, &mut crate::Failures) -> bool + 'static,
    ) {
        self.kernel.hooks.driver = Some(Box::new(driver));
    }

    /// Holds the game's setups and first level back until `is_ready` says yes. It is asked again
    /// and again, and must not wait itself.
    pub fn wait_for(&mut self, is_ready: impl FnMut(&mut Kernel) -> Result<bool> + 'static) {
        self.waits.push(Box::new(is_ready));
    }
}

impl fmt::Debug for Setup<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Setup").finish_non_exhaustive()
    }
}
