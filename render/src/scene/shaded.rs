//! Users' shaders in a scene: screen effects, new code, and shadows that move by themselves.

use std::sync::Arc;

use playhouse_math::Vec3;

use super::Scene;
use super::resources::within;
use crate::shader::{Bound, ShaderKey};
use crate::{RenderError, RenderMode, Shader};

/// What a scene keeps for its shaders, besides its materials.
#[derive(Debug, Default)]
pub(crate) struct Shaders {
    pub effects: Vec<Bound>,
    /// The time and the camera's position in the last frame.
    moment: (f32, Vec3),
}

impl Scene {
    /// Sets the shaders whose `effect` functions run, in this order, over the picture of the world.
    /// This is cheap when nothing differs.
    pub fn set_effects<'a>(&mut self, effects: impl IntoIterator<Item = &'a Shader>) {
        let mut old = std::mem::take(&mut self.shaders.effects).into_iter();
        let (resources, frame) = (&mut self.instances.resources, self.instances.frame);
        for shader in effects {
            let bound = match old.next() {
                Some(old) if ShaderKey(old.shader.clone()) == ShaderKey(shader.clone()) => old,
                other => {
                    self.warned.report(shader.check_effect());
                    other.inspect(|old| resources.release_maps(old));
                    resources.bind(shader, frame)
                }
            };
            self.shaders.effects.push(bound);
        }
        old.for_each(|old| resources.release_maps(&old));
    }

    /// The effects that run in its render mode.
    pub(crate) fn effects(&self) -> &[Bound] {
        if self.environment.mode == RenderMode::Shaded { &self.shaders.effects } else { &[] }
    }

    /// The time that shaders are given.
    pub(crate) fn shader_time(&self) -> f32 {
        within(self.time, -1e9, 1e9, 0.0)
    }

    /// Takes in new code, and notes the casters whose shaders may have changed their outlines.
    pub(crate) fn refresh_shaders(&mut self) {
        if !self.time.is_finite() {
            self.warned.report(Err(RenderError::NotFinite { place: "the scene's time".into() }));
        }
        for effect in &mut self.shaders.effects {
            if let Some(new) = effect.reloaded() {
                self.warned.report(new.shader.check_effect());
                *effect = new;
            }
        }
        let now = (self.shader_time(), self.camera.1.position);
        let has_moved = std::mem::replace(&mut self.shaders.moment, now) != now;
        let (materials, frame) = (&mut self.instances.resources.materials, self.instances.frame);
        // Each material whose outline may differ, with how much farther it reaches now.
        let mut changed = Vec::new();
        for slot in 0..materials.values.len() as u32 {
            let is_new = materials.has_changed_in(slot, frame);
            let material = materials.values[slot as usize].as_mut();
            let Some(bound) = material.and_then(|it| it.shader.as_mut()) else { continue };
            if let Some(new) = bound.reloaded() {
                self.warned.report(new.shader.check_material());
                changed.push((slot, new.reach - bound.reach));
                *bound = Arc::new(new);
                materials.touch(slot, frame);
            } else if bound.stages().outline().any(|it| is_new || (has_moved && it.follows_frame)) {
                changed.push((slot, 0.0));
            }
        }
        if !changed.is_empty() {
            self.instances.reshape(&changed);
        }
    }
}
