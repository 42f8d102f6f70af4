//! Culls, sorts and batches the instances of one pass.

use std::ops::Range;

use playhouse_math::Vec4;

use super::frustum::{Found, Frustum};
use super::state::{Bucket, Pass};
use crate::backend::{Batch, Cull, DrawList};
use crate::scene::Instances;

/// An opaque batch with more instances than this is left unsorted: sorting would cost more than
/// the overdraw that it saves.
const MOST_SORTED: usize = 512;

/// The instances of one key that are in view.
#[derive(Debug)]
struct Tally {
    key: u32,
    /// `None` if the pass leaves them out.
    bucket: Option<Bucket>,
    /// Their run of the draw order.
    range: Range<u32>,
    nearest: f32,
}

impl Tally {
    fn opaque(&self) -> Option<&Bucket> {
        self.bucket.as_ref().filter(|bucket| bucket.state.is_opaque())
    }
}

/// Scratch space, kept between passes and frames.
#[derive(Debug, Default)]
pub(super) struct Batcher {
    found: Found,
    /// For each key, first a count and then where its next instance goes.
    cursors: Vec<u32>,
    /// The opaque ones come first.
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
        frustum.cull(&instances.extents, &mut self.found);
        if !instances.unseen.is_empty() {
            let (unseen, masks) = (&instances.unseen, matches!(pass, Pass::Color { .. }));
            self.found.retain(|slot| {
                unseen.get(slot).is_none_or(|it| !(it.out_of_range || (masks && it.masked)))
            });
        }
        self.sort_by_key(instances, pass, &mut list.order);
        let depth_of = |slot: u32| {
            let [x, y, z] = instances.extents[slot as usize].center;
            depth.x * x + depth.y * y + depth.z * z + depth.w
        };
        let (mut opaque_tallies, mut opaque_slots) = (0, 0);
        self.blended.clear();
        for (place, tally) in (0..).zip(&mut self.tallies) {
            let slots = &mut list.order[tally.range.start as usize..tally.range.end as usize];
            if tally.opaque().is_some() {
                (opaque_tallies, opaque_slots) = (opaque_tallies + 1, tally.range.end);
                if slots.len() <= MOST_SORTED && matches!(pass, Pass::Color { .. }) {
                    slots.sort_unstable_by(|&a, &b| {
                        depth_of(a).total_cmp(&depth_of(b)).then(a.cmp(&b))
                    });
                    tally.nearest = depth_of(slots[0]);
                }
            } else if let Some(bucket) = &tally.bucket {
                let layer = bucket.group.style.layer;
                self.blended.extend(slots.iter().map(|&slot| (layer, depth_of(slot), slot, place)));
            }
        }
        list.order.truncate(opaque_slots as usize);
        list_opaque(&mut self.tallies[..opaque_tallies], list);
        self.list_blended(list);
    }

    /// A counting sort of what was found into `order`, with a tally for each key.
    fn sort_by_key(&mut self, instances: &Instances, pass: Pass<'_>, order: &mut Vec<u32>) {
        let Self { found, cursors, tallies, .. } = self;
        cursors.clear();
        cursors.resize(instances.resources.groups.values.len() * 2, 0);
        let cursors = cursors.as_mut_slice();
        found.iter().for_each(|&[key, _]| cursors[key as usize] += 1);
        tallies.clear();
        for (key, &count) in (0..).zip(&*cursors).filter(|&(_, &count)| count > 0) {
            let bucket = Bucket::new(instances, key, pass);
            tallies.push(Tally { key, bucket, range: 0..count, nearest: 0.0 });
        }
        tallies.sort_unstable_by_key(|tally| (tally.opaque().is_none(), tally.key));
        let mut total = 0;
        for tally in tallies {
            tally.range = total..total + tally.range.end;
            (cursors[tally.key as usize], total) = (total, tally.range.end);
        }
        order.resize(total as usize, 0);
        let order = order.as_mut_slice();
        found.iter().for_each(|&[key, slot]| {
            order[cursors[key as usize] as usize] = slot;
            cursors[key as usize] += 1;
        });
    }

    /// By layer, then far to near. Neighbours of one bucket share a batch.
    fn list_blended(&mut self, list: &mut DrawList) {
        self.blended
            .sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)).then(a.2.cmp(&b.2)));
        let mut open = u32::MAX;
        for &(_, _, slot, place) in &self.blended {
            let Some(Bucket { group, state, two_passes }) = self.tallies[place as usize].bucket
            else {
                continue;
            };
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

/// By layer, then near to far, with alpha-tested batches after the solid ones that hide them.
fn list_opaque(tallies: &mut [Tally], list: &mut DrawList) {
    let rank = |tally: &Tally| tally.bucket.map(|b| (b.group.style.layer, b.state.alpha_test));
    tallies.sort_unstable_by(|a, b| {
        rank(a).cmp(&rank(b)).then(a.nearest.total_cmp(&b.nearest)).then(a.key.cmp(&b.key))
    });
    list.batches.clear();
    list.batches.extend(tallies.iter().filter_map(|tally| {
        let Bucket { group, state, .. } = tally.bucket?;
        Some(Batch {
            mesh: group.mesh,
            material: group.material,
            state,
            range: tally.range.clone(),
        })
    }));
}
