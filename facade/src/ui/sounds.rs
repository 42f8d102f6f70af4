//! What the interface sounds like.

use playhouse_components::{Result, World};
use playhouse_ui::{Theme, UiSound};

/// Plays the theme's file for each moment, or else a quiet tone of the engine's.
#[cfg(feature = "audio")]
pub(super) fn play(world: &mut World, theme: &Theme, moments: &[UiSound]) -> Result {
    use crate::audio::{Bus, Sound, SoundExt, Synth};

    for moment in moments {
        let blip = |from, to, decay, volume| {
            Synth::triangle(from).slide_to(to).envelope(0.002, 0.01, decay).volume(volume)
        };
        let sound: Sound = match (theme.sounds.get(moment).map(String::as_str), moment) {
            (Some(""), _) => continue,
            (Some(path), _) => path.into(),
            (None, UiSound::Move) => blip(880.0, 860.0, 0.03, 0.12).into(),
            (None, UiSound::Change) => blip(1050.0, 1100.0, 0.03, 0.16).into(),
            (None, UiSound::Back) => blip(590.0, 390.0, 0.09, 0.22).into(),
            (None, UiSound::Refused) => blip(170.0, 140.0, 0.12, 0.3).into(),
            (None, _) => blip(660.0, 990.0, 0.09, 0.22).into(),
        };
        world.play(sound)?.bus(Bus::INTERFACE);
    }
    Ok(())
}

#[cfg(not(feature = "audio"))]
pub(super) fn play(_: &mut World, _: &Theme, _: &[UiSound]) -> Result {
    Ok(())
}
