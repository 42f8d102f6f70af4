//! A frame's numbers, laid out as the shaders read them.

use bytemuck::{Pod, Zeroable};
use playhouse_math::{Mat3, Vec3};

use super::lights::{FEW_LIGHTS, plain_lamps};
use crate::backend::occlusion::TOLERANCE;
use crate::backend::{
    Frame, LightData, LightGrid, Lighting, MapData, MaterialData, ShadowMap, SkyData, View,
};
use crate::renderer::MOST_CASCADES;
use crate::{Color, Fog, PixelRect, UvSet};

const _: () = assert!(LightGrid::CELLS == 32, "GRID_CELLS in lighting.wgsl must agree");

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct LightUniform {
    color: [f32; 3],
    per_square_metre: f32,
    position: [f32; 3],
    decay: f32,
    direction: [f32; 4],
    cone: [f32; 2],
    shadows: [u32; 2],
}

impl LightUniform {
    pub fn new(light: &LightData) -> Self {
        // A point light is a spot whose edge lies beyond every direction.
        let [edge, full] = light.cone.unwrap_or([-3.0, -2.0]);
        Self {
            color: light.color.into(),
            per_square_metre: if light.distance > 0.0 {
                (light.distance * light.distance).max(1e-30).recip()
            } else {
                0.0
            },
            position: light.position.into(),
            decay: light.decay,
            direction: light.direction.push(light.shadow_strength).into(),
            cone: [edge, 1.0 / (full - edge).max(1e-9)],
            shadows: [light.shadows.start, light.shadows.end],
        }
    }
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ShadowUniform {
    view_projection: [[f32; 4]; 4],
    offsets: [f32; 2],
    /// In perspective, clip-space Z is W times the first, plus the second.
    depth: [f32; 2],
}

/// The maps of the first directional light, each as the first one scaled and shifted.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Cascades {
    /// The top three rows of the first one's matrix.
    rows: [[f32; 4]; 3],
    /// The shift in X and Y, the scale, and the normal offset. One more map may cover all casters.
    each: [[f32; 4]; MOST_CASCADES + 1],
    /// The depth that the light offset adds, for each metre of normal offset.
    towards: [f32; 4],
}

impl Cascades {
    fn new(lighting: &Lighting) -> Self {
        let mut cascades = Self::zeroed();
        let Some(sun) = lighting.directional.first().filter(|sun| !sun.shadows.is_empty()) else {
            return cascades;
        };
        let maps = &lighting.shadow_maps[..sun.shadows.len()];
        let (first, width) =
            (&maps[0], |map: &ShadowMap| map.view_projection.fixed_view::<1, 3>(0, 0).amax());
        for (cascade, map) in cascades.each.iter_mut().zip(maps) {
            let scale = width(map) / width(first);
            let shift = |axis: usize| {
                map.view_projection[(axis, 3)] - first.view_projection[(axis, 3)] * scale
            };
            *cascade = [shift(0), shift(1), scale, map.normal_offset];
        }
        let towards = first.view_projection * -sun.direction.push(0.0);
        cascades.towards[0] = towards.z * first.light_offset / first.normal_offset;
        cascades.rows = [0, 1, 2].map(|row| first.view_projection.row(row).transpose().into());
        cascades
    }
}

impl ShadowUniform {
    pub fn new(map: &ShadowMap) -> Self {
        let matrix = &map.view_projection;
        let slope = matrix.fixed_view::<1, 3>(2, 0).dot(&matrix.fixed_view::<1, 3>(3, 0));
        Self {
            view_projection: map.view_projection.into(),
            offsets: [map.normal_offset, map.light_offset],
            depth: [slope, matrix[(2, 3)] - slope * matrix[(3, 3)]],
        }
    }
}

/// Its size is a multiple of every device's alignment for uniforms.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ViewUniform {
    view_projection: [[f32; 4]; 4],
    rotation: [[f32; 4]; 3],
    billboard: [[f32; 4]; 3],
    eye: [f32; 3],
    exposure: f32,
    to_eye: [[f32; 4]; 3],
    forward: [f32; 3],
    slice_scale: f32,
    ambient: [f32; 3],
    directional_count: u32,
    ambient_slope: [f32; 3],
    shadow_texel: f32,
    fog_color: [f32; 4],
    fog: [f32; 2],
    grid: [u32; 2],
    cells: [f32; 4],
    sun: LightUniform,
    size: [f32; 2],
    sky_turn: [f32; 2],
    /// With the sky's intensity.
    to_sun: [f32; 4],
    /// With the side of the sky's first level.
    disc: [f32; 4],
    disc_edge: [f32; 2],
    probe_count: u32,
    blur_stops: f32,
    occlusion: [f32; 4],
    depth_scales: [f32; 2],
    padding: [f32; 2],
    cascades: Cascades,
    plain_lamps: [u32; FEW_LIGHTS / 32],
    end: [f32; 24],
}

const _: () = assert!(size_of::<ViewUniform>() == 768);

