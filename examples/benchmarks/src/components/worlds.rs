//! The same entities in the three libraries. Our world keeps its default storage throughout.

use bevy_ecs::prelude as bevy;
use playhouse_components::{Component, Entity, World};
use playhouse_math::Rng;

use super::VALID;
use crate::harness::{Outcome, Result, agree, time};

pub const COUNT: usize = 100_000;
/// Passes in one timed round of iteration, which would otherwise be too short to time.
const PASSES: usize = 10;

#[derive(Clone, Copy, Component, bevy::Component)]
pub struct Position(pub [f32; 3]);

#[derive(Clone, Copy, Component, bevy::Component)]
pub struct Velocity(pub [f32; 3]);

/// Whole numbers, so that sums are exact in any order.
pub fn body(n: usize) -> (Position, Velocity) {
    (Position([(n % 1000) as f32, 0.0, 1.0]), Velocity([1.0, (n % 7) as f32, -1.0]))
}

#[inline]
pub fn shift(position: &mut Position, by: &[f32; 3]) {
    position.0 = [0, 1, 2].map(|axis| position.0[axis] + by[axis]);
}

fn total<'a>(positions: impl IntoIterator<Item = &'a Position>) -> f64 {
    positions.into_iter().flat_map(|position| position.0).map(f64::from).sum()
}

pub struct Worlds {
    pub ours: World,
    pub hecs: hecs::World,
    pub bevy: bevy::World,
    pub entities: Vec<(Entity, hecs::Entity, bevy::Entity)>,
}

impl Worlds {
    pub fn empty() -> Self {
        Self {
            ours: World::new(),
            hecs: hecs::World::new(),
            bevy: bevy::World::new(),
            entities: Vec::new(),
        }
    }

    pub fn new() -> Self {
        Self::mixed(|_| true)
    }

    /// Each has a position, and those that `moves` picks have a velocity.
    pub fn mixed(mut moves: impl FnMut(usize) -> bool) -> Self {
        let mut worlds = Self::empty();
        for n in 0..COUNT {
            if moves(n) {
                worlds.spawn(n);
            } else {
                let (position, _) = body(n);
                let ours = worlds.ours.spawn(position).expect(VALID).id();
                let (hecs, bevy) = (worlds.hecs.spawn((position,)), worlds.bevy.spawn(position));
                worlds.entities.push((ours, hecs, bevy.id()));
            }
        }
        worlds
    }

    pub fn spawn(&mut self, n: usize) {
        let ours = self.ours.spawn(body(n)).expect(VALID).id();
        self.entities.push((ours, self.hecs.spawn(body(n)), self.bevy.spawn(body(n)).id()));
    }

    /// Destroys all but the first so many of `entities`.
    pub fn keep(&mut self, kept: usize) {
        for (ours, hecs, bevy) in self.entities.split_off(kept) {
            self.ours.destroy(ours).expect(VALID);
            self.hecs.despawn(hecs).expect(VALID);
            self.bevy.despawn(bevy);
        }
    }

    /// Gives a component to a random share of the entities.
    pub fn add<T: Component + bevy::Component + Copy>(&mut self, it: T, share: f32, rng: &mut Rng) {
        for &(ours, hecs, bevy) in self.entities.iter().filter(|_| rng.chance(share)) {
            self.ours.insert(ours, it).expect(VALID);
            self.hecs.insert_one(hecs, it).expect(VALID);
            self.bevy.entity_mut(bevy).insert(it);
        }
    }

    pub fn handles(&self) -> (Vec<Entity>, Vec<hecs::Entity>, Vec<bevy::Entity>) {
        self.entities.iter().copied().collect()
    }

    pub fn check(&mut self) -> Result<()> {
        let ours = total(self.ours.query::<&Position>());
        agree("the positions", ours, total(self.hecs.query_mut::<&Position>()))?;
        agree("the positions", ours, total(self.bevy.query::<&Position>().iter(&self.bevy)))
    }
}

pub fn outcome([ours, hecs, bevy]: [f64; 3]) -> Outcome {
    Outcome::new(ours).peer("hecs", hecs).peer("bevy_ecs", bevy)
}

/// The milliseconds that one pass takes.
pub fn passes(pass: &mut dyn FnMut()) -> f64 {
    time(|| (0..PASSES).for_each(|_| pass())) / PASSES as f64
}
