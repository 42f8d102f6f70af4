//! Which input is the interface's, told from its state alone.

use playhouse_math::{Rect, Vec2};
use serde::{Deserialize, Serialize};

use crate::{UiEvent, UiKey};

/// What the widgets that the player last saw would use. It is saved, so a game can ask before it has
/// listed any widget, as after a load.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Claims {
    /// A dialog is up, or a widget waits for a button.
    pub everything: bool,
    /// A widget has the focus.
    pub keys: bool,
    /// That is a text field.
    pub typing: bool,
    pub back: bool,
    pub tabs: bool,
    /// The pointer, and where it would be over a widget, in logical units.
    pub pointer: Option<Vec2>,
    pub areas: Vec<Rect>,
    /// A press began on a widget.
    pub pressed: bool,
}

impl Claims {
    pub fn takes(&self, events: &[UiEvent]) -> Vec<bool> {
        let Self { mut pointer, mut pressed, mut typing, .. } = *self;
        let covers =
            |at: Option<Vec2>| at.is_some_and(|at| self.areas.iter().any(|it| it.contains(at)));
        let takes = |event: &UiEvent| {
            if let UiEvent::PointerMoved(to) | UiEvent::FingerDown(to) = *event {
                pointer = Some(to);
            }
            let taken = match *event {
                UiEvent::PointerMoved(_) => pressed,
                UiEvent::PointerDown | UiEvent::FingerDown(_) => {
                    pressed = covers(pointer);
                    pressed
                }
                UiEvent::PointerUp | UiEvent::Cancel => std::mem::take(&mut pressed),
                UiEvent::Wheel(_) => covers(pointer),
                UiEvent::Text(_) | UiEvent::Composing(_) | UiEvent::Button(_) => typing,
                UiEvent::Key(key) | UiEvent::Select(key) if typing && key != UiKey::Back => true,
                UiEvent::Key(key) | UiEvent::Select(key) | UiEvent::Pad(key) => self.takes_key(key),
            };
            // A press may have put the focus in a text field, for the letters that follow at once.
            typing |= taken
                && self.keys
                && matches!(event, UiEvent::PointerDown | UiEvent::Key(UiKey::Next));
            taken || self.everything
        };
        events.iter().map(takes).collect()
    }

    fn takes_key(&self, key: UiKey) -> bool {
        use UiKey::*;
        match key {
            Back => self.back,
            NextTab | PreviousTab => self.keys && self.tabs,
            WordLeft | WordRight | Backspace | Delete | SelectAll | Copy | Cut => false,
            _ => self.keys,
        }
    }
}
