//! Editing a scene while the game runs.

use crate::probe::*;

fn edit(engine: &mut Engine, files: &MemoryFiles, children: &str) -> Result {
    files.insert("level.json", level(children));
    engine.reload_assets()
}

#[test]
fn the_player_stays_where_they_are_and_takes_on_the_edit() -> Result {
    let files = files(&format!(r#"{FLOOR}, {{ "position": [0, 0.9, 0], "FirstPerson": {{}} }}"#));
    let mut engine = game(&files).headless()?;
    engine.press(Key::W);
    engine.press(Key::Up);
    engine.advance(20)?;
    let (player, &controls) = engine.world().single::<FirstPerson>()?;
    let stood = engine.world().transform(player)?;
    assert!(controls.pitch > 0.3 && stood.position.z < -0.5);

    let faster = r#"{ "position": [5, 0.9, 5], "FirstPerson": { "walk_speed": 9 } }"#;
    edit(&mut engine, &files, &format!(r#"{{ "Coin": 1 }}, {faster}, {FLOOR}"#))?;
    let now = engine.world().get::<FirstPerson>(player)?;
    assert_eq!((now.walk_speed, now.pitch), (9.0, controls.pitch));
    assert_eq!(engine.world().transform(player)?, stood);
    assert_eq!((engine.world().count::<Coin>(), engine.world().count::<Camera>()), (1, 1));
    engine.advance(10)?;
    assert!((engine.world().transform(player)?.position.z - stood.position.z + 1.5).abs() < 0.2);
    Ok(())
}

#[test]
fn what_the_game_has_done_is_kept() -> Result {
    let coins = |positions| format!(r#"{{ "Coin": 1, "tags": "coin", "positions": {positions} }}"#);
    let chest = |worth| format!(r#"{{ "name": "chest", "Coin": {worth} }}"#);
    let files = files(&[coins("[[1,0,0], [2,0,0], [3,0,0]]"), chest(5)].join(","));
    let mut engine = game(&files).headless()?;
    let (all, chest_entity) = (engine.world().tagged("coin"), one(&engine, "chest"));
    engine.world_mut().destroy(all[1])?;
    engine.world_mut().get_mut::<Coin>(chest_entity)?.shine = 0.7;
    engine.world_mut().transform_mut(chest_entity)?.position.y = 3.0;

    edit(
        &mut engine,
        &files,
        &[chest(6), coins("[[0,0,0], [1,0,0], [2,0,0], [3,0,0]]")].join(","),
    )?;
    let now = engine.world().tagged("coin");
    assert_eq!((now.len(), &now[..2]), (3, &[all[0], all[2]][..]));
    assert_eq!(engine.world().transform(now[2])?.position, ORIGIN);
    assert_eq!(get::<Coin>(&engine, "chest"), &Coin { worth: 6, shine: 0.7 });
    assert_eq!(place(&engine, "chest").y, 3.0);
    Ok(())
}

#[test]
fn an_edit_to_a_prefab_reaches_every_copy_in_a_loaded_game_too() -> Result {
    let files = files(r#"{ "prefab": "coin.json" }"#).with("coin.json", r#"{ "Coin": 1 }"#);
    let mut first = game(&files).headless()?;
    first.world_mut().spawn_scene("coin.json", pos(4.0, 0.0, 0.0))?.tag("extra")?;
    let mut engine = game(&files).headless()?;
    engine.load_from_bytes(&first.save_to_bytes()?)?;

    files.insert("coin.json", r#"{ "Coin": 2, "scale": 3 }"#);
    engine.reload_assets()?;
    let worths: Vec<_> =
        engine.world().query_ref::<&Coin>().into_iter().map(|it| it.worth).collect();
    assert_eq!(worths, [2, 2]);
    assert_eq!(get::<Transform>(&engine, "extra"), &pos(4.0, 0.0, 0.0).scaled(3.0));
    Ok(())
}

#[test]
fn a_broken_edit_is_shown_and_changes_nothing_until_it_is_mended() -> Result {
    let files = files(r#"{ "name": "a", "Coin": 1 }, { "name": "b" }"#).with("new.json", "{ oops");
    let mut engine = game(&files).headless()?;
    let before = engine.state_hash()?;
    for (broken, expected) in [
        (r#"{ "name": "a", "Coin": 2 "#, "line"),
        (r#"{ "name": "a", "Coin": 2 }, { "Con": 1 }"#, "level.json:2: children[1].Con"),
        (r#"{ "name": "a", "Coin": 2 }, { "prefab": "new.json" }"#, "cannot load new.json"),
    ] {
        edit(&mut engine, &files, broken)?;
        assert_has(&engine.world().assets().errors().concat(), expected);
        assert_eq!(engine.state_hash()?, before);
    }
    files.insert("new.json", "{}");
    engine.reload_assets()?;
    assert_eq!((get::<Coin>(&engine, "a").worth, engine.world().assets().errors().len()), (2, 0));
    Ok(())
}

#[test]
fn an_edit_whose_hook_fails_is_undone() -> Result {
    let files = files(r#"{ "name": "a", "Coin": 1 }, { "name": "b", "Light": {} }"#);
    let mut engine = game(&files).headless()?;
    let before = engine.world().entities();
    edit(
        &mut engine,
        &files,
        r#"{ "name": "a", "position": [1, 1, 1], "Coin": 2, "Rare": {} }, { "Dud": {} }"#,
    )?;
    assert_has(&engine.world().assets().errors().concat(), "it will not start");
    assert_eq!(engine.world().entities(), before);
    assert_eq!((get::<Coin>(&engine, "a").worth, place(&engine, "a")), (1, ORIGIN));
    assert_eq!(engine.world().count::<Rare>(), 0);
    Ok(())
}

#[test]
fn any_edit_leaves_what_a_fresh_start_would_make() -> Result {
    fn objects(rng: &mut Rng, depth: u32) -> String {
        let objects = (0..rng.range(0..5 - depth)).map(|_| {
            let mut keys = vec![format!("\"position\": [{}, 0, 0]", rng.range(0..2))];
            let choices = [
                format!("\"name\": \"n{}\"", rng.range(0..6)),
                format!("\"tags\": \"t{}\"", rng.range(0..2)),
                format!("\"Coin\": {}", rng.range(0..3)),
                "\"Guard\": { \"post\": \"anchor\", \"route\": [\".\"] }".into(),
                "\"hidden\": true".into(),
                "\"attachments\": [{ \"Light\": \"point\" }]".into(),
                format!(
                    "\"children\": [{}]",
                    if depth < 2 { objects(rng, depth + 1) } else { String::new() }
                ),
            ];
            keys.extend(choices.into_iter().filter(|_| rng.range(0..2) == 0));
            format!("{{ {} }}", keys.join(", "))
        });
        objects.collect::<Vec<_>>().join(",")
    }
    /// All about an object and those under it, but for handles and order.
    fn describe(world: &World, object: Entity) -> String {
        let sorted = |mut all: Vec<String>| (all.sort(), all).1;
        let guard = world.try_get::<Guard>(object);
        format!(
            "{:?}",
            (
                sorted(world.tags(object).map(Into::into).collect()),
                world.transform(object).unwrap().position.x,
                (world.hidden(object), world.try_get::<Coin>(object), world.has::<Light>(object)),
                guard.map(|it| (
                    world.has_tag(it.post.get().unwrap(), "anchor"),
                    it.route.contains(object)
                )),
                world.attachments(object).count(),
                sorted(world.children(object).map(|it| describe(world, it)).collect()),
            )
        )
    }
    let (files, mut rng) = (files(""), Rng::new(3));
    let mut engine = game(&files).headless()?;
    let mut edited = None;
    for round in 0..200 {
        let scene = level(&format!("{{ \"name\": \"anchor\" }}, {}", objects(&mut rng, 0)));
        files.insert("edited.json", &scene);
        files.insert(format!("{round}.json"), &scene);
        engine.reload_assets()?;
        let world = engine.world_mut();
        let mut spawn = |path: &str| world.spawn_scene(path, Transform::IDENTITY).unwrap().id();
        let edited = *edited.get_or_insert_with(|| spawn("edited.json"));
        let fresh = spawn(&format!("{round}.json"));
        assert_eq!(describe(world, edited), describe(world, fresh), "round {round}");
        world.destroy(fresh)?;
        assert_eq!(world.assets().errors(), [""; 0]);
    }
    Ok(())
}
