//! Frames in which next to nothing happens, in a small world and in one a hundred times larger.

use std::hint::black_box;

use playhouse::gameplay::{Hearing, Offscreen, Sight};
use playhouse::interactables::ObjectSpec;
use playhouse::navigation::NavAgent;
use playhouse::physics::Joint;
use playhouse::prelude::*;

use crate::harness::{self, Outcome, agree, race, time};

/// Frames in each round: enough to hold the work that is done only now and then.
const FRAMES: u32 = 320;
/// The kinds of object repeat after this many.
const KINDS: usize = 40;
/// Where the player, the ball and the blast are.
const CORNER: Vec3 = Vec3::new(12.0, 0.0, 12.0);
/// A barrel that a blast can hurt, with a lamp that is on.
const BARREL: &str = r#"{
    "type": "barrel", "vulnerable": true, "damage": [{"target": "self", "hp": 1e6, "kind": "wood"}],
    "colliders": [{"id": "body", "center": [0, 0.5, 0], "half": [0.4, 0.5, 0.4]}],
    "devices": [{"id": "bulb", "kind": "lamp", "on": true}]
}"#;

#[derive(Clone)]
struct Ping;

/// What goes on beside the ray, the blast and the event.
#[derive(Clone, Copy, PartialEq)]
enum Life {
    Still,
    /// A player with a camera walks to and fro, and a ball bounces.
    Walking,
    /// The game also pushes that ball in every frame.
    Pushing,
}

fn add_object(world: &mut World, nth: usize, at: Vec3, barrel: &ObjectSpec) -> Result {
    let cube = || (Mesh::cube(1.0), Collider::cuboid(1.0, 1.0, 1.0), Transform::at(at + UP * 0.49));
    match nth % KINDS {
        9 => world.spawn((cube(), Body::dynamic())),
        19 => world.spawn((cube(), Body::dynamic(), Joint::hinge(UP))),
        14 | 34 => world.spawn((Interactive::new(barrel.clone()), Transform::at(at))),
        29 => {
            let guard =
                (Character::new(), NavAgent::new(2.0), Sight::of("player"), Hearing::default());
            world.spawn((guard, Mesh::cube(0.5), Health::new(1e6), Transform::at(at + UP * 0.91)))
        }
        39 => world.spawn((cube(), Offscreen::beyond(30.0).hide())),
        kind if kind % 2 == 0 => world.spawn((cube(), Health::new(1e6), "prop")),
        _ => {
            let wall = Collider::cuboid(1.0, 1.0, 1.0).solid();
            world.spawn((Mesh::cube(1.0), wall, Transform::at(at + UP * 0.49)))
        }
    }
    .map(drop)
}

/// The cell of the `nth` object. They fill ever larger squares, so a small world is a large one's corner.
fn cell(nth: usize) -> [usize; 2] {
    let (side, rest) = (nth.isqrt(), nth - nth.isqrt().pow(2));
    if rest <= side { [side, rest] } else { [2 * side - rest, side] }
}

struct Yard {
    engine: Engine,
    life: Life,
    target: Entity,
    player: Entity,
    ball: Option<Entity>,
}

impl Yard {
    fn new(objects: usize, life: Life) -> Result<Self> {
        let level = move |world: &mut World| {
            world.spawn((Collider::cuboid(2000.0, 1.0, 2000.0).solid(), pos(0.0, -0.5, 0.0)))?;
            let barrel = ObjectSpec::from_json(BARREL)?;
            for nth in 0..objects {
                let [x, z] = cell(nth).map(|it| it as f32 * 3.0);
                add_object(world, nth, vec3(x, 0.0, z), &barrel)?;
            }
            for tag in 0..objects / 10 {
                world.on_tag(&format!("kind {tag}"), |_, _: &Ping| Ok(()));
            }
            world.on_tag("prop", |_, _: &Ping| Ok(()));
            Ok(())
        };
        let mut engine = Engine::builder().combat().level("yard", level).headless()?;
        let world = engine.world_mut();
        let start = Transform::at(CORNER + vec3(0.0, 0.91, 1.5));
        let player = world.spawn((Character::new(), Camera::default(), start, "player"))?.id();
        let ball = (Collider::sphere(0.3), Body::dynamic().bounce(1.0));
        let ball = (ball, Transform::at(CORNER + vec3(1.5, 1.5, -1.5)));
        let ball = if life == Life::Still { None } else { Some(world.spawn(ball)?.id()) };
        // A barrel is next to it.
        let target = world.tagged("prop")[6];
        let mut yard = Self { engine, life, target, player, ball };
        (0..120).try_for_each(|_| yard.frame())?;
        Ok(yard)
    }

    fn frame(&mut self) -> Result {
        let world = self.engine.world_mut();
        black_box(world.raycast(Ray::new(UP * 3.0, DOWN), 5.0, &CollisionFilter::new()));
        let blast = HitEffect::area(4.0, [HitEffect::damage(1.0)]);
        world.actor(self.player)?.strike(self.target, &[blast])?;
        world.emit_at(self.target, Ping)?;
        let way = if world.time().frame() / 160 % 2 == 0 { RIGHT } else { LEFT };
        if self.life != Life::Still {
            world.get_mut::<Character>(self.player)?.walk(way * 3.0);
        }
        // Left alone, the ball would come to rest before the last round.
        if let Some(ball) = self.ball.filter(|_| world.time().frame().is_multiple_of(80)) {
            world.get_mut::<Body>(ball)?.velocity = UP * 5.0;
        }
        if let Some(ball) = self.ball.filter(|_| self.life == Life::Pushing) {
            world.get_mut::<Body>(ball)?.apply_force(way * 0.001);
        }
        self.engine.advance(1)
    }

    fn round(&mut self) -> f64 {
        time(|| (0..FRAMES).for_each(|_| self.frame().expect("the frame runs"))) / f64::from(FRAMES)
    }

    /// The target's health, where the player is, and the number of bodies that are awake.
    fn result(&self) -> Result<(f32, Vec3, usize)> {
        let world = self.engine.world();
        let awake = world.query_ref::<&Body>().into_iter().filter(|it| !it.is_asleep()).count();
        Ok((
            world.get::<Health>(self.target)?.current(),
            world.transform(self.player)?.position,
            awake,
        ))
    }
}

fn compare(life: Life) -> harness::Result {
    let (mut small, mut large) = (Yard::new(1_000, life)?, Yard::new(100_000, life)?);
    let [small_ms, large_ms] = race(9, [&mut || small.round(), &mut || large.round()]);
    let (health, place, _) = small.result()?;
    let expected = (health, place, usize::from(life != Life::Still));
    agree("the health, the player's place and the bodies awake", large.result()?, expected)?;
    Ok(Outcome::new(large_ms)
        .note(format!("100k objects; {:.2}x the time of 1k", large_ms / small_ms)))
}

pub fn still() -> harness::Result {
    compare(Life::Still)
}

pub fn walking() -> harness::Result {
    compare(Life::Walking)
}

pub fn pushing() -> harness::Result {
    compare(Life::Pushing)
}

/// What the engine's own plugins cost a game that uses none of them.
pub fn empty() -> harness::Result {
    const FRAMES: u32 = 5_000;
    let mut engine = Engine::builder().level("void", |_| Ok(())).headless()?;
    let mut round = || time(|| engine.advance(FRAMES.into()).expect("the frames run"));
    let [ms] = race(9, [&mut round]);
    Ok(Outcome::new(ms / f64::from(FRAMES)))
}
