//! From a matrix to what back ends and culling read of an instance.

use playhouse_math::{Aabb, Mat4, Vec3};
use wide::f32x4;

use super::Extent;
use crate::backend::InstanceData;

/// What placing an instance needs to know of its mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Shape {
    /// Brings the shared mesh to size.
    pub scale: [f32; 3],
    /// The shared mesh's box.
    pub center: [f32; 3],
    pub half: [f32; 3],
    pub group: u32,
    pub shown: bool,
}

impl Shape {
    /// `bounds` stands in for the mesh's own box, in the world.
    #[inline(always)]
    pub fn place(
        &self,
        matrix: &Mat4,
        bounds: Option<&Aabb>,
        data: &mut InstanceData,
        extent: &mut Extent,
    ) {
        let billboard = data.has(InstanceData::BILLBOARD);
        let [x, y, z, origin] = if billboard { &unrotated(matrix).data.0 } else { &matrix.data.0 };
        let sized = |column: &[f32; 4], axis: usize| f32x4::from(*column) * self.scale[axis];
        let (x, y, z, origin) = (sized(x, 0), sized(y, 1), sized(z, 2), f32x4::from(*origin));
        let mut center = (x * self.center[0] + y * self.center[1]) + (z * self.center[2] + origin);
        let mut half = x.abs() * self.half[0] + y.abs() * self.half[1] + z.abs() * self.half[2];
        if let Some(bounds) = bounds {
            let lanes = |vector: Vec3| f32x4::from([vector.x, vector.y, vector.z, 0.0]);
            (center, half) = (lanes(bounds.center()), lanes(bounds.half_size()));
        }
        if billboard {
            let corner = Vec3::from(xyz((center - origin).abs() + half));
            (center, half) = (origin, f32x4::splat(corner.norm()));
        }
        let volume = determinant(xyz(x), xyz(y), xyz(z));
        let in_range =
            (center.abs() + half.abs()).simd_lt(f32x4::splat(1e18)).to_bitmask() & 7 == 7;
        (extent.center, extent.half) = (xyz(center), xyz(half));
        data.flags &= !(InstanceData::DRAWN | InstanceData::MIRRORED);
        if self.shown && in_range && volume != 0.0 && volume.is_finite() {
            let ([a, b, c, _], mirrored) =
                (f32x4::transpose([x, y, z, origin]), u32::from(volume < 0.0));
            data.rows = [a.to_array(), b.to_array(), c.to_array()];
            data.flags |= InstanceData::DRAWN | (mirrored * InstanceData::MIRRORED);
            extent.key = self.group * 2 + mirrored;
        } else {
            (data.rows, extent.key) = (Default::default(), Extent::HIDDEN);
        }
    }
}

#[inline(always)]
fn xyz(vector: f32x4) -> [f32; 3] {
    let [x, y, z, _] = vector.to_array();
    [x, y, z]
}

#[inline(always)]
fn determinant(a: [f32; 3], b: [f32; 3], c: [f32; 3]) -> f32 {
    a[0] * (b[1] * c[2] - b[2] * c[1])
        + a[1] * (b[2] * c[0] - b[0] * c[2])
        + a[2] * (b[0] * c[1] - b[1] * c[0])
}

/// The position and scale alone. A mirrored matrix flips Y if it stands on its head, and else X.
#[cold]
fn unrotated(matrix: &Mat4) -> Mat4 {
    let [x, y, z, origin] = [0, 1, 2, 3].map(|column| matrix.column(column).xyz());
    let mut scale = Vec3::new(x.norm(), y.norm(), z.norm());
    if determinant(x.into(), y.into(), z.into()) < 0.0 {
        scale[usize::from(y.y < 0.0 && x.x > 0.0)] *= -1.0;
    }
    Mat4::new_nonuniform_scaling(&scale).append_translation(&origin)
}
