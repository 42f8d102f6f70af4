//! The buffers and images that a model refers to by URI.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;
use rayon::prelude::*;

use crate::asset::read_file;
use crate::{Image, RenderError};

/// Loads what is at an asset path.
type Load<'a, T> = &'a (dyn Fn(&str) -> Result<T, RenderError> + Sync);

/// Where a model's own file is, which its relative URIs start from.
#[derive(Clone, Copy)]
pub(crate) enum Origin<'a> {
    Memory,
    File(&'a Path),
    Asset { path: &'a str, bytes: Load<'a, Vec<u8>>, image: Load<'a, Image> },
}

/// Why a URI gave nothing.
#[derive(Clone)]
pub(super) enum Unavailable {
    /// It points somewhere that a model may not read.
    Refused(String),
    /// The file is missing, or its data is damaged.
    Unreadable(String),
}

impl From<Unavailable> for String {
    fn from((Unavailable::Refused(cause) | Unavailable::Unreadable(cause)): Unavailable) -> Self {
        cause
    }
}

impl From<RenderError> for Unavailable {
    fn from(error: RenderError) -> Self {
        match error {
            RenderError::AssetPath { .. } => Self::Refused(error.to_string()),
            _ => Self::Unreadable(error.to_string()),
        }
    }
}

/// Reads each file once, and remembers which were asked for.
pub(super) struct Files<'a> {
    origin: Origin<'a>,
    read: BTreeMap<PathBuf, Option<Arc<Vec<u8>>>>,
    /// What an asset source has answered for each image file.
    images: BTreeMap<PathBuf, Result<Image, Unavailable>>,
    /// The bytes read from files so far.
    pub size: usize,
}

impl<'a> Files<'a> {
    pub fn new(origin: Origin<'a>) -> Self {
        Self { origin, read: BTreeMap::new(), images: BTreeMap::new(), size: 0 }
    }

    /// The model's own file, then those it refers to, whether or not they could be read.
    pub fn into_paths(self) -> Vec<PathBuf> {
        let own = match self.origin {
            Origin::Memory => None,
            Origin::File(path) => Some(path.to_owned()),
            Origin::Asset { path, .. } => Some(path.into()),
        };
        let others: BTreeSet<_> = self.read.into_keys().chain(self.images.into_keys()).collect();
        own.into_iter().chain(others).collect()
    }

    pub fn fetch(&mut self, uri: &str) -> Result<Arc<Vec<u8>>, Unavailable> {
        let uri = uri.trim();
        if is_embedded(uri) {
            return decode_data(uri).map(Arc::new).map_err(Unavailable::Unreadable);
        }
        either_spelling(uri, |relative| self.fetch_file(relative))
    }

    /// Asks the model's asset source for the image files among `uris`, all at once since decoding
    /// is slow. There is no answer for an embedded image, or without a source.
    pub fn source_images(
        &mut self,
        uris: &BTreeMap<usize, &str>,
    ) -> BTreeMap<usize, Result<Image, Unavailable>> {
        let Origin::Asset { image, bytes, .. } = self.origin else { return BTreeMap::new() };
        let load = |path: &Path| {
            let path = path.to_string_lossy();
            // The source's image is upright, but a model's coordinates are for the stored pixels.
            match image(&path)? {
                image if image.was_turned() => {
                    Ok(Image::decode_as_stored(&bytes(&path)?, Some(&path))?)
                }
                image => Ok::<_, Unavailable>(image),
            }
        };
        let files = uris.iter().map(|(index, uri)| (*index, uri.trim()));
        let files = files.filter(|(_, uri)| !is_embedded(uri));

        let unescaped = files.clone().map(|(_, uri)| percent_decode_str(uri).decode_utf8_lossy());
        let paths: BTreeSet<_> = unescaped.filter_map(|name| self.locate(&name).ok()).collect();
        self.images = paths.par_iter().map(|path| (path.clone(), load(path))).collect();

        let mut find = |relative: &str| {
            let path = self.locate(relative)?;
            self.images.entry(path).or_insert_with_key(|path| load(path)).clone()
        };
        files.map(|(index, uri)| (index, either_spelling(uri, &mut find))).collect()
    }

