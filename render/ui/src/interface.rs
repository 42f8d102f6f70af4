//! The interface as a whole: running its frames and drawing them.

use std::collections::BTreeMap;

use playhouse_math::Vec2;
use playhouse_render::{Canvas, Fonts};

use crate::draw::{Drawing, Transitions};
use crate::input::{self, Router};
use crate::layout::{Boxes, Places};
use crate::skin::Skins;
use crate::{Theme, Ui, UiError, UiEvent, UiOutput, UiState};

/// A game's menus and HUD.
///
/// Each [`frame`](Self::frame) lists all the widgets afresh. They are laid out, and then meet that
/// frame's events; a widget hears of a click when it is listed in the next frame.
pub struct Interface {
    pub(crate) ui: Ui,
    pub(crate) boxes: Boxes,
    pub(crate) places: Places,
    pub(crate) transitions: Transitions,
}

/// The work of the latest frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct UiStats {
    /// How many widgets and parts of widgets it had.
    pub parts: usize,
    /// How many of those were laid out again, since their panel had changed.
    pub laid_out: usize,
}

impl Default for Interface {
    fn default() -> Self {
        Self::new(Fonts::new())
    }
}

impl Interface {
    /// One that measures text with `fonts`. Give it those of the pass that will draw it, with the game's
    /// own already added.
    pub fn new(fonts: Fonts) -> Self {
        let (ui, mut boxes) = (Ui::new(fonts), Boxes::default());
        boxes.update(&ui);
        Self { places: input::places(&ui, &boxes), ui, boxes, transitions: Transitions::default() }
    }

    /// Runs a frame of `dt` seconds on a screen of `size` logical units. `add` lists the widgets.
    ///
    /// # Errors
    /// If `size` or `dt` is negative or not finite.
    pub fn frame(
        &mut self,
        size: Vec2,
        dt: f32,
        events: &[UiEvent],
        add: impl FnOnce(&mut Ui),
    ) -> Result<UiOutput, UiError> {
        size.iter()
            .try_for_each(|&side| UiError::in_range("a side of the screen", side, 0.0, 1e6))?;
        UiError::in_range("the frame's length", dt, 0.0, 1e9)?;
        let ui = &mut self.ui;
        ui.clear();
        ui.size = size / ui.scale;
        ui.actions = std::mem::take(&mut ui.state.actions);
        // If `add` panics, nothing is left that points into the widgets that it made.
        self.places = Places::default();
        add(ui);
        self.boxes.update(ui);
        let output;
        (self.places, output) = Router::new(ui, &self.boxes).run(events, dt);
        self.transitions.advance(ui, &self.places, dt);
        Ok(output)
    }

    /// Draws the latest frame.
    pub fn draw(&self, canvas: &mut Canvas<'_>) {
        let Self { ui, boxes, places, transitions } = self;
        if places.of.len() > 1 {
            canvas.scoped(|canvas| Drawing { ui, boxes, places, transitions }.draw(canvas));
        }
    }

    /// The theme in force.
    pub fn theme(&self) -> &Theme {
        &self.ui.theme
    }

    /// Changes the theme, from the next frame on.
    ///
    /// # Errors
    /// If a number is out of range, a skin names no state, or a font's family is unknown.
    pub fn set_theme(&mut self, theme: Theme) -> Result<(), UiError> {
        theme.check()?;
        for font in [&theme.font, &theme.heading_font] {
            let known = self.ui.fonts.check_family(font);
            known.map_err(|error| UiError::invalid("the theme's font is missing:", error))?;
        }
        (self.ui.skins, self.ui.theme) = (Skins::of(&theme), theme);
        self.boxes.forget();
        Ok(())
    }

    /// Sets the text of each key. Later pairs win, so chain a language's table after its fallback's.
    pub fn set_strings(&mut self, strings: impl IntoIterator<Item = (String, String)>) {
        self.ui.strings = BTreeMap::from_iter(strings);
    }

    /// Makes everything larger or smaller, from 0.25 to 8 times, from the next frame on.
    ///
    /// # Errors
    /// If it is out of that range.
    pub fn set_scale(&mut self, scale: f32) -> Result<(), UiError> {
        UiError::in_range("the interface's scale", scale, 0.25, 8.0)?;
        self.ui.scale = scale;
        Ok(())
    }

    /// What it remembers, to save.
    pub fn state(&self) -> &UiState {
        &self.ui.state
    }

    /// Goes on from a saved state.
    ///
    /// # Errors
    /// If the state holds a number that is not finite.
    pub fn set_state(&mut self, state: UiState) -> Result<(), UiError> {
        if !state.is_sound() {
            return Err(UiError::invalid(
                "the interface's state",
                "is damaged: a number is not finite",
            ));
        }
        self.ui.state = state;
        Ok(())
    }

    /// Each mistake that widgets have been given so far, once, up to 256.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.ui.warnings.iter().map(String::as_str)
    }

    /// The work of the latest frame.
    pub fn stats(&self) -> UiStats {
        UiStats { parts: self.ui.nodes.len(), laid_out: self.boxes.work }
    }
}

impl std::fmt::Debug for Interface {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.dump())
    }
}
