//! Which extensions are read, and the naming of what is left out.

use std::collections::BTreeSet;

use super::document::{Document, abridge};

pub(super) const DRACO: &str = "KHR_draco_mesh_compression";
pub(super) const MESHOPT: [&str; 2] = ["KHR_meshopt_compression", "EXT_meshopt_compression"];
pub(super) const PACKED_TEXTURES: [&str; 2] = ["EXT_texture_webp", "KHR_texture_basisu"];
pub(super) const INSTANCING: &str = "EXT_mesh_gpu_instancing";
pub(super) const VISIBILITY: &str = "KHR_node_visibility";
pub(super) const LIGHTS: &str = "KHR_lights_punctual";
pub(super) const VARIANTS: &str = "KHR_materials_variants";
pub(super) const GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";

/// The other extensions that every instance draws.
const PLAIN: [&str; 4] = [
    "KHR_materials_emissive_strength",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

/// The extensions that an instance draws only as authored.
const AUTHORED: [&str; 8] = [
    INSTANCING,
    VISIBILITY,
    GLOSSINESS,
    "KHR_materials_clearcoat",
    "KHR_materials_ior",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_volume",
];

/// What the name of an extension has in it if every shape is right without it.
const COSMETIC: [&str; 7] = [
    "_materials_",
    "_texture_",
    "_lights_",
    "_techniques_",
    "_blend",
    "_xmp",
    "_animation_pointer",
];

/// The most warnings that a model keeps.
const MAX_WARNINGS: usize = 256;

fn is_packing(name: &str) -> bool {
    name == DRACO || MESHOPT.contains(&name)
}

fn is_known(name: &str) -> bool {
    let lists = [&PLAIN[..], &AUTHORED, &PACKED_TEXTURES, &[LIGHTS, VARIANTS]];
    is_packing(name) || lists.iter().any(|list| list.contains(&name))
}

pub(super) fn check_required(required: &[String]) -> Result<(), String> {
    if let Some(name) =
        required.iter().find(|it| is_packing(it) && !cfg!(feature = "packed-models"))
    {
        return Err(super::packed::needs_feature(name));
    }
    let is_cosmetic = |name: &str| COSMETIC.iter().any(|part| name.contains(part));
    let lacking = required.iter().filter(|name| !is_known(name) && !is_cosmetic(name));
    let lacking: Vec<_> = lacking.take(8).map(|name| printable(name)).collect();
    match lacking.as_slice() {
        [] => Ok(()),
        [name] => Err(format!("it requires the unsupported extension {name}; export it without")),
        names => Err(format!(
            "it requires the unsupported extensions {}; export it without",
            names.join(", ")
        )),
    }
}

/// Whether a file has no plain look, since it requires what only the authored one draws.
pub(super) fn is_always_authored(document: &Document) -> bool {
    AUTHORED.iter().any(|name| document.requires(name))
}

pub(super) fn printable(name: &str) -> String {
    abridge(name.escape_debug().to_string())
}

/// What has been left out of a file, in order and without repeats.
#[derive(Default)]
pub(super) struct Warnings {
    pub lines: Vec<String>,
    seen: BTreeSet<String>,
}

impl Warnings {
    /// Starts with the extensions and scenes that are not read.
    pub fn about(document: &Document) -> Self {
        let mut warnings = Self::default();
        for name in document.used.iter().filter(|name| !is_known(name)) {
            warnings.add(format!("the extension {} is unsupported, and left out", printable(name)));
        }
        let scenes = document.scenes.iter().enumerate();
        let others = scenes.filter(|(index, _)| Some(*index) != document.default_scene());
        for (index, _) in others.filter(|(_, scene)| !scene.nodes.is_empty()) {
            warnings.add(format!("scene {index} is left out, since it is not the default one"));
        }
        warnings
    }

    pub fn add(&mut self, line: String) {
        match self.lines.len() {
            MAX_WARNINGS => self.lines.push("more is left out than can be listed".into()),
            count if count < MAX_WARNINGS && self.seen.insert(line.clone()) => {
                self.lines.push(line)
            }
            _ => {}
        }
    }

    /// The value of an optional part, or else `None` and a warning that it is left out.
    pub fn forgive<T>(&mut self, part: &str, read: Result<T, String>) -> Option<T> {
        read.map_err(|cause| self.add(format!("{part} is left out: {cause}"))).ok()
    }
}