    /// The file or asset path that an unescaped URI leads to.
    fn locate(&self, relative: &str) -> Result<PathBuf, Unavailable> {
        let refused = |why| Unavailable::Refused(format!("{:?} {why}", shorten(relative)));
        // On Windows a name with a colon in it is a drive, wherever it stands.
        let has_scheme = relative.contains(':');
        if has_scheme || relative.starts_with(['/', '\\']) || relative.contains(char::is_control) {
            return Err(refused(
                "is not a relative path; embed the data, or keep it beside the model",
            ));
        }
        Ok(match self.origin {
            Origin::Memory => {
                return Err(refused(
                    "is a separate file; embed it, or load the model from its path",
                ));
            }
            Origin::File(model) => {
                let folder = model.parent().unwrap_or(Path::new(""));
                follow(Vec::new(), relative).iter().fold(folder.to_owned(), |path, n| path.join(n))
            }
            Origin::Asset { path: model, .. } => {
                let mut folder: Vec<_> = model.split('/').collect();
                folder.pop();
                let names = follow(folder, relative);
                if names.first() == Some(&"..") {
                    return Err(refused("leads out of the asset root; move it under the root"));
                }
                names.join("/").into()
            }
        })
    }

    fn fetch_file(&mut self, relative: &str) -> Result<Arc<Vec<u8>>, Unavailable> {
        let path = self.locate(relative)?;
        if let Some(Some(bytes)) = self.read.get(&path) {
            return Ok(bytes.clone());
        }
        let bytes = match self.origin {
            Origin::Asset { bytes, .. } => bytes(&path.to_string_lossy()),
            _ => read_file(&path),
        };
        let bytes = bytes.map(Arc::new);
        self.size += bytes.as_ref().map_or(0, |bytes| bytes.len());
        self.read.insert(path, bytes.as_ref().ok().cloned());
        Ok(bytes?)
    }
}

/// Loads the file that a URI names. Some exporters write a name that has a `%` in it as it stands.
fn either_spelling<T>(
    uri: &str,
    mut load: impl FnMut(&str) -> Result<T, Unavailable>,
) -> Result<T, Unavailable> {
    let unescaped = percent_decode_str(uri).decode_utf8_lossy();
    match load(&unescaped) {
        Err(first @ Unavailable::Unreadable(_)) if unescaped != uri => load(uri).map_err(|_| first),
        result => result,
    }
}

pub(super) fn is_embedded(uri: &str) -> bool {
    uri.trim_start().get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:"))
}

fn shorten(text: &str) -> &str {
    &text[..text.floor_char_boundary(200)]
}

/// The names along `folder` and then `relative`, with `..` left only at the start.
fn follow<'a>(mut folder: Vec<&'a str>, relative: &'a str) -> Vec<&'a str> {
    for name in relative.split(['/', '\\']) {
        match name {
            "" | "." => {}
            ".." if folder.last().is_some_and(|last| *last != "..") => _ = folder.pop(),
            name => folder.push(name),
        }
    }
    folder
}

fn decode_data(uri: &str) -> Result<Vec<u8>, String> {
    const BASE64: GeneralPurpose = GeneralPurpose::new(
        &STANDARD,
        GeneralPurposeConfig::new()
            .with_decode_allow_trailing_bits(true)
            .with_decode_padding_mode(DecodePaddingMode::Indifferent),
    );
    let (kind, data) = uri.split_once(',').ok_or("its data URI has no comma")?;
    let unescaped = || percent_decode_str(data);
    if !kind.to_ascii_lowercase().ends_with(";base64") {
        return Ok(unescaped().collect());
    }
    let tidied = || unescaped().filter(|byte| !byte.is_ascii_whitespace()).collect::<Vec<_>>();
    let bytes = BASE64.decode(data).or_else(|_| BASE64.decode(tidied()));
    bytes.map_err(|cause| format!("its data URI is not valid base64: {cause}"))
}
