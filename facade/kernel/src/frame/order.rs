//! Putting the stages in order.

use std::ops::Range;
use std::time::Duration;

use playhouse_components::Result;

use super::stage::{FrameStage, InPause, Place};
use super::stages;

/// The stages in the order that they run.
#[derive(Debug, Default)]
pub(crate) struct Frame {
    pub stages: Vec<PlacedStage>,
    /// The stages of a fixed step.
    pub fixed: Range<usize>,
    /// Where [`stages::SYSTEMS`] is.
    pub systems: usize,
}

#[derive(Debug)]
pub(crate) struct PlacedStage {
    pub stage: FrameStage,
    /// Whether the builder's list placed it, and so whether its errors are passed on as they are.
    pub listed: bool,
    /// The time that it has taken in the running frame, while stages are timed.
    pub spent: Duration,
    /// The same in milliseconds, smoothed over the latest frames.
    pub milliseconds: f32,
}

impl Frame {
    /// Orders `stages`: those named in `list` as it has them, and the rest beside their neighbours.
    pub fn new(list: &[&'static str], mut stages: Vec<FrameStage>) -> Result<Self> {
        let names: Vec<_> = stages.iter().map(|stage| stage.name).collect();
        check_names(list, &names)?;
        for stage in &mut stages {
            let is_listed = list.contains(&stage.name);
            stage.place = (!is_listed).then(|| stage.place.unwrap_or(Place::Before(stages::PURGE)));
        }
        check_neighbours(&stages, &names)?;

        let mut frame = Self::default();
        for &name in list {
            let start = frame.stages.len();
            frame.place(name, &mut stages);
            match name {
                stages::FIXED_TICKS => frame.fixed.start = start,
                stages::TICKS => frame.fixed.end = start,
                _ => {}
            }
        }
        frame.systems =
            frame.stages.iter().take_while(|it| it.stage.name != stages::SYSTEMS).count();
        let mut added_fixed = frame.stages[frame.fixed.clone()].iter().filter(|it| !it.listed);
        if let Some(placed) = added_fixed.find(|it| it.stage.in_pause != InPause::Skip) {
            return Err(format!(
                "the stage {:?} asks to run in a pause, but it is among the fixed steps, and a \
                 pause has none; place it beside another stage",
                placed.stage.name
            )
            .into());
        }
        Ok(frame)
    }

    /// Appends a stage, between those that asked to be beside it.
    fn place(&mut self, name: &'static str, waiting: &mut Vec<FrameStage>) {
        self.place_all(Place::Before(name), waiting);
        for stage in waiting.extract_if(.., |stage| stage.name == name) {
            let listed = stage.place.is_none();
            self.stages.push(PlacedStage {
                stage,
                listed,
                spent: Duration::ZERO,
                milliseconds: 0.0,
            });
        }
        self.place_all(Place::After(name), waiting);
    }

    fn place_all(&mut self, place: Place, waiting: &mut Vec<FrameStage>) {
        while let Some(stage) = waiting.iter().find(|stage| stage.place == Some(place)) {
            self.place(stage.name, waiting);
        }
    }
}

fn repeated(names: &[&'static str]) -> Option<&'static str> {
    (0..names.len()).find(|&at| names[..at].contains(&names[at])).map(|at| names[at])
}

fn check_names(list: &[&'static str], names: &[&'static str]) -> Result {
    if let Some(name) = repeated(names).or(repeated(list)) {
        return Err(format!("two stages are named {name:?}; rename one").into());
    }
    if let Some(name) = list.iter().find(|name| !names.contains(name)) {
        let fix = "add its plugin, or take it off the list";
        return Err(
            format!("the frame lists the stage {name:?}, which no plugin adds; {fix}").into()
        );
    }
    if !list.iter().filter(|name| stages::ALL.contains(name)).eq(&stages::ALL) {
        let own = stages::ALL.join(", ");
        return Err(format!("the frame must list the kernel's stages in their order: {own}").into());
    }
    Ok(())
}

/// Fails unless each stage's chain of neighbours ends at a listed stage.
fn check_neighbours(stages: &[FrameStage], names: &[&'static str]) -> Result {
    for mut stage in stages {
        let mut chain = vec![stage.name];
        while let Some(Place::Before(next) | Place::After(next)) = stage.place {
            if chain.contains(&next) {
                return Err(format!(
                    "the stages {chain:?} are each placed beside the next, and the last beside \
                     {next:?}, in a circle; place one of them beside another stage"
                )
                .into());
            }
            let (name, known) = (stage.name, names.join(", "));
            stage = stages.iter().find(|other| other.name == next).ok_or_else(|| {
                format!("the stage {name:?} is placed beside {next:?}, which is no stage; the stages are {known}")
            })?;
            chain.push(next);
        }
    }
    Ok(())
}
