//! Packs that include packs, and specs that take from models.

use playhouse_math::Aabb;

use super::*;

/// Reads the first of some files, each given as the fields of a version 2 pack.
fn read_files(files: &[(&str, &str)]) -> Result<Pack, InteractError> {
    Pack::read(files[0].0, |path| {
        let (_, fields) = files.iter().find(|it| it.0 == path).ok_or("no such file")?;
        Ok::<_, &str>(format!(r#"{{ "version": 2, {fields} }}"#))
    })
}

#[test]
fn included_files_are_read_once_by_their_own_paths_and_the_includer_wins() -> Test {
    let pack = read_files(&[
        (
            "levels/one.json",
            r#""include": ["../kits/hall.json", "..\\kits\\./base.json"], "rain": 2,
               "specs": [{ "type": "button", "tags": ["mine"] }], "strings": { "en": { "b": "Mine" } },
               "objects": [{ "id": "button" }]"#,
        ),
        (
            "kits/hall.json",
            r#""include": ["base.json"], "rain": 1, "grid": false, "objects": [{ "id": "chest" }],
               "strings": { "en": { "a": "Theirs", "b": "Theirs" } }"#,
        ),
        ("kits/base.json", &format!(r#"{KIT}, "objects": [{{ "id": "plant" }}]"#)),
    ])?;
    let sim = Interactables::from_pack(&pack)?;
    assert!(sim.objects().map(PlacedObject::id).eq(["plant", "chest", "button"]));
    assert_eq!(sim.object("button")?.spec().tags, ["mine"]);
    assert_eq!(
        (sim.rain(), sim.grid(), sim.text("a"), sim.text("b")),
        (2.0, false, "Theirs", "Mine")
    );
    assert_eq!(Pack::from_json(pack.to_json())?, pack, "the result stands alone");
    Ok(())
}

#[test]
fn a_problem_is_traced_to_its_own_file_and_place() {
    let root = ("a.json", r#""include": ["b.json", "c.json"]"#);
    let first = ("b.json", r#""objects": [{ "id": "rock", "spec": { "type": "rock" } }]"#);
    for (fields, expected) in [
        (r#""objects": [{ "id": "lamp" }]"#, r#"c.json: objects[0].id (in "lamp"): no spec"#),
        (first.1, r#"c.json: objects[0].id (in "rock"): "rock" is used twice"#),
        (r#""rian": 1"#, r#"c.json: rian: unknown field; did you mean "rain"?"#),
        (r#""include": ["d.json"]"#, r#"c.json: include[0]: cannot read "d.json": no such file"#),
        (r#""include": ["./a.json"]"#, "makes a cycle, a.json -> c.json -> a.json"),
    ] {
        assert_problem(read_files(&[root, first, ("c.json", fields)]), &[expected]);
    }
    assert_problem(read(r#""include": ["b.json"]"#), &["`Pack::load`"]);
    let endless =
        |path: &str| Ok::<_, &str>(format!(r#"{{ "version": 2, "include": ["{path}x"] }}"#));
    assert_problem(Pack::read("x", endless), &["32 deep"]);
}

#[test]
fn a_solid_model_gives_colliders_and_its_nodes_give_pivots() -> Test {
    let mut pack = read(
        r#""objects": [{ "id": "gate", "spec": { "type": "gate",
          "parts": [{ "id": "leaf", "motion": { "kind": "hinge", "angle": 3.1415927 } }],
          "visuals": [{ "model": "gate.glb", "size": [2, 2, 2], "solid": true, "nodes": { "Leaf": "leaf" } }] } }]"#,
    )?;
    let nodes = |leaf: &str| {
        let cube = |x: f32| Aabb::new(Vec3::new(x, 0.0, -0.5), Vec3::new(x + 1.0, 1.0, 0.5));
        Ok::<_, &str>(vec![
            MeasuredNode::new("Post", HERE).bounds(cube(0.0)),
            MeasuredNode::new(leaf, [3.0, 0.0, 0.0]).parent(0),
            MeasuredNode::new("", [3.0, 0.0, 0.0]).parent(1).bounds(cube(3.0)),
        ])
    };
    let before = pack.clone();
    assert_has(pack.fit_models(|_| nodes("Leaves")).unwrap_err(), &["nodes.Leaf", "Leaves"]);
    assert_eq!(pack, before);

    pack.fit_models(|_| nodes("Leaf"))?;
    let mut sim = Interactables::from_pack(&pack)?;
    sim.snap_part("gate:leaf", 1.0)?;
    let [post, leaf] = &sim.colliders_of("gate")?[..] else { panic!("a box for each mesh") };
    assert_at(post.center, [1.0, 1.0, 0.0]);
    assert_at(leaf.center, [5.0, 1.0, 0.0]);
    assert_at(leaf.half, [1.0; 3]);
    Ok(())
}
