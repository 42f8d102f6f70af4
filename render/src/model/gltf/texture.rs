//! Textures, their samplers and their images.

use std::collections::BTreeMap;

use gltf::json::extensions::texture::TextureTransform;
use gltf::json::texture::{self as json, MagFilter, MinFilter, WrappingMode};
use rayon::prelude::*;
use serde_json::Value;

use super::buffers::Buffers;
use super::document::{Document, extension, item, known, read};
use super::extensions::{PACKED_TEXTURES, Warnings};
use super::files::{Files, Unavailable, is_embedded};
use crate::{Image, Sampler, Texture, TextureFilter, UvSet, Wrap};

/// What a byte of an embedded image costs against a file's allowance, so that many overlapping
/// buffer views cannot each be decoded.
const IMAGE_BYTE_COST: usize = 32;

pub(super) struct Textures<'a> {
    document: &'a Document,
    images: Vec<Option<Image>>,
}

impl<'a> Textures<'a> {
    pub fn new(
        buffers: &Buffers<'a>,
        files: &mut Files,
        warnings: &mut Warnings,
    ) -> Result<Self, String> {
        let document = buffers.document;
        Ok(Self { document, images: images(document, buffers, files, warnings)? })
    }

    /// How many texels the file's images have, counting each that it names many times once.
    pub fn texel_count(&self) -> usize {
        let sizes = self.images.iter().flatten().map(|it| (it.id(), it.pixels().rgba().len()));
        sizes.collect::<BTreeMap<_, _>>().into_values().fold(0, usize::saturating_add)
    }

    /// The texture that a material refers to, unless it is null or has no image.
    pub fn get(&self, written: &Value, warnings: &mut Warnings) -> Result<Option<Texture>, String> {
        let Some(used) = read::<Option<json::Info>>(written)? else { return Ok(None) };
        let index = used.index.value();
        let sampler = match item(&self.document.textures, index, "texture")?.sampler {
            Some(sampler) => {
                let written = &self.document.written["samplers"][sampler.value()];
                self::sampler(item(&self.document.samplers, sampler.value(), "sampler")?, written)
            }
            None => self::sampler(&json::Sampler::default(), &Value::Null),
        };
        let sampler = sampler.map_err(|cause| format!("texture {index}: {cause}"))?;
        let Some(image) = source(self.document, index).and_then(|it| self.images[it].clone())
        else {
            return Ok(None);
        };
        let transform = extension(written, "KHR_texture_transform");
        let transform: TextureTransform = transform.map(read).transpose()?.unwrap_or_default();
        let uv_set = match transform.tex_coord.unwrap_or(used.tex_coord) {
            0 => UvSet::First,
            1 => UvSet::Second,
            set => {
                warnings.add(format!("texture {index}: UV set {set} is past the two allowed"));
                return Ok(None);
            }
        };
        let (offset, scale) = (transform.offset.0.into(), transform.scale.0.into());
        Ok(Some(Texture { image, sampler, uv_set, offset, rotation: transform.rotation.0, scale }))
    }
}

/// The image of a texture: its PNG or JPEG, or else its WebP or KTX2.
fn source(document: &Document, texture: usize) -> Option<usize> {
    let written = &document.written["textures"][texture];
    let packed = PACKED_TEXTURES.iter().filter_map(|name| extension(written, name));
    [written].into_iter().chain(packed).find_map(|it| Some(it["source"].as_u64()? as usize))
}

/// The images that textures use. One that is missing or damaged becomes a warning.
fn images(
    document: &Document,
    buffers: &Buffers,
    files: &mut Files,
    warnings: &mut Warnings,
) -> Result<Vec<Option<Image>>, String> {
    let mut used: Vec<_> =
        (0..document.textures.len()).filter_map(|it| source(document, it)).collect();
    used.sort_unstable();
    used.dedup();

    let mut uris = BTreeMap::new();
    for &index in &used {
        let uri = item(&document.images, index, "image")?.uri.as_deref();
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
            Err(Unavailable::Unreadable(cause)) => warnings.add(format!("image {index}: {cause}")),
        }
    }

    // Images that are the very same bytes are decoded once.
    let (mut jobs, mut job_at, mut job_of) = (Vec::new(), BTreeMap::new(), Vec::new());
    for &index in &used {
        let image = &document.images[index];
        let fault = |cause| format!("image {index}: {cause}");
        let bytes = match (fetched.get(&index), image.buffer_view) {
            (Some(bytes), _) => bytes.as_slice(),
            (None, Some(view)) => buffers.view(view.value()).map_err(fault)?.0,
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
        jobs.par_iter().map(|(bytes, name)| Image::decode_as_stored(bytes, Some(name))).collect();
    for error in decoded.iter().filter_map(|image| image.as_ref().err()) {
        warnings.add(error.to_string());
    }

    for (index, job) in job_of {
        images[index] = decoded[job].as_ref().ok().cloned();
    }
    Ok(images)
}

fn sampler(json: &json::Sampler, written: &Value) -> Result<Sampler, String> {
    use TextureFilter::{Linear, Nearest};
    let wrap = |mode, key: &str| {
        known(mode, &written[key], "a wrapping mode").map(|mode| match mode {
            WrappingMode::Repeat => Wrap::Repeat,
            WrappingMode::ClampToEdge => Wrap::Clamp,
            WrappingMode::MirroredRepeat => Wrap::Mirror,
        })
    };
    let what = "a texture filter";
    let far = json.min_filter.map(|filter| known(&filter, &written["minFilter"], what));
    let near = json.mag_filter.map(|filter| known(&filter, &written["magFilter"], what));
    let (min_filter, mip_filter) = match far.transpose()? {
        Some(MinFilter::Nearest) => (Nearest, None),
        Some(MinFilter::Linear) => (Linear, None),
        Some(MinFilter::NearestMipmapNearest) => (Nearest, Some(Nearest)),
        Some(MinFilter::LinearMipmapNearest) => (Linear, Some(Nearest)),
        Some(MinFilter::NearestMipmapLinear) => (Nearest, Some(Linear)),
        Some(MinFilter::LinearMipmapLinear) | None => (Linear, Some(Linear)),
    };
    Ok(Sampler {
        wrap_u: wrap(&json.wrap_s, "wrapS")?,
        wrap_v: wrap(&json.wrap_t, "wrapT")?,
        mag_filter: if near.transpose()? == Some(MagFilter::Nearest) { Nearest } else { Linear },
        min_filter,
        mip_filter,
        ..Sampler::default()
    })
}
