//! Running a hit's effects on the game's objects.

use super::{AreaEffect, CustomEffect, EffectZone, HitEffect, validate_effects};
use crate::{Health, Knockback, MoveSpeed, StatError, check};
use playhouse_math::Vec3;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

/// The game's objects, as hit effects see them. Implement it over whatever holds yours.
///
/// Only [`health`](Self::health) is required. An effect whose method is left out does nothing,
/// and logs one warning that names the method. To ignore an effect on purpose, write its method
/// with an empty body.
pub trait Battlefield {
    /// How the game names an object.
    type Id: Copy;
    /// The error of the game's own effects: [`StatError`] if they have none.
    type Error: From<StatError>;

    /// The object's health, if it has one.
    fn health(&mut self, target: Self::Id) -> Option<&mut Health>;

    /// The object's move speed, if it has one.
    fn move_speed(&mut self, _target: Self::Id) -> Option<&mut MoveSpeed> {
        warn_of_missing_method::<Self>("move_speed", "a slow");
        None
    }

    /// Whether the object has a [`Knockback`] now. If so it is not given another.
    fn is_knocked_back(&self, _target: Self::Id) -> bool {
        false
    }

    /// Gives the object a knockback, if it is the kind that can be moved.
    fn knock_back(&mut self, _target: Self::Id, _knockback: Knockback) -> Result<(), Self::Error> {
        warn_of_missing_method::<Self>("knock_back", "a knockback");
        Ok(())
    }

    /// The objects that an area of this radius reaches, each once, with their positions. Leave out
    /// allies or whatever is behind a wall here, and keep the order the same from run to run.
    fn within(&mut self, _center: Vec3, _radius: f32) -> Vec<(Self::Id, Vec3)> {
        warn_of_missing_method::<Self>("within", "an area effect");
        Vec::new()
    }

    /// Keeps a lingering area, to [`update`](EffectZone::update) it until it is finished.
    fn leave_zone(&mut self, _center: Vec3, _zone: EffectZone) -> Result<(), Self::Error> {
        warn_of_missing_method::<Self>("leave_zone", "an area effect with a duration");
        Ok(())
    }

    /// Runs one of the game's own effects. It is called with or without a target.
    fn custom(
        &mut self,
        _effect: &CustomEffect,
        _impact: &Impact<Self::Id>,
    ) -> Result<(), Self::Error> {
        warn_of_missing_method::<Self>("custom", "a custom effect");
        Ok(())
    }

    /// Called as an area goes off, before its effects: the place for a flash and a bang.
    fn blast(&mut self, _center: Vec3, _area: &AreaEffect) -> Result<(), Self::Error> {
        Ok(())
    }
}

/// Warns once for each type and method: through `log`, or on standard error if there is no logger.
fn warn_of_missing_method<B: ?Sized>(method: &'static str, effect: &str) {
    static WARNED: Mutex<BTreeSet<(&str, &str)>> = Mutex::new(BTreeSet::new());
    let field = std::any::type_name::<B>();
    if !WARNED.lock().unwrap_or_else(PoisonError::into_inner).insert((field, method)) {
        return;
    }
    let message = format!(
        "{effect} does nothing, because `impl Battlefield for {field}` has no `{method}`; add that method"
    );
    if log::max_level() == log::LevelFilter::Off {
        eprintln!("warning: {message}");
    } else {
        log::warn!("{message}");
    }
}

/// Where something hit, and what. `Id` is how the game names an object.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Impact<Id> {
    /// The point of impact. Within an area, the position of the target.
    pub point: Vec3,
    /// The way the blow travels, of any length. Within an area, outwards from its centre.
    pub direction: Vec3,
    /// What was hit: `None` for a wall, or for a projectile at the end of its range.
    pub target: Option<Id>,
    /// From 0 to 1. It scales damage, damage over time, knockback and slows, and is less than 1
    /// towards the edge of an area with falloff. An area always goes off at full strength.
    pub strength: f32,
}

impl<Id: Copy> Impact<Id> {
    /// A blow at full strength.
    pub fn new(point: Vec3, direction: Vec3, target: Option<Id>) -> Self {
        Self { point, direction, target, strength: 1.0 }
    }

    /// Runs every effect in order. Those that need a target, or something that the target lacks,
    /// are skipped.
    ///
    /// The impact and all the effects are checked before any runs. An error from the game's side, or
    /// from a target that refuses an effect, stops the list where it is.
    pub fn apply<B>(&self, effects: &[HitEffect], field: &mut B) -> Result<(), B::Error>
    where
        B: Battlefield<Id = Id> + ?Sized,
    {
        self.validate()?;
        validate_effects(effects)?;
        effects.iter().try_for_each(|effect| self.run(effect, field))
    }

    fn validate(&self) -> Result<(), StatError> {
        check::vector("a part of the impact's point", self.point)?;
        check::vector("a part of the impact's direction", self.direction)?;
        check::between("the impact's strength", self.strength, 0.0, 1.0)
    }

    fn run<B>(&self, effect: &HitEffect, field: &mut B) -> Result<(), B::Error>
    where
        B: Battlefield<Id = Id> + ?Sized,
    {
        match (effect, self.target) {
            (HitEffect::Custom(custom), _) => field.custom(custom, self)?,
            (HitEffect::Area(area), _) => go_off(area, self.point, field)?,
            (_, None) => {}
            (HitEffect::Damage(amount), Some(target)) => {
                if let Some(health) = field.health(target) {
                    health.hurt(amount * self.strength)?;
                }
            }
            (HitEffect::DamageOverTime(affliction), Some(target)) => {
                if let Some(health) = field.health(target) {
                    health.afflict(affliction.scaled(self.strength))?;
                }
            }
            (HitEffect::Slow(slow), Some(target)) => {
                if let Some(speed) = field.move_speed(target) {
                    speed.add_modifier(slow.modifier(self.strength))?;
                }
            }
            (HitEffect::Knockback(knockback), Some(target)) => {
                if !field.is_knocked_back(target)
                    && let Some(shove) = knockback.shove(self.direction, self.strength)
                {
                    field.knock_back(target, shove)?;
                }
            }
        }
        Ok(())
    }
}

fn go_off<B>(area: &AreaEffect, center: Vec3, field: &mut B) -> Result<(), B::Error>
where
    B: Battlefield + ?Sized,
{
    if area.lingers() {
        field.leave_zone(center, EffectZone::new(area.clone()))
    } else {
        pulse(area, center, field)
    }
}

/// Runs each of a checked area's effects on all of its targets before the next effect.
pub(super) fn pulse<B>(area: &AreaEffect, center: Vec3, field: &mut B) -> Result<(), B::Error>
where
    B: Battlefield + ?Sized,
{
    field.blast(center, area)?;
    let targets = field.within(center, area.radius);
    for &(_, position) in &targets {
        check::vector("a part of a target's position", position)?;
    }
    for effect in &area.effects {
        if let HitEffect::Area(inner) = effect {
            go_off(inner, center, field)?;
            continue;
        }
        for &(target, point) in &targets {
            let direction = point - center;
            let strength = area.strength_at(direction.norm());
            Impact { point, direction, target: Some(target), strength }.run(effect, field)?;
        }
    }
    Ok(())
}
