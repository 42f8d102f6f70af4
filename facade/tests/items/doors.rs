use playhouse::interactables::InteractEvent;
use playhouse::prelude::*;

use crate::room::*;

/// A leaf 1 m wide that swings from (-0.7, -0.8) towards +Z, and so through the player.
fn hall(version: u32, stops: &str) -> EngineBuilder {
    let pack = format!(
        r#"{{ "version": {version}, "objects": [
          {{ "id": "door", "pos": [-0.7, 0, -0.8], "spec": {{ "type": "door",
            "parts": [{{ "id": "leaf", "motion": {{ "kind": "hinge", "angle": -1.57 }}, "label": "door" {stops} }}],
            "visuals": [{{ "box": [0, 0, -0.02, 1, 2, 0.02], "part": "leaf", "solid": true }}] }} }},
          {{ "id": "tray", "pos": [9, 1, 0], "spec": {{ "type": "tray",
            "parts": [{{ "id": "top", "motion": {{ "kind": "slide", "axis": [1, 0, 0] }} }}],
            "visuals": [{{ "box": [-1, -0.1, -1, 1, 0, 1], "part": "top", "solid": true }}] }} }}] }}"#
    );
    furnished(&pack).0
}

fn swing(engine: &mut Engine, target: f32) -> Result<f32> {
    engine.world_mut().interactables_mut().set_part("door:leaf", target)?;
    engine.advance(90)?;
    Ok(engine.world().interactables().part_t("door:leaf")?)
}

#[test]
fn a_door_waits_for_the_player_and_goes_on_when_they_leave() -> Result {
    let mut engine = start(hall(2, "").setup(|world| {
        world.on(|world, event: &InteractEvent| match event {
            InteractEvent::Blocked { part, .. } => note(world, part),
            _ => Ok(()),
        });
        Ok(())
    }))?;
    let t = swing(&mut engine, 1.0)?;
    assert!((0.2..0.45).contains(&t), "{t}");
    assert!(place(&engine, player(&engine)).xz().norm() < 0.02);
    assert_eq!(notes(&mut engine), ["leaf"]);
    assert_eq!(swing(&mut engine, 0.0)?, 0.0, "it can always go back");

    swing(&mut engine, 1.0)?;
    hold(&mut engine, Key::S, 60)?;
    assert_eq!(engine.world().interactables().part_t("door:leaf")?, 1.0);
    Ok(())
}

#[test]
fn only_a_door_that_is_new_or_told_to_stops_at_a_heavy_body() -> Result {
    for (version, stops, expected) in
        [(2, "", true), (2, r#", "stops": false"#, false), (1, "", false)]
    {
        let mut engine = start(hall(version, stops))?;
        let (me, at) = (player(&engine), vec3(-0.1, 0.25, -0.2));
        engine.world_mut().teleport(me, vec3(5.0, 0.91, 5.0))?;
        let safe =
            (Collider::cuboid(0.5, 0.5, 0.5), Body::dynamic().mass(500.0), Transform::at(at));
        let safe = engine.world_mut().spawn(safe)?.id();
        let t = swing(&mut engine, 1.0)?;
        let moved = (place(&engine, safe) - at).norm();
        assert_eq!(
            (t < 0.5, moved < 0.005),
            (expected, expected),
            "{version}{stops}: {t}, {moved}"
        );
    }
    Ok(())
}

#[test]
fn a_part_slides_under_what_rests_on_it() -> Result {
    let mut engine = start(hall(2, ""))?;
    let me = player(&engine);
    engine.world_mut().teleport(me, vec3(9.0, 1.95, 0.6))?;
    engine.world_mut().spawn((
        Collider::cuboid(0.2, 0.2, 0.2),
        Body::dynamic(),
        pos(9.0, 1.1, -0.5),
    ))?;
    engine.advance(30)?;
    engine.world_mut().interactables_mut().set_part("tray:top", 1.0)?;
    engine.advance(30)?;
    assert_eq!(engine.world().interactables().part_t("tray:top")?, 1.0);
    Ok(())
}

#[test]
fn a_waiting_door_survives_a_save_a_rewind_and_a_replay() -> Result {
    let first = |engine: &mut Engine| swing(engine, 1.0).map(drop);
    assert_repeats(|| hall(2, ""), first, |engine| hold(engine, Key::S, 12))
}
