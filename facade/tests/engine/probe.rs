//! Small games to test with, and a way to see what happened in them.

use playhouse::prelude::*;

/// What the game's hooks have noted, in order.
#[derive(Default)]
struct Notes(Vec<String>);

pub fn note(world: &mut World, what: impl ToString) -> Result {
    world.resource_or_default::<Notes>().0.push(what.to_string());
    Ok(())
}

/// The notes since the last call.
pub fn notes(engine: &mut Engine) -> Vec<String> {
    std::mem::take(&mut engine.world_mut().resource_or_default::<Notes>().0)
}

/// A small game of one level.
pub fn game(level: impl FnMut(&mut World) -> Result + 'static) -> EngineBuilder {
    Engine::builder().size(160, 90).level("main", level)
}

pub fn empty() -> EngineBuilder {
    game(|_| Ok(()))
}

/// Checks that `result` is an error of one line, with all of `words` in it.
#[track_caller]
pub fn assert_refused<T>(result: Result<T, impl ToString>, words: &[&str]) {
    let message = result.err().expect("an error").to_string();
    assert!(
        !message.contains('\n') && words.iter().all(|word| message.contains(word)),
        "{message}"
    );
}

/// Notes each of its hooks under its name.
#[derive(Component, Serialize, Deserialize)]
#[component(hooks, save)]
pub struct Witness(pub String);

pub fn witness(name: &str) -> Witness {
    Witness(name.to_owned())
}

impl Hooks for Witness {
    fn begin(&mut self, me: &mut Actor) -> Result {
        note(me.world_mut(), format!("{} begins", self.0))
    }

    fn fixed_tick(&mut self, me: &mut Actor, _: f32) -> Result {
        note(me.world_mut(), format!("{} steps", self.0))
    }

    fn tick(&mut self, me: &mut Actor, dt: f32) -> Result {
        note(me.world_mut(), format!("{} ticks {dt}", self.0))
    }

    fn end(&mut self, me: &mut Actor, reason: EndReason) -> Result {
        note(me.world_mut(), format!("{} ends {reason:?}", self.0))
    }
}
