//! The voice limit, clicks and clipping.

use playhouse::{audio::*, prelude::*};

use crate::probe::*;

const TONES: [f32; 4] = [300.0, 600.0, 900.0, 1200.0];

fn heard(engine: &mut Engine) -> Result<[bool; 4]> {
    let heard = settled(engine)?;
    Ok(TONES.map(|hertz| level(&heard, hertz) > 0.002))
}

#[test]
fn the_least_audible_loops_lose_their_voices_and_get_them_back() -> Result {
    let mut engine = game(|world| {
        world.play_music(tone(2000.0).volume(0.05))?.fade(0.0);
        for (hertz, metres) in TONES.into_iter().zip([30.0, 6.0, 9.0, 14.0]) {
            world.spawn((LoopingSound::new(tone(hertz)), pos(metres, 0.0, 0.0)))?;
        }
        Ok(())
    })
    .voice_limit(2)
    .headless()?;
    assert_eq!(heard(&mut engine)?, [false, true, true, false]);
    let ears = engine.world().tagged("ears")[0];
    engine.world_mut().transform_mut(ears)?.position.x = 24.0;
    assert_eq!(heard(&mut engine)?, [true, false, false, true]);
    assert_near(level(&settled(&mut engine)?, 2000.0), 0.05, 0.002);
    Ok(())
}

#[test]
fn a_muffled_sound_gives_way_to_a_farther_clear_one() -> Result {
    let mut engine = game(|world| {
        world.spawn((LoopingSound::new(tone(TONES[0])), pos(0.0, 0.0, -4.0)))?;
        world.spawn((Collider::cuboid(9.0, 9.0, 0.2).solid(), pos(0.0, 0.0, -2.0)))?;
        world.spawn((LoopingSound::new(tone(TONES[1])), pos(0.0, 0.0, 8.0))).map(drop)
    })
    .voice_limit(1)
    .headless()?;
    assert_eq!(heard(&mut engine)?, [false, true, false, false]);
    Ok(())
}

#[test]
fn a_loud_sound_takes_the_voice_of_a_quiet_one_and_a_quieter_one_is_dropped() -> Result {
    let mut engine = empty().voice_limit(2).headless()?;
    for (hertz, volume) in TONES.into_iter().zip([0.2, 0.5, 1.0, 0.1]) {
        engine.world_mut().play(beep(hertz, 2.0))?.volume(volume);
        engine.listen(1)?;
    }
    assert_eq!(heard(&mut engine)?, [false, true, true, false]);
    Ok(())
}

#[test]
fn a_flood_of_sounds_is_turned_down_and_not_clipped_and_the_volume_comes_back() -> Result {
    let mut engine = empty().headless()?;
    engine.world_mut().spawn(LoopingSound::new(tone(3000.0).volume(0.1)).bus(Bus::MUSIC))?;
    for _ in 0..2000 {
        engine.world_mut().play(beep(200.0, 0.3))?;
    }
    let loud = engine.listen(16)?;
    assert!((0.95..0.975).contains(&loud.peak()), "{}", loud.peak());
    assert!(level(&loud, 600.0) < 0.002 * level(&loud, 200.0), "clipping makes odd harmonics");
    engine.listen(60)?;
    assert_near(level(&settled(&mut engine)?, 3000.0), 0.1, 0.002);
    Ok(())
}

#[test]
fn nothing_that_a_game_does_to_its_sounds_clicks() -> Result {
    let wall = || (Collider::cuboid(9.0, 9.0, 0.2).solid(), pos(0.0, 0.0, -1.0), "thing");
    let mut engine = empty().voice_limit(3).clock(Clock::jitter(0.002, 0.03, 1)).headless()?;
    let (mut rng, mut checkpoint) = (Rng::new(7), engine.kernel().checkpoint()?);
    engine.start_sound_recording()?;
    for _ in 0..300 {
        let (world, place) = (engine.world_mut(), rng.direction() * rng.range(0.0..6.0));
        let (sound, thing) =
            (tone(rng.range(10..20) as f32 * 10.0), rng.pick(&world.tagged("thing")).copied());
        match (rng.range(0..12), thing) {
            (0, _) => {
                _ = world.spawn((
                    LoopingSound::new(sound).fade(0.0),
                    Transform::at(place),
                    "thing",
                ))?
            }
            (1, _) => _ = world.play(Synth::sine(105.0).looping(0.05))?.at(place),
            (2, _) => _ = world.play_music(sound)?.fade(0.0),
            (3, _) => world.set_game_paused(!world.is_game_paused()),
            (4, _) => world.set_bus(Bus::EFFECTS, Bus::new().volume(rng.next_f32() * 2.0))?,
            (5, _) => world.set_bus(
                Bus::MASTER,
                if rng.chance(0.5) { Bus::new() } else { Bus::new().low_pass(90.0).reverb(0.2) },
            )?,
            (6, _) => _ = world.spawn(wall())?,
            (7, Some(thing)) => world.transform_mut(thing)?.position = place,
            (8, Some(thing)) => world.destroy(thing)?,
            (9, _) if rng.chance(0.2) => world.open_level("main")?,
            (10, _) => checkpoint = engine.kernel().checkpoint()?,
            (11, _) => engine.kernel_mut().rewind(&checkpoint)?,
            _ => {}
        }
        engine.advance(1)?;
    }
    let heard = engine.stop_sound_recording();
    assert!(
        heard.peak() > 0.5 && sharpest(heard.samples()) < 0.01,
        "{}",
        sharpest(heard.samples())
    );
    Ok(())
}
