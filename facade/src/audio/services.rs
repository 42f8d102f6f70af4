//! What a game calls to be heard.

use playhouse_components::Result;
use playhouse_kernel::{Handle, InWorld, PluginExt};

use super::bus::{Bus, Buses, ChangedBuses};
use super::clip::Clip;
use super::music::{Music, MusicChange};
use super::playing::{Playing, SoundCue};
use super::sound::Sound;

/// Sound and music, on a [`World`](playhouse_components::World) and on an
/// [`Actor`](playhouse_components::Actor).
pub trait SoundExt: InWorld {
    /// Plays a sound once: on an actor from its object, and on the world from nowhere.
    ///
    /// It changes no state, and a frame that is simulated again after a rewind does not repeat it.
    ///
    /// # Errors
    /// If its file is missing or damaged, or a [`Synth`](crate::audio::Synth) is out of range.
    fn play(&mut self, sound: impl Into<Sound>) -> Result<Playing<'_>> {
        let from = self.subject();
        Playing::new(self.game_mut(), sound.into(), from)
    }

    /// Cuts short this sound wherever [`play`](Self::play) has started it.
    fn stop_sound(&mut self, sound: impl Into<Sound>) {
        self.game_mut().cue(SoundCue::Stop(sound.into()));
    }

    /// Starts reading a sound's file on another thread, so that its first use takes no time. An
    /// [`AssetEvent`](crate::AssetEvent) follows.
    ///
    /// # Errors
    /// If the path is refused.
    fn preload_sound(&self, sound: impl Into<Sound>) -> Result {
        let assets = self.game().asset_registry();
        sound.into().path().map_or(Ok(()), |path| assets.preload::<Handle<Clip>>(path))
    }

    /// Cross-fades to this music, which loops until it is changed, whatever level is open. Music
    /// that is on already goes on. Which is on is saved with the game.
    ///
    /// # Errors
    /// As [`play`](Self::play). The old music goes on then.
    fn play_music(&mut self, sound: impl Into<Sound>) -> Result<MusicChange<'_>> {
        let sound = sound.into();
        sound.origin(self.game())?;
        Ok(MusicChange::to(self.game_mut(), Some(sound)))
    }

    /// Fades the music out.
    fn stop_music(&mut self) -> MusicChange<'_> {
        MusicChange::to(self.game_mut(), None)
    }

    /// What [`play_music`](Self::play_music) has put on.
    fn music(&self) -> Option<&Sound> {
        self.game().try_resource::<Music>()?.sound.as_ref()
    }

    /// The game's settings for a bus, without the player's volume.
    ///
    /// # Errors
    /// If there is no such bus.
    fn bus(&self, name: &str) -> Result<Bus> {
        let (world, buses) = (self.game(), self.game().resource::<Buses>()?);
        let first = buses.0[buses.position(name)?].1;
        Ok(world
            .try_resource::<ChangedBuses>()
            .and_then(|it| it.0.get(name).copied())
            .unwrap_or(first))
    }

    /// Glides a bus to these settings, for this level and later ones. They are saved with the game.
    ///
    /// # Errors
    /// If there is no such bus, or a number is out of range.
    fn set_bus(&mut self, name: &str, bus: Bus) -> Result {
        self.bus(name).and(bus.check(name))?;
        self.game_mut().resource_or_default::<ChangedBuses>().0.insert(name.to_owned(), bus);
        Ok(())
    }
}

impl<T: InWorld> SoundExt for T {}
