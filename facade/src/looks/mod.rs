//! Skies, glow, soft contact, colour grades and screen fades: `use playhouse::looks::*;`.
//!
//! A level's [`Looks`] are saved with the game, and take no room in one that never sets them.

mod fade;

use std::sync::LazyLock;

use playhouse_components::{Result, World};
use playhouse_kernel::{FrameStage, InPause, InWorld, Moment, Plugin, Setup};
use playhouse_render::Color;
pub use playhouse_render::Physical;
pub use playhouse_render::looks::{
    AmbientOcclusion, Bloom, ColorGrade, Looks, Panorama, Probe, Sky, SkySource, Vignette,
};

use crate::stages;
use crate::topics::LooksPlugin;
use fade::ScreenFade;

/// What every level's looks start as.
#[derive(Default)]
struct FirstLooks(Option<Looks>);

impl Plugin for LooksPlugin {
    fn install(self, setup: &mut Setup<'_>) -> Result {
        setup.save_resource::<Looks>("playhouse.Looks")?;
        setup.save_resource::<ScreenFade>("playhouse.ScreenFade")?;
        setup.world_mut().register::<Probe>()?.track_changes().inspect(|Probe { size, .. }| {
            format!("{:.2} x {:.2} x {:.2} m", size.x, size.y, size.z)
        });
        setup.add_stage(FrameStage::new(stages::SCREEN_FADE, fade::advance).in_pause(InPause::Run));
        setup.on(Moment::SetupDone, |world| {
            world.insert_resource(FirstLooks(world.try_resource::<Looks>().cloned()));
            Ok(())
        });
        setup.on(Moment::LevelClosed, |world| {
            world.remove_resource::<Looks>();
            if let Some(first) = world.resource_or_default::<FirstLooks>().0.clone() {
                world.insert_resource(first);
            }
            Ok(())
        });
        Ok(())
    }
}

/// The picture's looks and its fade, on a [`World`] and on an [`Actor`](playhouse_components::Actor).
pub trait LooksExt: InWorld {
    /// The level's sky and effects.
    fn looks(&self) -> &Looks {
        static PLAIN: LazyLock<Looks> = LazyLock::new(Looks::default);
        self.game().try_resource::<Looks>().unwrap_or_else(|| &PLAIN)
    }

    /// The looks, to change them. Each level starts from [the builder's](crate::EngineBuilder::looks).
    fn looks_mut(&mut self) -> &mut Looks {
        self.game_mut().resource_or_default()
    }

    /// Fades the world, under its sprites and text, to a colour. It stays so, through a change of
    /// level too, until [`fade_screen_in`](Self::fade_screen_in).
    ///
    /// # Errors
    /// If the colour is not finite, or the time is negative or not finite.
    fn fade_screen_to(&mut self, color: Color, seconds: f32) -> Result {
        fade::start(self.game_mut(), Some(color), seconds)
    }

    /// Fades back to the world, from wherever the fade has come.
    ///
    /// # Errors
    /// If the time is negative or not finite.
    fn fade_screen_in(&mut self, seconds: f32) -> Result {
        fade::start(self.game_mut(), None, seconds)
    }

    /// Whether a fade is still on its way.
    fn is_screen_fading(&self) -> bool {
        self.game().try_resource::<ScreenFade>().is_some_and(ScreenFade::is_moving)
    }
}

impl<T: InWorld> LooksExt for T {}

/// The looks that a picture of the world is drawn with.
pub(crate) fn shown(world: &World) -> Looks {
    let mut looks = world.looks().clone();
    looks.fade = world.try_resource::<ScreenFade>().map(ScreenFade::color).or(looks.fade);
    looks
}
