//! Materials, textures and their images.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::accessor::Buffers;
use super::files::{Files, Unavailable, is_embedded};
use super::json::{self, Document, TextureUse, Whole, item, real, reals};
use crate::{
    AlphaMode, Color, Image, Material, MaterialKind, Sampler, Side, Texture, TextureFilter, UvSet,
    Wrap,
};

/// What a byte of an embedded image costs against a file's allowance, so that many overlapping
/// buffer views cannot each be decoded.
const IMAGE_BYTE_COST: usize = 32;

/// Every material of a file, and last the one for primitives that name none.
pub(super) fn materials(
    document: &Document,
    buffers: &Buffers,
    files: &mut Files,
    warnings: &mut Vec<String>,
) -> Result<Vec<Material>, String> {
    let images = images(document, buffers, files, warnings)?;
    let default = json::Material::default();
    let mut reader = Reader { document, images, warnings };
    let read = |(index, material)| {
        reader.material(material).map_err(|cause| format!("material {index}: {cause}"))
    };
    document.materials.iter().chain([&default]).enumerate().map(read).collect()
}

/// The images that textures use. One that is missing or damaged becomes a warning.
fn images(
    document: &Document,
    buffers: &Buffers,
    files: &mut Files,
    warnings: &mut Vec<String>,
) -> Result<Vec<Option<Image>>, String> {
    let mut used: Vec<_> = document.textures.iter().filter_map(|t| Some(t.source?.0)).collect();
    used.sort_unstable();
    used.dedup();

    let mut uris = BTreeMap::new();
    for &index in &used {
        let uri = item(&document.images, Whole(index), "image")?.uri.as_deref();
        uris.extend(uri.map(|uri| (index, uri)));
    }

    let mut from_source = files.source_images(&uris);
    let (mut images, mut fetched) = (vec![None; document.images.len()], BTreeMap::new());
    for (index, uri) in uris {
        let loaded = match from_source.remove(&index) {
            Some(image) => image.map(|image| images[index] = Some(image)),
            None => files.fetch(uri).map(|bytes| _ = fetched.insert(index, bytes)),
        };
        match loaded {
            Ok(()) => {}
            Err(Unavailable::Refused(cause)) => return Err(format!("image {index}: {cause}")),
            Err(Unavailable::Unreadable(cause)) => warnings.push(format!("image {index}: {cause}")),
        }
    }

    // Images that are the very same bytes are decoded once.
    let (mut jobs, mut job_at, mut job_of) = (Vec::new(), BTreeMap::new(), Vec::new());
    for &index in &used {
        let image = &document.images[index];
        let fault = |cause| format!("image {index}: {cause}");
        let bytes = match (fetched.get(&index), image.buffer_view) {
            (Some(bytes), _) => bytes.as_slice(),
            (None, Some(view)) => buffers.view(view).map_err(fault)?.0,
            (None, None) if image.uri.is_some() => continue,
            (None, None) => return Err(fault("it has neither a URI nor a buffer view".into())),
        };
        let job = *job_at.entry((bytes.as_ptr(), bytes.len())).or_insert(jobs.len());
        if job == jobs.len() {
            let cost = if image.uri.is_some() { 0 } else { IMAGE_BYTE_COST };
            buffers.spend(bytes.len(), cost).map_err(fault)?;
            let file = image.uri.as_deref().filter(|uri| !is_embedded(uri));
            jobs.push((bytes, file.map_or_else(|| index.to_string(), str::to_owned)));
        }
        job_of.push((index, job));
    }
    let decoded: Vec<_> =
        jobs.par_iter().map(|(bytes, name)| Image::decode(bytes, Some(name))).collect();
    warnings.extend(decoded.iter().filter_map(|image| Some(image.as_ref().err()?.to_string())));

    for (index, job) in job_of {
        images[index] = decoded[job].as_ref().ok().cloned();
    }
    Ok(images)
}

struct Reader<'a> {
    document: &'a Document,
    images: Vec<Option<Image>>,
    warnings: &'a mut Vec<String>,
}

