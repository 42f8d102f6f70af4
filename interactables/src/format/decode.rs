//! From the bytes of a file, as editors save them, to a JSON value.

use std::fmt;
use std::io::Read;
use std::path::Path;

use serde::de::{DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::Report;
use crate::InteractError;

const MAX_FILE_BYTES: u64 = 256 << 20;

pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>, InteractError> {
    let read = || {
        let metadata = std::fs::metadata(path)?;
        if metadata.len() > MAX_FILE_BYTES {
            return Err(std::io::Error::other("it is over 256 MiB; split it into several packs"));
        }
        let mut bytes = Vec::new();
        std::fs::File::open(path)?.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    read().map_err(|source| InteractError::Io { path: path.to_owned(), source })
}

/// Parses JSON with comments and trailing commas, in UTF-8 or UTF-16. Repeated keys are reported.
pub(crate) fn parse(bytes: &[u8], report: &mut Report) -> Result<Value, String> {
    let text = blank_extras(&to_text(bytes)?)?;
    if text.iter().all(u8::is_ascii_whitespace) {
        return Err("the file is empty; write a JSON object, such as {}".to_owned());
    }
    let mut reader = serde_json::Deserializer::from_slice(&text);
    let value = Tree { path: &mut String::new(), report }.deserialize(&mut reader);
    value.and_then(|value| reader.end().map(|()| value)).map_err(|e| format!("not valid JSON: {e}"))
}

fn to_text(bytes: &[u8]) -> Result<String, String> {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let (pairs, rest) = bytes.as_chunks::<2>();
        let text: Result<String, _> = char::decode_utf16(pairs.iter().map(|&p| unit(p))).collect();
        let damaged = "the file is not valid UTF-16; save it again as UTF-8";
        text.ok().filter(|_| rest.is_empty()).ok_or_else(|| damaged.to_owned())
    };
    let text = match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, ..] => {
            return Err("the file is neither UTF-8 nor UTF-16 text; save it as UTF-8".to_owned());
        }
        [0xff, 0xfe, ..] | [_, 0, ..] => utf16(u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, _, ..] => utf16(u16::from_be_bytes)?,
        _ => String::from_utf8(bytes.to_vec()).map_err(|error| {
            let valid = &bytes[..error.utf8_error().valid_up_to()];
            let line = 1 + valid.iter().filter(|&&byte| byte == b'\n').count();
            format!("line {line} is not UTF-8; save the file as UTF-8")
        })?,
    };
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\u{1a}']);
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// Overwrites comments, trailing commas and no-break spaces with spaces, which keeps every line
/// and column where it was.
fn blank_extras(text: &str) -> Result<Vec<u8>, String> {
    let mut out = text.as_bytes().to_vec();
    let (mut at, mut comma, mut last) = (0, None, b'[');
    while at < out.len() {
        let blank = match &out[at..] {
            [b'/', b'/', ..] => text[at..].find('\n').unwrap_or(text.len() - at),
            [b'/', b'*', ..] => text[at + 2..].find("*/").map(|end| end + 4).ok_or_else(|| {
                let line = 1 + text[..at].matches('\n').count();
                format!("the comment that starts on line {line} never ends; close it with */")
            })?,
            [0xc2, 0xa0, ..] => 2,
            [byte, ..] if byte.is_ascii_whitespace() => 1,
            _ => 0,
        };
        if blank > 0 {
            out[at..at + blank].iter_mut().filter(|byte| **byte != b'\n').for_each(|b| *b = b' ');
            at += blank;
            continue;
        }
        let byte = out[at];
        if let (b']' | b'}', Some(comma)) = (byte, comma) {
            out[comma] = b' ';
        }
        comma = (byte == b',' && !matches!(last, b'[' | b'{' | b',')).then_some(at);
        last = byte;
        at += 1;
        if byte == b'"' {
            while at < out.len() && out[at] != b'"' {
                at += if out[at] == b'\\' { 2 } else { 1 };
            }
            at += 1;
        }
    }
    Ok(out)
}

/// Builds a [`Value`], which on its own would let a repeated key silently replace the first.
struct Tree<'a> {
    path: &'a mut String,
    report: &'a mut Report,
}

impl<'de> DeserializeSeed<'de> for Tree<'_> {
    type Value = Value;

    fn deserialize<D: serde::Deserializer<'de>>(self, reader: D) -> Result<Value, D::Error> {
        reader.deserialize_any(self)
    }
}

macro_rules! visit_scalars {
    ($($method:ident($type:ty)),*) => {
        $(fn $method<E>(self, value: $type) -> Result<Value, E> { Ok(value.into()) })*
    };
}

impl<'de> Visitor<'de> for Tree<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    visit_scalars!(
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64),
        visit_str(&str)
    );

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Value, A::Error> {
        let (mut list, length) = (Vec::new(), self.path.len());
        loop {
            self.path.push_str(&format!("[{}]", list.len()));
            let next = seq.next_element_seed(Tree { path: self.path, report: self.report })?;
            self.path.truncate(length);
            match next {
                Some(value) => list.push(value),
                None => return Ok(list.into()),
            }
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let (mut map, length) = (serde_json::Map::new(), self.path.len());
        while let Some(key) = entries.next_key::<String>()? {
            self.path.extend([".", &key]);
            let value = entries.next_value_seed(Tree { path: self.path, report: self.report })?;
            if map.insert(key, value).is_some() {
                self.report.add(self.path, || "this key is given twice; keep one".to_owned());
            }
            self.path.truncate(length);
        }
        Ok(map.into())
    }
}
