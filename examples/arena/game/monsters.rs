//! What comes through the gates.

use playhouse::prelude::*;

use super::{Hero, Match, effects, hud, pickups, stage};

#[derive(Clone, Copy, Debug, PartialEq, Component, Serialize, Deserialize)]
#[component(hooks, save, on(Hurt, Died))]
pub enum Monster {
    Grunt,
    Runner,
    Spitter,
    Brute,
    Warden,
}

struct Breed {
    color: Color,
    radius: f32,
    health: f32,
    speed: f32,
    bite: f32,
    weapon: Option<&'static str>,
}

impl Monster {
    fn breed(self) -> Breed {
        let (color, radius, health, speed, bite, weapon) = match self {
            Self::Grunt => (0xff4d5e, 0.55, 36.0, 3.2, 10.0, None),
            Self::Runner => (0xffb020, 0.4, 20.0, 5.6, 7.0, None),
            Self::Spitter => (0x5fd648, 0.55, 45.0, 2.8, 6.0, Some("spit")),
            Self::Brute => (0x9d6bff, 0.95, 190.0, 2.3, 22.0, None),
            Self::Warden => (0xe638b8, 1.5, 1300.0, 2.4, 30.0, Some("hex")),
        };
        Breed { color: Color::hex(color), radius, health, speed, bite, weapon }
    }
}

/// The monsters of a wave, the first to come last.
pub fn wave(number: u32, rng: &mut Rng) -> Vec<Monster> {
    let counts = [
        (Monster::Grunt, 4 + 2 * number),
        (Monster::Runner, 2 * (number - 1)),
        (Monster::Spitter, number.saturating_sub(1)),
        (Monster::Brute, number.saturating_sub(1) / 2),
    ];
    let mut all: Vec<_> =
        counts.iter().flat_map(|&(kind, count)| vec![kind; count as usize]).collect();
    rng.shuffle(&mut all);
    if number.is_multiple_of(5) {
        all.extend(vec![Monster::Warden; number as usize / 5]);
    }
    all
}

pub fn spawn(world: &mut World, monster: Monster, wave: u32) -> Result {
    let Breed { color, radius, health, speed, weapon, .. } = monster.breed();
    let hero = world.transform(world.single::<Hero>()?.0)?.position;
    let turns = world.rng().range(0..4) as f32 / 4.0 + world.rng().range(-0.02..0.02);
    let gates =
        [turns, turns + 0.5].map(|at| stage::around(at, stage::RADIUS - 2.0, radius + 0.02));
    let gate = gates[usize::from((gates[0].position - hero).norm() < 6.0)];
    effects::ring(world, gate.position, radius * 2.5, Color::HOT_PINK)?;

    let weapon =
        weapon.map(|name| world.resource::<Arsenal>()?.weapon(name).context("a monster's weapon"));
    let tougher = 1.0 + 0.04 * (wave - 1) as f32;
    let stats = (
        Health::new(health * tougher),
        MoveSpeed::new(speed),
        Intent::new(),
        Team::new("monsters"),
    );
    let mut me = world.spawn((
        monster,
        stats,
        weapon.transpose()?,
        Character::capsule(radius, 0.0),
        gate,
    ))?;

    let skin = Mesh::sphere(radius).segments(8).flat_shading().color(color).cast_shadow();
    let hop = Tween::position(UP * 0.2, 0.7 / speed).easing(Easing::OutQuad).yoyo().forever();
    let mut body = me
        .spawn_child((skin, hop.and(Tween::scale(0.0, 0.5).easing(Easing::OutBack).backwards())))?;
    for side in [-radius, radius] {
        let eye = Mesh::sphere(radius * 0.26).segments(8).unlit();
        let pupil = Mesh::sphere(radius * 0.14).segments(6).unlit().color(Color::BLACK);
        let horn = Mesh::cone(radius * 0.2, radius * 0.8).segments(5).color(Color::IVORY);
        body.attach(eye)?.offset(pos(side * 0.36, radius * 0.45, radius * -0.68));
        body.attach(pupil)?.offset(pos(side * 0.36, radius * 0.55, radius * -0.84));
        body.attach(horn)?.offset(
            pos(side * 0.62, radius, 0.0).with_rotation(axis_angle(FORWARD, side.signum() * 0.5)),
        );
    }
    Ok(())
}

