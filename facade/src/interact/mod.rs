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

use playhouse_components::{Entity, Result, World};
use playhouse_interactables::Interactables;
use playhouse_kernel::{Failures, FrameStage, Moment, Plugin, PluginId, Setup};
use playhouse_math::{Aabb, Mat4};
use playhouse_render::{Scene, ScreenFrame};

pub use brush::Brush;
use host::WorldHost;
pub use interactor::Interactor;
pub use inventory::Inventory;
use links::Links;
pub use lock::Lock;
pub use object::Interactive;
pub use riders::OnPart;
use scenery::Scenery;
pub use services::InteractExt;

use crate::assets::AssetsPlugin;
use crate::draw::{DrawPlugin, DrawSetupExt, Painter, Picture};
use crate::inspector::{InspectorPlugin, InspectorSetupExt};
use crate::physics::PhysicsPlugin;

/// The stage of doors, lamps and the rest, and of those who use them.
pub const INTERACTIVE_OBJECTS: &str = "interactive objects";

/// Runs and draws [`Interactive`] objects.
#[derive(Debug)]
#[non_exhaustive]
pub struct InteractPlugin;

impl Plugin for InteractPlugin {
    fn requires(&self) -> Vec<PluginId> {
        vec![
            PluginId::of::<AssetsPlugin>(),
            PluginId::of::<DrawPlugin>(),
            PluginId::of::<InspectorPlugin>(),
            PluginId::of::<PhysicsPlugin>(),
        ]
    }

    fn install(self, setup: &mut Setup<'_>) -> Result {
        register(setup.world_mut())?;
        setup.add_stage(FrameStage::new(INTERACTIVE_OBJECTS, update));
        setup.on(Moment::LevelClosed, close);
        setup.on(Moment::Loaded, |world| {
            packs::watch_packs(world);
            Ok(())
        });
        setup.add_painter(Scenery::new())?;
        setup.add_pickable(boxes)
    }
}

impl Painter for Scenery {
    fn scene(&mut self, picture: &Picture<'_>, scene: &mut Scene) -> Result {
        self.update(picture.world(), picture.view().transform.position, scene)
    }

    fn screen(&mut self, picture: &Picture<'_>, screen: &mut ScreenFrame<'_>) -> Result {
        hud::draw_hud(picture.world(), screen);
        Ok(())
    }
}

fn boxes(world: &World, found: &mut dyn FnMut(Entity, Aabb, Mat4)) {
    let objects = world.query_ref::<(Entity, &Interactive)>().into_iter();
    for (entity, object) in objects.filter(|&(entity, _)| world.is_shown(entity)) {
        for (bounds, matrix) in scenery::bounds(world, object) {
            found(entity, bounds, matrix);
        }
    }
}

fn register(world: &mut World) -> Result {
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
fn close(world: &mut World) -> Result {
    world.remove_resource::<Links>();
    if let Some(old) = world.remove_resource::<Interactables>() {
        world.interactables_mut().set_locale(old.locale());
    }
    Ok(())
}

/// The simulation's step of a frame.
fn update(world: &mut World, dt: f32) -> Result {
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
