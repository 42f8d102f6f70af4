use super::warnings::warnings_of;
use super::*;

fn yaw(degrees: f32) -> Quat {
    axis_angle(UP, degrees.to_radians())
}

/// The warnings for three coins that start at one angle and play one tween.
fn warnings(from: f32, tween: &Tween) -> Result<Vec<String>> {
    warnings_of(|| {
        let mut engine = empty().headless()?;
        for _ in 0..3 {
            let pose = Transform::IDENTITY.with_rotation(yaw(from));
            engine.world_mut().spawn((pose, tween.clone(), "coin"))?;
        }
        engine.advance(30).map(drop)
    })
}

#[test]
fn a_turn_that_the_shortest_way_cuts_short_is_warned_of_once() -> Result {
    for (from, to, cause) in [
        (0.0, 360.0, "does nothing"),
        (0.0, -360.0, "does nothing"),
        (0.0, 720.0, "does nothing"),
        (40.0, 400.0, "does nothing"),
        (0.0, 270.0, "90° the other way"),
        (0.0, -200.0, "160° the other way"),
        (90.0, 360.0, "90° the other way"),
    ] {
        let found = warnings(from, &Tween::rotation(yaw(to), 0.1).delay(0.1))?;
        assert_eq!(found.len(), 1, "{from} to {to}: {found:?}");
        assert_refused(Err::<(), _>(&found[0]), &["\"coin\"", cause, "`then`"]);
    }
    Ok(())
}

#[test]
fn a_short_turn_or_a_chain_of_them_is_not() -> Result {
    let to = |degrees| Tween::rotation(yaw(degrees), 0.1);
    let thirds = to(120.0).then(to(240.0)).then(to(360.0));
    for (from, tween) in
        [(0.0, to(180.0)), (0.0, to(0.0)), (30.0, to(30.0)), (170.0, to(-170.0)), (0.0, thirds)]
    {
        assert_eq!(warnings(from, &tween)?, [""; 0]);
    }
    Ok(())
}
