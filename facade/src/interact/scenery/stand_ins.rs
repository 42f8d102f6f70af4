//! Hidden samples of what objects show only now and then, so that the renderer compiles their
//! pipelines with the level, and not when a fire is first lit or a mirror is first faced.

use playhouse_components::Result;
use playhouse_interactables::ObjectSpec;
use playhouse_math::ORIGIN;
use playhouse_render::{Mirror, Scene, SceneHandle};

use super::particles;

#[derive(Default)]
pub(super) struct StandIns {
    particles: Vec<SceneHandle>,
    mirror: Option<SceneHandle>,
}

impl StandIns {
    pub fn add_for(&mut self, spec: &ObjectSpec, scene: &mut Scene) -> Result {
        if self.particles.is_empty() && !spec.emitters.is_empty() {
            self.particles.extend(particles::samples().map(|mesh| scene.add(&mesh, ORIGIN)));
        }
        if self.mirror.is_none() && !spec.mirrors.is_empty() {
            self.mirror = Some(scene.add(&Mirror::default().resolution(1).hidden(), ORIGIN));
        }
        Ok(())
    }

    pub fn clear(&mut self, scene: &mut Scene) -> Result {
        let mut handles = self.particles.drain(..).chain(self.mirror.take());
        Ok(handles.try_for_each(|handle| scene.remove(handle))?)
    }
}
