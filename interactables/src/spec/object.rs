//! A whole object.

use serde_json::Value;

use crate::format::{self, Rule, record};
use crate::spec::*;
use crate::{InteractError, PackProblems};

record! {
    /// A kind of object: what it has and how it looks.
    ObjectSpec
    required {
        /// The name of the kind, such as "fridge". Prompts call it by the string "type.fridge".
        type_name as "type": String => Rule::Id,
    }
    defaulted {
        /// Whether derived interactions stay beside explicit ones with other ids. Default false.
        keep_derived as "keepDerived": bool = false,
    }
    optional {
        /// What its fixed body is made of, for a destruction system.
        destruction: DestructionTags,
        /// Whether the game's projectiles and blasts damage it. Default true if a version 2 pack
        /// places it.
        vulnerable: bool,
    }
    lists {
        /// Things that move.
        parts / part: PartSpec,
        /// Places that hold items.
        containers / container: ContainerSpec,
        /// Sockets.
        sockets / socket: SocketSpec,
        /// Switches.
        switches / switch: SwitchSpec,
        /// Lamps and machines.
        devices / device: DeviceSpec,
        /// Fuel sources.
        fuels / fuel: FuelSpec,
        /// Burners.
        burners / burner: BurnerSpec,
        /// Water tanks.
        tanks / tank: TankSpec,
        /// Taps, showers and flushes.
        fixtures / fixture: FixtureSpec,
        /// Seats and beds.
        seats / seat: SeatSpec,
        /// Things that sway.
        soft / soft_volume: SoftSpec,
        /// Smoke, flames and water to draw.
        emitters / emitter: EmitterSpec,
        /// Mirrors.
        mirrors / mirror: MirrorSpec,
        /// Solid boxes.
        colliders / collider: ColliderSpec,
        /// Hit points.
        damage / damageable: DamageSpec,
        /// Wires to draw.
        wires / wire: WireSpec,
        /// What can be done with it. Without any, they are derived from its members.
        interactions / interaction: InteractionSpec,
        /// Shapes and models to draw.
        visuals / visual: VisualSpec,
        /// Lights.
        lights / light: LightSpec,
        /// Keypads.
        keypads / keypad: KeypadSpec,
        /// Rules that each object of this kind has.
        rules / rule: RuleSpec,
        /// Words for the game to find it by.
        tags / tag: String,
    }
    maps {
        /// What must hold for an interaction to be used, by its id, such as "device.motor".
        conditions / condition: Condition,
        /// Anything that the game keeps with it.
        data / datum: Value,
        /// The game's components for it: the fields of each, by its name.
        components / component: Value,
    }
}

impl ObjectSpec {
    /// Reads and checks one spec, accepting the same JSON as [`Pack::from_json`](crate::Pack::from_json).
    ///
    /// # Errors
    /// [`InteractError::Invalid`], with every problem.
    pub fn from_json(json: impl AsRef<[u8]>) -> Result<Self, InteractError> {
        Ok(format::read_spec(json.as_ref())?)
    }

    /// Checks its numbers, its ids and the references among its own members. References to other
    /// objects, items, loot tables and materials are checked with a [`Pack`](crate::Pack).
    ///
    /// # Errors
    /// Every problem, each with its path.
    pub fn check(&self) -> Result<(), PackProblems> {
        format::check_built(self, |spec, report| format::check_spec(spec, "", None, report))
            .map(drop)
    }
}
