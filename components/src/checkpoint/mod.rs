//! Copies of a world's state in memory, and going back to them.
//!
//! A checkpoint has one immutable record for each entity index. The world remembers the records
//! that it last matched, and its change stamps say where it has since left them. So a new
//! checkpoint shares all the others, and a rewind visits only what differs.

mod baseline;
mod compare;
mod data;
mod patch;
mod record;
mod resources;
mod rewind;
mod shared_list;
mod take;
mod unsaved;
mod unseen;
mod value;

use std::fmt;
use std::sync::Arc;

pub(crate) use baseline::Baseline;
pub use compare::{Difference, Holder};
use record::Record;
pub(crate) use resources::Copier;
use resources::ResourceCopy;
use shared_list::SharedList;
pub use unsaved::Unsaved;
use unseen::Unseen;
use value::Value;

use crate::Entity;

/// Wraps the serde work on each single value of a checkpoint, for types whose serde code needs a
/// thread-local context. It must call the work that it is given, once.
pub type SerdeScope<'a> = &'a dyn Fn(&mut dyn FnMut());

fn no_scope(work: &mut dyn FnMut()) {
    work();
}

/// A world's state at one moment, from [`World::checkpoint`](crate::World::checkpoint). It holds
/// what a [`Snapshot`](crate::Snapshot) does, but in memory, and shares what is unchanged with the
/// checkpoints before it. Clones are cheap.
///
/// ```
/// use playhouse_components::prelude::*;
///
/// let mut world = World::new();
/// let hero = world.spawn(pos(1.0, 0.0, 0.0))?.id();
/// let before = world.checkpoint()?;
/// world.transform_mut(hero)?.position.x = 2.0;
///
/// let moved = world.differences(&before, &world.checkpoint()?)?;
/// assert_eq!(moved[0].field, "position");
/// world.rewind(&before)?;
/// assert_eq!(world.transform(hero)?.position.x, 1.0);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct WorldCheckpoint(Arc<Content>);

struct Content {
    records: SharedList<Record>,
    /// How many entity indices have been used.
    reach: u32,
    next_order: u64,
    game_paused: bool,
    /// Each recently deleted component, with the frames that it has left.
    deleted: Vec<(Entity, u8, Value)>,
    /// In the order of their names.
    resources: Vec<ResourceCopy>,
    unseen: Unseen,
    closures: Vec<String>,
}

impl fmt::Debug for WorldCheckpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WorldCheckpoint").field("indices", &self.0.reach).finish_non_exhaustive()
    }
}
