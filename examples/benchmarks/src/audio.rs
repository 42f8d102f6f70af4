//! Mixing must leave the processor to the game.

use playhouse::{audio::*, prelude::*};

use crate::harness::{Case, Outcome, Result, agree, race, time};

pub const CASES: &[Case] = &[("voices", voices)];

const VOICES: u8 = 64;
const LOOPS: [Sfx; 4] = [Sfx::Fire, Sfx::Water, Sfx::Motor, Sfx::Hum];

/// Sounds that circle the camera, each at its own pitch, among walls that hide about half of them.
fn yard(world: &mut World) -> playhouse::Result {
    world.spawn((Camera::default(), Transform::IDENTITY))?;
    for nth in 0..8_u8 {
        let (sin, cos) = float::sin_cos(f32::from(nth) * std::f32::consts::FRAC_PI_4);
        let place = pos(5.0 * sin, 0.0, 5.0 * cos).looking_at(ORIGIN);
        world.spawn((Collider::cuboid(2.5, 4.0, 0.2).solid(), place))?;
    }
    let mut carousel = world.spawn(Transform::IDENTITY)?;
    carousel.on_tick(|me, dt| {
        me.transform_mut()?.rotate_y(0.5 * dt);
        Ok(())
    });
    for (nth, preset) in (0..VOICES).map(f32::from).zip(LOOPS.into_iter().cycle()) {
        let ((sin, cos), metres) = (float::sin_cos(nth * 2.4), 3.0 + nth * 0.3);
        let sound = LoopingSound::new(preset).pitch(0.7 + nth * 0.01).volume(0.5);
        carousel.spawn_child((sound, pos(metres * sin, 0.0, metres * cos)))?;
    }
    Ok(())
}

/// A second of the whole game: its frames, the placing and muffling, and the mix.
fn voices() -> Result {
    let game = Engine::builder().level("yard", yard);
    let mut engine = game.headless().map_err(|error| error.to_string())?;
    let mut heard = Ok(SoundRecording::default());
    let [ms] = race(15, [&mut || time(|| heard = engine.listen(60))]);
    let heard = heard.map_err(|error| error.to_string())?;
    agree("the number of voices", engine.sounds_playing().len(), VOICES.into())?;
    agree("the samples in a second", heard.samples().len(), 48_000)?;
    agree("whether it is heard", heard.peak() > 0.1, true)?;
    Ok(Outcome::new(ms).note(format!("{:.2}% of one core for 64 placed voices", ms / 10.0)))
}
