//! Pictures, and the inspector's facts for tests and tools.

use std::path::Path;

use playhouse_components::{Context, Entity, Result};
use playhouse_render::{Image, RenderStats, Renderer, Viewport};

use super::game::Engine;
use crate::draw::{self, Drawing};
use crate::effects::{self, Burst, Shake};
use crate::inspector::{self, Inspector};
use crate::{FrameTimes, physics, view};

impl Engine {
    /// Draws the game as it is now. It changes nothing in the game.
    ///
    /// # Errors
    /// If a draw hook or a painter fails or panics, in which case the rest is still drawn, or the
    /// back end fails.
    pub fn draw(&mut self) -> Result {
        draw::draw(&mut self.kernel)
    }

    /// Draws the game as it is now, and returns the picture.
    ///
    /// # Errors
    /// As [`draw`](Self::draw), or if the picture has no pixels.
    pub fn screenshot(&mut self) -> Result<Image> {
        self.draw()?;
        Ok(self.renderer()?.screenshot()?)
    }

    /// Draws the game and compares the picture with the PNG at `path`, as
    /// [`Image::assert_matches`] does.
    ///
    /// # Errors
    /// If the game cannot be drawn, or the stored picture is missing or differs.
    pub fn assert_looks_like(&mut self, path: impl AsRef<Path>) -> Result {
        Ok(self.screenshot()?.assert_matches(path)?)
    }

    /// Sets the size of the next pictures in pixels, as a window does. The field is scaled to fit
    /// between bars, or under [`WindowFit::Fill`](crate::settings::WindowFit::Fill) takes on that
    /// shape in the next frame.
    pub fn resize(&mut self, width: u32, height: u32) {
        draw::resize(&mut self.kernel, width, height, 1.0);
    }

    /// How the field fits the picture.
    pub fn viewport(&self) -> Viewport {
        Drawing::of(&self.kernel).viewport()
    }

    /// What the latest picture held.
    pub fn render_stats(&self) -> RenderStats {
        Drawing::of(&self.kernel).stats()
    }

    /// The bursts of particles that are in flight, from the oldest, whether or not they are drawn.
    pub fn bursts(&self) -> Vec<Burst> {
        effects::bursts(&self.kernel)
    }

    /// The shakes of the camera that are under way, from the oldest.
    pub fn shakes(&self) -> Vec<Shake> {
        effects::shakes(&self.kernel)
    }

    /// The renderer, for the back end's name or the pixels of the latest picture.
    ///
    /// # Errors
    /// If it has to be started, and cannot be.
    pub fn renderer(&mut self) -> Result<&mut Renderer> {
        Drawing::of_mut(&mut self.kernel).output.renderer()
    }
}

/// The inspector.
impl Engine {
    /// Shows or hides the inspector, as its key does.
    pub fn show_inspector(&mut self, shown: bool) {
        inspector::show(&mut self.kernel, shown);
    }

    /// Draws the colliders' outlines over the picture, or stops.
    pub fn show_colliders(&mut self, shown: bool) {
        Inspector::of_mut(&mut self.kernel).show_overlay(physics::OVERLAY, shown);
    }

    /// Each reading's name and present value: the game's, then the level's.
    pub fn readings(&self) -> Vec<(String, String)> {
        Inspector::of(&self.kernel).readings(self.world())
    }

    /// The names and present values in one of the inspector's panels.
    ///
    /// # Errors
    /// If no panel has this title.
    pub fn inspector_panel(&self, title: &str) -> Result<Vec<(String, String)>> {
        let panels = Inspector::of(&self.kernel).panels(&self.kernel);
        let titles: Vec<_> = panels.iter().map(|panel| panel.0).collect();
        let rows = panels.into_iter().find(|panel| panel.0 == title).map(|panel| panel.1);
        rows.with_context(|| {
            format!("the inspector has no panel {title:?}; it has {}", titles.join(", "))
        })
    }

    /// How long the latest frames took.
    pub fn frame_times(&self) -> FrameTimes {
        self.kernel.frame_times()
    }

    /// The object that the inspector describes: the nearest drawn one under the pointer.
    pub fn inspected(&self) -> Option<Entity> {
        let view = view::followed(self.world());
        Some(Inspector::of(&self.kernel).picked(&self.kernel, &view)?.entity)
    }
}
