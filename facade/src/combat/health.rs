//! The events of health, and the clocks of stats.

use playhouse_components::{Entity, Result, World};
use playhouse_kernel::Failures;
use playhouse_stats::{Health, HealthChange, Mana, MoveSpeed};

use crate::objects::each;

/// Emitted at an object that has lost health to a hit.
///
/// Damage over time and regeneration go on every frame, so only [`HealthChange`] tells of them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hurt {
    /// What it really lost.
    pub amount: f32,
    /// Who dealt the hit, if that is known and they still exist.
    pub by: Option<Entity>,
}

/// Emitted at an object that has been healed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Healed {
    /// What it really gained.
    pub amount: f32,
}

/// Emitted at an object whose health has reached zero, once for each life. The object stays until
/// the game destroys it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Died {
    /// Who dealt the last hit, if that is known and they still exist.
    pub by: Option<Entity>,
}

/// Emitted at a dead object that has been healed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Revived;

pub(super) fn is_dead(world: &World, object: Entity) -> bool {
    world.try_get::<Health>(object).is_some_and(Health::is_dead)
}

/// Changes that have been taken from a health, and have yet to be emitted.
pub(super) struct PendingChange {
    object: Entity,
    change: HealthChange,
    by: Option<Entity>,
    ends_alive: bool,
}

impl PendingChange {
    pub fn take(world: &mut World, object: Entity, by: Option<Entity>) -> Option<Self> {
        let health = world.try_get_mut::<Health>(object)?;
        Some(Self { object, change: health.take_changes()?, by, ends_alive: health.is_alive() })
    }

    /// An object that ends alive hears of its losses first, and a dead one of its gains, so that
    /// the last of `Died` and `Revived` is the one that holds.
    pub fn emit(self, world: &mut World) -> Result {
        let Self { object, change, by, ends_alive } = self;
        let mut failures = Failures::default();
        failures.note(world.emit_at(object, change));
        for losses in [ends_alive, !ends_alive] {
            if losses && change.hurt > 0.0 {
                failures.note(world.emit_at(object, Hurt { amount: change.hurt, by }));
            }
            if losses && change.died {
                failures.note(world.emit_at(object, Died { by }));
            }
            if !losses && change.healed > 0.0 {
                failures.note(world.emit_at(object, Healed { amount: change.healed }));
            }
            if !losses && change.revived {
                failures.note(world.emit_at(object, Revived));
            }
        }
        failures.finish()
    }
}

/// Emits what has happened to the object's health since it was last asked.
pub(super) fn announce(world: &mut World, object: Entity) -> Result {
    PendingChange::take(world, object, None).map_or(Ok(()), |change| change.emit(world))
}

/// Emits the changes that were made to any health directly.
pub(super) fn announce_all(world: &mut World) -> Result {
    let all = world.query_ref::<(Entity, &Health)>().into_iter();
    let changed: Vec<_> =
        all.filter(|(_, health)| health.has_changes()).map(|(it, _)| it).collect();
    let mut failures = Failures::default();
    changed.into_iter().for_each(|object| failures.note(announce(world, object)));
    failures.finish()
}

pub(super) fn run_clocks(world: &mut World, dt: f32) -> Result {
    let mut failures = Failures::default();
    macro_rules! clocks {
        ($($stat:ty),+) => {$(
            failures.note(each::<$stat>(world, |world, object| {
                Ok(world.get_mut::<$stat>(object)?.update(dt).map(drop)?)
            }));
        )+};
    }
    clocks!(Health, Mana, MoveSpeed);
    failures.finish()
}
