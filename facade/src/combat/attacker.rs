//! Who is behind a hit, and whose side they are on.

use std::borrow::Cow;

use playhouse_components::{Entity, Ref, Result, World};
use serde::{Deserialize, Serialize};

use super::health::is_dead;
use crate::Component;
use crate::objects::travel::lineage;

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

/// On a projectile or a zone: where it came from. A projectile never hits its shooter.
#[derive(Clone, Debug, Default, PartialEq, Component, Serialize, Deserialize)]
#[component(save, name = "playhouse.FiredBy")]
#[serde(default)]
#[non_exhaustive]
pub struct FiredBy {
    /// Who is credited with its hits.
    pub shooter: Ref,
    /// The name of the weapon. Default: empty.
    pub weapon: String,
}

impl FiredBy {
    /// For a projectile that the game spawns itself.
    pub fn new(shooter: Entity) -> Self {
        Self { shooter: Ref::to(shooter), weapon: String::new() }
    }
}

/// Emitted at each projectile that a weapon makes, and at each zone that a hit leaves. They are
/// invisible until a handler gives them a look.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Launched {
    /// Who fired it.
    pub by: Option<Entity>,
    /// The name of the weapon.
    pub weapon: String,
}

pub(super) fn announce_launch(world: &mut World, object: Entity, attacker: &Attacker) -> Result {
    world.emit_at(object, Launched { by: attacker.object, weapon: attacker.weapon.clone() })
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
    pub fn of(world: &World, source: Entity) -> Self {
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

    /// The components that credit a projectile or a zone to this attacker.
    pub fn components(&self) -> (FiredBy, Option<Team>) {
        (
            FiredBy { shooter: Ref::from(self.object), weapon: self.weapon.clone() },
            self.team.clone(),
        )
    }

    /// Whether its hits pass by the object, because that is on its team or is dead.
    pub fn spares(&self, world: &World, object: Entity) -> bool {
        let team = lineage(world, object).find_map(|it| world.try_get::<Team>(it));
        is_dead(world, object) || team.is_some() && team == self.team.as_ref()
    }
}
