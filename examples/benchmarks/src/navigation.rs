//! Agents in a town: a grid of rooms, each with a doorway in every wall and a table somewhere.

use playhouse::navigation::{NavAgent, NavArrived, NavFailed, NavigationExt};
use playhouse::prelude::*;

use crate::harness::{Case, Outcome, Result, agree, race, time};

pub const CASES: &[Case] = &[("agents", agents), ("bake", bake), ("paths", paths)];

/// The side of a room, in metres.
const ROOM: f32 = 8.0;
/// Rooms across and along. The second town has ten times as many.
const SMALL: [u16; 2] = [5, 5];
const LARGE: [u16; 2] = [10, 25];
const AGENTS_IN_A_ROOM: usize = 4;

/// How many orders have ended in each way.
#[derive(Default)]
struct Tally {
    arrived: u32,
    failed: u32,
}

/// The clear places that agents start from and walk to, around the middle of a room.
fn spots(room: [f32; 2]) -> [Vec3; AGENTS_IN_A_ROOM] {
    [[-3.0, -3.0], [3.0, -3.0], [-3.0, 3.0], [3.0, 3.0]]
        .map(|[x, z]| vec3((room[0] + 0.5) * ROOM + x, 0.0, (room[1] + 0.5) * ROOM + z))
}

/// A place near one of those, in a room that is at most `reach` rooms from `near` each way.
fn somewhere(rng: &mut Rng, rooms: [u16; 2], near: Vec3, reach: i32) -> Vec3 {
    let mut along = |metres: f32, count: u16| {
        let here = (metres / ROOM) as i32;
        rng.range((here - reach).max(0)..(here + reach + 1).min(count.into())) as f32
    };
    let room = [along(near.x, rooms[0]), along(near.z, rooms[1])];
    spots(room)[rng.range(0..AGENTS_IN_A_ROOM)]
        + vec3(rng.range(-0.4..0.4), 0.0, rng.range(-0.4..0.4))
}

fn wander(me: &mut Actor, rooms: [u16; 2]) -> playhouse::Result {
    let here = me.transform()?.position;
    let goal = somewhere(me.world_mut().rng(), rooms, here, 1);
    me.get_mut::<NavAgent>().map(|it| it.go_to(goal))
}

fn town(rooms: [u16; 2]) -> playhouse::Result<Engine> {
    let solid = |size: Vec3, place| (Collider::cuboid(size.x, size.y, size.z).solid(), place);
    let level = move |world: &mut World| {
        let [width, depth] = rooms.map(|count| f32::from(count) * ROOM);
        world.spawn(solid(vec3(width, 1.0, depth), pos(width / 2.0, -0.5, depth / 2.0)))?;
        for room in (0..rooms[0]).flat_map(|x| (0..rooms[1]).map(move |z| [x, z].map(f32::from))) {
            let (x, z) = (room[0] * ROOM, room[1] * ROOM);
            for along in [1.5, 6.5] {
                world.spawn(solid(vec3(3.0, 2.5, 0.2), pos(x + along, 1.25, z)))?;
                world.spawn(solid(vec3(0.2, 2.5, 3.0), pos(x, 1.25, z + along)))?;
            }
            let [dx, dz, turn] = [3.2..4.8, 3.2..4.8, 0.0..3.0].map(|it| world.rng().range(it));
            let table = pos(x + dx, 0.4, z + dz).with_rotation(axis_angle(UP, turn));
            world.spawn(solid(vec3(1.6, 0.8, 0.9), table))?;
            for spot in spots(room) {
                let person =
                    (Character::new(), NavAgent::new(2.0), Transform::at(spot + UP * 0.91));
                wander(&mut world.spawn((person, "person"))?, rooms)?;
            }
        }
        Ok(())
    };
    let rules = move |world: &mut World| {
        world.on_tag("person", move |me, _: &NavArrived| {
            me.world_mut().resource_or_default::<Tally>().arrived += 1;
            wander(me, rooms)
        });
        world.on_tag("person", move |me, _: &NavFailed| {
            me.world_mut().resource_or_default::<Tally>().failed += 1;
            wander(me, rooms)
        });
        Ok(())
    };
    Engine::builder().setup(rules).level("town", level).headless()
}

fn checked<T>(result: playhouse::Result<T>) -> Result<T> {
    result.map_err(|error| error.to_string().into())
}

fn baked_town(rooms: [u16; 2]) -> Result<Engine> {
    let engine = checked(town(rooms))?;
    checked(engine.world().bake_navigation(engine.world().tagged("person")[0]))?;
    Ok(engine)
}

/// A whole undrawn frame: planning, avoiding, moving the characters and their contacts.
fn agents() -> Result {
    const FRAMES: u32 = 120;
    let mut towns = [baked_town(SMALL)?, baked_town(LARGE)?];
    let [mut small, mut large] = towns.each_mut().map(|engine| {
        move || time(|| engine.advance(FRAMES.into()).expect("a frame")) / f64::from(FRAMES)
    });
    let [small, large] = race(7, [&mut small, &mut large]);
    let Tally { arrived, failed } = *towns[1].world_mut().resource_or_default();
    Ok(Outcome::new(small)
        .note(format!("a frame of 100 agents, and {large:.2} ms of 1,000"))
        .growth(large)
        .note(format!("{arrived} arrived and {failed} failed")))
}

/// The whole map from nothing, with the survey of the colliders.
fn bake() -> Result {
    let mut tiles = [0; 2];
    let [few, many] = tiles.each_mut();
    let [mut small, mut large] = [(SMALL, few), (LARGE, many)].map(|(rooms, tiles)| {
        move || {
            let engine = town(rooms).expect("a town");
            let person = engine.world().tagged("person")[0];
            let ms = time(|| engine.world().bake_navigation(person).expect("an agent"));
            *tiles = engine.navigation_tiles_baked();
            ms
        }
    });
    let [small, large] = race(3, [&mut small, &mut large]);
    Ok(Outcome::new(small)
        .note(format!("25 rooms in {} tiles, and {large:.0} ms for 250 in {}", tiles[0], tiles[1]))
        .growth(large))
}

/// One path in the large town: to a room within 2 of the agent's, and to any.
fn paths() -> Result {
    let engine = baked_town(LARGE)?;
    let (world, mut rng) = (engine.world(), Rng::new(1));
    let trips = [2, 25].map(|reach| {
        let trip = |person| {
            let here = world.transform(person).expect("a person").position;
            (person, somewhere(&mut rng, LARGE, here, reach))
        };
        world.tagged("person").into_iter().step_by(5).map(trip).collect::<Vec<_>>()
    });
    let found = |trips: &[(Entity, Vec3)]| {
        trips
            .iter()
            .filter(|&&(person, to)| matches!(world.find_path(person, to), Ok(Some(_))))
            .count()
    };
    for trips in &trips {
        agree("how many paths there are", found(trips), trips.len())?;
    }
    let [mut near, mut far] =
        trips.each_ref().map(|trips| move || time(|| found(trips)) / trips.len() as f64);
    let [near, far] = race(3, [&mut near, &mut far]);
    Ok(Outcome::new(near).note(format!("a path within 2 rooms, and {far:.2} ms to any of 250")))
}
