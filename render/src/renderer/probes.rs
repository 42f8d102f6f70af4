//! Captures what each probe sees.
//!
//! The cpu back end does it whichever one draws the picture, so that both are given the same light
//! and nothing is read back from a device.

use std::sync::Arc;

use playhouse_math::__sort::CompactSort;
use playhouse_math::{Mat3, Mat4, Transform, Vec3, vec3};

use super::lights;
use super::looks::{Purpose, sun};
use super::plan::Plan;
use super::shot::Shot;
use crate::backend::{Lighting, Presenting, ProbeData};
use crate::cpu::CpuBackend;
use crate::looks::{Prefiltered, Probe, Sky};
use crate::scene::{Content, within};
use crate::warnings::warn;
use crate::{Camera, RenderMode, Scene, Viewport};

const MOST_PROBES: usize = 32;
/// The side of each of the six views, and of their shadow maps.
const FACE: u32 = 64;
const SHADOW_SIZE: u32 = 256;
/// The first capture sees the room with no light from its surroundings, and the next by the first.
const BOUNCES: usize = 2;

#[derive(Debug, Default)]
pub(super) struct Probes {
    /// Smallest first.
    held: Vec<Captured>,
    studio: Option<Box<(Plan, CpuBackend)>>,
    warned: bool,
}

#[derive(Debug)]
struct Captured {
    data: ProbeData,
    /// The scene's id, and the probe's count of captures.
    asked: (u32, u32),
    /// `None` until it has been captured.
    lit_by: Option<Conditions>,
}

/// Enough of the light on a probe to tell when it has changed much.
#[derive(Debug)]
struct Conditions {
    sky: Option<Sky>,
    sun: Vec3,
    /// The sum of the lights that are everywhere, and of those inside the box.
    amounts: [Vec3; 2],
}

impl Conditions {
    fn new(scene: &Scene, lighting: &Lighting, probe: &ProbeData) -> Self {
        let suns = lighting.directional.iter().map(|light| light.color).sum::<Vec3>();
        let inside = lighting.local.iter().filter(|light| {
            ((probe.to_box * (light.position - probe.center)).abs() - probe.half).max()
                <= probe.fade
        });
        Self {
            sky: scene.looks.sky.clone(),
            sun: sun(lighting).map_or(Vec3::zeros(), |sun| sun.direction),
            amounts: [
                suns + lighting.ambient + lighting.sky + lighting.ground,
                inside.map(|light| light.color).sum(),
            ],
        }
    }

    fn is_like(&self, other: &Self) -> bool {
        let near = |a: Vec3, b: Vec3| (a - b).amax() <= a.max().max(b.max()) / 4.0;
        let same_sky = match (&self.sky, &other.sky) {
            (Some(a), Some(b)) => {
                a.source == b.source
                    && (a.rotation - b.rotation).abs() < 0.2
                    && near(Vec3::repeat(a.intensity), Vec3::repeat(b.intensity))
            }
            (a, b) => a.is_none() && b.is_none(),
        };
        same_sky
            && (self.sun - other.sun).norm() < 0.2
            && near(self.amounts[0], other.amounts[0])
            && near(self.amounts[1], other.amounts[1])
    }
}

impl Probes {
    /// The scene's probes, after capturing those that are new or out of date.
    pub fn update(&mut self, scene: &mut Scene) -> Vec<ProbeData> {
        if scene.environment.mode != RenderMode::Shaded {
            return Vec::new();
        }
        let wanted = self.wanted(scene);
        let mut old = std::mem::take(&mut self.held);
        if wanted.is_empty() {
            self.studio = None;
            return Vec::new();
        }
        let (mut lighting, mut stale) = (Lighting::default(), Vec::new());
        lights::gather(scene, &mut lighting);
        for (probe, mut data) in wanted {
            let asked = (scene.id, probe.captures());
            let now = Conditions::new(scene, &lighting, &data);
            let kept = old.iter_mut().find(|Captured { data: had, asked: was, lit_by }| {
                (had.center, had.half, had.to_box, *was)
                    == (data.center, data.half, data.to_box, asked)
                    && lit_by.as_ref().is_some_and(|then| probe.fixed || then.is_like(&now))
            });
            let lit_by = match kept {
                Some(kept) => {
                    data.light = Arc::clone(&kept.data.light);
                    kept.lit_by.take()
                }
                None => {
                    stale.push(self.held.len());
                    Some(now)
                }
            };
            self.held.push(Captured { data, asked, lit_by });
        }
        for _ in 0..BOUNCES {
            for &at in &stale {
                self.held[at].data.light = Arc::new(self.capture(scene, self.held[at].data.center));
            }
        }
        self.data()
    }

