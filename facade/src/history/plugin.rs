//! Keeping the history between frames, and doing what is asked of it.

use std::ops::RangeInclusive;

use playhouse_components::{Context, Entity, Result};
use playhouse_kernel::{Kernel, Plugin, PluginExt, PluginId, Setup};

use super::options::History;
use super::services::{Asked, HistoryEvent, Request};
use super::timeline::Timeline;
use crate::inspector::{Inspector, InspectorPlugin};
use crate::{Button, GameExt, InputEvent, Key, View};

/// A hook that fails once usually fails in every frame, so failures write few reports.
const MOST_REPORTS: u32 = 4;

/// With no options, a history is kept only while the inspector is open.
#[derive(Debug, Default)]
pub(crate) struct HistoryPlugin(pub Option<History>);

/// A service of the kernel.
#[derive(Default)]
pub(crate) struct Keeper {
    options: History,
    is_always_on: bool,
    timeline: Timeline,
    showing: Option<Showing>,
    shift_is_held: bool,
    wants_report: bool,
    /// How many reports failures have written, and whether the frame before failed too.
    failures: (u32, bool),
}

/// The last seconds, being shown again.
struct Showing {
    camera: Option<Entity>,
    /// The view that the game had, while the camera has taken its place.
    view: Option<View>,
    is_skipped: bool,
}

impl Plugin for HistoryPlugin {
    fn requires(&self) -> Vec<PluginId> {
        vec![PluginId::of::<InspectorPlugin>()]
    }

    fn install(self, setup: &mut Setup<'_>) -> Result {
        let is_always_on = self.0.is_some();
        let options = self.0.unwrap_or_default();
        options.check()?;
        if is_always_on {
            setup.world_mut().insert_resource(Asked(None));
        }
        setup.add_service(Keeper { options, is_always_on, ..Keeper::default() });
        setup.add_outside_event::<HistoryEvent>("playhouse.HistoryEvent")?;
        setup.intercept_input(|kernel, event| {
            matches!(
                event,
                InputEvent::Press(_)
                    | InputEvent::Release(_)
                    | InputEvent::Pad(..)
                    | InputEvent::Touch(..)
            ) && kernel
                .with_service(|kernel, keeper: &mut Keeper| keeper.take(kernel, event))
                .unwrap_or(true)
        });
        setup.between_frames(|kernel| {
            let (is_open, keeper) = (Inspector::of(kernel).is_open(), kernel.service::<Keeper>()?);
            if !(is_open || keeper.is_always_on || keeper.frames().is_some()) {
                return Ok(());
            }
            kernel
                .with_service(|kernel, keeper: &mut Keeper| keeper.between_frames(kernel, is_open))
        });
        Ok(())
    }
}

impl Keeper {
    pub fn frames(&self) -> Option<RangeInclusive<u64>> {
        self.timeline.frames()
    }

    #[cfg(feature = "ui")]
    pub fn problem(&self) -> Option<&str> {
        self.timeline.problem.as_deref()
    }

    /// Freezes the game at the end of a frame.
    pub fn scrub_to(kernel: &mut Kernel, frame: u64) -> Result {
        kernel.with_service(|kernel, keeper: &mut Self| keeper.freeze_at(kernel, frame))
    }

    fn freeze_at(&mut self, kernel: &mut Kernel, frame: u64) -> Result {
        if self.frames().is_some() {
            self.timeline.follow(kernel, &self.options);
        }
        self.timeline.seek(kernel, frame)?;
        kernel.set_frozen(true);
        Ok(())
    }

