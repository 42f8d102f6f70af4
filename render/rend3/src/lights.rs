//! Directional and ambient light.

use std::f32::consts::FRAC_1_PI;

use glam::Vec3;
use playhouse_render::backend::Frame;
use rend3::Renderer;
use rend3::types::{DirectionalLight, DirectionalLightChange, DirectionalLightHandle};

/// Every rend3 light casts shadows within a cube around the camera. One this small holds nothing.
const NO_SHADOWS: f32 = 1e-4;

/// rend3 gives every light a shadow map of 16 MiB, whether it casts shadows or not.
const MOST: usize = 16;

pub(crate) struct Lights {
    pub shadow_distance: f32,
    held: Vec<(DirectionalLightHandle, Sun)>,
}

#[derive(Clone, Copy, PartialEq)]
struct Sun {
    color: Vec3,
    direction: Vec3,
    distance: f32,
}

impl Default for Lights {
    fn default() -> Self {
        Self { shadow_distance: 30.0, held: Vec::new() }
    }
}

impl Lights {
    pub fn update(&mut self, renderer: &Renderer, frame: &Frame<'_>) -> Result<(), String> {
        let lights = &frame.lighting.directional;
        if lights.len() > MOST {
            return Err(format!(
                "the scene has {} directional lights and at most {MOST} can be drawn; \
                 hide or remove some",
                lights.len()
            ));
        }
        self.held.truncate(lights.len());
        for (index, light) in lights.iter().enumerate() {
            let sun @ Sun { color, direction, distance } = Sun {
                color: Vec3::from_slice(light.color.as_slice()) * frame.exposure,
                direction: off_vertical(Vec3::from_slice(light.direction.as_slice())),
                distance: if light.shadows.is_empty() {
                    NO_SHADOWS
                } else {
                    2.0 * self.shadow_distance
                },
            };
            match self.held.get_mut(index) {
                Some((_, held)) if *held == sun => {}
                Some((handle, held)) => {
                    let change = DirectionalLightChange {
                        color: Some(color),
                        intensity: None,
                        direction: Some(direction),
                        distance: Some(distance),
                    };
                    renderer.update_directional_light(handle, change);
                    *held = sun;
                }
                None => {
                    let light = DirectionalLight { color, intensity: 1.0, direction, distance };
                    self.held.push((renderer.add_directional_light(light), sun));
                }
            }
        }
        Ok(())
    }
}

/// Whether any light of the renderer, ours or the application's, needs its shadow map.
pub(crate) fn any_casts_shadows(renderer: &Renderer) -> bool {
    let data = renderer.data_core.lock();
    data.directional_light_manager.values().any(|light| light.inner.distance > NO_SHADOWS)
}

/// What a white surface shows in ambient light alone. A hemisphere light counts as its mean.
pub(crate) fn ambient(frame: &Frame<'_>) -> Vec3 {
    let lighting = frame.lighting;
    let sum = lighting.ambient + (lighting.sky + lighting.ground) * 0.5;
    Vec3::from_slice(sum.as_slice()) * (FRAC_1_PI * frame.exposure)
}

/// rend3 aims a shadow map with +Y as up, which gives NaN for a light that points straight down.
fn off_vertical(direction: Vec3) -> Vec3 {
    if direction.x.abs().max(direction.z.abs()) < 1e-3 {
        Vec3::new(direction.x, direction.y, 1e-3).normalize()
    } else {
        direction
    }
}
