//! Clip events, root motion, bones, planted feet and tweened materials.

use std::f32::consts::{FRAC_PI_2, PI};
use std::path::Path;

use playhouse::{animation::*, controls::*, prelude::*};

use crate::probe::*;

const FEET: [&str; 2] = ["left foot", "right foot"];

/// A figure that faces +Z, whose `walk` covers 2 m in its second, and whose `corner` turns too.
fn figure() -> Result<ModelInstance> {
    let mut model = Model::builder()
        .node("hips", pos(0.0, 1.0, 0.0))
        .mesh("hips", Mesh::cube(0.4))
        .child("hips", "head", pos(0.0, 0.5, 0.0))
        .child("head", "nose", pos(0.0, 0.0, 1.0))
        .mesh("nose", Mesh::cube(0.2));
    for (foot, x) in FEET.into_iter().zip([0.3, -0.3]) {
        let [thigh, knee] = ["thigh", "knee"].map(|bone| foot.replace("foot", bone));
        model =
            model.child("hips", &thigh, pos(x, 0.0, 0.0)).child(&thigh, &knee, pos(0.0, -0.5, 0.0));
        model = model.child(&knee, foot, pos(0.0, -0.5, 0.0));
    }
    let ahead = |name| {
        AnimationClip::new(name).position(
            "hips",
            Interpolation::Linear,
            [(0.0, UP), (1.0, UP + BACK * 2.0)],
        )
    };
    let turns = [0.0, 1.0].map(|time| (time, axis_angle(UP, time * FRAC_PI_2)));
    let corner = ahead("corner").rotation("hips", Interpolation::Linear, turns);
    let nod = AnimationClip::new("nod").rotation("head", Interpolation::Linear, turns);
    Ok(ModelInstance::new(&model.clip(ahead("walk")).clip(corner).clip(nod).build()?))
}

fn empty() -> Result<Engine> {
    game(|_| Ok(())).setup(log::<ClipEvent>).headless()
}

/// A character at the origin that faces -Z, with its model as a child.
fn person(world: &mut World, model: ModelInstance) -> Result<(Entity, Entity)> {
    let mut person = world.spawn((Character::new(), pos(0.0, 0.91, 0.0), "person"))?;
    let body =
        person.spawn_child((model, pos(0.0, -0.91, 0.0).with_rotation(axis_angle(UP, PI))))?.id();
    Ok((person.id(), body))
}

fn bone(engine: &Engine, model: Entity, node: &str) -> Vec3 {
    let (world, instance) = (engine.world(), engine.world().get::<ModelInstance>(model).unwrap());
    (world.world_matrix(model).unwrap() * instance.node_matrix(node).unwrap()).position()
}

#[track_caller]
fn assert_at(found: Vec3, wanted: [f32; 3]) {
    assert!((found - Vec3::from(wanted)).norm() < 0.02, "{found:?} is not {wanted:?}");
}

#[test]
fn root_motion_walks_a_character_up_to_a_wall_and_its_events_reach_it() -> Result {
    for rate in RATES {
        let mut engine = game(|_| Ok(())).clock(Clock::constant(1.0 / rate)).headless()?;
        spawn(&mut engine, block([40.0, 1.0, 40.0], [0.0, -0.5, 0.0]))?;
        spawn(&mut engine, block([4.0, 4.0, 1.0], [0.0, 2.0, -6.5]))?;
        let mut model = figure()?.playing("walk")?;
        model.take_root_motion(RootMotion::new("hips"))?;
        model.add_event("walk", 0.25, "step")?;
        let (person, body) = person(engine.world_mut(), model)?;
        let heard =
            on_event(|me: &mut Actor, event: &ClipEvent| note(me.world_mut(), event.name()));
        engine.world_mut().actor(person)?.insert(heard)?;
        run_for(&mut engine, 1.5)?;
        assert_at(bone(&engine, body, "hips"), [0.0, 1.0, -3.0]);
        assert_eq!(events::<String>(&mut engine), ["step", "step"]);
        run_for(&mut engine, 3.0)?;
        assert!((-6.0..-5.4).contains(&engine.world().transform(person)?.position.z));

        engine.world_mut().get_mut::<ModelInstance>(body)?.stop_root_motion();
        engine.advance(1)?;
        assert_eq!(engine.world().get::<Character>(person)?.walking(), ORIGIN);
    }
    Ok(())
}

