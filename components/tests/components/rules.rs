//! Requirements, conflicts, groups, validators and capacities.

use playhouse_components::prelude::*;
use playhouse_components::{Presence, WorldErrorKind as Kind};

use crate::journal::{Talker, note, notes};

struct Shape;

#[derive(Component)]
#[component(group = Shape)]
struct Cube;

#[derive(Component)]
#[component(group = Shape)]
struct Ball(u8);

#[derive(Component)]
#[component(requires_any(Shape), conflicts(Character))]
struct Body;

#[derive(Component)]
#[component(requires(Ball))]
struct Rolling;

#[derive(Component)]
struct Character;

#[test]
fn rules_are_checked_after_the_whole_list_and_a_refusal_changes_nothing() -> Result {
    let mut world = World::new();
    let error = world.spawn((Rolling, Talker("never"), "tag")).unwrap_err();
    assert_eq!(
        error.to_string(),
        "cannot spawn (Rolling, Talker): Rolling requires Ball; add one to the list"
    );
    assert_eq!(world.spawn(Body).unwrap_err().kind(), Some(Kind::Requires));
    assert_eq!(world.spawn((Character, Body, Cube)).unwrap_err().kind(), Some(Kind::Conflict));
    assert!(world.is_empty() && world.tagged("tag").is_empty());

    let mut ball = world.spawn((Rolling, Body, Ball(1)))?;
    assert_eq!(ball.insert((Character, "tag")).unwrap_err().kind(), Some(Kind::Conflict));
    assert_eq!(ball.insert(Cube).unwrap_err().kind(), Some(Kind::Requires));
    assert_eq!(ball.remove::<Ball>().unwrap_err().kind(), Some(Kind::Requires));
    assert_eq!(ball.describe(), "object 0v1 (Rolling, Body, Ball)");
    ball.remove::<Rolling>()?;
    ball.insert(Cube)?;
    assert_eq!(ball.describe(), "object 0v1 (Body, Cube)");
    Ok(())
}

#[test]
fn a_replaced_component_ends_before_its_successor_begins() -> Result {
    let mut world = World::new();
    world
        .register::<Ball>()?
        .begin(|ball, me| note(me.world_mut(), format!("begin {}", ball.0)))
        .end(|ball, me, reason| note(me.world_mut(), format!("{reason:?} {}", ball.0)));
    let toy = world.spawn((Ball(0), Cube, Ball(1)))?.id();
    world.insert(toy, Ball(2))?;
    assert!(world.has_any::<Shape>(toy) && !world.has::<Cube>(toy));
    world.insert(toy, (Ball(3), Cube))?;
    assert_eq!(notes(&mut world), "begin 1, Replaced 1, begin 2, Replaced 2");
    world.spawn(Character)?;
    assert_eq!(world.query::<Entity>().filter::<InGroup<Shape>>().single()?, toy);
    assert_eq!(world.count::<Ball>(), 0);
    Ok(())
}

#[test]
fn a_state_may_replace_itself_from_its_own_tick() -> Result {
    let mut world = World::new();
    world
        .register::<Ball>()?
        .tick(|ball, me, _| if ball.0 == 0 { me.insert(Ball(1)) } else { me.insert(Cube) })
        .end(|ball, me, reason| note(me.world_mut(), format!("{reason:?} {}", ball.0)));
    let toy = world.spawn(Ball(0))?.id();
    world.step(0.5)?;
    assert_eq!(world.get::<Ball>(toy)?.0, 1);
    world.step(0.5)?;
    assert_eq!(notes(&mut world), "Replaced 0, Replaced 1");
    assert!(world.has::<Cube>(toy));
    Ok(())
}

#[test]
fn validators_report_once_the_change_is_complete() -> Result {
    #[derive(Component)]
    #[component(validate = not_both)]
    struct A;
    #[derive(Component)]
    struct B;
    #[derive(Component)]
    struct C;

    fn not_both(entity: &Presence) -> Result {
        if entity.has::<A>() && entity.has::<B>() && entity.has::<C>() {
            return Err("cannot combine both B and C with A".into());
        }
        Ok(())
    }

    let mut world = World::new();
    let mended = world.batch(|world| {
        let mut entity = world.spawn((A, B, C))?;
        entity.remove::<C>()?;
        Ok(entity.id())
    })?;
    world.add_system(Stage::UPDATE, move |commands: &mut Commands| commands.insert(mended, C))?;
    let error = world.step(0.5).unwrap_err();
    assert_eq!(
        error.to_string(),
        "object 0v1 (A, B, C) is invalid: cannot combine both B and C with A"
    );
    assert!(world.has::<C>(mended));
    assert!(world.spawn((C, B, A)).is_err());
    Ok(())
}

