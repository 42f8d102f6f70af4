use playhouse::prelude::*;

use crate::probe::*;

fn block(color: Color) -> Mesh {
    Mesh::cube(2.0).unlit().color(color)
}

fn middle(engine: &mut Engine) -> Result<Color> {
    engine.screenshot()?.pixel(80, 45).context("the middle pixel")
}

#[test]
fn changing_anything_about_an_object_changes_the_picture() -> Result {
    let mut engine = empty().background(Color::BLACK).headless()?;
    let parent = engine.world_mut().spawn(Transform::IDENTITY)?.id();
    let thing = engine.world_mut().spawn_child(parent, block(Color::RED))?.id();
    let mut after = |change: &dyn Fn(&mut World) -> Result| {
        change(engine.world_mut()).and_then(|()| middle(&mut engine))
    };

    assert_eq!(after(&|_| Ok(()))?, Color::RED);
    assert_eq!(
        after(&|world| world.get_mut::<Mesh>(thing).map(|mesh| mesh.material.color = Color::BLUE))?,
        Color::BLUE
    );
    type Switch<'a> = &'a dyn Fn(&mut World, bool) -> Result;
    let switches: [Switch; 5] = [
        &|world, off| world.set_hidden(parent, off),
        &|world, off| world.set_enabled(thing, !off),
        &|world, off| world.set_component_enabled::<Mesh>(thing, !off),
        &|world, off| world.get_mut::<Mesh>(thing).map(|mesh| mesh.visible = !off),
        &|world, off| {
            world.transform_mut(parent).map(|place| place.position.x = f32::from(off) * 5.0)
        },
    ];
    for switch in switches {
        assert_eq!(after(&|world| switch(world, true))?, Color::BLACK);
        assert_eq!(after(&|world| switch(world, false))?, Color::BLUE);
    }
    assert_eq!(after(&|world| world.insert(thing, block(Color::LIME)))?, Color::LIME);
    assert_eq!(after(&|world| world.destroy(parent))?, Color::BLACK);
    Ok(())
}

#[test]
fn a_scene_that_is_kept_up_draws_like_one_built_afresh() -> Result {
    let (mut engine, mut rng) = (empty().headless()?, Rng::new(8));
    for round in 0..60 {
        for _ in 0..rng.range(1..8) {
            let world = engine.world_mut();
            let all: Vec<_> = world.entities().into_iter().collect();
            let (one, other) = (rng.pick(&all).copied(), rng.pick(&all).copied());
            let place = Transform::at(rng.direction() * rng.range(0.5..3.0));
            let mesh =
                block(*rng.pick(&[Color::RED, Color::LIME, Color::BLUE]).context("a colour")?);
            // Some are refused, such as a cycle of parents; that changes nothing.
            let _ = match (rng.range(0..10), one) {
                (0, Some(one)) => world.destroy(one),
                (1, Some(one)) => world.set_parent(one, other),
                (2, Some(one)) => world.set_hidden(one, rng.chance(0.3)),
                (3, Some(one)) => world.insert(one, place),
                (4, Some(one)) => world.remove::<Mesh>(one).map(drop),
                (5, Some(one)) => world.attach(one, (mesh, place)).map(drop),
                _ => world.spawn((mesh, place)).map(drop),
            };
            engine.advance(rng.range(0..2))?;
        }
        let mut fresh = empty().headless()?;
        fresh.load_from_bytes(&engine.save_to_bytes()?)?;
        assert_eq!(engine.screenshot()?.to_png()?, fresh.screenshot()?.to_png()?, "round {round}");
    }
    Ok(())
}

#[test]
fn still_objects_upload_nothing_and_share_one_draw() -> Result {
    let mut engine = game(|world| {
        world.spawn_batch((0..50).map(|z| (block(Color::RED), pos(0.0, 0.0, -z as f32)))).map(drop)
    })
    .headless()?;
    for uploaded in [50, 0] {
        engine.advance(1)?;
        engine.draw()?;
        assert_eq!(
            (engine.render_stats().uploaded_instances, engine.render_stats().draw_calls),
            (uploaded, 1)
        );
    }
    Ok(())
}

