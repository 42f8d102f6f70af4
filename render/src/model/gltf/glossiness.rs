//! Turning specular-glossiness materials into metallic-roughness ones.

use gltf::json::extensions::material::PbrSpecularGlossiness;
use playhouse_math::{Vec3, Vec4};
use rayon::prelude::*;

use crate::{Color, Image, Material, Pixels, Texture};

/// What a surface that is not metal reflects when it is faced squarely.
const DIELECTRIC: f32 = 0.04;

/// The base colour and metalness, in linear light, that come nearest to a diffuse and a specular
/// colour. It is the conversion that the extension's authors give.
fn solve(diffuse: Vec3, specular: Vec3) -> (Vec3, f32) {
    let brightness = |c: Vec3| c.component_mul(&c).dot(&Vec3::new(0.299, 0.587, 0.114)).sqrt();
    let unreflected = 1.0 - specular.max();
    let b = brightness(diffuse) * unreflected / (1.0 - DIELECTRIC) + brightness(specular)
        - 2.0 * DIELECTRIC;
    let c = DIELECTRIC - brightness(specular);
    let root = ((b * b - 4.0 * DIELECTRIC * c).max(0.0).sqrt() - b) / (2.0 * DIELECTRIC);
    let metalness = if c >= 0.0 { 0.0 } else { root.clamp(0.0, 1.0) };
    let as_paint = diffuse * (unreflected / (1.0 - DIELECTRIC) / (1.0 - metalness).max(1e-6));
    let as_metal = specular.add_scalar(-DIELECTRIC * (1.0 - metalness)) / metalness.max(1e-6);
    (as_paint.lerp(&as_metal, metalness * metalness).map(|c| c.clamp(0.0, 1.0)), metalness)
}

/// Gives a material the look of `json`, whose two maps these are. New maps are made if the
/// metalness varies across it, as long as `texels_left` allows; it returns whether it did allow.
pub(super) fn convert(
    material: &mut Material,
    json: &PbrSpecularGlossiness,
    [diffuse_map, gloss_map]: [Option<Texture>; 2],
    texels_left: &mut usize,
) -> bool {
    let unit = |value: f32| value.clamp(0.0, 1.0);
    let diffuse = Vec4::from(json.diffuse_factor.0).map(unit);
    let specular =
        Vec3::from(json.specular_factor.0).map(unit).push(unit(json.glossiness_factor.0));
    let (color, metalness) = solve(diffuse.xyz(), specular.xyz());
    material.color = Color::from_linear(color.push(diffuse.w).into());
    (material.metalness, material.roughness) = (metalness, 1.0 - specular.w);
    (material.map, material.metalness_roughness_map) = (diffuse_map.clone(), None);

    let varies = gloss_map.is_some() || specular.xyz().max() > DIELECTRIC;
    let Some(layout) = diffuse_map.as_ref().or(gloss_map.as_ref()).filter(|_| varies) else {
        return true;
    };
    let maps = [&diffuse_map, &gloss_map].map(|map| map.as_ref().map(|map| map.image.pixels()));
    let (width, height) = (maps.iter().flatten())
        .fold((1, 1), |(w, h), map| (map.width().max(w), map.height().max(h)));
    let Some(left) = texels_left.checked_sub(width as usize * height as usize) else {
        return false;
    };
    *texels_left = left;

    let linear: [f32; 256] = std::array::from_fn(|n| Color::rgb8(n as u8, 0, 0).to_linear()[0]);
    let texel = |map: &Option<Pixels>, at: usize| {
        let Some(map) = map else { return Vec4::repeat(1.0) };
        let (wide, tall) = (map.width() as usize, map.height() as usize);
        let (x, y) = (
            at % width as usize * wide / width as usize,
            at / width as usize * tall / height as usize,
        );
        let [r, g, b, a] = map.rgba()[y * wide + x];
        Vec3::from([r, g, b].map(|c| linear[usize::from(c)])).push(f32::from(a) / 255.0)
    };
    let bake = |at: usize| {
        let diffuse = diffuse.component_mul(&texel(&maps[0], at));
        let specular = specular.component_mul(&texel(&maps[1], at));
        let (color, metalness) = solve(diffuse.xyz(), specular.xyz());
        let surface = Color::rgb(1.0, 1.0 - specular.w, metalness);
        (Color::from_linear(color.push(diffuse.w).into()).to_rgba8(), surface.to_rgba8())
    };
    let baked: (Vec<_>, Vec<_>) =
        (0..width as usize * height as usize).into_par_iter().map(bake).unzip();
    let [colors, surfaces] = [baked.0, baked.1].map(|texels| {
        let image = Image::from_rgba(width, height, texels.into_flattened()).ok()?;
        Some(Texture { image, ..layout.clone() })
    });
    (material.color, material.metalness, material.roughness) = (Color::WHITE, 1.0, 1.0);
    (material.map, material.metalness_roughness_map) = (colors, surfaces);
    true
}
