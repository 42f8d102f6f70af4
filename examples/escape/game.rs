//! What the pack leaves to code: the player, two bodies, a bell for hints, and the way out.

use playhouse::{interact::*, prelude::*};

fn study(world: &mut World) -> Result {
    world.environment_mut().tone_mapping = ToneMapping::Neutral;
    world.spawn_pack("escape.json")?;

    world.spawn((
        FirstPerson::default().speeds(2.0, 4.0),
        Character::capsule(0.25, 1.2),
        (Interactor::default(), Hands::default(), Hotbar::default()),
        pos(0.3, 0.86, 2.5).looking_at(vec3(-0.2, 0.3, -3.0)),
        "player",
    ))?;
    world.spawn((LooseItem::new("paperweight"), pos(-2.5, 0.84, 0.75), "paperweight"))?;

    // It keeps the store's door from opening until it is carried away.
    let crate_ = (Mesh::cube(0.5).color(Color::hex(0xa87c48)), Body::dynamic().mass(18.0));
    world.spawn((crate_, Portable::new("the crate"), pos(-1.6, 0.25, -2.6), "crate"))?;

    let bell = (Mesh::sphere(0.05).color(Color::GOLD), Usable::new("Ring for a hint"));
    world.spawn((bell, pos(-2.6, 0.79, -0.1), "bell"))?;
    world.spawn((Collider::cuboid(2.5, 2.0, 1.0).trigger(), pos(1.6, 1.0, -5.0), "garden"))?;
    Ok(())
}

fn handlers(world: &mut World) -> Result {
    world.on(hint);
    world.on_collide("player", "garden", |player, _| {
        player.interactables_mut().set_flag("escaped", true);
        Ok(())
    });
    Ok(())
}

fn hint(world: &mut World, used: &Used) -> Result {
    if !world.has_tag(used.object, "bell") {
        return Ok(());
    }
    let sim = world.interactables();
    let hints = [
        (sim.flag("read_letter"), "Your uncle kept his letters in the desk."),
        (sim.is_open("cabinet:pane")?, "Take the paperweight in hand, and throw it."),
        (sim.is_open("store_door:leaf")?, "The store's door opens this way, and needs room."),
        (sim.breaker("study"), "Drain the butt, fit the fuse, and pull the lever."),
        (sim.flag("knows_code"), "Look under the painting."),
    ];
    let next = hints.into_iter().find(|(is_done, _)| !is_done);
    let text = next.map_or("Backwards, remember.", |(_, text)| text);
    world.get_mut::<Interactor>(used.user)?.say(text);
    Ok(())
}

fn banner(world: &World, canvas: &mut Canvas) -> Result {
    if world.interactables().flag("escaped") {
        let text = Text::new("You are out!").size(48.0).bold().align(TextAlign::Center);
        let size = canvas.size();
        canvas.text(&text.outline(5.0, Color::BLACK), [size.x / 2.0, size.y / 4.0]);
    }
    Ok(())
}

pub fn game() -> EngineBuilder {
    Engine::builder()
        .title("Escape")
        .asset_folder(playhouse_examples::ASSETS)
        .background(Color::hex(0x141c38))
        .interactive_sounds(true)
        .setup(handlers)
        .level("study", study)
        .overlay(banner)
}
