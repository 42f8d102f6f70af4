//! Spawning, tags, attachments, resources and errors.

use playhouse_components::WorldErrorKind as Kind;
use playhouse_components::prelude::*;

use crate::journal::{Talker, frame, notes};

#[derive(Component, Debug, PartialEq)]
#[component(implements(Weighty))]
struct Health(u32);

#[derive(Component)]
#[component(implements(Weighty))]
struct Armour(u32);

trait Weighty {
    fn weight(&mut self) -> &mut u32;
    fn kilos(&self) -> u32;
}

macro_rules! weighty {
    ($($type:ty),*) => {$(
        impl Weighty for $type {
            fn weight(&mut self) -> &mut u32 {
                &mut self.0
            }

            fn kilos(&self) -> u32 {
                self.0
            }
        }
    )*};
}

weighty!(Health, Armour);

#[test]
fn an_enemy_is_a_list_of_components_and_tags() -> Result {
    let mut world = World::new();
    let mut enemy =
        world.spawn((pos(0.0, 1.0, -8.0), Health(3), "enemy", Some("boss"), None::<Armour>))?;
    enemy.get_mut::<Health>()?.0 -= 1;
    assert_eq!(enemy.get::<Health>()?, &Health(2));
    assert!(enemy.is("enemy") && enemy.is(["enemy", "boss"]) && enemy.is("*"));
    assert!(!enemy.is(["enemy", "angry"]) && !enemy.has::<Armour>());
    enemy.tag("angry")?;
    assert!(enemy.untag("boss")? && !enemy.untag("boss")?);
    assert_eq!(enemy.tags().collect::<Vec<_>>(), ["enemy", "angry"]);
    assert_eq!(enemy.take::<Health>()?, Health(2));
    assert!(!enemy.remove::<Health>()?);
    Ok(())
}

#[test]
fn tags_are_searched_with_and_or_and_by_place() -> Result {
    let mut world = World::new();
    let boss = world.spawn(["enemy", "boss"])?.id();
    let coin = world.spawn("coin")?.id();
    let minion = world.spawn_child(boss, "enemy")?.id();
    let gem = world.spawn_child(minion, "gem")?.id();
    world.attach(boss, ())?;
    assert_eq!(world.tagged("enemy"), [boss, minion]);
    assert_eq!(world.find(["enemy", "boss"]), [boss]);
    assert_eq!(world.find(Tags::any(["gem", "coin"])), [coin, gem]);
    assert_eq!(world.find(Tags::from("enemy").direct()), [boss]);
    assert_eq!(world.actor(boss)?.find("*"), [minion, gem]);
    assert_eq!(world.find(Tags::from("*").under(boss).direct()), [minion]);
    assert_eq!(world.tagged("*"), [boss, coin, minion, gem]);
    assert_eq!(world.destroy_tagged("enemy")?, 2);
    assert_eq!(world.entities(), [coin]);
    assert_eq!(world.spawn((Health(1), "*")).unwrap_err().kind(), Some(Kind::InvalidTag));
    assert_eq!(world.len(), 1);
    Ok(())
}

#[test]
fn a_stale_handle_never_reaches_the_next_owner_of_its_index() -> Result {
    let mut world = World::new();
    let old = world.spawn((Health(1), "old"))?.id();
    world.destroy(old)?;
    let new = world.spawn(Health(2))?.id();
    assert_eq!(old.index(), new.index());
    assert!(!world.is_alive(old) && !world.has::<Health>(old) && !world.has_tag(new, "old"));
    assert_eq!(
        world.get::<Health>(old).unwrap_err().to_string(),
        "object 0v1 no longer exists; check `is_alive` first"
    );
    assert_eq!(world.insert(old, Armour(1)).unwrap_err().kind(), Some(Kind::NoSuchEntity));
    world.destroy(old)?;
    assert_eq!(world.get::<Health>(new)?, &Health(2));
    assert_eq!(Entity::from_bits(new.to_bits()), Some(new));
    assert_eq!(Entity::from_bits(u64::MAX).or(Entity::from_bits(7)), None);
    Ok(())
}

#[test]
fn attachments_give_an_actor_several_components_of_a_type() -> Result {
    let mut world = World::new();
    let knight = world.spawn((Armour(9), Health(1)))?.id();
    let later = world.spawn(())?.id();
    let left = world.attach(knight, (Health(2), Talker("left")))?.id();
    let right = world.attach(knight, (Health(3), Talker("right")))?.id();
    let holders: Vec<_> = world.components_of::<Health>(knight).map(|(holder, _)| holder).collect();
    assert_eq!(holders, [knight, left, right]);
    assert_eq!(world.query::<&Health>().count(), 3);
    assert_eq!((world.owner(left), world.parent(left)), (Some(knight), None));
    assert!([knight, left, right, later].is_sorted_by_key(|&entity| world.order(entity)));

    world.modify_as::<dyn Weighty>(knight, |part| *part.weight() *= 10)?;
    let weights: Vec<_> =
        world.components_as::<dyn Weighty>(knight).map(|(_, part)| part.kilos()).collect();
    assert_eq!(weights, [90, 10, 20, 30]);

    world.set_enabled(left, false)?;
    assert_eq!(frame(&mut world), "right");
    assert!(!world.is_shown(left) && !world.is_component_enabled::<Health>(left));
    assert_eq!(world.set_parent(left, later).unwrap_err().kind(), Some(Kind::InvalidParent));
    assert!(world.detach(knight).is_err() && world.attach(left, ()).is_err());
    world.detach(left)?;
    world.remove::<Health>(knight)?;
    assert_eq!(world.component::<Health>(knight), Some(&Health(30)));
    world.destroy(knight)?;
    assert_eq!(notes(&mut world), "left Detached, right Destroyed");
    Ok(())
}

