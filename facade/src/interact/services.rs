//! What a game calls to spawn, find and drive interactive objects.

use playhouse_components::{Entity, Result};
use playhouse_interactables::{ContainerSpec, Interactables, MemberKey, ObjectKey, Pack, PartSpec};
use playhouse_kernel::InWorld;

use super::inventory::Inventory;
use super::{colliders, links, packs};

/// Doors, lamps and the rest, on a [`World`](playhouse_components::World) and on an [`Actor`](playhouse_components::Actor).
///
/// The simulation belongs to the open level. A system asks for it as `ResMut<Interactables>`.
pub trait InteractExt: InWorld {
    /// The simulation of the level's interactive objects.
    fn interactables(&self) -> &Interactables {
        links::simulation(self.game())
    }

    /// The simulation, to drive it. The world catches up, and hears the events, later in the frame.
    fn interactables_mut(&mut self) -> &mut Interactables {
        links::simulation_mut(self.game_mut())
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
        links::find_entity(self.game(), object)
    }

    /// Keeps a part from opening into the solid colliders of other objects, as they are now at
    /// `height` metres above its own object; characters and dynamic bodies do not count. Returns
    /// how far it can open, from 0 to 1.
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
