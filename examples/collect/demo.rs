//! A player that walks to the nearest coin.

use std::ops::ControlFlow;

use playhouse::prelude::*;
use playhouse_examples::hold;

use super::game::{Player, Score};

pub fn script(engine: &mut Engine) -> Result<ControlFlow<()>> {
    let world = engine.world();
    if world.resource::<Score>()?.won {
        return Ok(ControlFlow::Break(()));
    }
    let here = world.transform(world.single::<Player>()?.0)?.position;
    let ways = world
        .tagged("coin")
        .into_iter()
        .flat_map(|coin| world.transform(coin))
        .map(|coin| coin.position - here);
    let way = ways.min_by(|a, b| a.norm().total_cmp(&b.norm())).unwrap_or_default();
    for (key, pull) in [(Key::D, way.x), (Key::A, -way.x), (Key::S, way.z), (Key::W, -way.z)] {
        hold(engine, key, pull > 0.2);
    }
    Ok(ControlFlow::Continue(()))
}
