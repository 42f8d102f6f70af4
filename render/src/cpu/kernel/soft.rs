//! Fades soft draws out near what is opaque.

use super::F;
use super::lanes::{V3, f};
use super::visibility::farthest;
use crate::backend::View;
use crate::cpu::LANES;
use crate::cpu::pass::Pass;
use crate::cpu::scratch::{NearestSpans, Queue, TILE_PIXELS};

/// Whether a pass has a soft draw.
#[inline(always)]
pub(super) fn is_in(pass: &Pass<'_>) -> bool {
    let states = pass.draws.iter().rev().map(|draw| &draw.state);
    states.take_while(|state| !state.is_opaque()).any(|state| state.soft)
}

/// Fills `solid`, which may be empty, with the depth of each pixel's farthest sample.
#[inline(always)]
pub(super) fn keep_depth<const S: usize>(spans: &NearestSpans, solid: &mut [f32]) {
    for at in (0..solid.len()).step_by(LANES) {
        farthest::<S>(spans, at).0.store(solid, at);
    }
}

/// Works out how much is left of the first `count` fragments of the queue.
#[inline(always)]
pub(super) fn soften(
    (pass, view): (&Pass<'_>, &View),
    softness: f32,
    solid: &[f32],
    queue: &mut Queue,
    count: usize,
) {
    let [perspective, parallel] = view.depth_scales();
    for at in (0..count).step_by(LANES) {
        let mut behind = [0.0; LANES];
        for (depth, &code) in behind.iter_mut().zip(&queue.codes[at..]) {
            *depth = solid[code as usize % TILE_PIXELS];
        }
        let (behind, position) = (F::load(&behind, 0), V3::load(&queue.position, at));
        let w = position.row(&pass.to_clip, 3);
        let nearness = f(1.0) / w;
        let step = behind - position.row(&pass.to_clip, 2) * nearness;
        let gap = f(1.0) / (nearness + step * f(perspective)).max(f(1e-9)) - w - step * f(parallel);
        let left = (gap.abs() / f(softness)).saturate();
        behind.le(f(0.0)).select(f(1.0), left).store(&mut queue.softened, at);
    }
}
