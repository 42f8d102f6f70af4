//! What the stages of one pass read.

use playhouse_math::{Mat3, Mat4};

use super::binning::{Bins, Triangle};
use super::linear::{Light, LinearPicture};
use super::occlusion::OcclusionMap;
use super::shaded::{Moved, MovedVertex, Shaded};
use super::shadow_map::ShadowTexels;
use super::texels::{Level, Texels};
use crate::backend::{
    DrawList, DrawState, Frame, MapData, MaterialData, Patches, PhysicalData, Shading, View,
};
use crate::shader::Program;
use crate::shader::fields::{ALPHA, COLOR, SMOOTH_NORMAL, Slots, UV};
use crate::{PixelRect, SharedMesh, UvSet};

/// A map with its texels.
#[derive(Clone, Copy, Debug)]
pub(super) struct Map<'a> {
    pub data: &'a MapData,
    /// Largest first; never empty.
    pub levels: &'a [Level],
    /// Whether each texel's colour counts in proportion to its alpha.
    pub weighted: bool,
    /// The most samples to take along a slant.
    pub anisotropy: u8,
}

/// A batch with everything that it points to looked up.
#[derive(Debug)]
pub(super) struct Draw<'a> {
    pub state: DrawState,
    pub mesh: &'a SharedMesh,
    pub indices: &'a [u32],
    pub slots: &'a [u32],
    pub material: &'a MaterialData,
    /// Only the maps that the shading reads.
    pub base: Option<Map<'a>>,
    pub emissive: Option<Map<'a>>,
    pub metalness_roughness: Option<Map<'a>>,
    pub normal: Option<Map<'a>>,
    pub occlusion: Option<Map<'a>>,
    pub physical: Option<&'a PhysicalData>,
    pub physical_maps: [Option<Map<'a>>; 7],
    /// Whether each set of texture coordinates is read.
    pub uv_sets: [bool; 2],
    /// The material's shader; that part of it which discards, if it counts here; and what the
    /// parts that colour pixels read, if they do.
    pub shaded: Option<Shaded<'a>>,
    pub mask: Option<&'a Program>,
    pub painting: Option<Slots>,
    /// What any of those reads.
    pub shader_reads: Slots,
    moved: Option<&'a Moved>,
}

impl<'a> Draw<'a> {
    /// The normal map whose directions the tangents follow.
    pub fn bumps(&self) -> Option<&Map<'a>> {
        self.normal.as_ref().or(self.physical_maps[PhysicalData::CLEARCOAT_NORMAL].as_ref())
    }

    /// Whether its alpha test or its shader may drop pixels.
    #[inline]
    pub fn discards(&self) -> bool {
        self.state.alpha_test || self.mask.is_some()
    }

    pub fn is_lit(&self) -> bool {
        matches!(self.state.shading, Shading::Standard | Shading::Lambert)
    }

    pub fn needs_normal(&self) -> bool {
        self.is_lit()
            || self.state.shading == Shading::Normals
            || self.painting.is_some()
            || self.shader_reads.touches(SMOOTH_NORMAL)
    }

    /// An instance's vertices, if its shader has a say in them.
    #[inline]
    pub fn moved(&self, slot: u32) -> Option<&'a [MovedVertex]> {
        self.moved?.of(slot)
    }
}

