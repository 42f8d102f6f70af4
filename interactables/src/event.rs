//! What the simulation reports.

use playhouse_math::Vec3;
use serde::{Deserialize, Serialize};

use crate::ItemStack;

/// A change in the simulation. Objects and members are named by their ids.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum InteractEvent {
    /// A part got a new target, or arrived at it (then `t == target`).
    Part {
        /// The object.
        object: String,
        /// The part.
        part: String,
        /// Where it is, from 0 (closed) to 1 (open).
        t: f32,
        /// Where it is going.
        target: f32,
    },
    /// An actor took a stack.
    Pickup {
        /// The object.
        object: String,
        /// The container.
        container: String,
        /// The slot, from 0.
        slot: usize,
        /// What was taken.
        stack: ItemStack,
        /// Who took it.
        actor: String,
    },
    /// A device was switched or changed channel, or gained or lost power while on.
    Device {
        /// The object.
        object: String,
        /// The device.
        device: String,
        /// Whether it is switched on.
        on: bool,
        /// Whether power reaches it.
        powered: bool,
        /// Its channel, from 0, if it has several.
        channel: Option<u32>,
    },
    /// A switch was flipped.
    Switch {
        /// The object.
        object: String,
        /// The switch.
        switch: String,
        /// Whether it turned its devices on.
        on: bool,
    },
    /// A fixture was turned on or off, ran dry, or got water again.
    Fixture {
        /// The object.
        object: String,
        /// The fixture.
        fixture: String,
        /// Whether it is turned on.
        on: bool,
        /// Whether water comes out.
        flowing: bool,
    },
    /// A burner was turned on or off, lit, or went out.
    Burner {
        /// The object.
        object: String,
        /// The burner.
        burner: String,
        /// Whether it is turned on.
        on: bool,
        /// Whether it burns.
        lit: bool,
    },
    /// An actor took or left a seat.
    Seat {
        /// The object.
        object: String,
        /// The seat.
        seat: String,
        /// The actor.
        actor: String,
        /// Whether the actor is on it now.
        seated: bool,
    },
    /// Something lost hit points, or was repaired.
    Damage {
        /// The object.
        object: String,
        /// The damage target.
        target: String,
        /// The hit points left.
        hp: f32,
        /// Whether none are left.
        destroyed: bool,
    },
    /// A gas source blew up.
    Explosion {
        /// The object.
        object: String,
        /// Where, in the world.
        pos: Vec3,
        /// The reach of the blast in metres.
        radius: f32,
    },
    /// A tank began to leak.
    Leak {
        /// The object.
        object: String,
        /// The damage target.
        target: String,
        /// Where, in the world.
        pos: Vec3,
    },
    /// Something to tell the player.
    Message {
        /// What it is about.
        key: InteractMessage,
        /// Its text in the present locale.
        text: String,
    },
    /// The grid went up or down, or a breaker was flipped.
    Power {
        /// Whether the grid is up.
        grid: bool,
        /// The circuit and whether it is on now, if a breaker was flipped.
        breaker: Option<(String, bool)>,
    },
    /// A container was looked into, or shut.
    Container {
        /// The object.
        object: String,
        /// The container.
        container: String,
        /// Whether it is open. An open shelf always is.
        open: bool,
    },
    /// An actor used an interaction. It comes before the events of what the use did.
    ///
    /// A simulation with nothing of version 2 raises it only after
    /// [`report_uses`](crate::Interactables::report_uses).
    Used {
        /// The object.
        object: String,
        /// The interaction's id in it, such as `part.door`.
        interaction: String,
        /// Who used it.
        actor: String,
    },
    /// A part was locked or unlocked.
    Lock {
        /// The object.
        object: String,
        /// The part.
        part: String,
        /// Whether it is locked now.
        locked: bool,
    },
    /// A part met something in its way, and waits.
    Blocked {
        /// The object.
        object: String,
        /// The part.
        part: String,
    },
    /// A keypad judged a code.
    Keypad {
        /// The object.
        object: String,
        /// The keypad.
        keypad: String,
        /// Who entered the code.
        actor: String,
        /// Whether it was right.
        accepted: bool,
    },
    /// A flag was set or cleared.
    Flag {
        /// The flag.
        flag: String,
        /// Whether it is set now.
        on: bool,
    },
    /// A rule or an interaction emitted a signal.
    Signal {
        /// The signal.
        name: String,
        /// The actor that it answers.
        actor: String,
    },
    /// An actor was given items.
    Given {
        /// The actor.
        actor: String,
        /// The items.
        stack: ItemStack,
    },
    /// Items were taken from an actor, by a rule or by a lock that uses up its key.
    Taken {
        /// The actor.
        actor: String,
        /// The item's id.
        item: String,
        /// How many.
        qty: u32,
    },
    /// A sound to play once: a member's own, or that of a rule's `play`.
    Sound {
        /// The object that makes it. The rule of a pack has none.
        object: Option<String>,
        /// Its name or path.
        sound: String,
        /// Where, in the world, if an object makes it.
        pos: Option<Vec3>,
        /// A factor on its loudness.
        volume: f32,
        /// Metres at which it has faded out, if the pack says.
        range: Option<f32>,
    },
    /// A rule set itself off with no delay between, and was kept from acting again.
    RuleStopped {
        /// The rule: its id, after that of its object if it has one.
        rule: String,
        /// The rules that led to it, in order.
        chain: Vec<String>,
    },
}

