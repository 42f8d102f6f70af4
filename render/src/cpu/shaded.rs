//! Users' shaders outside the tiles: on vertices before the passes, and on the picture after them.

use playhouse_math::{Mat3, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::pass::Map;
use super::texels::Texels;
use super::vertex::PosedMesh;
use super::{Kernel, LANES};
use crate::backend::{Batch, Frame, View};
use crate::shader::fields::*;
use crate::shader::{Bound, Machine, PACKETS, Program, Stages};
use crate::{PixelRect, SharedMesh};

/// How many lanes a program runs on at once.
const RUN: usize = PACKETS * LANES;

/// A shader with everything that it reads in this frame.
#[derive(Debug)]
pub(super) struct Shaded<'a> {
    pub stages: &'a Stages,
    pub words: Vec<u32>,
    pub maps: [Option<Map<'a>>; MOST_TEXTURES],
    /// The picture under an effect.
    pub screen: Screen<'a>,
}

/// The pixels of the camera's field, without those around it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Screen<'a> {
    pub pixels: &'a [u32],
    pub size: [usize; 2],
}

impl<'a> Shaded<'a> {
    pub fn new(frame: &Frame<'_>, bound: &'a Bound, textures: &'a [Option<Texels>]) -> Self {
        let maps = bound.maps.each_ref().map(|data| {
            let data = data.as_ref()?;
            let levels = &textures.get(data.image as usize)?.as_ref()?.levels;
            let anisotropy = data.anisotropy(frame.looks.anisotropy);
            Some(Map { data, levels, weighted: false, anisotropy })
        });
        Self { stages: bound.stages(), words: bound.words(frame), maps, screen: Screen::default() }
    }
}

/// A vertex as its shader left it, brought back into its mesh's space.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct MovedVertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    pub uv: [f32; 2],
    pub custom: [f32; 4],
}

/// The vertices of every instance that has a vertex function and is in any pass of the frame.
#[derive(Debug, Default)]
pub(super) struct Moved {
    /// By the instance's slot.
    starts: FxHashMap<u32, usize>,
    vertices: Vec<MovedVertex>,
}

impl Moved {
    /// The instance's vertices, followed by others.
    pub fn of(&self, slot: u32) -> Option<&[MovedVertex]> {
        self.vertices.get(*self.starts.get(&slot)?..)
    }

    pub fn update(&mut self, kernel: Kernel, frame: &Frame<'_>, textures: &[Option<Texels>]) {
        self.starts.clear();
        self.vertices.clear();
        let shadows = frame.lighting.shadow_maps.iter().filter_map(|map| map.update.as_ref());
        let views = frame.views.iter().map(|view| &view.draws);
        for list in views.chain(shadows.map(|update| &update.draws)) {
            for batch in &list.batches {
                self.add(kernel, frame, textures, (batch, list.instances(batch)));
            }
        }
    }

    fn add(
        &mut self,
        kernel: Kernel,
        frame: &Frame<'_>,
        textures: &[Option<Texels>],
        (batch, slots): (&Batch, &[u32]),
    ) -> Option<()> {
        let bound = frame.materials.get(batch.material)?.shader.as_deref()?;
        let (program, mesh) = (bound.stages().vertex.as_ref()?, frame.meshes.get(batch.mesh)?);
        let (first, count) = (self.vertices.len(), mesh.positions.len());
        let slots: Vec<u32> =
            slots.iter().copied().filter(|slot| !self.starts.contains_key(slot)).collect();
        self.starts.extend(slots.iter().enumerate().map(|(at, &slot)| (slot, first + at * count)));
        self.vertices.resize(first + slots.len() * count, MovedVertex::default());
        let shaded = &Shaded::new(frame, bound, textures);
        let job = VertexJob { kernel, frame, shaded, program, mesh, slots: &slots };
        let runs = self.vertices[first..].par_chunks_mut(RUN).with_min_len(8).enumerate();
        runs.for_each_init(Machine::new, |machine, (run, out)| job.run(machine, run * RUN, out));
        Some(())
    }
}

/// The vertices of some instances of a mesh, end to end.
struct VertexJob<'a> {
    kernel: Kernel,
    frame: &'a Frame<'a>,
    shaded: &'a Shaded<'a>,
    program: &'a Program,
    mesh: &'a SharedMesh,
    slots: &'a [u32],
}

