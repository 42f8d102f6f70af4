//! Containers, items and loot tables.

use playhouse_math::Vec3;
use serde_json::Value;

use crate::format::{COUNT, FRACTION, NOT_NEGATIVE, Rule, record};
use crate::{Condition, Tint, VisualSpec};

pub(crate) type Contents = Vec<Option<ItemStack>>;

record! {
    /// A place that holds items, one stack to a slot.
    ContainerSpec
    required {
        /// Its name among the object's containers.
        id: String => Rule::Id,
    }
    defaulted {
        /// Whether each slot gets an interaction that takes its stack. Default false.
        pickups: bool = false,
    }
    optional {
        /// The part that must be open to reach inside. Without one it is an open shelf.
        access: String,
        /// The space inside.
        volume: ContainerVolume,
        /// The loot table that fills it.
        loot: String,
        /// What it starts with, slot by slot, with null for an empty one. Overrides `loot`.
        contents: Contents,
        /// Its prompt: a string key or, from version 2, text.
        label: String,
    }
    lists {
        /// Where its stacks stand.
        slots / slot: SlotSpec,
    }
}

record! {
    /// The space inside a container.
    ContainerVolume
    required {
        /// Its middle.
        center: Vec3,
        /// Half its width, height and depth.
        half: Vec3 => NOT_NEGATIVE,
    }
}

record! {
    /// Where one stack stands.
    SlotSpec
    required {
        /// The middle of the stack's base.
        pos: Vec3,
        /// The width, height and depth of the largest item that fits.
        max: Vec3 => NOT_NEGATIVE,
    }
    optional {
        /// The part that it rides on, such as a drawer.
        part: String,
    }
}

impl SlotSpec {
    /// Whether an item of this width, height and depth fits. Width and depth may swap.
    pub fn fits_size(&self, size: Vec3) -> bool {
        let within = |width, depth| width <= self.max.x && depth <= self.max.z;
        size.y <= self.max.y && (within(size.x, size.z) || within(size.z, size.x))
    }

    /// Whether an item fits. One that is not in the catalogue (`None`) fits anywhere.
    pub fn fits(&self, item: Option<&ItemSpec>) -> bool {
        item.is_none_or(|item| self.fits_size(item.size))
    }
}

record! {
    /// A kind of item in the catalogue.
    ItemSpec
    required {
        /// Its width, height and depth in metres.
        size: Vec3 => NOT_NEGATIVE,
    }
    defaulted {
        /// Kilograms for one. Default 0.
        weight: f32 = 0.0 => NOT_NEGATIVE,
        /// The most in one stack. Default 1.
        stack: u32 = 1 => COUNT,
        /// Whether it can be taken. Default true.
        pickable: bool = true,
    }
    optional {
        /// Its key in the catalogue, repeated.
        id: String,
        /// A word for the game to sort by, such as "food".
        category: String,
        /// The string key of its name. Default "item." and its id.
        name: String,
        /// The string key of what reading it says.
        text: String,
        /// A hint at its form when it has no visuals, such as "can", "bottle" or "box".
        shape: String,
        /// Its colour when it has no visuals.
        color: Tint,
        /// The path of its picture in an inventory.
        icon: String,
        /// The path of a glTF model to draw it with, besides any visuals.
        model: String,
        /// What holds when the game's own code can hand one out. Only the search for a flag reads it.
        by_game as "byGame": Condition,
    }
    lists {
        /// How one looks, with the origin at the middle of its base.
        visuals / visual: VisualSpec,
    }
}

record! {
    /// Some number of one kind of item.
    ItemStack
    required {
        /// The item's id in the catalogue.
        item as "type": String,
    }
    defaulted {
        /// How many. Default 1.
        qty: u32 = 1 => COUNT,
    }
    maps {
        /// Anything that the game keeps with this stack. A "text" entry is the string key of what
        /// reading it says. Stacks merge only when their data is equal.
        data / datum: Value,
    }
}

record! {
    /// What a container may be found to hold.
    LootTable
    required {
        /// The chance, from 0 to 1, that a slot is filled.
        fill: f64 => FRACTION,
    }
    lists {
        /// The items to pick from.
        entries / entry: LootEntry,
    }
}

record! {
    /// One item that a loot table may give.
    LootEntry
    required {
        /// The item's id in the catalogue.
        item as "type": String,
    }
    defaulted {
        /// Its chance relative to the other entries. Default 1.
        weight: f64 = 1.0 => NOT_NEGATIVE,
        /// The fewest and the most in a stack. Default 1 and 1.
        qty: [u32; 2] = [1, 1],
    }
}
