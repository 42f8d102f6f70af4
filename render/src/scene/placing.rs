//! From a matrix to what back ends and culling read of an instance.

use playhouse_math::{Aabb, Mat4, Vec3};
use wide::f32x4;

use super::Extent;
use crate::backend::InstanceData;

/// The top three rows of an affine matrix.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rows([f32x4; 3]);

impl Rows {
    #[inline(always)]
    pub fn new(matrix: &Mat4) -> Self {
        let [x, y, z, w] = matrix.data.0;
        let [x, y, z, _] = f32x4::transpose([x.into(), y.into(), z.into(), w.into()]);
        Self([x, y, z])
    }

    pub fn matrix(&self) -> Mat4 {
        let [x, y, z] = self.0.map(f32x4::to_array);
        Mat4::from([x, y, z, [0.0, 0.0, 0.0, 1.0]]).transpose()
    }

    /// The last lane of each is 0.
    #[inline(always)]
    fn columns(&self) -> [f32x4; 4] {
        f32x4::transpose([self.0[0], self.0[1], self.0[2], f32x4::ZERO])
    }

    #[inline(always)]
    fn determinant(&self) -> f32 {
        let turned = |row: f32x4| {
            let [x, y, z, w] = row.to_array();
            f32x4::from([y, z, x, w])
        };
        let [a, b, c] = self.0;
        let [x, y, z] = xyz(a * turned(b * turned(c) - turned(b) * c));
        x + y + z
    }
}

impl PartialEq for Rows {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        let same = |at: usize| self.0[at].simd_eq(other.0[at]);
        (same(0) & same(1) & same(2)).all()
    }
}

/// What placing an instance needs to know of its mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Shape {
    /// Brings the shared mesh to size. The last is 1.
    pub scale: [f32; 4],
    /// The shared mesh's box.
    pub center: [f32; 3],
    pub half: [f32; 3],
    pub group: u32,
    /// The instance's flags that do not follow from its matrix, so that placing need not read them back.
    pub flags: u16,
    pub shown: bool,
}

impl Shape {
    /// Places an instance that is no billboard, and whose box is its mesh's.
    #[inline(always)]
    pub fn place_plain(&self, matrix: &Rows, data: &mut InstanceData, extent: &mut Extent) {
        let rows = self.sized(matrix);
        self.write(rows, self.world_box(rows), data, extent);
    }

    /// Places any instance. `bounds` stands in for the mesh's own box, in the world, and `reach` grows either.
    pub fn place(
        &self,
        matrix: &Rows,
        (bounds, reach): (Option<&Aabb>, f32),
        data: &mut InstanceData,
        extent: &mut Extent,
    ) {
        let billboard = data.has(InstanceData::BILLBOARD);
        let rows = self.sized(&if billboard { unrotated(matrix) } else { *matrix });
        let lanes = |vector: Vec3| f32x4::from([vector.x, vector.y, vector.z, 0.0]);
        let [mut center, mut half] = match bounds {
            Some(bounds) => [bounds.center(), bounds.half_size()].map(lanes),
            None => self.world_box(rows),
        };
        if billboard {
            let origin = rows.columns()[3];
            let corner = Vec3::from(xyz((center - origin).abs() + half));
            (center, half) = (origin, f32x4::splat(corner.norm()));
        }
        self.write(rows, [center, half + reach], data, extent);
    }

    #[inline(always)]
    fn sized(&self, Rows([x, y, z]): &Rows) -> Rows {
        let scale = f32x4::from(self.scale);
        Rows([*x * scale, *y * scale, *z * scale])
    }

    /// The centre and half size of the box around the placed mesh.
    #[inline(always)]
    fn world_box(&self, rows: Rows) -> [f32x4; 2] {
        let [x, y, z, origin] = rows.columns();
        [
            (x * self.center[0] + y * self.center[1]) + (z * self.center[2] + origin),
            x.abs() * self.half[0] + y.abs() * self.half[1] + z.abs() * self.half[2],
        ]
    }

    #[inline(always)]
    fn write(
        &self,
        rows: Rows,
        [center, half]: [f32x4; 2],
        data: &mut InstanceData,
        extent: &mut Extent,
    ) {
        let volume = rows.determinant();
        let in_range = (center.abs() + half.abs()).simd_lt(f32x4::splat(1e18)).all();
        let flags = u32::from(self.flags);
        (extent.center, extent.half) = (xyz(center), xyz(half));
        if self.shown && in_range && volume != 0.0 && volume.is_finite() {
            let mirrored = u32::from(volume < 0.0);
            data.rows = rows.0.map(f32x4::to_array);
            data.flags = flags | InstanceData::DRAWN | (mirrored * InstanceData::MIRRORED);
            extent.key = self.group * 2 + mirrored;
        } else {
            (data.rows, data.flags, extent.key) = (Default::default(), flags, Extent::HIDDEN);
        }
    }
}

#[inline(always)]
fn xyz(vector: f32x4) -> [f32; 3] {
    let [x, y, z, _] = vector.to_array();
    [x, y, z]
}

/// The position and scale alone. A mirrored matrix flips Y if it stands on its head, and else X.
#[cold]
fn unrotated(rows: &Rows) -> Rows {
    let [x, y, z, origin] = rows.columns().map(|column| Vec3::from(xyz(column)));
    let mut scale = Vec3::new(x.norm(), y.norm(), z.norm());
    if rows.determinant() < 0.0 {
        scale[usize::from(y.y < 0.0 && x.x > 0.0)] *= -1.0;
    }
    Rows::new(&Mat4::new_nonuniform_scaling(&scale).append_translation(&origin))
}
