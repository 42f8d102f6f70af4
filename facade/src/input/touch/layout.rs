//! Which controls each layout has, where they are and what they are bound to.

use playhouse_kernel::{Bindings, Key, PadButton, Stick};
use playhouse_math::{Vec2, vec2};
use serde::{Deserialize, Serialize};

/// A set of controls on the screen, for [`touch_layout`](crate::EngineBuilder::touch_layout).
///
/// They are a gamepad, [`PadId::ON_SCREEN`](playhouse_kernel::PadId::ON_SCREEN), so they drive all
/// that is bound to a pad. Each layout also binds the actions named below, and `confirm`, `back`,
/// `pause` and `mute`. A stick gives each direction's action a value from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum TouchLayout {
    /// A direction pad: `up`, `down`, `left` and `right`.
    Dpad,
    /// The direction pad, and the buttons `a` and `b`.
    DpadTwoButtons,
    /// The left stick: `move-up`, `move-down`, `move-left` and `move-right`.
    SingleStick,
    /// The left stick, and the right one: `look-up`, `look-down`, `look-left` and `look-right`.
    DualStick,
    /// Both sticks, and the buttons `a` and `b`.
    DualStickTwoButtons,
}

/// The direction pad's buttons: left, right, down and up, as a stick's directions are.
pub(super) const DPAD: [PadButton; 4] =
    [PadButton::DpadLeft, PadButton::DpadRight, PadButton::DpadDown, PadButton::DpadUp];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Dpad,
    Stick(Stick),
    /// A large button with a letter.
    Face(PadButton),
    /// A small button with a symbol.
    Small(PadButton),
}

/// One control, in logical units.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placed {
    pub part: Part,
    pub center: Vec2,
    pub radius: f32,
}

impl TouchLayout {
    fn sticks(self) -> &'static [Stick] {
        match self {
            Self::Dpad | Self::DpadTwoButtons => &[],
            Self::SingleStick => &[Stick::Left],
            Self::DualStick | Self::DualStickTwoButtons => &[Stick::Left, Stick::Right],
        }
    }

    fn has_buttons(self) -> bool {
        matches!(self, Self::DpadTwoButtons | Self::DualStickTwoButtons)
    }

    /// The layout's actions, each with a pad button and a key.
    pub fn bindings(self) -> Bindings {
        const ARROWS: [Key; 4] = [Key::Left, Key::Right, Key::Down, Key::Up];
        let mut all = Bindings::new();
        let mut bind = |name: &str, key: Key, button: PadButton| {
            all = std::mem::take(&mut all).action(name, [key]).pad(name, [button]);
        };
        let mut directions = |prefix: &str, keys: [Key; 4], buttons: [PadButton; 4]| {
            for (at, name) in [(3, "up"), (2, "down"), (0, "left"), (1, "right")] {
                bind(&format!("{prefix}{name}"), keys[at], buttons[at]);
            }
        };
        if self.sticks().is_empty() {
            directions("", ARROWS, DPAD);
        }
        for stick in self.sticks() {
            match stick {
                Stick::Left => {
                    directions("move-", [Key::A, Key::D, Key::S, Key::W], stick.directions())
                }
                Stick::Right => directions("look-", ARROWS, stick.directions()),
            }
        }
        if self.has_buttons() {
            bind("a", Key::Space, PadButton::South);
            bind("b", Key::E, PadButton::West);
        }
        bind("confirm", Key::Enter, PadButton::South);
        bind("back", Key::Escape, PadButton::East);
        bind("pause", Key::P, PadButton::Start);
        bind("mute", Key::M, PadButton::Select);
        all
    }

    /// The middle of the control that has this button or direction, in a field of this size, for a
    /// test to touch or a tutorial to point at.
    pub fn position(self, button: PadButton, field: Vec2) -> Option<Vec2> {
        let has_it = |placed: &Placed| match placed.part {
            Part::Dpad => DPAD.contains(&button),
            Part::Stick(stick) => stick.directions().contains(&button),
            Part::Face(own) | Part::Small(own) => own == button,
        };
        self.place(field).into_iter().find(has_it).map(|placed| placed.center)
    }

    /// Its controls, which keep to the corners and grow with the field's shorter side.
    pub(super) fn place(self, field: Vec2) -> Vec<Placed> {
        let unit = field.min() / 540.0;
        let mut all = Vec::new();
        // A negative distance is from the right or the bottom.
        let mut put = |part, x: f32, y: f32, radius: f32| {
            let along = |distance: f32, side: f32| (distance * unit).rem_euclid(side);
            let center = vec2(along(x, field.x), along(y, field.y));
            all.push(Placed { part, center, radius: radius * unit });
        };
        if self.sticks().is_empty() {
            put(Part::Dpad, 116.0, -116.0, 80.0);
        }
        for &stick in self.sticks() {
            put(
                Part::Stick(stick),
                if stick == Stick::Left { 116.0 } else { -116.0 },
                -116.0,
                72.0,
            );
        }
        if self.has_buttons() {
            let lift = if self.sticks().is_empty() { 0.0 } else { 164.0 };
            put(Part::Face(PadButton::South), -76.0, -84.0 - lift, 38.0);
            put(Part::Face(PadButton::West), -164.0, -116.0 - lift, 38.0);
        }
        let small = [PadButton::Select, PadButton::Start, PadButton::East, PadButton::South];
        let count = if self.has_buttons() { 3 } else { 4 };
        for (nth, button) in small.into_iter().take(count).enumerate() {
            put(Part::Small(button), -40.0 - 58.0 * nth as f32, 40.0, 22.0);
        }
        all
    }
}
