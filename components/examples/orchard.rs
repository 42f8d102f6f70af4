//! Trees grow apples and pickers gather them. Half way, the game is saved and goes on in a new
//! world, and it ends in the same state as an unbroken run.

use playhouse_components::math::{Rng, VectorExt};
use playhouse_components::prelude::*;
use serde::{Deserialize, Serialize};

/// Hooks suit one object's own behaviour.
#[derive(Component, Serialize, Deserialize)]
#[component(hooks, save, requires(Transform), default)]
struct Tree {
    ripeness: f32,
}

impl Hooks for Tree {
    fn tick(&mut self, me: &mut Actor, dt: f32) -> Result {
        self.ripeness += dt * me.world_mut().resource_mut::<Rng>()?.range(0.0..0.5);
        if self.ripeness >= 1.0 {
            self.ripeness = 0.0;
            me.spawn_child((pos(0.5, 2.0, 0.0), "apple"))?;
        }
        Ok(())
    }
}

/// When another picker gets the apple first, the ref empties by itself.
#[derive(Component, Serialize, Deserialize)]
#[component(hooks, save, requires(Transform, Velocity), default)]
struct Picker {
    wants: Ref,
    basket: u32,
}

impl Hooks for Picker {
    fn tick(&mut self, me: &mut Actor, _: f32) -> Result {
        let Some(apple) = self.wants.get() else {
            let apples = me.world().tagged("apple").into_iter();
            self.wants.set(apples.min_by_key(|&apple| me.world().backrefs(apple).len()));
            return me.insert(Velocity::default());
        };
        let mut way = me.world().world_transform(apple)?.position - me.transform()?.position;
        way.y = 0.0;
        me.get_mut::<Velocity>()?.0 = way.normalize_or_zero() * 2.0;
        if way.norm() < 0.3 {
            self.basket += 1;
            me.world_mut().destroy(apple)?;
        }
        Ok(())
    }
}

#[derive(Component, Serialize, Deserialize)]
#[component(save, default)]
struct Velocity(Vec3);

/// Systems suit the same work on many objects.
fn walk(mut walkers: Query<(&mut Transform, &Velocity)>, Dt(dt): Dt) {
    walkers.for_each(|(transform, velocity)| transform.position += velocity.0 * dt);
}

/// What every run needs, whether it starts afresh or from a save.
fn empty_orchard() -> Result<World> {
    let mut world = World::new();
    world.register::<Tree>()?;
    world.register::<Picker>()?;
    world.save_resource::<Rng>("rng")?;
    world.add_system(Stage::UPDATE, walk)?;
    Ok(world)
}

fn play(world: &mut World, seconds: u32) -> Result {
    (0..seconds * 10).try_for_each(|_| world.step(0.1))
}

fn main() -> Result {
    let mut world = empty_orchard()?;
    world.insert_resource(Rng::new(7));
    world.spawn_batch([-6.0, 0.0, 6.0].map(|x| (Tree::default(), pos(x, 0.0, -4.0))))?;
    for name in ["Ana", "Ben"] {
        world.spawn((Picker::default(), Velocity::default(), pos(0.0, 0.0, 0.0), name))?;
    }
    play(&mut world, 30)?;

    let mut resumed = empty_orchard()?;
    resumed.restore(&world.snapshot()?)?;
    play(&mut world, 30)?;
    play(&mut resumed, 30)?;
    assert_eq!(resumed.state_hash()?, world.state_hash()?);

    for (entity, picker) in resumed.query_ref::<(Entity, &Picker)>() {
        println!("{} picked {} apples", resumed.describe(entity), picker.basket);
    }
    println!("state {:016x}", resumed.state_hash()?);
    Ok(())
}
