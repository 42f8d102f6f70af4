//! Every form of loop gives the same matches, however the values lie.

use playhouse_components::math::Rng;
use playhouse_components::prelude::*;
use playhouse_components::{Change, Watcher};

/// Each holds its own entity, so that a value from the wrong row shows.
#[derive(Component)]
struct Small(Entity, u32);

#[derive(Component)]
struct Large(Entity, #[allow(dead_code, reason = "it only takes room")] [u64; 9]);

fn check(world: &mut World, watcher: &mut Watcher<Small>, rng: &mut Rng) -> Result {
    let mut all = world.entities();
    all.sort();
    all.retain(|&it| world.has::<Small>(it));
    let expected: Vec<_> =
        all.iter().map(|&it| (it, it, world.has::<Large>(it).then_some(it))).collect();
    let row =
        |(it, small, large): (Entity, &Small, Option<&Large>)| (it, small.0, large.map(|it| it.0));
    let query = world.query::<(Entity, &Small, Option<&Large>)>();
    let (mut found, mut matches) = (Vec::new(), query.iter());
    // A loop that starts one way may end the other.
    let head = rng.range(0..=all.len());
    found.extend(std::iter::from_fn(|| matches.next()).take(head).map(row));
    matches.for_each(|it| found.push(row(it)));
    assert_eq!(found, expected);
    let mut rest = query.iter();
    assert_eq!((0..head).filter_map(|_| rest.next()).count() + rest.count(), all.len());

    // A loop that stops early has changed only what it was given.
    watcher.poll(world, |_| {});
    let mut given = Vec::new();
    for (small, large) in world.query::<(&mut Small, &Large)>() {
        assert_eq!(small.0, large.0);
        small.1 += 1;
        given.push(small.0);
        if given.len() > head {
            break;
        }
    }
    let mut changed = Vec::new();
    watcher.poll(world, |change| {
        changed.extend(if let Change::Changed(it, _) = change { Some(it) } else { None })
    });
    assert_eq!(changed, given);
    let table = world.table::<Small>();
    assert!(all.iter().all(|&it| table.get(it).is_some_and(|small| small.0 == it)));
    Ok(())
}

#[test]
fn loops_agree_through_any_mix_and_churn() -> Result {
    let storages =
        [Storage::PACKED, Storage::PACKED.capacity(2_000), Storage::SPARSE, Storage::COMPACT];
    for seed in 0..12 {
        let (mut world, mut rng) =
            (World::with_storage(storages[seed % 6 % 4]), Rng::new(seed as u64));
        let mut watcher = Watcher::new();
        world.register::<Small>()?.track_changes();
        for _ in 0..25 {
            let [dying, small, large] =
                [(); 3].map(|()| *rng.pick(&[0.0, 0.03, 0.3, 0.8, 1.0]).unwrap());
            for entity in world.entities() {
                if rng.chance(dying) {
                    world.destroy(entity)?;
                }
            }
            for _ in world.len()..rng.range(100..700) {
                let mut new = world.spawn(())?;
                let id = new.id();
                new.insert((
                    rng.chance(small).then_some(Small(id, 0)),
                    rng.chance(large).then_some(Large(id, [0; 9])),
                ))?;
            }
            check(&mut world, &mut watcher, &mut rng)?;
        }
    }
    Ok(())
}
