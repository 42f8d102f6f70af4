use super::*;

fn hit(sim: &Interactables, eye: [f32; 3], at: [f32; 3]) -> Option<Interaction> {
    sim.target_surface_with(Gaze::at(eye, at), &TargetOptions::new(), &())
}

fn id(sim: &Interactables, eye: [f32; 3], at: [f32; 3]) -> Option<String> {
    hit(sim, eye, at).map(|it| it.id)
}

#[test]
fn a_door_is_hit_wherever_it_has_swung_however_it_is_described() -> Test {
    let (hinge, leaf) =
        (r#""motion": { "kind": "hinge", "angle": 1.5707964 }"#, "[0, 0, -0.1, 6, 2, 0.1]");
    for (bounds, rest) in [
        (String::new(), format!(r#""visuals": [{{ "box": {leaf}, "part": "leaf" }}]"#)),
        (format!(r#", "bounds": {leaf}"#), r#""visuals": [{ "model": "door.glb" }]"#.to_owned()),
        (String::new(), r#""colliders": [{ "id": "c", "center": [3, 1, 0], "half": [3, 1, 0.1], "part": "leaf" }]"#.to_owned()),
    ] {
        let mut sim = alone(spec(&format!(
            r#"{{ "type": "gate", "parts": [{{ "id": "leaf", "label": "gate", {hinge}{bounds} }}], {rest} }}"#
        )));
        assert!(sim.target(Gaze::at([5.5, 1.7, 1.0], [5.5, 1.7, 0.0])).is_none());
        let found = hit(&sim, [5.5, 1.7, 1.0], [5.5, 1.7, 0.0]).ok_or("no target")?;
        assert_eq!(found.id, "it:part.leaf");
        assert_at(found.position, [5.5, 1.7, 0.1]);
        assert_eq!(id(&sim, [5.5, 1.7, 2.0], [5.5, 1.7, 0.0]), None, "out of reach");
        assert_eq!(id(&sim, [5.5, 2.1, 1.0], [5.5, 2.1, 0.0]), None, "above it");
        assert_eq!(id(&sim, [5.5, 1.7, 1.0], [5.5, 1.7, 1.0]), None, "no direction");

        sim.snap_part("it:leaf", 1.0)?;
        sim.move_object("it", Placement::at([100.0, 0.0, 0.0]))?;
        assert_eq!(id(&sim, [105.5, 1.7, 1.0], [105.5, 1.7, 0.0]), None);
        let loaded: Interactables = rmp_serde::from_slice(&bytes(&sim))?;
        let found = hit(&loaded, [101.0, 1.7, -5.5], [100.0, 1.7, -5.5]).ok_or("no target")?;
        assert_at(found.position, [100.1, 1.7, -5.5]);
        sim.remove("it")?;
        assert_eq!(id(&sim, [101.0, 1.7, -5.5], [100.0, 1.7, -5.5]), None);
    }
    Ok(())
}

#[test]
fn a_body_hides_its_parts_and_stands_for_what_is_on_none() {
    let sim = alone(spec(
        r#"{ "type": "cooler",
        "parts": [{ "id": "drawer", "label": "drawer", "motion": { "kind": "slide" } }],
        "devices": [{ "id": "motor", "kind": "appliance", "aim": [0, 2, 0] }],
        "visuals": [{ "box": [-0.5, 0, -0.5, 0.5, 6, 0.5] }, { "box": [-0.4, 0.2, 0, 0.4, 1, 0.49], "part": "drawer" }] }"#,
    ));
    let level = |y, z| id(&sim, [0.0, y, z], [0.0, y, 0.0]);
    assert_eq!(level(0.5, 1.0).as_deref(), Some("it:part.drawer"));
    assert_eq!(level(0.5, -1.0).as_deref(), Some("it:device.motor"));
    assert_eq!(level(5.5, 1.0), None, "the switch is out of reach from there");
}

#[test]
fn a_drawn_curtain_is_hit_only_where_it_hangs() -> Test {
    let mut sim = alone(spec(
        r#"{ "type": "curtain",
        "parts": [{ "id": "cloth", "label": "curtain", "motion": { "kind": "scale", "axis": [1, 0, 0], "scale": 0.25 } }],
        "visuals": [{ "box": [0, 0, 0, 2, 2, 0], "part": "cloth" }] }"#,
    ));
    sim.snap_part("it:cloth", 1.0)?;
    assert_eq!(id(&sim, [1.0, 1.0, 1.0], [1.0, 1.0, 0.0]), None);
    assert_at(
        hit(&sim, [1.0, 1.0, 1.0], [0.4, 1.0, 0.0]).ok_or("no target")?.position,
        [0.4, 1.0, 0.0],
    );
    Ok(())
}
