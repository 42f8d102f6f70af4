//! The player.

use playhouse::{audio::*, prelude::*};

use super::{Best, Match, effects};

const ARMOUR: Color = Color::hex(0xf2f5ff);
const DASH_COST: f32 = 25.0;
const MUZZLE: Vec3 = vec3(0.22, 0.0, -0.7);

#[derive(Component, Serialize, Deserialize)]
#[component(hooks, save, on(Hurt, Died, WeaponEvent))]
pub struct Hero;

pub fn spawn(world: &mut World) -> Result<Entity> {
    let stats = (
        Health::new(100.0).with_invulnerability(0.6),
        Mana::new(100.0).with_regeneration(20.0).with_regeneration_delay(0.5),
        MoveSpeed::new(6.5),
        Intent::new(),
        Team::new("heroes"),
    );
    let body =
        (Mesh::capsule(0.42, 0.6).color(ARMOUR).cast_shadow(), Character::capsule(0.42, 0.6));
    let mut hero = world.spawn((Hero, stats, body, pos(0.0, 0.73, 2.0)))?;
    hero.attach(Mesh::cuboid(0.58, 0.18, 0.3).unlit().color(Color::hex(0x19c8ff)))?
        .offset(pos(0.0, 0.4, -0.26));
    hero.attach(Mesh::cuboid(0.55, 0.6, 0.3).color(Color::hex(0x2f7bff)))?
        .offset(pos(0.0, 0.12, 0.44));
    arm(&mut hero, "frost fan")?;
    arm(&mut hero, "blaster")?;
    Ok(hero.id())
}

/// Puts a weapon in the hero's hand, and returns the name of the one that had to go.
pub fn arm(hero: &mut Actor, name: &str) -> Result<Option<String>> {
    let weapon = hero.world().resource::<Arsenal>()?.weapon(name)?;
    let color = effects::color(weapon.spec());
    let barrel = Mesh::cuboid(0.2, 0.2, 0.8).color(color).emissive(color.lerp(Color::BLACK, 0.5));
    let weapon = hero.attach((weapon, barrel.cast_shadow(), Transform::at(MUZZLE)))?.id();
    let mut dropped = None;
    if let Some(old) = hero.equip(weapon)? {
        dropped = Some(hero.world().get::<Weapon>(old)?.name().to_owned());
        hero.world_mut().destroy(old)?;
    }
    show_weapon_in_hand(hero)?;
    Ok(dropped)
}

fn show_weapon_in_hand(hero: &mut Actor) -> Result {
    let weapons = *hero.get::<Equipped>()?;
    for (weapon, hidden) in [(weapons.primary, false), (weapons.secondary, true)] {
        weapon.get().map_or(Ok(()), |weapon| hero.world_mut().set_hidden(weapon, hidden))?;
    }
    Ok(())
}

impl Hooks for Hero {
    fn tick(&mut self, me: &mut Actor, _: f32) -> Result {
        if me.get::<Health>()?.is_dead() {
            return Ok(());
        }
        let (here, ray, input) = (me.transform()?.position, me.pointer_ray(), me.input());
        let (walk, dash) = (input.vector("sideways", "forward"), input.pressed("dash"));
        let mut intent = Intent::new().moving(vec3(walk.x, 0.0, -walk.y));
        (intent.reload, intent.swap) = (input.pressed("reload"), input.pressed("swap"));
        intent.shoot = input.down("fire") || input.pressed("fire");
        if let Some(distance) = ray.hit_plane(here, UP) {
            let target = ray.at(distance);
            me.transform_mut()?.look_at(target);
            // From the muzzle, so that shots pass under the pointer, unless it is too close for that.
            let muzzle = me.transform()?.apply_to_point(MUZZLE);
            intent.aim = if (target - here).norm() > 2.0 { target - muzzle } else { ORIGIN };
        }
        *me.get_mut()? = intent;

        if dash && !me.has::<Knockback>() && me.get_mut::<Mana>()?.spend(DASH_COST)? {
            let way = intent.movement.try_normalize(0.1).unwrap_or(me.transform()?.forward());
            me.insert(Knockback::new(way * 24.0).for_seconds(0.17))?;
            me.get_mut::<Health>()?.make_invulnerable(0.35)?;
            me.play(Sfx::Whoosh)?.everywhere();
        }
        if me.try_get::<Knockback>().is_some_and(|push| push.velocity().norm() > 20.0) {
            let ghost = Mesh::capsule(0.4, 0.6).unlit().color(Color::DEEP_SKY_BLUE).opacity(0.3);
            me.world_mut().spawn((ghost, Transform::at(here), Lifespan::new(0.22).fade(0.22)))?;
        }
        Ok(())
    }
}

impl On<WeaponEvent> for Hero {
    fn on(&mut self, me: &mut Actor, event: &WeaponEvent) -> Result {
        match (event, me.get::<Equipped>()?.primary.get()) {
            (WeaponEvent::Fired, Some(weapon)) => {
                let recoil = Tween::position(MUZZLE + BACK * 0.22, 0.1).backwards();
                me.world_mut().actor(weapon)?.tween(recoil)
            }
            (WeaponEvent::Swapped, _) => show_weapon_in_hand(me),
            _ => Ok(()),
        }
    }
}

impl On<Hurt> for Hero {
    fn on(&mut self, me: &mut Actor, _: &Hurt) -> Result {
        me.tween(Tween::color(Color::RED, 0.2).backwards().repeat(3))?;
        effects::shake(me.world_mut(), 0.5)
    }
}

impl On<Died> for Hero {
    fn on(&mut self, me: &mut Actor, _: &Died) -> Result {
        let here = me.transform()?.position;
        me.set_hidden(true)?;
        let world = me.world_mut();
        let (_, game) = world.single_mut::<Match>()?;
        game.lost = true;
        let score = game.score;
        let best = world.resource_mut::<Best>()?;
        best.0 = best.0.max(score);
        world.play(Sfx::Lose)?;
        effects::burst(world, here, ARMOUR, 40, 0.25)
    }
}
