//! The game itself: knock the ball into the other goal. It knows nothing of the network.

use playhouse::{audio::*, input::*, prelude::*};

pub const COLORS: [Color; 2] = [Color::hex(0xf25c54), Color::hex(0x4ea8f0)];
/// Half the pitch's length and width.
pub const PITCH: Vec2 = vec2(9.0, 5.0);
pub const GOALS_TO_WIN: u32 = 5;
/// Half a goal's width.
const GOAL: f32 = 2.2;
const KICK_OFF: Vec3 = vec3(0.0, 4.0, 0.0);

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Score {
    pub goals: [u32; 2],
    /// Who scored last, and the seconds until the next kick-off.
    pub cheer: Option<(PlayerId, f32)>,
}

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(hooks, save)]
pub struct Bumper {
    pub player: PlayerId,
    /// Seconds until the next dash.
    tired: f32,
}

impl Hooks for Bumper {
    fn fixed_tick(&mut self, me: &mut Actor, dt: f32) -> Result {
        let input = me.input().player(self.player);
        let (wish, dashes) = (input.vector("sideways", "forward"), input.pressed("dash"));
        let (wish, body) = (vec3(wish.x, 0.0, -wish.y), me.get_mut::<Body>()?);
        body.velocity += (wish * 26.0 - vec3(body.velocity.x, 0.0, body.velocity.z) * 3.0) * dt;
        self.tired -= dt;
        if dashes && self.tired <= 0.0 {
            body.velocity += wish * 11.0 + UP * 3.0;
            self.tired = 1.0;
            me.play(Sfx::Whoosh)?;
        }
        Ok(())
    }
}

/// The way along x to the goal that a player attacks.
pub fn attacks(player: PlayerId) -> f32 {
    if player.0 == 0 { 1.0 } else { -1.0 }
}

fn home(player: PlayerId) -> Transform {
    pos(-5.5 * attacks(player), 0.7, 0.0)
}

fn referee(world: &mut World, dt: f32) -> Result {
    let Some(&ball) = world.tagged("ball").first() else { return Ok(()) };
    let (place, score) = (world.transform(ball)?.position, world.resource_mut::<Score>()?);
    match &mut score.cheer {
        Some((_, left)) if *left > 0.0 => *left -= dt,
        Some(_) if score.goals.contains(&GOALS_TO_WIN) => world.open_level("pitch")?,
        Some(_) => {
            score.cheer = None;
            kick_off(world, ball)?;
        }
        None if place.x.abs() > PITCH.x + 0.6 => {
            let scorer = usize::from(place.x < 0.0);
            score.goals[scorer] += 1;
            let wins = score.goals[scorer] == GOALS_TO_WIN;
            score.cheer = Some((PlayerId(scorer as u8), if wins { 4.0 } else { 1.5 }));
            world.play(if wins { Sfx::Win } else { Sfx::Coin })?;
        }
        // The edges push the ball back into play, so that it never lies in a corner.
        None => {
            let is_beside_goal = place.x.abs() > PITCH.x - 1.5 && place.z.abs() > GOAL - 0.6;
            let is_at_side = is_beside_goal || place.z.abs() > PITCH.y - 1.5;
            let push = vec3(
                f32::from(is_beside_goal) * place.x.signum(),
                0.0,
                f32::from(is_at_side) * place.z.signum(),
            );
            world.get_mut::<Body>(ball)?.velocity -= push * 7.0 * dt;
        }
    }
    Ok(())
}

fn kick_off(world: &mut World, ball: Entity) -> Result {
    let bumpers = world.query_ref::<(Entity, &Bumper)>();
    let bumpers: Vec<_> = bumpers.into_iter().map(|(id, it)| (id, home(it.player))).collect();
    for (id, place) in bumpers.into_iter().chain([(ball, Transform::at(KICK_OFF))]) {
        *world.transform_mut(id)? = place;
        world.get_mut::<Body>(id)?.velocity = ORIGIN;
    }
    world.get_mut::<Body>(ball)?.velocity.z = world.rng().range(-2.0..2.0);
    Ok(())
}

