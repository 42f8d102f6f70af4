//! Warnings for the usual reasons that a level shows nothing.

use playhouse_components::World;
use playhouse_kernel::PluginExt;
use playhouse_render::{MaterialKind, Mesh, ModelInstance, Node, RenderMode, RenderStats};

use crate::{GameExt, View};

/// Looks at the first picture of each level that has something to draw.
#[derive(Debug, Default)]
pub(super) struct BlankCheck {
    checked: Option<String>,
}

impl BlankCheck {
    /// `painted` is how many things plugins have put in the scene.
    pub fn check(&mut self, world: &World, view: &View, stats: &RenderStats, painted: usize) {
        let level = world.level();
        let models = world.count::<ModelInstance>() + world.count::<Node>() + painted;
        if self.checked.as_deref() == Some(level) || models + world.count::<Mesh>() == 0 {
            return;
        }
        self.checked = Some(level.to_owned());
        let lit = |mesh: &Mesh| mesh.material.kind != MaterialKind::Basic;
        if stats.instances == 0 {
            let (at, facing) = (view.transform.position, view.transform.forward());
            world.warn_once(format_args!(
                "level {level:?} has nothing in view of the camera, which is at ({:.1}, {:.1}, {:.1}) \
                 facing ({:.1}, {:.1}, {:.1}); spawn `(Camera::default(), pos(..).looking_at(..))`",
                at.x,
                at.y,
                at.z,
                facing.x,
                facing.y,
                facing.z
            ));
        } else if stats.lights == 0
            && world.environment().mode == RenderMode::Shaded
            && (models > 0 || world.query_ref::<&Mesh>().into_iter().any(lit))
        {
            world.warn_once(format_args!(
                "level {level:?} has no light, so lit materials are black; spawn a `Light`"
            ));
        }
    }
}
