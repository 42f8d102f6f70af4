//! Colliders as components: their events, queries, fitting and overlay.

use std::sync::{Arc, Mutex};

use playhouse::prelude::*;

type Heard = Arc<Mutex<Vec<String>>>;

pub fn empty() -> Result<Engine> {
    Engine::builder().size(160, 120).level("empty", |_| Ok(())).headless()
}

pub fn spawn(engine: &mut Engine, list: impl Bundle) -> Result<Entity> {
    Ok(engine.world_mut().spawn(list)?.id())
}

fn ball() -> Collider {
    Collider::sphere(1.0)
}

/// Notes the begins and ends that objects tagged `mine` hear of those tagged `theirs`.
fn listen(engine: &mut Engine, mine: &str, theirs: &str) -> Heard {
    let heard = Heard::default();
    let note = |what: &'static str| {
        let heard = heard.clone();
        move |_: &mut Actor, _: &Collision| {
            heard.lock().unwrap().push(what.to_owned());
            Ok(())
        }
    };
    engine.world_mut().on_collide(mine, theirs, note("begin"));
    engine.world_mut().on_collide_end(mine, theirs, note("end"));
    heard
}

fn after(engine: &mut Engine, heard: &Heard) -> Result<Vec<String>> {
    engine.advance(3)?;
    Ok(std::mem::take(&mut heard.lock().unwrap()))
}

/// How far down from (x, 10, 0) the first collider is.
fn depth_at(world: &World, x: f32) -> Option<f32> {
    world
        .raycast(Ray::new(vec3(x, 10.0, 0.0), DOWN), 99.0, &CollisionFilter::new())
        .map(|hit| hit.distance)
}

#[test]
fn one_end_follows_a_begin_however_the_contact_is_lost() -> Result {
    let ways: [fn(&mut World, Entity) -> Result; 8] = [
        |world, coin| world.insert(coin, pos(9.0, 0.0, 0.0)),
        |world, coin| world.destroy(coin),
        |world, coin| world.set_enabled(coin, false),
        |world, coin| world.set_component_enabled::<Collider>(coin, false),
        |world, coin| world.remove::<Collider>(coin).map(drop),
        |world, coin| world.get_mut::<Collider>(coin).map(|collider| collider.set_channel("ghost")),
        |world, coin| world.insert(coin, Transform::IDENTITY.scaled(0.0)),
        |world, _| world.open_level("empty"),
    ];
    for (nth, lose) in ways.into_iter().enumerate() {
        let mut engine = empty()?;
        let heard = listen(&mut engine, "player", "coin");
        spawn(&mut engine, (ball().respond("ghost", CollisionResponse::Ignore), "player"))?;
        spawn(&mut engine, (ball(), "rock"))?;
        let coin = spawn(&mut engine, (ball(), pos(1.0, 0.0, 0.0), "coin"))?;
        assert_eq!(after(&mut engine, &heard)?, ["begin"]);
        lose(engine.world_mut(), coin)?;
        assert_eq!(after(&mut engine, &heard)?, ["end"], "way {nth}");
    }
    Ok(())
}

#[test]
fn a_bullet_that_destroys_itself_hits_only_one_of_two_enemies() -> Result {
    for bullet_first in [true, false] {
        let mut engine = empty()?;
        let heard = listen(&mut engine, "enemy", "bullet");
        for nth in 0..3 {
            if nth == if bullet_first { 0 } else { 2 } {
                spawn(&mut engine, (ball(), "bullet", on_collide("enemy", |me, _| me.destroy())))?;
            } else {
                spawn(&mut engine, (ball(), "enemy"))?;
            }
        }
        assert_eq!(after(&mut engine, &heard)?, ["begin", "end"]);
    }
    Ok(())
}

#[test]
fn a_hit_comes_every_frame_with_the_normal_towards_the_hearer_but_not_in_a_pause() -> Result {
    #[derive(Component, Default)]
    #[component(on(CollisionUpdate))]
    struct Feeler(Vec<Collision>);

    impl On<CollisionUpdate> for Feeler {
        fn on(&mut self, _: &mut Actor, event: &CollisionUpdate) -> Result {
            self.0.push(**event);
            Ok(())
        }
    }

    let mut engine = empty()?;
    let low = spawn(&mut engine, (ball().solid(), Feeler::default()))?;
    let high = spawn(&mut engine, (ball(), pos(0.0, 1.5, 0.0), Feeler::default()))?;
    engine.advance(4)?;
    engine.world_mut().set_game_paused(true);
    engine.advance(4)?;
    for (me, other, normal) in [(low, high, DOWN), (high, low, UP)] {
        let felt = &engine.world().get::<Feeler>(me)?.0;
        assert_eq!(felt.len(), 4);
        assert!(
            felt.iter()
                .all(|it| it.is_hit() && (it.other, it.normal, it.depth) == (other, normal, 0.5))
        );
        assert_eq!(engine.world().collisions(me), felt[..1]);
    }
    Ok(())
}

