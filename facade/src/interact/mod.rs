//! Interactive objects, prompts, carrying and items: `use playhouse::interact::*;`.
//!
//! The simulation is a saved resource, and entities follow it. Each of its objects has an entity with an
//! [`Interactive`], which carries its colliders and hears its events. Its visuals are no entities:
//! `Scenery` draws them straight from the simulation.

mod actors;
mod aim;
mod brush;
mod carry;
mod colliders;
mod delivery;
mod extras;
mod eye;
mod file_check;
mod hits;
mod host;
mod hud;
mod interactor;
mod inventory;
mod item_services;
mod items;
mod keypad;
mod left_out;
mod links;
mod lock;
mod model_nodes;
mod object;
mod obstacles;
mod offer;
mod packs;
mod part_colliders;
mod player;
mod riders;
mod scenery;
mod screen;
mod seating;
mod services;
mod sync;
mod typing;
mod usable;
mod users;
mod using;

use playhouse_components::{Entity, Result, World};
use playhouse_interactables::Interactables;
use playhouse_kernel::{Failures, FrameStage, Moment, Plugin, PluginId, Setup};
use playhouse_math::{Aabb, Mat4};
use playhouse_render::{Scene, ScreenFrame};

pub use aim::UsePrompt;
pub use brush::Brush;
#[cfg(feature = "dynamics")]
pub use carry::{Grabbed, Hands, LetGo, LetGoReason, Portable};
pub use delivery::Signalled;
use host::WorldHost;
pub use interactor::Interactor;
pub use inventory::Inventory;
pub use item_services::ItemExt;
pub use items::{Collected, Hotbar, LooseItem};
pub(crate) use left_out::is_left_out;
use links::Links;
pub use lock::Lock;
pub use object::Interactive;
pub use playhouse_interactables::Refusal;
pub use riders::OnPart;
pub(crate) use scenery::Icons;
use scenery::Scenery;
pub use services::InteractExt;
pub use usable::{Usable, Used};
pub use users::UseExt;

use crate::assets::AssetsPlugin;
use crate::draw::{DrawPlugin, DrawSetupExt, Painter, Picture};
use crate::inspector::{InspectorPlugin, InspectorSetupExt};
use crate::topics::{InteractPlugin, PhysicsPlugin};
use crate::{stages, without};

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
        if without::INTERACT {
            return left_out::install(setup);
        }
        register(setup.world_mut())?;
        setup.add_stage(FrameStage::new(stages::INTERACTIVE_OBJECTS, update));
        #[cfg(feature = "dynamics")]
        let (steer, check_grips) = (carry::steer, carry::check_grips);
        #[cfg(not(feature = "dynamics"))]
        let [steer, check_grips] = [|_: &mut World, _: f32| Ok(()); 2];
        setup.add_stage(FrameStage::new(stages::CARRYING, steer));
        setup.add_stage(FrameStage::new(stages::LETTING_GO, check_grips));
        setup.on(Moment::LevelClosed, close);
        setup.on(Moment::Loaded, packs::follow_packs);
        setup.add_painter(Scenery::new())?;
        setup.add_pickable(boxes)
    }
}

impl Painter for Scenery {
    fn scene(&mut self, picture: &Picture<'_>, scene: &mut Scene) -> Result {
        self.update(picture.world(), picture.view().transform.position, scene)
    }

    fn screen(&mut self, picture: &Picture<'_>, screen: &mut ScreenFrame<'_>) -> Result {
        hud::draw_hud(picture.world(), screen, &mut self.icons)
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
    world.save_resource::<Interactables>(links::SAVED_SIMULATION)?;
    world.checkpoint_resource_with(Interactables::clone, Interactables::clone_from);
    world.save_resource::<Links>(links::SAVED_LINKS)?;
    world.register::<Interactive>()?.track_changes();
    world.register::<Interactor>()?;
    world.register::<Inventory>()?;
    world.register::<Brush>()?;
    world.register::<Lock>()?;
    world.register::<OnPart>()?;
    world.register::<Usable>()?.track_changes();
    world.register::<LooseItem>()?.track_changes();
    world.register::<Hotbar>()?;
    #[cfg(feature = "dynamics")]
    {
        world.register::<playhouse_collision::Body>()?.begin(object::refuse_tipping_body);
        world.register::<Hands>()?;
        world.register::<Portable>()?;
        world.register::<carry::Thrown>()?;
    }
    world.on(packs::reload);
    world.on(hits::on_struck);
    world.on(hits::on_blast);
    Ok(())
}

/// Forgets the closed level's simulation, but not the player's language.
fn close(world: &mut World) -> Result {
    world.remove_resource::<Links>();
    world.remove_resource::<aim::Nearby>();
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
    let (mut failures, mut uses) = (Failures::default(), using::Uses::default());
    failures.note(sync::update_placements(world));
    failures.note(keypad::close_lost(world));
    let listeners = player::free_listeners(world);
    failures.note(using::use_targets(world, dt, &mut uses));
    failures.note(brush::update(world, dt));
    failures.note(world.with_resource(|world, sim: &mut Interactables| {
        Ok(sim.update_with(dt.into(), &mut WorldHost::new(world))?)
    }));
    failures.note(sync::update_entities(world));
    failures.note(using::emit_events(world, uses));
    failures.note(items::read_input(world, &listeners, dt));
    // Handlers may have driven the simulation in turn.
    failures.note(sync::update_entities(world));
    failures.note(using::update_sitters(world));
    aim::update(world);
    failures.finish()
}
