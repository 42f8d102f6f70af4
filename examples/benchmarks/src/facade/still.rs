//! A frame in which next to nothing happens, in a small world and in one a hundred times larger.

use std::hint::black_box;

use playhouse::prelude::*;

use crate::harness::{self, Outcome, agree, race, time};

/// Frames in each round: enough to hold the work that is done only now and then.
const FRAMES: u32 = 320;

#[derive(Clone)]
struct Ping;

struct Yard {
    engine: Engine,
    target: Entity,
    attacker: Entity,
}

impl Yard {
    /// Boxes on a floor. Every twentieth is a sleeping body, and the others have a health.
    fn new(objects: usize) -> Result<Self> {
        let level = move |world: &mut World| {
            world.spawn((Collider::cuboid(2000.0, 1.0, 2000.0).solid(), pos(0.0, -0.5, 0.0)))?;
            let side = objects.isqrt();
            for n in 0..objects {
                let place = pos((n % side) as f32 * 2.0, 0.49, (n / side) as f32 * 2.0);
                let mut prop = world.spawn((
                    Mesh::cube(1.0),
                    Collider::cuboid(1.0, 1.0, 1.0),
                    place,
                    "prop",
                ))?;
                if n % 20 == 19 {
                    prop.insert(Body::dynamic())?;
                } else {
                    prop.insert(Health::new(1e6))?;
                }
            }
            world.on_tag("prop", |_, _: &Ping| Ok(()));
            Ok(())
        };
        let mut engine = Engine::builder().combat().level("yard", level).headless()?;
        engine.advance(200)?;
        let world = engine.world_mut();
        let (target, attacker) = (world.tagged("prop")[0], world.spawn(Transform::IDENTITY)?.id());
        let mut yard = Self { engine, target, attacker };
        yard.frame()?;
        Ok(yard)
    }

    fn frame(&mut self) -> Result {
        let world = self.engine.world_mut();
        black_box(world.raycast(Ray::new(UP * 3.0, DOWN), 5.0, &CollisionFilter::new()));
        let blast = HitEffect::area(2.0, [HitEffect::damage(1.0)]);
        world.actor(self.attacker)?.strike(self.target, &[blast])?;
        world.emit_at(self.target, Ping)?;
        self.engine.advance(1)
    }

    fn round(&mut self) -> f64 {
        time(|| (0..FRAMES).for_each(|_| self.frame().expect("the frame runs"))) / f64::from(FRAMES)
    }

    /// The target's health, and the number of bodies that are awake.
    fn result(&self) -> Result<(f32, usize)> {
        let world = self.engine.world();
        let awake = world.query_ref::<&Body>().into_iter().filter(|it| !it.is_asleep()).count();
        Ok((world.get::<Health>(self.target)?.current(), awake))
    }
}

pub fn still() -> harness::Result {
    let (mut small, mut large) = (Yard::new(1_000)?, Yard::new(100_000)?);
    let [small_ms, large_ms] = race(5, [&mut || small.round(), &mut || large.round()]);
    agree("the health and the bodies awake", large.result()?, (small.result()?.0, 0))?;
    Ok(Outcome::new(large_ms)
        .note(format!("100k objects; {:.2}x the time of 1k", large_ms / small_ms)))
}
