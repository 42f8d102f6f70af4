//! From the bytes of a `.gltf` or `.glb` file to its document.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use gltf::Glb;
use gltf::binary::Error;

use super::document::Document;

const NOT_GLTF: &str = "the file starts with neither `{` nor `glTF`; export it as .gltf or .glb";
/// The bytes before the first chunk of a `.glb` file.
const HEADER: usize = 12;

/// The binary chunk of a `.glb` file that has one.
type Binary<'a> = Option<Cow<'a, [u8]>>;

pub(super) fn open(bytes: &[u8]) -> Result<(Document, Binary<'_>), String> {
    let glb = bytes.starts_with(b"glTF").then(|| chunks(bytes)).transpose()?;
    let text = decode_text(glb.as_ref().map_or(bytes, |glb| &glb.json))?;
    // Some exporters pad the JSON chunk with zeros instead of spaces.
    let text = text.trim_end_matches(['\0', ' ', '\t', '\r', '\n']);
    let document = match text.trim_start().chars().next() {
        Some('{') => Document::parse(text)?,
        None => return Err("the file is empty".into()),
        Some(_) if text.starts_with("version https://git-lfs") => {
            return Err("the file is a Git LFS pointer; fetch it with `git lfs pull`".into());
        }
        Some(_) => return Err(NOT_GLTF.into()),
    };
    Ok((document, glb.and_then(|glb| glb.bin)))
}

/// Text in UTF-8, or in the UTF-16 that Windows editors write. Without a byte-order mark, UTF-16
/// is known by the zero byte beside the `{` that starts the document.
fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or(match bytes {
        [b'{', 0, ..] => (UTF_16LE, 0),
        [0, b'{', ..] => (UTF_16BE, 0),
        _ => (UTF_8, 0),
    });
    // A tool that appends a newline to UTF-16, or pads it, can leave half a code unit at the end.
    let stray = if encoding == UTF_8 { 0 } else { bytes.len() % 2 };
    let text = &bytes[mark..bytes.len() - stray];
    encoding.decode_without_bom_handling_and_without_replacement(text).ok_or_else(|| {
        if encoding != UTF_8 {
            "the text is not valid UTF-16; save it as UTF-8".into()
        } else if text.trim_ascii_start().starts_with(b"{") {
            let at = Encoding::utf8_valid_up_to(text);
            format!("the text is not UTF-8 at byte {at}; save it as UTF-8")
        } else {
            NOT_GLTF.into()
        }
    })
}

fn word(bytes: &[u8], at: usize) -> Result<usize, String> {
    let word = bytes.get(at..).and_then(<[u8]>::first_chunk);
    Ok(u32::from_le_bytes(*word.ok_or("the file is truncated inside a header")?) as usize)
}

fn chunks(bytes: &[u8]) -> Result<Glb<'_>, String> {
    // The crate subtracts from the length unchecked, and reads on past it.
    let (version, length) = (word(bytes, 4)?, word(bytes, 8)?);
    if version != 2 {
        return Err(format!("it is binary glTF version {version}; export it as glTF 2.0"));
    }
    if length < HEADER {
        return Err("its header gives a length of under 12 bytes".into());
    }
    let bytes = bytes.get(..length).ok_or_else(|| {
        format!("the file is truncated: it has {} of its {length} bytes", bytes.len())
    })?;
    let glb = Glb::from_slice(bytes).or_else(|error| match error {
        gltf::Error::Binary(Error::ChunkLength { .. }) => Err(error),
        _ => Glb::from_reader(&without_strays(bytes)[..]),
    });
    glb.map_err(|error| match error {
        gltf::Error::Binary(Error::ChunkLength { length, length_read, .. }) => {
            format!("the file is truncated: a chunk has {length_read} of its {length} bytes")
        }
        _ => "the file has no JSON chunk".into(),
    })
}

/// A `.glb` file with only its JSON and binary chunks, in that order. The format says to pass over
/// any others, which the crate refuses.
fn without_strays(bytes: &[u8]) -> Vec<u8> {
    let (mut rest, mut chunks) = (&bytes[HEADER..], Vec::new());
    while let (Ok(size), 8..) = (word(rest, 0), rest.len()) {
        let (chunk, after) = rest.split_at(size.saturating_add(8).min(rest.len()));
        chunks.push(chunk);
        rest = after;
    }
    let mut file = bytes[..HEADER].to_vec();
    for kind in [b"JSON", b"BIN\0"] {
        file.extend(chunks.iter().find(|chunk| &chunk[4..8] == kind).copied().unwrap_or_default());
    }
    let length = file.len() as u32;
    file[8..HEADER].copy_from_slice(&length.to_le_bytes());
    file
}
