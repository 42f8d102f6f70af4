//! Saving, restoring and hashing.

use playhouse_components::math::Rng;
use playhouse_components::prelude::*;
use playhouse_components::{Snapshot, Watcher, WorldErrorKind as Kind, WorldMatrices};
use serde::{Deserialize, Serialize};

use crate::journal::{frame, note};

#[derive(Component, Serialize, Deserialize)]
#[component(hooks, save, keep_deleted, name = "ant")]
struct Ant {
    energy: u32,
    follows: Ref,
}

#[derive(Component)]
#[component(save)]
struct Queen;

#[derive(Component)]
#[component(transient)]
struct Cache;

impl Hooks for Ant {
    fn tick(&mut self, me: &mut Actor, _: f32) -> Result {
        let roll = me.world_mut().resource_mut::<Rng>()?.range(0..12);
        let young = Ant { energy: roll, follows: me.id().into() };
        self.energy += 1;
        match roll {
            0 | 1 if !me.has::<Queen>() => me.destroy(),
            2 => me.world_mut().spawn((young, pos(1.0, 0.0, 0.0), "worker", Cache)).map(drop),
            3 => me.spawn_child(young)?.attach("antenna").map(drop),
            4 => me.set_hidden(!me.hidden()),
            5 => me.transform_mut().map(|transform| transform.position.y += 0.1),
            6 => me.set_parent(None),
            _ => Ok(()),
        }
    }
}

/// Folds what it sees of changes into saved state. It runs only now and then.
fn census(
    moved: Query<Entity, Changed<Transform>>,
    born: Query<Entity, Added<Ant>>,
    dead: Removed<Ant>,
    mut tally: ResMut<u64>,
) {
    let seen = moved.iter().chain(born.iter()).chain(dead.iter());
    *tally = seen.fold(*tally, |tally, entity| tally.wrapping_mul(31) ^ entity.to_bits());
}

fn empty_hill(storage: Storage) -> Result<World> {
    let mut world = World::with_storage(storage);
    world.register::<Queen>()?;
    world.register::<Ant>()?;
    world.save_resource::<Rng>("rng")?;
    world.save_resource::<u64>("tally")?;
    world.add_system(Stage::FIXED, census)?;
    world.add_system(Stage::UPDATE, census)?;
    Ok(world)
}

fn hill() -> Result<World> {
    let mut world = empty_hill(Storage::PACKED)?;
    world.insert_resource(Rng::new(1));
    world.insert_resource(0u64);
    for energy in 0..4 {
        world
            .spawn((Queen, Ant { energy, follows: Ref::EMPTY }))?
            .set_component_enabled::<Queen>(false)?;
    }
    (0..10).try_for_each(|frame| play(&mut world, frame).map(drop))?;
    Ok(world)
}

fn play(world: &mut World, frame: u32) -> Result<u64> {
    if frame.is_multiple_of(4) {
        world.run_stage(Stage::FIXED, 0.02)?;
    }
    world.step(0.5)?;
    world.state_hash()
}

#[test]
fn a_restored_world_goes_on_bit_for_bit_whatever_reads_it() -> Result {
    let (mut unbroken, mut resumed) = (hill()?, hill()?);
    let (mut watcher, mut matrices) = (Watcher::<Queen>::new(), WorldMatrices::new());
    for (frame, storage) in
        (10..40).zip([Storage::SPARSE, Storage::COMPACT, Storage::PACKED].into_iter().cycle())
    {
        let snapshot = Snapshot::from_bytes(resumed.snapshot()?.into_bytes())?;
        resumed = empty_hill(storage)?;
        resumed.restore(&snapshot)?;
        assert_eq!(resumed.snapshot()?, unbroken.snapshot()?, "frame {frame}");
        watcher.poll(&resumed, |_| {});
        matrices.update(&resumed);
        assert_eq!(play(&mut resumed, frame)?, play(&mut unbroken, frame)?, "frame {frame}");
    }
    assert!(unbroken.len() > 20);
    assert_eq!(resumed.spawn(())?.id(), unbroken.spawn(())?.id());
    assert!(
        unbroken
            .entities()
            .iter()
            .all(|&ant| resumed.backrefs(ant).to_vec() == unbroken.backrefs(ant).to_vec())
    );
    Ok(())
}

