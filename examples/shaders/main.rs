//! An island drawn with the shaders in `assets/shaders`: water, wind, toon and dissolve. Space sets
//! off a shock wave, which is a screen effect. Edit any of the files while it runs.

mod shapes;

use std::ops::ControlFlow::{Break, Continue};

use playhouse::math::float::cos;
use playhouse::{prelude::*, shaders::*};
use shapes::ground;

const SKY: Color = Color::hex(0xb4dcf5);

fn on_land(x: f32, z: f32) -> Transform {
    pos(x, ground(x, z), z)
}

fn island(world: &mut World) -> Result {
    world.spawn((
        Camera::perspective(36.0),
        Orbit::new(vec3(0.0, 1.1, 0.0), 13.0).angles(0.2, 0.26),
    ))?;
    world.spawn(Light::hemisphere().color(SKY).intensity(1.3))?;
    let sun = Light::directional().color(Color::hex(0xfff1d8)).intensity(2.7).cast_shadow();
    world.spawn((sun, pos(-6.0, 6.0, 3.0).looking_at(ORIGIN)))?;
    world.environment_mut().fog = Some(Fog::linear(SKY, 20.0, 150.0));
    world.spawn(shapes::land()?.receive_shadow())?;

    let depths = ShaderValue::Data(shapes::depths()?.into());
    let water = world.assets().shader("shaders/water.wgsl")?.with("depths", depths)?;
    world.spawn(shapes::sea()?.shader(water.with("sky", SKY)?).roughness(0.15).receive_shadow())?;

    plants(world)?;
    penguin(world, on_land(-1.3, 1.5))?;

    let dissolve = world.assets().shader("shaders/dissolve.wgsl")?;
    let orb = Mesh::sphere(0.7).color(Color::hex(0x6a5fd0)).roughness(0.3).double_sided();
    world.spawn((orb.shader(dissolve).shadows(), pos(1.5, 1.8, 1.3), Phoenix))?;
    Ok(())
}

fn plants(world: &mut World) -> Result {
    let wind = world.assets().shader("shaders/wind.wgsl")?;
    let fir = shapes::fir()?.shader(wind.with("height", 3.0)?.with("sway", 0.3)?).shadows();
    for (x, z, size) in [(-2.7, -0.9, 1.0), (-0.6, -1.9, 1.15), (2.9, -0.8, 0.85), (1.3, -2.0, 0.7)]
    {
        world.spawn((fir.clone(), on_land(x, z).with_scale(Vec3::repeat(size))))?;
    }
    let tuft = shapes::tuft(world.rng())?.shader(wind).receive_shadow();
    for _ in 0..2200 {
        let mut place = on_land(world.rng().range(-5.0..5.0), world.rng().range(-4.0..4.0));
        place.rotate_y(world.rng().range(0.0..6.3));
        if place.position.y > 0.4 {
            world.spawn((tuft.clone(), place))?;
        }
    }
    Ok(())
}

fn penguin(world: &mut World, place: Transform) -> Result {
    let toon = Material::lambert().shader(world.assets().shader("shaders/toon.wgsl")?);
    let (coat, orange) = (Color::hex(0x4a68b8), Color::hex(0xffa030));
    let mut parts = vec![
        (coat, vec3(0.0, 0.75, 0.0), vec3(0.62, 0.72, 0.56)),
        (Color::WHITE, vec3(0.0, 0.68, 0.2), vec3(0.47, 0.55, 0.44)),
        (coat, vec3(0.0, 1.5, 0.03), vec3(0.46, 0.42, 0.44)),
        (orange, vec3(0.0, 1.42, 0.46), vec3(0.14, 0.08, 0.18)),
    ];
    for side in [-1.0, 1.0] {
        parts.extend([
            (Color::WHITE, vec3(0.17 * side, 1.58, 0.36), vec3(0.13, 0.15, 0.1)),
            (Color::BLACK, vec3(0.16 * side, 1.58, 0.44), vec3(0.05, 0.065, 0.04)),
            (coat, vec3(0.62 * side, 0.8, 0.0), vec3(0.14, 0.44, 0.24)),
            (orange, vec3(0.27 * side, 0.1, 0.36), vec3(0.2, 0.1, 0.28)),
        ]);
    }
    let mut penguin = world.spawn(place)?;
    for (color, at, size) in parts {
        let part = Mesh::sphere(1.0).segments(32).material(toon.clone().color(color)).shadows();
        penguin.attach(part)?.offset(Transform::at(at).with_scale(size));
    }
    Ok(())
}

/// Burns away and comes back, and sets off a shock wave when asked to.
#[derive(Component, Serialize, Deserialize)]
#[component(hooks, save)]
struct Phoenix;

impl Hooks for Phoenix {
    fn tick(&mut self, me: &mut Actor, _: f32) -> Result {
        let now = me.time().elapsed() as f32;
        me.get_mut::<Mesh>()?.material.set_parameter("amount", 0.42 - 0.42 * cos(now * 0.8))?;
        if me.input().pressed("shock") {
            let wave = me.assets().shader("shaders/shockwave.wgsl")?.with("start", now)?;
            me.world_mut().spawn((ScreenEffect::new(wave), Lifespan::new(1.0)))?;
        }
        Ok(())
    }
}

fn game() -> EngineBuilder {
    Engine::builder()
        .title("Shaders")
        .asset_folder(playhouse_examples::ASSETS)
        .background(SKY)
        .shadows(true)
        .bindings(Bindings::new().action("shock", [Key::Space]))
        .register::<Phoenix>()
        .level("island", island)
}

fn main() -> Result {
    playhouse_examples::play("shaders", game, |engine| {
        let frame = engine.world().time().frame();
        if frame == 30 {
            engine.tap(Key::Space);
        }
        Ok(if frame < 140 { Continue(()) } else { Break(()) })
    })
}

#[cfg(test)]
mod tests {
    use playhouse::render::ImageTolerance;

    use super::*;

    /// Without multisampling, under which the back ends shade edges at different points.
    fn small(backend: BackendChoice) -> EngineBuilder {
        game().size(320, 180).antialiasing(Antialiasing::Off).backend(backend)
    }

    /// The island two seconds in, with a shock wave under way.
    fn played(backend: BackendChoice) -> Result<Engine> {
        let mut engine = small(backend).headless()?;
        engine.advance(100)?;
        engine.tap(Key::Space);
        engine.advance(20)?;
        Ok(engine)
    }

    #[test]
    fn the_island_looks_right_also_from_a_saved_game() -> Result {
        let mut first = played(BackendChoice::Cpu)?;
        first.assert_looks_like("tests/golden/shaders.png")?;
        let mut second = small(BackendChoice::Cpu).headless()?;
        second.load_from_bytes(&first.save_to_bytes()?)?;
        assert!(second.screenshot()? == first.screenshot()?);
        assert_eq!(first.warnings(), [""; 0]);
        Ok(())
    }

    #[test]
    fn the_back_ends_agree() -> Result {
        let drawn = played(BackendChoice::Gpu).and_then(|mut engine| engine.screenshot());
        if drawn.is_err() && playhouse::render::GpuBackend::new().is_err() {
            assert!(std::env::var_os("PLAYHOUSE_REQUIRE_GPU").is_none(), "there is no adapter");
            return Ok(());
        }
        let tolerance = ImageTolerance::EXACT.channel(8).outliers(0.02);
        let comparison = drawn?.compare(&played(BackendChoice::Cpu)?.screenshot()?, tolerance);
        assert!(comparison.matches, "{comparison}");
        Ok(())
    }
}
