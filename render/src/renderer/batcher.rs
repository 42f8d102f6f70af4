//! Culls, sorts and batches the instances of one pass.

use playhouse_math::Vec4;

use super::frustum::{Frustum, Run};
use super::state::{Bucket, Pass};
use crate::backend::{Batch, Blend, Cull, DrawList};
use crate::scene::Instances;

/// An opaque batch with more instances than this is left unsorted: sorting would cost more than
/// the overdraw that it saves.
const MOST_SORTED: u32 = 512;

const UNSEEN: u32 = u32::MAX;
const LEFT_OUT: u32 = u32::MAX - 1;

#[derive(Debug)]
struct Tally {
    bucket: Bucket,
    /// Its run of the draw order.
    start: u32,
    end: u32,
    nearest: f32,
}

/// Scratch space, kept between passes and frames.
#[derive(Debug, Default)]
pub(super) struct Batcher {
    runs: Vec<Run>,
    /// For each key, its place in `tallies`.
    places: Vec<u32>,
    tallies: Vec<Tally>,
    /// Layer, depth, slot and place in `tallies`.
    blended: Vec<(i32, f32, u32, u32)>,
}

impl Batcher {
    /// Fills `list`. `depth` is the plane whose value grows with distance from the viewer.
    pub fn batch(
        &mut self,
        instances: &Instances,
        frustum: &Frustum,
        depth: Vec4,
        pass: Pass<'_>,
        list: &mut DrawList,
    ) {
        frustum.cull(&instances.extents, &mut self.runs);
        let depth_of = |slot: u32| {
            let [x, y, z] = instances.extents[slot as usize].center;
            depth.x * x + depth.y * y + depth.z * z + depth.w
        };
        self.count(instances, pass, depth_of);
        self.scatter(list);
        if matches!(pass, Pass::Color { .. }) {
            for tally in &mut self.tallies {
                if (1..=MOST_SORTED).contains(&(tally.end - tally.start)) {
                    let slots = &mut list.order[tally.start as usize..tally.end as usize];
                    slots.sort_unstable_by(|&a, &b| {
                        depth_of(a).total_cmp(&depth_of(b)).then(a.cmp(&b))
                    });
                    tally.nearest = depth_of(slots[0]);
                }
            }
        }
        self.list_opaque(list);
        self.list_blended(list);
    }

    /// Counts the opaque instances of each bucket into `end`, and lists the blended ones.
    fn count(&mut self, instances: &Instances, pass: Pass<'_>, depth_of: impl Fn(u32) -> f32) {
        let Self { runs, places, tallies, blended } = self;
        places.clear();
        places.resize(instances.resources.groups.values.len() * 2, UNSEEN);
        tallies.clear();
        blended.clear();
        runs.retain(|run| {
            let place = &mut places[run.key as usize];
            if *place == UNSEEN {
                *place = Bucket::new(instances, run.key, pass).map_or(LEFT_OUT, |bucket| {
                    tallies.push(Tally { bucket, start: 0, end: 0, nearest: 0.0 });
                    tallies.len() as u32 - 1
                });
            }
            let Some(tally) = tallies.get_mut(*place as usize) else { return false };
            let opaque = tally.bucket.state.blend == Blend::Replace;
            if opaque {
                tally.end += run.end - run.start;
            } else {
                let layer = tally.bucket.group.style.layer;
                blended
                    .extend((run.start..run.end).map(|slot| (layer, depth_of(slot), slot, *place)));
            }
            opaque
        });
    }

    fn scatter(&mut self, list: &mut DrawList) {
        let mut total = 0;
        for tally in &mut self.tallies {
            let count = tally.end;
            (tally.start, tally.end) = (total, total);
            total += count;
        }
        list.order.resize(total as usize, 0);
        for run in &self.runs {
            let tally = &mut self.tallies[self.places[run.key as usize] as usize];
            let slots = &mut list.order[tally.end as usize..][..(run.end - run.start) as usize];
            slots.iter_mut().zip(run.start..).for_each(|(entry, slot)| *entry = slot);
            tally.end += run.end - run.start;
        }
    }

    /// By layer, then near to far, with alpha-tested batches after the solid ones that hide them.
    fn list_opaque(&mut self, list: &mut DrawList) {
        // The places are no longer needed by key, so their buffer holds the sorted ones.
        let Self { places: sorted, tallies, .. } = self;
        sorted.clear();
        sorted.extend((0..).zip(&*tallies).filter(|(_, t)| t.end > t.start).map(|(at, _)| at));
        sorted.sort_unstable_by(|&a, &b| {
            let (x, y) = (&tallies[a as usize], &tallies[b as usize]);
            let rank = |t: &Tally| (t.bucket.group.style.layer, t.bucket.state.alpha_test);
            rank(x).cmp(&rank(y)).then(x.nearest.total_cmp(&y.nearest)).then(a.cmp(&b))
        });
        list.batches.clear();
        list.batches.extend(sorted.iter().map(|&at| {
            let Tally { bucket: Bucket { group, state, .. }, start, end, .. } =
                tallies[at as usize];
            Batch { mesh: group.mesh, material: group.material, state, range: start..end }
        }));
    }

    /// By layer, then far to near. Neighbours of one bucket share a batch.
    fn list_blended(&mut self, list: &mut DrawList) {
        self.blended
            .sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)).then(a.2.cmp(&b.2)));
        let mut open = UNSEEN;
        for &(_, _, slot, place) in &self.blended {
            let Bucket { group, state, two_passes } = self.tallies[place as usize].bucket;
            let at = list.order.len() as u32;
            list.order.push(slot);
            let mut batch =
                Batch { mesh: group.mesh, material: group.material, state, range: at..at + 1 };
            match list.batches.last_mut() {
                _ if two_passes => {
                    for cull in [Cull::Front, Cull::Back] {
                        batch.state.cull = cull;
                        list.batches.push(batch.clone());
                    }
                }
                Some(last) if open == place => last.range.end += 1,
                _ => list.batches.push(batch),
            }
            open = place;
        }
    }
}
