//! Reading glTF 2.0. Errors here are causes, to which the caller adds the file's name.

mod accessor;
mod animation;
mod buffers;
mod container;
mod document;
mod draco;
mod extensions;
mod files;
mod fittings;
mod glossiness;
mod material;
mod nodes;
mod packed;
mod physical;
mod primitive;
mod texture;
mod tidy;

use std::collections::BTreeMap;

use gltf::json::extensions::{mesh::KhrMaterialsVariants as Mappings, root::KhrMaterialsVariants};
use gltf::json::mesh::Primitive;
use serde_json::Value;

use buffers::Buffers;
use document::{Document, extension, extras, item};
use extensions::{VARIANTS, Warnings};
use files::Files;
pub(super) use files::Origin;
use material::FileMaterial;
use nodes::Hierarchy;
use texture::Textures;

use super::data::ModelData;
use super::definition::{Definition, MeshGroup, NodeDefinition};
use super::details::{Details, MeshDetails, NodeDetails};
use crate::{Mesh, MorphTarget};

/// Reads the default scene of a `.gltf` or `.glb` file.
pub(super) fn read(bytes: &[u8], origin: Origin) -> Result<ModelData, String> {
    if cfg!(feature = "without-gltf") {
        return Err("this game is built without glTF; turn off the `without-gltf` feature".into());
    }
    let (document, binary) = container::open(bytes)?;
    let hierarchy = Hierarchy::new(&document)?;
    let mut files = Files::new(origin);
    let fetched = buffers::fetch(&document, &mut files)?;
    let buffers = Buffers::new(&document, &fetched, binary.as_deref(), bytes.len() + files.size)?;

    let mut warnings = Warnings::about(&document);
    let textures = Textures::new(&buffers, &mut files, &mut warnings)?;
    let mut reader = Reader {
        materials: material::materials(&document, &textures, &mut warnings)?,
        details: file_details(&document, &mut warnings),
        document: &document,
        buffers: &buffers,
        hierarchy: &hierarchy,
        meshes: vec![None; document.meshes.len()],
        skins: vec![None; document.skins.len()],
        kept_materials: BTreeMap::new(),
        definition: Definition::default(),
        warnings,
    };
    for (place, &(node, parent)) in hierarchy.order.iter().enumerate() {
        reader.add_node(node, parent, place < hierarchy.shown)?;
    }
    let Reader { mut definition, details, warnings, .. } = reader;
    for (index, animation) in document.animations.iter().enumerate() {
        let clip =
            animation::clip(index, animation, &hierarchy.places, &definition.nodes, &buffers);
        definition.clips.push(clip?);
    }

    let mut data = ModelData::new(definition, details)?;
    data.files = files.into_paths();
    data.warnings.splice(..0, warnings.lines);
    Ok(data)
}

/// The details that belong to no node or mesh.
fn file_details(document: &Document, warnings: &mut Warnings) -> Details {
    let variants =
        extension(&document.written, VARIANTS).map(document::read::<KhrMaterialsVariants>);
    let variants = variants.and_then(|read| warnings.forgive(VARIANTS, read));
    let scene = document.default_scene().map(|scene| &document.written["scenes"][scene]);
    Details {
        always_authored: extensions::is_always_authored(document),
        extras: scene.and_then(extras).map(Into::into),
        variants: variants.into_iter().flat_map(|all| all.variants).map(|it| it.name).collect(),
        ..Details::default()
    }
}

/// Adds nodes to a definition, with each mesh and skin the first time that it is used.
struct Reader<'a> {
    document: &'a Document,
    buffers: &'a Buffers<'a>,
    hierarchy: &'a Hierarchy,
    materials: Vec<FileMaterial>,
    /// Where each mesh of the file is in the definition, and how many morph targets it has.
    meshes: Vec<Option<(usize, usize)>>,
    skins: Vec<Option<usize>>,
    /// Where materials of the file are among those of the details.
    kept_materials: BTreeMap<usize, usize>,
    definition: Definition,
    details: Details,
    warnings: Warnings,
}

