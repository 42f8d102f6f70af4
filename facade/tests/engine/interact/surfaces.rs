use super::*;

fn target_from(engine: &mut Engine, pose: Transform) -> Result<Option<String>> {
    let player = player(engine);
    *engine.world_mut().transform_mut(player)? = pose;
    engine.advance(1)?;
    Ok(me(engine).target().map(|target| target.id.clone()))
}

#[test]
fn a_level_look_at_a_door_has_a_prompt_from_any_distance_within_reach() -> Result {
    let mut engine = game(scenes::close_to_a_door).headless()?;
    for step in 1..=17 {
        let target = target_from(&mut engine, pos(0.3, 1.7, step as f32 / 10.0))?;
        assert_eq!(target.as_deref(), Some("front:part.leaf"), "step {step}");
    }
    assert_eq!(target_from(&mut engine, pos(0.3, 1.7, 1.9))?, None);
    assert_eq!(target_from(&mut engine, pos(0.7, 1.7, 0.5))?, None);

    target_from(&mut engine, pos(0.0, 1.7, 0.5))?;
    press_use(&mut engine, 90)?;
    assert_eq!(prompt(&engine), None);
    target_from(&mut engine, pos(0.2, 1.7, -0.5).looking_at(vec3(-1.0, 1.7, -0.5)))?;
    assert_eq!(prompt(&engine), Some("Close door"));
    Ok(())
}

#[test]
fn a_wall_hides_a_surface_that_is_behind_it_or_in_it() -> Result {
    for (thickness, z) in [(0.05, 0.4), (0.6, 0.0)] {
        let mut engine = game(scenes::close_to_a_door).headless()?;
        engine
            .world_mut()
            .spawn((Collider::cuboid(4.0, 4.0, thickness).solid(), pos(0.0, 1.0, z)))?;
        press_use(&mut engine, 90)?;
        assert_eq!(prompt(&engine), None);
        assert!(!engine.world().interactables().is_open("front:leaf")?);
    }
    Ok(())
}

#[test]
fn a_point_in_the_cone_wins_over_a_surface() -> Result {
    let mut engine = game(scenes::close_to_a_door).headless()?;
    let bell = sim::DeviceSpec::new("bell", sim::DeviceKind::Appliance).aim([0.2, 1.7, 0.1]);
    engine
        .world_mut()
        .spawn(Interactive::new(ObjectSpec::new("bell").device(bell)).with_id("bell"))?;
    assert_eq!(target_from(&mut engine, pos(0.0, 1.7, 0.8))?.as_deref(), Some("bell:device.bell"));
    Ok(())
}

#[test]
fn a_surface_target_is_still_used_after_a_load() -> Result {
    let mut engine = game(scenes::close_to_a_door).headless()?;
    target_from(&mut engine, pos(0.0, 1.7, 0.5))?;
    let mut later = game(scenes::close_to_a_door).headless()?;
    later.load_from_bytes(&engine.save_to_bytes()?)?;
    assert_eq!(prompt(&later), Some("Open door"));
    for engine in [&mut engine, &mut later] {
        press_use(engine, 90)?;
    }
    assert_eq!(prompt(&later), None);
    assert_eq!(later.state_hash()?, engine.state_hash()?);
    Ok(())
}