impl ViewUniform {
    /// `viewport` is the view's in the device's pixels, and `masks` is where its light grid starts.
    pub fn camera(frame: &Frame<'_>, view: &View, viewport: PixelRect, masks: usize) -> Self {
        let (lighting, looks, sky) = (frame.lighting, frame.looks, frame.looks.sky.as_ref());
        let occlusion = looks.occlusion.filter(|_| view.target.is_none());
        let rotation: Mat3 = view.view.fixed_view::<3, 3>(0, 0).into();
        let cells = |pixels: u32| LightGrid::CELLS as f32 / pixels.max(1) as f32;
        let fog = match frame.fog {
            Some(Fog::Linear { near, far, .. }) => [1.0 / (far - near), near / (near - far)],
            Some(Fog::Exponential { density, .. }) => [density, 0.0],
            None => [0.0; 2],
        };
        Self {
            view_projection: (view.projection * view.view).into(),
            rotation: columns(&rotation),
            billboard: columns(&view.billboard),
            eye: view.position.into(),
            exposure: frame.exposure,
            to_eye: columns(&view.to_eye(viewport)),
            forward: (-rotation.row(2).transpose()).into(),
            slice_scale: view.light_grid.depth_scale,
            ambient: (lighting.ambient + (lighting.sky + lighting.ground) * 0.5).into(),
            directional_count: lighting.directional.len() as u32,
            ambient_slope: ((lighting.sky - lighting.ground) * 0.5).into(),
            shadow_texel: 1.0 / lighting.shadow_size.max(1) as f32,
            fog_color: match frame.fog {
                Some(_) if looks.linear => Vec3::from(frame.linear_haze()).push(1.0).into(),
                fog => fog.map_or([0.0; 4], |fog| channels(fog.color())),
            },
            fog,
            grid: [masks as u32, view.light_grid.words as u32],
            cells: [
                viewport.x as f32,
                viewport.y as f32,
                cells(viewport.width),
                cells(viewport.height),
            ],
            sun: lighting.directional.first().map_or_else(Zeroable::zeroed, LightUniform::new),
            size: [viewport.width as f32, viewport.height as f32],
            sky_turn: sky.map_or([1.0, 0.0], |sky| sky.turn),
            to_sun: sky.map_or([0.0; 4], |sky| sky.to_sun.push(sky.intensity).into()),
            disc: sky.map_or([0.0; 4], |sky| sky.disc.push(sky.maps.light.side as f32).into()),
            disc_edge: SkyData::DISC_EDGE,
            probe_count: looks.probes.len() as u32,
            blur_stops: view.blur_stops(),
            occlusion: occlusion
                .map_or([0.0; 4], |it| [TOLERANCE[0], TOLERANCE[1] * it.radius, it.direct, 0.0]),
            depth_scales: view.depth_scales(),
            cascades: Cascades::new(lighting),
            plain_lamps: plain_lamps(lighting),
            ..Zeroable::zeroed()
        }
    }

    pub fn shadow(frame: &Frame<'_>, map: &ShadowMap) -> Self {
        let billboard = frame.views.last().map_or_else(Mat3::identity, |view| view.billboard);
        Self {
            view_projection: map.view_projection.into(),
            billboard: columns(&billboard),
            ..Zeroable::zeroed()
        }
    }
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct MaterialUniform {
    emissive: [f32; 3],
    alpha_cutoff: f32,
    metalness: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    mappings: [[f32; 8]; 12],
    premultiplied: [f32; 2],
    shadow_opacity: f32,
    ior: f32,
    head_on: [f32; 3],
    specular: f32,
    absorption: [f32; 3],
    transmission: f32,
    thickness: f32,
    clearcoat: [f32; 3],
    /// The first is all that is read.
    softness: [f32; 4],
}

impl MaterialUniform {
    /// `premultiplied` is whether the base map has a premultiplied copy.
    pub fn new(material: &MaterialData, premultiplied: bool) -> Self {
        let mut mappings = [[0.0; 8]; 12];
        let physical_maps =
            material.physical.iter().flat_map(|it| it.maps.iter().map(Option::as_ref));
        for (mapping, map) in
            mappings.iter_mut().zip(material.maps().into_iter().chain(physical_maps))
        {
            if let Some(&MapData { transform: [[a, b, c], [d, e, f]], uv_set, .. }) = map {
                *mapping = [a, b, c, f32::from(uv_set == UvSet::Second), d, e, f, 0.0];
            }
        }
        let plain = Self {
            emissive: material.emissive,
            alpha_cutoff: material.alpha_cutoff,
            metalness: material.metalness,
            roughness: material.roughness,
            normal_scale: material.normal_scale,
            occlusion_strength: material.occlusion_strength,
            mappings,
            premultiplied: [premultiplied, premultiplied && material.emits_base_map()]
                .map(f32::from),
            shadow_opacity: material.shadow_opacity(),
            softness: [material.softness; 4],
            ..Zeroable::zeroed()
        };
        material.physical.as_deref().map_or(plain, |it| Self {
            ior: it.ior,
            head_on: it.head_on,
            specular: it.specular,
            absorption: it.absorption,
            transmission: it.transmission,
            thickness: it.thickness,
            clearcoat: [it.clearcoat, it.clearcoat_roughness, it.clearcoat_normal_scale],
            ..plain
        })
    }
}

/// A colour as the picture stores it.
pub(super) fn premultiplied(color: Color) -> [f32; 4] {
    let [r, g, b, a] = channels(color);
    [r * a, g * a, b * a, a]
}

/// sRGB channels that are certainly from 0 to 1.
fn channels(color: Color) -> [f32; 4] {
    color.to_rgba8().map(|channel| f32::from(channel) / 255.0)
}

pub(super) fn columns(matrix: &Mat3) -> [[f32; 4]; 3] {
    [0, 1, 2].map(|column| matrix.column(column).push(0.0).into())
}
