//! Taking a checkpoint and going back to it, beside a save and a load.

use playhouse::prelude::*;

use crate::harness::{self, Outcome, agree, race, time};

const OBJECTS: usize = 2_000;
const STILL_OBJECTS: usize = 20_000;
/// Cells along each side of the terrain, which has two triangles in each.
const CELLS: u32 = 256;

/// A game's own component. It is not `Clone`, so checkpoints know it only through serde.
#[derive(Component, Serialize, Deserialize)]
#[component(save, hooks)]
struct Pacer {
    step: Vec3,
    taken: u32,
}

impl Hooks for Pacer {
    fn tick(&mut self, me: &mut Actor, _: f32) -> Result {
        self.taken += 1;
        if self.taken.is_multiple_of(30) {
            self.step = -self.step;
        }
        me.transform_mut()?.translate(self.step);
        // A shove in every frame keeps a body awake.
        if let Some(body) = me.try_get_mut::<Body>() {
            body.velocity = self.step * 30.0;
        }
        Ok(())
    }
}

/// A box on a grid, just sunk into the floor so that it has a contact.
fn prop(n: usize) -> impl Bundle {
    let place = pos((n % 150) as f32 * 3.0 - 225.0, 0.49, (n / 150) as f32 * 3.0 - 225.0);
    (Mesh::cube(1.0), Collider::cuboid(1.0, 1.0, 1.0), place, "prop")
}

fn terrain() -> Result<Collider> {
    let side = CELLS + 1;
    let vertices =
        (0..side * side).map(|n| vec3((n % side) as f32, (n % 3) as f32, (n / side) as f32));
    let corners = (0..CELLS * CELLS).map(|n| n / CELLS * side + n % CELLS);
    let triangles = corners.flat_map(|a| [[a, a + side, a + 1], [a + 1, a + side, a + side + 1]]);
    Ok(Collider::new(ColliderShape::triangle_mesh(vertices, triangles)?).solid())
}

/// Every tenth object moves, and every fourth of those is a body.
fn game(is_large: bool) -> Result<Engine> {
    let level = move |world: &mut World| {
        world.spawn((Collider::cuboid(500.0, 1.0, 500.0).solid(), pos(0.0, -0.5, 0.0)))?;
        for n in 0..OBJECTS {
            let pacer = (n % 10 == 0).then_some(Pacer { step: RIGHT * 0.02, taken: 0 });
            world.spawn((prop(n), pacer, (n % 40 == 0).then(Body::dynamic)))?;
        }
        if is_large {
            world.spawn_batch((OBJECTS..OBJECTS + STILL_OBJECTS).map(prop))?;
            world.spawn((terrain()?, pos(0.0, -20.0, 0.0)))?;
        }
        Ok(())
    };
    let mut engine = Engine::builder().level("yard", level).headless()?;
    engine.advance(30)?;
    Ok(engine)
}

/// Times copying a state that is a frame newer than the last copy, and going back to it from a frame
/// later. That includes dropping the copy, and a ray, for which the collision world catches up.
fn there_and_back<C>(
    engine: &mut Engine,
    take: fn(&Engine) -> Result<C>,
    restore: fn(&mut Engine, &C) -> Result,
) -> Result<f64> {
    engine.advance(1)?;
    let (mut copy, mut restored) = (None, Ok(()));
    let there = time(|| copy = Some(take(engine)));
    let copy = copy.context("a copy")??;
    engine.advance(1)?;
    let back = time(|| {
        restored = restore(engine, &copy);
        drop(copy);
        engine.world().raycast(Ray::new(UP * 3.0, DOWN), 5.0, &CollisionFilter::new())
    });
    restored.map(|()| there + back)
}

fn measure() -> Result<Outcome> {
    let (mut small, mut saved, mut large) = (game(false)?, game(false)?, game(true)?);
    let rewind = |engine: &mut Engine| there_and_back(engine, Engine::checkpoint, Engine::rewind);
    let load = |engine: &mut Engine| {
        there_and_back(engine, Engine::save_to_bytes, |engine, bytes| engine.load_from_bytes(bytes))
    };
    let [small_ms, saved_ms, large_ms] = race(
        61,
        [
            &mut || rewind(&mut small).expect("the game can be rewound"),
            &mut || load(&mut saved).expect("the game can be saved"),
            &mut || rewind(&mut large).expect("the game can be rewound"),
        ],
    );
    agree("the state", small.state_hash()?, saved.state_hash()?).map_err(Error::msg)?;
    let awake = small.world().query_ref::<&Body>().into_iter().filter(|it| !it.is_asleep()).count();
    agree("the bodies awake", awake, OBJECTS / 40).map_err(Error::msg)?;
    Ok(Outcome::new(small_ms).peer("save and load", saved_ms).note(format!(
        "{:.2}x the time beside {STILL_OBJECTS} still objects and {} triangles",
        large_ms / small_ms,
        2 * CELLS * CELLS
    )))
}

pub fn checkpoint() -> harness::Result {
    Ok(measure()?)
}
