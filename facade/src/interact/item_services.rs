//! What a game calls to carry things and to move items.

use playhouse_components::{Entity, Result};
use playhouse_kernel::InWorld;
#[cfg(feature = "dynamics")]
use playhouse_math::Vec2;
use playhouse_render::Image;

use super::Icons;
#[cfg(feature = "dynamics")]
use super::carry::{self, LetGoReason};
use super::inventory::Inventory;
use super::items::{self, moving};

/// What the player's buttons do with bodies and items, for any entity: on a
/// [`World`](playhouse_components::World) and on an [`Actor`](playhouse_components::Actor).
/// Reach and sight play no part, and a call that fails moves nothing.
pub trait ItemExt: InWorld {
    /// Takes a dynamic body in hand, whether or not it is `Portable`.
    ///
    /// # Errors
    /// If `holder` has no free `Hands`, or the body is too heavy, in other hands, under the
    /// holder's feet or without a collider.
    #[cfg(feature = "dynamics")]
    fn pick_up(&mut self, holder: Entity, body: Entity) -> Result {
        carry::grab(self.game_mut(), holder, body)
    }

    /// Turns what is in hand by radians: `x` about the vertical, and `y` away from the holder.
    ///
    /// # Errors
    /// If `holder` has no `Hands`, or an angle is not finite.
    #[cfg(feature = "dynamics")]
    fn turn_held(&mut self, holder: Entity, by: Vec2) -> Result {
        carry::turn(self.game_mut(), holder, by)
    }

    /// Lets go of what is in hand, if anything is, and returns it.
    ///
    /// # Errors
    /// If `holder` has no `Hands`.
    #[cfg(feature = "dynamics")]
    fn drop_held(&mut self, holder: Entity) -> Result<Option<Entity>> {
        carry::let_go(self.game_mut(), holder, LetGoReason::Dropped)
    }

    /// Throws what is in hand, if anything is, where the holder looks, and returns it.
    ///
    /// # Errors
    /// If `holder` has no `Hands`.
    #[cfg(feature = "dynamics")]
    fn throw_held(&mut self, holder: Entity) -> Result<Option<Entity>> {
        carry::throw(self.game_mut(), holder)
    }

    /// Moves one of an item from the inventory into the hands, and returns its new entity.
    ///
    /// # Errors
    /// If `holder` has none of it or no free `Hands`, or it is too heavy or finds no room.
    #[cfg(feature = "dynamics")]
    fn hold_item(&mut self, holder: Entity, item: &str) -> Result<Entity> {
        let world = self.game_mut();
        let index = moving::index_of(world, holder, item)?;
        moving::hold(world, holder, index)?.map_err(|why| why.error(world, holder, item))
    }

    /// Moves one of an item from the inventory into the world, and returns its new entity.
    ///
    /// # Errors
    /// If `holder` has none of it, or it finds no room.
    #[cfg(feature = "dynamics")]
    fn drop_item(&mut self, holder: Entity, item: &str) -> Result<Entity> {
        let world = self.game_mut();
        let index = moving::index_of(world, holder, item)?;
        moving::take_out(world, holder, index)?.map_err(|why| why.error(world, holder, item))
    }

    /// Moves a [`LooseItem`](super::LooseItem) into the inventory, from the world or from a hand.
    ///
    /// # Errors
    /// If `collector` has no [`Inventory`], or `item` is no `LooseItem`.
    fn collect_item(&mut self, collector: Entity, item: Entity) -> Result {
        moving::collect(self.game_mut(), collector, item)
    }

    /// An item's `icon`, or else a picture of it 128 pixels square. Each call takes that picture
    /// anew, so keep it.
    ///
    /// # Errors
    /// If the item's icon, model or textures cannot be loaded.
    fn item_icon(&self, item: &str) -> Result<Image> {
        Icons::default().of(self.game(), item)
    }

    /// The text of an item in the hand or the inventory, if it has one. A
    /// [`Hotbar`](super::Hotbar) shows it.
    ///
    /// # Errors
    /// If `reader` has none of it.
    fn read_item(&mut self, reader: Entity, item: &str) -> Result<Option<String>> {
        let world = self.game_mut();
        let stack = match items::in_hand(world, reader).filter(|stack| stack.item == item) {
            Some(stack) => stack,
            None => {
                &world.get::<Inventory>(reader)?.stacks()[moving::index_of(world, reader, item)?]
            }
        };
        moving::read(world, reader, stack.clone())
    }
}

impl<T: InWorld> ItemExt for T {}
