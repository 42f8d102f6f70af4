//! The controls for going through the history.

use playhouse_components::Result;
use playhouse_kernel::Kernel;
use playhouse_ui::Ui;

use super::fields::clipped;
use crate::GameExt;
use crate::history::Keeper;

/// What the developer has asked for.
#[derive(Clone, Copy)]
pub(super) enum Travel {
    To(u64),
    Step,
    Freeze(bool),
}

impl Travel {
    pub fn carry_out(self, kernel: &mut Kernel) -> Result {
        match self {
            Self::To(frame) => return Keeper::scrub_to(kernel, frame),
            Self::Step => kernel.step(),
            Self::Freeze(frozen) => kernel.set_frozen(frozen),
        }
        Ok(())
    }
}

pub(super) fn show(ui: &mut Ui, kernel: &Kernel) -> Option<Travel> {
    let keeper = kernel.service::<Keeper>().ok()?;
    let Some((first, last)) = keeper.frames().map(|frames| frames.into_inner()) else {
        ui.label(clipped(keeper.problem().unwrap_or("No history yet").to_owned())).skin("muted");
        return None;
    };
    let (frame, mut travel) = (kernel.world().time().frame().clamp(first, last), None);
    let mut back = -((last - frame) as f32);
    let slider = ui.slider("Frames", &mut back, -((last - first).max(1) as f32)..=0.0, 1.0);
    if slider.changed() {
        travel = Some(Travel::To(last.saturating_sub(-back as u64).max(first)));
    }
    ui.grid(3, |ui| {
        if ui.button("Back").enabled(frame > first).clicked() {
            travel = Some(Travel::To(frame - 1));
        }
        if ui.button(if kernel.is_frozen() { "Play on" } else { "Freeze" }).clicked() {
            travel = Some(Travel::Freeze(!kernel.is_frozen()));
        }
        if ui.button("Forward").clicked() {
            travel = Some(if frame < last { Travel::To(frame + 1) } else { Travel::Step });
        }
    });
    travel
}
