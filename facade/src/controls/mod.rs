//! Ready-made ways to move a camera.

mod orbit;

use playhouse_components::{Result, World};

pub use orbit::Orbit;

pub(crate) fn install(world: &mut World) -> Result {
    world.register::<Orbit>()?;
    Ok(())
}

/// Places the cameras, after everything that they might watch has moved.
pub(crate) fn update(world: &mut World) {
    orbit::update(world);
}
