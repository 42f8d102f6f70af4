//! Materials, in their plain look and as they were authored.

use gltf::json::extensions::material as extensions;
use gltf::json::material as json;
use serde_json::Value;

use super::document::{Document, extension, known, read};
use super::extensions::{GLOSSINESS, Warnings};
use super::texture::Textures;
use super::{glossiness, physical};
use crate::{AlphaMode, Color, Material, MaterialKind, Side};

/// How many texels may be made by converting materials: this many, and so many for each of the file's.
const CONVERTED_TEXELS: (usize, usize) = (1 << 22, 4);

pub(super) struct FileMaterial {
    pub plain: Material,
    /// With all its extensions, if that makes a difference.
    pub authored: Option<Material>,
}

/// Every material of a file, and last the one for primitives that name none.
pub(super) fn materials(
    document: &Document,
    textures: &Textures,
    warnings: &mut Warnings,
) -> Result<Vec<FileMaterial>, String> {
    let (free, each) = CONVERTED_TEXELS;
    let texels_left = textures.texel_count().saturating_mul(each).saturating_add(free);
    let (mut reader, default) = (Reader { textures, warnings, texels_left }, Default::default());
    let read = |(index, json): (usize, &json::Material)| {
        let written = &document.written["materials"][index];
        let plain =
            reader.plain(json, written).map_err(|cause| format!("material {index}: {cause}"))?;
        let authored = reader.authored(index, &plain, written);
        Ok(FileMaterial { authored: Some(authored).filter(|authored| *authored != plain), plain })
    };
    document.materials.iter().chain([&default]).enumerate().map(read).collect()
}

struct Reader<'a> {
    textures: &'a Textures<'a>,
    warnings: &'a mut Warnings,
    texels_left: usize,
}

impl Reader<'_> {
    fn plain(&mut self, json: &json::Material, written: &Value) -> Result<Material, String> {
        let (surface, maps) = (&json.pbr_metallic_roughness, &written["pbrMetallicRoughness"]);
        let mut texture = |written| self.textures.get(written, self.warnings);
        let alpha_mode =
            match known(&json.alpha_mode, &written["alphaMode"], "OPAQUE, MASK or BLEND")? {
                json::AlphaMode::Opaque => AlphaMode::Opaque,
                json::AlphaMode::Mask => AlphaMode::Mask(json.alpha_cutoff.unwrap_or_default().0),
                json::AlphaMode::Blend => AlphaMode::Blend,
            };
        let mut color = surface.base_color_factor.0.map(|x| x.clamp(0.0, 1.0));
        if alpha_mode == AlphaMode::Opaque {
            color[3] = 1.0;
        }
        let mut material = Material {
            color: Color::from_linear(color),
            map: texture(&maps["baseColorTexture"])?,
            alpha_mode,
            side: if json.double_sided { Side::Double } else { Side::Front },
            ..Material::default()
        };
        if extension(written, "KHR_materials_unlit").is_some() {
            return Ok(Material { kind: MaterialKind::Basic, ..material });
        }

        material.metalness = surface.metallic_factor.0.clamp(0.0, 1.0);
        material.roughness = surface.roughness_factor.0.clamp(0.0, 1.0);
        material.metalness_roughness_map = texture(&maps["metallicRoughnessTexture"])?;
        material.normal_map = texture(&written["normalTexture"])?;
        material.normal_scale = json.normal_texture.as_ref().map_or(1.0, |map| map.scale);
        material.occlusion_map = texture(&written["occlusionTexture"])?;
        let strength = json.occlusion_texture.as_ref().map_or(1.0, |map| map.strength.0);
        material.occlusion_strength = strength.clamp(0.0, 1.0);

        // Exporters that predate the strength extension write factors above 1 instead.
        let [r, g, b] = json.emissive_factor.0.map(|x| x.max(0.0));
        let excess = r.max(g).max(b).max(1.0);
        let strength =
            extension(written, "KHR_materials_emissive_strength").map(read).transpose()?;
        let strength =
            strength.map_or(1.0, |it: extensions::EmissiveStrength| it.emissive_strength.0);
        material.emissive = Color::from_linear([r / excess, g / excess, b / excess, 1.0]);
        material.emissive_intensity = (strength * excess).clamp(0.0, f32::MAX);
        material.emissive_map = texture(&written["emissiveTexture"])?;
        Ok(material)
    }

    /// An extension that cannot be read is left out.
    fn authored(&mut self, index: usize, plain: &Material, written: &Value) -> Material {
        let mut material = plain.clone();
        for name in [GLOSSINESS].iter().chain(&physical::EXTENSIONS) {
            let Some(values) = extension(written, name) else { continue };
            let mut changed = material.clone();
            let outcome = match *name {
                _ if plain.kind == MaterialKind::Basic => continue,
                GLOSSINESS => self.convert(&mut changed, values),
                name => physical::apply(&mut changed, name, values, self.textures, self.warnings),
            };
            if self.warnings.forgive(&format!("the {name} of material {index}"), outcome).is_some()
            {
                material = changed;
            }
        }
        material
    }

    fn convert(&mut self, material: &mut Material, written: &Value) -> Result<(), String> {
        let mut json: extensions::PbrSpecularGlossiness = read(written)?;
        if material.alpha_mode == AlphaMode::Opaque {
            json.diffuse_factor.0[3] = 1.0;
        }
        let mut texture = |key: &str| self.textures.get(&written[key], self.warnings);
        let maps = [texture("diffuseTexture")?, texture("specularGlossinessTexture")?];
        let layouts = maps
            .each_ref()
            .map(|map| map.as_ref().map(|it| (it.uv_set, it.offset, it.rotation, it.scale)));
        if let [Some(diffuse), Some(gloss)] = layouts
            && diffuse != gloss
        {
            self.warnings.add("a specular-glossiness map's own coordinates are left out; it follows the diffuse map's".into());
        }
        if !glossiness::convert(material, &json, maps, &mut self.texels_left) {
            self.warnings.add(
                "some specular-glossiness maps are left out, being too many to convert".into(),
            );
        }
        Ok(())
    }
}
