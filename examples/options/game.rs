//! A roundabout, to see the settings on.

use playhouse::{prelude::*, settings::*};

use super::choices::{self, Spin};
use super::slots::{self, SlotPage};

#[derive(Component, Default, Serialize, Deserialize)]
#[component(hooks, save)]
pub struct Roundabout {
    pub hops: u32,
    rise: f32,
}

impl Hooks for Roundabout {
    fn tick(&mut self, me: &mut Actor, dt: f32) -> Result {
        let speed = match me.settings().option("spin")? {
            Spin::Slow => 0.4,
            Spin::Fast => 2.0,
        };
        let place = me.transform_mut()?;
        place.rotate_y(speed * dt);
        self.rise -= 12.0 * dt;
        place.position.y = (place.position.y + self.rise * dt).max(0.0);
        Ok(())
    }
}

fn park(world: &mut World) -> Result {
    world.spawn(Light::hemisphere())?;
    let sun = Light::directional().intensity(2.5).cast_shadow();
    world.spawn((sun, pos(4.0, 6.0, 3.0).looking_at(ORIGIN)))?;
    world.spawn((Camera::perspective(45.0), pos(0.0, 3.5, 8.5).looking_at(UP * 0.6)))?;
    let lawn = Mesh::cuboid(30.0, 0.2, 16.0).color(Color::OLIVE_DRAB).shadows();
    world.spawn((lawn, pos(0.0, -0.1, 0.0)))?;

    let mut roundabout = world.spawn((Roundabout::default(), pos(0.0, 0.0, 0.0)))?;
    roundabout
        .attach(Mesh::cylinder(1.8, 0.2).color(Color::IVORY).shadows())?
        .offset(pos(0.0, 0.1, 0.0));
    let colors = [Color::TOMATO, Color::GOLD, Color::ROYAL_BLUE, Color::ORCHID];
    for (color, [x, z]) in
        colors.into_iter().zip([[1.3, 0.0], [0.0, 1.3], [-1.3, 0.0], [0.0, -1.3]])
    {
        roundabout.attach(Mesh::cylinder(0.04, 2.0).shadows())?.offset(pos(x, 1.2, z));
        roundabout.attach(Mesh::sphere(0.3).color(color).shadows())?.offset(pos(x, 2.2, z));
    }

    let texts = world.interactables_mut();
    texts.define_strings("en", [("hops", "Hops: {count}")]);
    texts.define_strings("pt-BR", [("hops", "Pulos: {count}")]);
    Ok(())
}

fn keys(world: &mut World, _: f32) -> Result {
    world.with_resource(|world, page: &mut SlotPage| {
        if page.typing.is_some() {
            slots::type_name(world, page);
            return Ok(());
        }
        slots::keys(world, page);
        if world.input().pressed("hop") {
            for roundabout in world.query::<&mut Roundabout>() {
                (roundabout.hops, roundabout.rise) = (roundabout.hops + 1, 4.0);
            }
        }
        if world.input().pressed(Key::Escape) {
            world.quit();
        }
        choices::keys(world)
    })
}

pub fn score(world: &World) -> Result<String> {
    let hops = world.single::<Roundabout>()?.1.hops.to_string();
    Ok(world.interactables().text_with("hops", &[("count", &hops)]))
}

fn hud(world: &World, canvas: &mut Canvas) -> Result {
    let size = canvas.size();
    canvas.text(&Text::new(score(world)?).size(26.0).bold(), [size.x / 2.0, size.y - 30.0]);
    Ok(())
}

pub fn game() -> EngineBuilder {
    Engine::builder()
        .title("Options")
        .app_id("playhouse-options")
        .icon("house/boat.png")
        .option("spin", Spin::Slow)
        .asset_folder(playhouse_examples::ASSETS)
        .background(Color::SKY_BLUE)
        .shadows(true)
        .bindings(Bindings::new().action("hop", [Key::Space]))
        .saved_resource("options.SlotPage", SlotPage::default())
        .setup(|world| {
            world.on_tick(keys);
            world.on(slots::announce);
            Ok(())
        })
        .level("park", park)
        .overlay(choices::draw)
        .overlay(slots::draw)
        .overlay(hud)
}
