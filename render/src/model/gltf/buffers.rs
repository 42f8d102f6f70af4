//! The buffers of a file, and how much may be decoded from them.

use std::cell::{Cell, OnceCell};
use std::sync::Arc;

use gltf::json::Index;
use serde::Deserialize;
use serde_json::Value;

use super::document::{Document, extension, item, read};
use super::extensions::{DRACO, MESHOPT};
use super::files::{self, Files};
use super::packed;

/// What any file may decode to, in bytes, however small it is.
const BASE_ALLOWANCE: usize = 32 << 20;
/// What each byte of a file and its buffers may add to that. Sparse morph targets, the densest
/// honest encoding short of packing, stay well below it.
const ALLOWANCE_PER_BYTE: usize = 128;
/// The same for a packed file, whose data counts as it is unpacked and again as it is read.
const ALLOWANCE_PER_PACKED_BYTE: usize = 1024;

pub(super) struct Buffers<'a> {
    pub document: &'a Document,
    /// `None` for a buffer that only stands for what its packed views unpack to.
    bytes: Vec<Option<&'a [u8]>>,
    unpacked_views: Vec<OnceCell<Vec<u8>>>,
    allowance: Cell<usize>,
    /// A second allowance, so that reading an optional part cannot make the rest too large.
    spare: Cell<usize>,
}

/// Where the packed bytes of a buffer view are, and how they are packed.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a packed buffer view")]
struct Packing {
    buffer: Index<gltf::json::Buffer>,
    #[serde(default)]
    byte_offset: usize,
    byte_length: usize,
    byte_stride: usize,
    count: usize,
    mode: String,
    filter: Option<String>,
}

fn meshopt(object: &Value) -> Option<&Value> {
    MESHOPT.iter().find_map(|name| extension(object, name))
}

/// The files and embedded data that the buffers name. The uncompressed copy of a packed file's
/// data may be missing.
pub(super) fn fetch(
    document: &Document,
    files: &mut Files,
) -> Result<Vec<Option<Arc<Vec<u8>>>>, String> {
    let fetch = |(index, buffer): (usize, &gltf::json::Buffer)| match buffer
        .uri
        .as_deref()
        .map(|uri| files.fetch(uri))
        .transpose()
    {
        Err(_) if meshopt(&document.written["buffers"][index]).is_some() => Ok(None),
        bytes => bytes.map_err(|cause| format!("buffer {index}: {}", String::from(cause))),
    };
    document.buffers.iter().enumerate().map(fetch).collect()
}

impl<'a> Buffers<'a> {
    /// `file_size` counts every distinct byte that was read for the model.
    pub fn new(
        document: &'a Document,
        fetched: &'a [Option<Arc<Vec<u8>>>],
        binary: Option<&'a [u8]>,
        file_size: usize,
    ) -> Result<Self, String> {
        let has_meshopt = MESHOPT.iter().any(|name| document.used.contains(*name));
        let content = |(index, buffer): (usize, &gltf::json::Buffer)| {
            let bytes = fetched[index].as_ref().map(|bytes| bytes.as_slice());
            let Some(bytes) = bytes.or(binary.filter(|_| index == 0 && buffer.uri.is_none()))
            else {
                return if has_meshopt { Ok(None) } else { Err(no_data(index)) };
            };
            let length = buffer.byte_length.0 as usize;
            bytes.get(..length).map(Some).ok_or_else(|| {
                let file = buffer.uri.as_deref().filter(|uri| !files::is_embedded(uri));
                let (file, has) =
                    (file.map(|it| format!(" ({it})")).unwrap_or_default(), bytes.len());
                format!("buffer {index}{file} is truncated: it has {has} of its {length} bytes")
            })
        };
        let is_packed = has_meshopt || document.used.contains(DRACO);
        let per_byte = if is_packed { ALLOWANCE_PER_PACKED_BYTE } else { ALLOWANCE_PER_BYTE };
        let allowance = file_size.saturating_mul(per_byte).saturating_add(BASE_ALLOWANCE);
        Ok(Self {
            document,
            bytes: document.buffers.iter().enumerate().map(content).collect::<Result<_, _>>()?,
            unpacked_views: vec![OnceCell::new(); document.buffer_views.len()],
            allowance: Cell::new(allowance),
            spare: Cell::new(allowance),
        })
    }

    /// Takes `count` items of `size` bytes from the allowance. Call it before allocating them.
    pub fn spend(&self, count: usize, size: usize) -> Result<(), String> {
        let left = count.checked_mul(size).and_then(|cost| self.allowance.get().checked_sub(cost));
        self.allowance.set(left.ok_or_else(|| {
            format!("{count} more elements are more than a file of this size can back")
        })?);
        Ok(())
    }

    /// How many more bytes may be decoded.
    pub fn left(&self) -> usize {
        self.allowance.get()
    }

    /// Reads something that the file can do without, from the spare allowance.
    pub fn optional<T>(&self, read: impl FnOnce() -> T) -> T {
        self.allowance.swap(&self.spare);
        let result = read();
        self.allowance.swap(&self.spare);
        result
    }

    /// The bytes of a buffer view, and its stride.
    pub fn view(&self, index: usize) -> Result<(&[u8], Option<usize>), String> {
        let view = item(&self.document.buffer_views, index, "buffer view")?;
        let stride = view.byte_stride.map(|stride| stride.0).filter(|&stride| stride != 0);
        let buffer = view.buffer.value();
        let is_absent = item(&self.bytes, buffer, "buffer")?.is_none();
        let packing = meshopt(&self.document.written["bufferViews"][index]).filter(|_| is_absent);
        let Some(packing) = packing else {
            let start = view.byte_offset.map_or(0, |offset| offset.0 as usize);
            return Ok((self.slice(index, buffer, start, view.byte_length.0 as usize)?, stride));
        };
        let unpacked = &self.unpacked_views[index];
        if let Some(bytes) = unpacked.get() {
            return Ok((bytes, stride));
        }
        let fault = |cause| format!("buffer view {index}: {cause}");
        let Packing { buffer, byte_offset, byte_length, byte_stride, count, mode, filter } =
            read(packing).map_err(fault)?;
        let bytes = self.slice(index, buffer.value(), byte_offset, byte_length)?;
        self.spend(count, byte_stride).map_err(fault)?;
        let method = [&mode, filter.as_deref().unwrap_or("NONE")];
        let bytes = packed::meshopt(bytes, method, count, byte_stride).map_err(fault)?;
        Ok((unpacked.get_or_init(|| bytes), stride))
    }

    fn slice(
        &self,
        view: usize,
        buffer: usize,
        start: usize,
        length: usize,
    ) -> Result<&'a [u8], String> {
        let bytes = item(&self.bytes, buffer, "buffer")?.ok_or_else(|| no_data(buffer))?;
        bytes.get(start..).and_then(|rest| rest.get(..length)).ok_or_else(|| {
            format!(
                "buffer view {view} needs {length} bytes from offset {start}, but buffer {buffer} \
                 has {}",
                bytes.len()
            )
        })
    }
}

fn no_data(buffer: usize) -> String {
    format!("buffer {buffer} has neither a URI nor a binary chunk")
}
