//! Joints as components. The collision crate's tests check their physics.

mod ends;
mod resting;
mod saves;

use playhouse::{physics::*, prelude::*};

/// Each break so far, with the object that heard it.
#[derive(Default)]
struct Breaks(Vec<(Entity, JointBroke)>);

fn game() -> EngineBuilder {
    Engine::builder().size(160, 90).setup(|world| {
        world.on_tag("*", |me, broke: &JointBroke| {
            let heard = (me.id(), *broke);
            me.world_mut().resource_or_default::<Breaks>().0.push(heard);
            Ok(())
        });
        Ok(())
    })
}

fn empty() -> Result<Engine> {
    game().level("main", |_| Ok(())).headless()
}

/// A ball of 1 kg, which weighs 20 N.
fn ball(x: f32, y: f32) -> impl Bundle {
    (Collider::sphere(0.2), Body::dynamic(), pos(x, y, 0.0), "ball")
}

fn breaks(engine: &mut Engine) -> Vec<(Entity, JointBroke)> {
    std::mem::take(&mut engine.world_mut().resource_or_default::<Breaks>().0)
}

#[track_caller]
fn assert_at(engine: &Engine, object: Entity, x: f32, y: f32) {
    let found = engine.world().world_transform(object).unwrap().position;
    assert!((found - vec3(x, y, 0.0)).norm() < 0.01, "{found:?} is not at {x}, {y}");
}

#[test]
fn a_motor_can_be_changed_while_it_runs_and_the_component_has_the_readings() -> Result {
    let mut engine = empty()?;
    let axle = Joint::hinge(BACK).anchor(LEFT).motor(Motor::speed(2.0));
    let arm = engine.world_mut().spawn((ball(1.0, 0.0), axle))?.id();
    engine.advance(60)?;
    assert!((engine.world().get::<Joint>(arm)?.speed() - 2.0).abs() < 0.01);

    engine.world_mut().get_mut::<Joint>(arm)?.motor = Some(Motor::toward(0.0, 4.0));
    engine.advance(90)?;
    assert_at(&engine, arm, 1.0, 0.0);
    let joint = engine.world().get::<Joint>(arm)?;
    assert!(joint.angle().abs() < 0.001 && (joint.torque() - 20.0).abs() < 0.2);
    assert!(format!("{:?}", engine.world().inspect(arm)?).contains("0.00 rad, 20 N"));

    engine.world_mut().remove::<Joint>(arm)?;
    engine.advance(30)?;
    assert!(engine.world().transform(arm)?.position.y < -2.0);
    Ok(())
}

#[test]
fn attached_ropes_share_a_load_and_the_one_that_breaks_says_so_once() -> Result {
    let mut engine = empty()?;
    let mut sign =
        engine.world_mut().spawn((Collider::cuboid(2.0, 0.5, 0.1), Body::dynamic(), "sign"))?;
    let mut rope = |x: f32| -> Result<Entity> {
        let rope = Joint::rope(1.0).other_anchor(vec3(x, 1.0, 0.0)).break_force(500.0);
        Ok(sign.attach((rope, pos(x, 0.0, 0.0)))?.id())
    };
    let ([left, right], sign) = ([rope(-1.0)?, rope(1.0)?], sign.id());
    engine.advance(60)?;
    for rope in [left, right] {
        assert!((engine.world().get::<Joint>(rope)?.force() - 10.0).abs() < 0.1);
    }

    engine.world_mut().get_mut::<Joint>(left)?.break_force = Some(9.0);
    engine.advance(20)?;
    let [(heard, broke)] = breaks(&mut engine)[..] else { panic!("one break") };
    assert_eq!((heard, broke.joint, broke.other), (sign, left, None));
    assert!(broke.cause == BreakCause::Overloaded && (broke.point - LEFT).norm() < 0.01);
    assert!(engine.world().get::<Joint>(left)?.is_broken());
    assert!(!engine.world().get::<Joint>(right)?.is_broken());
    assert!(engine.world().world_transform(left)?.position.y < -0.5);
    Ok(())
}

