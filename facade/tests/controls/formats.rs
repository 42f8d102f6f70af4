//! A stored save with each of these components. It is never written again.

use std::path::Path;

use playhouse::interactables::{Motion, PartSpec, VisualSpec};
use playhouse::{combat::*, controls::*, gameplay::*, navigation::*, physics::*, prelude::*};

use crate::probe::*;

fn players(world: &mut World) -> Result {
    world.spawn(block([60.0, 1.0, 60.0], [0.0, -0.5, 0.0]))?;
    let hero = (ThirdPerson::default().air_jumps(2), RespawnPoint::below(-5.0));
    world.spawn((hero, pos(0.0, 0.91, 0.0), "hero"))?.get_mut::<ThirdPerson>()?.jump();
    world.spawn(ChaseCamera::default().distance(9.0))?;
    let sneak = FirstPerson::default().crouching().noise(0.5).accelerating(9.0, 0.5);
    let sneak = (sneak, pos(20.0, 0.91, 0.0));
    world.spawn(sneak)?.get_mut::<FirstPerson>()?.set_crouching(true)
}

fn sentry(world: &mut World) -> Result {
    let mind = StateMachine::new("watch").after("watch", 1.0, "rest");
    let timer = CountedTimer::new("yawn", 0.5).times(3);
    let senses = (Sight::of("hero"), Hearing::default());
    world.spawn((mind, timer, senses, pos(0.0, 1.0, 5.0), "sentry"))?;
    world.spawn((Offscreen::default().hide(), pos(0.0, 0.0, -200.0))).map(drop)
}

/// One agent in mid jump, one on its way to a door, and one that follows.
fn agents(world: &mut World) -> Result {
    let at = |x: f32, z: f32| vec3(x, 0.0, z);
    let walker = |x, z, agent| (Character::new(), pos(x, 0.91, z), agent);
    world.spawn(block([4.0, 1.0, 4.0], [-10.0, 0.5, -3.0]))?;
    world.spawn(NavLink::jump(at(-10.0, 0.0), vec3(-10.0, 1.0, -2.0)))?;
    world.spawn(walker(-10.0, 0.3, NavAgent::new(3.0).going_to(vec3(-10.0, 1.0, -4.0))))?;

    let leaf = VisualSpec::new().bounds([0.0, 0.0, 0.0, 1.0, 2.0, 0.05]).part("leaf").solid(true);
    let part = PartSpec::new("leaf", Motion::hinge(1.57)).label("door");
    let door = Interactive::new(ObjectSpec::new("door").part(part).visual(leaf)).with_id("door");
    world.spawn((door, pos(10.0, 0.0, -10.0)))?;
    for x in [6.0, 15.0] {
        world.spawn(block([8.0, 2.0, 0.2], [x, 1.0, -10.0]))?;
    }
    let first = world.spawn(walker(10.5, -7.0, NavAgent::new(3.0).going_to(at(10.5, -15.0))))?.id();
    world.spawn(walker(10.5, -4.0, NavAgent::new(3.0).following(first, 2.0)))?;
    world.spawn((block([1.0; 3], [-20.0, 0.5, 0.0]), NavIgnore)).map(drop)
}

fn machines(world: &mut World) -> Result {
    let axle = Joint::hinge(BACK).motor(Motor::speed(2.0));
    let wheel =
        world.spawn((Collider::sphere(0.5), Body::dynamic(), pos(0.0, 5.0, 20.0), axle))?.id();
    let ghost = world.spawn(block([1.0; 3], [0.0, 5.2, 20.0]))?.id();
    world.set_passing(wheel, ghost, true)?;

    let slug = ProjectileSpec::hitscan(20.0, Hitscan::new()).with_effect(HitEffect::damage(1.0));
    let rifle = Weapon::new("rifle", WeaponSpec::new(3.0, slug));
    world.spawn((rifle, Intent::new().shooting(FORWARD), pos(25.0, 1.0, 20.0)))?;
    world.spawn((Health::new(10.0), Collider::sphere(0.5), pos(25.0, 1.0, 10.0))).map(drop)
}

#[test]
fn a_version_1_save_of_people_and_joints_opens_and_goes_on() -> Result {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/people-1.save");
    if !file.exists() && std::env::var_os("PLAYHOUSE_NEW_FIXTURES").is_some() {
        let all = |world: &mut World| {
            [players, sentry, agents, machines].iter().try_for_each(|it| it(world))
        };
        let mut engine = game(all).combat().headless()?;
        engine.advance(20)?;
        engine.world_mut().make_noise(Noise::new("bell", 20.0).at(UP))?;
        engine.save(&file)?;
    }
    let mut engine = game(|_| Ok(())).combat().setup(log::<Counted>).headless()?;
    engine.load(file)?;
    let (world, sentry) = (engine.world(), the(&engine, "sentry"));
    assert_eq!(world.single::<ThirdPerson>()?.1.air_jumps, 2);
    assert_eq!(world.single::<ThirdPerson>()?.1.gait(), Gait::Rising);
    assert_eq!(world.single::<ChaseCamera>()?.1.distance, 9.0);
    assert_eq!(world.single::<RespawnPoint>()?.1.below, -5.0);
    assert!(world.single::<FirstPerson>()?.1.is_crouching());
    assert!(world.single::<Offscreen>()?.1.is_offscreen() && world.count::<NavIgnore>() == 1);
    assert!(world.get::<Sight>(sentry)?.sees(the(&engine, "hero")));

    engine.advance(1)?;
    assert!(engine.world().get::<Hearing>(sentry)?.last_heard().is_some_and(|it| it.is("bell")));
    engine.advance(300)?;
    assert_eq!(events::<Counted>(&mut engine).len(), 2);
    let world = engine.world();
    assert!(world.get::<StateMachine>(sentry)?.is("rest"));
    let agents: Vec<_> = world.query_ref::<&NavAgent>().into_iter().map(NavAgent::status).collect();
    assert!(agents == [NavStatus::Arrived; 3] && world.interactables().is_open("door:leaf")?);
    assert_near(world.single::<Joint>()?.1.angle(), 10.7, 0.1);
    assert_eq!(world.single::<Health>()?.1.current(), 8.0);
    Ok(())
}
