//! Bodies and characters under parents that are mirrored, turned or stretched.

use std::f32::consts::PI;

use playhouse::prelude::*;

use crate::scenes::*;

fn scaled(x: f32, y: f32, z: f32) -> Transform {
    Transform::IDENTITY.with_scale(vec3(x, y, z))
}

/// Lines of parents, from the root down.
fn ancestries() -> Vec<Vec<Transform>> {
    let turned = pos(3.0, 2.0, 1.0).with_rotation(axis_angle(vec3(1.0, 2.0, 3.0), 0.7));
    let scales =
        [[-1.0, 1.0, 1.0], [1.0, -1.0, 1.0], [1.0, -1.0, -1.0], [-1.0; 3], [2.0, 1.0, 0.5]];
    let alone =
        scales.map(|[x, y, z]| [vec![scaled(x, y, z)], vec![turned.with_scale(vec3(x, y, z))]]);
    let mut all = alone.concat();
    all.push(vec![turned]);
    all.push(vec![scaled(1.0, 1.0, -2.0), turned]);
    all.push(vec![turned.with_scale(vec3(-1.0, 1.5, 1.0)), turned, scaled(1.0, -1.0, 1.0)]);
    all
}

/// Checks that `entity` turns steadily about `axis`, once in two seconds.
fn assert_spins(engine: &mut Engine, entity: Entity, axis: Vec3, case: &str) -> Result {
    let start = engine.world().world_transform(entity)?;
    for quarter in 1..=4 {
        engine.advance(30)?;
        let now = engine.world().world_transform(entity)?;
        let expected = axis_angle(axis, PI / 2.0 * quarter as f32) * start.rotation;
        // The body may be one fixed step behind the frame.
        assert!(now.rotation.angle_to(&expected) < 0.07, "quarter {quarter} of {case}");
        assert!((now.position - start.position).norm() < 1e-3, "it drifts in {case}");
    }
    Ok(())
}

#[test]
fn a_free_body_makes_a_turn_in_two_seconds_under_any_parent() -> Result {
    for parents in ancestries() {
        for own in [scaled(1.0, 1.0, 1.0), scaled(-1.0, 1.0, 1.0), scaled(1.0, -2.0, 1.0)] {
            for axis in [UP, vec3(0.6, 0.0, 0.8)] {
                let (case, parents) = (format!("{own:?} under {parents:?}"), parents.clone());
                let own = Transform { position: RIGHT, ..own };
                let mut engine = game(move |world| spinner(world, &parents, own, axis))?;
                let body = subject(&engine);
                assert_spins(&mut engine, body, axis, &case)?;
            }
        }
    }
    Ok(())
}

#[test]
fn so_does_one_that_is_an_attachment() -> Result {
    for parents in ancestries() {
        let mut engine = game(|_| Ok(()))?;
        let world = engine.world_mut();
        let (above, place) = (&parents[..parents.len() - 1], parents[parents.len() - 1]);
        let owner = world.spawn(place)?.id();
        put_under(world, owner, above)?;
        let body = world.attach(owner, Body::kinematic().angular_velocity(UP * PI))?.id();
        assert_spins(&mut engine, body, UP, &format!("{parents:?}"))?;
    }
    Ok(())
}

#[test]
fn a_character_walks_and_rides_a_turning_platform_under_any_parent() -> Result {
    for parents in ancestries() {
        let turning = Body::kinematic().velocity(BACK).angular_velocity(UP);
        let mut engine = game(move |world| rider(world, turning, ORIGIN))?;
        let (walker, lift) = (subject(&engine), engine.world().tagged("lift")[0]);
        put_under(engine.world_mut(), walker, &parents)?;
        engine.world_mut().teleport(walker, vec3(1.0, 0.91, 0.0))?;
        engine.advance(5)?;
        let on_lift = |world: &World| -> Result<(Vec3, Quat)> {
            let (lift, place) = (world.transform(lift)?, world.world_transform(walker)?);
            Ok((lift.to_local_point(place.position), lift.rotation.inverse() * place.rotation))
        };
        let (position, rotation) = on_lift(engine.world())?;
        for _ in 0..60 {
            engine.advance(1)?;
            assert_eq!(engine.world().ground(walker), Some(lift), "{parents:?}");
        }
        let now = on_lift(engine.world())?;
        assert!((now.0 - position).norm() < 0.01, "{now:?} under {parents:?}");
        assert!(now.1.angle_to(&rotation) < 0.01, "{now:?} under {parents:?}");
    }
    Ok(())
}