#[test]
fn every_kind_of_change_alters_the_hash() -> Result {
    let changes: [fn(&mut World, Entity) -> Result; 8] = [
        |_, _| Ok(()),
        |world, queen| world.tag(queen, "old"),
        |world, queen| world.set_paused(queen, true),
        |world, queen| world.set_component_enabled::<Queen>(queen, true),
        |world, queen| world.modify(queen, |ant: &mut Ant| ant.follows.set(queen)),
        |world, queen| world.set_parent(queen, world.entities()[1]),
        |world, _| world.spawn(())?.destroy(),
        |world, _| world.resource_mut::<u64>().map(|tally| *tally += 1),
    ];
    let mut hashes = std::collections::BTreeSet::new();
    for change in changes {
        let mut world = hill()?;
        let queen = world.entities()[0];
        change(&mut world, queen)?;
        assert!(hashes.insert(world.state_hash()?));
    }
    Ok(())
}

#[test]
fn the_first_format_still_opens() -> Result {
    let mut world = empty_hill(Storage::PACKED)?;
    world.restore(&Snapshot::from_bytes(include_bytes!("../fixtures/world-1.snapshot"))?)?;
    assert_eq!(world.count::<Queen>(), 4);
    assert_eq!(world.state_hash()?, hill()?.state_hash()?);
    Ok(())
}

#[test]
fn a_component_may_gain_a_field() -> Result {
    #[derive(Component, Serialize, Deserialize)]
    #[component(save, name = "Queen")]
    struct NewQueen {
        #[serde(default)]
        crowned: bool,
    }

    let mut world = World::new();
    world.spawn(Queen)?;
    let mut newer = World::new();
    let error = newer.restore(&world.snapshot()?).unwrap_err().to_string();
    assert!(error.contains("\"Queen\", which is not registered") && error.contains("`register`"));
    newer.register::<NewQueen>()?;
    newer.restore(&world.snapshot()?)?;
    assert!(!newer.single::<NewQueen>()?.1.crowned);
    Ok(())
}

#[test]
fn what_cannot_be_saved_is_reported() -> Result {
    #[derive(Component)]
    struct Forgotten;

    let mut world = World::new();
    world.keep_handlers();
    let thing = world.spawn((Forgotten, Cache))?.id();
    assert!(
        world
            .snapshot()
            .unwrap_err()
            .to_string()
            .starts_with("cannot save Forgotten of object 0v1")
    );
    assert_eq!(world.state_hash().unwrap_err().kind(), Some(Kind::NotSaveable));
    world.remove::<Forgotten>(thing)?;
    let hash = world.state_hash()?;
    let closure = world.actor(thing)?.on_tick(|_, _| Ok(()));
    assert!(
        world
            .snapshot()
            .unwrap_err()
            .to_string()
            .starts_with("cannot save the Tick closure of object 0v1")
    );
    assert_eq!(world.state_hash()?, hash);
    world.cancel(closure);
    world.add_system(Stage::UPDATE, (|| {}).named("loose"))?;
    assert!(world.snapshot().unwrap_err().to_string().starts_with("cannot save the system loose"));
    assert_eq!(world.batch(|world| world.snapshot()).unwrap_err().kind(), Some(Kind::InUse));
    Ok(())
}