impl Hooks for Monster {
    fn tick(&mut self, me: &mut Actor, _: f32) -> Result {
        let (breed, (hero, _)) = (self.breed(), me.world().single::<Hero>()?);
        let (here, alive) = (me.transform()?.position, me.world().get::<Health>(hero)?.is_alive());
        let mut way = me.world().transform(hero)?.position - here;
        way.y = 0.0;
        me.transform_mut()?.look_at(here + way);

        // Each keeps to one side, so that a crowd spreads out and slides round the pillars.
        let (ahead, hand) =
            (way.normalize_or_zero(), if me.id().index() % 2 == 0 { 1.0 } else { -1.0 });
        let aside = ahead.cross(&UP) * hand;
        let intent = match (*self, way.norm()) {
            _ if !alive => Intent::new().moving(aside * 0.4),
            (Self::Spitter, ..9.0) => Intent::new().moving(aside * 0.5).shooting(way),
            (Self::Warden, _) => Intent::new().moving(ahead).shooting(way + DOWN * 0.8),
            _ => Intent::new().moving(ahead + aside * 0.3),
        };
        *me.get_mut()? = intent;

        if alive
            && way.norm() < breed.radius + 0.55
            && !me.world().get::<Health>(hero)?.is_invulnerable()
        {
            me.strike(hero, &[HitEffect::damage(breed.bite), HitEffect::knockback(9.0)])?;
        }
        if *self == Self::Warden {
            me.remove::<Knockback>()?;
        }
        if !me.get::<Health>()?.afflictions().is_empty() && me.rng().chance(0.2) {
            effects::ember(me.world_mut(), here, breed.radius)?;
        }
        Ok(())
    }
}

impl On<Hurt> for Monster {
    fn on(&mut self, me: &mut Actor, _: &Hurt) -> Result {
        let body = me.children().next().context("a monster has a body")?;
        me.world_mut().actor(body)?.tween(Tween::color(Color::WHITE, 0.15).backwards())
    }
}

impl On<Died> for Monster {
    fn on(&mut self, me: &mut Actor, _: &Died) -> Result {
        let (breed, here) = (self.breed(), me.transform()?.position);
        me.destroy()?;
        let (world, points) = (me.world_mut(), (breed.health / 10.0).round() as u32 * 10);
        let (_, game) = world.single_mut::<Match>()?;
        game.score += points;
        game.kills += 1;
        game.wardens_slain += u32::from(*self == Self::Warden);
        effects::burst(world, here, breed.color, (breed.radius * 24.0) as u32, breed.radius * 0.4)?;
        super::sounds::death(world, here, breed.radius)?;
        effects::caption(world, here, &format!("+{points}"), Color::GOLD)?;
        if breed.radius > 0.9 {
            effects::shake(world, breed.radius * 0.4)?;
        }
        pickups::drop_loot(world, here, if breed.radius > 0.9 { 1.0 } else { 0.12 })
    }
}

/// The health bar over its head, once it has been hurt.
impl Draw for Monster {
    fn draw(&self, me: Entity, world: &World, canvas: &mut Canvas) -> Result {
        let (health, radius) = (world.get::<Health>(me)?, self.breed().radius);
        let spot = world
            .view()
            .world_to_logical(world.transform(me)?.position + UP * (radius * 1.9 + 0.4));
        if spot.visible && health.fraction() < 1.0 {
            let slowed = world.get::<MoveSpeed>(me)?.value() < self.breed().speed;
            let color = if slowed { Color::LIGHT_SKY_BLUE } else { hud::BLOOD };
            let area = Rect::from_center(spot.position, vec2(radius * 32.0, 2.5));
            hud::bar(canvas, area, health.fraction(), color);
        }
        Ok(())
    }
}
