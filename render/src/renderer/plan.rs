//! Turns a scene into a frame for a back end.

use std::ops::Range;

use super::batcher::Batcher;
use super::foresight::{Foresight, Outlook};
use super::frustum::Frustum;
use super::looks::{self, Purpose, Skies};
use super::shadows::{ShadowScene, Shadows};
use super::shot::Shot;
use super::state::Pass;
use super::{RenderStats, lights, views};
use crate::backend::{
    DrawList, Frame, Lighting, LooksData, Portion, Presenting, ProbeData, Table, View,
};
use crate::scene::{Instances, within};
use crate::{Color, Fog, RenderMode, Scene, ScreenLayer, ToneMapping, Topology, Viewport};

/// One frame's passes and changes, and what is remembered of the last.
#[derive(Debug, Default)]
pub(super) struct Plan {
    /// The scene that the back end holds, and the frame of it.
    held: Option<(u32, u64)>,
    /// The most slots that the back end has been told of: meshes, images and materials.
    table_sizes: [usize; 3],
    changed: [Vec<u32>; 3],
    changed_instances: Vec<Range<u32>>,
    poses_changed: bool,
    lighting: Lighting,
    views: Vec<View>,
    shadows: Shadows,
    batcher: Batcher,
    purpose: Purpose,
    looks: LooksData,
    shot: Shot,
    skies: Skies,
    outlook: Outlook,
    /// The frame of the scene that the changes are counted from, or 0.
    seen: u64,
}

impl Plan {
    pub fn prepare(
        &mut self,
        scene: &mut Scene,
        shot: Shot,
        shadow_size: u32,
        purpose: Purpose,
        probes: Vec<ProbeData>,
    ) {
        scene.refresh();
        scene.refresh_unseen(shot.mask);
        let seen = self.held.take().filter(|held| held.0 == scene.id).map(|held| held.1);
        let camera = scene.camera.0.view(&scene.camera.1, shot.logical_size);
        let mut main = self.views.pop().unwrap_or_default();
        ([main.width, main.height], self.shot) = (shot.size, shot);
        views::aim(&mut main, &camera, shot.field);
        let texture_views = views::texture_views(scene, &camera, &main);
        let sizes: Vec<_> = (texture_views.iter())
            .filter_map(|views::TextureView { view, .. }| {
                Some((view.target?, [view.width, view.height]))
            })
            .collect();
        scene.refresh_images(&sizes);
        scene.refresh_shaders();
        let targets: Vec<u32> = sizes.iter().map(|size| size.0).collect();
        let mirrors = texture_views.iter().filter(|view| view.is_mirror).count();

        lights::gather(scene, &mut self.lighting);
        (self.purpose, self.looks.probes, self.seen) = (purpose, probes, seen.unwrap_or(0));
        looks::resolve(scene, &self.lighting, purpose, &mut self.skies, &mut self.looks);
        self.looks.fade.take_if(|_| shot.is_bare);
        if shot.is_see_through() {
            looks::keep_coverage(&mut self.looks);
        }
        let mut lights = self.lighting.directional.iter().chain(&self.lighting.local);
        self.outlook = Outlook {
            mode: scene.environment.mode,
            mirrors: mirrors > 0,
            shadows: scene.environment.shadows
                && lights.any(|it| it.shadows == lights::WANTS_SHADOWS),
            fading: self.looks.soft_shadows,
        };
        self.views.clear();
        // Views are planned in reverse, so that one whose picture nobody sees is left out.
        self.add_view(scene, main, &[]);
        for views::TextureView { view, is_mirror } in texture_views {
            let mut effects = scene.shaders.effects.iter().flat_map(|effect| &effect.held);
            if self.views.iter().any(|reader| reads(&scene.instances, reader, view.target))
                || effects.any(|map| Some(map.image) == view.target)
            {
                self.add_view(scene, view, if is_mirror { &targets[..mirrors] } else { &targets });
            }
        }
        self.views.reverse();
        if shot.is_see_through() {
            for batch in self.views.iter_mut().flat_map(|view| &mut view.draws.batches) {
                (batch.state.transmits, batch.state.scales_thickness) = (false, false);
            }
        }

        let instances = &scene.instances;
        let resized = std::mem::replace(&mut self.lighting.shadow_size, shadow_size) != shadow_size;
        let shadow_scene = ShadowScene {
            instances,
            camera: &camera,
            views: &self.views,
            targets: &targets,
            enabled: scene.environment.shadows,
            fading: self.looks.soft_shadows,
            consecutive: seen >= Some(instances.frame - 1) && !resized,
        };
        self.shadows.plan(shadow_scene, &mut self.lighting, &mut self.batcher);
        if self.lighting.shadow_maps.is_empty() {
            let batches = self.views.iter_mut().flat_map(|view| &mut view.draws.batches);
            batches.for_each(|batch| batch.state.receive_shadow = false);
        }
        self.list_changes(scene, seen);
    }

    /// Notes that the back end has taken in the frame.
    pub fn delivered(&mut self, scene: &Scene) {
        let resources = &scene.instances.resources;
        self.held = Some((scene.id, scene.instances.frame));
        self.table_sizes = [
            resources.meshes.values.len(),
            resources.images.values.len(),
            resources.materials.values.len(),
        ];
    }

