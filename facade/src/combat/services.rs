//! What a game calls to hurt, heal and arm its objects.

use playhouse_components::{Actor, Context, Entity, Result, World};
use playhouse_kernel::InWorld;
use playhouse_stats::{Health, HealthChange, HitEffect, Impact, StatError, Weapon};

use super::attacker::Attacker;
use super::battlefield::run_effects;
use super::firing::{self, Equipped};
use super::health;

/// Combat on a [`World`]. These calls emit their events at once.
///
/// ```
/// use playhouse::prelude::*;
///
/// let mut engine = Engine::builder().level("cave", |_| Ok(())).headless()?;
/// let world = engine.world_mut();
/// world.on_tag("bat", |me, _: &Died| me.destroy());
/// let bat = world.spawn((Health::new(3.0), "bat"))?.id();
///
/// assert_eq!(world.hurt(bat, 5.0)?.hurt, 3.0);
/// assert!(!world.is_alive(bat));
/// # Ok::<(), Error>(())
/// ```
pub trait CombatExt: InWorld {
    /// Deals a hit to the object's [`Health`], and says what it did.
    ///
    /// # Errors
    /// If the object has no health, the amount is negative or not finite, or a handler fails.
    fn hurt(&mut self, object: Entity, amount: f32) -> Result<HealthChange>;

    /// Heals the object's [`Health`], and says what it did. Healing the dead revives them.
    ///
    /// # Errors
    /// As [`hurt`](Self::hurt).
    fn heal(&mut self, object: Entity, amount: f32) -> Result<HealthChange>;

    /// Runs effects as a projectile's hit does: for a bite, a trap or a barrel that blows up.
    ///
    /// `by` is credited with them, and their areas pass by its [`Team`](crate::Team). The
    /// impact's own target is hit whatever its team.
    ///
    /// # Errors
    /// If the impact or an effect has a bad number, or a handler fails.
    fn strike(
        &mut self,
        impact: Impact<Entity>,
        effects: &[HitEffect],
        by: Option<Entity>,
    ) -> Result;

    /// Puts an object with a [`Weapon`] in the holder's hand, as [`Equipped::equip`] does, and
    /// returns the one to drop, if both places were taken.
    ///
    /// # Errors
    /// If the holder is gone, or `weapon` has no `Weapon`.
    fn equip(&mut self, holder: Entity, weapon: Entity) -> Result<Option<Entity>>;

    /// The weapon that the holder fires: its [`Equipped`] primary, or else its own [`Weapon`].
    fn weapon(&self, holder: Entity) -> Option<&Weapon>;
}

fn change_health(
    world: &mut World,
    object: Entity,
    verb: &str,
    change: impl FnOnce(&mut Health) -> Result<HealthChange, StatError>,
) -> Result<HealthChange> {
    let changed = world.get_mut::<Health>(object).and_then(|health| Ok(change(health)?));
    let changed = changed.with_context(|| format!("cannot {verb} {}", world.describe(object)))?;
    health::announce(world, object)?;
    Ok(changed)
}

impl CombatExt for World {
    fn hurt(&mut self, object: Entity, amount: f32) -> Result<HealthChange> {
        change_health(self, object, "hurt", |health| health.hurt(amount))
    }

    fn heal(&mut self, object: Entity, amount: f32) -> Result<HealthChange> {
        change_health(self, object, "heal", |health| health.heal(amount))
    }

    fn strike(
        &mut self,
        impact: Impact<Entity>,
        effects: &[HitEffect],
        by: Option<Entity>,
    ) -> Result {
        let attacker = by.map(|by| Attacker::of(self, by)).unwrap_or_default();
        run_effects(self, &attacker, None, |field| impact.apply(effects, field))
    }

    fn equip(&mut self, holder: Entity, weapon: Entity) -> Result<Option<Entity>> {
        self.get::<Weapon>(weapon)
            .with_context(|| format!("cannot arm {}", self.describe(holder)))?;
        if !self.has::<Equipped>(holder) {
            self.insert(holder, Equipped::default())?;
        }
        self.modify(holder, |own: &mut Equipped| own.equip(weapon))
    }

    fn weapon(&self, holder: Entity) -> Option<&Weapon> {
        self.try_get(firing::in_hand(self, holder)?)
    }
}

/// [`CombatExt`] for an [`Actor`] itself.
pub trait ActorCombatExt: InWorld {
    /// As [`CombatExt::hurt`].
    ///
    /// # Errors
    /// As that.
    fn hurt(&mut self, amount: f32) -> Result<HealthChange>;

    /// As [`CombatExt::heal`].
    ///
    /// # Errors
    /// As that.
    fn heal(&mut self, amount: f32) -> Result<HealthChange>;

    /// Runs effects on `target` as a blow from this object, which pushes away from it.
    ///
    /// # Errors
    /// If either is gone, or as [`CombatExt::strike`].
    fn strike(&mut self, target: Entity, effects: &[HitEffect]) -> Result;

    /// As [`CombatExt::equip`].
    ///
    /// # Errors
    /// As that.
    fn equip(&mut self, weapon: Entity) -> Result<Option<Entity>>;

    /// As [`CombatExt::weapon`].
    fn weapon(&self) -> Option<&Weapon>;
}

impl ActorCombatExt for Actor<'_> {
    fn hurt(&mut self, amount: f32) -> Result<HealthChange> {
        let me = self.id();
        self.world_mut().hurt(me, amount)
    }

    fn heal(&mut self, amount: f32) -> Result<HealthChange> {
        let me = self.id();
        self.world_mut().heal(me, amount)
    }

    fn strike(&mut self, target: Entity, effects: &[HitEffect]) -> Result {
        let (me, point) = (self.id(), self.world().world_transform(target)?.position);
        let impact = Impact::new(point, point - self.world_transform()?.position, Some(target));
        self.world_mut().strike(impact, effects, Some(me))
    }

    fn equip(&mut self, weapon: Entity) -> Result<Option<Entity>> {
        let me = self.id();
        self.world_mut().equip(me, weapon)
    }

    fn weapon(&self) -> Option<&Weapon> {
        self.world().weapon(self.id())
    }
}