#[test]
fn a_resource_comes_back_after_a_panic() -> Result {
    let mut world = World::new();
    assert_eq!(world.resource::<u32>().unwrap_err().kind(), Some(Kind::MissingResource));
    assert_eq!((world.insert_resource(1u32), world.insert_resource(2u32)), (None, Some(1)));
    let result: Result = world.with_resource(|world, score: &mut u32| {
        *score += 1;
        assert_eq!(world.resource::<u32>().unwrap_err().kind(), Some(Kind::InUse));
        panic!("oh no")
    });
    assert_eq!(result.unwrap_err().to_string(), "panicked: oh no");
    assert_eq!(world.remove_resource::<u32>(), Some(3));
    Ok(())
}

#[test]
fn two_worlds_share_nothing() -> Result {
    let (mut first, mut second) = (World::new(), World::new());
    let a = first.spawn((Health(1), Armour(2), Talker("a")))?.id();
    second.register::<Armour>()?.conflicts::<Health>();
    let b = second.spawn((Talker("b"), Armour(3)))?.id();
    assert!(second.insert(b, Health(1)).is_err());
    let mut second = std::thread::spawn(move || second).join().unwrap();
    assert_eq!((frame(&mut first), frame(&mut second)), ("a".into(), "b".into()));
    assert_eq!((first.get::<Armour>(a)?.0, second.get::<Armour>(b)?.0), (2, 3));
    Ok(())
}

#[test]
fn an_error_is_one_line_and_keeps_its_cause() {
    let error =
        Error::from(std::io::Error::other("disk\nfull")).context("saving").and("later".into());
    assert_eq!(format!("{error:?}"), "saving: disk full (and 1 more)");
    assert_eq!(error.others()[0].to_string(), "later");
    assert!(Error::from(error.into_boxed()).is::<std::io::Error>());
}

#[test]
fn a_batch_is_the_same_as_spawning_one_by_one() -> Result {
    #[derive(Component, serde::Serialize, serde::Deserialize)]
    #[component(save)]
    struct Label(String);
    #[derive(Component)]
    #[component(save)]
    struct Flag;

    fn watch(added: Query<(), Added<Label>>, mut total: ResMut<usize>) {
        *total += added.count();
    }

    let list = |n: u32| {
        (pos(if n == 777 { f32::NAN } else { 0.0 }, 0.0, 0.0), (Label(n.to_string()), Flag))
    };
    for storage in [Storage::SPARSE, Storage::PACKED, Storage::COMPACT] {
        let [batched, single] = [true, false].map(|is_batched| {
            let mut world = World::with_storage(storage);
            world.insert_resource(0usize);
            world.add_system(Stage::UPDATE, watch)?;
            let mut results = Vec::new();
            for (numbers, doomed) in [(0..300, 3), (300..340, 50), (340..700, 1), (500..900, 2)] {
                let spawned = match is_batched {
                    true => world.spawn_batch(numbers.map(list)),
                    false => numbers.map(|n| Ok(world.spawn(list(n))?.id())).collect(),
                };
                world.step(0.5)?;
                results.push((spawned.ok(), world.state_hash()?, *world.resource::<usize>()?));
                world.entities().into_iter().step_by(doomed).try_for_each(|e| world.destroy(e))?;
            }
            Result::<_>::Ok(results)
        });
        assert_eq!(batched?, single?);
    }
    Ok(())
}

#[test]
fn a_table_gives_what_try_get_does() -> Result {
    fn agrees(world: &World, all: &[Entity]) -> bool {
        let table = world.table::<Health>();
        all.iter().all(|&entity| table.get(entity) == world.try_get(entity))
    }

    for storage in [Storage::SPARSE, Storage::PACKED, Storage::COMPACT] {
        let mut world = World::with_storage(storage);
        let bare = world.spawn(())?.id();
        assert_eq!(world.table::<Health>().get(bare), None);
        let mut all = world.spawn_batch((0..300).map(Health))?;
        world.remove::<Health>(all[7])?;
        world.destroy(all[200])?;
        all.extend([bare, world.spawn(Health(9))?.id()]);
        assert_eq!(world.table().get(all[100]), Some(&Health(100)));
        assert!(agrees(&world, &all));
        let check = move |me: &Actor| agrees(me.world(), &all).then_some(()).context("it differs");
        let check_again = check.clone();
        world.register::<Health>()?.tick(move |_, me, _| check(me));
        world.on_tag("*", move |me, _: &Destroyed| check_again(me));
        world.step(0.5)?;
        world.clear(EndReason::WorldClosed)?;
    }
    Ok(())
}
