//! Running frames.

use std::ops::Range;
use std::time::Duration;

use playhouse_components::{Context, Error, Result, Stage, World};

use super::Kernel;
use crate::assets::Landing;
use crate::frame::Work;
use crate::save::RecordedFrame;
use crate::services::Requests;
use crate::time::Instant;
use crate::time::timers;
use crate::warnings::report;
use crate::{
    AssetEvent, Clock, Cues, EngineError, Failures, FrameInput, FrameStage, InPause, InputEvent,
    KernelExt, stages,
};

const RELOAD_INTERVAL: Duration = Duration::from_millis(300);
/// The share of a stage's smoothed time that the latest frame makes up.
const SMOOTHING: f32 = 0.05;

pub(crate) fn own_stages() -> Vec<FrameStage> {
    let always = |stage: FrameStage| stage.in_pause(InPause::Run);
    vec![
        always(FrameStage::of(stages::ASSET_EVENTS, Work::AssetEvents)),
        FrameStage::new(stages::FIXED_TICKS, World::fixed_tick),
        FrameStage::new(stages::FIXED_SYSTEMS, |world, dt| world.run_stage(Stage::FIXED, dt)),
        // The world knows which of its objects and systems go on in a pause.
        always(FrameStage::new(stages::TICKS, World::tick)),
        always(FrameStage::new(stages::SYSTEMS, |world, dt| world.run_stage(Stage::UPDATE, dt))),
        FrameStage::new(stages::TIMERS, |world, _| timers::update(world))
            .in_pause(InPause::MarkedObjects),
        always(FrameStage::new(stages::PURGE, |world, _| world.end_frame())),
        always(FrameStage::of(stages::LEVEL_CHANGE, Work::LevelChange)),
    ]
}

/// What the stages of one frame share.
struct Pass {
    /// Whether the frame began in a pause.
    paused: bool,
    /// Whether its ticks or systems ended that pause.
    resumed: bool,
    landed: Vec<AssetEvent>,
    failures: Failures,
}

/// The loop: the clock, the player's input, recording and the plugins' work between frames.
impl Kernel {
    /// Runs `frames` frames without waiting, or fewer if the game quits, is frozen, or a paced clock
    /// holds some back.
    ///
    /// # Errors
    /// The first failure or panic of a hook, handler, system, stage or level. The frame that it
    /// happened in is finished; the remaining ones do not run.
    pub fn advance(&mut self, frames: u64) -> Result {
        for _ in 0..frames {
            self.poll()?;
            if self.take_quit() {
                break;
            }
        }
        Ok(())
    }

    /// Runs the next frame if it is due and the game is not frozen, and says whether it did.
    ///
    /// # Errors
    /// As [`advance`](Self::advance). The game can go on.
    pub fn poll(&mut self) -> Result<bool> {
        let start = Clock::now();
        let Some(seconds) = self.clock.poll(self.world.time().frame(), start) else {
            return Ok(false);
        };
        let mut failures = Failures::default();
        self.read_input_sources(&mut failures);
        let is_driven = self.drive(seconds, &mut failures);
        let runs = is_driven || self.steps > 0 || !self.frozen;
        self.steps = self.steps.saturating_sub(1);
        if is_driven {
            self.timings.add_frame(seconds, Clock::now() - start);
        } else if runs {
            self.send_outside_news(&mut failures);
            self.run_frame(seconds, start, &mut failures);
        }
        let mut acts = std::mem::take(&mut self.hooks.between_frames);
        acts.iter_mut().for_each(|act| failures.note(Error::catch(|| act(self))));
        self.hooks.between_frames = acts;
        failures.finish().map(|()| runs)
    }

    /// All that entered the latest frame that [`poll`](Self::poll) ran, to [`simulate`](Self::simulate)
    /// it again after a [`rewind`](Self::rewind).
    pub fn last_input(&self) -> &FrameInput {
        &self.last_input
    }

    /// Whether a hook, system or stage failed in the latest frame that [`poll`](Self::poll) ran.
    pub fn last_frame_failed(&self) -> bool {
        self.last_frame_failed
    }

    /// When the next frame is due, if the clock is one that holds frames back.
    pub fn next_frame_due(&self) -> Option<Instant> {
        self.clock.due()
    }

    /// Whether the game has asked to [`quit`](KernelExt::quit) since the last call.
    pub fn take_quit(&mut self) -> bool {
        std::mem::take(&mut self.world.resource_or_default::<Requests>().quit)
    }

    /// Changes where frame lengths come from. The frame count and the time go on.
    ///
    /// # Errors
    /// If the clock's numbers are out of range.
    pub fn set_clock(&mut self, clock: Clock) -> Result {
        clock.check()?;
        self.clock = clock;
        Ok(())
    }