#[test]
fn root_motion_turns_a_scaled_object_and_waits_through_a_pause() -> Result {
    let (mut engine, mut model) = (empty()?, figure()?.playing("corner")?);
    model.take_root_motion(RootMotion::new("hips").turning())?;
    let giant = spawn(&mut engine, (model, Transform::IDENTITY.scaled(2.0)))?;
    engine.advance(120)?;
    engine.world_mut().set_paused(giant, true)?;
    engine.advance(10)?;
    let place = engine.world().transform(giant)?;
    assert_at(place.position, [4.0, 0.0, 4.0]);
    assert_at(place.forward(), [0.0, 0.0, 1.0]);
    Ok(())
}

#[test]
fn an_object_on_a_bone_follows_it_in_the_same_frame_at_its_own_size() -> Result {
    let mut engine = empty()?;
    let mut giant = engine.world_mut().spawn(pos(5.0, 0.0, 0.0))?;
    // The hat has a model with the same nodes, and comes first.
    let hat = giant.spawn_child((figure()?, OnBone::new("nose").offset(pos(0.0, 0.0, 0.5))))?.id();
    let body =
        giant.spawn_child((figure()?.playing("nod")?, Transform::IDENTITY.scaled(2.0)))?.id();
    let feather = engine.world_mut().actor(hat)?.attach(OnBone::new("head"))?.id();
    engine.advance(30)?;
    let place = engine.world().world_transform(hat)?;
    assert_at(place.position, (bone(&engine, body, "nose") + vec3(0.354, 0.0, 0.354)).into());
    assert_at(place.scale, [1.0; 3]);
    assert_at(
        engine.world().world_transform(feather)?.position,
        (place.position + UP * 1.5).into(),
    );
    Ok(())
}

#[test]
fn a_bone_eases_towards_its_target_and_back_when_that_is_gone() -> Result {
    let mut engine = empty()?;
    let bird = spawn(&mut engine, pos(8.0, 0.5, 0.0))?;
    let (aim, turned) = (AimBone::new("head").target(bird).offset(UP), axis_angle(UP, 0.8));
    let cat = spawn(&mut engine, (figure()?, Transform::IDENTITY.with_rotation(turned), aim))?;
    engine.advance(3)?;
    assert!((0.75..0.95).contains(&bone(&engine, cat, "nose").x));
    engine.advance(60)?;
    assert_at(bone(&engine, cat, "nose"), [1.0, 1.5, 0.0]);
    engine.world_mut().destroy(bird)?;
    engine.advance(90)?;
    assert_eq!(*engine.world().get::<ModelInstance>(cat)?, figure()?);

    engine.world_mut().modify(cat, |aim: &mut AimBone| aim.point = Some(UP * 9.0))?;
    engine.advance(60)?;
    assert_near(bone(&engine, cat, "nose").y, 1.5 + float::sin(1.3), 0.01);
    engine.world_mut().remove::<AimBone>(cat)?;
    assert_eq!(*engine.world().get::<ModelInstance>(cat)?, figure()?);
    Ok(())
}