#[test]
fn a_full_store_is_an_error() -> Result {
    #[derive(Component)]
    #[component(singleton)]
    struct Weather(u8);

    for storage in [Storage::PACKED.capacity(2), Storage::COMPACT.capacity(2)] {
        let mut world = World::with_storage(storage);
        let balls = world.spawn_batch([Ball(0), Ball(1)])?;
        assert_eq!(world.spawn(Ball(2)).unwrap_err().kind(), Some(Kind::Full));
        world.insert(balls[1], Ball(3))?;
        world.destroy(balls[0])?;
        world.spawn((Ball(4), Weather(1)))?;
        assert_eq!(world.spawn(Weather(2)).unwrap_err().kind(), Some(Kind::Full));
        assert_eq!((world.len(), world.single::<Weather>()?.1.0), (2, 1));
        assert!(world.register::<Ball>()?.storage(Storage::SPARSE).is_err());
        assert!(world.register::<Cube>()?.storage(Storage::SPARSE.capacity(9)).is_err());
    }
    Ok(())
}

#[test]
fn two_types_cannot_share_a_name() -> Result {
    #[derive(Component)]
    #[component(name = "speed")]
    struct Walk;
    #[derive(Component)]
    #[component(name = "speed")]
    struct Run;

    let mut world = World::new();
    world.spawn(Walk)?;
    for message in [
        world.spawn(Run).unwrap_err().to_string(),
        world.register::<Run>().unwrap_err().to_string(),
    ] {
        assert!(
            message.contains("::Run cannot be named \"speed\"")
                && message.contains("::Walk has that name")
        );
    }
    Ok(())
}

#[test]
fn a_bad_value_is_refused_before_anything_changes() -> Result {
    #[derive(Component)]
    #[component(check = Self::positive)]
    struct Mass(f32);

    impl Mass {
        fn positive(&self) -> Result<(), &'static str> {
            if self.0 > 0.0 { Ok(()) } else { Err("it must be positive") }
        }
    }

    let mut world = World::new();
    assert_eq!(
        world.spawn(Mass(0.0)).unwrap_err().to_string(),
        "cannot spawn Mass: it must be positive"
    );
    let mut rock = world.spawn(Mass(1.0))?;
    assert!(rock.insert((Mass(2.0), pos(f32::NAN, 0.0, 0.0))).is_err());
    let id = rock.id();
    assert!(rock.world_mut().set_field(id, "Mass", "0", -1.0).is_err());
    assert_eq!((rock.get::<Mass>()?.0, rock.world().len()), (1.0, 1));
    Ok(())
}

#[test]
fn a_group_is_removed_without_naming_its_member() -> Result {
    let mut world = World::new();
    let mut toy = world.spawn((Ball(1), Body))?;
    assert_eq!(toy.remove_any::<Shape>().unwrap_err().kind(), Some(Kind::Requires));
    toy.remove::<Body>()?;
    assert!(toy.remove_any::<Shape>()? && !toy.remove_any::<Shape>()?);
    assert!(!toy.has::<Ball>());
    Ok(())
}

#[test]
fn a_new_rule_covers_a_change_that_was_made_before() -> Result {
    let mut world = World::new();
    let mut toy = world.spawn(Character)?;
    toy.insert(Cube)?;
    toy.remove::<Cube>()?;
    toy.world_mut().register::<Character>()?.conflicts::<Cube>();
    assert_eq!(toy.insert(Cube).unwrap_err().kind(), Some(Kind::Conflict));

    toy.insert(Ball(0))?;
    toy.remove::<Ball>()?;
    toy.world_mut().add_validator(|_| Err("never".into()));
    assert!(toy.insert(Ball(0)).is_err() && toy.remove::<Ball>().is_err());
    Ok(())
}
