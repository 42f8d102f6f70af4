//! The material extensions for varnish, glass and the strength of reflections.

use gltf::json::extensions::material::{Ior, Specular, Transmission, Volume};
use serde::Deserialize;
use serde_json::Value;

use super::document::read;
use super::extensions::Warnings;
use super::texture::Textures;
use crate::{Color, Material};

const CLEARCOAT: &str = "KHR_materials_clearcoat";
const IOR: &str = "KHR_materials_ior";
const SPECULAR: &str = "KHR_materials_specular";
const TRANSMISSION: &str = "KHR_materials_transmission";
const VOLUME: &str = "KHR_materials_volume";

pub(super) const EXTENSIONS: [&str; 5] = [CLEARCOAT, IOR, SPECULAR, TRANSMISSION, VOLUME];

/// The one of these extensions that the `gltf` crate has no type for.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a clear coat")]
struct Clearcoat {
    clearcoat_factor: f32,
    clearcoat_roughness_factor: f32,
    clearcoat_normal_texture: Option<gltf::json::material::NormalTexture>,
}

/// Gives a material what is `written` for the extension `name`.
pub(super) fn apply(
    material: &mut Material,
    name: &str,
    written: &Value,
    textures: &Textures,
    warnings: &mut Warnings,
) -> Result<(), String> {
    let mut texture = |key: &str| textures.get(&written[key], warnings);
    let unit = |value: f32| value.clamp(0.0, 1.0);
    let color = |[r, g, b]: [f32; 3]| Color::from_linear([r, g, b, 1.0].map(|c| c.clamp(0.0, 1e6)));
    let physical = material.physical_mut();
    match name {
        CLEARCOAT => {
            let json: Clearcoat = read(written)?;
            physical.clearcoat = unit(json.clearcoat_factor);
            physical.clearcoat_map = texture("clearcoatTexture")?;
            physical.clearcoat_roughness = unit(json.clearcoat_roughness_factor);
            physical.clearcoat_roughness_map = texture("clearcoatRoughnessTexture")?;
            physical.clearcoat_normal_map = texture("clearcoatNormalTexture")?;
            physical.clearcoat_normal_scale =
                json.clearcoat_normal_texture.map_or(1.0, |it| it.scale);
        }
        IOR => physical.ior = read::<Ior>(written)?.ior.0.max(0.0),
        SPECULAR => {
            let json: Specular = read(written)?;
            physical.specular = unit(json.specular_factor.0);
            physical.specular_map = texture("specularTexture")?;
            physical.specular_color = color(json.specular_color_factor.0);
            physical.specular_color_map = texture("specularColorTexture")?;
        }
        TRANSMISSION => {
            physical.transmission = unit(read::<Transmission>(written)?.transmission_factor.0);
            physical.transmission_map = texture("transmissionTexture")?;
        }
        _ => {
            let json: Volume = read(written)?;
            let distance = json.attenuation_distance.0;
            physical.thickness = json.thickness_factor.0.max(0.0);
            physical.thickness_map = texture("thicknessTexture")?;
            physical.attenuation_color = color(json.attenuation_color.0.map(unit));
            physical.attenuation_distance =
                if distance.is_finite() { distance.max(0.0) } else { 0.0 };
        }
    }
    material.physical.take_if(|physical| **physical == Default::default());
    Ok(())
}
