//! Ordering systems and running them.

use std::collections::BTreeMap;

use playhouse_math::__sort::CompactSort;
use rayon::prelude::*;

use super::function::Body;
use super::order::{arrange, sort};
use super::param::Call;
use super::{Commands, IntoSystem, System};
use crate::behaviour::{Origin, check_dt};
use crate::disposal::both;
use crate::query::{Ticks, UseKind};
use crate::{Error, Result, World, WorldErrorKind};

/// A list of systems that [`World::run_stage`] runs together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stage(&'static str);

impl Stage {
    /// Once a frame, after the ticks. [`World::step`] runs it.
    pub const UPDATE: Self = Self("update");
    /// Once per fixed step, after the fixed ticks.
    pub const FIXED: Self = Self("fixed");

    /// A stage of your own. Stages with the same name are the same.
    pub const fn new(name: &'static str) -> Self {
        Self(name)
    }

    /// Its name.
    pub const fn name(self) -> &'static str {
        self.0
    }
}

/// Whether systems that do not conflict run at the same time. The result is the same either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Threading {
    /// In parallel once the world has 4096 entities. The default.
    #[default]
    Auto,
    /// One at a time, on the calling thread.
    Serial,
    /// In parallel, on rayon's threads.
    Parallel,
}

pub(super) struct Scheduled {
    pub system: System,
    /// Tells it from the other systems across a save.
    key: String,
    /// What would add it again after a restore.
    pub origin: Origin,
    pub last_run: u64,
    /// The clock of the run in progress, if it takes part.
    now: Option<u64>,
    /// Its place in the order of adding, and in the order of running.
    pub added: usize,
    pub rank: usize,
    /// How many systems from this one on can run at once, if it is the first of them.
    pub batch: usize,
    commands: Commands,
    failure: Option<Error>,
}

impl Scheduled {
    fn watches(&self) -> bool {
        self.system
            .access
            .uses()
            .any(|used| matches!(used.kind, UseKind::Watch | UseKind::WatchRemovals))
    }

    fn run_shared(&mut self, world: &World, dt: f32) {
        if let (Body::Shared(body), Some(now)) = (&mut self.system.body, self.now) {
            let ticks = Ticks { since: self.last_run, now };
            let call = Call { world, ticks, dt, commands: Some(&mut self.commands) };
            self.failure = Error::catch(|| body(call)).err();
        }
    }
}

#[derive(Default)]
pub(crate) struct Schedule {
    /// In running order. `None` while the stage runs.
    pub(super) stages: BTreeMap<Stage, Option<Vec<Scheduled>>>,
    /// How many systems have ever been added.
    pub(super) added: usize,
    /// Whether start-up is over, so that new systems belong to a level.
    pub(super) has_mark: bool,
    /// The systems added before this are permanent or, once their stage is idle, dropped.
    pub(super) level_start: usize,
    threading: Threading,
}

impl Schedule {
    pub(super) fn systems(&self) -> impl Iterator<Item = &Scheduled> {
        self.stages.values().flatten().flatten()
    }

    /// The systems that watch changes, with when each last ran.
    pub fn watchers(&self) -> impl Iterator<Item = (&str, u64)> {
        self.systems().filter(|each| each.watches()).map(|each| (each.key.as_str(), each.last_run))
    }

    pub fn set_last_runs(&mut self, last_run: impl Fn(&str) -> u64) {
        let systems = self.stages.values_mut().flatten().flatten();
        systems.for_each(|each| each.last_run = last_run(&each.key));
    }

    fn idle(&mut self, stage: Stage) -> Result<&mut Vec<Scheduled>> {
        self.stages.entry(stage).or_insert_with(|| Some(Vec::new())).as_mut().ok_or_else(|| {
            let message =
                format_args!("the stage \"{}\" is running; wait until it returns", stage.0);
            WorldErrorKind::InUse.error(message)
        })
    }
}

impl World {
    /// Adds a system to a stage.
    ///
    /// The next system to run is always the earliest added of those that `before` and `after` allow.
    /// It is refused if that order would have a cycle, or if its own parameters overlap. After
    /// [`keep_handlers`](Self::keep_handlers), a new system belongs to the level, as a closure does.
    ///
    /// ```
    /// use playhouse_components::prelude::*;
    ///
    /// fn fall(mut things: Query<&mut Transform>, Dt(dt): Dt) {
    ///     things.for_each(|transform| transform.position.y -= 10.0 * dt);
    /// }
    ///
    /// fn sweep(things: Query<(Entity, &Transform)>, commands: &mut Commands) {
    ///     for (entity, transform) in &things {
    ///         if transform.position.y < 0.0 {
    ///             commands.destroy(entity);
    ///         }
    ///     }
    /// }
    ///
    /// let mut world = World::new();
    /// world.add_system(Stage::UPDATE, sweep.after(fall))?;
    /// world.add_system(Stage::UPDATE, fall)?;
    /// world.spawn(pos(0.0, 5.0, 0.0))?;
    /// world.step(1.0)?;
    /// assert!(world.is_empty());
    /// # Ok::<(), Error>(())
    /// ```
    pub fn add_system<Kind>(&mut self, stage: Stage, system: impl IntoSystem<Kind>) -> Result {
        self.schedule_system(stage, system.into_system())
    }

