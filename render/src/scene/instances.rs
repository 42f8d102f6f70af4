//! Every placed mesh of a scene, in flat arrays.

use playhouse_math::{Aabb, Mat4, Vec3};

use super::resources::{Resources, Style, within};
use crate::backend::InstanceData;
use crate::{AlphaMode, Mesh};

/// What culling reads of an instance.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    /// The centre of its box in the world.
    pub center: [f32; 3],
    /// Its group's slot times two, plus one if it is mirrored; or [`Self::HIDDEN`].
    pub key: u32,
    /// Half the size of its box in the world.
    pub half: [f32; 3],
    /// The low bits of the frame in which it last changed.
    pub stamp: u32,
}

impl Extent {
    pub const HIDDEN: u32 = u32::MAX;

    pub fn changed_after(&self, frame: u64) -> bool {
        self.stamp.wrapping_sub(frame as u32).cast_signed() > 0
    }

    pub fn aabb(&self) -> Aabb {
        let (center, half) = (Vec3::from(self.center), Vec3::from(self.half));
        Aabb { min: center - half, max: center + half }
    }
}

/// What moving an instance reads.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Shape {
    /// Brings the shared mesh to size.
    scale: [f32; 3],
    /// The shared mesh's box.
    center: [f32; 3],
    half: [f32; 3],
    group: u32,
    shown: bool,
}

/// What only an update of an instance's description reads.
#[derive(Clone, Copy, Debug, Default)]
struct Source {
    /// sRGB, to tell when the linear colour must be worked out again.
    color: [f32; 3],
    in_use: bool,
}

/// What a mesh takes from the model or node tree that it is part of.
#[derive(Clone, Copy, Debug)]
pub(super) struct Overrides {
    pub visible: bool,
    pub opacity: f32,
    pub layer: i32,
    pub cast_shadow: bool,
    pub receive_shadow: bool,
    pub posed: bool,
}

impl Overrides {
    pub fn of(mesh: &Mesh) -> Self {
        let &Mesh { visible, opacity, layer, cast_shadow, receive_shadow, .. } = mesh;
        Self { visible, opacity, layer, cast_shadow, receive_shadow, posed: false }
    }
}

/// Above this many changed casters, shadow maps are drawn whole.
const MOST_DAMAGE: usize = 256;

#[derive(Debug)]
pub(crate) struct Instances {
    pub data: Vec<InstanceData>,
    pub extents: Vec<Extent>,
    shapes: Vec<Shape>,
    sources: Vec<Source>,
    free: Vec<u32>,
    pub resources: Resources,
    /// The number of the frame that is being put together; the first is 1.
    pub frame: u64,
    /// The last frame in which any instance changed.
    pub last_change: u64,
    /// Where casters that changed in this frame were and are, up to one more than [`MOST_DAMAGE`].
    damage: Vec<Extent>,
}

impl Default for Instances {
    fn default() -> Self {
        let (data, extents, shapes, sources, free, resources, damage) = Default::default();
        Self { data, extents, shapes, sources, free, resources, frame: 1, last_change: 0, damage }
    }
}

impl Instances {
    /// A slot that draws nothing until it is described and placed.
    pub(super) fn allocate(&mut self) -> u32 {
        self.free.pop().unwrap_or_else(|| {
            let stamp = self.frame as u32;
            self.data.push(InstanceData::default());
            self.extents.push(Extent {
                center: [0.0; 3],
                key: Extent::HIDDEN,
                half: [0.0; 3],
                stamp,
            });
            self.shapes.push(Shape::default());
            self.sources.push(Source::default());
            self.last_change = self.frame;
            self.data.len() as u32 - 1
        })
    }

    pub(super) fn release(&mut self, slot: u32) {
        let at = slot as usize;
        self.touch(at);
        if std::mem::take(&mut self.sources[at]).in_use {
            self.resources.release(self.shapes[at].group, self.frame);
        }
        self.data[at] = InstanceData::default();
        self.extents[at].key = Extent::HIDDEN;
        self.shapes[at] = Shape::default();
        self.free.push(slot);
    }

    /// Sets all but the matrix. If that changes anything it returns true, and the instance must be
    /// [placed](Self::place) again.
    #[must_use]
    pub(super) fn describe(&mut self, slot: u32, mesh: &Mesh, with: Overrides) -> bool {
        let (at, material) = (slot as usize, &mesh.material);
        let masked = matches!(material.alpha_mode, AlphaMode::Mask(_));
        let factors = [with.opacity, material.opacity, if masked { 1.0 } else { material.color.a }];
        let alpha: f32 = factors.map(|factor| within(factor, 0.0, 1.0, 0.0)).iter().product();
        let flag = |on: bool, flag: u32| if on { flag } else { 0 };
        let flags = flag(with.cast_shadow, InstanceData::CAST_SHADOW)
            | flag(with.receive_shadow, InstanceData::RECEIVE_SHADOW)
            | flag(mesh.billboard, InstanceData::BILLBOARD)
            | flag(with.posed, InstanceData::POSED);
        let style = Style { layer: with.layer, flags, translucent: alpha < 1.0 };
        let (source, old) = (self.sources[at], self.shapes[at]);
        let (group, scale) =
            self.resources.regroup(source.in_use.then_some(old.group), mesh, style, self.frame);
        let Some(slots) = self.resources.groups.get(group).copied() else { return false };
        let Some(shared) = self.resources.meshes.get(slots.mesh) else { return false };
        let shape = Shape {
            scale: scale.into(),
            center: shared.bounds().center().into(),
            half: shared.bounds().half_size().into(),
            group,
            shown: with.visible && alpha > 0.0 && !shared.indices.is_empty(),
        };
        let color = [material.color.r, material.color.g, material.color.b];
        let same_color = source.in_use && source.color == color;
        if same_color && shape == old && self.data[at].color[3] == alpha {
            return false;
        }
        self.touch(at);
        let data = &mut self.data[at];
        if !same_color {
            data.color = material.color.to_linear().map(|channel| channel.min(1e9));
        }
        (data.color[3], data.mesh, data.material, data.flags) =
            (alpha, slots.mesh, slots.material, flags);
        self.shapes[at] = shape;
        self.sources[at] = Source { color, in_use: true };
        true
    }

