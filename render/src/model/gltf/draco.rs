//! The attributes of a primitive that is packed with Draco, as accessors can read them.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::accessor::{Accessor, Component, Shape};
use super::buffers::Buffers;
use super::document::{extension, item, read};
use super::extensions::DRACO;
use super::packed;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a Draco primitive")]
struct Packing {
    buffer_view: usize,
    /// The id in the stream of each attribute.
    attributes: BTreeMap<String, u32>,
}

pub(super) struct DracoMesh {
    pub indices: Vec<u32>,
    vertices: usize,
    /// What stands in for each accessor: how it is stored, its width and its bytes.
    accessors: BTreeMap<usize, (Component, usize, Vec<u8>)>,
}

impl DracoMesh {
    /// `None` for a primitive that is not packed, or that has its data unpacked as well.
    pub fn unpack(primitive: &Value, buffers: &Buffers) -> Result<Option<Self>, String> {
        let accessor_of = |name: &str| primitive["attributes"][name].as_u64().map(|it| it as usize);
        let accessors = &buffers.document.accessors;
        let positions = accessor_of("POSITION").and_then(|index| accessors.get(index));
        let lacks_copy = positions.is_some_and(|positions| positions.buffer_view.is_none());
        let wanted = lacks_copy || buffers.document.requires(DRACO);
        let Some(packing) = extension(primitive, DRACO).filter(|_| wanted) else { return Ok(None) };

        let mut packing: Packing = read(packing)?;
        packing.attributes.retain(|name, _| super::primitive::reads(name));
        let ids: Vec<_> = packing.attributes.values().copied().collect();
        let unpacked = packed::draco(buffers.view(packing.buffer_view)?.0, &ids, buffers.left())?;
        buffers.spend(unpacked.indices.len(), 4)?;
        let (indices, vertices) = (unpacked.indices, unpacked.vertices);
        let mut mesh = Self { indices, vertices, accessors: BTreeMap::new() };
        for (name, id) in &packing.attributes {
            let (Some(index), attribute) = (accessor_of(name), &unpacked.attributes[id]) else {
                continue;
            };
            let is_scaled = attribute.is_float && item(accessors, index, "accessor")?.normalized;
            let component = if is_scaled { Component::F32 } else { buffers.component(index)? };
            buffers.spend(attribute.values.len(), 4)?;
            mesh.accessors
                .insert(index, (component, attribute.width, component.encode(&attribute.values)));
        }
        Ok(Some(mesh))
    }

    /// The unpacked data that stands in for an accessor, if there is any.
    pub fn accessor(
        &self,
        index: usize,
        shapes: &[Shape],
        buffers: &Buffers,
    ) -> Option<Result<Accessor<'_>, String>> {
        let (component, width, bytes) = self.accessors.get(&index)?;
        let normalized = buffers.document.accessors[index].normalized;
        Some(if shapes.iter().any(|shape| shape.width == *width) {
            Ok(Accessor::tight(index, self.vertices, *width, *component, normalized, bytes))
        } else {
            let needed = shapes[0].width;
            Err(format!("accessor {index}: it unpacks to {width} numbers a vertex, not {needed}"))
        })
    }
}
