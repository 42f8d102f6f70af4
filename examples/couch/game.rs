//! The game itself: shove the others out of the ring.

use playhouse::{audio::*, input::*, prelude::*};

pub const COLORS: [Color; 4] =
    [Color::hex(0xf25c54), Color::hex(0x4ea8f0), Color::hex(0xf7c843), Color::hex(0x5ed08a)];
pub const RING: f32 = 5.0;
const RADIUS: f32 = 0.6;

#[derive(Component, Clone, Copy, Serialize, Deserialize)]
#[component(hooks, save)]
pub struct Wrestler {
    pub player: PlayerId,
    pub score: u32,
    velocity: Vec3,
    /// Seconds until the next dash.
    tired: f32,
    /// Who gets the point if this one falls.
    shoved_by: Option<PlayerId>,
}

impl Hooks for Wrestler {
    fn tick(&mut self, me: &mut Actor, dt: f32) -> Result {
        let input = me.input().player(self.player);
        let (wish, dashes) = (input.vector("sideways", "forward"), input.pressed("dash"));
        if input.pressed("leave") {
            me.input_mut().remove_player(self.player);
            return me.destroy();
        }
        let (wish, place) = (vec3(wish.x, 0.0, -wish.y), me.transform_mut()?);
        self.tired -= dt;
        if place.position.xz().norm() > RING || place.position.y < RADIUS {
            self.velocity.y -= 20.0 * dt;
        } else {
            self.velocity += (wish * 14.0 - self.velocity * 2.5) * dt;
            if dashes && self.tired <= 0.0 {
                self.velocity += place.forward() * 8.0;
                self.tired = 0.8;
            }
        }
        if wish != ORIGIN {
            place.rotation = slerp(place.rotation, look_rotation(wish, UP), (14.0 * dt).min(1.0));
        }
        place.position += self.velocity * dt;
        Ok(())
    }
}

fn corner(player: PlayerId) -> Transform {
    let [x, z] = [[-2.4, 1.6], [2.4, 1.6], [-2.4, -1.6], [2.4, -1.6]][usize::from(player.0)];
    pos(x, RADIUS, z).looking_at(UP * RADIUS)
}

/// Brings in whoever joins, and waits for anyone whose pad has gone.
fn greet(world: &mut World, event: &PlayerEvent) -> Result {
    if let PlayerEvent::Joined(player) = *event {
        let wrestler = Wrestler { player, score: 0, velocity: ORIGIN, tired: 0.0, shoved_by: None };
        let body = Mesh::sphere(RADIUS).color(COLORS[usize::from(player.0)]).cast_shadow();
        let mut body = world.spawn((wrestler, body, corner(player)))?;
        for x in [-0.2, 0.2] {
            body.attach(Mesh::sphere(0.15).color(Color::WHITE))?.offset(pos(x, 0.3, -0.42));
            body.attach(Mesh::sphere(0.08).color(Color::BLACK))?.offset(pos(x, 0.36, -0.51));
        }
        body.play(Sfx::Confirm)?;
        world.rumble(Rumble::new(0.4, 0.15).player(player))?;
    }
    let waits = waiting_for(world).is_some();
    world.set_game_paused(waits);
    Ok(())
}

/// A player whose pad is unplugged.
pub fn waiting_for(world: &World) -> Option<PlayerId> {
    world.input().players().find(|&player| {
        let input = world.input().player(player);
        matches!(input.last_device(), InputDeviceKind::Pad(_)) && input.pads().next().is_none()
    })
}

/// Bounces wrestlers off each other, and scores those who fall.
fn referee(world: &mut World, _: f32) -> Result {
    let all = world.query_ref::<(Entity, &Wrestler, &Transform)>();
    let all: Vec<_> = all.into_iter().map(|(id, it, place)| (id, *it, place.position)).collect();
    for &(id, me, here) in &all {
        for &(_, other, there) in all.iter().filter(|other| other.0 != id) {
            let away = (here - there).try_normalize(1e-6).unwrap_or(RIGHT);
            let closing = (other.velocity - me.velocity).dot(&away);
            if here.metric_distance(&there) < 2.0 * RADIUS && closing > 0.0 {
                let shoved = world.get_mut::<Wrestler>(id)?;
                shoved.velocity += vec3(away.x, 0.0, away.z) * (closing + 1.0);
                shoved.shoved_by = Some(other.player);
                world.play(Sfx::Hit)?.from(id).volume((closing / 8.0).min(1.0)).vary_pitch(0.1);
                world.rumble(Rumble::new((closing / 12.0).min(1.0), 0.12).player(me.player))?;
            }
        }
        if here.y < -6.0 {
            for &(winner, ..) in all.iter().filter(|it| Some(it.1.player) == me.shoved_by) {
                world.get_mut::<Wrestler>(winner)?.score += 1;
            }
            let fallen = world.get_mut::<Wrestler>(id)?;
            (fallen.velocity, fallen.shoved_by) = (ORIGIN, None);
            *world.transform_mut(id)? = corner(me.player);
            world.play(Sfx::Lose)?;
            world.rumble(Rumble::new(1.0, 0.4).light(0.0).player(me.player))?;
        }
    }
    Ok(())
}

fn ring(world: &mut World) -> Result {
    world.spawn((Camera::perspective(45.0), pos(0.0, 10.5, 11.0).looking_at(UP * 0.2)))?;
    world.spawn(Light::ambient().intensity(1.2))?;
    world.spawn((
        Light::directional().intensity(2.2).cast_shadow(),
        pos(-4.0, 10.0, 5.0).looking_at(ORIGIN),
    ))?;
    let disc = |radius, color| Mesh::cylinder(radius, 1.0).segments(64).color(Color::hex(color));
    world.spawn((disc(RING, 0xb4533a).receive_shadow(), pos(0.0, -0.52, 0.0)))?;
    world.spawn((disc(RING - 0.4, 0xe3c992).receive_shadow(), pos(0.0, -0.5, 0.0)))?;
    Ok(())
}

pub fn game() -> EngineBuilder {
    use PadButton::*;

    // The fourth place can also be taken with the arrows, beside whoever has W, A, S and D.
    let arrows = Bindings::new()
        .axis("sideways", [Key::Left], [Key::Right])
        .axis("forward", [Key::Down], [Key::Up])
        .action("dash", [Key::Enter])
        .action("leave", [Key::Backspace]);
    let bindings = Bindings::new()
        .axis("sideways", [Key::A], [Key::D])
        .axis("forward", [Key::S], [Key::W])
        .action("dash", [Key::Space])
        .action("leave", [Key::Q])
        .pad_axis("sideways", [LeftStickLeft, DpadLeft], [LeftStickRight, DpadRight])
        .pad_axis("forward", [LeftStickDown, DpadDown], [LeftStickUp, DpadUp])
        .pad("dash", [South, RightTrigger])
        .pad("leave", [East])
        .for_player(3, arrows);
    Engine::builder()
        .title("Couch")
        .bindings(bindings)
        .touch_layout(TouchLayout::DpadTwoButtons)
        .background(Color::hex(0x232a3d))
        .shadows(true)
        .register::<Wrestler>()
        .setup(|world| {
            world.input_mut().allow_joining("dash", 4);
            world.on(greet);
            world.on_tick(referee);
            Ok(())
        })
        .level("ring", ring)
}
