//! What happens when two machines part.

use std::io::Read;

use crate::club::*;

/// It is not saved.
struct Wind(f32);

fn windy(files: &MemoryFiles, strength: f32, gusts: f32) -> EngineBuilder {
    game().store(files.clone()).setup(move |world| {
        world.insert_resource(Wind(strength));
        world.on_tick(move |world, _| {
            let all = world.query_ref::<(Entity, &Runner)>();
            let jumpers: Vec<_> =
                all.into_iter().filter(|it| it.1.jumps > 0).map(|it| it.0).collect();
            for jumper in jumpers {
                world.resource_mut::<Wind>()?.0 += gusts;
                world.transform_mut(jumper)?.position.y += world.resource::<Wind>()?.0;
            }
            Ok(())
        });
        Ok(())
    })
}

/// Plays until the games part, and gives each side's text, replay and save.
fn reports(strengths: [f32; 2], gusts: f32) -> Result<Vec<[Vec<u8>; 3]>> {
    let (mut club, files) = (Club::default(), MemoryFiles::new());
    for (netplay, strength) in [host(), guest()].into_iter().zip(strengths) {
        club.add(windy(&files, strength, gusts), netplay.lag(0.1))?;
    }
    club.run(150)?;
    club.machines[0].tap(Key::Space);
    club.run(3)?;
    club.machines.iter_mut().for_each(|engine| engine.press(Key::D));
    club.run(120)?;
    let read = |machine| {
        let Some(NetEnding::Desync { report: Some(path), .. }) = club.net(machine).ending() else {
            return Err(format!("{:?}", club.net(machine)).into());
        };
        let mut all: [Vec<u8>; 3] = Default::default();
        for (bytes, extension) in all.iter_mut().zip(["txt", "replay", "save"]) {
            Store::open(&files, &path.with_extension(extension))?.read_to_end(bytes)?;
        }
        Ok(all)
    };
    (0..2).map(read).collect()
}

#[test]
fn state_that_is_not_saved_is_named_in_the_report() -> Result {
    for [text, ..] in reports([0.0, 0.0], 0.01)? {
        let text = String::from_utf8(text)?;
        assert!(
            text.contains("not saved") && text.contains("`position` of playhouse.Transform"),
            "{text}"
        );
    }
    Ok(())
}

#[test]
fn the_replays_play_and_the_saves_show_what_differs_between_machines() -> Result {
    let mut states = Vec::new();
    let mut engine = game().headless()?;
    for ([text, replay, save], strength) in reports([0.1, 0.2], 0.0)?.into_iter().zip([0.1, 0.2]) {
        assert!(String::from_utf8(text)?.contains("differs between the machines"));
        let mut player = windy(&MemoryFiles::new(), strength, 0.0).headless()?;
        player.replay(&Replay::from_bytes(&replay)?)?;
        engine.load_from_bytes(&save)?;
        assert_eq!((runner(&player, 0).1.jumps, player.state_hash()?), (1, engine.state_hash()?));
        states.push(engine.checkpoint()?);
    }
    let found = engine.differences(&states[0], &states[1])?;
    assert_eq!(found.iter().map(|it| it.field.as_str()).collect::<Vec<_>>(), ["position"]);
    Ok(())
}

#[test]
fn a_stored_replay_of_a_match_plays() -> Result {
    let mut engine = windy(&MemoryFiles::new(), 0.1, 0.0).headless()?;
    engine.replay(&Replay::load(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/fixtures/match-2.replay"
    ))?)?;
    assert!(runner(&engine, 0).1.jumps == 1 && runner(&engine, 1).2.x > 0.0);
    Ok(())
}
