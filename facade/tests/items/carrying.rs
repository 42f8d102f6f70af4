use playhouse::{interact::*, prelude::*};

use crate::room::*;

fn crate_of(world: &mut World, mass: f32, at: Vec3) -> Result<Entity> {
    let list = (Mesh::cube(0.4), Body::dynamic().mass(mass), Portable::new("the crate"), "crate");
    Ok(world.spawn((list, Transform::at(at)))?.id())
}

fn store(mass: f32) -> EngineBuilder {
    room(move |world| crate_of(world, mass, vec3(0.0, 0.2, -0.9)).map(drop))
}

fn lift(engine: &mut Engine) -> Result {
    look_at(engine, place(engine, tagged(engine, "crate")))?;
    tap(engine, Key::E, 1)?;
    look_at(engine, vec3(0.0, EYE, -9.0))?;
    engine.advance(50)
}

fn carrying(mass: f32) -> Result<(Engine, Entity)> {
    let mut engine = start(store(mass))?;
    lift(&mut engine)?;
    let body = held(&engine).expect("a crate in hand");
    Ok((engine, body))
}

fn wall(engine: &mut Engine, size: [f32; 3], at: Transform) -> Result {
    engine.world_mut().spawn((Collider::cuboid(size[0], size[1], size[2]).solid(), at)).map(drop)
}

#[test]
fn light_and_heavy_bodies_come_to_rest_in_front_and_follow_a_run() -> Result {
    for mass in [0.1, 5.0, 30.0] {
        let (mut engine, body) = carrying(mass)?;
        let offset =
            |engine: &Engine| place(engine, body) - engine.world().view().transform.position;
        let rest = offset(&engine);
        assert!((rest - vec3(0.0, -0.28, -0.8)).norm() < 0.03, "{mass} kg: {rest:?}");
        engine.advance(5)?;
        assert!((offset(&engine) - rest).norm() < 0.002, "{mass} kg has not settled");

        engine.press(Key::ShiftLeft);
        engine.press(Key::W);
        engine.advance(90)?;
        assert!((offset(&engine) - rest).norm() < 0.15, "{mass} kg: {:?}", offset(&engine));
        assert!(place(&engine, player(&engine)).z < -8.5, "{mass} kg slowed its holder");
    }
    Ok(())
}

#[test]
fn a_body_follows_a_sudden_turn_about() -> Result {
    let (mut engine, body) = carrying(10.0)?;
    look_at(&mut engine, vec3(0.0, EYE, 9.0))?;
    engine.advance(60)?;
    assert_eq!(held(&engine), Some(body));
    assert!((place(&engine, body).z - 0.8).abs() < 0.05, "{:?}", place(&engine, body));
    assert!(place(&engine, player(&engine)).xz().norm() < 0.05);
    Ok(())
}

#[test]
fn too_much_mass_is_refused_in_the_prompt_and_by_the_call() -> Result {
    let mut engine = start(store(31.0))?;
    let (me, body) = (player(&engine), tagged(&engine, "crate"));
    look_at(&mut engine, vec3(0.0, 0.3, -0.9))?;
    tap(&mut engine, Key::E, 1)?;
    assert_eq!(prompt(&engine), "Pick up the crate (Too heavy)");
    assert_eq!((held(&engine), message(&engine)), (None, Some("Too heavy")));
    assert_refused(engine.world_mut().pick_up(me, body), &["crate", "31 kg", "max_mass"]);
    assert_refused(engine.world_mut().pick_up(me, me), &["no dynamic `Body`"]);
    assert_refused(engine.world_mut().spawn(Hands::default().distance(f32::NAN)), &["distance"]);
    Ok(())
}

#[test]
fn a_thin_wall_stops_a_body_that_is_walked_swung_or_thrown_at_it() -> Result {
    let (mut engine, body) = carrying(1.0)?;
    wall(&mut engine, [20.0, 6.0, 0.02], pos(0.0, 3.0, -2.0))?;
    let mut rng = Rng::new(3);
    engine.press(Key::W);
    engine.press(Key::ShiftLeft);
    for frame in 0..300 {
        if frame > 60 && frame % 10 == 0 {
            let eye = engine.world().view().transform.position;
            look_at(&mut engine, eye + vec3(rng.range(-1.0..1.0), rng.range(-1.0..1.0), -1.0))?;
        }
        assert!(frame != 60 || held(&engine) == Some(body), "walking into a wall dropped it");
        if frame == 250 {
            engine.tap(Key::T);
        }
        engine.advance(1)?;
        assert!(place(&engine, body).z > -1.9, "frame {frame}: {:?}", place(&engine, body));
    }
    Ok(())
}

#[test]
fn a_body_that_is_left_behind_is_let_go() -> Result {
    let (mut engine, body) = carrying(1.0)?;
    wall(&mut engine, [20.0, 6.0, 0.05], pos(0.0, 3.0, -0.45))?;
    engine.advance(50)?;
    assert_eq!((held(&engine), notes(&mut engine)), (None, vec!["Stuck".to_owned()]));
    assert!(place(&engine, body).z < -0.5);

    let (mut engine, body) = carrying(1.0)?;
    let me = player(&engine);
    engine.world_mut().teleport(me, vec3(30.0, 0.91, 0.0))?;
    engine.advance(20)?;
    assert!(held(&engine).is_none() && place(&engine, body).x.abs() < 0.1);
    Ok(())
}