impl InteractEvent {
    /// The id of the object that it is about. Messages, power, flags and the like have none.
    pub fn object(&self) -> Option<&str> {
        match self {
            Self::Part { object, .. }
            | Self::Pickup { object, .. }
            | Self::Device { object, .. }
            | Self::Switch { object, .. }
            | Self::Fixture { object, .. }
            | Self::Burner { object, .. }
            | Self::Seat { object, .. }
            | Self::Damage { object, .. }
            | Self::Explosion { object, .. }
            | Self::Leak { object, .. }
            | Self::Container { object, .. }
            | Self::Used { object, .. }
            | Self::Lock { object, .. }
            | Self::Blocked { object, .. }
            | Self::Keypad { object, .. } => Some(object),
            Self::Sound { object, .. } => object.as_deref(),
            Self::Message { .. }
            | Self::Power { .. }
            | Self::Flag { .. }
            | Self::Signal { .. }
            | Self::Given { .. }
            | Self::Taken { .. }
            | Self::RuleStopped { .. } => None,
        }
    }

    /// Whether it is of a kind that version 1 of a saved simulation lacks.
    pub(crate) fn needs_version_2(&self) -> bool {
        matches!(
            self,
            Self::Used { .. }
                | Self::Lock { .. }
                | Self::Blocked { .. }
                | Self::Keypad { .. }
                | Self::Flag { .. }
                | Self::Signal { .. }
                | Self::Given { .. }
                | Self::Taken { .. }
                | Self::Sound { .. }
                | Self::RuleStopped { .. }
                | Self::Message { key: InteractMessage::Said(_), .. }
        )
    }
}

/// What a [message](InteractEvent::Message) is about.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum InteractMessage {
    /// A device is on without power.
    NoPower,
    /// A burner is on without gas.
    NoGas,
    /// A fixture is on without water.
    NoWater,
    /// A lock or the host refused an interaction.
    Locked,
    /// There was nothing to take, read or burn.
    Empty,
    /// There was no room to put a stack.
    Full,
    /// An item was read; this is the key of its text.
    Read(String),
    /// A rule, a condition, a lock or a keypad said this: a string key, or the text itself.
    Said(String),
}

impl InteractMessage {
    /// Its string key.
    pub fn key(&self) -> &str {
        match self {
            Self::NoPower => "no_power",
            Self::NoGas => "no_gas",
            Self::NoWater => "no_water",
            Self::Locked => "locked",
            Self::Empty => "empty",
            Self::Full => "full",
            Self::Read(key) | Self::Said(key) => key,
        }
    }
}
