//! The game itself.

use playhouse::{audio::*, prelude::*};

const SAVE_FILE: &str = "collect.save";
const HALF_FIELD: f32 = 9.0;

/// What lasts from one level to the next.
#[derive(Default, Serialize, Deserialize)]
pub struct Score {
    pub coins: u32,
    pub won: bool,
}

#[derive(Component, Serialize, Deserialize)]
#[component(hooks, save, on(Timer))]
pub struct Player {
    speed: f32,
}

impl Hooks for Player {
    fn tick(&mut self, me: &mut Actor, dt: f32) -> Result {
        let wish = me.input().vector("sideways", "forward");
        let step = vec3(wish.x, 0.0, -wish.y) * self.speed * dt;
        let place = me.transform_mut()?;
        place.position = Aabb::from_center(ORIGIN, Vec3::repeat(HALF_FIELD))
            .closest_point(place.position + step);
        if step != ORIGIN {
            place.rotation = slerp(place.rotation, look_rotation(step, UP), (12.0 * dt).min(1.0));
        }

        let here = place.position;
        for coin in me.world().tagged("coin") {
            if me.world().transform(coin)?.position.metric_distance(&here) < 0.9 {
                me.play(Sfx::Coin)?.vary_pitch(0.04).range(15.0, 60.0);
                me.world_mut().destroy(coin)?;
                me.world_mut().resource_mut::<Score>()?.coins += 1;
                if me.world().tagged("coin").is_empty() {
                    me.after(1.0, "cleared")?;
                    me.play(Sfx::Win)?.everywhere();
                }
            }
        }
        Ok(())
    }
}

impl On<Timer> for Player {
    fn on(&mut self, me: &mut Actor, _: &Timer) -> Result {
        match me.level() {
            "meadow" => me.open_level("dusk")?,
            _ => me.world_mut().resource_mut::<Score>()?.won = true,
        }
        Ok(())
    }
}

#[derive(Component, Serialize, Deserialize)]
#[component(hooks, save)]
struct Spin(f32);

impl Hooks for Spin {
    fn tick(&mut self, me: &mut Actor, dt: f32) -> Result {
        me.transform_mut()?.rotate_y(self.0 * dt);
        Ok(())
    }
}

/// The keys that work in a pause too, and the message that they leave on the screen.
#[derive(Component, Default, Serialize, Deserialize)]
#[component(hooks, save)]
struct Menu {
    message: String,
    seconds_left: f32,
}

impl Hooks for Menu {
    fn tick(&mut self, me: &mut Actor, dt: f32) -> Result {
        self.seconds_left = (self.seconds_left - dt).max(0.0);
        if me.input().pressed("pause") {
            let paused = me.world().is_game_paused();
            me.world_mut().set_game_paused(!paused);
            me.play(Sfx::Click)?.bus(Bus::INTERFACE);
        }
        if me.input().pressed("save") {
            me.save_game(SAVE_FILE);
        }
        if me.input().pressed("load") {
            me.load_game(SAVE_FILE);
        }
        if me.input().pressed("quit") {
            me.quit();
        }
        Ok(())
    }
}

fn announce(world: &mut World, event: &SaveEvent) -> Result {
    let message = match event {
        SaveEvent::Saved(_) => "Saved",
        SaveEvent::Loaded(_) => "Loaded",
        _ => return Ok(()),
    };
    *world.single_mut::<Menu>()?.1 = Menu { message: message.into(), seconds_left: 1.5 };
    Ok(())
}

fn field(world: &mut World, sky: Color, grass: Color, sun: Color, coins: u32) -> Result {
    world.environment_mut().background = sky;
    world.spawn(Light::hemisphere().color(sky).intensity(1.8))?;
    let sunlight = Light::directional().color(sun).intensity(2.4).cast_shadow();
    world.spawn((sunlight, pos(-6.0, 9.0, 5.0).looking_at(ORIGIN)))?;
    world.spawn((
        Mesh::cuboid(24.0, 1.0, 24.0).color(grass).receive_shadow(),
        pos(0.0, -0.5, 0.0),
    ))?;
    for step in -3..=3 {
        let along = step as f32 * 3.6;
        for (x, z) in [(along, -11.0), (-11.0, along), (11.0, along)] {
            let crown = Mesh::cone(0.9, 2.4).color(Color::FOREST_GREEN).cast_shadow();
            let size = world.rng().range(0.8..1.3);
            let mut tree = world.spawn((crown, pos(x, 1.7 * size, z).scaled(size)))?;
            tree.attach(Mesh::cylinder(0.2, 1.0).color(Color::SADDLE_BROWN))?
                .offset(pos(0.0, -1.3, 0.0));
        }
    }

    for _ in 0..coins {
        let (x, z) = (world.rng().range(-8.0..8.0), world.rng().range(-8.0..8.0));
        let disc =
            Mesh::cylinder(0.4, 0.1).color(Color::GOLD).emissive(Color::SADDLE_BROWN).cast_shadow();
        let upright = Euler::new(std::f32::consts::FRAC_PI_2, x, 0.0);
        world.spawn((disc, pos(x, 0.7, z).with_rotation(upright), Spin(3.0), "coin"))?;
    }

    let body = Mesh::capsule(0.4, 0.6).color(Color::TOMATO).cast_shadow();
    let mut player = world.spawn((body, pos(0.0, 0.7, 8.0), Player { speed: 6.0 }, "player"))?;
    player.attach(Mesh::cuboid(0.5, 0.15, 0.2).color(Color::BLACK))?.offset(pos(0.0, 0.35, -0.33));
    let player = player.id();
    world
        .spawn((Camera::perspective(50.0), Orbit::around(player, 15.0).angles(0.0, 0.8).fixed()))?;
    world.spawn(Menu::default())?.set_ticks_while_paused(true)?;
    Ok(())
}

