//! Gives lights their shadow maps, and finds what must be drawn into them again.

use playhouse_math::__sort::CompactSort;
use playhouse_math::{Aabb, Mat3, Mat4, Vec3, Vec4};

use super::batcher::Batcher;
use super::frustum::Frustum;
use super::lights::{WANTS_SHADOWS, reach};
use super::shadow_damage::{damaged, pick_patch_draws};
use super::shadow_fit::{self, Coverage, Fit};
use super::state::Pass;
use crate::CameraView;
use crate::backend::{InstanceData, Lighting, Patches, ShadowUpdate, View};
use crate::scene::{Extent, Instances};
use crate::warnings::warn;

/// Lights beyond this many maps cast no shadow. Directional lights come first, then the spot and
/// point lights nearest the camera. A point light takes six, so with those there is room for more.
const MOST_MAPS: usize = 32;
pub(crate) const MOST_MAPS_WITH_POINTS: usize = 56;

/// How far a lookup is moved off the surface and towards the light, in texels.
const NORMAL_OFFSET: f32 = 1.5;
const LIGHT_OFFSET: f32 = 1.0;
/// What multiplies both for the wider filter of shadows that fade.
const SOFT_OFFSETS: f32 = 1.8;

/// What the back end's shadow maps hold.
#[derive(Debug, Default)]
pub(super) struct Shadows {
    /// The matrix that each map was drawn with; `None` if the map is out of date.
    drawn: Vec<Option<Mat4>>,
    /// The rotation that billboards were drawn with.
    billboard: Mat3,
    fits: Vec<Fit>,
    /// Whether any view can see the light of each fit.
    seen: Vec<bool>,
    /// Whether casters were drawn as faint as they are.
    fading: bool,
    warned: bool,
}

/// What shadows are fitted to.
#[derive(Clone, Copy)]
pub(super) struct ShadowScene<'a> {
    pub instances: &'a Instances,
    pub camera: &'a CameraView,
    /// The main view comes last.
    pub views: &'a [View],
    /// The image slots of the targets.
    pub targets: &'a [u32],
    pub enabled: bool,
    /// Whether shadows fade with their casters.
    pub fading: bool,
    /// Whether the last frame that the back end drew is the scene's previous one.
    pub consecutive: bool,
}

impl Shadows {
    pub fn plan(&mut self, scene: ShadowScene<'_>, lighting: &mut Lighting, batcher: &mut Batcher) {
        self.fit(scene, lighting);
        let (instances, size) = (scene.instances, lighting.shadow_size);
        let billboard = scene.views.last().map_or(self.billboard, |view| view.billboard);
        let turned = std::mem::replace(&mut self.billboard, billboard) != billboard;
        let refaded = std::mem::replace(&mut self.fading, scene.fading) != scene.fading;
        if refaded || self.drawn.len() != self.fits.len() {
            self.drawn = vec![None; self.fits.len()];
        }
        let damage = instances
            .shadow_damage()
            .filter(|_| scene.consecutive && !casters_look_different(instances, turned));
        lighting.shadow_maps.resize_with(self.fits.len(), Default::default);
        let maps = lighting.shadow_maps.iter_mut().zip(&mut self.drawn);
        for ((map, drawn), (fit, &seen)) in maps.zip(self.fits.iter().zip(&self.seen)) {
            let matrix = fit.view_projection;
            let texel = if scene.fading { fit.texel * SOFT_OFFSETS } else { fit.texel };
            (map.view_projection, map.normal_offset, map.light_offset) =
                (matrix, texel * NORMAL_OFFSET, texel * LIGHT_OFFSET);
            let patches = match damage {
                Some(damage) if *drawn == Some(matrix) => damaged(&matrix, damage, size),
                _ => Patches::all(size),
            };
            let region = patches.region();
            *drawn = (seen || region.is_empty()).then_some(matrix);
            if region.is_empty() || !seen {
                map.update = None;
                continue;
            }
            let update = map.update.get_or_insert_with(ShadowUpdate::default);
            (update.region, update.patches) = (region, patches);
            // Two texels to spare, for lines and points and for rounding.
            let clip = |texel: u32, spare: f32| 2.0 * (texel as f32 + spare) / size as f32 - 1.0;
            let min = [clip(region.x, -2.0), -clip(region.y + region.height, 2.0)];
            let max = [clip(region.x + region.width, 2.0), -clip(region.y, -2.0)];
            let pass = Pass::Shadow { unfilled: scene.targets, fading: scene.fading };
            batcher.batch(
                instances,
                &Frustum::window(&matrix, min, max),
                Vec4::zeros(),
                pass,
                &mut update.draws,
            );
            pick_patch_draws(update, &matrix, &instances.extents, size);
        }
    }

