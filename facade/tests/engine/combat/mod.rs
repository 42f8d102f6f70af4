//! Health, movement, weapons and projectiles in a world.

mod crowds;
mod health;
mod hitscan;
mod movement;
mod projectiles;
mod weapons;

use playhouse::prelude::*;

use crate::motion::{assert_resumes_at_every_frame, place, with};
use crate::probe::*;

/// Ten shots a second, of 1 damage, at 60 m/s for 30 m.
fn pistol() -> WeaponSpec {
    WeaponSpec::new(0.1, ProjectileSpec::new(60.0, 30.0).with_effect(HitEffect::damage(1.0)))
}

fn dummy(z: f32) -> impl Bundle {
    (Health::new(100.0), Collider::sphere(0.5), pos(0.0, 0.0, z))
}

fn health(engine: &Engine, object: Entity) -> f32 {
    engine.world().get::<Health>(object).unwrap().current()
}

#[test]
fn a_fight_goes_on_from_a_save_at_any_frame() -> Result {
    let level = |world: &mut World| {
        world.spawn((Collider::cuboid(40.0, 1.0, 40.0).solid(), pos(0.0, -1.41, 0.0)))?;
        let fire =
            AreaEffect::new(2.0, [HitEffect::damage_over_time("fire", 5.0, 1.0)]).for_seconds(0.3);
        let mut spec = pistol().with_magazine(3, 0.3).with_spread(0.05).with_mana_cost(1.0);
        spec.projectile.effects.extend([
            HitEffect::slow(0.5, 0.2),
            HitEffect::knockback(2.0),
            fire.into(),
        ]);
        let shooter = (
            Intent::new().shooting(FORWARD),
            Mana::new(5.0).with_regeneration(2.0),
            Team::new("a"),
        );
        let mut shooter = world.spawn(shooter)?;
        let gun = shooter.attach(Weapon::new("gun", spec))?.id();
        shooter.equip(gun)?;
        let walker = (Character::new(), Intent::new().moving(BACK), MoveSpeed::new(2.0));
        world.spawn((walker, Health::new(7.0), pos(0.0, 0.0, -6.0))).map(drop)
    };
    let engine = assert_resumes_at_every_frame(|| game(level).combat(), 60)?;
    assert!(engine.world().single::<Health>()?.1.is_dead());
    Ok(())
}

#[test]
fn only_the_chosen_systems_run() -> Result {
    let list = || (Velocity::new(UP), Mana::new(9.0).with_current(0.0).with_regeneration(1.0));
    for (systems, height, mana) in [
        (&[][..], 0.0, 0.0),
        (&[CombatSystem::Velocity], 1.0, 0.0),
        (&[CombatSystem::Stats], 0.0, 1.0),
    ] {
        let (mut engine, object) =
            with(empty().clock(Clock::constant(0.5)).combat_systems(systems), list())?;
        engine.advance(2)?;
        assert_eq!(
            (place(&engine, object).y, engine.world().get::<Mana>(object)?.current()),
            (height, mana)
        );
    }
    Ok(())
}

#[test]
fn a_pause_stops_the_fight_even_for_an_object_that_ticks_in_it() -> Result {
    let shooter =
        (Weapon::new("gun", pistol()), Intent::new().shooting(FORWARD), Velocity::new(UP));
    let (mut engine, object) = with(empty().combat(), shooter)?;
    engine.world_mut().set_paused(object, true)?;
    engine.advance(5)?;
    engine.world_mut().set_paused(object, false)?;
    engine.world_mut().set_ticks_while_paused(object, true)?;
    engine.world_mut().set_game_paused(true);
    engine.advance(5)?;
    assert_eq!((engine.world().len(), place(&engine, object)), (1, ORIGIN));
    Ok(())
}

#[test]
fn bad_values_are_refused_and_nothing_is_spawned() -> Result {
    let (mut engine, object) = with(empty().combat(), (Health::new(3.0), "rat"))?;
    let world = engine.world_mut();
    assert_refused(world.spawn(Health::new(f32::NAN)), &["Health", "NaN"]);
    assert_refused(world.spawn(Mana::new(-1.0)), &["Mana", "-1"]);
    assert_refused(world.spawn(Projectile::new(pistol().projectile, ORIGIN)), &["aim"]);
    assert_refused(world.spawn(Weapon::new("dud", pistol().with_pellets(0))), &["dud", "pellets"]);
    assert_refused(world.spawn((Velocity::new(UP), Character::new())), &["Velocity", "Character"]);
    assert_refused(world.insert(object, Health::new(-2.0)), &["rat", "-2"]);
    assert_refused(world.hurt(object, -1.0), &["rat", "-1"]);
    assert_refused(world.equip(object, object), &["rat", "Weapon"]);
    assert_eq!((engine.world().len(), health(&engine, object)), (1, 3.0));
    Ok(())
}

#[test]
fn the_inspector_has_a_line_for_each_component() -> Result {
    let gun = Weapon::new("gun", pistol().with_magazine(6, 1.0));
    let (engine, object) =
        with(empty(), (Health::new(3.0), gun, Team::new("red"), Lifespan::new(2.0)))?;
    let lines = format!("{:?}", engine.world().inspect(object)?);
    assert!(
        ["3.0 of 3.0", "gun, 6 left", "red", "2.00 s left"].iter().all(|it| lines.contains(it)),
        "{lines}"
    );
    Ok(())
}
