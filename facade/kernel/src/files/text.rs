//! Reading text and JSON as editors save them.

use encoding_rs::UTF_8;
use jsonc_parser::tokens::{Token, TokenAndRange};
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use playhouse_components::Result;
use serde::de::DeserializeOwned;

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

/// The text of a file in UTF-8, or in UTF-16 with a byte-order mark, without the mark.
///
/// # Errors
/// If it is in neither encoding.
pub fn decode_text(bytes: &[u8]) -> Result<String> {
    match UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err("it is not Unicode text; save it as UTF-8".into()),
    }
}

/// A JSON file as a `T`. It may have comments and trailing commas, and `12.0` for an integer.
///
/// # Errors
/// If it is not [text](decode_text) or not JSON, or does not fit `T`; with the line and column.
pub fn decode_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let text = decode_text(bytes)?;
    // Plain JSON that fits is read as it is written, so that a `serde_json::Value` keeps `12.0`.
    serde_json::from_str(&text).or_else(|_| {
        let with_tokens = CollectOptions { tokens: true, ..CollectOptions::default() };
        let tokens = parse_to_ast(&text, &with_tokens, &SYNTAX)?.tokens.unwrap_or_default();
        Ok(serde_json::from_str(&plain_json(&text, &tokens))?)
    })
}

/// The tokens without trailing commas and with whole numbers as integers, each on its own line and
/// column so that serde_json's errors point into the file.
///
/// jsonc-parser's own deserialiser will not do: it refuses a trailing comma in an enum and integer
/// keys in a map, and drops the extra elements of an array.
fn plain_json(text: &str, tokens: &[TokenAndRange<'_>]) -> String {
    /// Above this, not every integer is an `f64`.
    const EXACT: f64 = 9e15;
    let (mut json, mut end) = (String::with_capacity(text.len()), 0);
    for (at, TokenAndRange { token, range }) in tokens.iter().enumerate() {
        let next = tokens.get(at + 1).map(|next| &next.token);
        if *token == Token::Comma && matches!(next, Some(Token::CloseBrace | Token::CloseBracket)) {
            continue;
        }
        json.extend(
            text[end..range.start].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }),
        );
        end = range.end;
        let written = &text[range.start..end];
        match written.parse::<f64>() {
            Ok(number) if number.fract() == 0.0 && number.abs() < EXACT => {
                json.push_str(&format!("{number:<width$}", width = written.len()));
            }
            _ => json.push_str(written),
        }
    }
    json
}