/// A wall that is drawn low, and is too high for anything to get over.
fn wall(world: &mut World, [x, z]: [f32; 2], [length, width]: [f32; 2], color: Color) -> Result {
    let rail = Mesh::cuboid(length, 1.6, width).color(color).cast_shadow();
    world.spawn((rail, Collider::cuboid(length, 60.0, width).solid(), pos(x, 0.0, z))).map(drop)
}

fn pitch(world: &mut World) -> Result {
    world.insert_resource(Score::default());
    world.spawn((Camera::perspective(45.0), pos(0.0, 15.0, 11.5).looking_at(ORIGIN)))?;
    world.spawn(Light::ambient().intensity(1.2))?;
    world.spawn((
        Light::directional().intensity(2.2).cast_shadow(),
        pos(-4.0, 10.0, 5.0).looking_at(ORIGIN),
    ))?;
    let grass =
        Mesh::cuboid(2.0 * PITCH.x + 5.0, 1.0, 2.0 * PITCH.y + 1.0).color(Color::hex(0x3f8f5a));
    world.spawn((grass.receive_shadow(), Collider::from_mesh().solid(), pos(0.0, -0.5, 0.0)))?;
    world
        .spawn((Mesh::cuboid(0.12, 0.02, 2.0 * PITCH.y).color(Color::WHITE), pos(0.0, 0.0, 0.0)))?;
    for (player, color) in (0..).map(PlayerId).zip(COLORS) {
        let (side, stone) = (-attacks(player), Color::hex(0xd9d4c7));
        wall(world, [0.0, side * (PITCH.y + 0.3)], [2.0 * PITCH.x + 5.0, 0.6], stone)?;
        wall(world, [side * (PITCH.x + 2.2), 0.0], [0.6, 2.0 * GOAL], color)?;
        for end in [-1.0, 1.0] {
            let middle = [side * (PITCH.x + 1.25), end * (PITCH.y + GOAL) / 2.0];
            wall(world, middle, [2.5, PITCH.y - GOAL], stone)?;
        }
        // A row of crates guards each goal, until it is scattered.
        for z in [-1.4, 0.0, 1.4] {
            let mut body = Body::dynamic();
            body.mass = 0.4;
            let block = Mesh::cube(0.7).color(Color::hex(0xc9974f)).cast_shadow();
            world.spawn((
                block,
                Collider::from_mesh(),
                body,
                pos(side * (PITCH.x - 1.0), 0.35, z),
            ))?;
        }
        let mut body = Body::dynamic().lock_rotation();
        (body.mass, body.friction, body.bounce) = (4.0, 0.0, 0.3);
        let shell = Mesh::sphere(0.7).color(color).cast_shadow();
        world.spawn((
            Bumper { player, tired: 0.0 },
            shell,
            Collider::from_mesh(),
            body,
            home(player),
            "bumper",
        ))?;
    }
    let mut body = Body::dynamic();
    (body.mass, body.bounce, body.damping) = (0.6, 0.8, 0.3);
    let ball = Mesh::sphere(0.55).color(Color::hex(0xfff3b0)).cast_shadow();
    world.spawn((ball, Collider::from_mesh(), body, Transform::at(KICK_OFF), "ball")).map(drop)
}

pub const KEYS: [[Key; 5]; 2] = [
    [Key::A, Key::D, Key::S, Key::W, Key::Space],
    [Key::Left, Key::Right, Key::Down, Key::Up, Key::Enter],
];

pub fn game() -> EngineBuilder {
    let mut bindings =
        Bindings::new().stick("sideways", "forward", Stick::Left).pad("dash", [PadButton::South]);
    for (player, [left, right, down, up, dash]) in (0_u8..).zip(KEYS) {
        let keys = Bindings::new().axis("sideways", [left], [right]).axis("forward", [down], [up]);
        bindings = bindings.for_player(player, keys.action("dash", [dash]));
    }
    Engine::builder()
        .title("Duel")
        .bindings(bindings)
        .background(Color::hex(0x232a3d))
        .shadows(true)
        .register::<Bumper>()
        .saved_resource("duel.Score", Score::default())
        .setup(|world| {
            (0..2).for_each(|player: u8| world.input_mut().assign(player, PadId(player)));
            world.on_collide("ball", "bumper", |ball, _| ball.play(Sfx::Hit).map(drop));
            world.on_tick(referee);
            Ok(())
        })
        .level("pitch", pitch)
}
