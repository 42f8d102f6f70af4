//! A player that keeps out of harm's way and shoots at the nearest monster, until a warden falls.

use std::ops::ControlFlow;

use playhouse::prelude::*;
use playhouse_examples::hold;

use super::game::{Hero, Match, Monster, Pickup};

/// How bad it would be to stand at `place`, `seconds` from now.
fn danger(world: &World, place: Vec3, seconds: f32) -> f32 {
    let fear = |other: Vec3, size: f32| {
        let gap = ((other - place).xz().norm() - size).max(0.2);
        1.0 / (gap * gap)
    };
    let monsters = world.query_ref::<(&Transform, &Character, &Monster)>().into_iter();
    let shots = world.query_ref::<(&Transform, &Projectile, &Team)>().into_iter();
    let shots = shots.filter(|(.., team)| team.name() == "monsters");
    let pillars = world.tagged("pillar").into_iter().filter_map(|it| world.transform(it).ok());
    let mut danger = (place.xz().norm() - 9.0).max(0.0) * 0.3;
    danger += monsters.map(|(it, body, _)| 3.0 * fear(it.position, body.radius + 0.8)).sum::<f32>();
    danger +=
        shots.map(|(it, shot, _)| fear(it.position + shot.velocity() * seconds, 0.7)).sum::<f32>();
    danger + pillars.map(|it| 0.1 * fear(it.position, 1.3)).sum::<f32>()
}

/// The safest of the eight ways that keys can walk, drawn a little towards `goal`.
fn safest_way(world: &World, here: Vec3, goal: Vec3) -> Vec3 {
    let cost = |way: &Vec3| {
        let after = |seconds: f32| here + way.normalize_or_zero() * 6.5 * seconds;
        let risks = [0.08, 0.16, 0.26, 0.38].map(|seconds| danger(world, after(seconds), seconds));
        risks.iter().sum::<f32>() + (goal - after(0.08)).xz().norm()
    };
    let ways = (0..9_u8).map(|way| vec3(f32::from(way % 3) - 1.0, 0.0, f32::from(way / 3) - 1.0));
    let costed = ways.map(|way| (cost(&way), way));
    costed.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(ORIGIN, |(_, way)| way)
}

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
    let prize = pickups.find(|(_, pickup)| wanted(pickup)).map(|(it, kind)| (it.position, kind));
    let round = vec3(here.x, 0.0, here.z).try_normalize(0.1).unwrap_or(BACK);
    let way = safest_way(world, here, prize.map_or((round + round.cross(&UP)) * 3.5, |it| it.0));

    let weapon = world.weapon(hero).context("the hero is armed")?;
    let no_mana = !world.get::<Mana>(hero)?.can_afford(weapon.spec().mana_cost);
    let lance = prize
        .is_some_and(|(at, kind)| (at - here).norm() < 3.0 && matches!(kind, Pickup::Weapon(_)));
    let swap = if lance { weapon.name() == "blaster" } else { weapon.is_reloading() || no_mana };
    // A player's fingers are not as fast as a frame.
    let beat = world.time().frame().is_multiple_of(15);
    let take = lance && !swap && world.time().frame().is_multiple_of(5);
    let cornered = danger(world, here, 0.1) > 12.0;
    let pointer =
        nearest.map(|monster| world.view().world_to_logical(vec3(monster.x, here.y, monster.z)));

    for (key, pull) in [(Key::D, way.x), (Key::A, -way.x), (Key::S, way.z), (Key::W, -way.z)] {
        hold(engine, key, pull > 0.0);
    }
    hold(engine, Key::Q, beat && swap);
    hold(engine, Key::E, take);
    hold(engine, Key::Space, beat && cornered);
    hold(engine, PointerButton::Primary, gap < 12.0);
    if let Some(pointer) = pointer {
        engine.move_pointer(pointer.position);
    }
    Ok(ControlFlow::Continue(()))
}
