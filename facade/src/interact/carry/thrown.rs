//! A thrown body, until it first hits something.

use playhouse_components::{Actor, Entity, Hooks, On, Result};
use serde::{Deserialize, Serialize};

use crate::interact::hits;
use crate::{CollisionBegin, Component};

/// A throw deals one hit point for this many joules.
const JOULES_A_POINT: f32 = 10.0;
/// After this many seconds it is only falling or rolling.
const LONGEST_FLIGHT: f32 = 3.0;

#[derive(Clone, Debug, Component, Serialize, Deserialize)]
#[component(hooks, save, name = "playhouse.Thrown", on(CollisionBegin))]
pub(in crate::interact) struct Thrown {
    #[component(skip)]
    by: Entity,
    damage: f32,
    seconds_left: f32,
}

impl Thrown {
    pub(super) fn new(by: Entity, mass: f32, speed: f32) -> Self {
        let damage = 0.5 * mass * speed * speed / JOULES_A_POINT;
        Self { by, damage, seconds_left: LONGEST_FLIGHT }
    }
}

impl Hooks for Thrown {
    fn tick(&mut self, me: &mut Actor, dt: f32) -> Result {
        self.seconds_left -= dt;
        if self.seconds_left <= 0.0 { me.remove::<Self>().map(drop) } else { Ok(()) }
    }
}

impl On<CollisionBegin> for Thrown {
    fn on(&mut self, me: &mut Actor, contact: &CollisionBegin) -> Result {
        if !contact.is_hit() || contact.other == self.by {
            return Ok(());
        }
        // It may meet a pane and its frame at once, so it lasts until its next tick.
        self.seconds_left = 0.0;
        if hits::strike(me.world_mut(), contact.other_collider, self.damage)? {
            self.damage = 0.0;
        }
        Ok(())
    }
}
