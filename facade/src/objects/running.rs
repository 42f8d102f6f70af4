//! Going through the objects whose component is neither paused nor disabled.

use playhouse_components::{Active, Component, Enabled, Entity, Result, World};
use playhouse_kernel::Failures;

/// The objects whose `T` runs this frame.
pub(crate) fn running<T: Component>(world: &World) -> Vec<Entity> {
    if world.count::<T>() == 0 {
        return Vec::new();
    }
    world.query_ref::<Entity>().with::<T>().filter::<(Active, Enabled<T>)>().into_iter().collect()
}

/// Works on each object whose `T` runs, unless earlier work has ended it. A failure names its
/// object and does not stop the rest.
pub(crate) fn each<T: Component>(
    world: &mut World,
    work: impl FnMut(&mut World, Entity) -> Result,
) -> Result {
    let objects = running::<T>(world);
    each_of::<T>(world, objects, work)
}

/// As [`each`], for some of those objects.
pub(crate) fn each_of<T: Component>(
    world: &mut World,
    objects: Vec<Entity>,
    mut work: impl FnMut(&mut World, Entity) -> Result,
) -> Result {
    let mut failures = Failures::default();
    for object in objects {
        if world.is_alive(object)
            && world.has::<T>(object)
            && let Err(error) = work(world, object)
        {
            let name = T::NAME.unwrap_or_default().trim_start_matches("playhouse.");
            failures.note(Err(error.context(format!("the {name} of {}", world.describe(object)))));
        }
    }
    failures.finish()
}
