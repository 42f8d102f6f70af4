//! Reading glTF 2.0. Errors here are causes, to which the caller adds the file's name.

mod accessor;
mod animation;
mod container;
mod files;
mod json;
mod material;
mod nodes;
mod primitive;

use std::sync::Arc;

use accessor::Buffers;
use files::Files;
pub(super) use files::Origin;
use json::{Document, Real, Whole, item};
use nodes::Hierarchy;

use super::data::ModelData;
use super::definition::{Definition, MeshGroup, NodeDefinition};
use crate::{Material, Mesh};

/// Reads the default scene of a `.gltf` or `.glb` file.
pub(super) fn read(bytes: &[u8], origin: Origin) -> Result<ModelData, String> {
    let (document, binary) = container::open(bytes)?;
    let hierarchy = Hierarchy::new(&document)?;
    let mut files = Files::new(origin);
    let fetched = fetch_buffers(&document, &mut files)?;
    let contents = buffer_contents(&document, &fetched, binary)?;
    let buffers = Buffers::new(&document, contents, bytes.len() + files.size);

    let mut warnings = Vec::new();
    let mut reader = Reader {
        materials: material::materials(&document, &buffers, &mut files, &mut warnings)?,
        document: &document,
        buffers: &buffers,
        hierarchy: &hierarchy,
        meshes: vec![None; document.meshes.len()],
        skins: vec![None; document.skins.len()],
        definition: Definition::default(),
    };
    for (place, &(node, parent)) in hierarchy.order.iter().enumerate() {
        reader.add_node(node, parent, place < hierarchy.shown)?;
    }
    let mut definition = reader.definition;
    for (index, animation) in document.animations.iter().enumerate() {
        let clip =
            animation::clip(index, animation, &hierarchy.places, &definition.nodes, &buffers);
        definition.clips.push(clip?);
    }

    let mut data = ModelData::new(definition)?;
    (data.files, data.warnings) = (files.into_paths(), warnings);
    Ok(data)
}

fn fetch_buffers(
    document: &Document,
    files: &mut Files,
) -> Result<Vec<Option<Arc<Vec<u8>>>>, String> {
    let fetch = |(index, buffer): (usize, &json::Buffer)| {
        let bytes = buffer.uri.as_deref().map(|uri| files.fetch(uri)).transpose();
        bytes.map_err(|cause| format!("buffer {index}: {}", String::from(cause)))
    };
    document.buffers.iter().enumerate().map(fetch).collect()
}

fn buffer_contents<'a>(
    document: &Document,
    fetched: &'a [Option<Arc<Vec<u8>>>],
    binary: Option<&'a [u8]>,
) -> Result<Vec<&'a [u8]>, String> {
    let content = |(index, buffer): (usize, &json::Buffer)| {
        let bytes = fetched[index].as_ref().map(|bytes| bytes.as_slice());
        let bytes = bytes
            .or(binary.filter(|_| index == 0))
            .ok_or_else(|| format!("buffer {index} has neither a URI nor a binary chunk"))?;
        let length = buffer.byte_length.0;
        bytes.get(..length).ok_or_else(|| {
            let file = buffer.uri.as_deref().filter(|uri| !files::is_embedded(uri));
            let file = file.map(|file| format!(" ({file})")).unwrap_or_default();
            format!(
                "buffer {index}{file} is truncated: it has {} of its {length} bytes",
                bytes.len()
            )
        })
    };
    document.buffers.iter().enumerate().map(content).collect()
}

/// Adds nodes to a definition, with each mesh and skin the first time that it is used.
struct Reader<'a> {
    document: &'a Document,
    buffers: &'a Buffers<'a>,
    hierarchy: &'a Hierarchy,
    materials: Vec<Material>,
    /// Where each mesh of the file is in the definition, and how many morph targets it has.
    meshes: Vec<Option<(usize, usize)>>,
    skins: Vec<Option<usize>>,
    definition: Definition,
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
        if let Some(mesh) = json.mesh.filter(|_| shown) {
            let fault = |cause| format!("node {index}: {cause}");
            let defaults = &item(&self.document.meshes, mesh, "mesh").map_err(fault)?.weights;
            let (group, targets) = self.mesh(mesh.0)?;
            self.buffers.spend(targets, 4).map_err(fault)?;
            let given = json.weights.as_ref().or(defaults.as_ref()).into_iter().flatten();
            let weights = given.map(|Real(weight)| *weight).chain(std::iter::repeat(0.0));
            (node.mesh, node.weights) = (Some(group), weights.take(targets).collect());
            node.skin = json.skin.map(|skin| self.skin(skin)).transpose().map_err(fault)?;
        }
        self.definition.nodes.push(node);
        Ok(())
    }

    fn mesh(&mut self, index: usize) -> Result<(usize, usize), String> {
        if let Some(known) = self.meshes[index] {
            return Ok(known);
        }
        let json = &self.document.meshes[index];
        let mut group = MeshGroup::default();
        for (number, primitive) in json.primitives.iter().enumerate() {
            let mesh = self.primitive(primitive);
            let fault = |cause| format!("mesh {index}, primitive {number}: {cause}");
            group.meshes.extend(mesh.map_err(fault)?);
        }
        let names = json.extras["targetNames"].as_array().into_iter().flatten();
        group.target_names = names.map(|name| name.as_str().unwrap_or_default().into()).collect();
        let targets = json.primitives.iter().map(|primitive| primitive.targets.len()).max();
        self.definition.meshes.push(group);
        Ok(*self.meshes[index].insert((self.definition.meshes.len() - 1, targets.unwrap_or(0))))
    }

    fn primitive(&self, json: &json::Primitive) -> Result<Option<Mesh>, String> {
        let (named, default) = self.materials.split_at(self.materials.len() - 1);
        let material = json.material.map_or(Ok(&default[0]), |i| item(named, i, "material"))?;
        let Some(vertices) = primitive::vertices(json, self.buffers)? else { return Ok(None) };
        let mesh = Mesh::custom(vertices).map_err(|error| error.to_string())?;
        Ok(Some(mesh.material(material.clone())))
    }

    fn skin(&mut self, index: Whole) -> Result<usize, String> {
        if let Some(known) = *item(&self.skins, index, "skin")? {
            return Ok(known);
        }
        let skin = self.hierarchy.skin(&self.document.skins[index.0], self.buffers);
        self.definition.skins.push(skin.map_err(|cause| format!("skin {}: {cause}", index.0))?);
        Ok(*self.skins[index.0].insert(self.definition.skins.len() - 1))
    }
}
