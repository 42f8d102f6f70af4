//! Where component values live.
//!
//! Each type has one [`Store`]: a buffer of values, an index from entity to row, and a bit per
//! entity. Queries intersect the bits, so they visit entities in index order however the rows
//! happen to lie, and a store is free to lay its rows out again whenever that pays.

mod bits;
mod buffer;
mod index;
mod loans;
mod reader;
mod stamps;
mod store;
mod stores;

pub(crate) use bits::{BLOCK, Bits, Word, block_bit, ones};
pub(crate) use reader::Reader;
pub(crate) use stamps::{Cells, History, Stamps};
pub(crate) use store::{Lent, Store, TypedStore};
pub(crate) use stores::{ComponentId, StoreKey, Stores};

/// A component or a resource, outside the world.
pub(crate) type Boxed = Box<dyn std::any::Any + Send + Sync>;

/// Stands for no entity index, row or link.
pub(crate) const NONE: u32 = u32::MAX;

/// How the components of one type are indexed, and how many there may be.
///
/// The choice changes speed and memory only: a game behaves the same on all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Storage {
    pub(crate) strategy: Strategy,
    pub(crate) limit: u32,
    pub(crate) reserved: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strategy {
    Sparse,
    Packed,
    Compact,
}

impl Storage {
    /// Room for a value at every entity index, and no index. For types that nearly all entities have.
    pub const SPARSE: Self = Self::elastic(Strategy::Sparse);
    /// Room for the values there are and small gaps between them, and four bytes of index per
    /// entity. The default.
    pub const PACKED: Self = Self::elastic(Strategy::Packed);
    /// Room for the values there are, and a list of their entities to search. For a handful.
    pub const COMPACT: Self = Self::elastic(Strategy::Compact);

    const fn elastic(strategy: Strategy) -> Self {
        Self { strategy, limit: u32::MAX, reserved: 0 }
    }

    /// Fixes the capacity: the buffer is allocated once, and one more component is an error. A sparse
    /// store cannot have a capacity.
    #[must_use]
    pub const fn capacity(self, capacity: u32) -> Self {
        Self { limit: capacity, reserved: capacity, ..self }
    }

    /// Starts an elastic buffer with room for this many. A sparse store cannot have a capacity.
    #[must_use]
    pub const fn initial_capacity(self, capacity: u32) -> Self {
        Self { limit: u32::MAX, reserved: capacity, ..self }
    }

    /// Why no store can be made this way.
    pub(crate) fn fault(self) -> Option<&'static str> {
        if self.strategy == Strategy::Sparse && self != Self::SPARSE {
            Some("sparse storage has room for every entity, so it takes no capacity")
        } else if self.reserved > crate::World::MAX_ENTITIES {
            Some("the capacity is more than `World::MAX_ENTITIES`")
        } else {
            None
        }
    }
}

impl Default for Storage {
    fn default() -> Self {
        Self::PACKED
    }
}
