//! Holding, swapping, reloading and firing weapons.

use std::collections::BTreeSet;

use playhouse_components::{Entity, Ref, Result, World};
use playhouse_kernel::Failures;
use playhouse_math::{Transform, UP, Vec3, look_rotation, vec3};
use playhouse_stats::{Intent, Loadout, Mana, Misfire, Projectile, Volley, Weapon, WeaponTrigger};
use serde::{Deserialize, Serialize};

use super::attacker::{Attacker, announce_launch};
use super::choice::{CombatSystem, is_on};
use super::health::is_dead;
use super::hitscan::trace;
use super::projectiles::{self, LONGEST_STEP};
use super::sweep::sweep;
use crate::objects::travel::lineage;
use crate::objects::{each, travel};
use crate::{Component, GameExt};

/// The weapons that an object holds. Each is an object with a [`Weapon`], and its place empties when
/// it is destroyed.
///
/// An object with one weapon for life needs none of this: give it the `Weapon` itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Component, Serialize, Deserialize)]
#[component(save, name = "playhouse.Equipped")]
#[serde(default)]
#[non_exhaustive]
pub struct Equipped {
    /// The weapon in hand, which fires.
    pub primary: Ref,
    /// The holstered weapon, which goes on reloading.
    pub secondary: Ref,
}

impl Equipped {
    /// One weapon, in hand.
    pub fn new(primary: Entity) -> Self {
        Self { primary: Ref::to(primary), secondary: Ref::EMPTY }
    }

    /// Adds a holstered weapon.
    #[must_use]
    pub fn with_secondary(self, secondary: Entity) -> Self {
        Self { secondary: Ref::to(secondary), ..self }
    }

    /// Draws the secondary and holsters the primary. With no secondary it does nothing, and
    /// returns `false`.
    pub fn swap(&mut self) -> bool {
        self.rearrange(Loadout::swap)
    }

    /// Takes a weapon in hand. The one that was there is holstered if there is room, and otherwise
    /// returned, to be dropped.
    pub fn equip(&mut self, weapon: Entity) -> Option<Entity> {
        if self.secondary.get() == Some(weapon) {
            self.swap();
        }
        if self.primary.get() == Some(weapon) {
            return None;
        }
        self.rearrange(|loadout| loadout.equip(weapon))
    }

    fn rearrange<T>(&mut self, change: impl FnOnce(&mut Loadout<Entity>) -> T) -> T {
        let mut loadout = Loadout::default();
        (loadout.primary, loadout.secondary) = (self.primary.get(), self.secondary.get());
        let result = change(&mut loadout);
        *self = Self { primary: loadout.primary.into(), secondary: loadout.secondary.into() };
        result
    }
}

/// Emitted at the holder of a weapon, about the one in hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WeaponEvent {
    /// It fired one shot, of any number of pellets.
    Fired,
    /// The trigger was held for this frame, and it fired nothing.
    Misfired(Misfire),
    /// It began to reload.
    ReloadStarted,
    /// Its magazine is full again.
    Reloaded,
    /// It has just been drawn in place of the other.
    Swapped,
}

/// The object whose [`Weapon`] the holder fires.
pub(super) fn in_hand(world: &World, holder: Entity) -> Option<Entity> {
    let weapon = world.try_get::<Equipped>(holder).map_or(Some(holder), |own| own.primary.get());
    weapon.filter(|&weapon| world.has::<Weapon>(weapon))
}

pub(super) fn update(world: &mut World, dt: f32) -> Result {
    let (dt, mut updated, mut failures) =
        (dt.min(LONGEST_STEP), BTreeSet::new(), Failures::default());
    failures.note(each::<Intent>(world, |world, holder| {
        update_holder(world, holder, dt, &mut updated)
    }));
    failures.note(each::<Weapon>(world, |world, weapon| {
        if !updated.contains(&weapon) {
            world.get_mut::<Weapon>(weapon)?.update(dt, WeaponTrigger::Released, None)?;
        }
        Ok(())
    }));
    failures.finish()
}

