//! Which additions to a game leave its hashes alone, and which changes of state do not.

use std::collections::BTreeSet;

use playhouse_components::StateHashes;
use playhouse_components::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Component, Default, Serialize, Deserialize)]
#[component(save)]
struct Chest {
    gold: u32,
}

/// Its name sorts first, so listing it renumbers the other types.
#[derive(Component)]
#[component(save)]
struct Bait;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Weather(u32);

fn hashes(world: &World) -> Result<StateHashes> {
    let hashes = world.state_hashes(|_| true)?;
    assert_eq!(hashes.exact, world.state_hash()?);
    Ok(hashes)
}

fn hashes_with(chest: impl Component) -> Result<StateHashes> {
    let mut world = World::new();
    world.spawn(chest)?;
    hashes(&world)
}

type Addition = fn(&mut World) -> Result;

const ADDITIONS: [Addition; 7] = [
    |_| Ok(()),
    |world| world.register::<Bait>().map(drop),
    |world| world.save_resource::<Weather>("weather"),
    |world| world.save_resource_if_present::<Weather>("weather"),
    |world| world.add_system(Stage::UPDATE, |_: Query<&Chest, Changed<Transform>>| {}),
    |world| world.add_system(Stage::UPDATE, |_: Query<Entity, Added<Chest>>| {}),
    |world| world.add_system(Stage::FIXED, |_: Removed<Bait>| {}),
];

fn unplayed(addition: Addition) -> Result<World> {
    let mut world = World::new();
    world.register::<Chest>()?;
    world.save_resource::<u32>("score")?;
    addition(&mut world)?;
    Ok(world)
}

fn played(addition: Addition) -> Result<World> {
    let mut world = unplayed(addition)?;
    world.insert_resource(3u32);
    let mut chest = world.spawn((pos(1.0, 2.0, 3.0), Chest { gold: 7 }, Bait, "loot"))?;
    chest.set_component_enabled::<Chest>(false)?;
    chest.spawn_child(Chest::default())?;
    let chest = chest.id();
    world.step(0.5)?;
    world.remove::<Bait>(chest)?;
    world.get_mut::<Transform>(chest)?.position.x = 0.25;
    Ok(world)
}

#[test]
fn both_hashes_keep_their_values() -> Result {
    let StateHashes { exact, tolerant, .. } = hashes(&played(|_| Ok(()))?)?;
    assert_eq!((exact, tolerant), (14_573_217_184_833_788_197, 7_497_060_060_384_707_742));
    Ok(())
}

#[test]
fn harmless_additions_leave_the_tolerant_hash_alone() -> Result {
    let plain = hashes(&played(|_| Ok(()))?)?;
    for (nth, addition) in ADDITIONS.into_iter().enumerate() {
        let added = hashes(&played(addition)?)?;
        assert_eq!(added.tolerant, plain.tolerant, "addition {nth}");
        assert_eq!(added.exact == plain.exact, [0, 1, 3].contains(&nth), "addition {nth}");
    }
    Ok(())
}

#[test]
fn a_snapshot_loads_in_a_world_that_has_gained_or_lost_an_addition() -> Result {
    for writer in ADDITIONS {
        let saved = played(writer)?;
        for reader in ADDITIONS {
            let mut world = unplayed(reader)?;
            world.restore(&saved.snapshot()?)?;
            world.step(0.5)?;
            assert_eq!(hashes(&world)?.tolerant, hashes(&saved)?.tolerant);
        }
    }
    Ok(())
}

#[test]
fn every_change_of_substance_alters_the_tolerant_hash() -> Result {
    let changes: [fn(&mut World, Entity) -> Result; 11] = [
        |_, _| Ok(()),
        |world, chest| world.tag(chest, "old"),
        |world, chest| world.set_hidden(chest, true),
        |world, chest| world.insert(chest, Bait),
        |world, chest| world.get_mut::<Chest>(chest).map(|chest| chest.gold += 1),
        |world, chest| world.set_component_enabled::<Chest>(chest, true),
        |world, chest| {
            world.set_component_enabled::<Chest>(chest, true)?;
            world.set_component_enabled::<Transform>(chest, false)
        },
        |world, _| world.set_parent(world.entities()[1], None),
        |world, _| world.spawn(())?.destroy(),
        |world, _| world.resource_mut::<u32>().map(|score| *score += 1),
        |world, _| world.remove_resource::<u32>().map(drop).context("no score"),
    ];
    let mut seen = BTreeSet::new();
    for (nth, change) in changes.into_iter().enumerate() {
        let mut world = played(|_| Ok(()))?;
        let chest = world.entities()[0];
        change(&mut world, chest)?;
        assert!(seen.insert(hashes(&world)?.tolerant), "change {nth}");
    }
    Ok(())
}

