use playhouse::files::MemoryFiles;
use playhouse::{interact::*, prelude::*};

use crate::hotbar::pixels_of;
use crate::room::*;

#[derive(Component, Serialize, Deserialize)]
#[component(save)]
struct Loot {
    gold: u32,
}

const KIT: &str = r#"{ "version": 2, "specs": [{ "type": "chest", "tags": ["furniture"],
  "parts": [{ "id": "lid", "motion": { "kind": "hinge" } }], "colliders": [{ "id": "box", "center": [0, 0.2, 0], "half": [0.2, 0.2, 0.2] }] }] }"#;

/// A pack that includes the kit, with a chest for each id and its further fields.
fn chests(objects: &[(&str, &str)]) -> String {
    let objects = objects.iter().map(|(id, more)| {
        format!(r#"{{ "id": "{id}", "type": "chest", "pos": [0, 0, -1], {more} }}"#)
    });
    let objects = objects.collect::<Vec<_>>().join(",");
    format!(r#"{{ "version": 2, "include": ["kits/kit.json"], "objects": [{objects}] }}"#)
}

fn store(objects: &[(&str, &str)]) -> (EngineBuilder, MemoryFiles) {
    let (game, files) = furnished(&chests(objects));
    files.insert("kits/kit.json", KIT);
    (game.register::<Loot>(), files)
}

fn edit(engine: &mut Engine, files: &MemoryFiles, path: &str, content: &str) -> Result {
    files.insert(path, content);
    engine.reload_assets()?;
    engine.advance(1)
}

#[test]
fn an_object_has_its_tags_data_and_components_as_soon_as_it_is_spawned() -> Result {
    let own = r#""tags": ["rich"], "data": { "xp": 5 }, "components": { "Loot": { "gold": 3 } }"#;
    let engine = store(&[("a", own)]).0.headless()?;
    let (world, chest) = (engine.world(), tagged(&engine, "rich"));
    assert!(!world.has_tag(chest, "furniture") && world.get::<Loot>(chest)?.gold == 3);
    assert_eq!(world.object_data::<u32>(chest, "xp")?, Some(5));
    assert_eq!(world.object_data::<u32>(chest, "level")?, None);
    assert_refused(world.object_data::<String>(chest, "xp"), &["\"xp\"", "\"a\""]);
    Ok(())
}

#[test]
fn an_edit_changes_only_the_tags_and_components_that_it_touches() -> Result {
    let (game, files) =
        store(&[("a", r#""tags": ["rich"], "components": { "Loot": { "gold": 3 } }"#)]);
    let mut engine = start(game)?;
    let chest = tagged(&engine, "a");
    engine.world_mut().get_mut::<Loot>(chest)?.gold = 1;
    let gold = |engine: &Engine| engine.world().try_get::<Loot>(chest).map(|loot| loot.gold);
    for (own, expected) in [
        (r#""components": { "Loot": { "gold": 3 }, "Portable": {} }"#, Some(1)),
        (r#""components": { "Loot": { "gold": 4 } }"#, Some(4)),
        (r#""components": {}"#, None),
    ] {
        edit(&mut engine, &files, "pack.json", &chests(&[("a", own)]))?;
        assert_eq!((gold(&engine), engine.world().has_tag(chest, "rich")), (expected, false));
        assert_eq!(engine.world().has::<Portable>(chest), own.contains("Portable"));
    }
    Ok(())
}

#[test]
fn a_bad_component_is_named_and_nothing_is_spawned() -> Result {
    let (game, files) = store(&[]);
    let mut engine = start(game)?;
    for (index, (components, word)) in
        [(r#"{ "Lot": {} }"#, "Lot"), (r#"{ "Loot": { "gild": 1 } }"#, "gild")]
            .into_iter()
            .enumerate()
    {
        let path = format!("{index}.json");
        files.insert(
            &path,
            chests(&[("a", r#""ry": 0"#), ("b", &format!(r#""components": {components}"#))]),
        );
        assert_refused(engine.world_mut().spawn_pack(&path), &[&path, "\"b\"", word]);
        assert!(engine.world().interactables().is_empty());
    }
    Ok(())
}

#[test]
fn a_packs_object_can_be_carried() -> Result {
    let mut engine = start(store(&[("a", r#""components": { "Portable": {} }"#)]).0)?;
    look_at(&mut engine, vec3(0.0, 0.3, -1.0))?;
    assert_eq!(prompt(&engine), "Pick up chest");
    tap(&mut engine, Key::E, 1)?;
    look_at(&mut engine, vec3(9.0, EYE, 0.0))?;
    engine.advance(60)?;
    let at = engine.world().interactables().object("a")?.placement().position;
    assert!(at.x > 0.7 && at.y > 1.0, "{at:?}");
    Ok(())
}

#[test]
fn an_included_file_is_reloaded_and_a_missing_one_is_named() -> Result {
    let (game, files) = store(&[("a", r#""ry": 0"#)]);
    let mut engine = start(game)?;
    edit(&mut engine, &files, "kits/kit.json", &KIT.replace("furniture", "junk"))?;
    assert_eq!(engine.world().tagged("junk"), [tagged(&engine, "a")]);

    files.insert("other.json", r#"{ "version": 2, "include": ["lost.json"] }"#);
    assert_refused(engine.world_mut().spawn_pack("other.json"), &["other.json", "lost.json"]);
    Ok(())
}

#[test]
fn a_save_loads_after_its_pack_gained_and_lost_objects() -> Result {
    let listed = |ids: [&'static str; 3]| ids.map(|id| (id, r#""ry": 0"#));
    let mut old = start(store(&listed(["kept", "burnt", "cut"])).0)?;
    let burnt = tagged(&old, "burnt");
    old.world_mut().destroy(burnt)?;
    old.world_mut().interactables_mut().snap_part("kept:lid", 1.0)?;
    old.world_mut().interactables_mut().set_flag("seen", true);
    old.advance(1)?;

    let mut new = start(store(&listed(["kept", "burnt", "added"])).0)?;
    new.load_from_bytes(&old.save_to_bytes()?)?;
    new.advance(1)?;
    let sim = new.world().interactables();
    assert_eq!(sim.objects().map(|it| it.id()).collect::<Vec<_>>(), ["kept", "added"]);
    assert!(sim.is_open("kept:lid")? && sim.flag("seen"));
    assert_eq!(new.world().tagged("furniture").len(), 2);
    Ok(())
}

/// A post at the origin with a child `Gate` at (1, 0, 0), whose own child `Bar` is 1 m further up.
/// Each has a mesh that spans a box of 0.5 m from its origin.
fn add_gate_model(files: &MemoryFiles) {
    let corners = [0.0_f32, 0.0, 0.0, 0.5, 0.0, 0.5, 0.5, 0.5, 0.0];
    files.insert("gate.bin", corners.map(f32::to_le_bytes).as_flattened());
    files.insert(
        "gate.gltf",
        r#"{ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }],
          "nodes": [{ "mesh": 0, "children": [1] }, { "name": "Gate", "mesh": 0, "translation": [1, 0, 0], "children": [2] },
                    { "name": "Bar", "mesh": 0, "translation": [0, 1, 0] }],
          "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
          "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [0.5, 0.5, 0.5] }],
          "bufferViews": [{ "buffer": 0, "byteLength": 36 }], "buffers": [{ "uri": "gate.bin", "byteLength": 36 }] }"#,
    );
}

#[test]
fn a_solid_model_blocks_and_its_part_turns_about_its_node() -> Result {
    let (game, files) = furnished(
        r#"{ "version": 2, "objects": [{ "id": "gate", "pos": [10, 0, 0], "spec": { "type": "gate",
          "parts": [{ "id": "leaf", "motion": { "kind": "hinge", "angle": 3.14159 } }],
          "visuals": [{ "model": "gate.gltf", "solid": true, "nodes": { "Gate": "leaf" } }] } }] }"#,
    );
    add_gate_model(&files);
    let mut engine = start(game)?;
    let solid_at = |engine: &Engine| {
        [
            (10.25, 0.25, 0.25),
            (11.25, 0.25, 0.25),
            (11.25, 1.25, 0.25),
            (11.25, 0.75, 0.25),
            (10.75, 1.25, -0.25),
        ]
        .map(|(x, y, z)| {
            !engine.world().overlap_point(vec3(x, y, z), &CollisionFilter::new()).is_empty()
        })
    };
    assert_eq!(solid_at(&engine), [true, true, true, false, false]);
    engine.world_mut().interactables_mut().set_part("gate:leaf", 1.0)?;
    engine.advance(40)?;
    assert_eq!(solid_at(&engine), [true, false, false, false, true]);
    Ok(())
}

#[test]
fn an_items_icon_is_its_own_picture_and_must_exist() -> Result {
    let pack =
        r#"{ "version": 2, "items": { "gem": { "size": [0.1, 0.1, 0.1], "icon": "gem.png" } } }"#;
    assert_refused(furnished(pack).0.headless(), &["gem.png", "\"gem\""]);
    let (game, files) = furnished(pack);
    files.insert("gem.png", Image::filled(8, 8, Color::hex(0x0000ff))?.to_png()?);
    let mut engine = start(game)?;
    give(&mut engine, ItemStack::new("gem"));
    assert!(pixels_of(&mut engine, 2)? > 120);
    Ok(())
}