    /// Whether an event is for the history, and not for the game.
    fn take(&mut self, kernel: &mut Kernel, event: &InputEvent) -> Result<bool> {
        if let Some(showing) = &mut self.showing {
            let skips = match *event {
                InputEvent::Pad(_, playhouse_kernel::PadEvent::Button(_, value)) => value > 0.5,
                _ => matches!(event, InputEvent::Press(_) | InputEvent::Touch(..)),
            };
            showing.is_skipped |= skips;
            return Ok(skips);
        }
        let frame = kernel.world().time().frame();
        match *event {
            InputEvent::Press(Button::Key(Key::ShiftLeft | Key::ShiftRight)) => {
                self.shift_is_held = true
            }
            InputEvent::Release(Button::Key(Key::ShiftLeft | Key::ShiftRight)) => {
                self.shift_is_held = false
            }
            InputEvent::Press(Button::Key(Key::F6))
                if Inspector::of(kernel).is_open()
                    && (self.shift_is_held || self.timeline.is_in_the_past()) =>
            {
                let next = if self.shift_is_held { frame.saturating_sub(1) } else { frame + 1 };
                if self.frames().is_some_and(|frames| frames.contains(&next)) {
                    self.freeze_at(kernel, next).unwrap_or_else(|error| kernel.report(&error));
                }
                return Ok(true);
            }
            InputEvent::Press(Button::Key(key)) => {
                self.wants_report |= self.options.key == Some(key)
            }
            _ => {}
        }
        Ok(false)
    }

    fn between_frames(&mut self, kernel: &mut Kernel, inspector_is_open: bool) -> Result {
        if !(inspector_is_open || self.is_always_on) || kernel.is_in_match() {
            (self.timeline, self.showing) = (Timeline::default(), None);
            if kernel.world_mut().resource_mut::<Asked>().is_ok_and(|it| it.0.take().is_some()) {
                kernel.world().warn_once("an online match cannot go back, or be shown again");
            }
            return Ok(());
        }
        if self.showing.is_some() {
            return self.show_next(kernel);
        }
        self.timeline.follow(kernel, &self.options);
        if let Some(problem) = self.timeline.problem.as_ref().filter(|_| self.is_always_on) {
            kernel.world().warn_once(format_args!("no history is being kept: {problem}"));
        }
        self.report(kernel).context("cannot write a bug report")?;
        let asked =
            kernel.world_mut().resource_mut::<Asked>().ok().and_then(|asked| asked.0.take());
        let Some(request @ (Request::GoBack(seconds) | Request::Show(seconds, _))) = asked else {
            return Ok(());
        };
        let (frame, seconds) = self.timeline.before(seconds).unwrap_or_default();
        self.timeline.seek(kernel, frame)?;
        let Request::Show(_, camera) = request else {
            return kernel.send_outside_event(&HistoryEvent::WentBack(seconds));
        };
        self.showing = Some(Showing { camera, view: None, is_skipped: false });
        kernel.set_frozen(true);
        self.show_next(kernel)
    }

    fn show_next(&mut self, kernel: &mut Kernel) -> Result {
        let Some(mut showing) = self.showing.take() else { return Ok(()) };
        if let Some(view) = showing.view.take() {
            *kernel.world_mut().view_mut() = view;
        }
        let last = self.frames().map_or(0, |frames| *frames.end());
        if showing.is_skipped
            || kernel.world().time().frame() + 1 >= last
            || !self.timeline.repeat_next(kernel)
        {
            kernel.set_frozen(false);
            self.timeline.seek(kernel, last)?;
            return kernel.send_outside_event(&HistoryEvent::Shown);
        }
        let world = kernel.world_mut();
        if let Some(camera) = showing.camera.filter(|&camera| world.is_alive(camera)) {
            showing.view = Some(world.view().clone());
            world.view_mut().follow(camera);
        }
        self.showing = Some(showing);
        Ok(())
    }

    fn report(&mut self, kernel: &mut Kernel) -> Result {
        let failed_before = std::mem::replace(&mut self.failures.1, kernel.last_frame_failed());
        let is_new_failure = self.failures.1
            && !failed_before
            && self.failures.0 < MOST_REPORTS
            && !kernel.was_replayed();
        let wanted = std::mem::take(&mut self.wants_report) || is_new_failure;
        let Some(folder) = self.options.folder.as_ref().filter(|_| wanted) else { return Ok(()) };
        self.failures.0 += u32::from(is_new_failure);
        let replay = self.timeline.to_replay(kernel)?;
        let frame = kernel.world().time().frame();
        let path = folder.join(format!("frame-{frame}-{:08x}.replay", replay.final_hash() as u32));
        kernel
            .store()
            .write(&path, &replay.to_bytes()?)
            .with_context(|| path.display().to_string())?;
        kernel
            .world()
            .warn_once(format_args!("the last seconds of play are in {}", path.display()));
        kernel.send_outside_event(&HistoryEvent::Reported(path.display().to_string()))
    }
}
