//! What the settings do to the picture.

use playhouse::{prelude::*, settings::*};

fn yard(backend: BackendChoice) -> EngineBuilder {
    let level = |world: &mut World| {
        world.spawn((Light::directional().cast_shadow(), pos(3.0, 5.0, 1.0).looking_at(ORIGIN)))?;
        world.spawn((Camera::perspective(50.0), pos(0.0, 4.0, 5.0).looking_at(ORIGIN)))?;
        world.spawn((Mesh::cuboid(6.0, 0.1, 6.0).shadows(), pos(0.0, 0.0, 0.0)))?;
        world.spawn((Mesh::sphere(0.8).color(Color::RED).shadows(), pos(0.0, 1.0, 0.0))).map(drop)
    };
    let game = Engine::builder().size(160, 90).backend(backend).background(Color::NAVY);
    game.shadows(true).level("yard", level).overlay(|_, canvas| {
        canvas.fill_rect([canvas.size().x - 3.0, 0.0, 1.0, 20.0], Color::LIME);
        Ok(())
    })
}

fn backends() -> Vec<BackendChoice> {
    if yard(BackendChoice::Gpu).headless().is_ok() {
        return vec![BackendChoice::Cpu, BackendChoice::Gpu];
    }
    let is_required = cfg!(feature = "gpu") && std::env::var_os("PLAYHOUSE_REQUIRE_GPU").is_some();
    assert!(!is_required, "there is no graphics adapter");
    vec![BackendChoice::Cpu]
}

/// The mean difference of a channel, out of 255.
fn difference(a: &Image, b: &Image) -> f32 {
    let (a, b) = (a.pixels(), b.pixels());
    let pairs = a.rgba().as_flattened().iter().zip(b.rgba().as_flattened());
    pairs.map(|(a, b)| f32::from(a.abs_diff(*b))).sum::<f32>() / (4 * a.rgba().len()) as f32
}

#[test]
fn each_quality_changes_the_next_picture_and_can_be_undone() -> Result {
    let changes: [fn(&mut Settings); 6] = [
        |it| it.antialiasing = Antialiasing::Off,
        |it| it.shadows = ShadowQuality::Off,
        |it| it.shadows = ShadowQuality::Low,
        |it| it.shadows = ShadowQuality::High,
        |it| it.render_scale = 0.25,
        |it| it.render_scale = 2.0,
    ];
    for backend in backends() {
        let mut engine = yard(backend).shadow_size(128).headless()?;
        let usual = engine.screenshot()?;
        for (nth, change) in changes.into_iter().enumerate() {
            engine.change_settings(change)?;
            let picture = engine.screenshot()?;
            let by = difference(&picture, &usual);
            assert!(by > 0.0 && by < 5.0, "change {nth} on {backend:?} differs by {by}");
            let line = [156, 157, 158].map(|x| picture.pixel(x, 5));
            assert_eq!(line, [Color::NAVY, Color::LIME, Color::NAVY].map(Some), "it stays sharp");
            engine.change_settings(|it| *it = Settings::default())?;
            assert_eq!(difference(&engine.screenshot()?, &usual), 0.0);
        }
    }
    Ok(())
}

#[test]
fn the_back_ends_agree_at_any_render_scale() -> Result {
    for scale in [0.25, 0.7, 1.5] {
        let mut pictures = Vec::new();
        for backend in backends() {
            let mut engine =
                yard(backend).default_settings(|it| it.render_scale = scale).headless()?;
            for (width, height) in [(1, 1), (0, 0), (201, 77)] {
                engine.resize(width, height);
                engine.draw()?;
            }
            pictures.push(engine.screenshot()?);
        }
        let by = difference(&pictures[0], &pictures[pictures.len() - 1]);
        assert!(by < 1.0, "at {scale} they differ by {by}");
    }
    Ok(())
}

#[test]
fn a_load_does_not_bring_shadows_back() -> Result {
    let mut engine = yard(BackendChoice::Cpu).headless()?;
    let save = engine.save_to_bytes()?;
    engine.change_settings(|it| it.shadows = ShadowQuality::Off)?;
    engine.load_from_bytes(&save)?;
    let mut without = yard(BackendChoice::Cpu).shadows(false).headless()?;
    assert_eq!(difference(&engine.screenshot()?, &without.screenshot()?), 0.0);
    Ok(())
}

#[test]
fn filling_grows_the_field_and_the_view_to_the_windows_shape() -> Result {
    let mut engine =
        yard(BackendChoice::Cpu).default_settings(|it| it.fit = WindowFit::Fill).headless()?;
    let save = engine.save_to_bytes()?;
    for (width, height, field) in [(400, 90, (400, 90)), (320, 640, (160, 320))] {
        engine.resize(width, height);
        engine.advance(1)?;
        engine.load_from_bytes(&save)?;
        assert_eq!(engine.world().view().size(), vec2(field.0 as f32, field.1 as f32));
        let mut made_so = yard(BackendChoice::Cpu).size(field.0, field.1).headless()?;
        made_so.resize(width, height);
        assert_eq!(difference(&engine.screenshot()?, &made_so.screenshot()?), 0.0);
    }
    engine.resize(0, 0);
    engine.world_mut().open_level("yard")?;
    engine.advance(1)?;
    assert_eq!(engine.world().view().size(), vec2(160.0, 320.0), "minimised, it keeps its shape");
    engine.change_settings(|it| it.fit = WindowFit::Bars)?;
    engine.advance(1)?;
    assert_eq!(engine.viewport().logical_size(), vec2(160.0, 90.0));
    Ok(())
}

#[test]
fn a_slots_picture_shows_the_place_without_the_menu() -> Result {
    for backend in backends() {
        let menu = |_: &World, canvas: &mut Canvas| {
            canvas.fill(Color::WHITE);
            Ok(())
        };
        let mut engine = yard(backend).overlay(menu).headless()?;
        let before = engine.screenshot()?;
        engine.save_slot("here")?;
        engine.flush_files()?;
        let mut bare = yard(backend).headless()?;
        bare.resize(256, 144);
        let picture = engine.world().slot_picture("here").context("a picture")?;
        assert!(difference(picture, &bare.screenshot()?) < 0.2);
        assert_eq!(difference(&engine.screenshot()?, &before), 0.0);
    }
    Ok(())
}
