//! Every placed mesh of a scene, in flat arrays.

mod copies;

use std::collections::BTreeMap;
use std::ops::Range;

use playhouse_math::{Aabb, Mat4, Vec3};
use rayon::prelude::*;

pub(crate) use self::copies::{Copies, Template};
use super::changes::{self, Block};
use super::placing::{Rows, Shape};
use super::resources::{Resources, Style, within};
use super::visibility::Unseen;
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
}

impl Extent {
    pub const HIDDEN: u32 = u32::MAX;

    pub fn aabb(&self) -> Aabb {
        let (center, half) = (Vec3::from(self.center), Vec3::from(self.half));
        Aabb { min: center - half, max: center + half }
    }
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

/// How many instances one thread places at a time.
const CHUNK: usize = 4096;

/// Above this many boxes, of which a caster that moves leaves two, shadow maps are drawn whole.
const MOST_DAMAGE: usize = 2048;

#[derive(Debug)]
pub(crate) struct Instances {
    pub data: Vec<InstanceData>,
    pub extents: Vec<Extent>,
    /// For the camera that is being drawn. It is empty if that leaves nothing out.
    pub unseen: Vec<Unseen>,
    /// Copies that are seen only where another instance is, each with that one.
    followers: BTreeMap<u32, u32>,
    shapes: Vec<Shape>,
    sources: Vec<Source>,
    /// What [`move_later`](Self::move_later) was last given.
    matrices: Vec<Rows>,
    blocks: Vec<Block>,
    any_waiting: bool,
    free: Vec<u32>,
    pub resources: Resources,
    /// The number of the frame that is being put together; the first is 1.
    pub frame: u64,
    /// Where casters that changed in this frame were and are. It stops soon after [`MOST_DAMAGE`].
    damage: Vec<Extent>,
}

impl Default for Instances {
    fn default() -> Self {
        let (data, extents, shapes, sources, free, resources, damage) = Default::default();
        let (matrices, blocks, any_waiting) = Default::default();
        Self {
            data,
            extents,
            unseen: Vec::new(),
            followers: BTreeMap::new(),
            shapes,
            sources,
            matrices,
            blocks,
            any_waiting,
            free,
            resources,
            frame: 1,
            damage,
        }
    }
}

impl Instances {
    /// A slot that draws nothing until it is described and placed.
    pub(super) fn allocate(&mut self) -> u32 {
        self.free.pop().unwrap_or_else(|| {
            let at = self.data.len();
            self.data.push(InstanceData::default());
            self.extents.push(Extent { center: [0.0; 3], key: Extent::HIDDEN, half: [0.0; 3] });
            self.shapes.push(Shape::default());
            self.matrices.push(Rows::new(&Mat4::identity()));
            self.sources.push(Source::default());
            self.blocks.resize(at / Block::SLOTS + 1, Block::default());
            self.mark(at);
            at as u32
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
        let (block, bit) = Block::of(at);
        self.blocks[block].waiting &= !bit;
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
            | flag(with.posed, InstanceData::POSED)
            | flag(material.shader.is_some(), InstanceData::SHADED);
        let style = Style { layer: with.layer, flags, translucent: alpha < 1.0 };
        let (source, old) = (self.sources[at], self.shapes[at]);
        let (group, scale) =
            self.resources.regroup(source.in_use.then_some(old.group), mesh, style, self.frame);
        let Some(slots) = self.resources.groups.get(group).copied() else { return false };
        let Some(shared) = self.resources.meshes.get(slots.mesh) else { return false };
        let shape = Shape {
            scale: scale.push(1.0).into(),
            center: shared.bounds().center().into(),
            half: shared.bounds().half_size().into(),
            group,
            flags: flags as u16,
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

    /// Sets the matrix at once. `bounds` stands in for the mesh's own box, in the world.
    pub(super) fn place(&mut self, slot: u32, matrix: &Mat4, bounds: Option<&Aabb>) {
        let at = slot as usize;
        self.touch(at);
        self.shapes[at].place(
            &Rows::new(matrix),
            (bounds, self.resources.reach(&self.data[at])),
            &mut self.data[at],
            &mut self.extents[at],
        );
        note_damage(&self.data[at], &self.extents[at], &mut self.damage);
    }

    /// The matrix last given to [`move_later`](Self::move_later).
    pub(super) fn matrix(&self, slot: u32) -> Mat4 {
        self.matrices[slot as usize].matrix()
    }

    /// Sets the matrix at the next [`place_waiting`](Self::place_waiting), which shares the work
    /// among threads.
    #[inline]
    pub(super) fn move_later(&mut self, slot: u32, matrix: &Mat4) {
        let (stored, rows) = (&mut self.matrices[slot as usize], Rows::new(matrix));
        if *stored != rows {
            *stored = rows;
            self.place_later(slot);
        }
    }

    /// Has [`place_waiting`](Self::place_waiting) apply the same matrix again.
    #[inline]
    pub(super) fn place_later(&mut self, slot: u32) {
        let (block, bit) = Block::of(slot as usize);
        self.blocks[block].waiting |= bit;
        self.any_waiting = true;
    }

    pub(super) fn place_waiting(&mut self) {
        if !std::mem::take(&mut self.any_waiting) {
            return;
        }
        let frame = self.frame;
        let Self { data, extents, shapes, matrices, blocks, resources, .. } = self;
        let chunks = (
            data.par_chunks_mut(CHUNK),
            extents.par_chunks_mut(CHUNK),
            blocks.par_chunks_mut(CHUNK / Block::SLOTS),
            shapes.par_chunks(CHUNK),
            matrices.par_chunks(CHUNK),
        );
        let chunks = chunks.into_par_iter().with_min_len(2);
        let damage: Vec<_> = chunks.map(|chunk| place_chunk(chunk, resources, frame)).collect();
        self.damage.extend(damage.iter().flatten().take(MOST_DAMAGE + 1));
    }

    /// Notes that the instances of some materials, in ascending order, may have new outlines, and
    /// grows their boxes by the metres given.
    pub(super) fn reshape(&mut self, materials: &[(u32, f32)]) {
        let groups = self.resources.groups.values.iter().map(|group| {
            let group = group.as_ref()?;
            let growth =
                materials[materials.binary_search_by_key(&group.material, |it| it.0).ok()?].1;
            (growth != 0.0 || group.style.flags & InstanceData::CAST_SHADOW != 0).then_some(growth)
        });
        let growths: Vec<Option<f32>> = groups.collect();
        if growths.iter().all(Option::is_none) {
            return;
        }
        for (data, extent) in self.data.iter().zip(&mut self.extents) {
            if let Some(&Some(growth)) = growths.get(extent.key as usize / 2) {
                if growth < 0.0 {
                    note_damage(data, extent, &mut self.damage);
                }
                extent.half = extent.half.map(|half| half + growth);
                note_damage(data, extent, &mut self.damage);
            }
        }
    }

    /// Notes the damage to shadows of what has come into range or gone out of it.
    pub(super) fn set_unseen(&mut self, mut unseen: Vec<Unseen>) {
        if !unseen.is_empty() {
            for (&copy, &leader) in &self.followers {
                unseen[copy as usize] = unseen[leader as usize];
            }
        }
        let old = std::mem::replace(&mut self.unseen, unseen);
        for at in 0..old.len().max(self.unseen.len()) {
            let [was, is] =
                [&old, &self.unseen].map(|all| all.get(at).is_some_and(|it| it.out_of_range));
            if was != is {
                note_damage(&self.data[at], &self.extents[at], &mut self.damage);
            }
        }
    }

    /// Adds ascending runs that hold every slot that changed after frame `seen`.
    pub fn list_changed(&self, seen: u64, runs: &mut Vec<Range<u32>>) {
        changes::list_runs(&self.blocks, self.data.len() as u32, seen, runs);
    }

    /// Points a posed instance at its pose.
    pub(super) fn set_pose(&mut self, slot: u32, pose: u32) {
        if self.data[slot as usize].pose != pose {
            self.data[slot as usize].pose = pose;
            self.mark(slot as usize);
        }
    }

    /// Notes that an instance is about to change.
    #[inline]
    fn touch(&mut self, at: usize) {
        if self.mark(at) {
            note_damage(&self.data[at], &self.extents[at], &mut self.damage);
        }
    }

    /// Returns whether this is the instance's first change in the frame.
    #[inline]
    fn mark(&mut self, at: usize) -> bool {
        let (block, bit) = Block::of(at);
        self.blocks[block].mark(bit, self.frame)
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

/// The same run of slots in each of the arrays that placing works on.
type Chunk<'a> =
    (&'a mut [InstanceData], &'a mut [Extent], &'a mut [Block], &'a [Shape], &'a [Rows]);

/// Places the instances that wait, and returns the damage to shadows.
fn place_chunk(
    (data, extents, blocks, shapes, matrices): Chunk<'_>,
    resources: &Resources,
    frame: u64,
) -> Vec<Extent> {
    let (len, mut damage) = (data.len(), Vec::new());
    let (extents, shapes, matrices) = (&mut extents[..len], &shapes[..len], &matrices[..len]);
    for (first, block) in (0..).step_by(Block::SLOTS).zip(blocks) {
        let mut waiting = std::mem::take(&mut block.waiting);
        if waiting != 0 {
            block.mark(waiting, frame);
        }
        let counted = if damage.len() <= MOST_DAMAGE { InstanceData::CAST_SHADOW } else { 0 };
        while waiting != 0 {
            let at = first + waiting.trailing_zeros() as usize;
            waiting &= waiting - 1;
            let (data, extent) = (&mut data[at], &mut extents[at]);
            if u32::from(shapes[at].flags)
                & (counted | InstanceData::BILLBOARD | InstanceData::SHADED)
                == 0
            {
                shapes[at].place_plain(&matrices[at], data, extent);
            } else {
                note_damage(data, extent, &mut damage);
                shapes[at].place(&matrices[at], (None, resources.reach(data)), data, extent);
                note_damage(data, extent, &mut damage);
            }
        }
    }
    damage
}

#[inline]
fn note_damage(data: &InstanceData, extent: &Extent, damage: &mut Vec<Extent>) {
    if data.has(InstanceData::DRAWN | InstanceData::CAST_SHADOW) && damage.len() <= MOST_DAMAGE {
        damage.push(*extent);
    }
}
