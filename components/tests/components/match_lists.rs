//! Queries that keep running are listed, and their stores laid out again, which changes no result.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{RefUnwindSafe, UnwindSafe};

use playhouse_components::math::Rng;
use playhouse_components::prelude::*;
use playhouse_components::{Change, QueryIter, Watcher};
use serde::{Deserialize, Serialize};

/// It holds its own entity, so that a value from the wrong row shows, and counts the visits to it.
#[derive(Component, Clone, Serialize, Deserialize)]
#[component(save)]
struct A(Entity, u32);

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(save)]
struct B(Box<Entity>);

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(save)]
struct C(Entity, [u64; 4]);

#[derive(Component)]
#[component(save)]
struct Tag;

#[derive(Clone, Copy, Default)]
struct Object {
    a: Option<u32>,
    b: bool,
    c: bool,
    tag: bool,
}

struct Trial {
    world: World,
    model: BTreeMap<Entity, Object>,
    rng: Rng,
    /// The chances of each type.
    mix: [f32; 4],
    watcher: Option<Watcher<A>>,
}

/// Takes some items one by one and the rest all at once, since a loop may start one way and end the other.
fn drain<I: Iterator>(
    mut items: I,
    head: usize,
    mut each: impl FnMut(I::Item) -> Entity,
) -> Vec<Entity> {
    let mut found: Vec<_> = std::iter::from_fn(|| items.next()).take(head).map(&mut each).collect();
    items.for_each(|item| found.push(each(item)));
    found
}

fn same(one: Entity, other: Entity) -> Entity {
    assert_eq!(one, other);
    one
}

impl Trial {
    fn dress(&mut self, id: Entity) -> Result {
        let [a, b, c, tag] = self.mix.map(|chance| self.rng.chance(chance));
        let mut me = self.world.actor(id)?;
        _ = [me.remove::<A>()?, me.remove::<B>()?, me.remove::<C>()?, me.remove::<Tag>()?];
        me.insert((
            a.then_some(A(id, 0)),
            b.then(|| B(id.into())),
            c.then_some(C(id, [0; 4])),
            tag.then_some(Tag),
        ))?;
        self.model.insert(id, Object { a: a.then_some(0), b, c, tag });
        Ok(())
    }

    fn spawn(&mut self, count: usize) -> Result {
        self.world.spawn_batch(vec![(); count])?.into_iter().try_for_each(|id| self.dress(id))
    }

    /// Changes or destroys some entities that are near one another, and may spawn as many.
    fn disturb(&mut self, most: usize) -> Result {
        let (first, step) = (self.rng.range(0..self.model.len()), self.rng.range(1..4));
        let chosen: Vec<_> =
            self.model.keys().copied().skip(first).step_by(step).take(most).collect();
        let kind = self.rng.range(0..3);
        for &id in &chosen {
            if kind == 0 {
                self.dress(id)?;
            } else {
                self.world.destroy(id)?;
                self.model.remove(&id);
            }
        }
        self.spawn(if kind == 1 { chosen.len() } else { 0 })
    }

    fn pass(&mut self, query: u32) {
        let Self { world, model, rng, .. } = self;
        let some = rng.range(1..5_000);
        let head = *rng.pick(&[0, some, usize::MAX]).unwrap();
        let bump = |a: &mut A| {
            a.1 += 1;
            a.0
        };
        let (found, matches): (_, fn(&Object) -> bool) = match query {
            0 => {
                let items = world.query::<(&mut A, &B)>().into_iter();
                (drain(items, head, |(a, b)| same(bump(a), *b.0)), |it| it.a.is_some() && it.b)
            }
            1 => {
                let items = world.query::<(&C, Mut<A>, &B)>().without::<Tag>().into_iter();
                let found = drain(items, head, |(c, mut a, b)| same(same(bump(&mut a), *b.0), c.0));
                (found, |it| it.a.is_some() && it.b && it.c && !it.tag)
            }
            2 => {
                let items = world.query::<(&mut A, Option<(&C, Option<&B>)>)>().into_iter();
                let found = drain(items, head, |(a, rest)| {
                    let object = model[&a.0];
                    let rest = rest.map(|(c, b)| (c.0, b.map(|b| *b.0)));
                    assert_eq!(rest, object.c.then_some((a.0, object.b.then_some(a.0))));
                    bump(a)
                });
                (found, |it| it.a.is_some())
            }
            3 => {
                let items = world.query_ref::<(Entity, &C)>().with::<Tag>().into_iter();
                (drain(items, head, |(id, c)| same(id, c.0)), |it| it.c && it.tag)
            }
            4 => {
                let query = world.query::<(&A, &C)>();
                let found = drain(query.iter(), head, |(a, c)| same(a.0, c.0));
                let mut rest = query.iter();
                assert_eq!(
                    (0..some).filter_map(|_| rest.next()).count() + rest.count(),
                    found.len()
                );
                (found, |it| it.a.is_some() && it.c)
            }
            _ => {
                let items = world.query::<(&B, Entity)>().into_iter();
                (drain(items, head, |(b, id)| same(id, *b.0)), |it| it.b)
            }
        };
        let expected = model.iter_mut().filter(|(_, it)| matches(it)).map(|(&id, object)| {
            object.a = object.a.map(|visits| visits + u32::from(query < 3));
            id
        });
        assert!(expected.eq(found.iter().copied()), "query {query}");
        if let Some(watcher) = &mut self.watcher {
            assert!(
                changes(watcher, world) == if query < 3 { found } else { Vec::new() },
                "query {query}"
            );
        }
    }

