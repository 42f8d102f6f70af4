//! Events and closures.

use playhouse_components::WorldErrorKind as Kind;
use playhouse_components::prelude::*;

use crate::journal::{Talker, frame, note, notes};

#[derive(Clone)]
struct Hit(u32);

/// Passes a weaker hit on to itself.
#[derive(Component)]
#[component(on(Hit))]
struct Echo(u32);

impl On<Hit> for Echo {
    fn on(&mut self, me: &mut Actor, &Hit(force): &Hit) -> Result {
        let before = self.0;
        if force > 0 {
            me.emit(Hit(force - 1))?;
        }
        self.0 = before + 1;
        if force == 0 { note(me.world_mut(), "component") } else { Ok(()) }
    }
}

#[test]
fn an_event_reaches_components_closures_tags_and_then_the_world() -> Result {
    let mut world = World::new();
    assert!(!world.has_listeners::<Hit>());
    world.on(|world, _: &Hit| note(world, format!("world {:?}", world.event_target())));
    world.on_tag("enemy", |me, _: &Hit| note(me.world_mut(), "enemy"));
    world.on_tag("friend", |me, _: &Hit| note(me.world_mut(), "friend"));
    let mut enemy = world.spawn((Echo(0), "enemy"))?;
    let closure = enemy.on(|me, _: &Hit| note(me.world_mut(), "closure"));
    let enemy = enemy.id();
    world.emit_at(enemy, Hit(0))?;
    assert_eq!(notes(&mut world), "component, closure, enemy, world Some(0v1)");
    assert!(world.cancel(closure) && !world.cancel(closure));
    world.untag(enemy, "enemy")?;
    world.emit_at(enemy, Hit(0))?;
    world.emit(Hit(0))?;
    assert_eq!(notes(&mut world), "component, world Some(0v1), world None");
    Ok(())
}

#[test]
fn an_event_waits_for_a_receiver_that_is_running() -> Result {
    let mut world = World::new();
    let mut echo = world.spawn(Echo(0))?;
    echo.emit(Hit(5_000))?;
    assert_eq!(echo.get::<Echo>()?.0, 5_001);
    Ok(())
}

#[test]
fn an_endless_loop_of_events_is_an_error() {
    let mut world = World::new();
    world.on(|world, hit: &Hit| world.emit(hit.clone()));
    assert_eq!(world.emit(Hit(1)).unwrap_err().kind(), Some(Kind::Runaway));
    assert!(world.step(0.5).is_ok());
}

#[test]
fn closures_die_with_their_object_after_seeing_it_one_last_time() -> Result {
    let mut world = World::new();
    let ship = world.spawn((pos(1.0, 0.0, 0.0), "ship"))?.id();
    let mut crew = world.spawn_child(ship, (pos(2.0, 0.0, 0.0), Talker("crew"), "crew"))?;
    crew.on(|me, _: &Hit| note(me.world_mut(), "hit"));
    crew.on_destroy(|me| {
        let line = format!("at {} alive {}", me.world_transform()?.position.x, me.exists());
        note(me.world_mut(), line)
    });
    world.on_tag("crew", |me, _: &Destroyed| me.world_mut().destroy_tagged("ship").map(drop));
    world.on_tag("*", |me, event: &Destroyed| {
        let line = format!("{:?} {:?}", me.tags().collect::<Vec<_>>(), event.reason);
        note(me.world_mut(), line)
    });
    world.destroy_tagged("crew")?;
    assert_eq!(
        notes(&mut world),
        r#"crew Destroyed, at 3 alive false, ["crew"] Destroyed, ["ship"] Destroyed"#
    );
    assert!(!world.has_listeners::<Hit>());
    Ok(())
}

#[test]
fn clearing_drops_what_the_level_added_and_keeps_the_rest() -> Result {
    let mut world = World::new();
    world.on_tick(|world, _| note(world, "kept closure"));
    world.add_system(Stage::UPDATE, |world: &mut World| note(world, "kept system"))?;
    world.keep_handlers();
    world.on_tick(|world, _| note(world, "level closure"));
    world.add_system(Stage::UPDATE, |world: &mut World| note(world, "level system"))?;
    let old = world.spawn(Talker("old"))?.id();
    world.actor(old)?.on_destroy(|me| me.world_mut().spawn(Talker("debris")).map(drop));
    assert_eq!(frame(&mut world), "old, kept closure, level closure, kept system, level system");
    world.spawn(Talker("new"))?;
    world.clear(EndReason::LevelClosed)?;
    assert_eq!(
        frame(&mut world),
        "new LevelClosed, old LevelClosed, debris LevelClosed, kept closure, kept system"
    );
    world.spawn(())?;
    assert!(!world.is_alive(old));
    Ok(())
}

#[test]
fn tags_handlers_run_in_the_order_installed_and_follow_tags_that_change_meanwhile() -> Result {
    let mut world = World::new();
    for tag in ["late", "b", "other", "*", "a", "lost", "late"] {
        world.on_tag(tag, move |me, _: &u8| {
            me.world_mut().resource_or_default::<Vec<&str>>().push(tag);
            me.untag("lost").and(me.tag("late"))
        });
    }
    let cancelled = world.on_tag("a", |_, _: &u8| Err("it was cancelled".into()));
    world.cancel(cancelled);
    world.spawn(("a", "b", "lost"))?.emit(0_u8)?;
    assert_eq!(world.resource::<Vec<&str>>()?, &["b", "*", "a", "late"]);
    Ok(())
}
