//! Particles and the other effects, in an engine.

use std::path::Path;

use playhouse::interactables::VisualSpec;
use playhouse::{effects::*, prelude::*};

fn game(level: impl FnMut(&mut World) -> Result + 'static) -> EngineBuilder {
    Engine::builder().size(160, 90).backend(BackendChoice::Cpu).level("main", level)
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, words: &str) {
    let message = result.err().expect("an error").to_string();
    assert!(message.contains(words), "{message}");
}

fn squares() -> Particles {
    let plain = Particles::default().pattern(Pattern::Square).color_over_life([Color::WHITE]);
    plain.size(1.0).speed(0.0).life(1.0)
}

fn start(level: impl FnMut(&mut World) -> Result + 'static) -> Result<Engine> {
    game(level).headless()
}

fn drawn(engine: &mut Engine) -> Result<usize> {
    engine.draw()?;
    Ok(engine.render_stats().instances)
}

fn red_pixels(engine: &mut Engine) -> Result<usize> {
    let pixels = engine.screenshot()?.pixels();
    Ok(pixels.rgba().iter().filter(|&&pixel| pixel == [255, 0, 0, 255]).count())
}

/// One of each component, at rest. It is in a fixture, so it uses no preset that may be retuned.
fn still_life(world: &mut World) -> Result {
    let sheet = Image::from_fn(4, 1, |x, _| Color::hsl(x as f32 * 90.0, 1.0, 0.5))?;
    world.spawn((Mesh::cuboid(12.0, 8.0, 1.0).unlit().color(Color::NAVY), pos(0.0, 0.0, -2.0)))?;
    let fumes = squares().speed(1.0..2.0).pattern(Pattern::Puff).spin(1.0).softness(3.0);
    let chips = squares().speed(3.0).gravity(DOWN).mesh(Mesh::cube(0.3).unlit());
    world.spawn((
        Decal::new(Pattern::Splat, 5.0).unlit(),
        Decal::on_surface(vec3(3.0, 0.0, -1.5), BACK),
    ))?;
    world.spawn((ParticleStream::new(fumes, 60.0), pos(-4.0, -2.0, 0.0)))?;
    world.spawn((ParticleStream::new(chips, 40.0), Trail::default()))?;
    world.spawn((Mesh::cube(1.0).unlit(), Outline::new(Color::GOLD).width(0.2)))?;
    world.spawn((WorldSprite::new(sheet).sheet(4, 1).fps(5.0), pos(3.0, -2.0, 0.0), "sprite"))?;
    world.spawn((WorldText::new("Hi").height(2.0), pos(0.0, 3.0, 0.0))).map(drop)
}

/// Circles, and bursts and shakes the camera in every tenth frame.
#[derive(Component, Serialize, Deserialize)]
#[component(hooks, save)]
struct Comet;

impl Hooks for Comet {
    fn tick(&mut self, me: &mut Actor, _: f32) -> Result {
        let (sin, cos) = float::sin_cos(4.0 * me.time().elapsed() as f32);
        me.transform_mut()?.position = vec3(cos, sin, 0.0) * 3.0;
        if me.time().frame() % 10 == 5 {
            me.burst(Particles::explosion(), 10)?;
            me.shake(Shake::new(1.0))?;
        }
        Ok(())
    }
}

fn fireworks(world: &mut World) -> Result {
    still_life(world)?;
    let tail = (Trail::new(0.6, Color::AQUA), ParticleStream::new(Particles::sparkles(), 50.0));
    world.spawn((Comet, tail)).map(drop)
}

#[test]
fn a_burst_is_no_entity_changes_no_state_and_outlives_its_object() -> Result {
    let mut engine = start(|world| world.spawn((pos(2.0, 0.0, 0.0), "coin")).map(drop))?;
    let (hash, coin) = (engine.state_hash()?, engine.world().tagged("coin")[0]);
    engine.world_mut().actor(coin)?.burst(squares(), 20)?;
    engine.world_mut().shake(Shake::default())?;
    assert_eq!((drawn(&mut engine)?, engine.state_hash()?), (20, hash));

    engine.world_mut().destroy(coin)?;
    engine.advance(59)?;
    let bursts = engine.bursts();
    assert_eq!((bursts.len(), bursts[0].count, bursts[0].transform), (1, 20, pos(2.0, 0.0, 0.0)));
    assert_eq!(drawn(&mut engine)?, 20);
    engine.advance(2)?;
    assert_eq!((engine.bursts().len(), engine.shakes().len(), drawn(&mut engine)?), (0, 0, 0));
    Ok(())
}

#[test]
fn a_frame_looks_the_same_whether_or_not_others_were_drawn() -> Result {
    let (mut watched, mut unwatched) = (start(fireworks)?, start(fireworks)?);
    for _ in 0..40 {
        watched.draw()?;
        watched.advance(1)?;
    }
    unwatched.advance(40)?;
    assert_eq!(watched.screenshot()?, unwatched.screenshot()?);
    assert_eq!(watched.state_hash()?, unwatched.state_hash()?);
    assert_eq!(watched.warnings(), [""; 0]);
    Ok(())
}

#[test]
fn a_rewind_repeats_no_burst_and_comes_to_the_same_pictures() -> Result {
    let mut engine = start(fireworks)?;
    engine.advance(20)?;
    let (checkpoint, before) = (engine.checkpoint()?, engine.screenshot()?);
    engine.advance(20)?;
    let (bursts, after) = (engine.bursts(), engine.screenshot()?);
    assert_eq!(bursts.len(), 4);
    for _ in 0..2 {
        engine.rewind(&checkpoint)?;
        assert_eq!((engine.bursts().len(), engine.screenshot()?), (2, before.clone()));
        engine.advance(20)?;
        assert_eq!((engine.bursts(), engine.screenshot()?), (bursts.clone(), after.clone()));
    }
    Ok(())
}

