//! A player that circles the arena and shoots at the nearest monster, until a warden falls.

use std::ops::ControlFlow;

use playhouse::prelude::*;
use playhouse_examples::hold;

use super::game::{Hero, Match, Monster, Pickup};

pub fn script(engine: &mut Engine) -> Result<ControlFlow<()>> {
    let world = engine.world();
    let ((hero, _), (_, game)) = (world.single::<Hero>()?, world.single::<Match>()?);
    if game.lost || game.wardens_slain > 0 {
        return Ok(ControlFlow::Break(()));
    }
    let here = world.transform(hero)?.position;
    let monsters =
        world.query_ref::<(&Transform, &Monster)>().into_iter().map(|(it, _)| it.position);
    let nearest = monsters.min_by(|a, b| (a - here).norm().total_cmp(&(b - here).norm()));
    let gap = nearest.map_or(f32::MAX, |monster| (monster - here).norm());

    let wanted = |pickup: &Pickup| !matches!(pickup, Pickup::Weapon(name) if name != "fire lance");
    let mut pickups = world.query_ref::<(&Transform, &Pickup)>().into_iter();
    let prize =
        pickups.find(|(_, pickup)| wanted(pickup)).map(|(it, pickup)| (it.position - here, pickup));
    let outwards = vec3(here.x, 0.0, here.z).try_normalize(0.1).unwrap_or(BACK);
    let mut way = match prize {
        Some((way, _)) if gap > 3.0 => way.normalize_or_zero(),
        _ => outwards.cross(&UP) + outwards * (4.5 - here.xz().norm()) * 0.4,
    };
    if let Some(monster) = nearest.filter(|_| gap < 4.0) {
        way += (here - monster).normalize_or_zero() * 1.5;
    }

    let weapon = world.weapon(hero).context("the hero is armed")?;
    let no_mana = !world.get::<Mana>(hero)?.can_afford(weapon.spec().mana_cost);
    let lance =
        prize.is_some_and(|(way, pickup)| way.norm() < 3.0 && matches!(pickup, Pickup::Weapon(_)));
    let swap = if lance { weapon.name() == "blaster" } else { weapon.is_reloading() || no_mana };
    // A player's fingers are not as fast as a frame.
    let beat = world.time().frame().is_multiple_of(15);
    let pointer =
        nearest.map(|monster| world.view().world_to_logical(vec3(monster.x, here.y, monster.z)));

    for (key, pull) in [(Key::D, way.x), (Key::A, -way.x), (Key::S, way.z), (Key::W, -way.z)] {
        hold(engine, key, pull > 0.3);
    }
    hold(engine, Key::Q, beat && swap);
    hold(engine, Key::E, lance && !swap);
    hold(engine, Key::Space, beat && gap < 1.6);
    hold(engine, PointerButton::Primary, gap < 10.0);
    if let Some(pointer) = pointer {
        engine.move_pointer(pointer.position);
    }
    Ok(ControlFlow::Continue(()))
}