/// The draws of a list, in order.
pub(super) fn draws<'a>(
    frame: &Frame<'a>,
    list: &'a DrawList,
    (textures, moved): (&'a [Option<Texels>], &'a Moved),
) -> Vec<Draw<'a>> {
    let draws = list.batches.iter().filter_map(|batch| {
        let (mesh, material) =
            (frame.meshes.get(batch.mesh)?, frame.materials.get(batch.material)?);
        let (state, shading) = (batch.state, batch.state.shading);
        let map = |data: &'a Option<MapData>, read: bool, hides: bool| {
            let data = data.as_ref().filter(|_| read)?;
            let texels = textures.get(data.image as usize)?.as_ref()?;
            let weighted = hides.then(|| texels.weighted()).flatten();
            let levels = weighted.unwrap_or(&texels.levels);
            Some(Map {
                data,
                levels,
                weighted: weighted.is_some(),
                anisotropy: data.anisotropy(frame.looks.anisotropy),
            })
        };
        let lit = matches!(shading, Shading::Standard | Shading::Lambert);
        let hides = state.hides_clear_texels();
        let (colored, stages) = (lit || shading == Shading::Basic, material.stages());
        let mask = stages.and_then(|it| it.mask.as_ref()).filter(|_| shading != Shading::White);
        let painting = stages.filter(|it| colored && it.paints()).map(|it| it.pixel_reads());
        let shader_reads = Slots(painting.unwrap_or_default().0 | mask.map_or(0, |it| it.reads.0));
        let keyed = shader_reads.has(COLOR) || shader_reads.has(ALPHA);
        let maps = [
            map(&material.map, colored || keyed || state.alpha_test, hides),
            map(&material.emissive_map, lit, hides && material.emits_base_map()),
            map(&material.metalness_roughness_map, shading == Shading::Standard, false),
            map(&material.normal_map, lit || shading == Shading::Normals, false),
            map(&material.occlusion_map, lit, false),
        ];
        let [base, emissive, metalness_roughness, normal, occlusion] = maps;
        let physical = material.physical.as_deref().filter(|_| shading == Shading::Standard);
        let physical_maps =
            physical.map_or([None; 7], |it| it.maps.each_ref().map(|it| map(it, true, false)));
        Some(Draw {
            state,
            mesh,
            indices: if state.edges { mesh.edges() } else { &mesh.indices },
            slots: list.instances(batch),
            material,
            base,
            emissive,
            metalness_roughness,
            normal,
            occlusion,
            physical,
            physical_maps,
            shaded: material.shader.as_deref().map(|bound| Shaded::new(frame, bound, textures)),
            mask,
            painting,
            shader_reads,
            moved: stages.and_then(|it| it.vertex.as_ref()).map(|_| moved),
            uv_sets: [UvSet::First, UvSet::Second].map(|set| {
                maps.iter().chain(&physical_maps).flatten().any(|map| map.data.uv_set == set)
                    || (set == UvSet::First && shader_reads.touches(UV))
            }),
        })
    });
    draws.collect()
}

/// The geometry of a pass, and where it lands.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pass<'a> {
    pub frame: &'a Frame<'a>,
    pub draws: &'a [Draw<'a>],
    pub to_clip: Mat4,
    pub billboard: Mat3,
    /// The size of the target in pixels.
    pub size: [usize; 2],
    /// What clip space maps to.
    pub viewport: PixelRect,
    /// Nothing outside this is drawn. It lies within the target.
    pub scissor: PixelRect,
    /// If only some of the scissor is out of date, the parts that are.
    pub patches: Option<&'a Patches>,
    pub samples: usize,
    /// The output of binning, in drawing order; empty until then.
    pub bins: &'a [Bins],
}

impl<'a> Pass<'a> {
    /// The triangles that may touch a tile, in drawing order.
    pub fn triangles(&self, tile: usize) -> impl Iterator<Item = &'a Triangle> + use<'a> {
        self.bins.iter().flat_map(move |bins| bins.triangles(tile))
    }

    /// Pixels are clip-space X and Y times the first pair, plus the second.
    pub fn pixel_mapping(&self) -> ([f32; 2], [f32; 2]) {
        let PixelRect { x, y, width, height } = self.viewport;
        let half = [width as f32 / 2.0, height as f32 / 2.0];
        ([half[0], -half[1]], [x as f32 + half[0], y as f32 + half[1]])
    }
}

/// What a colour pass needs besides its geometry.
#[derive(Clone, Copy, Debug)]
pub(super) struct Illumination<'a> {
    pub view: &'a View,
    pub shadow_maps: &'a [ShadowTexels],
    pub soft_shadows: bool,
    /// Premultiplied RGBA, red lowest.
    pub background: u32,
    /// The background and the fog's colour in a linear view.
    pub linear_background: Light,
    pub haze: [f32; 3],
    /// See [`View::to_eye`].
    pub to_eye: Mat3,
    pub occlusion: Option<&'a OcclusionMap>,
    /// What glass shows, largest first.
    pub backdrop: &'a [LinearPicture],
    pub part: Part,
}

/// Which draws a colour pass makes. A view with glass takes two passes, split at its first glass.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Part {
    Whole,
    /// Those before this one.
    Before(u32),
    /// All of them, but only in the tiles that this one or a later one touches.
    From(u32),
}

/// The rows that a colour pass fills.
#[derive(Debug)]
pub(super) enum Band<'a> {
    Bytes(&'a mut [u32]),
    Linear(&'a mut [Light]),
}
