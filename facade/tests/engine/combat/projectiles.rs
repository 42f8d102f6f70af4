use playhouse::prelude::*;

use super::{dummy, health, pistol};
use crate::motion::{assert_near, place, with};
use crate::probe::*;

fn shot(speed: f32, effects: impl IntoIterator<Item = HitEffect>) -> Projectile {
    let spec =
        effects.into_iter().fold(ProjectileSpec::new(speed, 30.0), ProjectileSpec::with_effect);
    Projectile::new(spec, FORWARD)
}

#[test]
fn the_fastest_shot_hits_the_thinnest_target_and_only_the_first() -> Result {
    let (mut engine, bullet) = with(empty().combat(), shot(1e5, [HitEffect::damage(7.0)]))?;
    let world = engine.world_mut();
    let far = world.spawn(dummy(-20.0))?.id();
    let pane = world
        .spawn((Health::new(100.0), Collider::cuboid(1.0, 1.0, 0.001), pos(0.0, 0.0, -10.0)))?
        .id();
    world.on(move |world, hit: &Struck| {
        assert_near(hit.point, FORWARD * 10.0, 0.001);
        assert_near(hit.normal, BACK, 1e-5);
        note(world, hit.object == Some(pane))
    });
    engine.advance(1)?;
    assert_eq!((health(&engine, pane), health(&engine, far)), (93.0, 100.0));
    assert_eq!((engine.world().is_alive(bullet), notes(&mut engine)), (false, vec!["true".into()]));
    Ok(())
}

#[test]
fn shots_pass_the_shooter_friends_corpses_coins_triggers_and_fences() -> Result {
    let own =
        (dummy(0.0), Team::new("red"), Weapon::new("gun", pistol().with_mode(FireMode::Single)));
    let (mut engine, hero) = with(empty().combat(), (own, Intent::new().shooting(FORWARD)))?;
    let world = engine.world_mut();
    let friend = world.spawn((dummy(-2.0), Collider::sphere(0.5).solid(), Team::new("red")))?.id();
    world.spawn((dummy(-4.0), Health::new(1.0).with_current(0.0)))?;
    world.spawn((Collider::sphere(0.5), pos(0.0, 0.0, -6.0)))?;
    let ghost = world.spawn((dummy(-8.0), Collider::sphere(0.5).trigger()))?.id();
    let fence = Collider::sphere(0.5).solid().respond("projectile", CollisionResponse::Ignore);
    world.spawn((fence, pos(0.0, 0.0, -10.0)))?;
    let giant = world.spawn((Health::new(100.0), Team::new("blue"), pos(0.0, 5.0, -12.0)))?.id();
    world.spawn_child(giant, (Collider::sphere(0.5), pos(0.0, -5.0, 0.0), "foot"))?;
    engine.advance(30)?;
    assert_eq!(
        [hero, friend, ghost, giant].map(|it| health(&engine, it)),
        [100.0, 100.0, 100.0, 99.0]
    );
    Ok(())
}

#[test]
fn a_wide_shot_hits_what_a_ray_would_miss() -> Result {
    for (radius, left) in [(0.0, 100.0), (0.6, 99.0)] {
        let bullet = Projectile::new(pistol().projectile.with_radius(radius), FORWARD);
        let (mut engine, _) = with(empty().combat(), (bullet, pos(1.0, 0.0, 0.0)))?;
        let target = engine.world_mut().spawn(dummy(-5.0))?.id();
        engine.advance(31)?;
        assert_eq!((health(&engine, target), engine.world().len()), (left, 1));
    }
    Ok(())
}

#[test]
fn a_hit_slows_shoves_and_runs_the_games_own_effect() -> Result {
    let effects = [HitEffect::slow(0.4, 2.0), HitEffect::knockback(5.0), HitEffect::custom("tint")];
    let (mut engine, _) = with(empty().combat(), shot(600.0, effects))?;
    let target = engine.world_mut().spawn((dummy(-5.0), MoveSpeed::new(10.0), "foe"))?.id();
    engine.world_mut().on_tag("foe", |me, hit: &CustomHit| note(me.world_mut(), &hit.effect.name));
    engine.advance(30)?;
    assert_near(place(&engine, target), FORWARD * 6.0, 1e-4);
    assert_eq!(
        (engine.world().get::<MoveSpeed>(target)?.value(), notes(&mut engine)),
        (4.0, vec!["tint".into()])
    );
    Ok(())
}

#[test]
fn a_blast_on_a_wall_reaches_each_foe_once_and_leaves_a_zone() -> Result {
    let zone = AreaEffect::new(3.0, [HitEffect::damage(1.0)]).for_seconds(1.0).with_interval(0.25);
    let rocket = shot(600.0, [HitEffect::area(3.0, [HitEffect::damage(10.0), zone.into()])]);
    let (mut engine, _) = with(empty().combat(), (rocket, Team::new("red")))?;
    let world = engine.world_mut();
    world.on(|world, blast: &Blast| note(world, blast.zone.is_some()));
    world.on(|world, _: &Launched| note(world, "zone"));
    world.spawn((Collider::cuboid(9.0, 9.0, 0.2).solid(), pos(0.0, 0.0, -5.1)))?;
    let at = |x| (Health::new(100.0), pos(x, 0.0, -5.0));
    let (bare, far) = (world.spawn(at(2.0))?.id(), world.spawn(at(3.5))?.id());
    let friend = world.spawn((at(1.0), Team::new("red")))?.id();
    let mut big = world.spawn((at(-3.5), Collider::sphere(1.0)))?;
    big.attach(Collider::sphere(1.2))?;
    let big = big.id();
    engine.advance(70)?;
    assert_eq!([bare, big, far, friend].map(|it| health(&engine, it)), [86.0, 86.0, 100.0, 100.0]);
    assert_eq!(notes(&mut engine), ["false", "zone", "true", "true", "true", "true"]);
    assert_eq!(engine.world().len(), 6, "the wall, four objects and an attachment");
    Ok(())
}

#[test]
fn an_aura_ends_without_its_bearer() -> Result {
    let aura = EffectZone::new(AreaEffect::new(2.0, [HitEffect::damage(1.0)]).for_seconds(1.0));
    let (mut engine, mage) = with(empty().combat(), (aura, Health::new(5.0), Team::new("red")))?;
    let foe = engine.world_mut().spawn(dummy(-1.0))?.id();
    engine.advance(70)?;
    assert_eq!(
        (health(&engine, mage), health(&engine, foe), engine.world().count::<EffectZone>()),
        (5.0, 98.0, 0)
    );
    Ok(())
}

#[test]
fn handlers_may_destroy_the_shooter_the_shot_and_the_target() -> Result {
    let mut spec = pistol().with_pellets(3);
    spec.projectile.effects.extend([
        HitEffect::custom("vanish"),
        HitEffect::knockback(1.0),
        HitEffect::damage(1.0),
    ]);
    let (mut engine, hero) =
        with(empty().combat(), (Weapon::new("gun", spec), Intent::new().shooting(FORWARD)))?;
    let world = engine.world_mut();
    world.spawn((dummy(-1.0), MoveSpeed::new(1.0)))?;
    world.on(move |world, _: &Launched| world.destroy(hero));
    world.on_tag("*", |me, _: &Struck| me.destroy());
    world.on_tag("*", |me, _: &CustomHit| me.destroy());
    engine.advance(40)?;
    assert!(engine.world().is_empty());
    Ok(())
}
