//! Following changes from outside the systems.

use playhouse_components::prelude::*;
use playhouse_components::{Change, Watcher, WorldMatrices};

#[derive(Component)]
#[component(hooks)]
struct Colour(u8);

impl Hooks for Colour {}

fn poll(watcher: &mut Watcher<Colour>, world: &World) -> String {
    let mut changes = Vec::new();
    watcher.poll(world, |change| {
        changes.push(match change {
            Change::Added(entity, colour) => format!("+{entity}={}", colour.0),
            Change::Changed(entity, colour) => format!("{entity}={}", colour.0),
            Change::Removed(entity) => format!("-{entity}"),
        });
    });
    changes.join(" ")
}

#[test]
fn a_watcher_reports_the_net_change_however_long_it_waits() -> Result {
    let (mut world, mut watcher) = (World::new(), Watcher::new());
    world.register::<Colour>()?.track_changes();
    let all = world.spawn_batch((0..4).map(Colour))?;
    assert_eq!(poll(&mut watcher, &world), "+0v1=0 +1v1=1 +2v1=2 +3v1=3");
    world.get_mut::<Colour>(all[0])?.0 = 9;
    world.destroy(all[1])?;
    world.set_hidden(all[2], true)?;
    for _ in 0..2_000 {
        let spark = world.spawn(Colour(7))?.id();
        world.step(0.5)?;
        world.destroy(spark)?;
    }
    world.spawn(Colour(8))?;
    assert_eq!(poll(&mut watcher, &world), "0v1=9 -1v1 +1v2002=8 2v1=2");
    assert_eq!(poll(&mut watcher, &world), "");
    assert_eq!(poll(&mut watcher, &World::new()), "-0v1 -1v2002 -2v1 -3v1");
    Ok(())
}

#[test]
fn a_watcher_of_an_untracked_type_misses_nothing_and_soon_falls_quiet() -> Result {
    let (mut world, mut watcher) = (World::new(), Watcher::new());
    let all = world.spawn_batch((0..2).map(Colour))?;
    poll(&mut watcher, &world);
    world.remove::<Colour>(all[0])?;
    world.end_frame()?;
    assert_eq!(poll(&mut watcher, &world), "-0v1 1v1=1");
    assert_eq!(poll(&mut watcher, &world), "");
    Ok(())
}

#[test]
fn only_what_moved_gets_a_new_matrix() -> Result {
    let (mut world, mut matrices) = (World::new(), WorldMatrices::new());
    let all = world.spawn_batch((0..200).map(|x| pos(x as f32, 0.0, 0.0)))?;
    let lamp = world.attach(all[5], ())?.id();
    matrices.update(&world);
    matrices.update(&world);
    assert_eq!(matrices.changed(), []);
    for mut transform in world.query::<Mut<Transform>>() {
        if transform.position.x == 5.0 {
            transform.position.y = 1.0;
        }
    }
    world.remove::<Transform>(all[70])?;
    matrices.update(&world);
    assert_eq!(matrices.changed(), [all[5], lamp, all[70]]);
    world.query::<&mut Transform>().for_each(|transform| transform.position.z = 1.0);
    matrices.update(&world);
    assert_eq!(matrices.changed().len(), 200);
    Ok(())
}

#[test]
fn the_same_mover_takes_along_what_is_under_it_now() -> Result {
    let (mut world, mut matrices) = (World::new(), WorldMatrices::new());
    let lift = world.spawn(())?.id();
    let [ann, bob] = [world.spawn_child(lift, ())?.id(), world.spawn_child(lift, ())?.id()];
    let mut rise = |world: &mut World| {
        world.transform_mut(lift).unwrap().position.y += 1.0;
        matrices.update(world);
        matrices.changed().iter().map(|&rider| (rider, matrices.get(rider).m24)).collect::<Vec<_>>()
    };
    for height in [1.0, 2.0, 3.0] {
        assert_eq!(rise(&mut world), [(lift, height), (ann, height), (bob, height)]);
    }
    world.destroy(ann)?;
    assert_eq!(rise(&mut world), [(lift, 4.0), (bob, 4.0)]);
    world.set_parent(bob, None)?;
    assert_eq!(rise(&mut world), [(lift, 5.0), (bob, 0.0)]);
    assert_eq!(rise(&mut world), [(lift, 6.0)]);
    Ok(())
}
