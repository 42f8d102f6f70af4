//! The members of an object that join the power, fuel and water networks.
//!
//! A link to a member is its id in the same object, or `object:id`, or `auto`.

use playhouse_math::Vec3;

use crate::SoundsSpec;
use crate::format::{COUNT, NOT_NEGATIVE, POSITIVE, Rule, choice, record};

record! {
    /// A wall socket. It takes one automatic plug.
    SocketSpec
    required {
        /// Its name among the object's sockets.
        id: String => Rule::Id,
        /// Where it is.
        pos: Vec3,
    }
    optional {
        /// The circuit whose breaker it is behind.
        circuit: String,
    }
}

record! {
    /// A switch that turns devices on and off together.
    SwitchSpec
    required {
        /// Its name among the object's switches.
        id: String => Rule::Id,
    }
    optional {
        /// The rocker that shows its state.
        part: String,
        /// Its prompt: a string key or, from version 2, text.
        label: String,
        /// Its sounds: `on` and `off`.
        sounds: SoundsSpec,
    }
    lists {
        /// The devices that it drives: ids in this object, or "object:device".
        controls / control: String,
    }
}

choice! {
    /// What a device is.
    DeviceKind {
        /// A machine, such as a fridge or a washer.
        Appliance = "appliance",
        /// A light.
        Lamp = "lamp",
        /// A television or a monitor.
        Screen = "screen",
        /// A pump.
        Pump = "pump",
        /// A heater of air or water.
        Heater = "heater",
    }
}

record! {
    /// Something that is switched on and off, and runs while it is on and has power.
    DeviceSpec
    required {
        /// Its name among the object's devices.
        id: String => Rule::Id,
        /// What it is.
        kind: DeviceKind,
    }
    defaulted {
        /// What it draws while running. Default 0.
        watts: f32 = 0.0 => NOT_NEGATIVE,
        /// Whether it needs the grid. Default true.
        electric: bool = true,
        /// Whether it starts on. Default false.
        on: bool = false,
        /// How many channels it cycles through. Default 1.
        channels: u32 = 1 => COUNT,
    }
    optional {
        /// The socket that it is plugged into: an id in this object, "object:socket", or "auto"
        /// (the default without a `circuit`) for the nearest free one within 2 m.
        socket: String,
        /// The circuit that it is wired to, in place of a socket.
        circuit: String,
        /// Where its cord starts. Default the object's origin.
        plug: Vec3,
        /// The button or knob that shows whether it is on.
        part: String,
        /// A fixture of this object that flows while it runs.
        fixture: String,
        /// Its prompt: a string key or, from version 2, text.
        label: String,
        /// The point to look at to use it. Default its part, or the middle of the object's visuals.
        aim: Vec3,
        /// Its sounds: `on`, `off` and `loop`.
        sounds: SoundsSpec,
    }
}

choice! {
    /// What a fuel source holds.
    FuelKind {
        /// Bottled gas.
        Gas = "gas",
        /// Charcoal.
        Charcoal = "charcoal",
        /// Firewood.
        Wood = "wood",
    }
}

record! {
    /// A gas bottle, or a bed of charcoal or wood.
    FuelSpec
    required {
        /// Its name among the object's fuel sources.
        id: String => Rule::Id,
        /// What it holds.
        kind: FuelKind,
        /// Kilograms when full.
        capacity: f64 => POSITIVE,
    }
    optional {
        /// Kilograms at the start. Default full.
        level: f64 => NOT_NEGATIVE,
        /// The part that must be open for fuel to pass.
        valve: String,
        /// The valve's prompt: a string key or, from version 2, text.
        label: String,
    }
}

record! {
    /// Something that burns fuel: a ring of a stove, an oven or a grill.
    BurnerSpec
    required {
        /// Its name among the object's burners.
        id: String => Rule::Id,
        /// Where the flame is.
        pos: Vec3,
        /// Kilograms that it burns a second.
        rate: f64 => NOT_NEGATIVE,
    }
    defaulted {
        /// Whether it must be lit by hand. Default false.
        needs_ignition as "needsIgnition": bool = false,
    }
    optional {
        /// Its fuel source: an id in this object, "object:fuel", or "auto" (the default) for the
        /// nearest gas within 2 m.
        fuel: String,
        /// The knob that shows whether it is on.
        part: String,
        /// Its prompt: a string key or, from version 2, text.
        label: String,
        /// Its sounds: `on`, `off` and `loop`.
        sounds: SoundsSpec,
    }
}

record! {
    /// A store of water.
    TankSpec
    required {
        /// Its name among the object's tanks.
        id: String => Rule::Id,
        /// Litres when full.
        capacity: f64 => POSITIVE,
    }
    defaulted {
        /// Square metres from which it collects rain. Default 0.
        rain_area as "rainArea": f64 = 0.0 => NOT_NEGATIVE,
    }
    optional {
        /// Litres at the start. Default full.
        level: f64 => NOT_NEGATIVE,
    }
}

choice! {
    /// What a fixture is, which sets its default flow.
    FixtureKind {
        /// 6 litres a minute.
        Tap = "tap",
        /// 8 litres a minute.
        Shower = "shower",
        /// 6 litres a minute.
        UtilitySink = "utility_sink",
        /// Draws its volume at once, and runs for 2 s.
        Flush = "flush",
        /// 10 litres a minute.
        Hose = "hose",
        /// 1 litre a minute.
        Filter = "filter",
    }
}

record! {
    /// Somewhere water comes out.
    FixtureSpec
    required {
        /// Its name among the object's fixtures.
        id: String => Rule::Id,
        /// What it is.
        kind: FixtureKind,
        /// Where the water comes out.
        outlet: Vec3,
    }
    defaulted {
        /// Which way the water goes. Default down.
        dir: Vec3 = Vec3::new(0.0, -1.0, 0.0) => Rule::Direction,
        /// Litres in one flush. Default 6.
        volume: f64 = 6.0 => POSITIVE,
    }
    optional {
        /// Litres a minute. Default 6; 8 for a shower, 10 for a hose and 1 for a filter.
        flow: f64 => POSITIVE,
        /// The handle that shows whether it is on.
        part: String,
        /// Its tank: an id in this object, "object:tank", or "auto" (the default) for the default tank.
        tank: String,
        /// The device that warms its water: an id in this object, or "object:device". Its steam
        /// shows only while that runs.
        heater: String,
        /// Its prompt: a string key or, from version 2, text.
        label: String,
        /// Its sounds: `on`, `off` and `loop`.
        sounds: SoundsSpec,
    }
}

impl FixtureSpec {
    /// `flow`, or else the default of its kind. Zero for a flush.
    pub fn litres_per_minute(&self) -> f64 {
        match (self.kind, self.flow) {
            (FixtureKind::Flush, _) => 0.0,
            (_, Some(flow)) => flow,
            (FixtureKind::Tap | FixtureKind::UtilitySink, None) => 6.0,
            (FixtureKind::Shower, None) => 8.0,
            (FixtureKind::Hose, None) => 10.0,
            (FixtureKind::Filter, None) => 1.0,
        }
    }
}
