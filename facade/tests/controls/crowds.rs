//! Many senses and `Offscreen`s, beside a model that visits every one.

use playhouse::{gameplay::*, prelude::*};

use crate::probe::*;

fn anywhere(rng: &mut Rng) -> Transform {
    pos(rng.range(-70.0..70.0), rng.range(-5.0..5.0), rng.range(-70.0..70.0))
}

fn guard(rng: &mut Rng) -> impl Bundle + use<> {
    let sight = Sight::of("thief").fov(360.0).range(rng.range(5.0..30.0)).lose_time(0.0);
    let hearing = Hearing::default().sensitivity(rng.range(0.5..2.0));
    (sight, hearing, Offscreen::beyond(40.0), anywhere(rng), "guard")
}

fn meddle(world: &mut World, rng: &mut Rng) -> Result {
    let guards = world.tagged("guard");
    let (one, place) = (guards[rng.range(0..guards.len())], anywhere(rng));
    match rng.range(0..9) {
        0 => *world.transform_mut(one)? = place,
        1 => *world.transform_mut(world.tagged("thief")[0])? = place,
        2 => *world.transform_mut(world.tagged("eye")[0])? = place,
        3 => world.set_paused(one, !world.paused(one))?,
        4 => world.get_mut::<Sight>(one)?.range = rng.range(0.0..90.0),
        5 => _ = world.spawn_child(one, guard(rng))?,
        6 => world.destroy(one)?,
        7 => _ = world.spawn(guard(rng))?,
        _ => guards.into_iter().try_for_each(|it| world.set_paused(it, false))?,
    }
    Ok(())
}

#[test]
fn senses_and_the_view_reach_what_a_scan_would() -> Result {
    let mut engine = game(|world| {
        let mut rng = Rng::new(1);
        world.spawn((Camera::default(), Transform::IDENTITY, "eye"))?;
        world.spawn((Transform::IDENTITY, "thief"))?;
        (0..90).try_for_each(|_| world.spawn(guard(&mut rng)).map(drop))
    })
    .headless()?;
    let (mut rng, mut marked, mut counts) = (Rng::new(2), None, [0; 3]);
    for frame in 0..400 {
        meddle(engine.world_mut(), &mut rng)?;
        let (noise, name) = (anywhere(&mut rng).position, format!("noise {frame}"));
        engine.world_mut().make_noise(Noise::new(&name, 20.0).at(noise))?;
        engine.advance(1)?;
        let (world, thief) = (engine.world(), the(&engine, "thief"));
        let [seen, eye] =
            [thief, the(&engine, "eye")].map(|it| world.transform(it).unwrap().position);
        for guard in world.tagged("guard") {
            let (here, is_on) = (world.world_transform(guard)?.position, world.is_active(guard));
            let (sight, ears) = (world.get::<Sight>(guard)?, world.get::<Hearing>(guard)?);
            let hears = ears.last_heard().is_some_and(|it| it.is(&name));
            let found = [sight.sees(thief), hears, !world.get::<Offscreen>(guard)?.is_offscreen()];
            let reaches = [(seen, sight.range), (noise, 20.0 * ears.sensitivity), (eye, 40.0)];
            let expected = reaches.map(|(point, reach)| here.metric_distance(&point) <= reach);
            assert!(if is_on { found == expected } else { !hears }, "{guard} in frame {frame}");
            counts.iter_mut().zip(found).for_each(|(count, it)| *count += u32::from(it));
        }
        match (frame % 50, &marked) {
            (10, _) => marked = Some((engine.checkpoint()?, engine.save_to_bytes()?)),
            (30, Some((checkpoint, _))) if frame % 150 > 50 => engine.rewind(checkpoint)?,
            (30, Some((_, bytes))) => engine.load_from_bytes(bytes)?,
            _ => {}
        }
    }
    assert!(counts.iter().all(|&count| count > 1000), "{counts:?}");
    Ok(())
}

#[test]
fn a_guard_whom_a_handler_calls_over_sees_in_the_same_frame() -> Result {
    let mut engine = game(|world| {
        world.spawn((pos(0.0, 0.0, -5.0), "thief"))?;
        (0..40).try_for_each(|nth| {
            world.spawn((Sight::of("thief"), pos(nth as f32 * 100.0, 0.0, 0.0), "guard")).map(drop)
        })
    })
    .setup(|world| {
        world.on(|world, _: &Seen| {
            *world.transform_mut(world.tagged("guard")[39])? = Transform::IDENTITY;
            Ok(())
        });
        Ok(())
    })
    .headless()?;
    engine.advance(1)?;
    let world = engine.world();
    assert!(world.get::<Sight>(world.tagged("guard")[39])?.sees(the(&engine, "thief")));
    Ok(())
}
