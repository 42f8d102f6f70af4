//! The game itself.

use playhouse::{audio::*, prelude::*};

pub const START: Vec3 = vec3(0.0, 0.91, 7.0);
/// The heights of the deck and of the tower, which the lift runs between.
pub const DECK: f32 = 2.0;
pub const TOWER: f32 = 5.0;
/// The range of sounds, for a camera that is 14 m from the player.
const NEAR: f32 = 12.0;
const FAR: f32 = 60.0;

#[derive(Component, Serialize, Deserialize)]
#[component(hooks, save)]
pub struct Player;

impl Hooks for Player {
    fn tick(&mut self, me: &mut Actor, dt: f32) -> Result {
        let (wish, right) = (me.input().vector("sideways", "forward"), me.view().transform.right());
        let velocity = (right * wish.x + UP.cross(&right) * wish.y) * 5.0;
        let jump = me.input().pressed("jump");
        let character = me.get_mut::<Character>()?;
        character.walk(velocity);
        if jump && character.jump() {
            me.play(Sfx::Jump)?.range(NEAR, FAR).vary_pitch(0.05);
        }

        let place = me.transform_mut()?;
        if velocity != ORIGIN {
            place.rotation =
                slerp(place.rotation, look_rotation(velocity, UP), (12.0 * dt).min(1.0));
        }
        let (place, player) = (*place, me.id());
        if place.position.y < -20.0 {
            me.teleport(player, START + UP * 5.0)?;
        }
        if me.input().pressed("throw") {
            throw(me.world_mut(), place)?;
            me.play(Sfx::Whoosh)?.range(NEAR, FAR);
        }
        if me.input().pressed("restart") {
            me.open_level("playground")?;
        }
        if me.input().pressed("quit") {
            me.quit();
        }
        Ok(())
    }
}

fn throw(world: &mut World, from: Transform) -> Result {
    if let [oldest, _, _, _, _, ..] = world.tagged("ball")[..] {
        world.destroy(oldest)?;
    }
    let ball = Body::dynamic().mass(4.0).bounce(0.6).angular_damping(2.0);
    world.spawn((
        Mesh::sphere(0.2).color(Color::DEEP_PINK).cast_shadow(),
        Transform::at(from.position + from.forward() * 0.6 + UP * 0.4),
        Collider::from_mesh().swept(),
        ball.velocity(from.forward() * 16.0 + UP * 3.0),
        "ball",
    ))?;
    Ok(())
}

/// Goes up and down, and waits at each end. Whatever moves can carry a character.
#[derive(Component, Default, Serialize, Deserialize)]
#[component(hooks, save)]
pub struct Lift {
    phase: f32,
}

impl Hooks for Lift {
    fn tick(&mut self, me: &mut Actor, dt: f32) -> Result {
        self.phase = (self.phase + dt * 0.9) % std::f32::consts::TAU;
        let risen = (0.5 - 0.7 * float::cos(self.phase)).clamp(0.0, 1.0);
        me.transform_mut()?.position.y = DECK - 0.15 + (TOWER - DECK) * risen;
        Ok(())
    }
}

/// Sinks into the floor while anything is on the plate.
#[derive(Component, Default, Serialize, Deserialize)]
#[component(hooks, save)]
pub struct Gate {
    pub weights: u32,
}

impl Hooks for Gate {
    fn tick(&mut self, me: &mut Actor, dt: f32) -> Result {
        let speed = if self.weights > 0 { -3.0 } else { 6.0 };
        let height = &mut me.transform_mut()?.position.y;
        *height = (*height + speed * dt).clamp(-1.2, 1.25);
        Ok(())
    }
}

fn weigh(plate: &mut Actor, change: i32) -> Result {
    let gate = plate.world_mut().single_mut::<Gate>()?.1;
    gate.weights = gate.weights.saturating_add_signed(change);
    let glow = if gate.weights > 0 { Color::GREEN } else { Color::BLACK };
    plate.get_mut::<Mesh>()?.material.emissive = glow;
    plate.play(Sfx::Switch)?.range(NEAR, FAR).pitch(if change > 0 { 0.7 } else { 0.5 });
    Ok(())
}

