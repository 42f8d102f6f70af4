//! Hit points, and tags for a destruction system.

use serde_json::Value;

use crate::format::{POSITIVE, Rule, choice, record};

choice! {
    /// What a damageable thing is made of or holds.
    DamageMaterial {
        /// Wood.
        Wood = "wood",
        /// Glass.
        Glass = "glass",
        /// Water: as the object's `self`, its first tank leaks.
        Water = "water",
        /// Metal.
        Metal = "metal",
        /// Brick, stone or concrete.
        Masonry = "masonry",
        /// Gas: as the object's `self`, its first gas source explodes.
        Gas = "gas",
        /// Fabric.
        Fabric = "fabric",
        /// Plastic.
        Plastic = "plastic",
    }
}

record! {
    /// The hit points of something in an object.
    DamageSpec
    required {
        /// The id of a part, fuel source, tank, mirror or soft volume, or "self" for the object.
        target: String => Rule::Id,
        /// What it is made of.
        kind: DamageMaterial,
        /// Its hit points when whole.
        hp: f32 => POSITIVE,
    }
}

choice! {
    /// How a piece is fixed to its neighbour.
    PieceJoint {
        /// Screwed.
        Screw = "screw",
        /// Bolted.
        Bolt = "bolt",
        /// Nailed.
        Nail = "nail",
        /// Welded.
        Weld = "weld",
        /// Glued.
        Glue = "glue",
        /// Hinged.
        Hinge = "hinge",
        /// Clipped.
        Clip = "clip",
        /// Tied.
        Tie = "tie",
        /// Set in mortar.
        Mortar = "mortar",
        /// Of one piece with it.
        Fused = "fused",
        /// Grown from it.
        Stem = "stem",
    }
}

record! {
    /// Tags for a destruction system. The simulation stores them and passes them on with each hit.
    DestructionTags
    required {
        /// The id of a material in that system, such as "steel" or "glass".
        material: String,
    }
    optional {
        /// How it is fixed.
        joint: PieceJoint,
        /// What it is, such as "door" or "lid".
        piece: String,
        /// How it explodes, in that system's own form.
        explodes: Value,
        /// What it spills, in that system's own form.
        contains: Value,
    }
}
