//! From the bytes of a `.gltf` or `.glb` file to its document.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::json::{Document, Header};

/// The extensions that a file may require.
const EXTENSIONS: [&str; 4] = [
    "KHR_materials_emissive_strength",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

/// The document, and the binary chunk if the file is a `.glb` that has one.
pub(super) fn open(bytes: &[u8]) -> Result<(Document, Option<&[u8]>), String> {
    let (json, binary) = if bytes.starts_with(b"glTF") { chunks(bytes)? } else { (bytes, None) };
    let text = decode_text(json)?;
    // Some exporters pad the JSON chunk with zeros instead of spaces.
    let text = text.trim_end_matches(['\0', ' ', '\t', '\r', '\n']);
    match text.trim_start().chars().next() {
        Some('{') => {}
        None => return Err("the file is empty".into()),
        Some(_) if text.starts_with("version https://git-lfs") => {
            return Err("the file is a Git LFS pointer; fetch it with `git lfs pull`".into());
        }
        Some(_) => return Err(NOT_GLTF.into()),
    }
    check_header(&serde_json::from_str(text).map_err(describe)?)?;
    Ok((serde_json::from_str(text).map_err(describe)?, binary))
}

const NOT_GLTF: &str = "the file starts with neither `{` nor `glTF`; export it as .gltf or .glb";

fn describe(error: serde_json::Error) -> String {
    // The message quotes the offending value, which can be a whole embedded buffer.
    let mut message = error.to_string();
    if message.len() > 240 {
        let (head, tail) = (80, message.len() - 120);
        let range = message.floor_char_boundary(head)..message.floor_char_boundary(tail);
        message.replace_range(range, "...");
    }
    if error.is_eof() {
        format!("the file is truncated: {message}")
    } else if error.is_syntax() {
        format!("the JSON is malformed: {message}")
    } else {
        message
    }
}

fn check_header(header: &Header) -> Result<(), String> {
    let asset = header.asset.as_ref().ok_or("the JSON has no `asset`, so it is not glTF")?;
    if asset.version.trim().split('.').next() != Some("2") {
        return Err(format!("it is glTF {:?}; export it as glTF 2.0", asset.version));
    }
    if let Some(least) = asset.min_version.as_deref().filter(|least| least.trim() != "2.0") {
        return Err(format!("it needs glTF {least:?}; export it as glTF 2.0"));
    }
    let required = header.extensions_required.iter();
    let lacking = required.filter(|name| !EXTENSIONS.contains(&name.as_str()));
    let lacking: Vec<_> = lacking.take(8).map(|name| name.escape_debug().to_string()).collect();
    match lacking.as_slice() {
        [] => Ok(()),
        [name] => Err(format!("it requires the unsupported extension {name}; export it without")),
        names => Err(format!(
            "it requires the unsupported extensions {}; export it without",
            names.join(", ")
        )),
    }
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

/// The JSON and binary chunks of a `.glb` file.
fn chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), String> {
    let word = |bytes: &[u8], at: usize| {
        let word = bytes.get(at..).and_then(<[u8]>::first_chunk);
        word.map(|word| u32::from_le_bytes(*word) as usize)
            .ok_or("the file is truncated inside a header")
    };
    let (version, length) = (word(bytes, 4)?, word(bytes, 8)?);
    if version != 2 {
        return Err(format!("it is binary glTF version {version}; export it as glTF 2.0"));
    }
    if length > bytes.len() {
        return Err(format!("the file is truncated: it has {} of its {length} bytes", bytes.len()));
    }
    let mut rest = bytes.get(12..length).ok_or("its header gives a length of under 12 bytes")?;
    let (mut json, mut binary) = (None, None);
    while rest.len() >= 8 {
        let size = word(rest, 0)?;
        let (content, after) = rest[8..].split_at_checked(size).ok_or_else(|| {
            format!("the file is truncated: a chunk has {} of its {size} bytes", rest.len() - 8)
        })?;
        match &rest[4..8] {
            b"JSON" => json = json.or(Some(content)),
            b"BIN\0" => binary = binary.or(Some(content)),
            _ => {}
        }
        rest = after;
    }
    Ok((json.ok_or("the file has no JSON chunk")?, binary))
}
