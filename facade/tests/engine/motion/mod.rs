//! Lifespans, following, moving to a point, and tweens.

mod following;
mod helpers;
mod turns;
mod tweens;
pub mod warnings;

use playhouse::prelude::*;

use crate::probe::*;

/// An empty game and one object in it.
pub fn with(builder: EngineBuilder, list: impl Bundle) -> Result<(Engine, Entity)> {
    let mut engine = builder.headless()?;
    let object = engine.world_mut().spawn(list)?.id();
    Ok((engine, object))
}

pub fn place(engine: &Engine, object: Entity) -> Vec3 {
    engine.world().world_transform(object).unwrap().position
}

#[track_caller]
pub fn assert_near(found: Vec3, expected: Vec3, tolerance: f32) {
    assert!((found - expected).norm() <= tolerance, "{found:?} is not {expected:?}");
}

/// Checks that a game which moves to a new engine after every frame saves the same bytes as one
/// that does not.
pub fn assert_resumes_at_every_frame(
    game: impl Fn() -> EngineBuilder,
    frames: u32,
) -> Result<Engine> {
    let game = || game().clock(Clock::jitter(0.005, 0.05, 3)).headless();
    let (mut unbroken, mut moved) = (game()?, game()?);
    for frame in 0..frames {
        let save = moved.save_to_bytes()?;
        assert!(save == unbroken.save_to_bytes()?, "the saves differ at frame {frame}");
        moved = game()?;
        moved.load_from_bytes(&save)?;
        moved.advance(1)?;
        unbroken.advance(1)?;
    }
    Ok(moved)
}

#[test]
fn everything_goes_on_from_a_save_at_any_frame() -> Result {
    let level = |world: &mut World| {
        let bob = Tween::scale(2.0, 0.3).easing(Easing::OutElastic).yoyo().forever();
        let tint = Tween::color(Color::RED, 0.3).then(Tween::rotation(axis_angle(UP, 2.0), 0.5));
        let leader =
            world.spawn((Mesh::cube(1.0), MoveTo::new(RIGHT * 3.0, 4.0), tint.and(bob)))?.id();
        let life = Lifespan::new(1.0).fade(0.6);
        world.spawn((Mesh::cube(1.0), Follow::new(leader).lag(0.2), life, "tail")).map(drop)
    };
    let engine = assert_resumes_at_every_frame(|| game(level), 50)?;
    assert_eq!((engine.world().tagged("tail").len(), engine.world().count::<MoveTo>()), (0, 0));
    Ok(())
}

#[test]
fn nothing_moves_while_its_object_or_the_game_is_paused() -> Result {
    let list = (Lifespan::new(0.1), MoveTo::new(UP, 1.0), Tween::scale(2.0, 1.0));
    let (mut engine, object) = with(empty(), list)?;
    engine.world_mut().set_paused(object, true)?;
    engine.advance(30)?;
    engine.world_mut().set_paused(object, false)?;
    engine.world_mut().set_game_paused(true);
    engine.advance(30)?;
    assert_eq!(engine.world().transform(object)?, Transform::IDENTITY);
    assert_eq!(engine.world().get::<Lifespan>(object)?.remaining(), 0.1);
    Ok(())
}

#[test]
fn bad_numbers_are_refused_and_nothing_is_spawned() -> Result {
    let (mut engine, object) = with(empty(), Tween::scale(2.0, 1.0))?;
    let world = engine.world_mut();
    assert_refused(world.spawn(Lifespan::new(-1.0)), &["lifespan", "-1"]);
    assert_refused(world.spawn(Lifespan::new(1.0).fade(f32::NAN)), &["fade", "NaN"]);
    assert_refused(world.spawn(Follow::new(object).lag(f32::INFINITY)), &["lag"]);
    assert_refused(world.spawn(MoveTo::new(UP * f32::NAN, 1.0)), &["destination"]);
    assert_refused(world.spawn(MoveTo::new(UP, -1.0)), &["speed"]);
    assert_refused(world.actor(object)?.move_at(UP * f32::NAN, 0.1), &["velocity"]);
    let grow = |seconds| Tween::scale(3.0, seconds);
    for (tween, word) in [
        (Tween::opacity(f32::NAN, 1.0), "value"),
        (grow(-1.0), "length"),
        (grow(1.0).delay(f32::NAN), "delay"),
        (grow(0.0).forever(), "repeats nothing"),
        (grow(1.0).forever().then(grow(1.0)), "for ever"),
    ] {
        assert_refused(world.spawn(tween.clone()), &[word]);
        assert_refused(world.actor(object)?.tween(tween), &[word]);
    }
    assert_eq!((world.len(), world.get::<Tween>(object)?.remaining()), (1, 1.0));
    Ok(())
}
