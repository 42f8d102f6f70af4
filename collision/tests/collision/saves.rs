use playhouse_collision::{Character, Collider};
use playhouse_math::float::sin;
use playhouse_math::{ORIGIN, Rng, UP, pos, vec3};

use crate::scenes::*;

/// A busy scene: terrain, a lift, a character, a swept mover, and bodies that come and go.
#[derive(serde::Serialize, serde::Deserialize)]
struct Game {
    world: World,
    player: Character,
    rng: Rng,
    frame: u32,
}

impl Game {
    fn new() -> Self {
        let (mut world, player) = (floored(), Character::new());
        let hills = terrain(8, |x, z| 0.3 + 0.2 * sin(x + z));
        world.insert(99, Collider::new(hills).solid(), ORIGIN).unwrap();
        world.insert(98, Collider::cuboid(2.0, 0.2, 2.0).solid(), UP).unwrap();
        world.insert(97, Collider::sphere(0.1).swept(), UP).unwrap();
        world.insert(96, player.collider(), UP * 2.1).unwrap();
        Self { world, player, rng: Rng::new(1), frame: 0 }
    }

    /// Half a frame, so that saves fall both before and after updates.
    fn advance(&mut self) -> Vec<u8> {
        let Self { world, player, rng, frame } = self;
        *frame += 1;
        if *frame % 2 == 0 {
            return rmp_serde::to_vec(&world.update().collect::<Vec<_>>()).unwrap();
        }
        if *frame < 300 && rng.chance(0.25) {
            let (id, mut at) = (rng.range(0..20), random_pose(rng, 2.5).scaled(0.5));
            at.position.y += 4.0;
            world.remove_owner(id);
            world.insert(id, random_shape(rng, 6).into(), at).unwrap();
            if rng.chance(0.3) {
                world.attach(id, id + 20, Collider::sphere(0.4), at.position + UP * 0.5).unwrap();
            }
            #[cfg(feature = "dynamics")]
            world.insert_body(id, playhouse_collision::Body::dynamic().bounce(0.3), at).unwrap();
        }
        world.set_transform(98, pos(0.0, 1.0 + 0.5 * sin(*frame as f32 / 40.0), 0.0)).unwrap();
        world.set_transform(97, random_pose(rng, 3.0)).unwrap();
        #[cfg(feature = "dynamics")]
        world.step(0.02).unwrap();
        player.walk(vec3(sin(*frame as f32 / 50.0), 0.0, 0.2));
        world.move_character(96, player, 0.02).unwrap();
        Vec::new()
    }

    fn bytes(&self) -> Vec<u8> {
        rmp_serde::to_vec(self).unwrap()
    }
}

#[test]
fn a_loaded_world_goes_on_bit_for_bit_and_saves_the_same_bytes() {
    let (mut unbroken, mut reloaded) = (Game::new(), Game::new());
    for frame in 0..900 {
        assert!(unbroken.advance() == reloaded.advance(), "events differ at {frame}");
        if frame % 7 == 0 && frame % 200 < 120 {
            reloaded = match frame % 3 {
                0 => rmp_serde::from_slice(&rmp_serde::to_vec_named(&reloaded).unwrap()).unwrap(),
                1 => serde_json::from_str(&serde_json::to_string(&reloaded).unwrap()).unwrap(),
                _ => rmp_serde::from_slice(&reloaded.bytes()).unwrap(),
            };
        }
        assert!(unbroken.bytes() == reloaded.bytes(), "saves differ at {frame}");
    }
    assert!(unbroken.world.contacts().len() > 0);
}

#[test]
fn the_order_of_insertion_leaves_no_trace_and_a_shared_mesh_is_stored_once() {
    let save = |ids: &[u32]| {
        let mut world = World::new();
        for &id in ids {
            world.insert(id, terrain(20, |_, _| 0.0).into(), UP * id as f32).unwrap();
        }
        rmp_serde::to_vec(&world).unwrap()
    };
    assert!(save(&[1, 2, 3]) == save(&[3, 1, 2]));
    assert!(save(&[1, 2, 3]).len() < save(&[1]).len() + 400);
}

