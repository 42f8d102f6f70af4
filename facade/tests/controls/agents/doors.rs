use super::*;

const HALL: Vec3 = vec3(-3.0, 0.0, 4.0);
const STUDY: Vec3 = vec3(-3.0, 0.0, -4.0);

fn opened(engine: &Engine) -> [bool; 2] {
    ["west", "east"].map(|door| is_open(engine, door))
}

#[test]
fn it_opens_the_door_on_its_way_from_either_side_however_that_moves() -> Result {
    let sliding = r#""motion": { "kind": "slide", "axis": [-1, 0, 0], "distance": 1 }"#;
    let rising = r#""motion": { "kind": "slide", "axis": [0, 1, 0], "distance": 2, "speed": 0.2 }"#;
    for leaf in [HINGED, sliding, rising] {
        for (from, to) in [(HALL, STUDY), (STUDY, HALL), (at(-4.0, -0.4), HALL)] {
            let mut engine = house(leaf, HINGED, &[]).headless()?;
            let (_, walk) = send(&mut engine, from, to)?;
            walk.assert_arrived(to);
            assert!(opened(&engine) == [true, false] && walk.length() < 10.0, "{}", walk.length());
        }
    }
    Ok(())
}

#[test]
fn with_no_key_it_goes_by_the_other_door_and_with_one_it_unlocks_the_near_one() -> Result {
    for has_key in [false, true] {
        let mut engine = house(LOCKED, HINGED, &[]).headless()?;
        let who = spawn(&mut engine, walker(HALL, STUDY))?;
        if has_key {
            engine.world_mut().get_mut::<Inventory>(who)?.add(ItemStack::new("key"));
        }
        walk(&mut engine, who)?.assert_arrived(STUDY);
        assert_eq!(opened(&engine), [has_key, !has_key]);
        assert_eq!(engine.world().interactables().is_locked("west:leaf")?, !has_key);
    }
    Ok(())
}

#[test]
fn it_fails_at_once_when_each_door_is_locked_in_its_own_way() -> Result {
    let conditional = r#""motion": { "kind": "hinge" }, "if": { "flag": "day" }"#;
    let mut engine = house(HINGED, conditional, &[]).headless()?;
    let world = engine.world_mut();
    world.insert(world.interactive("west")?, Lock::with_key("key"))?;
    let (who, walk) = send(&mut engine, HALL, STUDY)?;
    walk.assert_failed(NavFailure::Locked);
    assert!(walk.track.len() == 2 && engine.world().find_path(who, STUDY)?.is_none());

    engine.world_mut().interactables_mut().set_flag("day", true);
    walk_to(&mut engine, who, STUDY)?.assert_arrived(STUDY);
    assert_eq!(opened(&engine), [false, true]);
    Ok(())
}

#[test]
fn a_door_that_is_shut_in_its_face_is_opened_again_unless_it_is_locked_too() -> Result {
    for locks in [false, true] {
        let mut engine = house(LOCKED, HINGED, &[]).headless()?;
        let sim = engine.world_mut().interactables_mut();
        sim.set_locked("west:leaf", false)?;
        sim.snap_part("west:leaf", 1.0)?;
        let who = spawn(&mut engine, walker(HALL, STUDY))?;
        engine.advance(45)?;
        let sim = engine.world_mut().interactables_mut();
        sim.set_part("west:leaf", 0.0)?;
        sim.set_locked("west:leaf", locks)?;
        walk(&mut engine, who)?.assert_arrived(STUDY);
        assert_eq!(opened(&engine), [!locks, locks]);
    }
    Ok(())
}

#[test]
#[cfg(feature = "dynamics")]
fn it_tries_the_other_door_when_a_safe_jams_the_first_or_fills_its_doorway() -> Result {
    for (starts_at, safe) in [(0.0, pos(-3.9, 0.5, -0.5)), (1.0, pos(-3.95, 0.5, 0.0))] {
        let mut engine = house(HINGED, HINGED, &[]).headless()?;
        engine.world_mut().interactables_mut().snap_part("west:leaf", starts_at)?;
        spawn(&mut engine, (Collider::cuboid(0.7, 1.0, 0.7), Body::dynamic().mass(2000.0), safe))?;
        send(&mut engine, HALL, STUDY)?.1.assert_arrived(STUDY);
        assert!(is_open(&engine, "east"));
    }
    Ok(())
}

#[test]
fn an_animal_passes_only_a_door_that_stands_open() -> Result {
    let mut engine = house(HINGED, HINGED, &[]).headless()?;
    let dog = spawn(&mut engine, (person(HALL), NavAgent::new(SPEED).without_doors()))?;
    walk_to(&mut engine, dog, STUDY)?.assert_failed(NavFailure::Locked);
    engine.world_mut().interactables_mut().set_part("east:leaf", 1.0)?;
    walk_to(&mut engine, dog, STUDY)?.assert_arrived(STUDY);
    assert_eq!(opened(&engine), [false, true]);
    Ok(())
}

#[test]
fn a_door_that_is_ajar_or_destroyed_is_no_trouble() -> Result {
    let mut engine = house(HINGED, LOCKED, &[]).headless()?;
    engine.world_mut().interactables_mut().snap_part("west:leaf", 0.3)?;
    let (who, walk) = send(&mut engine, HALL, STUDY)?;
    walk.assert_arrived(STUDY);

    let world = engine.world_mut();
    world.destroy(world.interactive("east")?)?;
    let back = walk_to(&mut engine, who, at(5.0, 2.0))?;
    back.assert_arrived(at(5.0, 2.0));
    assert!(back.track.iter().all(|it| it.x > -3.1));
    Ok(())
}

#[test]
fn two_that_meet_at_a_closed_door_both_get_through() -> Result {
    let mut engine = house(HINGED, LOCKED, &[]).headless()?;
    let (one, other) =
        (spawn(&mut engine, walker(HALL, STUDY))?, spawn(&mut engine, walker(STUDY, HALL))?);
    walk(&mut engine, one)?.assert_arrived(STUDY);
    walk(&mut engine, other)?.assert_arrived(HALL);
    Ok(())
}
