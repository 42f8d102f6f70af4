//! Locks and keypads.

use playhouse_math::Vec3;

use crate::format::{Rule, record};
use crate::{Condition, SoundsSpec};

record! {
    /// Keeps actors from opening a part. An actor with the key unlocks it by opening it.
    LockSpec
    defaulted {
        /// Whether it starts locked. Default true.
        locked: bool = true,
        /// Whether unlocking it uses up the key. Default false.
        consume: bool = false,
    }
    optional {
        /// The item that unlocks it. Without one, only a keypad, a rule or the game does.
        key: String,
        /// What an actor without the key is told, as text or a string key. Default "locked".
        message: String,
    }
}

record! {
    /// Takes a code, one key at a time, and judges it when it is long enough.
    KeypadSpec
    required {
        /// Its name among the object's keypads.
        id: String => Rule::Id,
        /// The right keys, one character each, such as "1871".
        code: String,
        /// The point to look at to use it.
        pos: Vec3,
    }
    optional {
        /// A flag that the right code sets.
        sets: String,
        /// What must hold for it to take keys, such as power.
        condition as "if": Condition,
        /// What holds once a player can know the code. Only the search for a flag reads it.
        clue: Condition,
        /// The part that it rides on.
        part: String,
        /// Its prompt, as text or a string key.
        label: String,
        /// Its sounds: `press`, `accept` and `reject`.
        sounds: SoundsSpec,
    }
    lists {
        /// The parts that the right code unlocks: ids in this object, or "object:part".
        unlocks / unlock: String,
    }
    maps {
        /// Where each key is, to press it in the world; "clear" empties the entry. Without any,
        /// the game shows the keys.
        buttons / button: Vec3,
    }
}

impl KeypadSpec {
    /// The button that empties the entry.
    pub(crate) const CLEAR: &'static str = "clear";
}