impl Reader<'_> {
    fn add_node(&mut self, index: usize, parent: Option<usize>, shown: bool) -> Result<(), String> {
        let json = &self.document.nodes[index];
        let mut node = NodeDefinition {
            name: json.name.clone().filter(|_| shown).unwrap_or_default(),
            parent: parent.and_then(|parent| self.hierarchy.places[parent]),
            transform: nodes::transform(json),
            ..NodeDefinition::default()
        };
        if let Some(mesh) = json.mesh.filter(|_| shown).map(|mesh| mesh.value()) {
            let fault = |cause| format!("node {index}: {cause}");
            let defaults = &item(&self.document.meshes, mesh, "mesh").map_err(fault)?.weights;
            let (group, targets) = self.mesh(mesh)?;
            self.buffers.spend(targets, 4).map_err(fault)?;
            let given = json.weights.as_ref().or(defaults.as_ref()).into_iter().flatten();
            let weights = given.copied().chain(std::iter::repeat(0.0));
            (node.mesh, node.weights) = (Some(group), weights.take(targets).collect());
            node.skin = json.skin.map(|it| self.skin(it.value())).transpose().map_err(fault)?;
        }
        if shown {
            let details = fittings::details(index, self.buffers, &mut self.warnings)?;
            if details != NodeDetails::default() {
                self.details
                    .nodes
                    .push(NodeDetails { node: self.definition.nodes.len(), ..details });
            }
        }
        self.definition.nodes.push(node);
        Ok(())
    }

    fn mesh(&mut self, index: usize) -> Result<(usize, usize), String> {
        if let Some(known) = self.meshes[index] {
            return Ok(known);
        }
        let (json, written) =
            (&self.document.meshes[index], &self.document.written["meshes"][index]);
        let mut group = MeshGroup::default();
        for (number, primitive) in json.primitives.iter().enumerate() {
            let mesh =
                self.primitive(primitive, &written["primitives"][number], group.meshes.len());
            let fault = |cause| format!("mesh {index}, primitive {number}: {cause}");
            group.meshes.extend(mesh.map_err(fault)?);
        }
        let extras: Value =
            extras(written).and_then(|it| serde_json::from_str(it).ok()).unwrap_or_default();
        let names = extras["targetNames"].as_array().into_iter().flatten();
        group.target_names = names.map(|name| name.as_str().unwrap_or_default().into()).collect();
        let targets =
            json.primitives.iter().filter_map(|it| Some(it.targets.as_ref()?.len())).max();
        self.definition.meshes.push(group);
        Ok(*self.meshes[index].insert((self.definition.meshes.len() - 1, targets.unwrap_or(0))))
    }

    /// A primitive in its plain look, which is to be a `member` of the next group.
    fn primitive(
        &mut self,
        json: &Primitive,
        written: &Value,
        member: usize,
    ) -> Result<Option<Mesh>, String> {
        let named = self.document.materials.len();
        let material = json.material.map_or(Ok(named), |it| self.material(it.value()))?;
        let vertices = primitive::vertices(json, written, self.buffers, &mut self.warnings)?;
        let Some(mut vertices) = vertices else { return Ok(None) };

        let mut details = MeshDetails::default();
        if vertices.morph_targets.iter().any(|target| !target.tangents.is_empty()) {
            let tangents =
                vertices.morph_targets.iter_mut().map(|it| std::mem::take(&mut it.tangents));
            details.morph_targets = tangents
                .map(|tangents| MorphTarget { tangents, ..MorphTarget::default() })
                .collect();
        }
        details.material = self.materials[material].authored.is_some().then(|| self.keep(material));
        if let Some(mappings) = extension(written, VARIANTS) {
            let variants = self.variants(mappings);
            details.variants =
                self.warnings.forgive("a material variant", variants).unwrap_or_default();
        }
        if details != MeshDetails::default() {
            let group = self.definition.meshes.len();
            self.details.meshes.push(MeshDetails { group, member, ..details });
        }
        let mesh = Mesh::custom(vertices).map_err(|error| error.to_string())?;
        Ok(Some(mesh.material(self.materials[material].plain.clone())))
    }

    fn material(&self, index: usize) -> Result<usize, String> {
        item(&self.document.materials, index, "material").map(|_| index)
    }

    /// Puts a material of the file, as authored, among those of the details.
    fn keep(&mut self, material: usize) -> usize {
        *self.kept_materials.entry(material).or_insert_with(|| {
            let FileMaterial { plain, authored } = &self.materials[material];
            self.details.materials.push(authored.as_ref().unwrap_or(plain).clone());
            self.details.materials.len() - 1
        })
    }

    fn variants(&mut self, written: &Value) -> Result<BTreeMap<usize, usize>, String> {
        let mut variants = BTreeMap::new();
        for mapping in document::read::<Mappings>(written)?.mappings {
            let material = self.keep(self.material(mapping.material as usize)?);
            for variant in mapping.variants.into_iter().map(|variant| variant as usize) {
                item(&self.details.variants, variant, "variant")?;
                variants.insert(variant, material);
            }
        }
        Ok(variants)
    }

    fn skin(&mut self, index: usize) -> Result<usize, String> {
        if let Some(known) = *item(&self.skins, index, "skin")? {
            return Ok(known);
        }
        let skin = self.hierarchy.skin(&self.document.skins[index], self.buffers);
        self.definition.skins.push(skin.map_err(|cause| format!("skin {index}: {cause}"))?);
        Ok(*self.skins[index].insert(self.definition.skins.len() - 1))
    }
}
