//! What the inspector keeps, and what it can tell.

use playhouse_components::{Error, Result, World};
use playhouse_kernel::Kernel;
use playhouse_math::Vec2;
use playhouse_render::{RenderMode, Scene};

use super::panel::Panel;
use super::pick::{Boxes, Picked, pick};
use crate::readings::Readings;
use crate::{GameExt, Key, View};

type Fill = Box<dyn Fn(&World, &mut Panel) -> Result>;
type DrawOverlay = Box<dyn Fn(&World, &mut Scene)>;
/// A panel's rows, as names and values.
type Rows = Vec<(String, String)>;

/// The title of the panel that times the frame's stages.
const STAGES: &str = "Stages (ms)";

/// Lines over the scene, which a key shows and hides.
pub(super) struct Overlay {
    pub name: &'static str,
    pub key: Key,
    pub draw: DrawOverlay,
    pub shown: bool,
}

/// A service of the kernel.
#[derive(Default)]
pub(crate) struct Inspector {
    pub(super) key: Option<Key>,
    pub(super) open: bool,
    /// Overrides the level's render mode.
    pub(super) mode: Option<RenderMode>,
    /// Kept here, since a frozen game's own pointer stands still.
    pub(super) pointer: Vec2,
    pub(super) readings: Readings,
    pub(super) panels: Vec<(&'static str, Fill)>,
    pub(super) overlays: Vec<Overlay>,
    pub(super) boxes: Vec<Boxes>,
}

impl Inspector {
    /// An engine's inspector. The type is private, so nothing else can remove it or hold it lent.
    pub fn of(kernel: &Kernel) -> &Self {
        kernel.service().expect("every engine has the inspector plugin")
    }

    pub fn of_mut(kernel: &mut Kernel) -> &mut Self {
        kernel.service_mut().expect("every engine has the inspector plugin")
    }

    pub fn is_open(&self) -> bool {
        self.open
    }

    pub fn show_overlay(&mut self, name: &str, shown: bool) {
        self.overlays.iter_mut().filter(|it| it.name == name).for_each(|it| it.shown = shown);
    }

    pub fn readings(&self, world: &World) -> Rows {
        self.readings.read_all(world)
    }

    /// Each panel's title and rows: the plugins', then the stages' times.
    pub fn panels(&self, kernel: &Kernel) -> Vec<(&'static str, Rows)> {
        let filled = self.panels.iter().map(|(title, fill)| {
            let mut panel = Panel::default();
            if let Err(error) = Error::catch(|| fill(kernel.world(), &mut panel)) {
                panel.row("error", error);
            }
            (*title, panel.rows)
        });
        let times = kernel.stage_times().map(|(name, ms)| (name.to_owned(), format!("{ms:.3}")));
        filled.chain([(STAGES, times.collect())]).collect()
    }

    /// The nearest drawn thing under the pointer, or in the middle while the player aims.
    pub fn picked(&self, kernel: &Kernel, view: &View) -> Option<Picked> {
        let aiming = kernel.world().input().is_cursor_captured() && !kernel.is_frozen();
        let ray = view.logical_to_ray(if aiming { view.size() / 2.0 } else { self.pointer });
        pick(kernel.world(), &ray, &self.boxes)
    }
}