#[test]
fn a_damaged_save_is_refused_or_still_runs() {
    let mut game = Game::new();
    (0..41).for_each(|_| drop(game.advance()));
    let (bytes, mut rng, mut refused) = (rmp_serde::to_vec(&game.world).unwrap(), Rng::new(2), 0);
    for _ in 0..1500 {
        let mut damaged = bytes.clone();
        damaged[rng.range(0..bytes.len().min(6000))] = rng.next_u32() as u8;
        let Ok(mut world) = rmp_serde::from_slice::<World>(&damaged) else {
            refused += 1;
            continue;
        };
        #[cfg(feature = "dynamics")]
        world.step(0.02).unwrap();
        let moved = world.move_character(96, &mut Character::new(), 0.02);
        assert!(moved.ok().is_none_or(|transform| transform.is_finite()));
        world.update().count();
    }
    assert!(refused > 100);
}

#[test]
fn a_newer_save_is_refused() {
    let newer =
        serde_json::to_string(&floored()).unwrap().replace("\"version\":1", "\"version\":3");
    let error = serde_json::from_str::<World>(&newer).unwrap_err().to_string();
    assert!(error.contains("is of version 3, and this build reads up to version 2"), "{error}");
}

#[test]
fn the_first_format_still_opens() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/world-v1.msgpack");
    let loaded = rmp_serde::from_slice::<World>(&std::fs::read(path).unwrap());
    #[cfg(not(feature = "dynamics"))]
    assert!(loaded.unwrap_err().to_string().contains("turn on the `dynamics` feature"));
    #[cfg(feature = "dynamics")]
    {
        let mut world = loaded.unwrap();
        assert_eq!((world.body(1).unwrap().mass, world.ground(2)), (3.0, Some(FLOOR)));
        assert_eq!(world.remove(3).unwrap().channel(), "coin");
        world.step(0.02).unwrap();
        assert_eq!(events(&mut world), ["OverlapEnd 2-3", "Hit 1-100", "Hit 2-100"]);
    }
}

#[cfg(feature = "dynamics")]
#[test]
fn bodies_go_on_from_a_save_with_another_solver() {
    let mut world = floored();
    world.insert(1, Collider::sphere(0.5), UP * 3.0).unwrap();
    world.insert_body(1, playhouse_collision::Body::dynamic(), UP * 3.0).unwrap();
    world.step(0.02).unwrap();
    let save = serde_json::to_string(&world).unwrap();
    assert!(save.contains("\"rapier 0."));

    let mut loaded: World =
        serde_json::from_str(&save.replace("\"rapier 0.", "\"rapier 9.")).unwrap();
    assert_eq!(loaded.body(1), world.body(1));
    (0..100).for_each(|_| loaded.step(0.02).unwrap());
    assert_at(loaded.transform(1).unwrap().position, [0.0, 0.5, 0.0], 0.01);
}

#[test]
fn a_world_that_is_rewound_at_random_goes_on_bit_for_bit() {
    let (mut unbroken, mut rewound, mut rng) = (Game::new(), Game::new(), Rng::new(5));
    let expected: Vec<_> = (0..340).map(|_| (unbroken.advance(), unbroken.bytes())).collect();
    let mut kept = Vec::new();
    while let Some((events, bytes)) = expected.get(rewound.frame as usize) {
        assert!(rewound.advance() == *events && rewound.bytes() == *bytes, "at {}", rewound.frame);
        let Game { world, player, rng: dice, frame } = &mut rewound;
        if rng.chance(0.4) {
            kept.push((world.checkpoint(), *player, dice.clone(), *frame));
        }
        let latest = &kept[kept.len().saturating_sub(if rng.chance(0.05) { 60 } else { 6 })..];
        if let Some(old) = rng.pick(latest).filter(|_| rng.chance(0.1)) {
            match rng.range(0..12) {
                0 => *world = World::new(),
                1 => world.clear(),
                2 => (0..40).for_each(|id| world.remove_owner(id)),
                _ => {}
            }
            world.rewind(&old.0);
            (*player, *dice, *frame) = (old.1, old.2.clone(), old.3);
            assert!(rewound.bytes() == expected[old.3 as usize - 1].1, "back at {}", old.3);
        }
    }
}
