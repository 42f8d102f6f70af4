//! The islands, and the hero who hops between them.

use playhouse::{audio::*, controls::*, prelude::*};

#[derive(Component, Default, Serialize, Deserialize)]
#[component(save, on(Jumped, Landed, Footstep, Respawned, CollisionBegin))]
pub struct Hero {
    pub stars: u32,
    pub falls: u32,
    pub has_won: bool,
}

/// A ring of dust that spreads and fades.
fn puff(me: &mut Actor, place: Vec3, size: f32) -> Result {
    let dust = (Mesh::cylinder(0.3, 0.05).color(Color::WHITE).unlit(), Transform::at(place));
    me.world_mut().spawn((dust, Tween::scale(size, 0.3), Lifespan::new(0.3).fade(0.3))).map(drop)
}

impl On<Jumped> for Hero {
    fn on(&mut self, me: &mut Actor, jump: &Jumped) -> Result {
        me.play(Sfx::Jump)?.vary_pitch(0.05);
        if jump.in_air { puff(me, jump.position, 3.0) } else { Ok(()) }
    }
}

impl On<Landed> for Hero {
    fn on(&mut self, me: &mut Actor, landing: &Landed) -> Result {
        me.play(Sfx::Land)?;
        // Each island is a checkpoint.
        if let Some(island) = landing.ground.filter(|&it| me.world().has_tag(it, "island")) {
            let middle = me.world().transform(island)?.position;
            me.get_mut::<RespawnPoint>()?.place = Transform::at(middle + UP * 2.0);
        }
        puff(me, landing.position, 1.0 + landing.speed / 4.0)
    }
}

impl On<Footstep> for Hero {
    fn on(&mut self, me: &mut Actor, _: &Footstep) -> Result {
        me.play(Sfx::Step)?.vary_pitch(0.1);
        Ok(())
    }
}

impl On<Respawned> for Hero {
    fn on(&mut self, me: &mut Actor, _: &Respawned) -> Result {
        self.falls += 1;
        me.play(Sfx::Lose).map(drop)
    }
}

impl On<CollisionBegin> for Hero {
    fn on(&mut self, me: &mut Actor, touch: &CollisionBegin) -> Result {
        if me.world().has_tag(touch.other, "star") {
            self.stars += 1;
            me.world_mut().destroy(touch.other)?;
            me.play(Sfx::Coin)?;
        } else if me.world().has_tag(touch.other, "spring") {
            me.get_mut::<Character>()?.launch(UP * 16.0);
            me.play(Sfx::Whoosh)?;
        } else if me.world().has_tag(touch.other, "flag") && !self.has_won {
            self.has_won = true;
            me.play(Sfx::Win)?;
        }
        Ok(())
    }
}

/// A slab of grass with its top at `top`, a rock under it and a tree on it.
fn island(world: &mut World, top: Vec3, size: f32) -> Result {
    let grass = Mesh::cuboid(size, 0.6, size).color(Color::YELLOW_GREEN).shadows();
    let list = (grass, Transform::at(top + DOWN * 0.3), Collider::from_mesh().solid(), "island");
    let mut island = world.spawn(list)?;
    let upside_down = axis_angle(RIGHT, std::f32::consts::PI);
    let rock = Mesh::cone(size / 2.0, 2.4).color(Color::SIENNA);
    island.attach((rock, pos(0.0, -1.5, 0.0).with_rotation(upside_down)))?;
    let tree = Mesh::cone(0.6, 2.0).color(Color::FOREST_GREEN).shadows();
    let corner = pos(0.8 - size / 2.0, 1.3, 0.8 - size / 2.0);
    island.attach((tree, corner, Collider::from_mesh().solid())).map(drop)
}

fn sky(world: &mut World) -> Result {
    world.environment_mut().background = Color::LIGHT_SKY_BLUE;
    world.spawn(Light::hemisphere().intensity(1.6))?;
    let sun = Light::directional().intensity(2.2).cast_shadow();
    world.spawn((sun, pos(1.0, 14.0, -12.0).looking_at(FORWARD * 13.0)))?;
    for (x, y, z, size) in [
        (0.0, 0.0, 0.0, 6.0),
        (0.0, 0.6, -8.0, 5.0),
        (0.0, 0.6, -18.0, 5.0),
        (0.0, 5.0, -25.0, 6.0),
        (16.0, 0.6, -8.0, 4.0),
    ] {
        island(world, vec3(x, y, z), size)?;
    }
    let ferry = Mesh::cuboid(2.5, 0.3, 2.5).color(Color::PERU).shadows();
    let crossing = Tween::position(vec3(12.5, 0.45, -8.0), 4.0).easing(Easing::InOutSine);
    world.spawn((
        ferry,
        pos(4.0, 0.45, -8.0),
        Collider::from_mesh().solid(),
        crossing.yoyo().forever(),
    ))?;
    let spring = Mesh::cylinder(0.6, 0.2).color(Color::HOT_PINK).shadows();
    world.spawn((spring, pos(0.0, 0.7, -19.3), Collider::from_mesh(), "spring"))?;
    for (x, y, z) in [(0.0, 2.6, -4.3), (0.0, 1.6, -8.5), (0.0, 4.6, -14.0), (16.0, 1.6, -8.0)] {
        let star =
            Mesh::sphere(0.3).color(Color::GOLD).emissive(Color::DARK_GOLDENROD).cast_shadow();
        world.spawn((star, pos(x, y, z), Collider::from_mesh(), "star"))?;
    }
    let pole = Mesh::cylinder(0.06, 3.0).cast_shadow();
    let cloth =
        (Mesh::cuboid(1.0, 0.6, 0.03).color(Color::CRIMSON).cast_shadow(), pos(0.5, 1.15, 0.0));
    world.spawn((pole, pos(0.0, 6.5, -27.0), Collider::sphere(0.8), "flag"))?.attach(cloth)?;

    let body = (Mesh::capsule(0.3, 1.2).color(Color::TOMATO).shadows(), pos(0.0, 0.91, 1.5));
    let hero = (ThirdPerson::default().air_jumps(1), RespawnPoint::below(-12.0), Hero::default());
    let visor = (Mesh::cuboid(0.45, 0.15, 0.3).color(Color::BLACK), pos(0.0, 0.55, -0.2));
    world.spawn((body, hero))?.attach(visor).map(drop)
}

fn hud(world: &World, canvas: &mut Canvas) -> Result {
    let (size, hero) = (canvas.size(), world.single::<Hero>()?.1);
    let all = hero.stars as usize + world.tagged("star").len();
    let news = if hero.has_won { "You made it!    " } else { "" };
    let status = Text::new(format!("{news}Stars {} of {all}    Falls {}", hero.stars, hero.falls));
    canvas.text(&status.size(26.0).bold().outline(4.0, Color::BLACK), [size.x / 2.0, 32.0]);
    let help = Text::new("WASD walk    Shift run    Space jump, and again in the air");
    canvas.text(&help.outline(3.0, Color::BLACK), [size.x / 2.0, size.y - 22.0]);
    Ok(())
}

pub fn game() -> EngineBuilder {
    Engine::builder()
        .title("Hopper")
        .shadows(true)
        .register::<Hero>()
        .level("sky", sky)
        .overlay(hud)
}
