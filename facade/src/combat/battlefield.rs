//! The world, as hit effects see it.

use std::borrow::Cow;
use std::collections::BTreeSet;

use playhouse_collision::{ColliderShape, CollisionFilter};
use playhouse_components::{Entity, Error, Ref, Result, World};
use playhouse_math::{Transform, Vec3};
use playhouse_stats::{
    AreaEffect, Battlefield, CustomEffect, EffectZone, Health, Impact, Knockback, MoveSpeed,
};
use serde::{Deserialize, Serialize};

use super::FiredBy;
use super::health::News;
use super::movement::is_dead;
use crate::error::Failures;
use crate::motion::travel::{self, lineage};
use crate::{CollisionExt, Component};

/// The side that an object is on. Projectiles and areas pass by the shooter's own side.
///
/// An object with no team can be hit by anyone, and is hurt by its own blasts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Component, Serialize, Deserialize)]
#[component(save, name = "playhouse.Team")]
#[serde(default)]
pub struct Team {
    name: Cow<'static, str>,
}

impl Team {
    /// The side of this name.
    pub fn new(name: impl Into<Cow<'static, str>>) -> Self {
        Self { name: name.into() }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }
}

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

/// Who is behind a hit.
#[derive(Clone, Default)]
pub(super) struct Attacker {
    pub object: Option<Entity>,
    pub team: Option<Team>,
    pub weapon: String,
}

impl Attacker {
    /// Whoever fired a projectile or left a zone, or else the object itself.
    pub fn behind(world: &World, source: Entity) -> Self {
        let team = lineage(world, source).find_map(|it| world.try_get::<Team>(it)).cloned();
        match world.try_get::<FiredBy>(source) {
            Some(by) => Self { object: by.shooter.get(), team, weapon: by.weapon.clone() },
            None => Self {
                object: world.is_alive(source).then_some(source),
                team,
                weapon: String::new(),
            },
        }
    }

    /// What marks a projectile or a zone as this attacker's.
    pub fn marks(&self) -> (FiredBy, Option<Team>) {
        (
            FiredBy { shooter: Ref::from(self.object), weapon: self.weapon.clone() },
            self.team.clone(),
        )
    }

    /// Whether its hits pass by the object, as a friend or a corpse.
    pub fn spares(&self, world: &World, object: Entity) -> bool {
        let team = lineage(world, object).find_map(|it| world.try_get::<Team>(it));
        is_dead(world, object) || team.is_some() && team == self.team.as_ref()
    }
}

/// What takes a hit on this collider: the nearest object at or above it that hits can act on.
pub(super) fn victim(world: &World, collider: Entity) -> Option<Entity> {
    lineage(world, collider).find(|&it| world.has::<Health>(it) || can_be_pushed(world, it))
}

fn can_be_pushed(world: &World, object: Entity) -> bool {
    world.has::<MoveSpeed>(object) || travel::walks(world, object)
}

pub(super) struct Field<'w> {
    world: &'w mut World,
    attacker: &'w Attacker,
    zone: Option<Entity>,
    /// The objects whose health the effects have reached.
    reached: Vec<Entity>,
    /// The same, to look one up.
    known: BTreeSet<Entity>,
    /// What had happened to those before, which is not the attacker's doing.
    earlier: Vec<News>,
    failures: Failures,
}

/// Runs effects for an attacker, then emits what they did to anyone's health.
pub(super) fn fight(
    world: &mut World,
    attacker: &Attacker,
    zone: Option<Entity>,
    effects: impl FnOnce(&mut Field<'_>) -> Result,
) -> Result {
    let (reached, known, earlier, failures) = Default::default();
    let mut field = Field { world, attacker, zone, reached, known, earlier, failures };
    let outcome = effects(&mut field);
    let Field { world, reached, earlier: mut news, mut failures, .. } = field;
    failures.note(outcome);
    news.extend(
        reached.into_iter().filter_map(|object| News::take(world, object, attacker.object)),
    );
    news.into_iter().for_each(|news| failures.note(news.emit(world)));
    failures.finish()
}

impl Battlefield for Field<'_> {
    type Id = Entity;
    type Error = Error;

    fn health(&mut self, target: Entity) -> Option<&mut Health> {
        if self.known.insert(target) {
            self.reached.push(target);
            self.earlier.extend(News::take(self.world, target, None));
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
        let world = &*self.world;
        let place = |object| travel::position(world, object).ok();
        let living = world.query_ref::<Entity>().with::<Health>().into_iter();
        let mut found: Vec<_> = living
            .filter(|&it| {
                world.is_enabled(it) && place(it).is_some_and(|at| (at - center).norm() <= radius)
            })
            .chain(touched.iter().filter_map(|it| victim(world, it.collider)))
            .filter(|&it| !self.attacker.spares(world, it))
            .collect();
        found.sort_by_key(|&it| world.order(it));
        found.dedup();
        found.into_iter().filter_map(|it| Some((it, place(it)?))).collect()
    }

    fn leave_zone(&mut self, center: Vec3, zone: EffectZone) -> Result {
        let zone = self.world.spawn((zone, Transform::at(center), self.attacker.marks()))?.id();
        self.failures.note(super::firing::announce_launch(self.world, zone, self.attacker));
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
        let blast =
            Blast { center, radius: area.radius, zone: self.zone, by: self.attacker.object };
        self.failures.note(self.world.emit(blast));
        Ok(())
    }
}