    fn check_values(&mut self) {
        let (table, query) = (self.world.table::<A>(), self.world.query_ref::<(&A, &C)>());
        for (&id, object) in &self.model {
            assert_eq!(table.get(id).map(|a| (a.0, a.1)), object.a.map(|visits| (id, visits)));
            let both = query.get(id).ok().map(|(a, c)| same(a.0, c.0));
            assert_eq!(both, (object.a.is_some() && object.c).then_some(id));
        }
    }

    fn catch_up(&mut self) {
        self.watcher.iter_mut().for_each(|watcher| watcher.poll(&self.world, |_| {}));
    }
}

fn changes(watcher: &mut Watcher<A>, world: &World) -> Vec<Entity> {
    let mut changed = Vec::new();
    watcher.poll(world, |change| {
        changed.extend(if let Change::Changed(id, _) = change { Some(id) } else { None })
    });
    changed
}

#[test]
fn loops_agree_with_a_model_while_their_matches_are_listed_and_grouped() -> Result {
    let storages =
        [Storage::PACKED, Storage::PACKED.capacity(10_000), Storage::SPARSE, Storage::COMPACT];
    for seed in 0..12 {
        let (world, mut rng) = (World::with_storage(storages[seed % 9 % 4]), Rng::new(seed as u64));
        let mix =
            [1.0, 0.2, 0.5, 0.5].map(|usual| *rng.pick(&[usual, usual, 0.1, 0.8, 1.0]).unwrap());
        let mut trial = Trial { world, model: BTreeMap::new(), rng, mix, watcher: None };
        let is_compact = storages[seed % 9 % 4] == Storage::COMPACT;
        trial.spawn(if is_compact { 4_500 } else { 8_500 })?;
        for phase in 0..6 {
            if phase == 4 && seed % 2 == 0 {
                trial.world.register::<A>()?.track_changes();
                trial.watcher = Some(Watcher::new());
            }
            let queries = [(); 2].map(|()| trial.rng.range(0..6));
            let kept =
                (phase == 5).then(|| (trial.world.checkpoint().unwrap(), trial.model.clone()));
            // The middle of three stretches of frames follows a few changes, and is long enough to list them.
            for (most, frames) in
                [(phase % 3 * 500, 3), (3, if phase % 2 == 0 { 34 } else { 2 }), (1, 1)]
            {
                trial.disturb(most)?;
                for _ in 0..frames {
                    trial.catch_up();
                    queries.into_iter().for_each(|query| trial.pass(query));
                    trial.world.end_frame()?;
                }
            }
            if let Some((checkpoint, model)) = kept {
                trial.world.rewind(&checkpoint)?;
                trial.model = model;
                trial.catch_up();
                queries.into_iter().for_each(|query| trial.pass(query));
            }
            trial.check_values();
        }
    }
    Ok(())
}

#[derive(Component)]
struct Number(u32);

#[derive(Component)]
struct Step(u32);

