//! What is drawn and heard across a rewind.

use playhouse::prelude::*;

fn yard(world: &mut World) -> Result {
    world.spawn((Camera::default(), pos(0.0, 0.0, 20.0)))?;
    let texture = Image::filled(4, 4, Color::LIME)?;
    for n in 0..200 {
        let place = pos((n % 20) as f32 - 10.0, (n / 20) as f32 - 5.0, 0.0);
        world.spawn((Mesh::cube(0.5).map(&texture).unlit(), place, "box"))?;
    }
    Ok(())
}

#[test]
fn the_renderer_uploads_only_what_a_rewind_changed() -> Result {
    let mut engine = Engine::builder().size(96, 54).level("yard", yard).headless()?;
    engine.advance(1)?;
    let (first, start) = (engine.screenshot()?, engine.checkpoint()?);
    let boxes = engine.world().tagged("box");
    let texture = |engine: &Engine| -> Result<_> {
        Ok(engine.world().get::<Mesh>(boxes[1])?.material.map.as_ref().map(|it| it.image.id()))
    };
    let before = texture(&engine)?;
    engine.world_mut().transform_mut(boxes[0])?.position.z = 5.0;
    engine.world_mut().get_mut::<Mesh>(boxes[1])?.material.color = Color::RED;
    engine.advance(3)?;
    assert_ne!(engine.screenshot()?.to_png()?, first.to_png()?);

    engine.rewind(&start)?;
    assert_eq!(engine.screenshot()?.to_png()?, first.to_png()?);
    let stats = engine.render_stats();
    assert_eq!((stats.uploaded_instances, stats.textures), (2, 1));
    assert_eq!(texture(&engine)?, before);
    Ok(())
}

#[test]
fn an_object_that_gets_an_undone_handle_is_drawn_as_itself() -> Result {
    let game = || Engine::builder().size(96, 54).level("yard", yard).headless();
    let (mut rewound, mut straight) = (game()?, game()?);
    let start = rewound.checkpoint()?;
    let rocket = rewound.world_mut().spawn((Mesh::cube(2.0).unlit(), pos(4.0, 0.0, 5.0)))?.id();
    rewound.draw()?;
    rewound.rewind(&start)?;
    for engine in [&mut rewound, &mut straight] {
        assert_eq!(engine.world_mut().spawn(Mesh::sphere(2.0).unlit())?.id(), rocket);
    }
    assert_eq!(rewound.screenshot()?.to_png()?, straight.screenshot()?.to_png()?);
    Ok(())
}

#[cfg(feature = "audio")]
#[test]
fn a_sound_does_not_follow_the_object_that_gets_its_undone_handle() -> Result {
    use playhouse::audio::*;

    let level = |world: &mut World| world.spawn(Camera::default()).map(drop);
    let mut engine = Engine::builder().level("field", level).headless()?;
    engine.listen(1)?;
    let start = engine.checkpoint()?;
    let mut rocket = engine.world_mut().spawn(pos(-4.0, 0.0, 0.0))?;
    rocket.play(Synth::sine(440.0).envelope(0.0, 2.0, 0.1))?;
    let rocket = rocket.id();
    engine.listen(5)?;

    engine.rewind(&start)?;
    assert_eq!(engine.world_mut().spawn(pos(4.0, 0.0, 0.0))?.id(), rocket);
    let [left, right] = engine.listen(20)?.loudness();
    assert!(left > 1.5 * right, "{left} and {right}");
    Ok(())
}
