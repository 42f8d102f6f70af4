//! The world, as hit effects see it.

use std::collections::BTreeSet;

use playhouse_collision::{ColliderShape, CollisionFilter};
use playhouse_components::{Entity, Error, Result, World};
use playhouse_kernel::Failures;
use playhouse_math::__sort::CompactSort;
use playhouse_math::{Transform, Vec3};
use playhouse_stats::{
    AreaEffect, Battlefield, CustomEffect, EffectZone, Health, HitEffect, Impact, Knockback,
    MoveSpeed,
};

use super::attacker::{Attacker, announce_launch};
use super::health::PendingChange;
use crate::CollisionExt;
use crate::objects::nearby::{Nearby, Spot, origin};
use crate::objects::travel::{self, lineage};
use crate::objects::with_cache;

/// Emitted on the world when an area goes off: the place for a flash and a bang.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Blast {
    /// Its middle.
    pub center: Vec3,
    /// Its radius in metres.
    pub radius: f32,
    /// The object with an [`EffectZone`], if this is one of its pulses.
    pub zone: Option<Entity>,
    /// Who set it off.
    pub by: Option<Entity>,
    /// The sum of its plain damage effects at the centre, for things that take damage without a
    /// `Health`.
    pub damage: f32,
    /// The share of that which is lost at the edge, from 0 to 1.
    pub falloff: f32,
}

/// The sum of the damage effects in a list, without those inside its areas.
pub(super) fn plain_damage(effects: &[HitEffect]) -> f32 {
    effects.iter().fold(0.0, |sum, effect| match effect {
        HitEffect::Damage(amount) => sum + amount,
        _ => sum,
    })
}

/// One of the game's own effects, emitted at its target, or on the world if it has none.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CustomHit {
    /// Its name and settings.
    pub effect: CustomEffect,
    /// Where it hit, what, and how hard.
    pub impact: Impact<Entity>,
    /// Who dealt it.
    pub by: Option<Entity>,
}

/// What takes a hit on this collider: the nearest object at or above it that hits can act on.
pub(super) fn victim(world: &World, collider: Entity) -> Option<Entity> {
    lineage(world, collider).find(|&it| world.has::<Health>(it) || can_be_pushed(world, it))
}

fn can_be_pushed(world: &World, object: Entity) -> bool {
    world.has::<MoveSpeed>(object) || travel::walks(world, object)
}

/// The objects with a `Health` that are within about `radius` of `center`, in any order.
fn living_around(world: &mut World, center: Vec3, radius: f32) -> Vec<Entity> {
    with_cache(world, |world, living: &mut Nearby<Health, 4>| {
        living.catch_up(world, |_, _, matrix| Some(Spot::at(origin(matrix))));
        living.around(center, radius)
    })
}

/// The world during one attacker's hit.
pub(super) struct WorldBattlefield<'w> {
    world: &'w mut World,
    attacker: &'w Attacker,
    zone: Option<Entity>,
    /// The objects whose health the effects have reached.
    reached: Vec<Entity>,
    /// The same objects as a set, so that each is listed once.
    known: BTreeSet<Entity>,
    /// Changes that their health had before this hit, which must not be credited to the attacker.
    earlier: Vec<PendingChange>,
    failures: Failures,
}

/// Runs effects for an attacker, then emits what they did to anyone's health.
pub(super) fn run_effects(
    world: &mut World,
    attacker: &Attacker,
    zone: Option<Entity>,
    effects: impl FnOnce(&mut WorldBattlefield<'_>) -> Result,
) -> Result {
    let (reached, known, earlier, failures) = Default::default();
    let mut field = WorldBattlefield { world, attacker, zone, reached, known, earlier, failures };
    let outcome = effects(&mut field);
    let WorldBattlefield { world, reached, earlier: mut changes, mut failures, .. } = field;
    failures.note(outcome);
    changes.extend(
        reached
            .into_iter()
            .filter_map(|object| PendingChange::take(world, object, attacker.object)),
    );
    changes.into_iter().for_each(|change| failures.note(change.emit(world)));
    failures.finish()
}

impl Battlefield for WorldBattlefield<'_> {
    type Id = Entity;
    type Error = Error;

    fn health(&mut self, target: Entity) -> Option<&mut Health> {
        if self.known.insert(target) {
            self.reached.push(target);
            self.earlier.extend(PendingChange::take(self.world, target, None));
        }
        self.world.try_get_mut(target)
    }

    fn move_speed(&mut self, target: Entity) -> Option<&mut MoveSpeed> {
        self.world.try_get_mut(target)
    }

    fn is_knocked_back(&self, target: Entity) -> bool {
        self.world.has::<Knockback>(target)
    }

    fn knock_back(&mut self, target: Entity, knockback: Knockback) -> Result {
        let movable = self.world.is_alive(target) && can_be_pushed(self.world, target);
        if movable { self.world.insert(target, knockback) } else { Ok(()) }
    }

    fn within(&mut self, center: Vec3, radius: f32) -> Vec<(Entity, Vec3)> {
        let ball = ColliderShape::sphere(radius);
        let touched = self.world.overlap_shape(&ball, center, &CollisionFilter::new());
        let living = living_around(self.world, center, radius).into_iter();
        let world = &*self.world;
        let place = |object| travel::position(world, object).ok();
        let mut found: Vec<_> = living
            .filter(|&it| {
                world.is_enabled(it) && place(it).is_some_and(|at| (at - center).norm() <= radius)
            })
            .chain(touched.iter().filter_map(|it| victim(world, it.collider)))
            .filter(|&it| !self.attacker.spares(world, it))
            .collect();
        found.compact_sort_by_key(|&it| world.order(it));
        found.dedup();
        found.into_iter().filter_map(|it| Some((it, place(it)?))).collect()
    }

    fn leave_zone(&mut self, center: Vec3, zone: EffectZone) -> Result {
        let zone =
            self.world.spawn((zone, Transform::at(center), self.attacker.components()))?.id();
        self.failures.note(announce_launch(self.world, zone, self.attacker));
        Ok(())
    }

    fn custom(&mut self, effect: &CustomEffect, impact: &Impact<Entity>) -> Result {
        let hit = CustomHit { effect: effect.clone(), impact: *impact, by: self.attacker.object };
        self.failures.note(match impact.target {
            Some(target) => self.world.emit_at(target, hit),
            None => self.world.emit(hit),
        });
        Ok(())
    }

    fn blast(&mut self, center: Vec3, area: &AreaEffect) -> Result {
        let blast = Blast {
            center,
            radius: area.radius,
            zone: self.zone,
            by: self.attacker.object,
            damage: plain_damage(&area.effects),
            falloff: area.falloff,
        };
        self.failures.note(self.world.emit(blast));
        Ok(())
    }
}
