//! Prefabs, overrides, and refs between objects.

use crate::probe::*;

const TOWER: &str = r#"{
  "scale": 2, "tags": "tower", "Mesh": { "cube": 3, "color": "gray", "shadows": true },
  "children": [
    { "name": "guard", "Guard": { "post": "top", "route": ["gate", "top"], "rival": ".." } },
    { "name": "top", "position": [0, 5, 0], "children": [{ "name": "prize", "Coin": { "worth": 1, "shine": 0.5 } }] },
    { "name": "gate" },
  ],
}"#;

fn under(world: &World, top: Entity, name: &str) -> Entity {
    world.find(Tags::all([name]).under(top))[0]
}

#[test]
fn each_copy_has_its_own_refs() -> Result {
    let mut engine = game(&files("").with("tower.json", TOWER)).headless()?;
    let world = engine.world_mut();
    for x in [10.0, 20.0] {
        let tower = world.spawn_scene("tower.json", pos(x, 0.0, 0.0))?.id();
        let [guard, top, gate] = ["guard", "top", "gate"].map(|name| under(world, tower, name));
        let has = world.get::<Guard>(guard)?;
        assert_eq!((has.post.get(), has.rival), (Some(top), Some(tower)));
        assert_eq!(has.route.iter().collect::<Vec<_>>(), [gate, top]);
        assert_eq!(world.backrefs(gate).to_vec(), [guard]);
        assert_near(world.world_transform(top)?.position, vec3(x, 10.0, 0.0));
    }
    Ok(())
}

#[test]
fn overrides_change_only_what_they_name() -> Result {
    let files = files(
        r#"{ "prefab": "tower.json", "name": "east", "position": [9, 0, 0], "Mesh": { "color": "red" },
             "overrides": { "prize": { "Coin": { "worth": 50 }, "Rare": {} }, "guard": null },
             "children": [{ "name": "flag" }] },
           { "prefab": "tower.json", "name": "west", "Mesh": { "sphere": 1 },
             "overrides": { "top/prize": { "Coin": null }, "guard": { "Guard": { "post": "east/flag" } } } },
           { "prefab": "tower.json", "name": "plain" }"#,
    );
    let engine = game(&files.with("tower.json", TOWER)).headless()?;
    let (world, [east, west, plain]) =
        (engine.world(), ["east", "west", "plain"].map(|it| one(&engine, it)));
    assert_eq!(world.tagged("tower"), [east, west, plain]);
    assert_eq!(world.get::<Mesh>(east)?, &Mesh::cube(3.0).color(Color::RED).shadows());
    assert_eq!(world.get::<Mesh>(west)?, &Mesh::sphere(1.0).color(Color::GRAY).shadows());
    assert_eq!(world.transform(east)?, pos(9.0, 0.0, 0.0).scaled(2.0));
    let prize =
        |tower| world.try_get::<Coin>(under(world, tower, "prize")).map(|it| (it.worth, it.shine));
    assert_eq!([east, west, plain].map(prize), [Some((50, 0.5)), None, Some((1, 0.5))]);
    assert_eq!(world.tagged("guard").len(), 2);
    let guard = world.get::<Guard>(under(world, west, "guard"))?;
    assert_eq!((guard.post.get(), guard.route.len()), (Some(one(&engine, "flag")), 2));
    Ok(())
}

#[test]
fn prefabs_can_be_in_the_file_in_a_kit_or_any_object_of_another_scene() -> Result {
    let kit = r#"{ "prefabs": { "coin": { "Coin": 1 }, "gem": { "prefab": "coin", "Coin": 9, "Rare": {} } } }"#;
    let level = r#"{ "prefabs": { "gem": "kit.json#gem" }, "children": [
        { "prefab": "gem", "tags": "gem", "positions": [[1, 0, 0], [2, 0, 0], [2, 0, 0]] },
        { "prefab": "tower.json#top" } ] }"#;
    let files = MemoryFiles::new().with("level.json", level).with("kit.json", kit);
    let mut engine = game(&files.with("tower.json", TOWER)).headless()?;
    assert_eq!(place(&engine, "prize"), ORIGIN);
    let world = engine.world_mut();
    let gems = world
        .tagged("gem")
        .into_iter()
        .map(|it| (world.transform(it).unwrap().position.x, world.get::<Coin>(it).unwrap().worth));
    assert_eq!(gems.collect::<Vec<_>>(), [(1.0, 9), (2.0, 9), (2.0, 9)]);
    assert_eq!(world.spawn_scene("kit.json#coin", Transform::IDENTITY)?.get::<Coin>()?.worth, 1);
    Ok(())
}

#[test]
fn a_levels_objects_are_roots_and_it_opens_afresh() -> Result {
    let mut engine = start(r#"{ "name": "a", "Coin": 1 }"#)?;
    let coin = one(&engine, "a");
    assert_eq!(engine.world().parent(coin), None);
    engine.world_mut().destroy(coin)?;
    engine.world_mut().open_level("level")?;
    engine.advance(1)?;
    assert_eq!(get::<Coin>(&engine, "a").worth, 1);
    Ok(())
}
