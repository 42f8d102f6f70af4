//! The life cycle, and hooks that change the world while it is being walked.

use playhouse_components::WorldErrorKind as Kind;
use playhouse_components::math::{Quat, UP, float};
use playhouse_components::prelude::*;

use crate::journal::{Script, Talker, frame, note, notes};

#[test]
fn bob_and_spin_move_their_object() -> Result {
    #[derive(Component)]
    #[component(hooks, requires(Transform))]
    struct Bob {
        height: f32,
        base: f32,
        time: f32,
    }

    impl Hooks for Bob {
        fn begin(&mut self, me: &mut Actor) -> Result {
            self.base = me.transform()?.position.y;
            Ok(())
        }

        fn tick(&mut self, me: &mut Actor, dt: f32) -> Result {
            self.time += dt;
            me.transform_mut()?.position.y = self.base + float::sin(self.time) * self.height;
            Ok(())
        }

        fn inspect(&self) -> Option<String> {
            Some(format!("{} m", self.height))
        }
    }

    let mut world = World::new();
    let spin = on_tick(|me, dt| me.transform_mut().map(|transform| transform.rotate_y(dt)));
    let cube =
        world.spawn((Bob { height: 0.5, base: 0.0, time: 0.0 }, pos(0.0, 1.5, 0.0), spin))?.id();
    world.step(std::f32::consts::FRAC_PI_2)?;
    let transform = world.transform(cube)?;
    assert_eq!(transform.position.y, 2.0);
    assert!(
        transform.rotation.angle_to(&Quat::from_scaled_axis(UP * std::f32::consts::FRAC_PI_2))
            < 1e-3
    );
    let lines: Vec<_> =
        world.inspect(cube)?.into_iter().map(|part| part.name + " " + &part.line).collect();
    assert_eq!(lines, ["Bob 0.5 m", "playhouse.Transform (0.00, 2.00, 0.00)"]);
    Ok(())
}

#[test]
fn components_tick_then_closures_then_attachments_then_children() -> Result {
    let mut world = World::new();
    let closure = on_tick(|me, _| note(me.world_mut(), "closure"));
    let first =
        world.spawn((closure, Talker("first"), Script(|me| note(me.world_mut(), "script"))))?.id();
    let second = world.spawn(Talker("second"))?.id();
    let child = world.spawn_child(first, Talker("child"))?.id();
    world.attach(first, Talker("attachment"))?;
    world.on_tick(|world, _| note(world, "world"));
    assert_eq!(frame(&mut world), "first, script, closure, attachment, child, second, world");
    world.set_parent(first, second)?;
    world.set_parent(child, None)?;
    assert_eq!(frame(&mut world), "second, first, script, closure, attachment, child, world");
    world.fixed_tick(0.02)?;
    assert_eq!(notes(&mut world), "second fixed, first fixed, attachment fixed, child fixed");
    Ok(())
}

#[test]
fn what_is_added_during_a_frame_first_ticks_in_the_next() -> Result {
    let mut world = World::new();
    world.spawn(Script(|me| {
        let bystander = me.world().tagged("bystander")[0];
        me.world_mut().insert(bystander, Talker("inserted"))?;
        me.world_mut().spawn(Talker("spawned"))?;
        me.attach(Talker("attached"))?;
        me.remove::<Script>()?;
        note(me.world_mut(), "returns")
    }))?;
    world.spawn("bystander")?;
    world.fixed_tick(0.02)?;
    world.spawn(Talker("between steps"))?;
    assert_eq!(frame(&mut world), "returns, script Removed");
    assert_eq!(frame(&mut world), "attached, inserted, between steps, spawned");
    Ok(())
}

/// A parent with three children, the middle one of which runs `script`.
fn family(script: fn(&mut Actor) -> Result) -> Result<World> {
    let mut world = World::new();
    let mut parent = world.spawn(Talker("parent"))?;
    parent.spawn_child(Talker("elder"))?;
    parent.spawn_child((Script(script), Talker("own")))?;
    parent.spawn_child((Talker("younger"), "younger"))?;
    world.spawn(Talker("stranger"))?;
    Ok(world)
}

