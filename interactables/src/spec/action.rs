//! Interactions: a point to look at, and what using it does.

use playhouse_math::Vec3;
use serde::{Deserialize, Serialize};

use crate::Condition;
use crate::format::{NOT_NEGATIVE, Record, Rule, Shape, Shaped, record};

macro_rules! actions {
    ($(
        #[doc = $doc:literal]
        $variant:ident = $json:literal {
            #[doc = $subject_doc:literal] $subject:ident,
            $(#[doc = $field_doc:literal] $field:ident: $type:ty,)*
        }
    )*) => {
        /// What an interaction does. In JSON, the field `do` names the variant.
        #[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
        #[serde(tag = "do", deny_unknown_fields)]
        #[non_exhaustive]
        pub enum ActionSpec {
            $(
                #[doc = $doc]
                #[serde(rename = $json)]
                $variant {
                    #[doc = $subject_doc] $subject: String,
                    $(#[doc = $field_doc] #[serde(default)] $field: Option<$type>,)*
                },
            )*
        }

        /// The variants of [`ActionSpec`] without their fields.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum ActionKind {
            $(#[doc = $doc] #[serde(rename = $json)] $variant,)*
        }

        impl ActionSpec {
            /// Which variant it is.
            pub fn kind(&self) -> ActionKind {
                match self { $(Self::$variant { .. } => ActionKind::$variant,)* }
            }

            /// The id of the member or circuit that it acts on.
            pub fn subject(&self) -> &str {
                match self { $(Self::$variant { $subject, .. } => $subject,)* }
            }
        }

        impl Serialize for ActionSpec {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                use serde::ser::SerializeMap;
                match self {$(
                    Self::$variant { $subject, $($field,)* } => {
                        let count = 2 $(+ usize::from($field.is_some()))*;
                        let mut map = serializer.serialize_map(Some(count))?;
                        map.serialize_entry("do", $json)?;
                        map.serialize_entry(stringify!($subject), $subject)?;
                        $(if let Some(value) = $field {
                            map.serialize_entry(stringify!($field), value)?;
                        })*
                        map.end()
                    }
                )*}
            }
        }

        impl Shaped for ActionSpec {
            const SHAPE: Shape = Shape::Tagged("do", &[$(Record {
                name: $json,
                #[cfg(feature = "schema")]
                doc: $doc,
                fields: &[
                    record!(@field $subject, [$subject_doc], String, true),
                    $(record!(@field $field, [$field_doc], $type, false),)*
                ],
            },)*]);
        }
    };
}

actions! {
    /// Opens or closes a part.
    TogglePart = "toggle_part" {
        /// The part.
        part,
    }
    /// Looks into a container, toggling its access part if it has one.
    OpenContainer = "open_container" {
        /// The container.
        container,
    }
    /// Takes a stack.
    Take = "take" {
        /// The container.
        container,
        /// The slot, from 0. Default the first with something to take.
        slot: usize,
    }
    /// Reads an item where it lies.
    Read = "read" {
        /// The container.
        container,
        /// The slot, from 0. Default the first that is filled.
        slot: usize,
    }
    /// Turns a device on or off.
    ToggleDevice = "toggle_device" {
        /// The device.
        device,
    }
    /// Moves a device to its next channel.
    CycleDevice = "cycle_device" {
        /// The device.
        device,
    }
    /// Flips a switch.
    ToggleSwitch = "toggle_switch" {
        /// The switch.
        switch,
    }
    /// Flips the breaker of a circuit.
    ToggleBreaker = "toggle_breaker" {
        /// The circuit.
        circuit,
        /// A rocker that is at t = 1 while the breaker is on.
        part: String,
        /// The circuit's name in the prompt, as text or a string key. Default its id.
        name: String,
    }
    /// Turns a fixture on or off, or flushes it.
    ToggleFixture = "toggle_fixture" {
        /// The fixture.
        fixture,
    }
    /// Turns a burner on or off.
    ToggleBurner = "toggle_burner" {
        /// The burner.
        burner,
    }
    /// Lights a burner by hand.
    Ignite = "ignite" {
        /// The burner.
        burner,
    }
    /// Opens or closes the valve of a fuel source.
    ToggleFuel = "toggle_fuel" {
        /// The fuel source.
        fuel,
    }
    /// Sits or lies down, or gets up again.
    Sit = "sit" {
        /// The seat.
        seat,
    }
    /// Raises a signal, for rules and for the game: a plain button.
    Emit = "emit" {
        /// The signal.
        signal,
    }
    /// Steps up to a keypad, whose keys the game then shows.
    UseKeypad = "use_keypad" {
        /// The keypad.
        keypad,
    }
    /// Presses one key of a keypad.
    PressKey = "press_key" {
        /// The keypad.
        keypad,
        /// One character, or "clear" (the default) to empty the entry.
        key: String,
    }
}

impl Default for ActionSpec {
    fn default() -> Self {
        Self::TogglePart { part: String::new() }
    }
}

record! {
    /// Something that an actor can look at and use.
    InteractionSpec
    required {
        /// Its name among the object's interactions.
        id: String => Rule::Id,
        /// The point to look at.
        pos: Vec3,
        /// What it does.
        action: ActionSpec,
    }
    defaulted {
        /// A reach in metres for the host's own use; targeting ignores it. Default 1.2.
        radius: f32 = 1.2 => NOT_NEGATIVE,
    }
    optional {
        /// Its prompt: a string key or, from version 2, text. Default the built-in
        /// prompt of its action.
        label: String,
        /// A part that must be open for it to be used.
        requires: PartGate,
        /// The part that `pos` rides on.
        part: String,
        /// What must hold for it to be used.
        condition as "if": Condition,
    }
}

record! {
    /// A part, of any object, that must be open.
    PartGate
    required {
        /// The part's id.
        part: String,
    }
    optional {
        /// The id of the object that has the part. Default this object.
        object: String,
    }
}