#[test]
fn an_attachment_collides_for_its_owner() -> Result {
    let mut engine = empty()?;
    let (as_owner, as_part) =
        (listen(&mut engine, "knight", "bat"), listen(&mut engine, "bat", "sword"));
    let knight = spawn(&mut engine, (ball(), "knight"))?;
    let sword =
        engine.world_mut().attach(knight, (ball(), "sword"))?.offset(pos(1.5, 0.0, 0.0)).id();
    let bat = spawn(&mut engine, (ball(), pos(3.0, 0.0, 0.0), "bat"))?;
    assert_eq!(after(&mut engine, &as_owner)?, ["begin"]);
    let [touch] = engine.world().collisions(bat)[..] else { panic!("one contact") };
    assert_eq!((touch.other, touch.other_collider), (knight, sword));
    assert_eq!(engine.world().overlaps(knight).len(), 1);
    engine.world_mut().destroy(knight)?;
    assert_eq!(after(&mut engine, &as_part)?, ["begin", "end"]);
    Ok(())
}

#[test]
fn queries_see_a_change_at_once_even_through_a_parent() -> Result {
    let mut engine = empty()?;
    let world = engine.world_mut();
    let cart = world.spawn(pos(0.0, 1.0, 0.0).scaled(2.0))?.id();
    let load = world.spawn_child(cart, (ball(), pos(0.0, 1.0, 0.0)))?.id();
    assert_eq!(depth_at(world, 0.0), Some(5.0));
    world.transform_mut(cart)?.position.y = 0.0;
    assert_eq!(depth_at(world, 0.0), Some(6.0));
    let nested = CollisionFilter::new().matching(|_| depth_at(world, 0.0).is_some());
    assert_eq!(world.overlap_point(UP, &nested).len(), 1);
    drop(nested);
    world.destroy(load)?;
    assert_eq!(depth_at(world, 0.0), None);
    Ok(())
}

#[test]
fn a_fitted_collider_follows_its_mesh() -> Result {
    let mut engine = empty()?;
    let world = engine.world_mut();
    let thing = world.spawn((Mesh::cube(2.0), Collider::from_mesh()))?.id();
    let raised = MeshData::new([[-1.0, 4.0, -1.0], [-1.0, 4.0, 1.0], [3.0, 2.0, 0.0]]);
    let cases = [
        (Mesh::cube(2.0), MeshFit::Exact, 9.0),
        (Mesh::sphere(1.3), MeshFit::Exact, 8.8),
        (Mesh::sphere(1.3), MeshFit::Bounds, 8.7),
        (Mesh::capsule(1.3, 2.0), MeshFit::Exact, 7.8),
        (Mesh::cylinder(1.0, 4.0), MeshFit::Exact, 8.0),
        (Mesh::cone(1.0, 2.0), MeshFit::Exact, 10.0),
        (Mesh::custom(raised.clone())?, MeshFit::Exact, 6.75),
        (Mesh::custom(raised)?, MeshFit::Bounds, 6.0),
    ];
    for (mesh, fit, depth) in cases {
        if world.get::<Collider>(thing)? != &Collider::fitted(fit) {
            world.insert(thing, Collider::fitted(fit))?;
        }
        *world.get_mut(thing)? = mesh;
        assert!(
            depth_at(world, 0.5).is_some_and(|found| (found - depth).abs() < 0.02),
            "{fit:?} {depth}"
        );
    }
    Ok(())
}

#[test]
fn a_fitted_collider_follows_a_tree_and_a_model_that_is_reloaded() -> Result {
    let cube = |size| {
        Model::builder().node("cube", Transform::IDENTITY).mesh("cube", Mesh::cube(size)).build()
    };
    let (mut engine, model) = (empty()?, cube(2.0)?);
    spawn(&mut engine, (ModelInstance::new(&model), Collider::from_mesh()))?;
    let tree = Node::new("root")
        .child(Node::new("top").transform(pos(5.0, 2.0, 0.0)).content(Mesh::cube(2.0)));
    spawn(&mut engine, (tree, Collider::from_mesh()))?;
    assert_eq!([0.3, 5.3].map(|x| depth_at(engine.world(), x)), [Some(9.0), Some(7.0)]);
    model.replace(&cube(4.0)?);
    assert_eq!(depth_at(engine.world(), 0.3), Some(8.0));
    Ok(())
}