    fn add_view(&mut self, scene: &Scene, mut view: View, unfilled: &[u32]) {
        if view.viewport.is_empty() {
            view.draws = DrawList::default();
        } else {
            let to_clip = view.projection * view.view;
            let mirrored = view.projection.fixed_view::<2, 2>(0, 0).determinant() < 0.0;
            let pass = Pass::Color { mode: scene.environment.mode, mirrored, unfilled };
            let depth = -view.view.row(2).transpose();
            self.batcher.batch(
                &scene.instances,
                &Frustum::new(&to_clip),
                depth,
                pass,
                &mut view.draws,
            );
        }
        lights::bin(&self.lighting.local, &mut view);
        self.views.push(view);
    }

    /// Lists what changed after frame `seen` of the scene, or everything.
    fn list_changes(&mut self, scene: &Scene, seen: Option<u64>) {
        let Instances { resources, extents, .. } = &scene.instances;
        self.changed.iter_mut().for_each(Vec::clear);
        self.changed_instances.clear();
        self.poses_changed = seen.is_none_or(|seen| scene.poses_stamp > seen);
        let sizes = [
            resources.meshes.values.len(),
            resources.images.values.len(),
            resources.materials.values.len(),
        ];
        self.table_sizes.iter_mut().zip(sizes).for_each(|(told, size)| *told = size.max(*told));
        let Some(seen) = seen else {
            self.changed
                .iter_mut()
                .zip(self.table_sizes)
                .for_each(|(list, size)| list.extend(0..size as u32));
            return self
                .changed_instances
                .extend((!extents.is_empty()).then_some(0..extents.len() as u32));
        };
        self.changed[0].extend(resources.meshes.changed_after(seen));
        self.changed[1].extend(resources.images.changed_after(seen));
        self.changed[2].extend(resources.materials.changed_after(seen));
        scene.instances.list_changed(seen, &mut self.changed_instances);
    }

    pub fn frame<'a>(
        &'a self,
        scene: &'a Scene,
        viewport: &Viewport,
        samples: u32,
        overlay: Option<&'a ScreenLayer>,
        presenting: Presenting,
    ) -> Frame<'a> {
        let (environment, resources) = (&scene.environment, &scene.instances.resources);
        let shaded = environment.mode == RenderMode::Shaded;
        let exposed = shaded && self.purpose == Purpose::Picture;
        Frame {
            width: viewport.width(),
            height: viewport.height(),
            samples,
            meshes: Table { slots: &resources.meshes.values, changed: &self.changed[0] },
            images: Table { slots: &resources.images.values, changed: &self.changed[1] },
            materials: Table { slots: &resources.materials.values, changed: &self.changed[2] },
            instances: &scene.instances.data,
            changed_instances: &self.changed_instances,
            poses: &scene.poses,
            poses_changed: self.poses_changed,
            lighting: &self.lighting,
            portion: self.shot.portion,
            background: if self.shot.is_see_through() {
                Color::TRANSPARENT
            } else {
                environment.background
            },
            fog: environment.fog.and_then(Fog::checked).filter(|_| shaded),
            tone_mapping: match environment.tone_mapping {
                _ if !exposed => ToneMapping::None,
                ToneMapping::None => scene.looks.tone_mapping,
                mapping => mapping,
            },
            exposure: if exposed { within(environment.exposure, 0.0, 1e6, 1.0) } else { 1.0 },
            mode: environment.mode,
            views: &self.views,
            lines: if matches!(self.shot.portion, Portion::Next { .. }) {
                &[]
            } else {
                &scene.lines
            },
            overlay,
            presenting,
            looks: &self.looks,
            time: scene.shader_time(),
            effects: if exposed && !self.shot.is_bare { scene.effects() } else { &[] },
            foresight: Foresight {
                outlook: self.outlook,
                instances: &scene.instances,
                seen: self.seen,
            },
        }
    }
}

fn reads(instances: &Instances, view: &View, image: Option<u32>) -> bool {
    let mut materials = view
        .draws
        .batches
        .iter()
        .filter_map(|batch| instances.resources.materials.get(batch.material));
    materials.any(|material| material.all_maps().any(|map| Some(map.image) == image))
}

/// Counts the work in a frame.
pub(super) fn count(frame: &Frame<'_>) -> RenderStats {
    let mut stats = RenderStats::default();
    for batch in frame.views.iter().flat_map(|view| &view.draws.batches) {
        let faces =
            frame.meshes.get(batch.mesh).filter(|_| batch.state.topology == Topology::Triangles);
        stats.draw_calls += 1;
        stats.instances += batch.range.len();
        stats.triangles += batch.range.len() * faces.map_or(0, |mesh| mesh.triangle_count());
    }
    let updates = frame.lighting.shadow_maps.iter().filter_map(|map| map.update.as_ref());
    stats.shadow_draw_calls = updates.map(|update| update.draws.batches.len()).sum();
    stats.uploaded_instances = frame.changed_instances.iter().map(Range::len).sum();
    stats.meshes = frame.meshes.iter().count();
    stats.textures = frame.images.iter().count();
    let Lighting { ambient, sky, ground, directional, local, .. } = frame.lighting;
    stats.lights = directional.len()
        + local.len()
        + usize::from(ambient.max() > 0.0)
        + usize::from((sky + ground).max() > 0.0)
        + usize::from(frame.looks.sky.is_some());
    stats
}
