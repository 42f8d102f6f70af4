//! A hook on every entity, beside the plainest loop of dynamic calls.

use std::hint::black_box;

use playhouse_components::{Actor, Component, Hooks, World};

use super::VALID;
use crate::harness::{Outcome, Result, agree, race, time};

const COUNT: usize = 100_000;
const DT: f32 = 0.25;

#[derive(Component)]
#[component(hooks)]
struct Age(f32);

impl Hooks for Age {
    fn tick(&mut self, _: &mut Actor, dt: f32) -> playhouse_components::Result {
        self.0 += dt;
        Ok(())
    }
}

trait Behaviour {
    fn update(&mut self, dt: f32);
    fn age(&self) -> f32;
}

impl Behaviour for Age {
    fn update(&mut self, dt: f32) {
        self.0 += dt;
    }

    fn age(&self) -> f32 {
        self.0
    }
}

pub fn tick() -> Result {
    let mut ours = World::new();
    ours.spawn_batch((0..COUNT).map(|_| Age(0.0))).expect(VALID);
    let mut boxes: Vec<Box<dyn Behaviour>> = (0..COUNT).map(|_| Box::new(Age(0.0)) as _).collect();
    let [ours_ms, boxes_ms] = race(
        101,
        [&mut || time(|| ours.step(DT).expect(VALID)), &mut || {
            time(|| black_box(&mut boxes).iter_mut().for_each(|each| each.update(DT)))
        }],
    );
    let our_ages = ours.query::<&Age>().into_iter().map(|age| age.0);
    agree("every age", our_ages.eq(boxes.iter().map(|each| each.age())), true)?;
    Ok(Outcome::new(ours_ms).peer("Vec<Box<dyn Trait>>", boxes_ms))
}
