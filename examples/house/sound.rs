//! How the house sounds. None of it is state, so the game is the same with it as without.

use playhouse::{audio::*, prelude::*};

fn is_indoors(point: Vec3) -> bool {
    point.x.abs() < 5.0 && point.z.abs() < 3.0
}

pub fn add(game: EngineBuilder) -> EngineBuilder {
    let breath = Synth::saw(26.0).low_pass(380.0).high_pass(70.0).tremolo(0.85, 0.5);
    let purr = LoopingSound::new(breath.looping(2.0)).range(0.8, 5.0).fade(0.8);
    let chirp = Synth::sine(440.0).slide_to(560.0).vibrato(0.03, 45.0).envelope(0.01, 0.03, 0.06);
    let song = |tune, after| chirp.clone().notes(tune, 0.11).delay(after).volume(0.12);
    let birds = song("G7 G7 - A7", 0.5).and(song("E7 G7 B7 B7 B7", 3.1)).and(song("C8 - A7", 5.3));
    let yard = Sound::from(birds.looping(8.0));

    game.interactive_sounds(true)
        .soundscape(move |world, sounds| {
            let indoors = is_indoors(world.view().transform.position);
            sounds.bus(
                Bus::EFFECTS,
                Bus::new().reverb(if indoors { 0.2 } else { 0.0 }).room_size(0.3),
            );
            let outside = Bus::new().volume(if indoors { 0.25 } else { 1.0 });
            sounds.bus("yard", if indoors { outside.low_pass(1500.0) } else { outside });
            sounds.ambient(LoopingSound::new(&yard).bus("yard"));
            sounds.ambient(LoopingSound::new(Sfx::Wind).volume(0.25).bus("yard").fade(1.0));
            for cat in world.tagged("cat") {
                if world.get::<ModelInstance>(cat)?.clip() == Some("sit") {
                    sounds.looping(cat, purr.clone());
                }
            }
            Ok(())
        })
        .bus("yard", Bus::new())
}
