//! An item that lies in the world.

use std::borrow::Cow;

#[cfg(feature = "dynamics")]
use playhouse_collision::Body;
use playhouse_collision::{Collider, MeshFit};
use playhouse_components::{Actor, Entity, Hooks, Result, World};
use playhouse_interactables::{ItemSpec, ItemStack};
use playhouse_kernel::PluginExt;
use playhouse_math::Vec3;
use playhouse_render::{Mesh, ModelInstance, Node};
use serde::{Deserialize, Serialize};

use crate::Component;
use crate::interact::carry;
use crate::interact::links::simulation;

/// The size in metres of an item that no pack defines, and the least of any side of a collider.
const SIZES: (f32, f32) = (0.1, 0.02);

/// A stack of items that lies in the world, with its middle at the entity. Using it takes it into
/// an [`Inventory`](crate::Inventory); one that is not `pickable` can only be carried.
///
/// It looks as it does in a container, unless the entity has a mesh or model of its own. Where
/// the entity lacks them, it adds a collider of the item's size, a `Body` of its weight and a
/// `Portable`, so define the item first.
#[derive(Clone, Debug, PartialEq, Component, Serialize, Deserialize)]
#[component(hooks, save, name = "playhouse.LooseItem")]
#[non_exhaustive]
pub struct LooseItem {
    /// What it is, and how many.
    #[component(skip)]
    pub stack: ItemStack,
}

impl LooseItem {
    /// One of the item with this id.
    pub fn new(item: impl Into<String>) -> Self {
        Self { stack: ItemStack::new(item.into()) }
    }
}

impl From<ItemStack> for LooseItem {
    fn from(stack: ItemStack) -> Self {
        Self { stack }
    }
}

/// Emitted at a [`LooseItem`] that has gone into an inventory, just before it is destroyed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Collected {
    /// Whose inventory.
    pub by: Entity,
    /// What went in.
    pub stack: ItemStack,
}

impl Hooks for LooseItem {
    fn begin(&mut self, me: &mut Actor) -> Result {
        let (entity, id) = (me.id(), &self.stack.item);
        if self.stack.qty == 0 {
            return Err(format!("it is 0 of {id:?}; use a quantity of 1 or more").into());
        }
        let is_drawn = has_own_look(me.world(), entity);
        if !is_drawn && let Err(error) = simulation(me.world()).check_item(id, None) {
            me.warn_once(format_args!("a LooseItem is drawn as a plain box: {error}"));
        }
        let item = spec_of(me.world(), id).into_owned();
        if me.component::<Collider>().is_none() {
            me.insert(if is_drawn {
                Collider::fitted(MeshFit::ConvexHull)
            } else {
                collider(&item)
            })?;
        }
        #[cfg(feature = "dynamics")]
        {
            if !me.has::<Body>() {
                let mut body = Body::dynamic().mass(mass(&item, self.stack.qty));
                // Without this a can would roll for ever.
                body.angular_damping = 2.0;
                body.lock_rotation = me.has::<crate::interact::object::Interactive>();
                me.insert(body)?;
            }
            if !me.has::<carry::Portable>() {
                me.insert(carry::Portable::default())?;
            }
        }
        Ok(())
    }

    fn inspect(&self) -> Option<String> {
        Some(format!("{} {}", self.stack.qty, self.stack.item))
    }
}

fn collider(item: &ItemSpec) -> Collider {
    let size = item.size.sup(&Vec3::repeat(SIZES.1));
    match item.shape.as_deref() {
        Some("ball" | "sphere") => Collider::sphere(size.max() / 2.0),
        Some("bottle" | "can" | "jar" | "cylinder") => {
            Collider::cylinder(size.x.max(size.z) / 2.0, size.y)
        }
        _ => Collider::cuboid(size.x, size.y, size.z),
    }
}

/// In kilograms. An item with no weight gets that of a light one, which the solver needs.
#[cfg(feature = "dynamics")]
pub(super) fn mass(item: &ItemSpec, qty: u32) -> f32 {
    (item.weight * qty as f32).clamp(0.1, 1e6)
}

/// The item of this id, or a small box if nothing defines it.
pub(in crate::interact) fn spec_of<'w>(world: &'w World, id: &str) -> Cow<'w, ItemSpec> {
    let unknown = || Cow::Owned(ItemSpec::new(Vec3::repeat(SIZES.0)));
    simulation(world).items().get(id).map_or_else(unknown, Cow::Borrowed)
}

pub(in crate::interact) fn has_own_look(world: &World, entity: Entity) -> bool {
    world.has::<Mesh>(entity) || world.has::<ModelInstance>(entity) || world.has::<Node>(entity)
}

pub(in crate::interact) fn any_loose(world: &World) -> bool {
    world.count::<LooseItem>() > 0
}

/// What an entity holds, if that is an item.
pub(in crate::interact) fn in_hand(world: &World, holder: Entity) -> Option<&ItemStack> {
    Some(&world.try_get::<LooseItem>(carry::held(world, holder)?)?.stack)
}
