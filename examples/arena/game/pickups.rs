//! What lies on the floor to be taken.

use playhouse::{audio::*, prelude::*};

use super::{Hero, effects, hero, hud};

const REACH: f32 = 1.4;

#[derive(Clone, Debug, PartialEq, Component, Serialize, Deserialize)]
#[component(hooks, save)]
pub enum Pickup {
    Heart,
    Haste,
    /// It takes the place of the weapon in hand, so it waits for a key.
    Weapon(String),
}

fn place(world: &mut World, pickup: Pickup, at: Vec3) -> Result {
    let (bars, color) = match &pickup {
        Pickup::Heart => {
            (vec![Mesh::cuboid(0.8, 0.28, 0.28), Mesh::cuboid(0.28, 0.8, 0.28)], hud::LIFE)
        }
        Pickup::Haste => (vec![Mesh::sphere(0.4).segments(4).flat_shading()], Color::GOLD),
        Pickup::Weapon(name) => {
            let spec =
                world.resource::<Arsenal>()?.get(name).context("the weapon is in the file")?;
            (
                vec![Mesh::cuboid(1.3, 0.26, 0.26), Mesh::cuboid(0.4, 0.5, 0.34)],
                effects::color(spec),
            )
        }
    };
    let life = (!matches!(pickup, Pickup::Weapon(_))).then(|| Lifespan::new(12.0).fade(3.0));
    let pop = Tween::scale(0.0, 0.6).easing(Easing::OutElastic).backwards();
    let mut item =
        world.spawn((pickup, pos(at.x, 0.7, at.z), Velocity::spinning(UP * 2.5), pop, life))?;
    item.attach(Mesh::cylinder(0.8, 0.02).unlit().color(color).opacity(0.25))?
        .offset(pos(0.0, -0.66, 0.0));
    for bar in bars {
        item.attach(bar.color(color).emissive(color.lerp(Color::BLACK, 0.4)).cast_shadow())?;
    }
    Ok(())
}

pub fn drop_loot(world: &mut World, at: Vec3, chance: f32) -> Result {
    if !world.rng().chance(chance) {
        return Ok(());
    }
    let pickup = if world.rng().chance(0.65) { Pickup::Heart } else { Pickup::Haste };
    place(world, pickup, at)
}

/// What is laid out as a wave begins.
pub fn supply(world: &mut World, wave: u32) -> Result {
    match wave {
        1 => Ok(()),
        2 => place(world, Pickup::Weapon("fire lance".into()), ORIGIN),
        _ => place(world, Pickup::Heart, FORWARD * 3.0),
    }
}

impl Hooks for Pickup {
    fn tick(&mut self, me: &mut Actor, _: f32) -> Result {
        let (here, asked, (hero, _)) =
            (me.transform()?.position, me.input().pressed("take"), me.world().single::<Hero>()?);
        let mut hero = me.world_mut().actor(hero)?;
        if (hero.transform()?.position - here).norm() > REACH || hero.get::<Health>()?.is_dead() {
            return Ok(());
        }
        let (words, color) = match self {
            Self::Heart => (format!("+{:.0} health", hero.heal(25.0)?.healed), hud::LIFE),
            Self::Haste => {
                let haste = Modifier::percent("haste", 40.0)
                    .for_seconds(8.0)
                    .with_stacking(Stacking::Refresh);
                hero.get_mut::<MoveSpeed>()?.add_modifier(haste)?;
                ("haste".to_owned(), Color::GOLD)
            }
            Self::Weapon(_) if !asked => return Ok(()),
            Self::Weapon(name) => {
                if let Some(dropped) = hero::arm(&mut hero, name)? {
                    place(me.world_mut(), Self::Weapon(dropped), here)?;
                }
                (name.clone(), Color::WHITE)
            }
        };
        effects::caption(me.world_mut(), here + UP, &words, color)?;
        effects::ring(me.world_mut(), here, 2.0, color)?;
        me.play(Sfx::PowerUp)?.everywhere();
        me.destroy()
    }
}

impl Draw for Pickup {
    fn draw(&self, me: Entity, world: &World, canvas: &mut Canvas) -> Result {
        let spot = world.view().world_to_logical(world.transform(me)?.position + BACK * 1.4);
        if let (Self::Weapon(name), true) = (self, spot.visible) {
            canvas.text(&hud::words(format!("[E] {name}"), 13.0, Color::WHITE), spot.position);
        }
        Ok(())
    }
}
