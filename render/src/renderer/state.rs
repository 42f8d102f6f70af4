//! How a group of instances is drawn in a pass.

use crate::backend::{Blend, Cull, DrawState, InstanceData, MaterialData, Shading};
use crate::scene::{Group, Instances, ShapeKey};
use crate::{AlphaMode, MaterialKind, RenderMode, SharedMesh, Side, Topology};

/// What a list of draws is for.
#[derive(Clone, Copy, Debug)]
pub(super) enum Pass<'a> {
    Color {
        mode: RenderMode,
        /// Whether the view turns anticlockwise triangles clockwise.
        mirrored: bool,
        /// Image slots that must not be read; what reads them is left out.
        unfilled: &'a [u32],
    },
    Shadow {
        /// The image slots of every target, none of which is filled yet.
        unfilled: &'a [u32],
        /// Whether shadows fade with their casters.
        fading: bool,
    },
}

/// The instances of one [`Extent::key`](crate::scene::Extent::key), ready to sort.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bucket {
    pub group: Group,
    pub state: DrawState,
    /// Whether each instance is drawn twice: back faces, then front faces.
    pub two_passes: bool,
}

impl Bucket {
    /// `None` when the pass leaves these instances out.
    pub fn new(instances: &Instances, key: u32, pass: Pass<'_>) -> Option<Self> {
        let resources = &instances.resources;
        let group = *resources.groups.get(key / 2)?;
        let (mesh, material) =
            (resources.meshes.get(group.mesh)?, resources.materials.get(group.material)?);
        let has = |flag: u32| group.style.flags & flag != 0;
        let triangles = mesh.topology == Topology::Triangles;
        let mut state = DrawState {
            topology: mesh.topology,
            edges: false,
            shading: Shading::Depth,
            blend: Blend::Replace,
            depth_write: true,
            alpha_test: material.alpha_cutoff > 0.0,
            cull: match material.side {
                Side::Front => Cull::Back,
                Side::Back => Cull::Front,
                Side::Double => Cull::None,
            },
            clockwise: key % 2 == 1,
            flat: false,
            billboard: has(InstanceData::BILLBOARD),
            posed: has(InstanceData::POSED),
            receive_shadow: false,
            transmits: false,
            scales_thickness: false,
            dithered: false,
            soft: false,
        };
        let mut edges = material.wireframe;
        match pass {
            Pass::Shadow { unfilled, fading } => {
                if !has(InstanceData::CAST_SHADOW) {
                    return None;
                }
                state.dithered =
                    fading && (group.style.translucent || material.transmission() > 0.0);
                state.alpha_test &= material.map.is_none_or(|map| !unfilled.contains(&map.image));
                if !resources.meshes.key(group.mesh).is_some_and(|shape| shape.is_solid()) {
                    state.cull = opposite(state.cull);
                }
            }
            Pass::Color { mode, mirrored, unfilled } => {
                if material.all_maps().any(|map| unfilled.contains(&map.image)) {
                    return None;
                }
                state.clockwise ^= mirrored;
                edges |= mode == RenderMode::Wireframe;
                shade(&mut state, mode, &group, mesh, material, triangles && !edges);
                state.soft =
                    material.softness > 0.0 && state.blend != Blend::Replace && !state.posed;
                state.transmits =
                    state.shading == Shading::Standard && material.transmission() > 0.0;
                // The other shapes are scaled to their sizes, which must not count.
                state.scales_thickness = state.transmits
                    && matches!(resources.meshes.key(group.mesh), Some(ShapeKey::Custom(_)));
            }
        }
        if triangles && edges {
            (state.topology, state.edges) = (Topology::Lines, true);
        }
        if state.topology != Topology::Triangles {
            (state.cull, state.clockwise) = (Cull::None, false);
        }
        let is_flat = mesh.bounds().size().min() == 0.0 && !state.posed;
        let two_passes = state.blend == Blend::Over
            && state.topology == Topology::Triangles
            && state.cull == Cull::None
            && !is_flat;
        Some(Self { group, state, two_passes })
    }
}

/// An open mesh casts with the faces that it turns from the light, which no lit pixel lies on. A
/// solid has the same outline either way, and casts with its lit faces, so that no light leaks
/// where it meets the ground.
fn opposite(cull: Cull) -> Cull {
    match cull {
        Cull::Back => Cull::Front,
        Cull::Front => Cull::Back,
        Cull::None => Cull::None,
    }
}

fn shade(
    state: &mut DrawState,
    mode: RenderMode,
    group: &Group,
    mesh: &SharedMesh,
    material: &MaterialData,
    faces: bool,
) {
    let has_normal = faces || !mesh.normals.is_empty();
    state.shading = match (mode, material.kind) {
        (RenderMode::Wireframe, _) => Shading::White,
        (RenderMode::Normals, _) if has_normal => Shading::Normals,
        (RenderMode::Shaded, MaterialKind::Standard) if has_normal => Shading::Standard,
        (RenderMode::Shaded, MaterialKind::Lambert) if has_normal => Shading::Lambert,
        _ => Shading::Basic,
    };
    let lit = matches!(state.shading, Shading::Standard | Shading::Lambert);
    state.flat = (lit || state.shading == Shading::Normals)
        && faces
        && (material.flat_shading || mesh.normals.is_empty());
    state.receive_shadow = lit && group.style.flags & InstanceData::RECEIVE_SHADOW != 0;
    state.alpha_test &= mode != RenderMode::Wireframe;
    if mode == RenderMode::Shaded {
        (state.blend, state.depth_write) = match material.alpha_mode {
            AlphaMode::Add => (Blend::Add, false),
            AlphaMode::Blend => (Blend::Over, false),
            _ if group.style.translucent || material.stages().is_some_and(|it| it.sets_alpha()) => {
                (Blend::Over, true)
            }
            _ => (Blend::Replace, true),
        };
    }
}
