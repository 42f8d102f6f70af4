//! A panic in a `Drop` is an error of the call that dropped the value, which does all its work.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use playhouse_components::WorldErrorKind as Kind;
use playhouse_components::prelude::*;
use serde::{Deserialize, Serialize};

/// Panics when it is dropped. It has no hooks, so it takes the world's short cuts.
#[derive(Clone, Component, Serialize, Deserialize)]
#[component(save)]
struct Bomb(u8);

impl Drop for Bomb {
    fn drop(&mut self) {
        // This skips the panic hook, and so keeps the output of the tests short.
        std::panic::resume_unwind(Box::new("boom"));
    }
}

struct Explosive;

#[derive(Component, Serialize, Deserialize)]
#[component(save, hooks, group = Explosive)]
struct Mine(Bomb);

impl Hooks for Mine {}

#[derive(Component, Serialize, Deserialize)]
#[component(save, keep_deleted, group = Explosive)]
struct Shell(Bomb);

#[derive(Component)]
#[component(requires(Bomb), requires(Transform))]
struct Refused;

/// A closure body that owns a bomb.
macro_rules! holding_a_bomb {
    (|$($arg:pat_param),*| $body:expr) => {{
        let bomb = Bomb(0);
        move |$($arg),*| {
            let _ = &bomb;
            $body
        }
    }};
}

fn armed_system() -> impl FnMut(&mut World) + Send + Sync {
    holding_a_bomb!(|_| ())
}

fn panics_in(error: &Error) -> usize {
    let all = std::iter::once(error).chain(error.others());
    all.filter(|it| it.kind() == Some(Kind::Panicked) && it.to_string().contains("boom")).count()
}

/// Checks how many panics `work` reports for an entity, and that the world goes on without errors.
#[track_caller]
fn check<T>(panics: usize, work: impl FnOnce(&mut World, Entity) -> Result<T>) -> World {
    let mut world = World::new();
    world.set_warning_listener(|_| {});
    world.keep_handlers();
    let it = world.spawn(()).unwrap().id();
    let error = work(&mut world, it).map(drop).unwrap_err();
    assert_eq!(panics_in(&error), panics, "{error}");
    world.step(0.5).unwrap();
    world.spawn(pos(0.0, 0.0, 0.0)).unwrap().destroy().unwrap();
    world.state_hash().unwrap();
    world
}

#[test]
fn destroying_frees_the_entity_and_names_the_component() -> Result {
    let mut world = World::new();
    let error = world.spawn((Bomb(0), pos(0.0, 0.0, 0.0)))?.destroy().unwrap_err();
    assert_eq!(error.to_string(), "dropping Bomb of object 0v1 (destroyed): panicked: boom");
    let mut next = world.spawn(())?;
    assert!(next.id().index() == 0 && !next.has::<Transform>() && !next.has::<Bomb>());
    next.spawn_child((Bomb(0), Mine(Bomb(0)), "trap"))?;
    let error = next.destroy().unwrap_err();
    assert!(error.to_string().starts_with("dropping Bomb of object 1v1 (Bomb, Mine, \"trap\")"));
    assert_eq!(panics_in(&error), 2);
    assert!(world.is_empty() && world.tagged("trap").is_empty());
    Ok(())
}

#[test]
fn a_hook_that_ends_its_own_component_fails_one_frame() {
    let endings: [fn(&mut Actor) -> Result; 2] =
        [|me| me.destroy(), |me| me.remove::<Mine>().map(drop)];
    for ending in endings {
        let world = check(1, |world, it| {
            world.register::<Mine>()?.tick(move |_, me, _| ending(me));
            world.insert(it, Mine(Bomb(0)))?;
            world.step(0.5)
        });
        assert_eq!(world.count::<Mine>(), 0);
    }
}

