//! The third stage: particles, trails, decals, outlines, and sprites and text in the world.

use playhouse::{effects::*, looks::*, prelude::*};

/// Where an exhibit stands, by its row from the back and its column from the left.
fn stand(row: u8, column: u8) -> Vec3 {
    vec3(f32::from(column) * 2.3 - 5.75 + f32::from(row % 2) * 0.5, 0.0, f32::from(row) * 3.6 - 4.0)
}

fn caption(world: &mut World, name: &str, at: Vec3) -> Result {
    world
        .spawn((WorldText::new(name).height(0.24), Transform::at(at + vec3(0.0, 0.2, 1.1))))
        .map(drop)
}

fn stone(mesh: Mesh) -> Mesh {
    mesh.color(Color::hex(0x8c8880)).shadows()
}

fn streams(world: &mut World) -> Result {
    let shower = |particles: Particles| particles.shape(EmitterShape::Disc(0.8));
    let row = [
        ("fire", Particles::fire().scaled(1.4), 60.0, 0.2),
        ("smoke", Particles::smoke(), 14.0, 0.2),
        ("steam", Particles::steam(), 14.0, 0.2),
        ("splash", Particles::splash(), 200.0, 0.2),
        ("rain", shower(Particles::rain().life(0.3)), 150.0, 3.0),
        ("snow", shower(Particles::snow().life(3.0)), 40.0, 3.0),
    ];
    for (column, (name, particles, rate, height)) in (0..).zip(row) {
        let at = stand(0, column);
        world.spawn((stone(Mesh::cylinder(0.55, 0.3)), Transform::at(at)))?;
        world.spawn((ParticleStream::new(particles, rate), Transform::at(at + UP * height)))?;
        caption(world, name, at)?;
    }
    let glow = Light::point().color(Color::hex(0xff9040)).intensity(4.0).distance(5.0);
    world.spawn((glow, Transform::at(stand(0, 0) + UP * 0.8))).map(drop)
}

fn bursts(world: &mut World) -> Result {
    let row = [
        ("sparks", Particles::sparks(), 30, 0.5, 18),
        ("explosion", Particles::explosion().scaled(0.7), 40, 0.7, 12),
        ("dust", Particles::dust(), 16, 0.1, 12),
        ("debris", Particles::debris(), 14, 0.1, 14),
        ("confetti", Particles::confetti().scaled(0.7), 80, 0.1, 10),
        ("sparkles", Particles::sparkles(), 20, 0.7, 8),
    ];
    for (column, (name, particles, count, height, phase)) in (0..).zip(row) {
        let at = stand(1, column);
        world.spawn(Transform::at(at + UP * height))?.on_tick(move |me, _| {
            if me.time().frame() % 120 == phase {
                me.burst(particles.clone(), count)
            } else {
                Ok(())
            }
        });
        caption(world, name, at)?;
    }
    Ok(())
}

/// Eight cells of a coin that turns.
fn coin() -> Result<Image> {
    Ok(Image::paint(512, 64, |canvas| {
        for cell in 0..8_u8 {
            canvas.scoped(|canvas| {
                canvas.translate([f32::from(cell) * 64.0 + 32.0, 32.0]);
                canvas.scale(
                    float::cos(f32::from(cell) * std::f32::consts::FRAC_PI_8).abs().max(0.12),
                    1.0,
                );
                canvas.fill_circle([0.0, 0.0], 29.0, Color::hex(0xc88810));
                canvas.fill_circle([0.0, 0.0], 24.0, Color::hex(0xffd040));
                canvas.text(&Text::new("★").size(36.0).fill(Color::hex(0xc88810)), [0.0, 0.0]);
            });
        }
    })?)
}

fn others(world: &mut World) -> Result {
    let at = |column: u8, height: f32| Transform::at(stand(2, column) + UP * height);
    let comet = Trail::new(0.3, Color::hex(0x40c8ff)).life(0.6).brightness(2.0).additive();
    world.spawn((Mesh::sphere(0.07).unlit(), comet))?.on_tick(move |me, _| {
        let (sin, cos) = float::sin_cos(9.0 * me.time().elapsed() as f32);
        *me.transform_mut()? = at(1, 0.7);
        me.transform_mut()?.translate(vec3(0.7 * cos, 0.3 * sin + 0.2 * cos, -0.6 * sin));
        Ok(())
    });

    world.spawn((stone(Mesh::sphere(0.45)), at(2, 0.0)))?;
    let paint =
        Decal::new(Pattern::Splat, 2.0).depth(1.6).color(Color::hex(0xd02860)).roughness(0.3);
    world.spawn((paint, at(2, 0.0)))?;
    world.spawn((Decal::scorch(2.4), Transform::at(stand(1, 1))))?;

    let gem = Mesh::cube(0.7).color(Color::hex(0x3868c0)).shadows();
    world
        .spawn((gem, Outline::new(Color::GOLD), at(3, 0.55)))?
        .on_tick(|me, dt| me.transform_mut().map(|it| it.rotate_y(dt)));

    let coin = coin()?;
    world.spawn((WorldSprite::new(&coin).sheet(8, 1).height(0.8).standing(), at(4, 0.25)))?;
    world.spawn((Decal::shadow(1.1), at(4, 0.0)))?;
    let coins = Particles::splash().sheet(&coin, 8, 1).color(Color::WHITE).size(0.2).stretch(0.0);
    world
        .spawn((ParticleStream::new(coins.spread(0.25), 12.0), at(4, 0.0) * pos(1.3, 0.0, 0.0)))?;

    for (column, name) in (1..).zip(["trail", "decal", "outline", "sprite sheets"]) {
        caption(world, name, stand(2, column))?;
    }
    Ok(())
}

pub fn key(world: &mut World, key: char) -> Result {
    match key {
        's' => world.shake(Shake::new(1.0)),
        'b' => {
            let modern = *world.looks() == Looks::default();
            *world.looks_mut() = if modern { dusk() } else { Looks::default() };
            Ok(())
        }
        _ => Ok(()),
    }
}

pub fn help(canvas: &mut Canvas) {
    let keys = Text::new("S shake   B sky and bloom   P back").family("monospace");
    canvas.text(&keys.outline(3.0, Color::BLACK), [640.0, 696.0]);
}

fn dusk() -> Looks {
    let [top, horizon, ground] = [0x18203c, 0x4c4868, 0x202028].map(Color::hex);
    Looks::modern().sky(Sky::gradient(top, horizon, ground))
}

pub fn spawn(world: &mut World) -> Result {
    *world.looks_mut() = dusk();
    world.spawn((
        Camera::perspective(38.0),
        Orbit::new(vec3(0.2, 0.4, 0.0), 12.5).angles(0.0, 0.5),
    ))?;
    world.spawn(Light::ambient().intensity(0.4))?;
    let moon = Light::directional().color(Color::hex(0xdce4ff)).intensity(1.8).cast_shadow();
    world.spawn((moon, pos(-3.0, 6.0, 4.0).looking_at(ORIGIN)))?;
    let ground = Mesh::cylinder(10.0, 0.2).segments(64).color(Color::hex(0x60646c));
    world.spawn((ground.receive_shadow(), pos(0.0, -0.1, 2.0)))?;
    [streams, bursts, others].iter().try_for_each(|spawn| spawn(world))
}
