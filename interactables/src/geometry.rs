//! Placing objects, and turning vectors.

use playhouse_math::nalgebra::Quaternion;
use playhouse_math::{Mat4, Quat, Vec3, float};
use serde::{Deserialize, Serialize};

/// Where an object stands: a position and a turn about +Y.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    /// The object's origin in the world, in metres.
    pub position: Vec3,
    /// Radians about +Y. A positive angle turns the object's front from +Z towards +X.
    pub yaw: f32,
}

impl Placement {
    /// At `position`, facing +Z.
    pub fn at(position: impl Into<Vec3>) -> Self {
        Self { position: position.into(), yaw: 0.0 }
    }

    /// The same place with the given yaw.
    #[must_use]
    pub fn turned(self, yaw: f32) -> Self {
        Self { yaw, ..self }
    }

    /// A point of the object, in the world.
    pub fn to_world(&self, local: Vec3) -> Vec3 {
        self.position + rotate_y(local, self.yaw)
    }

    /// A point of the world, in the object's coordinates.
    pub fn to_local(&self, world: Vec3) -> Vec3 {
        rotate_y(world - self.position, -self.yaw)
    }

    /// The yaw as a quaternion.
    pub fn rotation(&self) -> Quat {
        turn_y(self.yaw)
    }

    /// [`to_world`](Self::to_world) as a matrix.
    pub fn matrix(&self) -> Mat4 {
        self.rotation().to_homogeneous().append_translation(&self.position)
    }
}

impl From<Vec3> for Placement {
    fn from(position: Vec3) -> Self {
        Self::at(position)
    }
}

impl From<[f32; 3]> for Placement {
    fn from(position: [f32; 3]) -> Self {
        Self::at(position)
    }
}

/// Turns `vector` by `angle` radians about +Y: a positive angle takes +Z towards +X.
pub fn rotate_y(vector: Vec3, angle: f32) -> Vec3 {
    let (sin, cos) = (float::sin(angle), float::cos(angle));
    Vec3::new(vector.x * cos + vector.z * sin, vector.y, vector.z * cos - vector.x * sin)
}

/// Turns `vector` by `angle` radians about `axis`. An axis of no length leaves it as it is.
pub fn rotate_axis(vector: Vec3, axis: Vec3, angle: f32) -> Vec3 {
    axis.try_normalize(0.0).map_or(vector, |axis| turn(axis, angle) * vector)
}

pub(crate) fn turn(unit_axis: Vec3, angle: f32) -> Quat {
    let half = angle / 2.0;
    Quat::new_unchecked(Quaternion::from_parts(float::cos(half), unit_axis * float::sin(half)))
}

pub(crate) fn turn_y(angle: f32) -> Quat {
    turn(Vec3::y(), angle)
}
