//! One entity index, as a checkpoint holds it.

use std::sync::Arc;

use smallvec::SmallVec;

use super::Value;
use crate::Entity;
use crate::schema::Named;
use crate::world::{Flags, Links, State, TagList, VACANT_GENERATION};

pub(super) struct Record {
    pub outline: Outline,
    /// Tells apart the objects that had one handle in different runs of the same frames.
    pub birth: u64,
    /// Its saved components, in the order they were added.
    pub parts: SmallVec<[Part; 4]>,
}

pub(super) struct Part {
    pub value: Arc<Value>,
    pub is_off: bool,
}

impl Record {
    pub fn part(&self, rust_type: Named) -> Option<&Part> {
        self.parts.iter().find(|part| part.value.rust_type == rust_type)
    }
}

/// All that an index has besides components.
#[derive(Clone, PartialEq)]
pub(super) struct Outline {
    /// As the slots keep it, with a mark if the entity is dead.
    pub generation: u32,
    pub order: u64,
    /// Its own and effective switches.
    pub switches: Flags,
    pub links: Links,
    pub tags: TagList,
}

impl Outline {
    /// That of an index which has never been used.
    pub fn unused() -> Self {
        let (switches, links, tags) = (Flags(0), Links::LONE, TagList::new());
        Self { generation: VACANT_GENERATION, order: 0, switches, links, tags }
    }

    pub fn of(state: &State, index: u32) -> Self {
        let Some(&generation) = state.slots.generations().get(index as usize) else {
            return Self::unused();
        };
        let slot = state.slots[index];
        Self {
            generation,
            order: slot.order,
            switches: slot.flags.switches(),
            links: state.tree.links(index),
            tags: state.tags.list(index),
        }
    }

    pub fn is_alive(&self) -> bool {
        self.generation & VACANT_GENERATION == 0
    }

    /// Whether the latest entity to have had the index, dead or alive, has this generation.
    pub fn is_of(&self, generation: u32) -> bool {
        (self.generation ^ generation) & Entity::MAX_GENERATION == 0
    }
}
