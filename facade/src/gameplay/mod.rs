//! State machines, counted timers, leaving the screen, sight and hearing: `use playhouse::gameplay::*;`.
//!
//! Each is a component of plain data that tells its object what happens through events, so a game
//! that uses them can be saved at any frame.

mod counted_timer;
mod offscreen;
mod senses;
mod state_machine;

use playhouse_components::{Entity, Result, World};
use playhouse_kernel::{FrameStage, InPause, Plugin, PluginId, Setup};

pub use counted_timer::{Counted, CountedTimer};
pub use offscreen::{EnteredView, LeftView, Offscreen};
pub use senses::{Heard, Hearing, LostSight, Noise, NoiseExt, Seen, Sight, Sighting};
pub use state_machine::{StateEntered, StateExited, StateMachine, StateMachineExt, StateUpdate};

use crate::Key;
use crate::inspector::InspectorSetupExt;
use crate::objects::each;
use crate::stages;
use crate::topics::{GameplayPlugin, PhysicsPlugin};
use crate::view::ViewPlugin;

impl Plugin for GameplayPlugin {
    fn requires(&self) -> Vec<PluginId> {
        vec![PluginId::of::<PhysicsPlugin>(), PluginId::of::<ViewPlugin>()]
    }

    fn install(self, setup: &mut Setup<'_>) -> Result {
        let world = setup.world_mut();
        world.register::<CountedTimer>()?.inspect(CountedTimer::summary).begin(CountedTimer::begin);
        world.register::<StateMachine>()?.inspect(StateMachine::summary);
        world.register::<Offscreen>()?.inspect(Offscreen::summary).end(Offscreen::end);
        senses::register(setup)?;

        let timers = FrameStage::new(stages::COUNTED_TIMERS, |world, dt| {
            each::<CountedTimer>(world, |world, it| counted_timer::update(world, it, dt))
        });
        let machines = FrameStage::new(stages::STATE_MACHINES, |world, dt| {
            each::<StateMachine>(world, |world, it| state_machine::update(world, it, dt))
        });
        for stage in [timers, machines, FrameStage::new(stages::SENSES, senses::update)] {
            setup.add_stage(stage.in_pause(InPause::MarkedObjects));
        }
        setup.add_stage(FrameStage::new(stages::OFFSCREEN, |world, _| offscreen::update(world)));
        setup.add_overlay("senses", Key::F8, senses::draw_overlay)
    }
}

/// The object that hears the events of a component on `entity`: an attachment's go to its owner.
fn object_of(world: &World, entity: Entity) -> Entity {
    world.owner(entity).unwrap_or(entity)
}
