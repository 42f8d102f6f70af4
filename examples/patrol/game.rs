//! The yard, the vault and the thief.

use playhouse::interactables::{Motion, PartSpec, Tint, VisualSpec};
use playhouse::{controls::*, gameplay::*, navigation::*, prelude::*};

use super::guard::{Guard, guard};

pub const THIEF_START: Vec3 = vec3(10.0, 0.91, 7.5);
pub const GEM: Vec3 = vec3(7.5, 1.0, -7.0);

/// A solid box on the ground, between two corners given as X and Z.
fn block([x0, z0, x1, z1]: [f32; 4], height: f32, color: Color) -> impl Bundle {
    let mesh = Mesh::cuboid(x1 - x0, height, z1 - z0).color(color).shadows();
    (mesh, pos((x0 + x1) / 2.0, height / 2.0, (z0 + z1) / 2.0), Collider::from_mesh().solid())
}

fn person(world: &mut World, color: Color, list: impl Bundle) -> Result {
    let visor = (Mesh::cuboid(0.45, 0.15, 0.3).color(Color::WHITE), pos(0.0, 0.55, -0.2));
    world.spawn((Mesh::capsule(0.3, 1.2).color(color).shadows(), list))?.attach(visor).map(drop)
}

fn vault(world: &mut World) -> Result {
    for wall in [[4.0, -9.0, 4.3, -1.9], [4.3, -2.1, 6.8, -1.9], [8.2, -2.1, 12.0, -1.9]] {
        world.spawn(block(wall, 2.2, Color::LIGHT_SLATE_GRAY))?;
    }
    let leaf = VisualSpec::new().bounds([0.0, 0.0, -0.04, 1.4, 2.1, 0.04]).color(Tint(0x8b4513));
    let door = ObjectSpec::new("door")
        .part(PartSpec::new("leaf", Motion::hinge(1.57)).label("door"))
        .visual(leaf.part("leaf").solid(true));
    let door = Interactive::new(door).with_id("vault");
    world.spawn((door, Lock::with_key("key"), pos(6.8, 0.0, -2.0)))?;
    let gem = Mesh::sphere(0.3).color(Color::CYAN).emissive(Color::TEAL).cast_shadow();
    world.spawn((gem, Transform::at(GEM), Collider::from_mesh(), "gem")).map(drop)
}

/// The guard walks up the stairs, and jumps down the front.
fn terrace(world: &mut World) -> Result {
    world.spawn(block([-12.0, -9.0, -6.0, -4.0], 1.2, Color::TAN))?;
    for nth in (0..5_u8).map(f32::from) {
        let x = -6.0 + 0.5 * nth;
        world.spawn(block([x, -9.0, x + 0.5, -7.0], 1.0 - 0.2 * nth, Color::BURLYWOOD))?;
    }
    world.spawn(NavLink::jump(vec3(-9.0, 1.2, -4.5), vec3(-9.0, 0.0, -2.5))).map(drop)
}

fn yard(world: &mut World) -> Result {
    world.environment_mut().background = Color::MIDNIGHT_BLUE;
    world.spawn(Light::hemisphere().intensity(1.5))?;
    let moon = Light::directional().intensity(1.8).cast_shadow();
    world.spawn((moon, pos(-5.0, 12.0, 6.0).looking_at(ORIGIN)))?;
    let lawn = Mesh::cuboid(24.0, 1.0, 18.0).color(Color::DARK_SEA_GREEN).receive_shadow();
    world.spawn((lawn, pos(0.0, -0.5, 0.0), Collider::from_mesh().solid()))?;
    let around = [
        [-12.4, -9.4, 12.4, -9.0],
        [-12.4, 9.0, 12.4, 9.4],
        [-12.4, -9.0, -12.0, 9.0],
        [12.0, -9.0, 12.4, 9.0],
    ];
    let cover = [
        [8.3, 5.0, 12.0, 5.6],
        [-3.0, 0.5, -2.4, 6.0],
        [0.5, -6.0, 1.1, -2.5],
        [1.0, 4.0, 5.0, 4.6],
    ];
    for hedge in around.into_iter().chain(cover) {
        world.spawn(block(hedge, 1.9, Color::FOREST_GREEN))?;
    }
    vault(world)?;
    terrace(world)?;

    person(world, Color::ROYAL_BLUE, guard())?;
    let thief = ThirdPerson::default().speeds(2.5, 5.5).jump_height(0.0);
    person(world, Color::DARK_MAGENTA, (thief, Transform::at(THIEF_START), "thief"))?;
    world.spawn((Camera::perspective(45.0), pos(0.0, 23.0, 14.0).looking_at(BACK * 0.7))).map(drop)
}

pub fn is_won(world: &World) -> bool {
    world.tagged("gem").is_empty()
}

fn hud(world: &World, canvas: &mut Canvas) -> Result {
    let status = match world.single::<StateMachine>()?.1.state() {
        _ if is_won(world) => "The gem is yours",
        "chase" => "He has seen you!",
        "search" => "He is looking for you",
        _ => "Take the gem from the vault",
    };
    let size = canvas.size();
    canvas.text(
        &Text::new(status).size(26.0).bold().outline(4.0, Color::BLACK),
        [size.x / 2.0, 32.0],
    );
    let help = format!("WASD sneak    Shift run    Caught: {}", world.single::<Guard>()?.1.catches);
    canvas.text(&Text::new(help).outline(3.0, Color::BLACK), [size.x / 2.0, size.y - 22.0]);
    Ok(())
}

pub fn game() -> EngineBuilder {
    Engine::builder()
        .title("Patrol")
        .shadows(true)
        .register::<Guard>()
        .setup(|world| {
            world.on_collide("gem", "thief", |gem, _| gem.destroy());
            Ok(())
        })
        .level("yard", yard)
        .overlay(hud)
}
