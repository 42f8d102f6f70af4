//! The interactables simulation as part of the world.
//!
//! The simulation is a saved resource, and entities follow it. Each of its objects has an entity with an
//! [`Interactive`], which carries its colliders and hears its events. Its visuals are no entities:
//! [`Scenery`] draws them straight from the simulation.

mod brush;
mod colliders;
mod file_check;
mod host;
mod hud;
mod interactor;
mod inventory;
mod links;
mod lock;
mod object;
mod packs;
mod player;
mod riders;
mod scenery;
mod seating;
mod services;
mod sight;
mod sync;
mod targeting;
mod using;

use playhouse_components::{Result, World};
use playhouse_interactables::Interactables;

pub use brush::Brush;
use host::WorldHost;
pub(crate) use hud::draw_hud;
pub use interactor::Interactor;
pub use inventory::Inventory;
use links::Links;
pub use lock::Lock;
pub use object::Interactive;
pub(crate) use packs::watch_packs;
pub use riders::OnPart;
pub(crate) use scenery::{Scenery, bounds};
pub use services::InteractExt;

use crate::error::Failures;

pub(crate) fn install(world: &mut World) -> Result {
    world.save_resource::<Interactables>("playhouse.Interactables")?;
    world.save_resource::<Links>("playhouse.InteractLinks")?;
    world.register::<Interactive>()?.track_changes();
    world.register::<Interactor>()?;
    world.register::<Inventory>()?;
    world.register::<Brush>()?;
    world.register::<Lock>()?;
    world.register::<OnPart>()?;
    #[cfg(feature = "dynamics")]
    world.register::<playhouse_collision::Body>()?.begin(object::refuse_tipping_body);
    world.on(packs::reload);
    Ok(())
}

/// Forgets the closed level's simulation, but not the player's language.
pub(crate) fn close(world: &mut World) {
    world.remove_resource::<Links>();
    if let Some(old) = world.remove_resource::<Interactables>() {
        world.interactables_mut().set_locale(old.locale());
    }
}

/// The simulation's step of a frame.
pub(crate) fn update(world: &mut World, dt: f32) -> Result {
    lock::check_new(world);
    if world.try_resource::<Interactables>().is_none() && world.count::<Interactor>() == 0 {
        return Ok(());
    }
    world.interactables_mut();
    player::warn_of_shared_names(world);
    let (mut failures, mut causes) = (Failures::default(), using::Causes::default());
    failures.note(sync::update_placements(world));
    failures.note(using::use_targets(world, dt, &mut causes));
    failures.note(brush::update(world, dt));
    failures.note(world.with_resource(|world, sim: &mut Interactables| {
        Ok(sim.update_with(dt.into(), &mut WorldHost::new(world))?)
    }));
    failures.note(sync::update_entities(world));
    failures.note(using::emit_events(world, &causes));
    // Handlers may have driven the simulation in turn.
    failures.note(sync::update_entities(world));
    failures.note(using::update_sitters(world));
    targeting::update(world);
    failures.finish()
}