impl Reader<'_> {
    fn material(&mut self, json: &json::Material) -> Result<Material, String> {
        let surface = &json.pbr_metallic_roughness;
        let alpha_mode = match json.alpha_mode.as_deref() {
            None | Some("OPAQUE") => AlphaMode::Opaque,
            Some("MASK") => AlphaMode::Mask(real(json.alpha_cutoff, 0.5)),
            Some("BLEND") => AlphaMode::Blend,
            Some(other) => return Err(format!("{other:?} is not OPAQUE, MASK or BLEND")),
        };
        let mut color = reals(surface.base_color_factor, [1.0; 4]).map(|x| x.clamp(0.0, 1.0));
        if alpha_mode == AlphaMode::Opaque {
            color[3] = 1.0;
        }
        let mut material = Material {
            color: Color::from_linear(color),
            map: self.texture(&surface.base_color_texture)?,
            alpha_mode,
            side: if json.double_sided { Side::Double } else { Side::Front },
            ..Material::default()
        };
        if json.extensions.unlit.is_some() {
            return Ok(Material { kind: MaterialKind::Basic, ..material });
        }

        material.metalness = real(surface.metallic_factor, 1.0).clamp(0.0, 1.0);
        material.roughness = real(surface.roughness_factor, 1.0).clamp(0.0, 1.0);
        material.metalness_roughness_map = self.texture(&surface.metallic_roughness_texture)?;
        material.normal_map = self.texture(&json.normal_texture)?;
        material.normal_scale = real(json.normal_texture.as_ref().and_then(|map| map.scale), 1.0);
        material.occlusion_map = self.texture(&json.occlusion_texture)?;
        let strength = json.occlusion_texture.as_ref().and_then(|map| map.strength);
        material.occlusion_strength = real(strength, 1.0).clamp(0.0, 1.0);

        // Exporters that predate the strength extension write factors above 1 instead.
        let [r, g, b] = reals(json.emissive_factor, [0.0; 3]).map(|x| x.max(0.0));
        let excess = r.max(g).max(b).max(1.0);
        let strength = json.extensions.emissive_strength.as_ref().and_then(|e| e.emissive_strength);
        material.emissive = Color::from_linear([r / excess, g / excess, b / excess, 1.0]);
        material.emissive_intensity = (real(strength, 1.0) * excess).clamp(0.0, f32::MAX);
        material.emissive_map = self.texture(&json.emissive_texture)?;
        Ok(material)
    }

    fn texture(&mut self, used: &Option<TextureUse>) -> Result<Option<Texture>, String> {
        let Some(used) = used else { return Ok(None) };
        let json = item(&self.document.textures, used.index, "texture")?;
        let sampler = match json.sampler {
            Some(index) => sampler(item(&self.document.samplers, index, "sampler")?),
            None => sampler(&json::Sampler::default()),
        };
        let sampler = sampler.map_err(|cause| format!("texture {}: {cause}", used.index.0))?;
        let Some(image) = json.source.and_then(|index| self.images[index.0].clone()) else {
            return Ok(None);
        };
        let transform = used.extensions.transform.as_ref();
        let uv_set = match transform.and_then(|t| t.tex_coord).unwrap_or(used.tex_coord).0 {
            0 => UvSet::First,
            1 => UvSet::Second,
            set => {
                let index = used.index.0;
                self.warnings
                    .push(format!("texture {index}: UV set {set} is past the two allowed"));
                return Ok(None);
            }
        };
        let mut texture = Texture { sampler, uv_set, ..Texture::new(image) };
        if let Some(transform) = transform {
            texture.offset = reals(transform.offset, [0.0; 2]).into();
            texture.rotation = real(transform.rotation, 0.0);
            texture.scale = reals(transform.scale, [1.0; 2]).into();
        }
        Ok(Some(texture))
    }
}

fn sampler(json: &json::Sampler) -> Result<Sampler, String> {
    use TextureFilter::{Linear, Nearest};
    let wrap = |code: Option<Whole>| match code.map(|code| code.0) {
        None | Some(10497) => Ok(Wrap::Repeat),
        Some(33071) => Ok(Wrap::Clamp),
        Some(33648) => Ok(Wrap::Mirror),
        Some(other) => Err(format!("{other} is not a wrapping mode")),
    };
    let filter = |code: Option<Whole>| match code.map(|code| code.0) {
        Some(9728) => Ok((Nearest, None)),
        Some(9729) => Ok((Linear, None)),
        Some(9984) => Ok((Nearest, Some(Nearest))),
        Some(9985) => Ok((Linear, Some(Nearest))),
        Some(9986) => Ok((Nearest, Some(Linear))),
        None | Some(9987) => Ok((Linear, Some(Linear))),
        Some(other) => Err(format!("{other} is not a texture filter")),
    };
    let (min_filter, mip_filter) = filter(json.min_filter)?;
    Ok(Sampler {
        wrap_u: wrap(json.wrap_s)?,
        wrap_v: wrap(json.wrap_t)?,
        mag_filter: filter(json.mag_filter)?.0,
        min_filter,
        mip_filter,
    })
}
