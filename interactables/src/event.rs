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
}

impl InteractEvent {
    /// The id of the object that it is about. Messages and power events have none.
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
            | Self::Container { object, .. } => Some(object),
            Self::Message { .. } | Self::Power { .. } => None,
        }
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
    /// The host refused an interaction.
    Locked,
    /// There was nothing to take, read or burn.
    Empty,
    /// There was no room to put a stack.
    Full,
    /// An item was read; this is the key of its text.
    Read(String),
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
            Self::Read(key) => key,
        }
    }
}