    /// Sets the matrix. `bounds` stands in for the mesh's own box, in the world.
    #[inline]
    pub(super) fn place(&mut self, slot: u32, rows: &Rows, bounds: Option<&Aabb>) {
        let at = slot as usize;
        self.touch(at);
        let (shape, data, extent) = (&self.shapes[at], &mut self.data[at], &mut self.extents[at]);
        let billboard = data.has(InstanceData::BILLBOARD);
        let [x, y, z] = shape.scale;
        let rows = if billboard { unrotated(rows) } else { *rows };
        let rows = rows.map(|row| [row[0] * x, row[1] * y, row[2] * z, row[3]]);
        let dot = |a: [f32; 4], b: [f32; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
        let (mut center, mut half) = match bounds {
            Some(bounds) => (bounds.center().into(), bounds.half_size().into()),
            None => (
                rows.map(|row| dot(row, shape.center) + row[3]),
                rows.map(|row| dot(row.map(f32::abs), shape.half)),
            ),
        };
        if billboard {
            let origin = Vec3::from(rows.map(|row| row[3]));
            let reach = ((Vec3::from(center) - origin).abs() + Vec3::from(half)).norm();
            (center, half) = (origin.into(), [reach; 3]);
        }
        let determinant = determinant(&rows);
        let reach: f32 = (0..3).map(|axis| center[axis].abs() + half[axis].abs()).sum();
        let drawn = shape.shown && reach < 1e18 && determinant != 0.0 && determinant.is_finite();
        let mirrored = determinant < 0.0;
        data.flags &= !(InstanceData::DRAWN | InstanceData::MIRRORED);
        data.flags |= (u32::from(drawn) * InstanceData::DRAWN)
            | (u32::from(mirrored) * InstanceData::MIRRORED);
        data.rows = if drawn { rows } else { Rows::default() };
        (extent.center, extent.half) = (center, half);
        extent.key = if drawn { shape.group * 2 + u32::from(mirrored) } else { Extent::HIDDEN };
        self.damage(at);
    }

    /// Points a posed instance at its pose.
    pub(super) fn set_pose(&mut self, slot: u32, pose: u32) {
        if self.data[slot as usize].pose != pose {
            self.data[slot as usize].pose = pose;
            self.stamp(slot as usize);
        }
    }

    /// Notes that an instance is about to change.
    #[inline]
    fn touch(&mut self, at: usize) {
        if self.extents[at].stamp != self.frame as u32 {
            self.damage(at);
            self.stamp(at);
        }
    }

    #[inline]
    fn stamp(&mut self, at: usize) {
        self.extents[at].stamp = self.frame as u32;
        self.last_change = self.frame;
    }

    #[inline]
    fn damage(&mut self, at: usize) {
        if self.data[at].has(InstanceData::DRAWN | InstanceData::CAST_SHADOW)
            && self.damage.len() <= MOST_DAMAGE
        {
            self.damage.push(self.extents[at]);
        }
    }

    /// The boxes in which shadows may differ from the last frame's; `None` for everywhere.
    pub fn shadow_damage(&self) -> Option<&[Extent]> {
        (self.damage.len() <= MOST_DAMAGE).then_some(&self.damage)
    }

    pub fn next_frame(&mut self) {
        self.frame += 1;
        self.damage.clear();
    }
}

/// The top three rows of an affine matrix.
pub(super) type Rows = [[f32; 4]; 3];

#[inline]
pub(super) fn rows_of(matrix: &Mat4) -> Rows {
    [0, 1, 2].map(|row| [0, 1, 2, 3].map(|column| matrix[(row, column)]))
}

#[inline]
fn determinant([a, b, c]: &Rows) -> f32 {
    a[0] * (b[1] * c[2] - b[2] * c[1])
        + a[1] * (b[2] * c[0] - b[0] * c[2])
        + a[2] * (b[0] * c[1] - b[1] * c[0])
}

/// The position and scale alone. A mirrored matrix flips Y if it stands on its head, and else X.
#[cold]
fn unrotated(rows: &Rows) -> Rows {
    let flipped =
        (determinant(rows) < 0.0).then(|| usize::from(rows[1][1] < 0.0 && rows[0][0] > 0.0));
    [0, 1, 2].map(|axis| {
        let mut row = [0.0, 0.0, 0.0, rows[axis][3]];
        let length = Vec3::from(rows.map(|row| row[axis])).norm();
        row[axis] = if flipped == Some(axis) { -length } else { length };
        row
    })
}
