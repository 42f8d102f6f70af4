//! Typed text, and the input method that composes it.

use std::ops::Range;

use playhouse_math::Rect;

use super::Input;

/// Text fields.
impl Input {
    /// What was typed this frame, in the player's own layout and with key repeat.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Turns on the system's input method, for Chinese, Japanese or Korean text. `area` is the text
    /// field in logical units, which the list of candidates keeps clear of.
    ///
    /// The input method takes some keys for itself, so ask only while a field has the focus.
    pub fn start_text_input(&mut self, area: Rect) {
        if [area.x, area.y, area.width, area.height].iter().all(|number| number.is_finite()) {
            self.state.text_input = Some(area);
        } else {
            let problem = "the area given to `start_text_input` is not finite, so it is ignored";
            self.warnings.give(format!("{problem}; pass the text field's rectangle"));
        }
    }

    /// Undoes [`start_text_input`](Self::start_text_input), and drops any text being composed.
    pub fn stop_text_input(&mut self) {
        (self.state.text_input, self.state.preedit) = Default::default();
    }

    /// The text field's area, while the game has asked for text input.
    pub fn text_input(&self) -> Option<Rect> {
        self.state.text_input
    }

    /// What the input method is composing. Show it at the caret; it arrives in
    /// [`text`](Self::text) once the player accepts it.
    pub fn preedit(&self) -> &str {
        &self.state.preedit.0
    }

    /// The bytes of [`preedit`](Self::preedit) that are selected, or an empty range at its caret.
    pub fn preedit_cursor(&self) -> Option<Range<usize>> {
        let (start, end) = self.state.preedit.1?;
        self.preedit().get(start..end).map(|_| start..end)
    }
}
