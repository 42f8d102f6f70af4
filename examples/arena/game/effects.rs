//! How shots, blasts and deaths look.

use playhouse::prelude::*;

use super::hud;

const FIRE: Color = Color::hex(0xff7a26);

pub fn color(spec: &WeaponSpec) -> Color {
    tint(&spec.projectile)
}

fn tint(spec: &ProjectileSpec) -> Color {
    spec.properties.text("color").and_then(|css| css.parse().ok()).unwrap_or(Color::WHITE)
}

fn glow(radius: f32, color: Color) -> Mesh {
    Mesh::sphere(radius).segments(12).unlit().color(color)
}

pub fn listen(world: &mut World) -> Result {
    world.on_tag("*", dress);
    world.on_tag("*", |me, hit: &Struck| {
        let color = tint(me.get::<Projectile>()?.spec());
        burst(me.world_mut(), hit.point, color, if hit.object.is_some() { 3 } else { 0 }, 0.12)
    });
    world.on(|world, blast: &Blast| {
        if blast.zone.is_some() {
            return (0..6).try_for_each(|_| ember(world, blast.center, blast.radius * 0.8));
        }
        let swell = Tween::scale(0.2, 0.3).easing(Easing::OutExpo).backwards();
        let cool = Tween::color(Color::LIGHT_YELLOW, 0.15).backwards();
        let ball = (glow(blast.radius * 0.7, FIRE).segments(20).opacity(0.85), swell.and(cool));
        world.spawn((ball, Transform::at(blast.center), Lifespan::new(0.3).fade(0.25)))?;
        ring(world, blast.center, blast.radius, FIRE)?;
        burst(world, blast.center, Color::GOLD, 14, 0.18)?;
        shake(world, 0.25)
    });
    Ok(())
}

/// Gives a new projectile or pool of fire its look.
fn dress(me: &mut Actor, _: &Launched) -> Result {
    if let Some(shot) = me.try_get::<Projectile>() {
        let (color, radius) = (tint(shot.spec()), shot.spec().radius);
        let shape = Transform::IDENTITY.with_scale(vec3(
            1.0,
            1.0,
            shot.spec().properties.number("length").unwrap_or(1.0),
        ));
        me.attach((glow(radius * 0.55, color.lerp(Color::WHITE, 0.6)), shape))?;
        me.attach((glow(radius, color).opacity(0.55), shape))?;
    } else {
        let zone = me.get::<EffectZone>()?;
        let (radius, life) = (zone.area().radius, Lifespan::new(zone.remaining()).fade(0.8));
        let floor = pos(0.0, 0.03 - me.transform()?.position.y, 0.0);
        me.attach((
            Mesh::cylinder(radius, 0.02).unlit().color(FIRE).opacity(0.22),
            floor,
            life.clone(),
        ))?;
        me.attach((
            Light::point().color(FIRE).intensity(30.0).distance(radius * 2.5),
            pos(0.0, 0.6, 0.0),
            life,
        ))?;
    }
    Ok(())
}

/// Throws shards outwards and upwards.
pub fn burst(world: &mut World, at: Vec3, color: Color, count: u32, size: f32) -> Result {
    for _ in 0..count {
        let rng = world.rng();
        let (mut way, spin, seconds) =
            (rng.direction(), rng.direction() * 12.0, rng.range(0.25..0.6));
        way.y = way.y.abs() * 0.6;
        let flight =
            Tween::position(at + way * (0.6 + size * 9.0), seconds).easing(Easing::OutCubic);
        let shrink = Tween::scale(0.0, seconds).easing(Easing::InQuad);
        let shard = (Mesh::cube(1.0).unlit().color(color), Transform::at(at).scaled(size));
        world.spawn((
            shard,
            Velocity::spinning(spin),
            flight.and(shrink),
            Lifespan::new(seconds),
        ))?;
    }
    Ok(())
}

/// A flame that rises from somewhere near a point.
pub fn ember(world: &mut World, near: Vec3, spread: f32) -> Result {
    let (way, heat) = (world.rng().direction() * spread, world.rng().next_f32());
    let flame =
        (Mesh::cube(1.0).unlit().color(FIRE.lerp(Color::GOLD, heat)), Tween::scale(0.0, 0.6));
    let rise = Velocity::new(UP * (1.5 + heat * 1.5)).with_angular(way * 4.0);
    world.spawn((
        flame,
        pos(near.x + way.x, 0.3, near.z + way.z).scaled(0.3),
        rise,
        Lifespan::new(0.6),
    ))?;
    Ok(())
}

/// A wave that spreads over the floor.
pub fn ring(world: &mut World, at: Vec3, radius: f32, color: Color) -> Result {
    let disc = Mesh::cylinder(radius, 0.02).unlit().color(color).opacity(0.5);
    let spread = Tween::scale(0.1, 0.45).easing(Easing::OutCubic).backwards();
    world.spawn((disc, pos(at.x, 0.06, at.z), spread, Lifespan::new(0.45).fade(0.4))).map(drop)
}

/// Knocks the camera aside by this many metres, to spring back.
pub fn shake(world: &mut World, metres: f32) -> Result {
    let jolt = Tween::position(world.rng().direction() * metres, 0.45)
        .easing(Easing::OutElastic)
        .backwards();
    world
        .tagged("camera")
        .into_iter()
        .try_for_each(|camera| world.actor(camera)?.tween(jolt.clone()))
}

/// Words that float up from a place in the world.
#[derive(Component, Serialize, Deserialize)]
#[component(save)]
pub struct Caption(String, Color);

pub fn caption(world: &mut World, at: Vec3, words: &str, color: Color) -> Result {
    let rise = Tween::position(at + UP * 2.0, 0.9).easing(Easing::OutCubic);
    world
        .spawn((Caption(words.to_owned(), color), Transform::at(at), rise, Lifespan::new(0.9)))
        .map(drop)
}

impl Draw for Caption {
    fn draw(&self, me: Entity, world: &World, canvas: &mut Canvas) -> Result {
        canvas.fade((world.get::<Lifespan>(me)?.remaining() * 4.0).min(1.0));
        let spot = world.view().world_to_logical(world.transform(me)?.position);
        canvas.text(&hud::words(&self.0, 16.0, self.1), spot.position);
        Ok(())
    }
}
