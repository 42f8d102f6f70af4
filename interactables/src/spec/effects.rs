//! What the host draws on the simulation's word: emitters, mirrors and wires.

use playhouse_math::Vec3;

use crate::format::{NOT_NEGATIVE, POSITIVE, Rule, choice, record};

choice! {
    /// What an emitter gives off.
    EmitterKind {
        /// Smoke, which lingers after a charcoal or wood fire.
        Smoke = "smoke",
        /// An open fire.
        Fire = "fire",
        /// Steam.
        Steam = "steam",
        /// A stream of water.
        Water = "water",
        /// Sparks.
        Spark = "spark",
        /// A gas flame.
        Flame = "flame",
    }
}

record! {
    /// An effect that shows while its source is at work.
    EmitterSpec
    required {
        /// Its name among the object's emitters.
        id: String => Rule::Id,
        /// What it gives off.
        kind: EmitterKind,
        /// Where it starts.
        pos: Vec3,
        /// The burner, fixture, device or fuel source of this object that drives it.
        source: String,
    }
    defaulted {
        /// Which way it goes. Default +Y.
        dir: Vec3 = Vec3::y() => Rule::Direction,
        /// About how wide it is, in metres. Default 0.3.
        size: f32 = 0.3 => NOT_NEGATIVE,
    }
    optional {
        /// Metres that water falls before it lands. Default down to the object's floor.
        reach: f32 => NOT_NEGATIVE,
    }
}

record! {
    /// A flat, reflecting rectangle.
    MirrorSpec
    required {
        /// Its name among the object's mirrors.
        id: String => Rule::Id,
        /// Its middle.
        center: Vec3,
        /// Its width in metres.
        w: f32 => POSITIVE,
        /// Its height in metres.
        h: f32 => POSITIVE,
    }
    defaulted {
        /// The way it faces. Default +Z.
        normal: Vec3 = Vec3::z() => Rule::Direction,
    }
    optional {
        /// The part that it rides on.
        part: String,
    }
}

choice! {
    /// What a wire is.
    WireKind {
        /// A cable.
        Cable = "cable",
        /// The line from the street to the house.
        Drop = "drop",
        /// A pipe that holds wiring.
        Conduit = "conduit",
        /// The cord of an appliance.
        Cord = "cord",
    }
}

record! {
    /// A thin tube to draw. It carries nothing in the simulation.
    WireSpec
    required {
        /// Its name among the object's wires.
        id: String => Rule::Id,
        /// What it is.
        kind: WireKind,
    }
    defaulted {
        /// Its radius in metres. Default 0.006.
        radius: f32 = 0.006 => POSITIVE,
    }
    lists {
        /// The two or more points that it runs through.
        points / point: Vec3,
    }
}
