//! Adding sound to the engine.

use std::fmt;

use playhouse_components::{Result, World};
use playhouse_kernel::{EngineError, Handle, Moment, Plugin, PluginExt, PluginId, Setup};

use super::bus::{Bus, Buses, ChangedBuses};
use super::clip::Clip;
use super::listener::Listener;
use super::looping::LoopingSound;
use super::music::Music;
use super::objects;
use super::output::Audio;
use super::playing::SoundCue;
use super::score::Score;
use super::soundscape::Soundscape;
use crate::settings::SettingsPlugin;
use crate::topics::InteractPlugin;
use crate::view::ViewPlugin;
use crate::without;

const MOST_VOICES: usize = 1024;

/// Plays sounds and music. It has no stage: it reads the game between frames.
#[non_exhaustive]
pub struct AudioPlugin {
    buses: Buses,
    score: Score,
    pub(crate) voice_limit: usize,
}

impl Default for AudioPlugin {
    fn default() -> Self {
        Self { buses: Buses::default(), score: Score::default(), voice_limit: 64 }
    }
}

impl AudioPlugin {
    pub(crate) fn declare_bus(&mut self, name: &str, bus: Bus) {
        self.buses.declare(name, bus);
    }

    pub(crate) fn add_soundscape(
        &mut self,
        compose: impl Fn(&World, &mut Soundscape) -> Result + 'static,
    ) {
        self.score.composers.push(Box::new(compose));
    }

    pub(crate) fn set_defaults(&mut self, on: bool) {
        self.score.defaults = on;
    }

    fn check(&self) -> Result {
        let (limit, buses) = (self.voice_limit, self.buses.0.len());
        if !(1..=MOST_VOICES).contains(&limit) {
            let problem = format_args!("is {limit}; use 1 to {MOST_VOICES}");
            return Err(EngineError::setting("the voice limit", problem).into());
        }
        if buses > Buses::MOST {
            let problem = format_args!("is {buses}; use at most {}", Buses::MOST);
            return Err(EngineError::setting("the number of buses", problem).into());
        }
        self.buses.0.iter().try_for_each(|(name, bus)| bus.check(name))
    }
}

impl Plugin for AudioPlugin {
    fn requires(&self) -> Vec<PluginId> {
        vec![
            PluginId::of::<SettingsPlugin>(),
            PluginId::of::<InteractPlugin>(),
            PluginId::of::<ViewPlugin>(),
        ]
    }

    fn install(self, setup: &mut Setup<'_>) -> Result {
        self.check()?;
        setup.add_asset_type::<Handle<Clip>>(Clip::EXTENSIONS)?;
        setup.save_resource::<Music>("playhouse.Music")?;
        setup.save_resource::<ChangedBuses>("playhouse.Buses")?;
        let world = setup.world_mut();
        world.insert_resource(self.buses);
        world
            .register::<LoopingSound>()?
            .track_changes()
            .begin(LoopingSound::begin)
            .inspect(|it| it.sound.name().to_owned());
        if !without::INTERACT {
            objects::listen(world, self.score.defaults);
        }
        setup.on(Moment::LevelClosing, |world| {
            world.cue(SoundCue::LevelClosing(Listener::of(world).pose));
            Ok(())
        });
        setup.add_service(Audio::new(self.score, self.voice_limit, setup.is_headless()));
        setup.between_frames(|kernel| {
            kernel.with_service(|kernel, audio: &mut Audio| audio.update(kernel))
        });
        Ok(())
    }
}

impl fmt::Debug for AudioPlugin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AudioPlugin")
            .field("voice_limit", &self.voice_limit)
            .finish_non_exhaustive()
    }
}
