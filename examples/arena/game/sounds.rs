//! How shots, blasts and deaths sound, and the music.

use playhouse::{audio::*, prelude::*};

use super::{Hero, Match};

/// The camera hangs 21 m over the hero, and all that it shows should be heard well.
const NEAR: f32 = 20.0;

fn shot(me: &mut Actor, _: &Launched) -> Result {
    let Some(shot) = me.try_get::<Projectile>() else { return Ok(()) };
    // Small shots are high and quiet, which also keeps a fan of them from being too loud.
    let size = (shot.spec().radius / 0.2).clamp(0.5, 2.0);
    me.play(Sfx::Laser)?.pitch(1.0 / size).volume(0.3 * size).vary_pitch(0.08).range(NEAR, 80.0);
    Ok(())
}

pub fn listen(world: &mut World) -> Result {
    world.on_tag("*", shot);
    world.on_tag("*", |me, _: &Hurt| {
        let (volume, pitch) = if me.has::<Hero>() { (1.3, 0.7) } else { (0.4, 1.4) };
        me.play(Sfx::Hit)?.volume(volume).pitch(pitch).vary_pitch(0.15).range(NEAR, 80.0);
        Ok(())
    });
    world.on_tag("*", |me, event: &WeaponEvent| match event {
        WeaponEvent::Swapped | WeaponEvent::Reloaded if me.has::<Hero>() => {
            me.play(Sfx::Switch).map(|sound| _ = sound.everywhere())
        }
        _ => Ok(()),
    });
    world.on(|world, blast: &Blast| {
        let sound = if blast.zone.is_some() { Sfx::Whoosh } else { Sfx::Explosion };
        world.play(sound)?.at(blast.center).volume(0.8).vary_pitch(0.1).range(NEAR, 80.0);
        Ok(())
    });
    Ok(())
}

/// The end of a monster of this radius.
pub fn death(world: &mut World, at: Vec3, radius: f32) -> Result {
    let pitch = (1.2 / radius).clamp(0.8, 3.0);
    world.play(Sfx::Explosion)?.at(at).pitch(pitch).volume(0.6).vary_pitch(0.1).range(NEAR, 80.0);
    Ok(())
}

/// A beat for as long as the hero lives, dulled in a pause.
pub fn music() -> impl Fn(&World, &mut Soundscape) -> Result {
    const STEP: f32 = 0.125;
    let bass = Synth::saw(110.0).low_pass(650.0).envelope(0.003, 0.06, 0.12);
    let line =
        "A1 - A2 A1 - A1 A2 - A1 - A2 A1 - C2 D2 E2 F1 - F2 F1 - F1 F2 - G1 - G2 G1 - G1 B1 D2";
    let kick = Synth::sine(130.0).slide_to(45.0).envelope(0.001, 0.02, 0.18);
    let hat = Synth::noise(9000.0).high_pass(5000.0).envelope(0.001, 0.0, 0.06).volume(0.4);
    let drums = kick.and(hat.delay(2.0 * STEP)).notes(&"C3 ".repeat(8), 4.0 * STEP);
    let beat =
        LoopingSound::new(bass.notes(line, STEP).and(drums).looping(32.0 * STEP)).volume(0.5);
    move |world, sounds| {
        if !world.single::<Match>()?.1.lost {
            sounds.music(beat.clone());
        }
        if world.is_game_paused() {
            sounds.bus(Bus::MUSIC, Bus::new().low_pass(300.0));
        }
        Ok(())
    }
}