impl VertexJob<'_> {
    fn run(&self, machine: &mut Machine, first: usize, out: &mut [MovedVertex]) {
        let Self { frame, program, mesh, .. } = *self;
        let (count, billboard) =
            (mesh.positions.len(), frame.views.last().map(|view| view.billboard));
        // Each instance in this run: its lanes, its matrix and the inverse of that.
        let (mut parts, mut lane) = (Vec::new(), 0);
        while lane < out.len() {
            let instance = &frame.instances[self.slots[(first + lane) / count] as usize];
            let matrix = instance.world_matrix(&billboard.unwrap_or_else(Mat3::identity));
            let (axes, origin) = (matrix.fixed_resize::<3, 3>(0.0), matrix.column(3).xyz());
            let (inverse, posed) =
                (axes.try_inverse().unwrap_or_default(), PosedMesh::new(frame, mesh, instance));
            let start = (first + lane) % count;
            let lanes = lane..out.len().min(lane + count - start);
            for (lane, vertex) in lanes.clone().zip(start..) {
                let normal = if mesh.normals.is_empty() { [0.0; 3] } else { posed.normal(vertex) };
                let (position, uv) =
                    (posed.position(vertex), mesh.uvs.get(vertex).copied().unwrap_or_default());
                out[lane] = MovedVertex { position, normal, uv, custom: [0.0; 4] };
                let turned =
                    inverse.tr_mul(&Vec3::from(normal)).try_normalize(0.0).unwrap_or_default();
                let mut put = |first: usize, values: &[f32]| {
                    let rows = machine.inputs[first..].iter_mut();
                    rows.zip(values).for_each(|(row, &value)| row.as_flattened_mut()[lane] = value);
                };
                put(POSITION.at, (axes * Vec3::from(position) + origin).as_slice());
                put(SMOOTH_NORMAL.at, turned.as_slice());
                put(UV.at, &uv);
                put(LOCAL.at, &position);
                put(CUSTOM.at, &[0.0; 4]);
                put(ORIGIN.at, origin.as_slice());
                put(COLOR.at, mesh.colors.get(vertex).unwrap_or(&[1.0; 4]));
            }
            lane = lanes.end;
            parts.push((lanes, axes, inverse));
        }
        (self.kernel.run_program)(program, self.shaded, machine, out.len().div_ceil(LANES));
        for (lanes, axes, inverse) in parts {
            for (lane, vertex) in lanes.clone().zip(&mut out[lanes]) {
                if program.writes.has(POSITION) {
                    let [new, old] = [&machine.outputs, &machine.inputs]
                        .map(|rows| lane_of(rows, POSITION, lane));
                    let offset = inverse * (Vec3::from(new) - Vec3::from(old));
                    vertex.position = (Vec3::from(vertex.position) + offset).into();
                }
                if program.writes.has(SMOOTH_NORMAL) {
                    let normal = Vec3::from(lane_of(&machine.outputs, SMOOTH_NORMAL, lane));
                    vertex.normal = axes.tr_mul(&normal).into();
                }
                if program.writes.has(UV) {
                    vertex.uv = lane_of(&machine.outputs, UV, lane);
                }
                if program.writes.has(CUSTOM) {
                    vertex.custom = lane_of(&machine.outputs, CUSTOM, lane);
                }
            }
        }
    }
}

#[inline]
fn lane_of<const N: usize>(
    rows: &[[[f32; LANES]; PACKETS]],
    field: Field,
    lane: usize,
) -> [f32; N] {
    std::array::from_fn(|at| rows[field.at + at].as_flattened()[lane])
}

/// Runs the frame's screen effects, in order, on the camera's field. `copy` is scratch space.
pub(super) fn apply_effects(
    kernel: Kernel,
    (frame, view): (&Frame<'_>, &View),
    textures: &[Option<Texels>],
    picture: &mut [u32],
    copy: &mut Vec<u32>,
) {
    let PixelRect { x, y, width, height } = view.viewport;
    let [left, top, width, height, stride] =
        [x, y, width, height, view.width].map(|it| it as usize);
    for bound in frame.effects {
        let Some(program) = bound.stages().effect.as_ref().filter(|_| !view.viewport.is_empty())
        else {
            continue;
        };
        let rows = &mut picture[top * stride..][..height * stride];
        copy.clear();
        copy.extend(
            rows.chunks(stride).flat_map(|row| &row[left..][..width]).map(|&it| u32::from_le(it)),
        );
        let screen = Screen { pixels: copy, size: [width, height] };
        let shaded = Shaded { screen, ..Shaded::new(frame, bound, textures) };
        let rows = rows.par_chunks_mut(stride).with_min_len(4).enumerate();
        rows.for_each_init(Machine::new, |machine, (y, row)| {
            machine.inputs[PIXEL.at + 1] = [[y as f32 + 0.5; LANES]; PACKETS];
            for (run, pixels) in row[left..][..width].chunks_mut(RUN).enumerate() {
                let columns = machine.inputs[PIXEL.at].as_flattened_mut().iter_mut();
                columns.zip((run * RUN) as i32..).for_each(|(at, x)| *at = x as f32 + 0.5);
                (kernel.run_program)(program, &shaded, machine, pixels.len().div_ceil(LANES));
                let channels = [0, 1, 2, 3].map(|at| machine.outputs[COLOR.at + at].as_flattened());
                for (lane, pixel) in pixels.iter_mut().enumerate() {
                    // The sum has the rounded value in its lowest byte.
                    let byte =
                        |values: &[f32]| (values[lane] * 255.0 + 8_388_608.0).to_bits() as u8;
                    *pixel = u32::from_ne_bytes(channels.map(byte));
                }
            }
        });
    }
}
