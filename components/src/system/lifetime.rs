//! Systems that last for one level.

use super::order::arrange;
use super::schedule::Scheduled;
use super::{Schedule, Stage};
use crate::behaviour::Origin;
use crate::{Result, World, WorldErrorKind};

/// Systems that have left the schedule, to be disposed of or, if a restore fails, put back.
#[must_use]
pub(crate) struct SuspendedSystems(Vec<(Stage, Scheduled)>);

impl Schedule {
    /// Makes the systems so far permanent, and later ones part of a level.
    pub fn mark(&mut self) {
        self.has_mark = true;
        self.stages
            .values_mut()
            .flatten()
            .flatten()
            .for_each(|each| each.origin = Origin::Permanent);
    }

    pub fn take_all(&mut self) -> SuspendedSystems {
        let stages = std::mem::take(&mut self.stages).into_iter();
        let all =
            stages.flat_map(|(stage, idle)| idle.into_iter().flatten().map(move |it| (stage, it)));
        SuspendedSystems(all.collect())
    }

    /// Refuses a system that nothing would add again after a restore.
    pub fn check_restorable(&self) -> Result {
        let loose =
            self.systems().find(|each| !matches!(each.origin, Origin::Permanent | Origin::Level));
        loose.map_or(Ok(()), |each| {
            Err(WorldErrorKind::NotSaveable.error(format_args!(
                "cannot save the system {}: nothing would restore it; add it at start-up or in `restorable`",
                each.system.name
            )))
        })
    }
}

impl World {
    /// Takes out the level's systems. If a stage is running, they go when it returns.
    pub(crate) fn close_level_systems(&mut self) -> SuspendedSystems {
        self.schedule.level_start = self.schedule.added;
        self.take_closed_systems()
    }

    /// The same between frames, but the histories that they read are kept.
    pub(crate) fn suspend_level_systems(&mut self) -> SuspendedSystems {
        self.schedule.level_start = self.schedule.added;
        self.extract_closed_systems()
    }

    pub(super) fn take_closed_systems(&mut self) -> SuspendedSystems {
        let closed = self.extract_closed_systems();
        if !closed.0.is_empty() {
            self.drop_unused_history();
        }
        closed
    }

    fn extract_closed_systems(&mut self) -> SuspendedSystems {
        let Schedule { stages, level_start, .. } = &mut self.schedule;
        let is_closed =
            |each: &mut Scheduled| each.origin != Origin::Permanent && each.added < *level_start;
        let mut dropped = Vec::new();
        if stages.values().all(Option::is_some) {
            for (&stage, systems) in
                stages.iter_mut().filter_map(|(stage, idle)| Some((stage, idle.as_mut()?)))
            {
                let before = dropped.len();
                dropped.extend(systems.extract_if(.., is_closed).map(|each| (stage, each)));
                if dropped.len() > before {
                    arrange(systems);
                }
            }
        }
        SuspendedSystems(dropped)
    }

    pub(crate) fn dispose_systems(&mut self, systems: SuspendedSystems) {
        let failures = systems.0.into_iter().filter_map(|(_, each)| each.system.dispose().err());
        self.calls.failures.extend(failures);
    }

    /// Puts back the systems that a failed restore set aside.
    pub(crate) fn resume_systems(&mut self, suspended: SuspendedSystems) {
        self.schedule.level_start = 0;
        for (stage, each) in suspended.0 {
            self.schedule.stages.entry(stage).or_default().get_or_insert_default().push(each);
        }
        self.schedule.stages.values_mut().flatten().for_each(|systems| arrange(systems));
    }
}
