//! Materials and screen effects written in WGSL. `docs/shaders.md` is the manual.

use playhouse_components::{Change, Component, Entity, Result, Watcher, World};
use playhouse_kernel::{Plugin, PluginExt, PluginId, Setup};
use playhouse_math::__sort::CompactSort;
use playhouse_render::Scene;
pub use playhouse_render::{Shader, ShaderValue};
use serde::{Deserialize, Serialize};

use crate::GameExt;
use crate::draw::{DrawPlugin, DrawSetupExt, Painter, Picture};

/// Runs a shader's `effect` function over the picture of the world, under the screen pass, for as
/// long as its object is shown.
#[derive(Clone, Debug, PartialEq, Component, Serialize, Deserialize)]
#[component(save, name = "playhouse.ScreenEffect")]
#[non_exhaustive]
pub struct ScreenEffect {
    /// The code, and the values of its parameters.
    pub shader: Shader,
    /// Lower ones run first, and equal ones in the order of their entities. Default: 0.
    #[serde(default)]
    pub order: i32,
}

impl ScreenEffect {
    /// An effect of order 0.
    pub fn new(shader: impl Into<Shader>) -> Self {
        Self { shader: shader.into(), order: 0 }
    }

    /// Sets where it comes among the effects.
    #[must_use]
    pub fn order(mut self, order: i32) -> Self {
        self.order = order;
        self
    }
}

/// Gives shaders the level's time, and draws each [`ScreenEffect`].
#[derive(Debug)]
pub(crate) struct ShadersPlugin;

impl Plugin for ShadersPlugin {
    fn requires(&self) -> Vec<PluginId> {
        vec![PluginId::of::<DrawPlugin>()]
    }

    fn install(self, setup: &mut Setup<'_>) -> Result {
        let effects = setup.world_mut().register::<ScreenEffect>()?.track_changes();
        effects.inspect(|effect| effect.shader.asset_path().unwrap_or("made in code").to_owned());
        let mut watcher = Watcher::new();
        setup.between_frames(move |kernel| {
            warn_of_mistakes(kernel.world(), &mut watcher);
            Ok(())
        });
        setup.add_painter(Effects)
    }
}

/// This is not left to drawing, so that a test which never draws hears of them too.
fn warn_of_mistakes(world: &World, watcher: &mut Watcher<ScreenEffect>) {
    if world.count::<ScreenEffect>() > 0 {
        watcher.poll(world, |change| {
            if let Change::Added(_, effect) | Change::Changed(_, effect) = change
                && let Err(mistake) = effect.shader.check_effect()
            {
                world.warn_once(mistake);
            }
        });
    }
}

struct Effects;

impl Painter for Effects {
    fn scene(&mut self, picture: &Picture<'_>, scene: &mut Scene) -> Result {
        let world = picture.world();
        scene.time = world.time().elapsed() as f32;
        let mut shown: Vec<_> = world.query_ref::<(Entity, &ScreenEffect)>().into_iter().collect();
        shown.retain(|&(it, _)| {
            world.is_shown(it) && world.is_component_enabled::<ScreenEffect>(it)
        });
        shown.compact_sort_by_key(|&(entity, effect)| (effect.order, entity));
        scene.set_effects(shown.iter().map(|(_, effect)| &effect.shader));
        Ok(())
    }
}
