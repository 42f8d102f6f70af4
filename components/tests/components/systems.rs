//! Queries, systems and their order.

use std::sync::atomic::{AtomicU32, Ordering};

use playhouse_components::prelude::*;
use playhouse_components::{Threading, WorldErrorKind as Kind};
use serde::{Deserialize, Serialize};

use crate::journal::{Journal, frame};

#[derive(Component, Serialize, Deserialize)]
#[component(save)]
struct Count(u64);

#[derive(Component, Serialize, Deserialize)]
#[component(save)]
struct Bonus(u64);

#[test]
fn queries_combine_required_optional_and_filtered_parts() -> Result {
    let mut world = World::new();
    let all = world.spawn_batch(
        (0..400).map(|n| (Count(n), (n < 64 || n % 100 == 0).then_some(Bonus(1000)))),
    )?;
    world
        .query::<(&mut Count, Option<&Bonus>)>()
        .for_each(|(count, bonus)| count.0 += bonus.map_or(0, |bonus| bonus.0));
    assert_eq!(
        world.query_ref::<&Count>().iter().map(|count| count.0).sum::<u64>(),
        399 * 200 + 67_000
    );
    assert_eq!(world.query::<&Count>().without::<Bonus>().count(), 333);
    assert_eq!(world.query::<()>().filter::<Or<(With<Bonus>, With<Transform>)>>().count(), 67);
    let mut lucky = world.query::<&mut Count>().with::<Bonus>();
    lucky.get_mut(all[100])?.0 += 1;
    assert_eq!(lucky.get(all[100])?.0, 1101);
    assert!(
        !lucky.contains(all[101]) && lucky.get_mut(all[101]).is_err() && lucky.single().is_err()
    );
    Ok(())
}

#[test]
fn long_runs_of_rows_visit_and_mark_exactly_the_matches() -> Result {
    for storage in [Storage::SPARSE, Storage::PACKED, Storage::COMPACT] {
        let (mut world, mut matrices) =
            (World::with_storage(storage), playhouse_components::WorldMatrices::new());
        let all = world.spawn_batch((0..17_000).map(|n| (Transform::IDENTITY, Count(n))))?;
        world.remove::<Count>(all[4_200])?;
        world.insert(all[9_000], Bonus(0))?;
        matrices.update(&world);
        let mut visited = Vec::new();
        world.query::<(Entity, &mut Transform, &Count)>().without::<Bonus>().for_each(
            |(entity, _, count)| {
                assert_eq!(count.0, u64::from(entity.index()));
                visited.push(entity);
            },
        );
        matrices.update(&world);
        assert_eq!(visited, [&all[..4_200], &all[4_201..9_000], &all[9_001..]].concat());
        assert_eq!(matrices.changed(), visited);
    }
    Ok(())
}

#[test]
#[should_panic = "the query (&mut Count, Option<&Count>) borrows Count mutably and again"]
fn a_query_cannot_alias_itself() {
    let _ = World::new().query::<(&mut Count, Option<&Count>)>();
}

#[test]
fn a_system_whose_parameters_overlap_is_refused() {
    fn twice(_: Query<&mut Count>, _: Query<&Count, With<Bonus>>) {}
    fn apart(_: Query<&mut Count, Without<Bonus>>, _: Query<(&mut Count, &Bonus)>, _: Objects) {}
    fn maybe(_: Query<&mut Count, Without<Bonus>>, _: Query<(&Count, Option<&Bonus>)>) {}

    let mut world = World::new();
    let refusals = [
        world.add_system(Stage::UPDATE, twice),
        world.add_system(Stage::UPDATE, maybe),
        world.add_system(Stage::UPDATE, |_: Res<u8>, _: Option<ResMut<u8>>| {}),
        world.add_system(Stage::UPDATE, |_: &World, _: Query<&mut Count>| {}),
        world.add_system(Stage::UPDATE, |_: WorldTransforms, _: Query<&mut Transform>| {}),
    ];
    assert_eq!(refusals.map(|result| result.unwrap_err().kind()), [Some(Kind::InvalidSystem); 5]);
    world.add_system(Stage::UPDATE, apart).unwrap();
    assert_eq!(world.system_names(Stage::UPDATE), ["apart"]);
}

#[test]
fn systems_run_as_added_unless_told_otherwise_and_a_cycle_is_named() -> Result {
    let says = |line: &'static str| {
        (move |mut journal: ResMut<Journal>| journal.0.push(line.into())).named(line)
    };
    let mut world = World::new();
    world.insert_resource(Journal::default());
    world.add_system(Stage::UPDATE, says("draw").after("move"))?;
    world.add_system(Stage::UPDATE, says("menu").while_paused())?;
    world.add_system(Stage::UPDATE, says("move"))?;
    world.add_system(Stage::UPDATE, says("input").before("move"))?;
    world.add_system(Stage::FIXED, says("physics"))?;
    let error =
        world.add_system(Stage::UPDATE, says("late").after("draw").before("input")).unwrap_err();
    let cycle = "draw before late before input before move before draw";
    assert_eq!(
        error.to_string(),
        format!("cannot add the system late: the order is a cycle, {cycle}; drop one rule")
    );
    assert_eq!(frame(&mut world), "menu, input, move, draw");
    world.set_game_paused(true);
    assert_eq!(frame(&mut world), "menu");
    Ok(())
}

