//! What goes into a frame of the interface, and what comes out.

use playhouse_math::{Rect, Vec2};
use serde::{Deserialize, Serialize};

use crate::UiSound;

/// What a key or a gamepad's button means to the interface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum UiKey {
    /// Moves the focus up.
    Up,
    /// Moves the focus down.
    Down,
    /// Moves the focus or the caret left, or lowers a value.
    Left,
    /// Moves the focus or the caret right, or raises a value.
    Right,
    /// Uses the widget that has the focus: Enter.
    Accept,
    /// The same, except in a text field: the space bar.
    Space,
    /// Closes or cancels: Escape.
    Back,
    /// Focuses the next widget: Tab.
    Next,
    /// Focuses the one before: Shift+Tab.
    Previous,
    /// Opens the next tab.
    NextTab,
    /// Opens the tab before.
    PreviousTab,
    /// Scrolls up by a page.
    PageUp,
    /// Scrolls down by a page.
    PageDown,
    /// Goes to the first widget, or the start of a text.
    Home,
    /// Goes to the last widget, or the end of a text.
    End,
    /// Moves the caret back by a word.
    WordLeft,
    /// Moves the caret on by a word.
    WordRight,
    /// Erases before the caret.
    Backspace,
    /// Erases after the caret.
    Delete,
    /// Selects a whole text.
    SelectAll,
    /// Copies the selection to [`UiOutput::copied`].
    Copy,
    /// Copies and erases it.
    Cut,
}

/// One thing that the player did. Places are in logical units from the top left of the screen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum UiEvent {
    /// The mouse, or a finger that is down, moved here.
    PointerMoved(Vec2),
    /// The mouse's main button went down.
    PointerDown,
    /// A finger came down here. Unlike the mouse it scrolls what it drags.
    FingerDown(Vec2),
    /// The button or the finger came up.
    PointerUp,
    /// The wheel turned by this many units, positive downwards.
    Wheel(f32),
    /// A key went down or repeated.
    Key(UiKey),
    /// A key moved the caret with Shift held, to select.
    Select(UiKey),
    /// A gamepad's button went down or repeated, or its stick leant.
    Pad(UiKey),
    /// Text was typed, pasted, or committed by an input method.
    Text(String),
    /// An input method is composing this text. An empty one ends that.
    Composing(String),
    /// Any key or button went down, by a name of the caller's, for [`Ui::key_capture`](crate::Ui::key_capture).
    /// Send it after the event for what that button means, if it means anything.
    Button(String),
    /// The window lost the player, so a press or drag ends with no effect.
    Cancel,
}

/// What a frame asks of the program around it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct UiOutput {
    /// What happened that may be heard.
    pub sounds: Vec<UiSound>,
    /// Text for the clipboard.
    pub copied: Option<String>,
    /// The text field that takes typing, if one does: where an input method should show itself.
    pub typing_at: Option<Rect>,
    /// Whether a menu is up, so that the cursor should be free.
    pub wants_cursor: bool,
}