/// The sound of a body that meets something, as loud as it is fast.
fn knock(me: &mut Actor, sound: Sfx) -> Result {
    let speed = me.get::<Body>()?.velocity.norm();
    if speed > 0.5 {
        me.play(sound)?.volume((speed / 6.0).min(1.0)).vary_pitch(0.2).range(NEAR, FAR);
    }
    Ok(())
}

/// The motors of the lift and of the gate, which run while those move.
fn motors(world: &World, sounds: &mut Soundscape) -> Result {
    let motor = LoopingSound::new(Sfx::Motor).volume(0.5).range(8.0, 40.0).fade(0.15);
    let (lift, gate) = (world.single::<Lift>()?.0, world.single::<Gate>()?.0);
    for (object, ends, pitch) in [(lift, DECK - 0.14..TOWER - 0.16, 0.8), (gate, -1.19..1.24, 1.5)]
    {
        if ends.contains(&world.transform(object)?.position.y) {
            sounds.looping(object, motor.clone().pitch(pitch).through_walls());
        }
    }
    Ok(())
}

/// Handlers by tag are installed once, so they outlast levels and saved games.
fn rules(world: &mut World) -> Result {
    world.on_collide("star", "player", |star, _| {
        let is_last = star.world().tagged("star").len() == 1;
        star.play(if is_last { Sfx::Win } else { Sfx::PowerUp })?.everywhere();
        star.destroy()
    });
    world.on_tag("ball", |ball, _: &CollisionBegin| knock(ball, Sfx::Hit));
    world.on_tag("crate", |it, _: &CollisionBegin| knock(it, Sfx::Land));
    for weight in ["player", "crate"] {
        world.on_collide("plate", weight, |plate, _| weigh(plate, 1));
        world.on_collide_end("plate", weight, |plate, _| weigh(plate, -1));
    }
    world.on_tag("crate", |me, Clicked { hit, .. }: &Clicked| {
        me.get_mut::<Body>()?.apply_impulse_at(UP * 120.0, hit.point);
        Ok(())
    });
    Ok(())
}

/// A solid box between two corners.
fn block(min: [f32; 3], max: [f32; 3], color: Color) -> (Mesh, Transform, Collider) {
    let bounds = Aabb::new(min.into(), max.into());
    let size = bounds.size();
    let mesh = Mesh::cuboid(size.x, size.y, size.z).color(color).shadows();
    (mesh, Transform::at(bounds.center()), Collider::from_mesh().solid())
}

/// A wedge that rises to the front of the deck over `run` metres.
fn ramp(x: f32, run: f32, color: Color) -> Result<(Mesh, Transform, Collider)> {
    let corners = [-1.25, 1.25].map(|x| [[x, 0.0, 0.0], [x, 0.0, run], [x, DECK, 0.0]]).concat();
    let wedge = MeshData::new(corners).indices([0, 1, 2, 3, 5, 4, 1, 4, 5, 1, 5, 2]);
    let mesh = Mesh::custom(wedge)?.color(color).flat_shading().shadows();
    Ok((mesh, pos(x, 0.0, -3.0), Collider::fitted(MeshFit::ConvexHull).solid()))
}

