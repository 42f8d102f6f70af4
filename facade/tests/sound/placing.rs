//! Panning, falloff and muffling.

use std::f32::consts::PI;

use playhouse::{audio::*, prelude::*};

use crate::probe::*;

fn ears_for(place: Transform) -> Result<[f32; 2]> {
    let level =
        move |world: &mut World| world.spawn((LoopingSound::new(tone(500.0)), place)).map(drop);
    Ok(settled(&mut game(level).headless()?)?.loudness().map(|it| it / TONE))
}

/// The levels of a low and a high tone from 4 m ahead, past what `between` spawns.
fn past(between: impl Fn(&mut World, Entity) -> Result + 'static) -> Result<[f32; 2]> {
    let both = LoopingSound::new(tone(200.0).and(tone(5000.0)));
    let mut engine = game(move |world| {
        let source = world.spawn((both.clone(), pos(0.0, 0.0, -4.0)))?.id();
        between(world, source)
    })
    .headless()?;
    let heard = settled(&mut engine)?;
    Ok([200.0, 5000.0].map(|hertz| level(&heard, hertz)))
}

fn wall() -> Collider {
    Collider::cuboid(10.0, 10.0, 0.2).solid()
}

#[test]
fn a_sound_pans_with_its_direction_and_keeps_its_power() -> Result {
    let mut last = 0.0;
    for step in -3..=3 {
        let (sin, cos) = float::sin_cos(step as f32 * PI / 6.0);
        let [left, right] = ears_for(pos(3.0 * sin, 0.0, -3.0 * cos))?;
        assert_near(left * left + right * right, 2.0, 0.02);
        assert!(right / left > last);
        last = right / left;
        if step == 0 {
            assert_eq!(left, right);
        }
    }
    assert_near(last, 4.36, 0.05);
    Ok(())
}

#[test]
fn turning_the_camera_round_swaps_the_ears() -> Result {
    let mut engine =
        game(|world| world.spawn((LoopingSound::new(tone(500.0)), pos(3.0, 0.0, 0.0))).map(drop))
            .headless()?;
    let [left, right] = settled(&mut engine)?.loudness();
    let ears = engine.world().tagged("ears")[0];
    engine.world_mut().transform_mut(ears)?.rotate_y(PI);
    let turned = settled(&mut engine)?.loudness();
    assert_near(turned[0], right, 0.001);
    assert_near(turned[1], left, 0.001);
    Ok(())
}

#[test]
fn a_sound_halves_as_its_distance_doubles_and_is_silent_out_of_range() -> Result {
    for (metres, expected) in
        [(0.0, 1.0), (5.0, 1.0), (10.0, 0.5), (20.0, 0.24), (40.0, 0.098), (79.0, 0.002)]
    {
        assert_near(ears_for(pos(0.0, 0.0, -metres))?[0], expected, 0.004);
    }
    assert_eq!(ears_for(pos(0.0, 0.0, -80.0))?, [0.0; 2]);
    assert_eq!(ears_for(pos(1e30, 0.0, 3e38))?, [0.0; 2]);
    Ok(())
}

#[test]
fn a_sound_that_plays_once_moves_with_its_object() -> Result {
    let mut engine = empty().headless()?;
    let car = engine.world_mut().spawn(pos(-90.0, 0.0, 0.0))?.id();
    engine.world_mut().play(beep(500.0, 2.0))?.from(car);
    assert_eq!(settled(&mut engine)?.peak(), 0.0);
    engine.world_mut().transform_mut(car)?.position.x = 3.0;
    let [left, right] = settled(&mut engine)?.loudness();
    assert!(right > TONE && left < TONE / 2.0);
    Ok(())
}

#[test]
fn a_wall_quietens_and_dulls_and_two_do_so_more() -> Result {
    let walls = |count: u8| {
        past(move |world, _| {
            (1..=count)
                .try_for_each(|z| world.spawn((wall(), pos(0.0, 0.0, -f32::from(z)))).map(drop))
        })
    };
    let [open, one, two] = [walls(0)?, walls(1)?, walls(2)?];
    assert!(open[0] > 0.99 && open[1] > 0.99, "{open:?}");
    assert_near(one[0], 0.33, 0.02);
    assert!(
        one[1] < 0.02 && two[0] < 0.2 && two[0] > 0.1 && two[1] < one[1] / 2.0,
        "{one:?} {two:?}"
    );
    Ok(())
}

#[test]
fn sound_bends_round_a_pillar() -> Result {
    let pillar = || (Collider::cylinder(0.3, 10.0).solid(), pos(0.0, 0.0, -2.0));
    let [low, high] = past(move |world, _| world.spawn(pillar()).map(drop))?;
    assert!((0.65..0.8).contains(&low) && (0.15..0.5).contains(&high), "{low} {high}");
    Ok(())
}

#[test]
fn only_other_solid_things_in_between_muffle() -> Result {
    let harmless: [fn(&mut World, Entity) -> Result; 7] = [
        |world, source| world.insert(source, Collider::cuboid(3.0, 3.0, 3.0).solid()),
        |world, source| world.attach(source, (wall(), pos(0.0, 0.0, 1.0))).map(drop),
        |world, _| {
            world.spawn((Collider::cuboid(9.0, 9.0, 0.2).trigger(), pos(0.0, 0.0, -2.0))).map(drop)
        },
        |world, _| {
            world
                .spawn((wall().respond("sound", CollisionResponse::Ignore), pos(0.0, 0.0, -2.0)))
                .map(drop)
        },
        |world, _| world.spawn((Character::capsule(1.0, 30.0), pos(0.0, 0.0, -2.0))).map(drop),
        |world, _| world.spawn((wall(), Transform::IDENTITY)).map(drop),
        |world, _| world.spawn((wall(), pos(0.0, 0.0, -4.0))).map(drop),
    ];
    for (nth, between) in harmless.into_iter().enumerate() {
        assert!(past(between)?[1] > 0.99, "{nth}");
    }
    let through = past(|world, source| {
        world.insert(source, world.get::<LoopingSound>(source)?.clone().through_walls())?;
        world.spawn((wall(), pos(0.0, 0.0, -2.0))).map(drop)
    })?;
    assert!(through[1] > 0.99);
    Ok(())
}
