use std::f32::consts::FRAC_PI_2;

use playhouse::prelude::*;

use crate::probe::*;

/// A floor, a wall whose face is at z = -5, and a player at the origin.
fn yard(player: FirstPerson) -> EngineBuilder {
    game(move |world| {
        world.spawn((Collider::cuboid(60.0, 1.0, 60.0).solid(), pos(0.0, -0.5, 0.0)))?;
        world.spawn((Collider::cuboid(60.0, 9.0, 1.0).solid(), pos(0.0, 0.0, -5.5)))?;
        world.spawn((player, pos(0.0, 0.9, 0.0))).map(drop)
    })
    .level("menu", |_| Ok(()))
}

fn standing() -> Result<Engine> {
    let mut engine = yard(FirstPerson::default()).headless()?;
    engine.advance(5)?;
    Ok(engine)
}

fn eye(engine: &Engine) -> Transform {
    engine.world().view().transform
}

fn hold(engine: &mut Engine, keys: &[Key], frames: u64) -> Result<Vec3> {
    let start = eye(engine).position;
    keys.iter().for_each(|&key| engine.press(key));
    engine.advance(frames)?;
    keys.iter().for_each(|&key| engine.release(key));
    engine.advance(1)?;
    Ok(eye(engine).position - start)
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3) {
    assert!(found.metric_distance(&expected) < 0.05, "{found:?} is not {expected:?}");
}

#[test]
fn it_walks_and_runs_no_faster_on_a_diagonal_and_stops_at_a_wall() -> Result {
    let mut engine = standing()?;
    assert_near(eye(&engine).position, vec3(0.0, 1.65, 0.0));
    assert_near(hold(&mut engine, &[Key::D], 60)?, RIGHT * 3.0);
    assert_near(hold(&mut engine, &[Key::A, Key::ShiftLeft], 30)?, LEFT * 3.0);
    assert_near(hold(&mut engine, &[Key::S, Key::D], 60)?, (BACK + RIGHT).normalize() * 3.0);
    hold(&mut engine, &[Key::W], 240)?;
    assert!((eye(&engine).position.z + 4.7).abs() < 0.05);
    Ok(())
}

#[test]
fn the_mouse_and_the_arrows_turn_it_and_it_walks_level_the_way_it_faces() -> Result {
    let mut engine = standing()?;
    engine.send(InputEvent::Look(vec2(FRAC_PI_2, 0.5) / 0.0022));
    engine.advance(1)?;
    assert_near(eye(&engine).forward(), vec3(float::cos(0.5), -float::sin(0.5), 0.0));
    assert_near(hold(&mut engine, &[Key::W], 20)?, RIGHT);

    hold(&mut engine, &[Key::Left, Key::Up], 15)?;
    let angles = eye(&engine).euler();
    assert_near(vec3(angles.pitch, angles.yaw, angles.roll), vec3(0.0, 0.5 - FRAC_PI_2, 0.0));
    hold(&mut engine, &[Key::Up], 200)?;
    assert_eq!(engine.world().single::<FirstPerson>()?.1.pitch, 1.55);

    engine.world_mut().single_mut::<FirstPerson>()?.1.invert_y = true;
    engine.send(InputEvent::Look(vec2(0.0, -1e6)));
    engine.advance(1)?;
    assert_eq!(engine.world().single::<FirstPerson>()?.1.pitch, -1.55);
    Ok(())
}

#[test]
fn it_jumps_once_for_each_press_and_lands() -> Result {
    let mut engine = standing()?;
    assert!(hold(&mut engine, &[Key::Space], 22)?.y > 1.4);
    hold(&mut engine, &[Key::Space], 40)?;
    assert_near(eye(&engine).position, vec3(0.0, 1.65, 0.0));
    Ok(())
}

