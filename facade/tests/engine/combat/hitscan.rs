//! Weapons whose shots arrive at once.

use playhouse::{combat::*, prelude::*};

#[derive(Default)]
struct Heard {
    rays: Vec<Traced>,
    hits: Vec<Struck>,
    blasts: Vec<Vec3>,
}

fn game() -> EngineBuilder {
    Engine::builder().size(160, 90).combat().setup(|world| {
        fn note(world: &mut World, note: impl FnOnce(&mut Heard)) -> Result {
            note(world.resource_or_default());
            Ok(())
        }
        world.on(|world, ray: &Traced| note(world, |it| it.rays.push(ray.clone())));
        world.on(|world, hit: &Struck| note(world, |it| it.hits.push(*hit)));
        world.on(|world, blast: &Blast| note(world, |it| it.blasts.push(blast.center)));
        Ok(())
    })
}

/// 40 damage within 20 m.
fn slug(hitscan: Hitscan) -> ProjectileSpec {
    ProjectileSpec::hitscan(20.0, hitscan).with_effect(HitEffect::damage(40.0))
}

fn shooter(spec: WeaponSpec) -> impl Bundle {
    let body = (Collider::sphere(0.5), Health::new(100.0), Team::new("red"));
    (Weapon::new("rifle", spec), Intent::new().shooting(FORWARD), body)
}

/// Its near side is `distance` metres ahead.
fn dummy(distance: f32) -> impl Bundle {
    (Health::new(100.0), Collider::sphere(0.5), pos(0.0, 0.0, -distance - 0.5), "dummy")
}

fn wall(distance: f32) -> impl Bundle {
    (Collider::cuboid(40.0, 40.0, 1.0).solid(), pos(0.0, 0.0, -distance - 0.5))
}

/// Runs one frame, and gives what was heard in it and the damage that each dummy has taken.
fn fire(level: impl FnMut(&mut World) -> Result + 'static) -> Result<(Heard, Vec<f32>)> {
    let mut engine = game().level("range", level).headless()?;
    engine.advance(1)?;
    let world = engine.world_mut();
    assert_eq!(world.count::<Projectile>(), 0);
    let lost = |&dummy: &Entity| (100.0 - world.get::<Health>(dummy).unwrap().current()).round();
    let lost = world.tagged("dummy").iter().map(lost).collect();
    Ok((world.remove_resource().unwrap_or_default(), lost))
}

#[test]
fn a_shot_hits_the_first_enemy_in_its_own_frame_and_passes_its_team_and_triggers() -> Result {
    let (heard, lost) = fire(|world| {
        world.spawn(shooter(WeaponSpec::new(1.0, slug(Hitscan::new()))))?;
        world.spawn((dummy(3.0), Team::new("red")))?;
        world.spawn((Collider::sphere(1.0).trigger(), pos(0.0, 0.0, -6.0)))?;
        world.spawn(dummy(10.0))?;
        world.spawn(dummy(15.0)).map(drop)
    })?;
    assert_eq!(lost, [0.0, 40.0, 0.0]);
    let ([ray], [hit]) = (&heard.rays[..], &heard.hits[..]) else { panic!("one ray and one hit") };
    assert_eq!((ray.from, ray.to, &*ray.weapon), (ORIGIN, FORWARD * 10.0, "rifle"));
    assert_eq!((hit.point, hit.normal, hit.damage, hit.by), (ray.to, BACK, 40.0, ray.by));
    assert!(ray.by.is_some());
    Ok(())
}

#[test]
fn a_shot_pierces_each_target_once_and_weakens_until_its_count_or_a_wall_stops_it() -> Result {
    for (pierce, end, expected) in
        [(1, 8.0, [40.0, 20.0, 0.0, 0.0]), (9, 14.0, [40.0, 20.0, 10.0, 0.0])]
    {
        let (heard, lost) = fire(move |world| {
            let rail = Hitscan::new().with_pierce(pierce).with_pierce_loss(0.5);
            world.spawn(shooter(WeaponSpec::new(1.0, slug(rail))))?;
            world.spawn(dummy(4.0))?.attach((Collider::sphere(0.5), pos(0.0, 0.0, -1.0)))?;
            for distance in [8.0, 12.0, 16.0] {
                world.spawn(dummy(distance))?;
            }
            world.spawn(wall(14.0)).map(drop)
        })?;
        assert_eq!((lost, heard.rays[0].to), (expected.to_vec(), FORWARD * end));
        assert_eq!(heard.hits[1].damage, 20.0);
    }
    Ok(())
}

#[test]
fn a_shot_weakens_with_distance_and_its_areas_go_off_at_the_end_of_its_range() -> Result {
    for (distance, damage, end) in [(5.0, 30.0, 5.0), (15.0, 10.0, 15.0), (20.5, 0.0, 20.0)] {
        let (heard, lost) = fire(move |world| {
            let shot = slug(Hitscan::new().with_falloff(1.0)).with_effect(AreaEffect::new(1.0, []));
            world.spawn(shooter(WeaponSpec::new(1.0, shot)))?;
            world.spawn(dummy(distance)).map(drop)
        })?;
        assert_eq!((lost, heard.blasts), (vec![damage], vec![FORWARD * end]));
        assert_eq!(heard.hits[0].object.is_some(), damage > 0.0);
    }
    Ok(())
}

#[test]
fn each_pellet_has_a_ray_of_its_own_within_the_spread() -> Result {
    let (heard, _) = fire(|world| {
        let shotgun = WeaponSpec::new(1.0, slug(Hitscan::new())).with_pellets(30).with_spread(0.2);
        world.spawn(shooter(shotgun))?;
        world.spawn(wall(10.0)).map(drop)
    })?;
    let strays: Vec<_> = heard.rays.iter().map(|ray| ray.to.xy().norm()).collect();
    assert!(strays.len() == 30 && heard.rays.iter().all(|ray| (ray.to.z + 10.0).abs() < 1e-4));
    assert!(strays.iter().all(|&it| it < 2.03) && strays.iter().any(|&it| it > 1.5));
    Ok(())
}

#[test]
fn the_game_can_spawn_a_shot_itself() -> Result {
    let (heard, lost) = fire(|world| {
        world.spawn((
            Projectile::new(slug(Hitscan::new()).with_radius(0.3), FORWARD),
            pos(0.7, 0.0, 0.0),
        ))?;
        world.spawn(dummy(5.0)).map(drop)
    })?;
    assert_eq!((heard.rays.len(), lost), (1, vec![40.0]));
    Ok(())
}

#[test]
fn a_fight_survives_a_save_a_replay_and_a_rollback() -> Result {
    let start = || {
        let level = |world: &mut World| {
            let gun = WeaponSpec::new(0.1, slug(Hitscan::new().with_pierce(1))).with_spread(0.1);
            world.spawn(shooter(gun))?;
            (2..9).try_for_each(|nth| world.spawn(dummy(nth as f32 * 2.0)).map(drop))
        };
        game().level("range", level).headless()
    };
    let (mut engine, mut loaded) = (start()?, start()?);
    engine.advance(10)?;
    let (checkpoint, before) = (engine.kernel().checkpoint()?, engine.state_hash()?);
    loaded.load_from_bytes(&engine.save_to_bytes()?)?;
    engine.start_recording()?;
    engine.advance(60)?;
    let after = engine.state_hash()?;
    start()?.replay(&engine.stop_recording().unwrap())?;
    loaded.advance(60)?;
    engine.kernel_mut().rewind(&checkpoint)?;
    engine.advance(60)?;
    assert!(before != after && [loaded.state_hash()?, engine.state_hash()?] == [after; 2]);
    Ok(())
}
