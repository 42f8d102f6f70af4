//! What a game calls for an effect that happens once.

use playhouse_components::{Actor, Result};
use playhouse_kernel::{InWorld, PluginExt};
use playhouse_math::{Transform, Vec3};
use playhouse_render::check_transform;
use playhouse_render::effects::{Particles, Shake};

use super::live::{Burst, EffectCue};
use crate::GameExt;

/// Bursts and shakes, on a [`World`](playhouse_components::World) and on an [`Actor`]. They change
/// no state, and a frame that is simulated again after a rewind does not repeat them.
pub trait EffectsExt: InWorld {
    /// Lets `count` particles go from a point, or from a transform that also aims them.
    ///
    /// # Errors
    /// If a number is out of range, or there are more than [`Particles::MAX_COUNT`].
    fn burst_at(&mut self, particles: Particles, count: u32, at: impl Into<Transform>) -> Result {
        let transform = at.into();
        particles.check_burst(count).and(check_transform(&transform))?;
        let (world, burst) = (self.game_mut(), Box::new(Burst { particles, count, transform }));
        let now = world.time().elapsed();
        world.cue(EffectCue::Burst(burst, now));
        Ok(())
    }

    /// Shakes the picture. Its range counts from an actor's object.
    ///
    /// # Errors
    /// If a number is out of range, or it has a range and no source.
    fn shake(&mut self, shake: Shake) -> Result {
        let source = match self.subject().filter(|_| shake.range.is_some()) {
            Some(object) => self.game().world_transform(object)?.position,
            None if shake.range.is_none() => Vec3::zeros(),
            None => return Err("a shake with a range needs a source; use `shake_at`".into()),
        };
        self.shake_at(shake, source)
    }

    /// Shakes the picture, by less the nearer the camera is to the end of its range from `source`.
    ///
    /// # Errors
    /// If a number is out of range.
    fn shake_at(&mut self, shake: Shake, source: Vec3) -> Result {
        shake.check().and(check_transform(&Transform::at(source)))?;
        let world = self.game_mut();
        let now = world.time().elapsed();
        world.cue(EffectCue::Shake(shake, source, now));
        Ok(())
    }
}

impl<T: InWorld> EffectsExt for T {}

/// [`EffectsExt`] for an [`Actor`] itself.
pub trait ActorEffectsExt: InWorld {
    /// Lets `count` particles go from where the object is, as it is turned. They outlive it.
    ///
    /// # Errors
    /// As [`EffectsExt::burst_at`], or if the object has been destroyed.
    fn burst(&mut self, particles: Particles, count: u32) -> Result;
}

impl ActorEffectsExt for Actor<'_> {
    fn burst(&mut self, particles: Particles, count: u32) -> Result {
        let transform = self.world().world_transform(self.id())?;
        self.burst_at(particles, count, transform)
    }
}