#[test]
fn a_hook_may_destroy_its_own_entity() -> Result {
    let mut world = family(|me| {
        me.destroy()?;
        assert!(!me.exists() && me.get::<Talker>().is_err());
        assert_eq!(me.world().count::<Talker>(), 4);
        note(me.world_mut(), "returns")
    })?;
    assert_eq!(
        frame(&mut world),
        "parent, elder, returns, script Destroyed, own Destroyed, younger, stranger"
    );
    assert_eq!(frame(&mut world), "parent, elder, younger, stranger");
    Ok(())
}

#[test]
fn a_hook_may_destroy_itself_and_then_its_parent() -> Result {
    let mut world = family(|me| {
        let parent = me.parent().context("a parent")?;
        me.destroy()?;
        me.world_mut().destroy(parent)
    })?;
    let ends =
        "script Destroyed, own Destroyed, elder Destroyed, younger Destroyed, parent Destroyed";
    assert_eq!(frame(&mut world), format!("parent, elder, {ends}, stranger"));
    assert_eq!(world.len(), 1);
    Ok(())
}

#[test]
fn a_hook_may_destroy_the_next_sibling_and_reuse_its_index() -> Result {
    let mut world = family(|me| {
        me.world_mut().destroy_tagged("younger")?;
        me.world_mut().spawn(Talker("usurper")).map(drop)
    })?;
    assert_eq!(frame(&mut world), "parent, elder, younger Destroyed, own, stranger");
    Ok(())
}

#[test]
fn a_running_component_is_checked_out_while_its_store_grows() -> Result {
    for storage in [Storage::SPARSE, Storage::PACKED, Storage::COMPACT] {
        let mut world = World::with_storage(storage);
        let gap = world.spawn(())?.id();
        let runner = world
            .spawn(Script(|me| {
                me.world_mut().spawn_batch((0..300).map(|_| Script(|_| Ok(()))))?;
                assert!(me.has::<Script>());
                assert_eq!(
                    me.get::<Script>().err().and_then(|error| error.kind()),
                    Some(Kind::InUse)
                );
                let world = me.world_mut();
                assert_eq!(
                    world.query::<&mut Script>().into_iter().fold(1, |n, _| n + 1),
                    world.count::<Script>()
                );
                note(world, "ran")
            }))?
            .id();
        world.destroy(gap)?;
        assert_eq!([frame(&mut world), frame(&mut world)], ["ran", "ran"]);
        assert!(world.get::<Script>(runner).is_ok());
    }
    Ok(())
}

#[test]
fn a_hook_that_fails_or_panics_robs_nobody_of_a_tick() -> Result {
    let mut world = World::new();
    let failing = world.spawn((Script(|_| Err("out of fuel".into())), "car"))?.id();
    world.spawn(Script(|_| panic!("boom")))?;
    world.spawn(Talker("fine"))?;
    for _ in 0..2 {
        let error = world.step(0.5).unwrap_err();
        assert_eq!(
            error.to_string(),
            "Script::tick of object 0v1 (Script, \"car\"): out of fuel (and 1 more)"
        );
        assert_eq!(
            error.others()[0].to_string(),
            "Script::tick of object 1v1 (Script): panicked: boom"
        );
        assert_eq!(notes(&mut world), "fine");
    }
    assert!(world.get::<Script>(failing).is_ok());
    assert_eq!(world.step(f32::NAN).unwrap_err().kind(), Some(Kind::InvalidTime));
    Ok(())
}

#[test]
fn a_component_that_never_began_never_ends() -> Result {
    #[derive(Component)]
    struct Doom;

    let mut world = World::new();
    world.register::<Doom>()?.begin(|_, me| me.destroy());
    assert!(!world.spawn((Talker("before"), Doom, Script(|_| Ok(()))))?.exists());
    assert_eq!(notes(&mut world), "before Destroyed");

    world.register::<Doom>()?.begin(|_, _| Err("no".into()));
    assert_eq!(world.spawn(Doom).unwrap_err().to_string(), "Doom::begin of object 0v2 (Doom): no");
    assert_eq!(world.count::<Doom>(), 1);
    Ok(())
}

