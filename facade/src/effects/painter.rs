//! Draws the effects.

use playhouse_components::Result;
use playhouse_render::effects::{
    Decal, EffectPass, Outline, ParticleStream, WorldSprite, WorldText,
};
use playhouse_render::{Fonts, Scene};

use super::live::Live;
use super::sources::{Sources, shown};
use crate::GameExt;
use crate::draw::{Painter, Picture};

pub(super) struct EffectPainter(EffectPass);

impl EffectPainter {
    pub fn new(fonts: Fonts) -> Self {
        let mut pass = EffectPass::new();
        pass.set_fonts(fonts);
        Self(pass)
    }
}

impl Painter for EffectPainter {
    fn scene(&mut self, picture: &Picture<'_>, scene: &mut Scene) -> Result {
        let (world, live) = (picture.world(), Live::of(picture.kernel()));
        for (started, age) in live.shakes.now(world) {
            let (shake, source) = started.what;
            scene.shake(&shake, source, started.seed, age);
        }
        let (mut frame, now) = (self.0.begin(scene), world.time().elapsed());

        let mut decals: Vec<_> = shown::<Decal>(world).collect();
        decals.sort_by_cached_key(|&(entity, ..)| world.order(entity));
        decals.into_iter().for_each(|(_, decal, pose)| frame.decal(decal, pose));
        shown::<WorldSprite>(world).for_each(|(_, sprite, pose)| frame.sprite(sprite, pose));
        shown::<WorldText>(world).for_each(|(_, text, pose)| frame.text(text, pose));

        // Until a frame has run, the streams are followed for this picture alone.
        let mut first = Sources::<ParticleStream>::default();
        if !live.begun {
            first.follow(world, false);
        }
        let streams = first.iter().chain(live.streams.iter());
        streams.for_each(|it| frame.stream(&it.settings, &it.track, now));
        live.trails.iter().for_each(|it| frame.trail(&it.settings, &it.track, now));
        for (started, age) in live.bursts.now(world) {
            let burst = &started.what;
            frame.burst(&burst.particles, burst.count, &burst.transform, started.seed, age);
        }

        for (object, outline, _) in shown::<Outline>(world) {
            let parts = std::iter::once(object).chain(world.descendants(object));
            for handle in parts.flat_map(|part| picture.handles_of(part)) {
                frame.outline(outline, handle)?;
            }
        }
        Ok(())
    }
}
