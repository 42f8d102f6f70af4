//! Vertex data on the device.

use wgpu::{BufferUsages, VertexFormat};

use super::buffer::filled;
use super::device::Gpu;
use super::layouts::Layouts;
use crate::SharedMesh;
use crate::warnings::warn;

/// What a mesh has beside positions, which fixes the layout of its vertices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Attributes {
    pub normals: bool,
    pub tangents: bool,
    pub uvs: bool,
    pub uvs1: bool,
    pub colors: bool,
    pub skin: bool,
    pub morphs: bool,
}

impl Attributes {
    fn of(mesh: &SharedMesh) -> Self {
        Self {
            normals: !mesh.normals.is_empty(),
            tangents: !mesh.tangents.is_empty(),
            uvs: !mesh.uvs.is_empty(),
            uvs1: !mesh.uvs1.is_empty(),
            colors: !mesh.colors.is_empty(),
            skin: !mesh.joints.is_empty(),
            morphs: !mesh.morph_targets.is_empty(),
        }
    }

    /// The stride and the attributes, in the order of [`interleave`].
    pub fn layout(self) -> (u64, Vec<wgpu::VertexAttribute>) {
        let all = [
            (true, VertexFormat::Float32x3),
            (self.normals, VertexFormat::Float32x3),
            (self.tangents, VertexFormat::Float32x4),
            (self.uvs, VertexFormat::Float32x2),
            (self.uvs1, VertexFormat::Float32x2),
            (self.colors, VertexFormat::Float32x4),
            (self.skin, VertexFormat::Uint16x4),
            (self.skin, VertexFormat::Float32x4),
        ];
        let (mut offset, mut attributes) = (0, Vec::new());
        for (shader_location, (_, format)) in (5..).zip(all).filter(|(_, (present, _))| *present) {
            attributes.push(wgpu::VertexAttribute { format, offset, shader_location });
            offset += format.size();
        }
        (offset, attributes)
    }
}

#[derive(Debug)]
pub(super) struct Indices {
    pub buffer: wgpu::Buffer,
    pub count: u32,
}

impl Indices {
    fn new(gpu: &Gpu, indices: &[u32]) -> Option<Self> {
        let buffer = filled(gpu, BufferUsages::INDEX, indices)?;
        Some(Self { buffer, count: u32::try_from(indices.len()).ok()? })
    }
}

#[derive(Debug)]
pub(super) struct GpuMesh {
    pub attributes: Attributes,
    pub vertices: wgpu::Buffer,
    pub morphs: Option<wgpu::BindGroup>,
    indices: Indices,
    /// Made when the mesh is first drawn as a wireframe.
    edges: std::cell::OnceCell<Option<Indices>>,
    source: SharedMesh,
}

impl GpuMesh {
    /// `None`, after a warning, if the device cannot hold the mesh.
    pub fn new(gpu: &Gpu, layouts: &Layouts, mesh: &SharedMesh) -> Option<Self> {
        let uploaded = Self::upload(gpu, layouts, mesh);
        if uploaded.is_none() {
            warn(format_args!(
                "a mesh of {} vertices and {} morph targets is not drawn, since this device \
                 allows {} bytes in a buffer; split it",
                mesh.positions.len(),
                mesh.morph_targets.len(),
                gpu.max_buffer_bytes()
            ));
        }
        uploaded
    }

    fn upload(gpu: &Gpu, layouts: &Layouts, mesh: &SharedMesh) -> Option<Self> {
        let attributes = Attributes::of(mesh);
        let morphs = if attributes.morphs {
            let offsets = morph_offsets(mesh, gpu.max_buffer_bytes())?;
            let buffer = filled(gpu, BufferUsages::STORAGE, &offsets)?;
            Some(gpu.bind(&layouts.morphs, [buffer.as_entire_binding()]))
        } else {
            None
        };
        Some(Self {
            attributes,
            vertices: filled(gpu, BufferUsages::VERTEX, &interleave(mesh))?,
            morphs,
            indices: Indices::new(gpu, &mesh.indices)?,
            edges: std::cell::OnceCell::new(),
            source: mesh.clone(),
        })
    }

    pub fn indices(&self) -> &Indices {
        &self.indices
    }

    pub fn edges(&self, gpu: &Gpu) -> Option<&Indices> {
        self.edges.get_or_init(|| Indices::new(gpu, self.source.edges())).as_ref()
    }
}

fn interleave(mesh: &SharedMesh) -> Vec<u8> {
    use bytemuck::cast_slice;
    let count = mesh.positions.len();
    let lists: [&[u8]; 8] = [
        cast_slice(&mesh.positions),
        cast_slice(&mesh.normals),
        cast_slice(&mesh.tangents),
        cast_slice(&mesh.uvs),
        cast_slice(&mesh.uvs1),
        cast_slice(&mesh.colors),
        cast_slice(&mesh.joints),
        cast_slice(&mesh.weights),
    ];
    let mut bytes = vec![0; lists.iter().map(|list| list.len()).sum()];
    let mut offset = 0;
    for list in lists.into_iter().filter(|list| !list.is_empty()) {
        let (size, stride) = (list.len() / count, bytes.len() / count);
        for (vertex, value) in bytes.chunks_exact_mut(stride).zip(list.chunks_exact(size)) {
            vertex[offset..offset + size].copy_from_slice(value);
        }
        offset += size;
    }
    bytes
}

/// The words of `Morphs` in the vertex shader, unless they would take more than `most` bytes.
fn morph_offsets(mesh: &SharedMesh, most: u64) -> Option<Vec<u32>> {
    let targets = &mesh.morph_targets;
    let lists = if targets.iter().all(|target| target.tangents.is_empty()) { 2 } else { 3 };
    let length = mesh.positions.len().checked_mul(targets.len() * 3 * lists)?.checked_add(2)?;
    if length as u64 > most / 4 {
        return None;
    }
    let mut words = Vec::with_capacity(length);
    words.extend([targets.len() as u32, 3 * lists as u32]);
    for vertex in 0..mesh.positions.len() {
        for target in targets {
            for list in &[&target.positions, &target.normals, &target.tangents][..lists] {
                words.extend(list.get(vertex).unwrap_or(&[0.0; 3]).map(f32::to_bits));
            }
        }
    }
    Some(words)
}
