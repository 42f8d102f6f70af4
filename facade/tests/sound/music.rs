//! Music.

use playhouse::{audio::*, prelude::*};

use crate::probe::*;

#[test]
fn music_cross_fades_with_about_level_power_and_fades_out() -> Result {
    let mut engine = empty().headless()?;
    engine.world_mut().play_music(tone(400.0))?.fade(0.1);
    assert_near(level(&settled(&mut engine)?, 400.0), 1.0, 0.01);
    engine.world_mut().play_music(tone(900.0))?.fade(0.5);
    let mut last = [1.0, 0.0];
    for _ in 0..5 {
        let heard = engine.listen(6)?;
        let [old, new] = [400.0, 900.0].map(|hertz| level(&heard, hertz));
        assert!(old < last[0] && new > last[1]);
        assert_near(float::hypot(old, new), 1.03, 0.05);
        last = [old, new];
    }
    assert!(level(&settled(&mut engine)?, 400.0) < 0.001);
    engine.world_mut().stop_music().fade(0.3);
    assert!(level(&engine.listen(6)?, 900.0) > 0.8 && engine.world().music().is_none());
    assert_eq!(settled(&mut engine)?.peak(), 0.0);
    Ok(())
}

#[test]
fn music_goes_on_unbroken_through_a_level_that_asks_for_it_again() -> Result {
    let theme = || Synth::saw(440.0).notes("C4 E4 G4", 0.1).looping(0.7);
    let run = |changes: bool| -> Result<_> {
        let mut engine = game(move |world| world.play_music(theme()).map(drop)).headless()?;
        engine.listen(10)?;
        if changes {
            engine.world_mut().open_level("main")?;
        }
        engine.listen(20)
    };
    let heard = run(true)?;
    assert!(heard.peak() > 0.05 && heard == run(false)?);
    Ok(())
}

#[test]
fn music_outlives_its_level_and_is_on_again_after_a_load() -> Result {
    let mut engine = empty().headless()?;
    let silent = engine.save_to_bytes()?;
    engine.world_mut().play_music(tone(400.0))?.volume(0.5).fade(0.1);
    engine.world_mut().open_level("main")?;
    engine.advance(2)?;

    let mut other = empty().headless()?;
    other.load_from_bytes(&engine.save_to_bytes()?)?;
    assert_near(level(&settled(&mut other)?, 400.0), 0.5, 0.01);
    other.load_from_bytes(&silent)?;
    assert_eq!(settled(&mut other)?.peak(), 0.0);
    Ok(())
}

#[test]
fn played_music_takes_the_place_of_a_soundscapes_and_a_mistake_leaves_it_on() -> Result {
    let mut engine = empty()
        .soundscape(|_, sounds| {
            sounds.music(Sfx::Wind);
            Ok(())
        })
        .headless()?;
    assert!(engine.sounds_playing().contains(Sfx::Wind));
    engine.world_mut().play_music(Sfx::Alarm)?.fade(-1.0);
    assert_warned(&engine, &["music", "fade is -1"]);
    assert_refused(engine.world_mut().play_music("gone.ogg"), &["gone.ogg"]);
    let playing = engine.sounds_playing();
    assert!(playing.len() == 1 && playing.contains(Sfx::Alarm));
    Ok(())
}
