use playhouse::prelude::*;

use crate::motion::{assert_near, place, with};
use crate::probe::*;

#[test]
fn intent_covers_the_same_ground_at_any_frame_rate_as_a_slow_wears_off() -> Result {
    for rate in [4, 60, 144] {
        let mut speed = MoveSpeed::new(5.0);
        speed.add_modifier(Modifier::multiply("mud", 0.5).for_seconds(0.4))?;
        let game = empty().combat().clock(Clock::constant(1.0 / f64::from(rate)));
        let (mut engine, object) = with(game, (speed, Intent::new().moving(vec3(3.0, 0.0, 4.0))))?;
        engine.advance(rate as u64)?;
        assert_near(place(&engine, object), vec3(0.6, 0.0, 0.8) * 4.0, 1e-4);
    }
    Ok(())
}

#[test]
fn knockback_suppresses_other_movement_then_removes_itself() -> Result {
    let own = (MoveSpeed::new(1.0), Intent::new().moving(FORWARD), Velocity::new(UP));
    let (mut engine, object) = with(empty().combat(), (own, Knockback::new(RIGHT * 10.0)))?;
    engine.advance(12)?;
    assert_near(place(&engine, object), RIGHT * 2.0, 1e-4);
    assert!(!engine.world().has::<Knockback>(object));
    engine.advance(60)?;
    assert_near(place(&engine, object), vec3(2.0, 1.0, -1.0), 1e-4);
    Ok(())
}

#[test]
fn a_character_is_stopped_by_walls_by_the_end_of_a_shove_and_by_death() -> Result {
    let (mut engine, _) =
        with(empty().combat(), (Collider::cuboid(40.0, 1.0, 40.0).solid(), pos(0.0, -1.41, 0.0)))?;
    let world = engine.world_mut();
    world.spawn((Collider::cuboid(0.2, 4.0, 2.0).solid(), pos(2.0, 0.0, 0.0)))?;
    let walled =
        world.spawn((Character::new(), pos(0.0, 0.0, 0.0), Knockback::new(RIGHT * 50.0)))?.id();
    let shoved =
        world.spawn((Character::new(), pos(0.0, 0.0, 4.0), Knockback::new(RIGHT * 5.0)))?.id();
    let walker = (MoveSpeed::new(2.0), Intent::new().moving(RIGHT), Health::new(1.0));
    let walker = world.spawn((Character::new(), pos(0.0, 0.0, 8.0), walker))?.id();
    engine.advance(30)?;
    engine.world_mut().hurt(walker, 1.0)?;
    engine.advance(30)?;
    assert_near(
        [walled, shoved, walker].map(|it| place(&engine, it).x).into(),
        vec3(1.59, 1.0, 1.0),
        0.02,
    );
    Ok(())
}

#[test]
fn a_bad_intent_names_its_object_and_stops_no_other() -> Result {
    let walker = || (MoveSpeed::new(60.0), Intent::new().moving(RIGHT));
    let (mut engine, lost) = with(empty().combat(), (walker(), "lost"))?;
    let other = engine.world_mut().spawn(walker())?.id();
    engine.world_mut().get_mut::<Intent>(lost)?.movement.x = f32::NAN;
    assert_refused(engine.advance(1), &["lost", "NaN"]);
    assert_eq!((place(&engine, lost), place(&engine, other).x.round()), (ORIGIN, 1.0));
    Ok(())
}
