use playhouse::{gameplay::*, prelude::*};

use crate::probe::*;

/// A guard at the origin who faces -Z, and a thief 6 m before it.
fn yard(sight: Sight) -> Result<Engine> {
    game(move |world| {
        world.spawn(block([200.0, 1.0, 200.0], [0.0, -0.5, 0.0]))?;
        world.spawn((sight.clone(), Character::new(), pos(0.0, 0.91, 0.0), "guard"))?;
        world.spawn((Character::new(), pos(0.0, 0.91, -6.0), "thief")).map(drop)
    })
    .setup(log::<Seen>)
    .setup(log::<LostSight>)
    .headless()
}

fn keen() -> Sight {
    Sight::of("thief").lose_time(0.0)
}

fn sight(engine: &Engine) -> &Sight {
    engine.world().single::<Sight>().expect("a sight").1
}

fn sees_at(engine: &mut Engine, x: f32, z: f32) -> Result<bool> {
    let thief = the(engine, "thief");
    engine.world_mut().teleport(thief, vec3(x, 0.91, z))?;
    engine.advance(1)?;
    Ok(sight(engine).sees(thief))
}

#[test]
fn it_sees_within_its_cone_and_range_and_turns_with_its_object() -> Result {
    let mut engine = yard(keen().range(10.0).fov(90.0))?;
    for (x, z, sees) in
        [(4.8, -5.0, true), (5.2, -5.0, false), (0.0, -9.9, true), (0.0, -10.1, false)]
    {
        assert_eq!(sees_at(&mut engine, x, z)?, sees, "{x}, {z}");
    }
    assert!(!sees_at(&mut engine, 0.0, 3.0)?);
    let guard = the(&engine, "guard");
    engine.world_mut().transform_mut(guard)?.rotate_y(3.0);
    assert!(sees_at(&mut engine, 0.0, 3.0)?);
    Ok(())
}

#[test]
fn walls_block_it_but_glass_triggers_characters_and_low_cover_do_not() -> Result {
    let wall = || Collider::cuboid(4.0, 6.0, 0.2);
    for (collider, sees) in [
        (wall().solid(), false),
        (wall().solid().respond(Sight::CHANNEL, CollisionResponse::Ignore), true),
        (wall().trigger(), true),
        (Collider::cuboid(4.0, 2.8, 0.2).solid(), true),
    ] {
        let mut engine = yard(keen())?;
        spawn(&mut engine, (collider, pos(0.0, 0.0, -5.0)))?;
        spawn(&mut engine, (Character::capsule(0.6, 1.2), pos(0.0, 1.21, -3.0)))?;
        assert_eq!(sees_at(&mut engine, 0.0, -6.0)?, sees);
    }
    Ok(())
}

#[test]
fn it_takes_time_to_notice_and_to_lose_and_remembers_where() -> Result {
    let mut engine = yard(Sight::of("thief").notice_time(0.5))?;
    let thief = the(&engine, "thief");
    engine.advance(15)?;
    assert_near(sight(&engine).awareness(), 0.5, 1e-3);
    assert!(events::<Seen>(&mut engine).is_empty() && sight(&engine).last_seen().is_none());
    engine.advance(15)?;
    assert_eq!(events::<Seen>(&mut engine)[0].target, thief);

    for _ in 0..3 {
        assert!(sees_at(&mut engine, 0.0, 5.0)?, "a glimpse of a pillar loses nothing");
        engine.advance(20)?;
        sees_at(&mut engine, 2.0, -7.0)?;
    }
    sees_at(&mut engine, 0.0, 5.0)?;
    engine.advance(29)?;
    let lost = events::<LostSight>(&mut engine);
    assert_eq!((lost.len(), lost[0].position.xz()), (1, vec2(2.0, -7.0)));
    assert_eq!(sight(&engine).last_seen().map(|it| it.position), Some(lost[0].position));
    assert_eq!((sight(&engine).awareness(), events::<Seen>(&mut engine).len()), (0.0, 0));
    Ok(())
}

