use playhouse::prelude::*;

use super::{dummy, health, pistol};
use crate::assets::edit;
use crate::motion::{assert_near, place, with};
use crate::probe::*;

fn listening() -> EngineBuilder {
    empty().combat().setup(|world| {
        world.on(|world, event: &WeaponEvent| match event {
            WeaponEvent::Misfired(Misfire::CoolingDown | Misfire::Reloading) => Ok(()),
            event => note(world, format!("{event:?}")),
        });
        Ok(())
    })
}

#[test]
fn a_stream_of_shots_is_spaced_the_same_at_any_frame_rate() -> Result {
    for rate in [4, 60, 144] {
        let game = empty().combat().clock(Clock::constant(1.0 / f64::from(rate)));
        let (mut engine, _) =
            with(game, (Weapon::new("gun", pistol()), Intent::new().shooting(RIGHT)))?;
        engine.advance(rate as u64 / 4)?;
        let flying = engine.world().query_ref::<&Transform>().with::<Projectile>();
        let flown: Vec<_> = flying.into_iter().map(|it| it.position.x).collect();
        assert_near(Vec3::from_vec(flown), vec3(15.0, 9.0, 3.0), 1e-3);
    }
    Ok(())
}

#[test]
fn a_magazine_empties_and_reloads_and_mana_runs_out() -> Result {
    let gun = Weapon::new("gun", pistol().with_magazine(2, 0.5).with_mana_cost(2.0));
    let (mut engine, object) =
        with(listening(), (gun, Mana::new(7.0), Intent::new().shooting(FORWARD)))?;
    engine.advance(43)?;
    let expected =
        ["Fired", "Fired", "ReloadStarted", "Reloaded", "Fired", "Misfired(NotEnoughMana)"];
    assert_eq!(notes(&mut engine), expected);
    assert_eq!(engine.world().get::<Mana>(object)?.current(), 1.0);
    Ok(())
}

#[test]
fn a_holstered_weapon_reloads_and_a_destroyed_one_leaves_an_empty_hand() -> Result {
    let (mut engine, hero) = with(listening(), Intent::new())?;
    let world = engine.world_mut();
    let guns = ["a", "b", "c"].map(|name| Weapon::new(name, pistol().with_magazine(1, 0.2)));
    let [a, b, c] = world.spawn_batch(guns)?[..] else { unreachable!() };
    assert_eq!(
        [b, c, a, b, b].map(|gun| world.equip(hero, gun).unwrap()),
        [None, None, Some(c), None, None]
    );
    world.get_mut::<Intent>(hero)?.shoot = true;
    engine.advance(1)?;
    *engine.world_mut().get_mut(hero)? = Intent::new();
    engine.world_mut().get_mut::<Intent>(hero)?.swap = true;
    engine.advance(15)?;
    assert_eq!(notes(&mut engine), ["Fired", "ReloadStarted", "Swapped"]);
    assert_eq!(engine.world().weapon(hero).map(Weapon::name), Some("a"));
    assert_eq!(engine.world().get::<Weapon>(b)?.ammo(), Some(1));

    engine.world_mut().destroy(a)?;
    engine.world_mut().get_mut::<Intent>(hero)?.shoot = true;
    engine.advance(5)?;
    let hands = engine.world().get::<Equipped>(hero)?;
    assert_eq!(
        (hands.primary.get(), hands.secondary.get(), notes(&mut engine).len()),
        (None, Some(b), 0)
    );
    Ok(())
}

#[test]
fn with_no_aim_it_fires_from_the_muzzle_the_way_that_the_holder_faces() -> Result {
    let (mut engine, hero) = with(
        empty().combat(),
        (Intent::new().shooting(ORIGIN), Transform::IDENTITY.looking_at(RIGHT)),
    )?;
    let gun =
        engine.world_mut().attach(hero, (Weapon::new("gun", pistol()), pos(0.0, 1.0, -2.0)))?.id();
    engine.world_mut().equip(hero, gun)?;
    engine.advance(1)?;
    let (shot, by) = engine.world().single::<FiredBy>()?;
    assert_eq!((by.shooter.get(), by.weapon.as_str()), (Some(hero), "gun"));
    assert_near(place(&engine, shot), vec3(3.0, 1.0, 0.0), 1e-4);
    Ok(())
}

#[test]
fn a_muzzle_that_pokes_through_a_wall_does_not_shoot_through_it() -> Result {
    let (mut engine, hero) = with(empty().combat(), Intent::new().shooting(FORWARD))?;
    let world = engine.world_mut();
    let gun = world.attach(hero, (Weapon::new("gun", pistol()), pos(0.0, 0.0, -1.0)))?.id();
    world.equip(hero, gun)?;
    world.spawn((Collider::cuboid(4.0, 4.0, 0.1).solid(), pos(0.0, 0.0, -0.5)))?;
    let target = world.spawn(dummy(-4.0))?.id();
    engine.advance(30)?;
    assert_eq!(health(&engine, target), 100.0);
    Ok(())
}

#[test]
fn the_dead_do_not_fire() -> Result {
    let corpse = (
        Health::new(1.0).with_current(0.0),
        Weapon::new("gun", pistol()),
        Intent::new().shooting(UP),
    );
    let (mut engine, _) = with(listening(), corpse)?;
    engine.advance(5)?;
    assert!(notes(&mut engine).is_empty());
    Ok(())
}

#[test]
fn an_edited_weapons_file_changes_weapons_in_play_but_not_upgraded_ones() -> Result {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("guns.json");
    let text = |cooldown: &str| {
        let gun =
            format!(r#"{{"cooldown": {cooldown}, "projectile": {{"speed": 9, "range": 9}}}}"#);
        format!(r#"{{"version": 1, "weapons": {{"gun": {gun}}}}}"#)
    };
    std::fs::write(&file, text("1"))?;
    let game = || empty().asset_folder(folder.path()).weapons("./guns.json");
    let mut engine = game().headless()?;
    let gun = engine.world().resource::<Arsenal>()?.weapon("gun")?;
    let guns = engine.world_mut().spawn_batch([gun.clone(), gun])?;
    engine.world_mut().get_mut::<Weapon>(guns[1])?.set_spec(pistol())?;

    for cooldown in ["0.5", "-1.0000"] {
        edit(&file, text(cooldown))?;
        engine.reload_assets()?;
        let cooldown = |gun| engine.world().get::<Weapon>(gun).unwrap().spec().cooldown;
        assert_eq!((cooldown(guns[0]), cooldown(guns[1])), (0.5, 0.1));
    }
    assert_refused(game().headless(), &["guns.json", "\"gun\"", "cooldown", "line 1"]);
    Ok(())
}
