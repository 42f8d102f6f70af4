//! Hit points, explosions and leaks.

use playhouse_math::Vec3;

use super::blueprint::{body_aim, find, part_aim};
use super::{Interactables, Key};
use crate::error::{Result, within};
use crate::*;

impl Interactables {
    /// Chooses who keeps track of damage. The default is the simulation.
    pub fn set_damage_mode(&mut self, mode: DamageMode) {
        self.settings.damage_mode = mode;
    }

    /// The hit points that a target has left. `None` under [`DamageMode::Host`].
    pub fn hp(&self, object: impl ObjectKey, target: &str) -> Result<Option<f32>> {
        let handle = self.object(object)?.handle;
        if self.settings.damage_mode == DamageMode::Host {
            return Ok(None);
        }
        let key = self.key::<DamageSpec>((handle, target))?;
        Ok(Some(self.state(key).damage[key.index()]))
    }

    /// Takes hit points from one of an object's damage targets. A tank leaks from the first hit
    /// on, and a gas source that is destroyed with gas in it explodes.
    ///
    /// # Errors
    /// There is no such target, or `amount` is negative or not finite.
    pub fn damage(&mut self, object: impl ObjectKey, target: &str, amount: f32) -> Result {
        self.damage_with(object, target, amount, None, &mut ())
    }

    /// [`damage`](Self::damage), with a host to take the hit under [`DamageMode::Host`]. There the
    /// target may also be any part or `self`, and `material` overrides its own in choosing the
    /// [`HitStyle`].
    pub fn damage_with(
        &mut self,
        object: impl ObjectKey,
        target: &str,
        amount: f32,
        material: Option<DamageMaterial>,
        host: &mut (impl Host + ?Sized),
    ) -> Result {
        let object = self.object(object)?;
        let what =
            || format!("the damage to \"{}:{}\"", object.id.escape_debug(), target.escape_debug());
        within(amount.into(), 0.0, 1e30, what)?;
        let key = self.key::<DamageSpec>((object.handle, target));
        if self.settings.damage_mode == DamageMode::HitPoints {
            self.wear(key?, amount);
            return Ok(());
        }
        let part = find::<PartSpec>(object.spec(), target);
        let own = match key {
            Err(error) if part.is_none() && target != "self" => return Err(error),
            key => key.ok().map(|key| self.spec::<DamageSpec>(key).kind),
        };
        let style = match material.or(own) {
            Some(DamageMaterial::Gas) => HitStyle::Explosive,
            Some(DamageMaterial::Fabric) => HitStyle::Slash,
            _ => HitStyle::Blunt,
        };
        let tags = part.map_or(&object.spec().destruction, |part| &part.destruction).as_ref();
        let pos = target_position(object, target);
        host.hit_part(&PartHit { object: &object.id, target, style, energy: amount, pos, tags });
        Ok(())
    }

    /// Where one of an object's damage targets is in the world.
    pub fn damage_position(&self, object: impl ObjectKey, target: &str) -> Result<Vec3> {
        let object = self.object(object)?;
        self.key::<DamageSpec>((object.handle, target))?;
        Ok(target_position(object, target))
    }

    /// The objects with damage targets that a blast of `radius` metres around `center` may reach, in
    /// the order of adding. Every one with a target or a solid box that near is among them.
    pub fn damageable_near(
        &self,
        center: Vec3,
        radius: f32,
    ) -> impl Iterator<Item = &PlacedObject> {
        let reach = radius + 1e-3 + 1e-5 * (radius + center.amax());
        let classes = self.index.damageable.iter();
        let mut keys: Vec<_> = classes
            .flat_map(|(&class, origins)| origins.near(center, reach + class as f32))
            .collect();
        keys.sort_unstable();
        keys.into_iter().map(|key| &self.objects[key])
    }

