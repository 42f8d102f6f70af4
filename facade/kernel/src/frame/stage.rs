//! One step of the frame.

use std::fmt;

use playhouse_components::{Result, World};

/// Whether a stage runs in a frame that began with the game paused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum InPause {
    /// It does not.
    #[default]
    Skip,
    /// It runs, for the objects that tick in a pause; the stage finds them with the `Active` filter.
    /// If a tick or a system ends the pause, it waits for the next frame, since every object is
    /// active again and this frame had no game time.
    MarkedObjects,
    /// It always runs.
    Run,
}

/// A named step of the frame, for [`Setup::add_stage`](crate::Setup::add_stage).
///
/// It runs late in the frame, just before [`PURGE`](crate::stages::PURGE), unless it names a
/// neighbour. Beside a stage of the fixed steps, it runs in each of those.
#[must_use]
pub struct FrameStage {
    pub(crate) name: &'static str,
    pub(crate) work: Work,
    pub(crate) in_pause: InPause,
    pub(super) place: Option<Place>,
}

type Run = dyn Fn(&mut World, f32) -> Result;

pub(crate) enum Work {
    World(Box<Run>),
    // The two that need more of the kernel than its world.
    AssetEvents,
    LevelChange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    Before(&'static str),
    After(&'static str),
}

impl FrameStage {
    /// A stage that calls `run` with the seconds that it stands for: game time, a fixed step's
    /// length, or in a pause the clock's time.
    ///
    /// `run` cannot change what it captures. State belongs in the world, where a save finds it.
    pub fn new(name: &'static str, run: impl Fn(&mut World, f32) -> Result + 'static) -> Self {
        Self::of(name, Work::World(Box::new(run)))
    }

    pub(crate) fn of(name: &'static str, work: Work) -> Self {
        Self { name, work, in_pause: InPause::Skip, place: None }
    }

    /// Runs just before the named stage. Several that name one stage run in the order added.
    pub fn before(self, stage: &'static str) -> Self {
        Self { place: Some(Place::Before(stage)), ..self }
    }

    /// Runs just after the named stage. Several that name one stage run in the order added.
    pub fn after(self, stage: &'static str) -> Self {
        Self { place: Some(Place::After(stage)), ..self }
    }

    /// Whether it runs in a pause. Default: no. A pause has no fixed steps.
    pub fn in_pause(self, in_pause: InPause) -> Self {
        Self { in_pause, ..self }
    }
}

impl fmt::Debug for FrameStage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FrameStage").field("name", &self.name).finish_non_exhaustive()
    }
}
