use playhouse::prelude::*;

use crate::probe::*;

fn two_boxes() -> EngineBuilder {
    game(|world| {
        world.spawn((Mesh::cube(4.0).unlit().color(Color::RED), pos(0.0, 0.0, -5.0), "far"))?;
        world.spawn((Mesh::cube(1.0).unlit().color(Color::BLUE), "near"))?;
        world.add_reading("boxes", |world| Ok(world.count::<Mesh>()));
        Ok(())
    })
    .level("bare", |_| Ok(()))
    .size(640, 360)
}

#[test]
fn its_key_shows_and_hides_it() -> Result {
    for (key, shown) in [(Some(Key::F1), true), (None, false)] {
        let mut engine = two_boxes().inspector_key(key).headless()?;
        let mut is_shown = |tap: bool| -> Result<bool> {
            tap.then(|| engine.tap(Key::F1));
            Ok(engine.screenshot()?.pixel(12, 12) != Some(Color::TRANSPARENT))
        };
        assert_eq!([is_shown(false)?, is_shown(true)?, is_shown(true)?], [false, shown, false]);
    }
    Ok(())
}

#[test]
fn it_finds_the_nearest_shown_object_under_the_pointer() -> Result {
    let mut engine = two_boxes().headless()?;
    let (near, far) = (engine.world().tagged("near")[0], engine.world().tagged("far")[0]);
    for (x, found) in [(320.0, Some(near)), (350.0, Some(far)), (600.0, None)] {
        engine.move_pointer(vec2(x, 180.0));
        assert_eq!(engine.inspected(), found);
    }
    engine.world_mut().set_hidden(near, true)?;
    engine.move_pointer(vec2(320.0, 180.0));
    assert_eq!(engine.inspected(), Some(far));
    Ok(())
}

#[test]
fn it_freezes_steps_and_changes_the_render_mode_only_while_open() -> Result {
    let mut engine = two_boxes().headless()?;
    let mut frames_after = |key| -> Result<_> {
        engine.tap(key);
        engine.advance(10)?;
        Ok((
            engine.world().time().frame(),
            engine.screenshot()?.pixel(325, 188) == Some(Color::BLUE),
        ))
    };
    assert_eq!(frames_after(Key::F4)?, (10, true));
    assert_eq!(frames_after(Key::F1)?, (20, true));
    assert_eq!(frames_after(Key::F4)?, (20, true));
    assert_eq!(frames_after(Key::F6)?, (21, true));
    assert_eq!(frames_after(Key::F2)?, (21, false));
    assert_eq!(frames_after(Key::F1)?.0, 31);
    Ok(())
}

#[test]
fn readings_keep_their_order_and_survive_a_failing_one() -> Result {
    let mut engine = two_boxes()
        .reading("third", |_| Ok(0))
        .reading("broken", |_| Err::<u8, _>("no sensor".into()))
        .reading("boxes", |_| Ok(true))
        .reading("third", |_| Ok(1.0 / 3.0))
        .headless()?;
    let lines = |engine: &Engine| {
        engine.readings().iter().map(|(name, value)| format!("{name}: {value}")).collect::<Vec<_>>()
    };
    assert_eq!(
        lines(&engine),
        ["third: 0.333", "broken: error: no sensor", "boxes: true", "boxes: 2"]
    );
    engine.world_mut().open_level("bare")?;
    engine.advance(1)?;
    assert_eq!(lines(&engine).len(), 3);
    Ok(())
}