#[test]
fn what_is_destroyed_is_lost_at_once_and_what_is_hidden_is_not_seen() -> Result {
    let mut engine = yard(Sight::of("thief").or("gem"))?;
    let (thief, gem) = (the(&engine, "thief"), spawn(&mut engine, (pos(1.0, 1.0, -3.0), "gem"))?);
    engine.world_mut().set_hidden(thief, true)?;
    engine.advance(1)?;
    assert_eq!(Vec::from_iter(sight(&engine).seen().map(|it| it.target)), [gem]);
    engine.world_mut().destroy(gem)?;
    engine.advance(1)?;
    assert_eq!(events::<LostSight>(&mut engine)[0].target, gem);
    Ok(())
}

#[test]
fn an_attached_eye_looks_out_of_its_owner_and_tells_it() -> Result {
    let mut engine = game(|world| {
        let mut turret = world.spawn(block([1.0; 3], [0.0; 3]))?;
        turret.attach(keen())?.offset(Transform::default().looking_at(RIGHT));
        turret.on(|me, _: &Seen| note(me.world_mut(), "alarm"));
        world.spawn((block([1.0; 3], [5.0, 0.0, 0.0]), "thief")).map(drop)
    })
    .headless()?;
    engine.advance(2)?;
    assert_eq!(events::<String>(&mut engine), ["alarm"]);
    Ok(())
}

#[test]
fn a_crowd_sees_just_what_a_test_of_every_pair_finds() -> Result {
    let (mut engine, mut rng) = (game(|_| Ok(())).headless()?, Rng::new(11));
    let mut crowd = Vec::new();
    for nth in 0..150 {
        let place = pos(rng.range(-90.0..90.0), rng.range(-5.0..5.0), rng.range(-90.0..90.0));
        let range = if nth == 0 { 1e9 } else { rng.range(0.0..40.0) };
        let eyes = Sight::of("bird").range(range).fov(360.0);
        crowd.push((spawn(&mut engine, (eyes, place, "bird"))?, place.position, range));
    }
    engine.advance(1)?;
    for &(bird, place, range) in &crowd {
        let near = crowd.iter().filter(|it| it.0 != bird && it.1.metric_distance(&place) <= range);
        let seen = engine.world().get::<Sight>(bird)?.seen().map(|it| it.target);
        assert_eq!(Vec::from_iter(seen), Vec::from_iter(near.map(|it| it.0)));
    }
    Ok(())
}

#[test]
fn bad_numbers_are_refused_at_spawn_and_when_written_later() -> Result {
    assert_refused(yard(keen().fov(400.0)), &["fov", "400", "degrees"]);
    let mut engine = yard(keen())?;
    engine.world_mut().single_mut::<Sight>()?.1.range = f32::NAN;
    assert_refused(engine.advance(1), &["Sight", "guard", "NaN"]);
    Ok(())
}

#[test]
fn the_overlay_draws_a_cone_that_turns_red_on_seeing() -> Result {
    let level = |world: &mut World| {
        world.spawn((Camera::default(), pos(0.0, 20.0, 0.1).looking_at(ORIGIN)))?;
        world.spawn(keen().range(8.0)).map(drop)
    };
    let mut engine = game(level).size(640, 360).headless()?;
    let red = |engine: &mut Engine| -> Result<usize> {
        engine.advance(1)?;
        let picture = engine.screenshot()?;
        let is_red = |it: &&[u8]| it[0] > 100 && it[1] < it[0] / 2;
        Ok(picture.pixels().chunks(4).filter(is_red).count())
    };
    engine.show_inspector(true);
    engine.tap(Key::F8);
    let calm = red(&mut engine)?;
    spawn(&mut engine, (pos(0.0, 0.0, -5.0), "thief"))?;
    assert!(red(&mut engine)? > calm + 200);
    Ok(())
}

#[test]
fn it_survives_a_save_a_rewind_and_a_replay() -> Result {
    let game = || {
        game(|world| {
            world.spawn(Sight::of("thief").fov(60.0).notice_time(0.1).lose_time(0.1))?;
            let dash = MoveTo::new(vec3(9.0, 0.0, -5.0), 20.0);
            world.spawn((pos(-5.0, 0.0, -5.0), dash, "thief")).map(drop)
        })
    };
    let engine = assert_survives(game, 40, |_, _| {})?;
    assert!(sight(&engine).last_seen().is_some() && sight(&engine).seen().next().is_none());
    Ok(())
}
