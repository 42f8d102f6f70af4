//! A resource that records what ran, and components that write to it.

use playhouse_components::prelude::*;

#[derive(Default)]
pub struct Journal(pub Vec<String>);

pub fn note(world: &mut World, line: impl Into<String>) -> Result {
    world.resource_or_default::<Journal>().0.push(line.into());
    Ok(())
}

/// What has been noted since the last call.
pub fn notes(world: &mut World) -> String {
    std::mem::take(&mut world.resource_or_default::<Journal>().0).join(", ")
}

/// Notes its ticks and its end.
#[derive(Component)]
#[component(hooks)]
pub struct Talker(pub &'static str);

impl Hooks for Talker {
    fn tick(&mut self, me: &mut Actor, _: f32) -> Result {
        note(me.world_mut(), self.0)
    }

    fn fixed_tick(&mut self, me: &mut Actor, _: f32) -> Result {
        note(me.world_mut(), format!("{} fixed", self.0))
    }

    fn end(&mut self, me: &mut Actor, reason: EndReason) -> Result {
        note(me.world_mut(), format!("{} {reason:?}", self.0))
    }
}

/// Runs a function as its tick, and notes its end.
#[derive(Component)]
#[component(hooks)]
pub struct Script(pub fn(&mut Actor) -> Result);

impl Hooks for Script {
    fn tick(&mut self, me: &mut Actor, _: f32) -> Result {
        self.0(me)
    }

    fn end(&mut self, me: &mut Actor, reason: EndReason) -> Result {
        note(me.world_mut(), format!("script {reason:?}"))
    }
}

/// Runs a frame and returns its notes.
pub fn frame(world: &mut World) -> String {
    world.step(0.5).unwrap();
    notes(world)
}
