//! Noticing a component that implements [`Draw`] and was never given to the builder's `drawn`.
//!
//! The `Component` derive calls `DrawProbe::<T>::note` when a world first meets `T`. The inherent
//! function applies only to a `Draw` type; for any other the name falls through to [`NotDraw`].

use std::any::{TypeId, type_name};
use std::marker::PhantomData;

use playhouse_components::World;
use playhouse_kernel::PluginExt;

use super::screen::{Draw, ScreenContent};

/// Asks whether `T` implements [`Draw`].
#[derive(Debug)]
pub struct DrawProbe<T>(PhantomData<T>);

/// The answer for a type that does not.
pub trait NotDraw {
    /// Does nothing.
    fn note(_: &mut World) {}
}

impl<T> NotDraw for DrawProbe<T> {}

impl<T: Draw> DrawProbe<T> {
    /// Lists `T` among the world's `Draw` types.
    pub fn note(world: &mut World) {
        let kind =
            DrawType { id: TypeId::of::<T>(), name: type_name::<T>(), count: World::count::<T> };
        world.resource_or_default::<DrawTypes>().0.push(kind);
    }
}

struct DrawType {
    id: TypeId,
    name: &'static str,
    count: fn(&World) -> usize,
}

#[derive(Default)]
struct DrawTypes(Vec<DrawType>);

pub(super) fn warn(world: &World, content: &ScreenContent) {
    for kind in world.try_resource::<DrawTypes>().into_iter().flat_map(|types| &types.0) {
        if !content.draws(kind.id) && (kind.count)(world) > 0 {
            let name = kind.name.rsplit("::").next().filter(|_| !kind.name.contains('<'));
            let name = name.unwrap_or(kind.name);
            world.warn_once(format_args!(
                "{name} implements `Draw` but is not drawn; call `.drawn::<{name}>()` on the builder"
            ));
        }
    }
}