#[test]
fn a_handler_may_destroy_what_has_broken() -> Result {
    let mut engine = empty()?;
    let world = engine.world_mut();
    world.on_tag("ball", |me, _: &JointBroke| me.destroy());
    let mut weight = world.spawn((ball(0.0, 0.0), Joint::ball().break_force(0.0)))?;
    weight.attach(Joint::ball().break_force(0.0))?;
    engine.advance(10)?;
    assert!(engine.world().tagged("ball").is_empty());
    Ok(())
}

#[test]
fn joined_bodies_raise_no_collision_unless_asked() -> Result {
    for (joint, touches) in [(Joint::ball(), false), (Joint::ball().collide(), true)] {
        let mut engine = empty()?;
        let world = engine.world_mut();
        let upper = world.spawn((ball(0.0, 0.0), Joint::fixed()))?.id();
        let lower = world.spawn((ball(0.0, -0.39), joint.to(upper)))?.id();
        for _ in 0..5 {
            engine.advance(1)?;
            assert_eq!(!engine.world().collisions(lower).is_empty(), touches);
        }
        assert_eq!(engine.world().joined_to(upper), [lower]);
    }
    Ok(())
}

#[test]
fn a_pair_passes_until_told_otherwise_or_destroyed() -> Result {
    let mut engine = empty()?;
    let world = engine.world_mut();
    let shelf = world.spawn((Collider::cuboid(4.0, 0.2, 4.0).solid(), pos(0.0, -0.3, 0.0)))?.id();
    let (ghost, other) = (world.spawn(ball(1.0, 0.0))?.id(), world.spawn(ball(-1.0, 0.0))?.id());
    world.set_passing(ghost, shelf, true)?;
    engine.advance(30)?;
    assert_at(&engine, other, -1.0, 0.0);
    let world = engine.world_mut();
    assert!(world.transform(ghost)?.position.y < -2.0 && world.is_passing(shelf, ghost));
    world.destroy(ghost)?;
    assert!(!world.is_passing(shelf, ghost) && world.set_passing(ghost, other, true).is_err());
    Ok(())
}

#[test]
fn a_mistake_is_reported_once_and_the_joint_works_when_mended() -> Result {
    let mut engine = empty()?;
    let marker = engine.world_mut().spawn("marker")?.id();
    let weight = engine.world_mut().spawn(ball(0.0, 0.0))?.id();
    for (bad, words) in [
        (Joint::rope(-1.0), ["ball", "length is -1.0"]),
        (Joint::ball().to(marker), ["marker", "give that a Body, a Collider or a Character"]),
        (Joint::ball().to(weight), ["ball", "both of its ends are one object"]),
    ] {
        engine.world_mut().insert(weight, bad)?;
        let error = engine.advance(1).unwrap_err().to_string();
        assert!(words.iter().all(|word| error.contains(word)), "{error}");
        engine.advance(5)?;
    }
    engine.world_mut().insert(weight, Joint::ball())?;
    let height = engine.world().transform(weight)?.position.y;
    engine.advance(30)?;
    assert_at(&engine, weight, 0.0, height);

    engine.world_mut().spawn((Collider::sphere(1.0), Joint::hinge(UP), "wheel"))?;
    engine.advance(1)?;
    assert!(engine.warnings().iter().any(|it| it.contains("wheel") && it.contains("dynamic Body")));
    Ok(())
}

#[test]
fn the_collider_overlay_draws_joints_until_they_break() -> Result {
    let mut engine = empty()?;
    let world = engine.world_mut();
    world.spawn((Camera::perspective(60.0), pos(0.0, 0.0, 4.0)))?;
    let weight = world.spawn(Body::dynamic().gravity_scale(0.0))?.id();
    engine.show_colliders(true);
    engine.advance(2)?;
    let bare = engine.screenshot()?;
    engine.world_mut().insert(weight, Joint::hinge(BACK).anchor(UP).limits(-1.0, 1.0))?;
    engine.advance(2)?;
    assert!(engine.screenshot()? != bare);
    engine.world_mut().get_mut::<Joint>(weight)?.break_now();
    engine.advance(2)?;
    assert!(engine.screenshot()? == bare && breaks(&mut engine).is_empty());
    Ok(())
}