#[test]
fn closures_come_back_in_their_order_and_a_failed_restore_keeps_the_old_ones() -> Result {
    #[derive(Component)]
    #[component(save, hooks, restored)]
    struct Bell;

    impl Hooks for Bell {
        fn begin(&mut self, me: &mut Actor) -> Result {
            self.restored(me)
        }
    }

    impl Restored for Bell {
        fn restored(&mut self, me: &mut Actor) -> Result {
            me.world_mut().on_tick(|world, _| note(world, "bell"));
            Ok(())
        }
    }

    fn level(world: &mut World) -> Result {
        world.on_tick(|world, _| note(world, "level"));
        world.add_system(Stage::UPDATE, |world: &mut World| note(world, "system"))
    }

    let mut world = World::new();
    world.on_tick(|world, _| note(world, "kept"));
    world.keep_handlers();
    world.restorable(level)?;
    world.spawn(Bell)?;
    let snapshot = world.snapshot()?;
    world.restore_with(&snapshot, level)?;
    assert_eq!(frame(&mut world), "kept, level, bell, system");

    world.spawn(Bell)?;
    let before = world.snapshot()?;
    assert!(world.restore_with(&snapshot, |world| level(world).and(Err("no".into()))).is_err());
    assert_eq!(world.snapshot()?, before);
    assert_eq!(frame(&mut world), "kept, level, bell, bell, system");
    Ok(())
}

/// The format's checksum, so that damage can get past it and reach the checks behind.
pub fn reseal(bytes: &mut [u8]) {
    let mix = |sum: u64, word: u64| {
        let product =
            (sum ^ word).wrapping_add(0x6a09_e667_f3bc_c908).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        product ^ product >> 32
    };
    let (words, rest) = bytes[20..].as_chunks();
    let tail =
        [rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)), bytes.len() as u64 - 20];
    let sum = words.iter().map(|word| u64::from_le_bytes(*word)).chain(tail).fold(0, mix);
    bytes[12..20].copy_from_slice(&sum.to_le_bytes());
}

#[test]
fn a_damaged_snapshot_is_an_error_that_leaves_the_world_alone() -> Result {
    let mut world = hill()?;
    let (good, hash, mut rng) = (world.snapshot()?, world.state_hash()?, Rng::new(2));
    let mut newer = good.clone().into_bytes();
    newer[8] = 2;
    assert!(Snapshot::from_bytes(newer).unwrap_err().to_string().contains("version 2"));
    assert!((0..40).all(|len| Snapshot::from_bytes(&good.as_bytes()[..len]).is_err()));
    let mut refused = 0;
    for _ in 0..1_500 {
        let mut bytes = good.clone().into_bytes();
        let at = rng.range(20..bytes.len());
        bytes[at] ^= if rng.chance(0.5) { rng.range(1..8u32) } else { rng.range(1..256) } as u8;
        assert!(Snapshot::from_bytes(bytes.clone()).is_err());
        reseal(&mut bytes);
        match world.restore(&Snapshot::from_bytes(bytes)?) {
            Ok(()) => {
                world.snapshot()?;
                world.clear(EndReason::LevelClosed)?;
                world.restore(&good)?;
            }
            Err(error) => {
                assert_eq!(error.kind(), Some(Kind::InvalidSnapshot), "{error}");
                refused += 1;
            }
        }
        assert_eq!(world.state_hash()?, hash);
    }
    assert!(refused > 500);
    Ok(())
}

#[test]
fn a_restored_hook_may_destroy_its_entity_or_remove_its_component() -> Result {
    #[derive(Component, Serialize, Deserialize)]
    #[component(save, restored)]
    struct Spark(bool);

    impl Restored for Spark {
        fn restored(&mut self, me: &mut Actor) -> Result {
            if self.0 { me.destroy() } else { me.remove::<Self>().map(drop) }
        }
    }

    let mut world = World::new();
    let sparks = world.spawn_batch([Spark(true), Spark(false)])?;
    world.restore(&world.snapshot()?)?;
    assert_eq!(world.entities(), sparks[1..]);
    assert!(!world.has::<Spark>(sparks[1]) && !world.spawn(())?.has::<Spark>());
    Ok(())
}
