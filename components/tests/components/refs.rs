//! Refs and backrefs.

use playhouse_components::math::Rng;
use playhouse_components::prelude::*;

use crate::journal::{Talker, notes};

#[derive(Component)]
#[component(keep_deleted)]
struct Packed {
    holder: Ref,
}

#[derive(Component)]
struct Friendship {
    #[component(cascade)]
    a: Ref,
    #[component(cascade)]
    b: Ref,
}

#[derive(Component)]
#[component(keep_deleted)]
struct Name(&'static str);

#[test]
fn an_inventory_is_the_backrefs_of_its_holder() -> Result {
    let mut world = World::new();
    let [player, potion, sword] = world.spawn_batch([(); 3])?[..] else { unreachable!() };
    let contents = |world: &World| world.backrefs(player).of::<Packed>().field("holder").to_vec();
    world.insert(sword, Packed { holder: player.into() })?;
    world.insert(potion, Packed { holder: player.into() })?;
    assert_eq!(contents(&world), [potion, sword]);
    world.remove::<Packed>(sword)?;
    assert_eq!(contents(&world), [potion]);
    world.destroy(potion)?;
    assert_eq!(contents(&world), []);

    world.end_frame()?;
    assert_eq!(world.backrefs(player).with_deleted().to_vec(), [sword, potion]);
    world.end_frame()?;
    assert!(world.backrefs(player).with_deleted().is_empty());
    Ok(())
}

#[test]
fn a_friendship_is_found_by_type_or_field_and_dies_with_either_friend() -> Result {
    let mut world = World::new();
    let [p1, p2, p3] = world.spawn_batch([(); 3])?[..] else { unreachable!() };
    let f1 = world.spawn(Friendship { a: p1.into(), b: p2.into() })?.id();
    let f2 = world.spawn(Friendship { a: p3.into(), b: p1.into() })?.id();
    let vain = world.spawn(Friendship { a: p1.into(), b: p1.into() })?.id();
    let hat = world.spawn(Packed { holder: p1.into() })?.id();
    assert_eq!(world.backrefs(p1).to_vec(), [f1, f2, vain, hat]);
    assert_eq!(world.backrefs(p1).of::<Friendship>().to_vec(), [f1, f2, vain]);
    assert_eq!(world.backrefs(p1).of::<Friendship>().field("b").to_vec(), [f2, vain]);
    world.destroy(p2)?;
    assert_eq!(world.backrefs(p1).to_vec(), [f2, vain, hat]);
    world.modify(f2, |friendship: &mut Friendship| friendship.a.set(p2))?;
    world.destroy(p1)?;
    assert_eq!(world.entities(), [p3, hat]);
    Ok(())
}

#[test]
fn a_ref_empties_with_its_target_which_stays_readable_for_a_frame() -> Result {
    let mut world = World::new();
    let owner = world.spawn(Name("Ada"))?.id();
    let hat = world.spawn(Packed { holder: owner.into() })?.id();
    world.destroy(owner)?;
    world.spawn(Name("usurper"))?;
    world.end_frame()?;
    let holder = world.get::<Packed>(hat)?.holder;
    assert_eq!((holder.get(), holder.previous()), (None, Some(owner)));
    assert_eq!(world.recently_deleted::<Name>(owner).map(|name| name.0), Some("Ada"));
    assert_eq!(world.backrefs(owner).with_deleted().to_vec(), [hat]);
    world.end_frame()?;
    assert!(world.recently_deleted::<Name>(owner).is_none() && world.backrefs(owner).is_empty());
    assert!(world.spawn(Packed { holder: owner.into() })?.get::<Packed>()?.holder.is_empty());
    Ok(())
}

#[test]
fn refs_in_collections_and_nested_types_link_many_to_many() -> Result {
    type Alias = Ref;

    #[derive(RefField)]
    struct Grudge {
        against: Alias,
    }

    #[derive(Component)]
    struct Social {
        friends: Refs,
        grudges: Vec<Option<Grudge>>,
    }

    let mut world = World::new();
    let people = world.spawn_batch([(); 3])?;
    for &person in &people {
        let friends = people.iter().copied().filter(|&other| other != person).collect();
        world.insert(
            person,
            Social { friends, grudges: vec![None, Some(Grudge { against: people[0].into() })] },
        )?;
    }
    assert_eq!(world.backrefs(people[0]).field("friends").to_vec(), people[1..]);
    assert_eq!(world.backrefs(people[0]).field("grudges").to_vec(), people);
    world.destroy(people[0])?;
    let social = world.get::<Social>(people[1])?;
    assert_eq!(social.friends.iter().collect::<Vec<_>>(), [people[2]]);
    assert!(social.grudges.iter().flatten().all(|grudge| grudge.against.is_empty()));
    Ok(())
}

#[test]
fn neither_a_hook_nor_a_panic_leaves_backrefs_stale() -> Result {
    let mut world = World::new();
    let [first, second] = world.spawn_batch([(); 2])?[..] else { unreachable!() };
    let hat = world.spawn(Packed { holder: Ref::EMPTY })?.id();
    let result = world.modify::<Packed, ()>(hat, |packed| {
        packed.holder.set(first);
        panic!("half done")
    });
    assert!(result.is_err());
    assert_eq!(world.backrefs(first).to_vec(), [hat]);

    world.register::<Packed>()?.tick(move |packed, me, _| {
        if packed.holder.get() == Some(second) {
            return me.world_mut().destroy(second);
        }
        packed.holder.set(second);
        Ok(())
    });
    world.step(0.5)?;
    assert_eq!((world.backrefs(first).len(), world.backrefs(second).len()), (0, 1));
    world.step(0.5)?;
    assert!(world.get::<Packed>(hat)?.holder.is_empty());
    Ok(())
}

#[test]
fn a_long_cascade_does_not_overflow_the_stack() -> Result {
    let mut world = World::new();
    let first = world.spawn(())?.id();
    (0..50_000).try_fold(first, |a, _| {
        world.spawn(Friendship { a: a.into(), b: Ref::EMPTY }).map(Entity::from)
    })?;
    world.destroy(first)?;
    assert!(world.is_empty());
    Ok(())
}

#[test]
fn a_hook_that_lets_go_of_its_target_does_not_die_with_it() -> Result {
    let mut world = World::new();
    world.register::<Friendship>()?.tick(|friendship, me, _| {
        let old = friendship.a.get().context("a friend")?;
        if me.has_tag("fickle") {
            friendship.a.set(None);
        }
        me.world_mut().destroy(old)
    });
    let [first, second] = world.spawn_batch([(); 2])?[..] else { unreachable!() };
    let fickle = world.spawn((Friendship { a: first.into(), b: Ref::EMPTY }, "fickle"))?.id();
    world.spawn(Friendship { a: second.into(), b: Ref::EMPTY })?;
    world.step(0.5)?;
    assert_eq!(world.entities(), [fickle]);
    Ok(())
}

#[test]
fn what_dies_with_a_detached_attachment_is_destroyed() -> Result {
    let mut world = World::new();
    let hook = world.spawn(())?.attach(Talker("hook"))?.id();
    world.spawn((Friendship { a: hook.into(), b: Ref::EMPTY }, Talker("rope")))?;
    world.detach(hook)?;
    assert_eq!(notes(&mut world), "hook Detached, rope Destroyed");
    Ok(())
}

#[test]
fn a_type_parameter_that_is_a_ref_field_is_indexed() -> Result {
    #[derive(Component)]
    struct Aim<T: RefField>(T);

    let mut world = World::new();
    let prey = world.spawn(())?.id();
    let hunter = world.spawn(Aim(Refs::from_iter([prey, prey])))?.id();
    assert_eq!(world.backrefs(prey).to_vec(), [hunter]);
    world.destroy(prey)?;
    assert!(world.get::<Aim<Refs>>(hunter)?.0.is_empty());
    Ok(())
}

#[test]
fn a_misspelt_field_gives_one_warning_with_the_right_names() -> Result {
    let (mut world, (sender, warnings)) = (World::new(), std::sync::mpsc::channel());
    world.set_warning_listener(move |warning| sender.send(warning.to_owned()).unwrap());
    let player = world.spawn(())?.id();
    assert!(world.backrefs(player).field("holder").is_empty());
    assert!(world.backrefs(player).of::<Packed>().field("holder").is_empty());
    world.spawn(Packed { holder: player.into() })?;
    for _ in 0..2 {
        assert_eq!(world.backrefs(player).field("holder").len(), 1);
        assert!(world.backrefs(player).field("holdr").of::<Packed>().is_empty());
        assert_eq!(world.backrefs(player).field("owner").len(), 0);
        assert_eq!(world.backrefs(player).of::<Talker>().field("0").to_vec(), []);
    }
    let expected = [
        r#""holdr" find nothing: Packed has no such field with refs; use one of "holder""#,
        r#""owner" find nothing: no registered type has such a field with refs; use one of "holder", or name the type with `of`"#,
        r#""0" find nothing: Talker holds no refs; ask for a type that does"#,
    ];
    let expected = expected.map(|rest| format!("backrefs through the field {rest}"));
    assert_eq!(warnings.try_iter().collect::<Vec<_>>(), expected);
    Ok(())
}

#[test]
fn backrefs_agree_with_the_refs_through_any_changes() -> Result {
    #[derive(Component, Default)]
    struct Ties<const N: usize> {
        one: Ref,
        many: Refs,
    }

    fn change<const N: usize>(world: &mut World, all: &[Entity], rng: &mut Rng) -> Result {
        let [holder, target] = [(); 2].map(|()| *rng.pick(all).unwrap());
        let kind = rng.range(0..6);
        world.modify(holder, |ties: &mut Ties<N>| match kind {
            0 => ties.one.set(None),
            1 => ties.one.set(target),
            2 => _ = ties.many.remove(target),
            3 | 4 => _ = ties.many.insert(target),
            _ => *ties = Ties::default(),
        })
    }

    fn check<const N: usize>(world: &World, all: &[Entity]) {
        for &target in all {
            let holders = |holds: &dyn Fn(&Ties<N>) -> bool| {
                Vec::from_iter(all.iter().copied().filter(|&it| holds(world.get(it).unwrap())))
            };
            let found = |field| world.backrefs(target).of::<Ties<N>>().field(field).to_vec();
            assert_eq!(found("one"), holders(&|ties| ties.one.get() == Some(target)));
            assert_eq!(found("many"), holders(&|ties| ties.many.contains(target)));
        }
    }

    let (mut world, mut rng) = (World::new(), Rng::new(1));
    for step in 0..1_500 {
        while world.len() < 6 {
            world.spawn((Ties::<0>::default(), Ties::<1>::default()))?;
        }
        let all = world.entities();
        change::<0>(&mut world, &all, &mut rng)?;
        change::<1>(&mut world, &all, &mut rng)?;
        check::<0>(&world, &all);
        check::<1>(&world, &all);
        if step % 40 == 0 {
            world.destroy(*rng.pick(&all).unwrap())?;
        }
    }
    Ok(())
}