/// A world in which every third entity has a `Step`, after some frames of adding it to the `Number`.
fn stepped(count: u32) -> Result<(World, Vec<Entity>)> {
    let mut world = World::new();
    let all = world.spawn_batch((0..count).map(Number))?;
    all.iter().step_by(3).try_for_each(|&id| world.insert(id, Step(0)))?;
    world.add_system(Stage::UPDATE, |mut steps: Query<(&mut Number, &Step)>| {
        steps.for_each(|(number, step)| number.0 += step.0);
    })?;
    (0..3).try_for_each(|_| world.step(0.5))?;
    Ok((world, all))
}

fn numbers(world: &World) -> Vec<u32> {
    world.query_ref::<(&Number, &Step)>().into_iter().map(|(number, _)| number.0).collect()
}

fn is_side_by_side(world: &World) -> bool {
    let matches = world.query_ref::<(&Number, &Step)>().into_iter();
    let places: Vec<_> = matches.map(|(number, _)| std::ptr::from_ref(number)).collect();
    places.windows(2).all(|pair| pair[0].wrapping_add(1) == pair[1])
}

#[test]
fn the_busiest_query_has_its_matches_side_by_side_until_another_is_busier() -> Result {
    let (mut world, _) = stepped(3_000)?;
    assert!(is_side_by_side(&world));
    for _ in 0..20 {
        world.query::<&mut Number>().par_for_each(|number| number.0 += 1);
        world.step(0.5)?;
    }
    assert!(!is_side_by_side(&world));
    assert!(numbers(&world).into_iter().eq((20..3_020).step_by(3)));
    Ok(())
}

#[test]
fn a_change_far_into_a_large_world_reaches_a_listed_query() -> Result {
    let (mut world, all) = stepped(270_000)?;
    let mut expected: BTreeSet<u32> = (0..270_000).step_by(3).collect();
    world.destroy(all[269_997])?;
    world.insert(all[269_998], Step(0))?;
    _ = (expected.remove(&269_997), expected.insert(269_998));
    assert!(numbers(&world).iter().eq(&expected));
    Ok(())
}

#[test]
fn a_pool_is_visited_in_order_whether_or_not_its_gaps_are_filled() -> Result {
    let (mut world, mut rng) = (World::new(), Rng::new(1));
    for round in 0..60 {
        // The last few have no `Step`.
        while world.len() < 1_000 + round % 2 {
            let mut new = world.spawn(())?;
            let index = new.id().index();
            new.insert((Number(index), (index < 990).then_some(Step(index))))?;
        }
        for _ in 0..2 {
            let mut expected = world.entities();
            expected.sort();
            let table = world.table::<Number>();
            assert!(expected.iter().all(|&id| table.get(id).unwrap().0 == id.index()));
            expected.retain(|id| id.index() < 990);
            let items = world.query::<(Entity, &mut Number, &Step)>().into_iter();
            let found = drain(items, rng.range(0..1_200), |(id, number, step)| {
                assert_eq!([number.0, step.0], [id.index(); 2]);
                id
            });
            assert_eq!(found, expected);
            let gone = *rng.pick(&expected).unwrap();
            world.destroy(gone)?;
            assert!(world.table::<Number>().get(gone).is_none());
        }
        world.end_frame()?;
    }
    Ok(())
}

#[test]
fn a_listed_query_skips_what_is_running_or_ending() -> Result {
    let (mut world, all) = stepped(900)?;
    let without = |left_out| (0..900).step_by(3).filter(move |&number| number != left_out);
    world.insert_resource(0u32);
    world.register::<Step>()?.tick(move |_, me, _| {
        if me.id().index() == 6 {
            assert!(numbers(me.world()).into_iter().eq(without(6)));
            *me.world_mut().resource_mut::<u32>()? += 1;
        }
        Ok(())
    });
    world.actor(all[9])?.on_destroy(move |me| {
        assert!(numbers(me.world()).into_iter().eq(without(9)));
        *me.world_mut().resource_mut::<u32>()? += 1;
        Ok(())
    });
    world.step(0.5)?;
    world.destroy(all[9])?;
    assert_eq!(*world.resource::<u32>()?, 2);
    Ok(())
}

#[test]
fn iterators_keep_their_auto_traits() {
    fn plain<T: Send + Sync + UnwindSafe + RefUnwindSafe + Unpin>() {}
    fn sent<T: Send + UnwindSafe + RefUnwindSafe + Unpin>() {}
    plain::<QueryIter<'_, Entity, With<Tag>>>();
    sent::<QueryIter<'_, (&mut Number, Option<&Step>)>>();
}
