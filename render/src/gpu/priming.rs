//! The depth pre-pass, which draws what is large and simple first, so that nothing behind it is lit.

use playhouse_math::Vec3;

use super::device::Gpu;
use crate::backend::{Batch, DrawState, Frame, MaterialData, View};

/// How many of the nearest instances of a batch are looked at.
const NEAREST: usize = 64;

/// What covers less of the view than this hides too little to be drawn twice.
const LEAST_SHARE: f32 = 0.005;

/// Nor is what has fewer pixels than this to a triangle.
const LEAST_PIXELS: f32 = 64.0;

/// What a device does about hidden fragments.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Hidden {
    /// It skips those that fail the depth test.
    Skipped,
    /// A software driver does that only without multisampling.
    SkippedUnlessMultisampled,
    /// Apple's find them all by themselves.
    Removed,
}

impl Hidden {
    pub fn on(gpu: &Gpu) -> Self {
        let info = gpu.adapter.get_info();
        match (info.device_type, info.backend) {
            (wgpu::DeviceType::Cpu, _) => Self::SkippedUnlessMultisampled,
            (_, wgpu::Backend::Metal) if info.name.starts_with("Apple") => Self::Removed,
            _ => Self::Skipped,
        }
    }

    /// Whether depth that is drawn first saves any work.
    pub fn gains_by_priming(self, samples: u32) -> bool {
        self == Self::Skipped || (self == Self::SkippedUnlessMultisampled && samples == 1)
    }
}

/// How a draw's depth is drawn first, if it is simple enough.
pub(super) fn state(state: &DrawState, material: &MaterialData) -> Option<DrawState> {
    let simple = !(state.alpha_test || state.posed || state.billboard || material.shader.is_some());
    state.occluding().filter(|_| simple)
}

/// The instances of a view that are worth drawing first. There are none unless lighting is dear.
pub(super) fn batches(frame: &Frame<'_>, view: &View) -> Vec<Batch> {
    let (lighting, mut batches) = (frame.lighting, Vec::<Batch>::new());
    if lighting.local.is_empty()
        && lighting.shadow_maps.is_empty()
        && !frame.looks.has_surroundings()
    {
        return batches;
    }
    let depth = (view.projection * view.view).row(3).transpose();
    let per_square_metre = (view.projection[(0, 0)] * view.projection[(1, 1)]).abs() / 4.0;
    let pixels = view.viewport.width as f32 * view.viewport.height as f32;
    for batch in &view.draws.batches {
        let (Some(mesh), Some(state)) = (
            frame.meshes.get(batch.mesh),
            frame.materials.get(batch.material).and_then(|material| state(&batch.state, material)),
        ) else {
            continue;
        };
        let least = LEAST_SHARE.max(mesh.triangle_count() as f32 * LEAST_PIXELS / pixels);
        for (at, &slot) in (batch.range.start..).zip(view.draws.instances(batch)).take(NEAREST) {
            let (matrix, bounds) =
                (frame.instances[slot as usize].world_matrix(&view.billboard), mesh.bounds());
            let sides = Vec3::from_fn(|axis, _| matrix.column(axis).norm() * bounds.size()[axis]);
            let largest_face = (sides.x * sides.y).max(sides.y * sides.z).max(sides.z * sides.x);
            let w = depth.dot(&(matrix * bounds.center().push(1.0)));
            if largest_face * per_square_metre < least * w * w {
                continue;
            }
            match batches.last_mut() {
                Some(last) if last.range.end == at && at > batch.range.start => last.range.end += 1,
                _ => batches.push(Batch { state, range: at..at + 1, ..batch.clone() }),
            }
        }
    }
    batches
}