    /// Fills `fits`, and points each light at its own.
    fn fit(&mut self, scene: ShadowScene<'_>, lighting: &mut Lighting) {
        let Lighting { directional, local, shadow_size, .. } = lighting;
        self.fits.clear();
        self.seen.clear();
        let receives =
            |view: &View| view.draws.batches.iter().any(|batch| batch.state.receive_shadow);
        let enabled = scene.enabled && scene.views.iter().any(receives);
        let mut crowded = false;
        for light in directional.iter_mut().filter(|light| light.shadows == WANTS_SHADOWS) {
            let first = self.fits.len();
            let space = shadow_fit::light_space(light.direction);
            if let Some(casters) = enabled.then(|| caster_bounds(scene.instances, &space)).flatten()
            {
                let everywhere = scene.views.len() > 1;
                let coverage =
                    Coverage { camera: scene.camera, depths: receiver_depths(scene), everywhere };
                shadow_fit::directional(&space, &casters, coverage, *shadow_size, &mut self.fits);
            }
            if self.fits.len() > MOST_MAPS {
                self.fits.truncate(first);
                crowded = true;
            }
            light.shadows = first as u32..self.fits.len() as u32;
        }
        self.seen.resize(self.fits.len(), true);

        let mut lamps: Vec<_> =
            (0..local.len()).filter(|&at| local[at].shadows == WANTS_SHADOWS).collect();
        lamps.iter().for_each(|&at| local[at].shadows = 0..0);
        let maps = |at: usize| if local[at].cone.is_some() { 1 } else { 6 };
        let most =
            if lamps.iter().any(|&at| maps(at) > 1) { MOST_MAPS_WITH_POINTS } else { MOST_MAPS };
        let mut room = if enabled { most - self.fits.len() } else { 0 };
        if lamps.iter().map(|&at| maps(at)).sum::<usize>() > room {
            let distance =
                |&at: &usize| (local[at].position - scene.camera.position).norm_squared();
            lamps.compact_sort_by(|a, b| distance(a).total_cmp(&distance(b)));
            lamps.retain(|&at| room.checked_sub(maps(at)).map(|left| room = left).is_some());
            lamps.sort_unstable();
            crowded |= enabled;
        }
        for at in lamps {
            let (light, first) = (&mut local[at], self.fits.len() as u32);
            let (center, radius) = reach(light);
            let sees = |view: &View| {
                Frustum::new(&(view.projection * view.view)).touches_ball(center, radius)
            };
            match light.cone {
                Some(_) => self.fits.push(shadow_fit::spot(light, *shadow_size)),
                None => self.fits.extend(shadow_fit::point(light, *shadow_size)),
            }
            self.seen.resize(self.fits.len(), scene.views.iter().any(sees));
            light.shadows = first..self.fits.len() as u32;
        }
        if crowded && !std::mem::replace(&mut self.warned, true) {
            warn(format_args!(
                "the lights need more than {most} shadow maps; the farthest cast no shadow"
            ));
        }
    }
}

/// Whether casters changed in a way that leaves no damage: billboards turned, or a mask repainted.
fn casters_look_different(instances: &Instances, turned: bool) -> bool {
    let resources = &instances.resources;
    let repainted: Vec<_> = (resources.materials.changed_after(instances.frame - 1))
        .filter(|&slot| {
            resources.materials.get(slot).is_some_and(|material| material.alpha_cutoff > 0.0)
        })
        .collect();
    let mut casters = resources
        .groups
        .values
        .iter()
        .flatten()
        .filter(|group| group.style.flags & InstanceData::CAST_SHADOW != 0);
    casters.any(|group| {
        (turned && group.style.flags & InstanceData::BILLBOARD != 0)
            || repainted.contains(&group.material)
    })
}

/// The box of every caster, in a space that is only rotated.
fn caster_bounds(instances: &Instances, space: &Mat4) -> Option<Aabb> {
    let rotation = space.fixed_view::<3, 3>(0, 0).into_owned();
    let spread = rotation.abs();
    let casts = |extent: &&Extent| {
        let group = instances.resources.groups.get(extent.key / 2);
        group.is_some_and(|group| group.style.flags & InstanceData::CAST_SHADOW != 0)
    };
    let boxes = instances.extents.iter().filter(casts).map(|extent| {
        let (center, half) =
            (rotation * Vec3::from(extent.center), spread * Vec3::from(extent.half));
        Aabb { min: center - half, max: center + half }
    });
    boxes.reduce(|all, one| all.union(&one))
}

/// The least and greatest view depth of the receivers in the main view.
fn receiver_depths(scene: ShadowScene<'_>) -> Option<(f32, f32)> {
    let view = scene.views.last()?;
    let plane = -view.view.row(2).transpose();
    let receivers = view.draws.batches.iter().filter(|batch| batch.state.receive_shadow);
    let spans = receivers.flat_map(|batch| view.draws.instances(batch)).map(|&slot| {
        let extent = &scene.instances.extents[slot as usize];
        let depth = plane.xyz().dot(&Vec3::from(extent.center)) + plane.w;
        let half = plane.xyz().abs().dot(&Vec3::from(extent.half));
        (depth - half, depth + half)
    });
    let (nearest, farthest) = spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    let CameraView { near, far, .. } = *scene.camera;
    Some((nearest.max(near).min(far), farthest.max(near).min(far)))
}