#[test]
fn nobody_flies_on_what_they_hold_or_on_what_that_bears() -> Result {
    let mut engine = start(room(|world| {
        let board = || (Collider::cuboid(2.0, 0.1, 2.0), Portable::default());
        world.spawn((board(), pos(0.0, 0.05, -2.0), "under"))?;
        world.spawn((board(), pos(0.0, 0.15, -2.0), "over")).map(drop)
    }))?;
    let (me, boards) = (player(&engine), ["under", "over"].map(|tag| tagged(&engine, tag)));
    for board in boards {
        engine.world_mut().teleport(me, vec3(0.0, 1.15, -2.0))?;
        engine.advance(20)?;
        look_at(&mut engine, vec3(0.0, 0.0, -2.1))?;
        assert_eq!(prompt(&engine), "");
        assert_refused(engine.world_mut().pick_up(me, board), &["lift itself"]);
    }

    // Jumping, grabbing in the air and looking up gains nothing either.
    let mut highest = 0.0_f32;
    for frame in 0..400 {
        engine.tap(Key::Space);
        engine.world_mut().get_mut::<FirstPerson>(me)?.pitch =
            if frame % 40 < 20 { -1.5 } else { 1.5 };
        engine.world_mut().pick_up(me, boards[frame / 200]).ok();
        engine.advance(1)?;
        highest = highest.max(place(&engine, me).y);
    }
    assert!(highest < 4.5, "{highest}");
    Ok(())
}

#[test]
fn a_held_body_does_not_shove_a_heavy_one() -> Result {
    let (mut engine, _) = carrying(5.0)?;
    let safe = (Collider::cuboid(2.0, 2.0, 2.0), Body::dynamic().mass(500.0), pos(0.0, 1.0, -2.5));
    let safe = engine.world_mut().spawn(safe)?.id();
    hold(&mut engine, Key::W, 180)?;
    assert!((place(&engine, safe).z + 2.5).abs() < 0.05, "{:?}", place(&engine, safe));
    Ok(())
}

#[test]
fn it_turns_with_its_holder_and_by_the_keys() -> Result {
    let (mut engine, body) = carrying(2.0)?;
    let yaw = |engine: &Engine| engine.world().transform(body).unwrap().euler().yaw;
    look_at(&mut engine, vec3(-9.0, EYE, -9.0))?;
    engine.advance(30)?;
    assert!((yaw(&engine) - 0.785).abs() < 0.03, "{}", yaw(&engine));
    hold(&mut engine, Key::X, 12)?;
    engine.advance(30)?;
    assert!((yaw(&engine) - 1.285).abs() < 0.03, "{}", yaw(&engine));
    let me = player(&engine);
    assert_refused(engine.world_mut().turn_held(me, vec2(f32::NAN, 0.0)), &["finite"]);
    Ok(())
}

#[test]
fn use_and_drop_set_it_down_and_light_things_are_thrown_further() -> Result {
    let mut distances = Vec::new();
    for (mass, key) in [(1.0, Key::E), (1.0, Key::G), (25.0, Key::T), (1.0, Key::T)] {
        let (mut engine, body) = carrying(mass)?;
        tap(&mut engine, key, 120)?;
        assert_eq!(notes(&mut engine), [if key == Key::T { "Thrown" } else { "Dropped" }]);
        assert!(held(&engine).is_none() && place(&engine, body).y < 0.3);
        distances.push(-place(&engine, body).z);
    }
    assert!(distances[0] < 0.9 && distances[1] < 0.9, "{distances:?}");
    assert!(distances[2] > 1.5 && distances[3] > 2.0 * distances[2], "{distances:?}");
    Ok(())
}

#[test]
fn hands_empty_when_the_body_or_they_themselves_go() -> Result {
    let (mut engine, body) = carrying(1.0)?;
    let me = player(&engine);
    let thief = engine.world_mut().spawn(Hands::default())?.id();
    assert_refused(engine.world_mut().pick_up(thief, body), &["player", "holds it"]);
    engine.world_mut().set_component_enabled::<Hands>(me, false)?;
    engine.advance(1)?;
    assert_eq!((held(&engine), notes(&mut engine)), (None, vec!["Dropped".to_owned()]));

    engine.world_mut().set_component_enabled::<Hands>(me, true)?;
    engine.world_mut().pick_up(me, body)?;
    engine.world_mut().destroy(body)?;
    engine.advance(1)?;
    assert_eq!(held(&engine), None);
    Ok(())
}

#[test]
fn carrying_survives_a_save_a_rewind_and_a_replay() -> Result {
    assert_repeats(
        || store(4.0),
        lift,
        |engine| {
            engine.press(Key::Left);
            hold(engine, Key::W, 20)?;
            engine.release(Key::Left);
            hold(engine, Key::V, 10)?;
            assert!(held(engine).is_some());
            tap(engine, Key::T, 8)
        },
    )
}
