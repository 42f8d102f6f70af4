use playhouse::{gameplay::*, prelude::*};

use crate::probe::*;

fn watching(lens: Camera, rule: Offscreen) -> EngineBuilder {
    game(move |world| {
        world.spawn(lens)?;
        world.spawn((rule.clone(), pos(0.0, 0.0, -10.0), "bird")).map(drop)
    })
    .setup(log::<LeftView>)
    .setup(log::<EnteredView>)
}

fn is_off_at(engine: &mut Engine, place: Vec3) -> Result<bool> {
    let bird = the(engine, "bird");
    engine.world_mut().transform_mut(bird)?.position = place;
    engine.advance(1)?;
    Ok(engine.world().get::<Offscreen>(bird)?.is_offscreen())
}

#[test]
fn by_default_only_distance_counts_and_each_crossing_is_told_once() -> Result {
    let mut engine = watching(Camera::default(), Offscreen::default()).headless()?;
    for (z, is_off) in [(99.0, false), (101.0, true), (-500.0, true), (-99.0, false)] {
        assert_eq!(is_off_at(&mut engine, BACK * z)?, is_off);
    }
    assert_eq!(events::<LeftView>(&mut engine).len(), 1);
    assert_eq!(events::<EnteredView>(&mut engine).len(), 1);
    Ok(())
}

#[test]
fn the_frustum_agrees_with_the_view_and_allows_for_the_objects_size() -> Result {
    let mut rng = Rng::new(3);
    for lens in [Camera::perspective(60.0), Camera::orthographic(12.0)] {
        let mut engine = watching(lens, Offscreen::default().frustum(0.0)).headless()?;
        for _ in 0..100 {
            let place = vec3(rng.range(-15.0..15.0), rng.range(-9.0..9.0), rng.range(-30.0..8.0));
            let is_off = is_off_at(&mut engine, place)?;
            assert_eq!(is_off, !engine.world().view().world_to_logical(place).visible, "{place:?}");
        }
    }
    let big = Offscreen::default().frustum(2.0);
    let mut engine = watching(Camera::orthographic(12.0), big).headless()?;
    assert!(!is_off_at(&mut engine, vec3(0.0, 7.9, -5.0))?);
    assert!(is_off_at(&mut engine, vec3(0.0, 8.1, -5.0))?);
    Ok(())
}

#[test]
fn it_hides_and_pauses_until_the_object_is_back_or_it_is_removed() -> Result {
    let mut engine =
        watching(Camera::default(), Offscreen::beyond(20.0).hide().pause()).headless()?;
    let bird = the(&engine, "bird");
    let switches = |engine: &Engine| (engine.world().hidden(bird), engine.world().paused(bird));
    for (x, away) in [(30.0, true), (10.0, false), (30.0, true)] {
        is_off_at(&mut engine, RIGHT * x)?;
        assert_eq!(switches(&engine), (away, away));
    }
    engine.world_mut().remove::<Offscreen>(bird)?;
    assert_eq!(switches(&engine), (false, false));
    assert_refused(spawn(&mut engine, Offscreen::beyond(-1.0)), &["distance", "-1"]);
    Ok(())
}

#[test]
fn it_destroys_what_flies_away_across_saves_rewinds_and_replays() -> Result {
    let game = || {
        game(|world| {
            let flight = MoveTo::new(RIGHT * 100.0, 60.0);
            world
                .spawn((Offscreen::beyond(20.0).destroy(), flight, Collider::sphere(1.0)))
                .map(drop)
        })
    };
    assert!(assert_survives(game, 25, |_, _| {})?.world().is_empty());
    Ok(())
}
