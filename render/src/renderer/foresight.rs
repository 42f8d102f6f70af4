//! The kinds of draw that a scene can come to need, so that their pipelines are compiled when
//! things are added to it, and not when the camera first turns to them.

use super::state::{Bucket, Pass};
use crate::RenderMode;
use crate::backend::{Batch, Cull};
use crate::scene::{Extent, Instances};

/// When more groups than this are new, every instance is looked at to find the mirrored ones.
const FEW_GROUPS: usize = 8;

/// What decides how a scene's meshes are drawn, besides the meshes themselves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Outlook {
    pub(super) mode: RenderMode,
    pub(super) mirrors: bool,
    /// Whether there will be shadow maps once something that receives them is in view.
    pub(super) shadows: bool,
    pub(super) fading: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Foresight<'a> {
    pub outlook: Outlook,
    pub(super) instances: &'a Instances,
    /// The last frame of the scene that the back end drew, or 0.
    pub(super) seen: u64,
}

impl Foresight<'_> {
    /// A batch of no instances for each way in which what is new since the last frame, or else
    /// everything, may be drawn, whether or not it is in view or visible.
    pub fn batches(&self, everything: bool) -> Vec<Batch> {
        let (instances, Outlook { mode, mirrors, shadows, fading }) =
            (self.instances, self.outlook);
        let groups = &instances.resources.groups;
        let new = groups.changed_after(if everything { 0 } else { self.seen });
        let mut keys: Vec<_> = new.map(|slot| slot * 2).collect();
        if everything || keys.len() > FEW_GROUPS {
            let all = instances.extents.iter().map(|extent| extent.key);
            keys.extend(all.filter(|&key| key != Extent::HIDDEN && key % 2 == 1));
            keys.sort_unstable();
            keys.dedup();
        }
        let passes = [
            Some(Pass::Color { mode, mirrored: false, unfilled: &[] }),
            mirrors.then_some(Pass::Color { mode, mirrored: true, unfilled: &[] }),
            shadows.then_some(Pass::Shadow { unfilled: &[], fading }),
        ];
        let mut batches = Vec::new();
        for pass in passes.into_iter().flatten() {
            for bucket in keys.iter().filter_map(|&key| Bucket::new(instances, key, pass)) {
                let Bucket { group, mut state, two_passes } = bucket;
                state.receive_shadow &= shadows;
                let culls = if two_passes { [Cull::Front, Cull::Back] } else { [state.cull; 2] };
                for cull in culls.into_iter().take(1 + usize::from(two_passes)) {
                    state.cull = cull;
                    let (mesh, material) = (group.mesh, group.material);
                    batches.push(Batch { mesh, material, state, range: 0..0 });
                }
            }
        }
        batches
    }
}
