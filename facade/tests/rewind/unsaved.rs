//! `check_rollback` on games that keep state where a save does not reach.

use playhouse::{prelude::*, rewind::*};

fn with_ball(mut more: impl FnMut(&mut Actor) -> Result + 'static) -> EngineBuilder {
    Engine::builder()
        .level("court", move |world| more(&mut world.spawn((pos(0.0, 0.0, 0.0), "ball"))?))
}

fn fault_of(game: impl Fn() -> EngineBuilder) -> RollbackFault {
    let error = check_rollback(game, 40, |_| Ok(())).expect_err("a fault");
    error.downcast_ref::<RollbackFault>().unwrap_or_else(|| panic!("{error}")).clone()
}

fn push(world: &mut World, metres: f32) -> Result {
    world.query::<&mut Transform>().for_each(|it| it.position.x += metres);
    Ok(())
}

#[test]
fn a_resource_that_is_not_saved_is_named_with_the_field_that_it_spoils() -> Result {
    #[derive(Default, Serialize, Deserialize)]
    struct Wind(f32);
    /// It never changes, so it cannot be the cause.
    struct Rules;

    let game = || {
        with_ball(|_| Ok(())).setup(|world| {
            world.insert_resource(Rules);
            world.on_tick(|world, _| {
                world.resource_or_default::<Wind>().0 += 1.0;
                push(world, world.resource::<Wind>()?.0)
            });
            Ok(())
        })
    };
    assert_eq!(
        fault_of(game).to_string(),
        "frame 1 ends in another state when it is rolled back
Save whichever of these the game depends on:
  the resource Wind, which changes and is not saved
Without and with the rollback:
  `position` of playhouse.Transform of object 0v1 [\"ball\"]: [1.0, 0.0, 0.0] and [2.0, 0.0, 0.0]"
    );
    check_rollback(|| game().saved_resource("Wind", Wind(0.0)), 40, |_| Ok(()))
}

#[test]
fn a_skipped_field_is_named_even_though_a_checkpoint_clones_it() {
    #[derive(Clone, Component, Default, Serialize, Deserialize)]
    #[component(save, hooks)]
    struct Motor {
        gear: u32,
        #[serde(skip)]
        speed: f32,
    }

    impl Hooks for Motor {
        fn tick(&mut self, me: &mut Actor, _: f32) -> Result {
            self.speed += 1.0;
            push(me.world_mut(), self.speed)
        }
    }

    let fault = fault_of(|| with_ball(|ball| ball.insert(Motor::default())));
    assert!(matches!(fault.unsaved[..], [Unsaved::Field(_, "speed")]), "{fault}");
}

#[test]
fn a_transient_component_is_named() {
    #[derive(Component)]
    #[component(transient, hooks)]
    struct Fuse;

    impl Hooks for Fuse {
        fn tick(&mut self, me: &mut Actor, _: f32) -> Result {
            if me.time().frame() == 9 { me.tag("lit") } else { Ok(()) }
        }
    }

    let fault = fault_of(|| with_ball(|ball| ball.insert(Fuse)));
    assert_eq!(
        (fault.frame, fault.unsaved[0].to_string()),
        (9, "the component Fuse, which is transient".into())
    );
    assert_eq!(
        fault.differences[0].to_string(),
        r#"`tags` of object 0v1 ["ball", "lit"]: ["ball", "lit"] and ["ball"]"#
    );
}

#[test]
fn a_closures_captures_are_suggested_when_nothing_else_is_unsaved() {
    let fault = fault_of(|| {
        with_ball(|_| Ok(())).setup(|world| {
            let mut speed = 0.0;
            world.on_tick(move |world, _| {
                speed += 1.0;
                push(world, speed)
            });
            Ok(())
        })
    });
    assert!(
        fault.unsaved.is_empty() && fault.to_string().contains("a closure's captures"),
        "{fault}"
    );
}

#[test]
fn a_game_that_cannot_be_saved_and_a_script_that_meddles_are_refused() {
    let loose = || with_ball(|ball| ball.insert(on_tick(|_, _| Ok(()))));
    let refusal = check_rollback(loose, 5, |_| Ok(())).unwrap_err().to_string();
    assert!(refusal.contains("cannot save the Tick closure of object 0v1"), "{refusal}");

    let meddle = |engine: &mut Engine| push(engine.world_mut(), 1.0);
    let refusal = check_rollback(|| with_ball(|_| Ok(())), 5, meddle).unwrap_err().to_string();
    assert!(refusal.contains("the script changed the game before frame 1"), "{refusal}");
}

#[test]
fn differences_cover_held_input_and_the_collision_world() -> Result {
    let mut engine = with_ball(|ball| ball.insert(Collider::sphere(1.0))).headless()?;
    let before = engine.checkpoint()?;
    assert_eq!(engine.differences(&before, &engine.checkpoint()?)?, []);
    engine.press(Key::W);
    engine.world_mut().set_gravity(DOWN)?;
    engine.advance(1)?;
    let found = engine.differences(&before, &engine.checkpoint()?)?;
    let has = |name: &str, field: &str| {
        found
            .iter()
            .any(|it| it.holder == Holder::Resource(name.into()) && it.field.contains(field))
    };
    assert!(
        has("playhouse.Input", "")
            && has("playhouse.Physics", "gravity")
            && has("playhouse.Time", "frame"),
        "{found:#?}"
    );
    Ok(())
}
