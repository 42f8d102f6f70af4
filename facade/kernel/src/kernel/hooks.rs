//! The callbacks that plugins have added.

use std::borrow::Cow;

use playhouse_components::{Error, Result, World};

use crate::outside::Outside;
use crate::{Failures, InputEvent};

/// A moment in a game's life, for [`Setup::on`](crate::Setup::on).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Moment {
    /// The game's own setups have run, and no level is open yet.
    SetupDone,
    /// The first level is open, and no frame has run yet.
    Started,
    /// A level's function is about to run.
    LevelOpening,
    /// A level's function has run.
    LevelOpened,
    /// The level is about to close, or the game to end. Its objects are still whole.
    LevelClosing,
    /// The level's objects have ended.
    LevelClosed,
    /// A loaded or rewound state is in place, and the level's `restored` hook is next. An error
    /// refuses the load and leaves the game as it was.
    Restoring,
    /// A saved game has been loaded, for good. An error is only logged and shown.
    Loaded,
}

type WorldHook = Box<dyn Fn(&mut World) -> Result>;
type SavingHook = Box<dyn Fn(&World) -> Result>;
type SerdeScope = Box<dyn Fn(&mut dyn FnMut())>;
type InputSource = Box<dyn FnMut(&World, &mut Vec<InputEvent>) -> Result>;
type InputObserver<K> = Box<dyn FnMut(&mut K, &InputEvent)>;
type InputInterceptor<K> = Box<dyn FnMut(&mut K, &InputEvent) -> bool>;
type InputFilter = Box<dyn Fn(&mut World, &mut Cow<'_, [InputEvent]>)>;
/// Gets each poll's seconds, and says whether it has run the frames itself.
type Driver<K> = Box<dyn FnMut(&mut K, f64, &mut Failures) -> bool>;
type Act<K> = Box<dyn FnMut(&mut K) -> Result>;
/// Carries something over from the game that a load replaced.
pub(crate) type AfterLoad = Box<dyn FnOnce(&mut World) -> Result>;
type BeforeLoad = Box<dyn Fn(&World) -> AfterLoad>;
/// Undoes the removal of a level's resource.
pub(crate) type PutBack = Box<dyn FnOnce(&mut World)>;

/// `K` is the kernel, which holds these.
pub(crate) struct Hooks<K> {
    pub moments: Vec<(Moment, WorldHook)>,
    pub saving: Vec<SavingHook>,
    pub serde_scopes: Vec<SerdeScope>,
    pub level_resources: Vec<fn(&mut World) -> PutBack>,
    pub input_sources: Vec<InputSource>,
    pub input_interceptors: Vec<InputInterceptor<K>>,
    pub input_observers: Vec<InputObserver<K>>,
    pub input_filters: Vec<InputFilter>,
    pub between_frames: Vec<Act<K>>,
    pub before_load: Vec<BeforeLoad>,
    pub outside: Outside,
    pub driver: Option<Driver<K>>,
}

/// Removes the resource `R`.
pub(crate) fn level_resource<R: Send + Sync + 'static>(world: &mut World) -> PutBack {
    let old = world.remove_resource::<R>();
    Box::new(|world| {
        _ = match old {
            Some(old) => world.insert_resource(old),
            None => world.remove_resource(),
        };
    })
}

/// Drops removed resources, which may hold the game's closures and so may panic.
pub(super) fn discard(removed: Vec<PutBack>) -> Result {
    let mut failures = Failures::default();
    for resource in removed {
        failures.note(Error::catch(|| {
            drop(resource);
            Ok(())
        }));
    }
    failures.finish()
}

impl<K> Hooks<K> {
    pub fn new() -> Self {
        Self {
            moments: Vec::new(),
            saving: Vec::new(),
            serde_scopes: Vec::new(),
            level_resources: Vec::new(),
            input_sources: Vec::new(),
            input_interceptors: Vec::new(),
            input_observers: Vec::new(),
            input_filters: Vec::new(),
            between_frames: Vec::new(),
            before_load: Vec::new(),
            outside: Outside::default(),
            driver: None,
        }
    }

    /// Calls every hook of a moment, even if one fails.
    pub fn call(&self, moment: Moment, world: &mut World) -> Result {
        let mut failures = Failures::default();
        for (_, hook) in self.moments.iter().filter(|hook| hook.0 == moment) {
            failures.note(Error::catch(|| hook(world)));
        }
        failures.finish()
    }

    pub fn remove_level_resources(&self, world: &mut World) -> Vec<PutBack> {
        self.level_resources.iter().map(|remove| remove(world)).collect()
    }

    /// Lets the plugins get the state ready to be read, or refuse.
    pub fn before_saving(&self, world: &World) -> Result {
        self.saving.iter().try_for_each(|hook| Error::catch(|| hook(world)))
    }

    /// Gives `work` to the innermost of all the serde scopes.
    pub fn nest_serde_scopes(&self, work: &mut dyn FnMut()) {
        fn nest(scopes: &[SerdeScope], work: &mut dyn FnMut()) {
            match scopes.split_first() {
                Some((outer, rest)) => outer(&mut || nest(rest, work)),
                None => work(),
            }
        }
        nest(&self.serde_scopes, work);
    }

    /// Runs `work` inside every serde scope.
    pub fn in_serde_scopes<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let (mut work, mut outcome) = (Some(work), None);
        self.nest_serde_scopes(&mut || {
            if let Some(work) = work.take() {
                outcome = Some(work());
            }
        });
        outcome.ok_or("a plugin's serde scope did not call its work; make it do so, once")?
    }
}
