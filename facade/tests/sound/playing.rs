//! Sounds that play once, and loops.

use playhouse::{audio::*, prelude::*};

use crate::probe::*;

#[test]
fn one_line_plays_a_sound_and_an_engine_that_does_not_listen_lists_it() -> Result {
    let mut engine = empty().headless()?;
    engine.advance(3)?;
    engine.world_mut().spawn(pos(1.0, 2.0, 3.0))?.play(Sfx::Coin)?.volume(0.5);
    engine.world_mut().play(Sfx::Click)?.bus(Bus::INTERFACE);
    let played = engine.sounds_played();
    let listed: Vec<_> =
        played.iter().map(|it| (it.sound.name(), it.position, it.volume, &*it.bus)).collect();
    let coin = ("synth:coin", Some(vec3(1.0, 2.0, 3.0)), 0.5, "effects");
    assert_eq!(listed, [coin, ("synth:click", None, 1.0, "interface")]);
    assert!(played.contains("synth:coin") && played.iter().all(|it| it.frame == 3));
    engine.clear_sounds_played();
    assert!(engine.sounds_played().is_empty());
    Ok(())
}

#[test]
fn a_game_with_no_sound_is_silent_for_exactly_as_long_as_its_frames() -> Result {
    let mut engine = empty().clock(Clock::sequence([0.01, 0.1, 1.0 / 144.0])).headless()?;
    let heard = engine.listen(27)?;
    assert_eq!((heard.samples().len(), heard.peak()), (9 * 5280 + 3000, 0.0));
    Ok(())
}

#[test]
fn volume_and_pitch_are_heard_and_the_sound_ends() -> Result {
    let mut engine = empty().headless()?;
    engine.world_mut().play(beep(400.0, 0.6))?.volume(0.5).pitch(2.0);
    let heard = engine.listen(17)?;
    assert_near(level(&heard, 800.0), 0.5, 0.01);
    assert!(level(&heard, 400.0) < 0.001);
    engine.listen(2)?;
    assert_eq!(engine.listen(5)?.peak(), 0.0);
    Ok(())
}

#[test]
fn variation_fills_its_range_and_the_mix_is_the_same_on_every_run() -> Result {
    let run = || -> Result<_> {
        let mut engine = empty().bus(Bus::EFFECTS, Bus::new().reverb(0.3)).headless()?;
        for _ in 0..50 {
            engine.world_mut().play(Sfx::Hit)?.vary_pitch(0.2).vary_volume(0.5);
        }
        Ok((engine.listen(5)?, engine.sounds_played()))
    };
    let (heard, played) = run()?;
    assert_eq!((heard, played.clone()), run()?);
    let (pitches, volumes): (Vec<_>, Vec<_>) =
        played.iter().map(|it| (it.pitch, it.volume)).unzip();
    for (values, share) in [(pitches, 0.2), (volumes, 0.5)] {
        assert!(values.iter().all(|it| (it - 1.0).abs() <= share));
        assert!(
            values.iter().any(|&it| it < 1.0 - share / 2.0)
                && values.iter().any(|&it| it > 1.0 + share / 2.0)
        );
    }
    Ok(())
}

#[test]
fn a_sound_can_be_cut_short() -> Result {
    let mut engine = empty().headless()?;
    engine.world_mut().play(beep(400.0, 2.0))?;
    engine.world_mut().play(beep(900.0, 2.0))?;
    engine.listen(2)?;
    engine.world_mut().stop_sound(beep(400.0, 2.0));
    let heard = settled(&mut engine)?;
    assert!(level(&heard, 400.0) < 0.001 && level(&heard, 900.0) > 0.99);
    Ok(())
}

#[test]
fn a_loop_lasts_as_long_as_its_object_and_follows_its_fields() -> Result {
    let mut engine = empty().headless()?;
    let hum = engine.world_mut().spawn(LoopingSound::new(tone(400.0)))?.id();
    assert_near(level(&settled(&mut engine)?, 400.0), 1.0, 0.01);
    let sound = engine.world_mut().get_mut::<LoopingSound>(hum)?;
    (sound.volume, sound.pitch) = (0.5, 1.5);
    assert_near(level(&settled(&mut engine)?, 600.0), 0.5, 0.01);
    assert_eq!(engine.sounds_played().len(), 1);

    engine.world_mut().set_enabled(hum, false)?;
    assert_eq!((settled(&mut engine)?.peak(), engine.sounds_playing().len()), (0.0, 0));
    engine.world_mut().set_enabled(hum, true)?;
    engine.world_mut().get_mut::<LoopingSound>(hum)?.sound = tone(1000.0).into();
    assert_near(level(&settled(&mut engine)?, 1500.0), 0.5, 0.01);
    engine.world_mut().destroy(hum)?;
    assert_eq!(settled(&mut engine)?.peak(), 0.0);
    Ok(())
}