    /// Gives the game input. It takes effect at the start of the next frame.
    ///
    /// An event with a number that is not finite, or beyond ±10⁹, is dropped.
    pub fn send(&mut self, event: InputEvent) {
        if !event.is_valid() || self.intercept(&event) {
            return;
        }
        let mut observers = std::mem::take(&mut self.hooks.input_observers);
        for observe in &mut observers {
            let observed = Error::catch(|| {
                observe(self, &event);
                Ok(())
            });
            if let Err(error) = observed.context("an observer of input failed") {
                self.report(&error);
            }
        }
        self.hooks.input_observers = observers;
        self.queue.push(event);
    }

    /// Whether an interceptor takes the event. One that panics does not.
    fn intercept(&mut self, event: &InputEvent) -> bool {
        let mut interceptors = std::mem::take(&mut self.hooks.input_interceptors);
        let taken = interceptors.iter_mut().any(|takes| {
            let taken = Error::catch(|| Ok(takes(self, event)));
            let taken = taken.context("an interceptor of input failed");
            taken.inspect_err(|error| self.report(error)).unwrap_or(false)
        });
        self.hooks.input_interceptors = interceptors;
        taken
    }

    /// Stops or resumes the frames, as a debugger does. Unlike a pause, the game cannot tell.
    pub fn set_frozen(&mut self, frozen: bool) {
        (self.frozen, self.steps) = (frozen, 0);
    }

    /// Whether the frames are stopped.
    pub fn is_frozen(&self) -> bool {
        self.frozen
    }

    /// Freezes the game, but lets one more frame through.
    pub fn step(&mut self) {
        (self.frozen, self.steps) = (true, self.steps.saturating_add(1));
    }

    /// Reloads the assets whose files have changed, now, and emits an [`AssetEvent`] for each.
    ///
    /// With [`hot_reload`](crate::KernelBuilder::hot_reload) on, the kernel does so three times a
    /// second. A broken edit keeps the old asset.
    ///
    /// # Errors
    /// If a handler of the events fails.
    pub fn reload_assets(&mut self) -> Result {
        let events = self.assets.reload_changed();
        if !events.is_empty() {
            self.tape.interrupt(&mut self.world, "an asset was edited");
        }
        announce(&mut self.world, events)
    }

    fn read_input_sources(&mut self, failures: &mut Failures) {
        let mut events = Vec::new();
        for source in &mut self.hooks.input_sources {
            let read = Error::catch(|| source(&self.world, &mut events));
            failures.note(read.context("a source of input failed"));
        }
        events.into_iter().for_each(|event| self.send(event));
    }

    fn run_frame(&mut self, seconds: f64, start: Instant, failures: &mut Failures) {
        if self.next_reload.is_some_and(|due| start >= due) {
            self.next_reload = Some(start + RELOAD_INTERVAL);
            failures.note(self.reload_assets());
        }
        let events = std::mem::take(&mut self.queue);
        let recorded = self.tape.next_frame();
        let landed = self.assets.land(match &recorded {
            Some(frame) => Landing::Recorded(&frame.landed),
            None if self.is_headless() => Landing::All,
            None => Landing::Finished,
        });
        let mut frame = recorded.unwrap_or_else(|| RecordedFrame {
            seconds,
            events,
            landed: landed.iter().map(|event| event.path().to_owned()).collect(),
            ..RecordedFrame::default()
        });

        self.last_input.seconds = frame.seconds;
        self.last_input.events.clone_from(&frame.events);
        self.last_input.landed.clone_from(&frame.landed);
        let ran = self.run_stages(frame.seconds, &frame.events, landed);
        self.last_frame_failed = ran.is_err();
        failures.note(ran);
        failures.note(self.serve_save_requests(&mut frame.failed));
        let seconds = frame.seconds;
        failures.note(self.close_tape_frame(frame));
        self.timings.add_frame(seconds, Clock::now() - start);
    }
}

/// The simulation itself.
impl Kernel {
    /// Simulates one frame. The new state depends on nothing but the old one and `input`: no clock,
    /// queued event or source of input is read, and no file is written.
    ///
    /// It is what a server or a rollback calls, as often as it likes between pictures. Saves and
    /// loads that the game asks for wait for the next [`poll`](Self::poll). A recording takes the
    /// frame in; a replay ends.
    ///
    /// # Errors
    /// If the length is out of range, and then nothing runs; otherwise as [`advance`](Self::advance).
    pub fn simulate(&mut self, input: &FrameInput) -> Result {
        self.simulate_with(input, |_| Ok(()))
    }