#[test]
fn removing_and_replacing_take_effect() -> Result {
    let mut world = World::new();
    let it = world.spawn(())?.id();
    // The second round takes the short cuts that the first has found.
    for _ in 0..2 {
        world.insert(it, Bomb(0))?;
        assert_eq!(panics_in(&world.remove::<Bomb>(it).unwrap_err()), 1);
        assert!(!world.has::<Bomb>(it));
    }
    world.insert(it, (Bomb(1), Mine(Bomb(1))))?;
    assert_eq!(panics_in(&world.insert(it, (Bomb(2), Mine(Bomb(2)))).unwrap_err()), 2);
    assert_eq!((world.get::<Bomb>(it)?.0, world.get::<Mine>(it)?.0.0), (2, 2));
    world.register::<Mine>()?.end(|_, _, _| Err("no".into()));
    assert_eq!(panics_in(&world.take::<Mine>(it).map(drop).unwrap_err()), 1);
    assert_eq!(panics_in(&world.destroy(it).unwrap_err()), 1);
    world.step(0.5)
}

#[test]
fn a_list_drops_what_its_later_items_replace() -> Result {
    let world = check(1, |world, _| world.spawn([Bomb(1), Bomb(2)]).map(drop));
    assert_eq!(world.single::<Bomb>()?.1.0, 2);
    let world = check(1, |world, it| world.insert(it, (Mine(Bomb(0)), Shell(Bomb(0)))));
    assert_eq!((world.count::<Mine>(), world.count::<Shell>()), (0, 1));
    Ok(())
}

#[test]
fn a_refused_list_keeps_its_refusal_first() {
    let list = || (Refused, Bomb(0), vec![Mine(Bomb(0)), Mine(Bomb(0))]);
    let error = World::new().spawn(list()).map(drop).unwrap_err();
    assert_eq!((error.kind(), panics_in(&error)), (Some(Kind::Requires), 3));
    check(3, |world, it| world.insert(it, list()));
    check(3, |world, it| world.destroy(it).and_then(|()| world.insert(it, list())));
    check(3, |world, it| world.destroy(it).and_then(|()| world.attach(it, list()).map(drop)));
    check(3, |world, it| world.destroy(it).and_then(|()| world.spawn_child(it, list()).map(drop)));
    check(3, |world, it| world.attach(it, ())?.attach(list()).map(drop));
    check(2, |world, _| world.spawn_batch([(Refused, Bomb(0)), (Refused, Bomb(0))]));
}

#[test]
fn what_was_recently_deleted_is_purged_or_replaced() {
    check(2, |world, it| {
        world.insert(it, Shell(Bomb(0)))?;
        world.spawn_child(it, Shell(Bomb(0)))?;
        world.destroy(it).and_then(|()| world.step(0.5)).unwrap();
        world.step(0.5)
    });
    let mut world = World::new();
    world.set_warning_listener(|_| {});
    let mut it = world.spawn(Shell(Bomb(1))).unwrap();
    it.insert(Shell(Bomb(2))).unwrap();
    assert_eq!(panics_in(&it.remove::<Shell>().unwrap_err()), 1);
}

#[test]
fn clearing_drops_every_component_closure_and_system() {
    let world = check(6, |world, it| {
        world.insert(it, (Bomb(0), on_tick(holding_a_bomb!(|_, _| Ok(())))))?;
        for _ in 0..2 {
            world.on_tick(holding_a_bomb!(|_, _| Ok(())));
            world.add_system(Stage::UPDATE, armed_system())?;
        }
        world.clear(EndReason::LevelClosed)
    });
    assert!(world.is_empty() && world.system_names(Stage::UPDATE).is_empty());
    check(1, |world, _| {
        world.add_system(Stage::UPDATE, armed_system())?;
        world.add_system(Stage::UPDATE, |world: &mut World| world.clear(EndReason::LevelClosed))?;
        world.step(0.5)
    });
}

#[test]
fn closures_and_systems_are_dropped_wherever_they_end() {
    check(1, |world, it| {
        world.actor(it)?.on_tick(holding_a_bomb!(|me, _| me.destroy()));
        world.step(0.5)
    });
    check(1, |world, _| {
        let handler = world.on_tick(holding_a_bomb!(|_, _| Ok(())));
        assert!(world.cancel(handler));
        world.step(0.5)
    });
    check(1, |world, it| {
        let mut dead = world.actor(it)?;
        dead.destroy()?;
        dead.on_tick(holding_a_bomb!(|_, _| Ok(())));
        world.step(0.5)
    });
    check(1, |world, _| {
        world.add_system(Stage::UPDATE, (|| {}).named("other"))?;
        world.add_system(Stage::UPDATE, armed_system().before("other").after("other"))
    });
}