#[test]
fn feet_stand_on_a_slope_until_their_character_leaves_it() -> Result {
    let mut engine = empty()?;
    let slope = Transform::IDENTITY.with_rotation(axis_angle(BACK, 0.3));
    spawn(
        &mut engine,
        (Collider::cuboid(20.0, 0.002, 20.0).solid(), slope.compose(&pos(0.0, -0.05, 0.0))),
    )?;
    let (person, body) = person(engine.world_mut(), figure()?)?;
    engine.world_mut().insert(person, PlantFeet::new(FEET))?;
    engine.advance(60)?;
    for foot in FEET.map(|foot| bone(&engine, body, foot)) {
        assert_near(slope.to_local_point(foot).y, -0.05, 0.005);
    }
    engine.world_mut().get_mut::<Character>(person)?.launch(UP * 20.0);
    engine.advance(40)?;
    assert_eq!(*engine.world().get::<ModelInstance>(body)?, figure()?);
    Ok(())
}

#[test]
fn a_missing_model_or_node_is_named() -> Result {
    let mut engine = empty()?;
    let ghost = spawn(&mut engine, (AimBone::new("head").point(UP), "ghost"))?;
    assert_refused(engine.advance(1), &["AimBone", "ghost", "has no ModelInstance"]);
    engine.world_mut().insert(ghost, (figure()?, PlantFeet::new(["hoof"])))?;
    assert_refused(engine.advance(1), &["PlantFeet", "no node \"hoof\"", "left foot"]);
    engine.world_mut().insert(ghost, (PlantFeet::new(FEET), OnBone::new("head")))?;
    assert_refused(engine.advance(1), &["OnBone", "make it a child"]);
    assert_refused(spawn(&mut engine, AimBone::new("head").weight(2.0)), &["weight", "0 to 1"]);
    assert_refused(spawn(&mut engine, PlantFeet::default()), &["no feet"]);
    let lost = Tween::flash(Color::RED, 1.0).on_node("tail");
    assert_refused(engine.world_mut().actor(ghost)?.tween(lost), &["flash", "no node \"tail\""]);
    Ok(())
}

#[test]
fn tweens_tint_and_flash_a_model_and_a_flash_leaves_nothing_behind() -> Result {
    let mut engine = empty()?;
    let (person, body) = person(engine.world_mut(), figure()?)?;
    let hit = || Tween::flash(Color::RED, 0.5).on_node("head");
    for frames in [15, 15, 40] {
        engine.world_mut().actor(person)?.tween(hit())?;
        let flash = |engine: &Engine| {
            engine.world().get::<ModelInstance>(body).unwrap().node_materials("head").flash
        };
        assert_eq!(flash(&engine), Color::RED);
        engine.advance(frames)?;
        assert_eq!((flash(&engine).r * 255.0).round(), if frames == 15 { 255.0 } else { 0.0 });
    }
    assert_eq!(*engine.world().get::<ModelInstance>(body)?, figure()?);

    for (object, tween, tint) in [
        (person, Tween::tint(Color::BLUE, 0.1), Color::BLUE),
        (body, Tween::color(Color::LIME, 0.1), Color::LIME),
    ] {
        engine.world_mut().actor(object)?.tween(tween)?;
        engine.advance(10)?;
        assert_eq!(engine.world().get::<ModelInstance>(body)?.materials().tint, tint);
    }
    Ok(())
}

#[test]
fn a_collider_is_fitted_to_the_piece_that_is_drawn() -> Result {
    let (mut engine, whole) = (empty()?, figure()?);
    let pieces = [whole.clone().only_node("hips")?, whole.clone().only_branch("head")?, whole];
    for (piece, size) in pieces.into_iter().zip([[0.4; 3], [0.2; 3], [0.4, 0.8, 1.3]]) {
        let object = spawn(&mut engine, (piece, Collider::from_mesh()))?;
        engine.advance(1)?;
        assert_at(engine.world().collider_bounds(object).context("a collider")?.size(), size);
    }
    Ok(())
}

