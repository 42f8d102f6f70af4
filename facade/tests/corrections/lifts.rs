//! Characters on floors that go down, whether a hook moves the floor or it is a body.

use playhouse::prelude::*;

use crate::scenes::*;

fn feet(engine: &Engine) -> Result<Vec3> {
    Ok(engine.world().transform(subject(engine))?.position - UP * 0.91)
}

/// A rider whose floor starts down at `speed` once it stands there.
fn sinking(is_body: bool, speed: f32, walk: Vec3) -> Result<Engine> {
    let mut engine = game(move |world| rider(world, Platform::default(), walk))?;
    engine.advance(5)?;
    let lift = engine.world().tagged("lift")[0];
    if is_body {
        engine.world_mut().insert(lift, Body::kinematic().velocity(DOWN * speed))?;
    } else {
        engine.world_mut().get_mut::<Platform>(lift)?.velocity = DOWN * speed;
    }
    Ok(engine)
}

#[test]
fn a_character_that_walks_off_a_descending_lift_keeps_its_speed() -> Result {
    for is_body in [false, true] {
        let mut engine = sinking(is_body, 10.0, RIGHT * 4.0)?;
        while feet(&engine)?.x < 2.45 {
            engine.advance(1)?;
        }
        let fall = -engine.world().get::<Character>(subject(&engine))?.velocity().y;
        assert!((10.0..12.5).contains(&fall), "{fall} m/s");
    }
    Ok(())
}

#[test]
fn a_character_falls_freely_when_its_floor_shoots_away() -> Result {
    for is_body in [false, true] {
        let mut engine = sinking(is_body, 20.0, ORIGIN)?;
        engine.advance(30)?;
        assert!((feet(&engine)?.y + 2.5).abs() < 0.2, "{:?}", feet(&engine)?);
    }
    Ok(())
}

#[test]
fn a_character_falls_after_a_floor_that_is_teleported() -> Result {
    let mut engine = sinking(false, 0.0, ORIGIN)?;
    let lift = engine.world().tagged("lift")[0];
    engine.world_mut().teleport(lift, DOWN * 4.1)?;
    for height in [-2.5, -4.0] {
        engine.advance(30)?;
        assert!((feet(&engine)?.y - height).abs() < 0.01, "{:?}", feet(&engine)?);
    }
    Ok(())
}
