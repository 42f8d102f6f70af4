use std::f32::consts::TAU;

use super::*;

/// Sends each agent from one point to another. Checks that all arrive, and gives the frames that
/// took and how near any two came.
fn send_all(engine: &mut Engine, trips: &[(Vec3, Vec3)]) -> Result<(u32, f32)> {
    let all = trips.iter().map(|&(from, to)| spawn(engine, walker(from, to)));
    let all = all.collect::<Result<Vec<_>>>()?;
    let (mut frames, mut least) = (0, f32::MAX);
    while frames < 3600 && all.iter().any(|&it| status(engine, it) == NavStatus::Moving) {
        engine.advance(1)?;
        frames += 1;
        let feet: Vec<_> = all.iter().map(|&it| feet_of(engine, it)).collect();
        for (nth, one) in feet.iter().enumerate() {
            least = feet[..nth].iter().map(|other| (one - other).norm()).fold(least, f32::min);
        }
    }
    let ends = all.iter().map(|&it| (status(engine, it), feet_of(engine, it)));
    let late: Vec<_> = ends.filter(|it| it.0 != NavStatus::Arrived).collect();
    assert!(late.is_empty(), "after {frames} frames: {late:?}");
    Ok((frames, least))
}

fn circle(count: u8, radius: f32) -> impl Iterator<Item = Vec3> {
    let angle = move |nth| TAU * f32::from(nth) / f32::from(count);
    (0..count).map(move |nth| axis_angle(UP, angle(nth)) * RIGHT * radius)
}

#[test]
fn two_that_meet_head_on_pass_without_touching_or_losing_much_time() -> Result {
    let trips = [(at(-5.0, 0.0), at(5.0, 0.0)), (at(5.0, 0.0), at(-5.0, 0.0))];
    let (frames, least) = send_all(&mut yard()?, &trips)?;
    assert!(frames < 220 && least > 0.62, "{frames} frames, {least} m");
    Ok(())
}

#[test]
fn a_circle_of_twenty_changes_sides() -> Result {
    let trips: Vec<_> = circle(20, 6.0).map(|it| (it, -it)).collect();
    let (frames, least) = send_all(&mut yard()?, &trips)?;
    assert!(frames < 720 && least > 0.59, "{frames} frames, {least} m");
    Ok(())
}

#[test]
fn a_crowd_that_is_sent_to_one_point_gathers_around_it() -> Result {
    let mut engine = yard()?;
    send_all(&mut engine, &circle(12, 6.0).map(|it| (it, ORIGIN)).collect::<Vec<_>>())?;
    assert!(events::<NavArrived>(&mut engine).iter().all(|it| it.position.norm() < 2.2));
    Ok(())
}

#[test]
fn two_groups_pass_through_one_door_in_opposite_directions() -> Result {
    let mut engine = house(HINGED, LOCKED, &[]).headless()?;
    let places = [-7.0, -5.0, -3.0, -1.0].map(|x| [at(x, 4.0), at(x, -4.0)]);
    let trips = places.iter().flatten().map(|&it| (it, at(it.x, -1.5 * it.z)));
    let (frames, _) = send_all(&mut engine, &trips.collect::<Vec<_>>())?;
    assert!(frames < 1800, "{frames} frames");
    Ok(())
}

#[test]
fn in_a_passage_for_one_somebody_backs_out() -> Result {
    let mut engine = yard()?;
    for x in [-4.25, 4.25] {
        spawn(&mut engine, block([7.5, 2.5, 3.0], [x, 1.25, 0.0]))?;
    }
    send_all(&mut engine, &[(at(0.0, 4.0), at(0.0, -6.0)), (at(0.0, -4.0), at(0.0, 6.0))]).map(drop)
}

#[test]
fn it_steps_round_a_bystander_and_a_loose_crate_and_moves_neither() -> Result {
    let mut engine = yard()?;
    let mut things = vec![spawn(&mut engine, person(at(-2.0, 0.0)))?];
    #[cfg(feature = "dynamics")]
    things.push(spawn(
        &mut engine,
        (Collider::cuboid(0.8, 0.8, 0.8), Body::dynamic(), pos(2.0, 0.4, 0.0)),
    )?);
    let (_, walk) = send(&mut engine, at(-6.0, 0.0), at(6.0, 0.0))?;
    walk.assert_arrived(at(6.0, 0.0));
    assert!(walk.track.len() < 280, "{} frames", walk.track.len());
    for thing in things.drain(..) {
        assert_near(engine.world().transform(thing)?.position.xz().norm(), 2.0, 0.01);
    }
    Ok(())
}

/// Two passages through a thick wall. Bystanders fill the wide one, which is straight ahead.
pub fn blocked_passage(world: &mut World) -> Result {
    world.spawn(floor())?;
    world.spawn(block([7.0, 2.5, 3.0], [-4.5, 1.25, 0.0]))?;
    world.spawn(block([5.0, 2.5, 3.0], [3.5, 1.25, 0.0]))?;
    for x in [-0.65, 0.0, 0.65] {
        world.spawn(person(at(x, 0.0)))?;
    }
    world.spawn((walker(at(0.0, 3.0), at(0.0, -3.0)), "walker")).map(drop)
}

#[test]
fn held_up_by_bystanders_it_takes_another_passage_and_forgets_them_with_its_order() -> Result {
    let mut engine = level(blocked_passage).headless()?;
    let who = the(&engine, "walker");
    let detour = walk(&mut engine, who)?;
    detour.assert_arrived(at(0.0, -3.0));
    assert!(detour.track.iter().any(|it| it.x > 6.0) && detour.track.len() < 900);
    assert_eq!(engine.world().find_path(who, at(0.0, 3.0))?.map(|it| it.len()), Some(2));
    Ok(())
}