#[test]
fn a_loaded_game_shows_its_effects_as_they_were() -> Result {
    let mut engine = start(still_life)?;
    engine.advance(30)?;
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/effects-1.save");
    if std::env::var_os("PLAYHOUSE_NEW_FIXTURES").is_some() && !fixture.exists() {
        engine.save(&fixture)?;
    }
    let mut loaded = start(|world| world.burst_at(squares(), 1, ORIGIN))?;
    loaded.advance(1)?;
    loaded.load(&fixture)?;
    for _ in 0..2 {
        assert_eq!(loaded.screenshot()?, engine.screenshot()?);
        engine.advance(15)?;
        loaded.advance(15)?;
    }
    let sprite = loaded.world().get::<WorldSprite>(loaded.world().tagged("sprite")[0])?;
    assert!((sprite.progress - 1.0).abs() < 1e-3, "{}", sprite.progress);
    Ok(())
}

#[test]
fn a_stream_starts_when_spawned_and_runs_out_when_hidden_or_destroyed() -> Result {
    let mut engine = start(|_| Ok(()))?;
    engine.advance(5)?;
    let spout = engine.world_mut().spawn(ParticleStream::new(squares(), 600.0))?.id();
    let mut after = |change: &dyn Fn(&mut World) -> Result, frames, alive: usize| -> Result {
        change(engine.world_mut())?;
        engine.advance(frames)?;
        let drawn = drawn(&mut engine)?;
        assert!(drawn.abs_diff(alive) <= 11, "{drawn} are drawn, not {alive}");
        Ok(())
    };
    after(&|_| Ok(()), 30, 300)?;
    after(&|_| Ok(()), 60, 600)?;
    after(&|world| world.set_hidden(spout, true), 30, 300)?;
    after(&|world| world.set_hidden(spout, false), 15, 300)?;
    after(&|world| world.destroy(spout), 30, 150)?;
    after(&|_| Ok(()), 31, 0)
}

#[test]
fn effects_stand_still_in_a_pause_and_end_with_their_level() -> Result {
    let mut engine = game(fireworks).level("empty", |_| Ok(())).headless()?;
    engine.advance(20)?;
    let picture = engine.screenshot()?;
    engine.world_mut().set_game_paused(true);
    engine.advance(10)?;
    assert_eq!(engine.screenshot()?, picture);
    engine.world_mut().open_level("empty")?;
    engine.advance(20)?;
    assert_eq!((engine.bursts().len(), drawn(&mut engine)?), (0, 0));
    Ok(())
}

#[test]
fn a_shake_moves_the_picture_within_its_range_and_never_the_view() -> Result {
    let mut engine = start(|world| world.spawn(Mesh::cube(4.0).unlit()).map(drop))?;
    let (calm, view) = (engine.screenshot()?, engine.world().view().clone());
    for (source, felt) in [(RIGHT * 50.0, false), (ORIGIN, true)] {
        engine.world_mut().shake_at(Shake::new(3.0).range(40.0), source)?;
        engine.advance(3)?;
        assert_eq!((engine.screenshot()? != calm, engine.world().view()), (felt, &view));
    }
    engine.advance(30)?;
    assert_eq!(engine.screenshot()?, calm);
    Ok(())
}

#[test]
fn an_outline_takes_in_attachments_and_interactive_objects() -> Result {
    let line = Outline::new(Color::RED).width(0.5);
    let mut engine = start(|_| Ok(()))?;
    let mut holder = engine.world_mut().spawn(line)?;
    holder.attach(Mesh::cube(3.0).unlit())?;
    let holder = holder.id();
    let around_mesh = red_pixels(&mut engine)?;
    assert!(around_mesh > 100);
    engine.world_mut().destroy(holder)?;

    let chest = ObjectSpec::new("chest")
        .visual(VisualSpec::new().bounds([-1.5, -1.5, -1.5, 1.5, 1.5, 1.5]));
    let chest = engine.world_mut().spawn((Interactive::new(chest), line))?.id();
    engine.advance(1)?;
    assert!(red_pixels(&mut engine)?.abs_diff(around_mesh) < 30);
    engine.world_mut().remove::<Outline>(chest)?;
    assert_eq!(red_pixels(&mut engine)?, 0);
    Ok(())
}

#[test]
fn mistakes_are_refused_or_warned_of_by_name() -> Result {
    let mut engine = start(|_| Ok(()))?;
    let world = engine.world_mut();
    assert_refused(world.burst_at(squares().drag(-1.0), 5, ORIGIN), "drag of particles is -1");
    assert_refused(world.burst_at(squares(), u32::MAX, ORIGIN), "0 to 1000000");
    assert_refused(world.burst_at(squares(), 5, UP * f32::NAN), "NaN");
    assert_refused(world.shake(Shake::default().range(5.0)), "shake_at");
    assert_refused(world.spawn(Decal::shadow(-1.0)), "size of a decal is -1");
    assert_refused(world.spawn(ParticleStream::new(squares(), f32::NAN)), "rate of a stream");

    let spout = world.spawn((ParticleStream::new(squares(), 5.0), "spout"))?.id();
    engine.advance(1)?;
    engine.world_mut().get_mut::<ParticleStream>(spout)?.rate = -2.0;
    engine.advance(2)?;
    let warnings = engine.warnings();
    assert!(warnings.len() == 1 && warnings[0].contains("spout"), "{warnings:?}");
    assert_eq!(engine.bursts(), []);
    Ok(())
}
