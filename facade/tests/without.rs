//! A game that leaves things out of its program. `.ci/full features` runs this with them left out.

use playhouse::files::MemoryFiles;
use playhouse::prelude::*;

fn game(scene: &str) -> EngineBuilder {
    let files = MemoryFiles::new().with("yard.json", scene).with("fox.gltf", "{}");
    Engine::builder().asset_source(files).scene("yard", "yard.json")
}

const PLAIN: &str = r#"{ "children": [{ "name": "box", "Mesh": { "cube": 1 }, "Health": 5 }] }"#;

#[test]
fn builds_with_and_without_a_topic_have_one_hash_and_open_each_others_saves() -> Result {
    let mut engine = game(PLAIN).headless()?;
    engine.advance(10)?;
    let hash = engine.state_hash()?;
    let saves: [&[u8]; 2] = [
        include_bytes!("fixtures/yard-1.save"),
        include_bytes!("fixtures/yard-without-interact-1.save"),
    ];
    for save in saves {
        engine.advance(5)?;
        engine.load_from_bytes(save)?;
        assert_eq!(engine.state_hash()?, hash);
    }
    Ok(())
}

#[cfg(any(feature = "without-gltf", feature = "without-interact"))]
#[track_caller]
fn assert_refused<T>(outcome: Result<T>, words: &[&str]) {
    let message = outcome.err().expect("it is refused").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

#[test]
#[cfg(feature = "without-gltf")]
fn a_model_names_its_file_and_the_feature() -> Result {
    let words = ["fox.gltf", "without-gltf"];
    assert_refused(game(PLAIN).headless()?.world().assets().model("fox.gltf"), &words);
    assert_refused(game(r#"{ "ModelInstance": "fox.gltf" }"#).headless(), &words);
    Ok(())
}

#[cfg(feature = "without-interact")]
mod interact {
    use super::*;

    const FEATURE: &str = "turn off the `without-interact` feature";

    #[test]
    fn a_scene_names_its_key_and_the_feature() {
        for (scene, key) in [
            (r#"{ "door": {}, "Mesh": { "cube": 1 } }"#, "door"),
            (r#"{ "interactive": { "type": "crate" } }"#, "interactive"),
            (r#"{ "packs": ["house.json"] }"#, "packs"),
            (r#"{ "Inventory": {} }"#, "Inventory"),
        ] {
            assert_refused(game(scene).headless(), &["yard.json", key, FEATURE]);
        }
    }

    #[test]
    fn a_frame_names_what_the_game_used_and_the_feature() -> Result {
        type Use = fn(&mut World) -> Result;
        let uses: [(&str, Use); 3] = [
            ("Interactor", |world| world.spawn(Interactor::default()).map(drop)),
            ("Interactive", |it| it.spawn(Interactive::new(ObjectSpec::new("crate"))).map(drop)),
            ("Interactables", |world| world.apply_pack(&Pack::default())),
        ];
        for (name, misuse) in uses {
            let mut engine = game(PLAIN).headless()?;
            misuse(engine.world_mut())?;
            assert_refused(engine.advance(1), &[name, FEATURE]);
        }
        Ok(())
    }

    #[test]
    fn a_snapshot_with_interactive_objects_is_refused_and_changes_nothing() -> Result {
        let mut engine = game(PLAIN).headless()?;
        let before = engine.state_hash()?;
        let mut other = World::new();
        other.save_resource::<Interactables>("playhouse.Interactables")?;
        other.insert_resource(Interactables::new());
        assert_refused(engine.world_mut().restore(&other.snapshot()?), &[FEATURE]);
        assert_eq!(engine.state_hash()?, before);
        Ok(())
    }
}