#[test]
fn a_sound_rings_out_as_it_was_when_its_object_and_its_level_end() -> Result {
    let mut engine = empty()
        .level("far", |world| world.spawn((Camera::default(), pos(500.0, 0.0, 0.0))).map(drop))
        .headless()?;
    let mut coin = engine.world_mut().spawn(pos(-3.0, 0.0, 0.0))?;
    coin.play(beep(400.0, 2.0))?;
    coin.destroy()?;
    let before = settled(&mut engine)?.loudness();
    engine.world_mut().open_level("far")?;
    let after = settled(&mut engine)?.loudness();
    assert!(before[0] > TONE && before[1] < TONE / 2.0);
    assert_near(after[0], before[0], 0.002);
    assert_near(after[1], before[1], 0.002);
    Ok(())
}

#[test]
fn a_soundscape_is_heard_while_it_lists_a_sound() -> Result {
    let mut engine = game(|world| world.spawn((pos(3.0, 0.0, 0.0), "bee")).map(drop))
        .soundscape(|world, sounds| {
            world.tagged("bee").into_iter().for_each(|bee| sounds.looping(bee, tone(400.0)));
            sounds.ambient(tone(900.0));
            sounds.bus(Bus::EFFECTS, Bus::new().volume(0.5));
            Ok(())
        })
        .headless()?;
    let heard = settled(&mut engine)?;
    let [left, right] = ears_at(heard.samples(), 400.0);
    assert!(right > 3.0 * left && engine.sounds_played().len() == 2);
    assert_near(level(&heard, 900.0), 0.5, 0.01);
    let bee = engine.world().tagged("bee")[0];
    engine.world_mut().destroy(bee)?;
    assert!(level(&settled(&mut engine)?, 400.0) < 0.001);
    Ok(())
}

#[test]
fn mistakes_are_refused_or_warned_of() -> Result {
    let fresh = || empty().headless();
    assert_refused(fresh()?.world_mut().play("synth:coins"), &["synth:coins", "synth:coin,"]);
    assert_refused(fresh()?.world_mut().play("no/such.ogg"), &["no/such.ogg"]);
    assert_refused(fresh()?.world_mut().spawn(LoopingSound::new("gone.wav")), &["gone.wav"]);
    let too_high = LoopingSound::new(Sfx::Hum).pitch(99.0);
    assert_refused(fresh()?.world_mut().spawn(too_high), &["synth:hum", "pitch is 99"]);
    assert_refused(empty().voice_limit(0).headless(), &["voice limit"]);
    assert_refused(
        empty().soundscape(|_, _| Err("no".into())).headless()?.advance(1),
        &["soundscape"],
    );

    type Mistake = fn(Playing<'_>) -> Playing<'_>;
    let mistakes: [(Mistake, _); 4] = [
        (|it| it.volume(f32::NAN), "volume is NaN"),
        (|it| it.range(9.0, 2.0), "far distance is 2"),
        (|it| it.vary_pitch(-1.0), "variation"),
        (|it| it.at(Vec3::repeat(f32::INFINITY)), "infinite"),
    ];
    for (mistake, words) in mistakes {
        let mut engine = fresh()?;
        mistake(engine.world_mut().play(Sfx::Coin)?);
        assert_eq!(engine.listen(2)?.peak(), 0.0);
        assert_warned(&engine, &["synth:coin", words]);
    }

    let mut engine = fresh()?;
    let hum = engine.world_mut().spawn(LoopingSound::new(Sfx::Hum))?.id();
    engine.listen(2)?;
    engine.world_mut().get_mut::<LoopingSound>(hum)?.volume = f32::NAN;
    assert_eq!(settled(&mut engine)?.loudness(), [0.0; 2]);
    assert_warned(&engine, &["synth:hum", "NaN"]);
    Ok(())
}