/// A player on a slope, and a figure who walks round it by root motion.
fn stage(world: &mut World) -> Result {
    let slope = pos(0.0, -0.6, 0.0).with_rotation(axis_angle(BACK, 0.15));
    world.spawn((Collider::cuboid(80.0, 1.0, 80.0).solid(), slope))?;
    let mut model = figure()?.playing("corner")?.tint(Color::GOLD);
    model.take_root_motion(RootMotion::new("hips").turning())?;
    model.add_event("corner", 0.5, "half")?;
    let sentry =
        world.spawn((model, pos(3.0, 0.0, 0.0), Tween::flash(Color::RED, 1.0), "sentry"))?.id();

    let mut model = figure()?;
    model.blend(&[("nod", 0.0), ("corner", 2.0)], 0.5, 0.3)?;
    model.play_layer("head", "nod", 0.5)?.once();
    let (person, _) = person(world, model)?;
    world.insert(
        person,
        (ThirdPerson::default(), PlantFeet::new(FEET), AimBone::new("head").target(sentry)),
    )?;
    world.actor(person)?.spawn_child((OnBone::new("nose"), "ring")).map(drop)
}

#[test]
fn all_of_it_survives_a_save_a_rewind_and_a_replay() -> Result {
    assert_survives(|| game(stage), 90, mash).map(drop)
}

#[test]
fn a_version_1_save_of_animated_models_opens_and_goes_on() -> Result {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/animation-1.save");
    if !file.exists() && std::env::var_os("PLAYHOUSE_NEW_FIXTURES").is_some() {
        let mut engine = game(stage).headless()?;
        engine.advance(20)?;
        engine.save(&file)?;
    }
    let mut engine = empty()?;
    engine.load(file)?;
    let (sentry, person) = (the(&engine, "sentry"), the(&engine, "person"));
    let body = engine.world().children(person).next().context("a body")?;
    let materials = engine.world().get::<ModelInstance>(sentry)?.materials();
    assert!(materials.tint == Color::GOLD && materials.flash.a > 0.5);
    assert_eq!(engine.world().get::<ModelInstance>(body)?.layer_clip("head"), Some("nod"));
    assert_eq!(engine.world().get::<AimBone>(person)?.target.get(), Some(sentry));
    assert!(engine.world().has::<PlantFeet>(person));

    engine.advance(100)?;
    assert_eq!(events::<ClipEvent>(&mut engine).len(), 2);
    assert_at(engine.world().transform(sentry)?.position, [5.0, 0.0, 2.0]);
    assert_at(
        engine.world().world_transform(the(&engine, "ring"))?.position,
        bone(&engine, body, "nose").into(),
    );
    Ok(())
}

#[test]
fn an_actor_reaches_the_model_that_is_its_body_and_not_one_that_it_holds() -> Result {
    let mut engine = empty()?;
    let world = engine.world_mut();
    let (person, body) = person(world, figure()?)?;
    let mut me = world.actor(person)?;
    let hat = me.attach((figure()?, OnBone::new("head")))?.id();
    me.model_mut()?.play("nod")?;
    assert_eq!(me.model_actor()?.id(), body);
    assert_eq!(world.get::<ModelInstance>(body)?.clip(), Some("nod"));
    assert_eq!(world.get::<ModelInstance>(hat)?.clip(), None);

    let error = world.spawn("ghost")?.model_mut().map(drop).unwrap_err().to_string();
    assert!(error.contains("ghost") && error.contains("has no ModelInstance"), "{error}");
    Ok(())
}

#[test]
fn only_a_model_of_one_mesh_gives_a_single_mesh() -> Result {
    let (bare, cube) = (|| Model::builder().node("chip", pos(0.0, 1.0, 0.0)), Mesh::cube(0.5));
    assert_eq!(bare().mesh("chip", cube.clone()).build()?.single_mesh()?, cube);
    for (model, count) in [(bare().build()?, "0 meshes"), (figure()?.model, "2 meshes")] {
        assert!(model.single_mesh().unwrap_err().to_string().contains(count));
    }
    Ok(())
}
