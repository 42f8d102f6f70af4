//! Bodies that swing what they pass through.

use playhouse_components::{Active, Actor, Enabled, Entity, Hooks, Result, World};
use playhouse_math::{MatrixExt, Vec3};
use serde::{Deserialize, Serialize};

use super::links::simulation_mut;
use crate::Component;

/// In metres a second. Anything faster has been teleported, and pushes nothing.
const TELEPORT: f32 = 50.0;
/// A second of contact is worth this many pushes, whatever the frame rate.
const PUSHES_A_SECOND: f32 = 8.0;

/// Swings the curtains, leaves and other soft volumes that its entity moves through. An
/// [`Interactor`](crate::Interactor) brings one of its own.
#[derive(Clone, Debug, PartialEq, Component, Serialize, Deserialize)]
#[component(hooks, save, name = "playhouse.Brush")]
#[serde(default)]
pub struct Brush {
    /// The radius of the sphere around the entity that pushes, in metres. Default: 0.35.
    pub radius: f32,
    #[component(skip)]
    last: Option<Vec3>,
}

impl Brush {
    /// A sphere of this radius.
    pub fn new(radius: f32) -> Self {
        Self { radius, last: None }
    }
}

impl Default for Brush {
    fn default() -> Self {
        Self::new(0.35)
    }
}

impl Hooks for Brush {
    fn begin(&mut self, _: &mut Actor) -> Result {
        if (0.0..=1e6).contains(&self.radius) {
            return Ok(());
        }
        Err(format!("its radius is {}; use 0 to 1000000 metres", self.radius).into())
    }

    fn inspect(&self) -> Option<String> {
        Some(format!("radius {:.2} m", self.radius))
    }
}

pub(super) fn update(world: &mut World, dt: f32) -> Result {
    let brushes = world.query_ref::<(Entity, &Brush)>().filter::<(Active, Enabled<Brush>)>();
    for (entity, radius) in
        brushes.into_iter().map(|(e, brush)| (e, brush.radius)).collect::<Vec<_>>()
    {
        let position = world.world_matrix(entity)?.position();
        let last = world.get_mut::<Brush>(entity)?.last.replace(position);
        let step = position - last.unwrap_or(position);
        if step.norm() > 1e-4 && step.norm() < TELEPORT * dt {
            simulation_mut(world).push(position, radius, step * PUSHES_A_SECOND.min(1.0 / dt))?;
        }
    }
    Ok(())
}
