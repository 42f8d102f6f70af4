//! A game that notes what it reads.

use playhouse::{input::*, prelude::*, settings::*};

/// All that happened, in a few words each. It is saved, so the state's hash follows the input.
#[derive(Default, Serialize, Deserialize)]
struct Log(Vec<String>);

pub fn bindings() -> Bindings {
    Bindings::new()
        .action("jump", [Key::Space])
        .pad("jump", [PadButton::South])
        .pad("fire", [PadButton::RightTrigger])
        .axis("x", [Key::A], [Key::D])
        .axis("y", [Key::S], [Key::W])
        .stick("x", "y", Stick::Left)
}

pub fn game() -> EngineBuilder {
    let game = Engine::builder().bindings(bindings()).saved_resource("log", Log::default());
    game.level("room", |_| Ok(())).level("hall", |_| Ok(())).setup(|world| {
        world.on(|world, event: &PlayerEvent| note(world, format!("{event:?}")));
        Ok(())
    })
}

pub fn note(world: &mut World, line: String) -> Result {
    world.resource_mut::<Log>()?.0.push(line);
    Ok(())
}

/// Runs a frame, and returns what was noted since the last call.
pub fn frame(engine: &mut Engine) -> Result<Vec<String>> {
    engine.advance(1)?;
    Ok(std::mem::take(&mut engine.world_mut().resource_mut::<Log>()?.0))
}

/// The game, noting the presses and releases of `action`: everyone's, and then each player's.
pub fn watching(action: &'static str) -> EngineBuilder {
    game().setup(move |world| {
        world.on_tick(move |world, _| {
            let players = world.input().players().map(Some);
            for player in [None].into_iter().chain(players).collect::<Vec<_>>() {
                let input = world.input().player_or_all(player);
                let name = player.map_or("all".to_owned(), |player| player.0.to_string());
                let edges = [(input.pressed(action), "down"), (input.released(action), "up")];
                for (_, edge) in edges.into_iter().filter(|edge| edge.0) {
                    note(world, format!("{name} {edge}"))?;
                }
            }
            Ok(())
        });
        Ok(())
    })
}

pub const NOTHING: [&str; 0] = [];

#[track_caller]
pub fn assert_refused<T>(result: Result<T>, words: &[&str]) {
    let message = result.err().expect("an error").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

pub fn no_dead_zones(settings: &mut Settings) {
    settings.dead_zones = DeadZones::NONE;
}