#[test]
fn a_resource_that_is_not_covered_reaches_only_the_exact_hash() -> Result {
    let mut world = played(|world| world.save_resource::<Weather>("weather"))?;
    let before = hashes(&world)?;
    world.insert_resource(Weather(1));
    let after = world.state_hashes(|name| name != "weather")?;
    assert_eq!((after.exact, after.tolerant), (world.state_hash()?, before.tolerant));
    assert_ne!(after.exact, before.exact);
    assert_ne!(hashes(&world)?.tolerant, before.tolerant);
    Ok(())
}

#[test]
fn a_resource_saved_if_present_takes_no_room_until_it_is_there() -> Result {
    let mut world = played(|world| world.save_resource_if_present::<Weather>("weather"))?;
    assert_eq!(world.saved_resource_names().collect::<Vec<_>>(), ["score", "weather"]);
    let without = world.snapshot()?;
    assert_eq!(without, played(|_| Ok(()))?.snapshot()?);
    world.insert_resource(Weather(1));
    let with = world.snapshot()?;

    world.insert_resource(Weather(2));
    for snapshot in [&without, &with] {
        assert!(world.restore_with(snapshot, |_| Err("no".into())).is_err());
        assert_eq!(world.try_resource(), Some(&Weather(2)));
    }
    world.restore(&without)?;
    assert_eq!(world.try_resource::<Weather>(), None);
    world.restore(&with)?;
    assert_eq!(world.try_resource(), Some(&Weather(1)));
    assert!(world.save_resource_if_present::<u8>("weather").is_err());
    Ok(())
}

macro_rules! chest_with_keys {
    ($name:ident, $serde_name:literal) => {
        #[derive(Component, Default, Serialize, Deserialize)]
        #[component(save, name = "Chest")]
        #[serde(rename(serialize = $serde_name))]
        struct $name {
            gold: u32,
            #[serde(default, skip_serializing_if = "Option::is_none")]
            key: Option<u32>,
            #[serde(default, skip_serializing_if = "Option::is_none")]
            spare_key: Option<u32>,
        }
    };
}

chest_with_keys!(Unlisted, "Chest");
chest_with_keys!(HalfListed, "Chest+spare_key");
chest_with_keys!(Listed, "Chest+key+spare_key");

#[test]
fn a_skipped_field_leaves_the_exact_hash_alone_only_if_the_serde_name_lists_it() -> Result {
    let old = hashes_with(Chest::default())?;
    assert_eq!(hashes_with(Listed::default())?, old);
    assert_ne!(hashes_with(Listed { key: Some(0), ..Listed::default() })?.exact, old.exact);
    for new in [hashes_with(Unlisted::default())?, hashes_with(HalfListed::default())?] {
        assert_ne!(new.exact, old.exact);
        assert_eq!(new.tolerant, old.tolerant);
    }
    Ok(())
}

#[test]
fn the_tolerant_hash_tells_which_field_was_written() -> Result {
    let first = hashes_with(Listed { key: Some(1), ..Listed::default() })?;
    let second = hashes_with(Listed { spare_key: Some(1), ..Listed::default() })?;
    assert_ne!(first.tolerant, second.tolerant);
    assert_ne!(first.exact, second.exact);
    Ok(())
}

#[derive(Component, Default, Serialize, Deserialize)]
#[component(save, name = "Chest")]
#[serde(rename(serialize = "Chest+~weight"))]
struct Weighed {
    gold: u32,
    #[serde(default, rename = "~weight", skip_serializing_if = "Option::is_none")]
    weight: Option<u32>,
}

#[test]
fn a_field_marked_with_a_tilde_reaches_only_the_tolerant_hash() -> Result {
    let old = hashes_with(Chest::default())?;
    let new = hashes_with(Weighed { weight: Some(3), ..Weighed::default() })?;
    assert_eq!(new.exact, old.exact);
    assert_ne!(new.tolerant, old.tolerant);
    Ok(())
}
