//! The physical part of a material, checked and made linear.

use super::resources::within;
use crate::backend::{MapData, PhysicalData};
use crate::shader::fields::MOST_TEXTURES;
use crate::{Material, MaterialKind, Physical, Shader, Texture};

/// WebGPU gives a shader sixteen textures, and ten are spoken for.
const MOST_PHYSICAL_MAPS: usize = 6;

/// The physical part of a material that has a use for one.
pub(super) fn of(material: &Material) -> Option<&Physical> {
    material.physical.as_deref().filter(|_| material.kind == MaterialKind::Standard)
}

/// Its maps, in the order of [`PhysicalData::maps`], less the last ones if there are too many.
pub(crate) fn textures(physical: &Physical) -> [Option<&Texture>; 7] {
    let mut count = 0;
    [
        &physical.specular_map,
        &physical.specular_color_map,
        &physical.clearcoat_map,
        &physical.clearcoat_roughness_map,
        &physical.clearcoat_normal_map,
        &physical.transmission_map,
        &physical.thickness_map,
    ]
    .map(|texture| {
        count += usize::from(texture.is_some());
        texture.as_ref().filter(|_| count <= MOST_PHYSICAL_MAPS)
    })
}

/// Its numbers, as bits.
pub(super) fn numbers(physical: &Physical) -> [u32; 14] {
    let (tint, inside) = (physical.specular_color, physical.attenuation_color);
    [
        physical.ior,
        physical.specular,
        tint.r,
        tint.g,
        tint.b,
        physical.clearcoat,
        physical.clearcoat_roughness,
        physical.clearcoat_normal_scale,
        physical.transmission,
        physical.thickness,
        inside.r,
        inside.g,
        inside.b,
        physical.attenuation_distance,
    ]
    .map(f32::to_bits)
}

/// `map` is given a texture, and whether it is read as sRGB.
pub(super) fn resolve(
    physical: &Physical,
    Material { shader, softness, .. }: &Material,
    mut map: impl FnMut(&Texture, bool) -> MapData,
) -> PhysicalData {
    let mut textures = textures(physical);
    // A shader's textures count towards the sixteen too, as does the depth that softness reads.
    let taken = shader.as_ref().map_or(0, Shader::texture_count).min(MOST_TEXTURES);
    let room = MOST_PHYSICAL_MAPS.saturating_sub(taken + usize::from(*softness > 0.0));
    textures.iter_mut().filter(|it| it.is_some()).skip(room).for_each(|it| *it = None);
    // To glTF an index of 0 stands for an infinite one.
    let ior = if physical.ior == 0.0 { 1e3 } else { within(physical.ior, 1.0, 1e3, 1.5) };
    let amplitude = (ior - 1.0) / (ior + 1.0);
    let ([r, g, b, _], [x, y, z, _]) =
        (physical.specular_color.to_linear(), physical.attenuation_color.to_linear());
    let distance = within(physical.attenuation_distance, 0.0, f32::INFINITY, 0.0);
    let per_metre = if distance > 0.0 { 1.0 / distance.max(1e-9) } else { 0.0 };
    PhysicalData {
        head_on: [r, g, b].map(|tint| amplitude * amplitude * tint.min(1e6)),
        specular: within(physical.specular, 0.0, 1.0, 1.0),
        clearcoat: within(physical.clearcoat, 0.0, 1.0, 0.0),
        clearcoat_roughness: within(physical.clearcoat_roughness, 0.0, 1.0, 0.0),
        clearcoat_normal_scale: within(physical.clearcoat_normal_scale, -1e6, 1e6, 1.0),
        transmission: within(physical.transmission, 0.0, 1.0, 0.0),
        thickness: within(physical.thickness, 0.0, 1e6, 0.0),
        ior,
        absorption: [x, y, z].map(|left| libm::log2f(left.clamp(1e-6, 1.0)) * per_metre),
        maps: std::array::from_fn(|at| {
            textures[at].map(|texture| map(texture, at == PhysicalData::SPECULAR_COLOR))
        }),
    }
}