    /// Checks a new system, and returns how many of its stage will have its name.
    fn admit_system(&mut self, stage: Stage, system: &System) -> Result<usize> {
        let refusal = |fault: String| {
            WorldErrorKind::InvalidSystem
                .error(format_args!("cannot add the system {}: {fault}", system.name))
        };
        if let Some(fault) = system.access.fault() {
            return Err(refusal(fault));
        }
        let mut present: Vec<_> = self.schedule.idle(stage)?.iter().collect();
        present.compact_sort_by_key(|each| each.added);
        let all: Vec<_> = present.iter().map(|each| &each.system).chain([system]).collect();
        sort(&all)
            .map_err(|cycle| refusal(format!("the order is a cycle, {cycle}; drop one rule")))?;
        let namesakes = all.iter().filter(|other| other.name == system.name).count();
        for used in system.access.uses() {
            let id = (used.register)(self);
            self.registry.usable(id)?;
        }
        Ok(namesakes)
    }

    fn schedule_system(&mut self, stage: Stage, system: System) -> Result {
        let namesakes = match self.admit_system(stage, &system) {
            Ok(namesakes) => namesakes,
            Err(refusal) => return Err(refusal.and_any(system.dispose())),
        };
        system.access.uses().for_each(|used| self.keep_history_for(used));

        let key = format!("{} {} {namesakes}", stage.0, system.name);
        let origin = if self.schedule.has_mark { self.calls.origin } else { Origin::Permanent };
        let added = self.schedule.added;
        self.schedule.added += 1;
        let systems = self.schedule.idle(stage)?;
        let commands = Commands::new();
        systems.push(Scheduled {
            system,
            key,
            origin,
            last_run: 0,
            now: None,
            added,
            rank: 0,
            batch: 1,
            commands,
            failure: None,
        });
        arrange(systems);
        Ok(())
    }

    /// The names of a stage's systems in the order they run.
    pub fn system_names(&self, stage: Stage) -> Vec<&str> {
        let systems = self.schedule.stages.get(&stage).into_iter().flatten().flatten();
        systems.map(|each| each.system.name.as_str()).collect()
    }

    /// Chooses whether systems run in parallel.
    pub fn set_threading(&mut self, threading: Threading) {
        self.schedule.threading = threading;
    }

    /// Runs a stage's systems with a step of `dt` seconds. All run, even if some fail.
    pub fn run_stage(&mut self, stage: Stage, dt: f32) -> Result {
        check_dt(dt)?;
        let mut systems = std::mem::take(self.schedule.idle(stage)?);
        self.schedule.stages.insert(stage, None);
        if self.calls.frame.is_none() && self.calls.is_at_rest() {
            self.begin_frame()?;
        }
        let result = self.reporting(|world| {
            let mut rest = &mut systems[..];
            while let Some(length) = rest.first().map(|first| first.batch) {
                let batch;
                (batch, rest) = rest.split_at_mut(length);
                let scope = world.enter(Origin::Loose);
                world.run_batch(batch, dt);
                world.leave(scope);
            }
        });
        self.schedule.stages.insert(stage, Some(systems));
        let closed = self.take_closed_systems();
        both(result, self.reporting(|world| world.dispose_systems(closed)))
    }

    fn run_batch(&mut self, batch: &mut [Scheduled], dt: f32) {
        for each in &mut *batch {
            let runs = each.system.runs_while_paused || !self.state.game_paused;
            each.now = runs.then(|| self.advance_clock(1));
            each.system.access.queries.iter().for_each(|uses| self.tidy_stores(uses));
        }
        let parallel = match self.schedule.threading {
            Threading::Auto => self.len() >= 4096,
            threading => threading == Threading::Parallel,
        };
        if parallel && batch.len() > 1 {
            batch.par_iter_mut().with_max_len(1).for_each(|each| each.run_shared(self, dt));
        } else {
            batch.iter_mut().for_each(|each| each.run_shared(self, dt));
        }
        for each in batch {
            let Some(now) = each.now else { continue };
            each.last_run = now;
            if let Body::Exclusive(body) = &mut each.system.body {
                each.failure = Error::catch(|| body(self, dt)).err();
            }
            for error in each.failure.take().into_iter().chain(self.apply(&mut each.commands).err())
            {
                self.calls
                    .failures
                    .push(error.context(format_args!("the system {}", each.system.name)));
            }
        }
    }
}
