//! Weather, added from outside the engine. Edit `assets/weather/april.forecast` as it runs; F1
//! shows its panel.

use std::ops::ControlFlow::{Break, Continue};

use playhouse::{plugin::*, prelude::*};

#[derive(Clone, Deserialize)]
struct Spell {
    name: String,
    seconds: f32,
    rain: f32,
    wind: f32,
    strikes_a_minute: f32,
}

/// An asset: read from a file, and again whenever that is edited.
#[derive(Clone)]
struct Forecast(Vec<Spell>);

impl AssetType for Forecast {
    fn load(files: &AssetReader, path: &str) -> Result<Self> {
        let spells: Vec<Spell> = files.json(path)?;
        let forecast = (!spells.is_empty()).then_some(Self(spells));
        forecast.with_context(|| format!("{path} has no spell of weather; add one"))
    }
}

/// State: saved, hashed and replayed. The forecast is saved as its path.
#[derive(Serialize, Deserialize)]
struct Weather {
    forecast: Handle<Forecast>,
    spell: usize,
    age: f32,
    rain: f32,
}

impl Weather {
    fn spell(&self) -> Spell {
        let forecast = self.forecast.get();
        forecast.0[self.spell % forecast.0.len()].clone()
    }
}

/// A cue: it happens once, and only the picture cares.
#[derive(PartialEq)]
struct Lightning;

fn change_weather(world: &mut World, dt: f32) -> Result {
    let weather = world.resource_mut::<Weather>()?;
    let spell = weather.spell();
    weather.rain += (spell.rain.clamp(0.0, 1.0) - weather.rain) * dt.min(1.0);
    weather.age += dt;
    if weather.age >= spell.seconds {
        (weather.spell, weather.age) = (weather.spell + 1, 0.0);
    }
    if world.rng().chance(spell.strikes_a_minute / 60.0 * dt) {
        world.cue(Lightning);
    }
    Ok(())
}

/// Presentation: it only reads the game, and nothing in it is saved.
#[derive(Default)]
struct Sky {
    drops: Vec<SceneHandle>,
    lightning: CueReader<Lightning>,
    struck: Option<u64>,
}

impl Painter for Sky {
    fn scene(&mut self, picture: &Picture, scene: &mut Scene) -> Result {
        let (weather, time) = (picture.world().resource::<Weather>()?, picture.world().time());
        let (count, streak) = ((weather.rain * 1500.0) as usize, Mesh::cuboid(0.012, 0.012, 0.5));
        let streak = streak.unlit().color(Color::hex(0xb8c8dc));
        self.drops.drain(count.min(self.drops.len())..).try_for_each(|it| scene.remove(it))?;
        self.drops.resize_with(count, || scene.add(&streak, Transform::IDENTITY));
        let (fall, mut rng) = (vec3(weather.spell().wind, -12.0, 0.0), Rng::new(1));
        for &drop in &self.drops {
            let lands = vec3(rng.range(-12.0..12.0), 0.0, rng.range(-10.0..8.0));
            let place = lands - fall * (1.0 - (time.elapsed() + rng.next_f64()).fract() as f32);
            scene.set_matrix(drop, &Transform::at(place).looking_at(place + fall).matrix())?;
        }
        let sky = Color::SKY_BLUE.lerp(Color::hex(0x39424f), weather.rain);
        scene.environment.background = sky;
        scene.environment.fog = Some(Fog::linear(sky, 6.0, 90.0 - 60.0 * weather.rain));
        Ok(())
    }

    fn screen(&mut self, picture: &Picture, screen: &mut ScreenFrame) -> Result {
        let (world, canvas) = (picture.world(), &mut screen.canvas(0));
        let latest = self.lightning.read(picture.kernel().cues()).last();
        self.struck = latest.map(|cue| cue.frame).or(self.struck);
        if self.struck.is_some_and(|frame| world.time().frame().abs_diff(frame) < 5) {
            canvas.fill_rect([0.0, 0.0, 960.0, 540.0], Color::WHITE.with_alpha(0.5));
        }
        let name = world.resource::<Weather>()?.spell().name;
        canvas.text(&Text::new(name).size(28.0), vec2(480.0, 500.0));
        Ok(())
    }
}

struct WeatherPlugin(&'static str);

impl Plugin for WeatherPlugin {
    fn requires(&self) -> Vec<PluginId> {
        vec![PluginId::of::<DrawPlugin>(), PluginId::of::<InspectorPlugin>()]
    }

    fn install(self, setup: &mut Setup) -> Result {
        setup.add_asset_type::<Forecast>(&["forecast"])?;
        setup.save_resource::<Weather>("weather.Weather")?;
        let forecast = setup.world().asset_registry().handle(self.0)?;
        setup.world_mut().insert_resource(Weather { forecast, spell: 0, age: 0.0, rain: 0.0 });
        setup.add_stage(FrameStage::new("weather", change_weather).before(stages::TICKS));
        setup.add_painter(Sky::default())?;
        setup.add_panel("Weather", |world, panel| {
            let weather = world.resource::<Weather>()?;
            panel.row("spell", weather.spell().name).row("rain", weather.rain);
            Ok(())
        })
    }
}

fn wood(world: &mut World) -> Result {
    world.spawn((Camera::default(), pos(0.0, 2.0, 10.0).looking_at(UP * 2.0)))?;
    world.spawn(Light::hemisphere().intensity(2.0))?;
    world.spawn((Light::directional(), pos(3.0, 5.0, 4.0).looking_at(ORIGIN)))?;
    world.spawn(Mesh::cuboid(300.0, 0.01, 300.0).color(Color::hex(0x5d8a4a)))?;
    for _ in 0..40 {
        let place = pos(world.rng().range(-18.0..18.0), 2.0, world.rng().range(-20.0..2.0));
        world.spawn((Mesh::cone(1.1, 4.0).color(Color::hex(0x2f6b45)), place))?;
    }
    Ok(())
}

fn main() -> Result {
    let game = || {
        let game = Engine::builder().asset_folder(playhouse_examples::ASSETS).level("wood", wood);
        game.plugin(WeatherPlugin("weather/april.forecast"))
    };
    playhouse_examples::play("plugin", game, |engine| {
        Ok(if engine.world().time().frame() < 480 { Continue(()) } else { Break(()) })
    })
}
