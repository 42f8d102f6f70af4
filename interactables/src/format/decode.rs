//! From the bytes of a file, as editors save them, to a JSON value.

use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::{CollectOptions, ParseOptions, ast, parse_to_ast};
use serde_json::Value;

use super::Report;
use crate::InteractError;

const MAX_FILE_BYTES: u64 = 256 << 20;
/// The most lists and objects inside one another. serde_json, which reads saved specs back, has
/// the same limit.
const MAX_DEPTH: usize = 127;

/// JSON with comments and trailing commas, and no other liberty.
const SYNTAX: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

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
    let text = decode(bytes)?;
    let root = parse_to_ast(&text, &CollectOptions::default(), &SYNTAX).map_err(explain)?.value;
    let root = root.ok_or("the file is empty; write a JSON object, such as {}")?;
    ValueBuilder { text: &text, path: String::new(), report }.value(root, 0)
}

fn decode(bytes: &[u8]) -> Result<String, String> {
    // A byte-order mark overrides this. JSON starts with an ASCII character, which in UTF-16 has
    // one zero byte.
    let unmarked = match bytes {
        [0, ..] => UTF_16BE,
        [_, 0, ..] => UTF_16LE,
        _ => UTF_8,
    };
    let (text, encoding, is_damaged) = unmarked.decode(bytes);
    if is_damaged && encoding == UTF_8 {
        let line = bytes[..Encoding::utf8_valid_up_to(bytes)].split(|&byte| byte == b'\n').count();
        return Err(format!("line {line} is not UTF-8; save the file as UTF-8"));
    }
    // Some tools add a second mark, or pad the end.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\u{1a}']);
    // UTF-32 read as UTF-16 has a zero beside its first character.
    if is_damaged || text.chars().take(2).any(|character| character == '\0') {
        return Err("the file is neither UTF-8 nor UTF-16 text; save it as UTF-8".to_owned());
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn explain(error: ParseError) -> String {
    let line = error.line_display();
    match error.kind() {
        ParseErrorKind::UnterminatedCommentBlock => {
            format!("the comment that starts on line {line} never ends; close it with */")
        }
        ParseErrorKind::NestingDepthExceeded => too_deep(line),
        _ => format!("not valid JSON: {error}"),
    }
}

fn too_deep(line: usize) -> String {
    format!("not valid JSON: recursion limit exceeded on line {line}; nest fewer than 128 deep")
}

/// Turns a syntax tree into a [`Value`], and reports each key that is given twice by its path.
struct ValueBuilder<'a> {
    text: &'a str,
    path: String,
    report: &'a mut Report,
}

impl ValueBuilder<'_> {
    fn value(&mut self, node: ast::Value<'_>, depth: usize) -> Result<Value, String> {
        let (text, range, parent_path) = (self.text, node.range(), self.path.len());
        let line = || text[..range.start].split('\n').count();
        match node {
            ast::Value::Array(_) | ast::Value::Object(_) if depth == MAX_DEPTH => {
                Err(too_deep(line()))
            }
            ast::Value::Array(array) => {
                let mut list = Vec::with_capacity(array.elements.len());
                for element in array.elements {
                    self.path.push_str(&format!("[{}]", list.len()));
                    list.push(self.value(element, depth + 1)?);
                    self.path.truncate(parent_path);
                }
                Ok(list.into())
            }
            ast::Value::Object(object) => {
                let mut map = serde_json::Map::new();
                for property in object.properties {
                    let key = property.name.into_string();
                    self.path.extend([".", &key]);
                    if map.insert(key, self.value(property.value, depth + 1)?).is_some() {
                        self.report.add(&self.path, || "this key is given twice; keep one".into());
                    }
                    self.path.truncate(parent_path);
                }
                Ok(map.into())
            }
            // serde_json keeps the sign of `-0`, and refuses a line break inside quotes.
            _ => serde_json::from_str(&text[range.start..range.end]).map_err(|error| {
                let error = error.to_string();
                let cause = error.split(" at line ").next().unwrap_or_default();
                format!("not valid JSON: {cause} on line {}", line())
            }),
        }
    }
}
