//! A place in which most things rest, and a few of every kind are disturbed at random.

use playhouse_collision::{
    Body, BodyKind, Character, Collider, CollisionEvent, CollisionResponse, Joint, Motor,
};
use playhouse_math::{RIGHT, Rng, Transform, UP, Vec3, pos, vec3};

use super::scenes::*;

/// The ids below this are of bodies and joints.
const THINGS: u32 = 24;
const BALL: u32 = 22;
const LIFT: u32 = 23;
const WALLS: u32 = 30;
const TILES: u32 = 40;
const DRIFTER: u32 = 50;
pub const PEOPLE: u32 = 60;

pub type People = [Character; 4];

fn add_body(world: &mut World, id: u32, collider: Collider, body: Body, place: Transform) {
    world.insert(id, collider, place).unwrap();
    world.insert_body(id, body, place).unwrap();
}

fn home(id: u32) -> Vec3 {
    vec3((id / 2 % 4) as f32 * 4.0, 0.5 + (id % 2) as f32, (id / 8) as f32 * 4.0)
}

pub fn build() -> World {
    let mut world = floored();
    let cube = || Collider::cuboid(1.0, 1.0, 1.0);
    for id in 0..BALL {
        let collider = if id == 5 { Collider::new(cube_mesh(0.5)) } else { cube() };
        add_body(&mut world, id, collider, Body::dynamic().damping(1.0), home(id).into());
    }
    let ball = Body::dynamic().damping(1.5).angular_damping(3.0);
    add_body(&mut world, BALL, Collider::sphere(0.4), ball, pos(2.0, 0.4, 2.0));
    add_body(
        &mut world,
        LIFT,
        Collider::cuboid(2.0, 0.2, 2.0),
        Body::kinematic(),
        pos(12.0, 0.1, 8.0),
    );
    for (id, joint) in [
        (9, Joint::fixed().to(8).break_force(400.0)),
        (11, Joint::hinge(UP).to(10)),
        (12, Joint::rope(4.5).to(10)),
        (17, Joint::slider(UP).to(WALLS)),
        (19, Joint::spring(3.0, 20.0, 10.0).to(LIFT)),
        (21, Joint::ball()),
    ] {
        if joint.other == Some(WALLS) {
            block(&mut world, WALLS, [-3.0, 0.0, 7.0], [-2.0, 2.0, 9.0]);
        }
        world.insert_joint(id, id, joint).unwrap();
    }
    for nth in 1..6 {
        let (x, z) = (nth as f32 * 4.0 - 4.5, -0.6 - nth as f32 * 0.4);
        block(&mut world, WALLS + nth, [x, 0.0, z - 0.2], [x + 1.0, 1.0, z]);
        let x = nth as f32 * 2.0 - 2.0;
        block(&mut world, TILES + nth, [x, -1.0, 3.0], [x + 2.0, 0.0, 5.0]);
    }
    world.insert(DRIFTER, Collider::sphere(0.4).solid().swept(), pos(0.0, 0.3, 30.0)).unwrap();
    for (id, [x, y, z]) in
        (PEOPLE..).zip([[2.0, 1.0, 6.0], [12.0, 1.2, 8.0], [-2.5, 3.0, 8.0], [6.0, 1.0, 2.0]])
    {
        world.insert(id, Character::new().collider(), pos(x, y, z)).unwrap();
    }
    world
}

fn disturb(world: &mut World, people: &mut People, rng: &mut Rng) {
    let (id, other, nth) = (rng.range(0..THINGS), rng.range(0..THINGS), rng.range(0..4_usize));
    let (spot, way) = (vec3(rng.range(-1.0..13.0), 0.4, rng.range(-2.0..9.0)), rng.direction());
    let person = PEOPLE + nth as u32;
    match rng.range(0..26) {
        0 => _ = world.modify_body(id, |body| body.apply_impulse(way * 3.0)),
        1 => _ = world.modify_body(id, |body| body.apply_torque(way * 40.0)),
        2..5 => {
            let speed = rng.range(2.0..40.0);
            _ = world.teleport(BALL, spot + UP * rng.range(0.0..3.0));
            _ = world.modify_body(BALL, |body| body.velocity = way * speed);
        }
        5 => world.remove_owner(id),
        6 => add_body(world, id, Collider::cuboid(1.0, 1.0, 1.0), Body::dynamic(), home(id).into()),
        7 => _ = world.remove_body(id),
        8 => _ = world.remove([id, WALLS + nth as u32, TILES + nth as u32][other as usize % 3]),
        9 => world.set_passing(
            [id, person][other as usize % 2],
            [id ^ 1, FLOOR][nth % 2],
            way.x > 0.0,
        ),
        10 => world.insert(WALLS + other % 8, Collider::sphere(0.4).solid(), spot).unwrap(),
        11 => world.attach(id, 70 + id, Collider::sphere(0.2), home(id) + RIGHT * 0.6).unwrap(),
        12 => world.set_transform(DRIFTER, spot).unwrap(),
        13 => _ = world.set_transform(id, home(id) + UP * rng.range(0.0..0.5)),
        14 => _ = world.modify_body(LIFT, |body| body.velocity = way * (nth / 3) as f32 * 0.3),
        15 => {
            let kind = [BodyKind::Dynamic, BodyKind::Static, BodyKind::Kinematic][nth % 3];
            _ = world.modify_body(id, |body| body.kind = kind);
        }
        16 => _ = world.remove_joint(id | 1),
        17 => _ = world.insert_joint(id, id, Joint::fixed().to(id ^ 1).break_force(150.0)),
        18 => _ = world.modify_joint(11, |it| it.motor = (nth == 0).then(|| Motor::speed(1.0))),
        19 => _ = world.modify_joint(9, |it| if nth < 2 { it.break_now() } else { it.rejoin() }),
        20 => _ = world.teleport(person, spot + UP * 0.6),
        21 => people[nth].walk(way * 3.0),
        22 => _ = people[nth].jump(),
        23 => world.insert(80 + id, Collider::sphere(1.0).trigger(), spot).unwrap(),
        24 => {
            let ghost = Collider::sphere(0.6).respond_to_others(CollisionResponse::Ignore);
            world.insert(WALLS + other % 8, ghost, spot).unwrap();
        }
        _ if nth == 0 => world.set_gravity(vec3(0.0, -15.0 - spot.x, 0.0)).unwrap(),
        _ => _ = world.set_transform(WALLS + other % 6, spot),
    }
}

/// One random call or a few. Busy spells take turns with calm ones. Gives the events of an update.
pub fn act(
    world: &mut World,
    people: &mut People,
    seed: u64,
    call: u64,
) -> Vec<CollisionEvent<u32>> {
    let mut rng = Rng::new(seed * 100_000 + call);
    match rng.range(0..200) {
        0..6 if call % 750 >= 500 => disturb(world, people, &mut rng),
        0..9 => people.iter_mut().for_each(Character::stop),
        9..50 => {
            let dt = rng.range(0.005..0.05);
            for (id, person) in (PEOPLE..).zip(people) {
                world.move_character(id, person, dt).unwrap();
            }
        }
        50..95 => return world.update().collect(),
        _ => world.step(0.02).unwrap(),
    }
    Vec::new()
}
