//! Looks as part of a game: by level, in saves, and from the asset folder.

use std::path::Path;

use playhouse::files::MemoryFiles;
use playhouse::{looks::*, prelude::*};

/// A Radiance file of one pixel.
fn radiance([r, g, b]: [u8; 3]) -> Vec<u8> {
    [&b"#?RADIANCE\n\n-Y 1 +X 1\n"[..], &[r, g, b, 129]].concat()
}

fn game() -> EngineBuilder {
    let files = MemoryFiles::new();
    files.insert("red.hdr", radiance([128, 0, 0]));
    Engine::builder()
        .size(32, 32)
        .background(Color::BLUE)
        .asset_source(files)
        .level("plain", |_| Ok(()))
        .level("dusk", |world| {
            let sky = Sky::panorama(&world.assets().panorama("red.hdr")?);
            *world.looks_mut() = Looks::modern().sky(sky).grade(ColorGrade::default().warmth(0.5));
            world.spawn((Probe::new(2.0, 2.0, 2.0).fade(0.3).fixed(), pos(0.0, 0.0, 0.0)))?;
            world.spawn((Light::point().cast_shadow().shadow_strength(0.5), pos(0.0, 3.0, 3.0)))?;
            world.spawn(Mesh::sphere(1.0).material(Material::glass().clearcoat(1.0, 0.1)))?;
            world.fade_screen_to(Color::WHITE.with_alpha(0.5), 1.0)
        })
}

fn middle(engine: &mut Engine) -> Result<[u8; 4]> {
    Ok(engine.screenshot()?.pixel(16, 16).context("no picture")?.to_rgba8())
}

fn go(engine: &mut Engine, level: &str) -> Result {
    engine.world_mut().open_level(level)?;
    engine.advance(1)
}

#[test]
fn each_level_starts_from_the_builders_looks() -> Result {
    for first in [None, Some(Looks::default().sky(Sky::daylight()))] {
        let mut engine = first.iter().cloned().fold(game(), EngineBuilder::looks).headless()?;
        let before = engine.screenshot()?;
        assert_eq!(middle(&mut engine)? == [0, 0, 255, 255], first.is_none());
        go(&mut engine, "dusk")?;
        assert!(engine.world().looks().bloom.is_some() && middle(&mut engine)?[2] < 60);
        go(&mut engine, "plain")?;
        engine.world_mut().fade_screen_in(0.0)?;
        assert_eq!(*engine.world().looks(), first.unwrap_or_default());
        assert_eq!(engine.screenshot()?, before);
    }
    Ok(())
}

#[test]
fn a_fade_outlasts_its_level_and_then_leaves_no_trace() -> Result {
    let (mut engine, mut unfaded) = (game().headless()?, game().headless()?);
    engine.world_mut().fade_screen_to(Color::RED, 1.0)?;
    engine.advance(30)?;
    let [r, _, b, _] = middle(&mut engine)?;
    assert!(r.abs_diff(128) <= 1 && b.abs_diff(127) <= 1 && engine.world().is_screen_fading());
    engine.advance(31)?;
    go(&mut engine, "plain")?;
    assert!(middle(&mut engine)? == [255, 0, 0, 255] && !engine.world().is_screen_fading());
    assert!(engine.world_mut().fade_screen_in(f32::NAN).is_err());
    engine.world_mut().fade_screen_in(0.1)?;
    engine.advance(9)?;

    unfaded.advance(61)?;
    go(&mut unfaded, "plain")?;
    unfaded.advance(9)?;
    assert_eq!(engine.state_hash()?, unfaded.state_hash()?);
    Ok(())
}

#[test]
fn a_stored_save_opens_with_its_sky_probe_glass_and_fade() -> Result {
    let mut engine = game().headless()?;
    go(&mut engine, "dusk")?;
    engine.advance(20)?;
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/looks-1.save");
    if std::env::var_os("PLAYHOUSE_NEW_FIXTURES").is_some() && !fixture.exists() {
        std::fs::write(&fixture, engine.save_to_bytes()?)?;
    }
    let mut loaded = game().headless()?;
    loaded.load_from_bytes(&std::fs::read(fixture)?)?;
    assert_eq!(loaded.world().looks(), engine.world().looks());
    engine.advance(10)?;
    loaded.advance(10)?;
    assert!(loaded.world().is_screen_fading());
    assert_eq!(loaded.screenshot()?, engine.screenshot()?);
    Ok(())
}

#[test]
fn a_panorama_is_shared_and_a_mistake_in_the_looks_is_named() -> Result {
    let mut engine = game().headless()?;
    let [sky, again] = [(); 2].map(|()| engine.world().assets().panorama("red.hdr").unwrap());
    engine.world_mut().looks_mut().sky = Some(Sky::panorama(&sky));
    assert_eq!(middle(&mut engine)?, [255, 0, 0, 255]);
    again.replace(&Panorama::from_bytes(&radiance([0, 128, 0]))?);
    assert_eq!(middle(&mut engine)?, [0, 255, 0, 255]);

    engine.world_mut().looks_mut().bloom = Some(Bloom::default().intensity(f32::NAN));
    engine.advance(1)?;
    assert!(engine.warnings().iter().any(|words| words.contains("the bloom's intensity")));
    Ok(())
}