#[test]
fn a_bad_collider_is_reported_once_by_name_and_disturbs_no_other() -> Result {
    let lists = [
        (Collider::sphere(-1.0), Transform::IDENTITY, "radius is -1.0"),
        (ball(), pos(f32::NAN, 0.0, 0.0), "position is (NaN"),
        (Collider::from_mesh(), Transform::IDENTITY, "has no Mesh"),
    ];
    for (collider, place, cause) in lists {
        let mut engine = empty()?;
        spawn(&mut engine, ball())?;
        let odd = spawn(&mut engine, (collider, "odd"))?;
        *engine.world_mut().transform_mut(odd)? = place;
        let error = engine.advance(1).unwrap_err().to_string();
        assert!(error.contains("odd") && error.contains(cause), "{error}");
        engine.advance(2)?;
        assert_eq!(depth_at(engine.world(), 0.0), Some(9.0));
    }
    Ok(())
}

#[test]
fn a_swept_bullet_hits_a_thin_wall_unless_it_is_teleported() -> Result {
    let mut engine = empty()?;
    let heard = listen(&mut engine, "wall", "*");
    spawn(&mut engine, (Collider::cuboid(0.01, 2.0, 2.0).solid(), "wall"))?;
    let bullet = spawn(&mut engine, (Collider::sphere(0.01).swept(), pos(-5.0, 0.0, 0.0)))?;
    engine.advance(1)?;
    engine.world_mut().transform_mut(bullet)?.position.x = 5.0;
    assert_eq!(after(&mut engine, &heard)?, ["begin", "end"]);
    engine.world_mut().teleport(bullet, LEFT * 5.0)?;
    assert!(after(&mut engine, &heard)?.is_empty());
    Ok(())
}

#[test]
fn picking_and_clicks_skip_what_is_hidden_or_around_the_camera() -> Result {
    let mut engine = empty()?;
    spawn(&mut engine, (ball(), pos(0.0, 0.0, 10.0)))?;
    let near = spawn(&mut engine, (ball(), pos(0.0, 0.0, 3.0)))?;
    let far = spawn(&mut engine, (ball(), on_event(|me, _: &Clicked| me.destroy())))?;
    engine.move_pointer(vec2(80.0, 60.0));
    engine.advance(1)?;
    assert_eq!(engine.world().pick().map(|hit| hit.owner), Some(near));
    engine.world_mut().set_hidden(near, true)?;
    assert_eq!(engine.world().pick().map(|hit| hit.owner), Some(far));
    engine.press(PointerButton::Primary);
    engine.advance(1)?;
    assert!(!engine.world().is_alive(far) && engine.world().pick().is_none());
    Ok(())
}

#[test]
fn the_overlay_is_coloured_by_response() -> Result {
    let mut engine = empty()?;
    let deaf = ball().respond_to_others(CollisionResponse::Ignore);
    for (collider, x) in [(ball().solid(), -3.0), (ball(), 0.0), (deaf, 3.0)] {
        spawn(&mut engine, (collider, pos(x, 0.0, 0.0)))?;
    }
    let colours = [[0xff, 0x40, 0x40, 0xff], [0x40, 0xff, 0x40, 0xff], [0x80, 0x80, 0x80, 0xff]];
    for shown in [false, true] {
        engine.show_colliders(shown);
        let picture = engine.screenshot()?;
        for (colour, columns) in colours.into_iter().zip([30..62, 66..94, 98..130]) {
            let mut pixels = columns.flat_map(|x| (45..75).map(move |y| (x, y)));
            assert_eq!(
                pixels.any(|(x, y)| picture.pixel(x, y).map(Color::to_rgba8) == Some(colour)),
                shown
            );
        }
    }
    Ok(())
}

#[test]
fn a_contact_outlasts_a_load_without_a_second_begin() -> Result {
    let mut engine = empty()?;
    spawn(&mut engine, (ball(), "player"))?;
    let coins = [spawn(&mut engine, (ball(), "coin"))?, spawn(&mut engine, (ball(), "coin"))?];
    engine.advance(1)?;
    engine.world_mut().destroy(coins[0])?;

    let mut loaded = empty()?;
    loaded.load_from_bytes(&engine.save_to_bytes()?)?;
    let heard = listen(&mut loaded, "player", "coin");
    assert_eq!(after(&mut loaded, &heard)?, ["end"]);
    loaded.world_mut().destroy(coins[1])?;
    assert_eq!(after(&mut loaded, &heard)?, ["end"]);
    Ok(())
}