fn update_holder(
    world: &mut World,
    holder: Entity,
    dt: f32,
    updated: &mut BTreeSet<Entity>,
) -> Result {
    let stored = world.get_mut::<Intent>(holder)?;
    let intent = *stored;
    (stored.swap, stored.reload) = (false, false);
    if is_dead(world, holder) {
        return Ok(());
    }
    if intent.swap && world.has::<Equipped>(holder) && world.modify(holder, Equipped::swap)? {
        world.emit_at(holder, WeaponEvent::Swapped)?;
    }
    let usable =
        |&weapon: &Entity| world.is_active(weapon) && world.is_component_enabled::<Weapon>(weapon);
    let Some(weapon) = in_hand(world, holder).filter(usable).filter(|&it| updated.insert(it))
    else {
        return Ok(());
    };
    intent.validate()?;

    let mut mana = world.try_get::<Mana>(holder).filter(|_| intent.shoot).cloned();
    let gun = world.get_mut::<Weapon>(weapon)?;
    let reload_asked = intent.reload && gun.reload();
    let volley = gun.update(dt, intent.trigger(), mana.as_mut())?;
    if let Some(mana) = mana {
        *world.get_mut(holder)? = mana;
    }
    let mut failures = Failures::default();
    if !volley.shots.is_empty() {
        failures.note(launch(world, holder, weapon, &intent, &volley));
    }
    let events = (reload_asked.then_some(WeaponEvent::ReloadStarted).into_iter())
        .chain(volley.reload_finished.then_some(WeaponEvent::Reloaded))
        .chain(volley.shots.iter().map(|_| WeaponEvent::Fired))
        .chain(volley.reload_started.then_some(WeaponEvent::ReloadStarted))
        .chain(volley.misfire.map(WeaponEvent::Misfired));
    events.for_each(|event| failures.note(world.emit_at(holder, event)));
    failures.finish()
}

/// Where shots start: at a weapon that is a part of its holder, unless it pokes into something.
fn muzzle(world: &World, attacker: &Attacker, holder: Entity, weapon: Entity) -> Result<Vec3> {
    let center = travel::position(world, holder)?;
    if !lineage(world, weapon).any(|part| part == holder) {
        return Ok(center);
    }
    let tip = travel::position(world, weapon)?;
    let shoulder = vec3(center.x, tip.y, center.z);
    let blocked = sweep(world, attacker, None, &[], (shoulder, tip), 0.0);
    Ok(blocked.map_or(tip, |hit| shoulder.lerp(&hit.point, 0.9)))
}

fn launch(
    world: &mut World,
    holder: Entity,
    weapon: Entity,
    intent: &Intent,
    volley: &Volley,
) -> Result {
    let aim = intent.aim_direction().unwrap_or(world.world_transform(holder)?.forward());
    let mut rng = world.rng().clone();
    let gun = world.get::<Weapon>(weapon)?;
    let shots = gun.launch(&volley.shots, aim, &mut rng)?;
    let attacker = Attacker { weapon: gun.name().to_owned(), ..Attacker::of(world, holder) };
    *world.rng() = rng;
    let start = Transform::at(muzzle(world, &attacker, holder, weapon)?);

    let mut failures = Failures::default();
    for shot in shots {
        let is_hitscan = shot.spec().hitscan.is_some();
        if is_hitscan && is_on(world, CombatSystem::Projectiles) {
            failures.note(trace(world, &attacker, shot, start.position, None));
            continue;
        }
        let heading = if is_hitscan { shot.direction() } else { shot.velocity() };
        let place = start.with_rotation(look_rotation(heading, UP));
        let projectile = world.spawn((shot, place, attacker.components()))?.id();
        failures.note(announce_launch(world, projectile, &attacker));
        if is_on(world, CombatSystem::Projectiles) && world.has::<Projectile>(projectile) {
            // It flies for the part of this frame that came after its shot.
            failures.note(projectiles::fly(world, projectile, 0.0));
        }
    }
    failures.finish()
}
