//! Ready-made ways to move a camera.

mod first_person;
mod orbit;

use playhouse_components::{Result, World};

pub use first_person::FirstPerson;
pub use orbit::Orbit;

pub(crate) fn install(world: &mut World) -> Result {
    world.register::<FirstPerson>()?;
    world.register::<Orbit>()?;
    Ok(())
}

/// Places the cameras, after everything that they might watch has moved.
pub(crate) fn update(world: &mut World) {
    first_person::halt_disabled(world);
    orbit::update(world);
}
