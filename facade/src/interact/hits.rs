//! Damage to interactive objects from projectiles, blasts and thrown bodies.

use playhouse_components::{Entity, Result, World};

pub(super) fn strike(_: &mut World, _: Entity, _: f32) -> Result<bool> {
    Ok(false)
}
