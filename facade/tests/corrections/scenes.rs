//! Pieces of the scenes that show each fault. The recorded replays depend on them as they are.

use std::f32::consts::PI;

use playhouse::prelude::*;

/// Moves its object, once `wait` seconds have passed.
#[derive(Component, Clone, Copy, Default, Serialize, Deserialize)]
#[component(hooks, save, name = "Platform")]
pub struct Platform {
    pub wait: f32,
    /// A move made all at once when the wait ends.
    pub jump: Vec3,
    pub velocity: Vec3,
    pub acceleration: Vec3,
}

impl Platform {
    pub fn still() -> Self {
        Self { wait: 0.19, ..Self::default() }
    }

    pub fn moving(velocity: Vec3) -> Self {
        Self { velocity, ..Self::still() }
    }

    pub fn speeding_up(acceleration: Vec3) -> Self {
        Self { acceleration, ..Self::still() }
    }

    pub fn jumping(jump: Vec3) -> Self {
        Self { jump, ..Self::still() }
    }
}

impl Hooks for Platform {
    fn tick(&mut self, me: &mut Actor, dt: f32) -> Result {
        self.wait -= dt;
        if self.wait < 0.0 {
            self.velocity += self.acceleration * dt;
            me.transform_mut()?.position += std::mem::take(&mut self.jump) + self.velocity * dt;
        }
        Ok(())
    }
}

pub fn game(level: impl FnMut(&mut World) -> Result + 'static) -> Result<Engine> {
    Engine::builder().size(64, 48).register::<Platform>().level("scene", level).headless()
}

/// The object that a scene is about.
pub fn subject(engine: &Engine) -> Entity {
    engine.world().tagged("subject")[0]
}

pub fn floor(world: &mut World) -> Result {
    world.spawn((Collider::cuboid(40.0, 1.0, 40.0).solid(), pos(0.0, -0.5, 0.0))).map(drop)
}

/// A row of flush one-metre boxes along X.
pub fn tiles(world: &mut World) -> Result {
    (0..12).try_for_each(|x| {
        world.spawn((Collider::cuboid(1.0, 1.0, 1.0).solid(), pos(x as f32, -0.5, 0.0))).map(drop)
    })
}

pub fn sliding_crate(world: &mut World, velocity: Vec3) -> Result {
    let body = Body::dynamic().friction(0.0).velocity(velocity);
    world.spawn((Collider::cuboid(0.5, 0.5, 0.5), body, pos(0.0, 0.25, 0.0), "subject")).map(drop)
}

/// A free body that turns once in two seconds, at `own` under the last of a line of `parents`.
pub fn spinner(world: &mut World, parents: &[Transform], own: Transform, axis: Vec3) -> Result {
    let body = Body::dynamic().gravity_scale(0.0).angular_damping(0.0).angular_velocity(axis * PI);
    let spinner = world.spawn((Collider::sphere(0.5), body, own, "subject"))?.id();
    put_under(world, spinner, parents)
}

pub fn put_under(world: &mut World, mut child: Entity, parents: &[Transform]) -> Result {
    for &place in parents.iter().rev() {
        let parent = world.spawn(place)?.id();
        world.set_parent(child, parent)?;
        child = parent;
    }
    Ok(())
}

/// A character that walks at `walk` on a floor four metres wide, which `mover` moves.
pub fn rider(world: &mut World, mover: impl Bundle, walk: Vec3) -> Result {
    world.spawn((Collider::cuboid(4.0, 0.2, 4.0).solid(), pos(0.0, -0.1, 0.0), mover, "lift"))?;
    let mut character = Character::new();
    character.walk(walk);
    world.spawn((character, pos(0.0, 0.91, 0.0), "subject")).map(drop)
}
