//! Agents that find their way.

mod crowds;
mod doors;
mod following;
mod links;
mod saves;
mod using;
mod walking;

use playhouse::files::MemoryFiles;
use playhouse::{navigation::*, prelude::*};

use crate::probe::*;

const SPEED: f32 = 3.0;

/// A game that logs what its agents say.
fn level(build: impl FnMut(&mut World) -> Result + 'static) -> EngineBuilder {
    game(build).setup(log::<NavArrived>).setup(log::<NavFailed>)
}

/// A floor of 16 by 16 m at a height of 0.
fn floor() -> impl Bundle {
    block([16.0, 1.0, 16.0], [0.0, -0.5, 0.0])
}

fn yard() -> Result<Engine> {
    level(|world| world.spawn(floor()).map(drop)).headless()
}

/// A wall along z = 0.
fn wall(from_x: f32, to_x: f32) -> impl Bundle {
    block([to_x - from_x, 2.5, 0.2], [(from_x + to_x) / 2.0, 1.25, 0.0])
}

/// A door of 1 m in that wall, with more fields for its leaf. It swings towards -Z.
fn door(id: &str, middle_x: f32, leaf: &str) -> String {
    let hinge = middle_x - 0.5;
    format!(
        r#"{{ "id": "{id}", "pos": [{hinge}, 0, 0], "spec": {{ "type": "door",
        "parts": [{{ "id": "leaf", "label": "door", {leaf} }}],
        "visuals": [{{ "box": [0, 0, -0.02, 1, 2, 0.02], "part": "leaf", "solid": true }}] }} }}"#
    )
}

const HINGED: &str = r#""motion": { "kind": "hinge" }"#;
const LOCKED: &str = r#""motion": { "kind": "hinge" }, "lock": { "key": "key" }"#;

/// The floor, cut in two by a wall with the doors "west" and "east" at x = ∓4, and other objects.
fn house(west: &str, east: &str, others: &[&str]) -> EngineBuilder {
    lived_in(west, east, others, |_| Ok(()))
}

/// That house, with people in it from the start.
fn lived_in(
    west: &str,
    east: &str,
    others: &[&str],
    people: fn(&mut World) -> Result,
) -> EngineBuilder {
    let (west, east) = (door("west", -4.0, west), door("east", 4.0, east));
    let objects = [&[west.as_str(), east.as_str()], others].concat().join(",");
    let items = r#""items": { "key": { "size": [0.1, 0.1, 0.1] } }, "flags": { "day": {} }"#;
    let pack = format!(r#"{{ "version": 2, {items}, "objects": [{objects}] }}"#);
    level(move |world| {
        people(world)?;
        world.spawn(floor())?;
        for (from, to) in [(-8.0, -4.5), (-3.5, 3.5), (4.5, 8.0)] {
            world.spawn(wall(from, to))?;
        }
        world.spawn_pack("house.json")
    })
    .asset_source(MemoryFiles::new().with("house.json", pack))
}

fn is_open(engine: &Engine, door: &str) -> bool {
    engine.world().interactables().is_open(format!("{door}:leaf").as_str()).expect("a door")
}

/// A point on the floor.
fn at(x: f32, z: f32) -> Vec3 {
    vec3(x, 0.0, z)
}

/// Someone of human size.
fn person(feet: Vec3) -> impl Bundle {
    (Character::new(), Transform::at(feet + UP * 0.91))
}

fn walker(from: Vec3, to: Vec3) -> impl Bundle {
    (person(from), NavAgent::new(SPEED).going_to(to), Inventory::default())
}

fn agent(engine: &mut Engine, who: Entity) -> &mut NavAgent {
    engine.world_mut().get_mut(who).expect("an agent")
}

fn status(engine: &Engine, who: Entity) -> NavStatus {
    engine.world().get::<NavAgent>(who).expect("an agent").status()
}

fn feet_of(engine: &Engine, who: Entity) -> Vec3 {
    let body = engine.world().get::<Character>(who).expect("a character");
    let middle = engine.world().transform(who).expect("a place").position;
    middle + DOWN * (body.radius + body.height / 2.0)
}

fn length(line: &[Vec3]) -> f32 {
    line.windows(2).map(|step| (step[1] - step[0]).norm()).sum()
}

/// Where an agent was after each frame of a walk, and how that ended.
#[derive(Debug)]
struct Walk {
    track: Vec<Vec3>,
    status: NavStatus,
}

impl Walk {
    fn end(&self) -> Vec3 {
        self.track[self.track.len() - 1]
    }

    fn length(&self) -> f32 {
        length(&self.track)
    }

    #[track_caller]
    fn assert_arrived(&self, goal: Vec3) {
        let (status, end) = (self.status, self.end());
        assert!(status == NavStatus::Arrived && (end - goal).norm() < 0.1, "{status:?} at {end:?}");
    }

    #[track_caller]
    fn assert_failed(&self, reason: NavFailure) {
        assert_eq!(self.status, NavStatus::Failed(reason), "at {:?}", self.end());
    }
}

/// Runs frames until an agent has stopped moving, or for 2,400 of them.
fn walk(engine: &mut Engine, who: Entity) -> Result<Walk> {
    let mut track = vec![feet_of(engine, who)];
    loop {
        engine.advance(1)?;
        track.push(feet_of(engine, who));
        if status(engine, who) != NavStatus::Moving || track.len() > 2400 {
            return Ok(Walk { track, status: status(engine, who) });
        }
    }
}

fn walk_to(engine: &mut Engine, who: Entity, goal: Vec3) -> Result<Walk> {
    agent(engine, who).go_to(goal);
    walk(engine, who)
}

/// Spawns an agent, and lets it walk.
fn send(engine: &mut Engine, from: Vec3, to: Vec3) -> Result<(Entity, Walk)> {
    let who = spawn(engine, walker(from, to))?;
    Ok((who, walk(engine, who)?))
}