#[test]
fn pausing_and_hiding_cover_subtrees() -> Result {
    let mut world = World::new();
    let boss = world.spawn(Talker("boss"))?.id();
    let menu = world.spawn(Talker("menu"))?.id();
    world.set_hidden(boss, true)?;
    let pet = world.spawn_child(boss, Talker("pet"))?.id();
    assert!(!world.is_shown(pet) && !world.hidden(pet));
    assert_eq!(frame(&mut world), "boss, pet, menu");
    world.set_paused(boss, true)?;
    assert_eq!(frame(&mut world), "menu");
    world.set_parent(pet, menu)?;
    assert!(world.is_shown(pet) && !world.is_paused(pet));
    world.set_paused(boss, false)?;
    world.set_game_paused(true);
    world.set_ticks_while_paused(menu, true)?;
    assert_eq!(frame(&mut world), "menu, pet");
    world.set_component_enabled::<Talker>(menu, false)?;
    assert_eq!(frame(&mut world), "pet");
    assert_eq!(world.query::<Entity>().filter::<(Active, Enabled<Talker>)>().single()?, pet);
    Ok(())
}

#[test]
fn long_chains_of_hooks_do_not_overflow_the_stack() -> Result {
    #[derive(Component)]
    struct Domino(Option<Entity>);
    #[derive(Component)]
    struct Rabbit;

    let mut world = World::new();
    world
        .register::<Domino>()?
        .end(|domino, me, _| domino.0.map_or(Ok(()), |next| me.world_mut().destroy(next)));
    let last = (0..20_000)
        .try_fold(None, |next, _| world.spawn(Domino(next)).map(|domino| Some(domino.id())))?;
    world.destroy(last.context("a domino")?)?;
    assert!(world.is_empty());

    world.register::<Rabbit>()?.begin(|_, me| me.world_mut().spawn(Rabbit).map(drop));
    assert_eq!(world.spawn(Rabbit).unwrap_err().kind(), Some(Kind::Runaway));
    world.clear(EndReason::WorldClosed)
}

#[test]
fn a_destructor_that_panics_under_a_hook_leaves_the_world_usable() -> Result {
    #[derive(Component)]
    struct Brittle;

    impl Drop for Brittle {
        fn drop(&mut self) {
            panic!("crack");
        }
    }

    let mut world = World::new();
    world.spawn((Script(|me| me.remove::<Brittle>().map(drop)), Brittle))?;
    world.spawn((Talker("fine"), on_fixed_tick(|me, _| note(me.world_mut(), "closure"))))?;
    assert_eq!(world.step(0.5).unwrap_err().kind(), Some(Kind::Panicked));
    world.fixed_tick(0.02)?;
    assert_eq!(frame(&mut world), "fine, fine fixed, closure, fine");
    Ok(())
}

#[test]
fn a_hook_that_pauses_the_game_stops_those_after_it() -> Result {
    let mut world = World::new();
    world.spawn(Script(|me| {
        me.world_mut().set_game_paused(true);
        note(me.world_mut(), "pauses")
    }))?;
    world.spawn(Script(|me| note(me.world_mut(), "late")))?;
    world.spawn(Script(|me| note(me.world_mut(), "menu")))?.set_ticks_while_paused(true)?;
    assert_eq!(frame(&mut world), "pauses, menu");
    Ok(())
}

#[test]
fn a_running_component_returns_to_its_own_entity_when_rows_move() -> Result {
    #[derive(Component)]
    struct Badge(Entity, String);

    for storage in [Storage::SPARSE, Storage::PACKED, Storage::COMPACT] {
        let mut world = World::with_storage(storage);
        let all = world.spawn_batch([(); 200])?;
        world.register::<Badge>()?.on_with(|badge, me, &(other, step): &(Entity, usize)| {
            badge.1.push('!');
            let world = me.world_mut();
            match step {
                0 => world.query::<&mut Badge>().for_each(|badge| badge.1.push('.')),
                1 => _ = world.remove::<Badge>(other)?,
                2 => world.insert(other, Badge(other, String::new()))?,
                _ => world.emit_at(other, (other, 0usize))?,
            }
            Ok(())
        });
        all.iter()
            .rev()
            .try_for_each(|&entity| world.insert(entity, Badge(entity, String::new())))?;
        (0..4usize).try_for_each(|step| world.emit_at(all[150], (all[3], step)))?;
        assert!(world.query::<(Entity, &Badge)>().iter().all(|(entity, badge)| badge.0 == entity));
        let marks = [150, 3, 4].map(|at| world.get::<Badge>(all[at]).unwrap().1.as_str());
        assert_eq!(marks, ["!!!!", "!", ".."]);
    }
    Ok(())
}
