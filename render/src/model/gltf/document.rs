//! The document of a glTF file. Nothing in it has been checked against the rest yet.

use std::collections::BTreeSet;
use std::ops::Deref;

use gltf::json::validation::Checked;
use gltf::json::{Asset, Root};
use serde::Deserialize;
use serde_json::Value;

use super::extensions;
use super::tidy::{self, EXTENSIONS, EXTRAS};

pub(super) struct Document {
    /// Without its cameras, extensions and custom properties, which are read from `written`.
    root: Root,
    pub written: Value,
    /// The extensions that appear anywhere, and those that are required.
    pub used: BTreeSet<String>,
}

impl Deref for Document {
    type Target = Root;

    fn deref(&self) -> &Root {
        &self.root
    }
}

impl Document {
    pub fn parse(text: &str) -> Result<Self, String> {
        let (written, mut used) = tidy::parse(text).map_err(describe)?;
        check_version(written.get("asset").ok_or("the JSON has no `asset`, so it is not glTF")?)?;
        let extensions_required: Vec<String> = list(&written, "extensionsRequired", "extension")?;
        extensions::check_required(&extensions_required)?;
        used.extend(extensions_required.iter().cloned());
        let root = Root {
            accessors: list(&written, "accessors", "accessor")?,
            animations: list(&written, "animations", "animation")?,
            buffers: list(&written, "buffers", "buffer")?,
            buffer_views: list(&written, "bufferViews", "buffer view")?,
            images: list(&written, "images", "image")?,
            materials: list(&written, "materials", "material")?,
            meshes: list(&written, "meshes", "mesh")?,
            nodes: list(&written, "nodes", "node")?,
            samplers: list(&written, "samplers", "sampler")?,
            scene: read(&written["scene"]).map_err(|cause| format!("scene: {cause}"))?,
            scenes: list(&written, "scenes", "scene")?,
            skins: list(&written, "skins", "skin")?,
            textures: list(&written, "textures", "texture")?,
            extensions_required,
            ..Root::default()
        };
        Ok(Self { root, written, used })
    }

    pub fn requires(&self, extension: &str) -> bool {
        self.extensions_required.iter().any(|name| name == extension)
    }

    /// The index of the scene that is read, unless the file has none.
    pub fn default_scene(&self) -> Option<usize> {
        self.scene.map(|scene| scene.value()).or((!self.scenes.is_empty()).then_some(0))
    }
}

fn check_version(asset: &Value) -> Result<(), String> {
    let asset: Asset = read(asset).map_err(|cause| format!("asset: {cause}"))?;
    if asset.version.trim().split('.').next() != Some("2") {
        return Err(format!("it is glTF {}; export it as glTF 2.0", quote(&asset.version.into())));
    }
    match asset.min_version.filter(|least| least.trim() != "2.0") {
        Some(least) => {
            Err(format!("it needs glTF {}; export it as glTF 2.0", quote(&least.into())))
        }
        None => Ok(()),
    }
}

fn list<'a, T: Deserialize<'a>>(json: &'a Value, key: &str, kind: &str) -> Result<Vec<T>, String> {
    let item = |(index, item)| read(item).map_err(|cause| format!("{kind} {index}: {cause}"));
    match &json[key] {
        Value::Null => Ok(Vec::new()),
        Value::Array(items) => items.iter().enumerate().map(item).collect(),
        _ => Err(format!("`{key}` is not a list")),
    }
}

/// A part of the document as one of the `gltf` crate's types.
pub(super) fn read<'a, T: Deserialize<'a>>(json: &'a Value) -> Result<T, String> {
    T::deserialize(json).map_err(|error| {
        let whole = format!("expected a whole number from 0 to {}", u32::MAX);
        let terms = ["index into child of root", "u32", "u64", "usize"];
        terms
            .iter()
            .fold(describe(error), |text, it| text.replace(&format!("expected {it}"), &whole))
    })
}

/// What an object holds for one extension, if anything.
pub(super) fn extension<'a>(object: &'a Value, name: &str) -> Option<&'a Value> {
    object[EXTENSIONS].get(name)
}

/// The JSON text of an object's custom properties.
pub(super) fn extras(object: &Value) -> Option<&str> {
    object[EXTRAS].as_str()
}

/// The item that an index in the file points at.
pub(super) fn item<'a, T>(items: &'a [T], index: usize, kind: &str) -> Result<&'a T, String> {
    let count = items.len();
    items.get(index).ok_or_else(|| format!("{kind} {index} is out of range (the file has {count})"))
}

/// A code or keyword that the format knows, or else an error that quotes what is `written`.
pub(super) fn known<T: Copy>(code: &Checked<T>, written: &Value, what: &str) -> Result<T, String> {
    match code {
        Checked::Valid(code) => Ok(*code),
        Checked::Invalid => Err(format!("{} is not {what}", quote(written))),
    }
}

pub(super) fn quote(value: &Value) -> String {
    abridge(value.to_string())
}

/// A message that quotes a value, which can be a whole embedded buffer, cut to one short line.
pub(super) fn abridge(mut message: String) -> String {
    if message.len() > 240 {
        let (head, tail) = (80, message.len() - 120);
        let range = message.floor_char_boundary(head)..message.floor_char_boundary(tail);
        message.replace_range(range, "...");
    }
    message
}

fn describe(error: serde_json::Error) -> String {
    let message = abridge(error.to_string());
    if error.is_eof() {
        format!("the file is truncated: {message}")
    } else if error.is_syntax() {
        format!("the JSON is malformed: {message}")
    } else {
        message
    }
}
