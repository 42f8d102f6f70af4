//! Ordering systems and running them.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::function::Body;
use super::param::Call;
use super::{Commands, IntoSystem, System};
use crate::behaviour::{Origin, check_dt};
use crate::query::{Ticks, Use, Way};
use crate::storage::{ComponentId, Stamps};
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

struct Scheduled {
    system: System,
    /// Tells it from the other systems across a save.
    key: String,
    last_run: u64,
    /// The clock of the run in progress, if it takes part.
    now: Option<u64>,
    /// Its place in the order of adding, and in the order of running.
    added: usize,
    rank: usize,
    /// How many systems from this one on can run at once, if it is the first of them.
    batch: usize,
    commands: Commands,
    failure: Option<Error>,
}

impl Scheduled {
    fn watches(&self) -> bool {
        self.system.access.uses().any(|used| matches!(used.way, Way::Watch | Way::WatchRemovals))
    }

    /// Whether `next` would see the same if it started with this system instead of after it.
    fn overlaps_safely(&self, next: &Self) -> bool {
        let (own, other) = (&self.system, &next.system);
        matches!((&own.body, &other.body), (Body::Shared(_), Body::Shared(_)))
            && own.access.command_buffers == 0
            && !own.access.disturbs(&other.access)
            && !other.access.disturbs(&own.access)
            && !own.precedes(other)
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
    stages: BTreeMap<Stage, Option<Vec<Scheduled>>>,
    threading: Threading,
}

impl Schedule {
    fn systems(&self) -> impl Iterator<Item = &Scheduled> {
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

/// The running order as positions in `systems`, or else the names around a cycle.
fn sort(systems: &[&System]) -> Result<Vec<usize>, String> {
    let blocker = |left: &[usize], at: usize| {
        left.iter().copied().find(|&other| other != at && systems[other].precedes(systems[at]))
    };
    let (mut left, mut order): (Vec<_>, _) = ((0..systems.len()).collect(), Vec::new());
    while let Some(next) = left.iter().position(|&at| blocker(&left, at).is_none()) {
        order.push(left.remove(next));
    }
    let mut path = Vec::new();
    for at in std::iter::successors(left.first().copied(), |&at| blocker(&left, at)) {
        let repeated = path.iter().position(|&seen| seen == at);
        path.push(at);
        if let Some(start) = repeated {
            let names: Vec<_> = path[start..].iter().rev().map(|&at| &*systems[at].name).collect();
            return Err(names.join(" before "));
        }
    }
    Ok(order)
}

impl World {
    /// Adds a system to a stage.
    ///
    /// The next system to run is always the earliest added of those that `before` and `after` allow.
    /// It is refused if that order would have a cycle, or if its own parameters overlap.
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

    fn schedule_system(&mut self, stage: Stage, system: System) -> Result {
        let refusal = |fault: String| {
            WorldErrorKind::InvalidSystem
                .error(format_args!("cannot add the system {}: {fault}", system.name))
        };
        if let Some(fault) = system.access.fault() {
            return Err(refusal(fault));
        }
        let mut present: Vec<_> = self.schedule.idle(stage)?.iter().collect();
        present.sort_by_key(|each| each.added);
        let all: Vec<_> = present.iter().map(|each| &each.system).chain([&system]).collect();
        let order = sort(&all)
            .map_err(|cycle| refusal(format!("the order is a cycle, {cycle}; drop one rule")))?;
        let (added, namesakes) =
            (present.len(), all.iter().filter(|other| other.name == system.name).count());
        for used in system.access.uses() {
            let id = (used.register)(self);
            self.registry.usable(id)?;
        }
        system.access.uses().for_each(|used| self.keep_history_for(used));

        let key = format!("{} {} {namesakes}", stage.0, system.name);
        let systems = self.schedule.idle(stage)?;
        let commands = Commands::new();
        systems.push(Scheduled {
            system,
            key,
            last_run: 0,
            now: None,
            added,
            rank: 0,
            batch: 1,
            commands,
            failure: None,
        });
        systems.sort_by_key(|each| each.added);
        order.into_iter().zip(0..).for_each(|(added, rank)| systems[added].rank = rank);
        systems.sort_by_key(|each| each.rank);
        let mut first = 0;
        for next in 0..systems.len() {
            if !systems[first..next].iter().all(|each| each.overlaps_safely(&systems[next])) {
                first = next;
            }
            systems[first].batch = next - first + 1;
        }
        Ok(())
    }

    fn keep_history_for(&mut self, used: &Use) {
        if !matches!(used.way, Way::Watch | Way::WatchRemovals) {
            return;
        }
        let (id, now) = ((used.register)(self), self.now());
        let members: Vec<_> = self.state.stores[id].members().collect();
        let history = self.state.stores[id].track(now);
        if history.added.is_none() {
            history.added = Some(Stamps::default());
            members.into_iter().for_each(|index| history.note_insert(index, now));
        }
        if used.way == Way::WatchRemovals {
            history.removed.get_or_insert_default();
        }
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
        result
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

    /// Trims each log of removals to what some system has yet to see.
    pub(crate) fn forget_seen_removals(&mut self) {
        for id in self.state.stores.ids() {
            let log =
                self.state.stores[id].history.as_ref().and_then(|history| history.removed.as_ref());
            if log.is_some_and(|log| !log.is_empty()) {
                let seen = self.removals_seen_until(id);
                let history = self.state.stores[id].history.iter_mut();
                history
                    .flat_map(|history| &mut history.removed)
                    .for_each(|log| log.retain(|&(_, when)| when > seen));
            }
        }
    }

    fn removals_seen_until(&self, id: ComponentId) -> u64 {
        let asks = |used: &Use| {
            used.way == Way::WatchRemovals && used.target == self.registry[id].rust_type
        };
        let readers = self.schedule.systems().filter(|each| each.system.access.uses().any(asks));
        readers.map(|each| each.last_run).min().unwrap_or(u64::MAX)
    }
}