#[test]
fn the_view_follows_the_first_enabled_camera_or_the_chosen_object() -> Result {
    let mut engine = empty().headless()?;
    let world = engine.world_mut();
    let first = world.spawn((Camera::perspective(30.0), pos(1.0, 0.0, 0.0)))?.id();
    let car = world.spawn(pos(0.0, 0.0, -20.0))?.id();
    world.attach(car, Camera::perspective(90.0))?.offset(pos(0.0, 2.0, 0.0));
    let mut after = |change: &dyn Fn(&mut World) -> Result| -> Result<_> {
        change(engine.world_mut())?;
        engine.advance(1)?;
        Ok((engine.world().view().transform.position, engine.world().view().camera.fov))
    };
    let chase = (vec3(0.0, 2.0, -20.0), 90.0);
    assert_eq!(after(&|_| Ok(()))?, (RIGHT, 30.0));
    assert_eq!(after(&|world| world.set_enabled(first, false))?, chase);
    let follow_car = |world: &mut World| {
        world.view_mut().follow(car);
        world.set_enabled(first, true)
    };
    assert_eq!(after(&follow_car)?, chase);
    assert_eq!(after(&|world| world.destroy(car))?, chase);
    let fence = |world: &mut World| {
        world.view_mut().bounds = Some(Aabb::from_center(ORIGIN, vec3(5.0, 5.0, 5.0)));
        Ok(())
    };
    assert_eq!(after(&fence)?.0, vec3(0.0, 2.0, -5.0));
    Ok(())
}

#[test]
fn an_orbit_turns_with_a_drag_and_zooms_with_the_wheel() -> Result {
    let mut engine = game(|world| {
        world.spawn((Camera::default(), Orbit::new(UP, 4.0).angles(0.0, 0.0))).map(drop)
    })
    .headless()?;
    engine.move_pointer(vec2(80.0, 45.0));
    engine.press(PointerButton::Primary);
    engine.move_pointer(vec2(30.0, 45.0));
    engine.send(InputEvent::Wheel(vec2(0.0, 1e6)));
    engine.advance(1)?;
    let view = engine.world().view();
    assert!(
        view.transform.position.x > 1.0
            && (view.transform.position.metric_distance(&UP) - 80.0).abs() < 1e-3
    );
    assert!(view.world_to_logical(UP).position.metric_distance(&vec2(80.0, 45.0)) < 0.01);
    Ok(())
}

#[derive(Component)]
struct Blot(Color, i32);

impl Draw for Blot {
    fn draw(&self, _: Entity, _: &World, canvas: &mut Canvas) -> Result {
        canvas.fill(self.0);
        Ok(())
    }

    fn layer(&self) -> i32 {
        self.1
    }
}

#[test]
fn the_screen_draws_by_layer_then_spawn_order_over_the_world() -> Result {
    let mut engine =
        game(|world| world.spawn(block(Color::WHITE)).map(drop)).drawn::<Blot>().headless()?;
    let dot = |color| (Shape::circle(9.0).fill(color), pos(80.0, 45.0, 0.0));
    let oldest = engine.world_mut().spawn(Blot(Color::RED, 0))?.id();
    assert_eq!(middle(&mut engine)?, Color::RED);
    let shape = engine.world_mut().spawn(dot(Color::BLUE))?.id();
    engine.world_mut().attach(oldest, dot(Color::LIME))?;
    engine.world_mut().spawn(Blot(Color::BLACK, -1))?;
    assert_eq!(middle(&mut engine)?, Color::BLUE);
    engine.world_mut().set_hidden(shape, true)?;
    assert_eq!(middle(&mut engine)?, Color::LIME);
    engine.world_mut().get_mut::<Blot>(oldest)?.1 = 1;
    assert_eq!(middle(&mut engine)?, Color::RED);
    Ok(())
}

#[test]
fn a_resized_picture_is_letterboxed_and_survives_zero() -> Result {
    let wall = |world: &mut World| {
        world.spawn(Mesh::plane(99.0, 99.0).unlit().color(Color::RED)).map(drop)
    };
    let mut engine = game(wall).background(Color::BLUE).headless()?;
    engine.resize(0, 0);
    engine.advance(1)?;
    engine.draw()?;
    assert_refused(engine.screenshot(), &["0x0"]);
    engine.resize(200, 45);
    let picture = engine.screenshot()?;
    assert_eq!(
        [59, 60, 139, 140].map(|x| picture.pixel(x, 20)),
        [Color::BLUE, Color::RED, Color::RED, Color::BLUE].map(Some)
    );
    Ok(())
}

#[test]
fn an_orbit_is_in_world_space_and_refuses_bad_numbers() -> Result {
    let mut engine = empty().headless()?;
    let mut player = engine.world_mut().spawn(pos(100.0, 0.0, 0.0))?;
    let orbit = Orbit::around(player.id(), 4.0).angles(0.0, 0.0);
    player.attach((Camera::default(), orbit))?;
    engine.advance(1)?;
    assert_eq!(engine.world().view().transform.position, vec3(100.0, 0.0, 4.0));
    for distance in [f32::NAN, f32::INFINITY, -1.0] {
        assert_refused(engine.world_mut().spawn(Orbit::new(ORIGIN, distance)), &["Orbit"]);
    }
    Ok(())
}
