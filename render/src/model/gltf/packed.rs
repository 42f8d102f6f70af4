//! Geometry that is packed with meshopt or Draco.

use std::collections::BTreeMap;

/// The triangles of a Draco stream.
pub(super) struct Unpacked {
    pub vertices: usize,
    pub indices: Vec<u32>,
    /// The numbers of each attribute that was asked for, by its id, and how many each vertex has.
    pub attributes: BTreeMap<u32, Attribute>,
}

pub(super) struct Attribute {
    pub width: usize,
    /// Whether it was stored as floats, and so needs no normalising.
    pub is_float: bool,
    pub values: Vec<f32>,
}

pub(super) fn needs_feature(extension: &str) -> String {
    format!(
        "it is packed with {extension}; turn on the `packed-models` feature, or export it without"
    )
}

#[cfg(feature = "packed-models")]
pub(super) use decoders::{draco, meshopt};

#[cfg(not(feature = "packed-models"))]
pub(super) fn draco(_: &[u8], _: &[u32], _: usize) -> Result<Unpacked, String> {
    Err(needs_feature(super::extensions::DRACO))
}

#[cfg(not(feature = "packed-models"))]
pub(super) fn meshopt(_: &[u8], _: [&str; 2], _: usize, _: usize) -> Result<Vec<u8>, String> {
    Err(needs_feature("meshopt"))
}

#[cfg(feature = "packed-models")]
mod decoders {
    use std::panic::{UnwindSafe, catch_unwind};

    use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
    use meshoptimizer_rs::{Limits, Workspace, codec};

    use super::super::extensions::printable;
    use super::{Attribute, BTreeMap, Unpacked};

    fn guarded<T>(
        format: &str,
        decode: impl FnOnce() -> Result<T, Box<dyn std::error::Error>> + UnwindSafe,
    ) -> Result<T, String> {
        let cause = match catch_unwind(|| decode().map_err(|error| error.to_string())) {
            Ok(Ok(decoded)) => return Ok(decoded),
            Ok(Err(cause)) => printable(&cause),
            Err(_) => "the decoder could not make sense of it".into(),
        };
        Err(format!("its {format} data cannot be unpacked: {cause}; export it again"))
    }

    /// Unpacks the attributes with these ids, unless that takes more than about `most` bytes.
    pub fn draco(bytes: &[u8], ids: &[u32], most: usize) -> Result<Unpacked, String> {
        guarded("Draco", || {
            // Decoding takes several times the room of its result.
            let limits = DecodeLimits::default()
                .with_max_points(most as u64 / 48)
                .with_max_faces(most as u64 / 48)
                .with_max_decoded_bytes(most as u64);
            let mut mesh = Mesh::new();
            MeshDecoder::new()
                .decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh)?;
            let (vertices, mut attributes) = (mesh.num_points(), BTreeMap::new());
            for &id in ids {
                let found = mesh.attribute_by_unique_id(id);
                let found = found.ok_or_else(|| format!("it has no attribute {id}"))?;
                let width = usize::from(found.num_components()).min(4);
                if vertices.saturating_mul(4 * width * ids.len()) > most {
                    return Err("it has more vertices than a file of this size can back".into());
                }
                let is_float = matches!(found.data_type(), DataType::Float32 | DataType::Float64);
                let values = found.read_f32s(vertices, width);
                attributes.insert(id, Attribute { width, is_float, values });
            }
            let indices = mesh.faces().iter().flatten().map(|point| point.0).collect();
            Ok(Unpacked { vertices, indices, attributes })
        })
    }

    /// Unpacks `count` elements of `stride` bytes each.
    pub fn meshopt(
        bytes: &[u8],
        [mode, filter]: [&str; 2],
        count: usize,
        stride: usize,
    ) -> Result<Vec<u8>, String> {
        guarded("meshopt", || {
            let room = &mut Workspace::new(Limits::default());
            let mut data = match mode {
                "ATTRIBUTES" => codec::decode_vertex_buffer(count, stride, bytes, room)?,
                "TRIANGLES" => codec::decode_index_buffer(count, stride, bytes, room)?,
                "INDICES" => codec::decode_index_sequence(count, stride, bytes, room)?,
                _ => return Err(format!("{mode} is not a mode").into()),
            };
            match filter {
                "NONE" => {}
                "OCTAHEDRAL" => codec::decode_filter_oct(&mut data, count, stride, room)?,
                "QUATERNION" => codec::decode_filter_quat(&mut data, count, stride, room)?,
                "EXPONENTIAL" => codec::decode_filter_exp(&mut data, count, stride, room)?,
                "COLOR" => codec::decode_filter_color(&mut data, count, stride, room)?,
                _ => return Err(format!("{filter} is not a filter").into()),
            }
            Ok(data)
        })
    }
}
