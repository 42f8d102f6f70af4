//! The events of health, and the clocks of stats.

use playhouse_components::{Component, Entity, Result, World};
use playhouse_kernel::Failures;
use playhouse_stats::{Health, HealthChange, Mana, MoveSpeed};

use super::recent::changed;
use crate::GameExt;
use crate::objects::{each, each_of};

/// A stat that this many seconds would not change has no clock running, in any shorter frame.
const LONG_FRAME: f32 = 1.0;
/// A stat is asked once in this many frames whether its clocks have stopped.
const FRAMES_BETWEEN_TRIALS: u64 = 16;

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
    let changed = changed::<Health, PendingChange>(world, |_, health| health.has_changes());
    let mut failures = Failures::default();
    changed.into_iter().for_each(|object| failures.note(announce(world, object)));
    failures.finish()
}

pub(super) fn run_clocks(world: &mut World, dt: f32) -> Result {
    let mut failures = Failures::default();
    failures.note(run_clocks_of(world, dt, |it: &mut Health, dt| Ok(it.update(dt).map(drop)?)));
    failures.note(run_clocks_of(world, dt, |it: &mut Mana, dt| Ok(it.update(dt).map(drop)?)));
    failures
        .note(run_clocks_of(world, dt, |it: &mut MoveSpeed, dt| Ok(it.update(dt).map(drop)?)));
    failures.finish()
}

/// An update counts as a change, so a stat is updated in every frame until it is left out of one.
fn run_clocks_of<T: Component + Clone + PartialEq>(
    world: &mut World,
    dt: f32,
    update: fn(&mut T, f32) -> Result,
) -> Result {
    struct Clocks;

    let work = |world: &mut World, object| update(world.get_mut::<T>(object)?, dt);
    // The end of the game's pause is no change to a stat, so those from before it are left unread.
    if dt > LONG_FRAME || world.is_game_paused() {
        return each::<T>(world, work);
    }
    let turn = world.time().frame() % FRAMES_BETWEEN_TRIALS;
    let has_stopped = |stat: &T| {
        let mut later = stat.clone();
        update(&mut later, LONG_FRAME).is_ok() && later == *stat
    };
    let mut objects = changed::<T, Clocks>(world, |object, stat| {
        u64::from(object.index()) % FRAMES_BETWEEN_TRIALS != turn || !has_stopped(stat)
    });
    objects.retain(|&it| world.is_active(it) && world.is_component_enabled::<T>(it));
    each_of::<T>(world, objects, work)
}
