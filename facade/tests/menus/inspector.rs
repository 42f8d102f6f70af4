//! The inspector's tree and fields.

use crate::play::*;

#[derive(Component, Serialize, Deserialize)]
#[component(save)]
struct Lamp {
    pub watts: u8,
    pub lit: bool,
}

fn street() -> EngineBuilder {
    bare().register::<Lamp>().start_level("street").level("street", |world| {
        let post = world.spawn((pos(0.0, 0.0, 0.0), "post"))?.id();
        let lamp =
            world.spawn((Lamp { watts: 40, lit: false }, pos(0.0, 3.0, 0.0), "gaslight"))?.id();
        (0..300).try_for_each(|_| world.spawn("cobble").map(drop))?;
        world.set_parent(lamp, post)
    })
}

fn row(engine: &Engine, word: &str) -> Option<String> {
    engine
        .interface()
        .visible_text()
        .into_iter()
        .find(|text| text.contains(word) && text.contains('('))
}

fn fill(engine: &mut Engine, field: &str, text: &str) -> Result {
    engine.click(field)?;
    chord(engine, Key::ControlLeft, Key::A)?;
    engine.type_text(text)
}

#[test]
fn an_object_is_found_and_edited_while_the_game_runs_and_the_replay_holds() -> Result {
    let mut engine = start(street())?;
    engine.start_recording()?;
    tap(&mut engine, Key::F1)?;
    let (post, lamp) = (engine.world().tagged("post")[0], engine.world().tagged("gaslight")[0]);
    assert_eq!(row(&engine, "gaslight"), None);
    engine.click(&format!("Fold {post}"))?;
    assert!(row(&engine, "gaslight").is_some());
    fill(&mut engine, "Search", "LAMP gas")?;
    assert_eq!(row(&engine, "cobble"), None);
    engine.click(&row(&engine, "gaslight").ok_or("not found")?)?;

    engine.click("lit")?;
    fill(&mut engine, "position", "1, 2.5, 3")?;
    fill(&mut engine, "rotation", "0, 45, 0")?;
    fill(&mut engine, "watts", "60")?;
    engine.type_text("0")?;
    assert!(engine.interface().visible_text().iter().any(|text| text.contains("cannot set")));
    let (world, frames) = (engine.world(), engine.world().time().frame() - 2);
    assert!(world.get::<Lamp>(lamp)?.lit && world.get::<Lamp>(lamp)?.watts == 60);
    assert_eq!(world.transform(lamp)?.position, vec3(1.0, 2.5, 3.0));
    assert!((world.transform(lamp)?.rotation.angle().to_degrees() - 45.0).abs() < 0.01);

    let mut watcher = street().headless()?;
    watcher.start_replay(&engine.stop_recording().ok_or("no recording")?)?;
    watcher.advance(frames)?;
    assert_eq!(watcher.state_hash()?, engine.state_hash()?);
    Ok(())
}

#[test]
fn the_keys_are_the_games_until_a_panel_is_clicked_and_a_frozen_game_can_be_edited() -> Result {
    let mut engine = start(bare())?;
    tap(&mut engine, Key::F1)?;
    tap(&mut engine, Key::Space)?;
    engine.click("Search")?;
    tap(&mut engine, Key::Space)?;
    tap(&mut engine, Key::Escape)?;
    tap(&mut engine, Key::Space)?;
    assert_eq!((score(&engine).jumps, score(&engine).shots), (2, 0));

    let lamp = engine.world_mut().spawn(Lamp { watts: 1, lit: false })?.id();
    tap(&mut engine, Key::F4)?;
    let frame = engine.world().time().frame();
    engine.click(&row(&engine, "Lamp").ok_or("not listed")?)?;
    engine.click("lit")?;
    assert!(engine.world().get::<Lamp>(lamp)?.lit && engine.world().time().frame() == frame);
    Ok(())
}
