//! Instances that are listed anew for each picture, at little cost for each.

use playhouse_math::Vec3;

use super::{Extent, Instances, Overrides, note_damage};
use crate::Mesh;
use crate::backend::InstanceData;

/// A mesh that the scene is ready to draw, until the next [`Copies::commit`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Template {
    data: InstanceData,
    key: u32,
    /// Brings the shared mesh to size.
    scale: Vec3,
    /// The radius of a ball about the origin that holds it, once it is brought to size.
    pub reach: f32,
}

impl Template {
    /// The mesh's own linear colour and opacity.
    pub fn color(&self) -> [f32; 4] {
        self.data.color
    }

    /// A copy with these axes and origin, which is culled and sorted as the box given. It is hidden
    /// if it is flat, clear or out of range.
    #[inline]
    pub fn copy(
        &self,
        [x, y, z, origin]: [Vec3; 4],
        color: [f32; 4],
        (center, half): (Vec3, Vec3),
    ) -> (InstanceData, Extent) {
        let (x, y, z) = (x * self.scale.x, y * self.scale.y, z * self.scale.z);
        let volume = x.dot(&y.cross(&z));
        let (mut data, mut key) = (self.data, Extent::HIDDEN);
        let in_range = (center.abs() + half).sum() < 1e18 && volume != 0.0 && volume.is_finite();
        if in_range && color[3] > 0.0 && self.key != Extent::HIDDEN {
            let mirrored = u32::from(volume < 0.0);
            data.rows = [0, 1, 2].map(|row| [x[row], y[row], z[row], origin[row]]);
            data.flags |= InstanceData::DRAWN | (mirrored * InstanceData::MIRRORED);
            (data.color, key) = (color, self.key + mirrored);
        }
        (data, Extent { center: center.into(), key, half: half.into() })
    }
}

/// Hidden instances that hold meshes and materials, and the instances that are drawn as them.
#[derive(Debug, Default)]
pub(crate) struct Copies {
    templates: Vec<u32>,
    /// How many of those are in use since the last commit.
    described: usize,
    /// Ascending, so that copies at one depth are drawn in the order listed.
    slots: Vec<u32>,
    /// What the next commit shows.
    pub list: Vec<(InstanceData, Extent)>,
    /// Places in that list, each with the instance whose cameras and range that copy shares.
    pub leaders: Vec<(usize, u32)>,
    /// The slots of the last commit that had leaders.
    led: Vec<u32>,
}

impl Copies {
    /// Readies a mesh. Copies of a `posed` one must be given a pose.
    pub fn template(&mut self, instances: &mut Instances, mesh: &Mesh, posed: bool) -> Template {
        if self.described == self.templates.len() {
            self.templates.push(instances.allocate());
        }
        let slot = self.templates[self.described];
        self.described += 1;
        _ = instances.describe(slot, mesh, Overrides { posed, ..Overrides::of(mesh) });
        let (shape, mut data) = (instances.shapes[slot as usize], instances.data[slot as usize]);
        data.flags |= InstanceData::EFFECT;
        let scale = Vec3::new(shape.scale[0], shape.scale[1], shape.scale[2]);
        let corner = Vec3::from(shape.center).abs() + Vec3::from(shape.half);
        let key = if shape.shown { shape.group * 2 } else { Extent::HIDDEN };
        Template { data, key, scale, reach: corner.component_mul(&scale).norm() }
    }

    /// Replaces the copies of the last commit with those listed since.
    pub fn commit(&mut self, instances: &mut Instances) {
        let (wanted, had) = (self.list.len(), self.slots.len());
        if wanted > had {
            self.slots.extend((had..wanted).map(|_| instances.allocate()));
            self.slots.sort();
        }
        self.slots.drain(wanted..).rev().for_each(|slot| instances.release(slot));
        self.led.drain(..).for_each(|slot| _ = instances.followers.remove(&slot));
        for (place, leader) in self.leaders.drain(..) {
            instances.followers.insert(self.slots[place], leader);
            self.led.push(self.slots[place]);
        }
        for (&slot, (data, extent)) in self.slots.iter().zip(self.list.drain(..)) {
            let (at, old) = (slot as usize, &instances.extents[slot as usize]);
            let same_box =
                (old.center, old.key, old.half) == (extent.center, extent.key, extent.half);
            if !same_box || instances.data[at] != data {
                instances.touch(at);
                (instances.data[at], instances.extents[at]) = (data, extent);
                note_damage(&data, &extent, &mut instances.damage);
            }
        }
        let unused = self.templates.drain(std::mem::take(&mut self.described)..);
        unused.for_each(|slot| instances.release(slot));
    }
}