    fn data(&self) -> Vec<ProbeData> {
        self.held.iter().map(|captured| captured.data.clone()).collect()
    }

    /// The probes that have a box, smallest first, and dark as yet.
    fn wanted(&mut self, scene: &Scene) -> Vec<(Probe, ProbeData)> {
        let probes = scene.fixtures().filter_map(|(content, matrix)| match content {
            Content::Probe(probe) => Some((probe.clone(), place(probe, &matrix)?)),
            _ => None,
        });
        let mut probes: Vec<_> = probes.collect();
        // One order however the scene was built.
        probes.compact_sort_by_key(|(_, ProbeData { half, center, .. })| {
            [half.product(), center.x, center.y, center.z].map(f32::to_bits)
        });
        if probes.len() > MOST_PROBES && !std::mem::replace(&mut self.warned, true) {
            warn(format_args!(
                "the scene has more than {MOST_PROBES} probes; the largest are left out"
            ));
        }
        probes.truncate(MOST_PROBES);
        probes
    }

    fn capture(&mut self, scene: &mut Scene, center: Vec3) -> Prefiltered {
        let probes = self.data();
        let (plan, backend) = &mut **self.studio.get_or_insert_default();
        let (viewport, camera) = (Viewport::unscaled(FACE, FACE), scene.camera);
        let faces = [0, 1, 2, 3, 4, 5].map(|face| {
            let forward = Vec3::ith(face / 2, if face % 2 == 0 { 1.0 } else { -1.0 });
            let pose = Transform { position: center, ..Transform::IDENTITY.looking_at(forward) };
            scene.camera = (Camera::perspective(90.0).near(0.02), pose);
            plan.prepare(
                scene,
                Shot::whole(&viewport),
                SHADOW_SIZE,
                Purpose::Probe,
                probes.clone(),
            );
            let frame = plan.frame(scene, &viewport, 1, None, Presenting::Off);
            let light = backend.draw_light(&frame).to_vec();
            plan.delivered(scene);
            (pose.rotation.inverse().to_rotation_matrix().into_inner(), light)
        });
        scene.camera = camera;
        Prefiltered::new(Prefiltered::COARSE, Prefiltered::COARSE, &|direction| {
            let axis = direction.iamax();
            let (to_view, light) = &faces[2 * axis + usize::from(direction[axis] < 0.0)];
            let seen = to_view * direction;
            let pixel = |at: f32| (((1.0 - at / seen.z) * FACE as f32 / 2.0) as u32).min(FACE - 1);
            let [r, g, b, _] = light[(pixel(-seen.y) * FACE + pixel(seen.x)) as usize];
            vec3(r, g, b)
        })
    }
}

/// `None` for a probe that has no place or no volume.
fn place(probe: &Probe, matrix: &Mat4) -> Option<ProbeData> {
    let axes: Mat3 = matrix.fixed_view::<3, 3>(0, 0).into();
    let scale = Vec3::from_fn(|axis, _| axes.column(axis).norm());
    let (half, center) = (probe.size.abs().component_mul(&scale) / 2.0, matrix.column(3).xyz());
    let sound = half.iter().all(|half| (1e-6..1e9).contains(half))
        && center.iter().all(|at| at.abs() < 1e18);
    sound.then(|| ProbeData {
        light: Prefiltered::dark(),
        center,
        to_box: Mat3::from_fn(|row, column| axes[(column, row)] / scale[row]),
        half,
        fade: within(probe.fade, 1e-3, 1e6, 1e-3),
        intensity: within(probe.intensity, 0.0, 1e6, 1.0),
    })
}
