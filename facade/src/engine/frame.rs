//! One frame, in order.

use std::time::Duration;

use playhouse_components::{Result, Stage};

use super::{Engine, Pace};
use crate::assets::Landing;
use crate::error::Failures;
use crate::level::LevelState;
use crate::logging::report;
use crate::save::replay::RecordedFrame;
use crate::time::{now, timers};
use crate::{AssetEvent, GameExt, View, controls, draw};

const RELOAD_INTERVAL: Duration = Duration::from_millis(300);

impl Engine {
    /// Runs the next frame, unless the clock or the inspector holds it back.
    pub(crate) fn poll(&mut self) -> Option<Result> {
        let start = now();
        let seconds = self.clock.poll(self.world.time().frame(), start)?;
        if !self.inspector.lets_frame_run() {
            return None;
        }
        let mut failures = Failures::default();
        if self.next_reload.is_some_and(|due| start >= due) {
            self.next_reload = Some(start + RELOAD_INTERVAL);
            failures.note(self.reload_assets());
        }

        let mut events = std::mem::take(&mut self.queue);
        let recorded = self.tape.next_frame();
        let landed = self.world.assets().land(match (&recorded, self.pace) {
            (Some(frame), _) => Landing::Recorded(&frame.landed),
            (None, Pace::RealTime) => Landing::Finished,
            (None, Pace::Headless) => Landing::All,
        });
        let mut frame = recorded.unwrap_or_else(|| RecordedFrame {
            seconds,
            events: std::mem::take(&mut events),
            landed: landed.iter().map(|event| event.path().to_owned()).collect(),
            ..RecordedFrame::default()
        });

        self.simulate(&frame, landed, &mut failures);
        failures.note(self.serve_save_requests(&mut frame.failed));
        let seconds = frame.seconds;
        failures.note(self.close_tape_frame(frame));
        self.inspector.timings.add_frame(seconds, now() - start);
        Some(failures.finish())
    }

    fn simulate(
        &mut self,
        frame: &RecordedFrame,
        landed: Vec<AssetEvent>,
        failures: &mut Failures,
    ) {
        let world = &mut self.world;
        let paused = world.is_game_paused();
        let steps = world.time_mut().begin_frame(frame.seconds, paused);
        let time = world.time().clone();
        frame.events.iter().for_each(|event| world.input_mut().apply(event));
        failures.note(world.begin_frame());
        failures.note(self.announce(landed));

        let world = &mut self.world;
        for _ in 0..steps {
            world.input_mut().open_fixed_step();
            failures.note(world.fixed_tick(time.fixed_dt()));
            failures.note(world.run_stage(Stage::FIXED, time.fixed_dt()));
            #[cfg(feature = "dynamics")]
            failures.note(crate::physics::step(world, time.fixed_dt()));
            world.input_mut().close_fixed_step();
        }
        if paused || time.scale() == 0.0 {
            world.input_mut().skip_fixed_steps();
        }

        // What ticks in a pause, such as a menu, goes by the clock.
        let dt = if paused { time.unscaled_dt() } else { time.dt() };
        failures.note(world.tick(dt));
        failures.note(world.run_stage(Stage::UPDATE, dt));
        // A frame that ends a pause has no game time for those that were paused.
        let helpers_run = !paused || world.is_game_paused();
        if helpers_run {
            failures.note(timers::update(world, paused));
            failures.note(crate::motion::update(world, dt));
        }
        if !paused {
            failures.note(crate::combat::update(world, dt));
        }
        draw::animate(world, dt);
        if !paused {
            failures.note(crate::interact::update(world, dt));
        }
        failures.note(crate::physics::update(world, dt));
        if !paused {
            failures.note(crate::combat::finish(world, dt));
        }
        if helpers_run {
            failures.note(crate::motion::finish(world, dt));
        }
        failures.note(world.end_frame());

        let level = world.resource_or_default::<LevelState>();
        if let Some(next) = level.next.take() {
            let from = Some(level.current.clone());
            failures.note(self.levels.change(world, from, next));
        }
        self.place_camera();
        failures.note(crate::physics::settle(&mut self.world));
        self.world.input_mut().close_frame();
    }

    pub(super) fn place_camera(&mut self) {
        controls::update(&mut self.world);
        *self.world.view_mut() = View::followed(&self.world);
    }

    /// Reloads the assets whose files have changed, now, and emits an [`AssetEvent`] for each.
    ///
    /// With [`hot_reload`](crate::EngineBuilder::hot_reload) on, the engine does so three times a
    /// second. A broken edit keeps the old asset, and shows its error until it is mended.
    ///
    /// # Errors
    /// If a handler of the events fails.
    pub fn reload_assets(&mut self) -> Result {
        let events = self.world.assets().reload_changed();
        if !events.is_empty() {
            self.tape.interrupt(&mut self.world, "an asset was edited");
        }
        self.announce(events)
    }

    fn announce(&mut self, events: Vec<AssetEvent>) -> Result {
        let mut failures = Failures::default();
        for event in events {
            if let AssetEvent::Failed { cause, .. } = &event {
                report!(Error, "{cause}");
            }
            failures.note(self.world.emit(event));
        }
        failures.finish()
    }
}
