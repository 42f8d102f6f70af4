//! Particles, trails, decals, outlines, camera shake, and sprites and text in the world:
//! `use playhouse::{effects::*, prelude::*};`. `docs/effects.md` is the manual.

mod live;
mod painter;
mod services;
mod sources;

use std::cell::RefCell;

use playhouse_components::Result;
use playhouse_kernel::{Moment, Plugin, PluginExt, PluginId, Setup};
pub use playhouse_render::effects::{
    Between, Decal, EmitterShape, Facing, Outline, ParticleStream, Particles, Pattern, Shake,
    Trail, WorldSprite, WorldText,
};

pub use live::Burst;
use live::{EffectCue, Live};
pub(crate) use live::{bursts, shakes};
pub use services::{ActorEffectsExt, EffectsExt};

use crate::GameExt;
use crate::draw::{DrawPlugin, DrawSetupExt};

/// Follows the effects between frames, and draws them. Its painter comes after those that move things.
#[derive(Debug)]
pub(crate) struct EffectsPlugin;

impl Plugin for EffectsPlugin {
    fn requires(&self) -> Vec<PluginId> {
        vec![PluginId::of::<DrawPlugin>()]
    }

    fn install(self, setup: &mut Setup<'_>) -> Result {
        let world = setup.world_mut();
        world.register::<ParticleStream>()?.inspect(|it| format!("{} a second", it.rate));
        world.register::<Trail>()?.inspect(|it| format!("{} m wide for {} s", it.width, it.life));
        world.register::<Decal>()?.inspect(|it| format!("{:.2} x {:.2} m", it.size.x, it.size.y));
        world.register::<Outline>()?.inspect(|it| format!("{} m, {}", it.width, it.color));
        world.register::<WorldSprite>()?.inspect(|it| format!("cell {}", it.cell()));
        world.register::<WorldText>()?.inspect(|it| format!("{:?}", it.text.text));
        let painter = painter::EffectPainter::new(world.fonts().clone());

        setup.on(Moment::LevelClosed, |world| {
            world.cue(EffectCue::LevelClosed);
            Ok(())
        });
        setup.add_service(RefCell::new(Live::default()));
        setup.between_frames(|kernel| {
            Live::of(kernel).follow(kernel.world());
            Ok(())
        });
        setup.add_painter(painter)
    }
}
