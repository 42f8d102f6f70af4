use playhouse::{cameras::*, prelude::*};

use crate::probe::*;

/// A red wall at X = 0 and a blue one at X = 100.
fn walls(more: fn(&mut World) -> Result) -> Result<Engine> {
    let level = move |world: &mut World| {
        world.spawn(Mesh::plane(90.0, 90.0).unlit().color(Color::RED))?;
        world.spawn((Mesh::plane(90.0, 90.0).unlit().color(Color::BLUE), pos(100.0, 0.0, 0.0)))?;
        more(world)
    };
    game(level).backend(BackendChoice::Cpu).headless()
}

/// The colours at the left, in the middle and at the right.
fn across(engine: &mut Engine) -> Result<[Color; 3]> {
    let picture = engine.screenshot()?;
    Ok([10, 78, 150].map(|x| picture.pixel(x, 45).unwrap_or(Color::TRANSPARENT)))
}

#[test]
fn a_split_screen_draws_no_third_view_and_is_saved() -> Result {
    let mut engine = walls(|world| {
        world.spawn((Camera::default(), Pane::new(0.0, 0.0, 0.5, 1.0), pos(100.0, 0.0, 5.0)))?;
        world.spawn((Camera::default(), Pane::new(0.5, 0.0, 0.5, 1.0), pos(0.0, 0.0, 5.0)))?;
        Ok(())
    })?;
    assert_eq!(across(&mut engine)?, [Color::BLUE, Color::BLUE, Color::RED]);
    assert_eq!(engine.render_stats().instances, 2);
    let mut other = walls(|_| Ok(()))?;
    other.load_from_bytes(&engine.save_to_bytes()?)?;
    assert_eq!(across(&mut other)?, [Color::BLUE, Color::BLUE, Color::RED]);
    Ok(())
}

#[test]
fn the_view_follows_the_camera_with_no_pane_and_lies_under_the_others() -> Result {
    let mut engine = walls(|world| {
        world.spawn((Camera::default(), Pane::new(0.8, 0.0, 0.2, 1.0), pos(100.0, 0.0, 5.0)))?;
        world.spawn((Camera::default(), Pane::overlay(2), pos(0.0, 0.0, 5.0)))?;
        world.spawn((Camera::default(), pos(0.0, 0.0, 7.0)))?;
        let gun = Mesh::cube(2.0).unlit().color(Color::LIME);
        world.spawn((gun, Visibility::masked(2), pos(0.0, 0.0, -3.0)))?;
        Ok(())
    })?;
    assert_eq!(engine.world().view().transform.position.z, 7.0);
    assert_eq!(across(&mut engine)?, [Color::RED, Color::LIME, Color::BLUE]);
    let gun = engine.world().single::<Visibility>()?.0;
    engine.world_mut().remove::<Visibility>(gun)?;
    assert_eq!(across(&mut engine)?, [Color::RED, Color::RED, Color::BLUE]);
    Ok(())
}

#[test]
fn attachments_are_levels_of_detail() -> Result {
    let mut engine = walls(|world| {
        let mut rock = world.spawn(pos(0.0, 0.0, 2.0))?;
        for (color, range) in [(Color::LIME, 0.0..10.0), (Color::YELLOW, 10.0..f32::INFINITY)] {
            rock.attach((Mesh::cube(3.0).unlit().color(color), Visibility::within(range)))?;
        }
        Ok(())
    })?;
    assert_eq!(across(&mut engine)?[1], Color::LIME);
    engine.world_mut().view_mut().transform.position.z = 13.0;
    engine.load_from_bytes(&engine.save_to_bytes()?)?;
    assert_eq!(across(&mut engine)?[1], Color::YELLOW);
    Ok(())
}

#[test]
fn a_sprite_shows_a_texture_cameras_feed_without_changing_the_state() -> Result {
    let mut engine = walls(|world| {
        let feed = Image::filled(30, 30, Color::WHITE)?;
        world.spawn((TextureCamera::new(Camera::default(), &feed), pos(100.0, 0.0, 5.0)))?;
        world.spawn((Sprite::new(feed), pos(70.0, 40.0, 0.0)))?;
        Ok(())
    })?;
    let hash = engine.state_hash()?;
    assert_eq!(across(&mut engine)?, [Color::RED, Color::BLUE, Color::RED]);
    assert_eq!(engine.state_hash()?, hash);
    engine.world_mut().single_mut::<TextureCamera>()?.1.visible = false;
    assert_eq!(across(&mut engine)?[1], Color::WHITE);
    Ok(())
}

#[test]
fn a_pane_with_no_camera_is_warned_of() -> Result {
    let mut engine = walls(|world| world.spawn(Pane::default()).map(drop))?;
    engine.advance(1)?;
    assert!(engine.warnings()[0].contains("has a `Pane` and no `Camera`"));
    Ok(())
}
