//! Letting two objects pass through each other.

use playhouse_collision::CollisionWorld;
use playhouse_components::{Entity, Result, World};
use playhouse_kernel::InWorld;

use super::{current, with_copy};

/// Exceptions to the channels, for one pair of objects at a time. It is on a [`World`] and on an
/// [`Actor`](playhouse_components::Actor).
pub trait PassingExt: InWorld {
    /// Lets `a` and `b` pass through each other where they would block, or with `false` stops doing
    /// so. Name a body or character itself, and not one of its parts. It is saved, and lasts until
    /// either is destroyed. Their triggers still work, and queries find both.
    ///
    /// # Errors
    /// If `passing` is true and either does not exist.
    fn set_passing(&mut self, a: Entity, b: Entity, passing: bool) -> Result {
        with_copy(self.game_mut(), |world, copy| {
            if let Some(gone) = [a, b].into_iter().find(|&it| passing && !world.is_alive(it)) {
                let who = world.describe(gone);
                return Err(format!("{who} cannot pass through anything, as it is gone").into());
            }
            copy.collision.set_passing(a, b, passing);
            Ok(())
        })
    }

    /// Whether [`set_passing`](Self::set_passing) lets these two through each other.
    fn is_passing(&self, a: Entity, b: Entity) -> bool {
        let pair = [a.min(b), a.max(b)];
        pair.iter().all(|&it| self.game().is_alive(it))
            && current(self.game()).is_some_and(|it| it.passing_pairs().any(|other| other == pair))
    }
}

impl<T: InWorld> PassingExt for T {}

pub(super) fn forget_destroyed(world: &World, collision: &mut CollisionWorld<Entity>) {
    let ended = collision.passing_pairs().filter(|pair| pair.iter().any(|&it| !world.is_alive(it)));
    for [a, b] in ended.collect::<Vec<_>>() {
        collision.set_passing(a, b, false);
    }
}
