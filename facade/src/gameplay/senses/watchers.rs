//! Letting the sights look that may see something, so that the rest cost a frame nothing.

use std::collections::{BTreeMap, BTreeSet};

use playhouse_components::{Entity, Result, World};
use playhouse_kernel::Failures;
use playhouse_math::Vec3;

use super::grid::Grid;
use super::sight::{Sight, look, tell};
use crate::objects::nearby::{Nearby, Spot, flat, origin};
use crate::objects::{each_of, is_switched_on, running, travel, with_cache};

/// With no more sights than this, it is quicker to let them all look.
const FEW: usize = 16;

/// The objects that have each tag which some sight watches for.
struct Targets(BTreeMap<String, Grid<Entity>>);

impl Targets {
    /// Also returns where they all are.
    fn gather<'t>(world: &World, tags: impl Iterator<Item = &'t str>) -> (Self, Vec<Vec3>) {
        let (mut grids, mut places) = (BTreeMap::new(), Vec::new());
        for tag in tags {
            if !grids.contains_key(tag) {
                let placed = |it| Some((travel::position(world, it).ok()?, it));
                let placed = world.tagged(tag).into_iter().filter_map(placed);
                grids.insert(tag.to_owned(), Grid::new(placed.inspect(|it| places.push(it.0))));
            }
        }
        (Self(grids), places)
    }

    fn near(&self, sight: &Sight, eye: Vec3) -> Vec<Entity> {
        let grids = sight.tags().filter_map(|tag| self.0.get(tag));
        let mut found: Vec<_> = grids.flat_map(|grid| grid.near(eye, sight.range)).collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}

/// The sights that are switched on.
#[derive(Default)]
struct Watchers {
    /// Those that are idle. The eyes of a character are straight above it.
    idle: Nearby<Sight, 16>,
    busy: BTreeSet<Entity>,
    by_tag: BTreeMap<String, BTreeSet<Entity>>,
}

impl Watchers {
    fn catch_up(&mut self, world: &World) {
        let is_on = |holder| is_switched_on::<Sight>(world, holder);
        let changed = self.idle.catch_up(world, |holder, sight, matrix| {
            let spot = Spot { point: flat(origin(matrix)), reach: sight.range };
            (is_on(holder) && sight.is_idle()).then_some(spot)
        });
        for holder in changed {
            let sight = world.try_get::<Sight>(holder).filter(|_| is_on(holder));
            if sight.is_some_and(|it| !it.is_idle()) {
                self.busy.insert(holder);
            } else {
                self.busy.remove(&holder);
            }
            let tags = || sight.into_iter().flat_map(Sight::tags);
            self.by_tag.retain(|tag, holders| {
                tags().any(|it| it == tag) || !holders.remove(&holder) || !holders.is_empty()
            });
            for tag in tags() {
                match self.by_tag.get_mut(tag) {
                    Some(holders) => _ = holders.insert(holder),
                    None => _ = self.by_tag.insert(tag.to_owned(), [holder].into()),
                }
            }
        }
    }
}

/// What there is to see, and in order the holders of the sights that have anything to do.
fn choose(world: &mut World) -> (Targets, Vec<Entity>) {
    if world.count::<Sight>() <= FEW || world.is_game_paused() {
        let holders = running::<Sight>(world);
        let sights = holders.iter().filter_map(|&it| world.try_get::<Sight>(it));
        return (Targets::gather(world, sights.flat_map(Sight::tags)).0, holders);
    }
    with_cache(world, |world, watchers: &mut Watchers| {
        watchers.catch_up(world);
        let (targets, places) = Targets::gather(world, watchers.by_tag.keys().map(String::as_str));
        let (range, all) = (watchers.idle.furthest(), world.count::<Sight>());
        let mut holders: Vec<_> = watchers.busy.iter().copied().collect();
        for (nth, place) in places.into_iter().enumerate() {
            if nth + holders.len() > all {
                return (targets, running::<Sight>(world));
            }
            holders.extend(watchers.idle.around(flat(place), range));
        }
        holders.sort_unstable();
        holders.dedup();
        (targets, holders)
    })
}

pub(super) fn update(world: &mut World, dt: f32) -> Result {
    if world.count::<Sight>() == 0 {
        return Ok(());
    }
    let (targets, holders) = choose(world);
    let near = |sight: &Sight, eye| targets.near(sight, eye);
    // A handler may move or change any sight, so after the first event all the later ones look.
    let mut later: Option<Vec<Entity>> = None;
    let mut failures = Failures::default();
    failures.note(each_of::<Sight>(world, holders, |world, holder| {
        if later.is_some() {
            return Ok(());
        }
        let news = look(world, holder, near, dt)?;
        if !(news.0.is_empty() && news.1.is_empty()) {
            later = Some(running::<Sight>(world).into_iter().filter(|&it| it > holder).collect());
        }
        tell(world, holder, news)
    }));
    failures.note(each_of::<Sight>(world, later.unwrap_or_default(), |world, holder| {
        look(world, holder, near, dt).and_then(|news| tell(world, holder, news))
    }));
    failures.finish()
}
