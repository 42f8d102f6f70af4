//! How a sound is played, whether once or in a loop.

use std::sync::Arc;

use playhouse_components::{Entity, World};
use playhouse_math::{Transform, Vec3};
use serde::{Deserialize, Serialize};

use super::bus::Bus;
use super::limits::within;
use crate::objects::travel::lineage;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Playback {
    pub volume: f32,
    pub pitch: f32,
    /// With none, the effects bus.
    pub bus: Option<Arc<str>>,
    /// The metres within which it is at full volume, and beyond which it is silent.
    pub near: f32,
    pub far: f32,
    pub through_walls: bool,
}

impl Default for Playback {
    fn default() -> Self {
        Self { volume: 1.0, pitch: 1.0, bus: None, near: 5.0, far: 80.0, through_walls: false }
    }
}

impl Playback {
    pub const LOUDEST: f32 = 16.0;
    pub const PITCHES: (f32, f32) = (0.05, 16.0);

    pub fn bus(&self) -> &str {
        self.bus.as_deref().unwrap_or(Bus::EFFECTS)
    }

    pub fn check(&self) -> Result<(), String> {
        within("volume", self.volume, 0.0..=Self::LOUDEST)?;
        within("pitch", self.pitch, Self::PITCHES.0..=Self::PITCHES.1)?;
        within("near distance", self.near, 0.01..=1e6)?;
        within("far distance", self.far, self.near..=1e6)
    }
}

/// Where a sound comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Anchor {
    /// It is as loud everywhere, and in both ears.
    Nowhere,
    Point(Vec3),
    /// A point in an object's own space, which moves with it. That object's colliders never muffle it.
    Object(Entity, Vec3),
    /// A point in the listener's own space, where a sound stays once its level has closed.
    Beside(Vec3),
}

impl Anchor {
    /// At an object, unless that has no place, as one that only keeps the score has none.
    pub fn of(world: &World, object: Entity) -> Self {
        let is_placed = lineage(world, object).any(|it| world.has::<Transform>(it));
        if is_placed { Self::Object(object, Vec3::zeros()) } else { Self::Nowhere }
    }

    pub fn object(self) -> Option<Entity> {
        if let Self::Object(object, _) = self { Some(object) } else { None }
    }

    pub fn is_in_world(self) -> bool {
        matches!(self, Self::Point(_) | Self::Object(..))
    }

    /// Where it is in the world now, if it is anywhere.
    pub fn position(self, world: &World) -> Option<Vec3> {
        let point = match self {
            Self::Point(point) => point,
            Self::Object(object, at) => {
                world.world_matrix(object).ok()?.transform_point(&at.into()).coords
            }
            Self::Nowhere | Self::Beside(_) => return None,
        };
        point.iter().all(|it| it.is_finite()).then_some(point)
    }
}
