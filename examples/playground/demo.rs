//! A player that takes the stairs and the lift to one star, then pushes a crate for the other.

use std::ops::ControlFlow;

use playhouse::prelude::*;
use playhouse_examples::hold;

use super::game::{DECK, Gate, Lift, Player, TOWER};

/// Where to walk for the star on the tower.
fn to_the_tower(feet: Vec3, lift: f32) -> (f32, f32) {
    match feet {
        _ if feet.z > -5.0 => (-0.25, -5.25),
        _ if feet.y > TOWER - 0.1 => (-13.0, -5.25),
        _ if feet.x < -8.7 || lift < DECK + 0.05 => (-10.25, -5.25),
        _ => (-8.3, -5.25),
    }
}

/// Where to walk for the star in the pen. `open` is whether the crate is on the plate.
fn to_the_pen(feet: Vec3, open: bool) -> (f32, f32) {
    match feet {
        _ if open && feet.x < 5.7 => (6.0, feet.z),
        _ if open && feet.z > -1.0 => (6.0, -2.0),
        _ if open => (7.5, -5.5),
        _ if feet.x > 3.8 => (4.0, 0.0),
        _ if feet.z < 6.3 => (feet.x, 7.0),
        _ => (4.0, 6.5),
    }
}

pub fn script(engine: &mut Engine) -> Result<ControlFlow<()>> {
    let world = engine.world();
    let feet = world.transform(world.single::<Player>()?.0)?.position - UP * 0.91;
    let (x, z) = match world.tagged("star").len() {
        0 => return Ok(ControlFlow::Break(())),
        1 => to_the_pen(feet, world.single::<Gate>()?.1.weights > 0),
        _ => to_the_tower(feet, world.transform(world.single::<Lift>()?.0)?.position.y + 0.15),
    };
    for (key, pull) in
        [(Key::D, x - feet.x), (Key::A, feet.x - x), (Key::S, z - feet.z), (Key::W, feet.z - z)]
    {
        hold(engine, key, pull > 0.1);
    }
    Ok(ControlFlow::Continue(()))
}
