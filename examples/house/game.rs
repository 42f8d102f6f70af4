//! The game itself. The house, and all that works in it, is in `assets/house.json`.

use playhouse::{input::*, prelude::*};

use super::cat;

const SAVE_FILE: &str = "house.save";
const TANK: &str = "water_tank:water";
const HAZE: Color = Color::hex(0xf2d6b0);

fn home(world: &mut World) -> Result {
    world.environment_mut().tone_mapping = ToneMapping::Neutral;
    world.spawn_pack("house.json")?;
    cat::spawn(world)?;

    let mut player = world.spawn((
        FirstPerson::default().speeds(2.0, 4.0),
        Character::capsule(0.25, 1.2).jump_speed(5.0),
        Camera::perspective(56.0).near(0.15),
        Interactor::default(),
        Inventory::default(),
        pos(-2.3, 0.86, 2.1).looking_at(vec3(-1.3, 0.2, -3.0)),
        "player",
    ))?;
    player.attach(figure())?;
    Ok(())
}

/// Someone for the mirror to show. The head is too near the eye to be seen from it.
fn figure() -> Node {
    let part = |color, size: [f32; 3], [x, y, z]: [f32; 3]| {
        let place = pos(x, y, z).with_scale(size.into());
        Node::new("").content(Mesh::sphere(0.5).color(Color::hex(color))).transform(place)
    };
    let (skin, hair, jumper) = (0xd9a077, 0x3a2418, 0x3f7488);
    let trunk = Node::new("figure")
        .child(part(skin, [0.19, 0.23, 0.2], [0.0, 0.68, 0.06]))
        .child(part(hair, [0.22, 0.2, 0.22], [0.0, 0.735, 0.08]))
        .child(part(0xa8503c, [0.05, 0.014, 0.02], [0.0, 0.625, -0.022]))
        .child(part(skin, [0.09, 0.16, 0.09], [0.0, 0.55, 0.09]))
        .child(part(jumper, [0.38, 0.7, 0.2], [0.0, 0.2, 0.14]))
        .child(part(jumper, [0.42, 0.18, 0.17], [0.0, 0.44, 0.13]));
    [-1.0, 1.0].into_iter().fold(trunk, |node, side| {
        node.child(part(hair, [0.02, 0.026, 0.02], [side * 0.036, 0.69, -0.028]))
            .child(part(jumper, [0.1, 0.6, 0.11], [side * 0.2, 0.19, 0.14]))
            .child(part(0x2c3440, [0.17, 0.95, 0.17], [side * 0.08, -0.38, 0.14]))
    })
}

fn keys(world: &mut World, _: f32) -> Result {
    if world.input().pressed("language") {
        let sim = world.interactables_mut();
        sim.set_locale(if sim.locale() == "en" { "pt-BR" } else { "en" });
    }
    if world.input().pressed("refill") {
        world.interactables_mut().refill(TANK, 40.0)?;
    }
    if world.input().pressed("save") {
        world.save_game(SAVE_FILE);
    }
    if world.input().pressed("load") {
        world.load_game(SAVE_FILE);
    }
    if world.input().pressed("quit") {
        world.quit();
    }
    Ok(())
}

fn announce(world: &mut World, event: &SaveEvent) -> Result {
    let key = match event {
        SaveEvent::Saved(_) => "hud.saved",
        SaveEvent::Loaded(_) => "hud.loaded",
        _ => return Ok(()),
    };
    let text = world.interactables().text(key).to_owned();
    world.single_mut::<Interactor>()?.1.say(text);
    Ok(())
}

/// The meters and the keys. The `Interactor` draws the prompt and the inventory.
fn hud(world: &World, canvas: &mut Canvas) -> Result {
    let sim = world.interactables();
    // An edit to the pack may have taken the bottle or the tank away.
    let meters = [
        (Color::GOLD, format!("{:.0} W", sim.power_draw())),
        (Color::CORAL, format!("{:.2} kg", sim.fuel_level("gas_bottle:gas").unwrap_or(0.0))),
        (Color::SKY_BLUE, format!("{:.1} L", sim.tank_level(TANK).unwrap_or(0.0))),
    ];
    canvas.fill_rounded_rect([14.0, 14.0, 282.0, 28.0], 14.0, Color::BLACK.with_alpha(0.45));
    for ((color, reading), x) in meters.into_iter().zip([30.0, 120.0, 218.0]) {
        canvas.fill_circle([x, 28.0], 5.0, color);
        canvas.label(&reading, [x + 11.0, 20.0], 14.0, Color::WHITE);
    }
    let help = Text::new(sim.text("hud.help")).size(12.0).align(TextAlign::Left);
    let bottom = canvas.size().y;
    canvas.text(&help.outline(3.0, Color::BLACK.with_alpha(0.55)), [16.0, bottom - 18.0]);
    Ok(())
}

pub fn game(assets: &str) -> EngineBuilder {
    let bindings = Bindings::new()
        .action("language", [Key::L])
        .action("refill", [Key::R])
        .action("save", [Key::F5])
        .action("load", [Key::F9])
        .action("quit", [Key::Q])
        .pad("language", [PadButton::Select])
        .pad("refill", [PadButton::North]);
    Engine::builder()
        .title("Playhouse")
        .asset_folder(assets)
        .bindings(bindings)
        .background(HAZE)
        .shadows(true)
        .setup(|world| {
            world.on_tick(keys);
            world.on(announce);
            Ok(())
        })
        .reading("watts", |world| Ok(world.interactables().power_draw()))
        .level("home", home)
        .overlay(hud)
}