    /// `finish` runs after the stages, and before the frame is recorded.
    pub(super) fn simulate_with(
        &mut self,
        input: &FrameInput,
        finish: fn(&mut Self) -> Result,
    ) -> Result {
        let FrameInput { seconds, events, landed } = input;
        if !(0.0..=Clock::LONGEST_FRAME).contains(seconds) {
            let problem = format_args!("lasts {seconds} s; use 0 or more, and at most a year");
            return Err(EngineError::setting("the frame", problem).into());
        }
        self.tape.end_playback(&mut self.world);
        let mut failures = Failures::default();
        let arrivals = self.assets.land(Landing::Recorded(landed));
        failures.note(self.run_stages(*seconds, events, arrivals));
        failures.note(finish(self));
        if self.tape.rolling {
            let (seconds, events, landed) = (*seconds, events.clone(), landed.clone());
            let frame = RecordedFrame { seconds, events, landed, ..RecordedFrame::default() };
            failures.note(self.close_tape_frame(frame));
        }
        failures.finish()
    }

    fn run_stages(
        &mut self,
        seconds: f64,
        events: &[InputEvent],
        landed: Vec<AssetEvent>,
    ) -> Result {
        let world = &mut self.world;
        let paused = world.is_game_paused();
        let steps = world.time_mut().begin_frame(seconds, paused);
        let time = world.time().clone();
        world.resource_or_default::<Cues>().begin_frame(time.frame());
        // Facts go first, since they may change the bindings.
        let learned = self.hooks.outside.learn(world, events);
        let mut filtered = std::borrow::Cow::Borrowed(events);
        let sifted = Error::catch(|| {
            self.hooks.input_filters.iter().for_each(|filter| filter(world, &mut filtered));
            Ok(())
        });
        let news: Vec<_> =
            filtered.iter().filter_map(|event| world.input_mut().apply(event)).collect();
        let mut pass = Pass { paused, resumed: false, landed, failures: Failures::default() };
        pass.failures.note(learned);
        pass.failures.note(sifted.context("a filter of input failed"));
        pass.failures.note(world.begin_frame());
        pass.failures.note(self.hooks.outside.emit(world, events));
        news.into_iter().for_each(|event| pass.failures.note(world.emit(event)));

        // What runs in a pause, such as a menu, goes by the clock.
        let dt = if paused { time.unscaled_dt() } else { time.dt() };
        let (fixed, after_systems) = (self.frame.fixed.clone(), self.frame.systems + 1);
        self.run_range(0..fixed.start, dt, &mut pass);
        for _ in 0..steps {
            self.world.input_mut().open_fixed_step();
            self.run_range(fixed.clone(), time.fixed_dt(), &mut pass);
            self.world.input_mut().close_fixed_step();
        }
        if paused || time.scale() == 0.0 {
            self.world.input_mut().skip_fixed_steps();
        }
        self.run_range(fixed.end..after_systems, dt, &mut pass);
        pass.resumed = paused && !self.world.is_game_paused();
        self.run_range(after_systems..self.frame.stages.len(), dt, &mut pass);
        self.world.input_mut().close_frame();

        if self.times_stages {
            for stage in &mut self.frame.stages {
                let latest = std::mem::take(&mut stage.spent).as_secs_f32() * 1e3;
                let share = if stage.milliseconds == 0.0 { 1.0 } else { SMOOTHING };
                stage.milliseconds += (latest - stage.milliseconds) * share;
            }
        }
        pass.failures.finish()
    }

    fn run_range(&mut self, range: Range<usize>, dt: f32, pass: &mut Pass) {
        for at in range {
            let placed = &self.frame.stages[at];
            let (name, listed) = (placed.stage.name, placed.listed);
            let skipped = match placed.stage.in_pause {
                InPause::Skip => pass.paused,
                InPause::MarkedObjects => pass.resumed,
                InPause::Run => false,
            };
            if skipped {
                continue;
            }
            let start = self.times_stages.then(Clock::now);
            let outcome = match &placed.stage.work {
                Work::World(run) => Error::catch(|| run(&mut self.world, dt)),
                Work::AssetEvents => announce(&mut self.world, std::mem::take(&mut pass.landed)),
                Work::LevelChange => self.follow_level_request(),
            };
            if let Some(start) = start {
                self.frame.stages[at].spent += Clock::now() - start;
            }
            if let Err(error) = outcome {
                let named = |error: Error| error.context(format_args!("the stage {name:?} failed"));
                pass.failures.note(Err(if listed { error } else { named(error) }));
            }
        }
    }
}

fn announce(world: &mut World, events: Vec<AssetEvent>) -> Result {
    let mut failures = Failures::default();
    for event in events {
        if let AssetEvent::Failed { cause, .. } = &event {
            report!(Error, "{cause}");
        }
        failures.note(world.emit(event));
    }
    failures.finish()
}