fn playground(world: &mut World) -> Result {
    world.environment_mut().background = Color::LIGHT_SKY_BLUE;
    world.spawn(Light::hemisphere().intensity(1.5))?;
    world.spawn((
        Light::directional().intensity(2.2).cast_shadow(),
        pos(6.0, 10.0, 5.0).looking_at(ORIGIN),
    ))?;
    world.spawn(block([-17.0, -1.0, -10.0], [13.0, 0.0, 12.0], Color::DARK_SEA_GREEN))?;

    // Three ways to the deck, one of them too steep, and the lift from there to the tower.
    world.spawn(block([-9.0, 0.0, -7.0], [1.0, DECK, -3.0], Color::TAN))?;
    for step in 0..8 {
        let (front, top) = (1.0 - 0.5 * step as f32, 0.25 * (step + 1) as f32);
        let color = if step % 2 == 0 { Color::WHEAT } else { Color::TAN };
        world.spawn(block([-1.5, 0.0, front - 0.5], [1.0, top, front], color))?;
    }
    world.spawn(ramp(-4.0, 5.0, Color::STEEL_BLUE)?)?;
    world.spawn(ramp(-7.75, 1.4, Color::INDIAN_RED)?)?;
    let platform = block([-11.5, DECK - 0.3, -6.5], [-9.0, DECK, -4.0], Color::DARK_ORANGE);
    world.spawn((platform, Lift::default()))?;
    world.spawn(block([-14.5, 0.0, -7.0], [-11.5, TOWER, -3.5], Color::SLATE_GRAY))?;

    // A pen, whose gate shuts too quickly to run through from the plate.
    world.spawn(block([5.5, 0.0, -7.3], [9.5, 2.5, -7.0], Color::SLATE_GRAY))?;
    for x in [5.2, 9.5] {
        world.spawn(block([x, 0.0, -7.3], [x + 0.3, 2.5, -3.0], Color::SLATE_GRAY))?;
    }
    world.spawn((
        block([5.5, 0.0, -3.25], [9.5, 2.5, -3.05], Color::DARK_ORANGE),
        Gate::default(),
    ))?;
    let plate = Mesh::cylinder(1.0, 0.04).color(Color::DARK_ORANGE).receive_shadow();
    world.spawn((plate, pos(4.0, 0.02, 1.0), Collider::cylinder(0.6, 0.4).trigger(), "plate"))?;

    let pile = [(7.0, 0.5), (8.1, 0.5), (9.2, 0.5), (7.55, 1.5), (8.65, 1.5), (8.1, 2.5)];
    for place in pile.map(|(x, y)| pos(x, y, 3.5)).into_iter().chain([pos(4.0, 0.5, 5.0)]) {
        let mesh = Mesh::cube(1.0).color(Color::PERU).shadows();
        world.spawn((mesh, place, Collider::from_mesh(), Body::dynamic().mass(15.0), "crate"))?;
    }
    for place in [pos(-13.0, TOWER + 1.0, -5.25), pos(7.5, 1.0, -5.5)] {
        let gem = Mesh::sphere(0.4)
            .segments(4)
            .flat_shading()
            .color(Color::GOLD)
            .emissive(Color::DARK_GOLDENROD);
        let spin = Body::kinematic().angular_velocity(UP * 2.0);
        world.spawn((gem.cast_shadow(), place, Collider::from_mesh().trigger(), spin, "star"))?;
    }

    let figure = Mesh::capsule(0.3, 1.2).color(Color::TOMATO).shadows();
    let mut player =
        world.spawn((figure, Transform::at(START), Character::new(), Player, "player"))?;
    player.attach(Mesh::cuboid(0.4, 0.12, 0.2).color(Color::BLACK))?.offset(pos(0.0, 0.55, -0.24));
    let player = player.id();
    world.spawn((Camera::perspective(55.0), Orbit::around(player, 14.0).angles(0.0, 0.5)))?;
    Ok(())
}

fn hud(world: &World, canvas: &mut Canvas) -> Result {
    let status = match world.tagged("star").len() {
        0 => "You have both stars! Press R to play again".to_owned(),
        left => format!("Stars: {} of 2", 2 - left),
    };
    let size = canvas.size();
    canvas.text(
        &Text::new(status).size(26.0).bold().outline(4.0, Color::BLACK),
        [size.x / 2.0, 32.0],
    );
    let help = Text::new(
        "WASD walk    Space jump    F throw    Click a crate    Drag to look    Esc quit",
    );
    canvas.text(&help.outline(3.0, Color::BLACK), [size.x / 2.0, size.y - 22.0]);
    Ok(())
}

pub fn game() -> EngineBuilder {
    let bindings = Bindings::new()
        .axis("sideways", [Key::A, Key::Left], [Key::D, Key::Right])
        .axis("forward", [Key::S, Key::Down], [Key::W, Key::Up])
        .action("jump", [Key::Space])
        .action("throw", [Key::F])
        .action("restart", [Key::R])
        .action("quit", [Key::Escape]);
    Engine::builder()
        .title("Playground")
        .bindings(bindings)
        .shadows(true)
        .setup(rules)
        .level("playground", playground)
        .soundscape(motors)
        .overlay(hud)
}