#[test]
fn without_its_character_it_only_looks() -> Result {
    let mut engine = standing()?;
    let player = engine.world().single::<FirstPerson>()?.0;
    engine.world_mut().set_component_enabled::<Character>(player, false)?;
    assert_near(hold(&mut engine, &[Key::W, Key::Space, Key::Left], 30)?, ORIGIN);
    assert!((eye(&engine).euler().yaw - 1.0).abs() < 1e-3);
    engine.world_mut().set_component_enabled::<Character>(player, true)?;
    assert_near(hold(&mut engine, &[], 10)?, ORIGIN);
    Ok(())
}

#[test]
fn it_holds_the_cursor_until_escape_or_its_end() -> Result {
    let mut engine = standing()?;
    let captured = |engine: &mut Engine| {
        engine.advance(1).map(|()| engine.world().input().is_cursor_captured())
    };
    assert!(captured(&mut engine)?);
    engine.tap(Key::Escape);
    assert!(!captured(&mut engine)?);
    engine.tap(PointerButton::Primary);
    assert!(captured(&mut engine)?);
    engine.world_mut().open_level("menu")?;
    assert!(!captured(&mut engine)?);
    assert!(!captured(&mut yard(FirstPerson::default().sensitivity(0.0)).headless()?)?);
    Ok(())
}

#[test]
fn it_keeps_the_games_own_camera_body_aim_and_keys() -> Result {
    let engine = game(|world| {
        let place = pos(0.0, 0.5, 0.0).looking_at(vec3(1.0, 1.5, 0.0));
        let (lens, body) = (Camera::perspective(90.0), Character::capsule(0.25, 0.5));
        world.spawn((FirstPerson::default(), lens, body, place)).map(drop)
    })
    .bindings(Bindings::new().action("jump", [Key::J]))
    .headless()?;
    assert_eq!(engine.world().view().camera, Camera::perspective(90.0));
    assert_eq!(engine.world().count::<Camera>(), 1);
    assert_near(eye(&engine).position, vec3(0.0, 0.85, 0.0));
    assert_near(eye(&engine).forward(), (RIGHT + UP).normalize());
    assert_eq!(engine.world().input().bindings().buttons("jump"), [Key::J.into()]);
    Ok(())
}

#[test]
fn bad_settings_are_refused() {
    let player = FirstPerson::default();
    assert_refused(yard(player.speeds(f32::NAN, 1.0)).headless(), &["walk_speed is NaN"]);
    assert_refused(yard(player.sensitivity(-1.0)).headless(), &["sensitivity is -1", "use 0 to"]);
}

#[test]
fn saved_at_any_frame_it_goes_on_in_an_engine_that_never_spawned_one() -> Result {
    let (mut unbroken, mut broken) = (standing()?, standing()?);
    let mut rng = Rng::new(5);
    for frame in 0..90 {
        let saved = broken.save_to_bytes()?;
        assert_eq!(saved, unbroken.save_to_bytes()?, "frame {frame}");
        broken = yard(FirstPerson::default()).start_level("menu").headless()?;
        broken.load_from_bytes(&saved)?;
        let key = [Key::W, Key::D, Key::Space, Key::Left, Key::ShiftLeft][rng.range(0..5_usize)];
        let look = vec2(rng.range(-30.0..30.0), rng.range(-30.0..30.0));
        for engine in [&mut unbroken, &mut broken] {
            engine.send(InputEvent::Look(look));
            if frame % 3 == 2 {
                engine.release(key)
            } else {
                engine.press(key)
            }
            engine.advance(1)?;
        }
    }
    assert!(eye(&broken).position.xz().norm() > 1.0);
    Ok(())
}

#[test]
fn disabling_the_controller_stops_the_walk_once() -> Result {
    let mut engine = yard(FirstPerson::default()).headless()?;
    engine.press(Key::D);
    engine.advance(10)?;
    let player = engine.world().single::<FirstPerson>()?.0;
    engine.world_mut().set_component_enabled::<FirstPerson>(player, false)?;
    engine.advance(120)?;
    assert!(engine.world().transform(player)?.position.x < 0.6);
    engine.world_mut().get_mut::<Character>(player)?.walk(RIGHT);
    engine.advance(120)?;
    assert!(engine.world().transform(player)?.position.x > 2.4, "a cutscene can walk it");
    Ok(())
}
