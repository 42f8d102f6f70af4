//! The game of `docs/tutorial.md`. The arrows aim, and Space rolls a ball.

use playhouse::{audio::*, prelude::*, ui::*};

fn alley(world: &mut World) -> Result {
    world.spawn(Light::hemisphere())?;
    let sun = Light::directional().intensity(2.5).cast_shadow();
    world.spawn((sun, pos(3.0, 6.0, 4.0).looking_at(ORIGIN)))?;
    world.spawn((Camera::perspective(28.0), pos(0.0, 2.4, 7.5).looking_at(FORWARD)))?;

    let lane = Mesh::cuboid(3.0, 0.2, 12.0).color(Color::BURLYWOOD).shadows();
    world.spawn((lane, pos(0.0, -0.1, 0.0), Collider::from_mesh().solid()))?;
    for (row, column) in (0..9).map(|pin| ((pin / 3) as f32, (pin % 3) as f32)) {
        let place = pos((column - row) * 0.25, 0.3, -3.0 - (column + row) * 0.25);
        let pin = Mesh::cylinder(0.08, 0.6).color(Color::IVORY).shadows();
        world.spawn((pin, place, Collider::from_mesh(), Body::dynamic(), Pin))?;
    }

    let mut bowler = world.spawn((Bowler { balls: 3 }, pos(0.0, 0.2, 4.0)))?;
    let arrow = Mesh::cuboid(0.03, 0.01, 2.0).unlit().color(Color::CRIMSON);
    bowler.attach(arrow)?.offset(pos(0.0, -0.19, -1.0));
    Ok(())
}

#[derive(Component, Serialize, Deserialize)]
#[component(hooks, save)]
struct Bowler {
    balls: u32,
}

impl Hooks for Bowler {
    fn tick(&mut self, me: &mut Actor, dt: f32) -> Result {
        let turn = me.input().value("aim") * -0.2 * dt;
        me.transform_mut()?.rotate_y(turn);
        if !me.input().pressed("roll") {
            return Ok(());
        }
        if self.balls == 0 {
            return me.open_level("alley");
        }
        self.balls -= 1;
        let place = me.transform()?;
        me.world_mut().spawn((
            Mesh::sphere(0.2).color(Color::NAVY).roughness(0.2).shadows(),
            place,
            Collider::from_mesh(),
            Body::dynamic().mass(6.0).velocity(place.forward() * 9.0),
            Lifespan::new(3.0).fade(0.5),
        ))?;
        Ok(())
    }
}

#[derive(Component, Serialize, Deserialize)]
#[component(hooks, save)]
struct Pin;

impl Hooks for Pin {
    fn tick(&mut self, me: &mut Actor, _: f32) -> Result {
        let place = me.transform()?;
        if place.up().y < 0.7 || place.position.y < 0.0 {
            me.remove::<Pin>()?;
            me.play(Sfx::Hit)?.vary_pitch(0.2);
            me.insert((Tween::color(Color::GOLD, 0.3), Lifespan::new(2.0).fade(0.5)))?;
        }
        Ok(())
    }
}

fn score(world: &World) -> usize {
    9 - world.count::<Pin>()
}

fn hud(world: &World, canvas: &mut Canvas) -> Result {
    if world.menu().is_some() {
        return Ok(());
    }
    let (_, bowler) = world.single::<Bowler>()?;
    let line = format!("{} down, {} to roll", score(world), bowler.balls);
    canvas.text(&Text::new(line).size(28.0).bold(), [canvas.size().x / 2.0, 40.0]);
    Ok(())
}

fn game() -> EngineBuilder {
    let keys = Bindings::new().axis("aim", [Key::Left], [Key::Right]).action("roll", [Key::Space]);
    Engine::builder()
        .title("Skittles")
        .background(Color::DARK_SLATE_GRAY)
        .shadows(true)
        .bindings(keys)
        .level("alley", alley)
        .overlay(hud)
}

fn with_menus() -> EngineBuilder {
    game().app_id("com.example.Skittles").plugin(Menus::standard())
}

fn main() -> Result {
    with_menus().run_or_screenshot("skittles.png")
}

#[test]
fn a_straight_ball_scores_and_a_wide_one_does_not() -> Result {
    let mut engine = game().headless()?;
    engine.tap(Key::Space);
    engine.advance(180)?;
    assert!(score(engine.world()) >= 3);

    let mut engine = game().headless()?;
    engine.press(Key::Left);
    engine.advance(60)?;
    engine.tap(Key::Space);
    engine.advance(180)?;
    assert_eq!(score(engine.world()), 0);
    Ok(())
}

#[test]
fn a_game_saved_with_the_ball_rolling_goes_on_the_same() -> Result {
    let (mut first, mut second) = (game().headless()?, game().headless()?);
    first.tap(Key::Space);
    first.advance(30)?;
    second.load_from_bytes(&first.save_to_bytes()?)?;
    first.advance(120)?;
    second.advance(120)?;
    assert_eq!(first.state_hash()?, second.state_hash()?);
    Ok(())
}

#[test]
fn a_new_game_starts_from_the_title_and_the_pins_are_heard() -> Result {
    let mut engine = with_menus().headless()?;
    engine.click("New game")?;
    engine.tap(Key::Space);
    engine.advance(180)?;
    assert!(engine.sounds_played().contains(Sfx::Hit));
    Ok(())
}

#[test]
fn the_alley_looks_right() -> Result {
    game().headless()?.assert_looks_like("tests/golden/alley.png")
}
