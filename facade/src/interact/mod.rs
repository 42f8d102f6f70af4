//! The interactables simulation as part of the world.
//!
//! The simulation is a saved resource, and the truth. Each of its objects has an entity with an
//! [`Interactive`], which carries its colliders and hears its events. Its visuals are no entities:
//! [`Scenery`] draws them straight from the simulation.

mod brush;
mod colliders;
mod host;
mod hud;
mod interactor;
mod inventory;
mod object;
mod packs;
mod riders;
mod scenery;
mod seating;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use playhouse_components::{Context, Entity, Result, World};
use playhouse_interactables::{
    ContainerSpec, Interactables, MemberKey, ObjectHandle, ObjectKey, Pack, PartSpec,
};
use serde::{Deserialize, Serialize};

pub use brush::Brush;
use host::Doorkeeper;
pub use host::Lock;
pub(crate) use hud::draw_hud;
pub use interactor::Interactor;
pub use inventory::Inventory;
pub use object::Interactive;
pub(crate) use packs::watch_packs;
pub use riders::OnPart;
pub(crate) use scenery::{Scenery, bounds};

use crate::error::Failures;
use crate::game::sealed::InWorld;

/// What ties the simulation to the world.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Links {
    entities: BTreeMap<ObjectHandle, Entity>,
    /// The asset paths of the packs that are kept up to date.
    packs: BTreeSet<String>,
    /// Goes up whenever materials or items may have changed.
    edition: u64,
    /// How many objects have been given an id for want of one.
    unnamed: u64,
}

/// Doors, lamps and the rest, on a [`World`] and on an [`Actor`](playhouse_components::Actor).
///
/// The simulation belongs to the open level. A system asks for it as `ResMut<Interactables>`.
pub trait InteractExt: InWorld {
    /// The simulation of the level's interactive objects.
    fn interactables(&self) -> &Interactables {
        static ABSENT: LazyLock<Interactables> = LazyLock::new(Interactables::new);
        self.game().try_resource::<Interactables>().unwrap_or_else(|| &ABSENT)
    }

    /// The simulation, to drive it. The world catches up, and hears the events, later in the frame.
    fn interactables_mut(&mut self) -> &mut Interactables {
        self.game_mut().resource_or_default()
    }

    /// Spawns every object of a pack in the asset folder, each tagged with its id, and applies the
    /// file again whenever it is edited.
    ///
    /// # Errors
    /// If the pack has problems, names a texture, model, node or clip that is missing, or uses the
    /// id of an object that is not its own. Nothing is spawned then.
    fn spawn_pack(&mut self, path: &str) -> Result {
        packs::spawn(self.game_mut(), path)
    }

    /// Like [`spawn_pack`](Self::spawn_pack) for a pack made in code. Applying another of the same
    /// name brings the objects in line with that.
    ///
    /// # Errors
    /// As [`spawn_pack`](Self::spawn_pack).
    fn apply_pack(&mut self, pack: &Pack) -> Result {
        packs::apply(self.game_mut(), pack)
    }

    /// The entity of an object, by its id or handle.
    ///
    /// # Errors
    /// If there is no such object.
    fn interactive(&self, object: impl ObjectKey) -> Result<Entity> {
        let object = self.interactables().object(object)?;
        entity_of(self.game(), object.handle())
            .with_context(|| format!("{:?} gets its entity later in this frame", object.id()))
    }

    /// Keeps a part from opening into the solid colliders of other objects, as they are now at
    /// `height` metres above its own object; characters and dynamic bodies do not count. Returns how far it can open, from 0 to 1.
    ///
    /// The part needs a `sweep` or `bounds`: see [`Interactables::fit_sweep`].
    ///
    /// # Errors
    /// If there is no such part, or `height` is not finite.
    fn fit_part(&mut self, part: impl MemberKey<PartSpec>, height: f32) -> Result<f32> {
        colliders::fit_part(self.game_mut(), part, height)
    }

    /// Moves one of an item from an entity's [`Inventory`] into a container, and returns its slot.
    ///
    /// # Errors
    /// If the entity has none of it, or the container has no room. Nothing moves then.
    fn put_item(
        &mut self,
        from: Entity,
        item: &str,
        container: impl MemberKey<ContainerSpec>,
    ) -> Result<usize> {
        self.game_mut().with_resource(|world, sim: &mut Interactables| {
            world.get_mut::<Inventory>(from)?.put(item, sim, container)
        })
    }
}

impl<T: InWorld> InteractExt for T {}

fn entity_of(world: &World, object: ObjectHandle) -> Option<Entity> {
    world.try_resource::<Links>()?.entities.get(&object).copied()
}

pub(crate) fn install(world: &mut World) -> Result {
    world.save_resource::<Interactables>("playhouse.Interactables")?;
    world.save_resource::<Links>("playhouse.InteractLinks")?;
    world.register::<Interactive>()?.track_changes();
    world.register::<Interactor>()?;
    world.register::<Inventory>()?;
    world.register::<Brush>()?;
    world.register::<Lock>()?;
    world.register::<OnPart>()?;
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
    if world.try_resource::<Interactables>().is_none() && world.count::<Interactor>() == 0 {
        return Ok(());
    }
    world.interactables_mut();
    let mut failures = Failures::default();
    failures.note(object::follow_transforms(world));
    failures.note(interactor::act(world, dt));
    failures.note(brush::update(world, dt));
    failures.note(world.with_resource(|world, sim: &mut Interactables| {
        Ok(sim.update_with(dt.into(), &mut Doorkeeper(world))?)
    }));
    failures.note(object::catch_up(world));
    failures.note(announce(world));
    // Handlers may have driven the simulation in turn.
    failures.note(object::catch_up(world));
    failures.note(seating::update(world));
    interactor::look(world);
    failures.finish()
}

/// Emits each queued event at its object, or on the world if it has none.
fn announce(world: &mut World) -> Result {
    let mut failures = Failures::default();
    for event in world.interactables_mut().drain_events() {
        interactor::hear(world, &event);
        let object = event.object().and_then(|id| world.interactables().get(id));
        failures.note(match object.and_then(|object| entity_of(world, object.handle())) {
            Some(entity) => world.emit_at(entity, event),
            None => world.emit(event),
        });
    }
    failures.finish()
}
