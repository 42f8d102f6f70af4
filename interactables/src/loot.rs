//! Seeded loot.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::format::{Shape, Shaped};
use crate::{ItemSpec, ItemStack, LootTable, SlotSpec};

/// What loot is rolled from: text or a number. The default is 1.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum LootSeed {
    /// Text, hashed with 32-bit FNV-1a over its UTF-16 units.
    Text(String),
    /// A number, floored and wrapped to 32 bits.
    Number(f64),
}

impl Default for LootSeed {
    fn default() -> Self {
        Self::Number(1.0)
    }
}

impl fmt::Display for LootSeed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::Number(number) => write!(f, "{number}"),
        }
    }
}

impl From<&str> for LootSeed {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for LootSeed {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<u32> for LootSeed {
    fn from(number: u32) -> Self {
        Self::Number(number.into())
    }
}

impl Shaped for LootSeed {
    const SHAPE: Shape = Shape::TextOr(&Shape::Number);
}

/// The generator behind loot: mulberry32. Its sequence is part of the pack format.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LootRng(u32);

impl LootRng {
    /// Starts the sequence of a seed.
    pub fn new(seed: impl Into<LootSeed>) -> Self {
        let state = match seed.into() {
            LootSeed::Text(text) => text
                .encode_utf16()
                .fold(0x811c_9dc5, |hash, unit| (hash ^ u32::from(unit)).wrapping_mul(0x0100_0193)),
            LootSeed::Number(number) => number.floor().rem_euclid(4_294_967_296.0) as u32,
        };
        Self(if state == 0 { 0x9e37_79b9 } else { state })
    }

    /// The next 32 bits.
    pub fn next_u32(&mut self) -> u32 {
        self.0 = self.0.wrapping_add(0x6d2b_79f5);
        let mixed = (self.0 ^ (self.0 >> 15)).wrapping_mul(self.0 | 1);
        let mixed = mixed ^ mixed.wrapping_add((mixed ^ (mixed >> 7)).wrapping_mul(mixed | 61));
        mixed ^ (mixed >> 14)
    }

    /// The next number, at least 0 and below 1.
    pub fn next_f64(&mut self) -> f64 {
        f64::from(self.next_u32()) / 4_294_967_296.0
    }
}

impl LootTable {
    /// Rolls the contents of `slots`. Each slot takes three numbers (whether it is filled, with
    /// what, and how many) whatever comes of them, so one slot never changes another.
    ///
    /// A simulation seeds each container with the text `seed|object|container`.
    pub fn generate(
        &self,
        slots: &[SlotSpec],
        seed: impl Into<LootSeed>,
        items: &BTreeMap<String, ItemSpec>,
    ) -> Vec<Option<ItemStack>> {
        let mut rng = LootRng::new(seed);
        let roll = |slot: &SlotSpec| {
            let [fill, pick, amount] = [(); 3].map(|()| rng.next_f64());
            if fill >= self.fill {
                return None;
            }
            let fitting =
                self.entries.iter().filter(|e| e.weight > 0.0 && slot.fits(items.get(&e.item)));
            let mut left = pick * fitting.clone().map(|entry| entry.weight).sum::<f64>();
            let picked = fitting.clone().find(|entry| {
                left -= entry.weight;
                left < 0.0
            });
            let entry = picked.or_else(|| fitting.clone().next_back())?;
            let [fewest, most] = entry.qty.map(f64::from);
            let qty = (fewest + (amount * (most - fewest + 1.0)).floor()) as u32;
            let limit = items.get(&entry.item).map_or(1, |item| item.stack);
            Some(ItemStack::new(&entry.item).qty(qty.min(limit).max(1)))
        };
        slots.iter().map(roll).collect()
    }
}
