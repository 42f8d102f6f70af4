//! The house example's first view, with shadows: the cpu back end against the gpu one on lavapipe.

#[path = "../../../house/cat.rs"]
mod cat;
#[path = "../../../house/game.rs"]
mod game;

use playhouse::looks::{Bloom, Looks, Sky};
use playhouse::prelude::*;
use playhouse_render::ImageTolerance;

use super::frames::cpu_beside_gpu;
use crate::harness;

const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../assets");

fn measure(game: impl Fn() -> EngineBuilder) -> harness::Result {
    cpu_beside_gpu(game, ImageTolerance::default().channel(8).outliers(0.01))
}

/// Walks the player into the room at 1.9 m/s, turning towards the kitchen.
fn walk(mut players: Query<(&mut Transform, &FirstPerson)>) {
    players.for_each(|(place, _)| {
        place.position += vec3(0.01, 0.0, -0.03);
        place.rotation = axis_angle(UP, -0.025) * place.rotation;
    });
}

fn walking() -> EngineBuilder {
    game::game(ASSETS).setup(|world| world.add_system(Stage::UPDATE, walk))
}

fn light_lamps(world: &mut World, _: f32) -> Result {
    if world.count::<Light>() == 0 {
        for place in [pos(-2.0, 2.0, -1.0), pos(-4.0, 1.4, -2.0), pos(2.0, 2.0, 0.0)] {
            world.spawn((Light::point().intensity(8.0).distance(6.0).cast_shadow(), place))?;
        }
    }
    Ok(())
}

/// `cpu_house`.
pub fn still() -> harness::Result {
    measure(|| game::game(ASSETS))
}

/// `cpu_house_moving`.
pub fn moving() -> harness::Result {
    measure(walking)
}

/// `cpu_house_dusk`: the same walk under a sky, with bloom and three more lamps that cast shadows.
pub fn dusk() -> harness::Result {
    let looks = Looks::default().sky(Sky::daylight()).bloom(Bloom::default()).point_shadows(true);
    measure(|| {
        walking().looks(looks.clone()).setup(|world| {
            world.on_tick(light_lamps);
            Ok(())
        })
    })
}