#[test]
fn a_system_that_fails_or_panics_is_named_and_the_rest_run() -> Result {
    fn hungry(_: Res<String>) {}
    fn fragile(_: &mut World, Dt(dt): Dt) {
        panic!("after {dt} s");
    }

    let mut world = World::new();
    world.add_system(Stage::UPDATE, hungry)?;
    world.add_system(Stage::UPDATE, fragile)?;
    world.add_system(Stage::UPDATE, |commands: &mut Commands| commands.spawn(Count(0)))?;
    let error = world.step(0.5).unwrap_err();
    assert!(error.to_string().starts_with("the system hungry: the world has no resource String"));
    assert_eq!(error.others()[0].to_string(), "the system fragile: panicked: after 0.5 s");
    assert_eq!(world.len(), 1);
    Ok(())
}

#[test]
fn a_system_sees_each_addition_change_and_removal_once() -> Result {
    fn report(
        added: Query<Entity, Added<Count>>,
        mut changed: Query<(Entity, &mut Count), Changed<Count>>,
        removed: Removed<Count>,
        mut journal: ResMut<Journal>,
    ) {
        journal.0.extend(added.iter().map(|entity| format!("+{entity}")));
        journal.0.extend(changed.iter_mut().map(|(entity, _)| format!("~{entity}")));
        journal.0.extend(removed.iter().map(|entity| format!("-{entity}")));
    }

    let mut world = World::new();
    world.insert_resource(Journal::default());
    let all = world.spawn_batch([Count(0), Count(1)])?;
    world.add_system(Stage::UPDATE, report)?;
    assert_eq!([frame(&mut world), frame(&mut world)], ["+0v1, +1v1, ~0v1, ~1v1", ""]);
    world.get_mut::<Count>(all[1])?.0 += 1;
    world.destroy(all[0])?;
    (0..5).try_for_each(|_| world.end_frame())?;
    assert_eq!([frame(&mut world), frame(&mut world)], ["~1v1, -0v1", ""]);
    Ok(())
}

#[test]
fn a_command_for_a_dead_entity_misses_the_one_that_took_its_index() -> Result {
    let mut world = World::new();
    let doomed = world.spawn(Count(0))?.id();
    let mut commands = Commands::new();
    commands.destroy(doomed);
    commands.spawn(Count(1));
    commands.insert(doomed, Bonus(1));
    world.apply(&mut commands)?;
    assert_eq!(world.single::<Count>()?.0.index(), doomed.index());
    assert_eq!(world.count::<Bonus>(), 0);
    Ok(())
}

fn colony(threading: Threading) -> Result<u64> {
    fn age(mut counts: Query<&mut Count>) {
        counts.par_for_each(|count| count.0 = count.0.wrapping_mul(31).wrapping_add(7) % 1009);
    }
    fn earn(mut bonuses: Query<&mut Bonus>) {
        bonuses.for_each(|bonus| bonus.0 += 1);
    }
    fn breed(
        mut counts: Query<(Entity, &Count)>,
        commands: &mut Commands,
        threading: Res<Threading>,
    ) {
        let rule = |(entity, count): (Entity, &Count), commands: &mut Commands| match count.0 % 11 {
            0 => commands.destroy(entity),
            1 => commands.spawn((Count(u64::from(entity.index())), Bonus(0))),
            _ => {}
        };
        match *threading {
            Threading::Serial => counts.for_each(|item| rule(item, commands)),
            _ => counts.par_for_each_with(commands, rule),
        }
    }

    let mut world = World::new();
    world.set_threading(threading);
    world.insert_resource(threading);
    world.add_system(Stage::UPDATE, age)?;
    world.add_system(Stage::UPDATE, earn)?;
    world.add_system(Stage::UPDATE, breed)?;
    world.spawn_batch((0..9_000).map(Count))?;
    (0..10).try_for_each(|_| world.step(0.5))?;
    world.state_hash()
}

#[test]
fn parallel_work_gives_the_serial_result_on_any_number_of_threads() -> Result {
    let serial = colony(Threading::Serial)?;
    for threads in [1, 2, 7] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        assert_eq!(pool.install(|| colony(Threading::Parallel))?, serial);
    }
    Ok(())
}

#[test]
fn systems_that_do_not_conflict_run_at_the_same_time() -> Result {
    fn meet(arrived: &AtomicU32) -> Result {
        arrived.fetch_add(1, Ordering::SeqCst);
        let nap = |_| std::thread::sleep(std::time::Duration::from_millis(1));
        (0..30_000).map(nap).find(|()| arrived.load(Ordering::SeqCst) == 2).context("it ran alone")
    }

    let mut world = World::new();
    world.set_threading(Threading::Parallel);
    world.insert_resource(AtomicU32::new(0));
    world.add_system(Stage::UPDATE, |_: Query<&mut Count>, arrived: Res<AtomicU32>| {
        meet(&arrived)
    })?;
    world.add_system(Stage::UPDATE, |_: Query<&mut Bonus>, arrived: Res<AtomicU32>| {
        meet(&arrived)
    })?;
    rayon::ThreadPoolBuilder::new().num_threads(2).build()?.install(|| world.step(0.5))
}
