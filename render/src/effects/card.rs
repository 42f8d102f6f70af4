//! Flat pictures that stand in the world.

use std::sync::LazyLock;

use playhouse_math::{Mat4, UP, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::EffectFrame;
use crate::{Material, Mesh, MeshData, SharedMesh};

/// Which way a sprite or a text in the world is turned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Facing {
    /// To the camera.
    #[default]
    Camera,
    /// To the camera, but only about the world's Y axis, as a figure that stands.
    Upright,
    /// As its object is: it faces +Z, and is seen from both sides.
    Fixed,
}

/// A unit square at Z = 1, so that a copy's Z axis moves it off its origin even as a billboard.
static SQUARE: LazyLock<SharedMesh> = LazyLock::new(|| {
    let uvs = [[0.0_f32, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]];
    let data = MeshData::new(uvs.map(|[u, v]| [u - 0.5, 0.5 - v, 1.0])).uvs(uvs);
    SharedMesh::from_checked(data.normals([Vec3::z(); 4]).indices([0, 1, 2, 2, 1, 3]))
});

pub(super) struct Card {
    pub material: Material,
    /// In metres. A negative width mirrors it.
    pub size: Vec2,
    /// The point of the picture that is at the origin, from (0, 0) at its top left to (1, 1).
    pub anchor: Vec2,
    pub facing: Facing,
    pub layer: i32,
}

impl EffectFrame<'_> {
    pub(super) fn card(
        &mut self,
        Card { material, size, anchor, facing, layer }: Card,
        matrix: &Mat4,
    ) {
        let [x, y, origin] = [0, 1, 3].map(|column| matrix.column(column).xyz());
        let mut mesh = Mesh::new(SQUARE.clone()).material(material).receive_shadow().layer(layer);
        let (right, up) = match facing {
            Facing::Camera => {
                mesh.billboard = true;
                (Vec3::x() * x.norm(), UP * y.norm())
            }
            Facing::Upright => {
                let level = self.viewer.axis(0).component_mul(&Vec3::new(1.0, 0.0, 1.0));
                (level.try_normalize(1e-6).unwrap_or(Vec3::x()) * x.norm(), UP * y.norm())
            }
            Facing::Fixed => (x, y),
        };
        if !mesh.billboard {
            mesh = mesh.double_sided();
        }
        // A copy must have some depth to be drawn.
        let out = right.cross(&up).try_normalize(0.0).unwrap_or_default();
        let (right, up) = (right * size.x, up * size.y);
        let shift = right * (0.5 - anchor.x) + up * (anchor.y - 0.5) + out * (up.norm() * 1e-3);
        let (template, reach) =
            (self.template(&mesh), shift.norm() + (right.norm() + up.norm()) / 2.0);
        let bounds = (origin, Vec3::repeat(reach));
        self.pass.copies.list.push(template.copy(
            [right, up, shift, origin],
            template.color(),
            bounds,
        ));
    }
}
