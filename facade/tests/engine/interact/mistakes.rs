use super::*;
use crate::motion::warnings::warnings_of;

#[test]
fn a_misspelt_key_is_warned_of_once_with_the_right_one() -> Result {
    let lock_with = |key: &'static str| {
        warnings_of(|| {
            let (mut engine, _assets) = start(0.0)?;
            let (player, world) = (player(&engine), engine.world_mut());
            world.insert(world.interactive("door")?, Lock::with_key(key))?;
            world.get_mut::<Inventory>(player)?.add(ItemStack::new("brass_key"));
            press_use(&mut engine, 3)?;
            press_use(&mut engine, 3)
        })
    };
    for (wrong, right) in [("cna", "\"can\"?"), ("bras_key", "\"brass_key\"?")] {
        let warnings = lock_with(wrong)?;
        assert_eq!(warnings.len(), 1, "{warnings:?}");
        assert_refused(Err::<(), _>(&warnings[0]), &["\"door\"", wrong, "did you mean", right]);
    }
    assert_eq!([lock_with("can")?, lock_with("brass_key")?], [[""; 0]; 2]);
    Ok(())
}

#[test]
fn a_lock_on_nothing_and_interactors_that_clash_are_warned_of_once() -> Result {
    let warnings = warnings_of(|| {
        let mut engine = empty().headless()?;
        engine.world_mut().spawn(Lock::default())?;
        engine.world_mut().spawn(Interactor::default())?;
        engine.world_mut().spawn(Interactor::default())?;
        engine.advance(3).map(drop)
    })?;
    assert_eq!(warnings.len(), 3, "{warnings:?}");
    for (warning, words) in
        warnings.iter().zip(["locks nothing", "share a seat", "both have the action"])
    {
        assert!(warning.contains(words), "{warning}");
    }
    Ok(())
}

#[test]
#[cfg(feature = "dynamics")]
fn a_body_that_could_tip_an_object_over_is_refused_in_any_order() -> Result {
    let mut engine = empty().headless()?;
    let (world, words) = (engine.world_mut(), &["Interactive", "Body", "lock_rotation"]);
    world.spawn((Collider::cuboid(50.0, 1.0, 50.0).solid(), pos(0.0, -1.0, 0.0)))?;
    assert_refused(world.spawn((scenes::door("a"), Body::dynamic())), words);
    assert_refused(world.spawn((Body::dynamic(), scenes::door("a"))), words);
    let body = world.spawn(Body::dynamic())?.id();
    assert_refused(world.insert(body, scenes::door("a")), words);
    assert!(!world.has::<Interactive>(body) && world.interactables().is_empty());
    let door = world.spawn(scenes::door("a"))?.id();
    assert_refused(world.insert(door, Body::dynamic()), words);
    assert!(!world.has::<Body>(door));

    let mut upright = Body::dynamic();
    upright.lock_rotation = true;
    world.insert(door, upright)?;
    world.spawn((scenes::door("b"), Body::kinematic(), pos(5.0, 0.0, 0.0)))?;
    engine.advance(90)?;
    assert!(
        (engine.world().interactables().object("a")?.placement().position.y + 0.5).abs() < 0.03
    );
    Ok(())
}

#[test]
fn what_tilts_or_scales_an_object_frame_after_frame_is_one_error() -> Result {
    let (spin, grow) = (Tween::rotation(axis_angle(RIGHT, 1.0), 1.0), Tween::scale(2.0, 1.0));
    for tween in [spin, grow] {
        let mut engine = empty().headless()?;
        engine.world_mut().spawn((scenes::door("a"), tween))?;
        assert_eq!((0..90).filter(|_| engine.advance(1).is_err()).count(), 1);
    }
    Ok(())
}