    /// Whether the game's projectiles and blasts should damage an object: its spec's
    /// `vulnerable`, or else whether a version 2 pack placed it.
    pub fn is_vulnerable(&self, object: impl ObjectKey) -> Result<bool> {
        let object = self.object(object)?;
        Ok(object.spec().vulnerable.unwrap_or_else(|| self.is_from_version_2(object)))
    }

    /// Gives a target back all its hit points, which stops its leak.
    pub fn repair(&mut self, object: impl ObjectKey, target: &str) -> Result {
        let key = self.key::<DamageSpec>((self.object(object)?.handle, target))?;
        self.set_hp(key, self.spec::<DamageSpec>(key).hp);
        Ok(())
    }

    /// Returns whether that is a change.
    fn set_hp(&mut self, key: Key, hp: f32) -> bool {
        if self.state(key).damage[key.index()] == hp {
            return false;
        }
        self.edit(key).damage[key.index()] = hp;
        let (object, target) = self.ids::<DamageSpec>(key);
        self.events.push(InteractEvent::Damage { object, target, hp, destroyed: hp == 0.0 });
        self.holed_tank(key).into_iter().for_each(|tank| self.index_tank(tank, true));
        true
    }

    fn wear(&mut self, key: Key, amount: f32) {
        let was = self.state(key).damage[key.index()];
        let hp = (was - amount).max(0.0);
        if !self.set_hp(key, hp) {
            return;
        }
        let (object, target) = self.ids::<DamageSpec>(key);
        let pos = target_position(&self.objects[key], &target);
        if self.holed_tank(key).is_some() && was == self.spec::<DamageSpec>(key).hp {
            self.events.push(InteractEvent::Leak { object: object.clone(), target, pos });
        }
        if let Some(fuel) = self.holed_gas(key).filter(|&fuel| hp == 0.0 && self.fuel(fuel) > 0.0) {
            let level = std::mem::take(&mut self.edit(fuel).fuels[fuel.index()]);
            self.shared.usage.fuel_exploded += level;
            let radius = (2.0 + level / 5.0) as f32;
            self.events.push(InteractEvent::Explosion { object, pos, radius });
            self.settle_burners();
        }
    }

    /// The tank that a damage target is, or stands for as an object of water.
    pub(crate) fn holed_tank(&self, key: Key) -> Option<Key> {
        let spec = self.spec::<DamageSpec>(key);
        let whole = spec.target == "self" && spec.kind == DamageMaterial::Water;
        let mut tanks = self.objects[key].each::<TankSpec>();
        tanks.find(|(_, tank)| whole || tank.id == spec.target).map(|(key, _)| key)
    }

    pub(crate) fn holed_gas(&self, key: Key) -> Option<Key> {
        let spec = self.spec::<DamageSpec>(key);
        let whole = spec.target == "self" && spec.kind == DamageMaterial::Gas;
        let mut gas = self.objects[key].each::<FuelSpec>().filter(|(_, f)| f.kind == FuelKind::Gas);
        gas.find(|(_, fuel)| whole || fuel.id == spec.target).map(|(key, _)| key)
    }

    /// The litres a second that a tank loses while it has any.
    pub(crate) fn leak_rate(&self, tank: Key) -> f64 {
        let object = &self.objects[tank];
        let targets = object.each::<DamageSpec>().zip(&object.state.damage);
        let holes = targets
            .filter(|((key, spec), hp)| **hp < spec.hp && self.holed_tank(*key) == Some(tank));
        holes.fold(0.0, |rate, ((_, spec), &hp)| {
            rate + 0.5 + 2.5 * (1.0 - f64::from(hp) / f64::from(spec.hp))
        })
    }
}

fn target_position(object: &PlacedObject, target: &str) -> Vec3 {
    let spec = object.spec();
    match find::<PartSpec>(spec, target) {
        Some(part) => object.locate(part_aim(spec, part), &Some(part.id.clone())),
        None => object.placement.to_world(body_aim(spec)),
    }
}