#[test]
fn commands_and_events_are_dropped_one_by_one() {
    check(4, |world, it| {
        let mut commands = Commands::new();
        commands.insert(it, Bomb(0));
        commands.destroy(it);
        commands.insert(it, (Bomb(0), Mine(Bomb(0))));
        commands.emit_at(it, Bomb(0));
        world.apply(&mut commands)
    });
    check(1, |world, _| world.emit(Bomb(0)));
    check(1, |world, it| world.emit_at(it, Bomb(0)));
    // The second event is copied, to wait for the closure that emits it.
    check(3, |world, _| {
        world.on(|world, bomb: &Bomb| if bomb.0 == 0 { world.emit(Bomb(1)) } else { Ok(()) });
        world.emit(Bomb(0))
    });
    check(1, |world, _| {
        world.insert_resource(Bomb(0));
        world.with_resource(|world, _: &mut Bomb| Ok(world.insert_resource(Bomb(1)).is_some()))
    });
}

/// Puts in a world six bombs, of which a snapshot holds four.
fn arm(world: &mut World) -> Result {
    world.save_resource::<Bomb>("bomb")?;
    world.insert_resource(Bomb(0));
    world.spawn_batch([Bomb(0), Bomb(0)])?;
    world.spawn(Shell(Bomb(0)))?.destroy()?;
    world.restorable(install)
}

fn install(world: &mut World) -> Result {
    world.on_tick(holding_a_bomb!(|_, _| Ok(())));
    world.add_system(Stage::UPDATE, armed_system())
}

#[test]
fn restoring_drops_the_old_world_or_else_the_new_one() -> Result {
    let mut world = World::new();
    world.set_warning_listener(|_| {});
    world.keep_handlers();
    arm(&mut world)?;
    let snapshot = world.snapshot()?;
    let late = world.spawn(())?.id();

    let failed = world.restore_with_report(&snapshot, |world| install(world).and(Err("no".into())));
    assert_eq!(failed.map_err(|error| panics_in(&error)).err(), Some(6));
    assert!(world.is_alive(late));
    let restored = world.restore_with_report(&snapshot, install)?;
    assert_eq!(restored.as_ref().map(panics_in), Some(6));
    assert!(!world.is_alive(late));
    assert_eq!(panics_in(&world.restore(&snapshot).unwrap_err()), 6);
    world.step(0.5)?;

    let mut stranger = World::new();
    stranger.register::<Bomb>()?;
    stranger.register::<Shell>()?;
    let error = stranger.restore(&snapshot).unwrap_err();
    assert_eq!((error.kind(), panics_in(&error)), (Some(Kind::InvalidSnapshot), 3));
    Ok(())
}

#[test]
fn a_dropped_world_drops_everything_once_and_warns() -> Result {
    #[derive(Component)]
    struct Counted(Arc<AtomicUsize>);

    impl Drop for Counted {
        fn drop(&mut self) {
            self.0.fetch_add(1, Relaxed);
        }
    }

    let (mut world, drops) = (World::new(), Arc::new(AtomicUsize::new(0)));
    let warnings = Arc::new(Mutex::new(Vec::new()));
    let heard = Arc::clone(&warnings);
    world.set_warning_listener(move |warning| heard.lock().unwrap().push(warning.to_owned()));
    arm(&mut world)?;
    world.spawn_batch((0..3).map(|_| Counted(Arc::clone(&drops))))?;
    drop(world);
    let warnings = warnings.lock().unwrap();
    assert_eq!((drops.load(Relaxed), warnings.len()), (3, 6));
    assert!(warnings.iter().any(|it| it.starts_with("dropping the resource Bomb: panicked: boom")));
    Ok(())
}

#[test]
fn a_panic_whose_payload_panics_too_is_caught() {
    let caught = Error::catch::<()>(|| std::panic::resume_unwind(Box::new(Bomb(0))));
    assert_eq!(caught.unwrap_err().kind(), Some(Kind::Panicked));
}