fn hud(world: &World, canvas: &mut Canvas) -> Result {
    let (score, (_, menu)) = (world.resource::<Score>()?, world.single::<Menu>()?);
    let (left, size) = (world.tagged("coin").len(), canvas.size());
    canvas.fill_rounded_rect([16.0, 16.0, 200.0, 44.0], 22.0, Color::BLACK.with_alpha(0.5));
    canvas.fill_circle([38.0, 38.0], 13.0, Color::GOLD);
    canvas.label(format!("{}   {left} to go", score.coins), [60.0, 27.0], 22.0, Color::WHITE);
    let help = Text::new("WASD walk    P pause    F5 save    F9 load    Esc quit");
    canvas.text(&help.outline(3.0, Color::BLACK), [size.x / 2.0, size.y - 22.0]);

    if world.is_game_paused() {
        canvas.fill(Color::BLACK.with_alpha(0.4));
    }
    let banner = if menu.seconds_left > 0.0 {
        &menu.message
    } else if world.is_game_paused() {
        "Paused"
    } else if score.won {
        "You found them all!"
    } else {
        ""
    };
    canvas.text(
        &Text::new(banner).size(48.0).bold().outline(6.0, Color::BLACK),
        [size.x / 2.0, 130.0],
    );
    Ok(())
}

/// Eight bars of a melody over a bass line.
fn tune(melody: &str, bass: &str, step: f32) -> LoopingSound {
    let flute = Synth::triangle(440.0).vibrato(0.004, 5.0).envelope(0.02, step * 0.4, step * 2.0);
    let pluck = Synth::sine(110.0).envelope(0.01, step, step * 4.0);
    let both = flute.notes(melody, step).and(pluck.notes(bass, step * 4.0));
    LoopingSound::new(both.looping(step * 32.0)).volume(0.25)
}

/// Each level has its tune, and one fades into the other.
fn music() -> impl Fn(&World, &mut Soundscape) -> Result {
    let day = "E5 - G5 E5 C5 - D5 E5 F5 - A5 F5 D5 - - - E5 - G5 C6 A5 - G5 F5 E5 - D5 - C5 - - -";
    let night = "A4 - C5 - E5 - D5 C5 B4 - - G4 B4 - - - A4 - C5 - F5 - E5 D5 E5 - B4 - A4 - - -";
    let day = tune(day, "C3 G2 F2 G2 C3 F2 G2 C3", 0.2);
    let night = tune(night, "A2 E2 G2 E2 F2 D2 E2 A2", 0.26);
    move |world, sounds| {
        sounds.music(if world.level() == "meadow" { day.clone() } else { night.clone() });
        Ok(())
    }
}

pub fn game() -> EngineBuilder {
    let bindings = Bindings::new()
        .axis("sideways", [Key::A, Key::Left], [Key::D, Key::Right])
        .axis("forward", [Key::S, Key::Down], [Key::W, Key::Up])
        .action("pause", [Key::P])
        .action("save", [Key::F5])
        .action("load", [Key::F9])
        .action("quit", [Key::Escape]);
    Engine::builder()
        .title("Collect")
        .bindings(bindings)
        .shadows(true)
        .saved_resource("score", Score::default())
        .setup(|world| {
            world.on(announce);
            Ok(())
        })
        .level("meadow", |world| {
            field(world, Color::LIGHT_SKY_BLUE, Color::YELLOW_GREEN, Color::WHITE, 5)
        })
        .level("dusk", |world| {
            field(world, Color::SLATE_BLUE, Color::SEA_GREEN, Color::SANDY_BROWN, 8)
        })
        .soundscape(music())
        .overlay(hud)
}
