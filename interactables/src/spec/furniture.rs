//! What an actor's body meets: seats, soft volumes and colliders.

use playhouse_math::Vec3;

use crate::format::{FRACTION, NOT_NEGATIVE, Rule, choice, record};

choice! {
    /// How an actor rests on a seat.
    SeatPose {
        /// Sitting.
        Sit = "sit",
        /// Lying down.
        Lie = "lie",
    }
}

record! {
    /// A place for one actor to sit or lie.
    SeatSpec
    required {
        /// Its name among the object's seats.
        id: String => Rule::Id,
        /// Where the hips rest.
        pos: Vec3,
        /// Where the actor stands on getting up.
        exit: Vec3,
    }
    defaulted {
        /// Sitting (the default) or lying.
        pose: SeatPose = SeatPose::Sit,
        /// Radians about +Y from the object's front to the way the actor faces. Default 0.
        ry: f32 = 0.0,
    }
    optional {
        /// Metres from `pos` up to the eye. Default 0.62 sitting and 0.18 lying.
        eye: f32,
        /// Its prompt: a string key or, from version 2, text.
        label: String,
    }
}

choice! {
    /// What a soft volume is.
    SoftKind {
        /// Washing on a line, a towel.
        Cloth = "cloth",
        /// A curtain.
        Curtain = "curtain",
        /// A stiff flap, which the wind leaves alone by default.
        Panel = "panel",
        /// Leaves.
        Foliage = "foliage",
        /// A strip curtain.
        Strip = "strip",
    }
}

record! {
    /// Something that hangs, never blocks, and swings when pushed.
    SoftSpec
    required {
        /// Its name among the object's soft volumes.
        id: String => Rule::Id,
        /// What it is.
        kind: SoftKind,
        /// The middle of its top edge.
        anchor: Vec3,
        /// The width, height and depth of what hangs below the anchor.
        size: Vec3 => Rule::Within(0.0, 100.0),
    }
    defaulted {
        /// The spring that brings it back, in 1/s². Default 30.
        stiffness: f32 = 30.0 => Rule::Within(0.0, 10_000.0),
        /// The damping of that spring, in 1/s. Default 4.
        damping: f32 = 4.0 => Rule::Within(0.0, 100.0),
        /// The furthest that it swings, in radians. Default 0.7.
        max_angle as "maxAngle": f32 = 0.7 => Rule::Within(0.0, 3.2),
    }
    optional {
        /// How much the wind moves it, from 0 to 1. Default 1, or 0 for a panel.
        wind: f32 => FRACTION,
        /// For a panel, the part that opens when it is pushed from the front.
        part: String,
    }
}

record! {
    /// A solid box.
    ColliderSpec
    required {
        /// Its name among the object's colliders.
        id: String => Rule::Id,
        /// Its middle.
        center: Vec3,
        /// Half its width, height and depth.
        half: Vec3 => NOT_NEGATIVE,
    }
    defaulted {
        /// Radians about +Y. Default 0.
        ry: f32 = 0.0,
        /// Whether it is gone while its part is past half open. Default false.
        off_when_open as "offWhenOpen": bool = false,
    }
    optional {
        /// The part that it rides on.
        part: String,
    }
}
